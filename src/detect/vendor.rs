//! Splits a file into the blocks that markers and headings give to third-party components.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use memchr::memmem;
use regex::bytes::{Regex, RegexBuilder};

use super::finding::Finding;
use super::passage::Passage;
use crate::db::lexicon::{NOTICES_STARTS, VENDOR_ENDS, VENDOR_STARTS, class};
use crate::role::FileRole;

const LONGEST_MARKER: usize = 2000;
const LONGEST_HEADING: usize = 120;

pub struct Block {
    pub component: String,
    /// From the start of the marker to the end of the block.
    pub bytes: Range<usize>,
    pub marker_end: usize,
    /// The marker itself says that a licence follows. A heading may be of anything.
    pub is_explicit: bool,
}

struct Marker {
    template: &'static str,
    /// The template's longest fixed part, in lower case. Most files lack it, and never cost a regex.
    needle: memmem::Finder<'static>,
    regex: OnceLock<Option<Regex>>,
}

fn markers(templates: &[&'static str]) -> Vec<Marker> {
    let needle = |template: &str| {
        template
            .replace("NAME", "...")
            .split("...")
            .max_by_key(|part| part.len())
            .unwrap_or_default()
            .trim()
            .to_lowercase()
    };
    templates
        .iter()
        .map(|template| Marker {
            template,
            needle: memmem::Finder::new(&needle(template)).into_owned(),
            regex: OnceLock::new(),
        })
        .collect()
}

static STARTS: LazyLock<Vec<Marker>> = LazyLock::new(|| markers(VENDOR_STARTS));
static IN_NOTICES: LazyLock<Vec<Marker>> = LazyLock::new(|| markers(NOTICES_STARTS));
static ENDS: LazyLock<Vec<Marker>> = LazyLock::new(|| markers(VENDOR_ENDS));

impl Marker {
    /// Each line that the marker matches, and the name in it.
    fn lines<'a>(
        &'a self,
        text: &'a [u8],
        lower: &'a [u8],
    ) -> impl Iterator<Item = (Range<usize>, String)> + 'a {
        self.needle.find_iter(lower).filter_map(move |at| {
            let (earliest, latest) =
                (at.saturating_sub(LONGEST_MARKER), text.len().min(at + LONGEST_MARKER));
            let start = memchr::memrchr(b'\n', &text[earliest..at])
                .map_or(earliest, |newline| earliest + newline + 1);
            let line = start
                ..memchr::memchr(b'\n', &text[at..latest]).map_or(latest, |newline| at + newline);
            let found = self
                .regex
                .get_or_init(|| self.compile())
                .as_ref()?
                .captures(&text[line.clone()])?;
            Some((line, found.get(1).map_or(String::new(), |name| component(name.as_bytes()))))
        })
    }

    fn compile(&self) -> Option<Regex> {
        let body = regex::escape(self.template).replace(r"\.\.\.", ".*").replace("NAME", "(.+?)");
        RegexBuilder::new(&format!(r"^[\s=%#*/;-]*{body}[\s=%#*/:.-]*$"))
            .unicode(false)
            .case_insensitive(true)
            .build()
            .ok()
    }
}

pub fn component(name: &[u8]) -> String {
    let name = String::from_utf8_lossy(name);
    let name =
        name.trim_matches(|letter: char| letter.is_whitespace() || "#*`\"':=-".contains(letter));
    let name = name
        .strip_prefix('[')
        .and_then(|link| link.split_once("]("))
        .map_or(name, |(label, _)| label);
    name.strip_prefix("vendor/").unwrap_or(name).to_owned()
}

/// Whether the first line is a title such as "Third-party notices".
fn has_notices_title(text: &[u8]) -> bool {
    let mut lines =
        text[..text.len().min(4 * LONGEST_HEADING)].split(|&byte| byte == b'\n').take(4);
    let title = lines.find(|line| line.iter().any(u8::is_ascii_alphabetic));
    title.filter(|title| title.len() < LONGEST_HEADING).is_some_and(|title| {
        let letters = title.iter().filter(|byte| byte.is_ascii_alphanumeric());
        let letters: Vec<_> = letters.map(u8::to_ascii_lowercase).collect();
        ["thirdparty", "3rdparty"]
            .iter()
            .any(|word| memmem::find(&letters, word.as_bytes()).is_some())
    })
}

