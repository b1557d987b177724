//! Knows licit's own reports again, so that a later audit does not take them for the project's notices.
//!
//! No line that is pasted into a file makes it one. A text ends in a hash of all that stands before it,
//! and JSON and CSV must have a report's shape from end to end.

use std::io::{self, Write};

use sha2::{Digest, Sha256};

use super::csv::HEADER;
use super::notices;

/// What stands before and after the seal on a report's last line.
type Frame = (&'static str, &'static str);
pub const PLAIN: Frame = ("", "");
pub const MARKDOWN: Frame = ("<!-- ", " -->");
pub const HTML: Frame = ("<p hidden>", "</p></body></html>");

/// How each report starts, and what then stands in its first lines.
const OPENINGS: [(&str, &str); 12] = [
    (notices::TITLE, ""),
    ("# Third-party notices for ", ""),
    ("<!doctype html>", notices::TITLE),
    ("## licit ", ""),
    ("<!doctype html>", "<title>Licence audit: "),
    (HEADER, ""),
    ("{", "\"schema_version\": 1,\n  \"verdict\": "),
    ("{", "[{\"type\":\"application\",\"name\":\"licit\","),
    ("{", "\"Tool: licit-"),
    ("{", "\"type\":\"Tool\",\"spdxId\":\"https://spdx.org/spdxdocs/"),
    ("{", "\"driver\": {\n          \"name\": \"licit\","),
    ("[", ")\",\"check_name\":\""),
];
const FIRST_LINES_BYTES: usize = 2048;

pub fn may_be_own(text: &[u8]) -> bool {
    let start =
        || String::from_utf8_lossy(&text[..text.len().min(FIRST_LINES_BYTES)]).replace('\r', "");
    OPENINGS
        .iter()
        .any(|(opening, mark)| text.starts_with(opening.as_bytes()) && start().contains(mark))
}

pub fn is_own(text: &str) -> bool {
    may_be_own(text.as_bytes())
        && match text.as_bytes()[0] {
            b'{' | b'[' => serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok(),
            b'r' => {
                csv::Reader::from_reader(text.as_bytes()).into_byte_records().all(|row| row.is_ok())
            }
            _ => text.trim_end().rsplit_once('\n').is_some_and(|(before, last)| {
                let mut sealed = Sealed::new(io::sink());
                sealed.write_all(before.as_bytes()).is_ok()
                    && [PLAIN, MARKDOWN, HTML].into_iter().any(|it| sealed.line(it) == last)
            }),
        }
}

/// Hashes what passes through it. Only visible ASCII counts, as git and editors change line ends.
pub struct Sealed<Out>(Out, Sha256);

impl<Out: Write> Sealed<Out> {
    pub fn new(out: Out) -> Self {
        Self(out, Sha256::new())
    }

    fn line(&self, frame: Frame) -> String {
        let seal = hex::encode(&self.1.clone().finalize()[..12]);
        format!("{}Written by licit, seal {seal}{}", frame.0, frame.1)
    }

    pub fn end(mut self, frame: Frame) -> io::Result<()> {
        let line = self.line(frame);
        writeln!(self.0, "\n{line}")
    }
}

impl<Out: Write> Write for Sealed<Out> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.update(bytes.iter().copied().filter(u8::is_ascii_graphic).collect::<Vec<_>>());
        self.0.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
