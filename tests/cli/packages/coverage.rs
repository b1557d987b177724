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
    let sandbox = Sandbox::with(&[("pubspec.yaml", "name: a\n"), ("pubspec.lock", "packages:\n")]);
    assert_eq!(raised(&sandbox.audit(&[])), ["not-covered pubspec.lock:1"]);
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
