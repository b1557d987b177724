//! The attribution file.

use super::{NOTICES, clarify_kit, mit, report, shop, tag, with_kit};
use crate::sandbox::{Sandbox, license_text};

#[test]
fn lists_what_ships_with_its_texts_and_sources() {
    let notices = report(&shop(), "notices", &[]);
    let (before_the_texts, _) = notices.split_once("\nLicence texts\n").unwrap();
    insta::assert_snapshot!(before_the_texts);
}

#[test]
fn prints_own_texts_whole_and_equal_ones_once() {
    let notices = report(&shop(), "notices", &[]);
    assert!(notices.contains("For basket@1.0.0, dual@1.0.0\n"), "{notices}");
    for once in [
        "for the Example Museum",
        "Foundry terms",
        "any product that is sold",
        "Mozilla Public License Version 2.0",
    ] {
        assert_eq!(notices.matches(once).count(), 1, "{once}");
    }
}

#[test]
fn prints_the_side_of_a_choice_that_the_policy_took() {
    let sandbox = shop();
    assert!(!report(&sandbox, "notices", &[]).contains("The side that is not taken"));
    sandbox.write("policy.yaml", "licit: 1\nlicenses:\n  allow: [GPL-3.0-only]\n");
    let notices = report(&sandbox, "notices", &[]);
    assert!(
        notices.contains("Licence: GPL-3.0-only (chosen from MIT OR GPL-3.0-only)"),
        "{notices}"
    );
    assert!(notices.contains("The side that is not taken") && !notices.contains("LICENSE-MIT"));
}

#[test]
fn every_form_says_the_same() {
    let sandbox = shop();
    let words = |format| {
        let notices = report(&sandbox, format, &[]);
        [
            "basket@1.0.0",
            "an altered MIT",
            "Zoë Example",
            "Example Museum",
            "charts-1.0.0.tgz",
            "not known",
        ]
        .map(|it| notices.contains(it))
    };
    assert_eq!(NOTICES.map(words), [[true; 6]; 3]);
}

