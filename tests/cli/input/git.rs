use super::{AGPL, MIT, found, skipped};
use crate::sandbox::{Report, Run, Sandbox};

fn repository(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(files);
    sandbox.git(&["init", "-q"]).git(&["add", "."]).git(&["commit", "-qm", "Start"]);
    sandbox
}

#[test]
fn ignored_files_are_left_out_unless_tracked_named_or_asked_for() {
    let sandbox = repository(&[
        (".gitignore", "build/\n*.gen\n"),
        ("build/deep/out.c", MIT),
        ("kept.gen", MIT),
        ("src/lost.gen", MIT),
    ]);
    sandbox.git(&["add", "-f", "kept.gen"]).write("new/a.c", MIT).write("new/b.gen", MIT);
    let report = sandbox.audit(&[]);
    assert_eq!(found(&report), ["kept.gen MIT", "new/a.c MIT"]);
    assert_eq!(
        skipped(&report),
        [
            ".git version-control",
            "build git-ignored",
            "new/b.gen git-ignored",
            "src/lost.gen git-ignored"
        ]
    );
    assert_eq!(found(&sandbox.audit(&["new"])), ["new/a.c MIT"]);
    assert_eq!(sandbox.audit(&["--no-ignore"]).rows("findings").len(), 5);
    for named in ["build", "build/deep", "build/deep/out.c"] {
        let run = sandbox.run(&["audit", "--format", "json", named]);
        assert_eq!(run.stderr, "");
        assert_eq!(found(&run.into()), ["build/deep/out.c MIT"], "{named}");
    }
}

#[test]
fn dependencies_are_read_even_when_ignored() {
    let sandbox = repository(&[
        (".gitignore", "node_modules\nvendor\n.yarn\ndist\n"),
        (".yarn/releases/yarn.js", MIT),
        (".yarn/unplugged/a/index.js", MIT),
        ("env/.gitignore", "*"),
        ("env/bin/tool.py", MIT),
        ("env/pyvenv.cfg", ""),
        ("vendor/b/b.go", MIT),
        ("web/node_modules/c/dist/c.js", MIT),
    ]);
    let paths = [
        ".yarn/unplugged/a/index.js",
        "env/bin/tool.py",
        "vendor/b/b.go",
        "web/node_modules/c/dist/c.js",
    ];
    assert_eq!(sandbox.audit(&[]).column("findings", "path"), paths);
    assert_eq!(sandbox.audit(&["env"]).column("findings", "path"), ["env/bin/tool.py"]);
}

#[test]
fn a_nested_repository_has_its_own_rules() {
    let sandbox = repository(&[(".gitignore", "*.outer\n")]);
    sandbox
        .write("lib/.gitignore", "*.inner\n")
        .write("lib/a.outer", MIT)
        .write("lib/b.inner", MIT);
    sandbox.git(&["init", "-q", "lib"]);
    assert_eq!(found(&sandbox.audit(&[])), ["lib/a.outer MIT"]);
}

#[test]
fn an_empty_submodule_is_not_covered_and_an_empty_folder_is_nothing() {
    let sandbox = repository(&[("a.c", MIT)]);
    let link = format!("160000,{},libs/zlib", "1".repeat(40));
    sandbox.git(&["update-index", "--add", "--cacheinfo", &link]);
    for folder in ["libs/zlib", "libs/empty"] {
        std::fs::create_dir_all(sandbox.tree().join(folder)).unwrap();
    }
    let report = sandbox.audit(&[]);
    assert_eq!(skipped(&report), [".git version-control", "libs/zlib empty-submodule"]);
    assert_eq!(report.rules(), ["not-covered"]);
}

#[test]
fn without_git_nothing_is_left_out_and_the_user_is_told() {
    let sandbox = repository(&[(".gitignore", "a.c"), ("a.c", MIT)]);
    let output =
        sandbox.command(&["audit", "--format", "json"]).env("PATH", sandbox.home()).output();
    let run = Run::from(output.unwrap());
    assert!(run.stderr.contains("git is not installed"), "{}", run.stderr);
    assert_eq!(found(&Report::from(run)), ["a.c MIT"]);
}

#[test]
fn the_old_side_holds_changed_unchanged_and_deleted_files() {
    let sandbox =
        repository(&[("same.c", AGPL), ("edited.c", AGPL), ("turned.c", MIT), ("gone.c", MIT)]);
    sandbox
        .write("edited.c", format!("\n{AGPL}"))
        .write("turned.c", AGPL)
        .git(&["rm", "-q", "gone.c"]);
    sandbox.write("vendor/new.c", AGPL);
    let report = sandbox.audit(&["--since", "HEAD"]);
    assert_eq!(report.column("existing", "path"), ["edited.c", "same.c"]);
    assert_eq!(report.column("violations", "path"), ["turned.c", "vendor/new.c"]);
}

#[cfg(unix)]
#[test]
fn commands_that_the_repository_configures_are_not_run() {
    let sandbox = repository(&[(".gitattributes", "*.c filter=mark diff=mark\n"), ("a.c", MIT)]);
    let mark = sandbox.home().join("ran");
    let command = format!("touch '{}'; cat", mark.display());
    for key in [
        "core.fsmonitor",
        "filter.mark.clean",
        "filter.mark.smudge",
        "diff.mark.textconv",
        "diff.external",
    ] {
        sandbox.git(&["config", key, &command]);
    }
    sandbox.write("a.c", MIT.replace("MIT", "ISC"));
    assert_eq!(found(&sandbox.audit(&["--since", "HEAD"])), ["a.c ISC"]);
    assert!(!mark.exists());
    sandbox.git(&["add", "a.c"]);
    assert!(mark.exists(), "git itself does run them");
}
