//! Compiles the sentence classifier's weights.

use std::collections::BTreeMap;

use crate::layout::{FEATURE_BITS, class_key, feature_key, stem_key};
use crate::rules::Bits;
use crate::source::{emit, emit_integers, read_text, reject};
use crate::words::emit_hash_table;

const FILE: &str = "weights.tsv";

pub fn write(bits: &Bits) {
    let mut classes = BTreeMap::new();
    let mut key_of = |part: &str| {
        let Some(class) = part.strip_prefix('@') else { return stem_key(part.as_bytes()) };
        let bit = bits.get(class).unwrap_or_else(|| reject(FILE, format!("`{class}` is no class")));
        classes.insert(class.to_owned(), *bit);
        class_key(*bit)
    };
    let (mut rows, mut weights) = (BTreeMap::new(), Vec::new());
    for line in read_text(FILE).lines().filter(|line| !line.starts_with('#')) {
        let mut fields = line.split('\t');
        let feature = fields.next().unwrap_or_default();
        let (first, second) = feature.split_once(' ').unwrap_or((feature, ""));
        let key = feature_key(key_of(first), key_of(second));
        rows.insert(key, rows.len() as u16);
        match fields.map(str::parse::<i16>).collect::<Vec<_>>()[..] {
            [Ok(limits), Ok(grants)] => weights.extend([limits, grants]),
            _ => reject(FILE, format!("`{line}` needs two weights")),
        }
    }
    let classes: Vec<_> = classes.into_values().collect();
    emit("weights.rs", format!("pub static CLASSES: &[u128] = &{classes:?};"));
    emit_hash_table("features.bin", FEATURE_BITS, rows);
    emit_integers("weights.bin", weights.into_iter().map(i16::to_le_bytes));
}
