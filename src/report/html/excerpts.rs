//! The words behind the findings. Large trees repeat a few headers, so each is kept once.

use foldhash::HashMap;
use serde::Serialize;

use crate::db::expr::Expr;
use crate::detect::{Comparisons, DiffPiece, Finding};
use crate::report::text::{clipped, without_secrets};

/// Longer than the longest common licence.
const LONGEST_EXCERPT: usize = 48_000;
/// The unchanged words that are kept on each side of a change.
const CONTEXT: usize = 12;

#[derive(Serialize)]
#[serde(transparent)]
pub struct Excerpts<'a> {
    list: Vec<Excerpt>,
    #[serde(skip)]
    positions: HashMap<(&'a str, &'a Expr), usize>,
    #[serde(skip)]
    comparisons: &'a Comparisons,
}

#[derive(Serialize)]
struct Excerpt {
    text: String,
    /// Empty where the words are those of the reference, or there is no reference.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    diff: Vec<(&'static str, String)>,
}

impl<'a> Excerpts<'a> {
    pub fn new(comparisons: &'a Comparisons) -> Self {
        Self { list: Vec::new(), positions: HashMap::default(), comparisons }
    }

    /// The position of the finding's excerpt in the list.
    pub fn add(&mut self, finding: &'a Finding) -> usize {
        *self.positions.entry((&finding.excerpt, &finding.license)).or_insert_with(|| {
            self.list.push(Excerpt {
                text: clipped(&without_secrets(&finding.excerpt), LONGEST_EXCERPT).into(),
                diff: diff(&self.comparisons.get(finding).diff),
            });
            self.list.len() - 1
        })
    }
}

/// Each run of words, with the HTML element that shows it.
fn diff(pieces: &[DiffPiece]) -> Vec<(&'static str, String)> {
    if pieces.iter().all(|piece| matches!(piece, DiffPiece::Same(_))) {
        return Vec::new();
    }
    let shown = pieces.iter().cloned().map(|piece| match piece {
        DiffPiece::Same(words) => ("span", ends_of(&words)),
        DiffPiece::Added(words) => ("ins", words),
        DiffPiece::Removed(words) => ("del", words),
    });
    shown.map(|(element, words)| (element, without_secrets(&words))).collect()
}

fn ends_of(run: &str) -> String {
    let mut words: Vec<_> = run.split_whitespace().collect();
    if words.len() > 3 * CONTEXT {
        words.splice(CONTEXT..words.len() - CONTEXT, ["[…]"]);
    }
    words.join(" ")
}
