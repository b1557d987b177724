use serde_json::{Value, json};

use super::{found, summary};
use crate::sandbox::{Report, Sandbox, license_text};

fn audit(document: &Value) -> Report {
    Sandbox::with(&[("supplier.json", &format!("{document:#}"))]).audit(&["supplier.json"])
}

#[test]
fn cyclonedx_components_meet_the_policy() {
    let report = audit(&json!({
        "bomFormat": "CycloneDX",
        "metadata": {"component": {"type": "application", "name": "product", "licenses": [{"license": {"id": "ISC"}}]}},
        "components": [
            {"type": "application", "name": "package-lock.json"},
            {"type": "library", "group": "@scope", "name": "a", "purl": "pkg:npm/%40scope/a@1.0.0",
             "licenses": [{"expression": "MIT OR GPL-3.0-only"}],
             "components": [{"type": "library", "name": "inner", "version": "2", "licenses": [{"license": {"id": "AGPL-3.0-only"}}]}]},
            {"type": "library", "group": "org.example", "name": "b", "scope": "excluded",
             "purl": "pkg:maven/org.example/b@3?repository_url=https://ada:secret@registry.example.com",
             "licenses": [{"license": {"name": "Apache License, Version 2.0"}}]},
            {"type": "library", "name": "silent", "version": "4"},
        ],
    }));
    assert_eq!(
        summary(&report, "packages", &["name", "version", "license", "scope"]),
        [
            "@scope/a 1.0.0 MIT OR GPL-3.0-only unknown",
            "inner 2 AGPL-3.0-only unknown",
            "org.example:b 3 Apache-2.0 dev",
            "silent 4 null unknown"
        ]
    );
    assert_eq!(found(&report), ["supplier.json ISC"]);
    assert_eq!(report.rules(), ["license-denied", "license-missing"]);
    assert!(!report.json.to_string().contains("secret"));
}

#[test]
fn spdx_scopes_follow_the_relationships() {
    let package = |id: &str, license: &str| json!({"SPDXID": id, "name": id, "versionInfo": "1", "licenseConcluded": "NOASSERTION", "licenseDeclared": license});
    let edge = |a: &str, kind: &str, b: &str| json!({"spdxElementId": a, "relationshipType": kind, "relatedSpdxElement": b});
    let report = audit(&json!({
        "spdxVersion": "SPDX-2.3",
        "packages": [package("app", "NOASSERTION"), package("lib", "GPL-2.0+"), package("tool", "MIT"), package("part", "NONE")],
        "relationships": [
            edge("document", "DESCRIBES", "app"), edge("app", "DEPENDS_ON", "lib"),
            edge("tool", "DEV_DEPENDENCY_OF", "app"), edge("tool", "DEPENDS_ON", "part"), edge("tool", "DEPENDS_ON", "lib"),
        ],
    }));
    let rows = summary(&report, "packages", &["name", "license", "scope"]);
    assert_eq!(rows, ["lib GPL-2.0-or-later runtime", "tool MIT dev", "part null dev"]);
    assert_eq!(report.rules(), ["license-denied", "license-missing"]);
}

#[test]
fn a_cut_sbom_or_one_of_another_version_does_not_pass_in_silence() {
    let cut = r#"{"bomFormat": "CycloneDX", "components": [{"name": "a", "licenses": [{"expression": "MIT"}]}, "#;
    let report = Sandbox::with(&[("a.json", cut)]).audit(&["a.json"]);
    assert_eq!(
        (report.rules(), report.column("packages", "name")),
        (vec!["lockfile-invalid"], vec!["a"])
    );
    let newer = json!({"@context": "https://spdx.org/rdf/3.0.1/spdx-context.jsonld", "@graph": []});
    assert_eq!(audit(&newer).rules(), ["not-covered"]);
}

#[test]
fn an_export_reads_back_with_the_same_packages_and_decisions() {
    let sri = |byte: char| format!("sha512-{}A==", byte.to_string().repeat(85));
    let lock = json!({"lockfileVersion": 3, "packages": {
        "": {"dependencies": {"@s/a": "1", "c": "1", "d": "1"}, "devDependencies": {"b": "1"}},
        "node_modules/@s/a": {"version": "1.0.0", "integrity": sri('A'), "license": "MIT OR GPL-3.0-only"},
        "node_modules/b": {"version": "1.0.0", "integrity": sri('B'), "license": "GPL-3.0-only", "dev": true},
        "node_modules/c": {"version": "1.0.0", "integrity": sri('C'), "license": "UNLICENSED"},
        "node_modules/d": {"version": "1.0.0", "integrity": sri('D'), "license": "MIT"},
    }});
    let sandbox = Sandbox::with(&[
        ("app/package-lock.json", &lock.to_string()),
        (
            "app/node_modules/d/package.json",
            r#"{"name": "d", "version": "1.0.0", "license": "MIT"}"#,
        ),
        ("app/node_modules/d/COPYING", license_text("MPL-2.0")),
        ("app/notes.txt", &format!("  integrity {}\n", sri('E'))),
    ]);
    let rows = |report: &Report| {
        let fields =
            ["purl", "name", "scope", "license", "declared_license", "decision", "fragment"];
        let mut rows = summary(report, "packages", &fields);
        rows.sort();
        rows
    };
    let original = rows(&sandbox.audit(&["app"]));
    assert_eq!(original.len(), 5);
    for format in ["cyclonedx", "spdx", "spdx3"] {
        sandbox.run(&["audit", "app", "--format", format, "--output", "export.json"]);
        assert_eq!(rows(&sandbox.audit(&["export.json"])), original, "{format}");
    }
}
