//! Nothing that raises a licence error is decided as `allow`.

use super::{dependency, install, project};
use crate::sandbox::{Report, license_text};

/// The decisions on the packages, and on the findings in the file.
fn decisions<'a>(report: &'a Report, file: &str) -> (Vec<&'a str>, Vec<&'a str>) {
    let findings = report.rows("findings").iter().filter(|it| it["path"] == file);
    let findings = findings.map(|it| it["decision"].as_str().unwrap());
    (report.column("packages", "decision"), findings.collect())
}

#[test]
fn any_license_rule_that_is_an_error_blocks_its_finding_and_package() {
    let mit = license_text("MIT");
    let cases = [
        ("license-modified", format!("{mit}\nCommercial use is forbidden.\n")),
        ("license-reworded", mit.replace("shall be included", "may be included")),
        ("license-mismatch", license_text("Zlib").into()),
    ];
    for (rule, text) in cases {
        for (severity, expected) in [("error", "deny"), ("warning", "allow")] {
            let sandbox = project(&format!("extends: default\nrules: {{{rule}: {severity}}}"), &[]);
            install(
                &sandbox,
                &[dependency("clean", "1.0.0", "MIT"), dependency("odd", "1.0.0", "MIT")],
            );
            sandbox.write("node_modules/odd/LICENSE", &text).write("lib/LICENSE", &text);
            let report = sandbox.audit(&[]);
            assert!(report.rules().contains(&rule), "{rule}: {:?}", report.rules());
            let of_package = decisions(&report, "node_modules/odd/LICENSE");
            assert_eq!(of_package, (vec!["allow", expected], vec![expected]), "{rule}");
            let own = if rule == "license-mismatch" { "allow" } else { expected };
            assert_eq!(decisions(&report, "lib/LICENSE").1, [own], "{rule}");
        }
    }
}

#[test]
fn an_error_about_something_else_leaves_the_decision() {
    let sandbox = project("extends: default", &[]);
    install(&sandbox, &[dependency("plain", "1.0.0", "MIT")]);
    sandbox
        .write("package-lock.json", sandbox.read("package-lock.json").replace("https:", "http:"));
    let report = sandbox.audit(&[]);
    assert_eq!((report.code, report.column("packages", "decision")), (1, vec!["allow"]));
}

#[test]
fn a_vendored_component_is_blocked_by_an_error_at_its_file() {
    let sandbox = project("extends: default\nrules: {license-reworded: error}", &[]);
    let text = license_text("MIT").replace("shall be included", "may be included");
    sandbox
        .write("third_party/tinyhash/LICENSE", text)
        .write("third_party/tinyhash/a.c", "int a;\n");
    let report = sandbox.audit(&[]);
    assert_eq!(decisions(&report, "third_party/tinyhash/LICENSE"), (vec!["deny"], vec!["deny"]));
}
