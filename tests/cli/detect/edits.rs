//! Edits licences at random, harmlessly or not, and counts how many edits are judged rightly.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde::Deserialize;

use super::{lay_out, paragraphs};
use crate::sandbox::{Sandbox, license_text};

const LICENSES: [&str; 9] = [
    "MIT",
    "ISC",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "Zlib",
    "BSL-1.0",
    "0BSD",
    "Unlicense",
    "Apache-2.0",
];

#[derive(Deserialize)]
struct Edits {
    sentences: Vec<String>,
    replacements: BTreeMap<String, Vec<String>>,
}

/// Picks one of each `(a|b)`.
fn choose(pattern: &str, random: &mut Rng) -> String {
    let mut parts = pattern.split('(');
    let start = parts.next().unwrap().to_owned();
    parts.map(|part| part.split_once(')').unwrap()).fold(start, |text, (choices, rest)| {
        text + random.choice(choices.split('|').collect::<Vec<_>>()).unwrap() + rest
    })
}

/// The edited paragraphs, and what was done.
fn edit(id: &str, edits: &Edits, random: &mut Rng) -> (Vec<String>, String) {
    let body = license_text(id).split("END OF TERMS").next().unwrap();
    let mut text = paragraphs(body);
    text.retain(|paragraph| !paragraph.starts_with("Copyright"));
    let holder = choose(
        "Copyright (1999|2008-2015|2024) (Ada Example|Example Research, Inc.|the tiny-slug authors)",
        random,
    );
    text.insert(0, holder);
    let mut replacements = Vec::new();
    for (number, paragraph) in text.iter().enumerate() {
        replacements.extend(
            edits
                .replacements
                .iter()
                .filter(|(old, _)| paragraph.contains(*old))
                .map(|pair| (number, pair)),
        );
    }
    if let Some((number, (old, new))) = random.choice(replacements).filter(|_| random.bool()) {
        let new = random.choice(new).unwrap();
        text[number] = text[number].replacen(old, new, 1);
        return (text, format!("{id}: `{old}` to `{new}`"));
    }
    let sentence = choose(random.choice(&edits.sentences).unwrap(), random);
    let ends_sentence = |&at: &usize| at == 1 || text[at - 1].ends_with('.');
    let at = random.choice((1..=text.len()).filter(ends_sentence).collect::<Vec<_>>()).unwrap();
    let at = random.choice([1, at, at, text.len()]).unwrap();
    text.insert(at, sentence.clone());
    (text, format!("{id}: `{sentence}` as paragraph {at}"))
}

fn check(kind: &str, alters_terms: bool) {
    const COUNT: usize = 600;
    let all: BTreeMap<String, Edits> =
        serde_yaml::from_str(include_str!("../../fixtures/detect/edits.yaml")).unwrap();
    let (sandbox, mut random) = (Sandbox::new(), Rng::with_seed(2026));
    let mut cases = Vec::new();
    for number in 0..COUNT {
        let (text, description) = edit(LICENSES[number % LICENSES.len()], &all[kind], &mut random);
        let (name, code) = random
            .choice([("LICENSE", ""), ("main.c", "\nint main(void) { return 0; }\n")])
            .unwrap();
        let path = format!("{number}/{name}");
        sandbox.write(&path, lay_out(&text, &mut random) + code);
        cases.push((path, description));
    }
    let report = sandbox.audit(&[]);
    let (flagged, found) = (report.column("violations", "path"), report.column("findings", "path"));
    cases.retain(|(path, _)| {
        flagged.contains(&path.as_str()) != alters_terms || !found.contains(&path.as_str())
    });
    println!("{} of {COUNT} misjudged: {cases:#?}", cases.len());
    assert!(cases.len() * 100 <= COUNT * 5);
}

#[test]
fn edits_that_alter_the_terms_are_flagged() {
    check("altering", true);
}

#[test]
fn harmless_edits_pass() {
    check("harmless", false);
}
