//! The caches of npm and of both yarns.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use foldhash::HashMap;

use super::{
    Certainty, Found, children, file_name, files_below, in_home, inside, setting, user_cache,
    variable,
};
use crate::digest::{self, Algorithm, Digest, Hash};
use crate::inventory::address::{Address, Purpose};
use crate::inventory::lock::{Entry, Origin};
use crate::inventory::source;
use crate::{syntax, walk};

const REQUEST_KEY: &str = "make-fetch-happen:request-cache:";

/// No package.json is anywhere near this long.
const MAX_MANIFEST_BYTES: u64 = 4 << 20;

/// How far into an archive its package.json is looked for.
const MAX_UNPACKED_BYTES: u64 = 1 << 30;

/// The digits that yarn berry keeps of a hash in the name of a file.
const BERRY_DIGITS: usize = 10;

pub struct NpmCache {
    folder: Option<PathBuf>,
    /// The integrity of each cached release, by name and version.
    releases: OnceLock<HashMap<(String, String), Vec<String>>>,
}

impl NpmCache {
    pub fn locate() -> Self {
        let folder = variable("npm_config_cache")
            .or_else(|| variable("NPM_CONFIG_CACHE"))
            .or_else(|| setting(in_home(".npmrc"), "cache"))
            .or_else(|| variable("LOCALAPPDATA").map(|data| data.join("npm-cache")))
            .or_else(|| in_home(".npm"));
        let folder = folder.map(|folder| folder.join("_cacache")).filter(|folder| folder.is_dir());
        Self { folder, releases: OnceLock::new() }
    }

    pub fn find(&self, entry: &Entry, found: &mut Found) {
        let Some(folder) = &self.folder else { return };
        let shown = tarball_name(entry);
        let content = |digest: &Digest| {
            sharded(&folder.join("content-v2").join(digest.algorithm.name()), &digest.hex())
        };
        let by_hash =
            digest::strongest(&entry.hashes).into_iter().map(content).find(|path| path.is_file());
        if by_hash.is_some() {
            return found.offer(by_hash, Some(&shown), Certainty::Certain);
        }
        // A swapped hash leads to no content, but the index says what was really fetched.
        let recorded = match (entry.addresses.first(), &entry.version) {
            (Some(address), _) => {
                let key =
                    format!("{REQUEST_KEY}{}", address.url.split('#').next().unwrap_or_default());
                let bucket = sharded(&folder.join("index-v5"), &Algorithm::Sha256.hex_of(&key));
                last_record(&bucket).map(|(_, integrity)| integrity).into_iter().collect()
            }
            (None, Some(version)) if entry.origin == Origin::Registry => {
                let releases = self.releases.get_or_init(|| read_index(folder));
                releases.get(&(entry.name.clone(), version.clone())).cloned().unwrap_or_default()
            }
            _ => Vec::new(),
        };
        for hash in recorded.iter().flat_map(|integrity| Hash::sri_list(integrity)) {
            found.offer(hash.digest.as_ref().ok().map(content), Some(&shown), Certainty::Likely);
            found.records.push(("the index of npm's cache", hash));
        }
    }
}

fn tarball_name(entry: &Entry) -> String {
    let name = entry.name.trim_start_matches('@').replace('/', "-");
    format!("{name}-{}.tgz", entry.version.as_deref().unwrap_or_default())
}

fn sharded(folder: &Path, hex: &str) -> PathBuf {
    folder.join(&hex[..2]).join(&hex[2..4]).join(&hex[4..])
}

/// The address and integrity in a bucket of the index. Later lines replace earlier ones.
fn last_record(bucket: &Path) -> Option<(String, String)> {
    let text = walk::read_text(bucket).ok()?;
    let record: serde_json::Value =
        serde_json::from_str(text.lines().last()?.split_once('\t')?.1).ok()?;
    let url = record["key"].as_str()?.strip_prefix(REQUEST_KEY)?;
    Some((url.into(), record["integrity"].as_str()?.into()))
}

/// Without an address there is no key to look up, so the whole index is read.
fn read_index(folder: &Path) -> HashMap<(String, String), Vec<String>> {
    let mut releases: HashMap<_, Vec<_>> = HashMap::default();
    for (url, integrity) in
        files_below(folder.join("index-v5")).filter_map(|bucket| last_record(&bucket))
    {
        if let Some(release) = source::npm_release(&Address::new(&url, Purpose::Download).path()) {
            releases.entry(release).or_default().push(integrity);
        }
    }
    releases
}

