//! deno.lock.

use super::manifest::{self, split_specifier};
use super::{remote, vendor};
use crate::ecosystem::npm::{self, Npm, split_descriptor};
use crate::ecosystem::prelude::*;

pub const NAME: &str = "deno.lock";

/// So many releases of one name are told apart. Without a bound, the work grows as their square.
const MOST_NAMESAKES: usize = 64;

/// The entries by all that the lockfile calls them: `npm:name`, `npm:name@version` and `npm:name@range`.
#[derive(Default)]
struct Index {
    by_name: HashMap<String, Vec<usize>>,
    by_id: HashMap<String, usize>,
    by_specifier: HashMap<String, usize>,
}

impl Index {
    fn named(&self, name: &str) -> &[usize] {
        self.by_name.get(name).map_or(&[], |all| &all[..all.len().min(MOST_NAMESAKES)])
    }

    /// A name stands alone where the lockfile has only one release of it.
    fn find(&self, wanted: &str) -> Option<usize> {
        let exact = self.by_specifier.get(wanted).or(self.by_id.get(wanted));
        exact.or(self.named(wanted).first()).copied()
    }
}

pub fn read(source: &LockSource, lock: &mut Lock) {
    let root = lock.recover(syntax::json(source.text));
    let is_first_version = !root.fields().is_empty() && keys(&root).all(|key| key.contains("://"));
    if !is_first_version {
        lock.expect_version(root.get("version"), &[2, 3, 4, 5]);
    }
    let (specifiers, npm, jsr) = match (root.get("version").str(), root.get("packages")) {
        (Some("2"), _) => {
            (root.get("npm").get("specifiers"), root.get("npm").get("packages"), Node::absent())
        }
        (Some("3"), packages) => {
            (packages.get("specifiers"), packages.get("npm"), packages.get("jsr"))
        }
        _ => (root.get("specifiers"), root.get("npm"), root.get("jsr")),
    };
    let (mut index, mut tables) = (Index::default(), Vec::new());
    for (registry, packages) in [("jsr", jsr), ("npm", npm)] {
        for package in packages.fields() {
            let Some(at) = lock.add(entry(registry, package)) else { return };
            index
                .by_name
                .entry(format!("{registry}:{}", lock.entries[at].name))
                .or_default()
                .push(at);
            index.by_id.insert(format!("{registry}:{}", package.key), at);
            tables.push((at, registry, &package.value));
        }
    }
    if remote::entries(&root).into_iter().any(|entry| lock.add(entry).is_none()) {
        return;
    }
    let mut specified = Vec::new();
    for specifier in specifiers.fields() {
        let (key, id) = resolution(&specifier.key, specifier.value.str().unwrap_or_default());
        match index.by_id.get(&id) {
            Some(&at) => specified.push((key, at)),
            // Early lockfiles have no hash for a package of JSR, and list its modules by address.
            None if jsr.is_null()
                && id.starts_with("jsr:")
                && !root.get("remote").fields().is_empty() => {}
            None => lock.report_incomplete(None, &id),
        }
    }
    index.by_specifier.extend(specified.iter().cloned());
    let mut accounted_for = link_packages(lock, &index, &tables);
    accounted_for.extend(link_workspace(source, lock, &index, root.get("workspace")));
    // What neither a package nor a manifest asks for is imported by the code itself.
    for (key, at) in specified {
        let is_known = |(name, _): (String, &str)| accounted_for.contains(&name);
        if !accounted_for.contains(&key) && !split_specifier(&key).is_some_and(is_known) {
            lock.link(None, at, Scope::Runtime);
        }
    }
    let remote: Vec<_> = (tables.len()..lock.entries.len()).collect();
    remote.into_iter().for_each(|at| lock.link(None, at, Scope::Runtime));
    vendor::compare(source, lock);
}

fn entry(registry: &str, package: &syntax::Field) -> LockEntry {
    // The peers that a package was resolved with follow its version.
    let (name, version) = split_descriptor(&package.key);
    let (table, mut entry) =
        (&package.value, LockEntry::new(name, version.split('_').next(), package.line));
    let integrity = table.get("integrity").str().filter(|it| !it.is_empty());
    if registry == "jsr" {
        entry.hashes.extend(
            integrity.map(|hex| Hash::hex(hex, Algorithm::Sha256, hex).of(Hashed::Contents)),
        );
        return entry;
    }
    entry.ecosystem = Some(&Npm);
    entry.hashes = match integrity.unwrap_or_default() {
        // Old releases have only the registry's `shasum`.
        hex if address::is_commit(hex) => vec![Hash::hex(hex, Algorithm::Sha1, hex)],
        integrity => Hash::sri_list(integrity),
    };
    entry.is_conditional = !(table.get("os").is_null() && table.get("cpu").is_null());
    table
        .get("tarball")
        .str()
        .into_iter()
        .for_each(|url| entry.add_download(url, npm::names_another));
    entry
}

/// A specifier and the package that it stands for, each with its registry, however the version spells them.
fn resolution(specifier: &str, resolved: &str) -> (String, String) {
    match (split_specifier(specifier), split_specifier(resolved)) {
        (None, _) => (format!("npm:{specifier}"), format!("npm:{resolved}")),
        (Some(_), Some(_)) => (specifier.into(), resolved.into()),
        (Some((name, _)), None) => (specifier.into(), format!("{name}@{resolved}")),
    }
}

