//! pnpm-lock.yaml, versions 5, 6 and 9.

use foldhash::HashMap;

use super::{Entry, Lock, Source, node, requests_in};
use crate::digest::Hash;
use crate::inventory::{Scope, tree};
use crate::syntax::{self, Node};

pub fn read(source: &Source, lock: &mut Lock) {
    let documents =
        syntax::yaml(source.text).unwrap_or_else(|error| vec![lock.recover(Err(error))]);
    let Some((project, tools)) = documents.split_last() else { return lock.fail(1, "it is empty") };
    // A document before the project's locks pnpm itself and its plugins.
    for document in tools {
        read_packages(source, document, lock);
    }
    lock.entries.iter_mut().for_each(|entry| entry.scope = Scope::Dev);

    let keys = read_packages(source, project, lock);
    let importers: Vec<(&str, &Node)> = match project.get("importers").entries() {
        [] => vec![(".", project)],
        listed => listed.iter().map(|importer| (importer.key.as_str(), &importer.value)).collect(),
    };
    let mut members = Vec::new();
    let mut locked = HashMap::default();
    for (folder, importer) in importers {
        let folder = tree::join_folder(source.folder(), folder);
        members.extend(node::Member::at(source, &folder));
        for request in node::requests(importer) {
            if let Some(to) = keys.resolve(&request.name, &request.range) {
                lock.link(None, to, request.scope);
                locked.insert((folder.clone(), request.name), to);
            }
        }
    }
    let has_overrides = !project.get("overrides").is_null();
    node::link_members(lock, &members, has_overrides, |member, request| {
        locked.get(&(member.folder().into(), request.name.clone())).copied()
    });
}

/// The entries of one document, by their keys without the leading `/`.
struct Keys<'a>(HashMap<&'a str, usize>);

impl Keys<'_> {
    /// An edge's value is a version, or the whole key if the package is an alias or not from a registry.
    fn resolve(&self, name: &str, value: &str) -> Option<usize> {
        let spellings = [format!("{name}@{value}"), format!("{name}/{value}"), value.into()];
        spellings.iter().find_map(|key| self.get(key))
    }

    fn get(&self, key: &str) -> Option<usize> {
        let key = key.trim_start_matches('/');
        self.0.get(key).or_else(|| self.0.get(without_peers(key))).copied()
    }
}

fn without_peers(key: &str) -> &str {
    key.split('(').next().unwrap_or(key)
}

fn read_packages<'a>(source: &Source, document: &'a Node, lock: &mut Lock) -> Keys<'a> {
    let version = document.get("lockfileVersion");
    lock.expect_version(version, &[5, 6, 7, 9]);
    let is_version_5 = version.str().is_some_and(|version| version.starts_with('5'));
    let mut keys = Keys(HashMap::default());
    for package in document.get("packages").entries() {
        if !package.value.get("resolution").is_map() {
            lock.fail(package.line, "an entry has no resolution");
        }
        let entry = entry(source.folder(), package, is_version_5);
        let Some(at) = lock.add(entry) else { return keys };
        keys.0.insert(package.key.trim_start_matches('/'), at);
    }
    for package in
        document.get("packages").entries().iter().chain(document.get("snapshots").entries())
    {
        let Some(from) = keys.get(&package.key) else { continue };
        for (table, scope) in node::DEPENDENCY_TABLES {
            for request in requests_in(package.value.get(table), scope) {
                if let Some(to) = keys.resolve(&request.name, &request.range) {
                    lock.link(Some(from), to, scope);
                }
            }
        }
    }
    keys
}

fn entry(folder: &str, package: &syntax::Entry, is_version_5: bool) -> Entry {
    let fields = &package.value;
    let key = without_peers(package.key.trim_start_matches('/'));
    let (name, reference) = match key.rsplit_once('/') {
        Some((name, version)) if is_version_5 => {
            (name, version.split('_').next().unwrap_or(version))
        }
        _ => node::split_descriptor(key),
    };
    let by_address = node::is_address(reference)
        || !fields.get("name").is_null() && !package.key.starts_with('/');
    let version = fields.get("version").str().or((!by_address).then_some(reference));
    let mut entry = Entry::new(fields.get("name").str().unwrap_or(name), version, package.line);
    let resolution = fields.get("resolution");
    if let Some(repository) = resolution.get("repo").str() {
        entry.set_git(repository, resolution.get("commit").str());
    } else if let Some(directory) = resolution.get("directory").str() {
        entry.set_path(folder, directory);
    } else if let Some(tarball) = resolution.get("tarball").str() {
        node::set_source(&mut entry, folder, tarball, by_address);
    }
    entry.hashes = Hash::sri_list(resolution.get("integrity").str().unwrap_or_default());
    entry.scope = match (fields.get("dev").str(), fields.get("optional").is_true()) {
        (Some("true"), _) => Scope::Dev,
        (_, true) => Scope::Optional,
        (Some(_), false) => Scope::Runtime,
        (None, false) => Scope::Unknown,
    };
    entry
}
