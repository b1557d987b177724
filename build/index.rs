//! Writes the references as flat tables: their words, the places of every seed, and the prose filter.

use std::fmt::Write;

use crate::layout::{self, GRAM, GRAM_BITS, OPTIONAL, PROSE_BITS, PROSE_BYTES, VARIABLE};
use crate::references::{Reference, Role};
use crate::source::{emit, emit_integers};
use crate::words::BOUNDARY;

pub fn write(references: &[Reference]) {
    let mut all_words = vec![BOUNDARY];
    let mut seeds = Vec::new();
    let mut table = String::from("pub static REFERENCES: &[Reference] = &[\n");
    for (number, reference) in references.iter().enumerate() {
        let Reference { id, form, twins, rank, words, roles, .. } = reference;
        let start = all_words.len();
        for (at, (gram, roles)) in words.windows(GRAM).zip(roles.windows(GRAM)).enumerate() {
            if !roles.contains(&Role::Variable) {
                let at = u16::try_from(at).expect("a reference has fewer than 65,536 words");
                seeds.push((layout::gram_key(gram), (number as u32) << 16 | u32::from(at)));
            }
        }
        all_words.extend(words.iter().zip(roles).map(|(word, role)| match role {
            Role::Required => *word,
            Role::Optional => word | OPTIONAL,
            Role::Variable => word | OPTIONAL | VARIABLE,
        }));
        all_words.push(BOUNDARY);
        let length = words.len();
        let required = roles.iter().filter(|role| **role == Role::Required).count();
        let _ = writeln!(
            table,
            "Reference {{ id: {id:?}, form: Form::{form:?}, twins: &{twins:?}, rank: {rank:?}, \
             start: {start}, length: {length}, required: {required} }},"
        );
    }
    emit("references.rs", table + "];\n");
    emit_integers("reference_words.bin", all_words.into_iter().map(u16::to_le_bytes));
    write_seeds(seeds);
    write_prose_filter(references);
}

/// Each slot points into the postings, at a count that the places of that seed follow.
fn write_seeds(mut seeds: Vec<(u64, u32)>) {
    seeds.sort_unstable();
    let mut slots = vec![0u32; 1 << GRAM_BITS];
    let mut postings = vec![0u32];
    for places in seeds.chunk_by(|a, b| a.0 == b.0) {
        let key = places[0].0;
        let free =
            layout::slots(key, GRAM_BITS).take(slots.len() / 8).find(|&slot| slots[slot] == 0);
        slots[free.expect("the seed table has room")] =
            layout::gram_check(key) | postings.len() as u32;
        postings.push(places.len() as u32);
        postings.extend(places.iter().map(|(_, place)| place));
    }
    assert!(postings.len() < 1 << layout::POSTING_BITS, "too many postings");
    emit_integers("seeds.bin", slots.into_iter().map(u32::to_le_bytes));
    emit_integers("postings.bin", postings.into_iter().map(u32::to_le_bytes));
}

fn write_prose_filter(references: &[Reference]) {
    let mut filter = vec![0u64; 1 << PROSE_BITS];
    for reference in references {
        let text = format!(" {}", reference.text.split_whitespace().collect::<Vec<_>>().join(" "));
        for window in text.as_bytes().windows(PROSE_BYTES + 1).filter(|window| window[0] == b' ') {
            let bytes: [u8; PROSE_BYTES] = window[1..].try_into().expect("the window's length");
            if bytes.iter().filter(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()).count()
                > PROSE_BYTES / 2
            {
                let (slot, bits) = layout::prose_probe(bytes);
                filter[slot] |= bits;
            }
        }
    }
    emit_integers("prose.bin", filter.into_iter().map(u64::to_le_bytes));
}
