//! Runs the cases in `tests/fixtures/detect`. A case is a line `== FILE => FINDINGS` and that file's text.
//! FINDINGS is `nothing`, or licences parted by `; `, each with ` (modified)` if its terms are altered.
//! `{{ID}}` in a text stands for the whole text of that licence.

use super::findings;
use crate::sandbox::{Sandbox, license_text};

fn with_license_texts(text: &str) -> String {
    let mut parts = text.split("{{");
    let start = parts.next().unwrap().to_owned();
    parts
        .map(|part| part.split_once("}}").unwrap())
        .fold(start, |text, (id, rest)| text + license_text(id) + rest)
}

fn check(fixture: &str) {
    let sandbox = Sandbox::new();
    let mut cases = Vec::new();
    for (number, case) in format!("\n{fixture}").split("\n== ").skip(1).enumerate() {
        let (heading, text) = case.split_once('\n').unwrap();
        let (name, expected) = heading.split_once(" => ").unwrap();
        let path = format!("{number}/{name}");
        sandbox.write(&path, with_license_texts(text) + "\n");
        cases.push((path, expected.to_owned()));
    }
    assert!(!cases.is_empty());
    let report = sandbox.audit(&[]);
    let mut wrong = Vec::new();
    for (path, expected) in cases {
        let described = findings(&report, &path).into_iter().map(|finding| {
            let mark = if finding["modified"] == true { " (modified)" } else { "" };
            format!("{}{mark}", finding["license"].as_str().unwrap())
        });
        let found = described.reduce(|a, b| format!("{a}; {b}")).unwrap_or("nothing".into());
        if found != expected {
            wrong.push(format!("{path}: expected {expected}, found {found}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn tags_and_notices_name_their_licences() {
    check(include_str!("../../fixtures/detect/notices.txt"));
}

#[test]
fn a_mention_is_not_a_grant() {
    check(include_str!("../../fixtures/detect/mentions.txt"));
}

#[test]
fn one_statement_is_one_finding() {
    check(include_str!("../../fixtures/detect/statements.txt"));
}

#[test]
fn terms_on_no_list_are_never_passed_in_silence() {
    check(include_str!("../../fixtures/detect/terms.txt"));
}
