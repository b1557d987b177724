//! Waivers and clarifications.

use super::{Dependency, dependency, install, project, tag};
use crate::sandbox::Sandbox;

fn waiving(waiver: &str, files: &[(&str, &str)]) -> Sandbox {
    project(
        &format!(
            "extends: default\nwaivers:\n- {{rule: license-denied, reason: Agreed, {waiver}}}"
        ),
        files,
    )
}

#[test]
fn a_waiver_for_one_package_waives_no_other() {
    let packages =
        ["@acme/pad", "pad", "pad-more"].map(|name| dependency(name, "1.0.0", "GPL-3.0-only"));
    let cases: [(_, &[_]); 6] = [
        ("pkg:npm/pad", &["pkg:npm/pad@1.0.0"]),
        ("pkg:npm/@acme/pad@1.0.0", &["pkg:npm/%40acme/pad@1.0.0"]),
        ("pkg:npm/@acme/*", &["pkg:npm/%40acme/pad@1.0.0"]),
        ("pkg:npm/pad-*@1.0.0", &["pkg:npm/pad-more@1.0.0"]),
        ("pkg:npm/pad@1.0", &[]),
        ("pkg:cargo/pad", &[]),
    ];
    for (purl, expected) in cases {
        let sandbox = waiving(&format!("package: '{purl}'"), &[]);
        install(&sandbox, &packages);
        let report = sandbox.audit(&[]);
        assert_eq!(report.column("waived", "package"), expected);
        assert_eq!(report.rules().contains(&"waiver-unused"), expected.is_empty());
    }
}

#[test]
fn a_waiver_covers_only_its_path_rule_and_license() {
    let files = [
        ("lib/a.c", "GPL-3.0-only AND SSPL-1.0 AND MPL-2.0"),
        ("lib/deep/b.c", "GPL-3.0-only"),
        ("lib/c.c", "SSPL-1.0 OR GPL-3.0-only"),
    ];
    let report = waiving("path: 'lib/*', license: GPL-3.0-only", &files).audit(&[]);
    assert_eq!(report.column("waived", "path"), ["lib/a.c", "lib/c.c"]);
    assert_eq!(report.column("violations", "path"), ["lib/a.c", "lib/deep/b.c", "lib/a.c"]);
}

#[test]
fn an_expired_waiver_covers_nothing() {
    let report = waiving("path: a.c, expires: 2020-01-31", &[("a.c", "GPL-3.0-only")]).audit(&[]);
    assert_eq!(report.rules(), ["license-denied", "waiver-expired"]);
}

#[test]
fn a_waiver_is_unused_only_where_the_run_looked() {
    let files = [("src/a.c", "MIT"), ("lib/b.c", "MIT")];
    let sandbox = waiving("path: 'lib/**'", &files);
    assert!(sandbox.audit(&["src"]).rules().is_empty());
    assert_eq!(sandbox.audit(&["lib"]).rules(), ["waiver-unused"]);
    assert!(waiving("package: 'pkg:npm/pad'", &files).audit(&["src/a.c"]).rules().is_empty());
}

#[test]
fn a_waiver_for_a_package_that_is_not_at_hand_is_not_called_unused() {
    let sandbox = waiving("package: 'pkg:npm/pad'", &[]);
    install(&sandbox, &[dependency("pad", "1.0.0", "GPL-3.0-only")]);
    std::fs::remove_dir_all(sandbox.tree().join("node_modules")).unwrap();
    assert_eq!(sandbox.audit(&[]).rules(), ["license-unavailable"]);
}

/// Pastes what `--waivers` offers into the policy.
fn paste_waivers(sandbox: &Sandbox) {
    let table = sandbox.run(&["audit", "--waivers"]).stdout;
    let block = table[table.find("\nwaivers:\n").unwrap()..].split("\n\n").next().unwrap();
    sandbox.write("policy.yaml", sandbox.read("policy.yaml") + block);
}

#[test]
fn the_offered_waivers_can_be_pasted_and_warn_until_they_have_reasons() {
    let sandbox = project("extends: default", &[("app/[id] #1.c", "GPL-3.0-only")]);
    install(&sandbox, &[dependency("@acme/pad", "1.0.0", "SSPL-1.0")]);
    paste_waivers(&sandbox);
    let report = sandbox.audit(&[]);
    assert_eq!((report.rules(), report.rows("waived").len()), (vec!["waiver-unexplained"; 2], 2));
    sandbox.write("policy.yaml", sandbox.read("policy.yaml").replace("TODO say", "Legal knows"));
    assert_eq!(sandbox.audit(&[]).rules(), [""; 0]);
}

