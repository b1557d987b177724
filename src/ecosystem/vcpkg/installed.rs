//! The installed ports, whose files lie side by side in a folder for each triplet.

use super::{Vcpkg, manifest};
use crate::ecosystem::prelude::*;

pub const STATUS: &str = "vcpkg/status";
/// Where the ports of a manifest go.
pub const FOLDER: &str = "vcpkg_installed/";
pub const DESCRIPTION: &str = "vcpkg.spdx.json";

/// CMake's presets build as deep as in `out/build/NAME`.
const BUILD_DEPTH: usize = 3;

/// CMake has vcpkg install into its build folder.
pub fn folders(project: &Location, store: &Store) -> Vec<LocationBuf> {
    let mut folders = vec![project.child(FOLDER)];
    folders.extend(store.is_file(&project.child(STATUS)).then(|| project.to_owned()));
    if store.is_file(&project.child(manifest::NAME)) {
        let mut level = store.children(project);
        level.retain(|it| it.name() == "out" || it.name().to_ascii_lowercase().contains("build"));
        for _ in 0..BUILD_DEPTH {
            let here = level.iter().map(|it| it.child(FOLDER));
            folders.extend(here.filter(|it| store.is_file(&it.child(STATUS))));
            // A build's own insides hold no further build.
            level.retain(|it| !store.is_file(&it.child("CMakeCache.txt")));
            level = level.iter().flat_map(|it| store.children(it)).collect();
        }
    }
    folders
}

/// `path` gives a port away if it lies in `ROOT/TRIPLET/share/PORT`.
pub fn copy(tree: Tree, path: &Location) -> Option<PackageCopy> {
    if !["copyright", DESCRIPTION].contains(&path.name()) || path.name_above(1) != "share" {
        return None;
    }
    let (port, triplet, root) = (path.name_above(0), path.name_above(2), path.ancestors().nth(3)?);
    let ending = format!("_{triplet}.list");
    let list = tree
        .under(&root.child(&format!("vcpkg/info/{port}_")))
        .iter()
        .find(|it| it.path.ends_with(&ending));
    if list.is_none() && path.name() != DESCRIPTION && !tree.has(&root.child(STATUS)) {
        return None;
    }
    let listed = list.and_then(|list| tree.read(&list.path).ok()).unwrap_or_default();
    let files = listed.lines().filter_map(|line| root.inside(line.trim()));
    let files = files.filter(|file| file.below(root).is_some_and(|it| !it.starts_with("vcpkg/")));
    let positions =
        files.flat_map(|file| tree.position(&file).into_iter().chain(tree.span(&file.members())));
    let copy = PackageCopy {
        further_files: positions.collect(),
        ..PackageCopy::at(&Vcpkg, path.folder())
    };
    Some(copy.called(port, None))
}
