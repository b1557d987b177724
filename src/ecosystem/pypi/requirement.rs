//! One requirement, such as `name[extra] >=1 ; marker`, or a repository, an address or a path.

use super::release::{hash_of_some_file, parse_file_name};
use crate::ecosystem::prelude::*;

/// Splits a requirement into its name and what follows the extras.
pub fn split_requirement(requirement: &str) -> Option<(&str, &str)> {
    let requirement = requirement.trim();
    let end = requirement.find(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
    let (name, rest) = requirement.split_at(end.unwrap_or(requirement.len()));
    let rest = rest.trim_start();
    let rest = if rest.starts_with('[') { rest.split_once(']')?.1 } else { rest };
    let rest = rest.split(';').next().unwrap_or(rest).trim();
    let is_valid = name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && (rest.is_empty() || rest.starts_with(['=', '<', '>', '~', '!', '@', '(']));
    is_valid.then_some((name, rest))
}

/// Whether an environment marker tests the system or the interpreter, and not only extras and groups.
pub fn tests_system(marker: Option<&str>) -> bool {
    let variables = ["os_name", "platform", "python_", "implementation_"];
    marker.is_some_and(|marker| variables.iter().any(|variable| marker.contains(variable)))
}

pub fn marker(requirement: &str) -> Option<&str> {
    requirement.split_once(';')?.1.split(" --").next()
}

pub fn request(requirement: &str, scope: Scope, line: u32) -> Option<Request> {
    let (name, range) = split_requirement(requirement)?;
    let condition = requirement.split_once(';').map_or("", |(_, marker)| marker).into();
    Some(Request { condition, ..Request::new(name, range, scope, line) })
}

/// The values of the `--hash` options.
pub fn hash_options(options: &str) -> impl Iterator<Item = &str> {
    options.split("--hash").skip(1).filter_map(|option| {
        option.strip_prefix(['=', ' ', '\t'])?.trim_start().split([' ', '\t', '\\']).next()
    })
}

pub fn hash(written: &str) -> Option<Hash> {
    match written.split(':').next().and_then(Algorithm::named) {
        None if written.contains(':') => {
            Some(Hash::malformed(written, "its algorithm is not one that pip accepts".into()))
        }
        _ => hash_of_some_file(written),
    }
}

/// A line of a requirements file in `folder`.
pub fn entry(folder: &Location, statement: &str, line: u32) -> Option<LockEntry> {
    let (wanted, options) = statement
        .split_at(statement.find(" --").or(statement.find("\t--")).unwrap_or(statement.len()));
    let is_file = wanted.split_whitespace().next().and_then(parse_file_name).is_some()
        && !wanted.contains('@');
    let mut entry = match split_requirement(wanted).filter(|_| !is_file) {
        Some((name, rest)) => match rest.strip_prefix('@') {
            Some(place) => located(folder, Some(name), place.trim(), line),
            None => {
                let pinned = rest
                    .trim_matches(['(', ')'])
                    .strip_prefix("==")
                    .map(|version| version.trim_start_matches('=').trim());
                let entry = LockEntry::new(
                    name,
                    pinned.filter(|version| !version.contains(['*', ','])),
                    line,
                );
                LockEntry { range: rest.replace([' ', '(', ')'], ""), ..entry }
            }
        },
        None => {
            let place = wanted.split([';', '[']).next()?.trim();
            let is_place =
                is_file || place.starts_with('.') || place.contains('/') && !place.contains(' ');
            is_place.then(|| located(folder, None, place, line))?
        }
    };
    entry.is_conditional = tests_system(marker(wanted));
    entry.hashes.extend(hash_options(options).filter_map(hash));
    Some(entry)
}

/// A requirement that is given by its repository, its address or its path.
fn located(folder: &Location, name: Option<&str>, place: &str, line: u32) -> LockEntry {
    let (target, fragment) = place.split_once('#').unwrap_or((place, ""));
    let parameter = |key: &str| fragment.split('&').find_map(|pair| pair.strip_prefix(key));
    let plain = address::without_credentials(target);
    let last_part = Location::new(&plain).name();
    let release = parse_file_name(last_part);
    let egg = parameter("egg=").and_then(split_requirement).map(|(name, _)| name);
    let repository = last_part.split('@').next().unwrap_or(last_part).trim_end_matches(".git");
    let name = name.or(egg).or(release.map(|(name, _)| name)).unwrap_or(repository);
    let mut entry = LockEntry::new(name, release.map(|(_, version)| version), line);
    if address::is_git(target)
        || ["hg+", "svn+", "bzr+"].iter().any(|system| target.starts_with(system))
    {
        entry.set_git(target, None);
    } else if target.contains("://") && !target.starts_with("file:") {
        entry.set_url(target);
    } else {
        entry.set_path(folder, target);
    }
    let algorithms = ["sha512", "sha384", "sha256", "sha1", "md5"].into_iter();
    let mut written =
        algorithms.filter_map(|name| Some(format!("{name}:{}", parameter(&format!("{name}="))?)));
    entry.hashes.extend(written.next().and_then(|hash| hash_of_some_file(&hash)));
    entry
}
