//! The table.

use super::{report, shop, tag};
use crate::sandbox::Sandbox;

fn table(sandbox: &Sandbox, arguments: &[&str]) -> String {
    let table = report(sandbox, "table", arguments);
    assert!(table.lines().all(|line| line.chars().count() <= 80), "{table}");
    table
}

fn many_denied_files() -> Sandbox {
    let sandbox = Sandbox::new();
    for at in 0..120 {
        let license = ["MIT", "MIT", "GPL-3.0-only", "AGPL-3.0-only"][at % 4];
        sandbox.write(format!("{}/{at:03}.c", ["core", "net", "core"][at % 3]), tag(license));
    }
    sandbox
}

#[test]
fn a_small_audit_shows_everything() {
    insta::assert_snapshot!(table(&shop(), &[]));
}

#[test]
fn a_large_audit_is_grouped_and_says_what_it_folded() {
    insta::assert_snapshot!(table(&many_denied_files(), &[]));
}

#[test]
fn all_unfolds_every_row() {
    let table = table(&many_denied_files(), &["--all"]);
    assert_eq!(table.matches("license-denied").count(), 60);
    assert!((0..120).all(|at| table.contains(&format!("/{at:03}.c:1"))));
}

#[test]
fn a_rare_denied_licence_is_not_crowded_out() {
    let sandbox = Sandbox::with(&[("rare.c", &tag("AGPL-3.0-only"))]);
    for at in 0..100 {
        sandbox.write(format!("{at}.c"), tag(&format!("MIT OR LicenseRef-{}", at % 25)));
    }
    let table = table(&sandbox, &[]);
    assert!(
        table.lines().any(|line| line.starts_with("deny") && line.contains("AGPL-3.0-only")),
        "{table}"
    );
    assert!(table.contains("Not shown: 32 findings under 8 rarer licences (32 allow)."), "{table}");
}

#[test]
fn packages_that_are_not_at_hand_make_one_row_with_the_command() {
    let sandbox = shop();
    std::fs::remove_dir_all(sandbox.tree().join("node_modules")).unwrap();
    std::fs::remove_dir_all(sandbox.tree().join("tool")).unwrap();
    let table = table(&sandbox, &[]);
    assert_eq!(table.matches("license-unavailable").count(), 1, "{table}");
    assert!(table.contains("9 packages are not at hand") && table.contains("`npm ci"), "{table}");
}

#[test]
fn a_path_stays_whole_while_it_fits_the_screen() {
    let mut random = fastrand::Rng::with_seed(7);
    let sandbox = Sandbox::new();
    let paths: Vec<_> = (0..25)
        .map(|at| {
            let folders = (0..random.usize(1..7)).map(|_| "x".repeat(random.usize(1..25)) + "/");
            folders.collect::<String>() + &format!("file-{at}.c")
        })
        .collect();
    for path in &paths {
        sandbox
            .write(path, tag("GPL-3.0-only AND (BSD-3-Clause OR Apache-2.0 WITH LLVM-exception)"));
    }
    let table = table(&sandbox, &[]);
    for place in paths.iter().map(|path| format!("{path}:1")) {
        let whole = if place.len() <= 80 { &place } else { place.rsplit('/').next().unwrap() };
        assert_eq!(table.matches(whole).count(), 2, "{place} in\n{table}");
    }
}

#[test]
fn the_waivers_that_it_shows_can_be_pasted() {
    let sandbox = shop();
    let table = report(&sandbox, "table", &["--waivers"]);
    let block =
        table.split_once("paste into the policy\n").unwrap().1.split("\n\n").next().unwrap();
    let block = block.replace("TODO say who approved this, and why", "Agreed");
    sandbox.write("policy.yaml", format!("licit: 1\nextends: default\n{block}\n"));
    let waived = report(&sandbox, "table", &[]);
    assert!(
        waived.contains("Waived\n") && waived.contains("PASS: 0 errors, 0 warnings"),
        "{waived}"
    );
}

#[test]
fn a_change_shows_its_packages_and_what_was_there_before() {
    let sandbox = shop();
    sandbox.git(&["init", "-q"]).git(&["add", "."]).git(&["commit", "-qm", "Start"]);
    let manifest = "node_modules/money/package.json";
    sandbox.write(manifest, sandbox.read(manifest).replace("2.0.0", "3.0.0").replace("ISC", "MIT"));
    sandbox.write("package-lock.json", sandbox.read("package-lock.json").replace("2.0.0", "3.0.0"));
    let table = table(&sandbox, &["--since", "main"]);
    assert!(table.contains("licence changed  money    2.0.0 -> 3.0.0  ISC -> MIT"), "{table}");
    assert!(table.contains("Existing violations"), "{table}");
}

#[test]
fn versions_are_compared_as_numbers() {
    let lock = |version: &str| {
        let entry = serde_json::json!({"version": version, "license": "MIT"});
        serde_json::json!({"lockfileVersion": 3, "packages": {"node_modules/a": entry}}).to_string()
    };
    let sandbox = Sandbox::with(&[("package-lock.json", &lock("1.9.0"))]);
    sandbox.git(&["init", "-q"]).git(&["add", "."]).git(&["commit", "-qm", "Start"]);
    for (version, kind) in
        [("1.10.0", "upgraded"), ("1.8.11", "downgraded"), ("1.9.0-rc.1", "changed")]
    {
        let table = table(sandbox.write("package-lock.json", lock(version)), &["--since", "main"]);
        assert!(table.contains(&format!("\n{kind}  a ")), "{table}");
    }
}

#[test]
fn only_a_long_path_gives_up_the_indent() {
    let file = format!("node_modules/web/{}.js", "a".repeat(55));
    let sandbox = Sandbox::with(&[(&file, "// SPDX-License-Identifier: GPL-3.0-only\n")]);
    let printed = sandbox.run(&["audit"]).stdout;
    assert!(printed.contains(&format!("\n          Stated in\n   {file}:1\n")), "{printed}");
}
