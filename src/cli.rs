//! The command line.

use std::ffi::OsString;
use std::process::ExitCode;

use crate::{inventory, policy, report, walk};

/// Runs the `licit` command with these arguments, the first of which is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let paths: Vec<_> = arguments.into_iter().skip(2).take(1).map(Into::into).collect();
    let options = walk::Options {
        no_ignore: false,
        jobs: 1,
        leave_out: &|_, _| None,
        keep_text: inventory::needs_text,
        progress: &|_| (),
    };
    let audit = policy::Audit {
        inventory: inventory::build(&mut walk::scan(&paths, &options), 1),
        ..Default::default()
    };
    let written = report::write(
        &audit,
        report::Format::Json,
        report::Style::default(),
        &mut std::io::stdout(),
    );
    ExitCode::from(if written.is_ok() { 0 } else { 2 })
}
