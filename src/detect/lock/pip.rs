//! Requirements with `--hash` options, on one line or joined by backslashes.

use super::line::Line;
use super::{Entry, is_placeholder};
use crate::digest::{Algorithm, Hash};
use crate::ecosystem::Ecosystem;

const OPTION: &str = "--hash";

/// Reads all of a requirement's hashes at the first line that has one.
pub fn requirement(line: &Line) -> Option<Entry> {
    let (before, _) = line.body.split_once(OPTION)?;
    let goes_on = |line: &Line| line.body.ends_with('\\');
    let opening = match before {
        "" => line.above().next().filter(goes_on),
        _ => Some(*line),
    };
    if before.is_empty() && opening.is_some_and(|above| above.body.contains(OPTION)) {
        return None;
    }

    let mut hashes: Vec<Hash> = hashes_on(line).collect();
    let mut last = *line;
    for next in line.below() {
        if !goes_on(&last) || !next.body.starts_with(OPTION) {
            break;
        }
        hashes.extend(hashes_on(&next));
        last = next;
    }
    let mut entry =
        Some(Entry::new(Ecosystem::PyPi, line, hashes)).filter(|it| !it.hashes.is_empty())?;
    match opening {
        Some(opening) => {
            // Any other line with this option is a command of some tool.
            name_from(opening.body, &mut entry)?;
            entry.line = opening.number;
        }
        None if entry.hashes.iter().all(|hash| hash.written.starts_with("sha")) => {}
        None => return None,
    }
    Some(entry)
}

fn hashes_on(line: &Line) -> impl Iterator<Item = Hash> {
    line.body.split(OPTION).skip(1).filter_map(|option| {
        let written = option.strip_prefix(['=', ' '])?.split([' ', '\t', '\\']).next()?;
        let (algorithm, digest) = written.split_once(':').filter(|_| !is_placeholder(written))?;
        Some(match Algorithm::named(algorithm) {
            Some(algorithm) => Hash::hex(written, algorithm, digest),
            None => Hash::malformed(written, "its algorithm is not one that pip accepts".into()),
        })
    })
}

/// Reads `name[extras]==version` or `name @ address`.
fn name_from(requirement: &str, entry: &mut Entry) -> Option<()> {
    let end = requirement.find(|c: char| !c.is_ascii_alphanumeric() && !"-._".contains(c))?;
    let (name, rest) = Some(requirement.split_at(end)).filter(|_| end > 0)?;
    let rest = if rest.starts_with('[') { rest.split_once(']')?.1 } else { rest }.trim_start();
    let word = |text: &str| text.trim_start().split([' ', ';', '\\']).next().map(String::from);
    match rest.strip_prefix("==") {
        Some(version) => entry.version = word(version.trim_start_matches('=')),
        None => entry.source = word(rest.strip_prefix('@')?),
    }
    entry.name = Some(name.into());
    Some(())
}
