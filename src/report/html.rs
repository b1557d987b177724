//! One self-contained page for a reviewer.
//!
//! The audit is embedded as JSON, and the page's script puts it into text nodes only. A content
//! security policy lets nothing load or run but that script and its style sheet.

mod copies;
mod data;
mod excerpts;
mod findings;
mod integrity;
mod obligations;
mod packages;
mod pool;
mod terms;
mod violations;

use std::io::{self, Write};

use base64::Engine;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::text::{is_deceptive, printable};
use super::{outline, sbom};
use crate::policy::Audit;

const PAGE: &str = include_str!("html/page.html");
const STYLE: &str = concat!(
    include_str!("html/style/theme.css"),
    include_str!("html/style/page.css"),
    include_str!("html/style/tables.css"),
    include_str!("html/style/details.css"),
    include_str!("html/style/narrow.css"),
    include_str!("html/style/print.css"),
);
/// The files share one scope, and each uses only those before it.
const SCRIPT: &str = concat!(
    include_str!("html/script/elements.js"),
    include_str!("html/script/audit.js"),
    include_str!("html/script/address.js"),
    include_str!("html/script/facets.js"),
    include_str!("html/script/filters.js"),
    include_str!("html/script/table.js"),
    include_str!("html/script/copies.js"),
    include_str!("html/script/evidence.js"),
    include_str!("html/script/chains.js"),
    include_str!("html/script/drafts.js"),
    include_str!("html/script/accept.js"),
    include_str!("html/script/summary.js"),
    include_str!("html/script/violations.js"),
    include_str!("html/script/waivers.js"),
    include_str!("html/script/obligations.js"),
    include_str!("html/script/coverage.js"),
    include_str!("html/script/packages.js"),
    include_str!("html/script/findings.js"),
    include_str!("html/script/page.js"),
);

pub fn write(audit: &Audit, out: &mut impl Write) -> io::Result<()> {
    // The day is enough, and keeps two runs on one day alike.
    let time = sbom::creation_time()?;
    let date = time.split('T').next().unwrap_or_default();
    // The seal closes the page.
    // The template alternates between markup and the names of `{{slots}}`.
    for (at, part) in PAGE.split("{{").flat_map(|part| part.split("}}")).enumerate() {
        match part {
            markup if at % 2 == 0 => out.write_all(markup.as_bytes())?,
            "project" => out.write_all(escaped(&project(audit)).as_bytes())?,
            "commit" => out.write_all(commit(audit).as_bytes())?,
            "date" => out.write_all(date.as_bytes())?,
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
        (None, _) => audit.checkout.name.clone().unwrap_or_else(|| "Audit report".into()),
    }
}

fn commit(audit: &Audit) -> String {
    let Some(commit) = audit.checkout.commit.as_deref().map(escaped) else {
        return "No git commit".into();
    };
    let opening = if audit.checkout.is_work_tree { "Work tree at commit" } else { "Commit" };
    format!("{opening} <code title=\"{commit}\">{commit:.12}</code>")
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
