//! What a finding says besides its licence: lines, holders, components, doubt and quotations.

use crate::sandbox::{Sandbox, license_text};

fn mit(holder: &str) -> String {
    license_text("MIT").replace("<year> <copyright holders>", &format!("2021 {holder}"))
}

fn with_rider() -> String {
    mit("Ada Example").replace(
        "THE SOFTWARE IS",
        "The Software may not be used in a paid product.\n\nTHE SOFTWARE IS",
    )
}

#[test]
fn a_cut_vendor_block_keeps_its_component_holder_and_lines() {
    let start: Vec<_> = mit("Ada Example").lines().take(7).map(str::to_owned).collect();
    let text = format!(
        "call(a);\n\n= vendor/example.com/ada/intern licensed under: =\n\n{}\n\nreturn hash(input);\n",
        start.join("\n")
    );
    let report = Sandbox::with(&[("mixed.txt", &text)]).audit(&[]);
    let [finding] = report.rows("findings") else { panic!("{}", report.json) };
    assert_eq!(finding["kind"], "vendor-block");
    assert_eq!(finding["license"], "MIT");
    assert_eq!(finding["component"], "example.com/ada/intern");
    assert_eq!(finding["holders"][0], "Ada Example");
    assert_eq!((&finding["start_line"], &finding["end_line"]), (&3.into(), &11.into()));
    assert_eq!((&finding["truncated"], &finding["score"]), (&true.into(), &1.0.into()));
    assert_eq!(finding["alternatives"], serde_json::json!([]), "the title settles it");
}

#[test]
fn the_headings_of_a_notices_file_name_the_components() {
    let text = format!(
        "# Third-party notices\n\n## tiny-slug\n\n{}\n\n## zipper 1.2\n\n{}",
        mit("Ada Example"),
        license_text("Zlib")
    );
    let report = Sandbox::with(&[("THIRD-PARTY-NOTICES.md", &text)]).audit(&[]);
    assert_eq!(report.column("findings", "component"), ["tiny-slug", "zipper 1.2"]);
    assert_eq!(report.column("findings", "license"), ["MIT", "Zlib"]);
}

#[test]
fn words_that_a_worse_licence_shares_are_ambiguous() {
    let disclaimer = "This program is distributed in the hope that it will be useful, but WITHOUT ANY WARRANTY; \
        without even the implied warranty of MERCHANTABILITY or FITNESS FOR A PARTICULAR PURPOSE.";
    let policy = "licit: 1\nlicenses: {allow: [GPL-2.0-or-later], deny: [GPL-3.0-or-later]}\n";
    let report = Sandbox::with(&[("a.c", disclaimer), ("policy.yaml", policy)]).audit(&[]);
    assert_eq!(report.column("findings", "license"), ["GPL-2.0-or-later"]);
    assert_eq!(report.rules(), ["license-ambiguous"]);
}

#[test]
fn a_holder_ends_with_its_sentence() {
    let banner = "/*! (c) 2012 Ada B. Example, Ben Example. Dual MIT/BSD license */";
    let report = Sandbox::with(&[("a.js", banner)]).audit(&[]);
    assert_eq!(
        report.rows("findings")[0]["holders"],
        serde_json::json!(["Ada B. Example, Ben Example"])
    );
}

#[test]
fn a_rider_is_quoted_as_the_sentence_that_it_is() {
    let report = Sandbox::with(&[("lib/LICENSE", &with_rider())]).audit(&[]);
    assert_eq!(report.code, 1);
    assert_eq!(
        report.column("violations", "message"),
        [r#"this is not plain MIT: it adds "The Software may not be used in a paid product""#]
    );
}

#[test]
fn explain_shows_the_diff_the_rivals_and_the_deciding_line() {
    let run = Sandbox::with(&[("lib/LICENSE", &with_rider())]).run(&["explain", "lib/LICENSE:5"]);
    insta::assert_snapshot!(run.stdout);
}
