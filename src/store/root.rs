//! The PATHs of a run, and how they lie in their repository.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::{Location, LocationBuf, git};

/// One PATH.
pub struct Root {
    pub given: PathBuf,
    /// How paths in the report start. It is empty for the working directory.
    pub shown: LocationBuf,
    /// Absolute, with the links to folders resolved.
    pub real: PathBuf,
}

impl Root {
    /// The PATHs without repeats, however they are spelt.
    pub fn distinct(paths: &[PathBuf]) -> Vec<Self> {
        let mut seen = HashSet::new();
        let roots = paths.iter().map(|path| Self::new(path));
        roots.filter(|root| seen.insert(root.real.clone())).collect()
    }

    fn new(path: &Path) -> Self {
        Self { given: path.into(), shown: LocationBuf::of_path(path), real: real(path) }
    }

    /// A file or folder in a cache. Reports show a folder as if it were an archive.
    pub fn cached(place: &Location, shown: &Location) -> Self {
        let shown = if place.is_folder() { shown.members() } else { shown.to_owned() };
        Self { given: place.as_str().into(), shown, real: place.as_str().into() }
    }

    /// What reports call a place below this root.
    pub fn location_of(&self, place: &Path) -> Option<LocationBuf> {
        Some(self.shown.child(&LocationBuf::of_path(place.strip_prefix(&self.real).ok()?)))
    }

    pub fn is_stdin(&self) -> bool {
        self.given.as_os_str() == "-"
    }
}

/// A link to a file keeps its own name, which is what git and the report know it by.
pub fn real(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let resolved = match (absolute.parent(), absolute.file_name()) {
        (Some(folder), Some(name)) if !path.is_dir() => {
            folder.canonicalize().map(|folder| folder.join(name))
        }
        _ => absolute.canonicalize(),
    };
    resolved.unwrap_or(absolute)
}

/// Turns paths in the report into paths from the repository's root (the working directory, outside git).
#[derive(Clone, Default)]
pub struct RepositoryPaths {
    paths: Vec<PathBuf>,
    /// Each PATH as the report spells it, and from the root. Most runs never ask for it.
    starts: OnceLock<HashMap<LocationBuf, LocationBuf>>,
}

impl RepositoryPaths {
    pub fn new(paths: &[PathBuf]) -> Self {
        Self { paths: paths.to_vec(), starts: OnceLock::new() }
    }

    /// Equal for two paths if `of` is. Only paths under different PATHs can come to the same.
    pub fn identity<'a>(&self, path: &'a str) -> Cow<'a, str> {
        if self.paths.len() > 1 { self.of(path).into() } else { path.into() }
    }

    pub fn of(&self, path: &str) -> String {
        let starts = self.starts.get_or_init(|| {
            let paths = self.paths.iter().map(PathBuf::as_path).chain([Path::new(".")]);
            let files = paths.filter(|path| path.as_os_str() != "-");
            let here = real(Path::new("."));
            let start = |path| (LocationBuf::of_path(path), from_root(&real(path), &here));
            files.map(start).chain([("-".into(), "-".into())]).collect()
        });
        let path = Location::new(path);
        let wholes =
            path.wholes().rev().map(|it| if it.is_empty() { Location::new("/") } else { it });
        let mut wholes = std::iter::once(path).chain(wholes);
        let known = wholes.find_map(|whole| Some((starts.get(whole)?, path.below(whole)?)));
        let from_root = match (known, starts.get(Location::new(""))) {
            (Some((start, rest)), _) if rest.starts_with('!') => return format!("{start}{rest}"),
            (Some((start, rest)), _) => start.child(rest.trim_start_matches('/')),
            (None, Some(here)) if !path.starts_with(['/', '.']) => here.child(path),
            (None, _) => from_root(&real(path.as_str().as_ref()), &real(Path::new("."))),
        };
        from_root.to_string()
    }
}

/// The repository that the user stands in comes first, so that a submodule's paths start at its parent's root.
fn from_root(path: &Path, here: &Path) -> LocationBuf {
    let own = git::work_tree(here).filter(|root| path.starts_with(root));
    let root = own.or_else(|| git::work_tree(path)).unwrap_or(here);
    let upward = root.ancestors().enumerate().find_map(|(steps, ancestor)| {
        let below = LocationBuf::of_path(path.strip_prefix(ancestor).ok()?);
        Some(Location::new(&vec![".."; steps].join("/")).child(&below))
    });
    upward.unwrap_or_else(|| LocationBuf::of_path(path))
}
