//! Writes JSON as it is made. Each row of a list takes one line, so that a file greps and diffs well.

use std::io::{self, Write};
use std::ops::Range;

use serde::Serialize;

use crate::parallel;

const INDENT: &str = "  ";
const ROWS_IN_MEMORY: usize = 16 * parallel::STRETCH;
/// In bytes.
const USUAL_ROW: usize = 384;

/// The object at the top of a document.
pub struct Object<'a, W> {
    out: &'a mut W,
    opening: &'static str,
}

impl<'a, W: Write> Object<'a, W> {
    pub fn new(out: &'a mut W) -> Self {
        Self { out, opening: "{" }
    }

    fn key(&mut self, name: &str) -> io::Result<()> {
        write!(self.out, "{}\n  \"{name}\": ", std::mem::replace(&mut self.opening, ","))
    }

    pub fn field(&mut self, name: &str, value: impl Serialize) -> io::Result<()> {
        self.key(name)?;
        Ok(serde_json::to_writer(&mut *self.out, &value)?)
    }

    pub fn list(
        &mut self,
        name: &str,
        items: impl IntoIterator<Item = impl Serialize>,
    ) -> io::Result<()> {
        self.key(name)?;
        rows(self.out, INDENT, items)
    }

    /// Writes what `list` would, with the rows rendered on all threads.
    pub fn long_list<Row: Serialize>(
        &mut self,
        name: &str,
        length: usize,
        row: impl Fn(usize) -> Row + Sync,
    ) -> io::Result<()> {
        self.key(name)?;
        for first in (0..length).step_by(ROWS_IN_MEMORY) {
            let render = |stretch: Range<usize>| {
                let mut text = Vec::with_capacity(stretch.len() * USUAL_ROW);
                let mut rows = stretch.map(|at| first + at);
                rows.try_for_each(|at| write_row(&mut text, INDENT, at, row(at))).map(|()| text)
            };
            for text in parallel::stretches(ROWS_IN_MEMORY.min(length - first), render) {
                self.out.write_all(&text?)?;
            }
        }
        close(self.out, INDENT, length)
    }

    pub fn end(self) -> io::Result<()> {
        self.out.write_all(b"\n}\n")
    }
}

/// An array whose closing bracket stands at `indent`.
pub fn rows(
    out: &mut impl Write,
    indent: &str,
    items: impl IntoIterator<Item = impl Serialize>,
) -> io::Result<()> {
    let mut length = 0;
    for item in items {
        write_row(out, indent, length, item)?;
        length += 1;
    }
    close(out, indent, length)
}

fn write_row(out: &mut impl Write, indent: &str, at: usize, row: impl Serialize) -> io::Result<()> {
    out.write_all(if at == 0 { b"[\n  " } else { b",\n  " })?;
    out.write_all(indent.as_bytes())?;
    Ok(serde_json::to_writer(out, &row)?)
}

fn close(out: &mut impl Write, indent: &str, length: usize) -> io::Result<()> {
    if length == 0 { write!(out, "[]") } else { write!(out, "\n{indent}]") }
}
