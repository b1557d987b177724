//! Cargo.lock, versions 1 to 4.

use foldhash::HashMap;

use super::{Entry, Lock, Names, Origin, Request, Source};
use crate::digest::{Algorithm, Hash};
use crate::inventory::address::Purpose;
use crate::inventory::range::{self, Bare};
use crate::inventory::{Scope, tree};
use crate::syntax::{self, Node};

const DEPENDENCY_TABLES: [(&str, Scope); 5] = [
    ("dependencies", Scope::Runtime),
    ("build-dependencies", Scope::Build),
    ("build_dependencies", Scope::Build),
    ("dev-dependencies", Scope::Dev),
    ("dev_dependencies", Scope::Dev),
];

pub fn read(source: &Source, lock: &mut Lock) {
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
        let is_member = matches!(lock.entries[from].origin, Origin::Folder(_));
        for dependency in table.get("dependencies").strings() {
            let mut words = dependency.split(' ');
            let (name, version) = (words.next().unwrap_or_default(), words.next());
            let registry = words.next().map(|registry| registry.trim_matches(['(', ')']));
            let found = names.get(name).iter().find(|&&to| {
                let source = tables[to].get("source").str().unwrap_or_default();
                version.is_none_or(|version| tables[to].get("version").str() == Some(version))
                    && registry.is_none_or(|registry| source.starts_with(registry))
            });
            if let Some(&to) = found {
                lock.link(Some(from), to, if is_member { Scope::Unknown } else { Scope::Runtime });
            }
        }
    }
    read_manifests(source, lock, &names);
}

fn describe(entry: &mut Entry, table: &Node, metadata: &Node) {
    let Some(source) = table.get("source").str() else {
        entry.origin = Origin::Folder(None);
        return;
    };
    if source.starts_with("git+") {
        entry.set_git(source, source.rsplit('#').next());
    } else {
        entry.add_address(source, Purpose::Index);
    }
    let version = entry.version.as_deref().unwrap_or_default();
    let in_metadata =
        || metadata.get(&format!("checksum {} {version} ({source})", entry.name)).str();
    let checksum = table.get("checksum").str().or_else(in_metadata).filter(|hex| *hex != "<none>");
    entry.hashes.extend(checksum.map(|hex| Hash::hex(hex, Algorithm::Sha256, hex)));
}

fn read_manifests(source: &Source, lock: &mut Lock, names: &Names) {
    let Some((top_path, top_text)) = source.beside("Cargo.toml") else { return };
    let top = syntax::readable(syntax::toml(&top_text));
    let shared = top.get("workspace").get("dependencies");
    lock.configure_hosts(shared);
    lock.configure_hosts(top.get("patch"));
    let below = source
        .own_files("Cargo.toml")
        .map(|file| file.path.clone())
        .filter(|path| !source.tree.has(&tree::join(tree::folder_of(path), "Cargo.lock")));
    // Path dependencies join the list as they are met, as they may lie beside the workspace.
    let mut pending: Vec<String> = below.collect();
    pending.sort_by_key(|path| std::cmp::Reverse(path.len()));
    pending.push(top_path.clone());
    lock.companions.push(top_path.clone());
    while let Some(path) = pending.pop() {
        let text = if path == top_path { Some(top_text.clone()) } else { source.tree.text(&path) };
        let Some(text) = text else { continue };
        let manifest = syntax::readable(syntax::toml(&text));
        let folder = tree::folder_of(&path);
        let is_unplaced = |at: &&usize| lock.entries[**at].origin == Origin::Folder(None);
        let name = manifest.get("package").get("name").str().unwrap_or_default();
        let Some(&member) = names.get(name).iter().find(is_unplaced) else { continue };
        lock.entries[member].origin = Origin::Folder(Some(folder.into()));
        lock.companions.push(path.clone());
        let mut requests = Vec::new();
        for (dependency, scope) in dependencies(&manifest) {
            let is_inherited = dependency.value.get("workspace").is_true();
            let (fields, base) = if is_inherited {
                (shared.get(&dependency.key), source.folder())
            } else {
                (&dependency.value, folder)
            };
            lock.configure_hosts(fields);
            pending.extend(
                fields.get("path").str().map(|to| tree::join_folder(base, to) + "Cargo.toml"),
            );
            requests.push(request(dependency, fields, scope));
        }
        for request in scope_edges(lock, member, &requests) {
            // Cargo locks no optional or development dependency of a path dependency outside the workspace.
            let is_certain =
                path == top_path || request.scope != Scope::Dev && !is_optional(&manifest, request);
            if is_certain {
                lock.report_stale(&path, request);
            }
        }
    }
}

fn is_optional(manifest: &Node, request: &Request) -> bool {
    dependencies(manifest).any(|(dependency, _)| {
        dependency.line == request.line && dependency.value.get("optional").is_true()
    })
}

fn dependencies(manifest: &Node) -> impl Iterator<Item = (&syntax::Entry, Scope)> {
    let targets = manifest.get("target").entries().iter().map(|target| &target.value);
    std::iter::once(manifest).chain(targets).flat_map(|holder| {
        DEPENDENCY_TABLES.into_iter().flat_map(|(table, scope)| {
            holder.get(table).entries().iter().map(move |dependency| (dependency, scope))
        })
    })
}

fn request(dependency: &syntax::Entry, fields: &Node, scope: Scope) -> Request {
    Request {
        name: fields.get("package").str().unwrap_or(&dependency.key).into(),
        range: fields.str().or(fields.get("version").str()).unwrap_or_default().into(),
        scope,
        line: dependency.line,
    }
}

/// What a Cargo.toml asks for, without what it inherits from a workspace.
pub fn requests(manifest: &str) -> Vec<Request> {
    let manifest = syntax::readable(syntax::toml(manifest));
    dependencies(&manifest)
        .map(|(dependency, scope)| request(dependency, &dependency.value, scope))
        .collect()
}

/// Gives a crate's edges the scopes that its manifest states. Returns the requests that no edge meets.
pub fn scope_edges<'a>(lock: &mut Lock, from: usize, requests: &'a [Request]) -> Vec<&'a Request> {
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
        let admits =
            |&&at: &&usize| range::may_admit(&requests[at].range, version, Bare::Compatible);
        let admitting: Vec<usize> = named.iter().filter(admits).copied().collect();
        admitting.iter().for_each(|&at| is_met[at] = true);
        let asking = if admitting.is_empty() { named } else { &admitting };
        edge.scope = asking.iter().map(|&at| requests[at].scope).min().unwrap_or(edge.scope);
    }
    lock.entries[from].needs = edges;
    requests.iter().zip(is_met).filter(|(_, is_met)| !is_met).map(|(request, _)| request).collect()
}
