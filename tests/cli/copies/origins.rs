//! Whose code a copy is, under which licence, and whether its notice is there.

use super::*;
use crate::pack;

fn manifest(name: &str, license: &str) -> String {
    format!(r#"{{"name": "{name}", "version": "1.2.0", "license": "{license}"}}"#)
}

#[test]
fn a_file_without_a_header_has_the_terms_of_its_nearest_folder_or_its_package() {
    let sandbox = indexed(&[
        ("LICENSE", &mit("Ada Example")),
        ("src/ring.c", RING),
        ("plugins/COPYING", license_text("MPL-2.0")),
        ("plugins/text/spans.py", SPANS),
        ("src/cells.rs", &(header("Cy Example", "Apache-2.0") + CELLS)),
        ("node_modules/wrapper/package.json", &manifest("wrapper", "ISC")),
        ("node_modules/wrapper/index.js", WRAP),
    ]);
    sandbox.write("a.c", RING).write("b.py", SPANS).write("c.rs", CELLS).write("d.js", WRAP);
    let report = traced(&sandbox, &[]);
    assert_eq!(report.column("findings", "license"), ["MIT", "MPL-2.0", "Apache-2.0", "ISC"]);
    assert_eq!(
        report.column("findings", "component"),
        ["ringlib", "ringlib", "ringlib", "wrapper@1.2.0"]
    );
    assert_eq!(copies(&report)[0]["holders"][0], "Ada Example");
    assert_eq!(copies(&report)[2]["holders"][0], "Cy Example");
}

#[test]
fn an_origin_without_a_licence_or_with_a_rider_is_not_allowed() {
    let rider = mit("Bo Example")
        .replace("conditions:", "conditions:\n\nThe Software may not be used commercially.");
    let sandbox = indexed(&[("ring.c", RING), ("js/LICENSE", &rider), ("js/wrap.js", WRAP)]);
    sandbox.write("a.c", RING).write("b.js", header("Bo Example", "MIT") + WRAP);
    let report = traced(&sandbox, &[]);
    assert_eq!(report.rules(), ["code-copied"; 2]);
    assert_eq!(copies(&report)[0]["license"], "LicenseRef-licit-unknown");
    assert_eq!(copies(&report)[1]["decision"], "deny");
}

#[test]
fn an_allowed_copy_needs_the_origins_notice() {
    let rules = |license: &str, files: &[(&str, String)]| {
        let sandbox = pasted(license);
        for (path, content) in files {
            sandbox.write(path, content);
        }
        let report = traced(&sandbox, &[]);
        assert_eq!(only_copy(&report)["decision"], "allow");
        report.rules().join(" ")
    };
    let headed = |holder, license| [("src/queue.c", header(holder, license) + RING)];
    assert_eq!(rules("MIT", &[]), "code-copied");
    assert_eq!(rules("MIT", &headed("Bo Example", "MIT")), "");
    assert_eq!(rules("MIT", &headed("Ada Example", "MIT")), "code-copied");
    assert_eq!(rules("MIT", &headed("Bo Example", "ISC")), "code-copied");
    assert_eq!(rules("MIT", &[("THIRD-PARTY-NOTICES.txt", mit("Bo Example"))]), "");
    assert_eq!(rules("MIT", &[("LICENSE", mit("Ada Example"))]), "code-copied");
    assert_eq!(rules("0BSD", &[]), "");
}

#[test]
fn a_notice_does_not_allow_a_denied_licence_and_the_projects_own_licence_does() {
    let sandbox = pasted("GPL-2.0-only");
    sandbox.write("src/queue.c", header("Bo Example", "GPL-2.0-only") + RING);
    assert_eq!(traced(&sandbox, &[]).rules(), ["license-denied", "code-copied"]);
    sandbox.write("policy.yaml", "licit: 1\nextends: default\nproject: {license: GPL-2.0-only}\n");
    assert!(traced(&sandbox, &[]).rules().is_empty());
}

#[test]
fn of_two_indexes_that_hold_the_code_the_milder_licence_is_named() {
    let sandbox = pasted("GPL-2.0-only");
    let source = header("Bo Example", "MIT") + RING;
    sandbox.write("../upstream.tgz", pack::gzip(&pack::tar(&[("ring.c", source.as_bytes())])));
    assert_eq!(sandbox.run(&["index", "../more.index", "../upstream.tgz"]).code, 0);
    let report = traced(&sandbox, &["--index", "../more.index"]);
    assert_eq!(only_copy(&report)["license"], "MIT");
    assert_eq!(only_copy(&report)["origin"]["path"], "upstream.tgz!/ring.c");
    let explained = sandbox.run(&["explain", "src/queue.c", "--index", "../more.index"]).stdout;
    assert_eq!(explained.matches("taken += length;").count(), 2, "{explained}");
}

#[test]
fn an_indexed_file_is_no_copy_of_itself() {
    let sandbox = pasted("MIT");
    let report = traced(&sandbox, &["../ringlib"]);
    assert!(copies(&report).is_empty());
    assert!(report.json["notes"].to_string().contains("themselves in an index"));
}

#[test]
fn copies_are_traced_to_installed_packages_and_not_among_them() {
    let sandbox = Sandbox::with(&[
        ("package.json", &manifest("viewer", "MIT")),
        ("src/text.js", WRAP),
        ("src/ring.c", RING),
        ("node_modules/viewer/package.json", &manifest("viewer", "MIT")),
        ("node_modules/viewer/ring.c", RING),
        ("node_modules/wrapper/package.json", &manifest("wrapper", "ISC")),
        ("node_modules/wrapper/index.js", WRAP),
        ("node_modules/wrapper/legacy.js", WRAP),
    ]);
    let report = sandbox.audit(&["--copies"]);
    let copy = only_copy(&report);
    assert_eq!(
        [&copy["path"], &copy["component"], &copy["license"]],
        ["src/text.js", "wrapper@1.2.0", "ISC"]
    );
    assert_eq!(copy["origin"]["path"], "node_modules/wrapper/index.js");
}

#[test]
fn copies_are_traced_to_cached_packages() {
    let lock = "version = 3\n[[package]]\nname = \"cells\"\nversion = \"1.2.0\"\n\
                source = \"sparse+https://registry.example.com/\"\n";
    let about = "[package]\nname = \"cells\"\nversion = \"1.2.0\"\nlicense = \"MPL-2.0\"\n";
    let members = [("cells-1.2.0/Cargo.toml", about), ("cells-1.2.0/src/lib.rs", CELLS)];
    let archive = pack::gzip(&pack::tar(&members.map(|(name, text)| (name, text.as_bytes()))));
    let checksum = hex::encode(<sha2::Sha256 as sha2::Digest>::digest(&archive));
    let lock = format!("{lock}checksum = \"{checksum}\"\n");
    let sandbox = Sandbox::with(&[("Cargo.lock", &lock), ("src/main.rs", CELLS)]);
    sandbox
        .write("../home/.cargo/registry/cache/registry.example.com-0/cells-1.2.0.crate", archive);
    let report = sandbox.audit(&["--copies"]);
    let copy = only_copy(&report);
    assert_eq!([&copy["component"], &copy["license"]], ["cells@1.2.0", "MPL-2.0"]);
    assert_eq!(copy["origin"]["path"], "cells-1.2.0.crate!/cells-1.2.0/src/lib.rs");
    let explained = sandbox.run(&["explain", "src/main.rs", "--copies"]).stdout;
    assert_eq!(explained.matches("start = at + 1;").count(), 2, "{explained}");
}

#[test]
fn a_vendored_component_is_an_origin_and_is_not_searched() {
    let sandbox = pasted("MIT");
    sandbox.write("third_party/tinyring/LICENSE", mit("Bo Example"));
    sandbox.write("third_party/tinyring/ring.c", RING);
    assert_eq!(only_copy(&traced(&sandbox, &[]))["path"], "src/queue.c");
    let report = sandbox.audit(&["--copies"]);
    assert_eq!(
        [&only_copy(&report)["component"], &only_copy(&report)["license"]],
        ["tinyring", "MIT"]
    );
}
