//! Requirements with `--hash` options, on one line or joined by backslashes.

use super::{PyPi, requirement};
use crate::ecosystem::model::fragment::is_placeholder;
use crate::ecosystem::prelude::*;

const OPTION: &str = "--hash";

/// Reads all of a requirement's hashes at the first line that has one.
pub fn read(line: &Line) -> Option<LockFragment> {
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
        Some(LockFragment::new(&PyPi, line, hashes)).filter(|it| !it.hashes.is_empty())?;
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
    let written = requirement::hash_options(line.body);
    written.filter(|hash| hash.contains(':') && !is_placeholder(hash)).filter_map(requirement::hash)
}

/// Reads `name[extras]==version` or `name @ address`.
fn name_from(line: &str, entry: &mut LockFragment) -> Option<()> {
    let (name, rest) = requirement::split_requirement(line)?;
    let word = |text: &str| text.trim_start().split([' ', '\\']).next().map(String::from);
    match rest.strip_prefix("==") {
        Some(version) => entry.version = word(version.trim_start_matches('=')),
        None => entry.source = word(rest.strip_prefix('@')?),
    }
    entry.name = Some(name.into());
    Some(())
}
