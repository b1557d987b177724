//! What one tag, text, notice or sentence says by itself, before the file's claims are weighed together.

use std::ops::Range;

use super::finding::{Kind, Subject};
use crate::db::expr::Expr;
use crate::db::ids;
use crate::db::rules::{Grade, SentenceRule};

#[derive(Clone, Debug)]
pub struct Claim {
    pub role: Role,
    pub kind: Kind,
    pub license: Expr,
    pub bytes: Range<usize>,
    pub fit: Option<Fit>,
    pub changes: Vec<Change>,
    pub alternatives: Vec<&'static str>,
    /// The licences in `license` that were named without a version, or loosely.
    pub vague: Vec<Vague>,
    /// The words leave "only" or "or later" unsaid.
    pub open_ended: bool,
    /// It was vague until another claim said what it means.
    pub was_vague: bool,
    /// A matched header whose licence comes from the name in it.
    pub is_named: bool,
    /// A matched text that holds the version number of its reference.
    pub states_version: bool,
    /// A notice that is only a licence's address.
    pub is_address: bool,
    /// A title, a banner or an address, with no words that apply it.
    pub is_shown: bool,
    pub subject: Subject,
    /// For terms in words of their own, the rule for the worst thing that they do.
    pub rule: Option<&'static SentenceRule>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// Applies its licence.
    Grant,
    /// Refers to its licence, as in "see the GPL for details".
    Pointer,
    /// A piece of a text that only disclaims warranty, as most licences do in the same words.
    Disclaimer,
    Exception(&'static str),
    /// Says that the licences which follow are a choice.
    OpensChoice,
    /// "Alternatively": offers the licence that follows instead of the one before.
    Alternatively,
    /// A sentence that grants or limits rights in words of its own, and those words.
    Terms(&'static SentenceRule, String),
}

/// How a matched text compares with its reference.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    pub score: f32,
    pub coverage: f32,
    pub truncated: bool,
    pub matched_words: u32,
}

impl Fit {
    pub fn is_scrap(self) -> bool {
        self.coverage < 0.5
    }
}

/// An alteration, placed by byte.
#[derive(Clone, Debug)]
pub struct Change {
    pub at: usize,
    pub added: String,
    pub removed: String,
    pub grade: Grade,
    pub rule: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vague {
    pub id: &'static str,
    pub kin: &'static [&'static str],
}

impl Vague {
    pub fn may_mean(&self, id: &str) -> bool {
        family(id) == family(self.id) || self.kin.iter().any(|start| id.starts_with(start))
    }
}

/// An identifier up to its version.
pub fn family(id: &str) -> &str {
    let version = id
        .as_bytes()
        .windows(3)
        .position(|bytes| bytes[0] == b'-' && bytes[1].is_ascii_digit() && bytes[2] == b'.');
    &id[..version.unwrap_or(id.len())]
}

impl Claim {
    pub fn new(kind: Kind, license: Expr, bytes: Range<usize>) -> Self {
        Self {
            role: Role::Grant,
            kind,
            license,
            bytes,
            fit: None,
            changes: Vec::new(),
            alternatives: Vec::new(),
            vague: Vec::new(),
            open_ended: false,
            was_vague: false,
            is_named: false,
            states_version: false,
            is_address: false,
            is_shown: false,
            subject: Subject::ThisWork,
            rule: None,
        }
    }

    /// A claim that names no licence.
    pub fn remark(role: Role, bytes: Range<usize>) -> Self {
        Self { role, ..Self::new(Kind::Notice, Expr::of(ids::UNKNOWN), bytes) }
    }

    /// The bytes between the two claims.
    pub fn distance(&self, other: &Self) -> usize {
        self.bytes.start.max(other.bytes.start).saturating_sub(self.bytes.end.min(other.bytes.end))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.bytes.start < other.bytes.end && other.bytes.start < self.bytes.end
    }

    pub fn cover(&mut self, bytes: &Range<usize>) {
        self.bytes = self.bytes.start.min(bytes.start)..self.bytes.end.max(bytes.end);
    }

    /// Moves a claim from its passage to that passage's place in the file.
    pub fn shift(&mut self, bytes: usize) {
        self.bytes = self.bytes.start + bytes..self.bytes.end + bytes;
        self.changes.iter_mut().for_each(|change| change.at += bytes);
    }

    pub fn is_truncated(&self) -> bool {
        self.fit.is_some_and(|fit| fit.truncated)
    }
}
