//! Copied code, for showing beside its origin.

use serde::Serialize;

use crate::inventory::Located;
use crate::report::text::{clipped, without_secrets};
use crate::store::Store;
use crate::trace::{Excerpt, Excerpts};

/// Further copies are shown by their places alone, which keeps the page small.
const MOST_COPIES_QUOTED: usize = 500;
const LONGEST_LINE: usize = 300;

#[derive(Serialize)]
pub struct Side {
    place: String,
    start: u32,
    end: u32,
    lines: Vec<String>,
}

pub struct Copies<'a> {
    excerpts: Excerpts<'a>,
    quoted: usize,
}

impl<'a> Copies<'a> {
    pub fn new(audited: &'a Store) -> Self {
        Self { excerpts: Excerpts::new(audited), quoted: 0 }
    }

    /// The project's side and the origin's.
    pub fn sides(&mut self, located: &Located) -> Option<[Side; 2]> {
        let sides = (self.quoted < MOST_COPIES_QUOTED).then(|| self.excerpts.of(located))??;
        self.quoted += 1;
        Some(sides.map(Side::of))
    }
}

impl Side {
    fn of(excerpt: Excerpt) -> Self {
        let lines =
            excerpt.lines.iter().map(|it| clipped(&without_secrets(it), LONGEST_LINE).into());
        let (start, end) = (excerpt.start_line, excerpt.end_line);
        Self { place: excerpt.span(), start, end, lines: lines.collect() }
    }
}
