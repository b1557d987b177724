//! Reads one stream of bytes as what it turns out to be: text, an archive or binary data.

use std::io::{self, Read, Seek};
use std::ops::Range;
use std::sync::Arc;

use super::archive::{self, Allowance, Format, MAX_FINDINGS};
use super::decode::{self, Encoding};
use super::tree::Job;
use super::{File, Options, Scan, SkipReason};
use crate::detect::Detector;

/// The first read. It holds most files whole, and is all that is read of a binary one.
const HEAD: usize = 64 << 10;

/// Larger files are read in windows of this size, so that memory does not grow with them.
const WINDOW: usize = 4 << 20;

/// What a window shows beyond its own part on either side: more than the longest licence.
const MARGIN: usize = 96 << 10;

/// Of a file that is parsed whole.
const MAX_KEPT_MIB: usize = 256;
const MAX_KEPT_MILLION_LINES: usize = 5;

pub fn check_size_to_parse(bytes: u64, lines: usize) -> io::Result<()> {
    let limit = if bytes > (MAX_KEPT_MIB as u64) << 20 {
        format!("{MAX_KEPT_MIB} MiB")
    } else if lines > MAX_KEPT_MILLION_LINES * 1_000_000 {
        format!("{MAX_KEPT_MILLION_LINES} million lines")
    } else {
        return Ok(());
    };
    Err(over_limit(format!("it has to be parsed whole, and is over the limit of {limit}")))
}

fn over_limit(cause: String) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, cause)
}

pub fn count_lines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

/// Where a stream comes from.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub path: &'a str,
    pub on_disk: bool,
    pub named: bool,
    /// How many archives are around it.
    pub depth: usize,
    /// What the outermost of them may still unpack to.
    pub allowance: Option<&'a Allowance>,
}

impl<'a> Origin<'a> {
    pub fn outermost(path: &'a str, on_disk: bool, named: bool) -> Self {
        Self { path, on_disk, named, depth: 0, allowance: None }
    }
}

pub enum Source<'a> {
    File(std::fs::File),
    Stream(&'a mut dyn Read),
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.read(buffer),
            Self::Stream(stream) => stream.read(buffer),
        }
    }
}

/// One thread's buffers, and what it has found.
pub struct Reader<'a> {
    pub options: &'a Options<'a>,
    pub scan: Scan,
    detector: &'a mut Detector,
    raw: Vec<u8>,
    decoded: Vec<u8>,
}

impl<'a> Reader<'a> {
    pub fn new(options: &'a Options<'a>, detector: &'a mut Detector) -> Self {
        Self { options, scan: Scan::default(), detector, raw: Vec::new(), decoded: Vec::new() }
    }

    pub fn read_job(&mut self, job: Job) {
        let origin = Origin::outermost(&job.path, job.on_disk, job.named);
        let outcome = match job.open() {
            Some(file) => file.and_then(|file| self.read(Source::File(file), origin)),
            None => self.read(Source::Stream(&mut io::stdin().lock()), origin),
        };
        if let Err(error) = outcome {
            self.scan.lose(&job.path, job.named, &error);
        }
    }

    pub fn read(&mut self, mut source: Source, origin: Origin) -> io::Result<()> {
        let filled = self.fill(&mut source, 0, HEAD)?;
        let head = &self.raw[..filled];
        let named_as_archive = archive::has_archive_name(origin.path);
        let format = match (Format::of(head), Encoding::of(head)) {
            (Some(format), _) => format,
            (None, Some(encoding)) => {
                let file = self.read_text(&mut source, origin, encoding, filled)?;
                // Such as the error page or the Git LFS pointer that stands in for a download.
                if named_as_archive && file.findings.is_empty() && file.lock_entries.is_empty() {
                    self.refuse(origin, "it is named as an archive, and holds none".into());
                } else {
                    self.scan.files.push(file);
                }
                return Ok(());
            }
            (None, None) if named_as_archive => Format::by_name(origin.path),
            (None, None) => {
                self.scan.skip(origin.path, SkipReason::Binary);
                return Ok(());
            }
        };
        let mut head = head.to_vec();
        if let Source::File(file) = &mut source {
            file.rewind()?;
            head.clear();
        }
        self.read_archive(format, &head, source, origin)
    }

