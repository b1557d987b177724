//! What could not be audited is said, and what needs no audit is not.

use super::fixtures::{edit, project, raised};
use crate::sandbox::Sandbox;

#[test]
fn a_manifest_with_dependencies_and_no_lockfile_is_not_covered() {
    for (path, asking, quiet) in [
        ("package.json", r#"{"dependencies": {"a": "1"}}"#, r#"{"type": "module"}"#),
        ("Cargo.toml", "dependencies.a = \"1\"", "[dependencies]"),
        ("pyproject.toml", "project.dependencies = [\"a\"]", "[tool.black]"),
        ("composer.json", r#"{"require": {"a/b": "1"}}"#, r#"{"require": {"php": "8"}}"#),
        ("Gemfile", "gem \"a\"", "ruby \"3.3\""),
        ("A.csproj", "<PackageReference Include=\"A\" />", "<Project />"),
        ("requirements.txt", "a>=1", "a==1"),
        ("go.mod", "require example.com/a v1.0.0", "module example.com/m"),
    ] {
        assert_eq!(
            raised(&Sandbox::with(&[(path, asking)]).audit(&[])),
            [format!("not-covered {path}:1")]
        );
        assert_eq!(raised(&Sandbox::with(&[(path, quiet)]).audit(&[])), [""; 0], "{path}");
    }
}

#[test]
fn an_unsupported_ecosystem_is_named_once() {
    let asking = "shards:\n  web:\n    git: https://git.example.com/web.git\n";
    let sandbox = Sandbox::with(&[("shard.yml", asking), ("shard.lock", asking)]);
    assert_eq!(raised(&sandbox.audit(&[])), ["not-covered shard.lock:1"]);
}

#[test]
fn a_corrupt_archive_in_the_tree_is_not_covered() {
    let sandbox = Sandbox::new();
    sandbox.write("broken.zip", b"PK\x03\x04\0\0\0");
    assert_eq!(raised(&sandbox.audit(&[])), ["not-covered broken.zip:1"]);
}

#[test]
fn a_document_called_requirements_is_no_lockfile() {
    let sandbox = Sandbox::with(&[(
        "requirements.txt",
        "The shop must open at nine.\nIt must close at five.\n",
    )]);
    assert_eq!(sandbox.audit(&[]).rules(), [""; 0]);
}

#[test]
fn a_dependency_that_the_lockfile_lacks_is_stale() {
    for (name, manifest, old, new, line) in [
        ("npm-3", "package.json", r#""web": "^1.0.0""#, r#""new": "^1.0.0""#, 3),
        ("npm-3", "package.json", r#""web": "^1.0.0""#, r#""web": "^2.0.0""#, 3),
        ("yarn-berry", "package.json", r#""web": "^1.0.0""#, r#""new": "^1.0.0""#, 3),
        ("pnpm-9", "packages/shared/package.json", "native", "new", 1),
        ("cargo", "Cargo.toml", "probe = \"1\"", "probe = \"2\"", 15),
        ("uv", "pyproject.toml", "Web_Kit", "new", 4),
        ("poetry", "pyproject.toml", "Web_Kit", "new", 4),
        ("pipfile", "Pipfile", "Web_Kit", "new", 2),
        ("composer", "composer.json", "acme/web", "acme/new", 1),
        ("gem", "Gemfile", "\"web\"", "\"new\"", 2),
        ("nuget", "Shop.csproj", "Acme.Web", "Acme.New", 2),
    ] {
        let sandbox = project(name);
        edit(&sandbox, manifest, old, new);
        assert_eq!(
            raised(&sandbox.audit(&[])),
            [format!("lockfile-stale {manifest}:{line}")],
            "{name}"
        );
    }
}

#[test]
fn a_package_is_unavailable_unless_it_is_a_member_or_its_lockfile_states_a_licence() {
    let report = project("cargo").audit(&[]);
    assert_eq!(report.rules(), ["license-unavailable"; 5]);
    assert!(report.column("violations", "package").contains(&"pkg:cargo/outside@0.1.0"));
    assert_eq!(project("composer").audit(&[]).rules(), [""; 0]);
}

const CONDITIONAL_WAIVER: &str = "licit: 1\nextends: default\nwaivers:\n\
    - {path: '**', rule: license-unavailable, conditional: true, reason: Other systems}\n";

#[test]
fn a_conditional_waiver_covers_only_what_some_systems_leave_out() {
    let uv =
        ("uv.lock", r#"{ name = "native" }"#, r#"{ name = "native", marker = "os_name == 'nt'" }"#);
    let poetry = ("poetry.lock", "optional = true", r#"markers = 'sys_platform == "win32"'"#);
    // A development dependency of a workspace has to be installed everywhere.
    let yarn = ("packages/shared/package.json", "devDependencies", "optionalDependencies");
    for (fixture, (path, old, new)) in [("uv", uv), ("poetry", poetry), ("yarn-1", yarn)] {
        let sandbox = project(fixture);
        let before = sandbox.write("policy.yaml", CONDITIONAL_WAIVER).audit(&[]);
        assert!(before.rows("waived").is_empty(), "{fixture}");
        assert!(!before.rules().contains(&"waiver-unused"), "{fixture}");
        edit(&sandbox, path, old, new);
        let report = sandbox.audit(&[]);
        let waived = report.column("waived", "package");
        assert!(matches!(waived[..], [purl] if purl.ends_with("/native@1.0.0")), "{waived:?}");
    }
}

#[test]
fn a_marker_on_every_requirement_excuses_none() {
    let exported = "web==1.0 ; python_version < '4'\nutil==2.0 ; python_version < '4'\n";
    let sandbox =
        Sandbox::with(&[("requirements.txt", exported), ("policy.yaml", CONDITIONAL_WAIVER)]);
    assert_eq!(sandbox.audit(&[]).rules(), ["license-unavailable"; 2]);
}

#[test]
fn init_asks_for_a_fetch_of_what_other_systems_need() {
    let requirements = "web==1.0\nconsole==2.0 ; sys_platform == 'win32'\n";
    let metadata = ".venv/lib/site-packages/web-1.0.dist-info/METADATA";
    let sandbox = Sandbox::with(&[
        ("requirements.txt", requirements),
        (metadata, "Metadata-Version: 2.4\nName: web\nVersion: 1.0\nLicense-Expression: MIT\n"),
    ]);
    assert!(sandbox.run(&["init"]).stdout.contains("Run `licit fetch`"));
    let report = sandbox.audit(&[]);
    assert_eq!(
        (report.code, report.column("violations", "package")),
        (0, vec!["pkg:pypi/console@2.0"])
    );
    assert!(report.column("violations", "remedy")[0].contains("licit fetch"));
}

#[test]
fn a_file_that_is_named_alone_says_what_lies_outside_the_audit() {
    let sandbox = project("pnpm-9");
    sandbox
        .write("policy.yaml", "licit: 1\nextends: default\nrules: {license-unavailable: error}\n");
    assert_eq!(sandbox.audit(&["pnpm-lock.yaml"]).code, 1);
    sandbox.write("node_modules/web/package.json", "{}");
    for (path, left_out) in
        [("pnpm-lock.yaml", "node_modules"), ("packages/shared", "pnpm-lock.yaml")]
    {
        let report = sandbox.audit(&[path]);
        assert_eq!((report.code, report.rules()), (0, vec!["not-covered"]));
        assert!(report.column("violations", "message")[0].contains(left_out), "{path}");
    }
}

#[test]
fn an_entry_with_an_empty_name_is_invalid() {
    let sandbox = project("cargo-1");
    let lock = sandbox.read("Cargo.lock");
    sandbox.write("Cargo.lock", format!("[[package]]\nname = ''\nversion = '1.0.0'\n{lock}"));
    assert_eq!(raised(&sandbox.audit(&[])), ["lockfile-invalid Cargo.lock:1"]);
}

#[test]
fn the_fetch_command_names_the_lockfile_if_a_shell_can_take_the_name() {
    let sandbox =
        Sandbox::with(&[("requirements-dev.txt", "a==1\n"), ("requirements;b.txt", "b==1\n")]);
    let report = sandbox.audit(&[]);
    let remedies = report.column("violations", "remedy");
    assert!(
        remedies[0].contains("-r requirements-dev.txt`") && remedies[1].contains("-r LOCKFILE`")
    );
}

#[test]
fn a_switch_in_the_policy_may_have_any_of_yamls_spellings() {
    let lock = r#"{"packages": [{"name": "acme/quill", "version": "2.0.0", "license": ["ISC"]}]}"#;
    let audit = |switch: &str| {
        let policy = format!("licit: 1\nextends: default\nrequire-files: {switch}\n");
        let sandbox = Sandbox::with(&[("composer.lock", lock), ("policy.yaml", &policy)]);
        let run = sandbox.run(&["audit", "--format", "json"]);
        (run.code, run.stdout.contains("license-unavailable"))
    };
    assert_eq!(["FALSE", "False"].map(audit), [(0, false); 2]);
    assert_eq!(["TRUE", "True"].map(audit), [(0, true); 2]);
    assert_eq!(audit("fALSE"), (2, false));
}
