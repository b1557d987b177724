//! Reads folders, files, archives and git revisions, and runs the detector over each text.

mod archive;
mod content;
mod decode;
mod git;
mod paths;
mod queue;
mod revision;
mod tree;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use decode::decode_text;
pub use paths::{RepositoryPaths, file_name, shown};
pub use revision::{Revision, scan_revision};
pub use tree::has_dependency_name;

use crate::detect::{Detector, Finding, lock};
use content::Reader;
use paths::Root;
use queue::Queue;
use tree::{Job, Lister};

/// Threads are started once there is more to read than this, as a small audit is over sooner without them.
const FILES_FOR_ONE_THREAD: usize = 12;
const BYTES_FOR_ONE_THREAD: u64 = 256 << 10;

/// Each thread holds buffers and open folders, so more than this would only cost.
const MAX_THREADS: usize = 128;

const FILES_BETWEEN_PROGRESS: usize = 256;

/// `EMFILE`, which has no `io::ErrorKind`. Each folder above a file is held open.
const TOO_MANY_OPEN_FILES: i32 = 24;

pub struct Options<'a> {
    pub no_ignore: bool,
    pub jobs: usize,
    /// Given a file or folder on disk and its path in the report, says why the caller wants it left out.
    pub leave_out: &'a (dyn Fn(&Path, &str) -> Option<SkipReason> + Sync),
    /// Given a path in the report, says whether a later stage needs the file's text.
    pub keep_text: fn(&str) -> bool,
    /// Called now and then with the number of files read so far.
    pub progress: &'a (dyn Fn(usize) + Sync),
}

#[derive(Default)]
pub struct Scan {
    /// Every text file that was read, sorted by path.
    pub files: Vec<File>,
    /// Sorted by path.
    pub skipped: Vec<Skipped>,
    pub failures: Vec<Failure>,
    /// Lines for standard error, about things that did not stop the scan.
    pub notes: Vec<String>,
}

impl Scan {
    fn skip(&mut self, path: impl Into<String>, reason: SkipReason) {
        self.skipped.push(Skipped { path: path.into(), reason });
    }

    fn fail(&mut self, path: impl Into<String>, message: impl Into<String>) {
        self.failures.push(Failure { path: path.into(), message: message.into() });
    }

    /// Records a file or folder that could not be opened or read.
    fn lose(&mut self, path: &str, named: bool, error: &io::Error) {
        let cure = match error.kind() {
            io::ErrorKind::NotFound if !named => return self.skip(path, SkipReason::Vanished),
            io::ErrorKind::NotFound => "Check the path.",
            io::ErrorKind::FileTooLarge => "Split it, or list it under `exclude` in the policy.",
            _ if cfg!(unix) && error.raw_os_error() == Some(TOO_MANY_OPEN_FILES) => {
                "Raise the limit with `ulimit -n`."
            }
            _ => "Make it readable, or list it under `exclude` in the policy.",
        };
        self.fail(path, format!("cannot be read: {error}. {cure}"));
    }

    /// One scan in the order of paths, whichever thread read what.
    fn merged(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut whole = Self::default();
        for mut part in parts {
            whole.files.append(&mut part.files);
            whole.skipped.append(&mut part.skipped);
            whole.failures.append(&mut part.failures);
            whole.notes.append(&mut part.notes);
        }
        whole.files.sort_by(|a, b| a.path.cmp(&b.path));
        whole.skipped.sort_by(|a, b| a.path.cmp(&b.path));
        whole.failures.sort_by(|a, b| a.path.cmp(&b.path));
        whole.notes.sort();
        whole
    }
}

