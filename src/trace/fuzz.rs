//! What the fuzz target `index` checks.

use super::index::write::write_with_checksums;
use super::index::{Description, Draft, Index, Indexed};
use super::{Candidate, best};
use crate::detect::fingerprint::{Code, Language};

/// The index among the seeds holds this code, so looking it up reads every section.
const KNOWN_CODE: &str = include_str!("../../tests/fixtures/copies/ring.c");

fn code(text: &str, file_name: &str) -> Code {
    Code::of(text, Language::of(file_name).expect("it is code")).expect("it is within the limit")
}

/// The bytes as the body of an index whose checksums agree, which a fuzzer would never hit on.
pub fn with_checksums(body: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_with_checksums([body], &mut bytes).expect("memory takes any index");
    bytes
}

pub fn read(bytes: Vec<u8>) {
    let Ok(index) = Index::open(bytes) else { return };
    let _ = index.has_place("ring.c");
    let fingerprints = code(KNOWN_CODE, "ring.c").fingerprints;
    for candidate in best(Candidate::all(&fingerprints, &index).unwrap_or_default()) {
        let finding = candidate.finding(&fingerprints);
        assert!(finding.copied.is_some_and(|copied| (0.0..=1.0).contains(&copied.share)));
    }
}

/// An index that licit wrote opens, and has each of its fingerprints at its lines.
pub fn round_trip(text: &str) {
    for name in ["a.c", "a.go", "a.rs", "a.js", "a.php", "a.py", "a.rb", "a.lua"] {
        let fingerprints = code(text, name).fingerprints;
        let description = Description { license: "MIT".into(), ..Description::default() };
        let draft = Draft::of(vec![Indexed::new(description, &fingerprints)]);
        let mut bytes = Vec::new();
        draft.expect("it is within the limit").write(&mut bytes).expect("memory takes any index");
        let index = Index::open(bytes).expect("the index opens");
        assert!(
            index.look_up(&fingerprints).is_ok_and(|found| found.iter().all(|it| !it.is_empty()))
        );
        let lines = index.file_of(0).map(|file| file.lines().collect()).unwrap_or(Vec::new());
        assert!(fingerprints.iter().map(|it| (it.first_line, it.last_line)).eq(lines));
        assert!(Candidate::all(&fingerprints, &index).is_ok());
    }
}
