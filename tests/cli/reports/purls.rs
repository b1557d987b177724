//! npm's and Go's purls keep their capitals, and what was recorded without them still holds.

use serde_json::json;

use super::document;
use crate::sandbox::Sandbox;

fn with_packages(names: &[&str]) -> Sandbox {
    let entry = |name: &&str| {
        (
            format!("node_modules/{name}"),
            json!({"version": "1.0.0", "license": "SSPL-1.0", "inBundle": true}),
        )
    };
    let lock = json!({"lockfileVersion": 3, "packages": serde_json::Map::from_iter(names.iter().map(entry))});
    Sandbox::with(&[("package-lock.json", &lock.to_string())])
}

#[test]
fn a_waiver_matches_as_spelt_or_in_lower_case() {
    let left = |waived: &str| {
        let sandbox = with_packages(&["CSVKit", "csvkit"]);
        let waiver =
            format!("{{package: 'pkg:npm/{waived}', rule: license-denied, reason: Approved.}}");
        sandbox.write("policy.yaml", format!("licit: 1\nextends: default\nwaivers: [{waiver}]\n"));
        sandbox.audit(&[]).column("violations", "package").join(" ")
    };
    assert_eq!([left("csvkit"), left("CSVKit")], ["", "pkg:npm/csvkit@1.0.0"]);
}

#[test]
fn a_baseline_without_capitals_still_covers() {
    let sandbox = with_packages(&["@Ada/CSVKit"]);
    sandbox.write(
        "go.mod",
        "module example.com/shop\n\ngo 1.22\n\nrequire example.com/Ada/Toml v1.3.2\n",
    );
    sandbox.write("go.sum", "");
    sandbox.run(&["baseline", "known.json"]);
    let known = sandbox.read("known.json");
    assert!(
        known.contains("pkg:npm/%40Ada/CSVKit@1.0.0") && known.contains("example.com/Ada/Toml@"),
        "{known}"
    );
    sandbox.write("known.json", known.replace("CSVKit", "csvkit").replace("/Ada/", "/ada/"));
    assert_eq!(sandbox.audit(&["--baseline", "known.json"]).rules(), [""; 0]);
}

#[test]
fn a_fingerprint_is_that_of_the_purl_without_capitals() {
    let [mixed, lower] =
        ["CSVKit", "csvkit"].map(|name| document(&with_packages(&[name]), "gitlab", &[]));
    assert!(
        mixed[0]["fingerprint"].is_string() && mixed[0]["fingerprint"] == lower[0]["fingerprint"]
    );
}
