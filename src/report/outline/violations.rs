//! The violations, each with its place and its remedy, and those that were set aside.

use std::collections::BTreeSet;

use super::{Row, SHORT_LIST, Section, Tone, groups};
use crate::inventory::Package;
use crate::policy::{Audit, Violation, Waived};
use crate::report::Style;
use crate::report::text::{counted, number, place, remedy, sentence, sentences, some_of};
use crate::rule::{Rule, Severity};

/// Errors stop a build, so many of them are listed before any is folded.
const MOST_ERRORS_LISTED: usize = SHORT_LIST;
const MOST_WARNINGS_LISTED: usize = 12;
/// How many violations of a folded rule are still shown in full.
const EXAMPLES: usize = 2;
/// How many of a folded rule's licences get a line.
const MOST_LICENSES: usize = 5;
/// The characters that one line of a folded rule may take.
const LINE_ROOM: usize = 68;
const MOST_SET_ASIDE: usize = 10;

const HEADERS: &[&str] = &["Severity", "Rule", "Place"];

pub fn open(audit: &Audit, style: Style) -> Section {
    let mut rules = groups::by(&audit.violations, |each| (each.severity, each.rule));
    rules.sort_by_key(|&(key, _)| key);
    let count = |severity| {
        let listable = rules
            .iter()
            .filter(|((of, rule), _)| *of == severity && *rule != Rule::LicenseUnavailable);
        listable.map(|(_, members)| members.len()).sum::<usize>()
    };
    let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
    let (mut rows, mut folded) = (Vec::new(), 0);
    for ((severity, rule), members) in rules {
        let is_short = match severity {
            Severity::Error => errors <= MOST_ERRORS_LISTED,
            Severity::Warning => warnings <= MOST_WARNINGS_LISTED,
        };
        let full = |violation: &&Violation| row(violation);
        if rule == Rule::LicenseUnavailable && !style.waivers {
            let lockfiles = groups::by(members, |each| each.path.as_str());
            rows.extend(lockfiles.iter().map(|(_, members)| not_at_hand(audit, members)));
        } else if style.all || style.waivers || is_short || members.len() <= EXAMPLES + 1 {
            rows.extend(members.iter().map(full));
        } else {
            let (examples, rest) = examples(members);
            rows.extend(examples.iter().map(full));
            rows.push(fold(audit, &rest));
            folded += rest.len();
        }
    }
    say_each_remedy_once(&mut rows);
    let can_waive =
        !style.waivers && audit.violations.iter().any(|each| each.severity == Severity::Error);
    let hints = [
        (folded > 0)
            .then(|| format!("{} are folded; --all lists them.", counted(folded, "violation"))),
        can_waive.then(|| "--waivers shows the waiver for each.".into()),
    ];
    let footer = hints.into_iter().flatten().reduce(|first, second| format!("{first} {second}"));
    Section { footer, ..Section::new("Violations", HEADERS, rows) }
}

fn headline(violation: &Violation, last_cell: String) -> Row {
    let tone = if violation.severity == Severity::Error { Tone::Bad } else { Tone::Caution };
    let cells = [violation.severity.name().into(), violation.rule.name().into(), last_cell];
    Row { remedy: Some(sentence(remedy(violation))), ..Row::new(tone, cells) }
}

fn row(violation: &Violation) -> Row {
    let row = headline(violation, place(&violation.path, violation.line));
    Row { details: sentences(violation), ..row }
}

/// One row for the packages of a lockfile that are neither installed nor cached.
fn not_at_hand(audit: &Audit, members: &[&Violation]) -> Row {
    let package = |each: &Violation| Some(&audit.inventory.packages[each.package?]);
    // While an install is still to be run, that is the remedy to show.
    let installable =
        members.iter().find(|each| package(each).is_some_and(|it| !it.is_conditional));
    let first = installable.unwrap_or(&members[0]);
    if members.len() == 1 {
        return row(first);
    }
    let labels: Vec<_> =
        members.iter().filter_map(|each| package(each)).map(Package::label).collect();
    headline(first, first.path.clone()).detail(format!(
        "{} are not at hand, so their files were not checked: {}.",
        counted(members.len(), "package"),
        some_of(labels.iter(), 3),
    ))
}

/// Parts a few examples, of the most frequent licences, from the rest.
fn examples(members: Vec<&Violation>) -> (Vec<&Violation>, Vec<&Violation>) {
    let licenses = groups::by(members, |each| each.license.as_ref());
    let each_of_one = if licenses.len() < EXAMPLES { EXAMPLES } else { 1 };
    let (mut examples, mut rest) = (Vec::new(), Vec::new());
    for (_, members) in licenses {
        let (first, others) =
            members.split_at(each_of_one.min(EXAMPLES - examples.len()).min(members.len()));
        examples.extend(first);
        rest.extend(others);
    }
    (examples, rest)
}

