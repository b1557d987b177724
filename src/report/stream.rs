//! Writes JSON as it is made. Each row of a list takes one line, so that a file greps and diffs well.

use std::io::{self, Write};

use serde::Serialize;

/// Long enough to be worth a thread, and short enough to hold in memory.
const LONG_LIST: std::ops::Range<usize> = 2_000..200_000;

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

    /// Writes what `first` does, and then a list. A long list is rendered on another thread meanwhile.
    pub fn lists_side_by_side(
        &mut self,
        first: impl FnOnce(&mut Self) -> io::Result<()>,
        name: &str,
        items: impl ExactSizeIterator<Item = impl Serialize> + Clone + Send,
    ) -> io::Result<()> {
        std::thread::scope(|scope| {
            let copy = items.clone();
            let render = move || {
                let mut rendered = Vec::new();
                rows(&mut rendered, "  ", copy).map(|()| rendered)
            };
            let helper = LONG_LIST
                .contains(&items.len())
                .then(|| std::thread::Builder::new().spawn_scoped(scope, render));
            first(self)?;
            match helper.and_then(|helper| helper.ok()?.join().ok()) {
                Some(rendered) => self.key(name).and_then(|()| self.out.write_all(&rendered?)),
                None => self.list(name, items),
            }
        })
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
