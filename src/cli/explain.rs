//! `licit explain`

use std::path::{Path, PathBuf};

use super::input::{self, Input};
use super::{Exit, Outcome, output};
use crate::audit::Request;
use crate::db::expr::{Expr, Term};
use crate::db::{facts, ids};
use crate::inventory::{self, Located};
use crate::policy::{self, Audit, Policy};
use crate::rule::{Rule, Severity};
use crate::store::{self, Location, LocationBuf};

const EXAMPLES: &str = "\
Examples:
  licit explain src/lib.c:12             the evidence for the finding on that line
  licit explain left-pad                 the evidence for a package of the project
  licit explain LGPL-2.1-only            what the licence asks, and what the policy decides
  licit explain 'MIT OR GPL-3.0-only'    how the policy decides an expression
  licit explain integrity-changed        what a rule means, and what to do";

/// Explain the findings in a file or a package, a licence or a rule
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A file with an optional line, an SPDX identifier or expression, a rule, or a package
    #[arg(value_name = "FILE[:LINE]|LICENSE|RULE|PACKAGE")]
    subject: PathBuf,

    /// Also print the hashes that a clarification or a dismissal is pinned to
    #[arg(long)]
    evidence: bool,

    #[command(flatten)]
    pub input: Input,
}

pub fn run(arguments: Arguments) -> Outcome {
    let Arguments { subject, evidence, input } = arguments;
    if let Some(place) = FilePlace::of(&subject) {
        return place.explain(input.request(vec![place.on_disk.clone()])?, evidence);
    }
    let (name, request) = (subject.to_string_lossy(), input.request(Vec::new())?);
    if Location::new(&name).is_member() {
        return explain_cached(&name, &request, evidence);
    }
    let lines = match (Rule::named(&name), Expr::parse(&name)) {
        (Some(rule), _) => explain_rule(rule, &request.policy),
        (_, Ok(license)) => explain_license(&license, &request.policy),
        _ => return explain_package(&subject, &request, evidence),
    };
    output::print_lines(&lines)?;
    Ok(Exit::Success)
}

fn explain_package(subject: &Path, request: &Request, with_hash: bool) -> Outcome {
    let (name, audit) = (subject.to_string_lossy(), input::audit(request)?);
    let found = inventory::called(&audit.inventory, &name);
    if found.is_empty() && subject.is_dir() {
        return Err(format!("{name} is a folder; name a file, or run `licit audit {name}`"));
    } else if found.is_empty() {
        let packages = audit.inventory.packages.iter().filter_map(|it| it.name.as_deref());
        let guess = policy::did_you_mean(&name, packages.chain(Rule::ALL.map(Rule::name)));
        let guess = guess.or_else(|| policy::did_you_mean_license(&name));
        let way_out = guess.as_deref().unwrap_or("; see `licit explain --help`");
        return Err(format!(
            "`{name}` is no file, SPDX licence, rule or package of this project{way_out}"
        ));
    }
    for (count, &at) in found.iter().enumerate() {
        output::print_text(|out| {
            (count > 0).then(|| writeln!(out)).transpose()?;
            crate::report::write_package(&audit, at, output::color(), out)
        })?;
        if with_hash {
            let package = &audit.inventory.packages[at];
            let findings = package.evidence.iter().map(finding_line);
            output::print_lines(
                &findings.chain([super::why::evidence_line(package)]).collect::<Vec<_>>(),
            )?;
        }
    }
    Ok(Exit::of(&audit))
}

/// A file in a package cache has no path of its own, so it is found through the project's lockfiles.
fn explain_cached(subject: &str, request: &Request, with_hash: bool) -> Outcome {
    let (path, line) =
        split_line(subject).map_or((subject, None), |(path, line)| (path, Some(line)));
    let mut audit = input::audit(request)?;
    if !audit.keep_evidence(path) {
        return Err(format!(
            "{path} is no file here, and no cached package of this project states a licence in it; \
             run this in the folder that was audited"
        ));
    }
    audit.compare_findings();
    output::print_text(|out| crate::report::write_evidence(&audit, line, output::color(), out))?;
    if with_hash {
        output::print_lines(
            &audit.inventory.findings.iter().map(finding_line).collect::<Vec<_>>(),
        )?;
    }
    Ok(Exit::of(&audit))
}

fn finding_line(found: &Located) -> String {
    let hash = policy::evidence_hash(std::slice::from_ref(found), &[]);
    format!("Finding at {}:{}: {hash}", found.path, found.finding.start_line)
}

/// Parts `PATH:LINE`. The table shows a range, which stands for its first line.
fn split_line(place: &str) -> Option<(&str, u32)> {
    let (path, lines) = place.rsplit_once(':')?;
    Some((path, lines.split('-').next()?.parse().ok()?))
}

struct FilePlace {
    on_disk: PathBuf,
    /// `!/MEMBER`, for a file inside an archive.
    member: Option<String>,
    line: Option<u32>,
}

