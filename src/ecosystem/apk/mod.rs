//! Alpine's packages, as apk installs them and as `.apk` files.

mod installed;

use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct Apk;

static CONVENTIONS: Conventions = Conventions {
    bookkeeping: &[
        "lib/apk/db/",
        "usr/lib/apk/db/",
        "var/cache/apk/",
        "usr/share/spdx/",
        "var/lib/db/sbom/",
    ],
    ..Conventions::strict("apk")
};

static INSTALLED: LockFormat = LockFormat::new(installed::read, "apk fix", "apk fix");

static FILES: &[KnownFile] =
    &[KnownFile(&["lib/apk/db/installed", "*.apk!/.PKGINFO"], Lockfile(&INSTALLED))];

impl Ecosystem for Apk {
    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn files(&self) -> &'static [KnownFile] {
        FILES
    }

    fn install_folders(&self, _: &Location, _: &Store) -> Vec<LocationBuf> {
        Vec::new()
    }

    fn copies(&self, tree: Tree, file: &File) -> Vec<PackageCopy> {
        installed::copies(tree, file)
    }

    fn find_cached(&self, _: &Lock, _: &LockEntry, _: &Machine, _: &mut Cached) {}

    fn fragment(&self, _: &Line) -> Option<LockFragment> {
        None
    }
}
