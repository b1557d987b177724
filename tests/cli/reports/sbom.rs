//! The three SBOM formats. `.ci/documents` has them validated.

use serde_json::{Value, json};

use super::{
    SBOMS, clarify_kit, document, items, mit, mit_with_rider, report, shop, tag, with_kit,
};
use crate::sandbox::Sandbox;

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    items(list).iter().find(|each| each["name"] == name).unwrap_or_else(|| panic!("no {name}"))
}

#[test]
fn aliases_name_the_same_formats() {
    let sandbox = shop();
    for (alias, name) in
        [("spdx", "spdx-2.3"), ("spdx3", "spdx-3.0"), ("cyclonedx", "cyclonedx-1.6")]
    {
        assert_eq!(document(&sandbox, alias, &[]), document(&sandbox, name, &[]));
    }
}

#[test]
fn cyclonedx_describes_packages_blocks_and_fragments() {
    let bom = document(&shop(), "cyclonedx", &["--supplier", "Example Ltd", "--author", "Ada"]);
    let (metadata, components) = (&bom["metadata"], &bom["components"]);
    assert_eq!(metadata["timestamp"], "2023-11-14T22:13:20Z");
    assert_eq!(metadata["authors"][0]["name"], "Ada");
    let root = &metadata["component"];
    assert_eq!(
        [&root["name"], &root["version"], &root["supplier"]["name"]],
        ["shop", "2.1.0", "Example Ltd"]
    );
    assert!(
        items(&root["evidence"]["occurrences"])
            .iter()
            .any(|at| at["location"] == "src/codec.c" && at["line"] == 1)
    );

    let basket = named(components, "basket");
    assert_eq!(basket["hashes"][0]["alg"], "SHA-512");
    assert_eq!(basket["copyright"], "Copyright (c) 2020 Ada Example");
    let stated = |how| json!({"license": {"id": "MIT", "acknowledgement": how}});
    assert_eq!(basket["licenses"], json!([stated("declared"), stated("concluded")]));
    let edge = json!({"ref": "pkg:npm/basket@1.0.0", "dependsOn": ["pkg:npm/money@1.0.0"]});
    assert!(items(&bom["dependencies"]).contains(&edge));
    assert_eq!(named(components, "linter")["scope"], "excluded");
    assert_eq!(
        named(components, "example.com/zoe/intern")["licenses"],
        json!([stated("concluded")])
    );
    assert!(named(components, "unidentified-notes/pasted.txt:1")["hashes"].is_array());
}

#[test]
fn spdx_keeps_licences_apart_and_marks_the_unknown() {
    let bom = document(&shop(), "spdx", &[]);
    let (remote, intern) =
        (named(&bom["packages"], "remote"), named(&bom["packages"], "example.com/zoe/intern"));
    assert_eq!(
        [&remote["licenseConcluded"], &remote["supplier"], &remote["copyrightText"]],
        ["NOASSERTION"; 3]
    );
    assert_eq!([&intern["licenseDeclared"], &intern["licenseConcluded"]], ["NOASSERTION", "MIT"]);
    let custom = named(&bom["hasExtractedLicensingInfos"], "Foundry");
    assert!(custom["extractedText"].as_str().unwrap().starts_with("Foundry terms"));
    let linter = &named(&bom["packages"], "linter")["SPDXID"];
    let edge = json!({"spdxElementId": linter, "relationshipType": "DEV_DEPENDENCY_OF", "relatedSpdxElement": "SPDXRef-Project"});
    assert!(items(&bom["relationships"]).contains(&edge));
}

#[test]
fn spdx3_links_packages_to_licences_and_scopes() {
    let bom = document(&shop(), "spdx3", &[]);
    let graph = items(&bom["@graph"]);
    let id = |name| &named(&bom["@graph"], name)["spdxId"];
    let concluded = |name| {
        let link = graph.iter().find(|node| {
            node["from"] == *id(name) && node["relationshipType"] == "hasConcludedLicense"
        });
        &link.unwrap()["to"][0]
    };
    let license = graph.iter().find(|node| node["spdxId"] == *concluded("dual")).unwrap();
    assert_eq!(license["simplelicensing_licenseExpression"], "MIT OR GPL-3.0-only");
    assert_eq!(concluded("remote"), "expandedlicensing_NoAssertionLicense");
    assert!(
        graph.iter().any(|node| node["to"][0] == *id("linter") && node["scope"] == "development")
    );
}

#[test]
fn a_go_tree_hash_is_no_archive_hash() {
    let sandbox = shop();
    for (format, list, hashes) in [
        ("cyclonedx", "components", "hashes"),
        ("spdx", "packages", "checksums"),
        ("spdx3", "@graph", "verifiedUsing"),
    ] {
        let bom = document(&sandbox, format, &[]);
        assert!(named(&bom[list], "basket").get(hashes).is_some(), "{format}");
        assert!(named(&bom[list], "example.com/queue").get(hashes).is_none(), "{format}");
    }
}

