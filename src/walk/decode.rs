//! Tells text from binary data, and turns any common encoding into UTF-8 with LF or CRLF line ends.

use std::sync::LazyLock;

use memchr::memmem::Finder;

/// How much of a file's start decides what it is.
const SAMPLE: usize = 4096;

/// A file that opens with a line end and this much clean text is text, whatever follows.
const CLEAN_OPENING: usize = 24;

/// The characters that Windows-1252 has where Latin-1 has controls, from 0x80 on.
const WINDOWS_1252: &str = "€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ";

static NO_BREAK_SPACE: LazyLock<Finder> = LazyLock::new(|| Finder::new("\u{a0}"));

#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Little,
    Big,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Units {
    /// UTF-8. A byte that is not valid there is read as Windows-1252, which covers Latin-1.
    Bytes,
    Utf16(Order),
    Utf32(Order),
}

const MARKS: [(&[u8], Units); 5] = [
    (b"\xEF\xBB\xBF", Units::Bytes),
    (b"\xFF\xFE\0\0", Units::Utf32(Order::Little)),
    (b"\0\0\xFE\xFF", Units::Utf32(Order::Big)),
    (b"\xFF\xFE", Units::Utf16(Order::Little)),
    (b"\xFE\xFF", Units::Utf16(Order::Big)),
];

#[derive(Clone, Copy)]
pub struct Encoding {
    /// The length of the byte order mark.
    pub mark: usize,
    units: Units,
    cr_ends_lines: bool,
}

impl Encoding {
    /// Judges a file by its first bytes. `None` means binary.
    pub fn of(head: &[u8]) -> Option<Self> {
        let sample = &head[..head.len().min(SAMPLE)];
        let (mark, units) = match MARKS.iter().find(|(mark, _)| sample.starts_with(mark)) {
            Some((mark, units)) => (mark.len(), *units),
            None => (0, unmarked_utf16(sample).map_or(Units::Bytes, Units::Utf16)),
        };
        if units == Units::Bytes && is_binary(sample) {
            return None;
        }
        let count = |byte| memchr::memchr_iter(byte, sample).count();
        let cr_ends_lines =
            memchr::memchr(b'\r', sample).is_some() && count(b'\r') > 2 * count(b'\n');
        Some(Self { mark, units, cr_ends_lines })
    }

    /// Whether decoding would change nothing, which is so for nearly every file.
    pub fn leaves_alone(self, bytes: &[u8]) -> bool {
        let is_plain_utf8 = || {
            memchr::memchr(0, bytes).is_none()
                && str::from_utf8(bytes).is_ok()
                && NO_BREAK_SPACE.find(bytes).is_none()
        };
        self.units == Units::Bytes
            && !self.cr_ends_lines
            && (is_ascii_without_nul(bytes) || is_plain_utf8())
    }

    /// Appends `bytes` to `text`, and says how many it used. Unless they are the file's last, it
    /// leaves over the few at the end that may be part of a character or of a CRLF.
    pub fn decode(self, bytes: &[u8], last: bool, text: &mut Vec<u8>) -> usize {
        let bytes = if last { bytes } else { &bytes[..self.whole_length(bytes)] };
        if self.leaves_alone(bytes) {
            text.extend_from_slice(bytes);
            return bytes.len();
        }
        let mut previous = '\0';
        let mut push = |character: char| {
            match character {
                '\0' => return,
                '\u{a0}' => text.push(b' '),
                '\r' if self.cr_ends_lines => text.push(b'\n'),
                '\n' if self.cr_ends_lines && previous == '\r' => {}
                _ if character.is_ascii() => text.push(character as u8),
                _ => text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
            }
            previous = character;
        };
        let or_replacement = |found: Option<char>| found.unwrap_or(char::REPLACEMENT_CHARACTER);
        match self.units {
            Units::Bytes => bytes.utf8_chunks().for_each(|chunk| {
                chunk.valid().chars().for_each(&mut push);
                chunk.invalid().iter().for_each(|&byte| push(windows_1252(byte)));
            }),
            Units::Utf16(order) => {
                utf16(bytes, order).for_each(|found| push(or_replacement(found)));
            }
            Units::Utf32(order) => bytes.chunks_exact(4).for_each(|unit| {
                push(or_replacement(char::from_u32(number(unit, order))));
            }),
        }
        bytes.len()
    }

