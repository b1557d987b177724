//! `licit index`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::progress::Progress;
use super::{Exit, Outcome, input, output};
use crate::audit::{self, Request};
use crate::policy::Policy;
use crate::report::counted;
use crate::store;
use crate::trace::index::MAGIC;

const EXAMPLES: &str = "\
Examples:
  licit index gpl.index linux-6.1 busybox.tar.gz   fingerprint two sources
  licit audit --index gpl.index                    trace this project's code to them";

/// Fingerprint other people's code, for `licit audit --index`
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The index to write or replace
    file: PathBuf,

    /// Folders, files, archives or images
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,

    /// Also read the files that git ignores
    #[arg(long)]
    no_ignore: bool,

    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

pub fn run(Arguments { file, sources, no_ignore, .. }: Arguments) -> Outcome {
    let name = file.display();
    if is_another_file(&file) {
        return Err(format!(
            "{name} exists and is not an index; name a new file before the sources, such as code.index"
        ));
    }
    // An index serves audits under any policy, so none bears on it.
    let request = Request { no_ignore, ..input::request(sources, Policy::default()) };
    let progress = Progress::start();
    let indexed =
        audit::index(&request, &|files| progress.show(format_args!("{files} files read")));
    drop(progress);
    let (draft, notes) = indexed.map_err(|error| format!("{name} was not written\n{error}"))?;
    notes.iter().for_each(|note| output::complain(note));
    if draft.file_count == 0 {
        return Err(format!(
            "{name} was not written, as the sources hold no code to fingerprint; \
             check their paths, and give --no-ignore if git ignores them"
        ));
    }
    output::save(&file, |out| draft.write(out))?;
    if !output::is_stream(&file) {
        let files = counted(draft.file_count, "file");
        output::print_lines(&[format!(
            "Indexed {files} in {name}. Use it with `licit audit --index {name}`."
        )])?;
    }
    Ok(Exit::Success)
}

/// Whoever forgets FILE names a source in its place.
fn is_another_file(file: &Path) -> bool {
    let is_index = |bytes: &[u8]| MAGIC.iter().zip(bytes).all(|(ours, theirs)| ours == theirs);
    file.is_dir() || !output::is_stream(file) && store::map(file).is_ok_and(|it| !is_index(&it))
}
