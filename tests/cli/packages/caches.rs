//! Hashes compared with real bytes, and licences read from caches.

use super::fixtures::{
    base64_256, base64_512, edit, gzip, package, package_json, project, raised, sha1, sha256,
    sha512, sri, status, tar, tgz, zip,
};
use crate::sandbox::{Report, Sandbox, license_text};

fn sharded(hex: &str) -> String {
    format!("{}/{}/{}", &hex[..2], &hex[2..4], &hex[4..])
}

/// Puts a tarball into npm's cache, and returns its integrity.
fn cache_in_npm(sandbox: &Sandbox, name: &str, version: &str) -> String {
    let tarball = tgz(&[("package/package.json", &package_json(name, version, "ISC"))]);
    let cache = sandbox.home().join(".npm/_cacache");
    let key = format!(
        "make-fetch-happen:request-cache:https://registry.example.com/{name}/-/{name}-{version}.tgz"
    );
    let record = serde_json::json!({"key": key, "integrity": sri(&tarball)}).to_string();
    sandbox.write(
        cache.join("index-v5").join(sharded(&sha256(&key))),
        format!("\n{}\t{record}", sha1(&record)),
    );
    sandbox.write(cache.join("content-v2/sha512").join(sharded(&sha512(&tarball))), &tarball);
    sri(tarball)
}

/// Checks that the fixture's made-up hash is a mismatch, and that the real one verifies.
fn check_both_ways(sandbox: &Sandbox, file: &str, name: &str, made_up: &str, real: &str) -> Report {
    let before = sandbox.audit(&[]);
    assert_eq!(status(&before, name), "mismatch");
    assert!(before.rules().contains(&"integrity-mismatch"));
    sandbox.write(file, sandbox.read(file).replace(made_up, real));
    let after = sandbox.audit(&[]);
    assert_eq!(status(&after, name), "verified");
    assert!(!after.rules().contains(&"integrity-mismatch"));
    after
}

#[test]
fn npms_index_exposes_a_swapped_hash_with_or_without_an_address() {
    for (name, version) in [("tester", "3.1.0"), ("native", "1.0.0")] {
        let sandbox = project("npm-3");
        let real = cache_in_npm(&sandbox, name, version);
        let report = check_both_ways(&sandbox, "package-lock.json", name, &sri(name), &real);
        assert_eq!(package(&report, name)["license"], "ISC");
        assert_eq!(report.rows("lockfiles")[0]["verified"], 1);
    }
}

#[test]
fn the_hash_of_another_cached_package_is_not_verified() {
    let sandbox = project("npm-3");
    edit(&sandbox, "package-lock.json", &sri("native"), &cache_in_npm(&sandbox, "evil", "1.0.0"));
    let report = sandbox.audit(&[]);
    assert_eq!(raised(&report), ["source-mismatch package-lock.json:7"]);
    assert_eq!(status(&report, "native"), "mismatch");
}

#[test]
fn an_installers_record_can_contradict_but_not_verify() {
    let sandbox = project("npm-3");
    sandbox.write("node_modules/.package-lock.json", sandbox.read("package-lock.json"));
    assert_eq!(status(&sandbox.audit(&[]), "web"), "recorded");
    edit(&sandbox, "package-lock.json", &sri("web"), &sri("other"));
    assert_eq!(raised(&sandbox.audit(&[])), ["integrity-mismatch package-lock.json:12"]);
}

#[test]
fn yarns_cache_is_found_by_its_variable_and_under_an_alias() {
    let sandbox = project("yarn-1");
    let tarball = tgz(&[("package/package.json", &package_json("@acme/util", "1.5.0", "ISC"))]);
    let cache = sandbox.home().join("elsewhere");
    let folder = format!("v6/npm-old-1.5.0-{}-integrity", sha1(&tarball));
    sandbox.write(cache.join(folder).join("node_modules/old/.yarn-tarball.tgz"), &tarball);
    edit(&sandbox, "yarn.lock", &sri("util1"), &sri(&tarball));
    let output =
        sandbox.command(&["audit", "--format", "json"]).env("YARN_CACHE_FOLDER", cache).output();
    let report = Report::from(crate::sandbox::Run::from(output.unwrap()));
    assert_eq!(report.rows("lockfiles")[0]["verified"], 1);
}

#[test]
fn berrys_zips_are_hashed_in_the_tree_and_in_the_global_cache() {
    let archive = zip(&[("node_modules/web/package.json", &package_json("web", "1.2.0", "ISC"))]);
    for in_tree in [true, false] {
        let sandbox = project("yarn-berry");
        match in_tree {
            true => sandbox.write(".yarn/cache/web-npm-1.2.0-0123456789-abcdef0123.zip", &archive),
            false => sandbox.write(
                sandbox.home().join(".yarn/berry/cache/web-npm-1.2.0-0123456789-10c0.zip"),
                &archive,
            ),
        };
        let report =
            check_both_ways(&sandbox, "yarn.lock", "web", &sha512("web"), &sha512(&archive));
        assert_eq!(package(&report, "web")["license"], "ISC");
    }
}

