//! Ruby's gems and Bundler.

mod fetch;
mod gemfile;
mod gemspec;
mod installed;
mod lock;

use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct Gem;

static CONVENTIONS: Conventions = Conventions {
    certainty_in_tree: |_, entry, name| {
        (name == installed::gem_file(entry)).then_some(Certainty::Certain)
    },
    top_folder: installed::top_folder,
    fetching: Some(&fetch::FETCHING),
    purl_names_platform: true,
    draws_on: gemfile::draws_on,
    ..Conventions::strict("gem")
};

static LOCK: LockFormat = LockFormat::new(lock::read, "bundle cache", "bundle lock");

const SETTINGS: &str = ".bundle/config";

static FILES: &[KnownFile] = &[
    KnownFile(&["Gemfile*.lock", "gems.locked", "*.gemfile.lock"], Lockfile(&LOCK)),
    KnownFile(&["Gemfile", "gems.rb"], Requests(|text| Ok(gemfile::requests(text)), "bundle lock")),
    KnownFile(&["*.gemspec"], Manifest(gemspec::read, Describes::Both)),
    KnownFile(&["*.gemspec"], Requests(gemspec::requests, "bundle lock")),
    KnownFile(&[installed::PACKED_SPECIFICATION], Manifest(gemspec::read, Describes::Copy)),
    KnownFile(&[SETTINGS], Settings),
];

impl Ecosystem for Gem {
    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn files(&self) -> &'static [KnownFile] {
        FILES
    }

    fn install_folders(&self, project: &Location, store: &Store) -> Vec<LocationBuf> {
        let keys = ["BUNDLE_PATH", "BUNDLE_CACHE_PATH"].into_iter();
        let configured = keys.filter_map(|key| store.configured_folder(project, SETTINGS, key));
        configured.chain([project.child("vendor/")]).collect()
    }

    fn copies(&self, tree: Tree, file: &File) -> Vec<PackageCopy> {
        installed::copy(tree, &file.path).into_iter().collect()
    }

    fn find_cached(&self, _: &Lock, entry: &LockEntry, machine: &Machine, cached: &mut Cached) {
        machine.once(installed::Homes::locate).find(entry, cached);
    }

    fn fragment(&self, _: &Line) -> Option<LockFragment> {
        None
    }
}
