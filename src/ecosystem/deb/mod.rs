//! Debian's packages, as dpkg installs them and as `.deb` files.

mod status;

use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct Deb;

static CONVENTIONS: Conventions = Conventions {
    bookkeeping: &[
        "var/lib/dpkg/",
        "var/lib/apt/",
        "var/lib/ucf/",
        "var/cache/apt/",
        "var/cache/debconf/",
        "usr/share/common-licenses/",
    ],
    common_texts: Some("usr/share/common-licenses/"),
    ..Conventions::strict("deb")
};

static STATUS: LockFormat =
    LockFormat::new(status::read, "apt-get install --reinstall", "dpkg --configure -a");

static FILES: &[KnownFile] = &[
    KnownFile(
        &["dpkg/info/*.list", "dpkg/status.d/*.md5sums", "share/common-licenses/*"],
        Companion,
    ),
    KnownFile(
        &["var/lib/dpkg/status", "var/lib/dpkg/status.d/*", "control.tar*/control"],
        Lockfile(&STATUS),
    ),
    KnownFile(&system::RELEASE_FILES, Companion),
];

impl Ecosystem for Deb {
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
        status::copies(tree, file)
    }

    fn find_cached(&self, _: &Lock, _: &LockEntry, _: &Machine, _: &mut Cached) {}

    fn fragment(&self, _: &Line) -> Option<LockFragment> {
        None
    }
}
