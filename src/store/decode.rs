//! Tells text from binary data, and turns any common encoding into UTF-8 with LF or CRLF line ends.

use std::sync::LazyLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use memchr::memmem::Finder;

/// How much of a file's start decides what it is.
const SAMPLE: usize = 4096;

/// A file that opens with a line end and this much clean text is text, whatever follows.
const CLEAN_OPENING: usize = 24;

static NO_BREAK_SPACE: LazyLock<Finder> = LazyLock::new(|| Finder::new("\u{a0}"));

/// Turns the pieces of one file into text.
pub struct Decoder {
    units: Units,
    /// The length of a byte order mark that is still to be skipped.
    mark: usize,
    cr_ends_lines: bool,
    follows_cr: bool,
}

enum Units {
    /// UTF-8, or an older encoding. No crate reads a file that mixes the two, as pasted headers do, so
    /// each line is decoded by itself.
    Bytes,
    Utf16(encoding_rs::Decoder),
    /// encoding_rs leaves this one out.
    Utf32(fn([u8; 4]) -> u32),
}

impl Decoder {
    /// Judges a file by its first bytes. `None` means binary.
    pub fn of(head: &[u8]) -> Option<Self> {
        let sample = &head[..head.len().min(SAMPLE)];
        let marked = Encoding::for_bom(sample);
        let (units, mark) = match (sample, marked.or_else(|| Some((unmarked_utf16(sample)?, 0)))) {
            ([0xFF, 0xFE, 0, 0, ..], _) => (Units::Utf32(u32::from_le_bytes), 4),
            ([0, 0, 0xFE, 0xFF, ..], _) => (Units::Utf32(u32::from_be_bytes), 4),
            (_, Some((encoding, mark))) if encoding != UTF_8 => {
                (Units::Utf16(encoding.new_decoder_without_bom_handling()), mark)
            }
            _ if is_binary(sample) => return None,
            _ => (Units::Bytes, marked.map_or(0, |(_, mark)| mark)),
        };
        let count = |byte| memchr::memchr_iter(byte, sample).count();
        let cr_ends_lines =
            memchr::memchr(b'\r', sample).is_some() && count(b'\r') > 2 * count(b'\n');
        Some(Self { units, mark, cr_ends_lines, follows_cr: false })
    }

    /// Whether decoding would change nothing, which is so for nearly every file.
    pub fn leaves_alone(&self, bytes: &[u8]) -> bool {
        let is_plain_utf8 = || {
            memchr::memchr(0, bytes).is_none()
                && is_utf8(bytes)
                && NO_BREAK_SPACE.find(bytes).is_none()
        };
        matches!(self.units, Units::Bytes)
            && self.mark == 0
            && !self.cr_ends_lines
            && (is_ascii_without_nul(bytes) || is_plain_utf8())
    }

    /// Appends `bytes` to `text`, and says how many it used. Unless they are the file's last, it
    /// leaves over the few at the end that may be part of a character.
    pub fn decode(&mut self, bytes: &[u8], last: bool, text: &mut Vec<u8>) -> usize {
        let end = match self.units {
            _ if last => bytes.len(),
            Units::Bytes => {
                let mut starts = (0..bytes.len()).rev().take(4);
                starts.find(|&at| bytes[at] & 0xC0 != 0x80).unwrap_or(bytes.len())
            }
            _ => bytes.len() / 4 * 4,
        };
        let bytes = &bytes[std::mem::take(&mut self.mark).min(end)..end];
        if self.leaves_alone(bytes) {
            text.extend_from_slice(bytes);
            return end;
        }
        let decoded = match &mut self.units {
            Units::Bytes if is_utf8(bytes) => UTF_8.decode_without_bom_handling(bytes).0,
            Units::Bytes => decode_lines(bytes).into(),
            Units::Utf16(decoder) => {
                let mut decoded = String::with_capacity(2 * bytes.len() + 16);
                let _ = decoder.decode_to_string(bytes, &mut decoded, last);
                decoded.into()
            }
            Units::Utf32(number) => (bytes.as_chunks().0.iter())
                .map(|&unit| char::from_u32(number(unit)).unwrap_or(char::REPLACEMENT_CHARACTER))
                .collect(),
        };
        self.append(&decoded, text);
        end
    }

