//! Writes JSON as it is made. Each row of a list takes one line, so that a file greps and diffs well.

use std::io::{self, Write};

use serde::Serialize;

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
        rows(self.out, "  ", items)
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
    let mut opening = "[";
    for item in items {
        write!(out, "{}\n  {indent}", std::mem::replace(&mut opening, ","))?;
        serde_json::to_writer(&mut *out, &item)?;
    }
    if opening == "[" { write!(out, "[]") } else { write!(out, "\n{indent}]") }
}
