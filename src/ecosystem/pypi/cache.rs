//! The wheels that pip, Pipenv and Poetry keep, and the unpacked ones that uv keeps.

use super::PyPi;
use super::release::parse_file_name;
use crate::ecosystem::prelude::*;

/// How much of a wheel's end is searched for the name of its metadata folder, which is packed last.
const TAIL_BYTES: u64 = 4096;

const PURE_WHEEL: &str = "-none-any.whl";

pub struct Cache {
    archives: HashMap<Release, Vec<LocationBuf>>,
    /// uv's folders, one for each index, that hold a folder for each name.
    uv_indexes: Vec<LocationBuf>,
}

impl Cache {
    pub fn locate() -> Self {
        let pip_settings = [
            variable("PIP_CONFIG_FILE"),
            machine::user_settings("pip/pip.conf"),
            machine::user_settings("pip/pip.ini"),
            in_home(".pip/pip.conf"),
        ];
        let pip = variable("PIP_CACHE_DIR")
            .or_else(|| pip_settings.into_iter().find_map(|file| setting(file, "cache-dir")))
            .or_else(|| machine::user_cache(["pip", "pip", "pip/Cache"]));
        // Pipenv has its pip cache apart.
        let pipenv = variable("PIPENV_CACHE_DIR")
            .or_else(|| machine::user_cache(["pipenv", "pipenv", "pipenv/pipenv/Cache"]));
        let poetry_settings =
            variable("POETRY_CONFIG_DIR").map(|folder| folder.child("config.toml"));
        let poetry = variable("POETRY_CACHE_DIR")
            .or_else(|| {
                setting(
                    poetry_settings.or_else(|| machine::user_settings("pypoetry/config.toml")),
                    "cache-dir",
                )
            })
            .or_else(|| machine::user_cache(["pypoetry", "pypoetry", "pypoetry/Cache"]));
        let links = std::env::var("PIP_FIND_LINKS").unwrap_or_default();
        let named = poetry.iter().flat_map(|cache| machine::files_below(&cache.child("artifacts")));
        let mut archives: HashMap<_, Vec<_>> = HashMap::default();
        for path in
            named.chain(links.split_whitespace().map(Location::new).flat_map(machine::children))
        {
            if let Some(release) = release_of(path.name()) {
                archives.entry(release).or_default().push(path);
            }
        }
        // pip's cache is keyed by address, which most lockfiles do not have.
        let bodies = pip
            .iter()
            .chain(&pipenv)
            .flat_map(|cache| machine::files_below(&cache.child("http-v2")));
        for path in bodies.filter(|path| path.name().ends_with(".body")) {
            if let Some(release) =
                metadata_stem(&path).and_then(|stem| release_of(&format!("{stem}.whl")))
            {
                archives.entry(release).or_default().push(path);
            }
        }
        let uv_settings =
            variable("UV_CONFIG_FILE").or_else(|| machine::user_settings("uv/uv.toml"));
        let uv = variable("UV_CACHE_DIR")
            .or_else(|| setting(uv_settings, "cache-dir"))
            .or_else(|| machine::user_cache(["uv", "uv", "uv/cache"]));
        let versions = uv
            .into_iter()
            .flat_map(machine::children)
            .filter(|path| path.name().starts_with("wheels-v"));
        let uv_indexes = versions.flat_map(|wheels| {
            [machine::children(wheels.child("index")), vec![wheels.child("pypi")]]
        });
        Self { archives, uv_indexes: uv_indexes.flatten().collect() }
    }

    pub fn find(&self, entry: &LockEntry, cached: &mut Cached) {
        let (PackageSource::Registry | PackageSource::Url, Some(version)) =
            (&entry.source, &entry.version)
        else {
            return;
        };
        let release = release(&entry.name, version);
        for path in self.archives.get(&release).into_iter().flatten() {
            let is_body = path.name().ends_with(".body");
            let name = if is_body { wheel_name(path) } else { Some(path.name().into()) };
            if let Some(name) = name {
                cached.offer(Some(path.clone()), Some(&name), certainty(entry, &name, false));
            }
        }
        if cached.candidates.is_empty() {
            let wheels = self
                .uv_indexes
                .iter()
                .filter_map(|index| index.inside(&release.name))
                .flat_map(machine::children);
            let is_release = |wheel: &LocationBuf| {
                wheel.name().split('-').next().is_some_and(|it| entry.is(&PyPi, &entry.name, it))
            };
            wheels
                .filter(is_release)
                .for_each(|wheel| cached.offer_unpacked(Some(wheel), entry.label("-")));
        }
    }
}

/// A release has many files, and a lock may list only those for some platforms.
pub fn certainty(entry: &LockEntry, file_name: &str, in_tree: bool) -> Certainty {
    if entry.file_names.iter().any(|listed| listed.eq_ignore_ascii_case(file_name)) {
        if in_tree { Certainty::Certain } else { Certainty::Likely }
    } else if entry.file_names.is_empty() && (in_tree || file_name.ends_with(PURE_WHEEL)) {
        Certainty::Likely
    } else {
        Certainty::Possible
    }
}

fn release(name: &str, version: &str) -> Release {
    <dyn Ecosystem>::release(&PyPi, name, Some(version))
}

fn release_of(file_name: &str) -> Option<Release> {
    parse_file_name(file_name).map(|(name, version)| release(name, version))
}

/// `name-version`, if the file is a wheel.
fn metadata_stem(path: &Location) -> Option<String> {
    const ENTRY_HEADER: &[u8] = b"PK\x01\x02";
    const ENTRY_HEADER_BYTES: usize = 46;
    let tail = machine::tail(path, TAIL_BYTES)?;
    let end = memchr::memmem::rfind(&tail, b".dist-info/")?;
    let start = memchr::memmem::rfind(&tail[..end], ENTRY_HEADER)? + ENTRY_HEADER_BYTES;
    String::from_utf8(tail.get(start..end)?.to_vec()).ok()
}

/// The name that a wheel was published under, as far as its own tags tell.
fn wheel_name(path: &Location) -> Option<String> {
    let stem = metadata_stem(path)?;
    let wanted = format!("{stem}.dist-info/WHEEL");
    let description =
        Store::disk().first_member(path, |member| member.as_str() == wanted).ok()??;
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
