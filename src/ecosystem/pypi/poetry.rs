//! poetry.lock.

use super::marker::is_off_target;
use super::project::{self, group_scope};
use super::release::add_file;
use super::requirement::tests_system;
use crate::ecosystem::prelude::*;

pub fn read(source: &LockSource, lock: &mut Lock) {
    let root = lock.recover(syntax::toml(source.text));
    let metadata = root.get("metadata");
    if !metadata.get("lock-version").is_null() {
        lock.expect_version(metadata.get("lock-version"), &[1, 2]);
    } else if metadata.is_null() && root.get("package").is_null() {
        lock.fail(1, "it has neither packages nor metadata");
    } else if metadata.is_null() {
        lock.report_cut(1, "it ends before its metadata");
    }
    let (mut needs, mut tables) = (Vec::new(), Vec::new());
    for table in root.get("package").items() {
        let Some(mut entry) = lock.named_entry(table) else { continue };
        set_source(&mut entry, source.folder(), table.get("source"));
        let files =
            table.get("files").items().iter().chain(metadata.get("files").get(&entry.name).items());
        files.for_each(|file| add_file(&mut entry, file));
        entry.scope = stated_scope(table);
        // With several groups there is a marker for each.
        let markers = table.get("markers");
        let mut each = markers.fields().iter().map(|group| &group.value).chain([markers]);
        entry.is_conditional = each.any(|marker| tests_system(marker.str()));
        let each = if markers.is_map() { markers.children().collect() } else { vec![markers] };
        // A group that is not named there needs the package everywhere.
        entry.is_off_target = (!markers.is_map()
            || each.len() >= table.get("groups").items().len())
            && each.iter().all(|marker| is_off_target(marker.str(), source.narrowing));
        // An edge may belong to an extra that only one group asks for, so a stated scope stands.
        let edge_scope =
            if entry.scope == Scope::Unknown { Scope::Runtime } else { Scope::Unknown };
        let Some(from) = lock.add(entry) else { return };
        tables.push(table);
        needs.extend(keys(table.get("dependencies")).map(|name| (from, name, edge_scope)));
    }
    let names = lock.link_by_name(needs, |from, name| {
        let dependency = tables[from].get("dependencies").get(name);
        // Old versions of Poetry never locked the installers.
        ["pip", "setuptools", "wheel", "distribute"].contains(&name)
            || dependency.get("optional").is_true()
            || !project::poetry_condition(dependency).is_empty()
    });
    if let Some((path, manifest)) = project::manifest(source) {
        project::link_manifest(lock, &path, &manifest, &names, |_| false);
    }
}

fn set_source(entry: &mut LockEntry, folder: &Location, source: &Node) {
    let Some(url) = source.get("url").str() else { return };
    match source.get("type").str() {
        Some("git") => entry
            .set_git(url, source.get("resolved_reference").str().or(source.get("reference").str())),
        Some("directory" | "file") => entry.set_path(folder, url),
        Some("url") => entry.set_url(url),
        _ => entry.add_address(url, Purpose::Index),
    }
}

fn stated_scope(table: &Node) -> Scope {
    let groups: Vec<&str> =
        table.get("groups").strings().chain(table.get("category").str()).collect();
    if groups.is_empty() {
        Scope::Unknown
    } else if groups.iter().all(|group| group_scope(group) == Scope::Dev) {
        Scope::Dev
    } else if table.get("optional").is_true() {
        Scope::Optional
    } else {
        Scope::Runtime
    }
}
