//! Every licence on SPDX's list, whole and cut.

use super::{findings, lay_out, paragraphs};
use crate::sandbox::{Sandbox, license_text};

fn current_licenses() -> impl Iterator<Item = &'static str> {
    let licenses =
        spdx::identifiers::LICENSES.iter().filter_map(|license| spdx::license_id(license.name));
    licenses.filter(|id| !id.is_deprecated() && id.name != "NOASSERTION").map(|id| id.name)
}

#[test]
fn every_licence_text_is_found_as_itself() {
    let sandbox = Sandbox::new();
    for id in current_licenses() {
        sandbox.write(format!("{id}.txt"), license_text(id));
    }
    let report = sandbox.audit(&[]);
    let mut wrong = Vec::new();
    for id in current_licenses() {
        let mut found = findings(&report, &format!("{id}.txt"));
        // A few texts show how to write their tag.
        found.retain(|finding| finding["kind"] != "tag");
        // No text can show "or later", and some licences share their text.
        let has_same_text = |other: &str| {
            spdx::license_id(other).is_some_and(|other| other.text() == license_text(id))
        };
        let is_itself =
            |other: &str| has_same_text(other) || id.starts_with(other.trim_end_matches("only"));
        let names = |finding: &serde_json::Value| {
            let others = finding["alternatives"].as_array().unwrap().iter();
            others.chain([&finding["license"]]).any(|name| is_itself(name.as_str().unwrap()))
        };
        if !matches!(found[..], [only] if names(only) && only["modified"] == false) {
            let found: Vec<_> =
                found.iter().map(|it| (it["license"].as_str(), it["modified"].as_bool())).collect();
            wrong.push(format!("{id}: {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn every_licence_has_a_category() {
    let tags: String =
        current_licenses().map(|id| format!("SPDX-License-Identifier: {id}\n")).collect();
    let categories = "public-domain permissive weak-copyleft share-alike other strong-copyleft network-copyleft source-available restricted proprietary";
    let allowed: Vec<_> = categories.split(' ').map(|name| format!("category:{name}")).collect();
    let policy = format!("licit: 1\nlicenses: {{allow: {allowed:?}, unlisted: deny}}\n");
    let report = Sandbox::with(&[("tags.txt", &tags), ("policy.yaml", &policy)]).audit(&[]);
    assert!(report.rows("findings").len() > 600);
    assert_eq!(report.column("violations", "message"), [""; 0]);
}

#[test]
fn a_piece_between_code_is_named_and_marked_as_cut() {
    let ids = [
        "MIT",
        "Apache-2.0",
        "BSD-3-Clause",
        "GPL-2.0-only",
        "GPL-3.0-only",
        "LGPL-2.1-only",
        "MPL-2.0",
        "EPL-2.0",
        "ISC",
        "AGPL-3.0-only",
    ];
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(7));
    let pieces: Vec<_> =
        (0..200).map(|number| (format!("{number}.c"), ids[number % ids.len()])).collect();
    for (path, id) in &pieces {
        let body = license_text(id)
            .split("END OF TERMS")
            .next()
            .unwrap()
            .split("Exhibit A -")
            .next()
            .unwrap();
        let words: Vec<_> = body.split_whitespace().collect();
        let start = random.usize(20..words.len() - 80);
        let piece = lay_out(&paragraphs(&words[start..start + 70].join(" ")), &mut random);
        sandbox.write(
            path,
            format!("int before(void) {{ return 1; }}\n{piece}int after = before();\n"),
        );
    }
    let report = sandbox.audit(&[]);
    let is_right = |(path, id): &&(String, &str)| {
        let fits = |name: &serde_json::Value| {
            name.as_str().unwrap().starts_with(id.trim_end_matches("only"))
        };
        matches!(findings(&report, path)[..], [only] if only["truncated"] == true
            && only["modified"] == false
            && (fits(&only["license"]) || only["alternatives"].as_array().unwrap().iter().any(fits)))
    };
    let wrong: Vec<_> = pieces
        .iter()
        .filter(|piece| !is_right(piece))
        .map(|(path, id)| (id, sandbox.read(path), findings(&report, path)))
        .collect();
    assert!(wrong.len() * 100 <= pieces.len() * 3, "{wrong:#?}");
}

#[test]
fn nearly_every_licence_is_known_by_its_identifier_and_its_full_name() {
    let sandbox = Sandbox::new();
    let mut cases = Vec::new();
    for id in current_licenses() {
        let names = [
            format!("{id} license"),
            spdx::license_id(id).unwrap().full_name.trim_start_matches("The ").into(),
        ];
        for (form, name) in names.iter().enumerate() {
            let path = format!("{id}.{form}.c");
            sandbox.write(&path, format!("// This file is released under the {name}.\n"));
            cases.push((path, id));
        }
    }
    let (report, all) = (sandbox.audit(&[]), cases.len());
    cases.retain(
        |(path, id)| !matches!(findings(&report, path)[..], [only] if only["license"] == *id),
    );
    let wrong: Vec<_> = cases
        .iter()
        .map(|(path, _)| {
            format!(
                "{path}: {:?}",
                findings(&report, path).iter().map(|it| it["license"].as_str()).collect::<Vec<_>>()
            )
        })
        .collect();
    assert!(wrong.len() * 100 <= all * 3, "{} of {all}\n{}", wrong.len(), wrong.join("\n"));
}
