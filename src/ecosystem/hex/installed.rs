//! Where the clients unpack packages in a project.

use super::{GLEAM_TOML, Hex, MIX_EXS, REBAR_CONFIG, metadata, mix_exs};
use crate::ecosystem::prelude::*;

pub const REBAR_LIBRARIES: &str = "_build/default/lib/";
pub const GLEAM_PACKAGES: &str = "build/packages/";

/// The folders that hold the packages of the project with this manifest, each with the scope of those that no lock lists.
pub fn holders(manifest: &Location, text: &str) -> Vec<(LocationBuf, Scope)> {
    let project = manifest.folder();
    let usual: &[_] = match manifest.name() {
        MIX_EXS => return vec![(mix_exs::deps_folder(project, text), Scope::Unknown)],
        GLEAM_TOML => &[(GLEAM_PACKAGES, Scope::Unknown)],
        REBAR_CONFIG => &[
            (REBAR_LIBRARIES, Scope::Unknown),
            ("_build/prod/lib/", Scope::Runtime),
            ("_build/default/plugins/", Scope::Build),
            ("_build/test/lib/", Scope::Dev),
        ],
        _ => &[],
    };
    usual.iter().map(|&(folder, scope)| (project.child(folder), scope)).collect()
}

pub fn copies(tree: Tree, File { path, text, .. }: &File) -> Vec<PackageCopy> {
    if path.name() == metadata::PACKED {
        return PackageCopy::packed(&Hex, path, &["tar"], 0).into_iter().collect();
    }
    let mut copies = Vec::new();
    for (holder, scope) in holders(path, text.as_deref().unwrap_or_default()) {
        // rebar3 builds the project's own applications here too, and those have only folders and links.
        let is_fetched =
            |it: &&Location| path.name() != REBAR_CONFIG || tree.directly_in(it).next().is_some();
        copies.extend(tree.folders_in(&holder).filter(is_fetched).map(|folder| {
            // A checkout's own idea of its version says nothing of the commit that is locked.
            let is_release = tree.has(&folder.child(metadata::UNPACKED))
                || path.name() == GLEAM_TOML && tree.has(&folder.child(GLEAM_TOML));
            let copy = PackageCopy::at(&Hex, folder).called(folder.name(), None);
            PackageCopy { is_named_by_place: !is_release, scope, ..copy }
        }));
    }
    copies
}
