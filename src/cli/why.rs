//! `licit why`

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::input::{self, Input};
use super::{Exit, Outcome, output};
use crate::inventory::{self, Package};
use crate::policy::evidence_hash;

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

    /// Folders, lockfiles, archives, images or programs [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Also print the hash of the package's licence evidence, which a clarification is pinned to
    #[arg(long)]
    evidence: bool,

    #[command(flatten)]
    pub input: Input,
}

pub fn run(arguments: Arguments) -> Outcome {
    let audit = input::audit(&arguments.input.request(arguments.paths)?)?;
    let chains = inventory::why(&audit.inventory, &arguments.package)?;
    let mut lines: Vec<_> = chains.lines().map(str::to_owned).collect();
    if arguments.evidence {
        let found = inventory::called(&audit.inventory, &arguments.package).into_iter();
        lines.extend(
            found.map(|at| evidence_line(&audit.inventory.packages[at])).collect::<BTreeSet<_>>(),
        );
    }
    output::print_lines(&lines)?;
    Ok(Exit::of(&audit))
}

pub fn evidence_line(package: &Package) -> String {
    let hash = evidence_hash(&package.evidence, &package.legal_files);
    format!("Evidence of {}: {hash}", package.purl.clone().unwrap_or_else(|| package.label()))
}
