//! pylock.toml, the standard Python lockfile.

use super::{Entry, Lock, Source, python};
use crate::inventory::Scope;
use crate::inventory::address::Purpose;
use crate::syntax::{self, Node};

pub fn read(source: &Source, lock: &mut Lock) {
    let root = lock.recover(syntax::toml(source.text));
    lock.expect_version(root.get("lock-version"), &[1]);
    let mut needs = Vec::new();
    for table in root.get("packages").items() {
        let Some(mut entry) = lock.named_entry(table) else { continue };
        describe(&mut entry, source.folder(), table);
        entry.scope =
            scope(table.get("marker").str().unwrap_or_default(), root.get("default-groups"));
        entry.is_conditional = python::tests_system(table.get("marker").str());
        let Some(from) = lock.add(entry) else { return };
        let names = table
            .get("dependencies")
            .items()
            .iter()
            .filter_map(|dependency| dependency.get("name").str());
        needs.extend(names.map(|name| (from, name, Scope::Unknown)));
    }
    lock.records_edges = !needs.is_empty();
    let names = lock.link_by_name(needs);
    // The file may lock any subset of the project's groups, so what it lacks is not stale.
    if let Some((_, manifest)) = python::manifest(source) {
        for request in python::requests(&manifest) {
            names.get(&request.name).iter().for_each(|&to| lock.link(None, to, request.scope));
        }
    }
}

fn describe(entry: &mut Entry, folder: &str, table: &Node) {
    let (vcs, archive) = (table.get("vcs"), table.get("archive"));
    if let Some(index) = table.get("index").str() {
        entry.add_address(index, Purpose::Index);
    }
    for key in ["sdist", "wheels", "archive"] {
        table.get(key).one_or_many().iter().for_each(|file| python::add_file(entry, file));
    }
    if let Some(url) = vcs.get("url").str().or(vcs.get("path").str()) {
        entry.set_git(url, vcs.get("commit-id").str());
    } else if let Some(url) = archive.get("url").str() {
        entry.addresses.clear();
        entry.set_url(url);
    } else if let Some(path) =
        table.get("directory").get("path").str().or(archive.get("path").str())
    {
        entry.set_path(folder, path);
    }
}

/// Groups and extras show in a marker such as `'dev' in dependency_groups or 'tls' in extras`.
fn scope(marker: &str, default_groups: &Node) -> Scope {
    let words: Vec<&str> = marker.split([' ', '(', ')']).filter(|word| !word.is_empty()).collect();
    let scopes = words.windows(3).filter_map(|test| match *test {
        [_, "in", "extras"] => Some(Scope::Optional),
        [group, "in", "dependency_groups"] => {
            let group = group.trim_matches(['\'', '"']);
            let is_default =
                group != "dev" && default_groups.strings().any(|default| default == group);
            Some(if is_default { Scope::Runtime } else { Scope::Dev })
        }
        _ => None,
    });
    scopes.min().unwrap_or(Scope::Runtime)
}
