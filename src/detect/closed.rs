//! Bans that stand where a licence should: in a copyright header, or in a README's section on its licence.
//!
//! If the file names no licence, they are its terms, and the burden is reversed as in a licence file.

use super::finding::{Finding, Kind, Subject};
use super::passage::Passage;
use super::{section, terms};
use crate::db::expr::Expr;
use crate::db::ids;
use crate::db::lexicon::class;
use crate::db::rules::{Counts, Effect};
use crate::role::FileRole;

/// Further down, a comment is about the code.
const HEADER_BYTES: usize = 600;

/// Makes such bans the work's own terms. One that is unsure counts nowhere else, and is dropped.
pub fn settle(role: FileRole, text: &[u8], findings: &mut Vec<Finding>) {
    let names_none = findings.iter().all(|it| {
        it.rule.is_some() || it.kind == Kind::Manifest || it.subject == Subject::Elsewhere
    });
    findings.retain_mut(|finding| {
        let Some(rule) = finding.rule.filter(|rule| rule.effect >= Effect::Bans) else {
            return true;
        };
        if !names_none || !is_in_place(role, text, finding) {
            return rule.counts == Counts::Anywhere || role == FileRole::License;
        }
        finding.subject = Subject::ThisWork;
        if finding.license.names(ids::UNKNOWN) && !grants(&text[finding.bytes.clone()]) {
            finding.license = Expr::of(ids::PROPRIETARY);
        }
        true
    });
}

fn is_in_place(role: FileRole, text: &[u8], finding: &Finding) -> bool {
    match role {
        FileRole::Source if finding.bytes.start < HEADER_BYTES && !finding.holders.is_empty() => {
            let classes_of = |bytes| {
                let passage = Passage::new(&text[bytes]);
                passage.classes_in(0..passage.tokens.len())
            };
            // Below a pointer to the licence file, the header is over.
            classes_of(0..finding.bytes.start) & class::LICENSE_WORD == 0
                && classes_of(finding.bytes.clone())
                    & (class::RIGHT | class::FIELD | class::WORK | class::LICENSE_WORD)
                    != 0
        }
        FileRole::Readme | FileRole::Manifest => {
            let heading = section::classes_of_heading(text, finding.bytes.start);
            heading & class::LICENSE_WORD != 0 && heading & class::THIRD_PARTY == 0
        }
        _ => false,
    }
}

fn grants(text: &[u8]) -> bool {
    let passage = Passage::new(text);
    passage.sentences(0..passage.tokens.len()).any(|sentence| {
        let classes = passage.classes_in(sentence.clone());
        classes & (class::FORMAL_GRANT | class::FREELY) != 0 && classes & class::FORBIDS == 0
            || terms::read(&passage, sentence).is_some_and(|rule| rule.grants())
    })
}