/// One row for many violations of a rule, with a line for each of their main licences.
fn fold(audit: &Audit, members: &[&Violation]) -> Row {
    let first = members[0];
    let mut row = headline(first, format!("and {} more, mainly:", number(members.len())));
    if members.iter().any(|each| each.remedy != first.remedy) {
        row.remedy = Some(sentence(first.rule.remedy()));
    }
    let root =
        groups::common_folder(audit.inventory.findings.iter().map(|found| found.path.as_str()));
    let licenses = groups::by(members.iter().copied(), |each| each.license.as_ref());
    for (license, members) in licenses.iter().take(MOST_LICENSES) {
        let start = license
            .map_or_else(String::new, |license| format!("{} {license}: ", number(members.len())));
        let room = LINE_ROOM.saturating_sub(start.len());
        let packages: Option<Vec<_>> = members.iter().map(|each| each.package).collect();
        let paths: Vec<_> = members.iter().map(|each| each.path.as_str()).collect();
        let whereabouts = match packages {
            Some(packages) => groups::fitting(
                packages.iter().map(|&at| audit.inventory.packages[at].label()),
                room,
            ),
            None => groups::folders(&paths, root, room),
        };
        row.details.push(start + &whereabouts);
    }
    if let Some(rest) = licenses.get(MOST_LICENSES..).filter(|rest| !rest.is_empty()) {
        let count = number(rest.iter().map(|(_, members)| members.len()).sum());
        row.details.push(format!("{count} under {}", counted(rest.len(), "other licence")));
    }
    row
}

/// Of neighbours with the same remedy, the last keeps it.
fn say_each_remedy_once(rows: &mut [Row]) {
    for next in 1..rows.len() {
        if rows[next - 1].remedy == rows[next].remedy {
            rows[next - 1].remedy = None;
        }
    }
}

fn set_aside(audit: &Audit, state: &str, violation: &Violation) -> Row {
    let cells =
        [state.into(), violation.rule.name().into(), place(&violation.path, violation.line)];
    let package = violation.package.map(|at| audit.inventory.packages[at].label());
    let subject = package.into_iter().chain(violation.license.as_ref().map(ToString::to_string));
    Row::new(Tone::Plain, cells).detail(subject.collect::<Vec<_>>().join(", "))
}

pub fn waived(audit: &Audit, style: Style) -> Section {
    let reason = |waived: &Waived| format!("Reason: {}", waived.reason);
    let single =
        |waived: &Waived| set_aside(audit, "waived", &waived.violation).detail(reason(waived));
    let waivers = groups::by(&audit.waived, |each| (each.violation.rule, each.reason.as_str()));
    let rows = waivers.into_iter().flat_map(|((rule, _), members)| {
        if style.all || members.len() <= EXAMPLES + 1 {
            return members.into_iter().map(single).collect();
        }
        let subject = |each: &&Waived| match each.violation.package {
            Some(at) => audit.inventory.packages[at].label(),
            None => each.violation.path.clone(),
        };
        let cells = ["waived".into(), rule.name().into(), counted(members.len(), "place")];
        let subjects: BTreeSet<_> = members.iter().map(subject).collect();
        let subjects = some_of(subjects.into_iter(), EXAMPLES);
        vec![Row::new(Tone::Plain, cells).detail(subjects).detail(reason(members[0]))]
    });
    Section::new("Waived", &["State", "Rule", "Place"], rows.collect())
        .limited(MOST_SET_ASIDE, style)
}

pub fn existing(audit: &Audit, style: Style) -> Section {
    const TITLE: &str = "Existing violations, which do not fail this audit";
    if style.all || audit.existing.len() <= MOST_SET_ASIDE {
        let rows = audit.existing.iter().map(|violation| set_aside(audit, "existing", violation));
        return Section::new(TITLE, &["State", "Rule", "Place"], rows.collect());
    }
    let rows = groups::by(&audit.existing, |each| each.rule).into_iter().map(|(rule, members)| {
        let paths: Vec<_> = members.iter().map(|each| each.path.as_str()).collect();
        let folders = groups::folders(&paths, "", LINE_ROOM / 2);
        Row::new(Tone::Plain, [rule.name().into(), number(paths.len()), folders])
    });
    Section::new(TITLE, &["Rule", "Count", "Mostly in"], rows.collect())
}
