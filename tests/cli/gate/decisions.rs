//! How a licence is decided.

use super::{Dependency, dependency, install, project, tag};
use crate::sandbox::{Sandbox, license_text};

const NONE: [&str; 0] = [];

/// The decision for each of `licenses`, in their order.
fn decisions(policy: &str, licenses: &[&str]) -> String {
    let sandbox = project(policy, &[]);
    for (number, license) in licenses.iter().enumerate() {
        sandbox.write(format!("{number:04}.c"), tag(license));
    }
    sandbox.audit(&[]).column("findings", "decision").join(" ")
}

#[test]
fn the_default_decides_by_category() {
    let licenses =
        ["CC0-1.0", "OFL-1.1", "MPL-2.0", "ODbL-1.0", "GPL-2.0-only", "BUSL-1.1", "CC-BY-NC-4.0"];
    assert_eq!(
        decisions("extends: default", &licenses),
        "allow allow review review deny deny deny"
    );
}

#[test]
fn a_choice_takes_the_better_side() {
    let licenses = ["MIT OR GPL-2.0-or-later", "GPL-2.0-or-later OR MIT", "GPL-2.0-or-later"];
    assert_eq!(decisions("licenses: {deny: [GPL-2.0-or-later]}", &licenses), "allow allow deny");
}

#[test]
fn a_conjunction_needs_every_part() {
    let licenses = ["MIT AND ISC", "MIT AND Zlib", "(Zlib OR MIT) AND ISC", "Zlib AND MIT OR ISC"];
    assert_eq!(decisions("licenses: {allow: [MIT, ISC]}", &licenses), "allow deny allow allow");
}

#[test]
fn an_identifier_allows_nothing_that_merely_starts_like_it() {
    let policy = "licenses: {allow: [MIT, Unlicense]}";
    assert_eq!(decisions(policy, &["MIT", "MIT-0", "Unlicense"]), "allow deny allow");
    let sandbox = project(policy, &[]);
    install(&sandbox, &[dependency("closed", "1.0.0", "UNLICENSED")]);
    assert_eq!(sandbox.audit(&[]).rules(), ["license-denied"]);
}

#[test]
fn retired_spellings_do_not_slip_past_a_denial() {
    assert_eq!(
        decisions("licenses: {deny: [GPL-2.0-or-later]}", &["GPL-2.0+", "GPL-2.0"]),
        "deny allow"
    );
    assert_eq!(
        decisions("licenses: {deny: [GPL-2.0]}", &["GPL-2.0+", "GPL-2.0-only"]),
        "deny deny"
    );
}

#[test]
fn a_compound_entry_allows_that_expression_and_leaves_the_list_in_force() {
    let policy = "licenses: {allow: [MIT, GPL-3.0-only OR Zlib]}";
    let licenses = ["MIT", "Zlib OR GPL-3.0-only", "GPL-3.0-only", "ISC"];
    assert_eq!(decisions(policy, &licenses), "allow allow deny deny");
}

#[test]
fn an_identifier_beats_a_glob_which_beats_a_category() {
    let policy = "licenses: {allow: [BSD-2-Clause, 'category:permissive'], deny: ['BSD-*']}";
    assert_eq!(decisions(policy, &["BSD-2-Clause", "BSD-3-Clause", "MIT"]), "allow deny allow");
}

#[test]
fn at_equal_rank_the_own_entry_wins_and_then_the_stricter() {
    let policy =
        "extends: default\nlicenses: {allow: [MIT, 'category:strong-copyleft'], review: [MIT]}";
    assert_eq!(decisions(policy, &["GPL-3.0-only", "MIT"]), "allow review");
}

#[test]
fn an_exception_is_judged_as_listed_and_else_by_the_category_of_the_pair() {
    let policy = "extends: default\nlicenses: {allow: [GPL-2.0-only WITH Classpath-exception-2.0]}";
    let licenses = [
        "GPL-2.0-only WITH Classpath-exception-2.0",
        "GPL-2.0-only WITH Linux-syscall-note",
        "GPL-2.0-only",
        "Apache-2.0 WITH LLVM-exception",
    ];
    assert_eq!(decisions(policy, &licenses), "allow review deny allow");
}

