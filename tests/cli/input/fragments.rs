use std::collections::HashMap;

use base64::Engine;

use super::{random_bytes, summary};
use crate::sandbox::Sandbox;

/// The entry of each format. HASH stands for the hash, as `hash` spells it for that format.
const SHAPES: [(&str, &str); 10] = [
    (
        "yarn",
        "\"NAME@^1.0.0\", \"NAME@~1.1\":\n  version \"VERSION\"\n  resolved \"https://registry.example.com/NAME/-/BASE-VERSION.tgz#0123\"\n  integrity HASH\n  dependencies:\n    other \"^2.0.0\"\n\n",
    ),
    (
        "berry",
        "\"NAME@npm:^1.0.0\":\n  version: VERSION\n  resolution: \"NAME@npm:VERSION\"\n  dependencies:\n    other: \"npm:^2.0.0\"\n  checksum: HASH\n  languageName: node\n  linkType: hard\n\n",
    ),
    (
        "npm",
        "    \"node_modules/a/node_modules/NAME\": {\n      \"version\": \"VERSION\",\n      \"integrity\": \"HASH\",\n      \"dependencies\": {\n        \"other\": \"^2.0.0\"\n      }\n    },\n",
    ),
    (
        "npm-1",
        "    \"NAME\": {\n      \"version\": \"VERSION\",\n      \"resolved\": \"https://registry.example.com/NAME/-/BASE-VERSION.tgz\",\n      \"integrity\": \"HASH\"\n    },\n",
    ),
    (
        "pnpm-9",
        "  'NAME@VERSION':\n    resolution: {integrity: HASH}\n    engines: {node: '>=8'}\n\n",
    ),
    (
        "pnpm-5",
        "  /NAME/VERSION_peer@1.0.0:\n    resolution: {integrity: HASH}\n    dev: false\n\n",
    ),
    (
        "bun",
        "    \"NAME\": [\"NAME@VERSION\", \"\", { \"dependencies\": { \"a\": \"1\" } }, \"HASH\"],\n\n",
    ),
    (
        "cargo",
        "[[package]]\nname = \"BASE\"\nversion = \"VERSION\"\nsource = \"registry+https://registry.example.com/\"\nchecksum = \"HASH\"\ndependencies = [\n \"other\",\n]\n\n",
    ),
    (
        "go",
        "BASE vVERSION HASH\nBASE vVERSION/go.mod h1:flS2VctbRrTv+sBE+VKgxx6hlkMGPVz9MGOmzMYFg3k=\n",
    ),
    ("pip", "BASE[extra]==VERSION ; python_version > '3' \\\n    --hash=HASH\n    # via other\n"),
];

const QUOTES: [&str; 7] = ["", "    ", "> ", "+", "# ", "// ", " * "];

fn hash(format: &str, seed: u64) -> String {
    let base64 =
        |length| base64::engine::general_purpose::STANDARD.encode(random_bytes(seed, length));
    match format {
        "berry" => format!("10c0/{}", hex::encode(random_bytes(seed, 64))),
        "cargo" => hex::encode(random_bytes(seed, 32)),
        "go" => format!("h1:{}", base64(32)),
        "pip" => format!("sha256:{}", hex::encode(random_bytes(seed, 32))),
        _ => format!("sha512-{}", base64(64)),
    }
}

fn entry(shape: &str, number: u64, hash: &str) -> String {
    let base = format!("lib{number}");
    let name = if number.is_multiple_of(2) { format!("@scope/{base}") } else { base.clone() };
    let named = shape.replace("NAME", &name).replace("BASE", &base);
    named.replace("VERSION", &format!("1.{number}.0")).replace("HASH", hash)
}

fn packages(text: &str) -> Vec<String> {
    summary(
        &Sandbox::with(&[("notes.txt", text)]).audit(&[]),
        "packages",
        &["line", "name", "version"],
    )
}

