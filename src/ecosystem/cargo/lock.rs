//! Cargo.lock, versions 1 to 4.

use super::SETTINGS;
use super::manifest::{dependencies, inherited, is_internal, request};
use crate::detect::manifest::field_license;
use crate::ecosystem::prelude::*;

pub fn read(source: &LockSource, lock: &mut Lock) {
    let root = lock.recover(syntax::toml(source.text));
    let packages: Vec<&Node> =
        root.get("root").one_or_many().iter().chain(root.get("package").items()).collect();
    if !root.get("version").is_null() {
        lock.expect_version(root.get("version"), &[1, 2, 3, 4]);
    } else if packages.is_empty() {
        lock.fail(1, "it lists no packages");
    }
    let mut tables = Vec::new();
    for table in packages {
        let Some(mut entry) = lock.named_entry(table) else { continue };
        if entry.version.is_none() {
            lock.fail(entry.line, "an entry has no version");
        }
        describe(&mut entry, table, root.get("metadata"));
        let Some(_) = lock.add(entry) else { return };
        tables.push(table);
    }
    let names = Names::of(lock);
    for (from, table) in tables.iter().enumerate() {
        // Only a member's manifest can say which of its dependencies are for development.
        let is_member = matches!(lock.entries[from].source, PackageSource::Folder(_));
        for dependency in table.get("dependencies").strings() {
            let mut words = dependency.split(' ');
            let (name, version) = (words.next().unwrap_or_default(), words.next());
            let registry = words.next().map(|registry| registry.trim_matches(['(', ')']));
            let found = names.get(name).iter().find(|&&to| {
                let source = tables[to].get("source").str().unwrap_or_default();
                version.is_none_or(|version| tables[to].get("version").str() == Some(version))
                    && registry.is_none_or(|registry| source.starts_with(registry))
            });
            match found {
                Some(&to) => lock.link(
                    Some(from),
                    to,
                    if is_member { Scope::Unknown } else { Scope::Runtime },
                ),
                None => lock.report_incomplete(Some(from), dependency),
            }
        }
    }
    apply_mirrors(source, lock);
    read_manifests(source, lock, &names);
}

fn describe(entry: &mut LockEntry, table: &Node, metadata: &Node) {
    let Some(source) = table.get("source").str() else {
        entry.source = PackageSource::Folder(None);
        return;
    };
    if source.starts_with("git+") {
        entry.set_git(source, source.rsplit('#').next());
    } else {
        entry.add_address(source, Purpose::Index);
        // One name and version may come from two registries.
        entry.edition = address::without_credentials(source);
    }
    let version = entry.version.as_deref().unwrap_or_default();
    let in_metadata =
        || metadata.get(&format!("checksum {} {version} ({source})", entry.name)).str();
    let checksum = table.get("checksum").str().or_else(in_metadata).filter(|hex| *hex != "<none>");
    entry.hashes.extend(checksum.map(|hex| Hash::hex(hex, Algorithm::Sha256, hex)));
}

