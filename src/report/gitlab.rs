//! A GitLab code quality report.

use std::io::{self, Write};

use serde_json::json;

use super::annotation::{self, INCOMPLETE};
use super::stream;
use crate::policy::Audit;
use crate::rule::Severity;

pub fn write(audit: &Audit, out: &mut impl Write) -> io::Result<()> {
    // GitLab compares this with the target branch's report, and would show one that is left out as resolved.
    let issues = annotation::of(audit, &audit.existing).map(|annotation| {
        let severity = match annotation.severity {
            _ if annotation.rule == INCOMPLETE => "blocker",
            Severity::Error => "critical",
            Severity::Warning => "minor",
        };
        json!({
            // The format is a bare list, with no other place to name the policy.
            "description": format!("{} (policy: {})", annotation.message, audit.policy),
            "check_name": annotation.rule,
            "fingerprint": annotation.fingerprint,
            "severity": severity,
            "location": {"path": annotation.path, "lines": {"begin": annotation.line}},
        })
    });
    stream::rows(out, "", issues)?;
    writeln!(out)
}
