//! Deno, whose lockfile holds packages of JSR and of npm, and modules that are imported by address.

mod cache;
mod lock;
mod manifest;
mod remote;
mod vendor;

use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct Deno;

static CONVENTIONS: Conventions =
    Conventions { hash: cache::hash, draws_on: manifest::draws_on, ..Conventions::strict("jsr") };

static LOCK: LockFormat = LockFormat::new(lock::read, "deno install --frozen", "deno install");

static FILES: &[KnownFile] = &[
    KnownFile(&[lock::NAME], Lockfile(&LOCK)),
    KnownFile(
        &manifest::NAMES,
        Requests(|text| Ok(manifest::requests(&syntax::json(text)?)), LOCK.lock_command),
    ),
    KnownFile(&["vendor/*/@*/*/*_meta.json", "import_map.json"], Companion),
];

impl Ecosystem for Deno {
    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn files(&self) -> &'static [KnownFile] {
        FILES
    }

    fn install_folders(&self, project: &Location, _: &Store) -> Vec<LocationBuf> {
        vec![project.child(vendor::FOLDER), project.child("node_modules/")]
    }

    fn copies(&self, tree: Tree, file: &File) -> Vec<PackageCopy> {
        vendor::copies(tree, file)
    }

    fn find_cached(&self, _: &Lock, entry: &LockEntry, machine: &Machine, cached: &mut Cached) {
        machine.once(cache::Cache::locate).find(entry, cached);
    }

    fn fragment(&self, _: &Line) -> Option<LockFragment> {
        None
    }
}
