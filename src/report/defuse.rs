//! Keeps text from audited files from becoming a command to the CI runner that reads the log.
//!
//! Runners obey `##[`, `##vso[` and `##teamcity[` anywhere in a line, and `::name::` at its start. This works on
//! finished output, because only there is it known which words wrapping has put first in a line.

use std::io::{self, Write};
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

static BRACKETED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(##(?-u:\w)*)\[").expect("the pattern is valid"));
/// What `is_deceptive` holds for, and JSON does not have to escape.
static CONTROL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
        .expect("the pattern is valid")
});
static LEADING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^([^\S\n]*:)(:[a-zA-Z].*::)").expect("the pattern is valid"));

#[derive(Clone, Copy)]
pub enum Syntax {
    /// A backslash breaks each command.
    Text,
    /// The same, but lines that start with `::` are our own.
    Annotations,
    /// The escape leaves the value as it is.
    Json,
}

/// Writes what `content` writes, with every command in it broken.
pub fn defused(
    syntax: Syntax,
    out: &mut dyn Write,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut lines = Lines { syntax, out, unfinished: Vec::new() };
    content(&mut lines)?;
    lines.finish_line()
}

struct Lines<'a> {
    syntax: Syntax,
    out: &'a mut dyn Write,
    unfinished: Vec<u8>,
}

impl Lines<'_> {
    fn pass_on(&mut self, lines: &[u8]) -> io::Result<()> {
        let bracket: &[u8] = match self.syntax {
            Syntax::Text | Syntax::Annotations => br"$1\[",
            Syntax::Json => br"$1\u005b",
        };
        let lines = BRACKETED.replace_all(lines, bracket);
        match self.syntax {
            Syntax::Text => self.out.write_all(&LEADING.replace_all(&lines, br"$1\$2")),
            Syntax::Json if lines.iter().fold(0, |most, &byte| byte.max(most)) >= 0x7f => {
                let escape = |found: &Captures| {
                    String::from_utf8_lossy(&found[0])
                        .chars()
                        .map(|it| format!("\\u{:04x}", u32::from(it)))
                        .collect::<String>()
                };
                self.out.write_all(&CONTROL.replace_all(&lines, escape))
            }
            Syntax::Annotations | Syntax::Json => self.out.write_all(&lines),
        }
    }

    fn finish_line(&mut self) -> io::Result<()> {
        let line = std::mem::take(&mut self.unfinished);
        self.pass_on(&line)
    }
}

impl Write for Lines<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut ends = memchr::memchr_iter(b'\n', bytes).map(|end| end + 1);
        let mut rest = bytes;
        if let Some(first) = ends.next() {
            let last = ends.next_back().unwrap_or(first);
            self.unfinished.extend_from_slice(&bytes[..first]);
            self.finish_line()?;
            self.pass_on(&bytes[first..last])?;
            rest = &bytes[last..];
        }
        self.unfinished.extend_from_slice(rest);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
