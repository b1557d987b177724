//! Go modules.

mod cache;
mod directives;
mod fetch;
mod graph;
mod lock;
mod program;
mod sum;
mod workspace;

use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct Golang;

static CONVENTIONS: Conventions = Conventions {
    purl_ignores_case: true,
    purl_keeps_capitals: true,
    hash: sum::hash_module,
    nested_folder: Some(""),
    fetching: Some(&fetch::FETCHING),
    published_folder: Some(|entry| entry.label("@")),
    in_programs: Some((&PROGRAM, program::extract)),
    fragment_stems: &[" h1:"],
    ..Conventions::strict("golang")
};

static GO_MOD: LockFormat = LockFormat::new(lock::read, "go mod download", "go mod tidy");

static PROGRAM: LockFormat = LockFormat::new(program::read, "go mod download", "go build");

const VENDOR_LIST: &str = "vendor/modules.txt";

static FILES: &[KnownFile] = &[
    KnownFile(&["go.mod"], Lockfile(&GO_MOD)),
    KnownFile(&["go.mod"], Manifest(lock::manifest, Describes::Member)),
    KnownFile(&["go.sum"], Requests(sum::requests, "go mod tidy")),
    KnownFile(&[VENDOR_LIST, workspace::FILE, workspace::SUMS], Companion),
    KnownFile(
        &["Gopkg.lock", "Gopkg.toml", "glide.lock", "glide.yaml", "Godeps.json"],
        Unsupported("dep, Glide or godep"),
    ),
];

static VENDORING: Vendoring = Vendoring {
    checksums: None,
    rewrites: |_| false,
    // A module in a subfolder may get its repository's licence file.
    adds: |path| Location::new(path).name() == "LICENSE",
};

impl Ecosystem for Golang {
    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn files(&self) -> &'static [KnownFile] {
        FILES
    }

    fn install_folders(&self, project: &Location, _: &Store) -> Vec<LocationBuf> {
        vec![project.child("vendor/")]
    }

    fn copies(&self, _: Tree, file: &File) -> Vec<PackageCopy> {
        let list = file.text.as_deref().filter(|_| known_file::matches(VENDOR_LIST, &file.path));
        let copies = lock::vendored_modules(list.unwrap_or_default()).map(
            |((folder, _), (name, version))| {
                let copy = PackageCopy::at(&Golang, &file.path.folder().child(folder).as_folder());
                PackageCopy { vendoring: Some(&VENDORING), ..copy.called(name, version) }
            },
        );
        copies.collect()
    }

    fn find_cached(&self, _: &Lock, entry: &LockEntry, machine: &Machine, cached: &mut Cached) {
        machine.once(cache::Cache::locate).find(entry, cached);
    }

    fn fragment(&self, line: &Line) -> Option<LockFragment> {
        sum::fragment(line)
    }
}