#[test]
fn a_release_in_two_lockfiles_is_one_component() {
    let sandbox = shop();
    sandbox.write(
        "copy/package-lock.json",
        sandbox.read("package-lock.json").replace(", \"dev\": true", ""),
    );
    let bom = document(&sandbox, "cyclonedx", &[]);
    let count =
        |name: &str| items(&bom["components"]).iter().filter(|each| each["name"] == name).count();
    assert_eq!((count("basket"), count("money")), (1, 2));
    assert_eq!(items(&named(&bom["components"], "basket")["evidence"]["occurrences"]).len(), 2);
}

#[test]
fn other_content_gets_another_serial_number() {
    let sandbox = shop();
    let [whole, part] = [".", "src"].map(|path| document(&sandbox, "cyclonedx", &[path]));
    assert_ne!(whole["serialNumber"], part["serialNumber"]);
}

#[test]
fn an_earlier_export_in_the_tree_changes_no_byte() {
    let sandbox = shop();
    let [first, second] = [(); 2].map(|()| {
        report(&sandbox, "spdx", &["--output", "sbom.json"]);
        sandbox.read("sbom.json")
    });
    assert_eq!(first, second);
}

#[test]
fn a_bad_source_date_is_refused() {
    let output = shop()
        .command(&["audit", "--format", "spdx"])
        .env("SOURCE_DATE_EPOCH", "today")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("SOURCE_DATE_EPOCH is `today`"));
}

#[test]
fn an_export_audits_like_its_project() {
    let sandbox = shop();
    let packages = |path: &str| {
        let fields =
            ["purl", "name", "version", "scope", "license", "declared_license", "decision"];
        let audit = sandbox.audit(&[path]);
        let rows =
            audit.rows("packages").iter().map(|row| fields.map(|field| row[field].to_string()));
        rows.collect::<std::collections::BTreeSet<_>>()
    };
    let direct = packages(".");
    let export = sandbox.home().join("export.json");
    for format in SBOMS {
        sandbox.write(&export, report(&sandbox, format, &[]));
        assert_eq!(packages(export.to_str().unwrap()), direct, "{format}");
    }
}

#[test]
fn a_suppliers_free_name_for_a_licence_is_quoted() {
    let sbom = r#"{"bomFormat": "CycloneDX", "components": [
        {"name": "dates", "purl": "pkg:pypi/dates@1.0", "licenses": [{"license": {"name": "Dual Terms"}}]}]}"#;
    let report = Sandbox::with(&[("supplier.cdx.json", sbom)]).audit(&["supplier.cdx.json"]);
    assert_eq!(report.rules(), ["license-unknown"]);
    assert!(report.column("violations", "message")[0].contains("Dual Terms"));
}

