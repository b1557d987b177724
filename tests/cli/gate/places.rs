//! Where a project lies, and how its PATH is typed, make no difference.

use super::{project, tag};
use crate::pack::{gzip, tar};
use crate::sandbox::{Report, Sandbox};

const FILES: [(&str, &str); 6] = [
    ("package.json", r#"{"name": "app", "dependencies": {"pad": "1"}}"#),
    ("Cargo.toml", "[package]\nname = \"app\"\n[dependencies]\ndice = \"1\"\n"),
    ("composer.json", r#"{"require": {"ada/kit": "1"}}"#),
    ("requirements.txt", "kit==1.0\n"),
    ("notes.txt", "pin\n"),
    ("build/made.c", "// SPDX-License-Identifier: SSPL-1.0\n"),
];

/// What is raised and listed, without the start of each path.
fn outcome(report: &Report) -> Vec<String> {
    let name = |row: &serde_json::Value| {
        row["path"].as_str().unwrap().rsplit('/').next().unwrap().to_owned()
    };
    let violations =
        report.rows("violations").iter().map(|row| format!("{} {}", row["rule"], name(row)));
    violations
        .chain(
            report.rows("packages").iter().map(|row| format!("{} {}", row["purl"], row["scope"])),
        )
        .collect()
}

#[test]
fn the_folders_above_a_project_change_nothing() {
    let folders = [
        "app",
        "vendor/app",
        "vendor/ada/app",
        "node_modules/app",
        "site-packages/app",
        "build/app",
        "tests",
        "docs",
        "vendor",
        "requirements",
        "licenses",
    ];
    let mut outcomes = Vec::new();
    for folder in folders {
        let sandbox = Sandbox::with(&[(
            "shared.yaml",
            "licit: 1\nextends: default\nexclude: ['**/build/**']\n",
        )]);
        FILES.iter().for_each(|(path, text)| _ = sandbox.write(format!("{folder}/{path}"), text));
        sandbox.write(format!("{folder}/src/a.c"), tag("AGPL-3.0-only"));
        let (top, policy) = (sandbox.tree().join(folder), sandbox.tree().join("shared.yaml"));
        for path in
            [".", top.to_str().unwrap(), &format!("../{}", top.file_name().unwrap().display())]
        {
            let mut command = sandbox.command(&[
                "audit",
                path,
                "--format",
                "json",
                "--policy",
                policy.to_str().unwrap(),
            ]);
            let report = Report::from(crate::sandbox::Run::from(
                command.current_dir(&top).output().unwrap(),
            ));
            outcomes.push((format!("{path} in {folder}"), outcome(&report)));
        }
    }
    let expected = &outcomes[0].1;
    assert_eq!(expected.len(), 6, "{expected:?}");
    outcomes.iter().for_each(|(place, outcome)| assert_eq!(outcome, expected, "{place}"));
}

#[test]
fn a_file_has_the_same_role_however_it_is_typed() {
    let sandbox = project("extends: default", &[("testdata/a.c", "GPL-3.0-only")]);
    let whole = sandbox.tree().join("testdata/a.c");
    for path in ["testdata/a.c", whole.to_str().unwrap(), "../tree/testdata/a.c"] {
        assert_eq!(sandbox.audit(&[path]).rules(), ["license-review"], "{path}");
    }
}

#[test]
fn a_run_that_read_nothing_says_so_even_with_a_baseline() {
    let sandbox = project("extends: default\nexclude: ['**/*.c']", &[("a.c", "GPL-3.0-only")]);
    assert_eq!(sandbox.run(&["baseline", "known.json"]).code, 0);
    let report = sandbox.audit(&["--baseline", "known.json"]);
    assert_eq!(report.rules(), ["not-covered"]);
    assert!(report.column("violations", "message")[0].contains("excluded"));
}

#[test]
fn a_policy_of_nearly_the_right_name_is_mentioned() {
    let sandbox = Sandbox::with(&[("policy.yml", "licit: 1\nextends: saas\n")]);
    assert!(sandbox.audit(&[]).json["notes"].to_string().contains("rename it to policy.yaml"));
    assert!(sandbox.write("policy.yml", "retries: 3\n").audit(&[]).rows("notes").is_empty());
}

#[test]
fn globs_reach_a_packages_files_in_the_cache_as_they_do_when_it_is_vendored() {
    let manifest = "[package]\nname = \"dice\"\nversion = \"1.0.0\"\nlicense = \"MIT\"\n";
    let demo = tag("GPL-3.0-only");
    let archive = gzip(&tar(&[
        ("dice-1.0.0/Cargo.toml", manifest.as_bytes()),
        ("dice-1.0.0/extra/a.c", demo.as_bytes()),
    ]));
    let lock = format!(
        "version = 4\n[[package]]\nname = \"dice\"\nversion = \"1.0.0\"\n\
         source = \"sparse+https://registry.example.com/\"\nchecksum = \"{}\"\n",
        hex::encode(<sha2::Sha256 as sha2::Digest>::digest(&archive))
    );
    for (keys, code) in [
        ("exclude: ['**/other/extra/**']", 1),
        ("exclude: ['**/dice/extra/**']", 0),
        ("paths: [{glob: '**/extra/**', licenses: {allow: [GPL-3.0-only]}}]", 0),
    ] {
        for is_cached in [true, false] {
            let sandbox = project(&format!("extends: default\n{keys}"), &[]);
            if is_cached {
                sandbox.write(
                    sandbox.home().join(".cargo/registry/cache/example-0/dice-1.0.0.crate"),
                    &archive,
                );
            } else {
                sandbox.write("crates/dice-1.0.0.crate", &archive);
            }
            assert_eq!(
                sandbox.write("Cargo.lock", &lock).audit(&[]).code,
                code,
                "{keys}, cached: {is_cached}"
            );
        }
    }
}
