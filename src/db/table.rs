//! Arrays of little-endian integers that are read where they lie in the binary.
//!
//! Reading files sweeps the tables out of the processor's cache. So where many lookups are coming,
//! their slots are all prefetched first, and the waits for memory overlap.

use super::layout;

macro_rules! table {
    ($file:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $file)).as_chunks().0
    };
}
pub(super) use table;

/// Looks up a key in a hash table whose slots hold the key with the value in its low 16 bits.
pub fn find(table: &[[u8; 8]], bits: u32, key: u64) -> Option<u16> {
    let mut slots = layout::slots(key, bits)
        .map(|slot| u64::from_le_bytes(table[slot]))
        .take_while(|&slot| slot != 0);
    slots.find(|slot| slot & !0xffff == key).map(|slot| slot as u16)
}
