//! What is read from each lockfile format.

use super::fixtures::{edit, files, project, raised};
use crate::sandbox::{Report, Sandbox};

/// Each fixture, with its lockfile.
const FORMATS: [(&str, &str); 19] = [
    ("npm-3", "package-lock.json"),
    ("npm-1", "npm-shrinkwrap.json"),
    ("yarn-1", "yarn.lock"),
    ("yarn-berry", "yarn.lock"),
    ("pnpm-9", "pnpm-lock.yaml"),
    ("pnpm-5", "pnpm-lock.yaml"),
    ("bun", "bun.lock"),
    ("cargo", "Cargo.lock"),
    ("cargo-1", "Cargo.lock"),
    ("go", "go.mod"),
    ("pip", "requirements.txt"),
    ("uv", "uv.lock"),
    ("poetry", "poetry.lock"),
    ("pylock", "pylock.toml"),
    ("pipfile", "Pipfile.lock"),
    ("composer", "composer.lock"),
    ("gem", "Gemfile.lock"),
    ("nuget", "packages.lock.json"),
    ("gradle", "app/gradle.lockfile"),
];

fn summary(report: &Report) -> String {
    let rows = report.rows("packages").iter().map(|row| {
        let fields = [
            &row["purl"],
            &row["scope"],
            &row["integrity"]["status"],
            &row["license"],
            &row["source"],
        ];
        let fields = fields.iter().filter_map(|field| field.as_str()).collect::<Vec<_>>().join(" ");
        format!("{}:{} {fields}", row["path"].as_str().unwrap(), row["line"])
    });
    rows.chain(raised(report)).map(|line| line + "\n").collect()
}

#[test]
fn each_entry_has_its_line_purl_scope_status_and_source() {
    let all = FORMATS.map(|(name, _)| format!("# {name}\n{}", summary(&project(name).audit(&[]))));
    insta::assert_snapshot!(all.join("\n"));
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_change_nothing() {
    for (name, _) in FORMATS {
        let windows = Sandbox::new();
        for (path, text) in files(name) {
            windows.write(path, format!("\u{feff}{}", text.replace('\n', "\r\n")));
        }
        assert_eq!(summary(&windows.audit(&[])), summary(&project(name).audit(&[])), "{name}");
    }
}

#[test]
fn a_merge_conflict_is_invalid_and_what_can_be_read_is_reported() {
    for (name, lockfile) in FORMATS {
        let sandbox = project(name);
        let whole = sandbox.audit(&[]).rows("packages").len();
        sandbox.write(lockfile, sandbox.read(lockfile) + "<<<<<<< HEAD\n=======\n");
        let report = sandbox.audit(&[]);
        assert!(report.rules().contains(&"lockfile-invalid"), "{name}");
        assert!(report.rows("packages").len() + 1 >= whole, "{name}");
        assert_eq!(report.code, 1, "{name}");
    }
}

#[test]
fn an_unknown_format_version_is_invalid() {
    for (name, lockfile, old, new, line) in [
        ("npm-3", "package-lock.json", ": 3", ": 99", 2),
        ("yarn-berry", "yarn.lock", "version: 8", "version: 99", 2),
        ("pnpm-5", "pnpm-lock.yaml", "5.4", "99.0", 1),
        ("cargo", "Cargo.lock", "version = 4", "version = 99", 1),
        ("uv", "uv.lock", "version = 1\n", "version = 99\n", 1),
    ] {
        let sandbox = project(name);
        edit(&sandbox, lockfile, old, new);
        assert_eq!(raised(&sandbox.audit(&[])), [format!("lockfile-invalid {lockfile}:{line}")]);
    }
}

#[test]
fn a_damaged_lockfile_never_ends_the_audit() {
    const PIECES: [&str; 12] = ["@", "é", "\"", "/", "..", ":", "\n", "#", "(", " ", "://", "-"];
    let mut random = fastrand::Rng::with_seed(4);
    let sandbox = Sandbox::new();
    for (name, _) in FORMATS {
        let files = files(name);
        for round in 0..25 {
            for (path, text) in &files {
                let mut text = text.clone();
                for _ in 0..3 {
                    let start = text.floor_char_boundary(random.usize(..=text.len()));
                    let end = text.floor_char_boundary(start + random.usize(..12));
                    text.replace_range(start..end, PIECES[random.usize(..PIECES.len())]);
                }
                sandbox.write(format!("{name}-{round}/{path}"), text);
            }
        }
    }
    let report = sandbox.audit(&["--jobs", "1"]);
    assert_eq!(report.code, 1);
    assert_eq!(report.json, sandbox.audit(&["--jobs", "4"]).json);
}

#[test]
fn a_lockfile_given_alone_is_read_with_its_manifest() {
    for (name, lockfile) in [("yarn-1", "yarn.lock"), ("go", "go.mod")] {
        let sandbox = project(name);
        let (alone, whole) = (sandbox.audit(&[lockfile]), sandbox.audit(&[]));
        assert_eq!(alone.column("packages", "scope"), whole.column("packages", "scope"));
        assert_eq!(raised(&alone), raised(&whole));
    }
}

#[test]
fn why_shows_a_chain_through_each_dependent() {
    let sandbox = project("npm-3");
    let chains = "@acme/util@2.0.0 (runtime, package-lock.json:5)\n  tester@3.1.0 > @acme/util@2.0.0\n  web@1.2.0 > @acme/util@2.0.0\n";
    for spelling in ["@acme/util@2.0.0", "pkg:npm/%40acme/util@2.0.0"] {
        assert_eq!(sandbox.run(&["why", spelling]).stdout, chains);
    }
    assert!(sandbox.run(&["why", "web"]).stdout.contains("asks for it directly"));
    let misspelt = sandbox.run(&["why", "testre"]);
    assert_eq!(misspelt.code, 2);
    assert!(misspelt.stderr.contains("tester@3.1.0"), "{}", misspelt.stderr);
}

#[test]
fn why_follows_the_edges_of_every_format_that_has_them() {
    for (name, wanted, chain) in [
        ("yarn-1", "@acme/util", "web@1.2.0 > @acme/util@2.0.0"),
        ("yarn-berry", "@acme/util", "web@1.2.0 > @acme/util@2.0.0"),
        ("pnpm-9", "@acme/util", "web@1.2.0 > @acme/util@2.0.0"),
        ("bun", "@acme/util", "tester@3.1.0 > @acme/util@3.0.0"),
        ("pip", "util", "Web_Kit@1.2.0 > util@2.0"),
        ("uv", "debugger", "web-kit@1.2.0 > debugger@0.2"),
        ("poetry", "debugger", "web-kit@1.2.0 > debugger@0.2"),
        ("composer", "acme/util", "acme/web@v1.2.0 > acme/util@2.0.0"),
        ("gem", "native", "web@1.2.0 > native@1.0.0"),
        ("nuget", "acme.util", "Acme.Web@1.2.0 > Acme.Util@2.0.0"),
        ("go", "example.com/graph", "no lockfile records what needs it"),
    ] {
        let printed = project(name).run(&["why", wanted]).stdout;
        assert!(printed.contains(chain), "{name}: {printed}");
    }
}
