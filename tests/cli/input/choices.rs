use crate::sandbox::{Sandbox, license_text};

const POLICY: &str = "licit: 1\nextends: default\n";
const CHOICE: &str = "// SPDX-License-Identifier: MIT OR GPL-2.0-or-later\n";

fn denied(files: &[(&str, &str)]) -> Vec<String> {
    let report = Sandbox::with(files).write("policy.yaml", POLICY).audit(&[]);
    let rows = super::summary(&report, "violations", &["rule", "path"]);
    rows.iter().filter_map(|row| row.strip_prefix("license-denied ")).map(Into::into).collect()
}

#[test]
fn a_declared_choice_covers_the_texts_beside_it_and_nothing_else() {
    let gpl = license_text("GPL-2.0-only");
    let files = [
        ("Cargo.toml", "[package]\nlicense = \"MIT OR GPL-2.0-or-later\"\n"),
        ("LICENSE-MIT", license_text("MIT")),
        ("LICENSE-GPL", gpl),
        ("main.c", "// SPDX-License-Identifier: GPL-2.0-or-later\n"),
        ("zip/COPYING", gpl),
    ];
    assert_eq!(denied(&files), ["main.c", "zip/COPYING"]);
    assert_eq!(denied(&files[1..3]), ["LICENSE-GPL"]);
}

#[test]
fn a_readme_offers_a_choice_only_with_a_text_for_each_side() {
    let files = [
        ("README.md", CHOICE),
        ("COPYING", license_text("GPL-2.0-only")),
        ("LICENSE", license_text("MIT")),
    ];
    assert_eq!(denied(&files), [""; 0]);
    assert_eq!(denied(&files[..2]), ["COPYING"]);
}

#[test]
fn a_text_in_the_reuse_folder_follows_the_choice_that_names_it() {
    let files =
        [("LICENSES/GPL-2.0-or-later.txt", license_text("GPL-2.0-only")), ("src/a.c", CHOICE)];
    assert_eq!(denied(&files), [""; 0]);
    assert_eq!(denied(&files[..1]), ["LICENSES/GPL-2.0-or-later.txt"]);
}

#[test]
fn a_statement_about_other_files_is_judged_by_their_paths() {
    let policy = "licit: 1\nextends: default\npaths:\n- {glob: 'art/*.png', licenses: {allow: [GPL-3.0-only]}}\n";
    let annotation = |glob| {
        format!("[[annotations]]\npath = '{glob}'\nSPDX-License-Identifier = 'GPL-3.0-only'\n")
    };
    let sandbox = Sandbox::with(&[
        ("policy.yaml", policy),
        ("art/a.png.license", "SPDX-License-Identifier: GPL-3.0-only\n"),
        ("REUSE.toml", &annotation("art/*.png")),
    ]);
    assert_eq!(sandbox.audit(&[]).rules(), [""; 0]);
    assert_eq!(
        sandbox.write("REUSE.toml", annotation("src/**")).audit(&[]).rules(),
        ["license-denied"]
    );
}

#[test]
fn without_a_policy_the_projects_own_licence_is_allowed() {
    let header = ("a.c", "// SPDX-License-Identifier: GPL-3.0-only\n");
    let gpl = license_text("GPL-3.0-only");
    let pointer = ("Cargo.toml", "[package]\nlicense-file = 'doc/terms'");
    for (files, code) in [
        (&[("COPYING", gpl)][..], 0),
        (&[("Cargo.toml", "[workspace.package]\nlicense = 'GPL-3.0-only'")], 0),
        (&[pointer, ("doc/terms", gpl)], 0),
        (&[("LICENSE", license_text("MIT")), ("LICENSE.zip-library", gpl)], 1),
        (&[("LICENSE-THIRD-PARTY", gpl)], 1),
        (&[("Cargo.toml", "[package]\nlicense-file = '../COPYING'"), ("../COPYING", gpl)], 1),
    ] {
        let report = Sandbox::with(&[files, &[header]].concat()).audit(&["a.c"]);
        assert_eq!(report.code, code, "{}", files[0].0);
    }
}
