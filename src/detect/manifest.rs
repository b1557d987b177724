//! What a package manifest says about its package.

use super::Finding;
use crate::db::expr::Expr;

#[derive(Clone, Debug, Default)]
pub struct Manifest {
    pub name: Option<String>,
    pub version: Option<String>,
    /// The author or publisher, without an address.
    pub supplier: Option<String>,
    pub license: Option<Expr>,
    /// A file that the manifest points to for its licence, exactly as written: it is not safe to open.
    pub license_file: Option<String>,
}

/// `None` if `path` does not name a manifest, or the text does not parse.
pub fn read(_path: &str, _text: &str) -> Option<Manifest> {
    None
}

/// The licence fields of a manifest. Free-form notices that overlap them are dropped.
pub fn findings(_path: &str, _text: &[u8]) -> Vec<Finding> {
    Vec::new()
}
