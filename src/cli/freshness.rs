//! `--check-notices`: whether a committed notices file is what this run would write.

use std::io::ErrorKind;
use std::path::Path;

use super::{Exit, output};
use crate::policy::Audit;
use crate::report::{self, Format, Style};
use crate::store;

pub fn check(file: &Path, audit: &Audit) -> Exit {
    let (exit, message) = match store::read_text(file) {
        Err(error) if error.kind() != ErrorKind::NotFound => (
            Exit::Incomplete,
            format!("cannot read {}: {error}; name a notices file", file.display()),
        ),
        read => {
            let committed = read.ok();
            let (format, name) = format_of(file, committed.as_deref().unwrap_or_default());
            let mut fresh = Vec::new();
            let written = report::write(audit, format, Style::default(), &mut fresh);
            let fault = match (&committed, written) {
                (_, Err(error)) => format!("could not be checked: {error}"),
                (None, _) => "does not exist".into(),
                (Some(committed), _) => {
                    match difference(committed, &String::from_utf8_lossy(&fresh)) {
                        Some(difference) => format!("is out of date: {difference}"),
                        None => return Exit::Success,
                    }
                }
            };
            let file = file.display();
            (
                Exit::Violated,
                format!("{file} {fault}\nWrite it anew with `--report {name}={file}`."),
            )
        }
    };
    output::complain(&message);
    exit
}

/// By how the file starts, or else by its name.
fn format_of(file: &Path, text: &str) -> (Format, &'static str) {
    let has_extension = |known: [&str; 2]| {
        !text.starts_with("Third-party")
            && file
                .extension()
                .is_some_and(|its| known.iter().any(|it| its.eq_ignore_ascii_case(it)))
    };
    if text.starts_with("<!doctype") || has_extension(["html", "htm"]) {
        (Format::NoticesHtml, "notices-html")
    } else if text.starts_with("# ") || has_extension(["md", "markdown"]) {
        (Format::NoticesMarkdown, "notices-markdown")
    } else {
        (Format::Notices, "notices")
    }
}

/// The first line that differs. Git and editors change line ends, so those do not count.
fn difference(committed: &str, fresh: &str) -> Option<String> {
    let (mut old, mut new) = (committed.trim_end().lines(), fresh.trim_end().lines());
    let quoted = |line: Option<&str>| {
        line.map_or("nothing".into(), |it| format!("\"{}\"", report::clipped(it.trim(), 100)))
    };
    let pairs =
        std::iter::from_fn(|| Some((old.next(), new.next())).filter(|pair| *pair != (None, None)));
    let ((was, is), number) =
        pairs.zip(1..).find(|((was, is), _)| was.map(str::trim_end) != is.map(str::trim_end))?;
    Some(format!("line {number} has {}, and should have {}", quoted(was), quoted(is)))
}
