//! The JVM's artifacts, as Gradle locks them.

mod build_script;
mod gradle;
mod pom;
mod verification;

use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct Maven;

static CONVENTIONS: Conventions = Conventions {
    namespace_separator: ':',
    has_several_files: true,
    // Artifacts that only redirect to others are all the same empty jar.
    may_share_hashes: true,
    ..Conventions::strict("maven")
};

const LOCK_COMMAND: &str = "gradle dependencies --write-locks";
static GRADLE: LockFormat = LockFormat::new(gradle::read, "gradle build", LOCK_COMMAND);

const BUILD_SCRIPTS: [&str; 2] = ["build.gradle", "build.gradle.kts"];
const SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];

static FILES: &[KnownFile] = &[
    KnownFile(&["*gradle.lockfile"], Lockfile(&GRADLE)),
    KnownFile(&BUILD_SCRIPTS, Requests(|text| Ok(build_script::read(text).requests), LOCK_COMMAND)),
    KnownFile(&["*.pom"], Manifest(pom::read, Describes::Copy)),
    KnownFile(&["pom.xml"], Manifest(pom::read, Describes::Neither)),
    KnownFile(&[verification::FILE, SETTINGS[0], SETTINGS[1]], Companion),
    KnownFile(
        &["dependency-locks/*.lockfile"],
        Unsupported("the lockfiles of Gradle 6 and earlier"),
    ),
    KnownFile(&["pom.xml"], Unsupported("Maven")),
    KnownFile(&["build.sbt"], Unsupported("sbt")),
    KnownFile(&["ivy.xml"], Unsupported("Ivy")),
    KnownFile(&["deps.edn", "project.clj"], Unsupported("Clojure")),
];

struct GradleCache(Option<LocationBuf>);

impl GradleCache {
    fn locate() -> Self {
        let home = variable("GRADLE_USER_HOME").or_else(|| in_home(".gradle"));
        Self(home.map(|home| home.child("caches/modules-2/files-2.1")))
    }
}

impl Ecosystem for Maven {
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

    fn find_cached(&self, _: &Lock, entry: &LockEntry, machine: &Machine, cached: &mut Cached) {
        let Some(cache) = &machine.once(GradleCache::locate).0 else { return };
        let folder = machine::folder(cache.inside(&entry.label("/").replacen(':', "/", 1)));
        for file in folder.iter().flat_map(|folder| machine::files_below(folder)) {
            let is_listed = entry.file_names.iter().any(|listed| listed == file.name());
            cached.offer(is_listed.then_some(file), None, Certainty::Certain);
        }
        cached.offer_unpacked(folder, entry.label("-"));
    }

    fn fragment(&self, _: &Line) -> Option<LockFragment> {
        None
    }
}