#[test]
fn an_offered_waiver_covers_only_the_terms_and_the_scope_that_were_looked_at() {
    let tool = Dependency { dev: true, ..dependency("tool", "1.0.0", "GPL-3.0-only") };
    let sandbox = project("extends: default", &[]);
    install(&sandbox, &[tool]);
    sandbox.write("a.py", "# This software may not be used for military purposes.\n");
    paste_waivers(&sandbox);
    assert_eq!(sandbox.audit(&[]).code, 0);
    install(&sandbox, &[Dependency { dev: false, ..tool }]);
    sandbox.write("a.py", "# This software is for non-commercial use only.\n");
    let report = sandbox.audit(&[]);
    assert_eq!(report.rules()[..2], ["license-denied"; 2]);
    assert!(report.rows("waived").is_empty());
}

#[test]
fn a_banned_package_is_reported_whatever_its_licence() {
    let policy = "extends: default\nrules: {package-banned: error}\n\
                  bans: [{package: 'pkg:npm/left-*', reason: Use padStart}]";
    let sandbox = project(policy, &[]);
    install(&sandbox, &["left-pad", "right-pad"].map(|name| dependency(name, "1.0.0", "MIT")));
    let report = sandbox.audit(&[]);
    assert_eq!(
        (report.code, report.column("violations", "package")),
        (1, vec!["pkg:npm/left-pad@1.0.0"])
    );
    assert!(report.column("violations", "message")[0].ends_with("Use padStart"));
}

#[test]
fn a_dismissal_sets_one_finding_aside_until_its_words_change() {
    let cases = [
        ("a.js", "path: a.js", "a.js"),
        ("node_modules/pad/a.js", "package: 'pkg:npm/pad'", "pad"),
    ];
    for (path, target, subject) in cases {
        let sandbox = project("extends: default", &[]);
        install(&sandbox, &[dependency("pad", "1.0.0", "MIT")]);
        sandbox.write(path, tag("GPL-3.0-only") + "\nlet a;\n" + &tag("SSPL-1.0"));
        let printed = sandbox.run(&["explain", subject, "--evidence"]).stdout;
        let hash = printed
            .split_once(&format!("Finding at {path}:1: "))
            .unwrap()
            .1
            .lines()
            .next()
            .unwrap();
        let entry = format!("dismissals: [{{{target}, evidence: '{hash}', reason: A sample}}]");
        let report = sandbox.write("policy.yaml", sandbox.read("policy.yaml") + &entry).audit(&[]);
        assert_eq!(report.column("violations", "license"), ["SSPL-1.0"], "{path}");
        sandbox.write(path, tag("AGPL-3.0-only"));
        assert_eq!(sandbox.audit(&[]).rules(), ["license-denied", "waiver-unused"], "{path}");
    }
}

#[test]
fn a_clarification_of_silence_covers_no_release_that_is_not_at_hand() {
    let sandbox = project("extends: default", &[]);
    install(&sandbox, &[dependency("pad", "1.0.0", "")]);
    clarify(&sandbox, "package: 'pkg:npm/pad'", &["explain", "pad"]);
    assert_eq!(sandbox.audit(&[]).rules(), [""; 0]);
    install(&sandbox, &[dependency("pad", "2.0.0", "")]);
    std::fs::remove_dir_all(sandbox.tree().join("node_modules")).unwrap();
    assert_eq!(sandbox.audit(&[]).rules(), ["license-unavailable"]);
}

fn clarify(sandbox: &Sandbox, target: &str, command: &[&str]) {
    let printed = sandbox.run(&[command, &["--evidence"]].concat()).stdout;
    let hash = printed.split_whitespace().last().unwrap();
    let entry =
        format!("clarifications:\n- {{{target}, license: MIT, evidence: '{hash}', reason: Asked}}");
    sandbox.write("policy.yaml", sandbox.read("policy.yaml") + &entry);
}

#[test]
fn a_files_clarification_lapses_with_its_evidence() {
    let sandbox = project("extends: default", &[("a.c", "GPL-3.0-only")]);
    clarify(&sandbox, "path: a.c", &["explain", "a.c"]);
    sandbox.write("a.c", format!("\n\n{}int main;\n", tag("GPL-3.0-only")));
    assert_eq!(sandbox.audit(&[]).column("findings", "license"), ["MIT"]);
    sandbox.write("a.c", tag("AGPL-3.0-only"));
    assert_eq!(sandbox.audit(&[]).rules(), ["license-denied", "waiver-unused"]);
}

#[test]
fn a_packages_clarification_lapses_with_its_evidence() {
    let sandbox = project("extends: default", &[]);
    install(&sandbox, &[dependency("pad", "1.0.0", "")]);
    assert_eq!(sandbox.audit(&[]).rules(), ["license-missing"]);
    clarify(&sandbox, "package: 'pkg:npm/pad'", &["why", "pad"]);
    let report = sandbox.audit(&[]);
    assert_eq!((report.rules(), report.column("packages", "license")), (vec![], vec!["MIT"]));
    install(&sandbox, &[dependency("pad", "2.0.0", "SSPL-1.0")]);
    assert_eq!(sandbox.audit(&[]).rules(), ["license-denied", "waiver-unused"]);
}
