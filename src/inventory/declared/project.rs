//! The project's own name, version and licence.

use std::path::Path;

use super::is_license_file;
use crate::db::expr::Expr;
use crate::detect::manifest::{self, Manifest, is_known};
use crate::detect::{Detector, Kind};
use crate::inventory::Project;
use crate::walk;

/// Where a folder has several manifests, these are asked first, in this order.
const FIRST_MANIFESTS: [&str; 4] = ["Cargo.toml", "pyproject.toml", "package.json", "go.mod"];

/// Reads the manifests and licence files that stand directly in `folder`.
pub fn project(folder: &Path) -> Project {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| manifest::is_manifest(name) || is_license_file(name))
        .collect();
    names.sort();
    names.sort_by_key(|name| FIRST_MANIFESTS.iter().take_while(|first| *first != name).count());

    let manifests = names.iter().filter(|name| manifest::is_manifest(name));
    let manifests: Vec<(&String, Manifest)> = manifests
        .filter_map(|name| Some((name, manifest::read(name, &text_within(folder, name)?)?)))
        .collect();
    let declared = || {
        manifests.iter().find_map(|(name, manifest)| {
            Some((manifest.license.clone().filter(is_known)?, (*name).clone()))
        })
    };
    let pointed_to = || {
        let mut files = manifests.iter().filter_map(|(_, manifest)| manifest.license_file.as_ref());
        files.find_map(|file| Some((first_license(folder, file)?, file.clone())))
    };
    let license = declared().or_else(pointed_to).or_else(|| of_license_files(folder, &names));
    let named = manifests.into_iter().map(|(_, manifest)| manifest).find(|it| it.name.is_some());
    let Manifest { name, version, supplier, .. } = named.unwrap_or_default();
    Project { name, version, supplier, license }
}

/// Neither a link nor a path from a manifest may lead out of the folder.
fn text_within(folder: &Path, name: &str) -> Option<String> {
    let path = folder.join(name).canonicalize().ok()?;
    path.starts_with(folder.canonicalize().ok()?).then(|| walk::read_text(&path).ok())?
}

/// A licence file states the project's terms first, and those of bundled code after them.
fn first_license(folder: &Path, name: &str) -> Option<Expr> {
    let findings = Detector::default().scan(name, text_within(folder, name)?.as_bytes()).findings;
    let own = findings.into_iter().take_while(|finding| finding.kind != Kind::VendorBlock);
    own.map(|finding| finding.license).find(is_known)
}

fn of_license_files(folder: &Path, names: &[String]) -> Option<(Expr, String)> {
    let is_plain = |name: &str| {
        let usual =
            ["license", "licence", "copying", "unlicense", "lesser", "lib", "md", "txt", "rst"];
        name.split('.').all(|word| usual.contains(&word))
    };
    // Beside a plain LICENSE, one with a longer name may well be a third party's.
    [&is_plain as &dyn Fn(&str) -> bool, &|_| true].into_iter().find_map(|is_wanted| {
        let files =
            names.iter().filter(|name| is_license_file(name) && is_wanted(&name.to_lowercase()));
        let stated = files.filter_map(|name| Some((first_license(folder, name)?, name.as_str())));
        let (licenses, files): (Vec<Expr>, Vec<&str>) = stated.unzip();
        Some((Expr::all(licenses)?, files.join(", ")))
    })
}
