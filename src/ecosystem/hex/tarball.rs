//! A release's tarball and its two checksums. The outer one is of the file, and the older inner one of its members.

use std::io::Read;

use super::metadata;
use crate::ecosystem::prelude::*;

pub fn checksums(outer: Option<&str>, inner: Option<&str>) -> Vec<Hash> {
    let hash = |hex| Hash::hex(hex, Algorithm::Sha256, hex);
    outer.map(hash).into_iter().chain(inner.map(|hex| hash(hex).of(Hashed::Contents))).collect()
}

/// Hex demands that both checksums agree, so this gives one that does not if there is any.
pub fn hash(
    store: &Store,
    tarball: &Location,
    entry: &LockEntry,
    algorithm: Algorithm,
) -> Result<Digest, Unread> {
    let mut actual = Err(Unread("its entry has no checksum".into()));
    for hash in &entry.hashes {
        actual = match hash.of {
            Hashed::Contents => inner_checksum(store, tarball, algorithm),
            _ => store.digest(tarball, algorithm),
        };
        if actual.as_ref().ok() != hash.digest.as_ref().ok() {
            break;
        }
    }
    actual
}

fn inner_checksum(
    store: &Store,
    tarball: &Location,
    algorithm: Algorithm,
) -> Result<Digest, Unread> {
    let member = |name| store.bytes(&tarball.members().child(name));
    let (version, metadata, contents) =
        (member("VERSION")?, member(metadata::PACKED)?, member("contents.tar.gz")?);
    Ok(algorithm.hash(version.as_slice().chain(metadata.as_slice()).chain(contents.as_slice()))?)
}

pub fn release(store: &Store, tarball: &Location) -> Result<Option<(String, String)>, Unread> {
    let text = store.first_member(tarball, |member| member.as_str() == metadata::PACKED)?;
    Ok(text.map(|text| metadata::read(&text)).and_then(|it| it.name.zip(it.version)))
}
