//! The notices as plain text.

use std::io::{self, Write};

use super::{Entry, Notices, SOURCE_HEADING, TEXTS_HEADING, Text};
use crate::report::text::printable;

const WIDTH: usize = 78;
/// A longer line is a paragraph that nobody has wrapped.
const LONGEST_LINE: usize = 120;

pub fn write(notices: &Notices, out: &mut impl Write) -> io::Result<()> {
    line(&notices.title, out)?;
    paragraphs(&notices.introduction, out)?;
    if !notices.source_offer.is_empty() {
        heading(SOURCE_HEADING, out)?;
        paragraphs(&notices.source_offer, out)?;
    }
    for section in &notices.sections {
        heading(section.heading, out)?;
        section.entries.iter().try_for_each(|each| entry(each, out))?;
    }
    if !notices.texts.is_empty() {
        heading(TEXTS_HEADING, out)?;
    }
    notices.texts.iter().zip(1..).try_for_each(|(each, number)| text(each, number, out))?;
    writeln!(out, "\n{}", "=".repeat(WIDTH))?;
    line(&notices.closing, out)
}

fn line(text: &str, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}", printable(text).trim_end())
}

/// Breaks a text at its spaces, so that an address stays whole.
fn wrapped<'a>(text: &'a str, indent: &'a str) -> Vec<std::borrow::Cow<'a, str>> {
    let options = textwrap::Options::new(WIDTH).break_words(false).subsequent_indent(indent);
    textwrap::wrap(text, options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}

fn paragraphs(paragraphs: &[String], out: &mut impl Write) -> io::Result<()> {
    paragraphs.iter().try_for_each(|paragraph| {
        writeln!(out)?;
        wrapped(paragraph, "").iter().try_for_each(|each| line(each, out))
    })
}

fn heading(title: &str, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "\n{rule}\n{title}\n{rule}", rule = "=".repeat(WIDTH))
}

fn entry(entry: &Entry, out: &mut impl Write) -> io::Result<()> {
    writeln!(out)?;
    line(&entry.title, out)?;
    for (label, fact) in &entry.facts {
        match printable(&format!("  {label}: {fact}")) {
            long if long.len() > LONGEST_LINE && fact.contains(' ') => {
                wrapped(&long, "    ").iter().try_for_each(|each| line(each, out))?
            }
            short => line(&short, out)?,
        }
    }
    entry.copyrights.iter().try_for_each(|copyright| line(&format!("  {copyright}"), out))?;
    entry
        .texts
        .iter()
        .try_for_each(|(number, origin)| line(&format!("  Text {number}: {origin}"), out))
}

fn text(text: &Text, number: usize, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "\n{}\nText {number}", "-".repeat(WIDTH))?;
    let users = format!("For {}", text.users.join(", "));
    wrapped(&printable(&users), "    ").iter().try_for_each(|each| line(each, out))?;
    writeln!(out, "{}", "-".repeat(WIDTH))?;
    body(&text.body, out)
}

/// A licence text, line by line. The other formats show it the same way.
pub(super) fn body(text: &str, out: &mut impl Write) -> io::Result<()> {
    text.trim_start_matches(['\r', '\n']).trim_end().lines().try_for_each(|each| {
        let each = each.replace('\t', "    ");
        if each.len() <= LONGEST_LINE {
            return line(&each, out);
        }
        let indent = &each[..(each.len() - each.trim_start_matches(' ').len()).min(WIDTH / 2)];
        wrapped(&each, indent).iter().try_for_each(|part| line(part, out))
    })
}
