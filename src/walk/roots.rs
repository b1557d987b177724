//! Where the audited tree starts, so that the folders above it mean nothing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::store::{self, Location, LocationBuf};

/// The PATHs as reports spell them. Each has the length of the part that lies in the working directory, or of its name.
#[derive(Default)]
pub struct Roots(BTreeMap<LocationBuf, usize>);

impl Roots {
    pub fn new(paths: &[PathBuf]) -> Self {
        let here = store::resolve(Path::new("."));
        let root = |path: &PathBuf| {
            let shown = LocationBuf::of_path(path);
            let folder = store::resolve(&path.parent().unwrap_or(path).join("."));
            let below =
                folder.strip_prefix(&here).map(|it| LocationBuf::of_path(it).child(shown.name()));
            let length = below
                .ok()
                .filter(|it| shown.ends_with(it.as_str()))
                .map_or(shown.name().len(), |it| it.len());
            (shown, length)
        };
        Self(paths.iter().map(root).collect())
    }

    pub fn all(&self) -> impl Iterator<Item = &LocationBuf> {
        self.0.keys()
    }

    /// The folder or archive among the PATHs that holds a path.
    pub fn of<'a>(&self, path: &'a Location) -> Option<&'a Location> {
        if let (1, Some((only, _))) = (self.0.len(), self.0.first_key_value()) {
            let is_inside = path.below(only).is_some_and(|rest| rest.starts_with(['/', '!']));
            return (is_inside && !only.is_empty()).then(|| Location::new(&path[..only.len()]));
        }
        path.wholes().find(|whole| !whole.is_empty() && self.0.contains_key(*whole))
    }

    /// A path of the report from its PATH down. A file that is itself a PATH keeps the folders
    /// between it and the working directory, so that a hook judges it as a whole audit does.
    pub fn within<'a>(&self, path: &'a Location) -> &'a Location {
        let as_file = || Some(Location::new(&path[path.len() - self.0.get(path)?..]));
        self.of(path).and_then(|root| path.part_of(root)).or_else(as_file).unwrap_or(path)
    }
}
