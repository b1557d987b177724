//! Entries of Cargo.lock.

use super::Cargo;
use crate::ecosystem::model::fragment::is_hex;
use crate::ecosystem::prelude::*;

const HEADER: &str = "[[package]]";

pub fn read(line: &Line) -> Option<LockFragment> {
    match line.field() {
        ("checksum", value) if !line.body.starts_with("checksum:") => checksum(line, value),
        ("\"checksum", _) => metadata(line),
        _ => None,
    }
}

fn entry(line: &Line, digest: &str) -> LockFragment {
    LockFragment::new(&Cargo, line, vec![Hash::hex(digest, Algorithm::Sha256, digest)])
}

/// The address in `registry+URL` or `sparse+URL`.
fn registry(source: &str) -> Option<String> {
    source.strip_prefix("registry+").or(source.strip_prefix("sparse+")).map(Into::into)
}

fn checksum(line: &Line, value: &str) -> Option<LockFragment> {
    let digest =
        Some(unquoted(value)).filter(|digest| value.starts_with('"') && !digest.is_empty())?;
    let mut above = line.above().peekable();
    // Cargo writes these right before the checksum, always in this order.
    let [source, version, name] =
        ["source", "version", "name"].map(|key| above.next_if(|line| line.field().0 == key));
    let has_header = above.next().is_some_and(|line| line.body == HEADER);
    let text = |line: Line| unquoted(line.field().1).to_owned();
    let source = source.and_then(|line| registry(&text(line)));
    let is_entry = source.is_some()
        || has_header && name.is_some() && version.is_some()
        || is_hex(digest) && stands_alone(line, digest);
    is_entry.then(|| LockFragment {
        name: name.map(text),
        version: version.map(text),
        source,
        line: name.unwrap_or(*line).number,
        ..entry(line, digest)
    })
}

/// With nothing above it, only what follows tells the line from an assignment in ordinary code.
fn stands_alone(line: &Line, digest: &str) -> bool {
    let mut below = line.below();
    match below.next() {
        Some(next) if next.body == "dependencies = [" => true,
        Some(next) if !next.is_blank() => false,
        _ if below.next().is_some_and(|next| next.body == HEADER) => true,
        _ => digest.len() == 64 && line.follows_a_cut() && line.body.ends_with('"'),
    }
}

/// The first format's `"checksum name version (source)" = "digest"`.
fn metadata(line: &Line) -> Option<LockFragment> {
    let (key, digest) = line.body.strip_prefix("\"checksum ")?.split_once(")\" = ")?;
    let (name, rest) = key.split_once(' ')?;
    let (version, source) = rest.split_once(" (")?;
    Some(LockFragment {
        name: Some(name.into()),
        version: Some(version.into()),
        source: Some(registry(source)?),
        ..entry(line, unquoted(digest))
    })
}
