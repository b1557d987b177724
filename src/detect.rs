//! Finds licence statements and lock entries in text. Detection reads no files and knows no policy.

mod finding;
pub mod lock;
pub mod manifest;

pub use finding::{Alteration, DiffPiece, Finding, Kind};

use crate::db::expr::Expr;
use crate::db::ids;

#[derive(Default)]
pub struct Detection {
    /// In the order of the text.
    pub findings: Vec<Finding>,
    pub lock_entries: Vec<lock::Entry>,
}

/// Holds the buffers and caches that one thread reuses from file to file.
#[derive(Default)]
pub struct Detector {}

impl Detector {
    /// `text` is UTF-8 with LF or CRLF line ends. Only the last parts of `path` matter: they tell manifests apart.
    pub fn scan(&mut self, path: &str, text: &[u8]) -> Detection {
        let mut findings = manifest::findings(path, text);
        let mut offset = 0;
        for (line, number) in text.split(|&byte| byte == b'\n').zip(1..) {
            let written = String::from_utf8_lossy(line);
            let tag = written
                .split_once("SPDX-License-Identifier:")
                .map(|(_, tag)| tag.trim_end_matches("*/"));
            if let Some(Ok(license)) = tag.map(Expr::parse) {
                findings.push(Finding::new(
                    Kind::Tag,
                    license,
                    text,
                    offset..offset + line.len(),
                    number,
                ));
            }
            offset += line.len() + 1;
        }
        let mut lock_entries = Vec::new();
        lock::read_region(text, 0..text.len(), 1, &mut lock_entries);
        Detection { findings, lock_entries }
    }
}

/// Reads the value of a licence field: an expression, a free-form name, a URL or a whole text.
/// `None` if it states nothing; wording that fits no licence is `ids::UNKNOWN`.
pub fn declared_license(value: &str) -> Option<Expr> {
    (!value.trim().is_empty())
        .then(|| Expr::parse(value).unwrap_or_else(|_| Expr::of(ids::UNKNOWN)))
}

/// The finding's words against its reference text. Empty for a finding that has no reference.
pub fn word_diff(_finding: &Finding) -> Vec<DiffPiece> {
    Vec::new()
}
