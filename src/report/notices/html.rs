//! The notices as one web page, which has no script and loads nothing.

use std::io::{self, Write};

use base64::prelude::*;
use sha2::{Digest, Sha256};

use super::{Entry, Notices, SOURCE_HEADING, TEXTS_HEADING, Text, plain};
use crate::report::text::printable;

const STYLE: &str = include_str!("page.css");
/// A longer list of the components that share a text is folded.
const MOST_USERS_SHOWN: usize = 8;

/// The seal's line closes the body.
pub fn write(notices: &Notices, out: &mut impl Write) -> io::Result<()> {
    // A browser hashes the style after it has made all line ends the same.
    let (title, style) = (escaped(&notices.title), STYLE.replace('\r', ""));
    let hash = BASE64_STANDARD.encode(Sha256::digest(&style));
    writeln!(
        out,
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<title>{title}</title>"
    )?;
    writeln!(
        out,
        r#"<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-{hash}'">"#
    )?;
    writeln!(out, r#"<meta name="viewport" content="width=device-width, initial-scale=1">"#)?;
    writeln!(out, "<style>{style}</style>\n</head>\n<body>\n<h1>{title}</h1>")?;
    paragraphs(&notices.introduction, out)?;

    let source = (!notices.source_offer.is_empty()).then_some(SOURCE_HEADING);
    let texts = (!notices.texts.is_empty()).then_some(TEXTS_HEADING);
    let headings =
        source.into_iter().chain(notices.sections.iter().map(|it| it.heading)).chain(texts);
    let links: Vec<_> =
        headings.map(|it| format!("<a href=\"#{}\">{it}</a>", anchor(it))).collect();
    writeln!(out, "<nav>{}</nav>", links.join(" "))?;

    source.iter().try_for_each(|it| heading(it, out))?;
    paragraphs(&notices.source_offer, out)?;
    for section in &notices.sections {
        heading(section.heading, out)?;
        section.entries.iter().try_for_each(|each| entry(each, out))?;
    }
    texts.iter().try_for_each(|it| heading(it, out))?;
    notices.texts.iter().zip(1..).try_for_each(|(each, number)| text(each, number, out))?;
    writeln!(out, "<footer>{}</footer>", escaped(&notices.closing))
}

fn escaped(text: &str) -> String {
    html_escape::encode_double_quoted_attribute(&printable(text)).into()
}

fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-")
}

fn heading(title: &str, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "<h2 id=\"{}\">{title}</h2>", anchor(title))
}

fn paragraphs(paragraphs: &[String], out: &mut impl Write) -> io::Result<()> {
    paragraphs.iter().try_for_each(|paragraph| writeln!(out, "<p>{}</p>", escaped(paragraph)))
}

/// A fact that is nothing but a web address is a link, which shows where it leads.
fn linked(fact: &str) -> String {
    let is_address =
        ["https://", "http://"].iter().any(|it| fact.starts_with(it)) && !fact.contains(' ');
    if is_address {
        format!("<a href=\"{0}\" rel=\"noreferrer\">{0}</a>", escaped(fact))
    } else {
        escaped(fact)
    }
}

fn entry(entry: &Entry, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "<section>\n<h3>{}</h3>\n<ul>", escaped(&entry.title))?;
    entry
        .facts
        .iter()
        .try_for_each(|(label, fact)| writeln!(out, "<li><b>{label}:</b> {}</li>", linked(fact)))?;
    entry.copyrights.iter().try_for_each(|line| writeln!(out, "<li>{}</li>", escaped(line)))?;
    for (number, origin) in &entry.texts {
        writeln!(
            out,
            "<li><a href=\"#text-{number}\">Text {number}</a>: {}</li>",
            escaped(origin)
        )?;
    }
    writeln!(out, "</ul>\n</section>")
}

fn text(text: &Text, number: usize, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "<section id=\"text-{number}\">\n<h3>Text {number}</h3>")?;
    let users = escaped(&text.users.join(", "));
    match text.users.len() {
        ..=MOST_USERS_SHOWN => writeln!(out, "<p>For {users}</p>")?,
        count => {
            writeln!(out, "<details><summary>For {count} components</summary>{users}</details>")?
        }
    }
    let mut body = Vec::new();
    plain::body(&text.body, &mut body)?;
    writeln!(
        out,
        "<pre>\n{}</pre>\n</section>",
        html_escape::encode_text(&String::from_utf8_lossy(&body))
    )
}
