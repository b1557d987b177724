//! `licit completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Exit, Outcome, output};

const EXAMPLES: &str = "\
Examples:
  licit completions bash > ~/.local/share/bash-completion/completions/licit
  licit completions fish > ~/.config/fish/completions/licit.fish";

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The shell to complete in
    shell: Shell,
}

pub fn run(arguments: Arguments) -> Outcome {
    // The generator panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "licit", &mut script);
    output::print(|out| out.write_all(&script))?;
    Ok(Exit::Success)
}
