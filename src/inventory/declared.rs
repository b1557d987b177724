//! What the project declares about its own files.

use std::path::Path;

use super::{Located, Project};
use crate::walk::Scan;

pub fn needs_text(_path: &str) -> bool {
    false
}

/// Applies statements that one file makes about others to the findings that belong to no package.
pub fn apply(_scan: &Scan, _findings: &mut Vec<Located>) {}

/// Reads the manifests and licence files that stand directly in `folder`.
pub fn project(_folder: &Path) -> Project {
    Project::default()
}
