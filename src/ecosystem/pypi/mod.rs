//! Python: pip, Poetry, uv, PDM, Pipenv and pylock.toml.

mod cache;
mod fetch;
mod fragment;
mod indexes;
mod installed;
mod manifest;
mod marker;
mod pdm;
mod pipfile;
mod poetry;
mod project;
mod pylock;
mod release;
mod requirement;
mod requirements;
mod uv;

pub(super) use self::project::{group_scope, requests as project_requests};
pub(super) use self::release::parse_file_name;
pub(super) use self::requirement::request;
use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct PyPi;

static CONVENTIONS: Conventions = Conventions {
    canonical_name: release::canonical_name,
    canonical_version: release::canonical_version,
    may_admit: release::may_admit,
    has_several_files: true,
    certainty_in_tree: |_, entry, name| Some(cache::certainty(entry, name, true)),
    installer_folders: &["site-packages/"],
    legal_folder: Some(".dist-info/licenses/"),
    read_needs: Some(manifest::needs),
    fetching: Some(&fetch::FETCHING),
    bundled_libraries: Some(installed::bundled_libraries),
    sbom_folder: Some(".dist-info/sboms/"),
    fragment_stems: &["--hash"],
    draws_on: project::draws_on,
    ..Conventions::strict("pypi")
};

const PIP_COMPILE: &str = "pip-compile --generate-hashes";

static REQUIREMENTS: LockFormat = LockFormat {
    is_written_by_hand: true,
    ..LockFormat::new(requirements::read, "pip download --dest wheels -r LOCKFILE", PIP_COMPILE)
};
static POETRY: LockFormat = LockFormat::new(
    poetry::read,
    "poetry install --no-root --all-extras --all-groups",
    "poetry lock",
);
static UV: LockFormat =
    LockFormat::new(uv::read, "uv sync --frozen --all-extras --all-groups", "uv lock");
static PYLOCK: LockFormat = LockFormat::new(pylock::read, "uv pip sync LOCKFILE", "pip lock");
static PDM: LockFormat =
    LockFormat::new(pdm::read, "pdm sync --no-self -G :all", "pdm lock -G :all");
static PIPFILE: LockFormat = LockFormat::new(pipfile::read, "pipenv sync --dev", "pipenv lock");

static FILES: &[KnownFile] = &[
    KnownFile(&["poetry.lock"], Lockfile(&POETRY)),
    KnownFile(&["uv.lock", "*.py.lock"], Lockfile(&UV)),
    KnownFile(&["pylock.toml", "pylock.*.toml"], Lockfile(&PYLOCK)),
    KnownFile(&["Pipfile.lock"], Lockfile(&PIPFILE)),
    KnownFile(
        &["*requirements*.txt", "requirements/*.txt", "requirements/*/*.txt"],
        Lockfile(&REQUIREMENTS),
    ),
    KnownFile(
        &["requirements*.lock", "*requirements.lock", "requirements/*.lock"],
        Lockfile(&REQUIREMENTS),
    ),
    KnownFile(
        &["requirements*.pip", "requirements/*.pip", "reqs.txt", "*requirements_lock.txt"],
        Lockfile(&REQUIREMENTS),
    ),
    KnownFile(
        &["requirements*.in", "*requirements.in", "requirements/*.in"],
        Requests(requirements::requests, PIP_COMPILE),
    ),
    KnownFile(
        &["pyproject.toml"],
        Requests(|text| Ok(project::requests(&syntax::toml(text)?)), "uv lock"),
    ),
    KnownFile(&["setup.py", "setup.cfg"], Requests(project::setup_requests, PIP_COMPILE)),
    KnownFile(
        &["Pipfile"],
        Requests(|text| Ok(pipfile::requests(&syntax::toml(text)?)), "pipenv lock"),
    ),
    KnownFile(&["pyproject.toml"], Manifest(manifest::pyproject, Describes::Member)),
    KnownFile(&["setup.cfg"], Manifest(manifest::setup_cfg, Describes::Neither)),
    KnownFile(&["*.dist-info/METADATA", "PKG-INFO"], Manifest(manifest::metadata, Describes::Copy)),
    KnownFile(&["METADATA"], Manifest(manifest::metadata, Describes::Neither)),
    KnownFile(&["pip.conf", "pip.ini", "uv.toml", "poetry.toml"], Settings),
    KnownFile(
        &["*.dist-info/RECORD", "*-info/top_level.txt", "*.dist-info/direct_url.json"],
        Companion,
    ),
    KnownFile(&["pdm.lock", "pdm.*.lock"], Lockfile(&PDM)),
];

impl Ecosystem for PyPi {
    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn files(&self) -> &'static [KnownFile] {
        FILES
    }

    fn install_folders(&self, project: &Location, store: &Store) -> Vec<LocationBuf> {
        let is_environment = store.is_file(&project.child(installed::ENVIRONMENT_MARKER));
        let usual = ["site-packages/", "__pypackages__/"].map(|name| project.child(name));
        usual.into_iter().chain(is_environment.then(|| project.to_owned())).collect()
    }

    fn copies(&self, tree: Tree, file: &File) -> Vec<PackageCopy> {
        installed::copy(tree, &file.path).into_iter().collect()
    }

    fn find_cached(&self, _: &Lock, entry: &LockEntry, machine: &Machine, cached: &mut Cached) {
        machine.once(cache::Cache::locate).find(entry, cached);
    }

    fn fragment(&self, line: &Line) -> Option<LockFragment> {
        fragment::read(line)
    }
}
