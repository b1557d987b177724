//! Copies under waivers, baselines and `--since`.

use super::*;

fn two_origins() -> Sandbox {
    let sandbox =
        indexed(&[("COPYING", license_text("GPL-2.0-only")), ("ring.c", RING), ("wrap.js", WRAP)]);
    sandbox.write("src/queue.c", RING);
    sandbox
}

#[test]
fn a_waiver_covers_a_copy_and_is_unused_only_after_a_search() {
    let sandbox = two_origins();
    let waiver =
        "waivers: [{path: src/queue.c, rule: code-copied, reason: Its author wrote both.}]";
    sandbox.write("policy.yaml", format!("licit: 1\nextends: default\n{waiver}\n"));
    let report = traced(&sandbox, &[]);
    assert_eq!((report.rules(), report.column("waived", "rule")), (vec![], vec!["code-copied"]));
    assert!(sandbox.audit(&[]).rules().is_empty());
    sandbox.write("src/queue.c", "int answer;\n");
    assert_eq!(traced(&sandbox, &[]).rules(), ["waiver-unused"]);
}

#[test]
fn the_policy_may_make_a_copy_an_error() {
    let sandbox = two_origins();
    sandbox.write("policy.yaml", "licit: 1\nextends: default\nrules: {code-copied: error}\n");
    assert_eq!(traced(&sandbox, &[]).code, 1);
}

#[test]
fn a_baseline_covers_its_copy_after_a_move_and_no_further_one() {
    let sandbox = two_origins();
    assert_eq!(sandbox.run(&["baseline", "known.json", "--index", INDEX]).code, 0);
    // A renewal that searches for no copies keeps those that are known.
    assert_eq!(sandbox.run(&["baseline", "known.json"]).code, 0);
    sandbox.write("src/queue.c", format!("int count;\n\n{}", RING.replace("taken", "done")));
    let report = traced(&sandbox, &["--baseline", "known.json"]);
    assert_eq!((report.rules().len(), report.rows("existing").len()), (0, 1));
    sandbox.write("src/queue.c", RING.repeat(2)).write("src/text.js", WRAP);
    assert_eq!(
        traced(&sandbox, &["--baseline", "known.json"]).column("violations", "path"),
        ["src/text.js"]
    );
}

#[test]
fn since_looks_up_only_changed_files_and_sets_their_old_copies_aside() {
    let sandbox = two_origins();
    sandbox.write("src/untouched.c", RING);
    sandbox.git(&["init"]).git(&["add", "."]).git(&["commit", "-m", "Start"]);
    sandbox.write("src/queue.c", format!("// A queue.\n{RING}")).write("src/text.js", WRAP);
    let report = traced(&sandbox, &["--since", "HEAD"]);
    assert_eq!(report.column("findings", "path"), ["src/queue.c", "src/text.js"]);
    assert_eq!(report.column("existing", "path"), ["src/queue.c"]);
    assert_eq!(report.column("violations", "path"), ["src/text.js"]);
}

#[test]
fn a_clarification_of_a_file_neither_lapses_nor_reaches_its_copy() {
    let sandbox = two_origins();
    sandbox.write("src/queue.c", header("Ada Example", "MIT") + RING);
    let explained = sandbox.run(&["explain", "src/queue.c", "--evidence"]).stdout;
    let hash = explained.split_whitespace().last().unwrap();
    let entry = format!("{{path: src/queue.c, license: ISC, evidence: '{hash}', reason: A slip.}}");
    sandbox
        .write("policy.yaml", format!("licit: 1\nextends: default\nclarifications: [{entry}]\n"));
    let report = traced(&sandbox, &[]);
    assert_eq!(report.column("findings", "license"), ["ISC", "GPL-2.0-only"]);
    assert_eq!(report.rules(), ["code-copied"]);
}

#[test]
fn a_match_alone_is_not_stated_in_the_documents() {
    let sandbox = pasted("ISC");
    for format in ["spdx", "spdx3", "cyclonedx", "notices"] {
        let run = sandbox.run(&["audit", "--index", INDEX, "--format", format]);
        assert_eq!(run.code, 0);
        assert!(
            !run.stdout.contains("ISC") && !run.stdout.contains("Bo Example"),
            "{}",
            run.stdout
        );
    }
}
