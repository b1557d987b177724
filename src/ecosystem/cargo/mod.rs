//! Rust's Cargo.

mod cache;
mod features;
mod fetch;
mod fragment;
mod lock;
mod manifest;
mod program;
mod vendor;

use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct Cargo;

static CONVENTIONS: Conventions = Conventions {
    refine: Some(features::refine),
    fetching: Some(&fetch::FETCHING),
    published_folder: Some(|entry| entry.label("-")),
    in_programs: Some((&PROGRAM, program::extract)),
    wrapper_endings: &["-sys", "_sys", "-src"],
    fragment_stems: &["checksum =", "\"checksum "],
    draws_on: manifest::draws_on,
    ..Conventions::strict("cargo")
};

static LOCK: LockFormat =
    LockFormat::new(lock::read, "cargo fetch --locked", "cargo update --workspace");

static PROGRAM: LockFormat = LockFormat::new(program::read, "cargo fetch", "cargo auditable build");

const SETTINGS: [&str; 2] = [".cargo/config.toml", ".cargo/config"];

static FILES: &[KnownFile] = &[
    KnownFile(&["Cargo.lock"], Lockfile(&LOCK)),
    KnownFile(&["Cargo.toml"], Manifest(manifest::read, Describes::Both)),
    KnownFile(&["Cargo.toml"], Requests(manifest::requests, "cargo generate-lockfile")),
    KnownFile(&["Cargo.toml.orig"], Manifest(manifest::read, Describes::Neither)),
    KnownFile(&SETTINGS, Settings),
    KnownFile(&[vendor::CHECKSUM_FILE], Companion),
];

impl Ecosystem for Cargo {
    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn files(&self) -> &'static [KnownFile] {
        FILES
    }

    fn install_folders(&self, project: &Location, store: &Store) -> Vec<LocationBuf> {
        let configured =
            SETTINGS.iter().filter_map(|file| store.configured_folder(project, file, "directory"));
        configured.chain([project.child("vendor/")]).collect()
    }

    fn copies(&self, tree: Tree, file: &File) -> Vec<PackageCopy> {
        vendor::copy(tree, &file.path).into_iter().collect()
    }

    fn find_cached(&self, _: &Lock, entry: &LockEntry, machine: &Machine, cached: &mut Cached) {
        machine.once(cache::Cache::locate).find(entry, cached);
    }

    fn fragment(&self, line: &Line) -> Option<LockFragment> {
        fragment::read(line)
    }
}
