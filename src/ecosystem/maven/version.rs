//! The order of Maven's versions, and their ranges.

use std::cmp::Ordering;

/// In their order. The empty one is a release, and any other word comes after them all.
const QUALIFIERS: [&[&str]; 7] = [
    &["alpha", "a"],
    &["beta", "b"],
    &["milestone", "m"],
    &["rc", "cr"],
    &["snapshot"],
    &["", "ga", "final", "release"],
    &["sp"],
];

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Qualifier(usize),
    Word(String),
    Number(u128),
}

const RELEASE: Part = Part::Qualifier(5);

/// Zeros before a word or at the end do not count, so that `1.0-rc1` is `1-rc1`.
fn parts(version: &str) -> Vec<Part> {
    let version = version.to_ascii_lowercase();
    let pieces = version
        .split(['.', '-', '_'])
        .flat_map(|it| it.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()));
    let mut parts = Vec::new();
    for piece in pieces.map(String::from_utf8_lossy).chain(["".into()]) {
        let qualifier =
            QUALIFIERS.iter().position(|words| words.contains(&&*piece)).map(Part::Qualifier);
        let part =
            piece.parse().ok().map(Part::Number).or(qualifier).unwrap_or(Part::Word(piece.into()));
        while !matches!(part, Part::Number(_)) && parts.last() == Some(&Part::Number(0)) {
            parts.pop();
        }
        parts.push(part);
    }
    parts
}

pub fn compare(a: &str, b: &str) -> Ordering {
    let (a, b) = (parts(a), parts(b));
    let order = |at: usize| a.get(at).unwrap_or(&RELEASE).cmp(b.get(at).unwrap_or(&RELEASE));
    (0..a.len().max(b.len())).map(order).find(|it| it.is_ne()).unwrap_or(Ordering::Equal)
}

pub fn is_range(version: &str) -> bool {
    version.starts_with(['[', '('])
}

/// Whether one of the intervals in a range such as `[1.0,2.0),[3]` holds the version.
pub fn admits(range: &str, version: &str) -> bool {
    range.split_inclusive([']', ')']).any(|interval| {
        let interval = interval.trim_start_matches([',', ' ']);
        let bounds = interval.trim_matches(['[', '(', ']', ')']);
        let (lowest, highest) = bounds.split_once(',').unwrap_or((bounds, bounds));
        let keeps = |bound: &str, inward, is_included: bool| {
            let order = compare(version, bound.trim());
            bound.trim().is_empty() || order == inward || order.is_eq() && is_included
        };
        !interval.is_empty()
            && keeps(lowest, Ordering::Greater, interval.starts_with('['))
            && keeps(highest, Ordering::Less, interval.ends_with(']'))
    })
}
