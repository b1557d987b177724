//! Compiles the rules that say what a sentence does and how much an edit weighs.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;

use crate::source::{emit, read, reject, variant};

/// The bit of each class of words.
pub type Bits = BTreeMap<String, u128>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SentenceRule {
    rule: String,
    #[serde(default)]
    when: Vec<String>,
    #[serde(default)]
    unless: Vec<String>,
    does: String,
    counts: Option<String>,
    example: Option<String>,
}

#[derive(Default, Deserialize)]
struct EditTests {
    within: Option<String>,
    adds: Option<String>,
    removes: Option<String>,
}

#[derive(Deserialize)]
struct EditRule {
    rule: String,
    #[serde(flatten)]
    when: EditTests,
    #[serde(default)]
    unless: EditTests,
    grade: String,
}

pub fn write(bits: &Bits) {
    emit("rules.rs", sentences(bits) + &edits(bits));
}

fn sentences(bits: &Bits) -> String {
    const FILE: &str = "sentences.yaml";
    let mut code = String::from("pub static SENTENCE_RULES: &[SentenceRule] = &[\n");
    for SentenceRule { rule, when, unless, does, counts, example } in read::<Vec<_>>(FILE) {
        if example.is_none() && !["nothing", "introduces"].contains(&does.as_str()) {
            reject(FILE, format!("{rule} needs an example"));
        }
        let [when, unless] = [when, unless].map(|tests| {
            tests.iter().map(|written| test(FILE, written, bits)).collect::<Vec<_>>().join(", ")
        });
        let (effect, counts) = (variant(&does), variant(counts.as_deref().unwrap_or("anywhere")));
        let _ = writeln!(
            code,
            "SentenceRule {{ name: {rule:?}, when: &[{when}], unless: &[{unless}], effect: Effect::{effect}, counts: Counts::{counts} }},"
        );
    }
    code + "];\n"
}

fn edits(bits: &Bits) -> String {
    const FILE: &str = "edits.yaml";
    let masks = |EditTests { within, adds, removes }| {
        [within, adds, removes].map(|names| names.map_or(0, |names| mask(FILE, &names, bits)))
    };
    let mut code = String::from("pub static EDIT_RULES: &[EditRule] = &[\n");
    for EditRule { rule, when, unless, grade } in read::<Vec<_>>(FILE) {
        let (when, unless, grade) = (masks(when), masks(unless), variant(&grade));
        let _ = writeln!(
            code,
            "EditRule {{ name: {rule:?}, when: {when:?}, unless: {unless:?}, grade: Grade::{grade} }},"
        );
    }
    code + "];\n"
}

fn test(file: &str, written: &str, bits: &Bits) -> String {
    let wanted = |written: &str| {
        let (kept, refused) = written.split_once('-').unwrap_or((written, ""));
        let (any, also) = kept.split_once('&').unwrap_or((kept, kept));
        let [any, also, none] = [any, also, refused].map(|names| mask(file, names, bits));
        format!("Wanted {{ any: {any}, also: {also}, none: {none} }}")
    };
    let placed = |distance: &str| match distance.split_at_checked(1)? {
        (">", reach) => Some(("Then", reach.parse::<usize>().ok()?)),
        ("~", reach) => Some(("Near", reach.parse().ok()?)),
        _ => None,
    };
    let code = match written.split(' ').collect::<Vec<_>>()[..] {
        [only] => Some(format!("Test::Has({})", wanted(only))),
        [first, distance, second] => placed(distance).map(|(kind, reach)| {
            format!("Test::{kind}({}, {}, {reach})", wanted(first), wanted(second))
        }),
        _ => None,
    };
    code.unwrap_or_else(|| reject(file, format!("`{written}` is not a test")))
}

fn mask(file: &str, names: &str, bits: &Bits) -> u128 {
    let bit =
        |name| bits.get(name).unwrap_or_else(|| reject(file, format!("`{name}` is no class")));
    names.split('|').filter(|name| !name.is_empty()).map(bit).fold(0, |all, bit| all | bit)
}