    /// Reads until the buffer holds `goal` bytes or the stream ends, and says how many it holds.
    fn fill(&mut self, source: &mut Source, mut filled: usize, goal: usize) -> io::Result<usize> {
        while filled < goal {
            if filled == self.raw.len() {
                self.raw.resize((filled * 2).clamp(HEAD, WINDOW), 0);
            }
            let end = goal.min(self.raw.len());
            match source.read(&mut self.raw[filled..end]) {
                Ok(0) => break,
                Ok(count) => filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(filled)
    }

    fn read_text(
        &mut self,
        source: &mut Source,
        origin: Origin,
        encoding: Encoding,
        mut filled: usize,
    ) -> io::Result<File> {
        if filled == HEAD {
            filled = self.fill(source, filled, WINDOW)?;
        }
        let mut windows = Windows::new(origin, (self.options.keep_text)(origin.path));
        let mut start = encoding.mark;
        if filled < WINDOW && encoding.leaves_alone(&self.raw[start..filled]) {
            windows.scan(&self.raw[start..filled], true, self.detector)?;
            return Ok(windows.finish());
        }
        self.decoded.clear();
        loop {
            let last = filled < WINDOW;
            let used = start + encoding.decode(&self.raw[start..filled], last, &mut self.decoded);
            let done_with = windows.scan(&self.decoded, last, self.detector)?;
            if last {
                return Ok(windows.finish());
            }
            self.decoded.drain(..done_with);
            self.raw.copy_within(used..filled, 0);
            (start, filled) = (0, self.fill(source, filled - used, WINDOW)?);
        }
    }
}

/// Puts together what overlapping windows of one text show. Each finding belongs to the window in
/// whose own part it starts, and the margins let that window see all of it.
struct Windows<'a> {
    allowance: Option<&'a Allowance>,
    file: File,
    kept: Option<Vec<u8>>,
    /// The bytes and lines of the text that lie before the window.
    bytes_before: usize,
    lines_before: u32,
    /// Where the window's own part starts in it.
    own_start: usize,
}

impl<'a> Windows<'a> {
    fn new(origin: Origin<'a>, keep_text: bool) -> Self {
        let file = File {
            path: origin.path.into(),
            on_disk: origin.on_disk,
            named: origin.named,
            findings: Vec::new(),
            lock_entries: Vec::new(),
            text: None,
        };
        Self {
            allowance: origin.allowance,
            file,
            kept: keep_text.then(Vec::new),
            bytes_before: 0,
            lines_before: 0,
            own_start: 0,
        }
    }

    /// Returns how much of the start of `text` the next window does not need.
    fn scan(&mut self, text: &[u8], last: bool, detector: &mut Detector) -> io::Result<usize> {
        if !last && text.len() < self.own_start + 3 * MARGIN {
            return Ok(0);
        }
        let is_first = self.bytes_before == 0;
        if is_first && self.file.named && text.trim_ascii_start().starts_with(b"{") {
            self.kept.get_or_insert_default();
        }
        let own = self.own_start..if last { text.len() } else { text.len() - MARGIN };
        if let Some(kept) = &mut self.kept {
            let lines = self.lines_before as usize + count_lines(&text[..own.end]);
            check_size_to_parse((kept.len() + own.len()) as u64, lines)?;
            kept.extend_from_slice(&text[own.clone()]);
        }

        let found = detector.scan(&self.file.path, text);
        let count = found.findings.len() + found.lock_entries.len();
        if let Some(allowance) = self.allowance {
            allowance.count_findings(count)?;
        } else if self.file.findings.len() + self.file.lock_entries.len() + count > MAX_FINDINGS {
            return Err(over_limit(format!(
                "it has more than the limit of {MAX_FINDINGS} findings"
            )));
        }
        if is_first && last {
            self.file.findings.reserve_exact(found.findings.len());
            self.file.findings.extend(found.findings.into_iter().map(Arc::new));
            self.file.lock_entries = found.lock_entries;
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
        for mut entry in found.lock_entries {
            if entry.line > lines_before_own && (last || entry.line <= lines_to_own_end) {
                entry.line = entry.line.saturating_add(self.lines_before);
                self.file.lock_entries.push(entry);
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

    fn finish(self) -> File {
        File { text: self.kept.map(decode::into_string), ..self.file }
    }
}
