//! Notices and SBOMs hold nothing that is meant for their sender alone.

use super::{clarify_kit, document, documents, report, shop, tag, with_kit};

#[test]
fn the_verdict_and_the_reasons_go_to_standard_error() {
    let sandbox = with_kit(r#""main": "a.js""#, &[("README.md", "# kit\n")]);
    clarify_kit(&sandbox, "MIT");
    let waivers = "waivers: [{path: a.c, rule: license-denied, reason: See LEGAL-8.}]\n";
    sandbox.write("policy.yaml", sandbox.read("policy.yaml") + waivers);
    sandbox.write("a.c", tag("SSPL-1.0")).write("b.c", tag("BUSL-1.1"));
    for format in documents() {
        let run = sandbox.run(&["audit", "--format", format]);
        for internal in ["FAIL", "1 error", "LEGAL-7", "LEGAL-8", "is denied"] {
            assert!(
                !run.stdout.contains(internal) && run.stderr.contains(internal),
                "{format}: {internal}"
            );
        }
    }
}

#[test]
fn a_gap_is_told_without_its_path_until_it_is_waived() {
    let sandbox = with_kit(r#""license": "MIT""#, &[]);
    sandbox.write("billing/Cargo.toml", "[dependencies]\nledger = \"1\"\n");
    let aggregate = || document(&sandbox, "cyclonedx", &[])["compositions"][0]["aggregate"].clone();
    for format in documents() {
        let run = sandbox.run(&["audit", "--format", format]);
        assert!(
            run.stdout.contains("may lack components") && !run.stdout.contains("billing"),
            "{format}"
        );
        assert!(run.stderr.contains("billing/Cargo.toml"), "{format}");
    }
    assert_eq!(aggregate(), "incomplete");
    let waiver = "{path: billing/Cargo.toml, rule: not-covered, reason: It never ships.}";
    sandbox.write("policy.yaml", format!("licit: 1\nextends: default\nwaivers: [{waiver}]\n"));
    documents().for_each(|format| {
        assert!(!report(&sandbox, format, &[]).contains("may lack"), "{format}")
    });
    assert_eq!(aggregate(), "unknown");
}

#[test]
fn the_sender_is_told_what_to_see_to() {
    insta::assert_snapshot!(shop().run(&["audit", "--report", "notices=NOTICES.txt"]).stderr);
}
