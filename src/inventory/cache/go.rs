//! Go's module cache, and the hash that go.sum records.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use super::{
    Candidate, Certainty, Found, files_below, in_home, inside, relative_to, setting, variable,
    variable_list,
};
use crate::digest::{Algorithm, Digest};
use crate::inventory::lock::{Entry, go};
use crate::walk;

/// Go itself refuses a module that unpacks to more.
const MAX_MODULE_BYTES: u64 = 500 << 20;

pub fn locate() -> Option<PathBuf> {
    let settings = || variable("GOENV").or_else(|| in_home(".config/go/env"));
    let workspace = || {
        variable_list("GOPATH")
            .into_iter()
            .next()
            .or_else(|| setting(settings(), "GOPATH"))
            .or_else(|| in_home("go"))
    };
    let cache = variable("GOMODCACHE").or_else(|| setting(settings(), "GOMODCACHE"));
    cache.or_else(|| Some(workspace()?.join("pkg/mod"))).filter(|cache| cache.is_dir())
}

pub fn find(cache: Option<&Path>, entry: &Entry, found: &mut Found) {
    let (Some(cache), Some(version)) = (cache, &entry.version) else { return };
    let shown = format!("{}@{version}", entry.name);
    let (name, version) = (escaped(&entry.name), escaped(version));
    let download =
        |extension| inside(cache, &format!("cache/download/{name}/@v/{version}.{extension}"));
    found.offer(download("zip"), Some(&format!("{shown}.zip")), Certainty::Certain);
    found.unpacked = inside(cache, &format!("{name}@{version}")).filter(|folder| folder.is_dir());
    let unpacked = found.unpacked.clone();
    found.candidates.extend(unpacked.map(|path| Candidate {
        path,
        shown,
        certainty: Certainty::Certain,
    }));
    let recorded = download("ziphash").and_then(|path| walk::read_text(&path).ok());
    found.records.extend(recorded.map(|hash| ("Go's module cache", go::module_hash(hash.trim()))));
}

/// The cache writes a capital as `!` and its small letter, for file systems that ignore case.
fn escaped(text: &str) -> String {
    let escape = |letter: char| {
        letter.is_ascii_uppercase().then_some('!').into_iter().chain([letter.to_ascii_lowercase()])
    };
    text.chars().flat_map(escape).collect()
}

/// The hash of a sorted list of each file's hash and name. A module's zip and its folder give the same.
pub fn hash(place: &Path, entry: &Entry) -> io::Result<Digest> {
    let mut files = Vec::new();
    if place.is_dir() {
        let module = format!("{}@{}", entry.name, entry.version.as_deref().unwrap_or_default());
        for path in files_below(place) {
            let name = format!("{module}/{}", relative_to(place, &path));
            files.push((name, Algorithm::Sha256.hash(File::open(path)?)?));
        }
    } else {
        let mut zip = zip::ZipArchive::new(BufReader::new(File::open(place)?))?;
        let mut allowance = MAX_MODULE_BYTES;
        for at in 0..zip.len() {
            let member = zip.by_index(at)?;
            let name = String::from_utf8_lossy(member.name_raw()).into_owned();
            let mut bytes = member.take(allowance);
            files.push((name, Algorithm::Sha256.hash(&mut bytes)?));
            allowance = bytes.limit();
        }
    }
    files.sort();
    let list: String =
        files.iter().map(|(name, digest)| format!("{}  {name}\n", digest.hex())).collect();
    Algorithm::Sha256.hash(list.as_bytes())
}
