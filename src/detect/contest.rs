//! How well the references that a finding resembles fit its words, for showing why one of them won.

use super::finding::Finding;
use super::passage::Passage;
use super::text::{self, Alignment, Words};
use crate::db::index::Form;

const MOST_RUNNERS_UP: usize = 3;

pub struct Contender {
    pub id: &'static str,
    pub is_header: bool,
    /// The words that the finding and the reference share.
    pub same: u32,
    /// The words of either that the other lacks, from the first shared word to the last.
    pub different: u32,
    /// The required words of the reference before and after that part.
    pub missing: u32,
}

impl From<&Alignment> for Contender {
    fn from(alignment: &Alignment) -> Self {
        let reference = alignment.reference();
        let gaps = alignment.gaps();
        Self {
            id: reference.id,
            is_header: reference.form == Form::Header || alignment.is_sample_notice(),
            same: alignment.matched(),
            different: gaps
                .map(|it| it.added.len() as u32 + reference.count_required(it.removed))
                .sum(),
            missing: alignment.missing().iter().sum(),
        }
    }
}

/// The reference of the finding's longest match, and then the next best. Empty if it has no reference.
pub fn contenders(finding: &Finding) -> Vec<Contender> {
    let passage = Passage::new(finding.excerpt.as_bytes());
    let words = Words::of(&passage).ids;
    let matches = text::find(&words).into_iter().map(|(found, _)| found.alignment);
    let Some(winner) = matches.max_by_key(Alignment::matched).filter(|_| finding.score.is_some())
    else {
        return Vec::new();
    };
    let input = winner.input();
    let words = &words[input.start as usize..input.end as usize];
    let mut contenders = vec![Contender::from(&winner)];
    for mut rival in text::contenders(words) {
        let is_new = contenders.iter().all(|known| known.id != rival.reference().id);
        if is_new && contenders.len() <= MOST_RUNNERS_UP {
            rival.extend_ends(words, 0..words.len() as u32);
            contenders.push(Contender::from(&rival));
        }
    }
    contenders
}