/// The name and version in the package.json of an npm tarball.
pub fn packed_release(tarball: &Path) -> Option<(String, String)> {
    let unpacked = flate2::read::GzDecoder::new(std::fs::File::open(tarball).ok()?);
    let mut archive = tar::Archive::new(unpacked.take(MAX_UNPACKED_BYTES));
    let is_manifest =
        |path: &[u8]| path.splitn(2, |&byte| byte == b'/').nth(1) == Some(b"package.json");
    let member = archive
        .entries()
        .ok()?
        .map_while(Result::ok)
        .find(|member| is_manifest(&member.path_bytes()))?;
    let mut bytes = Vec::new();
    member.take(MAX_MANIFEST_BYTES).read_to_end(&mut bytes).ok()?;
    let manifest = syntax::json(&walk::decode_text(&bytes)).ok()?;
    Some((manifest.get("name").str()?.into(), manifest.get("version").str()?.into()))
}

/// The places in a cache, by their name without the hashes at its end.
pub type Listing = HashMap<String, Vec<PathBuf>>;

fn list(folders: impl Iterator<Item = PathBuf>, slug: fn(&str) -> Option<&str>) -> Listing {
    let mut listing = Listing::default();
    for path in folders.flat_map(children) {
        if let Some(slug) = slug(file_name(&path)) {
            listing.entry(slug.into()).or_default().push(path);
        }
    }
    listing
}

pub fn list_yarn() -> Listing {
    let folder =
        variable("YARN_CACHE_FOLDER").or_else(|| user_cache(["yarn", "Yarn", "Yarn/Cache"]));
    list(folder.into_iter().map(|folder| folder.join("v6")), |name| {
        let name = name.strip_prefix("npm-")?.trim_end_matches("-integrity");
        let hashed =
            name.rsplit_once('-').filter(|(_, sha1)| crate::inventory::address::is_commit(sha1));
        Some(hashed.map_or(name, |(slug, _)| slug))
    })
}

pub fn find_yarn_tarballs(listing: &Listing, entry: &Entry, found: &mut Found) {
    let Some(version) = &entry.version else { return };
    let certainty =
        if entry.origin == Origin::Registry { Certainty::Likely } else { Certainty::Possible };
    for name in entry.aliases.iter().chain([&entry.name]) {
        for folder in
            listing.get(&format!("{}-{version}", name.replace('/', "-"))).into_iter().flatten()
        {
            let tarball = inside(folder, &format!("node_modules/{name}/.yarn-tarball.tgz"));
            found.offer(tarball, Some(&tarball_name(entry)), certainty);
        }
    }
}

pub fn list_berry() -> Listing {
    let global = [
        variable("YARN_GLOBAL_FOLDER"),
        variable("XDG_DATA_HOME").map(|data| data.join("yarn/berry")),
        variable("LOCALAPPDATA").map(|data| data.join("Yarn/Berry")),
        in_home(".yarn/berry"),
    ];
    let global = global.into_iter().flatten().map(|folder| folder.join("cache"));
    list(variable("YARN_CACHE_FOLDER").into_iter().chain(global), |name| {
        Some(split_berry_name(name)?.0)
    })
}

/// A zip is called `slug-locator-suffix.zip`, where the suffix is a cache key or the start of the checksum.
fn split_berry_name(name: &str) -> Option<(&str, &str)> {
    let (rest, suffix) = name.strip_suffix(".zip")?.rsplit_once('-')?;
    Some((rest.rsplit_once('-')?.0, suffix))
}

fn berry_slug(entry: &Entry) -> String {
    let name = entry.name.replace('/', "-");
    match (&entry.variant, &entry.origin) {
        (Some(protocol), _) => format!("{name}-{protocol}"),
        (None, Origin::Registry) => {
            format!("{name}-npm-{}", entry.version.as_deref().unwrap_or_default())
        }
        (None, Origin::Archive(_)) => format!("{name}-file"),
        (None, _) => format!("{name}-https"),
    }
}

/// `None` if the zip is another entry's.
pub fn berry_certainty(entry: &Entry, zip_name: &str) -> Option<Certainty> {
    let (_, suffix) = split_berry_name(zip_name).filter(|(slug, _)| *slug == berry_slug(entry))?;
    // Each cache key stands for another way to pack the zip, and so for other bytes.
    let key =
        entry.hashes.first().and_then(|hash| hash.written.split_once('/')).map(|(key, _)| key);
    let is_same_packing = suffix.len() == BERRY_DIGITS || key == Some(suffix);
    let names_version = entry.variant.is_none() && entry.origin == Origin::Registry;
    Some(if is_same_packing && names_version { Certainty::Likely } else { Certainty::Possible })
}

pub fn find_berry_zips(listing: &Listing, entry: &Entry, found: &mut Found) {
    for zip in listing.get(&berry_slug(entry)).into_iter().flatten() {
        if let Some(certainty) = berry_certainty(entry, file_name(zip)) {
            found.offer(Some(zip.clone()), None, certainty);
        }
    }
}