    /// The length of the longest start of `bytes` that surely cuts no character and no CRLF.
    fn whole_length(self, bytes: &[u8]) -> usize {
        let (width, order) = match self.units {
            Units::Bytes => (1, Order::Big),
            Units::Utf16(order) => (2, order),
            Units::Utf32(order) => (4, order),
        };
        let continues = |unit: u32| match self.units {
            Units::Bytes => unit == u32::from(b'\n') || (0x80..0xC0).contains(&unit),
            _ => unit == u32::from(b'\n') || (0xDC00..0xE000).contains(&unit),
        };
        let mut last_units = bytes.chunks_exact(width).enumerate().rev().take(5);
        let start = last_units.find(|(_, unit)| !continues(number(unit, order)));
        start.map_or(bytes.len() / width, |(at, _)| at) * width
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn is_ascii_without_nul(bytes: &[u8]) -> bool {
    bytes.iter().fold(i8::MAX, |least, byte| least.min(byte.cast_signed())) > 0
}

/// Decodes a text file as editors save it: any common encoding and line end.
pub fn decode_text(bytes: &[u8]) -> String {
    let fallback = Encoding { mark: 0, units: Units::Bytes, cr_ends_lines: false };
    let encoding = Encoding::of(bytes).unwrap_or(fallback);
    let mut text = Vec::with_capacity(bytes.len());
    encoding.decode(&bytes[encoding.mark..], true, &mut text);
    into_string(text)
}

pub fn into_string(text: Vec<u8>) -> String {
    String::from_utf8(text).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
}

fn number(unit: &[u8], order: Order) -> u32 {
    let append = |value: u32, byte: &u8| value << 8 | u32::from(*byte);
    match order {
        Order::Big => unit.iter().fold(0, append),
        Order::Little => unit.iter().rev().fold(0, append),
    }
}

fn utf16(bytes: &[u8], order: Order) -> impl Iterator<Item = Option<char>> {
    let units = bytes.chunks_exact(2).map(move |unit| number(unit, order) as u16);
    char::decode_utf16(units).map(Result::ok)
}

fn windows_1252(byte: u8) -> char {
    let special = usize::from(byte).checked_sub(0x80).filter(|&at| at < 0x20);
    special.and_then(|at| WINDOWS_1252.chars().nth(at)).unwrap_or(char::from(byte))
}

/// A byte that text has no use for. Backspace and escape do occur, in manuals and logs.
fn is_control(byte: u8) -> bool {
    (byte < b' ') & !(0x08..=b'\r').contains(&byte) & (byte != 0x1B)
}

/// UTF-16 shows in its ASCII characters, which have a NUL always on the same side.
fn unmarked_utf16(sample: &[u8]) -> Option<Order> {
    memchr::memchr(0, sample)?;
    [Order::Little, Order::Big].into_iter().find(|&order| {
        let (mut ascii, mut odd, mut all) = (0, 0, 0);
        for character in utf16(sample, order) {
            all += 1;
            match character.map(u8::try_from) {
                Some(Ok(byte)) if !is_control(byte) => ascii += usize::from(byte.is_ascii()),
                Some(Err(_)) => {}
                _ => odd += 1,
            }
        }
        ascii >= 4 && ascii * 10 >= all && odd * 20 <= ascii
    })
}

fn is_binary(sample: &[u8]) -> bool {
    // These formats open with lines of text.
    if sample.starts_with(b"%PDF-") || sample.starts_with(b"!<arch>\n") {
        return true;
    }
    let opening = &sample[..sample.len().min(256)];
    if !opening.iter().fold(false, |any, &byte| any | is_control(byte)) && opening.len() == 256 {
        return false;
    }
    let clean = opening.iter().take_while(|&&byte| !is_control(byte)).count();
    if clean >= CLEAN_OPENING && sample[..clean].contains(&b'\n') {
        return false;
    }
    // A run of NULs counts once, so that padding does not make text binary.
    let squeezed = || sample.chunk_by(|a, b| (*a, *b) == (0, 0)).map(|run| run[0]);
    let (length, controls) = (squeezed().count(), squeezed().filter(|&b| is_control(b)).count());
    // A tenth of compressed or random bytes are controls.
    controls >= 3 && controls * 25 > length || controls * 8 > length
}
