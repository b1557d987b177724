use super::{AGPL, MIT, found, random_bytes, skipped, summary};
use crate::sandbox::{Report, Run, Sandbox};

#[test]
fn hidden_files_are_read_and_version_control_folders_are_listed() {
    let sandbox = Sandbox::with(&[
        (".ci/.run", MIT),
        (".hg/store", AGPL),
        (".gitignore", "a.c"),
        ("a.c", MIT),
    ]);
    let report = sandbox.audit(&[]);
    assert_eq!(found(&report), [".ci/.run MIT", "a.c MIT"]);
    assert_eq!(skipped(&report), [".hg version-control"]);
}

#[test]
fn content_tells_text_from_binary_whatever_the_name() {
    let sandbox = Sandbox::with(&[("logo.png", MIT), ("text.zip", MIT), ("empty", "")]);
    sandbox.write("noise.c", random_bytes(1, 9000)).write("zeros.txt", [0; 9000]);
    sandbox.write("installer.sh", [MIT.as_bytes(), &random_bytes(2, 9000)].concat());
    let report = sandbox.audit(&[]);
    assert_eq!(found(&report), ["installer.sh MIT", "logo.png MIT", "text.zip MIT"]);
    assert_eq!(skipped(&report), ["noise.c binary", "zeros.txt binary"]);
}

#[test]
fn overlapping_paths_are_read_once_and_spelt_as_given() {
    let sandbox = Sandbox::with(&[("src/a.c", MIT), ("src/lib/b.c", MIT)]);
    let report = sandbox.audit(&["./src/", "src/lib", "src/a.c", "src", "src/lib/../a.c"]);
    assert_eq!(found(&report), ["src/a.c MIT", "src/lib/b.c MIT"]);
    assert_eq!(found(&sandbox.audit(&["../tree/src/lib"])), ["../tree/src/lib/b.c MIT"]);
}

#[test]
fn a_missing_path_exits_2_and_the_rest_is_still_reported() {
    let run = Sandbox::with(&[("a.c", MIT)]).run(&["audit", "--format", "json", "gone.c", "a.c"]);
    assert!(run.stderr.contains("gone.c"), "{}", run.stderr);
    let report = Report::from(run);
    assert_eq!((report.code, found(&report)), (2, vec!["a.c MIT".into()]));
}

#[test]
fn standard_input_is_a_path() {
    let sandbox = Sandbox::with(&[("a.c", MIT)]);
    let input = std::fs::File::open(sandbox.tree().join("a.c")).unwrap();
    let output = sandbox.command(&["audit", "--format", "json", "-"]).stdin(input).output();
    assert_eq!(found(&Run::from(output.unwrap()).into()), ["- MIT"]);
}

#[test]
fn the_number_of_threads_does_not_change_the_report() {
    let sandbox = Sandbox::new();
    // Enough to be judged and reported in parts, some of which end inside a file.
    let text = [AGPL, MIT, AGPL].join(&"int a;\n".repeat(40));
    for number in 0..1100 {
        sandbox.write(format!("d{}/e{}/f{number}.c", number % 7, number % 3), &text);
    }
    let [one, many] = ["1", "8"].map(|jobs| sandbox.audit(&["--jobs", jobs]));
    assert_eq!(one.column("findings", "decision"), ["deny", "allow", "deny"].repeat(1100));
    let mut files = one.column("findings", "path");
    files.dedup();
    assert_eq!(one.column("violations", "path"), files);
    assert_eq!(one.json, many.json);
}

#[test]
fn statements_around_the_seams_of_a_large_file_are_found_once_on_their_lines() {
    let filler = format!("{}\n", "é".repeat(500)).repeat(40);
    let text = format!("{filler}{MIT}").repeat(220);
    let report = Sandbox::with(&[("large.txt", &text)]).audit(&[]);
    let expected: Vec<String> = (1..=220).map(|block| (block * 41).to_string()).collect();
    assert_eq!(summary(&report, "findings", &["start_line"]), expected);
}

#[test]
fn a_statement_at_the_end_of_a_line_longer_than_a_window_is_found() {
    let text = format!("\n{} {AGPL}", "0123456789 ".repeat(500_000));
    let report = Sandbox::with(&[("line.js", &text)]).audit(&[]);
    assert_eq!(summary(&report, "findings", &["start_line", "license"]), ["2 AGPL-3.0-only"]);
}

#[cfg(unix)]
#[test]
fn links_and_sockets_are_listed_and_never_opened() {
    use std::os::unix::fs::symlink;
    let sandbox = Sandbox::with(&[("a.c", MIT), ("../outside/b.c", AGPL)]);
    for (target, name) in [("../outside", "out"), (".", "loop"), ("nowhere", "dangling")] {
        symlink(target, sandbox.tree().join(name)).unwrap();
    }
    let _socket = std::os::unix::net::UnixListener::bind(sandbox.tree().join("socket")).unwrap();
    let report = sandbox.audit(&[]);
    assert_eq!(found(&report), ["a.c MIT"]);
    assert_eq!(skipped(&report), ["dangling link", "loop link", "out link", "socket special-file"]);
    assert_eq!(sandbox.audit(&["socket"]).code, 2);
    assert_eq!(found(&sandbox.audit(&["out"])), ["out/b.c AGPL-3.0-only"]);
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_stay_apart() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = Sandbox::new();
    sandbox.write(std::ffi::OsStr::from_bytes(b"a\xFE.c"), MIT);
    sandbox.write(std::ffi::OsStr::from_bytes(b"a\xFF.c"), MIT);
    assert_eq!(found(&sandbox.audit(&[])), [r"a\xFE.c MIT", r"a\xFF.c MIT"]);
}

#[cfg(unix)]
#[test]
fn folders_deeper_than_the_longest_path_are_read() {
    let sandbox = Sandbox::with(&[("deep/a.c", MIT)]);
    let (tree, step) = (sandbox.tree(), "d".repeat(100));
    for _ in 0..60 {
        std::fs::create_dir(tree.join("next")).unwrap();
        std::fs::rename(tree.join("deep"), tree.join("next").join(&step)).unwrap();
        std::fs::rename(tree.join("next"), tree.join("deep")).unwrap();
    }
    assert_eq!(
        found(&sandbox.audit(&[])),
        [format!("deep/{}a.c MIT", format!("{step}/").repeat(60))]
    );
}
