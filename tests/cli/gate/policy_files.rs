//! Which policy is in force, and what is said about a bad one.

use serde_json::Value;

use super::{dependency, install, project, tag};
use crate::sandbox::Sandbox;

const FORMAT_1: &str = include_str!("../../fixtures/gate/policy-format-1.yaml");

fn refusal(sandbox: &Sandbox) -> String {
    let run = sandbox.run(&["audit"]);
    assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{}", run.stderr);
    run.stderr
}

#[test]
fn format_1_is_read_however_an_editor_saved_it() {
    let files = [
        ("tests/a.c", "GPL-3.0-only"),
        ("docs/a.c", "CC-BY-SA-4.0"),
        ("testdata/a.c", "AGPL-3.0-only"),
    ];
    let sandbox = project("", &files);
    install(&sandbox, &[dependency("pad", "1.3.0", "WTFPL")]);
    let windows = format!("\u{feff}{}", FORMAT_1.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [FORMAT_1.as_bytes(), windows.as_bytes(), &utf16] {
        let report = sandbox.write("policy.yaml", bytes).audit(&[]);
        assert_eq!(report.rules(), [""; 0]);
        assert_eq!(report.column("waived", "reason"), ["Approved."]);
        assert_eq!(report.column("skipped", "reason"), ["policy", "excluded"]);
    }
}

#[test]
fn all_mistakes_are_named_with_their_lines_and_nearest_spellings() {
    let policy = "extends: default\nlicences: {}\nlicenses:\n  allow: [MTI, Apache2]\n  deny:\n    - category:copyleft-strong\n    \
                  - AGLP-*\nrules: {licence-denied: error, not-covered: warn}\nwaivers:\n  - {package: left-pad, rule: license-denied, expires: 30/06/2027}";
    insta::assert_snapshot!(refusal(&project(policy, &[])));
}

#[test]
fn a_policy_that_cannot_be_used_exits_2() {
    let laughs: String =
        (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    let cases = [
        ("licit: 1\n".to_owned(), "neither `extends` nor `licenses`"),
        ("licit: 2\nextends: default\n".into(), "policy.yaml:1: this licit reads format 1"),
        ("licit: 1\nextends: defualt\n".into(), "did you mean `default`?"),
        ("licit: 1\nextends: ./policy.yaml\n".into(), "cycle"),
        ("licit: 1\nlicenses: {deny: [MIT]}\nlicenses: {}\n".into(), "duplicate"),
        ("licit: 1\nextends: default\n---\nlicenses: {}\n".into(), "one YAML document"),
        ("kind: [unclosed\n".into(), "not valid YAML"),
        (format!("licit: 1\na0: &a0 [x]\n{laughs}"), "aliases"),
    ];
    for (text, expected) in cases {
        let message = refusal(&Sandbox::with(&[("policy.yaml", &text)]));
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn another_tools_policy_is_passed_over_and_a_nested_one_is_never_read() {
    let lax = "licit: 1\nlicenses: {unlisted: allow}\n";
    let files = [
        ("policy.yaml", "kind: Policy\n---\nkind: Role\n"),
        ("sub/policy.yaml", lax),
        ("default", lax),
        ("sub/a.c", &tag("GPL-3.0-only")),
    ];
    let sandbox = Sandbox::with(&files);
    let run = sandbox.run(&["audit", "sub"]);
    assert_eq!(run.code, 1);
    assert!(run.stderr.contains("no `licit` key"));
    assert_eq!(sandbox.audit(&["--policy", "default"]).code, 1);
    assert_eq!(sandbox.audit(&["--policy", "sub/policy.yaml"]).code, 0);
}

#[test]
fn globs_start_at_the_folder_of_the_policy_that_holds_them() {
    let sandbox = project(
        "extends: rules/company.yaml",
        &[
            ("gen/a.c", "GPL-3.0-only"),
            ("rules/gen/b.c", "GPL-3.0-only"),
            ("x/data/c.c", "GPL-3.0-only"),
        ],
    );
    sandbox
        .write("rules/company.yaml", "licit: 1\nextends: default\nexclude: [gen, '**/data/**']\n");
    assert_eq!(sandbox.audit(&[]).column("violations", "path"), ["gen/a.c"]);
}

#[test]
fn the_schema_and_the_parser_agree() {
    let schema: Value = serde_json::from_str(include_str!("../../../policy.schema.json")).unwrap();
    let validator = jsonschema::validator_for(&schema).unwrap();
    let sandbox = Sandbox::new();
    let agree = |policy: &Value| {
        let run = sandbox.write("policy.yaml", policy.to_string()).run(&[
            "explain",
            "MIT",
            "--policy",
            "policy.yaml",
        ]);
        assert_eq!(validator.is_valid(policy), run.code == 0, "{policy}\n{}", run.stderr);
        run.code == 0
    };
    let whole: Value = serde_yaml::from_str(FORMAT_1).unwrap();
    assert!(agree(&whole));
    for pointer in mappings(&whole, "") {
        let changed = |change: &dyn Fn(&mut serde_json::Map<String, Value>)| {
            let mut policy = whole.clone();
            change(policy.pointer_mut(&pointer).unwrap().as_object_mut().unwrap());
            policy
        };
        assert!(!agree(&changed(&|mapping| drop(mapping.insert("stray".into(), "x".into())))));
        for key in whole.pointer(&pointer).unwrap().as_object().unwrap().keys() {
            agree(&changed(&|mapping| drop(mapping.remove(key))));
            assert!(!agree(&changed(&|mapping| mapping[key] = serde_json::json!([[1]]))));
        }
    }
    // The parser lists the rules when it meets a name that is near none.
    sandbox.write("policy.yaml", "licit: 1\nextends: default\nrules: {zzzzzz: error}\n");
    let rules: Vec<_> = schema["$defs"]["rule"]["enum"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(Value::as_str)
        .collect();
    assert!(refusal(&sandbox).ends_with(&format!("; use {}\n", rules.join(", "))));
}

/// The JSON pointer of every mapping within `value`.
fn mappings(value: &Value, pointer: &str) -> Vec<String> {
    match value {
        Value::Object(fields) => {
            let inner =
                fields.iter().flat_map(|(key, value)| mappings(value, &format!("{pointer}/{key}")));
            inner.chain([pointer.to_owned()]).collect()
        }
        Value::Array(items) => items
            .iter()
            .enumerate()
            .flat_map(|(at, item)| mappings(item, &format!("{pointer}/{at}")))
            .collect(),
        _ => Vec::new(),
    }
}
