//! CocoaPods.

mod cache;
mod lock;
mod origin;
mod podfile;
mod podspec;
mod ruby;

use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct CocoaPods;

static CONVENTIONS: Conventions = Conventions {
    installer_folders: &["Pods/Local Podspecs/", "Pods/Target Support Files/"],
    ..Conventions::strict("cocoapods")
};

const INSTALL: &str = "pod install";
/// A copy of the lockfile as it was when the pods were installed.
const INSTALLED: &str = "Pods/Manifest.lock";

static LOCK: LockFormat = LockFormat {
    installer_record: Some(INSTALLED),
    ..LockFormat::new(lock::read, "pod install --deployment", INSTALL)
};

static FILES: &[KnownFile] = &[
    KnownFile(&["Podfile.lock"], Lockfile(&LOCK)),
    KnownFile(&["Podfile"], Requests(|text| Ok(podfile::read(text).requests), INSTALL)),
    KnownFile(&["*.podspec", "*.podspec.json"], Manifest(podspec::read, Describes::Member)),
    KnownFile(&["*.podspec", "*.podspec.json"], Requests(podspec::requests, INSTALL)),
    KnownFile(&[INSTALLED], Companion),
    KnownFile(
        &[
            "Local Podspecs/*.podspec.json",
            "Target Support Files/*/*-acknowledgements.markdown",
            "Target Support Files/*/*-acknowledgements.plist",
        ],
        Record,
    ),
];

impl Ecosystem for CocoaPods {
    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn files(&self) -> &'static [KnownFile] {
        FILES
    }

    fn install_folders(&self, project: &Location, _: &Store) -> Vec<LocationBuf> {
        vec![project.child("Pods/")]
    }

    fn copies(&self, _: Tree, File { path, text, .. }: &File) -> Vec<PackageCopy> {
        let Some(text) = text.as_ref().filter(|_| known_file::matches(INSTALLED, path)) else {
            return Vec::new();
        };
        let documents = syntax::readable_yaml(text);
        let listed = documents.iter().flat_map(|root| root.get("PODS").items());
        let copy = |pod: lock::Listed| {
            let copy = PackageCopy::at(&CocoaPods, &path.folder().inside(pod.name)?.as_folder());
            Some(PackageCopy { is_named_by_place: true, ..copy.called(pod.name, pod.version) })
        };
        listed.filter_map(lock::Listed::of).filter_map(copy).collect()
    }

    fn find_cached(&self, _: &Lock, entry: &LockEntry, machine: &Machine, cached: &mut Cached) {
        machine.once(cache::Cache::locate).find(entry, cached);
    }

    fn fragment(&self, _: &Line) -> Option<LockFragment> {
        None
    }
}
