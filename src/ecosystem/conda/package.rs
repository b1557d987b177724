//! The entry for one file of a conda channel, or of a Python index.

use super::Conda;
use crate::db::ids;
use crate::detect::manifest::field_license;
use crate::ecosystem::prelude::*;
use crate::ecosystem::pypi::{self, PyPi};

/// What the name of an archive says: `NAME-VERSION-BUILD.KIND`.
pub struct FileName<'a> {
    pub name: &'a str,
    pub version: &'a str,
    pub build: &'a str,
    /// The whole name without its kind, as an unpacked copy and a record are called.
    pub stem: &'a str,
    pub kind: &'static str,
}

impl<'a> FileName<'a> {
    pub fn of(file: &'a str) -> Option<Self> {
        let split = |kind| Some((file.strip_suffix(kind)?.strip_suffix('.')?, kind));
        let (stem, kind) = ["conda", "tar.bz2"].into_iter().find_map(split)?;
        Some(Self { kind, ..Self::of_stem(stem)? })
    }

    pub fn of_stem(stem: &'a str) -> Option<Self> {
        let mut parts = stem.rsplitn(3, '-').filter(|part| !part.is_empty());
        let (build, version, name) = (parts.next()?, parts.next()?, parts.next()?);
        Some(Self { name, version, build, stem, kind: "" })
    }
}

/// The channel's folder for the entry's platform, and its archive in there.
pub fn locked_file(entry: &LockEntry) -> Option<(&str, FileName<'_>)> {
    let (subdir, file) = entry.file_names.first()?.split_once('/')?;
    Some((subdir, FileName::of(file)?))
}

fn path_of(url: &str) -> LocationBuf {
    let place = url.split(['?', '#']).next().unwrap_or(url);
    address::decoded(place).replace('\\', "/").into()
}

/// An entry that is named after its archive, unless `table` gives a name and a version.
pub fn conda_entry(url: &str, table: &Node, folder: &Location, line: u32) -> Option<LockEntry> {
    let path = path_of(url);
    let file = FileName::of(path.name());
    let name = table.get("name").str().or(file.as_ref().map(|it| it.name))?;
    let version = table.get("version").str().or(file.as_ref().map(|it| it.version));
    let mut entry = LockEntry::new(name, version, line);
    entry.license = table.get("license").str().and_then(license);
    let subdir = table.get("subdir").str().unwrap_or(path.name_above(0));
    let is_remote = url.contains("://") && !url.starts_with("file:");
    match &file {
        _ if is_remote && address::is_git(url) => entry.set_git(url, None),
        _ if is_remote => entry.add_download(url, |entry, path| {
            FileName::of(path.name()).is_none_or(|it| !entry.is(&Conda, it.name, it.version))
        }),
        Some(_) => {
            entry.source = PackageSource::Archive(folder.join(path.trim_start_matches("file://")))
        }
        None if url.is_empty() => {}
        None => entry.set_path(folder, url),
    }
    if let Some(FileName { build, kind, .. }) = file {
        // A channel's name is the whole path above the folder for the platform.
        let served = entry.addresses.first().map(Address::path).unwrap_or_default();
        let parts: Vec<_> =
            served.folder().folder().split('/').filter(|it| !it.is_empty()).collect();
        let label = parts.iter().rposition(|part| *part == "label").unwrap_or(parts.len());
        let channel = parts[label.saturating_sub(1)..].join("/");
        let qualifiers =
            [("build", build), ("channel", &channel), ("subdir", subdir), ("type", kind)];
        entry.qualifiers = qualifiers.map(|(key, value)| (key, value.into())).into();
        entry.file_names.push(format!("{subdir}/{}", path.name()));
    }
    entry.platform =
        (!matches!(subdir, "" | "noarch") && !entry.file_names.is_empty()).then(|| subdir.into());
    Some(entry)
}

pub fn pypi_entry(mut entry: LockEntry, url: &str, folder: &Location) -> LockEntry {
    entry.ecosystem = Some(&PyPi);
    let path = path_of(url);
    if address::is_git(url) {
        entry.set_git(url, None);
    } else if let Some(url) = url.strip_prefix("direct+") {
        entry.set_url(url);
    } else if url.contains("://") && !url.starts_with("file:") {
        entry.add_download(url, |entry, path| {
            pypi::parse_file_name(path.name())
                .is_some_and(|(name, version)| !entry.is(&PyPi, name, version))
        });
        entry.file_names.push(path.name().into());
    } else if !url.is_empty() {
        entry.set_path(folder, url);
    }
    entry
}

/// Channels have a name of their own for the public domain.
pub fn license(field: &str) -> Option<Expr> {
    field_license(&field.replace("LicenseRef-Public-Domain", ids::PUBLIC_DOMAIN))
}

/// The hashes in a table, the strongest first.
pub fn hashes_in(table: &Node) -> Vec<Hash> {
    let hash = |algorithm: Algorithm| {
        let hex = table.get(algorithm.name()).str().filter(|hex| !hex.is_empty())?;
        Some(Hash::hex(hex, algorithm, hex))
    };
    [Algorithm::Sha256, Algorithm::Md5].into_iter().filter_map(hash).collect()
}

/// What a match spec such as `channel::name >=1` asks for. Names with `__` stand for the system.
pub fn request(spec: &str, scope: Scope, line: u32) -> Option<Request> {
    let (plain, options) = spec.split_at(spec.find(['[', ';']).unwrap_or(spec.len()));
    let plain = plain.rsplit("::").next()?.trim();
    let end = plain.find(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
    let (name, range) = plain.split_at(end.unwrap_or(plain.len()));
    if name.starts_with("__") {
        return None;
    }
    if name.is_empty() || range.starts_with([':', '/']) {
        return Some(Request { scope, ..Request::unnamed(line) });
    }
    let is_conditional = options.starts_with(';') || options.contains("when=");
    let condition = if is_conditional { options.into() } else { String::new() };
    Some(Request { condition, ..Request::new(name, range.trim(), scope, line) })
}

/// A platform is called `linux-64`, `osx-arm64` and so on.
pub fn mark_other_platforms(lock: &mut Lock, _: &[Option<&str>], around: Surroundings) {
    for entry in &mut lock.entries {
        let Some((os, arch)) = entry.platform.as_deref().and_then(|it| it.split_once('-')) else {
            continue;
        };
        let os = [("osx", "macos"), ("win", "windows")]
            .iter()
            .find(|it| it.0 == os)
            .map_or(os, |it| it.1);
        let names = [
            ("64", "x86_64"),
            ("32", "x86"),
            ("arm64", "aarch64"),
            ("ppc64le", "powerpc64"),
            ("armv7l", "arm"),
        ];
        let arch = names.iter().find(|it| it.0 == arch).map_or(arch, |it| it.1);
        entry.is_off_target =
            around.narrowing.rules_out(|target| (target.os(), target.arch()) == (os, arch));
    }
}
