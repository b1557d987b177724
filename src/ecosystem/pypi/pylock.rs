//! pylock.toml, the standard Python lockfile.

use super::project::{self, group_scope};
use super::release::add_file;
use super::requirement::tests_system;
use crate::ecosystem::prelude::*;

pub fn read(source: &LockSource, lock: &mut Lock) {
    let root = lock.recover(syntax::toml(source.text));
    lock.expect_version(root.get("lock-version"), &[1]);
    let mut needs = Vec::new();
    for table in root.get("packages").items() {
        let Some(mut entry) = lock.named_entry(table) else { continue };
        describe(&mut entry, source.folder(), table);
        entry.scope =
            scope(table.get("marker").str().unwrap_or_default(), root.get("default-groups"));
        entry.is_conditional = tests_system(table.get("marker").str());
        let Some(from) = lock.add(entry) else { return };
        let names = table
            .get("dependencies")
            .items()
            .iter()
            .filter_map(|dependency| dependency.get("name").str());
        needs.extend(names.map(|name| (from, name, Scope::Unknown)));
    }
    lock.records_edges = !needs.is_empty();
    let names = lock.link_by_name(needs, |_, _| true);
    // The file may lock any subset of the project's groups, so what it lacks is not stale.
    if let Some((_, manifest)) = project::manifest(source) {
        for request in project::requests(&manifest) {
            names.get(&request.name).iter().for_each(|&to| lock.link(None, to, request.scope));
        }
    }
}

fn describe(entry: &mut LockEntry, folder: &Location, table: &Node) {
    let (vcs, archive) = (table.get("vcs"), table.get("archive"));
    if let Some(index) = table.get("index").str() {
        entry.add_address(index, Purpose::Index);
    }
    for key in ["sdist", "wheels", "archive"] {
        table.get(key).one_or_many().iter().for_each(|file| add_file(entry, file));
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

/// Groups and extras show in a marker such as `os_name == 'nt' and ('dev' in dependency_groups or 'tls' in extras)`.
fn scope(marker: &str, default_groups: &Node) -> Scope {
    let spaced = marker.replace('(', " ( ").replace(')', " ) ");
    let words: Vec<&str> = spaced.split_whitespace().collect();
    // For each open bracket: the best of its finished alternatives, and the one that is being read.
    let fresh = (Scope::Unknown, Scope::Runtime);
    let (mut outer, (mut best, mut current)) = (Vec::new(), fresh);
    for (at, &word) in words.iter().enumerate() {
        match (word, &words[at.saturating_sub(2)..at]) {
            ("(", _) => {
                outer.push((best, current));
                (best, current) = fresh;
            }
            (")", _) => {
                let inner = best.min(current);
                (best, current) = outer.pop().unwrap_or(fresh);
                current = current.max(inner);
            }
            ("or", _) => (best, current) = (best.min(current), Scope::Runtime),
            (_, ["not", _]) => {}
            ("extras", [_, "in"]) => current = current.max(Scope::Optional),
            ("dependency_groups", [group, "in"]) => {
                let group = unquoted(group);
                let is_default = group != "dev" && default_groups.strings().any(|it| it == group);
                current = current.max(if is_default { Scope::Runtime } else { group_scope(group) });
            }
            _ => {}
        }
    }
    best.min(current)
}
