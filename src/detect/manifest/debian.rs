//! Debian's machine-readable copyright format, which REUSE's `dep5` file shares.

use std::collections::HashSet;

use super::fields::{Group, Style, groups};
use super::{Manifest, Statement, field_license, is_known};
use crate::db::expr::Expr;

pub fn copyright(text: &str) -> Manifest {
    let paragraphs = groups(text, Style::Paragraphs);
    let is_header =
        |first: &&Group| first.get("Format").or(first.get("Format-Specification")).is_some();
    let Some(header) = paragraphs.first().filter(is_header) else { return Manifest::default() };
    let licenses = paragraphs.iter().filter_map(|paragraph| paragraph.get("License"));
    let with_text = licenses.filter(|field| field.value.len() > 1);
    let with_text: HashSet<&str> =
        with_text.flat_map(|field| field.first_line().split(' ')).collect();

    // A paragraph without `Files` only holds a text, which is matched like any other.
    let about_files =
        paragraphs.iter().skip(1).filter(|paragraph| paragraph.get("Files").is_some());
    let statements = [header].into_iter().chain(about_files).filter_map(|paragraph| {
        let field = paragraph.get("License")?;
        let lines = |key| paragraph.all(key).flat_map(|field| &field.value);
        Some(Statement {
            files: lines("Files")
                .flat_map(|line| line.split_whitespace())
                .map(Into::into)
                .collect(),
            copyrights: lines("Copyright")
                .filter(|it| !it.is_empty())
                .map(|&it| it.into())
                .collect(),
            ..Statement::new(
                expression(field.first_line(), &with_text)?,
                (field.lines.0, field.lines.0),
            )
        })
    });
    let statements = statements.collect();
    Manifest { statements, ..Manifest::of(header.text("Upstream-Name"), None, None) }
}

/// `and` binds more tightly than `or`, unless a comma stands before it.
fn expression(written: &str, with_text: &HashSet<&str>) -> Option<Expr> {
    if let Ok(spdx) = Expr::parse(written) {
        return Some(spdx);
    }
    // A name of the maintainer's own says less than the text that goes with it.
    let term = |name: &str| {
        short_name(name.trim())
            .filter(|license| is_known(license) || !with_text.contains(name.trim()))
    };
    let all = |part: &str| Expr::all(part.split(" and ").filter_map(term));
    let any = |part: &str| Expr::any(part.split(" or ").filter_map(all));
    let written =
        written.replace(" OR ", " or ").replace(" AND ", " and ").replace(", or ", " or ");
    Expr::all(written.split(", and ").filter_map(any))
}

/// Debian leaves out a version's `.0`.
fn short_name(name: &str) -> Option<Expr> {
    let (license, exception) = name.split_at(name.find(" with ").unwrap_or(name.len()));
    let (bare, plus) = license.split_at(license.trim_end_matches('+').len());
    let spelt = [license.to_owned(), format!("{bare}.0{plus}")];
    let parsed = spelt.iter().find_map(|spelling| Expr::parse(spelling).ok());
    match parsed {
        Some(plain) if exception.is_empty() => Some(plain),
        // An exception only adds rights, so one that is on no list leaves the licence as it is.
        Some(plain) => {
            let excepted = field_license(&format!("{plain}{exception}"));
            excepted.filter(|it| it.terms().len() == 1 && is_known(it)).or(Some(plain))
        }
        None => {
            field_license(name).filter(is_known).or_else(|| field_license(&name.replace('-', " ")))
        }
    }
}
