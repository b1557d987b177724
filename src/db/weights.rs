//! The sentence classifier's weights, from `license-db/weights.tsv`.

use prefetch_index::prefetch_index;

use super::layout::{self, FEATURE_BITS};
use super::table::{self, table};

// The classes of words that are features, in the order of their names.
include!(concat!(env!("OUT_DIR"), "/weights.rs"));

static FEATURES: &[[u8; 8]] = table!("features.bin");
static WEIGHTS: &[[u8; 4]] = table!("weights.bin");

/// The sums of the features' weights for limiting and for granting. A feature counts once.
pub fn sum(features: &[u64]) -> [i32; 2] {
    features
        .iter()
        .for_each(|&key| prefetch_index(FEATURES, layout::first_slot(key, FEATURE_BITS)));
    let rows = features.iter().filter_map(|&key| table::find(FEATURES, FEATURE_BITS, key));
    let mut seen = [0u64; WEIGHTS.len().div_ceil(64)];
    let is_new = |row: &u16| {
        let (word, bit) = (&mut seen[usize::from(row / 64)], 1 << (row % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    };
    rows.filter(is_new).map(|row| WEIGHTS[usize::from(row)]).fold(
        [0, 0],
        |[limits, grants], [a, b, c, d]| {
            [
                limits + i32::from(i16::from_le_bytes([a, b])),
                grants + i32::from(i16::from_le_bytes([c, d])),
            ]
        },
    )
}
