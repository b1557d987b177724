//! `licit man`

use clap::CommandFactory;

use super::{Cli, Exit, Outcome, output};

const EXAMPLES: &str = "\
Examples:
  licit man > licit.1
  licit man audit > licit-audit.1";

/// Print a manual page
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The command whose page to print [default: the page of licit itself]
    command: Option<String>,
}

pub fn run(arguments: Arguments) -> Outcome {
    let mut licit = Cli::command().disable_help_subcommand(true);
    licit.build();
    let subject = match &arguments.command {
        None => &licit,
        Some(name) => licit
            .find_subcommand(name)
            .ok_or_else(|| format!("`{name}` is not a command; `licit --help` lists them"))?,
    };
    output::print(|out| clap_mangen::Man::new(subject.clone()).render(out))?;
    Ok(Exit::Success)
}
