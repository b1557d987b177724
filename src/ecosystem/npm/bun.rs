//! bun.lock.

use super::manifest::requests_of;
use super::platform::is_off_target;
use super::source::{is_address, names_another, set_source, split_descriptor};
use super::workspace::{self, Project};
use crate::ecosystem::prelude::*;

pub fn read(source: &LockSource, lock: &mut Lock) {
    let root = lock.recover(syntax::json(source.text));
    lock.expect_version(root.get("lockfileVersion"), &[0, 1, 2, 3]);
    let mut by_key = HashMap::default();
    let mut tables = Vec::new();
    for package in root.get("packages").fields() {
        let tuple = package.value.items();
        let Some(resolution) = tuple.first().and_then(Node::str) else {
            lock.fail(package.line, "an entry does not start with a name and a version");
            continue;
        };
        let Some(at) = lock.add(entry(source.folder(), resolution, tuple, package.line)) else {
            return;
        };
        by_key.insert(package.key.as_str(), at);
        lock.entries[at].is_off_target = tuple.iter().any(|it| is_off_target(it, source.narrowing));
        tables.extend(
            tuple
                .iter()
                .find(|item| item.is_map())
                .map(|table| (Some(at), package.key.as_str(), table)),
        );
    }
    // A key is the chain of names under which a package is installed, so the nearest one wins.
    let resolve = |key: &str, name: &str| {
        let inside = LocationBuf::from(format!("{key}/."));
        let mut chains = inside.ancestors().filter(|chain| !chain.name().starts_with('@'));
        chains.find_map(|chain| by_key.get(format!("{chain}{name}").as_str())).copied()
    };
    let mut members = Vec::new();
    for member in root.get("workspaces").fields() {
        members.extend(Project::at(source, &source.folder().join_folder(&member.key)));
        let name = member.value.get("name").str().filter(|_| !member.key.is_empty());
        tables.push((None, name.unwrap_or_default(), &member.value));
    }
    for (from, key, table) in tables {
        let is_required = |name: &str| {
            !table
                .get("optionalPeers")
                .strings()
                .chain(keys(table.get("devDependencies")))
                .any(|peer| peer == name)
        };
        let peers = requests_in(table.get("peerDependencies"), Scope::Runtime);
        for request in requests_of(table).chain(peers.filter(|peer| is_required(&peer.name))) {
            let is_firm =
                from.is_some() && table.get("dependencies").field(&request.name).is_some();
            match resolve(key, &request.name) {
                Some(to) => lock.link(from, to, request.scope),
                None if is_firm && request.scope == Scope::Runtime => {
                    lock.report_incomplete(from, &request.name)
                }
                None => {}
            }
        }
    }
    workspace::link_members(source, lock, &members, false, |member, request| {
        let name = member.manifest.get("name").str().filter(|_| member.folder() != source.folder());
        resolve(name.unwrap_or_default(), &request.name)
    });
}

fn entry(folder: &Location, resolution: &str, tuple: &[Node], line: u32) -> LockEntry {
    let (name, reference) = split_descriptor(resolution);
    let mut entry = LockEntry::new(name, None, line);
    if !is_address(reference) {
        entry.version = Some(reference.into());
        if let Some(url) = tuple.get(1).and_then(Node::str).filter(|url| !url.is_empty()) {
            entry.add_download(url, names_another);
        }
        entry.hashes = Hash::sri_list(tuple.get(3).and_then(Node::str).unwrap_or_default());
        let is_bundled = tuple.get(2).is_some_and(|table| table.get("bundled").is_true());
        entry.hash_optional = is_bundled;
        return entry;
    }
    if reference.contains(':') && !reference.starts_with("root:") {
        set_source(&mut entry, folder, reference, true);
    } else {
        entry.set_path(folder, reference.trim_start_matches("root:"));
    }
    // Bun shortens the commits that it has resolved.
    if let PackageSource::Git { commit: commit @ None } = &mut entry.source {
        let revision = reference.rsplit_once('#').map(|(_, revision)| revision);
        *commit = revision.filter(|revision| address::is_short_commit(revision)).map(String::from);
    }
    let strings = tuple.iter().skip(1).filter_map(Node::str);
    entry.hashes = strings.filter(|text| text.starts_with("sha512-")).map(Hash::sri).collect();
    entry
}
