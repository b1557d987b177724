//! Copyright lines and the holders that they name.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, MatchKind};
use regex::bytes::Regex;

const LONGEST_LINE: usize = 200;
/// A shorter word before a full stop is always taken for an abbreviation.
const ABBREVIATIONS: [&str; 4] = ["Corp", "Dept", "Prof", "Univ"];

/// Two bytes each of "copyright", "(c)" and "©" that are rare in code.
static SIGNS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i-u)yr|\(c|\xc2\xa9").expect("the pattern is valid"));
static STATEMENT_ENDS: Marks = Marks::new(&[
    "\\n",
    "*/",
    "-->",
    "</",
    "<br",
    " | ",
    "all rights",
    "licensed ",
    "released ",
    "permission ",
    "redistribution ",
    "this ",
    "see ",
    "spdx-",
]);
static NAME_ENDS: Marks = Marks::new(&["<", "](", "(http", "http", "&lt", "  ", "\t"]);

/// Strings that are searched for together, in any case.
struct Marks {
    strings: &'static [&'static str],
    searcher: OnceLock<Option<AhoCorasick>>,
}

impl Marks {
    const fn new(strings: &'static [&'static str]) -> Self {
        Self { strings, searcher: OnceLock::new() }
    }

    /// The text before the first of them.
    fn cut<'a>(&self, text: &'a str) -> &'a str {
        let searcher = self.searcher.get_or_init(|| {
            AhoCorasick::builder()
                .ascii_case_insensitive(true)
                .match_kind(MatchKind::LeftmostFirst)
                .build(self.strings)
                .ok()
        });
        searcher
            .as_ref()
            .and_then(|searcher| searcher.find(text))
            .map_or(text, |found| &text[..found.start()])
    }
}

pub struct Copyright {
    pub bytes: Range<usize>,
    pub statement: String,
    pub holder: String,
}

/// The copyright statements that start in `window`.
pub fn find(text: &[u8], window: Range<usize>) -> Vec<Copyright> {
    let mut found: Vec<Copyright> = Vec::new();
    let starts = SIGNS.find_iter(&text[window.clone()]);
    let starts = starts.filter_map(|sign| start_of_statement(text, window.start + sign.start()));
    for start in starts {
        if found.last().is_none_or(|last| last.bytes.end <= start) {
            found.extend(read(text, start));
        }
    }
    found
}

fn start_of_statement(text: &[u8], sign: usize) -> Option<usize> {
    let (back, word) = match text[sign] {
        b'(' => (0, "(c)"),
        0xc2 => (0, "©"),
        _ => (3, "copyright"),
    };
    let start = sign.checked_sub(back)?;
    text.get(start..start + word.len())?.eq_ignore_ascii_case(word.as_bytes()).then_some(start)
}

fn strip_ignoring_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len())
        .filter(|(head, _)| head.eq_ignore_ascii_case(prefix))
        .map(|(_, rest)| rest)
}

fn read(text: &[u8], start: usize) -> Option<Copyright> {
    let line = &text[start..text.len().min(start + LONGEST_LINE)];
    let line = &line[..memchr::memchr(b'\n', line).unwrap_or(line.len())];
    let line = line.utf8_chunks().next()?.valid();
    let line = STATEMENT_ENDS.cut(line).trim_end_matches(is_border);

    let (mut rest, mut has_sign, mut has_year) = (line, false, false);
    let says_copyright = strip_ignoring_case(line, "copyright").is_some();
    loop {
        has_sign |= rest.trim_start().starts_with(':');
        rest = rest.trim_start_matches(|letter: char| {
            letter.is_whitespace() || ",:;-–`*_.".contains(letter)
        });
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let strip = |words: &[&str]| words.iter().find_map(|word| strip_ignoring_case(rest, word));
        if let Some(after) = strip(&["(c)", "©", "&copy", "copyrighttext"]) {
            (rest, has_sign) = (after, true);
        } else if let Some(after) = strip(&["copyright", "by ", "present", "and ", "onwards"]) {
            rest = after;
        } else if digits > 0 && !rest[digits..].starts_with(char::is_alphabetic) {
            has_year |= digits == 4 && (rest.starts_with("19") || rest.starts_with("20"));
            rest = &rest[digits..];
        } else {
            break;
        }
    }
    let holder = holder(rest)?;
    let is_name = holder.starts_with(|first: char| !first.is_lowercase());
    let is_undated = says_copyright
        && is_name
        && (has_sign
            || holder.starts_with("The ")
            || rest.contains(|letter: char| letter.is_ascii_digit())
            || ["Inc", "ontributors", "Authors"].iter().any(|word| holder.contains(word)));
    (has_year && (says_copyright || is_name) || is_undated).then(|| Copyright {
        bytes: start..start + line.len(),
        statement: line.into(),
        holder,
    })
}

fn is_border(letter: char) -> bool {
    letter.is_whitespace() || "*#/|-\",;'\\".contains(letter)
}

/// The name alone, without an address or years after it. `None` for a placeholder.
fn holder(written: &str) -> Option<String> {
    let written = written.strip_prefix('[').filter(|link| link.contains("](")).unwrap_or(written);
    let end = NAME_ENDS.cut(written).len();
    let ends_sentence = |&(stop, _): &(usize, &str)| {
        let word = written[..stop].rsplit([' ', '.']).next().unwrap_or_default();
        word.len() >= 4 && !ABBREVIATIONS.contains(&word) && written[stop..].starts_with(". ")
    };
    let end = written[..end].match_indices('.').find(ends_sentence).map_or(end, |(stop, _)| stop);
    let mut words: Vec<_> =
        written[..end].split_whitespace().take_while(|word| !word.contains('@')).collect();
    while words.len() > 1
        && words.last().is_some_and(|last| {
            !last.contains(char::is_alphabetic) || last.eq_ignore_ascii_case("(c)")
        })
    {
        words.pop();
    }
    let name = words.join(" ");
    let name = name.trim_end_matches(|letter| is_border(letter) || "(`_".contains(letter));
    let is_abbreviated =
        ["Inc.", "Ltd.", "Co.", "Corp.", "al."].iter().any(|end| name.ends_with(end))
            || name.rsplit(' ').next().is_some_and(|last| last.matches('.').count() > 1);
    let name = if is_abbreviated { name } else { name.trim_end_matches('.') };
    let is_placeholder = name.starts_with(['[', '{', '$', '%', '('])
        || ["year", "yyyy", "name of", "notice", "holder", "owner"]
            .iter()
            .any(|word| strip_ignoring_case(name, word).is_some());
    (name.contains(char::is_alphabetic) && !is_placeholder).then(|| name.to_owned())
}
