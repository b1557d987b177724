//! `licit baseline` and `--baseline`.

use super::{dependency, install, project, tag};
use crate::sandbox::Sandbox;

const FORMAT_1: &str = include_str!("../../fixtures/gate/baseline-format-1.json");
const FORMAT_2: &str = include_str!("../../fixtures/gate/baseline-format-2.json");
const WITH_BASELINE: &[&str] = &["--baseline", "known.json"];

fn recorded() -> Sandbox {
    let sandbox = project("extends: default", &[("a.c", "GPL-3.0-only")]);
    install(&sandbox, &[dependency("old", "1.0.0", "AGPL-3.0-only")]);
    sandbox.write("known.json", FORMAT_1);
    sandbox
}

#[test]
fn format_2_is_written_however_path_is_typed() {
    let sandbox = recorded();
    assert_eq!(sandbox.run(&["baseline", "new.json", sandbox.tree().to_str().unwrap(),]).code, 0);
    assert_eq!(sandbox.read("new.json"), FORMAT_2);
}

#[test]
fn each_format_opens_and_only_format_1_asks_to_be_renewed() {
    for (text, is_old) in [(FORMAT_1, true), (FORMAT_2, false)] {
        let report = recorded().write("known.json", text).audit(WITH_BASELINE);
        assert_eq!((report.code, report.rows("existing").len()), (0, 2));
        assert_eq!(report.json["notes"].to_string().contains("licit baseline known.json"), is_old);
    }
}

#[test]
fn recording_a_subfolder_keeps_the_other_entries() {
    let sandbox = recorded();
    sandbox.write("lib/b.c", tag("SSPL-1.0")).write("lib/gone.c", tag("BUSL-1.1"));
    assert_eq!(sandbox.run(&["baseline", "known.json", "lib"]).code, 0);
    std::fs::remove_file(sandbox.tree().join("lib/gone.c")).unwrap();
    assert_eq!(sandbox.run(&["baseline", "known.json", "lib"]).code, 0);
    let report = sandbox.audit(WITH_BASELINE);
    assert_eq!((report.code, report.rows("existing").len()), (0, 3));
    assert!(!sandbox.read("known.json").contains("gone.c"));
}

#[test]
fn a_copy_of_an_accepted_file_is_new_and_so_is_other_code_under_its_licence() {
    let sandbox = recorded();
    sandbox.write("known.json", FORMAT_2).write("lib/copy.c", tag("GPL-3.0-only"));
    assert_eq!(sandbox.audit(&["lib", "--baseline", "known.json"]).code, 1);
    std::fs::remove_file(sandbox.tree().join("a.c")).unwrap();
    assert_eq!(sandbox.audit(WITH_BASELINE).code, 0);
    sandbox.write("lib/copy.c", tag("GPL-3.0-only") + "int other;\n");
    assert_eq!(sandbox.audit(WITH_BASELINE).code, 1);
}

#[test]
fn moved_lines_and_upgrades_under_the_same_license_are_not_new() {
    let sandbox = recorded();
    sandbox.write("a.c", format!("\n\n\n{}", tag("GPL-3.0-only")));
    install(
        &sandbox,
        &[dependency("fine", "1.0.0", "MIT"), dependency("old", "2.0.0", "AGPL-3.0-only")],
    );
    let report = sandbox.audit(WITH_BASELINE);
    assert_eq!((report.code, report.rows("existing").len()), (0, 2));
}

#[test]
fn a_new_file_package_or_license_is_new() {
    let sandbox = recorded();
    sandbox.write("a.c", tag("GPL-3.0-only AND SSPL-1.0")).write("b.c", tag("GPL-3.0-only"));
    install(&sandbox, &[dependency("other", "1.0.0", "AGPL-3.0-only")]);
    assert_eq!(
        sandbox.audit(WITH_BASELINE).column("violations", "path"),
        ["a.c", "b.c", "package-lock.json"]
    );
}

#[test]
fn a_missing_broken_or_later_baseline_exits_2() {
    let sandbox = recorded();
    assert_eq!(sandbox.run(&["audit", "--baseline", "absent.json"]).code, 2);
    for text in ["", "[]", "{\"licit_baseline\": 1}", "{\"licit_baseline\": 3, \"violations\": []}"]
    {
        let run = sandbox.write("known.json", text).run(&["audit", "--baseline", "known.json"]);
        assert_eq!((run.code, run.stderr.contains("known.json")), (2, true), "{text}");
    }
}

