//! Damaged copies of the fixtures, from fixed seeds. `fuzz/` searches further.

use std::path::Path;

use fastrand::Rng;

use crate::pack::{gzip, tar, zip};
use crate::sandbox::{Report, Sandbox, license_text};

const COPIES: u64 = 12;
const MARKS: [&str; 16] = [
    "\n", "\r", "\0", "\"", "\\", "{", "]", ": ", "@", "/", "../", "é", "😀", "&a ", "*a", "\x1b[",
];

fn damaged(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(..4) {
        let start = random.usize(..=bytes.len());
        let piece = start..bytes.len().min(start + random.usize(..80));
        let replacement = match random.u8(..4) {
            0 => Vec::new(),
            1 => bytes[piece.clone()].repeat(3),
            2 => [&[random.u8(..)], &bytes[piece.clone()]].concat(),
            _ => [random.choice(MARKS).unwrap().as_bytes(), &bytes[piece.clone()]].concat(),
        };
        bytes.splice(piece, replacement);
    }
    bytes
}

/// Whatever the damage, the audit completes, and what it calls a licence is an SPDX expression.
fn assert_survives(name: &str, files: &[(&str, &[u8])]) {
    let sandbox = Sandbox::new();
    for seed in 0..COPIES {
        let mut random = Rng::with_seed(seed);
        for (path, bytes) in files {
            sandbox.write(format!("{seed}/{path}"), damaged(bytes, &mut random));
        }
    }
    let others = ["table", "html", "spdx", "notices"].map(|to| format!("--report={to}=../{to}"));
    let others = others.each_ref().map(String::as_str);
    let run = sandbox.run(&[&["audit", "--format", "json"][..], &others].concat());
    assert!(run.code < 2, "{name}: {}", run.stderr);
    let report = Report::from(run);
    assert!(report.rows("findings").len() + report.rows("packages").len() > 0, "{name}");
    let licenses = ["findings", "packages"].map(|list| report.column(list, "license")).concat();
    for license in licenses.into_iter().filter(|&license| license != "null") {
        assert!(spdx::Expression::parse(license).is_ok(), "{name}: {license}");
    }
    assert!(!sandbox.read("../table").contains('\x1b'), "{name}");
}

#[test]
fn damaged_lockfiles_and_manifests_give_a_valid_report() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let folders = ["packages", "input", "reports"].map(|name| fixtures.join(name).read_dir());
    for fixture in folders.into_iter().flat_map(Result::unwrap).map(|entry| entry.unwrap().path()) {
        let text = format!("\n{}", std::fs::read_to_string(&fixture).unwrap());
        let files = text.split("\n-- ").filter_map(|file| file.split_once(" --\n"));
        let files: Vec<_> = files.map(|(path, text)| (path, text.as_bytes())).collect();
        assert_survives(&fixture.display().to_string(), &files);
    }
}

#[test]
fn damaged_manifests_that_are_programs_give_a_valid_report() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/inventory");
    for name in ["swift.txt", "cocoapods.txt", "dart.txt", "hex.txt"] {
        let text = std::fs::read_to_string(fixtures.join(name)).unwrap();
        let projects = text.split("\n== ").filter_map(|case| case.split("\n=~ ").next());
        let files =
            projects.flat_map(|case| case.split("\n-- ")).filter_map(|it| it.split_once(" --\n"));
        let files: Vec<_> = files.map(|(path, text)| (path, text.as_bytes())).collect();
        assert_survives(name, &files);
    }
}

#[test]
fn damaged_texts_and_archives_give_a_valid_report() {
    let texts = ["MIT", "BSD-3-Clause", "Zlib"].map(|id| (id, license_text(id).as_bytes()));
    assert_survives("texts", &texts);
    let (tar, zip) = (tar(&texts), zip(&texts));
    assert_survives("archives", &[("a.tar", &tar), ("a.tgz", &gzip(&tar)), ("a.zip", &zip)]);
}
