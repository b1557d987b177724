//! Installed copies, and what their manifests and files come to.

use super::fixtures::{package, package_json, project, raised, tgz};
use crate::sandbox::{Report, Sandbox, license_text};

const GPL_TAG: &str = "// SPDX-License-Identifier: GPL-3.0-only\n";

/// Audits a project that has `web` locked and installed.
fn with_web(license: &str, files: &[(&str, &str)]) -> Report {
    let sandbox = project("bun");
    sandbox.write("node_modules/web/package.json", package_json("web", "1.2.0", license));
    for (path, text) in files {
        sandbox.write(format!("node_modules/web/{path}"), text);
    }
    sandbox.audit(&[])
}

/// Each rule that is raised, with the file of `web` that its message names.
fn rules(report: &Report) -> Vec<String> {
    let violations = report.rules().into_iter().zip(report.column("violations", "message"));
    let describe = |(rule, message): (&str, &str)| match message.split_once("node_modules/web/") {
        Some((_, place)) => format!("{rule} {}", place.split(':').next().unwrap()),
        None => rule.into(),
    };
    violations.filter(|(rule, _)| *rule != "license-unavailable").map(describe).collect()
}

#[test]
fn a_gpl_text_under_an_mit_manifest_fails_and_is_a_mismatch() {
    let report = with_web("MIT", &[("LICENSE", license_text("GPL-3.0-only"))]);
    assert_eq!(rules(&report), ["license-denied LICENSE", "license-mismatch LICENSE"]);
    assert_eq!(package(&report, "web")["declared_license"], "MIT");
    assert!(package(&report, "web")["license"].as_str().unwrap().starts_with("MIT AND GPL-3.0"));
}

#[test]
fn a_copyleft_header_deep_in_the_source_is_raised_once() {
    let report = with_web("MIT", &[("lib/deep/a.js", GPL_TAG), ("lib/deep/b.js", GPL_TAG)]);
    assert_eq!(rules(&report), ["license-denied lib/deep/a.js"]);
}

#[test]
fn a_declared_choice_with_both_texts_stays_that_choice() {
    let texts =
        [("LICENSE-MIT", license_text("MIT")), ("LICENSE-GPL", license_text("GPL-3.0-only"))];
    let report = with_web("MIT OR GPL-3.0-or-later", &texts);
    assert_eq!(rules(&report), [""; 0]);
    assert_eq!(package(&report, "web")["license"], "MIT OR GPL-3.0-or-later");
}

#[test]
fn a_declared_choice_does_not_reach_a_source_file_that_names_one_side() {
    let report = with_web("MIT OR GPL-3.0-only", &[("lib/a.js", GPL_TAG)]);
    assert_eq!(rules(&report), ["license-denied lib/a.js"]);
}

#[test]
fn the_gpl_text_beside_the_lgpl_is_part_of_it() {
    let gpl = ("COPYING", license_text("GPL-3.0-only"));
    assert_eq!(with_web("LGPL-3.0-or-later", &[gpl]).code, 1);
    let lesser = ("a.js", "// SPDX-License-Identifier: LGPL-3.0-or-later\n");
    let report = with_web("LGPL-3.0-or-later", &[gpl, lesser]);
    assert_eq!(package(&report, "web")["license"], "LGPL-3.0-or-later");
    assert_eq!(report.code, 0);
}

#[test]
fn a_permissive_licence_is_a_mismatch_only_in_place_of_the_declared_one() {
    let bundled = with_web(
        "MIT",
        &[("LICENSE", license_text("MIT")), ("lib/LICENSE", license_text("BSD-3-Clause"))],
    );
    assert_eq!(rules(&bundled), [""; 0]);
    assert_eq!(package(&bundled, "web")["license"], "MIT AND BSD-3-Clause");
    let replaced = with_web("MIT", &[("LICENSE", license_text("BSD-3-Clause"))]);
    assert_eq!(rules(&replaced), ["license-mismatch LICENSE"]);
    let variant = with_web("BSD-2-Clause", &[("LICENSE", license_text("BSD-2-Clause-Views"))]);
    assert_eq!(rules(&variant), [""; 0]);
}

#[test]
fn a_package_at_hand_that_states_nothing_is_missing_its_licence() {
    assert_eq!(rules(&with_web("", &[])), ["license-missing"]);
}

#[test]
fn what_a_dependency_ships_inside_itself_adds_no_packages() {
    let lock = project("cargo").read("Cargo.lock");
    let inner = package_json("inner", "1.0.0", "ISC");
    let shipped = [
        ("Cargo.lock", &*lock),
        ("notes.txt", &lock),
        ("node_modules/inner/package.json", &inner),
        ("test/node_modules/x/package.json", &inner),
    ];
    let report = with_web("MIT", &shipped);
    assert_eq!(report.column("packages", "path"), ["bun.lock"; 8]);
    assert_eq!(package(&report, "web")["license"], "MIT AND ISC");
}

