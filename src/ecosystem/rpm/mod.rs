//! The packages of Fedora, Red Hat and SUSE, as rpm installs them and as `.rpm` files.

mod headers;

use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct Rpm;

static CONVENTIONS: Conventions = Conventions {
    bookkeeping: &[
        "var/lib/rpm/",
        "usr/lib/sysimage/",
        "var/lib/dnf/",
        "var/cache/dnf/",
        "var/cache/yum/",
    ],
    ..Conventions::strict("rpm")
};

static HEADERS: LockFormat = LockFormat::new(headers::read, "dnf reinstall", "rpm --rebuilddb");

static FILES: &[KnownFile] = &[
    KnownFile(&["rpmdb.sqlite"], Database(&HEADERS, headers::of_database)),
    KnownFile(&[crate::store::rpm::HEADER_MEMBER], Lockfile(&HEADERS)),
    KnownFile(
        &["lib/rpm/Packages", "rpm/Packages.db"],
        Unsupported("rpm's Berkeley DB and ndb databases"),
    ),
];

impl Ecosystem for Rpm {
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
        headers::copies(tree, file)
    }

    fn find_cached(&self, _: &Lock, _: &LockEntry, _: &Machine, _: &mut Cached) {}

    fn fragment(&self, _: &Line) -> Option<LockFragment> {
        None
    }
}
