use crate::sandbox::Sandbox;

fn workspace() -> Sandbox {
    let lock = r#"{"lockfileVersion": 3, "packages": {
        "node_modules/quill": {"version": "1.0.0", "license": "AGPL-3.0-only", "inBundle": true},
        "node_modules/ribbon": {"version": "1.0.0", "license": "GPL-3.0-only", "inBundle": true}}}"#;
    Sandbox::with(&[
        ("package.json", r#"{"name": "shop", "workspaces": ["web", "api"]}"#),
        ("web/package.json", r#"{"name": "web", "dependencies": {"quill": "1"}}"#),
        ("api/package.json", r#"{"name": "api", "dependencies": {"ribbon": "1"}}"#),
        ("package-lock.json", lock),
    ])
}

#[test]
fn an_unknown_member_or_target_exits_2_with_the_choices() {
    for (option, word, cure) in
        [("--member", "wbe", "api, shop, web"), ("--target", "linux", "x86_64-unknown-linux-gnu")]
    {
        let run = workspace().run(&["audit", option, word]);
        assert_eq!(run.code, 2);
        assert!(run.stderr.contains(word) && run.stderr.contains(cure), "{}", run.stderr);
    }
}

#[test]
fn every_document_is_for_the_member_alone_and_says_so() {
    for format in ["table", "json", "markdown", "html", "spdx", "spdx3", "cyclonedx", "notices"] {
        let text = workspace().run(&["audit", "--member", "web", "--format", format]).stdout;
        assert!(text.contains("quill") && !text.contains("ribbon"), "{format}");
        assert!(text.contains("narrowed to --member web"), "{format}");
    }
}

#[test]
fn a_narrowed_run_keeps_the_waivers_and_baseline_entries_of_other_members() {
    let sandbox = workspace();
    sandbox.run(&["baseline", "known.json"]);
    let whole = sandbox.read("known.json");
    assert_eq!(sandbox.run(&["baseline", "known.json", "--member", "web"]).code, 0);
    assert_eq!(sandbox.read("known.json"), whole);
    let waiver = "{package: 'pkg:npm/ribbon', rule: license-denied, reason: It stays in house.}";
    sandbox.write("policy.yaml", format!("licit: 1\nextends: default\nwaivers: [{waiver}]\n"));
    assert_eq!(sandbox.audit(&["--member", "web"]).rules(), ["license-denied"]);
}

#[test]
fn installed_metadata_gives_python_packages_their_chains() {
    let metadata = |name: &str, more: &str| {
        format!("Metadata-Version: 2.4\nName: {name}\nVersion: 1.0\n{more}")
    };
    let sandbox = Sandbox::with(&[
        (
            "site-packages/web-1.0.dist-info/METADATA",
            &metadata("web", "Requires-Dist: Char_Guess>=1\n"),
        ),
        ("site-packages/char_guess-1.0.dist-info/METADATA", &metadata("char-guess", "")),
    ]);
    let chain = || sandbox.run(&["why", "char-guess"]).stdout;
    assert!(chain().contains("web@1.0"), "{}", chain());
    sandbox.write("requirements.txt", "web==1.0\nchar-guess==1.0\n");
    assert!(chain().contains("web@1.0"), "{}", chain());
}
