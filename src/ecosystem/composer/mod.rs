//! PHP's Composer.

mod fetch;
mod lock;

use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct Composer;

static CONVENTIONS: Conventions = Conventions {
    canonical_name: str::to_lowercase,
    installer_folders: &["vendor/composer/"],
    fetching: Some(&fetch::FETCHING),
    ..Conventions::strict("composer")
};

static LOCK: LockFormat =
    LockFormat::new(lock::read, "composer install --no-scripts", "composer update");

static FILES: &[KnownFile] = &[
    KnownFile(&["composer.lock"], Lockfile(&LOCK)),
    KnownFile(&["composer.json"], Manifest(lock::manifest, Describes::Both)),
    KnownFile(&["composer.json"], Requests(lock::requests, "composer update --no-install")),
    KnownFile(&["composer/installed.json"], Record),
];

/// Where a project with this composer.json has its packages installed.
fn vendor_folder(project: &Location, manifest: &str) -> LocationBuf {
    let configured = machine::value_of(manifest, "vendor-dir").map(|it| it.replace("\\/", "/"));
    configured.and_then(|it| project.subfolder(&it)).unwrap_or_else(|| project.child("vendor/"))
}

struct Cache(Option<LocationBuf>);

impl Cache {
    fn locate() -> Self {
        let home = variable("COMPOSER_HOME");
        let settings = home.as_ref().map(|home| home.child("config.json"));
        let settings = settings
            .or_else(|| machine::user_settings("composer/config.json"))
            .or_else(|| in_home(".composer/config.json"));
        let cache = variable("COMPOSER_CACHE_DIR")
            .or_else(|| setting(settings.clone(), "cache-dir"))
            .or_else(|| Some(home?.child("cache")))
            .or_else(|| machine::user_cache(["composer", "composer", "Composer"]))
            .or_else(|| in_home(".composer/cache"));
        Self(setting(settings, "cache-files-dir").or_else(|| Some(cache?.child("files"))))
    }
}

impl Ecosystem for Composer {
    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn files(&self) -> &'static [KnownFile] {
        FILES
    }

    fn install_folders(&self, project: &Location, store: &Store) -> Vec<LocationBuf> {
        vec![vendor_folder(
            project,
            &store.text_within(project, "composer.json").unwrap_or_default(),
        )]
    }

    fn copies(&self, tree: Tree, File { path, .. }: &File) -> Vec<PackageCopy> {
        let is_installed_for = |project: &Location| {
            let folder =
                tree.text(&project.child("composer.json")).map(|it| vendor_folder(project, it));
            folder.is_some() && folder.as_deref() == path.ancestors().nth(2)
        };
        let is_copy = path.name() == "composer.json"
            && (tree.layout(path).name_above(2) == "vendor"
                || path.ancestors().skip(3).any(is_installed_for));
        let name = || format!("{}/{}", path.name_above(1), path.name_above(0));
        is_copy
            .then(|| PackageCopy::at(&Composer, path.folder()).called(&name(), None))
            .into_iter()
            .collect()
    }

    fn find_cached(&self, _: &Lock, entry: &LockEntry, machine: &Machine, cached: &mut Cached) {
        if let (Some(files), Some(address)) =
            (&machine.once(Cache::locate).0, entry.addresses.first())
        {
            let zip = files.inside(&format!(
                "{}/{}.zip",
                entry.name,
                Algorithm::Sha1.hex_of(&address.url)
            ));
            cached.offer(
                zip,
                Some(&(entry.label("-").replace('/', "-") + ".zip")),
                Certainty::Certain,
            );
        }
    }

    fn fragment(&self, _: &Line) -> Option<LockFragment> {
        None
    }
}
