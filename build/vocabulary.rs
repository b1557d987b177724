//! Compiles the classes of words and phrases, the gate's stems and the vendor markers.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;

use crate::layout::PHRASE_ROOT;
use crate::rules::Bits;
use crate::source::{emit, read, reject};
use crate::words::{Trie, Words, expand};

/// The SIMD search looks at this many bytes of every stem, and slows down badly with fewer.
const SHORTEST_STEM: usize = 4;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stems {
    stems: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Markers {
    starts: Vec<String>,
    starts_in_notices_files: Vec<String>,
    ends: Vec<String>,
}

/// The classes that no list gives. sentences.yaml and edits.yaml say what each means.
const GIVEN_BY_THE_READER: [&str; 16] = [
    "capital",
    "code",
    "code_like",
    "content",
    "first",
    "granting",
    "limiting",
    "may_limit",
    "surely_limiting",
    "last",
    "after_break",
    "many",
    "name",
    "quoted_value",
    "rare",
    "short",
];

pub fn write(words: &mut Words, trie: &mut Trie) -> Bits {
    // A proper noun is a word that the references only ever capitalise.
    let mut bits = Bits::from([("proper_noun".into(), 1)]);
    for word in words.proper_nouns() {
        *trie.value(PHRASE_ROOT, &[word]) |= 1;
    }
    let mut add = |file: &str, class: &str| {
        let bit = 1u128.checked_shl(bits.len() as u32);
        let bit = bit.unwrap_or_else(|| reject(file, "there are more than 128 classes"));
        bits.insert(class.into(), bit).inspect(|_| reject(file, format!("{class} stands twice")));
        bit
    };
    for file in ["notices.yaml", "terms.yaml"] {
        for (class, patterns) in read::<BTreeMap<String, Vec<String>>>(file) {
            let bit = add(file, &class);
            for phrase in patterns.iter().flat_map(|pattern| expand(file, pattern)) {
                let ids = words.ids(&phrase);
                if ids.is_empty() {
                    reject(file, format!("{class}: `{phrase}` has no words"));
                }
                *trie.value(PHRASE_ROOT, &ids) |= bit;
            }
        }
    }
    for class in GIVEN_BY_THE_READER {
        add("terms.yaml", class);
    }
    let mut code = String::from(
        "#[allow(dead_code, reason = \"the rules name the rest\")]\npub mod class {\n",
    );
    for (class, bit) in &bits {
        let _ = writeln!(code, "pub const {}: u128 = {bit};", class.to_uppercase());
    }
    emit("vocabulary.rs", code + "}\n" + &stems() + &markers());
    bits
}

fn stems() -> String {
    const FILE: &str = "stems.yaml";
    let Stems { stems } = read(FILE);
    if let Some(bad) =
        stems.iter().find(|stem| stem.len() < SHORTEST_STEM || stem.to_ascii_lowercase() != **stem)
    {
        reject(
            FILE,
            format!("`{bad}` must be in lower case and at least {SHORTEST_STEM} bytes long"),
        );
    }
    format!("pub static STEMS: &[&str] = &{stems:?};\n")
}

fn markers() -> String {
    const FILE: &str = "vendor-markers.yaml";
    let Markers { starts, starts_in_notices_files, ends } = read(FILE);
    if let Some(bad) = starts
        .iter()
        .chain(&starts_in_notices_files)
        .find(|marker| marker.matches("NAME").count() != 1)
    {
        reject(FILE, format!("`{bad}` must have NAME once"));
    }
    let lists = [
        ("VENDOR_STARTS", starts),
        ("NOTICES_STARTS", starts_in_notices_files),
        ("VENDOR_ENDS", ends),
    ];
    lists.iter().map(|(name, list)| format!("pub static {name}: &[&str] = &{list:?};\n")).collect()
}
