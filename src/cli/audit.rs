//! `licit audit`

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::input::Input;
use super::{Exit, Outcome, freshness, output};
use crate::audit::Request;
use crate::detect::manifest;
use crate::ecosystem::model::known_file;
use crate::policy::{Audit, Baseline, Place, Policy};
use crate::report::{self, Format, Style};
use crate::rule::Severity;
use crate::store::{self, LocationBuf, SkipReason};

const EXAMPLES: &str = "\
Examples:
  licit audit                                   audit this folder
  licit audit src vendor.tar.gz --policy saas   two inputs, under a preset
  licit audit --since origin/main               fail only on what this branch brings
  licit audit --report spdx=sbom.json           print the table, and write an SBOM too
  git show HEAD:NOTICE | licit audit -          audit standard input

Exit codes: 0 the policy holds, 1 it is violated, 2 the audit could not be completed.";

/// Find licences and lock entries, and check them against a policy
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Folders, files, archives, images, programs, SBOMs, or - for standard input [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    pub input: Input,

    /// The least severity that makes the exit code 1
    #[arg(long, value_name = "SEVERITY", default_value = "error", help_heading = "Gate")]
    fail_on: FailOn,

    /// Fail only on what changed since the merge base of this ref and HEAD
    #[arg(long, value_name = "GIT_REF", help_heading = "Gate")]
    since: Option<String>,

    /// Audit the files of this commit, branch or tag, and not those of the work tree
    #[arg(long, value_name = "GIT_REF", conflicts_with = "since")]
    revision: Option<String>,

    /// Fail only on what this file, written by `licit baseline`, does not record
    #[arg(long, value_name = "FILE", help_heading = "Gate")]
    baseline: Option<PathBuf>,

    /// Exit 1 unless this notices file is what the run would write; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Gate")]
    check_notices: Vec<PathBuf>,

    /// The format of the main report
    #[arg(long, default_value = "table", help_heading = "Output")]
    format: Format,

    /// Write the main report to this file, not to standard output
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,

    /// Write a further report; may be repeated
    #[arg(long, value_name = "FORMAT=FILE", value_parser = parse_report, help_heading = "Output")]
    report: Vec<Destination>,

    /// Show every row of the table, however large the audit
    #[arg(long, help_heading = "Output")]
    all: bool,

    /// Show the waivers that would cover the violations, as one block to paste into the policy
    #[arg(long, help_heading = "Output")]
    waivers: bool,

    #[command(flatten)]
    identity: Identity,
}

/// Who and what the documents are about. Each flag wins over the policy, which wins over the manifest.
#[derive(clap::Args)]
#[command(next_help_heading = "SBOMs and notices")]
struct Identity {
    /// The project's name
    #[arg(long, value_name = "NAME")]
    project_name: Option<String>,

    /// The project's version
    #[arg(long, value_name = "VERSION")]
    project_version: Option<String>,

    /// The organisation that supplies the project
    #[arg(long, value_name = "NAME")]
    supplier: Option<String>,

    /// The author of the SBOM
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    Error,
    Warning,
    Never,
}

#[derive(Clone)]
struct Destination {
    format: Format,
    /// `None` is standard output.
    file: Option<PathBuf>,
}

impl Destination {
    fn new(format: Format, file: Option<PathBuf>) -> Self {
        Self { format, file: file.filter(|file| file.as_os_str() != "-") }
    }
}

fn parse_report(text: &str) -> Result<Destination, String> {
    let (name, file) = text
        .split_once('=')
        .filter(|(_, file)| !file.is_empty())
        .ok_or("write it as FORMAT=FILE, such as json=licit.json")?;
    let format = Format::from_str(name, true).map_err(|_| {
        let known = Format::value_variants().iter().filter_map(Format::to_possible_value);
        let known: Vec<_> = known.map(|value| value.get_name().to_owned()).collect();
        format!("`{name}` is not a format; the formats are {}", known.join(", "))
    })?;
    Ok(Destination::new(format, Some(file.into())))
}

