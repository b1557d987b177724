use super::summary;
use crate::sandbox::{Sandbox, license_text};

const DEBIAN: &str =
    "Format: https://www.debian.org/doc/packaging-manuals/copyright-format/1.0/\n\n";
const POM: &str = "<project xmlns=\"urn:pom\">\n<licenses>\n";

/// Each manifest finding's line and licence.
fn stated(name: &str, text: &str) -> String {
    let report = Sandbox::with(&[(name, text)]).audit(&[name]);
    let rows = summary(&report, "findings", &["kind", "start_line", "license"]);
    rows.iter().filter_map(|row| row.strip_prefix("manifest ")).collect::<Vec<_>>().join("; ")
}

fn assert_stated(cases: &[(&str, &str, &str)]) {
    let wrong = cases.iter().map(|(name, text, expected)| (text, expected, stated(name, text)));
    let wrong: Vec<_> = wrong.filter(|(_, expected, actual)| *expected != actual).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn json_manifests() {
    assert_stated(&[
        ("package.json", "{\n\"license\": \"(MIT OR ISC)\"}", "2 MIT OR ISC"),
        ("package.json", r#"{"license": {"type": "Apache 2.0"}}"#, "1 Apache-2.0"),
        (
            "package.json",
            r#"{"licenses": [{"type": "MIT"}, {"type": "GPLv2"}]}"#,
            "1 MIT OR GPL-2.0-only",
        ),
        ("package.json", r#"{"license": "UNLICENSED"}"#, "1 LicenseRef-licit-proprietary"),
        ("package.json", r#"{"license": "Unlicense"}"#, "1 Unlicense"),
        (
            "package.json",
            r#"{"license": "SEE LICENSE IN ../../terms"}"#,
            "1 LicenseRef-licit-unknown",
        ),
        ("package.json", r#"{"scripts": {"license": "MIT"}}"#, ""),
        ("package.json", "{\"license\": \"MIT\",\n<<<<<<< HEAD", "1 MIT"),
        (
            "composer.json",
            r#"{"license": ["LGPL-2.1-only", "GPL-3.0+"]}"#,
            "1 LGPL-2.1-only OR GPL-3.0-or-later",
        ),
        ("composer.json", r#"{"license": "proprietary"}"#, "1 LicenseRef-licit-proprietary"),
    ]);
}

#[test]
fn toml_manifests() {
    let reuse =
        "version = 1\n[[annotations]]\npath = \"docs/**\"\nSPDX-License-Identifier = \"CC0-1.0\"\n";
    assert_stated(&[
        ("Cargo.toml", "[package]\nlicense = \"MIT/Apache-2.0\"\n", "2 MIT OR Apache-2.0"),
        (
            "Cargo.toml",
            "[package]\nlicense.workspace = true\n[workspace.package]\nlicense = \"ISC\"",
            "4 ISC",
        ),
        ("pyproject.toml", "[project]\nlicense = {text = \"MIT License\"}", "2 MIT"),
        ("pyproject.toml", "[tool.poetry]\nlicense = \"MPL-2.0\"", "2 MPL-2.0"),
        ("REUSE.toml", reuse, "4 CC0-1.0"),
    ]);
}

#[test]
fn python_classifiers_count_where_they_add_to_the_field() {
    let metadata = |license: &str, classifiers: &[&str]| {
        let lines = classifiers
            .iter()
            .map(|name| format!("Classifier: License :: OSI Approved :: {name}\n"));
        format!("Metadata-Version: 2.1\nLicense: {license}\n{}", lines.collect::<String>())
    };
    let gpl = "GNU General Public License v3 or later (GPLv3+)";
    let setup = "[metadata]\nname = a\nlicense = MIT\n\n[other]\nlicense = ISC\n";
    assert_stated(&[
        ("METADATA", &metadata("BSD-2-Clause", &["BSD License"]), "2 BSD-2-Clause"),
        ("METADATA", &metadata("UNKNOWN", &["MIT License"]), "3 MIT"),
        ("METADATA", &metadata("MIT", &[gpl]), "2 MIT; 3 GPL-3.0-or-later"),
        ("PKG-INFO", &metadata("Dual License", &["MIT License", gpl]), "3 MIT OR GPL-3.0-or-later"),
        ("METADATA", "name: \"other\"\nLicense: MIT\n", ""),
        ("setup.cfg", setup, "3 MIT"),
    ]);
}

#[test]
fn fields_that_repeat_the_licence_are_no_notices() {
    let text = "Metadata-Version: 2.4\nLicense-Expression: BSD-2-Clause\nAuthor: Ada\n\
                Classifier: License :: OSI Approved :: BSD License\nLicense-File: LICENSE-APACHE\n";
    let report = Sandbox::with(&[("PKG-INFO", text)]).audit(&[]);
    assert_eq!(super::found(&report), ["PKG-INFO BSD-2-Clause"]);
}

#[test]
fn gem_specifications() {
    let packed = "--- !ruby/object:Gem::Specification\nname: a\nlicenses:\n- MIT\n";
    assert_stated(&[
        ("a.gemspec", "# s.license = 'ISC'\n  s.license = 'MIT' # or 'ISC'\n", "2 MIT"),
        (
            "a.gemspec",
            "s.licenses = [\n\"Ruby\".freeze,\n\"ISC\".freeze]\ns.name = 'a'",
            "1 Ruby AND ISC",
        ),
        ("a.gemspec", "spec.licenses = %w[MIT ISC]", "1 MIT AND ISC"),
        ("a.gemspec", packed, "4 MIT"),
    ]);
}

#[test]
fn xml_manifests() {
    let nuspec = |field| format!("<package><metadata>\n{field}</metadata></package>");
    let pom = |licenses| format!("{POM}{licenses}</licenses></project>");
    let two = "<license><name>The Apache Software License, Version 2.0</name></license>
               <license><name>Ours</name><url>https://opensource.org/licenses/MIT</url></license>";
    assert_stated(&[
        ("a.nuspec", &nuspec("<license type=\"expression\">MIT OR ISC</license>"), "2 MIT OR ISC"),
        (
            "a.nuspec",
            &nuspec("<licenseUrl>https://opensource.org/licenses/MIT</licenseUrl>"),
            "2 MIT",
        ),
        ("pom.xml", &pom(two), "2 Apache-2.0 OR MIT"),
        ("pom.xml", &format!("<!DOCTYPE project>{}", pom(two)), "2 Apache-2.0 OR MIT"),
        ("pom.xml", &format!("<!DOCTYPE project [<!ENTITY a 'b'>]>{}", pom(two)), ""),
    ]);
}

#[test]
fn debian_short_names() {
    let files =
        |license| format!("{DEBIAN}Files: *\nCopyright: 2020 Ada Example\nLicense: {license}\n");
    assert_stated(&[
        ("copyright", &files("Expat"), "5 MIT"),
        (
            "copyright",
            &files("GPL-2+ or Apache-2, and BSD-3-clause"),
            "5 (GPL-2.0-or-later OR Apache-2.0) AND BSD-3-Clause",
        ),
        ("copyright", &files("LGPL-2.1"), "5 LGPL-2.1-only"),
        ("copyright", &files("GPL-3+ with Frobnication exception"), "5 GPL-3.0-or-later"),
        ("copyright", &files("ours"), "5 LicenseRef-licit-unknown"),
        ("copyright", &files("ours\n The text."), ""),
    ]);
}

#[test]
fn a_pointer_to_a_file_with_terms_adds_nothing() {
    let manifest = r#"{"license": "SEE LICENSE IN docs/terms.txt"}"#;
    let sandbox =
        Sandbox::with(&[("package.json", manifest), ("docs/terms.txt", license_text("ISC"))]);
    assert_eq!(super::found(&sandbox.audit(&[])), ["docs/terms.txt ISC"]);
}

#[test]
fn a_deep_manifest_is_read_no_further_than_its_limit() {
    let deep_xml = format!("{}{}", "<a b='/>'><!-- </a> -->".repeat(50_000), "</a>".repeat(50_000));
    assert_eq!(stated("pom.xml", &deep_xml), "");
    for deep_toml in
        [format!("a = {}", "[".repeat(50_000)), format!("{}a = 1", "a.".repeat(50_000))]
    {
        assert_eq!(
            stated("Cargo.toml", &format!("[package]\nlicense = 'MIT'\n{deep_toml}")),
            "2 MIT"
        );
    }
}
