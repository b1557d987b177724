//! Checks vendored files against their checksums, and against the cached original.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use super::cache::{files_below, relative_to};
use super::installed::PackageCopy;
use super::tree::{self, Tree};
use crate::digest::{Algorithm, Hash};
use crate::ecosystem::Ecosystem;
use crate::syntax::{self, Node};

pub const CHECKSUM_FILE: &str = ".cargo-checksum.json";

#[derive(Default)]
pub struct Inspection {
    /// The path of each file that is not as it was published, with the rest of a sentence that starts with it.
    pub changes: Vec<(String, String)>,
    /// The hash of the archive that the folder says it was made from.
    pub claimed: Option<Hash>,
}

/// `original` is the same release, unpacked in a cache. `inner` are the folders of copies inside this one.
pub fn inspect(
    tree: Tree,
    copy: &PackageCopy,
    original: Option<&Path>,
    inner: &[&str],
) -> Inspection {
    let mut inspection = Inspection::default();
    let list_path = format!("{}{CHECKSUM_FILE}", copy.root);
    let list = tree.text(&list_path);
    let is_comparable = match copy.ecosystem {
        Ecosystem::Cargo => list.is_some(),
        Ecosystem::Go => original.is_some(),
        _ => false,
    };
    if !is_comparable || !tree.under(&copy.root).iter().any(|file| file.on_disk) {
        return inspection;
    }
    let mut files = hash_files(&copy.root, inner);
    if let Some(list) = list {
        files.remove(CHECKSUM_FILE);
        match syntax::json(&list) {
            Ok(list) if list.get("files").is_map() => {
                inspection.claimed =
                    list.get("package").str().map(|hex| Hash::hex(hex, Algorithm::Sha256, hex));
                inspection.changes = compare_with_list(&files, list.get("files"));
            }
            _ => {
                inspection.changes.push((CHECKSUM_FILE.into(), "is not a list of checksums".into()))
            }
        }
    }
    // Whoever edits a file can edit the list too, but not the cache.
    if let Some(original) = original.filter(|_| inspection.changes.is_empty()) {
        for (name, actual) in &files {
            let published = original.join(name);
            if published.is_file() && hash_file(&published) != *actual {
                inspection
                    .changes
                    .push((name.clone(), "differs from the published file in the cache".into()));
            } else if !published.is_file()
                && !is_rewritten(name)
                && !is_inherited(copy.ecosystem, name)
            {
                inspection
                    .changes
                    .push((name.clone(), "is not among the published files in the cache".into()));
            }
        }
        inspection.changes.retain(|(name, _)| !is_rewritten(name));
    }
    inspection.changes.iter_mut().for_each(|(name, _)| *name = format!("{}{name}", copy.root));
    inspection
}

/// `cargo vendor` may write a crate's manifest and lockfile anew.
fn is_rewritten(name: &str) -> bool {
    matches!(name, "Cargo.toml" | "Cargo.toml.orig" | "Cargo.lock")
}

/// A Go module in a subfolder may get its repository's licence file.
fn is_inherited(ecosystem: Ecosystem, name: &str) -> bool {
    ecosystem == Ecosystem::Go && tree::name_of(name) == "LICENSE"
}

fn hash_file(path: &Path) -> Option<String> {
    File::open(path).and_then(|file| Algorithm::Sha256.hash(file)).ok().map(|digest| digest.hex())
}

fn hash_files(root: &str, inner: &[&str]) -> BTreeMap<String, Option<String>> {
    let named = files_below(root).map(|path| (relative_to(root.as_ref(), &path), path));
    let is_own = |name: &str| !inner.iter().any(|folder| name.starts_with(&folder[root.len()..]));
    named.filter(|(name, _)| is_own(name)).map(|(name, path)| (name, hash_file(&path))).collect()
}

fn compare_with_list(
    files: &BTreeMap<String, Option<String>>,
    list: &Node,
) -> Vec<(String, String)> {
    if list.entries().is_empty() && !files.is_empty() {
        return vec![(
            CHECKSUM_FILE.into(),
            "was emptied, so no file of the crate can be checked".into(),
        )];
    }
    let mut changes = Vec::new();
    for (name, actual) in files {
        match list.get(name).str() {
            None => {
                changes.push((name.clone(), format!("was added: {CHECKSUM_FILE} does not list it")))
            }
            Some(listed) if actual.as_deref() != Some(listed) => {
                changes
                    .push((name.clone(), format!("differs from its checksum in {CHECKSUM_FILE}")));
            }
            Some(_) => {}
        }
    }
    let removed = list.entries().iter().filter(|listed| !files.contains_key(&listed.key));
    changes.extend(
        removed.map(|listed| {
            (CHECKSUM_FILE.into(), format!("lists {}, which was removed", listed.key))
        }),
    );
    changes
}
