//! A large tree says the same few things about many files, so the page holds each once.

use std::hash::Hash;

use foldhash::HashMap;
use serde::{Serialize, Serializer};

/// Distinct values, written as a list in the order in which they came.
pub struct Pool<T>(HashMap<T, usize>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<T: Eq + Hash> Pool<T> {
    /// The value's position in the list.
    pub fn add(&mut self, value: T) -> usize {
        let next = self.0.len();
        *self.0.entry(value).or_insert(next)
    }
}

impl<T: Serialize> Serialize for Pool<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut values: Vec<_> = self.0.iter().collect();
        values.sort_unstable_by_key(|(_, at)| **at);
        serializer.collect_seq(values.into_iter().map(|(value, _)| value))
    }
}
