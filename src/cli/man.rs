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
    let after_help = subject.get_after_help().map(ToString::to_string).unwrap_or_default();
    let (notes, examples) = after_help.split_once("Examples:\n").unwrap_or((&after_help, ""));
    output::print(|out| {
        clap_mangen::Man::new(subject.clone().after_help(None::<&str>)).render(out)?;
        // clap_mangen would rewrap the examples as if they were prose.

        let mut page = Roff::new();
        for (title, text) in [("NOTES", notes), ("EXAMPLES", examples)] {
            if !text.is_empty() {
                page.control("SH", [title]).control("nf", []).text([roman(text)]).control("fi", []);
            }
        }
        page.to_writer(out)
    })?;
    Ok(Exit::Success)
}
