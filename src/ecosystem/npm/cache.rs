//! The caches of npm and of both yarns.

use std::sync::OnceLock;

use super::source::tarball_release;
use crate::digest;
use crate::ecosystem::prelude::*;

const REQUEST_KEY: &str = "make-fetch-happen:request-cache:";

/// The digits that yarn berry keeps of a hash in the name of a file.
const BERRY_DIGITS: usize = 10;

pub struct NpmCache {
    folder: Option<LocationBuf>,
    /// The integrity of each cached release, by name and version.
    releases: OnceLock<HashMap<(String, String), Vec<String>>>,
}

impl NpmCache {
    pub fn locate() -> Self {
        let either_case = |name: &str| variable(name).or_else(|| variable(&name.to_uppercase()));
        let settings = || either_case("npm_config_userconfig").or_else(|| in_home(".npmrc"));
        let folder = either_case("npm_config_cache")
            .or_else(|| setting(settings(), "cache"))
            .or_else(|| variable("LOCALAPPDATA").map(|data| data.child("npm-cache")))
            .or_else(|| in_home(".npm"));
        let folder = machine::folder(folder.map(|folder| folder.child("_cacache")));
        Self { folder, releases: OnceLock::new() }
    }

    pub fn find(&self, entry: &LockEntry, cached: &mut Cached) {
        let Some(folder) = &self.folder else { return };
        let shown = tarball_name(entry);
        let content = |digest: &Digest| {
            sharded(&folder.child("content-v2").child(digest.algorithm.name()), &digest.hex())
        };
        let by_hash = digest::strongest(&entry.hashes)
            .into_iter()
            .map(content)
            .find(|path| machine::is_file(path));
        let fetched = entry.addresses.first().and_then(|address| {
            let key = format!("{REQUEST_KEY}{}", address.url.split('#').next().unwrap_or_default());
            Some(
                last_record(&sharded(&folder.child("index-v5"), &Algorithm::Sha256.hex_of(&key)))?
                    .1,
            )
        });
        let recorded: Vec<_> = match (entry.addresses.first(), &entry.version) {
            (Some(_), _) => fetched.into_iter().collect(),
            (None, Some(version)) if entry.source == PackageSource::Registry => {
                let releases = self.releases.get_or_init(|| read_index(folder));
                releases.get(&(entry.name.clone(), version.clone())).cloned().unwrap_or_default()
            }
            _ => Vec::new(),
        };
        let recorded = recorded.iter().flat_map(|integrity| Hash::sri_list(integrity));
        if by_hash.is_some() {
            cached.came_from_address =
                recorded.filter_map(|it| it.digest.ok()).any(|it| Some(content(&it)) == by_hash);
            cached.offer(by_hash, Some(&shown), Certainty::Certain);
            return;
        }
        // A swapped hash leads to no content, but the index says what was really fetched.
        for hash in recorded {
            cached.offer(hash.digest.as_ref().ok().map(content), Some(&shown), Certainty::Likely);
            cached.records.push(("the index of npm's cache", hash));
        }
    }
}

fn tarball_name(entry: &LockEntry) -> String {
    let name = entry.name.trim_start_matches('@').replace('/', "-");
    format!("{name}-{}.tgz", entry.version.as_deref().unwrap_or_default())
}

fn sharded(folder: &Location, hex: &str) -> LocationBuf {
    folder.child(&hex[..2]).child(&hex[2..4]).child(&hex[4..])
}

/// The address and integrity in a bucket of the index. Later lines replace earlier ones.
fn last_record(bucket: &Location) -> Option<(String, String)> {
    let text = Store::disk().settings(bucket);
    let record: serde_json::Value =
        serde_json::from_str(text.lines().last()?.split_once('\t')?.1).ok()?;
    let url = record["key"].as_str()?.strip_prefix(REQUEST_KEY)?;
    Some((url.into(), record["integrity"].as_str()?.into()))
}

/// Without an address there is no key to look up, so the whole index is read.
fn read_index(folder: &Location) -> HashMap<(String, String), Vec<String>> {
    let mut releases: HashMap<_, Vec<_>> = HashMap::default();
    for (url, integrity) in machine::files_below(&folder.child("index-v5"))
        .iter()
        .filter_map(|bucket| last_record(bucket))
    {
        if let Some(release) = tarball_release(&Address::new(&url, Purpose::Download).path()) {
            releases.entry(release).or_default().push(integrity);
        }
    }
    releases
}

