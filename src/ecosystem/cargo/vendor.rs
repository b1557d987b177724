//! The copies that `cargo vendor` makes, and crates that lie in the tree.

use super::{Cargo, SETTINGS};
use crate::ecosystem::prelude::*;

pub const CHECKSUM_FILE: &str = ".cargo-checksum.json";

static VENDORING: Vendoring = Vendoring {
    checksums: Some((CHECKSUM_FILE, checksums)),
    rewrites: |path| matches!(path, "Cargo.toml" | "Cargo.toml.orig" | "Cargo.lock"),
    adds: |_| false,
};

pub fn copy(tree: Tree, path: &Location) -> Option<PackageCopy> {
    let layout = tree.layout(path);
    let copy = || PackageCopy::at(&Cargo, path.folder());
    let is_vendored = || {
        layout.name_above(1) == "vendor"
            || tree.is_configured(path.folder().folder(), &SETTINGS.map(|file| (file, "directory")))
    };
    match path.name() {
        // A vendored crate that is itself a PATH is the work under audit.
        _ if layout.depth() == 0 && !path.is_member() => None,
        name if name == CHECKSUM_FILE || name == "Cargo.toml" && is_vendored() => {
            Some(PackageCopy { vendoring: Some(&VENDORING), ..copy() })
        }
        "Cargo.toml" if (layout.name_above(3), layout.name_above(2)) == ("registry", "src") => {
            Some(copy())
        }
        "Cargo.toml" => PackageCopy::packed(&Cargo, path, &["crate"], 1),
        _ => None,
    }
}

fn checksums(text: &str) -> Option<ChecksumList> {
    let list = syntax::json(text).ok().filter(|list| list.get("files").is_map())?;
    let files = list.get("files").fields().iter();
    Some(ChecksumList {
        files: files
            .map(|it| (it.key.clone(), it.value.str().unwrap_or_default().into()))
            .collect(),
        archive: list.get("package").str().map(|hex| Hash::hex(hex, Algorithm::Sha256, hex)),
    })
}
