//! The notices in Markdown. Whatever is quoted from a file stands in a code block.

use std::io::{self, Write};

use super::{Entry, Notices, SOURCE_HEADING, TEXTS_HEADING, plain};
use crate::report::text::printable;

pub fn write(notices: &Notices, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "# {}", escaped(&notices.title))?;
    paragraphs(&notices.introduction, out)?;
    if !notices.source_offer.is_empty() {
        writeln!(out, "\n## {SOURCE_HEADING}")?;
        paragraphs(&notices.source_offer, out)?;
    }
    for section in &notices.sections {
        writeln!(out, "\n## {}", section.heading)?;
        section.entries.iter().try_for_each(|each| entry(each, out))?;
    }
    if !notices.texts.is_empty() {
        writeln!(out, "\n## {TEXTS_HEADING}")?;
    }
    for (text, number) in notices.texts.iter().zip(1..) {
        writeln!(out, "\n### Text {number}\n\nFor {}", escaped(&text.users.join(", ")))?;
        block(&text.body, out)?;
    }
    writeln!(out, "\n---\n\n{}", escaped(&notices.closing))
}

fn paragraphs(paragraphs: &[String], out: &mut impl Write) -> io::Result<()> {
    paragraphs.iter().try_for_each(|paragraph| writeln!(out, "\n{}", escaped(paragraph)))
}

fn entry(entry: &Entry, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "\n### {}\n", escaped(&entry.title))?;
    entry
        .facts
        .iter()
        .try_for_each(|(label, fact)| writeln!(out, "- {label}: {}", escaped(fact)))?;
    for (number, origin) in &entry.texts {
        writeln!(out, "- [Text {number}](#text-{number}): {}", escaped(origin))?;
    }
    if entry.copyrights.is_empty() { Ok(()) } else { block(&entry.copyrights.join("\n"), out) }
}

/// The fence is longer than any run of backticks inside.
fn block(text: &str, out: &mut impl Write) -> io::Result<()> {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    writeln!(out, "\n{fence}text")?;
    plain::body(text, out)?;
    writeln!(out, "{fence}")
}

/// Text that renders as itself. An address or a name with an `@` is code, which no renderer links.
fn escaped(text: &str) -> String {
    let word = |word: &str| {
        let (bare, stop) = word.split_at(word.trim_end_matches([',', '.']).len());
        let would_link = bare.contains('@') || bare.contains("://") || bare.contains("www.");
        if would_link && !bare.contains(['`', '<', '>', '[', ']']) {
            return format!("`{bare}`{stop}");
        }
        let mut escaped = String::with_capacity(word.len());
        for letter in word.chars() {
            match letter {
                '<' => escaped.push_str("&lt;"),
                '>' => escaped.push_str("&gt;"),
                '&' => escaped.push_str("&amp;"),
                ':' | '@' | '(' if would_link || word.contains("](") => {
                    escaped.extend(['\\', letter])
                }
                '.' if word.contains("www.") => escaped.push_str("\\."),
                '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => {
                    escaped.extend(['\\', letter])
                }
                _ => escaped.push(letter),
            }
        }
        escaped
    };
    printable(text).split(' ').map(word).collect::<Vec<_>>().join(" ")
}
