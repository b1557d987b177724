//! `--revision`, and work trees that lack some of their commit's files.

use super::{AGPL, MIT, found, skipped, summary};
use crate::sandbox::Sandbox;

fn committed(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(files);
    sandbox.git(&["init", "-q"]).git(&["add", "."]).git(&["commit", "-qm", "Start"]);
    sandbox
}

#[test]
fn a_revision_has_its_own_files_and_none_of_the_work_trees() {
    let sandbox = committed(&[("lib/a.c", AGPL), ("b.c", MIT)]);
    sandbox.git(&["tag", "v1"]).write("lib/a.c", MIT).git(&["commit", "-qam", "Relicense"]);
    sandbox.write("b.c", AGPL).write("untracked.c", AGPL);

    let (old, new) = (sandbox.audit(&["--revision", "v1"]), sandbox.audit(&["--revision", "HEAD"]));
    assert_eq!((old.code, new.code), (1, 0));
    assert_eq!(found(&old), ["b.c MIT", "lib/a.c AGPL-3.0-only"]);
    assert_eq!(found(&new), ["b.c MIT", "lib/a.c MIT"]);
    assert_eq!(found(&sandbox.audit(&["--revision", "v1", "lib"])), ["lib/a.c AGPL-3.0-only"]);
    assert_eq!(sandbox.read("b.c"), AGPL);
}

#[test]
fn a_revision_that_cannot_be_read_exits_2_and_says_why() {
    let (sandbox, outside) = (committed(&[("a.c", MIT)]), Sandbox::with(&[("a.c", MIT)]));
    sandbox.write("later/b.c", MIT);
    let cases: [(_, &[&str], _); 5] = [
        (&sandbox, &["v9"], "git knows no commit `v9`"),
        (&sandbox, &["HEAD:a.c"], "git knows no commit `HEAD:a.c`"),
        (&sandbox, &["HEAD", "later"], "later"),
        (&sandbox, &["HEAD", "-"], "--revision needs a git work tree"),
        (&outside, &["HEAD"], "--revision needs a git work tree"),
    ];
    for (sandbox, arguments, cause) in cases {
        let run = sandbox.run(&[&["audit", "--revision"], arguments].concat());
        assert!(run.code == 2 && run.stderr.contains(cause), "{arguments:?}: {}", run.stderr);
    }
}

#[test]
fn what_a_sparse_checkout_lacks_is_not_covered_and_its_revision_has_it() {
    let sandbox = committed(&[("client/a.c", MIT), ("server/b.c", AGPL)]);
    sandbox.git(&["sparse-checkout", "set", "client"]);
    let report = sandbox.audit(&[]);
    assert_eq!(summary(&report, "violations", &["rule", "path"]), ["not-covered server"]);
    assert!(skipped(&report).contains(&"server not-checked-out".into()), "{:?}", skipped(&report));
    assert_eq!(sandbox.audit(&["client"]).rules(), [""; 0]);
    assert_eq!(sandbox.audit(&["--revision", "HEAD"]).rules(), ["license-denied"]);
}
