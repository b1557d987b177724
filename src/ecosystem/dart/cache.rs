//! Pub's cache, and the packages that come with Flutter.

use std::path::Path;

use super::lock::OF_SDK;
use crate::ecosystem::prelude::*;
use crate::role::FileRole;
use crate::store;

#[derive(Default)]
pub struct Cache {
    home: LocationBuf,
    /// The name of each registry's folder.
    registries: Vec<String>,
    /// By commit.
    checkouts: HashMap<String, LocationBuf>,
    flutter: Option<LocationBuf>,
}

impl Cache {
    pub fn locate() -> Self {
        let flutter = variable("FLUTTER_ROOT").or_else(flutter_on_path);
        let home = variable("PUB_CACHE")
            .or_else(|| machine::folder(Some(variable("LOCALAPPDATA")?.child("Pub/Cache"))))
            .or_else(|| in_home(".pub-cache"));
        let Some(home) = home else { return Self { flutter, ..Self::default() } };
        let registries = machine::children(home.child("hosted"));
        let registries = registries.iter().map(|folder| folder.name().into()).collect();
        let checkouts = machine::children(home.child("git")).into_iter();
        let checkouts =
            checkouts.filter_map(|it| Some((it.name().rsplit_once('-')?.1.into(), it.as_folder())));
        Self { checkouts: checkouts.collect(), home, registries, flutter }
    }

    pub fn find(&self, entry: &LockEntry, cached: &mut Cached) {
        match &entry.source {
            PackageSource::Git { commit: Some(commit) } => {
                let Some(checkout) = self.checkouts.get(commit) else { return };
                let is_whole = checkout.join_folder(&entry.edition) == *checkout;
                let folder = is_whole.then(|| checkout.clone());
                let inner = || {
                    checkout.inside(entry.edition.trim_start_matches("./").trim_end_matches('/'))
                };
                offer_part(checkout, folder.or_else(inner), entry, cached);
            }
            PackageSource::Registry if entry.edition == OF_SDK => {
                let Some(flutter) = &self.flutter else { return };
                let mut places = ["packages", "bin/cache/pkg"].into_iter();
                let folder =
                    places.find_map(|it| machine::folder(flutter.child(it).inside(&entry.name)));
                offer_part(flutter, folder, entry, cached);
            }
            PackageSource::Registry => self.find_hosted(entry, cached),
            _ => {}
        }
    }

    /// Pub keeps no archive, only its files and its hash.
    fn find_hosted(&self, entry: &LockEntry, cached: &mut Cached) {
        let release = entry.label("-");
        let own = entry.addresses.first().map(|address| folder_name(&address.url));
        let is_own = |registry: &&String| Some(*registry) == own.as_ref();
        let others = self.registries.iter().filter(|it| !is_own(it));
        for registry in self.registries.iter().filter(is_own).chain(others) {
            let place = |kind: &str, name: &str| self.home.child(kind).child(registry).inside(name);
            let Some(folder) = machine::folder(place("hosted", &release)) else { continue };
            let record = place("hosted-hashes", &format!("{release}.sha256"));
            let hex = record.map(|file| Store::disk().settings(&file)).unwrap_or_default();
            let recorded = Hash::hex(hex.trim(), Algorithm::Sha256, hex.trim());
            // A mirror has a folder of its own, and so has another registry's package of the same name.
            if is_own(&registry) || entry.hashes.iter().all(|it| it.digest == recorded.digest) {
                cached.records.push(("pub's cache", recorded));
                return cached.offer_unpacked(Some(folder), release);
            }
        }
    }
}

/// Pub writes a mark that a file's name cannot hold as `%` and its decimal code.
fn folder_name(url: &str) -> String {
    let place = url.strip_prefix("https://").unwrap_or(url).trim_end_matches('/');
    let is_local = |it: &&str| it.starts_with("localhost") || it.starts_with("127.0.0.1");
    let place = place.strip_prefix("http://").filter(is_local).unwrap_or(place);
    let spelt = |mark: char| match r#"<>:"\/|?*%"#.contains(mark) {
        true => format!("%{}", u32::from(mark)),
        false => mark.into(),
    };
    place.replacen("127.0.0.1", "localhost", 1).chars().map(spelt).collect()
}

/// A package in a larger repository is under the licence at the top, unless it has its own.
fn offer_part(top: &Location, folder: Option<LocationBuf>, entry: &LockEntry, cached: &mut Cached) {
    let Some(folder) = machine::folder(folder) else { return };
    let licenses_in = |folder: &Location| {
        let mut files = machine::children(folder);
        files
            .retain(|it| FileRole::of_name(it.name()) == FileRole::License && machine::is_file(it));
        files
    };
    if licenses_in(&folder).is_empty() {
        cached.inherited_files = licenses_in(top);
    }
    cached.offer_unpacked(Some(folder), entry.label("-"));
}

fn flutter_on_path() -> Option<LocationBuf> {
    let mut programs = machine::variable_list("PATH").into_iter().map(|it| it.child("flutter"));
    let program = programs.find(|program| machine::is_file(program))?;
    let real = LocationBuf::of_path(&store::resolve(Path::new(program.as_str())));
    Some(real.folder().folder().to_owned())
}