/// The name and version in the package.json of an npm tarball.
pub fn packed_release(
    store: &Store,
    tarball: &Location,
) -> Result<Option<(String, String)>, Unread> {
    let text = store.first_member(tarball, |it| it.depth() == 1 && it.name() == "package.json")?;
    let manifest = syntax::readable(syntax::json(&text.unwrap_or_default()));
    let field = |key| manifest.get(key).str().map(String::from);
    Ok(field("name").zip(field("version")))
}

/// The places in a cache, by their name without the hashes at its end.
type Listing = HashMap<String, Vec<LocationBuf>>;

fn list(folders: impl Iterator<Item = LocationBuf>, slug: fn(&str) -> Option<&str>) -> Listing {
    let mut listing = Listing::default();
    for place in folders.flat_map(machine::children) {
        if let Some(slug) = slug(place.name()) {
            listing.entry(slug.into()).or_default().push(place);
        }
    }
    listing
}

pub struct YarnCache(Listing);

impl YarnCache {
    pub fn locate() -> Self {
        let folder = variable("YARN_CACHE_FOLDER")
            .or_else(|| setting(in_home(".yarnrc"), "cache-folder"))
            .or_else(|| machine::user_cache(["yarn", "Yarn", "Yarn/Cache"]));
        Self(list(folder.into_iter().map(|folder| folder.child("v6")), |name| {
            let name = name.strip_prefix("npm-")?.trim_end_matches("-integrity");
            let hashed = name.rsplit_once('-').filter(|(_, sha1)| address::is_commit(sha1));
            Some(hashed.map_or(name, |(slug, _)| slug))
        }))
    }

    pub fn find(&self, entry: &LockEntry, cached: &mut Cached) {
        let Some(version) = &entry.version else { return };
        let certainty = if entry.source == PackageSource::Registry {
            Certainty::Likely
        } else {
            Certainty::Possible
        };
        for name in entry.aliases.iter().chain([&entry.name]) {
            for folder in
                self.0.get(&format!("{}-{version}", name.replace('/', "-"))).into_iter().flatten()
            {
                let tarball = folder.inside(&format!("node_modules/{name}/.yarn-tarball.tgz"));
                cached.offer(tarball, Some(&tarball_name(entry)), certainty);
            }
        }
    }
}

pub struct BerryCache(Listing);

impl BerryCache {
    pub fn locate() -> Self {
        let configured =
            |name, key| variable(name).or_else(|| setting(in_home(".yarnrc.yml"), key));
        let global = [
            configured("YARN_GLOBAL_FOLDER", "globalFolder"),
            machine::user_data(["yarn/berry", "yarn/berry", "Yarn/Berry"]),
            in_home(".yarn/berry"),
        ];
        let global = global.into_iter().flatten().map(|folder| folder.child("cache"));
        let folders = configured("YARN_CACHE_FOLDER", "cacheFolder").into_iter().chain(global);
        Self(list(folders, |name| Some(split_berry_name(name)?.0)))
    }

    pub fn find(&self, entry: &LockEntry, cached: &mut Cached) {
        for zip in self.0.get(&berry_slug(entry)).into_iter().flatten() {
            if let Some(certainty) = berry_certainty(entry, zip.name()) {
                cached.offer(Some(zip.clone()), None, certainty);
            }
        }
    }
}

/// A zip is called `slug-locator-suffix.zip`, where the suffix is a cache key or the start of the checksum.
fn split_berry_name(name: &str) -> Option<(&str, &str)> {
    let (rest, suffix) = name.strip_suffix(".zip")?.rsplit_once('-')?;
    Some((rest.rsplit_once('-')?.0, suffix))
}

fn berry_slug(entry: &LockEntry) -> String {
    let name = entry.name.replace('/', "-");
    match &entry.source {
        _ if entry.is_patched => format!("{name}-patch"),
        PackageSource::Registry => {
            format!("{name}-npm-{}", entry.version.as_deref().unwrap_or_default())
        }
        PackageSource::Archive(_) => format!("{name}-file"),
        _ => format!("{name}-https"),
    }
}

/// `None` if the zip is another entry's.
pub fn berry_certainty(entry: &LockEntry, zip_name: &str) -> Option<Certainty> {
    let (_, suffix) = split_berry_name(zip_name).filter(|(slug, _)| *slug == berry_slug(entry))?;
    // Each cache key stands for another way to pack the zip, and so for other bytes.
    let key = Hashed::Repacked(Some(suffix.into()));
    let is_same_packing =
        suffix.len() == BERRY_DIGITS || entry.hashes.iter().any(|hash| hash.of == key);
    let names_version = !entry.is_patched && entry.source == PackageSource::Registry;
    Some(if is_same_packing && names_version { Certainty::Likely } else { Certainty::Possible })
}