#[test]
fn nothing_is_overwritten_by_mistake() {
    let sandbox = recorded();
    assert_eq!(sandbox.run(&["baseline", "a.c"]).code, 2);
    assert_eq!(sandbox.run(&["baseline", "known.json", "absent"]).code, 2);
    assert_eq!(
        (sandbox.read("a.c"), sandbox.read("known.json")),
        (tag("GPL-3.0-only"), FORMAT_1.into())
    );
}

#[test]
fn a_baseline_or_policy_that_is_not_in_force_applies_no_licence() {
    let sandbox = recorded();
    let policy = "licit: 1\nextends: default\nproject:\n  license: GPL-3.0-only\n";
    sandbox.write("part/policy.yaml", policy).write("part/other.yaml", "license: GPL-3.0-only\n");
    sandbox.write("part/tagged.yaml", format!("{policy}# {}", tag("SSPL-1.0")));
    let report = sandbox.audit(&[]);
    let expected = ["a.c", "package-lock.json", "part/other.yaml", "part/tagged.yaml"];
    assert_eq!(report.column("violations", "path"), expected);
}

#[test]
fn a_manifest_without_a_lockfile_is_accepted_with_the_files_that_it_draws_on() {
    let cases = [
        (
            "build.gradle",
            "dependencies { implementation libs.bundles.all }",
            "gradle/libs.versions.toml",
            "[libraries]\na = 'org.example:NAME:1'",
        ),
        (
            "build.gradle",
            "apply from: \"$rootDir/deps.gradle\"",
            "deps.gradle",
            "dependencies { api 'org.example:NAME:1' }",
        ),
        (
            "pyproject.toml",
            "[project]\ndynamic = ['dependencies']\n[tool.setuptools.dynamic]\ndependencies = {file = ['deps.txt']}",
            "deps.txt",
            "NAME",
        ),
        ("Gemfile", "eval_gemfile 'more.rb'", "more.rb", "gem 'NAME'"),
        (
            "deno.json",
            r#"{"importMap": "map.json"}"#,
            "map.json",
            r#"{"imports": {"a": "npm:NAME@1"}}"#,
        ),
        (
            "a/a.csproj",
            "<Project><PackageReference Include='A'/></Project>",
            "Directory.Packages.props",
            "<Project><PackageVersion Include='A' Version='1-NAME'/></Project>",
        ),
        (
            "a/Cargo.toml",
            "[dependencies]\nx.workspace = true",
            "Cargo.toml",
            "[workspace.dependencies]\nx = {package = 'NAME'}",
        ),
        (
            "a.txt",
            "",
            "package.json",
            r#"{"dependencies": {"a": "1"}, "overrides": {"b": "npm:NAME@1"}}"#,
        ),
    ];
    for (manifest, text, other, template) in cases {
        let sandbox = project("extends: default\nrules: {not-covered: error}", &[]);
        sandbox.write(manifest, text).write(other, template.replace("NAME", "dice"));
        assert_eq!(sandbox.run(&["baseline", "known.json"]).code, 0);
        assert_eq!(sandbox.audit(WITH_BASELINE).code, 0, "{other}");
        sandbox.write(other, template.replace("NAME", "tally"));
        assert_eq!(sandbox.audit(WITH_BASELINE).code, 1, "{other}");
    }
}

#[test]
fn another_commit_under_an_accepted_version_is_new() {
    let sandbox = project("extends: default\nrules: {license-unavailable: error}", &[]);
    let pin = |digit: &str| {
        let state = format!(r#"{{"revision": "{}", "version": "1.0.0"}}"#, digit.repeat(40));
        let pin = format!(
            r#"{{"identity": "dice", "kind": "remoteSourceControl", "location": "https://example.com/ada/dice.git", "state": {state}}}"#
        );
        sandbox.write("Package.resolved", format!(r#"{{"version": 2, "pins": [{pin}]}}"#))
    };
    assert_eq!(pin("a").run(&["baseline", "known.json"]).code, 0);
    assert_eq!(pin("a").audit(WITH_BASELINE).code, 0);
    assert_eq!(pin("b").audit(WITH_BASELINE).rules(), ["license-unavailable"]);
}
