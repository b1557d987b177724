//! Entries of yarn, npm, pnpm and bun.

use super::Npm;
use super::berry::checksum;
use super::pnpm::split_key;
use super::source::{alias_target, split_descriptor, tarball_release};
use crate::ecosystem::model::fragment::is_hex;
use crate::ecosystem::prelude::*;

pub fn read(line: &Line) -> Option<LockFragment> {
    let (key, value) = line.field();
    match (key, line.body.as_bytes().get(key.len())) {
        ("integrity", Some(b' ')) => yarn(line, value),
        ("resolved", Some(b' ')) => yarn_without_integrity(line, value),
        ("\"integrity\"", _) => npm(line, value),
        ("resolution" | "integrity", Some(b':')) => pnpm(line),
        ("checksum", Some(b':')) => berry(line, value),
        _ => value.starts_with("[\"").then(|| bun(line, value))?,
    }
}

/// The fields before a hash that are of its entry, and the line that opens the entry if it is there.
struct Block<'a> {
    fields: Vec<Line<'a>>,
    header: Option<Line<'a>>,
}

impl<'a> Block<'a> {
    /// A key that comes a second time shows that the lines further up are another entry's.
    fn above(hash: &Line<'a>) -> Self {
        let mut block = Self { fields: vec![*hash], header: None };
        for line in hash.above().take_while(|line| !line.is_blank()) {
            let key = line.field().0;
            if line.column < hash.column {
                block.header = Some(line);
                break;
            } else if key == hash.field().0 || line.column == hash.column && block.has(key) {
                break;
            } else if line.column == hash.column && !key.is_empty() {
                block.fields.push(line);
            }
        }
        block
    }

    fn has(&self, key: &str) -> bool {
        self.fields.iter().any(|line| line.field().0 == key)
    }

    fn get(&self, key: &str) -> Option<&'a str> {
        let mut fields = self.fields.iter().map(Line::field);
        fields.find(|(found, _)| unquoted(found) == key).map(|(_, value)| unquoted(value))
    }

    /// The header without its quotes and what ends it, with its line.
    fn key(&self, ending: &str) -> Option<(&'a str, u32)> {
        let header = self.header?;
        Some((unquoted(header.body.strip_suffix(ending)?.trim_end()), header.number))
    }
}

/// Each hash in an integrity value. In a complete entry anything there is one, well formed or not.
fn integrity(value: &str, is_in_entry: bool) -> Option<Vec<Hash>> {
    let looks_like_one = |hash: &str| {
        let (algorithm, digest) = hash.split_once('-').unwrap_or_default();
        Algorithm::named(algorithm).is_some() && !digest.is_empty()
    };
    let written: Vec<&str> = unquoted(value).split_whitespace().collect();
    let is_hash =
        !written.is_empty() && (is_in_entry || written.iter().all(|it| looks_like_one(it)));
    is_hash.then(|| written.into_iter().map(Hash::sri).collect())
}

/// A cut may leave anything where a descriptor would stand.
fn descriptor(text: &str) -> Option<(&str, &str)> {
    Some(split_descriptor(text))
        .filter(|(name, _)| is_package_name(name) && name.len() < text.len())
}

fn is_package_name(name: &str) -> bool {
    let is_part = |part: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "-._~".contains(c))
    };
    match name.strip_prefix('@').and_then(|scoped| scoped.split_once('/')) {
        Some((scope, name)) => is_part(scope) && is_part(name),
        None => is_part(name),
    }
}

fn plain_version(version: &str) -> Option<String> {
    version.starts_with(|c: char| c.is_ascii_digit()).then(|| version.into())
}

/// Records the address. A registry's tarball also names a package whose header was cut off.
fn with_source(mut entry: LockFragment, url: Option<&str>) -> LockFragment {
    entry.source = url.map(Into::into);
    let named = url.and_then(|url| tarball_release(&Address::new(url, Purpose::Download).path()));
    let named = named.filter(|(_, version)| plain_version(version).is_some());
    // On the first line, the cut may have taken the start of the name.
    let completes = |(name, _): &(String, String)| {
        entry.name.as_ref().is_none_or(|shown| entry.line == 1 && name.ends_with(shown))
    };
    if let Some((name, version)) = named.filter(completes) {
        entry.name = Some(name);
        entry.version.get_or_insert(version);
    }
    entry
}

fn yarn(line: &Line, value: &str) -> Option<LockFragment> {
    let block = Block::above(line);
    let hashes = integrity(value, block.has("version") && block.has("resolved"))?;
    Some(yarn_entry(line, &block, hashes))
}

/// Before yarn 1.10, the only hash was the SHA-1 at the end of the address.
fn yarn_without_integrity(line: &Line, value: &str) -> Option<LockFragment> {
    let (_, sha1) = unquoted(value).split_once(".tgz#")?;
    // If the text is cut here, a stronger hash may have followed.
    let mut below = line.below();
    let next = below.next()?;
    let opens_entry = |line: Line| line.body.ends_with(':') && line.body.contains('@');
    let is_whole = matches!(next.body, "dependencies:" | "optionalDependencies:")
        || next.is_blank() && below.next().is_some_and(opens_entry);
    let hashes = vec![Hash::hex(sha1, Algorithm::Sha1, sha1)];
    is_whole.then(|| yarn_entry(line, &Block::above(line), hashes))
}