#[test]
fn a_clarification_keeps_the_texts_of_bundled_code() {
    let header: String = mit("Di Example").lines().map(|line| format!(" * {line}\n")).collect();
    let files = [("LICENSE", license_text("ISC")), ("lib/sort.js", &format!("/*\n{header} */\n"))];
    let sandbox = with_kit(r#""main": "a.js""#, &files);
    clarify_kit(&sandbox, "ISC");
    let notices = report(&sandbox, "notices", &[]);
    for kept in [
        "Licence: ISC\n  Parts are under: MIT\n",
        "Di Example",
        "\nPermission is hereby granted",
        "without fee",
    ] {
        assert!(notices.contains(kept), "{kept}: {notices}");
    }
}

#[test]
fn a_templates_blank_gives_way_to_the_manifests_author() {
    let own_copy = license_text("MIT").replace("<year> <copyright holders>", "[year] [fullname]");
    for (license, files) in [
        ("BSD-3-Clause", &[][..]),
        ("Apache-2.0", &[]),
        ("0BSD", &[]),
        ("MIT", &[("LICENSE", &*own_copy)]),
    ] {
        let fields = format!(r#""license": "{license}", "author": "Bo Example <bo@example.com>""#);
        let notices = report(&with_kit(&fields, files), "notices", &[]);
        assert!(notices.contains("  By: Bo Example\n") && notices.contains("WARRANT"), "{notices}");
        assert!(
            ["<year>", "[year]", "[yyyy]", "YEAR"].iter().all(|it| !notices.contains(it)),
            "{notices}"
        );
    }
}

#[test]
fn copyleft_comes_with_its_source_and_the_policys_offer() {
    let fields = |license| {
        format!(
            r#""license": "{license}", "repository": {{"url": "git+ssh://git@git.example.com/ada/kit.git"}}"#
        )
    };
    let sandbox = with_kit(&fields("MPL-2.0"), &[]);
    let run = sandbox.run(&["audit", "--format", "notices"]);
    let places = "  Source: https://git.example.com/ada/kit\n  Source: https://registry.example.com/kit/-/kit-1.0.0.tgz\n";
    assert!(run.stdout.contains(places) && !run.stdout.contains("Written offer"), "{}", run.stdout);
    assert!(run.stderr.contains("project.source-contact"));

    let policy = "licit: 1\nextends: default\nproject: {supplier: Example Ltd, source-contact: source@example.com}\n";
    for (license, has_offer) in [("MPL-2.0", true), ("MIT OR MPL-2.0", false)] {
        let sandbox = with_kit(&fields(license), &[]);
        for format in NOTICES {
            let notices = report(sandbox.write("policy.yaml", policy), format, &[]);
            let offer = ["Written offer: Example Ltd will", "source@example.com"]
                .map(|it| notices.contains(it));
            assert_eq!(offer, [has_offer; 2], "{format}");
        }
    }
}

#[test]
fn other_holders_in_the_projects_files_are_credited_without_paths() {
    let header = |holder: &str, license| format!("// Copyright 2021 {holder}\n{}", tag(license));
    let sandbox = Sandbox::with(&[
        ("LICENSE", &mit("Example Ltd")),
        ("src/own.c", &header("Example", "MIT")),
        ("src/ring.c", &header("Bo Sample", "ISC OR GPL-2.0-only")),
        ("tools/make.c", &header("Cy Standin", "MIT")),
        ("policy.yaml", "licit: 1\nextends: default\npaths: [{glob: 'tools/**', scope: dev}]\n"),
    ]);
    let notices = report(&sandbox, "notices", &[]);
    assert!(notices.contains("Code under ISC\n  Copyright 2021 Bo Sample\n"), "{notices}");
    assert!(
        ["ring.c", "Example", "Standin", "GNU"].iter().all(|it| !notices.contains(it)),
        "{notices}"
    );
}

#[test]
fn a_systems_package_has_its_statement_the_texts_it_points_to_and_its_source_package() {
    let statement = "Copyright 2020 Ada Example\n\nThis is licensed under the GNU GPL version 2, \
        which is in /usr/share/common-licenses/GPL-2.\n";
    let sandbox = Sandbox::with(&[
        ("etc/os-release", "ID=debian\nVERSION_ID=12\n"),
        ("var/lib/dpkg/status", "Package: libtally1\nVersion: 1.4-3+b1\nSource: tally (1.4-3)\n"),
        ("usr/share/doc/libtally1/copyright", statement),
        ("usr/share/common-licenses/GPL-2", license_text("GPL-2.0-only")),
        ("usr/share/common-licenses/MPL-2.0", license_text("MPL-2.0")),
    ]);
    let notices = report(&sandbox, "notices", &[]);
    let entry = "  Source: the source package tally 1.4-3 of Debian 12\n  Text 1: from the file copyright\n  \
        Text 2: from the file /usr/share/common-licenses/GPL-2\n\n";
    assert!(notices.contains(entry) && notices.contains(statement), "{notices}");
    assert!(notices.contains("GNU GENERAL PUBLIC LICENSE") && !notices.contains("Mozilla"));
}

#[test]
fn a_check_fails_until_the_committed_file_is_up_to_date() {
    for (format, file) in NOTICES.into_iter().zip(["NOTICES", "NOTICES.md", "NOTICES.html"]) {
        let sandbox = with_kit(r#""license": "MIT""#, &[("LICENSE", &mit("Ada Example"))]);
        let check = || sandbox.run(&["audit", "--check-notices", file]);
        let (missing, way_out) = (check(), format!("--report {format}={file}"));
        assert!(missing.code == 1 && missing.stderr.contains(&way_out), "{}", missing.stderr);

        sandbox.run(&["audit", "--format", format, "--output", file]);
        let committed = sandbox.read(file).replace('\n', "\r\n");
        sandbox.write(file, &committed);
        assert_eq!(check().code, 0, "{format}");

        sandbox.write("node_modules/kit/LICENSE", mit("Bo Sample"));
        let stale = check();
        assert!(stale.code == 1 && stale.stderr.contains("Bo Sample"), "{}", stale.stderr);
        assert_eq!(sandbox.read(file), committed);
    }
    assert_eq!(shop().run(&["audit", "--check-notices", "src"]).code, 2);
}
