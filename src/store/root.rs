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

    /// Whether a path from the root lies within the PATHs.
    pub fn cover(&self, path: &str) -> bool {
        let mut roots = self.paths.iter().map(|root| self.of(&LocationBuf::of_path(root)));
        roots.any(|root| {
            root.is_empty() && !path.starts_with("../")
                || Location::new(path).part_of(Location::new(&root)).is_some()
        })
    }

    /// Whether the work tree no longer has a path from the root. A member goes by its archive, unless that was read.
    pub fn is_gone(&self, path: &str) -> bool {
        let here = real(Path::new("."));
        let Some(first) = self.paths.first().map(|path| real(path)) else { return false };
        let (path, root) = (Location::new(path), root_of(&first, &here));
        root.join(path.outermost().as_str()).symlink_metadata().is_err()
            || path.is_member() && self.cover(path)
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
fn root_of<'a>(path: &'a Path, here: &'a Path) -> &'a Path {
    let own = git::work_tree(here).filter(|root| path.starts_with(root));
    own.or_else(|| git::work_tree(path)).unwrap_or(here)
}

/// The top of the project that a PATH is part of: its repository, else the working directory, else the PATH itself.
pub fn project_top(path: &Path) -> PathBuf {
    let (path, here) = (real(path), real(Path::new(".")));
    let top = Some(root_of(&path, &here)).filter(|top| path.starts_with(top));
    top.or(path.parent().filter(|_| !path.is_dir())).unwrap_or(&path).into()
}

fn from_root(path: &Path, here: &Path) -> LocationBuf {
    let root = root_of(path, here);
    let upward = root.ancestors().enumerate().find_map(|(steps, ancestor)| {
        let below = LocationBuf::of_path(path.strip_prefix(ancestor).ok()?);
        Some(Location::new(&vec![".."; steps].join("/")).child(&below))
    });
    upward.unwrap_or_else(|| LocationBuf::of_path(path))
}
