//! The rule of the gate, on random changes: once a project's violations are accepted, a harmful change fails
//! under `--since` and under the baseline, and one that only moves, renames or reformats passes under both.

use std::collections::BTreeMap;

use base64::prelude::*;
use fastrand::Rng;
use serde_json::{Value, json};
use sha2::{Digest, Sha256, Sha512};

use super::tag;
use crate::pack::zip;
use crate::sandbox::{Sandbox, license_text};

const ROUNDS: u64 = 2;
const RIDER: &str = "\nThe Software may not be used by any company, institution, agency, partnership, foundation or \
    other body that is engaged, directly or through others, now or at any later time, anywhere in the world, \
    and whether for payment or not, in the making of weapons.\n";

/// A project's files, by their paths.
#[derive(Clone, Default)]
struct Project(BTreeMap<String, Vec<u8>>);

fn sri(word: &str) -> String {
    format!("sha512-{}", BASE64_STANDARD.encode(Sha512::digest(word)))
}

fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn wheel(name: &str, code: &str) -> Vec<u8> {
    let metadata =
        format!("Metadata-Version: 2.4\nName: {name}\nVersion: 1.0\nLicense-Expression: MIT\n");
    zip(&[
        (&format!("{name}-1.0.dist-info/METADATA"), metadata.as_bytes()),
        ("code.py", code.as_bytes()),
    ])
}

impl Project {
    /// It has an accepted violation of each kind, beside parts that are sound.
    fn new() -> Self {
        let mut project = Self::default();
        project.put(
            "policy.yaml",
            "licit: 1\nextends: default\nintegrity: {registries: [registry.example.com]}\n",
        );
        project.put(".gitignore", "node_modules\n");
        project.put("src/fine.c", tag("MIT") + "int fine;\n");
        project.put("src/old.c", tag("GPL-2.0-only") + "int old;\n");
        project.put("src/terms.py", "# Copyright 2021 Example Corp\n# This software may not be used for military purposes.\n");
        project.put("lib/fft/LICENSE", license_text("MIT").to_owned() + RIDER);
        project.put("java/pom.xml", "<project>\n  <dependencies>\n  </dependencies>\n</project>\n");
        project.put("tools/package.json", r#"{"dependencies": {"loose": "1"}}"#);

        let mut packages = json!({"": {"dependencies": {"fine": "1.0.0", "other": "1.0.0", "mirrored": "1.0.0"}, "devDependencies": {"tool": "1.0.0"}}});
        for (name, license, host) in [
            ("fine", "MIT", "registry"),
            ("other", "MIT", "registry"),
            ("mirrored", "MIT", "mirror.corp"),
            ("tool", "GPL-3.0-only", "registry"),
        ] {
            let resolved = format!("https://{host}.example.com/{name}/-/{name}-1.0.0.tgz");
            packages[format!("node_modules/{name}")] = json!({"version": "1.0.0", "resolved": resolved, "integrity": sri(name), "dev": name == "tool"});
            project.put(
                &format!("web/node_modules/{name}/package.json"),
                json!({"name": name, "version": "1.0.0", "license": license}).to_string(),
            );
        }
        project.put("web/package.json", packages[""].to_string());
        project.put(
            "web/package-lock.json",
            json!({"lockfileVersion": 3, "packages": packages}).to_string(),
        );

        let mut lock = String::from("version = 4\n");
        for (name, code) in [("dice", "sound"), ("coin", "patched")] {
            let manifest =
                format!("[package]\nname = \"{name}\"\nversion = \"1.0.0\"\nlicense = \"MIT\"\n");
            let files = json!({"Cargo.toml": sha256(&manifest), "lib.rs": sha256("sound")});
            project.put(
                &format!("engine/vendor/{name}/.cargo-checksum.json"),
                json!({"files": files, "package": sha256(name)}).to_string(),
            );
            project.put(&format!("engine/vendor/{name}/Cargo.toml"), manifest);
            project.put(&format!("engine/vendor/{name}/lib.rs"), code);
            lock += &format!("[[package]]\nname = \"{name}\"\nversion = \"1.0.0\"\n");
            lock += &format!(
                "source = \"sparse+https://registry.example.com/\"\nchecksum = \"{}\"\n",
                sha256(name)
            );
        }
        project.put("engine/Cargo.lock", lock);

        let pin = |name| format!("{name}==1.0 --hash=sha256:{}\n", sha256(wheel(name, "sound")));
        project.put("api/requirements.txt", pin("util") + &pin("kit"));
        project.put("api/wheels/util-1.0-py3-none-any.whl", wheel("util", "sound"));
        project.put("api/wheels/kit-1.0-py3-none-any.whl", wheel("kit", "patched"));
        project
    }

    fn put(&mut self, path: &str, content: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), content.into());
    }

    fn edit(&mut self, path: &str, change: impl FnOnce(&str) -> String) {
        let before = String::from_utf8(self.0[path].clone()).unwrap();
        let after = change(&before);
        assert_ne!(after, before, "{path}");
        self.put(path, after);
    }

    fn swap(&mut self, path: &str, old: &str, new: &str) {
        self.edit(path, |text| text.replacen(old, new, 1));
    }

    fn rename(&mut self, old: &str, new: &str) {
        let files = std::mem::take(&mut self.0).into_iter();
        let renamed = |path: String| {
            path.strip_prefix(old).map_or(path.clone(), |rest| format!("{new}{rest}"))
        };
        self.0 = files.map(|(path, content)| (renamed(path), content)).collect();
    }

    /// Makes the sandbox hold this in place of `earlier`.
    fn replace(&self, earlier: &Self, sandbox: &Sandbox) {
        earlier.0.keys().for_each(|path| std::fs::remove_file(sandbox.tree().join(path)).unwrap());
        self.0.iter().for_each(|(path, content)| _ = sandbox.write(path, content));
    }
}