/// `passages` are the parts of the file that hold legal words, and `is_quoted` tells the bytes of a licence's own text.
pub fn blocks(
    role: FileRole,
    text: &[u8],
    passages: &[Range<usize>],
    is_quoted: impl Fn(usize) -> bool,
) -> Vec<Block> {
    let mut boundaries: Vec<(Range<usize>, String, bool)> = Vec::new();
    let is_notices = role == FileRole::Notices
        || ((role == FileRole::Documentation || !super::is_commented(text))
            && has_notices_title(text));
    let whole = 0..text.len();
    for passage in if is_notices { std::slice::from_ref(&whole) } else { passages } {
        let (part, lower) = (&text[passage.clone()], text[passage.clone()].to_ascii_lowercase());
        let mut search = |markers: &[Marker], is_explicit: bool| {
            for (line, name) in markers.iter().flat_map(|marker| marker.lines(part, &lower)) {
                boundaries.push((
                    passage.start + line.start..passage.start + line.end,
                    name,
                    is_explicit,
                ));
            }
        };
        search(&STARTS, true);
        search(&ENDS, false);
        if is_notices {
            search(&IN_NOTICES, false);
        }
    }
    if is_notices && !boundaries.iter().any(|(_, name, _)| !name.is_empty()) {
        boundaries.extend(headings(text).into_iter().map(|(line, name)| (line, name, false)));
    }
    boundaries
        .retain(|(line, _, is_explicit)| *is_explicit || !is_quoted(line.end.saturating_sub(1)));
    boundaries.sort_by_key(|(line, ..)| line.start);
    boundaries.dedup_by_key(|(line, ..)| line.start);
    let ends: Vec<_> =
        boundaries.iter().skip(1).map(|(line, ..)| line.start).chain([text.len()]).collect();
    let blocks = boundaries.into_iter().zip(ends).filter(|((_, name, _), _)| !name.is_empty());
    blocks
        .map(|((line, component, is_explicit), end)| Block {
            component,
            bytes: line.start..end,
            marker_end: line.end,
            is_explicit,
        })
        .collect()
}

/// In a licence file, the headings below a line that introduces bundled parts name those parts.
pub fn name_bundled_parts(text: &[u8], findings: &mut [Finding]) {
    let [first, later @ ..] = findings else { return };
    let Some(second) = later.first() else { return };
    let between = first.bytes.end.min(second.bytes.start)..second.bytes.start;
    let words = Passage::new(&text[between.clone()]);
    if words.classes_in(0..words.tokens.len()) & class::THIRD_PARTY == 0 {
        return;
    }
    let headings = headings(text);
    for finding in later.iter_mut().filter(|finding| finding.component.is_none()) {
        let above = &headings[..headings.partition_point(|(it, _)| it.start < finding.bytes.start)];
        let heading = above.last().filter(|(line, _)| line.start >= between.start);
        finding.component = heading.map(|(_, name)| name.clone());
    }
}

/// Markdown headings, and short lines above or below a rule, unless they are the title of a licence or of the file.
fn headings(text: &[u8]) -> Vec<(Range<usize>, String)> {
    let ends = memchr::memchr_iter(b'\n', text).chain([text.len()]);
    let lines: Vec<_> =
        ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end)).collect();
    let line =
        |number: usize| lines.get(number).map_or(&[][..], |line| text[line.clone()].trim_ascii());
    let is_rule = |number: usize| {
        line(number).len() >= 3 && line(number).iter().all(|byte| b"-=*_~#".contains(byte))
    };
    let is_heading = |&number: &usize| {
        let follows_rule = is_rule(number.wrapping_sub(1))
            || (line(number.wrapping_sub(1)).is_empty() && is_rule(number.wrapping_sub(2)));
        let opens_section = follows_rule
            && (line(number.wrapping_sub(3)).is_empty() || line(number.wrapping_sub(2)).is_empty())
            && line(number).split(|&byte| byte == b' ').count() <= 5;
        let is_underlined = is_rule(number + 1)
            && (line(number.wrapping_sub(1)).is_empty() || is_rule(number.wrapping_sub(1)));
        let is_marked = line(number).starts_with(b"#") || is_underlined || opens_section;
        is_marked
            && line(number).len() <= LONGEST_HEADING
            && line(number).iter().any(u8::is_ascii_alphabetic)
            && !line(number).ends_with(b".")
    };
    let named = (0..lines.len())
        .filter(is_heading)
        .map(|number| (lines[number].clone(), component(line(number))));
    named.filter(|(_, name)| !super::is_license_title(name)).collect()
}
