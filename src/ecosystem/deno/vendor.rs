//! The `vendor` folder, in which Deno lays out modules by their addresses.

use super::{Deno, lock, remote};
use crate::ecosystem::generic::Generic;
use crate::ecosystem::prelude::*;

pub const FOLDER: &str = "vendor/";

/// A release of JSR has its list of files beside its folder, under the folder's name and this ending.
pub const LISTING: &str = "_meta.json";

pub fn copies(tree: Tree, file: &File) -> Vec<PackageCopy> {
    let path = &file.path;
    if path.name() == lock::NAME && !tree.under(&path.folder().child(FOLDER)).is_empty() {
        let root = syntax::readable(syntax::json(file.text.as_deref().unwrap_or_default()));
        let copy = |entry: &LockEntry| {
            let place = place_of(path.folder(), entry.addresses.first()?)?;
            let root = if tree.has(&place) { place } else { place.as_folder() };
            Some(PackageCopy::at(&Generic, &root).called(&entry.name, entry.version.as_deref()))
        };
        return remote::entries(&root).iter().filter_map(copy).collect();
    }
    let copy = |(name, version): (String, &str)| {
        let listings = [path.clone(), path.folder().child("meta.json")];
        let further_files = listings.iter().filter_map(|it| tree.position(it)).collect();
        let folder = path.folder().child(version).as_folder();
        PackageCopy { further_files, is_named_by_place: true, ..PackageCopy::at(&Deno, &folder) }
            .called(&name, Some(version))
    };
    listed_release(path).map(copy).into_iter().collect()
}

/// The release whose list of files is `vendor/HOST/@scope/name/VERSION_meta.json`.
fn listed_release(path: &Location) -> Option<(String, &str)> {
    let (version, scope) = (path.name().strip_suffix(LISTING)?, path.name_above(1));
    (scope.starts_with('@') && path.name_above(3) == "vendor")
        .then(|| (format!("{scope}/{}", path.name_above(0)), version))
}

fn place_of(project: &Location, address: &Address) -> Option<LocationBuf> {
    let plain = if address.protocol() == "http" { "http_" } else { "" };
    project.child(FOLDER).inside(&format!(
        "{plain}{}{}",
        address.host()?.replace(':', "_"),
        address.path()
    ))
}

/// Deno does not check vendored files, so an edited one goes unnoticed there.
pub fn compare(source: &LockSource, lock: &mut Lock) {
    let (tree, mut expected) = (source.tree, Vec::new());
    let vendored = tree.under(&source.folder().child(FOLDER));
    for (address, hash) in
        lock.entries.iter().filter(|_| !vendored.is_empty()).flat_map(remote::modules)
    {
        // A query makes another module of the same path.
        let place = place_of(source.folder(), &address).filter(|_| !address.url.contains('?'));
        expected.extend(place.map(|place| (place, hash.written.clone())));
    }
    for listing in vendored {
        let Some(((_, version), text)) = listed_release(&listing.path).zip(listing.text.as_deref())
        else {
            continue;
        };
        for module in syntax::readable(syntax::json(text)).get("manifest").fields() {
            let place = listing.path.folder().inside(&format!("{version}{}", module.key));
            let hex = module.value.get("checksum").str().and_then(|it| it.strip_prefix("sha256-"));
            expected.extend(place.zip(hex.map(String::from)));
        }
    }
    for (path, hex) in expected.into_iter().filter(|(path, _)| tree.has(path)) {
        let digest = source.or_not_covered(&path, 1, tree.store.digest(&path, Algorithm::Sha256));
        if digest.is_some_and(|it| !it.hex().eq_ignore_ascii_case(&hex)) {
            let message = format!("the vendored module {path} is not as published");
            lock.problems.push(
                Problem::at(Rule::VendorModified, &path, 1, message)
                    .on([Ground::File(path.clone())]),
            );
        }
    }
}