#[test]
fn random_expressions_are_decided_as_their_parts_say() {
    fn expression(random: &mut fastrand::Rng, depth: u32) -> (String, usize) {
        if depth == 0 || random.u8(..4) == 0 {
            let rank = random.usize(..3);
            return (["MIT", "MPL-2.0", "GPL-3.0-only"][rank].into(), rank);
        }
        let ((left, a), (right, b)) =
            (expression(random, depth - 1), expression(random, depth - 1));
        let (operator, rank) = if random.bool() { ("AND", a.max(b)) } else { ("OR", a.min(b)) };
        (format!("({left} {operator} {right})"), rank)
    }
    let mut random = fastrand::Rng::with_seed(7);
    let cases: Vec<_> = (0..200).map(|_| expression(&mut random, 3)).collect();
    let licenses: Vec<_> = cases.iter().map(|(text, _)| text.as_str()).collect();
    let expected: Vec<_> =
        cases.iter().map(|(_, rank)| ["allow", "review", "deny"][*rank]).collect();
    assert_eq!(decisions("extends: default", &licenses), expected.join(" "));
}

#[test]
fn every_violation_is_shown_and_each_only_once() {
    let sandbox = project("extends: default", &[("a.c", "GPL-2.0-only AND SSPL-1.0")]);
    sandbox.write("b.c", tag("GPL-3.0-only").repeat(3));
    assert_eq!(sandbox.audit(&[]).column("violations", "path"), ["a.c", "a.c", "b.c"]);
}

#[test]
fn a_foreign_reference_is_unknown_until_a_list_names_it() {
    let files = [("a.c", "LicenseRef-Acme")];
    assert_eq!(project("licenses: {allow: [MIT]}", &files).audit(&[]).rules(), ["license-unknown"]);
    assert_eq!(project("licenses: {allow: [LicenseRef-Acme]}", &files).audit(&[]).rules(), NONE);
}

#[test]
fn the_last_matching_path_is_asked_first_however_path_is_typed() {
    let policy = "extends: default\nscopes: {dev: {allow: ['GPL-*']}}\npaths:\n\
                  - {glob: 'tests/**', scope: dev}\n- {glob: 'tests/shipped/**', scope: runtime}";
    let sandbox =
        project(policy, &[("tests/a.c", "GPL-3.0-only"), ("tests/shipped/b.c", "GPL-3.0-only")]);
    for path in [".", "tests", "../tree/tests", sandbox.tree().to_str().unwrap()] {
        assert_eq!(
            sandbox.audit(&[path]).column("findings", "decision"),
            ["allow", "deny"],
            "{path}"
        );
    }
}

#[test]
fn a_statement_about_other_files_is_judged_at_their_paths() {
    let sandbox = project(
        "extends: default\npaths: [{glob: 'docs/**', licenses: {allow: [CC-BY-SA-4.0]}}]",
        &[],
    );
    for (paths, expected) in [("'docs/**'", ""), ("['docs/**', 'src/**']", "license-review")] {
        let key = "SPDX-License-Identifier";
        sandbox.write(
            "REUSE.toml",
            format!("version = 1\n[[annotations]]\npath = {paths}\n{key} = 'CC-BY-SA-4.0'\n"),
        );
        assert_eq!(sandbox.audit(&[]).rules().join(" "), expected);
    }
}

#[test]
fn a_scope_applies_to_its_packages_alone() {
    let sandbox = project("extends: proprietary", &[]);
    let tool = Dependency { dev: true, ..dependency("tool", "1.0.0", "GPL-3.0-only") };
    install(&sandbox, &[tool, dependency("shipped", "1.0.0", "GPL-3.0-only")]);
    assert_eq!(sandbox.audit(&[]).column("violations", "package"), ["pkg:npm/shipped@1.0.0"]);
}