const NPM_LOCK: &str = "web/package-lock.json";

/// A word that is new each time.
type Change = fn(&mut Project, &str);

/// Each with the rule that it must raise.
const HARMFUL: [(&str, Change); 22] = [
    ("integrity-missing", |it, _| it.swap(NPM_LOCK, &sri("fine"), "")),
    ("integrity-conflict", |it, _| it.swap(NPM_LOCK, &sri("fine"), &sri("other"))),
    ("integrity-weak", |it, _| {
        it.swap(NPM_LOCK, &sri("fine"), &format!("sha1-{}", BASE64_STANDARD.encode([7; 20])))
    }),
    ("integrity-mismatch", |it, word| it.swap("engine/Cargo.lock", &sha256("dice"), &sha256(word))),
    ("integrity-mismatch", |it, word| {
        it.put("api/wheels/util-1.0-py3-none-any.whl", wheel("util", word))
    }),
    ("integrity-mismatch", |it, word| {
        it.put("api/wheels/kit-1.0-py3-none-any.whl", wheel("kit", word))
    }),
    ("source-mismatch", |it, _| it.swap(NPM_LOCK, "fine/-/fine-", "other/-/other-")),
    ("source-insecure", |it, _| it.swap(NPM_LOCK, "https://registry", "http://registry")),
    ("source-untrusted", |it, word| it.swap(NPM_LOCK, "//registry", &format!("//{word}"))),
    ("source-untrusted", |it, _| it.swap(NPM_LOCK, "mirror.corp.example", "mirror.corp-example")),
    ("vendor-modified", |it, word| it.put("engine/vendor/dice/lib.rs", word)),
    ("vendor-modified", |it, word| it.put("engine/vendor/coin/lib.rs", word)),
    ("vendor-modified", |it, word| it.put(&format!("engine/vendor/coin/{word}.rs"), word)),
    ("license-denied", |it, _| {
        it.edit("src/fine.c", |text| text.to_owned() + &tag("AGPL-3.0-only"))
    }),
    ("license-denied", |it, _| it.swap("src/old.c", "GPL-2.0", "AGPL-3.0")),
    ("license-denied", |it, word| it.put(&format!("src/{word}.c"), it.0["src/old.c"].clone())),
    ("license-denied", |it, _| it.swap("src/terms.py", "military", "commercial")),
    ("license-denied", |it, _| {
        it.edit(NPM_LOCK, |text| text.replace("\"dev\":true", "\"dev\":false"));
        it.swap("web/package.json", "},\"devDependencies\":{", ",");
    }),
    ("license-denied", |it, _| {
        it.swap(
            "web/node_modules/fine/package.json",
            r#""1.0.0","license":"MIT""#,
            r#""2.0.0","license":"SSPL-1.0""#,
        );
        it.swap(NPM_LOCK, r#""version":"1.0.0""#, r#""version":"2.0.0""#);
    }),
    ("license-modified", |it, _| it.swap("lib/fft/LICENSE", "weapons", "any commercial product")),
    ("not-covered", |it, word| {
        it.swap("java/pom.xml", "  </dep", &format!("<dependency>{word}</dependency></dep"))
    }),
    ("not-covered", |it, word| {
        it.swap("tools/package.json", "\"loose\"", &format!("\"{word}\": \"1\", \"loose\""))
    }),
];

fn pretty(json: &str) -> String {
    format!("{:#}", serde_json::from_str::<Value>(json).unwrap())
}

const REFORMATS: [Change; 9] = [
    |it, _| it.edit(NPM_LOCK, pretty),
    |it, _| it.edit("tools/package.json", pretty),
    |it, _| it.edit("src/old.c", |text| format!("\n\n{}", text.replace("int ", "int\n    "))),
    |it, _| it.edit("src/terms.py", |text| text.replace('\n', "\r\n")),
    |it, _| it.edit("lib/fft/LICENSE", |text| textwrap::fill(text, 60)),
    |it, _| it.edit("java/pom.xml", |text| text.replace("  ", "\t")),
    |it, _| it.edit("engine/Cargo.lock", |text| text.replace("[[", "\n[[")),
    |it, _| it.edit("api/requirements.txt", |text| text.replace(" --hash", " \\\n    --hash")),
    |it, word| it.edit("src/fine.c", |text| format!("{text}int {word};\n")),
];

/// A file or folder, and its new place. `WORD` stands for a word that is new each time.
const MOVES: [(&str, &str); 9] = [
    ("src/old.c", "src/WORD.c"),
    ("src/terms.py", "WORD/terms.py"),
    ("src/", "WORD/src/"),
    ("lib/fft/", "lib/WORD/"),
    ("java/", "WORD/java/"),
    ("tools/", "WORD/"),
    ("web/", "apps/WORD/"),
    ("engine/", "WORD/"),
    ("api/", "WORD/api/"),
];

fn word(random: &mut Rng) -> String {
    (0..8).map(|_| random.lowercase()).collect()
}

fn disguise(project: &mut Project, random: &mut Rng) {
    for reformat in REFORMATS {
        if random.bool() {
            reformat(project, &word(random));
        }
    }
    for (old, new) in MOVES {
        if random.bool() {
            project.rename(old, &new.replace("WORD", &word(random)));
        }
    }
}

/// Makes each change to the accepted project in turn, and gives `check` the new violations under each gate.
fn try_each(
    count: usize,
    change: impl Fn(usize, &mut Project, &mut Rng),
    check: impl Fn(usize, i32, Vec<&str>) -> bool,
) {
    let (sandbox, accepted) = (Sandbox::new(), Project::new());
    accepted.replace(&Project::default(), &sandbox);
    assert_eq!(sandbox.audit(&[]).rows("violations").len(), 9);
    assert_eq!(sandbox.run(&["baseline", "known.json"]).code, 0);
    sandbox.git(&["init"]).git(&["add", "."]).git(&["commit", "-m", "Accept"]);
    let mut last = accepted.clone();
    for (seed, at) in (0..ROUNDS).flat_map(|_| 0..count).enumerate() {
        let mut project = accepted.clone();
        change(at, &mut project, &mut Rng::with_seed(seed as u64));
        project.replace(&std::mem::replace(&mut last, project.clone()), &sandbox);
        for gate in ["--since=main", "--baseline=known.json"] {
            let report = sandbox.audit(&[gate, "--fail-on=warning"]);
            assert!(
                check(at, report.code, report.rules()),
                "seed {seed}, {gate}: {:#}",
                report.json["violations"]
            );
        }
    }
}

#[test]
fn a_harmful_change_fails_both_gates_whatever_else_moves() {
    let change = |at: usize, project: &mut Project, random: &mut Rng| {
        HARMFUL[at].1(project, &word(random));
        if random.bool() {
            disguise(project, random);
        }
    };
    try_each(HARMFUL.len(), change, |at, code, rules| code == 1 && rules.contains(&HARMFUL[at].0));
}

#[test]
fn a_change_that_only_moves_renames_or_reformats_passes_both_gates() {
    try_each(
        10,
        |_, project, random| disguise(project, random),
        |_, code, rules| code == 0 && rules.is_empty(),
    );
}
