//! Copyright statements that go on below their first line.

use super::{STATEMENT_ENDS, holder_in, is_border, markup, split_opening, strip_ignoring_case};

const MOST_LINES: usize = 12;
const LONGEST_LINE: usize = 200;
/// A line this long was most likely broken because it was full.
const FULL_LINE: usize = 60;

/// They stand inside a name or between two, and never end one.
const LINKS: &str =
    "and & of the for at de der des du di da van von und et y la le or its their on behalf";
/// They end a name, and never start one.
const ENDINGS: &str = "inc ltd llc limited gmbh ag corp corporation incorporated company foundation \
    laboratory laboratories contributors authors developers affiliates subsidiaries others al";
/// A line with one of these is about something else, however its words are capitalised.
const OTHER_MATTER: &str = "copyright copyrights license licence licensed licenses rights permission \
    redistribution version written created modified author maintainer contact warranty provided \
    is are mit bsd isc gpl lgpl gnu preamble notice terms todo street floor suite box confidential";

fn is_in(list: &str, word: &str) -> bool {
    let word = word.trim_matches(|letter: char| letter.is_ascii_punctuation() && letter != '&');
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// The whole statement, if `first` goes on in the text `below` it.
pub fn joined(first: &str, below: &[u8]) -> Option<String> {
    let mut statement: Option<String> = None;
    let window = &below[..below.len().min(MOST_LINES * LONGEST_LINE)];
    for line in window.split(|&byte| byte == b'\n').take(MOST_LINES) {
        let Some(line) = str::from_utf8(line).ok().filter(|it| it.len() <= LONGEST_LINE) else {
            break;
        };
        let line = line.trim_start_matches(|it: char| it.is_whitespace() || "*#/;!%-".contains(it));
        if !may_hold_names(line) {
            break;
        }
        let line = markup::as_shown(line);
        let names = STATEMENT_ENDS.cut(&line);
        let reserves_rights = strip_ignoring_case(&line[names.len()..], "all rights").is_some();
        let above = without_border(statement.as_deref().unwrap_or(first));
        let Some(link) = link(above, without_border(names), reserves_rights) else { break };
        statement = Some(format!("{above}{link}{}", without_border(names)));
        if names.len() < line.len() {
            break;
        }
    }
    statement
}

/// A quick test that most lines fail.
fn may_hold_names(line: &str) -> bool {
    let first = line.split([' ', '\r']).next().unwrap_or_default();
    !first.is_empty() && !first.ends_with(':') && !is_in(OTHER_MATTER, first)
}

/// A comma at the end says that more follows, so it stays.
fn without_border(line: &str) -> &str {
    line.trim_end_matches(|letter| letter != ',' && is_border(letter))
}

/// What joins a line to the statement above it, if it is a part of that.
fn link(above: &str, line: &str, reserves_rights: bool) -> Option<&'static str> {
    let (opening, names) = split_opening(line);
    let has_years = opening.has_year && line.starts_with(|it: char| it.is_ascii_digit());
    let names = if has_years { names } else { line };
    let (first, last) = (line.split_whitespace().next()?, above.split_whitespace().next_back()?);
    let (opening, names_above) = split_opening(above);
    if names_above.is_empty() {
        let is_statement = opening.has_year || opening.has_sign;
        let names = strip_ignoring_case(names, "by ").unwrap_or(names);
        return (is_statement && (has_years && names.is_empty() || are_names(names)))
            .then_some(" ");
    }
    if !are_names(names) || holder_in(above).is_none() {
        return None;
    }
    let is_open = last.ends_with(',') || is_in(LINKS, last) && !last.ends_with('.');
    let is_closed = last.ends_with(['.', '>', ')']);
    let goes_on =
        is_in(LINKS, first) && !first.starts_with(char::is_uppercase) || is_in(ENDINGS, first);
    let was_full = above.len() >= FULL_LINE && line.split_whitespace().any(|it| is_in(ENDINGS, it));
    if is_open || goes_on || !is_closed && !has_years && (reserves_rights || was_full) {
        Some(" ")
    } else {
        // A list with one holder on each line.
        (has_years || above.ends_with('>') && line.ends_with('>') && !line.starts_with('<'))
            .then_some(", ")
    }
}

/// Whether the words could all be parts of names and their addresses.
pub fn are_names(words: &str) -> bool {
    let is_address = |word: &&str| word.contains('@') || word.contains("://");
    let mut words = words.split_whitespace().filter(|word| !is_address(word));
    let is_name = |word: &str| {
        word.trim_start_matches('(')
            .starts_with(|it: char| it.is_alphabetic() && !it.is_lowercase())
    };
    let is_code = |word: &str| word.contains([':', '=', '_', ';', '{']);
    words.clone().any(|word| is_name(word) || is_in(ENDINGS, word))
        && words.all(|word| {
            (is_name(word) || is_in(LINKS, word) || is_in(ENDINGS, word) || word == "and/or")
                && !is_code(word)
                && !is_in(OTHER_MATTER, word)
        })
}
