//! The lists of addresses that start with `@EXPLICIT`.

use super::package;
use crate::ecosystem::prelude::*;
use crate::ecosystem::pypi;
use crate::scope::is_development;

const MARK: &str = "@EXPLICIT";

pub fn is_one(text: &str) -> bool {
    text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'))
        == Some(MARK)
}

pub fn read(source: &LockSource, lock: &mut Lock) {
    let Some(text) = lock.within_limit(source.text) else { return };
    if !is_one(text) {
        lock.fail(1, format!("it does not start with {MARK}"));
    }
    lock.records_edges = false;
    let is_for_development = source.file.path.name().split(['-', '_', '.']).any(is_development);
    let scope = if is_for_development { Scope::Dev } else { Scope::Runtime };
    for (line, number) in numbered_lines(text) {
        let line = line.trim_start();
        // conda-lock writes the packages of PyPI as comments, which its own installer reads.
        let from_pip =
            line.strip_prefix("# pip ").filter(|it| it.contains(" @ ") || it.contains("=="));
        let entry = match from_pip {
            Some(requirement) => pypi_entry(requirement, source.folder(), number),
            None if line.is_empty() || line == MARK || line.starts_with('#') => continue,
            None => conda_entry(line, source.folder(), number),
        };
        match entry.map(|entry| lock.add(LockEntry { scope, ..entry })) {
            Some(Some(_)) => {}
            Some(None) => return,
            None => lock.fail(number, "a line is not the address of a package"),
        }
    }
    let hashed = lock.entries.iter().filter(|entry| !entry.hashes.is_empty());
    lock.records_hashes = hashed.count() > 0;
}

fn conda_entry(line: &str, folder: &Location, number: u32) -> Option<LockEntry> {
    let address = line.split_whitespace().next()?;
    let (url, written) = address.split_once('#').unwrap_or((address, ""));
    let mut entry = package::conda_entry(url, Node::absent(), folder, number)?;
    let hex = written.trim_start_matches("sha256:");
    let algorithm = if written.len() <= 32 { Algorithm::Md5 } else { Algorithm::Sha256 };
    entry.hashes.extend((!written.is_empty()).then(|| Hash::hex(written, algorithm, hex)));
    Some(entry)
}

fn pypi_entry(requirement: &str, folder: &Location, number: u32) -> Option<LockEntry> {
    let (wanted, hash) = requirement.split_once(" --hash=").unwrap_or((requirement, ""));
    let Request { name, range, .. } = pypi::request(wanted, Scope::Runtime, number)?;
    let place = range.strip_prefix('@').unwrap_or_default().trim();
    let (url, hash) =
        place.split_once('#').filter(|(_, it)| it.starts_with("sha")).unwrap_or((place, hash));
    let in_url = pypi::parse_file_name(Location::new(url).name()).map(|(_, version)| version);
    let pinned = range.starts_with("==").then(|| range.trim_start_matches(['=', ' ']));
    let mut entry =
        package::pypi_entry(LockEntry::new(&name, in_url.or(pinned), number), url, folder);
    entry.hashes.extend(Hash::prefixed(hash.trim()));
    Some(entry)
}
