//! Exit codes, output files, and the commands other than `audit`.

use super::{dependency, install, project, tag};
use crate::sandbox::Sandbox;

fn failing() -> Sandbox {
    Sandbox::with(&[("a.c", &tag("GPL-3.0-only")), ("b.c", &tag("MPL-2.0"))])
}

#[test]
fn fail_on_changes_only_the_exit_code_and_2_wins() {
    let cases: [(&[_], _, _); 5] = [
        (&["b.c"], 0, "pass"),
        (&["b.c", "--fail-on", "warning"], 1, "pass"),
        (&["a.c"], 1, "fail"),
        (&["a.c", "--fail-on", "never"], 0, "fail"),
        (&["a.c", "absent", "--fail-on", "never"], 2, "incomplete"),
    ];
    for (arguments, code, verdict) in cases {
        let report = failing().audit(arguments);
        assert_eq!(
            (report.code, report.json["verdict"].as_str()),
            (code, Some(verdict)),
            "{arguments:?}"
        );
    }
}

#[test]
fn a_report_that_cannot_be_written_does_not_lose_the_others() {
    let sandbox = failing();
    let run = sandbox.run(&["audit", "--report", "csv=absent/a.csv", "--report", "json=a.json"]);
    assert_eq!((run.code, run.stderr.contains("absent/a.csv")), (2, true));
    assert!(run.stdout.contains("GPL-3.0-only") && sandbox.read("a.json").contains("GPL-3.0-only"));
}

#[test]
fn a_run_neither_audits_its_own_report_nor_replaces_its_input() {
    let sandbox = failing();
    let report =
        sandbox.write("old.txt", tag("SSPL-1.0")).audit(&["--report", "notices=./old.txt"]);
    assert_eq!(report.column("skipped", "reason"), ["report"]);
    assert_eq!(sandbox.run(&["audit", "a.c", "--output", "a.c"]).code, 2);
    assert_eq!(sandbox.read("a.c"), tag("GPL-3.0-only"));
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let sandbox = failing();
    let output = sandbox.command(&["audit"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(1), 0));
}

#[cfg(target_os = "linux")]
#[test]
fn devices_are_written_in_place_and_a_full_one_exits_2() {
    let sandbox = failing();
    assert_eq!(sandbox.audit(&["--output", "/dev/stdout"]).code, 1);
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    assert_eq!(
        sandbox.command(&["audit", "b.c"]).stdout(full).output().unwrap().status.code(),
        Some(2)
    );
}

#[test]
fn three_commands_lead_to_a_green_gate_that_notices_a_skipped_install() {
    let sandbox = Sandbox::new();
    install(
        &sandbox,
        &[dependency("fine", "1.0.0", "MIT"), dependency("old", "1.0.0", "GPL-3.0-only")],
    );
    let advice = sandbox.run(&["init", "--preset", "proprietary"]).stdout;
    insta::assert_snapshot!(format!("{advice}\n{}", sandbox.read("policy.yaml")));
    assert_eq!(sandbox.run(&["baseline", "known.json"]).code, 0);
    assert_eq!(sandbox.audit(&["--baseline", "known.json"]).code, 0);
    std::fs::remove_dir_all(sandbox.tree().join("node_modules")).unwrap();
    assert_eq!(sandbox.audit(&["--baseline", "known.json"]).code, 1);
}

#[test]
fn init_writes_a_usable_policy_from_each_preset_and_replaces_none_unasked() {
    let sandbox =
        Sandbox::with(&[("package.json", r#"{"name": "app", "license": "GPL-3.0-only"}"#)]);
    assert_eq!(sandbox.run(&["init"]).code, 0);
    assert_eq!(sandbox.run(&["init", "--preset", "saas"]).code, 2);
    assert!(sandbox.read("policy.yaml").contains("extends: copyleft"));
    for preset in ["default", "proprietary", "saas", "permissive", "copyleft"] {
        assert_eq!(sandbox.run(&["init", "--force", "--preset", preset]).code, 0);
        assert_eq!(sandbox.audit(&[]).code, 0, "{preset}");
    }
}

#[test]
fn explain_covers_licenses_rules_and_files() {
    let sandbox =
        project("extends: default\nproject: {license: GPL-2.0-only}", &[("a.c", "MPL-2.0")]);
    let explained = ["apache-2.0", "integrity-changed"]
        .map(|subject| sandbox.run(&["explain", subject]).stdout);
    insta::assert_snapshot!(explained.join("\n"));
    assert!(sandbox.run(&["explain", "a.c:1"]).stdout.contains("MPL-2.0"));
    let run = sandbox.run(&["explain", "licence-denied"]);
    assert_eq!((run.code, run.stderr.contains("`license-denied`")), (2, true));
}

#[test]
fn completions_and_manual_pages_name_the_flags() {
    for arguments in [["completions", "bash"], ["completions", "zsh"], ["man", "audit"]] {
        assert!(Sandbox::new().run(&arguments).stdout.contains("since"), "{arguments:?}");
    }
}

#[test]
fn a_skipped_install_fails_even_where_the_lockfile_states_the_licences() {
    let sandbox = Sandbox::new();
    install(&sandbox, &[dependency("fine", "1.0.0", "MIT")]);
    let lock = sandbox.read("package-lock.json").replace(r#""dev": false"#, r#""license": "MIT""#);
    assert_eq!(sandbox.write("package-lock.json", lock).run(&["init"]).code, 0);
    assert_eq!(sandbox.audit(&[]).code, 0);
    std::fs::remove_dir_all(sandbox.tree().join("node_modules")).unwrap();
    let report = sandbox.audit(&[]);
    assert_eq!((report.code, report.rules()), (1, vec!["license-unavailable"]));
    assert!(sandbox.audit(&["--policy", "default"]).rules().is_empty());
}
