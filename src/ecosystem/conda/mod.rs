//! conda, mamba, conda-lock and pixi.

mod cache;
mod conda_lock;
mod environment;
mod explicit;
mod installed;
mod manifest;
mod package;
mod pixi;
mod solution;

use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct Conda;

static CONVENTIONS: Conventions = Conventions {
    canonical_name: str::to_lowercase,
    has_several_files: true,
    certainty_in_tree: cache::certainty_in_tree,
    packing_folders: &["recipe/", "test/", "tests/"],
    texts_of_whole_source: &["COPYING"],
    legal_folder: Some("info/licenses/"),
    refine: Some(package::mark_other_platforms),
    ..Conventions::strict("conda")
};

static CONDA_LOCK: LockFormat =
    LockFormat::new(conda_lock::read, "conda-lock install LOCKFILE", "conda-lock lock");
static PIXI: LockFormat = LockFormat::new(pixi::read, "pixi install --frozen --all", "pixi lock");
static EXPLICIT: LockFormat = LockFormat::new(
    explicit::read,
    "conda create --download-only --name locked --file LOCKFILE",
    "conda list --explicit --sha256",
);
static ENVIRONMENT: LockFormat =
    LockFormat::new(environment::read, "conda update --all", "conda install --force-reinstall");

static FILES: &[KnownFile] = &[
    KnownFile(
        &["conda-lock.yml", "conda-lock.yaml", "*.conda-lock.yml", "*.conda-lock.yaml"],
        Lockfile(&CONDA_LOCK),
    ),
    KnownFile(&["pixi.lock"], Lockfile(&PIXI)),
    KnownFile(&["conda-linux-*.lock", "conda-osx-*.lock", "conda-win-*.lock"], Lockfile(&EXPLICIT)),
    KnownFile(&["*.txt", "*.lock"], LockfileIf(&EXPLICIT, explicit::is_one)),
    KnownFile(&[installed::HISTORY], Lockfile(&ENVIRONMENT)),
    KnownFile(
        &[installed::RECORDS, installed::INDEX],
        Manifest(manifest::package, Describes::Copy),
    ),
    KnownFile(
        &["environment*.yml", "environment*.yaml", "*environment.yml", "*environment.yaml"],
        Requests(manifest::environment_requests, "conda-lock lock"),
    ),
    KnownFile(
        &[
            "conda.yml",
            "conda.yaml",
            "conda*env*.yml",
            "conda*env*.yaml",
            "env.yml",
            "env.yaml",
            "envs/*.yml",
            "envs/*.yaml",
        ],
        Requests(manifest::requests_if_conda, "conda-lock lock"),
    ),
    KnownFile(
        &["pixi.toml"],
        Requests(|text| Ok(manifest::pixi(&syntax::toml(text)?).all()), "pixi lock"),
    ),
    KnownFile(&["pyproject.toml"], SharedRequests(manifest::pyproject_requests, "pixi lock")),
    KnownFile(&[".condarc", ".mambarc"], Settings),
];

impl Ecosystem for Conda {
    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn files(&self) -> &'static [KnownFile] {
        FILES
    }

    fn install_folders(&self, project: &Location, store: &Store) -> Vec<LocationBuf> {
        let is_environment = store.is_file(&project.child(installed::HISTORY));
        let own = is_environment.then(|| project.to_owned());
        [project.child(".pixi/envs/")].into_iter().chain(own).collect()
    }

    fn copies(&self, tree: Tree, file: &File) -> Vec<PackageCopy> {
        installed::copy(tree, file).into_iter().collect()
    }

    fn find_cached(&self, _: &Lock, entry: &LockEntry, machine: &Machine, cached: &mut Cached) {
        if entry.ecosystem.is_none() {
            machine.once(cache::Cache::locate).find(entry, cached);
        }
    }

    fn fragment(&self, _: &Line) -> Option<LockFragment> {
        None
    }
}

/// The YAML of a lockfile, or as much of it as could be read.
fn first_document(source: &LockSource, lock: &mut Lock) -> Node {
    let empty = || syntax::json("{}");
    lock.recover(
        syntax::yaml(source.text).and_then(|all| all.into_iter().next().map_or_else(empty, Ok)),
    )
}
