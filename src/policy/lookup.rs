//! Finds the few entries of a long list in the policy that can be about one package or file.
//!
//! Each entry is filed under the rarest of the names that whatever it matches must have in its path or its purl.

use std::ops::Deref;
use std::sync::OnceLock;

use foldhash::HashMap;

pub trait Keyed {
    /// Whatever it matches has all of these among its `keys_of`.
    fn keys(&self) -> Vec<&str>;
}

/// The parts of a path or of a package's name.
fn keys_of(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').map(|part| part.trim_end_matches('!')).filter(|part| !part.is_empty())
}

/// The parts of a pattern that hold no wildcard.
pub fn fixed_keys(pattern: &str) -> impl Iterator<Item = &str> {
    // A `/` between brackets parts nothing.
    let before_brackets = pattern.split_inclusive(['{', '[']).next().unwrap_or_default();
    keys_of(before_brackets).filter(|part| !part.contains(['*', '?', '[', '{']))
}

pub struct Lookup<Entry> {
    entries: Vec<Entry>,
    /// The positions under each key. Entries that have no key are under the empty one.
    filed: OnceLock<HashMap<String, Vec<usize>>>,
}

impl<Entry> Default for Lookup<Entry> {
    fn default() -> Self {
        Self { entries: Vec::new(), filed: OnceLock::new() }
    }
}

impl<Entry> Deref for Lookup<Entry> {
    type Target = [Entry];

    fn deref(&self) -> &[Entry] {
        &self.entries
    }
}

impl<Entry: Keyed> Lookup<Entry> {
    pub fn extend(&mut self, entries: impl IntoIterator<Item = Entry>) {
        self.entries.extend(entries);
        self.filed.take();
    }

    /// In order, the entries that may match one of these paths or names.
    pub fn near<'a>(
        &self,
        subjects: impl IntoIterator<Item = &'a str>,
    ) -> impl DoubleEndedIterator<Item = (usize, &Entry)> {
        let mut positions = Vec::new();
        if !self.entries.is_empty() {
            let filed = self.filed.get_or_init(|| self.file());
            let keys = subjects.into_iter().flat_map(keys_of);
            positions.extend(keys.chain([""]).filter_map(|key| filed.get(key)).flatten().copied());
            positions.sort_unstable();
            positions.dedup();
        }
        positions.into_iter().map(|at: usize| (at, &self.entries[at]))
    }

    fn file(&self) -> HashMap<String, Vec<usize>> {
        let keys: Vec<_> = self.entries.iter().map(Entry::keys).collect();
        let mut counts: HashMap<&str, usize> = HashMap::default();
        keys.iter().flatten().for_each(|key| *counts.entry(key).or_default() += 1);
        let mut filed: HashMap<_, Vec<_>> = HashMap::default();
        for (at, keys) in keys.iter().enumerate() {
            let rarest = keys.iter().rev().min_by_key(|key| counts[**key]);
            filed.entry(rarest.copied().unwrap_or_default().into()).or_default().push(at);
        }
        filed
    }
}
