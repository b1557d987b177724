//! The names, versions and files of a release.

use super::PyPi;
use crate::ecosystem::prelude::*;

pub fn canonical_name(name: &str) -> String {
    let words = name.split(['-', '_', '.']).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

/// PEP 440 takes `1.04.0-RC.1` and `1.4rc1` to be the same version.
pub fn canonical_version(written: &str) -> String {
    let Ok(version) = written.parse::<pep440_rs::Version>() else {
        return written.replace('_', "-");
    };
    let numbers = version.release().to_vec();
    let length = numbers.iter().rposition(|&number| number > 0).unwrap_or(0) + 1;
    version.with_release(&numbers[..length]).to_string()
}

pub fn may_admit(range: &str, version: &str) -> bool {
    let parsed = range.parse::<pep440_rs::VersionSpecifiers>().ok().zip(version.parse().ok());
    parsed.is_none_or(|(range, version)| range.contains(&version))
}

/// The name and version in the name of a wheel or of a source archive.
pub fn parse_file_name(file_name: &str) -> Option<(&str, &str)> {
    if let Some(stem) = file_name.strip_suffix(".whl") {
        let mut parts = stem.split('-');
        return parts.next().zip(parts.next());
    }
    let stem =
        [".tar.gz", ".zip", ".tar.bz2"].iter().find_map(|end| file_name.strip_suffix(end))?;
    // An old archive may have a hyphen in its version too, as in `1.0-rc1`.
    let mut splits = stem.match_indices('-').map(|(at, _)| (&stem[..at], &stem[at + 1..]));
    let is_version = |text: &str| text.starts_with(|first: char| first.is_ascii_digit());
    let last =
        stem.rsplit_once('-').filter(|(_, version)| is_version(version) && version.contains('.'));
    let whole =
        || splits.find(|(_, it)| is_version(it) && it.parse::<pep440_rs::Version>().is_ok());
    last.or_else(whole)
}

/// Adds one file of a release: its `url`, `path`, `file` or `name`, and its `hash` or `hashes`.
pub fn add_file(entry: &mut LockEntry, file: &Node) {
    if let Some(url) = file.get("url").str() {
        entry.add_download(url, |entry, path| {
            parse_file_name(path.name())
                .is_some_and(|(name, version)| !entry.is(&PyPi, name, version))
        });
    }
    let place = ["url", "path", "file", "name"].iter().find_map(|key| file.get(key).str());
    let place = place.and_then(|place| place.split(['?', '#']).next());
    let name = place.map(|place| address::decoded(Location::new(place).name()).into_owned());
    // A file may have hashes of further algorithms, such as BLAKE2, beside one that licit knows.
    let table = file.get("hashes").fields();
    let is_known = |hash: &syntax::Field| Algorithm::any_named(&hash.key).is_some();
    let counting = table.iter().filter(|hash| is_known(hash) || !table.iter().any(is_known));
    let written =
        counting.map(|hash| format!("{}:{}", hash.key, hash.value.str().unwrap_or_default()));
    let written = file.get("hash").str().map(String::from).into_iter().chain(written);
    let hashes = written.filter_map(|hash| Hash::prefixed(&hash));
    entry.hashes.extend(hashes.map(|hash| hash.of(Hashed::File(name.clone()))));
    entry.file_names.extend(name);
}

/// A hash in a list that does not say which of the release's files each is of.
pub fn hash_of_some_file(written: &str) -> Option<Hash> {
    Some(Hash::prefixed(written)?.of(Hashed::File(None)))
}
