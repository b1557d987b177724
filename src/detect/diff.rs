//! A finding's words against its reference text.

use super::finding::{DiffPiece, Finding};
use super::matched;
use super::passage::Passage;
use super::text::Words;
use crate::db::lexicon::spelling;

/// Empty for a finding that has no reference. Words around the matched text show as added only where they alter it.
pub fn word_diff(finding: &Finding) -> Vec<DiffPiece> {
    if finding.score.is_none() {
        return Vec::new();
    }
    let passage = Passage::new(finding.excerpt.as_bytes());
    let words = Words::of(&passage);
    let mut matches = matched::find(&passage, &words);
    matches.sort_by_key(|(found, _)| found.alignment.input().start);
    let mut pieces = Vec::new();
    let mut shown = 0;
    let mut show = |pieces: &mut Vec<DiffPiece>, piece: fn(String) -> DiffPiece, end: usize| {
        if shown < end {
            let mut spelt = passage.spell(shown..end);
            spelt.extend(
                passage.text[passage.tokens[end - 1].end as usize..]
                    .iter()
                    .take_while(|byte| b".,;:)".contains(byte))
                    .map(|&byte| char::from(byte)),
            );
            pieces.push(piece(spelt));
            shown = end;
        }
    };
    let outside = if finding.is_modified() { DiffPiece::Added } else { DiffPiece::Same };
    for (found, _) in &matches {
        let (alignment, reference) = (&found.alignment, found.alignment.reference());
        let start = words.token(alignment.input().start);
        let has_rider = finding.alterations.iter().any(|change| {
            passage.spell(0..start).contains(change.added.trim_end_matches('…'))
                && !change.added.is_empty()
        });
        show(&mut pieces, if has_rider { DiffPiece::Added } else { DiffPiece::Same }, start);
        for gap in alignment.gaps() {
            let added = words.tokens(gap.added);
            show(&mut pieces, DiffPiece::Same, added.start);
            let removed: Vec<_> = gap
                .removed
                .clone()
                .filter(|&at| !reference.is_optional(at))
                .map(|at| spelling(reference.word(at)))
                .collect();
            let fills_placeholder =
                removed.is_empty() && !gap.removed.is_empty() && added.len() < 12;
            if !removed.is_empty() {
                pieces.push(DiffPiece::Removed(removed.join(" ")));
            }
            show(
                &mut pieces,
                if fills_placeholder { DiffPiece::Same } else { DiffPiece::Added },
                added.end,
            );
        }
        show(&mut pieces, DiffPiece::Same, words.tokens(alignment.input()).end);
    }
    show(&mut pieces, outside, passage.tokens.len());
    pieces
}
