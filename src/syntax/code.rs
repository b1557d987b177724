//! A program's words and strings, nested by its brackets. That is enough to read a manifest without running it.

use regex::Regex;

use super::builder::{MAX_DEPTH, too_deep};

const MAX_MILLION_MARKS: usize = 10;

pub struct Language {
    token: Regex,
    skipped: Regex,
}

impl Language {
    /// `skipped` matches comments and the like. Both patterns must match an unclosed string or comment
    /// as far as they looked, which keeps the work linear.
    pub fn new(skipped: &str, token: &str) -> Self {
        let compiled = |pattern: String| Regex::new(&pattern).expect("the pattern is valid");
        Self {
            token: compiled(format!(r"{skipped}|{token}|\S")),
            skipped: compiled(format!("^(?:{skipped})")),
        }
    }

    pub fn read<'a>(&self, text: &'a str) -> Code<'a> {
        let mut code = Code { pieces: Vec::new(), fault: None };
        if let Err(error) = super::check_marks(text, MAX_MILLION_MARKS) {
            return Code { fault: Some((error.line, error.cause)), ..code };
        }
        let (mut open, mut line, mut counted): (Vec<Piece>, u32, usize) = (Vec::new(), 1, 0);
        for token in self.token.find_iter(text) {
            let breaks = memchr::memchr_iter(b'\n', &text.as_bytes()[counted..token.start()]);
            (line, counted) = (line.saturating_add(breaks.count() as u32), token.start());
            let piece = Piece { text: token.as_str(), line, inner: Vec::new() };
            let pair = (open.last().map(|it| it.text), piece.text);
            match pair {
                (_, "(" | "[" | "{") if open.len() == MAX_DEPTH => {
                    code.fault.get_or_insert((line, too_deep()));
                    break;
                }
                (_, "(" | "[" | "{") => open.push(piece),
                (Some("("), ")") | (Some("["), "]") | (Some("{"), "}") => code.close(&mut open),
                (_, ")" | "]" | "}") => {
                    code.fault.get_or_insert_with(|| (line, "a bracket closes nothing".into()));
                }
                _ if self.skipped.is_match(piece.text) => {}
                _ => code.add(&mut open, piece),
            }
        }
        while !open.is_empty() {
            code.fault.get_or_insert_with(|| (line, "it ends inside a bracket".into()));
            code.close(&mut open);
        }
        code
    }
}

pub struct Code<'a> {
    pub pieces: Vec<Piece<'a>>,
    /// The first reason why the brackets may not nest as the author meant, with its line.
    pub fault: Option<(u32, String)>,
}

impl<'a> Code<'a> {
    fn add(&mut self, open: &mut [Piece<'a>], piece: Piece<'a>) {
        open.last_mut().map_or(&mut self.pieces, |outer| &mut outer.inner).push(piece);
    }

    fn close(&mut self, open: &mut Vec<Piece<'a>>) {
        if let Some(closed) = open.pop() {
            self.add(open, closed);
        }
    }
}

/// A word, a string with its quotes, a mark, or an opening bracket with what it holds.
pub struct Piece<'a> {
    pub text: &'a str,
    pub line: u32,
    pub inner: Vec<Piece<'a>>,
}

impl<'a> Piece<'a> {
    /// What stands between the quotes, escapes and all.
    pub fn string(&self) -> Option<&'a str> {
        ['"', '\''].into_iter().find_map(|it| self.text.strip_prefix(it)?.strip_suffix(it))
    }

    /// What the commas in a bracket part.
    pub fn items(&self) -> impl Iterator<Item = &[Piece<'a>]> {
        items(&self.inner)
    }
}

pub fn items<'b, 'a>(pieces: &'b [Piece<'a>]) -> impl Iterator<Item = &'b [Piece<'a>]> {
    pieces.split(|piece| piece.text == ",").filter(|item| !item.is_empty())
}

/// Each piece at any depth, together with those that follow it in its bracket.
pub fn tails<'b, 'a>(pieces: &'b [Piece<'a>]) -> impl Iterator<Item = &'b [Piece<'a>]> {
    let mut pending = vec![pieces];
    std::iter::from_fn(move || {
        loop {
            let tail = pending.pop()?;
            if let [first, rest @ ..] = tail {
                pending.extend([rest, &first.inner]);
                return Some(tail);
            }
        }
    })
}

/// Whether the pieces start with these words.
pub fn starts_with(pieces: &[Piece], words: &[&str]) -> bool {
    pieces.iter().take(words.len()).map(|piece| piece.text).eq(words.iter().copied())
}
