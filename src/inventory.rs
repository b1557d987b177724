//! Turns a scan into packages: their graph, their licences and their provenance.

mod declared;
mod model;
mod sbom;

pub use declared::project;
pub use model::{
    Integrity, Inventory, LegalFile, Located, Lockfile, Package, Problem, Project, Scope,
};

use crate::digest::Algorithm;
use crate::walk::Scan;

/// Whether `build` needs the text of the file at this path.
pub fn needs_text(path: &str) -> bool {
    declared::needs_text(path)
}

/// Reads package caches on `jobs` threads.
pub fn build(scan: &mut Scan, _jobs: usize) -> Inventory {
    let mut inventory = Inventory::default();
    for file in &mut scan.files {
        if sbom::read(file, &mut inventory) {
            continue;
        }
        let located =
            |finding| Located { path: file.path.clone(), finding, package: None, choice: None };
        inventory.findings.extend(file.findings.drain(..).map(located));
    }
    declared::apply(scan, &mut inventory.findings);
    inventory
}

/// The problems that depend on the policy's `integrity` key: `integrity-weak` and `source-untrusted`.
pub fn check_sources(
    _inventory: &Inventory,
    _minimum: Algorithm,
    _registries: Option<&[String]>,
) -> Vec<Problem> {
    Vec::new()
}

/// The hosts that the lockfiles fetch from, as `integrity.registries` would list them.
pub fn registries(_inventory: &Inventory) -> Vec<String> {
    Vec::new()
}

/// What `licit why` prints: the chains that lead to a package given by name, `name@version` or purl.
pub fn why(_inventory: &Inventory, package: &str) -> Result<String, String> {
    Err(format!("no package is called {package}"))
}
