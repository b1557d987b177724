//! Wording that several formats share, and the cleaning of text from audited files.

use std::borrow::Cow;
use std::fmt::Write;

use crate::detect::{Copied, Finding};
use crate::ecosystem::model::address::without_credentials;
use crate::policy::Violation;

/// A longer chain than twice this is shown by its two ends.
const CHAIN_END: usize = 4;

/// Text that is quoted from a file, without the credentials in its addresses. Other addresses keep
/// their queries, which may be all that names a licence.
pub fn without_secrets(text: &str) -> String {
    const SIGNS: [&str; 7] = ["@", "auth", "key", "pass", "secret", "sig", "token"];
    let is_end = |letter: char| letter.is_whitespace() || "\"'<>".contains(letter);
    let mut cleaned = String::with_capacity(text.len());
    for piece in text.split_inclusive(is_end) {
        let (word, end) = piece.split_at(piece.trim_end_matches(is_end).len());
        if word.contains("://") && SIGNS.iter().any(|sign| word.to_lowercase().contains(sign)) {
            cleaned.extend([&without_credentials(word), end]);
        } else {
            cleaned.push_str(piece);
        }
    }
    cleaned
}

/// Whether a character could move the cursor, start an escape sequence or reorder what is shown.
pub fn is_deceptive(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{061c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Makes text from an audited file safe to print on one line of a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_deceptive) {
        return text.into();
    }
    let mut clean = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            _ if !is_deceptive(character) => clean.push(character),
            _ if character.is_whitespace() => clean.push(' '),
            _ => clean.extend(character.escape_unicode()),
        }
    }
    clean.into()
}

/// At most `limit` characters of the text, with dots where it was cut.
pub fn clipped(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}...", &text[..end]).into(),
        None => text.into(),
    }
}

/// The text with a full stop, unless it ends in one.
pub fn sentence(text: &str) -> String {
    let text = text.trim_end();
    if text.ends_with(['.', '!', '?']) { text.into() } else { format!("{text}.") }
}

/// With commas between the thousands.
pub fn number(value: usize) -> String {
    match value / 1000 {
        0 => value.to_string(),
        thousands => format!("{},{:03}", number(thousands), value % 1000),
    }
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

/// `a, b, c and 9 more`.
pub fn some_of(items: impl ExactSizeIterator<Item = impl AsRef<str>>, limit: usize) -> String {
    let left_out = items.len().saturating_sub(limit);
    let shown: Vec<_> = items.take(limit).map(|item| item.as_ref().to_owned()).collect();
    let mut list = shown.join(", ");
    if left_out > 0 {
        let _ = write!(list, " and {} more", number(left_out));
    }
    list
}

/// `path:line`, or the path alone for what has no line.
pub fn place(path: &str, line: u32) -> String {
    if line == 0 { path.into() } else { format!("{path}:{line}") }
}

/// `path:first-last`.
pub fn span(path: &str, finding: &Finding) -> String {
    match (finding.start_line, finding.end_line) {
        (first, last) if last > first => format!("{path}:{first}-{last}"),
        (first, _) => place(path, first),
    }
}

/// What makes a finding less than a whole, certain and unchanged licence.
pub fn caveats(finding: &Finding) -> Vec<String> {
    let mut caveats = Vec::new();
    if let Some(copied) = &finding.copied {
        let Copied { path, start_line, end_line, .. } = &**copied;
        caveats.push(format!("{}% matches {path}:{start_line}-{end_line}", copied.percent()));
        caveats.extend(copied.is_renamed.then(|| "renamed".into()));
        caveats.extend(copied.lacks_notice.then(|| "without its notice".into()));
    }
    if finding.truncated {
        caveats.push(match finding.coverage {
            Some(coverage) => {
                format!("truncated ({:.0}% of the text)", (coverage * 100.0).min(99.0))
            }
            None => "truncated".into(),
        });
    }
    if finding.is_modified() {
        let changes = finding.alterations.iter().map(ToString::to_string);
        caveats.push(format!("modified: {}", some_of(changes, 2)));
    }
    if !finding.rewordings.is_empty() {
        let changes = finding.rewordings.iter().map(ToString::to_string);
        caveats.push(format!("reworded: {}", some_of(changes, 2)));
    }
    if !finding.alternatives.is_empty() {
        caveats.push(format!("could also be {}", some_of(finding.alternatives.iter(), 4)));
    }
    caveats
}

/// Where a violation's licence is stated, and what brings its package in.
fn clauses(violation: &Violation) -> impl Iterator<Item = String> {
    let chain = match &violation.chain[..] {
        [] | [_] => None,
        all if all.len() <= 2 * CHAIN_END => Some(all.join(" > ")),
        all => Some(format!(
            "{} > … > {}",
            all[..CHAIN_END].join(" > "),
            all[all.len() - CHAIN_END..].join(" > ")
        )),
    };
    let stated =
        violation.stated_in.as_ref().map(|(path, line)| format!("stated in {path}:{line}"));
    stated.into_iter().chain(chain.map(|chain| format!("brought in by {chain}")))
}

/// All that a violation says, on one line.
pub fn message(violation: &Violation) -> String {
    clauses(violation).fold(violation.message.clone(), |start, clause| start + "; " + &clause)
}

/// The same as sentences, for the reports that have room.
pub fn sentences(violation: &Violation) -> Vec<String> {
    let clauses = clauses(violation).map(|clause| clause[..1].to_uppercase() + &clause[1..]);
    [sentence(&violation.message)].into_iter().chain(clauses).collect()
}

/// What to do about a violation.
pub fn remedy(violation: &Violation) -> &str {
    violation.remedy.as_deref().unwrap_or(violation.rule.remedy())
}
