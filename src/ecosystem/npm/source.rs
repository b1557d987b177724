//! The ways in which the JavaScript lockfiles name a package and where it comes from.

use super::Npm;
use crate::ecosystem::prelude::*;

/// Splits `name@rest`, where the name may have a scope.
pub fn split_descriptor(descriptor: &str) -> (&str, &str) {
    let at = descriptor.match_indices('@').map(|(at, _)| at).find(|&at| at > 0);
    at.map_or((descriptor, ""), |at| (&descriptor[..at], &descriptor[at + 1..]))
}

/// The name and range behind `npm:name@range`.
pub fn alias_target(range: &str) -> Option<(&str, &str)> {
    let (name, range) = split_descriptor(range.strip_prefix("npm:")?);
    let is_name = name.starts_with(|first: char| first == '@' || first.is_ascii_alphabetic());
    (is_name || !range.is_empty()).then_some((name, range))
}

/// Whether a request names a repository, an archive or a folder rather than a release in a registry.
pub fn is_address(range: &str) -> bool {
    !range.starts_with("npm:") && range.contains([':', '/'])
}

/// Sets the origin from where the entry was resolved to. Unless it was `asked_by_address`, a download
/// is taken to be a registry's, and has to look like one.
pub fn set_source(
    entry: &mut LockEntry,
    folder: &Location,
    resolved: &str,
    asked_by_address: bool,
) {
    let local = ["file:", "link:", "portal:", "workspace:"]
        .iter()
        .find_map(|protocol| resolved.strip_prefix(protocol));
    if let Some(path) = local {
        entry.set_path(folder, path.split('#').next().unwrap_or(path));
    } else if address::is_git(resolved) {
        entry.set_git(resolved, None);
    } else if asked_by_address {
        entry.set_url(resolved);
    } else {
        entry.add_download(resolved, names_another);
    }
}

/// The name and version in the path of a tarball in a registry: `…/name/-/name-version.tgz`.
pub fn tarball_release(path: &Location) -> Option<(String, String)> {
    let folder = Location::new(path.rsplit_once("/-/")?.0);
    let (name, scope) = (folder.name(), folder.name_above(0));
    let version = path.name().strip_suffix(".tgz")?.strip_prefix(name)?.strip_prefix('-')?;
    let name = if scope.starts_with('@') { format!("{scope}/{name}") } else { name.into() };
    Some((name, version.into()))
}

pub fn names_another(entry: &LockEntry, path: &Location) -> bool {
    let Some(stem) = path.name().strip_suffix(".tgz") else { return false };
    if path.contains("/-/") {
        return tarball_release(path)
            .is_none_or(|(name, version)| !entry.is(&Npm, &name, &version));
    }
    // Other registries lay out their folders as they like, but a version in the name must be right.
    let Some(version) = &entry.version else { return false };
    match semver::Version::parse(stem) {
        Ok(_) => !entry.is(&Npm, &entry.name, stem),
        Err(_) => {
            let ending = format!("{}-{version}", Location::new(&entry.name).name());
            stem.contains('.') && stem.contains('-') && !stem.ends_with(&ending)
        }
    }
}
