//! `licit baseline`

use std::path::{Path, PathBuf};

use super::input::{self, Input};
use super::{Exit, Outcome, output};
use crate::policy::Baseline;
use crate::report::counted;
use crate::store::{self, SkipReason};

const EXAMPLES: &str = "\
Examples:
  licit baseline licit-baseline.json            record today's violations
  licit audit --baseline licit-baseline.json    then fail only on new ones";

/// Record today's violations, so that only new ones fail
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The baseline to write or renew
    file: PathBuf,

    /// Folders, files, archives, images, programs, SBOMs, or - for standard input [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    pub input: Input,
}

pub fn run(arguments: Arguments) -> Outcome {
    let (file, name) = (&arguments.file, arguments.file.display());
    if is_another_file(file) {
        return Err(format!(
            "{name} exists and is not a baseline; name a new file, such as licit-baseline.json"
        ));
    }
    // A broken file can only be replaced as a whole.
    let earlier = match Baseline::read(file) {
        Err(error) if !arguments.paths.is_empty() && holds_baseline(file) => {
            return Err(format!("{error}, for the whole project"));
        }
        read => read.unwrap_or_default(),
    };
    let mut request = arguments.input.request(arguments.paths)?;
    request.outputs.push((file.clone(), SkipReason::Baseline));
    let audit = input::audit(&request)?;
    if !audit.failures.is_empty() {
        return Err(format!("{name} was not written, as the audit is incomplete"));
    }
    let baseline = earlier.renewed(&audit);
    output::save(file, |out| baseline.write(out))?;
    if !output::is_stream(file) {
        let kept = match baseline.len() - audit.violations.len() {
            0 => String::new(),
            others => format!(", and kept {others} from outside this audit"),
        };
        output::print_lines(&[
            format!(
                "Recorded {} in {name}{kept}. Commit it.",
                counted(audit.violations.len(), "violation")
            ),
            format!("To fail only on new ones: licit audit --baseline {name}"),
        ])?;
    }
    Ok(Exit::Success)
}

/// A PATH given in FILE's place must not be lost.
fn is_another_file(file: &Path) -> bool {
    let is_replaceable = |text: String| text.trim().is_empty() || Baseline::resembles(&text);
    file.is_dir()
        || file.is_file()
            && !output::is_stream(file)
            && !store::read_text(file).is_ok_and(is_replaceable)
}

fn holds_baseline(file: &Path) -> bool {
    !output::is_stream(file) && store::read_text(file).is_ok_and(|text| Baseline::resembles(&text))
}
