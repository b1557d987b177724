//! Makes findings of a file's claims: each with its lines, its component and its holders.

use std::ops::Range;

use super::claim::{Change, Claim};
use super::finding::{Alteration, Finding, Kind};
use super::holder::{self, Copyright};
use super::resolve::resolve;
use super::vendor::Block;
use crate::db::expr::Expr;
use crate::db::ids;
use crate::db::rules::Grade;

/// Copyright lines stand this near to the licence that they go with.
const HOLDER_REACH: usize = 1200;
/// A text this long has a copyright line of its own, which names its author and not the work's.
const LONG_TEXT: usize = 5000;
const LONGEST_TITLE: usize = 30;

/// Counts lines from one place to the next, so that a file is counted through about once.
#[derive(Default)]
pub struct Lines {
    at: usize,
    newlines: usize,
}

impl Lines {
    pub fn of(&mut self, text: &[u8], at: usize) -> u32 {
        let count = |bytes: Range<usize>| memchr::memchr_iter(b'\n', &text[bytes]).count();
        self.newlines = if at >= self.at {
            self.newlines + count(self.at..at)
        } else {
            self.newlines - count(at..self.at)
        };
        self.at = at;
        u32::try_from(self.newlines + 1).unwrap_or(u32::MAX)
    }
}

pub fn findings(
    text: &[u8],
    claims: Vec<Claim>,
    blocks: &[Block],
    is_license_file: bool,
) -> Vec<Finding> {
    let mut by_block = vec![Vec::new(); blocks.len() + 1];
    for claim in claims {
        let after = blocks.partition_point(|block| block.bytes.start < claim.bytes.end);
        let inside =
            after.checked_sub(1).filter(|&block| claim.bytes.start < blocks[block].bytes.end);
        by_block[inside.map_or(0, |block| block + 1)].push(claim);
    }
    let (mut findings, mut lines) = (Vec::new(), Lines::default());
    for (claims, block) in
        by_block.into_iter().zip(std::iter::once(None).chain(blocks.iter().map(Some)))
    {
        let mut claims = resolve(claims, is_license_file && block.is_none());
        if let Some(block) = block.filter(|block| block.is_explicit && claims.is_empty()) {
            claims.push(Claim::new(
                Kind::VendorBlock,
                Expr::of(ids::UNKNOWN),
                block.bytes.start..block.marker_end,
            ));
        }
        let copyrights =
            copyrights(text, &claims, block.map_or(0..text.len(), |block| block.bytes.clone()));
        for (number, (mut claim, copyrights)) in claims.into_iter().zip(copyrights).enumerate() {
            if let Some(block) = block {
                claim.kind = Kind::VendorBlock;
                claim.bytes.start = if number == 0 {
                    block.bytes.start
                } else {
                    claim.bytes.start.max(block.bytes.start)
                };
            }
            let component = block.map(|block| block.component.clone());
            findings.push(Finding { component, ..finding(text, claim, copyrights, &mut lines) });
        }
    }
    findings
}

/// Gives each copyright line to the claim that it stands in or above, or else to the one that it follows.
fn copyrights(text: &[u8], claims: &[Claim], within: Range<usize>) -> Vec<Vec<Copyright>> {
    let mut given: Vec<Vec<Copyright>> = claims.iter().map(|_| Vec::new()).collect();
    let mut searched = within.start;
    for (number, claim) in claims.iter().enumerate() {
        let next = claims.get(number + 1);
        let window = searched.max(claim.bytes.start.saturating_sub(HOLDER_REACH))
            ..within
                .end
                .min(claim.bytes.end + HOLDER_REACH)
                .min(next.map_or(usize::MAX, |next| next.bytes.start));
        searched = searched.max(window.end);
        for copyright in if window.is_empty() { Vec::new() } else { holder::find(text, window) } {
            let at = copyright.bytes.start;
            let is_next_ones = at >= claim.bytes.end
                && next.is_some_and(|next| {
                    next.bytes.start - at <= HOLDER_REACH
                        && (claim.fit.is_some() || next.bytes.start - at < at - claim.bytes.end)
                });
            let is_in_reference = || {
                claim.license.terms().iter().filter_map(|term| ids::reference_text(&term.id)).any(
                    |reference| copyright.holder.as_ref().is_some_and(|it| reference.contains(it)),
                )
            };
            if !(claim.bytes.len() > LONG_TEXT
                && at + RIGHT_ABOVE >= claim.bytes.start
                && is_in_reference())
            {
                given[number + usize::from(is_next_ones)].push(copyright);
            }
        }
    }
    given
}

/// A copyright line that ends this near to the start of a text is a part of it.
const RIGHT_ABOVE: usize = 200;

fn finding(
    text: &[u8],
    mut claim: Claim,
    copyrights: Vec<Copyright>,
    lines: &mut Lines,
) -> Finding {
    if claim.kind == Kind::Text {
        for copyright in copyrights.iter().rev().filter(|copyright| copyright.joins_text) {
            if copyright.bytes.end <= claim.bytes.start
                && claim.bytes.start - copyright.bytes.end <= RIGHT_ABOVE / 4
            {
                claim.bytes.start = copyright.bytes.start;
            }
        }
    }
    claim.bytes.end +=
        text[claim.bytes.end..].iter().take(3).take_while(|byte| b".)\"+".contains(byte)).count();
    let start_line = lines.of(text, claim.bytes.start);
    claim.changes.sort_by_key(|change| change.at);
    let mut finding = Finding::new(claim.kind, claim.license, text, claim.bytes, start_line);
    let rounded = |share: f32| (share * 1000.0).round() / 1000.0;
    if let Some(fit) = claim.fit {
        (finding.score, finding.coverage, finding.truncated) =
            (Some(rounded(fit.score)), Some(rounded(fit.coverage)), fit.truncated);
    }
    for Change { at, added, removed, grade, rule } in claim.changes {
        let alteration = Alteration { line: lines.of(text, at), added, removed, rule };
        match grade {
            Grade::Restricts => finding.alterations.push(alteration),
            Grade::Rewords => finding.rewordings.push(alteration),
            Grade::Harmless => {}
        }
    }
    finding.is_plain_copy =
        finding.score == Some(1.0) && finding.bytes.len() + LONGEST_TITLE >= text.len();
    finding.is_list =
        claim.fit.is_none() && claim.kind != Kind::Tag && matches!(finding.license, Expr::And(_));
    (finding.subject, finding.rule, finding.vague) = (claim.subject, claim.rule, claim.vague);
    finding.alternatives = claim.alternatives;
    (finding.holders, finding.copyrights) =
        copyrights.into_iter().filter_map(|it| Some((it.holder?, it.statement))).unzip();
    drop_repeats(&mut finding.holders);
    drop_repeats(&mut finding.copyrights);
    finding
}

fn drop_repeats(texts: &mut Vec<String>) {
    if texts.len() > 1 {
        let mut seen = foldhash::HashSet::default();
        let mut is_new = texts.iter().map(|text| seen.insert(text)).collect::<Vec<_>>().into_iter();
        texts.retain(|_| is_new.next() == Some(true));
    }
    texts.shrink_to_fit();
}
