//! The workspace members and path dependencies whose files are the project's own.

use super::{Package, declared};
use crate::db::expr::Expr;
use crate::detect::manifest;
use crate::ecosystem::model::{Describes, Lock, LockEntry, PackageSource, known_file};
use crate::role::FileRole;
use crate::store::Location;
use crate::walk::Tree;

/// A path dependency that lies outside the audited tree, or among the vendored ones, is not first-party.
pub fn is_first_party(
    tree: Tree,
    in_dependency: &[bool],
    lock: &Lock,
    entry: &LockEntry,
    has_copy: bool,
) -> bool {
    let PackageSource::Folder(folder) = &entry.source else { return false };
    let is_alone = tree.file(&lock.path).is_some_and(|file| file.named);
    let is_within = |folder: &Location| {
        folder.below(lock.path.folder()).is_some_and(|it| !it.starts_with("../"))
    };
    match folder {
        Some(folder) => {
            is_alone && is_within(folder) || tree.span(folder).any(|at| !in_dependency[at])
        }
        None => !has_copy && (is_alone || !lock.places_members),
    }
}

/// A member's files are judged as the project's own, so only its manifest and its licence files are read here.
pub fn describe(tree: Tree, mut package: Package, entry: &LockEntry) -> Package {
    let files: Vec<_> = match &entry.source {
        PackageSource::Folder(Some(folder)) => tree.directly_in(folder).collect(),
        _ => Vec::new(),
    };
    let manifests = files
        .iter()
        .filter(|it| known_file::describes(&it.path, package.ecosystem, Describes::Member));
    let manifests = manifests.filter_map(|file| manifest::read(&file.path, file.text.as_ref()?));
    let manifest =
        manifests.min_by_key(|it| it.name.as_ref() != Some(&entry.name)).unwrap_or_default();
    // A lockfile may know a member only by its folder.
    if package.version.is_none() && manifest.name.is_some() {
        package = package.called(manifest.name.as_deref(), manifest.version.as_deref());
    }
    let license_files =
        files.iter().filter(|file| FileRole::of_name(&file.path) == FileRole::License);
    let in_files = license_files
        .filter_map(|file| declared::first_license(file.findings.iter().map(|it| &**it)));
    let declared_license = manifest.license.or(entry.license.clone());
    let license = declared_license.clone().or_else(|| Expr::all(in_files));
    Package {
        first_party: true,
        at_hand: true,
        supplier: manifest.supplier,
        declared_license,
        license,
        ..package
    }
}
