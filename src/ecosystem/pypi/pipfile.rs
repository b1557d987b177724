//! Pipfile.lock.

use super::marker::is_off_target;
use super::project::group_scope;
use super::release::hash_of_some_file;
use super::requirement::tests_system;
use crate::ecosystem::prelude::*;

pub fn read(source: &LockSource, lock: &mut Lock) {
    let root = lock.recover(syntax::json(source.text));
    let meta = root.get("_meta");
    if !meta.get("pipfile-spec").is_null() || !root.get("default").is_map() {
        lock.expect_version(meta.get("pipfile-spec"), &[6]);
    }
    let in_default = |package: &syntax::Field| {
        let default = root.get("default").get(&package.key);
        !default.is_null() && default.get("version").str() == package.value.get("version").str()
    };
    for group in root.fields().iter().filter(|group| group.key != "_meta") {
        for package in group.value.fields() {
            let mut entry = entry(source.folder(), package, meta.get("sources"));
            entry.scope =
                if in_default(package) { Scope::Runtime } else { group_scope(&group.key) };
            entry.is_off_target =
                is_off_target(package.value.get("markers").str(), source.narrowing);
            let Some(_) = lock.add(entry) else { return };
        }
    }
    lock.leave_edges_to_manifests();
    if let Some((path, text)) = source.beside("Pipfile") {
        let manifest = syntax::readable(syntax::toml(&text));
        lock.configure_hosts(&manifest);
        // Pipenv locks for the system that it runs on.
        let may_lack = |request: &Request| !request.condition.is_empty();
        lock.link_requests(&path, &requests(&manifest), &Names::of(lock), may_lack);
    }
}

/// Each table but these few is a group of packages.
pub fn requests(manifest: &Node) -> Vec<Request> {
    let others = ["source", "requires", "scripts", "pipenv", "pipfile"];
    let groups = manifest.fields().iter().filter(|table| !others.contains(&table.key.as_str()));
    let requests = groups.flat_map(|group| {
        requests_in(&group.value, group_scope(&group.key)).map(|request| {
            let mut options = keys(group.value.get(&request.name));
            let marker = options.find(|key| *key == "markers" || tests_system(Some(key)));
            Request { condition: marker.unwrap_or_default().into(), ..request }
        })
    });
    requests.collect()
}

fn entry(folder: &Location, package: &syntax::Field, indexes: &Node) -> LockEntry {
    let field = |key| package.value.get(key).str();
    let version = field("version").map(|version| version.trim_start_matches('='));
    let mut entry = LockEntry::new(&package.key, version, package.line);
    entry.hashes = package.value.get("hashes").strings().filter_map(hash_of_some_file).collect();
    // Pipenv copies each release's oldest supported Python into the marker, which leaves nothing out.
    let mut tests = field("markers").unwrap_or_default().split(" and ");
    entry.is_conditional = tests.any(|test| !test.contains('>') && tests_system(Some(test)));
    if let Some(url) = field("git") {
        entry.set_git(url, field("ref"));
    } else if let Some(url) = field("file").filter(|file| file.starts_with("http")) {
        entry.set_url(url);
    } else if let Some(path) = field("path").or(field("file")) {
        entry.set_path(folder, path);
    } else {
        let named = indexes.items().iter().find(|index| index.get("name").str() == field("index"));
        if let Some(url) =
            named.or(indexes.items().first()).and_then(|index| index.get("url").str())
        {
            entry.add_address(url, Purpose::Index);
        }
    }
    entry
}
