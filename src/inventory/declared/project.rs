//! The project's own name, version and licence.

use crate::db::expr::Expr;
use crate::detect::manifest::{self, Manifest, is_known};
use crate::detect::{Detector, Finding, Kind};
use crate::ecosystem::model::{Describes, known_file};
use crate::ecosystem::{ALL, Ecosystem};
use crate::inventory::Project;
use crate::role::FileRole;
use crate::store::{Location, Store};

/// Reads the manifests and licence files that stand directly in `folder`.
pub fn project(store: &Store, folder: &Location) -> Project {
    let files = store.children(folder);
    let mut names: Vec<String> = files.iter().map(|file| file.name().into()).collect();
    names.retain(|name| manifest::is_manifest(name) || is_license_file(name));
    names.sort_by_key(|name| {
        let is_its = |it: &&'static dyn Ecosystem| {
            known_file::describes(Location::new(name), *it, Describes::Member)
        };
        ALL.iter().position(is_its).unwrap_or(ALL.len())
    });

    let manifests = names.iter().filter(|name| manifest::is_manifest(name));
    let manifests: Vec<(&String, Manifest)> = manifests
        .filter_map(|name| Some((name, manifest::read(name, &store.text_within(folder, name)?)?)))
        .collect();
    let declared = || {
        manifests.iter().find_map(|(name, manifest)| {
            let licenses = manifest.license.iter().chain(&manifest.members_license).cloned();
            Some((Expr::all(licenses).filter(is_known)?, (*name).clone()))
        })
    };
    let pointed_to = || {
        let mut files = manifests.iter().filter_map(|(_, manifest)| manifest.license_file.as_ref());
        files.find_map(|file| Some((license_in(store, folder, file)?, file.clone())))
    };
    let license =
        declared().or_else(pointed_to).or_else(|| of_license_files(store, folder, &names));
    let named = manifests.into_iter().map(|(_, manifest)| manifest).find(|it| it.name.is_some());
    let Manifest { name, version, supplier, .. } = named.unwrap_or_default();
    Project { package_name: name.clone(), name, version, supplier, license, source_contact: None }
}

fn is_license_file(name: &str) -> bool {
    FileRole::of_name(name) == FileRole::License
}

fn license_in(store: &Store, folder: &Location, name: &str) -> Option<Expr> {
    first_license(
        &Detector::default().scan(name, store.text_within(folder, name)?.as_bytes()).findings,
    )
}

/// A licence file states the project's terms first, and those of bundled code after them.
pub fn first_license<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Option<Expr> {
    let own = findings.into_iter().take_while(|finding| finding.kind != Kind::VendorBlock);
    own.map(|finding| finding.license.clone()).find(is_known)
}

fn of_license_files(store: &Store, folder: &Location, names: &[String]) -> Option<(Expr, String)> {
    let is_plain = |name: &str| {
        let usual =
            ["license", "licence", "copying", "unlicense", "lesser", "lib", "md", "txt", "rst"];
        name.split('.').all(|word| usual.contains(&word))
    };
    // Beside a plain LICENSE, one with a longer name may well be a third party's.
    [&is_plain as &dyn Fn(&str) -> bool, &|_| true].into_iter().find_map(|is_wanted| {
        let files =
            names.iter().filter(|name| is_license_file(name) && is_wanted(&name.to_lowercase()));
        let stated =
            files.filter_map(|name| Some((license_in(store, folder, name)?, name.as_str())));
        let (licenses, files): (Vec<Expr>, Vec<&str>) = stated.unzip();
        Some((Expr::all(licenses)?, files.join(", ")))
    })
}
