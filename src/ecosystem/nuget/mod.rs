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
    draws_on: manifest::draws_on,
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
        SharedRequests(manifest::inherited_requests, LOCK_COMMAND),
    ),
    KnownFile(&[SETTINGS[0]], Companion),
    KnownFile(
        &["*.vcxproj"],
        UnsupportedIf("NuGet in C++ projects", |text| text.contains("<PackageReference")),
    ),
    KnownFile(
        &["*.deps.json"],
        UnsupportedIf("the lists of published .NET programs", |text| {
            text.contains("\"sha512\": \"sha512-")
        }),
    ),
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

    fn install_folders(&self, project: &Location, store: &Store) -> Vec<LocationBuf> {
        let text = SETTINGS.iter().find_map(|name| store.text_within(project, name));
        text.and_then(|text| project.subfolder(&manifest::packages_folder(&text)?))
            .into_iter()
            .collect()
    }

    fn copies(&self, tree: Tree, File { path, .. }: &File) -> Vec<PackageCopy> {
        // A folder of packages holds each as `name/version/name.nuspec`.
        let layout = tree.layout(path);
        let is_unpacked = |name: &str| {
            name == layout.name_above(1) && layout.name_above(0).starts_with(char::is_numeric)
        };
        let copy = match path.name().strip_suffix(".nuspec") {
            Some(name) if is_unpacked(name) => Some(PackageCopy::at(&NuGet, path.folder())),
            Some(_) => PackageCopy::packed(&NuGet, path, &["nupkg"], 0),
            None => None,
        };
        copy.into_iter().collect()
    }

    fn find_cached(&self, _: &Lock, entry: &LockEntry, machine: &Machine, cached: &mut Cached) {
        machine.once(cache::Cache::locate).find(entry, cached);
    }

    fn fragment(&self, _: &Line) -> Option<LockFragment> {
        None
    }
}
