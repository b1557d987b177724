//! yarn.lock as yarn 1 writes it, which looks like YAML and is not.

use super::manifest::DEPENDENCY_TABLES;
use super::source::{alias_target, is_address, set_source, split_descriptor};
use super::{BERRY, berry, workspace};
use crate::ecosystem::prelude::*;

#[derive(Default)]
struct Block<'a> {
    line: u32,
    descriptors: Vec<&'a str>,
    fields: Vec<(&'a str, &'a str)>,
    needs: Vec<(&'a str, &'a str, Scope)>,
}

impl Block<'_> {
    fn field(&self, name: &str) -> Option<&str> {
        self.fields.iter().rfind(|(key, _)| *key == name).map(|(_, value)| *value)
    }
}

pub fn read(source: &LockSource, lock: &mut Lock) {
    // Only its text tells yarn berry's lockfile from yarn 1's.
    if source.text.lines().any(|line| line.starts_with("__metadata:")) {
        lock.format = &BERRY;
        return berry::read(source, lock);
    }
    let Some(text) = lock.within_limit(source.text) else { return };
    let blocks = blocks(text, lock);
    let mut by_descriptor = HashMap::default();
    for block in &blocks {
        if block.field("version").is_none() {
            lock.fail(block.line, "an entry has no version");
        }
        let Some(at) = lock.add(entry(source.folder(), block)) else { return };
        by_descriptor
            .extend(block.descriptors.iter().map(|descriptor| (split_descriptor(descriptor), at)));
    }
    let names = Names::of(lock);
    let resolve = |name: &str, range: &str| {
        by_descriptor.get(&(name, range)).or_else(|| names.get(name).first()).copied()
    };
    let members = workspace::members(source);
    // Yarn 1 gives a workspace no entry.
    let member_names: HashSet<_> =
        members.iter().filter_map(|it| it.manifest.get("name").str()).collect();
    for (from, block) in blocks.iter().enumerate() {
        for &(name, range, scope) in &block.needs {
            match resolve(name, range) {
                Some(to) => lock.link(Some(from), to, scope),
                None if scope == Scope::Optional || member_names.contains(name) => {}
                None => lock.report_incomplete(Some(from), name),
            }
        }
    }
    workspace::link_members(source, lock, &members, false, |_, request| {
        resolve(&request.name, &request.range)
    });
}

fn blocks<'a>(text: &'a str, lock: &mut Lock) -> Vec<Block<'a>> {
    let mut blocks: Vec<Block> = Vec::new();
    // The indent of the table that is open, and the scope of its edges if it is one of dependencies.
    let mut table: Option<(usize, Option<Scope>)> = None;
    for (line, number) in numbered_lines(text) {
        let content = line.trim_start();
        let indent = line.len() - content.len();
        if let Some(version) =
            content.strip_prefix("# yarn lockfile v").filter(|version| *version != "1")
        {
            lock.fail(
                number,
                format!("its format version, {version}, is not one that licit knows"),
            );
        }
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        table = table.filter(|(table_indent, _)| indent > *table_indent);
        let heading = content.strip_suffix(':');
        match (blocks.last_mut(), heading, table) {
            (_, Some(heading), _) if indent == 0 => {
                let descriptors = heading.split(',').map(unquoted).collect();
                blocks.push(Block { line: number, descriptors, ..Block::default() });
            }
            (Some(_), Some(heading), None) => {
                let scope = DEPENDENCY_TABLES.iter().find(|(name, _)| *name == heading);
                table = Some((indent, scope.map(|(_, scope)| *scope)));
            }
            (Some(block), None, _) if indent > 0 && content.matches('"').count() % 2 == 0 => {
                let (key, value) = content.split_once([' ', '\t']).unwrap_or((content, ""));
                let (key, value) = (unquoted(key.trim_end_matches(':')), unquoted(value));
                match table {
                    Some((_, scope)) => block.needs.extend(scope.map(|scope| (key, value, scope))),
                    None => block.fields.push((key, value)),
                }
            }
            _ => {
                lock.fail(number, "the line is neither the head of an entry nor one of its fields")
            }
        }
    }
    blocks
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches('"')
}

fn entry(folder: &Location, block: &Block) -> LockEntry {
    let (installed_as, range) = split_descriptor(block.descriptors.first().unwrap_or(&""));
    let name = alias_target(range).map_or(installed_as, |(name, _)| name);
    let mut entry =
        LockEntry::new(block.field("name").unwrap_or(name), block.field("version"), block.line);
    let names = block.descriptors.iter().map(|descriptor| split_descriptor(descriptor).0);
    entry.aliases = names.filter(|alias| *alias != name).map(String::from).collect();
    let by_address =
        block.descriptors.iter().any(|descriptor| is_address(split_descriptor(descriptor).1));
    let resolved = block.field("resolved");
    if let Some(resolved) = resolved.or(by_address.then_some(range)) {
        let is_path = by_address && !resolved.contains(':');
        let resolved = if is_path { format!("file:{resolved}") } else { resolved.into() };
        set_source(&mut entry, folder, &resolved, by_address);
    }
    entry.hashes = Hash::sri_list(block.field("integrity").unwrap_or_default());
    let fragment =
        resolved.and_then(|resolved| resolved.rsplit_once('#')).map(|(_, fragment)| fragment);
    if let Some(sha1) = fragment.filter(|_| entry.hashes.is_empty())
        && !matches!(entry.source, PackageSource::Git { .. })
        && (entry.source == PackageSource::Registry || address::is_commit(sha1))
    {
        entry.hashes.push(Hash::hex(sha1, Algorithm::Sha1, sha1));
    }
    entry
}
