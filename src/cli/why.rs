//! `licit why`

use std::path::PathBuf;

use super::input::{self, Input};
use super::{Exit, Outcome, output};
use crate::inventory;
use crate::report::printable;

const EXAMPLES: &str = "\
Examples:
  licit why left-pad
  licit why left-pad@1.3.0 web/
  licit why pkg:cargo/memchr";

/// Show the chains from the project's own dependencies to a package
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A name, NAME@VERSION or a package URL
    package: String,

    /// Folders, lockfiles or archives [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    input: Input,
}

pub fn run(arguments: Arguments) -> Outcome {
    let audit = input::audit(&arguments.input.request(arguments.paths)?)?;
    let chains = inventory::why(&audit.inventory, &arguments.package)?;
    output::print(|out| chains.lines().try_for_each(|line| writeln!(out, "{}", printable(line))))?;
    Ok(Exit::of(&audit))
}
