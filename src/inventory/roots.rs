//! Where the audited tree starts, so that the folders above it give no file a role.

use std::path::{Path, PathBuf};

use crate::walk;

/// The PATHs as reports spell them.
pub struct Roots(Vec<String>);

impl Roots {
    pub fn new(paths: &[PathBuf]) -> Self {
        let mut roots: Vec<_> = paths.iter().map(|path| walk::shown(path)).collect();
        roots.sort();
        Self(roots)
    }

    /// A path of the report from its PATH down. A file that is itself a PATH keeps the folders
    /// between it and the working directory, so that a hook judges it as a whole audit does.
    pub fn within<'a>(&self, path: &'a str) -> &'a str {
        let ends = path.match_indices(['/', '!']).map(|(end, _)| end);
        let is_root =
            |end: usize| self.0.binary_search_by(|it| it.as_str().cmp(&path[..end])).is_ok();
        match ends.filter(|_| self.0 != [""]).find(|&end| is_root(end)) {
            Some(end) => path[end..].trim_start_matches(['!', '/']),
            None if is_root(0) || is_below_working_folder(path) => path,
            None => walk::file_name(path),
        }
    }
}

fn is_below_working_folder(path: &str) -> bool {
    Path::new(path).is_relative() && !path.starts_with("../")
}
