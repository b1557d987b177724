//! Builds the projects, hashes and archives that the package tests audit.

use std::path::Path;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use regex::Regex;
use sha2::{Digest, Sha256, Sha512};

use crate::pack;
pub use crate::pack::{gzip, tar};
use crate::sandbox::{Report, Sandbox};

pub fn sri(bytes: impl AsRef<[u8]>) -> String {
    format!("sha512-{}", base64_512(bytes))
}

pub fn base64_512(bytes: impl AsRef<[u8]>) -> String {
    STANDARD.encode(Sha512::digest(bytes))
}

pub fn base64_256(bytes: impl AsRef<[u8]>) -> String {
    STANDARD.encode(Sha256::digest(bytes))
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn sha512(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha512::digest(bytes))
}

pub fn sha1(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(sha1::Sha1::digest(bytes))
}

/// The text of a file under `tests/fixtures`.
pub fn fixture(path: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    std::fs::read_to_string(folder.join(path)).unwrap()
}

/// Each file starts at a `-- path --` line. Lines before the first belong to none.
pub fn sections(text: &str) -> Vec<(String, String)> {
    let mut files: Vec<(String, String)> = Vec::new();
    for line in text.lines() {
        match line.strip_prefix("-- ").and_then(|line| line.strip_suffix(" --")) {
            Some(path) => files.push((path.into(), String::new())),
            None => files.last_mut().into_iter().for_each(|(_, text)| text.extend([line, "\n"])),
        }
    }
    files
}

/// Replaces each `%kind:word%` with a hash of the bytes that the word stands for.
pub fn with_hashes(text: &str, bytes_of: impl Fn(&str) -> Vec<u8>) -> String {
    static PLACEHOLDER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"%([a-z][a-z0-9-]+):([^%\s]+)%").unwrap());
    let hashed = PLACEHOLDER.replace_all(text, |found: &regex::Captures| {
        let bytes = bytes_of(&found[2]);
        match &found[1] {
            "sri" => sri(bytes),
            "md5" => hex::encode(md5::Md5::digest(bytes)),
            "sha1" => sha1(bytes),
            "sha256" => sha256(bytes),
            "sha512" => sha512(bytes),
            "base64-256" => base64_256(bytes),
            "base64-512" => base64_512(bytes),
            kind => panic!("unknown hash `{kind}`"),
        }
    });
    hashed.into()
}

/// The files of a fixture in `tests/fixtures/packages`, where a placeholder is a hash of its word.
pub fn files(name: &str) -> Vec<(String, String)> {
    sections(&with_hashes(&fixture(&format!("packages/{name}.txt")), |word| word.into()))
}

pub fn project(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for (path, text) in files(name) {
        sandbox.write(path, text);
    }
    sandbox
}

pub fn edit(sandbox: &Sandbox, path: &str, old: &str, new: &str) {
    let text = sandbox.read(path);
    assert!(text.contains(old), "{path} lacks {old}");
    sandbox.write(path, text.replacen(old, new, 1));
}

fn as_bytes<'a>(members: &[(&'a str, &'a str)]) -> Vec<(&'a str, &'a [u8])> {
    members.iter().map(|(name, text)| (*name, text.as_bytes())).collect()
}

pub fn tgz(members: &[(&str, &str)]) -> Vec<u8> {
    gzip(&tar(&as_bytes(members)))
}

pub fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    pack::zip(&as_bytes(members))
}

pub fn package_json(name: &str, version: &str, license: &str) -> String {
    format!(r#"{{"name": "{name}", "version": "{version}", "license": "{license}"}}"#)
}

/// `rule path:line` of each violation, but for those of packages that are merely not at hand.
pub fn raised(report: &Report) -> Vec<String> {
    let violations =
        report.rows("violations").iter().filter(|row| row["rule"] != "license-unavailable");
    let describe = |row: &serde_json::Value| {
        format!(
            "{} {}:{}",
            row["rule"].as_str().unwrap(),
            row["path"].as_str().unwrap(),
            row["line"]
        )
    };
    let mut raised: Vec<_> = violations.map(describe).collect();
    raised.sort();
    raised
}

/// The first package of this name.
pub fn package<'a>(report: &'a Report, name: &str) -> &'a serde_json::Value {
    report.rows("packages").iter().find(|row| row["name"] == name).unwrap()
}

pub fn status<'a>(report: &'a Report, name: &str) -> &'a str {
    package(report, name)["integrity"]["status"].as_str().unwrap()
}
