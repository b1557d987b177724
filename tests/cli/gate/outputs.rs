//! What a run writes costs the user nothing that they had.

use super::{dependency, install, project, tag};
use crate::sandbox::{Sandbox, license_text};

const FORMATS: [(&str, &str); 12] = [
    ("cyclonedx", "sbom.json"),
    ("spdx", "spdx.json"),
    ("spdx3", "spdx3.json"),
    ("notices", "NOTICES.txt"),
    ("notices-markdown", "NOTICES.md"),
    ("notices-html", "NOTICES.html"),
    ("html", "review.html"),
    ("markdown", "summary.md"),
    ("json", "report.json"),
    ("csv", "report.csv"),
    ("sarif", "report.sarif"),
    ("gitlab", "quality.json"),
];

fn with_reports() -> Sandbox {
    let sandbox = project("extends: default", &[("a.c", "SSPL-1.0")]);
    install(&sandbox, &[dependency("pad", "1.0.0", "GPL-3.0-only")]);
    sandbox.write("node_modules/pad/COPYING", license_text("GPL-3.0-only"));
    let flags = FORMATS.map(|(format, file)| format!("--report={format}={file}"));
    let arguments: Vec<_> = ["audit"].into_iter().chain(flags.iter().map(String::as_str)).collect();
    assert_eq!(sandbox.run(&arguments).code, 1);
    sandbox
}

#[test]
fn reports_raise_nothing_on_the_next_run() {
    let sandbox = with_reports();
    sandbox.write("NOTICES.txt", sandbox.read("NOTICES.txt").replace('\n', "\r\n"));
    let report = sandbox.audit(&[]);
    assert_eq!(report.column("violations", "path"), ["a.c", "package-lock.json"]);
    let skipped = report.column("skipped", "path");
    FORMATS.iter().for_each(|(_, file)| assert!(skipped.contains(file), "{file}"));
}

#[test]
fn an_edited_report_or_a_dependencys_is_read_like_any_file() {
    let sandbox = with_reports();
    let notices = sandbox.read("NOTICES.txt");
    sandbox.write("third_party/kit/NOTICES.txt", &notices);
    sandbox.write("NOTICES.txt", notices.replacen("\n", &format!("\n{}", tag("BUSL-1.1")), 1));
    sandbox.write("sbom.json", sandbox.read("sbom.json") + &tag("BUSL-1.1"));
    let report = sandbox.audit(&[]);
    for file in ["NOTICES.txt", "sbom.json", "third_party/kit/NOTICES.txt"] {
        assert!(report.column("violations", "path").contains(&file), "{file}");
    }
}

#[test]
fn a_report_never_replaces_a_lockfile_a_manifest_or_a_setting() {
    let sandbox = with_reports();
    assert_eq!(sandbox.run(&["baseline", "known.json"]).code, 0);
    for file in ["package-lock.json", "package.json", "node_modules/pad/package.json", "known.json"]
    {
        let before = sandbox.read(file);
        let run = sandbox.run(&["audit", "--format", "json", "--output", file]);
        assert_eq!((run.code, sandbox.read(file)), (2, before), "{file}");
    }
}

#[test]
fn a_mistyped_path_replaces_no_document() {
    let sandbox = with_reports();
    for (paths, format, file) in
        [(&["absent"][..], "html", "review.html"), (&["absent", "a.c"], "cyclonedx", "sbom.json")]
    {
        let before = sandbox.read(file);
        let run = sandbox.run(&[&["audit", "--format", format, "--output", file], paths].concat());
        assert_eq!((run.code, sandbox.read(file)), (2, before), "{file}");
        assert!(run.stderr.contains(&format!("{file} was left as it is")));
    }
}

/// The run is killed by the limit on file size in the middle of writing.
#[cfg(target_os = "linux")]
#[test]
fn a_run_that_is_killed_leaves_no_draft() {
    let sandbox = project("extends: default", &[("a.c", "MIT")]);
    let script = "ulimit -c 0; ulimit -f 1; exec \"$0\" audit --format html --output a.html";
    let mut shell = std::process::Command::new("sh");
    let status = shell
        .args(["-c", script, env!("CARGO_BIN_EXE_licit")])
        .current_dir(sandbox.tree())
        .status();
    assert_eq!(status.unwrap().code(), None);
    assert_eq!(std::fs::read_dir(sandbox.tree()).unwrap().count(), 2);
}

#[test]
fn audited_text_holds_no_command_or_control_character_in_any_format() {
    let lock = r###"{"lockfileVersion": 3, "packages": {"node_modules/a":
        {"name": "##teamcity[x]\u009b2J\u202e", "version": "1.0.0", "license": "GPL-3.0-only"}}}"###;
    let sandbox = Sandbox::with(&[("package-lock.json", lock)]);
    for format in FORMATS.map(|(format, _)| format).into_iter().chain(["table", "github"]) {
        let output = sandbox.run(&["audit", "--format", format]).stdout;
        assert!(output.contains("teamcity"), "{format}");
        assert!(
            !output.contains("##teamcity[") && !output.contains(['\u{9b}', '\u{202e}']),
            "{format}"
        );
    }
    assert_eq!(sandbox.audit(&[]).column("packages", "name"), ["##teamcity[x]\u{9b}2J\u{202e}"]);
}

#[test]
fn a_report_does_not_replace_a_file_that_a_lockfile_includes() {
    let sandbox = Sandbox::with(&[
        ("requirements.txt", "-r deps/base.txt\n"),
        ("deps/base.txt", "dice==1\n"),
    ]);
    assert_eq!(sandbox.run(&["audit", "--report", "csv=deps/base.txt"]).code, 2);
    assert_eq!(sandbox.read("deps/base.txt"), "dice==1\n");
}
