//! The output formats.

mod ci;
mod holders;
mod notices;
mod outsiders;
mod page;
mod purls;
mod sbom;
mod table;
mod untrusted;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, license_text};

const FORMATS: [&str; 14] = [
    "table",
    "json",
    "csv",
    "markdown",
    "html",
    "sarif",
    "github",
    "gitlab",
    "spdx-2.3",
    "spdx-3.0",
    "cyclonedx-1.6",
    "notices",
    "notices-markdown",
    "notices-html",
];

const SBOMS: [&str; 3] = ["spdx-2.3", "spdx-3.0", "cyclonedx-1.6"];
const NOTICES: [&str; 3] = ["notices", "notices-markdown", "notices-html"];

fn documents() -> impl Iterator<Item = &'static str> {
    SBOMS.into_iter().chain(NOTICES)
}

/// A project with one installed package, `kit`. Its manifest gets these further fields.
fn with_kit(fields: &str, files: &[(&str, &str)]) -> Sandbox {
    let entry = json!({
        "version": "1.0.0",
        "resolved": "https://registry.example.com/kit/-/kit-1.0.0.tgz",
        "integrity": format!("sha512-{}==", "A".repeat(86)),
    });
    let lock = json!({"lockfileVersion": 3, "packages": {"": {"dependencies": {"kit": "1"}}, "node_modules/kit": entry}});
    let sandbox = Sandbox::with(&[
        ("package.json", r#"{"name": "shop", "version": "1.0.0", "dependencies": {"kit": "1"}}"#),
        ("package-lock.json", &lock.to_string()),
        (
            "node_modules/kit/package.json",
            &format!(r#"{{"name": "kit", "version": "1.0.0", {fields}}}"#),
        ),
    ]);
    for (path, text) in files {
        sandbox.write(format!("node_modules/kit/{path}"), text);
    }
    sandbox
}

/// Has the policy state the licence of `kit`.
fn clarify_kit(sandbox: &Sandbox, license: &str) {
    let why = sandbox.run(&["why", "kit", "--evidence"]).stdout;
    let hash = &why[why.find("sha256:").unwrap()..][..71];
    let entry = format!(
        "{{package: 'pkg:npm/kit', license: {license}, evidence: '{hash}', reason: See LEGAL-7.}}"
    );
    sandbox
        .write("policy.yaml", format!("licit: 1\nextends: default\nclarifications: [{entry}]\n"));
}

fn mit(holder: &str) -> String {
    license_text("MIT").replace("<year> <copyright holders>", &format!("2020 {holder}"))
}

fn mit_with_rider(rider: &str) -> String {
    mit("Ada Example").replace("THE SOFTWARE IS", &format!("{rider}\n\nTHE SOFTWARE IS"))
}

/// A small project with one of everything. `.ci/documents` validates its documents.
fn shop() -> Sandbox {
    let sandbox = Sandbox::new();
    let files = include_str!("../fixtures/reports/shop.txt").replace("\r\n", "\n");
    for file in files.split("\n-- ").skip(1) {
        let (path, text) = file.split_once(" --\n").unwrap();
        sandbox.write(path, format!("{}\n", text.trim_end()));
    }
    sandbox
}

fn tag(license: &str) -> String {
    format!("// SPDX-License-Identifier: {license}\n")
}

/// The report in a format, at a fixed time.
fn report(sandbox: &Sandbox, format: &str, arguments: &[&str]) -> String {
    let mut command = sandbox.command(&[&["audit", "--format", format], arguments].concat());
    let output = command.env("SOURCE_DATE_EPOCH", "1700000000").output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

fn document(sandbox: &Sandbox, format: &str, arguments: &[&str]) -> Value {
    serde_json::from_str(&report(sandbox, format, arguments)).unwrap()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

#[test]
fn every_format_names_the_policy() {
    let sandbox = shop();
    sandbox.write("house-rules.yaml", "licit: 1\nextends: default\n");
    for format in FORMATS {
        let report = report(&sandbox, format, &["--policy", "house-rules.yaml"]);
        assert!(report.contains("house-rules.yaml"), "{format}");
    }
}

#[test]
fn every_format_shows_that_something_could_not_be_read() {
    let sandbox = Sandbox::with(&[("a.c", &tag("MIT"))]);
    for format in FORMATS {
        let report = report(&sandbox, format, &["a.c", "gone.c"]);
        assert_eq!(report.contains("gone.c"), !documents().any(|it| it == format), "{format}");
        assert!(report.to_lowercase().contains("incomplete"), "{format}");
    }
}

#[test]
fn every_format_gives_the_same_bytes_on_any_number_of_threads() {
    let sandbox = shop();
    for format in FORMATS {
        let [one, four] = ["1", "4"].map(|jobs| report(&sandbox, format, &["--jobs", jobs]));
        assert!(!one.is_empty() && one == four, "{format}");
    }
}

#[test]
fn json_gives_null_for_what_a_fragment_does_not_show() {
    let report = shop().audit(&["notes/pasted.txt"]);
    let lone = &report.rows("packages")[0];
    for field in ["name", "version", "purl", "source", "license", "declared_license", "decision"] {
        assert_eq!(lone.get(field), Some(&Value::Null), "{field}");
    }
    assert_eq!(lone["fragment"], true);
    assert_eq!(lone["integrity"]["status"], "recorded");
}
