//! What the operating system can do to an audit.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{MIT, found, skipped};
use crate::sandbox::{Report, Sandbox};

#[test]
fn a_pipe_under_a_name_that_is_looked_up_is_never_opened() {
    let sandbox = Sandbox::with(&[("a.c", MIT)]);
    std::fs::create_dir(sandbox.tree().join("empty")).unwrap();
    let names = [".gitmodules", ".npmrc", "Cargo.toml", "LICENSE", "package.json", "yarn.lock"];
    for name in names {
        sandbox.make_pipe(name);
    }
    let report = sandbox.audit(&[]);
    assert_eq!(found(&report), ["a.c MIT"]);
    assert_eq!(skipped(&report), names.map(|name| format!("{name} special-file")));
}

#[test]
fn a_pipe_that_git_waits_for_does_not_stop_the_audit() {
    let sandbox = Sandbox::with(&[("src/a.c", MIT)]);
    let run =
        sandbox.git(&["init"]).make_pipe("src/.gitignore").run(&["audit", "--format", "json"]);
    assert!(run.stderr.contains("src/.gitignore, which is a pipe"), "{}", run.stderr);
    assert_eq!(found(&run.into()), ["src/a.c MIT"]);
}

#[test]
fn a_policy_that_extends_a_pipe_exits_2() {
    let sandbox = Sandbox::with(&[("policy.yaml", "licit: 1\nextends: base.yaml\n")]);
    let run = sandbox.make_pipe("base.yaml").run(&["audit"]);
    assert_eq!(run.code, 2);
    assert!(run.stderr.contains("base.yaml is not a plain file"), "{}", run.stderr);
}

#[test]
fn files_and_folders_that_vanish_or_shrink_are_no_failure() {
    let (sandbox, is_over) = (Sandbox::with(&[("a.c", MIT)]), AtomicBool::new(false));
    let long = "some plain words\n".repeat(10_000);
    let runs = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_over.load(Ordering::Relaxed) {
                for text in [&long, ""] {
                    for number in 0..20 {
                        sandbox.write(format!("busy/{}/{number}.txt", number % 4), text);
                    }
                }
                std::fs::remove_dir_all(sandbox.tree().join("busy")).unwrap();
            }
        });
        let runs = [(); 20].map(|()| sandbox.command(&["audit", "--format", "json"]).output());
        is_over.store(true, Ordering::Relaxed);
        runs
    });
    for run in runs.map(|output| crate::sandbox::Run::from(output.unwrap())) {
        assert_eq!((run.code, run.stderr.as_str()), (0, ""));
        assert_eq!(found(&run.into()), ["a.c MIT"]);
    }
}

/// Permissions would not stop a test that runs as root. This file opens, and fails at its first byte.
#[cfg(target_os = "linux")]
#[test]
fn an_unreadable_file_exits_2_with_the_cause() {
    let sandbox = Sandbox::with(&[("a.c", MIT)]);
    let run = sandbox.run(&["audit", "--format", "json", "/proc/self/mem", "a.c"]);
    assert!(run.stderr.contains("mem: cannot be read: Input/output error"), "{}", run.stderr);
    let report = Report::from(run);
    assert_eq!((report.code, found(&report)), (2, vec!["a.c MIT".into()]));
}

#[test]
fn a_folder_that_cannot_be_opened_exits_2_with_the_way_out() {
    let sandbox = Sandbox::with(&[("a.c", MIT), (&format!("{}b.c", "d/".repeat(60)), MIT)]);
    let run = sandbox.run_limited("-n 32", &["audit", "--format", "json"]);
    assert!(run.stderr.contains("d/d: cannot be read") && run.stderr.contains("ulimit -n"));
    let report = Report::from(run);
    assert_eq!((report.code, found(&report)), (2, vec!["a.c MIT".into()]));
}

#[test]
fn a_write_that_fails_halfway_leaves_the_old_report_and_no_draft() {
    let sandbox = Sandbox::with(&[("a.html", "old")]);
    let run = sandbox.run_limited("-f 1", &["audit", "--format", "html", "--output", "a.html"]);
    assert!(run.stderr.contains("cannot write a.html: File too large"), "{}", run.stderr);
    assert_eq!((run.code, sandbox.read("a.html")), (2, "old".into()));
    assert_eq!(std::fs::read_dir(sandbox.tree()).unwrap().count(), 1);
}
