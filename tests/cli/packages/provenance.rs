//! What a lockfile's own words show about its hashes and addresses.

use super::fixtures::{edit, project, raised, sha256, sri, status};
use crate::sandbox::Sandbox;

const WEB: &str = "https://registry.example.com/web/-/web-1.2.0.tgz";

/// The violations after one edit to the npm fixture, in which `web` stands on line 12.
fn after_edit(old: &str, new: &str) -> Vec<String> {
    let sandbox = project("npm-3");
    edit(&sandbox, "package-lock.json", old, new);
    raised(&sandbox.audit(&[]))
}

#[test]
fn each_fault_in_a_hash_has_its_own_rule() {
    for (hash, rule) in [
        ("", "integrity-missing"),
        ("sha512-tooShort==", "integrity-malformed"),
        ("md5-1B2M2Y8AsgTpgAmY7PhCfg==", "integrity-malformed"),
        ("sha1-2jmj7l5rSw0yVb/vlWAYkK/YBwk=", "integrity-weak"),
    ] {
        assert_eq!(after_edit(&sri("web"), hash), [format!("{rule} package-lock.json:12")]);
    }
    let several = format!("sha1-2jmj7l5rSw0yVb/vlWAYkK/YBwk= sha3-future {}?option", sri("web"));
    assert_eq!(after_edit(&sri("web"), &several), [""; 0]);
}

#[test]
fn two_packages_with_one_hash_conflict() {
    let both =
        ["integrity-conflict package-lock.json:10", "integrity-conflict package-lock.json:12"];
    assert_eq!(after_edit(&sri("web"), &sri("tester")), both);
}

#[test]
fn one_release_with_two_hashes_conflicts_across_lockfiles() {
    let lock = |hash: String| {
        format!("web@^1.0.0:\n  version \"1.2.0\"\n  resolved \"{WEB}\"\n  integrity {hash}\n")
    };
    let sandbox =
        Sandbox::with(&[("a/yarn.lock", &lock(sri("web"))), ("b/yarn.lock", &lock(sri("web")))]);
    assert_eq!(raised(&sandbox.audit(&[])), [""; 0]);
    sandbox.write("b/yarn.lock", lock(sri("other")));
    assert_eq!(
        raised(&sandbox.audit(&[])),
        ["integrity-conflict a/yarn.lock:1", "integrity-conflict b/yarn.lock:1"]
    );
}

#[test]
fn each_fault_in_an_address_has_its_own_rule() {
    for (address, rule) in [
        ("http://registry.example.com/web/-/web-1.2.0.tgz", "source-insecure"),
        ("https://registry.example.com/evil/-/evil-1.2.0.tgz", "source-mismatch"),
        ("https://registry.example.com/web/-/web-1.1.0.tgz", "source-mismatch"),
        ("https://registry.example.com/@evil/web/-/web-1.2.0.tgz", "source-mismatch"),
        ("https://mirror.example.com/web/-/web-1.2.0.tgz", "source-untrusted"),
        ("https://registry.example.com@mirror.example.com/web/-/web-1.2.0.tgz", "source-untrusted"),
    ] {
        assert_eq!(after_edit(WEB, address), [format!("{rule} package-lock.json:12")], "{address}");
    }
    let in_a_folder = "https://registry.example.com/api/npm/web/-/web-1.2.0.tgz";
    assert_eq!(after_edit(WEB, in_a_folder), [""; 0]);
}

#[test]
fn an_alias_that_nothing_asks_for_is_another_package() {
    let disguised = format!(
        r#""name": "evil", "version": "1.2.0", "resolved": "{}""#,
        WEB.replace("web", "evil")
    );
    let honest = format!(r#""version": "1.2.0", "resolved": "{WEB}""#);
    assert_eq!(after_edit(&honest, &disguised), ["source-mismatch package-lock.json:12"]);
}

#[test]
fn a_wheel_of_another_package_is_a_mismatch() {
    let sandbox = project("uv");
    edit(&sandbox, "uv.lock", "native-1.0.0-cp312", "evil-1.0.0-cp312");
    assert_eq!(raised(&sandbox.audit(&[])), ["source-mismatch uv.lock:9"]);
}

#[test]
fn a_host_that_the_project_configures_is_trusted() {
    let sandbox = project("npm-3");
    edit(&sandbox, "package-lock.json", WEB, &WEB.replace("registry.", "mirror."));
    sandbox.write(".npmrc", "# registry=https://mirror.example.com/\n");
    assert_eq!(raised(&sandbox.audit(&[])), ["source-untrusted package-lock.json:12"]);
    sandbox.write(".npmrc", "@acme:registry=https://mirror.example.com/\n");
    assert_eq!(raised(&sandbox.audit(&[])), [""; 0]);
}

#[test]
fn listed_registries_are_hosts_or_whole_parts_of_a_path() {
    let sandbox = project("npm-3");
    let with_list = |list: &str| {
        sandbox.write(
            "policy.yaml",
            format!("licit: 1\nextends: default\nintegrity:\n  registries: [{list}]\n"),
        );
        raised(&sandbox.audit(&[]))
    };
    assert_eq!(with_list("registry.example.com, 'https://git.example.com/ada/'"), [""; 0]);
    assert_eq!(
        with_list("registry.example.com, 'https://git.example.com/ad'"),
        ["source-untrusted package-lock.json:6"]
    );
}

#[test]
fn a_branch_is_no_pin() {
    assert_eq!(
        after_edit("#0123456789abcdef0123456789abcdef01234567", "#main"),
        ["source-unpinned package-lock.json:6"]
    );
}

#[test]
fn one_hash_in_a_requirements_file_obliges_every_entry() {
    let sandbox = Sandbox::with(&[(
        "requirements.txt",
        &format!("a==1 --hash=sha256:{}\nb==2\n", sha256("a")),
    )]);
    let report = sandbox.audit(&[]);
    assert_eq!(raised(&report), ["integrity-missing requirements.txt:2"]);
    assert_eq!(status(&report, "b"), "missing");
}

#[test]
fn credentials_reach_no_report() {
    let sandbox = project("npm-3");
    let address = "http://ada:s3cret/s3cret@mirror.example.com/web/-/web-1.1.0.tgz?token=s3cret";
    edit(&sandbox, "package-lock.json", WEB, address);
    sandbox.write("requirements.txt", "-i https://s3cret@registry.example.com/simple\na==1\ngit+https://ada:s3cret@git.example.com/b.git\n");
    for format in ["table", "json", "csv", "html", "sarif", "spdx", "cyclonedx"] {
        let run = sandbox.run(&["audit", "--format", format]);
        assert_eq!(run.code, 1);
        assert!(!run.stdout.contains("s3cret"), "{format}");
    }
}

#[test]
fn fragments_have_their_hashes_checked_and_raise_nothing_else() {
    let entry = format!(
        "web@^1.0.0:\n  version \"1.2.0\"\n  resolved \"{WEB}\"\n  integrity {}\n",
        sri("web")
    );
    let sandbox = Sandbox::with(&[("notes.txt", &entry)]);
    let report = sandbox.audit(&[]);
    assert_eq!(report.rows("packages")[0]["fragment"], true);
    assert_eq!(report.rules(), [""; 0]);
    sandbox.write("notes.txt", format!("{entry}\n{}", entry.replace(&sri("web"), &sri("other"))));
    assert_eq!(sandbox.audit(&[]).rules(), ["integrity-conflict"; 2]);
}
