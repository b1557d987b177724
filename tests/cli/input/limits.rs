//! Files that are parsed whole, at their limits. `bench/limits.py` checks what they cost.

use super::{found, skipped, summary};
use crate::pack::{gzip, tar};
use crate::sandbox::{Report, Sandbox};

/// Every entry gets a copy of the index's address, and so counts as a hundred.
fn heavy_requirements(entries: usize) -> String {
    let index = format!("-i https://registry.example.com/{}\n", "a".repeat(100 << 10));
    index + &(0..entries).map(|number| format!("p{number}==1\n")).collect::<String>()
}

/// The path and message of each `lockfile-invalid`.
fn refusals(report: &Report) -> Vec<String> {
    let rows = summary(report, "violations", &["rule", "path", "message"]);
    rows.iter().filter_map(|row| Some(row.strip_prefix("lockfile-invalid ")?.into())).collect()
}

fn assert_refused(report: &Report, path: &str, limit: &str) {
    let refusals = refusals(report);
    assert!(
        matches!(&refusals[..], [only] if only.starts_with(path) && only.contains(limit)),
        "{path}: {refusals:?}"
    );
    assert_eq!(report.code, 1);
}

#[test]
fn deep_or_swelling_lockfiles_are_refused_with_their_limit() {
    let aliases = (1..30).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9)));
    let aliases = format!("lockfileVersion: '9.0'\na0: &a0 x\n{}", aliases.collect::<String>());
    for (name, text, limit) in [
        ("package-lock.json", "[".repeat(100_000), "256 levels"),
        ("pnpm-lock.yaml", "- ".repeat(100_000), "256 levels"),
        ("pnpm-lock.yaml", aliases, "64 MiB"),
        ("pnpm-lock.yaml", ",".repeat(2_000_001), "2 million of the marks `,`, `[` and `{`"),
        ("Cargo.lock", ".".repeat(2_000_001), "2 million of the marks `.`, `[` and `{`"),
        ("Cargo.lock", "=".repeat(10_000_002), "10 million punctuation marks"),
        ("yarn.lock", "=".repeat(15_000_002), "15 million punctuation marks"),
        ("requirements.txt", heavy_requirements(2600), "250000 entries"),
    ] {
        let report = Sandbox::with(&[(name, &text)]).audit(&[]);
        assert_refused(&report, name, limit);
        assert!(report.rows("packages").is_empty(), "{name}");
    }
}

#[test]
fn only_the_lockfiles_in_one_archive_share_a_limit() {
    let (first, second) = (heavy_requirements(10), heavy_requirements(2491));
    let members =
        [("a/requirements.txt", first.as_bytes()), ("b/requirements.txt", second.as_bytes())];
    let sandbox = Sandbox::new();
    sandbox.write("both.tgz", gzip(&tar(&members))).write("requirements.txt", "q==1\n");
    let report = sandbox.audit(&[]);
    assert_refused(&report, "both.tgz!/b/requirements.txt", "with the others in its archive");
    assert_eq!(report.rows("packages").len(), 11);
}

#[test]
fn an_sbom_with_too_many_components_is_refused() {
    let text =
        format!(r#"{{"bomFormat": "CycloneDX", "components": [{}]}}"#, "{},".repeat(250_001));
    let report = Sandbox::with(&[("bom.json", &text)]).audit(&["bom.json"]);
    assert_refused(&report, "bom.json", "250000 entries");
}

#[test]
fn too_many_lines_to_parse_leave_the_audit_incomplete() {
    let lines = "\n".repeat(5_000_001);
    let sandbox = Sandbox::with(&[("yarn.lock", &lines), ("a.c", super::MIT)]);
    let run = sandbox.run(&["audit", "--format", "json"]);
    assert!(run.stderr.contains("yarn.lock") && run.stderr.contains("5 million lines"));
    let report = Report::from(run);
    assert_eq!((report.code, found(&report)), (2, vec!["a.c MIT".into()]));

    let packed = gzip(&tar(&[("yarn.lock", lines.as_bytes())]));
    let report = Sandbox::new().write("a.tgz", packed).audit(&[]);
    assert_eq!(skipped(&report), ["a.tgz unread-archive"]);
}

#[test]
fn large_toml_is_read_up_to_its_first_fault() {
    let entry = |name: &str| format!("[[package]]\nname = '{name}'\nversion = '1.0.0'\n");
    let padding = format!("# {}\n", "-".repeat(1 << 20));
    let text = format!("version = 4\n{padding}{}{}=\n{}", entry("a"), entry("b"), entry("c"));
    let report = Sandbox::with(&[("Cargo.lock", &text)]).audit(&[]);
    assert_eq!(report.column("packages", "name"), ["a"]);
    assert!(
        summary(&report, "violations", &["rule", "line"]).contains(&"lockfile-invalid 9".into())
    );
}
