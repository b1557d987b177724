//! Bounds the memory that a lockfile takes. A short line makes a whole package, and one long address
//! or list of hashes can be copied to every entry, so the size of the text is no bound.

use super::LockEntry;
use crate::digest::Hash;

pub const MAX_ENTRIES: usize = 250_000;

/// Costs are in bytes of text.
const ENTRY: usize = 1024;
const LINK: usize = 32;
/// What an address or a hash costs besides its text.
const FIELD: usize = 32;

/// What a lockfile, or those in one archive, may still take. `None` once more was asked for.
#[derive(Clone, Copy)]
pub struct LockBudget(Option<usize>);

impl Default for LockBudget {
    fn default() -> Self {
        Self(Some(MAX_ENTRIES * ENTRY))
    }
}

impl LockBudget {
    pub fn is_exceeded(self) -> bool {
        self.0.is_none()
    }

    pub fn take_entry(&mut self, entry: &LockEntry, path: &str) -> bool {
        let addresses = entry.addresses.iter().map(|address| FIELD + address.url.len());
        let text = path.len() + addresses.sum::<usize>() + cost_of(&entry.hashes);
        self.take(text.max(ENTRY))
    }

    pub fn take_problem(&mut self) -> bool {
        self.take(ENTRY)
    }

    pub fn take_address(&mut self, url: &str) -> bool {
        self.take(FIELD + url.len())
    }

    pub fn take_hashes(&mut self, hashes: &[Hash]) -> bool {
        self.take(cost_of(hashes))
    }

    pub fn take_links(&mut self, count: usize) -> bool {
        self.take(count.saturating_mul(LINK))
    }

    fn take(&mut self, cost: usize) -> bool {
        self.0 = self.0.and_then(|left| left.checked_sub(cost));
        !self.is_exceeded()
    }
}

fn cost_of(hashes: &[Hash]) -> usize {
    hashes.iter().map(|hash| FIELD + hash.written.len()).sum()
}
