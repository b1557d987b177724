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

#[test]
fn relinking_the_policy_or_relicensing_the_project_counts_as_editing_it() {
    let sandbox =
        Sandbox::with(&[("src/a.c", "int a;\n"), ("lax.yaml", "licit: 1\nextends: copyleft\n")]);
    sandbox.git(&["init"]).git(&["add", "."]).git(&["commit", "-m", "Start"]);
    let is_changed =
        || sandbox.audit(&["src", "--since", "main"]).json["changes"]["policy_changed"] == true;
    assert!(!is_changed());
    sandbox.write("COPYING", crate::sandbox::license_text("GPL-3.0-only"));
    assert!(is_changed());
    assert!(sandbox.run(&["audit", "--since", "main"]).stdout.contains("from none"));
    sandbox.git(&["add", "."]).git(&["commit", "-m", "License"]);
    assert!(!is_changed());
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("lax.yaml", sandbox.tree().join("policy.yaml")).unwrap();
        assert!(is_changed());
    }
}

#[test]
fn an_installed_release_that_the_old_range_left_out_comes_with_the_change() {
    let metadata = "Metadata-Version: 2.4\nName: kit\nVersion: 3.0\nLicense-Expression: SSPL-1.0\n";
    for (before, code) in [("kit<3", 1), ("kit>=1", 0)] {
        let sandbox = Sandbox::with(&[
            ("requirements.txt", before),
            (".gitignore", "env\n"),
            ("env/pyvenv.cfg", ""),
        ]);
        sandbox.write("env/lib/site-packages/kit-3.0.dist-info/METADATA", metadata);
        sandbox.git(&["init"]).git(&["add", "."]).git(&["commit", "-m", "Start"]);
        assert_eq!(sandbox.write("requirements.txt", "kit>=3").audit(SINCE).code, code, "{before}");
    }
}

#[test]
fn a_submodule_that_is_not_checked_out_is_new_when_its_commit_changes() {
    let point_to = |sandbox: &Sandbox, digit: &str| {
        sandbox.git(&[
            "update-index",
            "--add",
            "--cacheinfo",
            &format!("160000,{},lib", digit.repeat(40)),
        ]);
    };
    let sandbox = branch(&[]);
    std::fs::create_dir(sandbox.tree().join("lib")).unwrap();
    point_to(&sandbox, "1");
    sandbox.git(&["commit", "-m", "Add"]);
    assert_eq!(sandbox.audit(&["--since", "HEAD"]).rules(), [""; 0]);
    point_to(&sandbox, "2");
    assert_eq!(sandbox.audit(&["--since", "HEAD"]).rules(), ["not-covered"]);
}

#[test]
fn gitlab_is_also_told_of_the_old_violations() {
    let sandbox = branch(&[]);
    let [plain, since] = [&[][..], SINCE]
        .map(|more| sandbox.run(&[&["audit", "--format", "gitlab"], more].concat()));
    assert!(plain.stdout.contains("old.c"));
    assert_eq!((since.code, since.stdout), (0, plain.stdout));
}
