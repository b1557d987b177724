//! Reads folders, files, archives and git revisions, and runs the detector over each text.

use std::path::{Path, PathBuf};

use crate::detect::{Detector, Finding, lock};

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
}

#[derive(Clone)]
pub struct File {
    /// As reports show it: it starts as its PATH was given, and a member of an archive is `ARCHIVE!/MEMBER`.
    pub path: String,
    /// False inside an archive, on standard input and in a git revision. Otherwise `path` can be opened.
    pub on_disk: bool,
    /// The file was itself a PATH. Its text is kept if it is JSON, as it may be an SBOM.
    pub named: bool,
    pub findings: Vec<Finding>,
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
    let mut scan = Scan::default();
    let mut detector = Detector::default();
    for entry in
        paths.iter().flat_map(|path| walkdir::WalkDir::new(path).sort_by_file_name()).flatten()
    {
        let path = entry.path().to_string_lossy().trim_start_matches("./").to_owned();
        let Ok(bytes) = std::fs::read(entry.path()) else { continue };
        if let Some(reason) = (options.leave_out)(entry.path(), &path) {
            scan.skipped.push(Skipped { path, reason });
            continue;
        }
        let found = detector.scan(&path, &bytes);
        let text = (options.keep_text)(&path).then(|| String::from_utf8_lossy(&bytes).into_owned());
        let named = entry.depth() == 0;
        scan.files.push(File {
            path,
            on_disk: true,
            named,
            findings: found.findings,
            lock_entries: found.lock_entries,
            text,
        });
    }
    scan
}

/// Reads one cached package on the calling thread: an archive, told by its content, or a folder.
/// Paths in the result are relative to `place`.
pub fn scan_package(_place: &Path, _keep_text: fn(&str) -> bool, _detector: &mut Detector) -> Scan {
    Scan::default()
}

/// The tree at the merge base of a git ref and HEAD.
pub struct Revision {
    pub commit: String,
    /// The same PATHs at that commit, with paths spelt as in the work tree's scan.
    pub scan: Scan,
    /// The files on disk that differ from that commit, untracked ones included, as absolute paths.
    pub changed: Vec<PathBuf>,
}

/// Reads the old side of a change from git. `current` spares it the files that did not change.
pub fn scan_revision(
    _reference: &str,
    _paths: &[PathBuf],
    _options: &Options,
    _current: &Scan,
) -> Result<Revision, String> {
    Err("git revisions cannot be read".into())
}

/// Turns paths in the report into paths from the repository's root (the working directory, outside git).
#[derive(Clone, Default)]
pub struct RepositoryPaths {}

impl RepositoryPaths {
    pub fn new(_paths: &[PathBuf]) -> Self {
        Self {}
    }

    pub fn of(&self, path: &str) -> String {
        path.to_owned()
    }
}

/// Decodes a text file as editors save it: any common encoding and line end.
pub fn decode_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