const PROBE_MANIFEST: &str =
    "[package]\nname = \"probe\"\nversion = \"1.0.0\"\nlicense = \"ISC\"\n";

#[test]
fn a_cached_crate_is_hashed_and_reported_without_the_machines_path() {
    let sandbox = project("cargo");
    let source = "// SPDX-License-Identifier: AGPL-3.0-only\n";
    let archive =
        tgz(&[("probe-1.0.0/Cargo.toml", PROBE_MANIFEST), ("probe-1.0.0/src/lib.rs", source)]);
    sandbox.write(
        sandbox.home().join(".cargo/registry/cache/registry.example.com-1/probe-1.0.0.crate"),
        &archive,
    );
    let report =
        check_both_ways(&sandbox, "Cargo.lock", "probe", &sha256("probe"), &sha256(&archive));
    let messages = report.column("violations", "message").join("\n");
    assert!(messages.contains(" probe-1.0.0.crate!/probe-1.0.0/src/lib.rs:1"), "{messages}");
    let explained = sandbox.run(&["explain", "probe-1.0.0.crate!/probe-1.0.0/src/lib.rs:1"]).stdout;
    assert!(
        explained.contains(source.trim_start_matches("// "))
            && explained.contains("Raises license-denied"),
        "{explained}"
    );
    assert_eq!(sandbox.run(&["explain", "probe-1.0.0.crate!/absent.rs:1"]).code, 2);
}

#[test]
fn vendored_crates_are_checked_file_by_file_and_are_not_verified_by_their_own_list() {
    let sandbox = project("cargo");
    let list = serde_json::json!({
        "package": sha256("probe"),
        "files": {"Cargo.toml": sha256(PROBE_MANIFEST), "src/lib.rs": sha256("fn a() {}"), "logo.png": sha256("\0")},
    });
    sandbox
        .write("vendor/probe/.cargo-checksum.json", list.to_string())
        .write("vendor/probe/Cargo.toml", PROBE_MANIFEST);
    sandbox.write("vendor/probe/src/lib.rs", "fn a() {}").write("vendor/probe/logo.png", "\0");
    let clean = sandbox.audit(&[]);
    assert_eq!((raised(&clean), status(&clean, "probe")), (vec![], "recorded"));

    sandbox
        .write("vendor/probe/src/lib.rs", "fn b() {}")
        .write("vendor/probe/build.rs", "fn main() {}");
    std::fs::remove_file(sandbox.tree().join("vendor/probe/logo.png")).unwrap();
    let changed = [".cargo-checksum.json", "build.rs", "src/lib.rs"]
        .map(|file| format!("vendor-modified vendor/probe/{file}:1"));
    assert_eq!(raised(&sandbox.audit(&[])), changed);
}

#[test]
fn a_go_module_is_hashed_as_a_zip_and_as_a_folder_and_vouches_for_its_vendored_copy() {
    let module = "example.com/Ada/greet";
    let files = [("LICENSE", license_text("ISC")), ("greet.go", "package greet\n")];
    let names = files.map(|(name, _)| format!("{module}@v1.2.0/{name}"));
    let list: String = names
        .iter()
        .zip(files)
        .map(|(name, (_, text))| format!("{}  {name}\n", sha256(text)))
        .collect();
    let sandbox = project("go");
    let cache = sandbox.home().join("go/pkg/mod");
    let archive = zip(&[(&names[1], files[1].1), (&names[0], files[0].1)]);
    sandbox.write(cache.join("cache/download/example.com/!ada/greet/@v/v1.2.0.zip"), archive);
    sandbox.write("vendor/modules.txt", format!("# {module} v1.2.0\n## explicit\n{module}\n"));
    for (name, text) in files {
        sandbox.write(cache.join("example.com/!ada/greet@v1.2.0").join(name), text);
        sandbox.write(format!("vendor/{module}/{name}"), text);
    }
    let report =
        check_both_ways(&sandbox, "go.sum", module, &base64_256("greet"), &base64_256(list));
    assert_eq!(package(&report, module)["license"], "ISC");

    sandbox.write(format!("vendor/{module}/greet.go"), "package other\n");
    assert_eq!(
        raised(&sandbox.audit(&[])),
        [format!("vendor-modified vendor/{module}/greet.go:1")]
    );
    sandbox.write(cache.join("example.com/!ada/greet@v1.2.0/greet.go"), "package other\n");
    assert_eq!(raised(&sandbox.audit(&[])), ["integrity-mismatch go.sum:2"]);
}

