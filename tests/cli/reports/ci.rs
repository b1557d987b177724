//! The formats that CI services and spreadsheets read.

use serde_json::json;

use super::{document, items, report, shop, tag};
use crate::sandbox::Sandbox;

#[test]
fn markdown_shows_what_the_table_shows() {
    insta::assert_snapshot!(report(&shop(), "markdown", &[]));
}

#[test]
fn csv_has_a_row_for_each_record() {
    insta::assert_snapshot!(report(&shop(), "csv", &["src", "notes", "THIRD-PARTY.txt"]));
}

#[test]
fn places_start_at_the_root_of_the_repository() {
    let sandbox = Sandbox::with(&[("lib/deep/a b.c", &format!("\n{}", tag("GPL-3.0-only")))]);
    sandbox.git(&["init", "-q"]);
    let from_lib = |format| {
        let mut command = sandbox.command(&["audit", "deep", "--format", format]);
        String::from_utf8(command.current_dir(sandbox.tree().join("lib")).output().unwrap().stdout)
            .unwrap()
    };
    assert!(
        from_lib("github").starts_with("::error file=lib/deep/a b.c,line=2,title=license-denied::")
    );
    assert!(
        from_lib("gitlab").contains(r#""location":{"path":"lib/deep/a b.c","lines":{"begin":2}}"#)
    );
    assert!(from_lib("sarif").contains(r#""uri": "lib/deep/a%20b.c""#));
}

#[test]
fn fingerprints_differ_and_outlast_moved_lines() {
    let sandbox = Sandbox::new();
    let fingerprints = |padding: usize| {
        let code = "int x;\n".repeat(padding);
        sandbox.write("a.c", [code.as_str(), &tag("GPL-3.0-only")].concat().repeat(2));
        sandbox.write("b.c", tag("GPL-3.0-only"));
        let issues = document(&sandbox, "gitlab", &[]);
        items(&issues).iter().map(|issue| issue["fingerprint"].to_string()).collect::<Vec<_>>()
    };
    let before = fingerprints(50);
    assert_eq!(before, fingerprints(70));
    assert!(before.len() >= 2);
    assert_eq!(before.iter().collect::<std::collections::HashSet<_>>().len(), before.len());
}

#[test]
fn sarif_has_a_result_and_a_rule_for_each_violation() {
    let sandbox = shop();
    let run = &document(&sandbox, "sarif", &[])["runs"][0];
    let audit = sandbox.audit(&[]);
    assert_eq!(items(&run["results"]).len(), audit.rules().len());
    for (result, violation) in items(&run["results"]).iter().zip(audit.rows("violations")) {
        assert_eq!(
            (&result["ruleId"], &result["level"]),
            (&violation["rule"], &violation["severity"])
        );
        assert_eq!(
            result["locations"][0]["physicalLocation"]["region"]["startLine"],
            violation["line"]
        );
        assert!(
            items(&run["tool"]["driver"]["rules"])
                .iter()
                .any(|rule| rule["id"] == result["ruleId"])
        );
    }
}

#[test]
fn a_clean_audit_gives_empty_lists() {
    let sandbox = Sandbox::with(&[("a.c", &tag("MIT"))]);
    assert_eq!(document(&sandbox, "gitlab", &[]), json!([]));
    assert_eq!(document(&sandbox, "sarif", &[])["runs"][0]["results"], json!([]));
}

#[test]
fn a_brace_in_a_sarif_message_is_no_placeholder() {
    let manifest = r#"{"dependencies": {"slugger": "1"}}"#;
    let log = document(&Sandbox::with(&[("{0}/package.json", manifest)]), "sarif", &[]);
    let message = log["runs"][0]["results"][0]["message"]["text"].as_str().unwrap();
    assert!(message.contains("{{0}}/"), "{message}");
}
