//! C and C++: Conan 1 and 2.

mod cache;
mod lock;
mod recipe;
mod reference;

use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct Conan;

static CONVENTIONS: Conventions =
    Conventions { refine: Some(lock::link_recipes), ..Conventions::strict("conan") };

const FETCH_COMMAND: &str = "conan install . --lockfile LOCKFILE";

static LISTS: LockFormat = LockFormat::new(lock::read, FETCH_COMMAND, "conan lock create .");
/// The form that Conan 1 writes, which has the same name.
static GRAPH: LockFormat =
    LockFormat::new(lock::read, FETCH_COMMAND, "conan lock create conanfile.py");

static FILES: &[KnownFile] = &[
    KnownFile(&["conan.lock", "*.conan.lock", "conan-*.lock"], Lockfile(&LISTS)),
    KnownFile(&[recipe::RECIPE], Manifest(recipe::manifest, Describes::Copy)),
    KnownFile(&[recipe::RECIPE], Requests(|text| Ok(recipe::requests(text)), LISTS.lock_command)),
    KnownFile(
        &[recipe::LIST],
        Requests(|text| Ok(recipe::listed_requests(text)), LISTS.lock_command),
    ),
];

impl Ecosystem for Conan {
    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn files(&self) -> &'static [KnownFile] {
        FILES
    }

    fn install_folders(&self, _: &Location, _: &Store) -> Vec<LocationBuf> {
        Vec::new()
    }

    fn copies(&self, _: Tree, _: &File) -> Vec<PackageCopy> {
        Vec::new()
    }

    fn find_cached(&self, lock: &Lock, entry: &LockEntry, machine: &Machine, cached: &mut Cached) {
        let caches = machine.once(cache::Caches::locate);
        let found = if lock.is(&GRAPH) { caches.in_first(entry) } else { caches.in_second(entry) };
        found.into_iter().for_each(|found| found.offer(entry, cached));
    }

    fn fragment(&self, _: &Line) -> Option<LockFragment> {
        None
    }
}