impl FilePlace {
    /// `None` if the subject names no file.
    fn of(subject: &Path) -> Option<Self> {
        let whole = |path: &Path| {
            let is_file = path.as_os_str() == "-" || path.exists() && !path.is_dir();
            is_file.then(|| Self { on_disk: path.into(), member: None, line: None })
        };
        let or_member = |path: &str| {
            whole(Path::new(path)).or_else(|| {
                let archive = Location::new(path).outermost();
                Some(Self {
                    member: Some(path[archive.len()..].into()),
                    ..whole(Path::new(archive.as_str()))?
                })
            })
        };
        let at_line = |text: &str| {
            let (path, line) = split_line(text)?;
            Some(Self { line: Some(line), ..or_member(path)? })
        };
        whole(subject)
            .or_else(|| at_line(subject.to_str()?))
            .or_else(|| or_member(subject.to_str()?))
    }

    /// The origins of a copy, and its notice, lie in the project around the file.
    fn audit(&self, mut request: Request) -> Result<Audit, String> {
        let file = store::resolve(&self.on_disk);
        let within = file.strip_prefix(store::resolve(Path::new("."))).ok();
        let within = within.filter(|_| request.tracing.is_on() && file.is_file());
        let Some(file) = within.map(LocationBuf::of_path) else { return input::audit(&request) };
        (request.paths, request.tracing.only) = (vec![".".into()], Some(file.clone()));
        let mut audit = input::audit(&request)?;
        audit.keep_findings(|found| *found.path.outermost() == *file);
        audit.skipped.retain(|skipped| file.part_of(skipped.path.as_whole()).is_some());
        Ok(audit)
    }

    fn explain(&self, request: Request, with_hash: bool) -> Outcome {
        let mut audit = self.audit(request)?;
        if let Some(member) = &self.member {
            audit.keep_findings(|found| found.path.ends_with(member));
        }
        audit.compare_findings();
        output::print_text(|out| {
            crate::report::write_evidence(&audit, self.line, output::color(), out)
        })?;
        if with_hash {
            let files = audit.inventory.findings.chunk_by(|a, b| a.path == b.path);
            let line = |file: &[Located]| {
                format!("Evidence of {}: {}", file[0].path, policy::evidence_hash(file, &[]))
            };
            let stated = audit.inventory.findings.iter().filter(|it| it.finding.copied.is_none());
            let findings = stated.map(finding_line);
            output::print_lines(&findings.chain(files.map(line)).collect::<Vec<_>>())?;
        }
        Ok(Exit::of(&audit))
    }
}

fn explain_rule(rule: Rule, policy: &Policy) -> Vec<String> {
    let (name, severity) = (rule.name(), policy.severity(rule).map_or("off", Severity::name));
    vec![
        format!("{name}: {}", rule.meaning()),
        String::new(),
        format!("Severity:   {severity} (policy: {})", policy.name),
        format!("What to do: {}", rule.remedy()),
        format!("To change:  set `{name}` to error, warning or off under `rules` in the policy."),
    ]
}

fn explain_license(license: &Expr, policy: &Policy) -> Vec<String> {
    let (ruling, conflicts) = policy::rule_on(policy, license);
    let mut lines =
        vec![format!("{license}: {} (policy: {})", ruling.decision.name(), policy.name)];
    lines.push(format!("Decided by: {}", ruling.because));
    lines.extend(ruling.chosen.map(|chosen| format!("Chosen:     {chosen}")));
    lines.extend(conflicts);
    for term in license.terms() {
        lines.push(String::new());
        lines.extend(describe(term));
    }
    lines.extend([
        String::new(),
        "This is a summary, not legal advice: the licence's own text decides.".into(),
    ]);
    lines
}

fn describe(term: &Term) -> Vec<String> {
    let mut lines = vec![ids::full_name(&term.id).unwrap_or(&term.id).to_owned()];
    lines.push(format!(
        "Category: {}",
        facts::category_of(term).map_or("none", facts::Category::name)
    ));
    lines.extend(
        ids::license(&term.id).map(|id| format!("Text:     https://spdx.org/licenses/{id}.html")),
    );
    lines.extend(
        term.exception
            .iter()
            .map(|exception| format!("{exception}: {}.", facts::summary::effect(exception))),
    );
    let Some(summary) = facts::summary::of(term) else {
        lines.push("There is no summary of its obligations.".into());
        return lines;
    };
    if summary.is_by_category {
        lines.push("It has no summary of its own. These are usual in its category.".into());
    }
    let sections = [
        ("You may:", summary.permissions),
        ("Conditions:", &summary.conditions[..]),
        ("Limits:", summary.limits),
    ];
    for (heading, items) in sections.into_iter().filter(|(_, items)| !items.is_empty()) {
        lines.push(heading.into());
        lines.extend(items.iter().map(|item| format!("  - {item}")));
    }
    lines
}