fn yarn_entry(line: &Line, block: &Block, hashes: Vec<Hash>) -> LockFragment {
    let mut entry = LockFragment::new(&Npm, line, hashes);
    entry.version = block.get("version").map(Into::into);
    // Yarn writes the version first, so a header without one is not this entry's.
    let header = block.key(":").filter(|_| entry.version.is_some());
    if let Some(((name, range), number)) = header.and_then(|(key, at)| Some((descriptor(key)?, at)))
    {
        entry.name = Some(alias_target(range).map_or(name, |(target, _)| target).into());
        entry.line = number;
    }
    with_source(entry, block.get("resolved"))
}

fn berry(line: &Line, value: &str) -> Option<LockFragment> {
    let written = unquoted(value);
    let (cache_key, digest) = written.split_once('/').unwrap_or(("", written));
    let block = Block::above(line);
    let package = block.get("resolution").and_then(descriptor);
    let is_followed = |next: Line| matches!(next.field().0, "languageName" | "conditions");
    let has_shape = is_hex(cache_key) && cache_key.len() <= 4 && digest.len() >= 32
        || digest.len() == 128 && line.follows_a_cut() && line.below().next().is_none();
    let is_entry = package.is_some()
        || is_hex(digest) && (has_shape || line.below().next().is_some_and(is_followed));
    if !is_entry {
        return None;
    }
    let mut entry = LockFragment::new(&Npm, line, vec![checksum(written)]);
    if let Some((name, reference)) = package {
        let resolved = reference.strip_prefix("npm:").and_then(|rest| rest.split("::").next());
        entry.name = Some(name.into());
        entry.version = block.get("version").or(resolved).map(Into::into);
        entry.line = block.key(":").map_or(line.number, |(_, number)| number);
    }
    Some(entry)
}

fn npm(line: &Line, value: &str) -> Option<LockFragment> {
    if !value.starts_with('"') {
        return None;
    }
    let mut block = Block::above(line);
    let is_sibling =
        |next: &Line| next.column == line.column && !next.body.contains("\"integrity\"");
    let after: Vec<Line> = line.below().take_while(is_sibling).collect();
    let header = block.key("{").filter(|_| block.header.is_some_and(|it| it.body.contains("\":")));
    if header.is_some() {
        block.fields.extend(&after);
    }
    // A script or a style sheet with its subresource hash.
    let is_resource = |it: &Line| matches!(unquoted(it.field().0), "src" | "href" | "url" | "file");
    if block.fields.iter().chain(&after).any(is_resource) {
        return None;
    }
    let version = block.get("version");
    let hashes = integrity(value, version.is_some() && header.is_some())?;
    let is_npms_kind =
        |hash: &Hash| ["sha512-", "sha1-"].iter().any(|it| hash.written.starts_with(it));
    let was_cut_off = block.header.is_none_or(|header| !header.body.ends_with('{'));
    if version.is_none()
        && !(was_cut_off && (block.get("resolved").is_some() || hashes.iter().any(is_npms_kind)))
    {
        return None;
    }
    let mut entry = LockFragment::new(&Npm, line, hashes);
    let alias = version.and_then(alias_target);
    let key = header.and_then(|(key, _)| key.rsplit("node_modules/").next());
    let name = alias.map(|(name, _)| name).or(block.get("name")).or(key);
    entry.name = name.filter(|name| is_package_name(name)).map(Into::into);
    entry.version = alias.map(|(_, version)| version).or(version).and_then(plain_version);
    entry.line = header.map_or(line.number, |(_, number)| number);
    Some(with_source(entry, block.get("resolved")))
}

/// `resolution: {integrity: …}`, or the same over two lines as early versions wrote it.
fn pnpm(line: &Line) -> Option<LockFragment> {
    let resolution = match line.field().0 {
        "resolution" => *line,
        _ => line.above().next().filter(|above| above.body == "resolution:")?,
    };
    let value = |key: &str| line.body.split_once(key)?.1.split([',', '}']).next().map(str::trim);
    let block = Block::above(&resolution);
    let package = block.key(":").and_then(|(key, number)| Some((pnpm_key(key)?, number)));
    let hashes = integrity(value("integrity:")?, package.is_some())?;
    let mut entry = LockFragment::new(&Npm, line, hashes);
    if let Some(((name, version), number)) = package {
        (entry.name, entry.version, entry.line) =
            (Some(name.into()), plain_version(version), number);
    }
    Some(with_source(entry, value("tarball:").map(unquoted)))
}

/// A fragment does not show the format's version, so the key's shape has to tell.
fn pnpm_key(key: &str) -> Option<(&str, &str)> {
    let is_sound = |(name, version): &(&str, &str)| is_package_name(name) && !version.is_empty();
    let old = Some(split_key(key, true)).filter(|(_, version)| plain_version(version).is_some());
    old.filter(is_sound).or(Some(split_key(key, false)).filter(is_sound))
}

/// `"key": ["name@version", "registry", {edges}, "sha512-…"],`
fn bun(line: &Line, tuple: &str) -> Option<LockFragment> {
    let (name, version) = descriptor(unquoted(tuple.strip_prefix('[')?))?;
    let hashes = integrity(tuple.rsplit_once("}, ")?.1, false)?;
    let entry = LockFragment::new(&Npm, line, hashes);
    Some(LockFragment { name: Some(name.into()), version: plain_version(version), ..entry })
}
