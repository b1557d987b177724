//! Entries of yarn, npm, pnpm and bun.

use percent_encoding::percent_decode_str;

use super::line::{Line, unquoted};
use super::{Entry, is_hex};
use crate::digest::{Algorithm, Hash};
use crate::ecosystem::Ecosystem;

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

/// `name@rest`, where the name may start with a scope's `@`.
fn split_descriptor(descriptor: &str) -> Option<(&str, &str)> {
    let at = descriptor.get(1..)?.find('@')? + 1;
    let (name, rest) = (&descriptor[..at], &descriptor[at + 1..]);
    is_package_name(name).then_some((name, rest))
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

/// The package behind the `npm:name@range` of an alias.
fn alias_target(range: &str) -> Option<(&str, &str)> {
    split_descriptor(range.strip_prefix("npm:")?)
}

fn plain_version(version: &str) -> Option<String> {
    version.starts_with(|c: char| c.is_ascii_digit()).then(|| version.into())
}

/// Records the address. A registry's tarball also names a package whose header was cut off.
fn with_source(mut entry: Entry, url: Option<&str>) -> Entry {
    entry.source = url.map(Into::into);
    let named = url.and_then(|url| {
        let url = percent_decode_str(url).decode_utf8_lossy();
        let (package, file) = url.split(['#', '?']).next()?.rsplit_once("/-/")?;
        let (before, name) = package.rsplit_once('/')?;
        let version = file.rsplit('/').next()?.strip_prefix(name)?.strip_prefix('-')?;
        let scope = before.rsplit('/').next().filter(|scope| scope.starts_with('@'));
        let name = scope.map_or(name.into(), |scope| format!("{scope}/{name}"));
        Some((name, plain_version(version.strip_suffix(".tgz")?)?))
    });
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

pub fn yarn(line: &Line, value: &str) -> Option<Entry> {
    let block = Block::above(line);
    let hashes = integrity(value, block.has("version") && block.has("resolved"))?;
    Some(yarn_entry(line, &block, hashes))
}

/// Before yarn 1.10, the only hash was the SHA-1 at the end of the address.
pub fn yarn_without_integrity(line: &Line, value: &str) -> Option<Entry> {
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

fn yarn_entry(line: &Line, block: &Block, hashes: Vec<Hash>) -> Entry {
    let mut entry = Entry::new(Ecosystem::Npm, line, hashes);
    entry.version = block.get("version").map(Into::into);
    // Yarn writes the version first, so a header without one is not this entry's.
    let header = block.key(":").filter(|_| entry.version.is_some());
    if let Some(((name, range), number)) =
        header.and_then(|(key, at)| Some((split_descriptor(key)?, at)))
    {
        entry.name = Some(alias_target(range).map_or(name, |(target, _)| target).into());
        entry.line = number;
    }
    with_source(entry, block.get("resolved"))
}

pub fn berry(line: &Line, value: &str) -> Option<Entry> {
    let written = unquoted(value);
    let (cache_key, digest) = written.split_once('/').unwrap_or(("", written));
    let block = Block::above(line);
    let package = block.get("resolution").and_then(split_descriptor);
    let is_followed = |next: Line| matches!(next.field().0, "languageName" | "conditions");
    let has_shape = is_hex(cache_key) && cache_key.len() <= 4 && digest.len() >= 32
        || digest.len() == 128 && line.follows_a_cut() && line.below().next().is_none();
    let is_entry = package.is_some()
        || is_hex(digest) && (has_shape || line.below().next().is_some_and(is_followed));
    if !is_entry {
        return None;
    }
    let hash = Hash { covers_archive: false, ..Hash::hex(written, Algorithm::Sha512, digest) };
    let mut entry = Entry::new(Ecosystem::Npm, line, vec![hash]);
    if let Some((name, reference)) = package {
        let resolved = reference.strip_prefix("npm:").and_then(|rest| rest.split("::").next());
        entry.name = Some(name.into());
        entry.version = block.get("version").or(resolved).map(Into::into);
        entry.line = block.key(":").map_or(line.number, |(_, number)| number);
    }
    Some(entry)
}

pub fn npm(line: &Line, value: &str) -> Option<Entry> {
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
    let mut entry = Entry::new(Ecosystem::Npm, line, hashes);
    let alias = version.and_then(alias_target);
    let key = header.and_then(|(key, _)| key.rsplit("node_modules/").next());
    let name = alias.map(|(name, _)| name).or(block.get("name")).or(key);
    entry.name = name.filter(|name| is_package_name(name)).map(Into::into);
    entry.version = alias.map(|(_, version)| version).or(version).and_then(plain_version);
    entry.line = header.map_or(line.number, |(_, number)| number);
    Some(with_source(entry, block.get("resolved")))
}

/// `resolution: {integrity: …}`, or the same over two lines as early versions wrote it.
pub fn pnpm(line: &Line) -> Option<Entry> {
    let resolution = match line.field().0 {
        "resolution" => *line,
        _ => line.above().next().filter(|above| above.body == "resolution:")?,
    };
    let value = |key: &str| line.body.split_once(key)?.1.split([',', '}']).next().map(str::trim);
    let block = Block::above(&resolution);
    let package = block.key(":").and_then(|(key, number)| Some((pnpm_key(key)?, number)));
    let hashes = integrity(value("integrity:")?, package.is_some())?;
    let mut entry = Entry::new(Ecosystem::Npm, line, hashes);
    if let Some(((name, version), number)) = package {
        (entry.name, entry.version, entry.line) =
            (Some(name.into()), plain_version(version), number);
    }
    Some(with_source(entry, value("tarball:").map(unquoted)))
}

/// `name@version(peers)`, or `/name/version_peers` before format 6.
fn pnpm_key(key: &str) -> Option<(&str, &str)> {
    let key = key.trim_start_matches('/').split('(').next()?;
    let old = key.rsplit_once('/').filter(|(name, version)| {
        is_package_name(name) && version.starts_with(|c: char| c.is_ascii_digit())
    });
    match old {
        Some((name, version)) => Some((name, version.split('_').next()?)),
        None => split_descriptor(key),
    }
}

/// `"key": ["name@version", "registry", {edges}, "sha512-…"],`
pub fn bun(line: &Line, tuple: &str) -> Option<Entry> {
    let (name, version) = split_descriptor(unquoted(tuple.strip_prefix('[')?))?;
    let hashes = integrity(tuple.rsplit_once("}, ")?.1, false)?;
    let entry = Entry::new(Ecosystem::Npm, line, hashes);
    Some(Entry { name: Some(name.into()), version: plain_version(version), ..entry })
}