pub fn run(arguments: Arguments) -> Outcome {
    let mut destinations = vec![Destination::new(arguments.format, arguments.output)];
    destinations.extend(arguments.report);

    let mut request = arguments.input.request(arguments.paths)?;
    request.since = arguments.since;
    request.revision = arguments.revision;
    request.is_gate = true;
    request.baseline = arguments.baseline;
    request.outputs =
        destinations.iter().filter_map(|to| Some((to.file.clone()?, SkipReason::Report))).collect();
    check_outputs(&request)?;
    request
        .outputs
        .extend(arguments.check_notices.iter().map(|file| (file.clone(), SkipReason::Report)));
    let mut audit = super::input::audit(&request)?;
    check_companions(&request, &audit)?;
    arguments.identity.apply(&mut audit);

    if destinations.iter().any(|destination| destination.format == Format::Html) {
        audit.compare_findings();
        audit.checkout = store::Checkout::of(&request.paths, request.revision.as_deref());
    }
    let mut exit = arguments.fail_on.exit(&audit);
    // Before anything is written, since a report may replace the file.
    for file in &arguments.check_notices {
        exit = exit.max(freshness::check(file, &audit));
    }
    let formats: Vec<_> = destinations.iter().map(|destination| destination.format).collect();
    let plain = Style { all: arguments.all, waivers: arguments.waivers, ..Style::default() };
    for Destination { format, file } in destinations {
        let written = match file {
            Some(file) if is_worth_keeping(&file, format, &request, &audit) => {
                Err(format!("{} was left as it is, since a PATH could not be read", file.display()))
            }
            Some(file) => output::save(&file, |out| report::write(&audit, format, plain, out)),
            None => {
                let terminal_width = output::terminal_width();
                let style = Style { terminal_width, color: output::color(), ..plain };
                output::print(|out| report::write(&audit, format, style, out))
            }
        };
        if let Err(message) = written {
            output::complain(&message);
            exit = Exit::Incomplete;
        }
    }
    report::attention(&audit, &formats, arguments.all).iter().for_each(|it| output::complain(it));
    // The process is about to end, and freeing a large audit piece by piece would only delay that.
    std::mem::forget(audit);
    Ok(exit)
}

/// A mistyped PATH must not put an empty report in a good one's place, or a part of a document in a whole one's.
fn is_worth_keeping(file: &Path, format: Format, request: &Request, audit: &Audit) -> bool {
    let is_unread =
        |path: &PathBuf| audit.failures.iter().any(|it| it.path == LocationBuf::of_path(path));
    !output::is_stream(file)
        && file.metadata().is_ok_and(|found| found.len() > 0)
        && request.paths.iter().any(is_unread)
        && (format.is_document() || audit.files_read == 0)
}

/// Whether the file is a lockfile, a manifest or one of licit's settings, and no earlier report.
fn is_input(file: &Path) -> bool {
    let is_known = |path: &Path, text: &str| {
        let path = LocationBuf::of_path(path);
        known_file::is_needed(&path, text.as_bytes()) || manifest::is_manifest(&path)
    };
    store::read_text(file).is_ok_and(|text| {
        (is_known(file, &text) || is_known(&store::resolve(file), &text))
            && !report::may_be_own(text.as_bytes())
            || Policy::is_one(&text)
            || Baseline::is_one(&text)
    })
}

/// A report must not replace what the run reads, or another report.
fn check_outputs(request: &Request) -> Result<(), String> {
    let inputs = request.paths.iter().chain(&request.policy.files).chain(&request.baseline);
    let inputs = inputs.chain(&request.tracing.indexes);
    let files =
        request.outputs.iter().map(|(file, _)| file).filter(|file| !output::is_stream(file));
    let mut written = Vec::new();
    for file in files {
        let place = Place::resolve(file);
        if written.contains(&place) {
            return Err(format!(
                "two reports would go to {}; give each its own file",
                file.display()
            ));
        }
        if is_input(file) || inputs.clone().any(|input| Place::resolve(input) == place) {
            return Err(would_replace(file));
        }
        written.push(place);
    }
    Ok(())
}

/// Only a lockfile says which files of other names it includes.
fn check_companions(request: &Request, audit: &Audit) -> Result<(), String> {
    let is_included = |file: &&PathBuf| {
        let place = Place::resolve(file);
        file.is_file() && audit.inventory.companions.iter().any(|it| audit.places.is(it, &place))
    };
    request
        .outputs
        .iter()
        .map(|(file, _)| file)
        .find(is_included)
        .map_or(Ok(()), |file| Err(would_replace(file)))
}

fn would_replace(file: &Path) -> String {
    format!("the report would replace {}, which this run reads; name another file", file.display())
}

impl Identity {
    fn apply(self, audit: &mut Audit) {
        let project = &mut audit.project;
        project.name = self.project_name.or(project.name.take());
        project.version = self.project_version.or(project.version.take());
        project.supplier = self.supplier.or(project.supplier.take());
        audit.author = self.author.or(audit.author.take());
    }
}

impl FailOn {
    fn exit(self, audit: &Audit) -> Exit {
        let fails = |severity| match self {
            Self::Error => severity == Severity::Error,
            Self::Warning => true,
            Self::Never => false,
        };
        let violated = audit.violations.iter().any(|violation| fails(violation.severity));
        Exit::of(audit).max(if violated { Exit::Violated } else { Exit::Success })
    }
}
