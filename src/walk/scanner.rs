//! Reads one stream of bytes as what it turns out to be: text, an archive or binary data.

use std::io::{self, Read};
use std::ops::ControlFlow;

use super::windows::Windows;
use super::{File, Options, Scan, binary};
use crate::detect::Detector;
use crate::store::archive::{self, Archive, ArchiveBudget, Format, Member};
use crate::store::decode::Decoder;
use crate::store::{Bytes, Job, Location, LocationBuf, SkipReason, image, is_version_control};

/// The first read. It holds most files whole, and is all that is read of a binary one.
const HEAD: usize = 64 << 10;

/// Larger files are read in windows of this size, so that memory does not grow with them.
const WINDOW: usize = 4 << 20;

/// Where a stream comes from.
#[derive(Clone, Copy)]
pub struct StreamContext<'a> {
    pub path: &'a Location,
    /// It is itself a PATH.
    pub named: bool,
    /// How many archives are around it.
    pub depth: usize,
    /// What the outermost of them may still unpack to.
    pub budget: Option<&'a ArchiveBudget>,
}

impl<'a> StreamContext<'a> {
    pub fn outermost(path: &'a Location, named: bool) -> Self {
        Self { path, named, depth: 0, budget: None }
    }
}

/// One thread's buffers, and what it has found.
pub struct FileScanner<'a> {
    pub options: &'a Options<'a>,
    pub scan: Scan,
    detector: &'a mut Detector,
    raw: Vec<u8>,
    decoded: Vec<u8>,
    /// A program that comes as a stream, whole.
    program: Vec<u8>,
}

impl<'a> FileScanner<'a> {
    pub fn new(options: &'a Options<'a>, detector: &'a mut Detector) -> Self {
        Self {
            options,
            scan: Scan::default(),
            detector,
            raw: Vec::new(),
            decoded: Vec::new(),
            program: Vec::new(),
        }
    }

    pub fn read_job(&mut self, job: &Job) {
        let context = StreamContext::outermost(&job.path, job.named);
        if let Some(blobs) = job.image() {
            self.read_image(blobs, context);
        } else if let Err(error) = job.read(|bytes| self.read(bytes, context)) {
            self.scan.omissions.lose(&job.path, job.named, &error);
        }
    }

    pub fn read(&mut self, mut bytes: Bytes, context: StreamContext) -> io::Result<()> {
        let filled = self.fill(&mut bytes, 0, HEAD)?;
        let head = &self.raw[..filled];
        let named_as_archive = archive::has_archive_name(context.path);
        let format = match (Format::of(head), Decoder::of(head)) {
            (Some(format), _) => format,
            (None, Some(decoder)) => {
                let file = self.read_text(&mut bytes, context, decoder, filled)?;
                // Such as the error page or the Git LFS pointer that stands in for a download.
                if named_as_archive && file.findings.is_empty() && file.lock_fragments.is_empty() {
                    self.refuse(context, "it is named as an archive, and holds none".into());
                } else {
                    self.scan.files.push(file);
                }
                return Ok(());
            }
            (None, None) if named_as_archive => Format::by_name(context.path),
            (None, None) => {
                let within = self.options.roots.within(context.path);
                match binary::read(head, bytes, context, within, &mut self.program)? {
                    Ok(file) => self.scan.files.push(file),
                    Err(reason) => self.scan.omissions.skip(context.path, reason),
                }
                return Ok(());
            }
        };
        // The members are read into the same buffer.
        let head = head.to_vec();
        match bytes.image(format) {
            Some(blobs) => self.read_image(blobs, context),
            None => self.read_archive(format, &head, bytes, context)?,
        }
        Ok(())
    }

    /// What was read before a fault stays in the scan.
    fn read_archive(
        &mut self,
        format: Format,
        head: &[u8],
        bytes: Bytes,
        context: StreamContext,
    ) -> io::Result<()> {
        let own_budget = ArchiveBudget::new(&bytes);
        let budget = context.budget.unwrap_or(&own_budget);
        let outcome = self.read_members(format, head, bytes, context, budget);
        let cause = match (budget.exceeded(), outcome) {
            // The limits are the outermost archive's, so that is the one to be refused.
            (Some(_), outcome) if context.depth > 0 => return outcome,
            (Some(cause), _) => cause.clone(),
            (None, Ok(())) => return Ok(()),
            (None, Err(error)) => match (error.kind(), format) {
                (_, Format::Unsupported(_)) => error.to_string(),
                (io::ErrorKind::FileTooLarge, _) => format!("a member is too large: {error}"),
                // The tar reader quotes a damaged header, which is of no use to anyone.
                _ if error.to_string().contains("numeric field") => {
                    "it is corrupt (a header is not valid)".into()
                }
                _ => format!("it is corrupt ({error})"),
            },
        };
        self.refuse(context, cause);
        Ok(())
    }

