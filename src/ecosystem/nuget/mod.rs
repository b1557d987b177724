//! .NET's NuGet.

mod cache;
mod lock;
mod manifest;

use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct NuGet;

static CONVENTIONS: Conventions = Conventions {
    purl_ignores_case: true,
    canonical_name: str::to_lowercase,
    hash: cache::content_hash,
    ..Conventions::strict("nuget")
};

static LOCK: LockFormat =
    LockFormat::new(lock::read, "dotnet restore --locked-mode", "dotnet restore --force-evaluate");

const LOCK_COMMAND: &str = "dotnet restore --use-lock-file";
/// The spellings that NuGet looks for where case matters.
const SETTINGS: [&str; 3] = ["nuget.config", "NuGet.config", "NuGet.Config"];

static FILES: &[KnownFile] = &[
    KnownFile(&["packages.lock.json", "packages.*.lock.json"], Lockfile(&LOCK)),
    KnownFile(&["*.nuspec"], Manifest(manifest::read, Describes::Copy)),
    KnownFile(&["*.csproj", "*.fsproj", "*.vbproj"], Requests(manifest::requests, LOCK_COMMAND)),
    KnownFile(
        &["Directory.Build.props", "Directory.Build.targets", "Directory.Packages.props"],
        Requests(manifest::inherited_requests, LOCK_COMMAND),
    ),
    KnownFile(&[SETTINGS[0]], Companion),
    KnownFile(
        &["paket.lock", "paket.dependencies", "packages.config"],
        Unsupported("NuGet's packages.config or Paket"),
    ),
];

impl Ecosystem for NuGet {
    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn files(&self) -> &'static [KnownFile] {
        FILES
    }

    fn install_folders(&self, _: &Location, _: &Store) -> Vec<LocationBuf> {
        Vec::new()
    }

    fn copies(&self, _: Tree, file: &File) -> Vec<PackageCopy> {
        let is_manifest = file.path.extension() == "nuspec";
        is_manifest
            .then(|| PackageCopy::packed(&NuGet, &file.path, &["nupkg"], 0))
            .into_iter()
            .flatten()
            .collect()
    }

    fn find_cached(&self, _: &Lock, entry: &LockEntry, machine: &Machine, cached: &mut Cached) {
        machine.once(cache::Cache::locate).find(entry, cached);
    }

    fn fragment(&self, _: &Line) -> Option<LockFragment> {
        None
    }
}
