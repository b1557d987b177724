//! How findings differ from the reference texts, for the reports that show evidence.

use foldhash::HashMap;
use rayon::prelude::*;

use super::contest::{Contender, contenders};
use super::diff::word_diff;
use super::{DiffPiece, Finding};
use crate::db::expr::Expr;

#[derive(Default)]
pub struct Comparison {
    pub diff: Vec<DiffPiece>,
    /// The references that fit best, the winner first.
    pub contenders: Vec<Contender>,
}

/// Large trees repeat a few headers, so each is compared once.
#[derive(Default)]
pub struct Comparisons(HashMap<(Box<str>, Expr), Comparison>, Comparison);

fn key(finding: &Finding) -> (Box<str>, Expr) {
    (finding.excerpt.clone(), finding.license.clone())
}

impl Comparisons {
    pub fn of<'a>(findings: impl Iterator<Item = &'a Finding>) -> Self {
        let distinct: HashMap<_, _> =
            findings.filter(|it| it.score.is_some()).map(|it| (key(it), it)).collect();
        let compared = distinct.into_par_iter().map(|(key, finding)| {
            (key, Comparison { diff: word_diff(finding), contenders: contenders(finding) })
        });
        Self(compared.collect(), Comparison::default())
    }

    /// It is empty for a finding that has no reference text.
    pub fn get(&self, finding: &Finding) -> &Comparison {
        self.0.get(&key(finding)).unwrap_or(&self.1)
    }
}
