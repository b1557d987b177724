//! `SPDX-License-Identifier` tags.

use std::ops::Range;

use foldhash::HashMap;

use super::claim::Claim;
use super::finding::Kind;
use super::{notice, terms};
use crate::db::expr::{Expr, ExprError};
use crate::db::ids;

/// A longer line is minified or escaped text, whose strings are the content itself.
const LONGEST_SOURCE_LINE: usize = 400;
const LONGEST_EXPRESSION: usize = 8192;
const MOST_REMEMBERED: usize = 4096;

/// Whether the "licence" at `at` is the middle of a tag's name.
pub fn is_at(text: &[u8], at: usize) -> bool {
    let spells = |bytes: Range<usize>, word: &str| {
        text.get(bytes).is_some_and(|found| found.eq_ignore_ascii_case(word.as_bytes()))
    };
    at >= 5 && spells(at - 5..at - 1, "spdx") && spells(at + 8..at + 18, "identifier")
}

/// The place of the expression of the tag at `at`.
pub fn value_of(text: &[u8], at: usize) -> Range<usize> {
    let name_end = at + 18;
    let separator =
        text[name_end..].iter().take(12).take_while(|byte| b" \t:=\"'*".contains(byte)).count();
    let start = name_end + separator;
    let belongs = |&at: &usize| match text[at] {
        b's' | b'S' => !is_at(text, at + 5),
        b'.' => text.get(at + 1) != Some(&b' '),
        b' ' | b'\t' | b'+' | b'-' | b':' | b'(' | b')' | b'/' | b',' | b'_' => true,
        other => other.is_ascii_alphanumeric(),
    };
    let length = (start..text.len()).take(LONGEST_EXPRESSION).take_while(belongs).count();
    start..start + text[start..start + length].trim_ascii_end().len()
}

/// A tree repeats a few tags many thousands of times, so each spelling is parsed once.
#[derive(Default)]
pub struct Tags {
    parsed: HashMap<Vec<u8>, Option<Expr>>,
}

impl Tags {
    /// The tag's place, and its claim unless it is only an example or a string that a program writes.
    pub fn read(&mut self, text: &[u8], at: usize) -> (Range<usize>, Option<Claim>) {
        let (start, name_end) = (at - 5, at + 18);
        let Range { start: value_start, end } = value_of(text, at);
        let (value, bytes) = (&text[value_start..end], start..end);
        if is_in_string(text, start, name_end, bytes.end) {
            return (bytes, None);
        }
        if self.parsed.len() > MOST_REMEMBERED {
            self.parsed.clear();
        }
        if !self.parsed.contains_key(value) {
            self.parsed.insert(value.to_vec(), parse(&String::from_utf8_lossy(value)));
        }
        let has_colon = text[name_end..value_start].iter().any(|byte| b":=".contains(byte));
        let license = self.parsed.get(value).cloned().flatten();
        let license = license.filter(|license| {
            !license.names(ids::UNKNOWN) || (has_colon && starts_line(text, start))
        });
        (bytes.clone(), license.map(|license| Claim::new(Kind::Tag, license, bytes)))
    }
}

/// What stands on the line before `at`, unless the line is very long.
fn before(text: &[u8], at: usize) -> Option<&[u8]> {
    let earliest = at.saturating_sub(LONGEST_SOURCE_LINE);
    let newline = memchr::memrchr(b'\n', &text[earliest..at]).map(|newline| earliest + newline + 1);
    newline.or((earliest == 0).then_some(0)).map(|start| &text[start..at])
}

/// A tag that does not parse is reported only here. In the middle of a line, the words are about tags.
fn starts_line(text: &[u8], at: usize) -> bool {
    before(text, at).is_some_and(|before| {
        before.iter().filter(|byte| byte.is_ascii_alphanumeric()).count() <= 3
    })
}

fn is_in_string(text: &[u8], start: usize, name_end: usize, end: usize) -> bool {
    let rest = &text[end..text.len().min(end + LONGEST_SOURCE_LINE)];
    let line_end =
        memchr::memchr(b'\n', rest).or((rest.len() < LONGEST_SOURCE_LINE).then_some(rest.len()));
    let (Some(before), Some(after)) = (before(text, start), line_end.map(|end| &rest[..end]))
    else {
        return false;
    };
    // A file with no comments holds its tag as a key or as a value, and a Python file as a docstring.
    let is_data = text.get(name_end) == Some(&b'"')
        || [&b": \""[..], b":\"", b"\"\"\""].iter().any(|open| before.ends_with(open));
    let is_source_map = memchr::memmem::find(before, b"sourcesContent").is_some();
    let encloses =
        |quote: &u8| memchr::memchr_iter(*quote, before).count() % 2 == 1 && after.contains(quote);
    !is_data && !is_source_map && b"\"'`".iter().any(encloses)
}

fn parse(value: &str) -> Option<Expr> {
    let mut value = value
        .trim_matches(|letter: char| !letter.is_ascii_alphanumeric() && !"+()".contains(letter));
    for _ in value.matches('(').count()..value.matches(')').count() {
        value = value.strip_suffix(')').map_or(value, str::trim_end);
    }
    if !value.contains(|letter: char| letter.is_ascii_alphabetic())
        || ["NONE", "NOASSERTION"].contains(&value)
    {
        return None;
    }
    if let Ok(license) = Expr::parse(value) {
        return Some(license);
    }
    let has_operator = value
        .split([' ', '(', ')'])
        .any(|word| ["AND", "OR", "WITH"].contains(&word.to_ascii_uppercase().as_str()));
    let repaired = has_operator.then(|| with_unknowns(value)).flatten();
    let first_word = || value.split([' ', ',']).next().and_then(|word| Expr::parse(word).ok());
    Some(
        repaired
            .or_else(|| notice::read_field(value))
            .or_else(first_word)
            .or_else(|| terms::read_field(value))
            .unwrap_or_else(|| Expr::of(ids::UNKNOWN)),
    )
}

/// Keeps the parts of an expression that are right, so that one slip does not hide a licence.
fn with_unknowns(value: &str) -> Option<Expr> {
    let spaced = value.replace('(', " ( ").replace(')', " ) ");
    let mut words: Vec<String> = spaced.split_whitespace().map(str::to_owned).collect();
    for _ in 0..8 {
        let (wrong, right) = match Expr::parse(&words.join(" ")) {
            Ok(license) => return Some(license),
            Err(ExprError::UnknownLicense(name)) => {
                let meant = notice::read_field(&name)
                    .map_or(ids::UNKNOWN.into(), |license| format!("({license})"));
                (name, meant)
            }
            Err(ExprError::UnknownException(name)) => (name, "AdditionRef-licit-unknown".into()),
            Err(ExprError::Syntax(_)) => return None,
        };
        *words.iter_mut().find(|word| **word == wrong)? = right;
    }
    None
}
