//! Where the audited tree starts, so that the folders above it give no file a role.

use std::path::{Path, PathBuf};

use crate::store::{Location, LocationBuf};

/// The PATHs as reports spell them.
pub struct Roots(Vec<LocationBuf>);

impl Roots {
    pub fn new(paths: &[PathBuf]) -> Self {
        let mut roots: Vec<_> = paths.iter().map(|path| LocationBuf::of_path(path)).collect();
        roots.sort();
        Self(roots)
    }

    /// A path of the report from its PATH down. A file that is itself a PATH keeps the folders
    /// between it and the working directory, so that a hook judges it as a whole audit does.
    pub fn within<'a>(&self, path: &'a Location) -> &'a str {
        let is_root = |whole: &Location| self.0.binary_search_by(|it| (**it).cmp(whole)).is_ok();
        let only_here = self.0.iter().all(|root| root.is_empty());
        match path
            .wholes()
            .filter(|it| !only_here && is_root(it))
            .find_map(|root| path.part_of(root))
        {
            Some(within) => within,
            None if is_root(Location::new("")) || is_below_working_folder(path) => path,
            None => path.name(),
        }
    }
}

fn is_below_working_folder(path: &str) -> bool {
    Path::new(path).is_relative() && !path.starts_with("../")
}