#[test]
fn a_lockfile_cut_at_any_line_never_gives_a_hash_to_a_neighbour() {
    let mut random = fastrand::Rng::with_seed(7);
    for (format, shape) in SHAPES {
        let hashes: HashMap<String, u64> =
            (0..3).map(|number| (hash(format, number), number)).collect();
        let whole: String =
            (0..3).map(|number| entry(shape, number, &hash(format, number))).collect();
        let lines: Vec<&str> = whole.lines().collect();
        let sandbox = Sandbox::new();
        let mut texts = HashMap::new();
        for start in 0..lines.len() {
            for end in [lines.len(), random.usize(start + 1..=lines.len())] {
                let quote = QUOTES[random.usize(..QUOTES.len())];
                let text: String =
                    lines[start..end].iter().map(|line| format!("{quote}{line}\n")).collect();
                sandbox.write(format!("{start}-{end}.txt"), &text);
                texts.insert(format!("{start}-{end}.txt"), text);
            }
        }
        let report = sandbox.audit(&[]);
        let shown = |text: &String| hashes.keys().filter(|hash| text.contains(*hash)).count();
        assert_eq!(
            report.rows("packages").len(),
            texts.values().map(shown).sum::<usize>(),
            "{format}"
        );
        for package in report.rows("packages") {
            let text = &texts[package["path"].as_str().unwrap()];
            let number = hashes[package["integrity"]["hashes"][0].as_str().unwrap()];
            assert_eq!(package["integrity"]["status"], "recorded", "{text}");
            for (field, own) in
                [("name", format!("lib{number}")), ("version", format!("1.{number}.0"))]
            {
                match package[field].as_str() {
                    Some(value) => assert!(value.ends_with(&own), "{package} in\n{text}"),
                    None => {
                        let own_entry = entry(shape, number, "HASH");
                        let naming = own_entry.lines().find(|line| line.contains("lib")).unwrap();
                        let is_cut = !text.contains(naming.split("HASH").next().unwrap().trim());
                        assert!(is_cut, "{package} in\n{text}");
                    }
                }
            }
        }
        assert_eq!(report.rules(), [""; 0], "{format}");
    }
}

#[test]
fn a_hash_cut_short_is_malformed_and_one_shortened_with_dots_is_no_entry() {
    for (format, shape) in SHAPES {
        let short = &hash(format, 1)[..30];
        let report = Sandbox::with(&[("a.md", &entry(shape, 1, short))]).audit(&[]);
        assert_eq!(report.rules(), ["integrity-malformed"], "{format}");
        for dots in ["...", "…"] {
            assert_eq!(packages(&entry(shape, 1, &format!("{short}{dots}"))), [""; 0], "{format}");
        }
    }
}

#[test]
fn a_hash_after_a_gap_or_another_hash_has_no_package() {
    let [first, second] = [1, 2].map(|seed| format!("  integrity {}\n", hash("yarn", seed)));
    let header = "a@^1:\n  version \"1.0.0\"\n";
    assert_eq!(packages(&format!("{header}\n{first}")), ["4 null null"]);
    assert_eq!(packages(&format!("{header}{first}{second}")), ["1 a 1.0.0", "4 null null"]);
}

#[test]
fn a_name_cut_in_the_middle_is_completed_from_the_address() {
    let whole = entry(SHAPES[0].1, 2, &hash("yarn", 2));
    assert_eq!(
        packages(&whole[whole.find("b2@~").unwrap()..].replacen('"', "", 1)),
        ["1 @scope/lib2 1.2.0"]
    );
}

#[test]
fn each_side_of_a_diff_keeps_its_own_version() {
    let side = |sign, seed| {
        format!("{sign}  version \"{seed}.0.0\"\n{sign}  integrity {}\n", hash("yarn", seed))
    };
    let diff = format!("@@ -1,3 +1,3 @@\n alias@npm:real@*:\n{}{}", side('-', 1), side('+', 2));
    assert_eq!(packages(&diff), ["2 real 1.0.0", "2 real 2.0.0"]);
}

#[test]
fn a_requirement_with_many_hashes_is_one_entry() {
    let options: Vec<_> = (0..3).map(|seed| format!("--hash={}", hash("pip", seed))).collect();
    for separator in [" ", " \\\n    "] {
        let text = format!("flask==3.0.0{separator}{}\n", options.join(separator));
        let report = Sandbox::with(&[("a.txt", &text)]).audit(&[]);
        assert_eq!(report.column("packages", "purl"), ["pkg:pypi/flask@3.0.0"]);
        assert_eq!(report.rows("packages")[0]["integrity"]["hashes"].as_array().unwrap().len(), 3);
    }
}

#[test]
fn digests_in_pages_and_code_are_no_entries() {
    let (sri, hex) = (hash("npm", 1), hash("cargo", 1));
    for text in [
        format!("<script src=\"a.js\"\n  integrity=\"{sri}\"\n  crossorigin></script>"),
        format!(
            "{{\n  \"src\": \"a.js\",\n  \"version\": \"1.0.0\",\n  \"integrity\": \"{sri}\"\n}}"
        ),
        format!("script:\n  url: a.js\n  integrity: {sri}\n"),
        format!("const options = {{\n  integrity: '{sri}',\n}};"),
        format!("def check():\n    checksum = \"{hex}\"\n    return checksum\n"),
        format!("image: a\nchecksum: {hex}{hex}\nsize: 1\n"),
        format!("fetch --hash=sha256:{hex} a.iso\n"),
        "integrity checks are run first\nchecksum = compute(data)\n".into(),
    ] {
        assert_eq!(packages(&text), [""; 0], "{text}");
    }
}
