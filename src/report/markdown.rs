//! A job summary or a pull request comment.

use std::io::{self, Write};

use super::Style;
use super::outline::{self, Row, Section, Tone};
use super::text::{clipped, printable};
use crate::policy::Audit;

/// GitHub refuses a comment of more than 65,536 characters.
const LONGEST_REPORT: usize = 60_000;
const LONGEST_TEXT: usize = 600;

pub fn write(audit: &Audit, style: Style, out: &mut impl Write) -> io::Result<()> {
    let mut lines = vec![format!("## licit {}", escaped(&outline::verdict(audit))), String::new()];
    lines.extend(outline::remarks(audit).iter().map(|remark| format!("- {}", escaped(remark))));
    for section in outline::sections(audit, style) {
        add_section(&section, &mut lines);
    }
    let waivers = outline::waivers(audit, style);
    lines.extend((!waivers.is_empty()).then(|| format!("\n### {}\n", outline::WAIVERS_HEADING)));
    // Indented, as no line of an indented block can close it.
    lines.extend(waivers.iter().map(|line| format!("    {}", printable(line))));
    let mut length = 0;
    for line in lines {
        length += line.len() + 1;
        if length > LONGEST_REPORT && !style.all {
            return writeln!(out, "\n**Cut here to fit a comment; `--all` writes the rest.**");
        }
        writeln!(out, "{line}")?;
    }
    Ok(())
}

fn add_section(section: &Section, lines: &mut Vec<String>) {
    let has_details = section.rows.iter().any(|row| !row.details.is_empty());
    let headers: Vec<_> =
        section.headers.iter().copied().chain(has_details.then_some("Details")).collect();
    lines.push(format!("\n### {}\n", escaped(&section.title)));
    lines.push(format!("| {} |\n|{}", headers.join(" | "), "---|".repeat(headers.len())));
    lines.extend(section.rows.iter().map(|row| table_row(row, has_details)));
    lines.extend(section.footer.iter().map(|footer| format!("\n{}", escaped(footer))));
}

fn table_row(row: &Row, has_details: bool) -> String {
    let mut cells: Vec<_> = row.cells.iter().map(|cell| escaped(cell)).collect();
    if let (Tone::Bad, Some(first)) = (row.tone, cells.first_mut()) {
        *first = format!("**{first}**");
    }
    if has_details {
        let remedy = row.remedy.iter().map(|remedy| format!("**Fix:** {}", with_code(remedy)));
        let details: Vec<_> =
            row.details.iter().map(|detail| with_code(detail)).chain(remedy).collect();
        cells.push(details.join("<br>"));
    }
    format!("| {} |", cells.join(" | "))
}

/// Whether text can stand in a code span in a table, and shows no markup even to a reader of the source.
fn suits_code_span(text: &str) -> bool {
    !text.is_empty()
        && text.chars().all(|each| each.is_alphanumeric() || " @/.:,-_+=%~#".contains(each))
}

/// Escapes a message, but keeps the plain commands and keys that it has between backticks as code.
fn with_code(message: &str) -> String {
    let message = clipped(message, LONGEST_TEXT);
    let parts: Vec<_> = message.split('`').collect();
    let quotes_are_plain = parts.iter().skip(1).step_by(2).all(|part| suits_code_span(part));
    if parts.len() % 2 == 0 || !quotes_are_plain {
        return escaped(&message);
    }
    let spelt =
        |(at, part): (usize, &&str)| if at % 2 == 1 { format!("`{part}`") } else { escaped(part) };
    parts.iter().enumerate().map(spelt).collect()
}

/// Text that renders as itself: no markup, link or mention.
fn escaped(text: &str) -> String {
    let text = clipped(text, LONGEST_TEXT);
    printable(&text).split(' ').map(escaped_word).collect::<Vec<_>>().join(" ")
}

fn escaped_word(word: &str) -> String {
    let would_link = word.contains(['@', '#']) || word.contains("://") || word.contains("www.");
    let (name, stop) = word.split_at(word.trim_end_matches(['.', ',', ':']).len());
    if (would_link || word.contains('_')) && suits_code_span(name) {
        return format!("`{name}`{stop}");
    }
    let mut escaped = String::with_capacity(word.len());
    for (at, character) in word.char_indices() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            // GitHub finds mentions after it has undone escapes, so a word joiner has to part them.
            '@' | '#' => escaped.extend(["\\", &word[at..=at], "&#8288;"]),
            '(' if word[..at].ends_with(']') => escaped.push_str("\\("),
            ':' | '.' if would_link => escaped.extend(['\\', character]),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => {
                escaped.extend(['\\', character])
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
