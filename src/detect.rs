//! Finds licence statements and lock entries in text. Detection reads no files and knows no policy.
//!
//! `gate` picks the passages worth reading. In each, `text` matches reference texts, `notice` reads
//! names and `terms` reads what is left; each yields claims. `resolve` weighs a file's claims
//! together, and `compose` makes findings of them.

mod alteration;
mod claim;
mod classifier;
mod closed;
mod comparison;
mod compose;
mod contest;
mod diff;
mod finding;
pub mod fingerprint;
mod gate;
pub mod holder;
pub mod manifest;
mod matched;
mod notice;
mod passage;
pub mod release;
mod resolve;
mod reuse;
mod section;
mod table;
mod tag;
mod terms;
mod text;
mod vendor;

use std::ops::Range;

use foldhash::HashMap;

use claim::Claim;
pub use comparison::{Comparison, Comparisons};
pub use contest::Contender;
pub use finding::{Alteration, Copied, DiffPiece, Finding, Kind, Subject};
use passage::Passage;

use crate::db::expr::Expr;
use crate::db::ids;
use crate::db::lexicon::class;
use crate::ecosystem::model::{LockFragment, fragment};
use crate::role::{self, FileRole};

/// A text that is cut this near to the edge of its passage may go on outside it.
const EDGE: usize = 300;
/// A longer file with a licence's name holds many licences, and is read like any other.
const LONGEST_LICENSE_FILE: usize = 64 * 1024;
/// A longer value of a licence field is a text rather than a name.
const LONGEST_NAME: usize = 200;
const MOST_REMEMBERED: usize = 4000;
const LONGEST_REMEMBERED: usize = 3000;

#[derive(Default)]
pub struct Detection {
    /// In the order of the text.
    pub findings: Vec<Finding>,
    pub lock_fragments: Vec<LockFragment>,
}

/// The parts of a passage that were spoken for, and its claims.
type Remembered = (Vec<Range<usize>>, Vec<Claim>);

/// Holds the buffers and caches that one thread reuses from file to file.
#[derive(Default)]
pub struct Detector {
    gate: gate::Gate,
    tags: tag::Tags,
    remembered: HashMap<Box<[u8]>, Remembered>,
}

impl Detector {
    /// `text` is UTF-8 with LF or CRLF line ends. Only the last parts of `path` matter: they tell manifests apart.
    pub fn scan(&mut self, path: &str, text: &[u8]) -> Detection {
        let mut hits = self.gate.search(text);
        let role = FileRole::of_name(path);
        let has_license_name = role == FileRole::License && text.len() <= LONGEST_LICENSE_FILE;
        if role.is_legal() && text.len() <= LONGEST_LICENSE_FILE {
            hits.passages = std::iter::once(0..text.len()).collect();
        }
        let manifest::Fields { findings: fields, echoes } =
            manifest::license_fields(path, role, text);
        let (mut spoken_for, tags): (Vec<_>, Vec<_>) =
            hits.tags.iter().map(|&at| self.tags.read(text, at)).unzip();
        spoken_for.extend(
            fields
                .iter()
                .map(|field| field.bytes.clone())
                .filter(|bytes| bytes.len() <= 2 * LONGEST_NAME),
        );
        spoken_for.extend(echoes);
        spoken_for.sort_by_key(|bytes| bytes.start);

        let mut claims: Vec<Claim> = tags.into_iter().flatten().collect();
        if has_license_name {
            claims.extend(read_passage(text, &spoken_for, true));
        } else {
            claims.extend(self.read_passages(text, &hits.passages, &spoken_for));
        }
        claims.retain(|claim| {
            !matches!(claim.kind, Kind::Notice | Kind::Tag)
                || !fields.iter().any(|field| {
                    field.bytes.start < claim.bytes.end && claim.bytes.start < field.bytes.end
                })
        });

        let mut findings = Vec::new();
        if !claims.is_empty() || !hits.passages.is_empty() {
            let mut texts: Vec<_> = claims
                .iter()
                .filter(|claim| claim.fit.is_some())
                .map(|claim| claim.bytes.clone())
                .collect();
            texts.sort_by_key(|bytes| bytes.start);
            let is_quoted = |at: usize| {
                texts[..texts.partition_point(|bytes| bytes.start <= at)]
                    .last()
                    .is_some_and(|bytes| at < bytes.end)
            };
            let blocks = if hits.passages.is_empty() {
                Vec::new()
            } else {
                vendor::blocks(role, text, &hits.passages, is_quoted)
            };
            let is_mostly_license = texts.iter().map(Range::len).sum::<usize>() * 10
                > text.len() * 6
                && !is_commented(text);
            findings =
                compose::findings(text, claims, &blocks, has_license_name || is_mostly_license);
        }
        findings.extend(fields);
        if !hits.passages.is_empty() || role::is_table(path) {
            table::add_rows(path, role, text, &mut findings);
        }
        if matches!(role, FileRole::Readme | FileRole::Documentation | FileRole::Manifest) {
            section::apply(text, &mut findings);
        }
        closed::settle(role, text, &mut findings);
        if !hits.passages.is_empty() {
            reuse::mark_ignored(text, &hits.passages, &mut findings);
        }
        findings.sort_by_key(|finding| finding.bytes.start);
        if role == FileRole::License {
            vendor::name_bundled_parts(text, &mut findings);
        }

        let (mut lock_fragments, mut lines) = (Vec::new(), compose::Lines::default());
        for line in hits.lock_lines {
            fragment::read_region(
                text,
                line.clone(),
                lines.of(text, line.start),
                &mut lock_fragments,
            );
        }
        Detection { findings, lock_fragments }
    }

