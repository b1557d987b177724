//! The JVM's artifacts, as Maven resolves them and as Gradle locks them.

mod build_script;
mod catalog;
mod dependency;
mod fetch;
mod gradle;
mod jar;
mod lineage;
mod model;
mod pom;
mod profile;
mod project;
mod reactor;
mod repository;
mod resolve;
mod verification;
mod version;

use self::reactor::Reactor;
use self::repository::{Coordinates, Repository};
use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct Maven;

static CONVENTIONS: Conventions = Conventions {
    namespace_separator: ':',
    has_several_files: true,
    // Artifacts that only redirect to others are all the same empty jar.
    may_share_hashes: true,
    // A jar keeps its licence files there, and its POM lies beside it.
    top_folder: |pom| match pom.strip_suffix(".pom") {
        Some(stem) => LocationBuf::from(format!("{stem}.jar")).members().child("META-INF/"),
        None => {
            pom.ancestors().find(|it| it.name() == "META-INF").unwrap_or(pom.folder()).to_owned()
        }
    },
    fetching: Some(&fetch::FETCHING),
    identify: Some(jar::identify),
    draws_on: build_script::draws_on,
    ..Conventions::strict("maven")
};

const LOCK_COMMAND: &str = "gradle dependencies --write-locks";
static GRADLE: LockFormat = LockFormat::new(gradle::read, "gradle build", LOCK_COMMAND);

static POM: LockFormat = LockFormat {
    is_written_by_hand: true,
    ..LockFormat::new(project::read, "mvn dependency:resolve", "mvn validate")
};

const BUILD_SCRIPTS: [&str; 2] = ["build.gradle", "build.gradle.kts"];
const SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];

static FILES: &[KnownFile] = &[
    KnownFile(&["*gradle.lockfile"], Lockfile(&GRADLE)),
    KnownFile(&BUILD_SCRIPTS, Requests(|text| Ok(build_script::read(text).requests), LOCK_COMMAND)),
    KnownFile(&["*.pom"], Manifest(pom::read, Describes::Copy)),
    KnownFile(&["META-INF/maven/*/*/pom.xml"], Manifest(pom::read, Describes::Copy)),
    KnownFile(&[jar::PROPERTIES, jar::MANIFEST], Companion),
    KnownFile(&["pom.xml"], Lockfile(&POM)),
    KnownFile(&["pom.xml"], Manifest(pom::read, Describes::Member)),
    KnownFile(
        &[verification::FILE, SETTINGS[0], SETTINGS[1], reactor::CONFIG, catalog::FILE],
        Companion,
    ),
    KnownFile(
        &["dependency-locks/*.lockfile"],
        Unsupported("the lockfiles of Gradle 6 and earlier"),
    ),
    KnownFile(&["build.sbt"], Unsupported("sbt")),
    KnownFile(&["build.mill", "build.sc", "build.mill.yaml"], Unsupported("Mill")),
    KnownFile(
        &["project.scala"],
        UnsupportedIf("Scala CLI", |text| text.contains("//> using dep")),
    ),
    KnownFile(&["ivy.xml"], Unsupported("Ivy")),
    KnownFile(&["deps.edn", "project.clj"], Unsupported("Clojure")),
];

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

    fn copies(&self, tree: Tree, file: &File) -> Vec<PackageCopy> {
        jar::copies(tree, file)
    }

    fn find_cached(&self, lock: &Lock, entry: &LockEntry, machine: &Machine, cached: &mut Cached) {
        let (repository, Some(release)) =
            (machine.once(Repository::locate), Coordinates::of(entry))
        else {
            return;
        };
        // The hash of a POM says nothing about the code.
        let mut archives = entry
            .file_names
            .iter()
            .filter(|name| !name.ends_with(".pom") && !name.ends_with(".module"))
            .peekable();
        let has_code = archives.peek().is_none()
            || archives.any(|name| repository.file(&release, name).is_some());
        for name in entry.file_names.iter().filter(|_| has_code) {
            cached.offer(repository.file(&release, name), None, Certainty::Certain);
        }
        let names = [
            release.own_file_name(entry),
            release.file_name("", "aar"),
            release.file_name("", "pom"),
        ];
        let mut files: Vec<_> = names
            .iter()
            .chain(&entry.file_names)
            .filter_map(|it| repository.file(&release, it))
            .collect();
        // Gradle's lockfile does not say which of a release's files it uses.
        files.extend(repository.gradle_files(&release).into_iter().filter(|_| lock.is(&GRADLE)));
        let mut names = HashSet::default();
        files.retain(|file| names.insert(file.name().to_owned()));
        let is_description = |name: &str| name.ends_with(".pom");
        let is_only_pom =
            || repository.pom(&release).is_some_and(|it| it.get("packaging").str() == Some("pom"));
        cached.lacks_code = files.iter().all(|it| is_description(it))
            && !is_description(&release.own_file_name(entry))
            && !is_only_pom();
        cached.offer_files(files, entry.label("-"));
        let published = Reactor::default();
        cached.inherited_license =
            published.modeller(&repository, None).find(&release).and_then(|it| it.license.clone());
    }

    fn fragment(&self, _: &Line) -> Option<LockFragment> {
        None
    }
}
