//! The command line. Only this module prints or decides an exit code.

mod audit;
mod baseline;
mod completions;
mod explain;
mod fetch;
mod freshness;
mod index;
mod init;
mod input;
mod man;
mod output;
mod progress;
mod why;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  licit audit                       audit this folder
  licit fetch && licit audit        the same from a bare checkout
  licit init                        write a policy.yaml that fits this project
  licit audit --since origin/main   fail only on what this branch brings
  licit explain src/lib.c:12        show the evidence for a finding

Exit codes: 0 the policy holds, 1 it is violated, 2 the audit could not be completed.";

/// An offline licence and provenance auditor for source trees, lockfiles and archives.
#[derive(Parser)]
#[command(name = "licit", bin_name = "licit", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Audit(Box<audit::Arguments>),
    Fetch(fetch::Arguments),
    Index(index::Arguments),
    Init(init::Arguments),
    Baseline(baseline::Arguments),
    Explain(explain::Arguments),
    Why(why::Arguments),
    Completions(completions::Arguments),
    Man(man::Arguments),
}

/// In the order in which one wins over another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Success = 0,
    Violated = 1,
    Incomplete = 2,
}

/// How a command ended. An error names its cause and the way out.
type Outcome = Result<Exit, String>;

/// Runs the `licit` command with these arguments, the first of which is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let outcome = match Cli::try_parse_from(arguments) {
        Ok(Cli { command }) => {
            input::threads(command.jobs()).and_then(|threads| threads.install(|| command.run()))
        }
        Err(help) if !help.use_stderr() => output::print(|_| help.print()).map(|()| Exit::Success),
        Err(error) => {
            let _ = error.print();
            Ok(Exit::Incomplete)
        }
    };
    let exit = outcome.unwrap_or_else(|message| {
        output::complain(&message);
        Exit::Incomplete
    });
    ExitCode::from(exit as u8)
}

impl Command {
    fn jobs(&self) -> Option<NonZeroUsize> {
        match self {
            Self::Audit(arguments) => arguments.input.jobs,
            Self::Fetch(arguments) => arguments.input.jobs,
            Self::Index(arguments) => arguments.jobs,
            Self::Baseline(arguments) => arguments.input.jobs,
            Self::Explain(arguments) => arguments.input.jobs,
            Self::Why(arguments) => arguments.input.jobs,
            Self::Init(_) | Self::Completions(_) | Self::Man(_) => None,
        }
    }

    fn run(self) -> Outcome {
        match self {
            Self::Audit(arguments) => audit::run(*arguments),
            Self::Fetch(arguments) => fetch::run(arguments),
            Self::Index(arguments) => index::run(arguments),
            Self::Init(arguments) => init::run(arguments),
            Self::Baseline(arguments) => baseline::run(arguments),
            Self::Explain(arguments) => explain::run(arguments),
            Self::Why(arguments) => why::run(arguments),
            Self::Completions(arguments) => completions::run(arguments),
            Self::Man(arguments) => man::run(arguments),
        }
    }
}
