//! What a scan left out, and what it failed to read.

use std::io;

use super::{Location, LocationBuf};

/// `EMFILE`, which has no `io::ErrorKind`. Each folder above a file is held open.
const TOO_MANY_OPEN_FILES: i32 = 24;

#[derive(Default)]
pub struct Omissions {
    pub skipped: Vec<Skipped>,
    pub failures: Vec<ReadError>,
    /// Lines for standard error, about things that did not stop the scan.
    pub notes: Vec<String>,
    /// Lines for the report, about what was chosen to be read.
    pub remarks: Vec<String>,
}

impl Omissions {
    pub fn skip(&mut self, path: &Location, reason: SkipReason) {
        self.skipped.push(Skipped { path: path.to_owned(), reason, target: None });
    }

    pub fn skip_link(&mut self, path: &Location, target: Option<&str>) {
        let target = target.map(|target| path.folder().join(target));
        self.skipped.push(Skipped { path: path.to_owned(), reason: SkipReason::Link, target });
    }

    pub fn fail(&mut self, path: &Location, message: String) {
        self.failures.push(ReadError { path: path.to_owned(), message });
    }

    /// Records a file or folder that could not be opened or read.
    pub fn lose(&mut self, path: &Location, named: bool, error: &io::Error) {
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

    /// Sorts by path, so that it does not show which thread read what.
    pub fn merged(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut whole = Self::default();
        for part in parts {
            whole.skipped.extend(part.skipped);
            whole.failures.extend(part.failures);
            whole.notes.extend(part.notes);
            whole.remarks.extend(part.remarks);
        }
        whole.skipped.sort_by(|a, b| a.path.cmp(&b.path));
        whole.failures.sort_by(|a, b| a.path.cmp(&b.path));
        whole.notes.sort();
        whole.remarks.sort();
        whole
    }
}

#[derive(Clone, Debug)]
pub struct Skipped {
    pub path: LocationBuf,
    pub reason: SkipReason,
    /// Where a link leads.
    pub target: Option<LocationBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SkipReason {
    Binary,
    /// A program that records no packages that licit can read.
    Program {
        is_named: bool,
    },
    VersionControl,
    GitIgnored,
    Excluded,
    Policy,
    Baseline,
    /// The folder that `licit fetch` fills.
    Cache,
    Report,
    Link,
    Special,
    /// It was deleted between being listed and being read.
    Vanished,
    EmptySubmodule,
    /// Git tracks it, and a sparse checkout leaves it off the disk.
    NotCheckedOut,
    /// An archive that is corrupt, over a limit or of a kind that is not read, with the cause.
    UnreadArchive(String),
}

impl SkipReason {
    /// A binary file that raises nothing by itself.
    pub fn is_binary(&self) -> bool {
        matches!(self, Self::Binary | Self::Program { is_named: false })
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Binary | Self::Program { .. } => "binary",
            Self::VersionControl => "version-control",
            Self::GitIgnored => "git-ignored",
            Self::Excluded => "excluded",
            Self::Policy => "policy",
            Self::Baseline => "baseline",
            Self::Cache => "cache",
            Self::Report => "report",
            Self::Link => "link",
            Self::Special => "special-file",
            Self::Vanished => "vanished",
            Self::EmptySubmodule => "empty-submodule",
            Self::NotCheckedOut => "not-checked-out",
            Self::UnreadArchive(_) => "unread-archive",
        }
    }
}

/// Something that could not be read, which makes the audit incomplete.
#[derive(Clone, Debug)]
pub struct ReadError {
    pub path: LocationBuf,
    /// The cause and the way out.
    pub message: String,
}
