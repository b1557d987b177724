//! JavaScript: npm, both yarns, pnpm and bun.

mod berry;
mod bun;
mod bundle;
mod cache;
mod fetch;
mod fragment;
mod installed;
mod manifest;
mod package_lock;
mod platform;
mod pnpm;
mod repack;
mod settings;
mod source;
mod workspace;
mod yarn;

pub(super) use self::manifest::requests_of;
pub(super) use self::source::{alias_target, names_another, split_descriptor};
pub(super) use self::workspace::may_admit;
use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct Npm;

static CONVENTIONS: Conventions = Conventions {
    purl_keeps_capitals: true,
    canonical_version: |version| version.split('+').next().unwrap_or_default().into(),
    certainty_in_tree: |lock, entry, name| match lock.is(&BERRY) {
        true => cache::berry_certainty(entry, name),
        false => (!name.ends_with(".zip")).then_some(Certainty::Certain),
    },
    installer_folders: &[installed::NODE_MODULES],
    nested_folder: Some(installed::NODE_MODULES),
    refine: Some(platform::refine),
    fetching: Some(&fetch::FETCHING),
    fragment_stems: &["integrity", "checksum:", ".tgz#", "\"sha512-"],
    draws_on: manifest::draws_on,
    ..Conventions::strict("npm")
};

static PACKAGE_LOCK: LockFormat = LockFormat {
    installer_record: Some("node_modules/.package-lock.json"),
    ..LockFormat::new(package_lock::read, "npm ci --ignore-scripts", "npm install")
};
static PNPM: LockFormat = LockFormat {
    installer_record: Some("node_modules/.pnpm/lock.yaml"),
    ..LockFormat::new(pnpm::read, "pnpm install --frozen-lockfile --ignore-scripts", "pnpm install")
};
static YARN: LockFormat =
    LockFormat::new(yarn::read, "yarn install --frozen-lockfile --ignore-scripts", "yarn install");
static BERRY: LockFormat =
    LockFormat::new(berry::read, "yarn install --immutable --mode=skip-build", "yarn install");
static BUN: LockFormat =
    LockFormat::new(bun::read, "bun install --frozen-lockfile --ignore-scripts", "bun install");

static BUNDLE: LockFormat = LockFormat {
    is_derived: true,
    ..LockFormat::new(bundle::read, "npm install --ignore-scripts", "npm run build")
};

static FILES: &[KnownFile] = &[
    KnownFile(&bundle::FILES, Lockfile(&BUNDLE)),
    KnownFile(&["package-lock.json", "npm-shrinkwrap.json"], Lockfile(&PACKAGE_LOCK)),
    KnownFile(&["yarn.lock"], Lockfile(&YARN)),
    KnownFile(&["pnpm-lock.yaml"], Lockfile(&PNPM)),
    KnownFile(&["bun.lock"], Lockfile(&BUN)),
    KnownFile(&["package.json"], Manifest(manifest::read, Describes::Both)),
    KnownFile(&["package.json"], Requests(manifest::requests, "npm install --package-lock-only")),
    KnownFile(&["bower.json"], Manifest(manifest::read, Describes::Neither)),
    KnownFile(
        &[".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml", "pnpm-workspace.yaml"],
        Settings,
    ),
    KnownFile(&[".package-lock.json"], Record),
    KnownFile(&[".pnpm/lock.yaml"], Companion),
    KnownFile(
        &["package.json5"],
        UnsupportedIf("package.json5", |text| text.contains("ependencies")),
    ),
    KnownFile(
        &["config/importmap.rb"],
        UnsupportedIf("Rails' import maps", |text| text.contains("to: \"http")),
    ),
    KnownFile(&["bun.lockb"], Unsupported("Bun's binary lockfile")),
    KnownFile(&["shrinkwrap.yaml"], Unsupported("this lockfile of pnpm")),
];

impl Ecosystem for Npm {
    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn files(&self) -> &'static [KnownFile] {
        FILES
    }

    fn install_folders(&self, project: &Location, store: &Store) -> Vec<LocationBuf> {
        let usual = [installed::NODE_MODULES, "vendor/", ".yarn/cache/", ".yarn/unplugged/"];
        let keys = installed::MODULES_SETTINGS.into_iter().chain([(".yarnrc.yml", "cacheFolder")]);
        let configured = keys.filter_map(|(file, key)| store.configured_folder(project, file, key));
        usual.into_iter().map(|name| project.child(name)).chain(configured).collect()
    }

    fn copies(&self, tree: Tree, file: &File) -> Vec<PackageCopy> {
        installed::copies(tree, &file.path)
    }

    fn find_cached(&self, lock: &Lock, entry: &LockEntry, machine: &Machine, cached: &mut Cached) {
        if lock.is(&BERRY) {
            return machine.once(cache::BerryCache::locate).find(entry, cached);
        }
        cached.packed_release = Some(cache::packed_release);
        if lock.is(&YARN) {
            machine.once(cache::YarnCache::locate).find(entry, cached);
        }
        // The same tarball serves every client, but each client's own copy comes first.
        if !lock.is(&YARN) || cached.candidates.is_empty() {
            machine.once(cache::NpmCache::locate).find(entry, cached);
        }
    }

    fn fragment(&self, line: &Line) -> Option<LockFragment> {
        fragment::read(line)
    }
}
