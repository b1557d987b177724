//! pylock.toml, the standard Python lockfile.

use super::marker;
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
        entry.is_off_target = marker::is_off_target(table.get("marker").str(), source.narrowing);
        let Some(from) = lock.add(entry) else { return };
        let names = table
            .get("dependencies")
            .items()
            .iter()
            .filter_map(|dependency| dependency.get("name").str());
        needs.extend(names.map(|name| (from, name, Scope::Unknown)));
    }
    if needs.is_empty() {
        lock.leave_edges_to_manifests();
    }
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

/// Groups and extras show in the marker.
fn scope(marker: &str, default_groups: &Node) -> Scope {
    marker::weigh(marker, (Scope::Runtime, Scope::Unknown), |name, operator, list| {
        let name = unquoted(name);
        match (operator, list) {
            ("in", "extras") => Scope::Optional,
            ("in", "dependency_groups")
                if name == "dev" || default_groups.strings().all(|it| it != name) =>
            {
                group_scope(name)
            }
            _ => Scope::Runtime,
        }
    })
}
