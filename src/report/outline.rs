//! What the table and the Markdown report say, apart from how it is laid out.
//!
//! A short list is shown whole. A long one is folded into groups, and says how much it left out.

pub mod changes;
mod coverage;
mod findings;
mod groups;
mod packages;
mod violations;

use super::Style;
use super::component;
use super::text::{counted, number};
use crate::policy::{Audit, Decision, Verdict};
use crate::rule::Severity;

/// The most rows that a list shows before it is folded.
const SHORT_LIST: usize = 30;

pub struct Section {
    pub title: String,
    pub headers: &'static [&'static str],
    pub rows: Vec<Row>,
    /// What was folded or left out.
    pub footer: Option<String>,
}

#[derive(Default)]
pub struct Row {
    pub tone: Tone,
    /// One for each header. The last may be long: it moves below the others where it does not fit.
    pub cells: Vec<String>,
    pub details: Vec<String>,
    /// What to do about it. Commands and keys in it stand between backticks.
    pub remedy: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Plain,
    Good,
    Caution,
    Bad,
}

impl Section {
    fn new(title: impl Into<String>, headers: &'static [&'static str], rows: Vec<Row>) -> Self {
        Self { title: title.into(), headers, rows, footer: None }
    }

    /// Keeps the first rows, and says how many more there are.
    fn limited(mut self, limit: usize, style: Style) -> Self {
        if !style.all && self.rows.len() > limit {
            let left_out = number(self.rows.len() - limit);
            self.footer = Some(format!("{left_out} more are not shown; --all lists them."));
            self.rows.truncate(limit);
        }
        self
    }
}

impl Row {
    fn new(tone: Tone, cells: impl IntoIterator<Item = String>) -> Self {
        Self { tone, cells: cells.into_iter().collect(), ..Self::default() }
    }

    /// A row that starts with a decision.
    fn decided(decision: Option<Decision>, cells: impl IntoIterator<Item = String>) -> Self {
        let tone = match decision {
            Some(Decision::Allow) => Tone::Good,
            Some(Decision::Review) => Tone::Caution,
            Some(Decision::Deny) => Tone::Bad,
            None => Tone::Plain,
        };
        Self::new(tone, [decision.map_or("-", Decision::name).to_owned()].into_iter().chain(cells))
    }

    fn detail(mut self, detail: impl Into<String>) -> Self {
        self.details.extend(Some(detail.into()).filter(|detail| !detail.is_empty()));
        self
    }
}

/// The sections that have something to say, most urgent first.
pub fn sections(audit: &Audit, style: Style) -> Vec<Section> {
    let mut sections = vec![
        coverage::failures(audit, style),
        violations::open(audit, style),
        violations::waived(audit, style),
        violations::existing(audit, style),
        changes::section(audit, style),
        findings::section(audit, style),
    ];
    sections.extend(packages::sections(&component::packages(audit), style));
    sections.extend([coverage::lockfiles(audit, style), coverage::skipped(audit, style)]);
    sections.retain(|section| !section.rows.is_empty());
    sections
}

pub const WAIVERS_HEADING: &str = "Waivers that would cover these, to paste into the policy";

/// The lines of one block of YAML, if it was asked for and there is something to waive.
pub fn waivers(audit: &Audit, style: Style) -> Vec<String> {
    let mut seen = foldhash::HashSet::default();
    let waivers =
        audit.violations.iter().filter(|_| style.waivers).filter_map(|it| it.waiver(audit));
    let waivers: Vec<_> = waivers.filter(|waiver| seen.insert(waiver.clone())).collect();
    let lines = waivers.iter().flat_map(|waiver| waiver.lines()).map(|line| format!("  {line}"));
    (!waivers.is_empty()).then(|| "waivers:".into()).into_iter().chain(lines).collect()
}

/// The lines that come just before the verdict.
pub fn remarks(audit: &Audit) -> Vec<String> {
    let releases = audit.inventory.packages.iter().enumerate();
    let releases = releases.map(|(at, package)| package.purl.as_deref().ok_or(at));
    let extent = format!(
        "Read {}: {}, {}.",
        counted(audit.files_read, "file"),
        counted(audit.inventory.findings.len(), "licence finding"),
        counted(releases.collect::<std::collections::HashSet<_>>().len(), "package"),
    );
    audit.notes.iter().cloned().chain(changes::remarks(audit)).chain([extent]).collect()
}

pub fn verdict_tone(audit: &Audit) -> Tone {
    if audit.verdict() == Verdict::Pass { Tone::Good } else { Tone::Bad }
}

/// The verdict, the counts behind it and the policy, in one line.
pub fn verdict(audit: &Audit) -> String {
    let word = match audit.verdict() {
        Verdict::Pass => "PASS",
        Verdict::Fail => "FAIL",
        Verdict::Incomplete => "INCOMPLETE",
    };
    let errors = audit.violations.iter().filter(|each| each.severity == Severity::Error).count();
    let mut counts =
        vec![counted(errors, "error"), counted(audit.violations.len() - errors, "warning")];
    let others = [
        (audit.failures.len(), "unread"),
        (audit.waived.len(), "waived"),
        (audit.existing.len(), "existing"),
    ];
    let others = others.into_iter().filter(|&(count, _)| count > 0);
    counts.extend(others.map(|(count, state)| format!("{} {state}", number(count))));
    format!("{word}: {} (policy: {})", counts.join(", "), audit.policy)
}
