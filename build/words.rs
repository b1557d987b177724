//! Gives every word an id, and keeps the trie of phrases and names over those ids.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::layout::{self, EDGE_BITS, NAME_ROOT, PHRASE_ROOT, VARIABLE, WORD_BITS};
use crate::source::{emit, emit_integers, read, reject};
use crate::token::{Token, UNKNOWN_WORD, WordId, flag, tokenize};

/// Stands between two references, so that no run of words crosses from one into the next.
pub const BOUNDARY: WordId = VARIABLE - 1;

pub struct Words {
    ids: HashMap<Vec<u8>, WordId>,
    /// The main spelling of each id.
    spellings: Vec<String>,
    /// The words that have been met in lower case. The rest are names.
    common_nouns: HashSet<WordId>,
    /// Misspellings. A real word that is spelt the same keeps its own id.
    slips: BTreeMap<u64, WordId>,
}

impl Words {
    pub fn new() -> Self {
        const FILE: &str = "spellings.yaml";
        let mut words = Self {
            ids: HashMap::new(),
            spellings: vec![String::new()],
            common_nouns: HashSet::new(),
            slips: BTreeMap::new(),
        };
        for (main, others) in read::<BTreeMap<String, Vec<String>>>(FILE) {
            let id = words.intern(main.as_bytes());
            for other in others {
                if words.ids.insert(other.clone().into_bytes(), id).is_some() {
                    reject(FILE, format!("`{other}` is listed twice"));
                }
            }
        }
        words
    }

    fn intern(&mut self, word: &[u8]) -> WordId {
        if let Some(&id) = self.ids.get(word) {
            return id;
        }
        let id = self.spellings.len() as WordId;
        assert!(id < BOUNDARY, "too many words for a WordId");
        self.spellings.push(String::from_utf8_lossy(word).into_owned());
        self.ids.insert(word.to_vec(), id);
        id
    }

    pub fn tokenize(&mut self, text: &str) -> Vec<Token> {
        let mut tokens = Vec::new();
        let mut lookup = |word: &[u8], guess: bool| {
            if guess {
                self.ids.get(word).copied().unwrap_or(UNKNOWN_WORD)
            } else {
                self.intern(word)
            }
        };
        tokenize(text.as_bytes(), &mut lookup, &mut tokens);
        self.common_nouns
            .extend(tokens.iter().filter(|token| !token.has(flag::CAPITAL)).map(|token| token.id));
        tokens
    }

    pub fn ids(&mut self, text: &str) -> Vec<WordId> {
        self.tokenize(text).iter().map(|token| token.id).collect()
    }

    /// Reads the word as itself with a letter left out, doubled, swapped or put for one that sounds like it.
    pub fn allow_slips(&mut self, word: &str) {
        let (word, id) = (word.as_bytes(), self.intern(word.as_bytes()));
        for at in 1..word.len() {
            let (head, letter, tail) = (&word[..at], word[at], &word[at + 1..]);
            let sounds = [&b"aeiouy"[..], b"csz"].into_iter().filter(|it| it.contains(&letter));
            let mut slips: Vec<_> =
                sounds.flatten().map(|&it| [head, &[it], tail].concat()).collect();
            slips.extend([[head, tail].concat(), [head, &[letter, letter], tail].concat()]);
            slips.push([&word[..at - 1], &[letter, word[at - 1]], tail].concat());
            for slip in slips {
                self.slips.entry(layout::word_key(&slip)).or_insert(id);
            }
        }
    }

    pub fn proper_nouns(&self) -> Vec<WordId> {
        (1..self.spellings.len() as WordId).filter(|id| !self.common_nouns.contains(id)).collect()
    }

    pub fn write(&self) {
        let mut entries = self.slips.clone();
        entries.extend(self.ids.iter().map(|(word, &id)| (layout::word_key(word), id)));
        emit_hash_table("words.bin", WORD_BITS, entries);
        let ends = self.spellings.iter().scan(0, |end, spelling| {
            *end += spelling.len() as u32;
            Some(end.to_le_bytes())
        });
        emit_integers("spelling_ends.bin", ends);
        emit("spellings.txt", self.spellings.concat());
    }
}

pub fn emit_hash_table(name: &str, bits: u32, entries: BTreeMap<u64, u16>) {
    let mut table = vec![0u64; 1 << bits];
    assert!(entries.len() < table.len() * 2 / 3, "{name} is too full");
    for (key, value) in entries {
        let free =
            layout::slots(key, bits).find(|&slot| table[slot] == 0).expect("the table has room");
        table[free] = key | u64::from(value);
    }
    emit_integers(name, table.into_iter().map(u64::to_le_bytes));
}

/// Each node has a value: a set of word classes under the phrase root, a name's number under the name root.
pub struct Trie {
    edges: BTreeMap<u64, u16>,
    values: Vec<u128>,
}

impl Trie {
    pub fn new() -> Self {
        Self { edges: BTreeMap::new(), values: vec![0; usize::from(NAME_ROOT) + 1] }
    }

    pub fn value(&mut self, root: u16, words: &[WordId]) -> &mut u128 {
        let mut node = root;
        for &word in words {
            node = *self.edges.entry(layout::edge_key(node, word)).or_insert_with(|| {
                self.values.push(0);
                u16::try_from(self.values.len() - 1).expect("the trie's nodes fit 16 bits")
            });
        }
        &mut self.values[usize::from(node)]
    }

    pub fn write(self) {
        let mut edges = self.edges;
        let keys = (0..BOUNDARY)
            .flat_map(|word| [PHRASE_ROOT, NAME_ROOT].map(|root| layout::edge_key(root, word)));
        emit_integers(
            "first_steps.bin",
            keys.map(|key| edges.remove(&key).unwrap_or(0).to_le_bytes()),
        );
        emit_hash_table("edges.bin", EDGE_BITS, edges);
        emit_integers("nodes.bin", self.values.into_iter().map(u128::to_le_bytes));
    }
}

/// Spells out a pattern: `(a|b) c` is "a c" and "b c", and `(a|) c` is "a c" and "c".
pub fn expand(file: &str, pattern: &str) -> Vec<String> {
    let Some((head, rest)) = pattern.split_once('(') else { return vec![pattern.to_owned()] };
    let (choices, tail) =
        rest.split_once(')').unwrap_or_else(|| reject(file, format!("`{pattern}` lacks a `)`")));
    let tails = expand(file, tail);
    choices
        .split('|')
        .flat_map(|choice| tails.iter().map(move |tail| format!("{head}{choice}{tail}")))
        .collect()
}
