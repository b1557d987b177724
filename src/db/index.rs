//! The reference texts as word ids, and where each seed occurs in them.

use prefetch_index::prefetch_index;

use super::layout::{self, GRAM, GRAM_BITS, OPTIONAL, POSTING_BITS, PROSE_BYTES, VARIABLE};
use super::table::table;
use super::token::{UNKNOWN_WORD, WordId};

include!(concat!(env!("OUT_DIR"), "/references.rs"));

static WORDS: &[[u8; 2]] = table!("reference_words.bin");
static SEEDS: &[[u8; 4]] = table!("seeds.bin");
static POSTINGS: &[[u8; 4]] = table!("postings.bin");
static PROSE: &[[u8; 8]] = table!("prose.bin");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Text,
    Header,
    Exception,
}

/// An index into `REFERENCES`.
pub type ReferenceId = u16;

#[derive(Debug)]
pub struct Reference {
    pub id: &'static str,
    pub form: Form,
    /// Other identifiers with the very same words.
    pub twins: &'static [&'static str],
    /// The place in the list of common licences.
    pub rank: Option<u8>,
    start: u32,
    pub length: u32,
    /// How many of its words are not optional.
    pub required: u32,
}

impl Reference {
    pub fn get(id: ReferenceId) -> &'static Self {
        &REFERENCES[usize::from(id)]
    }

    /// The standard header of the same licence.
    pub fn header(&self) -> Option<&'static Self> {
        REFERENCES.iter().find(|other| other.form == Form::Header && other.id == self.id)
    }

    /// Just past either end of the reference stands a word that equals no other.
    fn stored(&self, at: u32) -> WordId {
        WordId::from_le_bytes(WORDS[self.start.wrapping_add(at) as usize])
    }

    pub fn word(&self, at: u32) -> WordId {
        self.stored(at) & !(OPTIONAL | VARIABLE)
    }

    pub fn prefetch(&self, at: u32) {
        prefetch_index(WORDS, (self.start + at) as usize);
    }

    /// Whether `word` stands at this place, and is a word that seeds hold.
    pub fn has_fixed(&self, at: u32, word: WordId) -> bool {
        self.stored(at) & !OPTIONAL == word
    }

    pub fn is_optional(&self, at: u32) -> bool {
        self.stored(at) & OPTIONAL != 0
    }

    pub fn has_title(&self) -> bool {
        self.stored(0) & (OPTIONAL | VARIABLE) == OPTIONAL
    }

    pub fn count_required(&self, words: std::ops::Range<u32>) -> u32 {
        let stored = &WORDS[(self.start + words.start) as usize..(self.start + words.end) as usize];
        stored.iter().filter(|&&word| WordId::from_le_bytes(word) & OPTIONAL == 0).count() as u32
    }
}

/// The places at which one seed occurs.
#[derive(Clone, Copy, Default)]
pub struct Places(&'static [[u8; 4]]);

impl Places {
    /// For each word that starts a seed, its places.
    pub fn of_each(words: &[WordId]) -> Vec<Self> {
        for gram in words.windows(GRAM).filter(|gram| !gram.contains(&UNKNOWN_WORD)) {
            prefetch_index(SEEDS, layout::first_slot(layout::gram_key(gram), GRAM_BITS));
        }
        words.windows(GRAM).map(Self::of).collect()
    }

    fn of(gram: &[WordId]) -> Self {
        if gram.contains(&UNKNOWN_WORD) {
            return Self::default();
        }
        let key = layout::gram_key(gram);
        let slots = layout::slots(key, GRAM_BITS)
            .map(|slot| u32::from_le_bytes(SEEDS[slot]))
            .take_while(|&slot| slot != 0);
        let check = layout::gram_check(key);
        let mut candidates = slots.filter(|slot| (slot ^ check) >> POSTING_BITS == 0).map(|slot| {
            let at = (slot ^ check) as usize;
            Self(&POSTINGS[at + 1..][..u32::from_le_bytes(POSTINGS[at]) as usize])
        });
        let spells_gram = |(id, at): (ReferenceId, u32)| {
            (0..GRAM).all(|word| Reference::get(id).word(at + word as u32) == gram[word])
        };
        candidates.find(|places| places.iter().next().is_some_and(spells_gram)).unwrap_or_default()
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(self) -> impl Iterator<Item = (ReferenceId, u32)> {
        self.0
            .iter()
            .map(|&place| u32::from_le_bytes(place))
            .map(|place| ((place >> 16) as ReferenceId, place & 0xffff))
    }
}

/// A question to the filter of the references' prose, for which memory is being fetched.
#[derive(Clone, Copy)]
pub struct ProseProbe {
    slot: usize,
    bits: u64,
}

impl ProseProbe {
    pub fn start(bytes: [u8; PROSE_BYTES]) -> Self {
        let (slot, bits) = layout::prose_probe(bytes);
        prefetch_index(PROSE, slot);
        Self { slot, bits }
    }

    /// Whether some reference may have the bytes at the start of a word. Wrong about once in 200
    /// times, and only with a yes.
    pub fn is_known(self) -> bool {
        u64::from_le_bytes(PROSE[self.slot]) & self.bits == self.bits
    }
}
