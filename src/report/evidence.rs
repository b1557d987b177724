//! The evidence for a file or a package, as `licit explain` prints it.

mod copy;

use std::io::{self, Write};

use super::text::{
    caveats, clipped, counted, number, printable, remedy, sentence, some_of, span, without_secrets,
};
use crate::db::expr::Expr;
use crate::db::ids;
use crate::detect::{Comparison, Contender, DiffPiece, Finding, Kind};
use crate::policy::{Audit, Ruling, Violation};
use crate::trace::Excerpts;

const WIDTH: usize = 80;
/// Of a longer finding, only the first and the last lines are shown.
const MOST_LINES: usize = 40;
const LONGEST_QUOTE: usize = 220;
const LONGEST_LINE: usize = 300;
/// Unchanged words that are shown on each side of a change.
const CONTEXT: usize = 8;

const BOLD: &str = "\x1b[1m";
const GREEN: &str = "\x1b[32m";
const RED: &str = "\x1b[31m";

struct Page<'a> {
    out: &'a mut dyn Write,
    color: bool,
    excerpts: Excerpts<'a>,
}

/// `audit` is of the one file. With `line`, only the findings that cover that line are shown.
pub fn write(audit: &Audit, line: Option<u32>, color: bool, out: &mut dyn Write) -> io::Result<()> {
    let mut page = Page { out, color, excerpts: Excerpts::new(&audit.store) };
    let findings = &audit.inventory.findings;
    let covers = |&at: &usize| {
        let found = &findings[at].finding;
        line.is_none_or(|line| (found.start_line..=found.end_line).contains(&line))
    };
    let mut shown: Vec<_> = (0..findings.len()).filter(covers).collect();
    if let Some(line) = line.filter(|_| shown.is_empty() && !findings.is_empty()) {
        writeln!(page.out, "No finding covers line {line}. This is the nearest.\n")?;
        let distance =
            |found: &Finding| found.start_line.abs_diff(line).min(found.end_line.abs_diff(line));
        shown.extend((0..findings.len()).min_by_key(|&at| distance(&findings[at].finding)));
    }
    for (count, &at) in shown.iter().enumerate() {
        if count > 0 {
            writeln!(page.out)?;
        }
        page.finding(audit, at)?;
    }
    for skipped in &audit.skipped {
        writeln!(
            page.out,
            "{} was not read: {}.",
            printable(&skipped.path),
            skipped.reason.name()
        )?;
    }
    if findings.is_empty() && audit.files_read > 0 {
        writeln!(page.out, "No licence, notice or terms were found in this file.")?;
    }
    Ok(())
}

/// All that is known of one package, as `licit explain PACKAGE` prints it.
pub fn write_package(audit: &Audit, at: usize, color: bool, out: &mut dyn Write) -> io::Result<()> {
    let (mut page, package) =
        (Page { out, color, excerpts: Excerpts::new(&audit.store) }, &audit.inventory.packages[at]);
    let spelt = |license: Option<&Expr>| license.map_or("not known".into(), ToString::to_string);
    let title = format!(
        "{}: {}",
        package.purl.clone().unwrap_or_else(|| package.label()),
        spelt(package.license.as_ref())
    );
    writeln!(page.out, "{}", page.paint(BOLD, &printable(&title)))?;
    let chain = audit.inventory.chain(at);
    let facts = [
        ("Listed in", Some(format!("{}:{}", package.path, package.line))),
        ("Scope", Some(package.scope.name().into())),
        ("Brought in by", (chain.len() > 1).then(|| chain.join(" > "))),
        ("Declared licence", package.declared_license.as_ref().map(ToString::to_string)),
        ("Source", package.source.clone()),
        ("Integrity", Some(package.integrity.name().into())),
        ("Files", (!package.at_hand).then(|| "not at hand, so not read".into())),
    ];
    facts
        .into_iter()
        .filter_map(|(name, value)| Some(format!("{name}: {}", value?)))
        .try_for_each(|it| page.say(it))?;
    for found in &package.evidence {
        let finding = &found.finding;
        let place = span(&found.path, finding);
        page.heading(&printable(&format!(
            "{place}: {} ({})",
            finding.license,
            finding.kind.name()
        )))?;
        let words =
            without_secrets(&finding.excerpt).split_whitespace().collect::<Vec<_>>().join(" ");
        page.say(format!("\"{}\"", clipped(&words, LONGEST_QUOTE)))?;
        let remarks = found.standing.remark().into_iter().chain(caveats(finding));
        remarks.map(|remark| format!("- {remark}")).try_for_each(|it| page.say(it))?;
    }
    let ruling = audit.package_rulings[at].as_ref();
    page.heading(&format!("Decision: {}", ruling.map_or("none", |it| it.decision.name())))?;
    ruling.iter().try_for_each(|ruling| page.ruling(ruling))?;
    page.violations(audit, |violation| violation.package == Some(at))
}

