//! `--since`.

use super::{Dependency, dependency, install, project, tag};
use crate::sandbox::Sandbox;

const SINCE: &[&str] = &["--since", "main"];

/// A branch off a commit that has these packages and one violation in a file.
fn branch(dependencies: &[Dependency]) -> Sandbox {
    let sandbox = project("extends: default", &[("old.c", "GPL-3.0-only")]);
    install(&sandbox, dependencies);
    sandbox.write(".gitignore", "node_modules\n").git(&["init"]).git(&["add", "."]);
    sandbox.git(&["commit", "-m", "Start"]).git(&["switch", "-c", "change"]);
    sandbox
}

#[test]
fn only_what_the_change_brings_fails() {
    let old = dependency("old", "1.0.0", "GPL-3.0-only");
    let sandbox = branch(&[old]);
    assert_eq!(sandbox.audit(SINCE).code, 0);
    install(&sandbox, &[dependency("added", "1.0.0", "GPL-3.0-only"), old]);
    let report = sandbox.write("untracked.c", tag("GPL-3.0-only")).audit(SINCE);
    assert_eq!(report.column("violations", "package"), ["pkg:npm/added@1.0.0", "null"]);
    assert_eq!(report.column("existing", "package"), ["null", "pkg:npm/old@1.0.0"]);
}

#[test]
fn a_swapped_hash_fails_and_todays_copy_does_not_excuse_the_old_entry() {
    let pad = dependency("pad", "1.0.0", "MIT");
    let sandbox = branch(&[pad]);
    install(&sandbox, &[Dependency { bytes: !pad.bytes, license: "SSPL-1.0", ..pad }]);
    assert_eq!(sandbox.audit(SINCE).rules(), ["license-denied", "integrity-changed"]);
}

#[test]
fn a_package_that_starts_to_ship_is_judged_anew() {
    let tool = dependency("tool", "1.0.0", "GPL-3.0-only");
    let sandbox = branch(&[Dependency { dev: true, ..tool }]);
    install(&sandbox, &[tool]);
    let report = sandbox.audit(&["--since", "main", "--policy", "permissive"]);
    assert_eq!(report.column("violations", "package"), ["pkg:npm/tool@1.0.0"]);
}

#[test]
fn package_changes_and_policy_edits_are_shown() {
    let sandbox = branch(&[dependency("gone", "1.0.0", "MIT"), dependency("pad", "1.0.0", "MIT")]);
    sandbox.git(&["add", "--force", "node_modules"]).git(&["commit", "-m", "Vendor"]);
    install(
        &sandbox,
        &[dependency("added", "1.0.0", "MIT"), dependency("pad", "2.0.0", "BUSL-1.1")],
    );
    let report =
        sandbox.write("policy.yaml", "licit: 1\nextends: saas\n").audit(&["--since", "HEAD"]);
    assert_eq!(report.column("violations", "package"), ["pkg:npm/pad@2.0.0"]);
    insta::assert_snapshot!(format!("{:#}", report.json["changes"]));
}

#[test]
fn a_package_is_added_even_though_the_old_side_sees_its_installed_copy() {
    let sandbox = branch(&[]);
    install(&sandbox, &[dependency("added", "1.0.0", "MIT")]);
    let changes = &sandbox.audit(SINCE).json["changes"]["packages"];
    assert_eq!(
        (changes[0]["name"].as_str(), changes[0]["before"].is_null()),
        (Some("added"), true)
    );
}

#[test]
fn without_a_lockfile_an_installed_copy_is_new_once_the_manifest_changes() {
    let sandbox = branch(&[]);
    install(&sandbox, &[dependency("added", "1.0.0", "GPL-3.0-only")]);
    sandbox.git(&["rm", "--force", "package-lock.json"]).git(&["commit", "-m", "Unlock"]);
    assert_eq!(sandbox.audit(&["--since", "HEAD"]).code, 1);
    assert_eq!(sandbox.git(&["commit", "-am", "Add"]).audit(&["--since", "HEAD"]).code, 0);
}

#[test]
fn deleting_the_policy_counts_as_editing_it() {
    let sandbox = branch(&[]);
    assert_eq!(sandbox.audit(SINCE).json["changes"]["policy_changed"], false);
    assert_eq!(
        sandbox.git(&["rm", "policy.yaml"]).audit(SINCE).json["changes"]["policy_changed"],
        true
    );
}

#[test]
fn an_unknown_ref_exits_2_with_the_cure() {
    let run = branch(&[]).run(&["audit", "--since", "origin/trunk"]);
    assert_eq!((run.code, run.stderr.contains("git fetch")), (2, true));
}
