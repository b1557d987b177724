//! Copyright lines and the holders that they name.

mod markup;
mod placeholder;
mod words;
mod wrapping;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, MatchKind};
use regex::bytes::Regex;

pub use self::placeholder::{is_blank_line, is_placeholder};

/// Of a longer line, only this much is read: it is most likely minified code.
const LONGEST_LINE: usize = 200;
/// The same for a line that ends within this many bytes, which is read whole.
const LONGEST_LIST: usize = 1000;
/// A shorter word before a full stop is always taken for an abbreviation.
const ABBREVIATIONS: [&str; 4] = ["Corp", "Dept", "Prof", "Univ"];

/// With one of these in it, a name after a sign needs no year.
const ORGANISATIONS: [&str; 7] =
    ["Foundation", "Inc.", "Ltd.", "LLC", "GmbH", "Corporation", "contributors"];

/// The parts of "copyright", "(c)", "©" and "&copy;" that are rare in code. Plain strings are searched for fastest.
static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)yri|YRI|YRi|yRi|\(c\)|\(C\)|\xc2\xa9|&co|&CO").expect("the pattern is valid")
});
static STATEMENT_ENDS: Marks = Marks::new(&[
    "\\n",
    "*/",
    "-->",
    "</",
    "<br",
    " | ",
    "all rights",
    "multiple-licensed",
    "dual-licensed",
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

    /// The text before the first of them that is not the end of a longer word.
    fn cut<'a>(&self, text: &'a str) -> &'a str {
        let searcher = self.searcher.get_or_init(|| {
            AhoCorasick::builder()
                .ascii_case_insensitive(true)
                .match_kind(MatchKind::LeftmostFirst)
                .build(self.strings)
                .ok()
        });
        let is_in_word = |at: usize| {
            text[at..].starts_with(char::is_alphabetic) && text[..at].ends_with(char::is_alphabetic)
        };
        let mut starts =
            searcher.iter().flat_map(|it| it.find_iter(text)).map(|found| found.start());
        starts.find(|&at| !is_in_word(at)).map_or(text, |at| &text[..at])
    }
}

pub struct Copyright {
    /// Its first line.
    pub bytes: Range<usize>,
    /// That line reads as a statement by itself, and so joins a licence text right below it.
    pub joins_text: bool,
    /// As a reader sees it, on one line.
    pub statement: String,
    /// `None` where a template was not filled in.
    pub holder: Option<String>,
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
        b'&' => (0, "&copy;"),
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
    let rest = &text[start..];
    let reach = &rest[..rest.len().min(LONGEST_LIST)];
    let end = memchr::memchr(b'\n', reach).or((rest.len() <= LONGEST_LIST).then_some(rest.len()));
    let whole = rest[..end.unwrap_or(LONGEST_LINE)].utf8_chunks().next()?.valid();
    let first = &whole[..whole.floor_char_boundary(LONGEST_LINE)];
    let first = STATEMENT_ENDS.cut(first).trim_end_matches(is_border);
    let on_first_line = holder_in(first);

    let shown = markup::as_shown(whole);
    let uncut = STATEMENT_ENDS.cut(&shown);
    let below = end.filter(|_| uncut.len() == shown.len()).and_then(|end| rest.get(end + 1..));
    let joined = below.and_then(|below| wrapping::joined(uncut, below));
    let statement = joined.as_deref().unwrap_or(uncut);
    let statement = statement.trim_end_matches(|letter| is_border(letter) || letter == '(');
    // "All rights reserved" may be wrapped after its first word.
    let statement = statement.strip_suffix(" All").map_or(statement, str::trim_end);
    let joins_text = on_first_line.is_some() && !first.starts_with('&');
    let holder = if statement == first { on_first_line } else { holder_in(statement) };
    let holder = holder.or_else(|| holder_by_address(statement));
    (joins_text || holder.is_some()).then(|| Copyright {
        bytes: start..start + first.len(),
        joins_text,
        statement: statement.into(),
        holder: holder.filter(|name| !is_placeholder(name)),
    })
}

/// What a statement has before its holder.
struct Opening {
    has_sign: bool,
    has_year: bool,
}

/// The opening of a statement, and the rest.
fn split_opening(line: &str) -> (Opening, &str) {
    let (mut rest, mut has_sign, mut has_year) = (line, false, false);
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
            return (Opening { has_sign, has_year }, rest);
        }
    }
}

/// The holder, if the line is a copyright statement.
fn holder_in(line: &str) -> Option<String> {
    let (Opening { has_sign, has_year }, rest) = split_opening(line);
    let says_copyright = strip_ignoring_case(line, "copyright").is_some();
    let holder = holder(rest)?;
    let is_name = holder.starts_with(|first: char| !first.is_lowercase());
    let is_undated = says_copyright
        && is_name
        && (has_sign
            || holder.starts_with("The ")
            || rest.contains(|letter: char| letter.is_ascii_digit())
            || ["Inc", "ontributors", "Authors"].iter().any(|word| holder.contains(word)));
    // An item of a list starts with "(c)" too, and goes on in lower case.
    let is_organisation = || {
        let is_title = |word: &str| {
            word.starts_with(char::is_uppercase) || ["and", "other", "contributors"].contains(&word)
        };
        holder.split(' ').all(is_title)
            && holder.split(' ').skip(1).any(|word| ORGANISATIONS.contains(&word))
    };
    (has_year && (says_copyright || is_name) || is_undated || has_sign && is_organisation())
        .then_some(holder)
}

/// With neither a year nor a sign, an address after the name tells a statement from prose.
fn holder_by_address(line: &str) -> Option<String> {
    let names = line.strip_prefix("Copyright ").filter(|names| names.ends_with('>'))?;
    holder(names).filter(|_| wrapping::are_names(names))
}

fn is_border(letter: char) -> bool {
    letter.is_whitespace() || "*#/|-\",;'\\".contains(letter)
}

/// `Ada, Bo <bo@example.com>` for `Ada <ada@example.com>, 2020 Bo <bo@example.com>`.
fn as_list(names: &str) -> Cow<'_, str> {
    static BETWEEN_NAMES: LazyLock<regex::Regex> = LazyLock::new(|| {
        let (address, years) =
            (r" *[<(][^<>() ]*(?:@|://)[^<>() ]*[>)]", r"(?:(?:19|20)[0-9]{2}[0-9, -]* )");
        regex::Regex::new(&format!("(?:{address})?(, | and | & ){years}?"))
            .expect("the pattern is valid")
    });
    let has_extras =
        names.contains(|letter: char| "<(".contains(letter) || letter.is_ascii_digit());
    let is_list = || [", ", " and ", " & "].iter().any(|link| names.contains(link));
    if has_extras && is_list() { BETWEEN_NAMES.replace_all(names, "$1") } else { names.into() }
}

/// The name alone, without an address or years after it. `None` for a blank that no name could be taken for.
fn holder(written: &str) -> Option<String> {
    let written = written.strip_prefix('[').filter(|link| link.contains("](")).unwrap_or(written);
    let written = &*as_list(written);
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
    let starts_with = |word: &&str| {
        strip_ignoring_case(name, word).is_some_and(|rest| {
            !rest.trim_start_matches(['s', 'S']).starts_with(char::is_alphabetic)
        })
    };
    let is_blank = name.starts_with(['[', '{', '$', '%', '('])
        || ["year", "yyyy", "name of", "notice", "holder", "owner"].iter().any(starts_with);
    (name.contains(char::is_alphabetic) && !is_blank).then(|| name.to_owned())
}
