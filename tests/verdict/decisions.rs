//! One decision is one violation, and needs one waiver.

use crate::cases::{check, described, install_widget};
use crate::sandbox::Sandbox;

const POLICY: &str = "licit: 1\nextends: default\nproject: {license: proprietary}\n";

fn tag(license: &str) -> String {
    format!("// SPDX-License-{}: {license}\n", "Identifier")
}

/// In two files, the package carries a licence that it does not declare.
fn carrying(license: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[("policy.yaml", POLICY)]);
    let folder = install_widget(&sandbox, "MIT");
    for name in ["a.js", "b.js"] {
        sandbox.write(format!("{folder}{name}"), tag(license));
    }
    sandbox
}

fn waive(sandbox: &Sandbox, fields: &str) {
    let waiver = format!("{{package: pkg:npm/widget@1.0.0, {fields}, reason: Accepted.}}");
    sandbox.write("policy.yaml", format!("{POLICY}waivers:\n  - {waiver}\n"));
}

#[test]
fn one_licence_in_a_package_raises_one_violation_that_one_waiver_covers() {
    for (license, code, severity, rule) in [
        ("GPL-3.0-only", 1, "error", "license-denied"),
        ("MPL-2.0", 0, "warning", "license-review"),
    ] {
        let (sandbox, expected) = (carrying(license), [format!("{severity} {rule} {license}")]);
        let report = sandbox.audit(&[]);
        assert_eq!(described(&report, "violations"), expected);
        assert_eq!(report.code, code);

        waive(&sandbox, &format!("rule: {rule}"));
        let report = sandbox.audit(&["--fail-on", "warning"]);
        assert_eq!(described(&report, "waived"), expected);
        assert_eq!((report.code, report.rules()), (0, vec![]));
    }
}

#[test]
fn a_waiver_of_one_licence_leaves_another() {
    let sandbox = carrying("GPL-3.0-only");
    sandbox.write("node_modules/widget/c.js", tag("SSPL-1.0"));
    waive(&sandbox, "rule: license-denied, license: GPL-3.0-only");
    let report = sandbox.audit(&[]);
    assert_eq!(described(&report, "violations"), ["error license-denied SSPL-1.0"]);
    assert_eq!(report.code, 1);
}

#[test]
fn a_waiver_of_a_warning_does_not_cover_the_error_that_it_is_folded_into() {
    let sandbox = carrying("GPL-3.0-only");
    waive(&sandbox, "rule: license-mismatch");
    let report = sandbox.audit(&[]);
    assert_eq!(described(&report, "violations"), ["error license-denied GPL-3.0-only"]);
    assert_eq!(report.code, 1);
}

#[test]
fn a_list_of_licences_is_a_choice_where_the_package_says_so() {
    check(include_str!("../fixtures/verdict/lists.txt"));
}
