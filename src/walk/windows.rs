//! Runs the detector over a text in overlapping windows, so that memory does not grow with a file.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::scanner::StreamContext;
use super::{File, Options};
use crate::detect::fingerprint::{Code, Language, MAX_CODE_MIB};
use crate::detect::{Detector, release};
use crate::store::archive::MAX_FINDINGS;
use crate::store::{check_size_to_parse, decode};

/// What a window shows beyond its own part on either side: more than the longest licence.
const MARGIN: usize = 96 << 10;

fn count_lines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

/// Puts together what overlapping windows of one text show. Each finding belongs to the window in
/// whose own part it starts, and the margins let that window see all of it.
pub struct Windows<'a> {
    context: StreamContext<'a>,
    options: &'a Options<'a>,
    file: File,
    kept: Option<Vec<u8>>,
    /// The text so far, if it is to be fingerprinted.
    code: Option<(&'static Language, Vec<u8>)>,
    /// The bytes and lines of the text that lie before the window.
    bytes_before: usize,
    lines_before: u32,
    /// Where the window's own part starts in it.
    own_start: usize,
}

impl<'a> Windows<'a> {
    pub fn new(context: StreamContext<'a>, options: &'a Options<'a>) -> Self {
        let file = File { path: context.path.to_owned(), named: context.named, ..File::default() };
        let is_wanted = options.fingerprints && file.path.is_streamed();
        let code = is_wanted.then(|| Some((Language::of(file.path.name())?, Vec::new()))).flatten();
        Self {
            context,
            options,
            file,
            kept: None,
            code,
            bytes_before: 0,
            lines_before: 0,
            own_start: 0,
        }
    }

    /// Returns how much of the start of `text` the next window does not need.
    pub fn scan(&mut self, text: &[u8], last: bool, detector: &mut Detector) -> io::Result<usize> {
        if !last && text.len() < self.own_start + 3 * MARGIN {
            return Ok(0);
        }
        let is_first = self.bytes_before == 0;
        if is_first && (self.options.keep_text)(&self.file.path, self.file.named, text) {
            self.kept.get_or_insert_default();
        }
        if is_first {
            self.file.release = release::read(&self.file.path, text).map(Box::new);
        }
        let own = self.own_start..if last { text.len() } else { text.len() - MARGIN };
        if let Some(kept) = &mut self.kept {
            let lines = self.lines_before as usize + count_lines(&text[..own.end]);
            check_size_to_parse((kept.len() + own.len()) as u64, lines)?;
            kept.extend_from_slice(&text[own.clone()]);
        }
        if let Some((_, code)) = self.code.as_mut().filter(|it| it.1.len() <= MAX_CODE_MIB << 20) {
            code.extend_from_slice(&text[own.clone()]);
        }

        let found = detector.scan(self.options.roots.within(&self.file.path), text);
        let count = found.findings.len() + found.lock_fragments.len();
        if let Some(budget) = self.context.budget {
            budget.count_findings(count)?;
        } else if self.file.findings.len() + self.file.lock_fragments.len() + count > MAX_FINDINGS {
            let cause = format!("it has more than the limit of {MAX_FINDINGS} findings");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        if is_first && last {
            self.file.findings.reserve_exact(found.findings.len());
            self.file.findings.extend(found.findings.into_iter().map(Arc::new));
            self.file.lock_fragments = found.lock_fragments;
            return Ok(text.len());
        }
        let lines = |part: &[u8]| count_lines(part) as u32;
        let lines_before_own = lines(&text[..own.start]);
        let lines_to_own_end = lines_before_own + lines(&text[own.clone()]);
        // The last window saw only a part of a run of statements that is longer than the margin.
        let is_new = |bytes: &Range<usize>| {
            own.contains(&bytes.start)
                || (bytes.start < own.start && bytes.end > own.start + MARGIN)
        };
        for mut finding in found.findings.into_iter().filter(|it| is_new(&it.bytes)) {
            finding.shift(self.bytes_before, self.lines_before);
            self.file.findings.push(Arc::new(finding));
        }
        for mut fragment in found.lock_fragments {
            if fragment.line > lines_before_own && (last || fragment.line <= lines_to_own_end) {
                fragment.line = fragment.line.saturating_add(self.lines_before);
                self.file.lock_fragments.push(fragment);
            }
        }

        let starts_character = |&at: &usize| text.get(at).is_none_or(|byte| byte & 0xC0 != 0x80);
        let next_start = (own.end.saturating_sub(MARGIN)..own.end).find(starts_character);
        let next_start = next_start.unwrap_or(own.end);
        let lines_passed = lines_to_own_end - lines(&text[next_start..own.end]);
        self.bytes_before += next_start;
        self.lines_before = self.lines_before.saturating_add(lines_passed);
        self.own_start = own.end - next_start;
        Ok(next_start)
    }

    pub fn finish(self) -> File {
        let code =
            self.code.and_then(|(language, text)| Code::of(&decode::into_string(text), language));
        File { text: self.kept.map(decode::into_string), code: code.map(Arc::new), ..self.file }
    }
}
