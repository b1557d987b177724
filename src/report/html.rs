//! One self-contained page for a reviewer.
//!
//! The audit is embedded as JSON, and the page's script puts it into text nodes only. A content
//! security policy lets nothing load or run but that script and its style sheet.

mod data;
mod excerpts;

use std::io::{self, Write};

use base64::Engine;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::outline;
use super::text::{is_deceptive, printable};
use crate::policy::Audit;

const PAGE: &str = include_str!("html/page.html");
const STYLE: &str = include_str!("html/page.css");
const SCRIPT: &str = concat!(include_str!("html/table.js"), include_str!("html/page.js"));

pub fn write(audit: &Audit, out: &mut impl Write) -> io::Result<()> {
    // The seal closes the page.
    // The template alternates between markup and the names of `{{slots}}`.
    for (at, part) in PAGE.split("{{").flat_map(|part| part.split("}}")).enumerate() {
        match part {
            markup if at % 2 == 0 => out.write_all(markup.as_bytes())?,
            "project" => out.write_all(escaped(&project(audit)).as_bytes())?,
            "verdict" => out.write_all(escaped(&outline::verdict(audit)).as_bytes())?,
            "style" => out.write_all(STYLE.as_bytes())?,
            "style-hash" => out.write_all(hash(STYLE).as_bytes())?,
            "script" => out.write_all(SCRIPT.as_bytes())?,
            "script-hash" => out.write_all(hash(SCRIPT).as_bytes())?,
            "data" => data::Page::new(audit)
                .serialize(&mut serde_json::Serializer::with_formatter(&mut *out, InScript))?,
            unknown => return Err(io::Error::other(format!("the page has no slot `{unknown}`"))),
        }
    }
    Ok(())
}

fn project(audit: &Audit) -> String {
    match (&audit.project.name, &audit.project.version) {
        (Some(name), Some(version)) => format!("{name} {version}"),
        (Some(name), None) => name.clone(),
        (None, _) => "Audit report".into(),
    }
}

fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Browsers hash an inline source after turning its line ends into LF.
fn hash(source: &str) -> String {
    base64::engine::general_purpose::STANDARD.encode(Sha256::digest(source.replace("\r\n", "\n")))
}

/// JSON that cannot close the script element around it, or reorder the text of the page.
struct InScript;

impl serde_json::ser::Formatter for InScript {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        for (at, special) in
            text.match_indices(|each| matches!(each, '<' | '>' | '&') || is_deceptive(each))
        {
            out.write_all(&text.as_bytes()[written..at])?;
            match special.as_bytes() {
                [ascii] => write!(out, "\\u{ascii:04x}")?,
                _ => out.write_all(printable(special).replace('\\', "\\\\").as_bytes())?,
            }
            written = at + special.len();
        }
        out.write_all(&text.as_bytes()[written..])
    }
}