    fn read_passages(
        &mut self,
        text: &[u8],
        passages: &[Range<usize>],
        spoken_for: &[Range<usize>],
    ) -> Vec<Claim> {
        let mut claims = Vec::new();
        let mut read_to = 0;
        for (number, bytes) in passages.iter().enumerate() {
            let mut bytes = bytes.start.max(read_to)..bytes.end;
            while !bytes.is_empty() {
                let found = self.recall_passage(text, bytes.clone(), spoken_for);
                let mut wider = bytes.clone();
                for matched in found.iter().filter(|claim| claim.fit.is_some()) {
                    if matched.bytes.start < bytes.start + EDGE {
                        wider.start = gate::start_before(
                            text,
                            bytes.start,
                            bytes.start.saturating_sub(bytes.len()),
                        )
                        .max(read_to);
                    }
                    if matched.bytes.end + EDGE > bytes.end {
                        wider.end = gate::end_after(text, bytes.end, bytes.end + bytes.len());
                    }
                }
                if wider == bytes {
                    claims.extend(found);
                    read_to = bytes.end;
                    break;
                }
                let reached =
                    passages[number..].iter().take_while(|next| next.start <= wider.end).last();
                bytes = wider.start..wider.end.max(reached.map_or(0, |next| next.end));
            }
        }
        claims
    }

    /// A tree repeats the same few comments, and each is read once.
    fn recall_passage(
        &mut self,
        text: &[u8],
        bytes: Range<usize>,
        spoken_for: &[Range<usize>],
    ) -> Vec<Claim> {
        let first = spoken_for.partition_point(|other| other.end <= bytes.start);
        let spoken_for = spoken_for[first..].iter().take_while(|other| other.start < bytes.end);
        let spoken_for: Vec<_> = spoken_for
            .map(|other| {
                other.start.saturating_sub(bytes.start)..other.end.saturating_sub(bytes.start)
            })
            .collect();
        let text = &text[bytes.clone()];
        let mut claims = match self.remembered.get(text) {
            Some((known, claims)) if *known == spoken_for => claims.clone(),
            _ if text.len() > LONGEST_REMEMBERED => read_passage(text, &spoken_for, false),
            _ => {
                let claims = read_passage(text, &spoken_for, false);
                if self.remembered.len() >= MOST_REMEMBERED {
                    self.remembered.clear();
                }
                self.remembered.insert(text.into(), (spoken_for, claims.clone()));
                claims
            }
        };
        claims.iter_mut().for_each(|claim| claim.shift(bytes.start));
        claims
    }
}

fn read_passage(text: &[u8], spoken_for: &[Range<usize>], is_license_file: bool) -> Vec<Claim> {
    let mut passage = Passage::new(text);
    spoken_for.iter().for_each(|other| passage.claim_bytes(other));
    let words = text::Words::of(&passage);
    let mut matches = matched::find(&passage, &words);
    matched::claim_texts(&mut passage, &words, &mut matches);
    let (notices, discussed) = notice::claims(&mut passage);
    let grants =
        notices.iter().filter(|notice| notice.role == claim::Role::Grant && !notice.is_shown);
    let places: Vec<_> = grants.map(|notice| notice.bytes.clone()).collect();
    let mut claims = matched::claims(&passage, &words, matches, &places);
    claims.iter().for_each(|matched| passage.claim_bytes(&matched.bytes));
    claims.extend(notices);
    claims.extend(terms::claims(&passage, is_license_file));
    // With nothing else to show, a licence that is spoken of is worth a finding that weighs nothing.
    if claims.is_empty() && !is_license_file { discussed } else { claims }
}

fn is_commented(text: &[u8]) -> bool {
    let start = text.trim_ascii_start();
    [&b"/*"[..], b"//", b"#", b";", b"--", b"<"].iter().any(|mark| start.starts_with(mark))
}

/// Whether a heading is a licence's name or a word about licences, rather than a component's name.
fn is_license_title(heading: &str) -> bool {
    let passage = Passage::new(heading.as_bytes());
    let is_legal = passage.classes_in(0..passage.tokens.len()) & class::LEGAL_HEADING != 0;
    is_legal
        || Expr::parse(heading).is_ok_and(|license| {
            license.to_string() == heading
                && license.terms().iter().all(|term| ids::is_common(&term.id))
        })
}

/// Reads the value of a licence field: an expression, a free-form name, a URL or a whole text.
/// `None` if it states nothing; wording that fits no licence is `ids::UNKNOWN`.
pub fn declared_license(value: &str) -> Option<Expr> {
    let value = value.trim();
    if value.is_empty()
        || ["unknown", "none", "noassertion", "n/a"]
            .iter()
            .any(|nothing| value.eq_ignore_ascii_case(nothing))
    {
        return None;
    }
    let as_name = || {
        (value.len() <= LONGEST_NAME)
            .then(|| notice::read_field(value).or_else(|| terms::read_field(value)))
            .flatten()
    };
    let as_text = || {
        Expr::all(
            Detector::default()
                .scan("LICENSE", value.as_bytes())
                .findings
                .into_iter()
                .map(|finding| finding.license),
        )
    };
    let is_restricted = || terms::read_field(value).filter(|terms| terms.names(ids::RESTRICTED));
    let named = || {
        as_name().and_then(|name| {
            Expr::all(
                is_restricted()
                    .filter(|_| !name.to_string().contains("-NC"))
                    .into_iter()
                    .chain([name]),
            )
        })
    };
    Some(
        Expr::parse(value)
            .ok()
            .or_else(named)
            .or_else(as_text)
            .unwrap_or_else(|| Expr::of(ids::UNKNOWN)),
    )
}
