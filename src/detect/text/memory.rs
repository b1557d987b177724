//! Remembers results by the words that they were made from. All threads share it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use crate::db::token::WordId;

const MOST_WORDS: usize = 2_000_000;

#[derive(Default)]
pub struct Memory<T>(Mutex<Known<T>>);

#[derive(Default)]
struct Known<T> {
    results: HashMap<Vec<WordId>, T>,
    words: usize,
}

impl<T: Clone + Default> Memory<T> {
    pub fn recall(&self, words: &[WordId], work_out: impl FnOnce() -> T) -> T {
        if let Some(result) = self.known().results.get(words) {
            return result.clone();
        }
        let result = work_out();
        let mut known = self.known();
        if known.words > MOST_WORDS {
            *known = Known::default();
        }
        known.words += words.len();
        known.results.insert(words.to_vec(), result.clone());
        result
    }

    fn known(&self) -> MutexGuard<'_, Known<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