#[test]
fn copies_that_no_lockfile_lists_are_judged_as_packages() {
    let site = ".venv/lib/python3.12/site-packages";
    let sandbox = Sandbox::with(&[
        (
            "node_modules/.pnpm/@acme+a@1.0.0/node_modules/@acme/a/package.json",
            &package_json("@acme/a", "1.0.0", "MIT"),
        ),
        ("node_modules/.pnpm/@acme+a@1.0.0/node_modules/@acme/a/a.js", GPL_TAG),
        (
            &format!("{site}/b-2.0.dist-info/METADATA"),
            "Metadata-Version: 2.4\nName: b\nVersion: 2.0\nLicense-Expression: MIT\n",
        ),
        (&format!("{site}/b-2.0.dist-info/RECORD"), "module.py,,\n"),
        (&format!("{site}/module.py"), GPL_TAG),
        ("vendor/acme/c/composer.json", r#"{"name": "acme/c", "license": "MIT"}"#),
        ("vendor/acme/c/c.php", GPL_TAG),
        (
            "vendor/bundle/ruby/3.3.0/specifications/d-e-4.0.gemspec",
            "s.licenses = [\"MIT\".freeze]\n",
        ),
        ("vendor/bundle/ruby/3.3.0/gems/d-e-4.0/lib/d.rb", GPL_TAG),
    ]);
    let report = sandbox.audit(&[]);
    let denied = report.rows("violations").iter().filter(|row| row["rule"] == "license-denied");
    let mut purls: Vec<_> = denied.map(|row| row["package"].as_str().unwrap()).collect();
    purls.sort_unstable();
    assert_eq!(
        purls,
        ["pkg:composer/acme/c", "pkg:gem/d-e@4.0", "pkg:npm/%40acme/a@1.0.0", "pkg:pypi/b@2.0"]
    );
    assert_eq!(report.column("packages", "declared_license"), ["MIT"; 4]);
}

#[test]
fn each_lockfile_gets_the_copy_that_is_installed_beside_it() {
    let lock = project("yarn-1").read("yarn.lock");
    let sandbox = Sandbox::with(&[
        ("a/yarn.lock", &lock),
        ("a/node_modules/web/package.json", &package_json("web", "1.2.0", "MIT")),
        ("b/yarn.lock", &lock),
        ("b/node_modules/web/package.json", &package_json("web", "1.2.0", "ISC")),
    ]);
    let report = sandbox.audit(&[]);
    let licenses = report.column("packages", "license");
    assert_eq!(
        licenses.into_iter().filter(|license| *license != "null").collect::<Vec<_>>(),
        ["MIT", "ISC"]
    );
}

#[test]
fn an_archive_is_the_project_as_a_path_and_a_package_in_a_tree() {
    let sandbox = Sandbox::with(&[("README.md", "A shop.\n")]);
    sandbox.write(
        "web.tgz",
        tgz(&[
            ("package/package.json", &package_json("web", "1.2.0", "MIT")),
            ("package/a.js", GPL_TAG),
        ]),
    );
    let as_path = sandbox.audit(&["web.tgz"]);
    assert_eq!(raised(&as_path), ["license-denied web.tgz!/package/a.js:1"]);
    assert_eq!(as_path.column("violations", "package"), ["null"]);
    assert_eq!(sandbox.audit(&[]).column("packages", "purl"), ["pkg:npm/web@1.2.0"]);
}

#[test]
fn a_choice_in_the_files_adds_nothing_where_one_side_applies_anyway() {
    let choice = "// SPDX-License-Identifier: Apache-2.0 OR BSD-3-Clause\n";
    let report = with_web("MIT", &[("a.js", choice), ("lib/LICENSE", license_text("Apache-2.0"))]);
    assert_eq!(package(&report, "web")["license"], "MIT AND Apache-2.0");
}

#[test]
fn the_installer_of_a_virtual_environment_does_not_ship() {
    let metadata = "Metadata-Version: 2.4\nName: pip\nVersion: 24.0\nLicense-Expression: MIT\n";
    let sandbox =
        Sandbox::with(&[(".venv/lib/site-packages/pip-24.0.dist-info/METADATA", metadata)]);
    assert_eq!(package(&sandbox.audit(&[]), "pip")["scope"], "dev");
}

#[test]
fn a_bundled_text_and_the_header_that_applies_it_are_one_cause() {
    let header = "// SPDX-License-Identifier: GPL-3.0-or-later\n";
    let report =
        with_web("MIT", &[("lib/COPYING", license_text("GPL-3.0-only")), ("lib/a.js", header)]);
    assert_eq!(package(&report, "web")["license"], "MIT AND GPL-3.0-or-later");
    assert_eq!(rules(&report), ["license-denied lib/a.js"]);
}

#[test]
fn a_bundled_library_that_offers_a_choice_may_ship_both_texts() {
    let offer = ("lib/src/a.c", "// SPDX-License-Identifier: BSD-3-Clause OR GPL-2.0-only\n");
    let gpl = ("lib/COPYING", license_text("GPL-2.0-only"));
    let bsd = ("lib/LICENSE", license_text("BSD-3-Clause"));
    assert_eq!(rules(&with_web("MIT", &[offer, gpl, bsd])), [""; 0]);
    assert_eq!(with_web("MIT", &[offer, gpl]).code, 1);
    assert_eq!(with_web("MIT", &[gpl, bsd]).code, 1);
}
