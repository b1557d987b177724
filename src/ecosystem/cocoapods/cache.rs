//! The spec repositories and the downloaded pods in the user's home.

use crate::detect::manifest;
use crate::ecosystem::prelude::*;

/// A cached pod's folder ends in so many characters of its podspec's checksum.
const CHECKSUM_IN_NAME: usize = 5;

pub struct Cache {
    repositories: Vec<LocationBuf>,
    pods: Option<LocationBuf>,
}

impl Cache {
    pub fn locate() -> Self {
        let moved = |name| Some(variable("CP_HOME_DIR")?.child(name));
        let repositories = variable("CP_REPOS_DIR")
            .or_else(|| moved("repos"))
            .or_else(|| in_home(".cocoapods/repos"));
        let cache = variable("CP_CACHE_DIR")
            .or_else(|| moved("cache"))
            .or_else(|| in_home("Library/Caches/CocoaPods"));
        let repositories = repositories.map(machine::children).unwrap_or_default();
        Self { repositories, pods: cache.map(|cache| cache.child("Pods")) }
    }

    pub fn find(&self, entry: &LockEntry, cached: &mut Cached) {
        let folder = self.folder_name(entry);
        let in_cache = |name: String| self.pods.as_ref()?.inside(&name);
        cached.offer_unpacked(folder.clone().and_then(in_cache), entry.label("-"));
        let kept = folder.and_then(|folder| in_cache(format!("Specs/{folder}.podspec.json")));
        let podspec = self.locked_podspec(entry).or(kept);
        cached.described_license =
            podspec.and_then(|path| manifest::read(&path, &Store::disk().settings(&path))?.license);
    }

    fn folder_name(&self, entry: &LockEntry) -> Option<String> {
        match &entry.source {
            PackageSource::Registry => {
                let checksum = entry.hashes.first()?.written.get(..CHECKSUM_IN_NAME)?;
                Some(format!("Release/{}-{checksum}", entry.label("/")))
            }
            PackageSource::Git { commit: Some(commit) } => {
                let options = format!("commit={commit}-git={}", entry.addresses.first()?.url);
                let (holder, start) =
                    (format!("External/{}", entry.name), Algorithm::Md5.hex_of(&options));
                let downloads = machine::children(self.pods.as_ref()?.inside(&holder)?);
                let found = downloads.iter().find(|it| it.name().starts_with(&start))?;
                Some(format!("{holder}/{}", found.name()))
            }
            _ => None,
        }
    }

    /// Several repositories may have a pod of this name and version, and the checksum tells which is meant.
    fn locked_podspec(&self, entry: &LockEntry) -> Option<LocationBuf> {
        let checksum = entry.hashes.first()?.digest.as_ref().ok()?;
        let shards: String =
            Algorithm::Md5.hex_of(&entry.name).chars().take(3).flat_map(|it| [it, '/']).collect();
        let holders = [format!("Specs/{shards}"), "Specs/".into(), String::new()];
        let names = holders.iter().flat_map(|holder| {
            ["podspec.json", "podspec"]
                .map(|it| format!("{holder}{}/{}.{it}", entry.label("/"), entry.name))
        });
        let mut files =
            names.flat_map(|name| self.repositories.iter().filter_map(move |it| it.inside(&name)));
        files.find(|file| {
            Store::disk().digest(file, Algorithm::Sha1).is_ok_and(|it| it == *checksum)
        })
    }
}
