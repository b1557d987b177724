//! `licit fetch`

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::path::PathBuf;

use super::input::Input;
use super::progress::Progress;
use super::{Exit, Outcome, output};
use crate::ecosystem::model::fetching::Miss;
use crate::fetch::{self, Limits, Missed};

/// How many requests run at once, unless `--jobs` asks for fewer.
const MAX_REQUESTS: usize = 16;

/// No more packages than this are named for one cause.
const MOST_NAMED: usize = 10;

const EXAMPLES: &str = "\
Examples:
  licit fetch && licit audit                      audit a bare checkout in full
  licit fetch --target x86_64-unknown-linux-gnu   fetch only what this platform installs

The cache is LICIT_CACHE, else `licit` in your cache folder.
Exit codes: 0 everything is here, 1 other bytes came or an address was refused, 2 something could not be fetched.";

/// Download the locked packages that are not on this machine
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Folders, lockfiles, archives, images or programs [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The largest file to accept
    #[arg(long, value_name = "MIB", default_value = "1024")]
    max_size: NonZeroU64,

    #[command(flatten)]
    pub input: Input,
}

pub fn run(arguments: Arguments) -> Outcome {
    let requests = arguments.input.jobs.map_or(MAX_REQUESTS, |jobs| jobs.get().min(MAX_REQUESTS));
    let limits = Limits { requests, file_mib: arguments.max_size.get() };
    let (request, progress) = (arguments.input.request(arguments.paths)?, Progress::start());
    let outcome = fetch::run(&request, &limits, &|done, all| {
        progress.show(format_args!("{done} of {all} files done"))
    });
    drop(progress);
    let outcome = outcome?;
    outcome.unread.iter().for_each(|message| output::complain(message));
    complain(&outcome.missed);
    let refused = outcome.missed.iter().filter(|it| matches!(it.miss, Miss::Refused(_))).count();
    let failed = outcome.missed.len() - refused + outcome.unread.len();
    output::print_lines(&[format!(
        "{} fetched, {} found, {refused} refused, {failed} failed.",
        outcome.fetched, outcome.found
    )])?;
    Ok(match (failed, refused) {
        (0, 0) => Exit::Success,
        (0, _) => Exit::Violated,
        _ => Exit::Incomplete,
    })
}

/// One cause may stop a thousand packages, so it is told once.
fn complain(missed: &[Missed]) {
    let mut by_cause: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for Missed { subject, miss } in missed {
        let cause = match miss {
            Miss::Refused(cause) => ("refused", cause),
            Miss::Absent(cause) | Miss::Failed(cause) => ("failed", cause),
        };
        by_cause.entry(cause).or_default().push(subject);
    }
    for ((state, cause), subjects) in by_cause {
        let more = subjects.len().saturating_sub(MOST_NAMED);
        let more = if more > 0 { format!("\nand {more} more") } else { String::new() };
        output::complain(&format!(
            "{state}: {cause}\n{}{more}",
            subjects[..subjects.len().min(MOST_NAMED)].join("\n")
        ));
    }
}
