//! Where the clients unpack packages in a project.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{GLEAM_TOML, Hex, MIX_EXS, REBAR_CONFIG, metadata, mix_exs, tarball};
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

/// A key and a checksum in Erlang's binary format for terms.
static RECORDED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(inner|outer)_checksumm\x00\x00\x00@([0-9a-fA-F]{64})")
        .expect("the pattern is valid")
});

/// The checksum that Mix noted in the `.hex` file of its copy, if that copy has the entry's version.
pub fn recorded_hash(tree: Tree, entry: &LockEntry) -> Option<(LocationBuf, Hash)> {
    let folder = entry.install_folder.as_ref()?;
    let (record, locked) = (folder.child(".hex"), entry.hashes.first()?);
    let is_met = tree.has(&record)
        || tree
            .skipped
            .binary_search_by(|it| it.path.cmp(&record))
            .is_ok_and(|at| tree.skipped[at].reason == crate::store::SkipReason::Binary);
    let version =
        metadata::read(tree.text(&folder.child(metadata::UNPACKED)).filter(|_| is_met)?).version;
    let bytes = tree.store.bytes(&record).ok().filter(|_| version == entry.version)?;
    let wanted: &[u8] = if locked.covers_archive() { b"outer" } else { b"inner" };
    let found = RECORDED.captures_iter(&bytes).find(|found| found[1] == *wanted)?;
    Some((record, tarball::checksums(str::from_utf8(&found[2]).ok(), None).pop()?))
}
