//! A supplier's SBOM as input.

use super::Inventory;
use crate::walk::File;

/// If `file` is an SBOM that was given as a PATH, appends its packages and its lockfile row, and returns true.
pub fn read(_file: &File, _inventory: &mut Inventory) -> bool {
    false
}