#[test]
fn a_project_does_not_fail_on_its_own_license() {
    let sandbox =
        project("extends: default\nproject: {license: GPL-2.0-or-later}", &[("a.c", "GPL-2.0+")]);
    sandbox.write("COPYING", license_text("GPL-2.0-only"));
    assert_eq!(sandbox.audit(&[]).rules(), NONE);

    let policy = "extends: default\nproject: {license: GPL-2.0-only WITH Linux-syscall-note}";
    assert_eq!(
        decisions(policy, &["GPL-2.0", "GPL-2.0+", "GPL-1.0+", "GPL-3.0-only"]),
        "allow allow allow deny"
    );
}

#[test]
fn the_manifests_license_covers_own_files_but_no_dependency() {
    let sandbox = Sandbox::with(&[("a.c", &tag("GPL-3.0-only"))]);
    install(&sandbox, &[dependency("copyleft", "1.0.0", "GPL-3.0-only")]);
    let manifest = sandbox.read("package.json").replacen('{', "{\"license\": \"GPL-3.0-only\",", 1);
    sandbox.write("package.json", manifest);
    assert_eq!(sandbox.audit(&[]).column("violations", "package"), ["pkg:npm/copyleft@1.0.0"]);
    assert!(sandbox.run(&["audit"]).stdout.contains("taken from"));

    sandbox.write("policy.yaml", "licit: 1\nextends: default\n");
    assert!(sandbox.audit(&[]).column("violations", "path").contains(&"a.c"));
}

#[test]
fn compatibility_honours_versions_choices_and_exceptions() {
    let cases = [
        ("Apache-2.0", "GPL-2.0-only", "license-incompatible"),
        ("Apache-2.0", "GPL-2.0-or-later", ""),
        ("Apache-2.0 OR MIT", "GPL-2.0-only", ""),
        ("Apache-2.0 WITH LLVM-exception", "GPL-2.0-only", ""),
        ("GPL-2.0-only", "GPL-3.0-only", "license-incompatible"),
        ("GPL-2.0-or-later", "GPL-3.0-only", ""),
        ("GPL-3.0-only", "proprietary", "license-incompatible"),
        ("GPL-3.0-only", "MIT OR Apache-2.0", "license-incompatible"),
        ("GPL-2.0-only WITH Classpath-exception-2.0", "proprietary", ""),
        ("LGPL-2.1-only", "proprietary", ""),
        ("Glide", "GPL-3.0-only", "license-review"),
    ];
    for (code, own, expected) in cases {
        let sandbox =
            project(&format!("licenses: {{unlisted: allow}}\nproject: {{license: {own}}}"), &[]);
        install(&sandbox, &[dependency("code", "1.0.0", code)]);
        assert_eq!(sandbox.audit(&[]).rules().join(" "), expected, "{code} into {own}");
    }
}

#[test]
fn a_severity_under_rules_wins() {
    let files = [("a.c", "GPL-3.0-only"), ("b.c", "MPL-2.0")];
    let report =
        project("extends: default\nrules: {license-denied: off, license-review: error}", &files)
            .audit(&[]);
    assert_eq!((report.code, report.rules()), (1, vec!["license-review"]));
}

#[test]
fn altered_terms_are_quoted() {
    let text = license_text("MIT").replace(
        "portions of the Software.",
        "portions of the Software. The Software must not be used for commercial purposes.",
    );
    let report = Sandbox::with(&[("lib/LICENSE", &text)]).audit(&[]);
    assert_eq!(report.rules(), ["license-modified"]);
    assert!(report.column("violations", "message")[0].contains("commercial purposes"));
}

#[test]
fn a_document_about_licences_does_not_give_the_project_one() {
    for (name, code) in
        [("GPL-LICENSE.txt", 0), ("COPYING-GPL-3.0", 0), ("old-license-sample.txt", 1)]
    {
        let sandbox = Sandbox::with(&[(name, license_text("GPL-3.0-only"))]);
        assert_eq!(sandbox.audit(&[]).code, code, "{name}");
    }
}