/// Returns the specifiers that packages of JSR ask for.
fn link_packages(
    lock: &mut Lock,
    index: &Index,
    tables: &[(usize, &str, &Node)],
) -> HashSet<String> {
    let mut specifiers = HashSet::default();
    for &(from, registry, table) in tables {
        for (key, scope) in
            [("dependencies", Scope::Runtime), ("optionalDependencies", Scope::Optional)]
        {
            for need in table.get(key).children().filter_map(Node::str) {
                let found = if registry == "jsr" {
                    specifiers.insert(need.to_owned());
                    index.find(need)
                } else {
                    let id = format!(
                        "npm:{}",
                        need.split_once("@npm:").map_or(need, |(_, target)| target)
                    );
                    index.by_id.get(&id).or(index.named(&id).first()).copied()
                };
                match found {
                    Some(to) => lock.link(Some(from), to, scope),
                    // Deno locks a package of JSR only as far as its modules are imported.
                    None if registry == "jsr" => {}
                    None => lock.report_incomplete(Some(from), need),
                }
            }
        }
    }
    specifiers
}

/// Returns the specifiers that the lockfile lists for the project and its members.
fn link_workspace(
    source: &LockSource,
    lock: &mut Lock,
    index: &Index,
    workspace: &Node,
) -> HashSet<String> {
    let members = workspace.get("members").fields().iter();
    let members = members.map(|member| (source.folder().join_folder(&member.key), &member.value));
    let (mut listed, mut seen) = (HashSet::default(), HashSet::default());
    // Another client may be the one that installs what package.json asks for.
    let has_own_lock = source.tree.directly_in(source.folder()).any(|file| {
        known_file::lockfile(&file.path).is_some_and(|(its, _)| its.purl_type() == "npm")
    });
    let member_names: HashSet<_> = members
        .clone()
        .filter_map(|(folder, _)| {
            let manifest =
                syntax::readable(syntax::json(source.tree.text(&folder.child("package.json"))?));
            Some(format!("npm:{}", manifest.get("name").str()?))
        })
        .collect();
    let all = [(source.folder().to_owned(), workspace)].into_iter().chain(members);
    for (folder, table) in all.filter(|(folder, _)| seen.insert(folder.clone())) {
        let read = |name| {
            let path = folder.child(name);
            let in_tree = || Some((path.clone(), source.tree.read(&path).ok()?));
            if *folder == *source.folder() {
                in_tree().or_else(|| source.beside(name))
            } else {
                in_tree()
            }
        };
        let own: Vec<_> = table.get("dependencies").strings().collect();
        let known: HashSet<_> = own.iter().filter_map(|it| Some(split_specifier(it)?.0)).collect();
        for (path, text) in manifest::NAMES.into_iter().filter_map(read) {
            let root = syntax::readable(syntax::json(&text));
            ["imports", "scopes"].iter().for_each(|key| lock.configure_hosts(root.get(key)));
            // An import that no module uses is listed, and not locked.
            report_stale(lock, index, &path, manifest::requests(&root), |name| {
                known.contains(name)
            });
        }
        for (_, text) in ["import_map.json", "deps.ts", ".npmrc"].into_iter().filter_map(read) {
            lock.configured_hosts.extend(address::hosts_in(&text));
        }
        let mut scopes: HashMap<String, Scope> = HashMap::default();
        if let Some((path, text)) = read("package.json") {
            let requests: Vec<_> = npm::requests_of(&syntax::readable(syntax::json(&text)))
                .filter_map(in_registry)
                .collect();
            for Request { name, scope, .. } in &requests {
                scopes
                    .entry(name.clone())
                    .and_modify(|it| *it = (*it).min(*scope))
                    .or_insert(*scope);
            }
            if !has_own_lock && requests.iter().any(|it| !index.named(&it.name).is_empty()) {
                report_stale(lock, index, &path, requests, |name| member_names.contains(name));
            }
        }
        let from_package =
            table.get("packageJson").get("dependencies").strings().map(|specifier| {
                let scope =
                    split_specifier(specifier).and_then(|(name, _)| scopes.get(&name).copied());
                (specifier, scope.unwrap_or(Scope::Runtime))
            });
        for (specifier, scope) in own.into_iter().map(|it| (it, Scope::Runtime)).chain(from_package)
        {
            if let Some(to) = index.find(specifier) {
                listed.insert(specifier.to_owned());
                lock.link(None, to, scope);
            }
        }
    }
    listed
}

/// A request of package.json, named as Deno does. `None` for a folder or an address.
fn in_registry(request: Request) -> Option<Request> {
    let (name, range) = match npm::alias_target(&request.range) {
        Some((name, range)) => (format!("npm:{name}"), range),
        None if request.range.starts_with("jsr:@") => split_specifier(&request.range)?,
        None if request.range.contains([':', '/']) => return None,
        None => (format!("npm:{}", request.name), &*request.range),
    };
    Some(Request::new(&name, range, request.scope, request.line))
}

fn report_stale(
    lock: &mut Lock,
    index: &Index,
    path: &Location,
    requests: Vec<Request>,
    may_lack: impl Fn(&str) -> bool,
) {
    lock.companions.push(path.to_owned());
    for request in requests.iter().filter(|it| !it.name.is_empty() && it.scope != Scope::Optional) {
        let found = index.named(&request.name);
        let fits = |&at: &usize| {
            npm::may_admit(&request.range, lock.entries[at].version.as_deref().unwrap_or_default())
        };
        if !(found.iter().any(fits) || found.is_empty() && may_lack(&request.name)) {
            lock.report_stale(path, request);
        }
    }
}
