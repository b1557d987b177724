//! Refuses a document before its parser takes too much memory for it.
//!
//! The limits leave room for a lockfile of 200,000 packages.

use super::Error;

/// Of the marks for which the YAML and TOML parsers take hundreds of bytes each.
const MAX_MILLION_COSTLY_MARKS: usize = 2;

/// Parsers take memory for each value, and no value stands without a mark or a space beside it.
/// Indentation is free.
pub fn check_marks(text: &str, millions: usize) -> Result<(), Error> {
    let is_mark = |pair: &&[u8]| {
        let is_indentation = pair[1] == b' ' && pair[0].is_ascii_whitespace();
        !pair[1].is_ascii_alphanumeric() && !is_indentation
    };
    check(text, text.as_bytes().windows(2).filter(is_mark), millions, "punctuation marks")
}

pub fn check_costly_marks(text: &str, marks: [u8; 3]) -> Result<(), Error> {
    let found = memchr::memchr3_iter(marks[0], marks[1], marks[2], text.as_bytes());
    let [first, second, third] = marks.map(char::from);
    let name = format_args!("of the marks `{first}`, `{second}` and `{third}`");
    check(text, found, MAX_MILLION_COSTLY_MARKS, name)
}

fn check(
    text: &str,
    marks: impl Iterator,
    millions: usize,
    name: impl std::fmt::Display,
) -> Result<(), Error> {
    let most = millions * 1_000_000;
    if text.len() <= most || marks.count() <= most {
        return Ok(());
    }
    Err(Error::unread(1, format!("it has more than the limit of {millions} million {name}")))
}
