//! SARIF 2.1.0, within what GitHub's code scanning accepts.

use std::collections::BTreeSet;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::annotation::{self, Annotation, INCOMPLETE};
use super::text::number;
use super::{TOOL, TOOL_VERSION};
use crate::policy::Audit;

/// GitHub refuses a run with more results.
const MOST_RESULTS: usize = 25_000;
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~')
    .remove(b'@')
    .remove(b'!');

pub fn write(audit: &Audit, out: &mut impl Write) -> io::Result<()> {
    let raised: BTreeSet<_> = audit.violations.iter().map(|violation| violation.rule).collect();
    let mut rules: Vec<_> = raised
        .iter()
        .map(|raised| rule(raised.name(), raised.meaning(), raised.remedy()))
        .collect();
    if !audit.failures.is_empty() {
        rules.push(rule(
            INCOMPLETE,
            "A path could not be read.",
            "Make it readable or exclude it, then audit again.",
        ));
    }
    let unread = annotation::all(audit).take(audit.failures.len());
    let mut notifications: Vec<_> = unread
        .map(|failure| json!({"level": "error", "message": message(&failure.message)}))
        .collect();
    let left_out = (audit.failures.len() + audit.violations.len()).saturating_sub(MOST_RESULTS);
    if left_out > 0 {
        let text = format!(
            "The last {} results are left out, to stay within GitHub's limit.",
            number(left_out)
        );
        notifications.push(json!({"level": "warning", "message": message(&text)}));
    }
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": TOOL, "version": TOOL_VERSION, "rules": rules}},
            "invocations": [{
                "executionSuccessful": audit.failures.is_empty(),
                "toolExecutionNotifications": notifications,
            }],
            "properties": {"policy": audit.policy, "verdict": audit.verdict(), "notes": audit.notes},
            "results": annotation::all(audit).take(MOST_RESULTS).map(result).collect::<Value>(),
        }],
    });
    serde_json::to_writer_pretty(&mut *out, &log)?;
    writeln!(out)
}

fn rule(id: &str, meaning: &str, remedy: &str) -> Value {
    json!({
        "id": id,
        "shortDescription": {"text": meaning},
        "fullDescription": {"text": format!("{meaning} {remedy}")},
        "help": {"text": remedy},
    })
}

/// In a message, brackets would make a link and braces a placeholder.
fn message(text: &str) -> Value {
    let text = text.replace('[', "\\[").replace(']', "\\]");
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn result(annotation: Annotation) -> Value {
    json!({
        "ruleId": annotation.rule,
        "level": annotation.severity,
        "message": message(&annotation.message),
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": utf8_percent_encode(&annotation.path, ESCAPED_IN_PATHS).to_string()},
            "region": {"startLine": annotation.line, "startColumn": 1, "endLine": annotation.line, "endColumn": 2},
        }}],
        "partialFingerprints": {"primaryLocationLineHash": annotation.fingerprint},
    })
}
