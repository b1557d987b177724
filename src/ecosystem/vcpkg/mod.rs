//! C and C++: vcpkg. It has no lockfile, so its record of what is installed is read as one.

mod installed;
mod manifest;
mod status;

use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct Vcpkg;

static CONVENTIONS: Conventions = Conventions::strict("vcpkg");

static STATUS: LockFormat = LockFormat::new(status::read, "vcpkg install", "vcpkg install");

static FILES: &[KnownFile] = &[
    KnownFile(&[installed::STATUS], Lockfile(&STATUS)),
    KnownFile(&["share/*/vcpkg.spdx.json"], Manifest(manifest::port, Describes::Copy)),
    // A port asks for nothing until a project asks for the port.
    KnownFile(
        &[
            "ports/*/vcpkg.json",
            "*-ports/*/vcpkg.json",
            "*_ports/*/vcpkg.json",
            "*overlay*/*/vcpkg.json",
        ],
        SharedRequests(|_| Ok(Vec::new()), STATUS.lock_command),
    ),
    KnownFile(
        &[manifest::NAME],
        Requests(|text| Ok(manifest::requests(&syntax::json(text)?)), STATUS.lock_command),
    ),
    KnownFile(&["vcpkg-configuration.json"], Settings),
];

impl Ecosystem for Vcpkg {
    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn files(&self) -> &'static [KnownFile] {
        FILES
    }

    fn install_folders(&self, project: &Location, store: &Store) -> Vec<LocationBuf> {
        installed::folders(project, store)
    }

    fn copies(&self, tree: Tree, file: &File) -> Vec<PackageCopy> {
        installed::copy(tree, &file.path).into_iter().collect()
    }

    fn find_cached(&self, _: &Lock, _: &LockEntry, _: &Machine, _: &mut Cached) {}

    fn fragment(&self, _: &Line) -> Option<LockFragment> {
        None
    }
}
