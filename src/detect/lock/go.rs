//! Lines of go.sum.

use super::Entry;
use super::line::Line;
use crate::digest::{Algorithm, Hash};
use crate::ecosystem::Ecosystem;

/// `module version h1:digest`
pub fn sum(line: &Line) -> Option<Entry> {
    let mut words = line.body.split(' ');
    let (module, version, written) = (words.next()?, words.next()?, words.next()?);
    let digest = written.strip_prefix("h1:").filter(|digest| !digest.is_empty())?;
    let is_module = module.chars().all(|c| c.is_ascii_alphanumeric() || "-._~/".contains(c));
    let is_version = version.strip_prefix('v')?.starts_with(|c: char| c.is_ascii_digit());
    if !is_module || !is_version || words.next().is_some() {
        return None;
    }
    let hash = Hash { covers_archive: false, ..Hash::base64(written, Algorithm::Sha256, digest) };
    // A `/go.mod` line pins that one file and no code, so it matters only if it is malformed.
    let release = version.strip_suffix("/go.mod");
    (release.is_none() || hash.digest.is_err()).then(|| Entry {
        name: Some(module.into()),
        version: Some(release.unwrap_or(version).into()),
        ..Entry::new(Ecosystem::Go, line, vec![hash])
    })
}
