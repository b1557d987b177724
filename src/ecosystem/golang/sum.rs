//! The lines of go.sum, and the hash that they record.

use super::Golang;
use crate::ecosystem::prelude::*;

/// Without its go.mod, go.sum shows only that there are dependencies.
pub fn requests(text: &str) -> Requests {
    Ok((!text.trim().is_empty())
        .then(|| Request { scope: Scope::Unknown, ..Request::unnamed(1) })
        .into_iter()
        .collect())
}

/// `module version h1:digest`
pub fn fragment(line: &Line) -> Option<LockFragment> {
    let mut words = line.body.split(' ');
    let (module, version, written) = (words.next()?, words.next()?, words.next()?);
    written.strip_prefix("h1:").filter(|digest| !digest.is_empty())?;
    let is_module = module.chars().all(|c| c.is_ascii_alphanumeric() || "-._~/".contains(c));
    let is_version = version.strip_prefix('v')?.starts_with(|c: char| c.is_ascii_digit());
    if !is_module || !is_version || words.next().is_some() {
        return None;
    }
    let hash = module_hash(written);
    // A `/go.mod` line pins that one file and no code, so it matters only if it is malformed.
    let release = version.strip_suffix("/go.mod");
    (release.is_none() || hash.digest.is_err()).then(|| LockFragment {
        name: Some(module.into()),
        version: Some(release.unwrap_or(version).into()),
        ..LockFragment::new(&Golang, line, vec![hash])
    })
}

pub fn module_hash(written: &str) -> Hash {
    let hash = match written.strip_prefix("h1:") {
        Some(encoded) => Hash::base64(written, Algorithm::Sha256, encoded),
        None => Hash::malformed(written, "it does not start with h1:".into()),
    };
    hash.of(Hashed::Contents)
}

/// The hash of a sorted list of each file's hash and name. A module's zip and its folder give the same.
pub fn hash_module(
    store: &Store,
    place: &Location,
    entry: &LockEntry,
    algorithm: Algorithm,
) -> Result<Digest, Unread> {
    let (folder, prefix) = match place.is_folder() {
        true => (place.to_owned(), entry.label("@") + "/"),
        false => (place.members(), String::new()),
    };
    let files = store.digests(&folder, algorithm)?;
    let lines = files.iter().map(|(name, digest)| format!("{}  {prefix}{name}\n", digest.hex()));
    Ok(algorithm.hash(lines.collect::<String>().as_bytes())?)
}
