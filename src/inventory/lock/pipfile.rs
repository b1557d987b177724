//! Pipfile.lock.

use super::{Entry, Lock, Names, Source, python, requests_in};
use crate::digest::Hash;
use crate::inventory::Scope;
use crate::inventory::address::Purpose;
use crate::syntax::{self, Node};

pub fn read(source: &Source, lock: &mut Lock) {
    let root = lock.recover(syntax::json(source.text));
    let meta = root.get("_meta");
    if !meta.get("pipfile-spec").is_null() || !root.get("default").is_map() {
        lock.expect_version(meta.get("pipfile-spec"), &[6]);
    }
    lock.records_edges = false;
    let in_default = |package: &syntax::Entry| {
        let default = root.get("default").get(&package.key);
        !default.is_null() && default.get("version").str() == package.value.get("version").str()
    };
    for group in root.entries().iter().filter(|group| group.key != "_meta") {
        for package in group.value.entries() {
            let mut entry = entry(source.folder(), package, meta.get("sources"));
            entry.scope = if in_default(package) { Scope::Runtime } else { Scope::Dev };
            let Some(_) = lock.add(entry) else { return };
        }
    }
    if let Some((path, text)) = source.beside("Pipfile") {
        let manifest = syntax::readable(syntax::toml(&text));
        lock.configure_hosts(&manifest);
        let runtime = requests_in(manifest.get("packages"), Scope::Runtime);
        let requests: Vec<_> =
            runtime.chain(requests_in(manifest.get("dev-packages"), Scope::Dev)).collect();
        lock.link_requests(&path, &requests, &Names::of(lock));
    }
}

fn entry(folder: &str, package: &syntax::Entry, indexes: &Node) -> Entry {
    let field = |key| package.value.get(key).str();
    let version = field("version").map(|version| version.trim_start_matches('='));
    let mut entry = Entry::new(&package.key, version, package.line);
    entry.hashes = package.value.get("hashes").strings().filter_map(Hash::prefixed).collect();
    // Pipenv copies each release's oldest supported Python into the marker, which leaves nothing out.
    let mut tests = field("markers").unwrap_or_default().split(" and ");
    entry.is_conditional =
        tests.any(|test| !test.contains('>') && python::tests_system(Some(test)));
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
