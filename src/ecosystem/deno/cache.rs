//! `DENO_DIR`: unpacked packages of npm, and each other module in a file of its own.

use serde::Deserialize;

use super::remote;
use super::vendor::LISTING;
use crate::ecosystem::prelude::*;

/// Deno 2 writes the headers of the response after a module.
const TRAILER: &[u8] = b"\n// denoCacheMetadata=";

pub struct Cache {
    /// A folder for each registry.
    npm: Vec<LocationBuf>,
    /// The folders that have one for each protocol, and in that one for each host.
    modules: Vec<LocationBuf>,
    hosts: Vec<LocationBuf>,
}

/// As much as is needed of what a registry of npm says about a name.
#[derive(Deserialize)]
struct Packument {
    versions: std::collections::HashMap<String, Published>,
}

#[derive(Deserialize)]
struct Published {
    dist: Option<Distribution>,
}

#[derive(Deserialize)]
struct Distribution {
    integrity: Option<String>,
}

impl Cache {
    pub fn locate() -> Self {
        let root = variable("DENO_DIR").or_else(|| machine::user_cache(["deno"; 3]));
        let modules: Vec<_> =
            root.iter().flat_map(|it| [it.child("remote"), it.child("deps")]).collect();
        let hosts = modules
            .iter()
            .flat_map(|it| machine::children(&**it))
            .flat_map(machine::children)
            .collect();
        let npm = root.iter().flat_map(|it| machine::children(it.child("npm"))).collect();
        Self { npm, modules, hosts }
    }

    pub fn find(&self, entry: &LockEntry, cached: &mut Cached) {
        match (&entry.source, entry.ecosystem, &entry.version) {
            (PackageSource::Url, ..) => self.find_remote(entry, cached),
            (_, Some(_), Some(version)) => self.find_npm(entry, version, cached),
            (_, None, Some(version)) => self.find_jsr(entry, version, cached),
            _ => {}
        }
    }

    fn find_npm(&self, entry: &LockEntry, version: &str, cached: &mut Cached) {
        for folder in self.npm.iter().filter_map(|registry| registry.inside(&entry.name)) {
            let Some(unpacked) = machine::folder(folder.inside(version)) else { continue };
            cached.offer_unpacked(Some(unpacked), entry.label("@"));
            let packument =
                serde_json::from_str(&Store::disk().settings(&folder.child("registry.json"))).ok();
            let integrity = packument
                .and_then(|mut it: Packument| it.versions.remove(version)?.dist?.integrity);
            let hashes = Hash::sri_list(&integrity.unwrap_or_default()).into_iter();
            cached
                .records
                .extend(hashes.map(|hash| ("the registry's record in Deno's cache", hash)));
        }
    }

    /// The lockfile's hash is of the release's list of files.
    fn find_jsr(&self, entry: &LockEntry, version: &str, cached: &mut Cached) {
        let (base, shown) = (format!("/{}/{version}", entry.name), entry.label("@"));
        for host in &self.hosts {
            let listing = host.child(&Algorithm::Sha256.hex_of(&format!("{base}{LISTING}")));
            let Ok(bytes) = Store::disk().bytes(&listing) else { continue };
            cached.offer(Some(listing), Some(&shown), Certainty::Likely);
            let root =
                syntax::readable(syntax::json(&String::from_utf8_lossy(without_trailer(&bytes))));
            for path in keys(root.get("manifest")) {
                let file = host.child(&Algorithm::Sha256.hex_of(&format!("{base}{path}")));
                cached.scattered_files.extend(
                    machine::is_file(&file).then(|| (file, path.trim_start_matches('/').into())),
                );
            }
        }
    }

    fn find_remote(&self, entry: &LockEntry, cached: &mut Cached) {
        for (address, _) in remote::modules(entry) {
            let Ok(url) = url::Url::parse(&address.url) else { continue };
            let port = url.port().map(|port| format!("_PORT{port}")).unwrap_or_default();
            let name = Algorithm::Sha256
                .hex_of(&url[url::Position::BeforePath..url::Position::AfterQuery]);
            let place =
                format!("{}/{}{port}/{name}", url.scheme(), url.host_str().unwrap_or_default());
            let mut files = self.modules.iter().filter_map(|folder| folder.inside(&place));
            let Some(file) = files.find(|file| machine::is_file(file)) else { continue };
            let path = address.path().trim_start_matches('/').to_owned();
            // The first one is scanned as the copy itself.
            if !cached.candidates.is_empty() {
                cached.scattered_files.push((file.clone(), path.clone()));
            }
            cached.offer(Some(file), Some(&path), Certainty::Certain);
        }
    }
}

fn without_trailer(bytes: &[u8]) -> &[u8] {
    &bytes[..memchr::memmem::rfind(bytes, TRAILER).unwrap_or(bytes.len())]
}

pub fn hash(
    store: &Store,
    file: &Location,
    entry: &LockEntry,
    algorithm: Algorithm,
) -> Result<Digest, Unread> {
    if entry.hashes.iter().any(|hash| hash.of == Hashed::Archive) {
        return store.digest(file, algorithm);
    }
    Ok(algorithm.hash(without_trailer(&store.bytes(file)?))?)
}