    pub fn read_members(
        &mut self,
        format: Format,
        head: &[u8],
        bytes: Bytes,
        context: StreamContext,
        budget: &ArchiveBudget,
    ) -> io::Result<()> {
        let depth = context.depth + 1;
        let archive = Archive { location: context.path, budget };
        // `bom.json.gz` is as much a PATH as `bom.json`.
        let unzipped = context.path.members().child(archive.unzipped_name());
        let (first_file, mut hard_links) = (self.scan.files.len(), Vec::new());
        let mut visit = |file: LocationBuf, member: Member| {
            let named = context.named && format.is_compression() && file == unzipped;
            let inner = StreamContext { path: &file, named, depth, budget: Some(budget) };
            let mut wholes =
                file.wholes().skip_while(|it| it.len() <= context.path.len() + 1).chain([&*file]);
            let history = wholes.find(|it| is_version_control(it.name()));
            let omissions = &mut self.scan.omissions;
            if image::is_mark(&file) && omissions.skipped.iter().all(|it| *it.path != *context.path)
            {
                let cause = "it is an image that is compressed, piped or packed in another archive, so its layers were read one by one";
                omissions.skip(context.path, SkipReason::UnreadArchive(cause.into()));
            }
            match (history, (self.options.selection.leave_out)(&file), member) {
                (Some(history), ..)
                    if omissions.skipped.last().is_some_and(|it| *it.path == *history) => {}
                (Some(history), ..) => omissions.skip(history, SkipReason::VersionControl),
                (_, Some(reason), _) => omissions.skip(&file, reason),
                (.., Member::File(content)) => self.read(Bytes::Stream(content), inner)?,
                (.., Member::HardLink(target)) => hard_links.push((file.clone(), target)),
                (.., Member::Link(target)) => omissions.skip_link(&file, target.as_deref()),
                (.., Member::Special) => omissions.skip(&file, SkipReason::Special),
            }
            Ok(ControlFlow::Continue(()))
        };
        let outcome =
            budget.admit_depth(depth).and_then(|()| archive.read(format, head, bytes, &mut visit));
        outcome.and(self.copy_hard_links(hard_links, first_file, budget))
    }

    /// A tar holds the content of a file with several names once, and a folder shows it under each.
    fn copy_hard_links(
        &mut self,
        links: Vec<(LocationBuf, LocationBuf)>,
        first_file: usize,
        budget: &ArchiveBudget,
    ) -> io::Result<()> {
        let end = self.scan.files.len();
        if !links.is_empty() {
            self.scan.files[first_file..].sort_by(|a, b| a.path.cmp(&b.path));
        }
        for (path, target) in links {
            let members = &self.scan.files[first_file..end];
            let found = members.binary_search_by(|file| file.path.cmp(&target)).ok();
            let needs_text = (self.options.keep_text)(&path, false, &[]);
            match found.map(|at| &members[at]).filter(|file| file.text.is_some() || !needs_text) {
                Some(file) => {
                    budget.count_findings(file.findings.len() + file.lock_fragments.len())?;
                    budget.spend(file.text.as_ref().map_or(0, String::len) as u64)?;
                    self.scan.files.push(File { path, ..file.clone() });
                }
                None => self.scan.omissions.skip_link(&path, None),
            }
        }
        Ok(())
    }

    pub fn refuse(&mut self, context: StreamContext, cause: String) {
        if context.named {
            let cure = "Get a sound copy, or unpack it and audit the folder.";
            let message = format!("cannot be read as an archive: {cause}. {cure}");
            self.scan.omissions.fail(context.path, message);
        } else {
            self.scan.omissions.skip(context.path, SkipReason::UnreadArchive(cause));
        }
    }

    /// Reads until the buffer holds `goal` bytes or the stream ends, and says how many it holds.
    fn fill(&mut self, source: &mut Bytes, mut filled: usize, goal: usize) -> io::Result<usize> {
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
        source: &mut Bytes,
        context: StreamContext,
        mut decoder: Decoder,
        mut filled: usize,
    ) -> io::Result<File> {
        if filled == HEAD {
            filled = self.fill(source, filled, WINDOW)?;
        }
        let mut windows = Windows::new(context, self.options);
        if filled < WINDOW && decoder.leaves_alone(&self.raw[..filled]) {
            windows.scan(&self.raw[..filled], true, self.detector)?;
            return Ok(windows.finish());
        }
        self.decoded.clear();
        loop {
            let last = filled < WINDOW;
            let used = decoder.decode(&self.raw[..filled], last, &mut self.decoded);
            let done_with = windows.scan(&self.decoded, last, self.detector)?;
            if last {
                return Ok(windows.finish());
            }
            self.decoded.drain(..done_with);
            self.raw.copy_within(used..filled, 0);
            filled = self.fill(source, filled - used, WINDOW)?;
        }
    }
}
