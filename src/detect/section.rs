//! What the heading above a statement in a document says about whose licence it gives.

use super::finding::{Finding, Kind, Subject};
use super::passage::Passage;
use crate::db::lexicon::{Classes, class};

/// How far back a heading is looked for.
const LONGEST_SECTION: usize = 4000;

/// Under "Alternatives" or "Related projects", a notice that does not name this work is about another.
pub fn apply(text: &[u8], findings: &mut [Finding]) {
    let loose = findings.iter_mut().filter(|it| it.kind == Kind::Notice);
    for finding in loose.filter(|finding| finding.subject < Subject::ThisWork) {
        let heading = classes_of_heading(text, finding.bytes.start);
        if heading & class::ELSEWHERE != 0 && heading & class::LICENSE_WORD == 0 {
            finding.subject = Subject::Elsewhere;
        }
    }
}

/// The classes of the words in the nearest Markdown or underlined heading above `at`.
pub fn classes_of_heading(text: &[u8], at: usize) -> Classes {
    let lines = text[at.saturating_sub(LONGEST_SECTION)..at].rsplit(|&byte| byte == b'\n');
    let mut lines = lines.map(<[u8]>::trim_ascii);
    let is_rule = |line: &[u8]| line.len() >= 3 && line.iter().all(|byte| b"=-~".contains(byte));
    let heading = lines.find(|line| line.starts_with(b"#") || is_rule(line));
    let heading = if heading.is_some_and(is_rule) { lines.next() } else { heading };
    let passage = Passage::new(heading.unwrap_or_default());
    passage.classes_in(0..passage.tokens.len())
}
