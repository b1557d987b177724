//! Cuts code into tokens.
//!
//! What a formatter may add or remove is no token: space, comments, braces, commas and semicolons.

use memchr::{memchr, memchr_iter, memmem};

use super::language::{Language, Quirk};

const CONTROL_WORDS: [&str; 7] = ["if", "else", "for", "while", "break", "continue", "return"];
/// `'\u{10FFFF}'`
const LONGEST_CHARACTER: usize = 12;
/// A quote or slash that nothing closes within so many bytes of its line is taken for a mark.
const LONGEST_SHORT_STRING: usize = 4096;
const SLOTS: usize = 256;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Class {
    Name,
    Number,
    String,
    Control,
    Keyword,
    /// It computes, assigns or calls.
    Operator,
    #[default]
    Mark,
}

#[derive(Clone, Copy, Default)]
pub struct Token {
    pub class: Class,
    /// The same for all names, for all numbers and for all strings.
    pub symbol: u8,
    pub follows_semicolon: bool,
    /// A hash of how it is written.
    pub spelling: u32,
    pub line: u32,
}

const IN_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([true; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

fn spelling_of(bytes: impl IntoIterator<Item = u8>) -> u32 {
    bytes.into_iter().fold(1, |hash: u32, byte| hash.wrapping_mul(33) ^ u32::from(byte))
}

/// A language's reserved words, in slots by their spelling.
struct Reserved([(u32, Class); SLOTS]);

impl Reserved {
    fn of(language: &Language) -> Self {
        let mut slots = [(0, Class::Name); SLOTS];
        let control = CONTROL_WORDS.iter().chain(language.control_words);
        let control = control.map(|word| (word, Class::Control));
        // Of a word in both lists, the first is found.
        for (word, class) in language.keywords.iter().map(|it| (it, Class::Keyword)).chain(control)
        {
            let spelling = spelling_of(word.bytes());
            let mut places = (spelling as usize % SLOTS..).map(|at| at % SLOTS);
            if let Some(free) = places.find(|&at| slots[at].1 == Class::Name) {
                slots[free] = (spelling, class);
            }
        }
        Self(slots)
    }

    fn class_of(&self, spelling: u32) -> Class {
        let mut at = spelling as usize % SLOTS;
        while self.0[at].1 != Class::Name && self.0[at].0 != spelling {
            at = (at + 1) % SLOTS;
        }
        self.0[at].1
    }
}

pub fn each(text: &[u8], language: &Language, mut visit: impl FnMut(Token)) {
    let reserved = Reserved::of(language);
    let (mut at, mut line, mut follows_semicolon) = (0, 1u32, false);
    let mut last = Token::default();
    while let Some(&byte) = text.get(at) {
        let (rest, start_line) = (&text[at..], line);
        let (class, spelling, length) = match byte {
            0..=b' ' | b'{' | b'}' | b',' | b';' | b'\\' => {
                line += u32::from(byte == b'\n');
                follows_semicolon |= byte == b';';
                at += 1;
                continue;
            }
            b'0'..=b'9' => {
                let digits = word(rest);
                (
                    Class::Number,
                    spelling_of(digits.iter().map(u8::to_ascii_lowercase)),
                    digits.len(),
                )
            }
            _ if IN_WORD[usize::from(byte)] => {
                let word = word(rest);
                let spelling = spelling_of(word.iter().copied());
                (reserved.class_of(spelling), spelling, word.len())
            }
            b':' if rest.starts_with(b"::") => (Class::Mark, byte.into(), 2),
            b'-' if rest.starts_with(b"->") => (Class::Mark, byte.into(), 2),
            b'/' | b'#' | b'-' | b'"' | b'\'' | b'`' => {
                if let Some(length) = ignored(rest, language) {
                    line += count_lines(&rest[..length]);
                    at += length;
                    continue;
                } else if let Some(length) = string(rest, language, last) {
                    line += count_lines(&rest[..length]);
                    let words = rest[..length].iter().filter(|&&it| IN_WORD[usize::from(it)]);
                    (Class::String, spelling_of(words.copied()), length)
                } else {
                    (class_of_mark(byte), byte.into(), 1)
                }
            }
            _ => (class_of_mark(byte), byte.into(), 1),
        };
        let symbol = match class {
            Class::Name => b'a',
            Class::Number => b'0',
            Class::String => b's',
            Class::Control | Class::Keyword => 128 + (spelling % 127) as u8,
            Class::Operator | Class::Mark => byte,
        };
        last = Token { class, symbol, follows_semicolon, spelling, line: start_line };
        visit(last);
        (at, follows_semicolon) = (at + length, false);
    }
}

fn class_of_mark(byte: u8) -> Class {
    match byte {
        b'(' | b'=' | b'+' | b'-' | b'/' | b'%' | b'^' | b'|' | b'!' | b'?' => Class::Operator,
        _ => Class::Mark,
    }
}

fn count_lines(text: &[u8]) -> u32 {
    memchr_iter(b'\n', text).count() as u32
}

fn word(rest: &[u8]) -> &[u8] {
    &rest[..rest.iter().position(|&byte| !IN_WORD[usize::from(byte)]).unwrap_or(rest.len())]
}

/// The length of the comment that starts here, or of a line that only includes a file or names a constant.
fn ignored(rest: &[u8], language: &Language) -> Option<usize> {
    if let Some((open, close)) = language.block_comments.iter().find(|it| rest.starts_with(it.0)) {
        let inside = memmem::find(&rest[open.len()..], close);
        return Some(inside.map_or(rest.len(), |inside| open.len() + inside + close.len()));
    }
    let to_line_end = || memchr(b'\n', rest).unwrap_or(rest.len());
    if language.line_comments.iter().any(|mark| rest.starts_with(mark)) {
        return Some(to_line_end());
    }
    let directive = rest.strip_prefix(b"#").filter(|_| language.quirk == Quirk::Preprocessor)?;
    let directive = directive.trim_ascii_start();
    let is_constant = directive.strip_prefix(b"define").is_some_and(|definition| {
        let definition = definition.trim_ascii_start();
        definition.get(word(definition).len()) != Some(&b'(')
    });
    // A comment that starts on the line may go on below it.
    (is_constant || directive.starts_with(b"include")).then(|| {
        let end =
            rest.iter().zip(&rest[1..]).position(|it| matches!(it, (b'\n', _) | (b'/', b'*')));
        end.unwrap_or(rest.len())
    })
}

/// The length of the string, character or regular expression that starts here.
fn string(rest: &[u8], language: &Language, last: Token) -> Option<usize> {
    let quote = rest[0];
    let within = |limit: usize| &rest[..rest.len().min(limit)];
    let is_raw = language.quirk == Quirk::HashedStrings
        && [&b"r"[..], b"br"].iter().any(|it| last.spelling == spelling_of(it.iter().copied()));
    match quote {
        b'"' | b'#' if is_raw => hashed_string(rest),
        b'`' if language.quirk == Quirk::RawBackticks => memchr(b'`', &rest[1..]).map(|at| at + 2),
        _ if language.long_quotes.contains(&quote) => {
            Some(quoted(rest, true).unwrap_or(rest.len()))
        }
        _ if language.quotes.contains(&quote) => quoted(within(LONGEST_SHORT_STRING), false),
        b'\'' if rest.get(1).is_some_and(|&it| it == b'\\' || !it.is_ascii()) => {
            quoted(within(LONGEST_CHARACTER), false)
        }
        b'\'' => (rest.get(2) == Some(&b'\'')).then_some(3),
        b'/' if language.quirk == Quirk::RegexLiterals && expects_value(last) => {
            quoted(within(LONGEST_SHORT_STRING), false)
        }
        _ => None,
    }
}

/// After a value a slash divides, and after `<` it closes a tag.
fn expects_value(last: Token) -> bool {
    matches!(last.class, Class::Control | Class::Operator) || b":[&".contains(&last.symbol)
}

fn quoted(rest: &[u8], spans_lines: bool) -> Option<usize> {
    let mut at = 1;
    loop {
        match *rest.get(at)? {
            b'\\' => at += 2,
            b'\n' if !spans_lines => return None,
            byte if byte == rest[0] => return Some(at + 1),
            _ => at += 1,
        }
    }
}

fn hashed_string(rest: &[u8]) -> Option<usize> {
    let hashes = rest.iter().take_while(|&&byte| byte == b'#').count();
    let inside = rest[hashes..].strip_prefix(b"\"")?;
    let close = [b"\"", &rest[..hashes]].concat();
    Some(memmem::find(inside, &close).map_or(rest.len(), |at| at + 2 * close.len()))
}