impl Page<'_> {
    fn paint(&self, style: &str, text: &str) -> String {
        if self.color && !style.is_empty() { format!("{style}{text}\x1b[0m") } else { text.into() }
    }

    fn heading(&mut self, heading: &str) -> io::Result<()> {
        writeln!(self.out, "\n{}", self.paint(BOLD, heading))
    }

    /// Indents and wraps runs of words, each run in its style.
    fn paragraph(&mut self, runs: &[(&str, String)]) -> io::Result<()> {
        let runs: Vec<_> = runs.iter().map(|(style, run)| (style, printable(run))).collect();
        let words = runs
            .iter()
            .flat_map(|(style, run)| run.split_whitespace().map(|it| self.paint(style, it)));
        let layout = textwrap::Options::new(WIDTH)
            .initial_indent("  ")
            .subsequent_indent("  ")
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        let paragraph = textwrap::fill(&words.collect::<Vec<_>>().join(" "), layout);
        writeln!(self.out, "{paragraph}")
    }

    fn say(&mut self, words: impl Into<String>) -> io::Result<()> {
        self.paragraph(&[("", words.into())])
    }

    fn finding(&mut self, audit: &Audit, at: usize) -> io::Result<()> {
        let located = &audit.inventory.findings[at];
        let finding = &located.finding;
        let title = format!(
            "{}: {} ({})",
            span(&located.path, finding),
            finding.license,
            finding.kind.name()
        );
        writeln!(self.out, "{}", self.paint(BOLD, &printable(&title)))?;
        if let Some(component) = &finding.component {
            self.say(format!("Component: {component}"))?;
        }
        if !finding.holders.is_empty() {
            self.say(format!("Holders: {}", finding.holders.join("; ")))?;
        }
        if let Some((copied, sides)) = finding.copied.as_ref().zip(self.excerpts.of(located)) {
            self.copy(copied, &sides)?;
            return self.decision(audit, at);
        }
        self.lines(finding)?;
        let comparison = audit.comparisons.get(finding);
        self.differences(finding, comparison)?;
        self.reasons(finding, comparison)?;
        self.decision(audit, at)
    }

    fn lines(&mut self, finding: &Finding) -> io::Result<()> {
        self.heading("Matched lines")?;
        let (count, digits) = (finding.excerpt.lines().count(), finding.end_line.to_string().len());
        let folded = if count > MOST_LINES { MOST_LINES / 4..count - MOST_LINES / 4 } else { 0..0 };
        for (at, line) in without_secrets(&finding.excerpt).lines().enumerate() {
            if !folded.contains(&at) {
                let (number, line) =
                    (finding.start_line as usize + at, clipped(line, LONGEST_LINE));
                writeln!(
                    self.out,
                    "{}",
                    format!("  {number:>digits$} | {}", printable(&line)).trim_end()
                )?;
            } else if at == folded.start {
                writeln!(
                    self.out,
                    "  {:digits$} | ... {}",
                    "",
                    counted(folded.len(), "more line")
                )?;
            }
        }
        Ok(())
    }

    fn differences(&mut self, finding: &Finding, comparison: &Comparison) -> io::Result<()> {
        let pieces = &comparison.diff;
        if pieces.iter().any(|piece| !matches!(piece, DiffPiece::Same(_))) {
            self.heading("Against the reference: {+added+}, [-removed-]")?;
            let mut runs = Vec::new();
            for group in
                pieces.chunk_by(|a, b| matches!((a, b), (DiffPiece::Same(_), DiffPiece::Same(_))))
            {
                runs.push(match &group[0] {
                    DiffPiece::Added(words) => (GREEN, format!("{{+{words}+}}")),
                    DiffPiece::Removed(words) => (RED, format!("[-{words}-]")),
                    DiffPiece::Same(_) => ("", abridged(group)),
                });
            }
            runs.iter_mut().for_each(|(_, words)| *words = without_secrets(words));
            self.paragraph(&runs)?;
            if !finding.is_modified() {
                self.say("None of these differences restricts anything.")?;
            }
        } else if !pieces.is_empty() {
            self.heading("Against the reference")?;
            self.say("The words are the same.")?;
        }
        for (heading, changes) in [
            ("Altered terms", &finding.alterations),
            ("Other changes to read", &finding.rewordings),
        ] {
            if !changes.is_empty() {
                self.heading(heading)?;
            }
            for change in changes {
                self.say(format!("Line {} {change} (rule: {})", change.line, change.rule))?;
            }
        }
        Ok(())
    }

    fn reasons(&mut self, finding: &Finding, comparison: &Comparison) -> io::Result<()> {
        self.heading("Why this licence")?;
        let contenders = &comparison.contenders;
        let (Some(winner), Some(score), Some(coverage)) =
            (contenders.first(), finding.score, finding.coverage)
        else {
            self.say(basis(finding))?;
            if let Some(rule) = finding.rule {
                self.say(format!("(rule: {})", rule.name))?;
            }
            return self.doubt(finding);
        };
        let form = if winner.is_header { "standard header" } else { "text" };
        let (id, share) = (winner.id, (coverage * 100.0).floor());
        self.say(format!("The {form} of {id} fits best. {share}% of it is there, and askalono scores that part {score:.2}."))?;
        if !finding.license.names(id) {
            self.say(format!(
                "The name that the file gives with these words makes it {}.",
                finding.license
            ))?;
        }
        let width = contenders
            .iter()
            .map(|contender| contender.id.len())
            .fold("Reference".len(), usize::max);
        writeln!(
            self.out,
            "\n  {:width$}  Same words  Different  Missing at the ends",
            "Reference"
        )?;
        for Contender { id, same, different, missing, .. } in contenders {
            let [same, different, missing] =
                [same, different, missing].map(|&words| number(words as usize));
            writeln!(self.out, "  {id:width$}  {same:>10}  {different:>9}  {missing:>19}")?;
        }
        self.doubt(finding)
    }

    fn doubt(&mut self, finding: &Finding) -> io::Result<()> {
        if finding.alternatives.is_empty() {
            return Ok(());
        }
        let others = some_of(finding.alternatives.iter(), 12);
        writeln!(self.out)?;
        self.say(format!("The same words also fit {others}. The one most often met is named."))
    }

    fn decision(&mut self, audit: &Audit, at: usize) -> io::Result<()> {
        let ruling = &audit.finding_rulings[at];
        self.heading(&format!("Decision: {}", ruling.decision.name()))?;
        let located = &audit.inventory.findings[at];
        if let Some(remark) = located.standing.remark() {
            self.say(format!("It is {remark}."))?;
        }
        match &located.choice {
            Some(choice @ Expr::Or(_)) => {
                self.say(format!("It is one side of the declared choice {choice}."))?;
            }
            Some(meant) => self.say(format!("Other statements in the package make it {meant}."))?,
            None => {}
        }
        self.ruling(ruling)?;
        self.violations(audit, |violation| violation.finding == Some(at))
    }

    fn ruling(&mut self, ruling: &Ruling) -> io::Result<()> {
        if let Some(chosen) = &ruling.chosen {
            self.say(format!("Chosen: {chosen}."))?;
        }
        self.say(sentence(&format!("Decided by: {}", ruling.because)))
    }

    fn violations(&mut self, audit: &Audit, is_its: impl Fn(&Violation) -> bool) -> io::Result<()> {
        for violation in audit.violations.iter().filter(|violation| is_its(violation)) {
            let (severity, rule) = (violation.severity.name(), violation.rule.name());
            self.say(format!("Raises {rule} ({severity}). {}", remedy(violation)))?;
        }
        for waived in audit.waived.iter().filter(|waived| is_its(&waived.violation)) {
            self.say(format!("{} is waived: {}", waived.violation.rule.name(), waived.reason))?;
        }
        Ok(())
    }
}

/// The ends of a run of unchanged words.
fn abridged(same: &[DiffPiece]) -> String {
    let words: Vec<_> = same.iter().flat_map(|piece| piece.words().split(' ')).collect();
    if words.len() <= 3 * CONTEXT {
        return words.join(" ");
    }
    format!("{} ... {}", words[..CONTEXT].join(" "), words[words.len() - CONTEXT..].join(" "))
}

fn basis(finding: &Finding) -> &'static str {
    let is_unlisted = finding.license.terms().iter().all(|term| {
        term.id.starts_with("LicenseRef-licit-") && ids::unlisted_name(&term.id).is_none()
    });
    match finding.kind {
        _ if is_unlisted => "These words state terms, and no listed licence fits them.",
        Kind::Tag => "An SPDX tag states it.",
        Kind::Manifest => "The manifest's licence field states it.",
        _ => "A notice applies it by its name or address. There is no text to compare.",
    }
}
