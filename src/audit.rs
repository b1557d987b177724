//! The pipeline: walk, detect, inventory, policy.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use crate::policy::{self, Audit};
use crate::{inventory, walk};

pub struct Request {
    pub paths: Vec<PathBuf>,
    pub no_ignore: bool,
    pub jobs: usize,
    pub since: Option<String>,
    pub baseline: Option<PathBuf>,
    /// The files that this run writes.
    pub reports: Vec<PathBuf>,
}

impl Request {
    pub fn new(paths: Vec<PathBuf>, no_ignore: bool, jobs: Option<NonZeroUsize>) -> Self {
        let jobs = jobs.or_else(|| std::thread::available_parallelism().ok());
        Self {
            paths: if paths.is_empty() { vec![".".into()] } else { paths },
            no_ignore,
            jobs: jobs.map_or(1, NonZeroUsize::get),
            since: None,
            baseline: None,
            reports: Vec::new(),
        }
    }
}

pub fn run(request: &Request, progress: &(dyn Fn(usize) + Sync)) -> Result<Audit, String> {
    let options = walk::Options {
        no_ignore: request.no_ignore,
        jobs: request.jobs,
        leave_out: &|_, _| None,
        keep_text: inventory::needs_text,
        progress,
    };
    let mut scan = walk::scan(&request.paths, &options);
    let mut audit = Audit {
        policy: "built-in".into(),
        project: inventory::project(Path::new(".")),
        files_read: scan.files.len(),
        inventory: inventory::build(&mut scan, request.jobs),
        skipped: scan.skipped,
        failures: scan.failures,
        repository_paths: walk::RepositoryPaths::new(&request.paths),
        ..Audit::default()
    };
    policy::judge(&mut audit);
    Ok(audit)
}