#[test]
fn wheels_are_hashed_in_the_tree_and_in_pips_cache() {
    let wheel = zip(&[
        (
            "web_kit-1.2.0.dist-info/METADATA",
            "Metadata-Version: 2.4\nName: web-kit\nVersion: 1.2.0\nLicense-Expression: ISC\n",
        ),
        ("web_kit-1.2.0.dist-info/WHEEL", "Tag: py3-none-any\n"),
    ]);
    for place in [
        "wheels/web_kit-1.2.0-py3-none-any.whl",
        "../home/.cache/pip/http-v2/a/b/c/d/e/abcde.body",
        "../home/.cache/pipenv/http-v2/a/b/c/d/e/abcde.body",
    ] {
        let sandbox = project("pylock");
        sandbox.write(place, &wheel);
        let report =
            check_both_ways(&sandbox, "pylock.toml", "web-kit", &sha256("web"), &sha256(&wheel));
        assert_eq!(package(&report, "web-kit")["license"], "ISC");
    }
}

#[test]
fn a_wheel_for_a_platform_that_the_lock_leaves_out_is_no_mismatch() {
    let sandbox = project("uv");
    let wheel = zip(&[(
        "native-1.0.0.dist-info/METADATA",
        "Metadata-Version: 2.4\nName: native\nVersion: 1.0.0\nLicense-Expression: ISC\n",
    )]);
    sandbox.write("wheels/native-1.0.0-cp312-cp312-linux_x86_64.whl", wheel);
    assert_eq!(status(&sandbox.audit(&[]), "native"), "recorded");
}

#[test]
fn a_gem_in_vendor_cache_is_hashed() {
    let sandbox = project("gem");
    let metadata = gzip(b"--- !ruby/object:Gem::Specification\nname: web\nlicenses:\n- ISC\n");
    let gem = tar(&[
        ("metadata.gz", &metadata),
        ("data.tar.gz", &tgz(&[("lib/web.rb", "module Web; end\n")])),
    ]);
    sandbox.write("vendor/cache/web-1.2.0.gem", &gem);
    let report = check_both_ways(&sandbox, "Gemfile.lock", "web", &sha256("web"), &sha256(&gem));
    assert_eq!(package(&report, "web")["license"], "ISC");
}

#[test]
fn a_nuget_package_is_hashed_without_its_signature() {
    let nuspec = r#"<package><metadata><id>Acme.Web</id><version>1.2.0</version><license type="expression">ISC</license></metadata></package>"#;
    let unsigned = zip(&[("Acme.Web.nuspec", nuspec)]);
    let signed = zip(&[("Acme.Web.nuspec", nuspec), (".signature.p7s", "signed by Ada")]);
    for archive in [&unsigned, &signed] {
        let sandbox = project("nuget");
        sandbox.write(
            sandbox.home().join(".nuget/packages/acme.web/1.2.0/acme.web.1.2.0.nupkg"),
            archive,
        );
        let report = check_both_ways(
            &sandbox,
            "packages.lock.json",
            "Acme.Web",
            &base64_512("web"),
            &base64_512(&unsigned),
        );
        assert_eq!(package(&report, "Acme.Web")["license"], "ISC");
    }
}

#[test]
fn a_jar_in_gradles_cache_is_hashed() {
    let sandbox = project("gradle");
    let jar = zip(&[("META-INF/LICENSE", license_text("ISC"))]);
    let folder = sandbox.home().join(".gradle/caches/modules-2/files-2.1/com.example/web/1.2.0");
    sandbox.write(folder.join(sha1(&jar)).join("web-1.2.0.jar"), &jar);
    let report = check_both_ways(
        &sandbox,
        "gradle/verification-metadata.xml",
        "com.example:web",
        &sha256("web"),
        &sha256(&jar),
    );
    assert_eq!(package(&report, "com.example:web")["license"], "ISC");
}

#[test]
fn a_name_cannot_lead_out_of_a_cache() {
    let sandbox =
        Sandbox::with(&[("go.mod", "module m\nrequire ../../../private v1\n"), ("go.sum", "")]);
    sandbox.write(sandbox.home().join("go/pkg/mod/cache/lock"), "");
    sandbox.write(sandbox.home().join("private@v1/a.go"), "// SPDX-License-Identifier: ISC\n");
    assert_eq!(sandbox.audit(&[]).column("packages", "license"), ["null"]);
}

#[test]
fn the_checksum_that_mix_noted_in_its_copy_is_compared() {
    let (inner, outer) = (sha256("inner"), sha256("outer"));
    let entry = format!(r#"{{:hex, :quill, "2.0.0", "{inner}", [:mix], [], "hexpm", "{outer}"}}"#);
    let metadata = r#"{<<"version">>,<<"2.0.0">>}. {<<"licenses">>,[<<"MIT">>]}."#;
    let sandbox = Sandbox::with(&[
        ("mix.exs", ""),
        ("mix.lock", &format!("%{{quill: {entry}}}")),
        ("deps/quill/hex_metadata.config", metadata),
    ]);
    for (noted, expected) in [(outer, "recorded"), (sha256("other"), "mismatch")] {
        let record =
            format!("t\0\0\0\x02inner_checksumm\0\0\0@{inner}outer_checksumm\0\0\0@{noted}");
        sandbox.write("deps/quill/.hex", record);
        assert_eq!(status(&sandbox.audit(&[]), "quill"), expected);
    }
}
