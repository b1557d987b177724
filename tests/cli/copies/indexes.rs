//! The index as a file.

use super::*;

fn bytes(sandbox: &Sandbox, path: &str) -> Vec<u8> {
    std::fs::read(sandbox.tree().join(path)).unwrap()
}

/// Never write this fixture anew: users keep their indexes from one release to the next.
#[test]
fn an_index_of_format_1_opens_and_matches_in_each_language() {
    let sandbox = Sandbox::with(&[("a.c", RING), ("b.js", WRAP), ("c.py", SPANS), ("d.rs", CELLS)]);
    sandbox.write(INDEX, include_bytes!("../../fixtures/copies/format-1.index"));
    let report = traced(&sandbox, &[]);
    assert_eq!(report.column("findings", "license"), ["MIT"; 4]);
    for copy in copies(&report) {
        assert_eq!(copy["coverage"], 1.0);
        assert_eq!(copy["origin"]["start_line"], copy["start_line"]);
        assert_eq!(copy["origin"]["renamed"], false);
    }
}

#[test]
fn an_index_holds_no_source_and_is_the_same_at_any_jobs() {
    let sandbox = indexed(&[("a.c", RING), ("b.js", WRAP), ("c.py", SPANS), ("d.rs", CELLS)]);
    let index = bytes(&sandbox, INDEX);
    let text = String::from_utf8_lossy(&index);
    assert!(
        ["before_end", "drained", "wraps", "wrapWords"].iter().all(|word| !text.contains(word))
    );
    for jobs in ["1", "5"] {
        assert_eq!(sandbox.run(&["index", INDEX, "../ringlib/.", "--jobs", jobs]).code, 0);
        assert_eq!(bytes(&sandbox, INDEX), index);
    }
}

#[test]
fn any_damage_exits_2_with_the_cure() {
    let sandbox = pasted("MIT");
    let sound = bytes(&sandbox, INDEX);
    let mut chance = fastrand::Rng::with_seed(1);
    let places = (0..40).step_by(3).chain((0..20).map(|_| chance.usize(..sound.len())));
    let flipped = places.map(|at| [&sound[..at], &[sound[at] ^ 0x40], &sound[at + 1..]].concat());
    let cut = [0, 5, 14, 30, 40, sound.len() - 1].map(|length| sound[..length].to_vec());
    for damaged in flipped.chain(cut).chain([[&sound, &b"\n"[..]].concat()]) {
        let run = sandbox.write(INDEX, damaged).run(&["audit", "--index", INDEX]);
        assert_eq!((run.code, run.stdout.as_str()), (2, ""));
        assert!(
            run.stderr.contains(INDEX) && run.stderr.contains("`licit index "),
            "{}",
            run.stderr
        );
    }
    // The cure works.
    assert_eq!(sandbox.run(&["index", INDEX, "../ringlib"]).code, 0);
    only_copy(&traced(&sandbox, &[]));
}

#[test]
fn a_newer_or_missing_index_exits_2() {
    let sandbox = pasted("MIT");
    let mut index = bytes(&sandbox, INDEX);
    index[12] = 2;
    sandbox.write(INDEX, index);
    for (file, cure) in [
        (INDEX, "format 2, and this licit reads up to 1; upgrade"),
        ("none", "write it with"),
        ("src", "not a regular file"),
    ] {
        let run = sandbox.run(&["audit", "--index", file]);
        assert!(run.code == 2 && run.stderr.contains(cure), "{}", run.stderr);
    }
}

#[test]
fn no_mistake_replaces_a_source_or_a_good_index() {
    let sandbox = pasted("MIT");
    sandbox.write("docs/a.txt", "Words.\n");
    let index = bytes(&sandbox, INDEX);
    for (arguments, cause) in [
        (&["index", "src/queue.c", "../ringlib"][..], "is not an index"),
        (&["index", "src", "../ringlib"], "is not an index"),
        (&["index", INDEX, "../ringlib", "../absent"], "absent: cannot be read"),
        (&["index", INDEX, "docs"], "no code"),
        (&["audit", "--index", INDEX, "--output", INDEX], "which this run reads"),
    ] {
        let run = sandbox.run(arguments);
        assert!(run.code == 2 && run.stderr.contains(cause), "{arguments:?}: {}", run.stderr);
    }
    assert_eq!((bytes(&sandbox, INDEX), sandbox.read("src/queue.c")), (index, RING.into()));
}

#[test]
fn a_file_over_the_limit_is_named() {
    let sandbox = pasted("MIT");
    sandbox.write("src/huge.c", " ".repeat(33 << 20));
    assert_eq!(traced(&sandbox, &[]).rules(), ["not-covered", "code-copied"]);
    let run = sandbox.run(&["index", "../own.index", "src"]);
    assert!(
        run.code == 0
            && run.stderr.contains("src/huge.c was left out: it is over the limit of 32 MiB")
    );
}
