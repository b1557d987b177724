//! pnpm-lock.yaml, versions 5, 6 and 9.

use super::manifest::{DEPENDENCY_TABLES, requests_of};
use super::platform::is_off_target;
use super::source::{is_address, set_source, split_descriptor};
use super::workspace::{self, Project};
use crate::ecosystem::prelude::*;

pub fn read(source: &LockSource, lock: &mut Lock) {
    let documents =
        syntax::yaml(source.text).unwrap_or_else(|error| vec![lock.recover(Err(error))]);
    let Some((project, tools)) = documents.split_last() else { return lock.fail(1, "it is empty") };
    // A document before the project's locks pnpm itself and its plugins.
    for document in tools {
        read_packages(source, document, lock);
    }
    lock.entries.iter_mut().for_each(|entry| entry.scope = Scope::Dev);

    let keys = read_packages(source, project, lock);
    let importers: Vec<(&str, &Node)> = match project.get("importers").fields() {
        [] => vec![(".", project)],
        listed => listed.iter().map(|importer| (importer.key.as_str(), &importer.value)).collect(),
    };
    let mut members = Vec::new();
    let mut locked = HashMap::default();
    for (folder, importer) in importers {
        let folder = source.folder().join_folder(folder);
        let member = Project::at(source, &folder);
        for request in requests_of(importer) {
            // What a manifest asks for and the lockfile lacks is reported at the manifest.
            match keys.resolve(&request.name, &request.range) {
                None if member.is_some() => {}
                _ => locked.extend(
                    keys.link(lock, None, &request).map(|to| ((folder.clone(), request.name), to)),
                ),
            }
        }
        members.extend(member);
    }
    let has_overrides = !project.get("overrides").is_null();
    workspace::link_members(source, lock, &members, has_overrides, |member, request| {
        locked.get(&(member.folder().to_owned(), request.name.clone())).copied()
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

    fn link(&self, lock: &mut Lock, from: Option<usize>, request: &Request) -> Option<usize> {
        let found = self.resolve(&request.name, &request.range);
        match found {
            Some(to) => lock.link(from, to, request.scope),
            None if request.range.starts_with("link:") || request.scope == Scope::Optional => {}
            None => lock.report_incomplete(from, &request.name),
        }
        found
    }

    fn get(&self, key: &str) -> Option<usize> {
        let key = key.trim_start_matches('/');
        self.0.get(key).or_else(|| self.0.get(without_peers(key))).copied()
    }
}

fn without_peers(key: &str) -> &str {
    key.split('(').next().unwrap_or(key)
}

/// `name@version(peers)`, or `/name/version_peers` in version 5.
pub fn split_key(key: &str, is_version_5: bool) -> (&str, &str) {
    let key = without_peers(key.trim_start_matches('/'));
    match key.rsplit_once('/').filter(|_| is_version_5) {
        Some((name, version)) => (name, version.split('_').next().unwrap_or(version)),
        None => split_descriptor(key),
    }
}

fn read_packages<'a>(source: &LockSource, document: &'a Node, lock: &mut Lock) -> Keys<'a> {
    let version = document.get("lockfileVersion");
    lock.expect_version(version, &[5, 6, 7, 9]);
    let is_version_5 = version.str().is_some_and(|version| version.starts_with('5'));
    if version.str().is_some_and(|version| version.starts_with('9'))
        && !document.get("importers").is_null()
        && !document.get("packages").is_null()
        && document.get("snapshots").is_null()
    {
        lock.report_cut(1, "it ends before its snapshots");
    }
    let mut keys = Keys(HashMap::default());
    for package in document.get("packages").fields() {
        if !package.value.get("resolution").is_map() {
            lock.fail(package.line, "an entry has no resolution");
        }
        let mut entry = entry(source.folder(), package, is_version_5);
        entry.is_off_target = is_off_target(&package.value, source.narrowing);
        let Some(at) = lock.add(entry) else { return keys };
        keys.0.insert(package.key.trim_start_matches('/'), at);
    }
    for package in
        document.get("packages").fields().iter().chain(document.get("snapshots").fields())
    {
        let Some(from) = keys.get(&package.key) else { continue };
        for (table, scope) in DEPENDENCY_TABLES {
            for request in requests_in(package.value.get(table), scope) {
                keys.link(lock, Some(from), &request);
            }
        }
    }
    keys
}

fn entry(folder: &Location, package: &syntax::Field, is_version_5: bool) -> LockEntry {
    let fields = &package.value;
    let (name, reference) = split_key(&package.key, is_version_5);
    let by_address =
        is_address(reference) || !fields.get("name").is_null() && !package.key.starts_with('/');
    let version = fields.get("version").str().or(reference.strip_prefix("runtime:"));
    let version = version.or((!by_address).then_some(reference));
    let mut entry = LockEntry::new(fields.get("name").str().unwrap_or(name), version, package.line);
    let resolution = fields.get("resolution");
    if let Some(repository) = resolution.get("repo").str() {
        entry.set_git(repository, resolution.get("commit").str());
    } else if let Some(directory) = resolution.get("directory").str() {
        entry.set_path(folder, directory);
    } else if let Some(tarball) = resolution.get("tarball").str() {
        set_source(&mut entry, folder, tarball, by_address);
    }
    entry.hashes = Hash::sri_list(resolution.get("integrity").str().unwrap_or_default());
    // A runtime such as Node.js has an archive for each platform.
    let variants = resolution.get("variants").items().iter().map(|it| it.get("resolution"));
    for (url, archive) in
        variants.chain([resolution]).filter_map(|it| Some((it.get("url").str()?, it)))
    {
        entry.set_url(url);
        let hashes = Hash::sri_list(archive.get("integrity").str().unwrap_or_default());
        let of_file = hashes.into_iter().map(|hash| hash.of(Hashed::File(None)));
        entry.hashes.extend(of_file.filter(|_| !std::ptr::eq(archive, resolution)));
    }
    entry.scope = match (fields.get("dev").str(), fields.get("optional").is_true()) {
        _ if fields.get("dev").is_true() => Scope::Dev,
        (_, true) => Scope::Optional,
        (Some(_), false) => Scope::Runtime,
        (None, false) => Scope::Unknown,
    };
    entry
}
