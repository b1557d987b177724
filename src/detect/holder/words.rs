//! A list of words that is looked up in any case.

use std::sync::OnceLock;

use foldhash::HashSet;

const LONGEST_WORD: usize = 24;

pub struct Words(&'static str, OnceLock<HashSet<&'static [u8]>>);

impl Words {
    /// `list` has the words in lower case, parted by spaces.
    pub const fn new(list: &'static str) -> Self {
        Self(list, OnceLock::new())
    }

    pub fn has(&self, word: &str) -> bool {
        let mut buffer = [0; LONGEST_WORD];
        let Some(lower) = buffer.get_mut(..word.len()) else { return false };
        lower.copy_from_slice(word.as_bytes());
        lower.make_ascii_lowercase();
        self.1.get_or_init(|| self.0.split(' ').map(str::as_bytes).collect()).contains(&*lower)
    }
}
