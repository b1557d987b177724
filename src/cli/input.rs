//! The options that say what to read and under which policy, shared by the commands that audit.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::progress::Progress;
use super::{Exit, output};
use crate::audit::Request;
use crate::narrowing::{Narrowing, Target};
use crate::policy::{Audit, Policy};
use crate::trace::Tracing;

/// More threads than this would only cost memory.
const MAX_JOBS: usize = 128;

/// As much as a main thread has, which the limits on nesting are set for.
const STACK_BYTES: usize = 8 << 20;

#[derive(clap::Args)]
pub struct Input {
    /// A policy file, or a preset: default, proprietary, saas, permissive or copyleft
    /// [default: ./policy.yaml, else the built-in policy]
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,

    /// Also read the files that git ignores
    #[arg(long)]
    no_ignore: bool,

    /// Audit only the packages that this workspace member reaches, given by its name or folder; repeats
    #[arg(long = "member", value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    members: Vec<String>,

    /// Audit only the packages that are installed on this platform, such as aarch64-apple-darwin; repeats
    #[arg(long = "target", value_name = "TRIPLE", value_parser = Target::parse)]
    targets: Vec<Target>,

    /// Trace the project's code to the code in this file, written by `licit index`; repeats
    #[arg(long = "index", value_name = "FILE")]
    indexes: Vec<PathBuf>,

    /// Trace the project's code to its dependencies on this machine
    #[arg(long)]
    copies: bool,

    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

/// The threads that a command runs on.
pub fn threads(jobs: Option<NonZeroUsize>) -> Result<rayon::ThreadPool, String> {
    let jobs = jobs.or_else(|| std::thread::available_parallelism().ok());
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(jobs.map_or(1, NonZeroUsize::get).min(MAX_JOBS));
    threads
        .stack_size(STACK_BYTES)
        .build()
        .map_err(|error| format!("cannot start the threads: {error}; lower --jobs"))
}

impl Input {
    pub fn request(self, paths: Vec<PathBuf>) -> Result<Request, String> {
        let policy = Policy::find(self.policy.as_deref(), output::complain)?;
        let narrowing = Narrowing { members: self.members, targets: self.targets };
        let tracing = Tracing { indexes: self.indexes, to_dependencies: self.copies, only: None };
        Ok(Request { no_ignore: self.no_ignore, narrowing, tracing, ..request(paths, policy) })
    }
}

pub fn request(paths: Vec<PathBuf>, policy: Policy) -> Request {
    Request {
        paths: if paths.is_empty() { vec![".".into()] } else { paths },
        policy,
        no_ignore: false,
        narrowing: Narrowing::default(),
        tracing: Tracing::default(),
        since: None,
        revision: None,
        is_gate: false,
        baseline: None,
        outputs: Vec::new(),
    }
}

/// Runs an audit, with its progress and whatever could not be read on standard error.
pub fn audit(request: &Request) -> Result<Audit, String> {
    let progress = Progress::start();
    let audit =
        crate::audit::run(request, &|files| progress.show(format_args!("{files} files read")));
    drop(progress);
    let (audit, notes) = audit?;
    notes.iter().for_each(|note| output::complain(note));
    for failure in &audit.failures {
        output::complain(&format!("{}: {}", failure.path, failure.message));
    }
    Ok(audit)
}

impl Exit {
    /// Success, unless something could not be read.
    pub fn of(audit: &Audit) -> Self {
        if audit.failures.is_empty() { Self::Success } else { Self::Incomplete }
    }
}
