//! Lines as a lockfile had them, whatever quotes them now: indentation, Markdown, a diff or a comment.

use std::ops::Range;

/// Longer lines are minified code or data. A requirement with all its hashes on one line fits.
const MAX_LENGTH: usize = 32 << 10;

/// How far the lines of one entry may lie from its hash.
const MAX_DISTANCE: usize = 512;

/// How many lines of a diff's other side may interrupt an entry.
const MAX_OTHER_SIDE: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Both,
    Old,
    New,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Without the marks before it and the space after it.
    pub body: &'a str,
    /// Where `body` starts, which stands for the indentation.
    pub column: usize,
    pub number: u32,
    side: Side,
    text: &'a [u8],
    start: usize,
    end: usize,
}

impl<'a> Line<'a> {
    pub fn new(text: &'a [u8], place: Range<usize>, number: u32) -> Option<Self> {
        let whole = text.get(place.clone()).filter(|whole| whole.len() <= MAX_LENGTH)?;
        let whole = str::from_utf8(whole).ok()?;
        let mut column = whole.bytes().take_while(|byte| b" \t>+-#/*;!`".contains(byte)).count();
        if whole[..column].ends_with("--") && whole[column..].starts_with("hash") {
            column -= 2;
        }
        let (marks, body) = whole.split_at(column);
        let side = match (marks.contains('-'), marks.contains('+')) {
            (true, false) => Side::Old,
            (false, true) => Side::New,
            _ => Side::Both,
        };
        let body = body.trim_end().trim_end_matches('`');
        Some(Self { body, column, number, side, text, start: place.start, end: place.end })
    }

    /// The first word, and what follows it after a colon or an equals sign.
    pub fn field(&self) -> (&'a str, &'a str) {
        let (key, rest) = self.body.split_at(self.body.find([' ', ':', '=']).unwrap_or(0));
        (key, rest.trim_start().trim_start_matches([':', '=']).trim_start())
    }

    pub fn is_blank(&self) -> bool {
        self.body.is_empty()
    }

    /// The lines before this one, the nearest first, on the same side of a diff.
    pub fn above(&self) -> impl Iterator<Item = Self> + use<'a> {
        self.neighbours(Self::previous).take(MAX_DISTANCE)
    }

    /// The lines after this one, on the same side of a diff.
    pub fn below(&self) -> impl Iterator<Item = Self> + use<'a> {
        self.neighbours(Self::next).take(MAX_DISTANCE)
    }

    /// Whether nothing but the edge of the text or a blank line comes before it.
    pub fn follows_a_cut(&self) -> bool {
        self.above().next().is_none_or(|line| line.is_blank())
    }

    fn neighbours(&self, step: fn(&Self) -> Option<Self>) -> impl Iterator<Item = Self> + use<'a> {
        let other = if self.side == Side::Old { Side::New } else { Side::Old };
        let on_this_side = move |from: &Self| {
            let mut ahead = std::iter::successors(step(from), step).take(MAX_OTHER_SIDE);
            ahead.find(|line| line.side != other)
        };
        let mut at = Some(*self);
        std::iter::from_fn(move || {
            at = on_this_side(&at?);
            at
        })
    }

    fn previous(&self) -> Option<Self> {
        let end = self.start.checked_sub(1)?;
        let from = end.saturating_sub(MAX_LENGTH + 1);
        let start = memchr::memrchr(b'\n', &self.text[from..end]).map_or(from, |at| from + at + 1);
        Self::new(self.text, start..end, self.number.saturating_sub(1))
    }

    fn next(&self) -> Option<Self> {
        let start = Some(self.end + 1).filter(|&start| start < self.text.len())?;
        let to = self.text.len().min(start + MAX_LENGTH + 1);
        let end = memchr::memchr(b'\n', &self.text[start..to]).map_or(to, |at| start + at);
        Self::new(self.text, start..end, self.number.saturating_add(1))
    }
}

/// A value without its quotes and the comma after it. A cut may have taken the closing quote.
pub fn unquoted(value: &str) -> &str {
    match value.strip_prefix(['"', '\'']) {
        Some(inside) => inside.split(['"', '\'']).next().unwrap_or(inside),
        None => value.trim_end_matches(','),
    }
}
