//! What the first release wrote and read goes on working.
//! The files in `tests/fixtures/gate/first-release` were recorded with it, and must never change.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::cases::{described, with_license_texts};
use crate::sandbox::{Report, Sandbox};

const PROJECT: &str = include_str!("../fixtures/gate/first-release/project.txt");
const POLICY: &str = include_str!("../fixtures/gate/first-release/policy.yaml");
const WAIVERS: &str = include_str!("../fixtures/gate/first-release/waivers.yaml");
const BASELINE: &str = include_str!("../fixtures/gate/first-release/baseline.json");
const REPORT: &str = include_str!("../fixtures/gate/first-release/report.json");

fn project() -> Sandbox {
    let sandbox = Sandbox::with(&[("policy.yaml", POLICY)]);
    for file in format!("\n{PROJECT}").split("\n== ").skip(1) {
        let (path, text) = file.split_once('\n').unwrap();
        sandbox.write(path, with_license_texts(text) + "\n");
    }
    sandbox
}

/// Audits with each of the two ways to accept violations, and names the list that holds those accepted.
fn audit_accepting(sandbox: &Sandbox) -> [(Report, &'static str); 2] {
    sandbox.write("waivers.yaml", WAIVERS).write("baseline.json", BASELINE);
    [
        (sandbox.audit(&["--policy", "waivers.yaml", "--fail-on", "warning"]), "waived"),
        (sandbox.audit(&["--baseline", "baseline.json", "--fail-on", "warning"]), "existing"),
    ]
}

#[test]
fn the_policy_still_stops_what_is_restricted_and_keeps_its_clarification() {
    let report = project().audit(&[]);
    let errors = report.rows("violations").iter().filter(|row| row["severity"] == "error");
    let mut stopped: Vec<_> =
        errors.map(|row| row["package"].as_str().or(row["path"].as_str()).unwrap()).collect();
    stopped.sort();
    let expected = [
        "pkg:npm/choice@1.0.0",
        "pkg:npm/deep-gpl@1.0.0",
        "pkg:npm/plain-gpl@1.0.0",
        "pkg:npm/rider@1.0.0",
        "src/tax.c",
    ];
    assert_eq!((report.code, stopped), (1, expected.into()));
    let clarified = report.rows("packages").iter().find(|row| row["name"] == "clarified").unwrap();
    assert_eq!(clarified["license"], "ISC");
}

#[test]
fn the_waivers_and_the_baseline_cover_every_violation_and_none_is_called_unused() {
    let sandbox = project();
    let raised = described(&sandbox.audit(&[]), "violations");
    assert!(!raised.is_empty());
    for (report, accepted) in audit_accepting(&sandbox) {
        assert_eq!(described(&report, "violations"), [""; 0], "{accepted}");
        assert_eq!(described(&report, accepted), raised, "{accepted}");
        assert_eq!((report.code, report.json["verdict"].as_str()), (0, Some("pass")));
        // The clarification, and for the baseline how to bring it up to date.
        let notes = 1 + usize::from(accepted == "existing");
        assert_eq!(report.rows("notes").len(), notes, "{}", report.json["notes"]);
    }
}

#[test]
fn the_waivers_and_the_baseline_cover_nothing_new() {
    let sandbox = project();
    let tag = format!("// SPDX-License-{}: SSPL-1.0\n", "Identifier");
    sandbox.write("node_modules/deep-gpl/lib/b.js", tag);
    for (report, accepted) in audit_accepting(&sandbox) {
        let raised = described(&report, "violations");
        assert_eq!(raised, ["error license-denied SSPL-1.0"], "{accepted}");
        assert_eq!(report.code, 1);
    }
}

/// Each field as `path: type`, with the rows of a list taken together. A null shows only that the field is there.
fn shape(value: &Value, path: &str, fields: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Null => None,
        Value::Bool(_) => Some("boolean"),
        Value::Number(number) => Some(if number.is_f64() { "fraction" } else { "integer" }),
        Value::String(_) => Some("string"),
        Value::Array(rows) => {
            rows.iter().for_each(|row| shape(row, &format!("{path}[]"), fields));
            Some("array")
        }
        Value::Object(members) => {
            members.iter().for_each(|(key, it)| shape(it, &format!("{path}.{key}"), fields));
            Some("object")
        }
    };
    fields.insert(path.into());
    fields.extend(kind.map(|kind| format!("{path}: {kind}")));
}

#[test]
fn every_field_of_the_json_report_is_still_there_with_its_type() {
    let recorded: Value = serde_json::from_str(REPORT).unwrap();
    let today = project().audit(&[]).json;
    assert_eq!(today["schema_version"], recorded["schema_version"]);
    let [recorded, today] = [recorded, today].map(|report| {
        let mut fields = BTreeSet::new();
        shape(&report, "", &mut fields);
        fields
    });
    assert!(recorded.contains(".packages[].integrity.status: string"));
    assert_eq!(recorded.difference(&today).collect::<Vec<_>>(), [""; 0]);
}
