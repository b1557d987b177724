//! `licit man`

use clap::CommandFactory;
use clap_mangen::roff::{Roff, roman};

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
    let examples = subject.get_after_help().map(ToString::to_string).unwrap_or_default();
    output::print(|out| {
        clap_mangen::Man::new(subject.clone().after_help(None::<&str>)).render(out)?;
        // clap_mangen would rewrap the examples as if they were prose.
        let Some(examples) = examples.strip_prefix("Examples:\n") else { return Ok(()) };
        let mut page = Roff::new();
        page.control("SH", ["EXAMPLES"])
            .control("nf", [])
            .text([roman(examples)])
            .control("fi", []);
        page.to_writer(out)
    })?;
    Ok(Exit::Success)
}
