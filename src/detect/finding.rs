//! What the detector says about one licence statement.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

use super::claim::Vague;
use crate::db::expr::Expr;
use crate::db::rules::{Effect, SentenceRule};

/// More than the longest licence. Statements that agree are joined, and could fill a file of any size.
const LONGEST_EXCERPT: usize = 128 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Tag,
    Header,
    Text,
    VendorBlock,
    Notice,
    Manifest,
    /// Code that matches indexed code.
    Copy,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tag => "tag",
            Self::Header => "header",
            Self::Text => "text",
            Self::VendorBlock => "vendor-block",
            Self::Notice => "notice",
            Self::Manifest => "manifest",
            Self::Copy => "copy",
        }
    }
}

/// Whose licence a statement gives, from the least surely this work's to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// Another work's, or a former one: "try moon-calc, which is under the GPL".
    Elsewhere,
    /// The name stands in a short remark, with no words that apply it: "tinyfft.h 1999 LGPL".
    Hinted,
    /// It is about what comes with the work, such as its manual, a logo or data.
    SideMatter,
    /// It names a work that may or may not be this one.
    Unclear,
    /// It names no work, as a field, a title or a bare "Licensed under" does.
    Implied,
    /// This work's, or that of a part of it. Tags, headers and texts are always so.
    ThisWork,
}

/// The files that a statement in a manifest is about, where it is not about the whole package.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotated {
    pub globs: Vec<String>,
    /// It stands in place of what those files say themselves.
    pub overrides: bool,
}

/// The code that a finding of the kind `copy` matches.
#[derive(Clone, Debug, PartialEq)]
pub struct Copied {
    pub path: String,
    pub start_line: u32,
    pub end_line: u32,
    /// How much of the two passages agrees.
    pub share: f32,
    /// Most of it agrees only if the names are ignored.
    pub is_renamed: bool,
    /// Its licence asks for a notice, and the project has none.
    pub lacks_notice: bool,
    /// A hash of the code that agrees, whatever its layout and names.
    pub identity: u64,
    /// Where the file was indexed. It is a path of a machine, so no report shows it.
    pub place: String,
    pub checksum: u32,
}

impl Copied {
    /// Rounded down, so that only a whole match reads as 100.
    pub fn percent(&self) -> u32 {
        (self.share * 100.0) as u32
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub kind: Kind,
    pub license: Expr,
    pub start_line: u32,
    pub end_line: u32,
    /// The place in the scanned text.
    pub bytes: Range<usize>,
    /// The statement as it is written, copyright lines and comment marks included.
    pub excerpt: Box<str>,
    /// askalono's similarity between the words found and the part of the reference that they align with.
    pub score: Option<f32>,
    /// The share of the reference that is there.
    pub coverage: Option<f32>,
    pub truncated: bool,
    /// Changes that take a right away or add a duty. The licence is modified if there is one.
    pub alterations: Vec<Alteration>,
    /// Other changes that a person should read.
    pub rewordings: Vec<Alteration>,
    /// It is its reference word for word, and all that its file holds.
    pub is_plain_copy: bool,
    pub subject: Subject,
    /// For terms in words of their own, the rule for the worst thing that they do.
    pub rule: Option<&'static SentenceRule>,
    /// The licences in `license` that were named without a version, or loosely.
    pub vague: Vec<Vague>,
    /// It lists several licences, and does not say whether all apply or one may be chosen.
    pub is_list: bool,
    /// It stands between REUSE's ignore markers.
    pub is_ignored: bool,
    pub annotated: Option<Box<Annotated>>,
    pub copied: Option<Box<Copied>>,
    /// Licences that fit the same words equally well.
    pub alternatives: Vec<&'static str>,
    pub component: Option<String>,
    pub holders: Vec<String>,
    /// The copyright lines that `holders` come from, without comment marks.
    pub copyrights: Vec<String>,
}

impl Finding {
    /// A finding for `text[bytes]`, which starts on `start_line`.
    pub fn new(
        kind: Kind,
        license: Expr,
        text: &[u8],
        bytes: Range<usize>,
        start_line: u32,
    ) -> Self {
        let written = text[bytes.clone()].trim_ascii_end();
        let quoted = &written[..written.len().min(LONGEST_EXCERPT)];
        Self {
            kind,
            license,
            start_line,
            end_line: start_line.saturating_add(memchr::memchr_iter(b'\n', written).count() as u32),
            bytes,
            excerpt: str::from_utf8(quoted)
                .map_or_else(|_| String::from_utf8_lossy(quoted).into(), Box::from),
            score: None,
            coverage: None,
            truncated: false,
            alterations: Vec::new(),
            rewordings: Vec::new(),
            is_plain_copy: false,
            subject: Subject::ThisWork,
            rule: None,
            vague: Vec::new(),
            is_list: false,
            is_ignored: false,
            annotated: None,
            copied: None,
            alternatives: Vec::new(),
            component: None,
            holders: Vec::new(),
            copyrights: Vec::new(),
        }
    }

    pub fn is_modified(&self) -> bool {
        !self.alterations.is_empty()
    }

    /// Whether it is terms in words of their own that limit nothing that licit can see.
    pub fn only_grants(&self) -> bool {
        self.rule.is_some_and(|rule| rule.effect <= Effect::Refers)
    }

    /// Moves a finding that was made in a later window of a large file to its place in the file.
    pub fn shift(&mut self, bytes: usize, lines: u32) {
        self.bytes = self.bytes.start + bytes..self.bytes.end + bytes;
        let altered = self.alterations.iter_mut().chain(&mut self.rewordings);
        let altered = altered.map(|alteration| &mut alteration.line);
        for line in altered.chain([&mut self.start_line, &mut self.end_line]) {
            *line = line.saturating_add(lines);
        }
    }
}

/// Words that differ from a licence's text. One of the two sides may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alteration {
    pub line: u32,
    pub added: String,
    pub removed: String,
    /// The rule in `license-db/` that weighed it.
    pub rule: &'static str,
}

impl fmt::Display for Alteration {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.removed.as_str(), self.added.as_str()) {
            ("", added) => write!(out, "adds \"{added}\""),
            (removed, "") => write!(out, "removes \"{removed}\""),
            (removed, added) => write!(out, "changes \"{removed}\" to \"{added}\""),
        }
    }
}

/// A run of words in a comparison with the reference. Pieces are printed with a space between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DiffPiece {
    Same(String),
    Added(String),
    Removed(String),
}

impl DiffPiece {
    pub fn words(&self) -> &str {
        let (Self::Same(words) | Self::Added(words) | Self::Removed(words)) = self;
        words
    }
}
