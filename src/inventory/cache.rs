//! Finds a release in the package managers' caches, as each of them would.
//!
//! Names and versions come from the audited tree. They enter a path only through [`inside`].

mod cargo;
pub mod go;
mod node;
mod others;
mod python;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use self::node::packed_release;
use super::lock::{Entry, Format, Lock};
use crate::digest::Hash;
use crate::ecosystem::Ecosystem;

/// Each cache is looked for once, and only if a lockfile needs it.
#[derive(Default)]
pub struct Caches {
    npm: OnceLock<node::NpmCache>,
    yarn: OnceLock<node::Listing>,
    berry: OnceLock<node::Listing>,
    cargo: OnceLock<cargo::Cache>,
    go: OnceLock<Option<PathBuf>>,
    python: OnceLock<python::Cache>,
    others: OnceLock<others::Folders>,
}

/// What is at hand of one release.
#[derive(Default)]
pub struct Found {
    pub candidates: Vec<Candidate>,
    /// An unpacked copy. Builds use that one, so it is the one to scan.
    pub unpacked: Option<PathBuf>,
    /// The hashes that a cache recorded for the release, with the name of the record.
    pub records: Vec<(&'static str, Hash)>,
}

/// Bytes that the lock's hash may cover.
pub struct Candidate {
    pub path: PathBuf,
    /// What reports call it, as no path of the machine may appear in them.
    pub shown: String,
    pub certainty: Certainty,
}

/// How sure it is that a candidate is the locked file, and so what another hash means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    /// Another hash is a mismatch.
    Certain,
    /// Another hash is a mismatch unless a further candidate matches: two registries may share a name.
    Likely,
    /// Another hash means nothing: it may be a file for another platform.
    Possible,
}

impl Found {
    /// Adds the file, if there is one.
    fn offer(&mut self, path: Option<PathBuf>, shown: Option<&str>, certainty: Certainty) {
        if let Some(path) = path.filter(|path| {
            path.is_file() && self.candidates.iter().all(|known| known.path != *path)
        }) {
            let shown = shown.map_or_else(|| file_name(&path).into(), String::from);
            self.candidates.push(Candidate { path, shown, certainty });
        }
    }
}

impl Caches {
    /// `in_tree` are the archives in the audited tree that hold a package of the entry's name and version.
    pub fn find(&self, lock: &Lock, entry: &Entry, in_tree: &[&str]) -> Found {
        let mut found = Found::default();
        let others = || self.others.get_or_init(others::Folders::locate);
        for archive in in_tree {
            let name = super::tree::name_of(archive);
            let certainty = match lock.ecosystem() {
                _ if lock.format == Format::Berry => node::berry_certainty(entry, name),
                Ecosystem::Npm if name.ends_with(".zip") => None,
                Ecosystem::PyPi => Some(python::certainty(entry, name, true)),
                Ecosystem::Gem => (name == others::gem_file(entry)).then_some(Certainty::Certain),
                _ => Some(Certainty::Certain),
            };
            if let Some(certainty) = certainty {
                found.offer(Some(archive.into()), Some(archive), certainty);
            }
        }
        match lock.ecosystem() {
            Ecosystem::Npm if lock.format == Format::Berry => {
                node::find_berry_zips(self.berry.get_or_init(node::list_berry), entry, &mut found);
            }
            Ecosystem::Npm => {
                if lock.format == Format::Yarn {
                    node::find_yarn_tarballs(
                        self.yarn.get_or_init(node::list_yarn),
                        entry,
                        &mut found,
                    );
                }
                // The same tarball serves every client, but each client's own copy comes first.
                if lock.format != Format::Yarn || found.candidates.is_empty() {
                    self.npm.get_or_init(node::NpmCache::locate).find(entry, &mut found);
                }
            }
            Ecosystem::Cargo => {
                self.cargo.get_or_init(cargo::Cache::locate).find(entry, &mut found)
            }
            Ecosystem::Go => {
                go::find(self.go.get_or_init(go::locate).as_deref(), entry, &mut found)
            }
            Ecosystem::PyPi => {
                self.python.get_or_init(python::Cache::locate).find(entry, &mut found)
            }
            Ecosystem::Composer => others().find_composer(entry, &mut found),
            Ecosystem::Gem => others().find_gem(entry, &mut found),
            Ecosystem::NuGet => others().find_nuget(entry, &mut found),
            Ecosystem::Maven => others().find_maven(entry, &mut found),
            Ecosystem::Generic => {}
        }
        found
    }
}

/// A place in a cache. `None` if `relative` could lead out of it on any system.
fn inside(cache: &Path, relative: &str) -> Option<PathBuf> {
    let is_plain =
        |part: &str| !part.trim_matches(['.', ' ']).is_empty() && !part.contains(['\\', ':', '\0']);
    relative.split('/').all(is_plain).then(|| cache.join(relative))
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// The folders in a variable that lists several, as PATH does.
fn variable_list(name: &str) -> Vec<PathBuf> {
    let value = std::env::var_os(name).unwrap_or_default();
    std::env::split_paths(&value).filter(|path| !path.as_os_str().is_empty()).collect()
}

fn in_home(relative: &str) -> Option<PathBuf> {
    variable("HOME").or_else(|| variable("USERPROFILE")).map(|home| home.join(relative))
}

/// A tool's folder among the user's caches, by what the tool calls it on Linux, macOS and Windows.
fn user_cache([linux, macos, windows]: [&str; 3]) -> Option<PathBuf> {
    let places = [
        variable("XDG_CACHE_HOME").map(|caches| caches.join(linux)),
        in_home(".cache").map(|caches| caches.join(linux)),
        in_home("Library/Caches").map(|caches| caches.join(macos)),
        variable("LOCALAPPDATA").map(|caches| caches.join(windows)),
    ];
    places.into_iter().flatten().find(|place| place.is_dir())
}

/// The value of `key=value` in one of the user's settings files.
fn setting(file: Option<PathBuf>, key: &str) -> Option<PathBuf> {
    let text = crate::walk::read_text(&file?).ok()?;
    let mut pairs = text.lines().filter_map(|line| line.split_once('='));
    let value = pairs.rfind(|(name, _)| name.trim() == key)?.1.trim().trim_matches('"');
    value.strip_prefix("~/").map_or(Some(value.into()), in_home)
}

/// What a folder holds, sorted. A folder that is not there holds nothing.
fn children(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut children: Vec<_> = entries.map(|entry| entry.path()).collect();
    children.sort();
    children
}

/// The files in a folder and below it, sorted. Links are not followed.
pub fn files_below(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    let entries = walkdir::WalkDir::new(folder.as_ref()).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

/// The path of a file in a folder, with `/` on every system.
pub fn relative_to(folder: &Path, file: &Path) -> String {
    let parts = file.strip_prefix(folder).unwrap_or(file).iter().map(OsStr::to_string_lossy);
    parts.collect::<Vec<_>>().join("/")
}

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(OsStr::to_str).unwrap_or_default()
}
