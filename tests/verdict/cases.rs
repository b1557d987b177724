//! Runs the cases in `tests/fixtures/verdict`, each in a tree of its own.
//!
//! A case starts at a line `== TITLE => VIOLATIONS`. VIOLATIONS is `nothing`, or all that are raised, parted by `; `,
//! each as `SEVERITY RULE LICENCE`. The exit code must be 1 with an error among them, and 0 without.
//! These lines may follow:
//!
//! - `dependency: LICENCE` puts the files into the npm package `widget`, which declares that licence, or `none`.
//! - `package: LICENCE` is what the only package must come to.
//! - `findings: LICENCE; LICENCE` are all findings outside manifests, in order, each with ` of COMPONENT` if it has one.
//! - `says: WORDS` must stand in a violation's message.
//!
//! Then each file starts at a line `-- PATH --`. `{{ID}}` stands for the whole text of that licence.

use serde_json::{Value, json};

use crate::sandbox::{Report, Sandbox, license_text};

pub fn with_license_texts(text: &str) -> String {
    let mut parts = text.split("{{");
    let start = parts.next().unwrap().to_owned();
    parts
        .map(|part| part.split_once("}}").unwrap())
        .fold(start, |text, (id, rest)| text + license_text(id) + rest)
}

/// Installs the npm package `widget`, and returns its folder.
pub fn install_widget(sandbox: &Sandbox, license: &str) -> &'static str {
    let mut manifest = json!({"name": "widget", "version": "1.0.0"});
    if license != "none" {
        manifest["license"] = license.into();
    }
    sandbox.write("node_modules/widget/package.json", format!("{manifest:#}"));
    "node_modules/widget/"
}

/// `SEVERITY RULE LICENCE` of each row of a list of violations, sorted.
pub fn described(report: &Report, list: &str) -> Vec<String> {
    let describe = |row: &Value| {
        let fields = ["severity", "rule", "license"].map(|field| row[field].as_str());
        fields.into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    let mut rows: Vec<_> = report.rows(list).iter().map(describe).collect();
    rows.sort();
    rows
}

fn findings(report: &Report) -> String {
    let rows = report.rows("findings").iter().filter(|row| row["kind"] != "manifest");
    let describe = |row: &Value| {
        let fields = ["license", "component"].map(|field| row[field].as_str());
        fields.into_iter().flatten().collect::<Vec<_>>().join(" of ")
    };
    rows.map(describe).collect::<Vec<_>>().join("; ")
}

/// What is wrong with the result of one case.
fn faults(violations: &str, body: &str) -> Vec<String> {
    let body = format!("\n{body}");
    let mut parts = body.split("\n-- ");
    let lines = parts.next().unwrap().lines().filter(|line| !line.is_empty());
    let (dependency, expectations): (Vec<_>, Vec<_>) =
        lines.map(|line| line.split_once(": ").unwrap()).partition(|(key, _)| *key == "dependency");
    let sandbox = Sandbox::new();
    let folder = dependency.first().map_or("", |(_, license)| install_widget(&sandbox, license));
    for (path, text) in parts.map(|file| file.split_once(" --\n").unwrap()) {
        sandbox.write(format!("{folder}{path}"), with_license_texts(text) + "\n");
    }
    let report = sandbox.audit(&[]);

    let mut faults = Vec::new();
    let mut expected: Vec<_> = violations.split("; ").filter(|it| *it != "nothing").collect();
    expected.sort();
    let code = i32::from(expected.iter().any(|it| it.starts_with("error ")));
    let raised = described(&report, "violations");
    if report.code != code || raised != expected {
        faults.push(format!("expected {expected:?}, exited {} with {raised:?}", report.code));
    }
    for (key, expected) in expectations {
        let found = match key {
            "package" => report.column("packages", "license").join("; "),
            "findings" => findings(&report),
            "says" => report.column("violations", "message").join("; "),
            _ => panic!("unknown key `{key}`"),
        };
        if !(found == expected || key == "says" && found.contains(expected)) {
            faults.push(format!("expected `{key}: {expected}`, found `{found}`"));
        }
    }
    faults
}

pub fn check(fixture: &str) {
    let fixture = format!("\n{}", fixture.trim_end());
    let cases: Vec<_> = fixture.split("\n== ").skip(1).collect();
    assert!(!cases.is_empty());
    let mut wrong = Vec::new();
    for case in cases {
        let (heading, body) = case.split_once('\n').unwrap();
        let (title, violations) = heading.split_once(" => ").unwrap();
        wrong.extend(faults(violations, body).iter().map(|fault| format!("{title}: {fault}")));
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
