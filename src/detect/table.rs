//! Tables with a column of components and one of licences, in Markdown, in reStructuredText or as separated values.

use std::ops::Range;

use super::finding::{Finding, Kind, Subject};
use super::manifest::{field_license, is_known};
use super::section;
use crate::db::lexicon::class;
use crate::role::{self, FileRole};

const LONGEST_ROW: usize = 2000;
const LICENSE_COLUMNS: [&str; 3] = ["licen", "spdx", "terms"];
const NAME_COLUMNS: [&str; 10] = [
    "part",
    "component",
    "package",
    "librar",
    "name",
    "module",
    "dependenc",
    "project",
    "software",
    "file",
];
/// A longer title only has such a word in it.
const LONGEST_TITLE: usize = 24;

/// The positions of the two columns in a row.
#[derive(Clone, Copy)]
struct Columns {
    separator: u8,
    name: usize,
    license: usize,
}

/// Adds a finding for each row, in place of the notices that were read in it.
pub fn add_rows(path: &str, role: FileRole, text: &[u8], findings: &mut Vec<Finding>) {
    let is_separated = role::is_table(path);
    let is_document = role.is_legal() || matches!(role, FileRole::Readme | FileRole::Documentation);
    let is_document = is_document || path.ends_with(".txt");
    if !is_separated && !is_document {
        return;
    }
    let mut rows: Vec<Finding> = Vec::new();
    let (mut table, mut start, mut is_under_rule) = (None, 0, false);
    for (line, number) in text.split_inclusive(|&byte| byte == b'\n').zip(1..) {
        let bytes = start..start + line.trim_ascii_end().len();
        start += line.len();
        let row = &text[bytes.clone()];
        if !is_separated && !row.is_empty() && row.iter().all(|byte| b"+-= ".contains(byte)) {
            is_under_rule = row.windows(3).any(|part| part == b"  =" || part == b"= =");
            continue;
        }
        let is_aligned = std::mem::take(&mut is_under_rule);
        table = match table {
            None if is_separated && number > 1 => break,
            None if is_separated => heading(row, b",\t;").map(|it| (it, Subject::ThisWork)),
            None if !is_aligned && !row.contains(&b'|') => None,
            None => heading(row, if is_aligned { b" " } else { b"|" })
                .map(|it| (it, subject(role, text, bytes.start))),
            Some((Columns { separator, .. }, _)) if !is_separated && !row.contains(&separator) => {
                None
            }
            Some((columns, subject)) => {
                let found = read_row(text, bytes, number, columns);
                rows.extend(found.map(|found| Finding { subject, ..found }));
                table
            }
        };
    }
    let is_in_row = |finding: &Finding| {
        let next = rows.partition_point(|row| row.bytes.end <= finding.bytes.start);
        rows.get(next).is_some_and(|row| row.bytes.start < finding.bytes.end)
    };
    findings.retain(|finding| {
        finding.score.is_some() || finding.kind == Kind::Tag || !is_in_row(finding)
    });
    findings.extend(rows);
}

/// Outside a file of notices, a table may as well compare other people's tools.
fn subject(role: FileRole, text: &[u8], at: usize) -> Subject {
    match section::classes_of_heading(text, at) {
        _ if role.is_legal() => Subject::ThisWork,
        heading if heading & class::ELSEWHERE != 0 => Subject::Elsewhere,
        heading if heading & (class::THIRD_PARTY | class::INCLUSION) != 0 => Subject::Implied,
        _ => Subject::Unclear,
    }
}

fn cells(row: &[u8], separator: u8) -> Vec<String> {
    if separator == b' ' {
        let row = String::from_utf8_lossy(&row[..row.len().min(LONGEST_ROW)]);
        let cells = row.split("  ").map(|cell| cell.trim_matches([' ', '*', '`']));
        return cells.filter(|cell| !cell.is_empty()).map(String::from).collect();
    }
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).delimiter(separator).buffer_capacity(LONGEST_ROW);
    let mut reader = reader.from_reader(&row[..row.len().min(LONGEST_ROW)]);
    let record = reader.byte_records().next().and_then(Result::ok).unwrap_or_default();
    let plain = |cell| String::from_utf8_lossy(cell).trim_matches([' ', '*', '`']).to_owned();
    record.iter().map(plain).collect()
}

fn heading(row: &[u8], separators: &[u8]) -> Option<Columns> {
    let row = row.to_ascii_lowercase();
    let is_in = |titles: &[&str], text: &str| titles.iter().any(|title| text.contains(title));
    is_in(&LICENSE_COLUMNS, &String::from_utf8_lossy(&row)).then_some(())?;
    separators.iter().find_map(|&separator| {
        let titles = cells(&row, separator);
        let is_license =
            |title: &String| title.len() <= LONGEST_TITLE && is_in(&LICENSE_COLUMNS, title);
        let license = titles.iter().position(is_license)?;
        let name = titles.iter().position(|it| !is_license(it) && is_in(&NAME_COLUMNS, it))?;
        Some(Columns { separator, name, license })
    })
}

fn read_row(text: &[u8], bytes: Range<usize>, line: u32, columns: Columns) -> Option<Finding> {
    let cells = cells(&text[bytes.clone()], columns.separator);
    let license = field_license(cells.get(columns.license)?).filter(is_known)?;
    let component = Some(super::vendor::component(cells.get(columns.name)?.as_bytes()));
    Some(Finding { component, ..Finding::new(Kind::VendorBlock, license, text, bytes, line) })
}