fn read_manifests(source: &LockSource, lock: &mut Lock, names: &Names) {
    let Some((top_path, top_text)) = source.beside("Cargo.toml") else { return };
    let top = syntax::readable(syntax::toml(&top_text));
    let shared = top.get("workspace").get("dependencies");
    lock.configure_hosts(shared);
    lock.configure_hosts(top.get("patch"));
    let below = source
        .own_files("Cargo.toml")
        .map(|file| file.path.clone())
        .filter(|path| !source.tree.has(&path.folder().join("Cargo.lock")));
    // Path dependencies join the list as they are met, as they may lie beside the workspace.
    let mut pending: Vec<LocationBuf> = below.collect();
    pending.sort_by_key(|path| std::cmp::Reverse(path.len()));
    pending.push(top_path.clone());
    lock.companions.push(top_path.clone());
    lock.places_members = true;
    while let Some(path) = pending.pop() {
        let text = if path == top_path { Some(&*top_text) } else { source.tree.text(&path) };
        let Some(text) = text else { continue };
        let manifest = syntax::readable(syntax::toml(text));
        let folder = path.folder();
        let is_unplaced = |at: &&usize| lock.entries[**at].source == PackageSource::Folder(None);
        let name = manifest.get("package").get("name").str().unwrap_or_default();
        let Some(&member) = names.get(name).iter().find(is_unplaced) else {
            if path == top_path && !name.is_empty() && names.get(name).is_empty() {
                lock.report_cut(1, "it lacks the project's own entry");
            }
            continue;
        };
        lock.entries[member].source = PackageSource::Folder(Some(folder.to_owned()));
        lock.entries[member].license =
            inherited(&manifest, &top, "license").and_then(field_license);
        lock.companions.push(path.clone());
        let is_internal = is_internal(&manifest, &top, folder, source.tree);
        lock.members.push(Member::new(Some(name), folder).internal_if(is_internal, source.tree));
        let mut requests = Vec::new();
        for (dependency, scope, _) in dependencies(&manifest) {
            let is_inherited = dependency.value.get("workspace").is_true();
            let (fields, base) = if is_inherited {
                (shared.get(&dependency.key), source.folder())
            } else {
                (&dependency.value, folder)
            };
            lock.configure_hosts(fields);
            pending.extend(
                fields.get("path").str().map(|to| base.join_folder(to).child("Cargo.toml")),
            );
            requests.push(request(dependency, fields, scope));
        }
        for request in scope_edges(lock, member, &requests) {
            // Cargo locks no optional or development dependency of a path dependency outside the workspace.
            let is_certain =
                path == top_path || request.scope != Scope::Dev && request.condition.is_empty();
            if is_certain {
                lock.report_stale(&path, request);
            }
        }
    }
}

/// False only if `range` is a range of versions, and leaves `version` out. A patch may be a pre-release.
pub fn may_admit(range: &str, version: &str) -> bool {
    let (Ok(range), Ok(version)) =
        (semver::VersionReq::parse(range), semver::Version::parse(version))
    else {
        return true;
    };
    range.matches(&version)
        || range.matches(&semver::Version::new(version.major, version.minor, version.patch))
}

/// A project's settings may have Cargo fetch from a mirror in place of the address in the lockfile.
fn apply_mirrors(source: &LockSource, lock: &mut Lock) {
    let Some((_, text)) = SETTINGS.iter().find_map(|name| source.nearest(name)) else { return };
    let settings = syntax::readable(syntax::toml(&text));
    let sources = settings.get("source");
    let mirror = |name: &str| {
        sources.get(name).get("registry").str().or(settings
            .get("registries")
            .get(name)
            .get("index")
            .str())
    };
    let named = settings.get("registries").children().filter_map(|it| it.get("index").str());
    let named: Vec<_> = named.collect();
    let is_named = |url: &str| named.iter().any(|index| url.ends_with(index));
    lock.set_registries(|entry| {
        let url = entry.addresses.first().map_or("", |address| &address.url);
        let is_its = |source: &&syntax::Field| match source.value.get("registry").str() {
            Some(registry) => url.ends_with(registry),
            None => source.key == "crates-io" && !url.starts_with("sparse+") && !is_named(url),
        };
        sources
            .fields()
            .iter()
            .find(is_its)
            .and_then(|source| mirror(source.value.get("replace-with").str()?))
    });
}

/// Gives a crate's edges the scopes that its manifest states. Returns the requests that no edge meets.
fn scope_edges<'a>(lock: &mut Lock, from: usize, requests: &'a [Request]) -> Vec<&'a Request> {
    let mut by_name: HashMap<&str, Vec<usize>> = HashMap::default();
    for (at, request) in requests.iter().enumerate() {
        by_name.entry(&request.name).or_default().push(at);
    }
    let mut is_met = vec![false; requests.len()];
    let mut edges = std::mem::take(&mut lock.entries[from].needs);
    for edge in &mut edges {
        let target = &lock.entries[edge.to];
        let version = target.version.as_deref().unwrap_or_default();
        let named = by_name.get(target.name.as_str()).map_or(&[][..], Vec::as_slice);
        let admits = |&&at: &&usize| may_admit(&requests[at].range, version);
        let admitting: Vec<usize> = named.iter().filter(admits).copied().collect();
        admitting.iter().for_each(|&at| is_met[at] = true);
        let asking = if admitting.is_empty() { named } else { &admitting };
        edge.scope = asking.iter().map(|&at| requests[at].scope).min().unwrap_or(edge.scope);
    }
    lock.entries[from].needs = edges;
    requests.iter().zip(is_met).filter(|(_, is_met)| !is_met).map(|(request, _)| request).collect()
}