#[derive(Clone)]
pub struct File {
    /// As reports show it: it starts as its PATH was given, and a member of an archive is `ARCHIVE!/MEMBER`.
    pub path: String,
    /// False inside an archive, on standard input and in a git revision. Otherwise `path` can be opened.
    pub on_disk: bool,
    /// The file was itself a PATH. Its text is kept if it is JSON, as it may be an SBOM.
    pub named: bool,
    pub findings: Vec<Arc<Finding>>,
    pub lock_entries: Vec<lock::Entry>,
    /// The decoded text, where `keep_text` asked for it.
    pub text: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Skipped {
    pub path: String,
    pub reason: SkipReason,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SkipReason {
    Binary,
    VersionControl,
    GitIgnored,
    Excluded,
    Policy,
    Baseline,
    Report,
    Link,
    Special,
    /// It was deleted between being listed and being read.
    Vanished,
    EmptySubmodule,
    /// An archive that is corrupt, over a limit or of a kind that is not read, with the cause.
    UnreadArchive(String),
}

impl SkipReason {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Binary => "binary",
            Self::VersionControl => "version-control",
            Self::GitIgnored => "git-ignored",
            Self::Excluded => "excluded",
            Self::Policy => "policy",
            Self::Baseline => "baseline",
            Self::Report => "report",
            Self::Link => "link",
            Self::Special => "special-file",
            Self::Vanished => "vanished",
            Self::EmptySubmodule => "empty-submodule",
            Self::UnreadArchive(_) => "unread-archive",
        }
    }
}

/// Something that could not be read, which makes the audit incomplete.
#[derive(Clone, Debug)]
pub struct Failure {
    pub path: String,
    /// The cause and the way out.
    pub message: String,
}

/// Reads each PATH: a folder, a file, an archive or `-`.
pub fn scan(paths: &[PathBuf], options: &Options) -> Scan {
    let queue = Queue::new(Lister::new(Root::distinct(paths), options));
    let files_read = AtomicUsize::new(0);
    let work = |before_reading: &mut dyn FnMut(&Job)| {
        let mut detector = Detector::default();
        let mut reader = Reader::new(options, &mut detector);
        while let Some(job) = queue.next() {
            before_reading(&job);
            reader.read_job(job);
            let count = files_read.fetch_add(1, Ordering::Relaxed) + 1;
            if count.is_multiple_of(FILES_BETWEEN_PROGRESS) {
                (options.progress)(count);
            }
        }
        // Sorted here, on all cores, the parts only need merging.
        reader.scan.files.sort_by(|a, b| a.path.cmp(&b.path));
        reader.scan
    };
    let mut parts = std::thread::scope(|scope| {
        let mut helpers = None;
        let (mut files, mut bytes) = (0, 0u64);
        let own = work(&mut |job| {
            if helpers.is_some() {
                return;
            }
            (files, bytes) = (files + 1, bytes.saturating_add(job.size()));
            if files > FILES_FOR_ONE_THREAD || bytes > BYTES_FOR_ONE_THREAD {
                // A thread that the system refuses leaves its share to the others.
                let start =
                    |_| std::thread::Builder::new().spawn_scoped(scope, || work(&mut |_| {})).ok();
                let wanted = 1..options.jobs.min(MAX_THREADS);
                helpers = Some(wanted.map_while(start).collect::<Vec<_>>());
            }
        });
        let joined = helpers
            .into_iter()
            .flatten()
            .map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.chain([own]).collect::<Vec<_>>()
    });
    parts.push(queue.into_scan());
    Scan::merged(parts)
}

/// Reads one cached package on the calling thread: an archive, told by its content, or a folder.
/// Paths in the result are relative to `place`.
pub fn scan_package(place: &Path, keep_text: fn(&str) -> bool, detector: &mut Detector) -> Scan {
    let options =
        Options { no_ignore: true, jobs: 1, leave_out: &|_, _| None, keep_text, progress: &|_| {} };
    let mut lister = Lister::new(vec![Root::unnamed(place)], &options);
    let mut reader = Reader::new(&options, detector);
    lister.by_ref().for_each(|job| reader.read_job(job));
    Scan::merged([reader.scan, lister.scan])
}

/// Reads and decodes one regular file. It refuses a pipe, which could block for ever.
pub fn read_text(path: &Path) -> io::Result<String> {
    let metadata = std::fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    content::check_size_to_parse(metadata.len(), 0)?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    std::fs::File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    let text = decode_text(&bytes);
    content::check_size_to_parse(metadata.len(), content::count_lines(text.as_bytes()))?;
    Ok(text)
}
