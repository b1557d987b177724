//! The `.hex` file, in which Mix notes the tarball that it unpacked.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::metadata;
use crate::ecosystem::prelude::*;
use crate::store::SkipReason;

/// A key and its checksum, in Erlang's binary format for terms.
static CHECKSUM: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(inner|outer)_checksumm\x00\x00\x00@([0-9a-fA-F]{64})";
    Regex::new(pattern).expect("the pattern is valid")
});

/// The checksum of the entry's copy, if that copy has the entry's version.
pub fn hash(tree: Tree, entry: &LockEntry) -> Option<(LocationBuf, Hash)> {
    let folder = entry.install_folder.as_ref()?;
    let record = folder.child(".hex");
    let is_binary = tree.is_skipped(&record, &SkipReason::Binary);
    (is_binary || tree.has(&record)).then_some(())?;
    let version = metadata::read(tree.text(&folder.child(metadata::UNPACKED))?).version;
    let bytes = tree.store.bytes(&record).ok().filter(|_| version == entry.version)?;
    let wanted: &[u8] = if entry.hashes.first()?.covers_archive() { b"outer" } else { b"inner" };
    let found = CHECKSUM.captures_iter(&bytes).find(|found| found[1] == *wanted)?;
    let hex = str::from_utf8(&found[2]).ok()?;
    Some((record, Hash::hex(hex, Algorithm::Sha256, hex)))
}
