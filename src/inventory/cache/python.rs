//! The wheels that pip, Pipenv and Poetry keep, and the unpacked ones that uv keeps.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::{Certainty, Found, children, file_name, files_below, inside, user_cache, variable};
use crate::ecosystem::Ecosystem;
use crate::inventory::lock::{self, Entry, Origin, Release};

/// How much of a wheel's end is searched for the name of its metadata folder, which is packed last.
const TAIL_BYTES: u64 = 4096;

const PURE_WHEEL: &str = "-none-any.whl";

pub struct Cache {
    archives: HashMap<Release, Vec<PathBuf>>,
    /// uv's folders, one for each index, that hold a folder for each name.
    uv_indexes: Vec<PathBuf>,
}

impl Cache {
    pub fn locate() -> Self {
        let pip = variable("PIP_CACHE_DIR").or_else(|| user_cache(["pip", "pip", "pip/Cache"]));
        // Pipenv has its pip cache apart.
        let pipenv = variable("PIPENV_CACHE_DIR")
            .or_else(|| user_cache(["pipenv", "pipenv", "pipenv/pipenv/Cache"]));
        let poetry = variable("POETRY_CACHE_DIR")
            .or_else(|| user_cache(["pypoetry", "pypoetry", "pypoetry/Cache"]));
        let links = std::env::var("PIP_FIND_LINKS").unwrap_or_default();
        let named = poetry.iter().flat_map(|cache| files_below(cache.join("artifacts")));
        let mut archives: HashMap<_, Vec<_>> = HashMap::default();
        for path in named.chain(links.split_whitespace().flat_map(children)) {
            if let Some(release) = release_of(file_name(&path)) {
                archives.entry(release).or_default().push(path);
            }
        }
        // pip's cache is keyed by address, which most lockfiles do not have.
        let bodies = pip.iter().chain(&pipenv).flat_map(|cache| files_below(cache.join("http-v2")));
        for path in bodies.filter(|path| file_name(path).ends_with(".body")) {
            if let Some(release) =
                metadata_stem(&path).and_then(|stem| release_of(&format!("{stem}.whl")))
            {
                archives.entry(release).or_default().push(path);
            }
        }
        let uv = variable("UV_CACHE_DIR").or_else(|| user_cache(["uv", "uv", "uv/cache"]));
        let versions = uv
            .into_iter()
            .flat_map(children)
            .filter(|path| file_name(path).starts_with("wheels-v"));
        let uv_indexes =
            versions.flat_map(|wheels| [children(wheels.join("index")), vec![wheels.join("pypi")]]);
        Self { archives, uv_indexes: uv_indexes.flatten().collect() }
    }

    pub fn find(&self, entry: &Entry, found: &mut Found) {
        let (Origin::Registry | Origin::Url, Some(version)) = (&entry.origin, &entry.version)
        else {
            return;
        };
        let release = entry.release(Ecosystem::PyPi);
        for path in self.archives.get(&release).into_iter().flatten() {
            let is_body = file_name(path).ends_with(".body");
            let name = if is_body { wheel_name(path) } else { Some(file_name(path).into()) };
            if let Some(name) = name {
                found.offer(Some(path.clone()), Some(&name), certainty(entry, &name, false));
            }
        }
        if found.candidates.is_empty() {
            let mut wheels = self
                .uv_indexes
                .iter()
                .filter_map(|index| inside(index, &release.1))
                .flat_map(children);
            let prefix = format!("{version}-");
            let link = wheels.find(|wheel| file_name(wheel).starts_with(&prefix) && wheel.is_dir());
            found.unpacked = link.and_then(|link| link.canonicalize().ok());
        }
    }
}

/// A release has many files, and a lock may list only those for some platforms.
pub fn certainty(entry: &Entry, file_name: &str, in_tree: bool) -> Certainty {
    if entry.file_names.iter().any(|listed| listed.eq_ignore_ascii_case(file_name)) {
        if in_tree { Certainty::Certain } else { Certainty::Likely }
    } else if entry.file_names.is_empty() && (in_tree || file_name.ends_with(PURE_WHEEL)) {
        Certainty::Likely
    } else {
        Certainty::Possible
    }
}

fn release_of(file_name: &str) -> Option<Release> {
    let (name, version) = lock::parse_python_file_name(file_name)?;
    Some(lock::release(Ecosystem::PyPi, name, Some(version)))
}

/// `name-version`, if the file is a wheel.
fn metadata_stem(path: &Path) -> Option<String> {
    const ENTRY_HEADER: &[u8] = b"PK\x01\x02";
    const ENTRY_HEADER_BYTES: usize = 46;
    let mut file = File::open(path).ok()?;
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TAIL_BYTES))).ok()?;
    let mut tail = Vec::new();
    file.take(TAIL_BYTES).read_to_end(&mut tail).ok()?;
    let end = memchr::memmem::rfind(&tail, b".dist-info/")?;
    let start = memchr::memmem::rfind(&tail[..end], ENTRY_HEADER)? + ENTRY_HEADER_BYTES;
    String::from_utf8(tail.get(start..end)?.to_vec()).ok()
}

/// The name that a wheel was published under, as far as its own tags tell.
fn wheel_name(path: &Path) -> Option<String> {
    let stem = metadata_stem(path)?;
    let mut zip = zip::ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok()?;
    let mut description = String::new();
    let member = zip.by_name(&format!("{stem}.dist-info/WHEEL")).ok()?;
    member.take(TAIL_BYTES).read_to_string(&mut description).ok()?;
    let tags: Vec<Vec<&str>> = description
        .lines()
        .filter_map(|line| line.strip_prefix("Tag:"))
        .map(|tag| tag.trim().split('-').collect())
        .collect();
    let parts = [0, 1, 2].map(|part| {
        let mut values: Vec<&str> = tags.iter().filter_map(|tag| tag.get(part).copied()).collect();
        values.dedup();
        values.join(".")
    });
    Some(format!("{stem}-{}.whl", parts.join("-")))
}
