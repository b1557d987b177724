//! Compiles the classes of words and phrases, the gate's stems and the vendor markers.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;

use crate::layout::PHRASE_ROOT;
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
    notices_files: Vec<String>,
}

pub fn write(words: &mut Words, trie: &mut Trie) {
    let mut code = String::from("pub mod class {\n");
    code +=
        "/// A word that the references only ever capitalise.\npub const PROPER_NOUN: u128 = 1;\n";
    for word in words.proper_nouns() {
        *trie.value(PHRASE_ROOT, &[word]) |= 1;
    }
    let mut bits = (1..u128::BITS).map(|bit| 1u128 << bit);
    for file in ["notices.yaml", "terms.yaml"] {
        for (class, patterns) in read::<BTreeMap<String, Vec<String>>>(file) {
            let bit =
                bits.next().unwrap_or_else(|| reject(file, "there are more than 128 classes"));
            let _ = writeln!(code, "pub const {}: u128 = {bit};", class.to_uppercase());
            for phrase in patterns.iter().flat_map(|pattern| expand(file, pattern)) {
                let ids = words.ids(&phrase);
                if ids.is_empty() {
                    reject(file, format!("{class}: `{phrase}` has no words"));
                }
                *trie.value(PHRASE_ROOT, &ids) |= bit;
            }
        }
    }
    emit("vocabulary.rs", code + "}\n" + &stems() + &markers());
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
    let Markers { starts, starts_in_notices_files, ends, notices_files } = read(FILE);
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
        ("NOTICES_FILES", notices_files),
    ];
    lists.iter().map(|(name, list)| format!("pub static {name}: &[&str] = &{list:?};\n")).collect()
}