    /// Drops NULs, and turns no-break spaces and lone CRs into their usual forms.
    fn append(&mut self, decoded: &str, text: &mut Vec<u8>) {
        let (mut rest, lone_cr) = (decoded.as_bytes(), if self.cr_ends_lines { b'\r' } else { 0 });
        while let [first, after @ ..] = rest {
            let follows_cr = std::mem::take(&mut self.follows_cr);
            let (plain, length): (&[u8], _) = match (first, after) {
                (0, _) => (b"", 1),
                (0xC2, [0xA0, ..]) => (b" ", 2),
                (b'\r', _) if self.cr_ends_lines => (b"\n", 1),
                (b'\n', _) if follows_cr => (b"", 1),
                _ => {
                    let length =
                        1 + memchr::memchr3(0, 0xC2, lone_cr, after).unwrap_or(after.len());
                    (&rest[..length], length)
                }
            };
            self.follows_cr = self.cr_ends_lines && *first == b'\r' || follows_cr && *first == 0;
            text.extend_from_slice(plain);
            rest = &rest[length..];
        }
    }
}

/// It is several times as fast as the standard library's check.
fn is_utf8(bytes: &[u8]) -> bool {
    Encoding::utf8_valid_up_to(bytes) == bytes.len()
}

fn decode_lines(bytes: &[u8]) -> String {
    let lines = || bytes.split_inclusive(|&byte| byte == b'\n');
    let older = lines().filter(|line| str::from_utf8(line).is_err()).flatten();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&older.copied().take(SAMPLE).collect::<Vec<_>>(), false);
    let encoding = detector.guess(None, Utf8Detection::Deny);
    let decode = |line| match str::from_utf8(line) {
        Ok(text) => text.into(),
        Err(_) => encoding.decode_without_bom_handling(line).0,
    };
    lines().map(decode).collect()
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn is_ascii_without_nul(bytes: &[u8]) -> bool {
    bytes.iter().fold(i8::MAX, |least, byte| least.min(byte.cast_signed())) > 0
}

/// Decodes a text file as editors save it: any common encoding and line end.
pub fn decode_text(bytes: &[u8]) -> String {
    let as_bytes =
        Decoder { units: Units::Bytes, mark: 0, cr_ends_lines: false, follows_cr: false };
    let mut text = Vec::with_capacity(bytes.len());
    Decoder::of(bytes).unwrap_or(as_bytes).decode(bytes, true, &mut text);
    into_string(text)
}

pub fn into_string(text: Vec<u8>) -> String {
    String::from_utf8(text).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
}

/// A byte that text has no use for. Backspace and escape do occur, in manuals and logs.
fn is_control(byte: u8) -> bool {
    (byte < b' ') & !(0x08..=b'\r').contains(&byte) & (byte != 0x1B)
}

/// chardetng does not look for UTF-16. It shows in its ASCII characters, whose NUL is always on one side.
fn unmarked_utf16(sample: &[u8]) -> Option<&'static Encoding> {
    memchr::memchr(0, sample)?;
    // Binary files are full of pairs of NULs, and counting those is quicker than decoding.
    let nuls = sample.as_chunks::<2>().0.iter().filter(|unit| **unit == [0, 0]).count();
    (nuls * 20 <= sample.len() / 2).then_some(())?;
    [UTF_16LE, UTF_16BE].into_iter().find(|encoding| {
        let (text, _) = encoding.decode_without_bom_handling(sample);
        let is_odd =
            |c: char| c == char::REPLACEMENT_CHARACTER || u8::try_from(c).is_ok_and(is_control);
        let ascii = text.chars().filter(|&c| c.is_ascii() && !is_odd(c)).count();
        ascii >= 4
            && ascii * 10 >= text.chars().count()
            && text.matches(is_odd).count() * 20 <= ascii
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
