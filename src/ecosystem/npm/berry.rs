//! yarn.lock as yarn 2 and later write it.

use super::platform::breaks_conditions;
use super::source::{names_another, set_source, split_descriptor};
use super::workspace::{self, Project};
use crate::ecosystem::prelude::*;

pub fn read(source: &LockSource, lock: &mut Lock) {
    let documents =
        syntax::yaml(source.text).unwrap_or_else(|error| vec![lock.recover(Err(error))]);
    let Some(root) = documents.last() else { return };
    lock.expect_version(root.get("__metadata").get("version"), &[4, 5, 6, 7, 8, 9, 10]);
    let mut by_descriptor = HashMap::default();
    let mut tables = Vec::new();
    for package in root.fields().iter().filter(|package| package.key != "__metadata") {
        let Some(resolution) = package.value.get("resolution").str() else {
            lock.fail(package.line, "an entry has no resolution");
            continue;
        };
        let Some(at) = lock.add(entry(source, resolution, package)) else { return };
        for descriptor in package.key.split(',') {
            let (name, range) = split_descriptor(descriptor.trim());
            by_descriptor.insert((name, bare_range(range)), at);
        }
        tables.push((resolution, &package.value));
    }
    let names = Names::of(lock);
    // `resolutions` puts another range, or another package, under a name.
    let mut descriptors: Vec<_> =
        by_descriptor.iter().map(|(&(name, _), &at)| (name, at)).collect();
    descriptors.sort_unstable();
    let by_name: HashMap<_, _> = descriptors.into_iter().rev().collect();
    let resolve = |name: &str, range: &str| {
        by_descriptor
            .get(&(name, bare_range(range)))
            .or(by_name.get(name))
            .or(names.get(name).first())
            .copied()
    };
    let by_resolution: HashMap<_, _> =
        tables.iter().enumerate().map(|(at, (resolution, _))| (*resolution, at)).collect();
    let mut members = Vec::new();
    for (from, (resolution, fields)) in tables.iter().enumerate() {
        if let Some(&original) =
            patched_resolution(resolution).and_then(|original| by_resolution.get(original.as_str()))
        {
            // Requests name one of the two, and yarn needs both.
            lock.link(Some(original), from, Scope::Runtime);
            lock.link(Some(from), original, Scope::Runtime);
        }
        // The lock lists a workspace's dependencies without their scope, and its manifest has it.
        let mut is_scoped = true;
        if let PackageSource::Folder(Some(folder)) = &lock.entries[from].source
            && resolution.contains("@workspace:")
        {
            is_scoped = false;
            if let Some(member) = Project::at(source, folder) {
                lock.entries[from].version = member.manifest.get("version").str().map(String::from);
                members.push(member);
            }
        }
        for request in requests_in(fields.get("dependencies"), Scope::Runtime) {
            let scope = if is_scoped { edge_scope(fields, &request.name) } else { Scope::Unknown };
            match resolve(&request.name, &request.range) {
                Some(to) => lock.link(Some(from), to, scope),
                None if scope == Scope::Optional => {}
                None => lock.report_incomplete(Some(from), &request.name),
            }
        }
    }
    members.sort_by_key(|member| member.path.len());
    workspace::link_members(source, lock, &members, false, |_, request| {
        resolve(&request.name, &request.range)
    });
}

fn edge_scope(fields: &Node, name: &str) -> Scope {
    let is_optional = fields.get("dependenciesMeta").get(name).get("optional").is_true();
    if is_optional { Scope::Optional } else { Scope::Runtime }
}

/// A range as a manifest writes it: without the default protocol, and without what yarn binds to it.
fn bare_range(range: &str) -> &str {
    let range = range.strip_prefix("npm:").unwrap_or(range);
    range.split("::").next().unwrap_or(range)
}

/// The resolution of the package that a `patch:` entry changes.
fn patched_resolution(resolution: &str) -> Option<String> {
    let patch = split_descriptor(resolution).1.strip_prefix("patch:")?;
    Some(address::decoded(patch.split('#').next()?).into())
}

fn entry(source: &LockSource, resolution: &str, package: &syntax::Field) -> LockEntry {
    let fields = &package.value;
    let (name, reference) = split_descriptor(resolution);
    let mut entry = LockEntry::new(name, fields.get("version").str(), package.line);
    let (place, bound) = reference.split_once("::").unwrap_or((reference, ""));
    if let Some(version) = place.strip_prefix("npm:") {
        // The resolution decides what is fetched, whatever the `version` field says.
        entry.version = Some(address::without_credentials(version));
        if let Some(url) = bound.split('&').find_map(|pair| pair.strip_prefix("__archiveUrl=")) {
            entry.add_download(&address::decoded(url), names_another);
        }
    } else if place.starts_with("patch:") {
        entry.is_patched = true;
    } else {
        set_source(&mut entry, source.folder(), place, true);
    }
    entry.hashes.extend(fields.get("checksum").str().map(checksum));
    // The checksum is of a zip that depends on yarn's version and settings, and on each patch.
    entry.edition =
        format!("{} {}", source.file.path, if entry.is_patched { entry.line } else { 0 });
    entry.hash_optional = !fields.get("conditions").is_null();
    entry.is_off_target =
        fields.get("conditions").str().is_some_and(|it| breaks_conditions(it, source.narrowing));
    entry
}

/// `key/digest`, where the key stands for a way to pack the zip.
pub fn checksum(written: &str) -> Hash {
    let (key, hex) = written.split_once('/').map_or((None, written), |(key, hex)| (Some(key), hex));
    Hash::hex(written, Algorithm::Sha512, hex).of(Hashed::Repacked(key.map(String::from)))
}