#[test]
fn the_audited_folder_names_the_root_and_does_not_choose_its_own_licence() {
    let sandbox = Sandbox::with(&[
        ("package.json", r#"{"name": "all", "version": "1.0.0"}"#),
        ("part/package.json", r#"{"name": "part", "version": "2.0.0", "license": "GPL-3.0-only"}"#),
    ]);
    let run = sandbox.run(&["audit", "part", "--format", "cyclonedx"]);
    let root = &serde_json::from_str::<Value>(&run.stdout).unwrap()["metadata"]["component"];
    assert_eq!((run.code, &root["name"], &root["version"]), (1, &json!("part"), &json!("2.0.0")));
}

const RIDER: &str = "The Software may not be used in a commercial product.";

/// The exit codes of an audit, and of the audit of each SBOM that it writes.
fn exits(sandbox: &Sandbox) -> (i32, [i32; 3]) {
    let export = sandbox.home().join("export.json");
    let again = SBOMS.map(|format| {
        sandbox.write(&export, report(sandbox, format, &[]));
        sandbox.run(&["audit", export.to_str().unwrap()]).code
    });
    (sandbox.run(&["audit"]).code, again)
}

#[test]
fn an_sbom_fails_where_its_audit_failed_on_a_licence() {
    let altered = mit_with_rider(RIDER);
    let of_many: Vec<_> = (0..400).map(|at| tag(&format!("LicenseRef-terms{at}"))).collect();
    for (path, text) in [
        ("src/a.c", tag("GPL-2.0-only")),
        ("src/a.c", of_many.concat() + &tag("SSPL-1.0")),
        ("third_party/ring/ring.c", tag("GPL-2.0-only")),
        ("lib/LICENSE", altered.clone()),
        ("node_modules/kit/LICENSE", altered),
        ("node_modules/kit/lib/a.js", tag("AGPL-3.0-only")),
    ] {
        let sandbox = with_kit(r#""license": "MIT""#, &[]);
        assert_eq!(exits(sandbox.write(path, text)), (1, [1; 3]), "{path}");
    }
}

#[test]
fn an_sbom_passes_where_nothing_denied_ships() {
    let sandbox = with_kit(r#""license": "MIT""#, &[("LICENSE", &mit_with_rider(RIDER))]);
    clarify_kit(&sandbox, "MIT");
    let policy = sandbox.read("policy.yaml")
        + "paths: [{glob: 'tools/**', scope: dev}]\nscopes: {dev: {allow: [GPL-2.0-only]}}\n";
    sandbox.write("policy.yaml", policy).write("tools/a.c", tag("GPL-2.0-only"));
    sandbox.write("src/b.c", tag("MIT OR GPL-2.0-only"));
    sandbox.write("CHANGELOG.md", "It is no longer licensed under the GPL version 3.\n");
    assert_eq!(exits(&sandbox), (0, [0; 3]));
}

#[test]
fn an_altered_licence_has_a_name_of_its_own_and_its_text() {
    let concluded = |files: &[(&str, &str)]| {
        let sandbox = with_kit(r#""license": "MIT""#, files);
        SBOMS.iter().for_each(|format| {
            assert!(report(&sandbox, format, &[]).contains("THE SOFTWARE IS"), "{format}")
        });
        let bom = document(&sandbox, "spdx", &[]);
        let (kit, text) = (named(&bom["packages"], "kit"), &bom["hasExtractedLicensingInfos"][0]);
        assert!(text["extractedText"].as_str().unwrap().contains(RIDER));
        assert_eq!(kit["licenseDeclared"], "MIT");
        kit["licenseConcluded"]
            .as_str()
            .unwrap()
            .replace(text["licenseId"].as_str().unwrap(), "ALTERED")
    };
    let altered = mit_with_rider(RIDER);
    assert_eq!(concluded(&[("LICENSE", &altered), ("a.js", &tag("MIT"))]), "ALTERED");
    assert_eq!(
        concluded(&[("LICENSE", &mit("Bo Example")), ("lib/x/LICENSE", &altered)]),
        "MIT AND ALTERED"
    );
}

#[test]
fn the_project_is_the_root_and_an_index_is_no_download() {
    let lock = r#"version = 1
        [[package]]
        name = "my-shop"
        version = "0.1.0"
        source = { editable = "." }
        dependencies = [{ name = "slugger" }, { name = "bare" }]
        [[package]]
        name = "slugger"
        version = "1.4.0"
        source = { registry = "https://index.example.com/simple" }
        sdist = { url = "https://files.example.com/slugger-1.4.0.tar.gz" }
        [[package]]
        name = "bare"
        version = "1.0"
        source = { registry = "https://index.example.com/simple" }"#;
    let sandbox =
        Sandbox::with(&[("uv.lock", lock), ("pyproject.toml", "[project]\nname = \"My_Shop\"\n")]);
    let bom = document(&sandbox, "spdx", &["--project-name", "Shop"]);
    let rows: Vec<_> = items(&bom["packages"])
        .iter()
        .map(|it| json!([it["name"], it["downloadLocation"]]))
        .collect();
    let slugger = ["slugger", "https://files.example.com/slugger-1.4.0.tar.gz"];
    assert_eq!(json!(rows), json!([["Shop", "NOASSERTION"], slugger, ["bare", "NOASSERTION"]]));
    let from_root =
        items(&bom["relationships"]).iter().filter(|it| it["spdxElementId"] == "SPDXRef-Project");
    assert_eq!(from_root.count(), 2);
}

#[test]
fn a_suppliers_spdx_3_may_give_licences_by_address_and_in_sets() {
    let listed = |id: &str| format!("https://spdx.org/licenses/{id}");
    let package = |id: &str| json!({"type": "software_Package", "spdxId": id, "name": id, "software_packageVersion": "1"});
    let under = |from: &str, to: &str| json!({"type": "Relationship", "from": from, "relationshipType": "hasConcludedLicense", "to": [to]});
    let graph = json!([
        package("a"), package("b"), package("c"),
        {"type": "expandedlicensing_DisjunctiveLicenseSet", "spdxId": "set", "expandedlicensing_member": [listed("MIT"), listed("ISC")]},
        under("a", &listed("GPL-3.0-only")), under("b", "set"), under("c", "elsewhere"),
    ]);
    let bom =
        json!({"@context": "https://spdx.org/rdf/3.0.1/spdx-context.jsonld", "@graph": graph});
    let report = Sandbox::with(&[("bom.json", &bom.to_string())]).audit(&["bom.json"]);
    assert_eq!(
        report.column("packages", "license"),
        ["GPL-3.0-only", "MIT OR ISC", "LicenseRef-licit-unknown"]
    );
}

#[test]
fn the_projects_own_altered_licence_is_not_concluded_as_the_plain_one() {
    let manifest = r#"{"name": "shop", "license": "MIT"}"#;
    let sandbox = Sandbox::with(&[("package.json", manifest), ("LICENSE", &mit_with_rider(RIDER))]);
    let bom = document(&sandbox, "spdx", &[]);
    assert_eq!(
        bom["packages"][0]["licenseConcluded"],
        bom["hasExtractedLicensingInfos"][0]["licenseId"]
    );
}
