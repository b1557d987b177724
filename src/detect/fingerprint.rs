//! Fingerprints of code, which stay the same when it is laid out anew, commented or renamed.
//!
//! A text becomes tokens, and each stretch of `STRETCH` tokens could be a fingerprint. About one in seven is picked:
//! those whose smallest piece of `PIECE` tokens is their first or their last. This is winnowing, with a choice that
//! rests on the stretch alone (a closed syncmer). So the code around a copy does not change what is picked in it,
//! and of any `STRETCH - PIECE` stretches in a row one is picked.
//!
//! A fingerprint has two hashes. In its *shape*, a name counts only by where it last stood in the stretch, so
//! `a = a + b` has the shape of `x = x + y` and not that of `x = y + z`. Its *spelling* covers the names and strings.
//!
//! Indexes store these hashes. A change to the tokens, the choice or the hashes needs a new index format.

mod language;
mod tokens;

pub use self::language::Language;
use self::tokens::{Class, Token};

/// A larger file is not fingerprinted, which bounds the memory that one file can take.
pub const MAX_CODE_MIB: usize = 32;

/// The tokens in a fingerprint: about three lines of C.
const STRETCH: usize = 20;
const PIECE: usize = 7;
const PIECES_IN_STRETCH: usize = STRETCH - PIECE + 1;
/// The tokens that are remembered. It is a power of two, and at least a stretch.
const RING: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct Fingerprint {
    pub shape: u64,
    pub spelling: u16,
    /// It holds a word such as `if` or `return`.
    pub has_control: bool,
    /// How many tokens of the file come before it.
    pub position: u32,
    pub first_line: u32,
    pub last_line: u32,
}

/// What stands for a file of code, once its text is gone.
pub struct Code {
    /// In the order of the text. Generated code has none.
    pub fingerprints: Vec<Fingerprint>,
    pub checksum: u32,
}

impl Code {
    /// `None` if the text is over the limit.
    pub fn of(text: &str, language: &Language) -> Option<Self> {
        if text.len() > MAX_CODE_MIB << 20 {
            return None;
        }
        let mut picker = Picker::default();
        if !language::is_generated(text.as_bytes()) {
            tokens::each(text.as_bytes(), language, |token| picker.push(token));
        }
        picker.picked.shrink_to_fit();
        Some(Self { fingerprints: picker.picked, checksum: checksum(text) })
    }
}

/// Tells whether a file is still the one that was indexed.
pub fn checksum(text: &str) -> u32 {
    crc32fast::hash(text.as_bytes())
}

pub fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(23) ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

#[derive(Default)]
struct Picker {
    tokens: [Token; RING],
    /// The hash of the piece that ends with each token.
    pieces: [u32; RING],
    /// A byte for each of the latest tokens.
    latest: u64,
    count: usize,
    /// Where the stretch's smallest piece ends. Of equal ones, it is the first.
    smallest: usize,
    picked: Vec<Fingerprint>,
}

impl Picker {
    #[inline]
    fn push(&mut self, token: Token) {
        let at = self.count;
        self.count += 1;
        self.tokens[at % RING] = token;
        self.latest = self.latest << 8 | u64::from(token.symbol);
        self.pieces[at % RING] = (mix(1, self.latest << (64 - 8 * PIECE) >> 8) >> 32) as u32;
        if self.count < STRETCH {
            return;
        }
        let first = self.count - PIECES_IN_STRETCH;
        if self.smallest < first {
            self.smallest = (first..at).min_by_key(|&end| self.pieces[end % RING]).unwrap_or(at);
        }
        if self.pieces[at % RING] < self.pieces[self.smallest % RING] {
            self.smallest = at;
        }
        if self.smallest == first || self.smallest == at {
            self.pick();
        }
    }

    fn pick(&mut self) {
        let start = self.count - STRETCH;
        let (mut shape, mut spelling) = (0, 0);
        let mut names = [0; STRETCH];
        let mut tally = Tally::default();
        for offset in 0..STRETCH {
            let token = &self.tokens[(start + offset) % RING];
            let detail = match token.class {
                Class::Name => {
                    let earlier = names[..offset].iter().rposition(|&name| name == token.spelling);
                    names[offset] = token.spelling;
                    tally.names += usize::from(earlier.is_none());
                    earlier.map_or(0, |at| (offset - at) as u32)
                }
                Class::Number => token.spelling,
                _ => 0,
            };
            tally.add(token);
            shape = mix(shape, u64::from(detail) << 8 | u64::from(token.symbol));
            spelling = mix(spelling, u64::from(token.spelling));
        }
        if tally.is_code() {
            self.picked.push(Fingerprint {
                shape,
                spelling: (spelling >> 48) as u16,
                has_control: tally.has_control,
                position: start as u32,
                first_line: self.tokens[start % RING].line,
                last_line: self.tokens[(self.count - 1) % RING].line,
            });
        }
    }
}

/// What a stretch is made of.
#[derive(Default)]
struct Tally {
    /// Each name counts once.
    names: usize,
    literals: usize,
    has_control: bool,
    has_operator: bool,
    has_semicolon: bool,
}

impl Tally {
    fn add(&mut self, token: &Token) {
        self.literals += usize::from(matches!(token.class, Class::Number | Class::String));
        self.has_control |= token.class == Class::Control;
        self.has_operator |= token.class == Class::Operator;
        self.has_semicolon |= token.follows_semicolon;
    }

    /// Tables of values, and lists of fields or imports, are the same wherever the same facts are written down.
    fn is_code(&self) -> bool {
        // A list of constants has a name for each value, and perhaps a type and a name that the stretch cuts off.
        let has_many_values =
            self.literals >= self.names || self.literals > 3 && self.literals + 2 >= self.names;
        let is_table = has_many_values && !self.has_semicolon;
        self.has_control || self.has_operator && !is_table
    }
}
