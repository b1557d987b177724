//! How much was checked: lockfile coverage, and what was skipped or could not be read.

use std::collections::{HashMap, HashSet};

use super::{Row, SHORT_LIST, Section, Tone, groups};
use crate::inventory::Integrity;
use crate::policy::Audit;
use crate::report::Style;
use crate::report::text::{counted, number};
use crate::rule::Rule;
use crate::store::SkipReason;

/// The characters that the skipped paths of one reason may take.
const SKIPPED_ROOM: usize = 54;
const MOST_SKIPPED_LISTED: usize = 8;

pub fn failures(audit: &Audit, style: Style) -> Section {
    let rows = audit.failures.iter().map(|failure| {
        Row::new(Tone::Bad, ["unread".into(), failure.path.to_string()]).detail(&failure.message)
    });
    Section::new("Not audited", &["State", "Path"], rows.collect()).limited(SHORT_LIST, style)
}

pub fn lockfiles(audit: &Audit, style: Style) -> Section {
    let mut absent: HashMap<(&str, bool), usize> = HashMap::new();
    for package in &audit.inventory.packages {
        if !package.at_hand && !package.first_party {
            *absent.entry((&package.path, package.is_conditional)).or_default() += 1;
        }
    }
    let unavailable = audit.violations.iter().filter(|each| each.rule == Rule::LicenseUnavailable);
    let already_told: HashSet<_> = unavailable.map(|each| each.path.as_str()).collect();
    let rows = audit.inventory.lockfiles.iter().map(|lockfile| {
        let counts = [lockfile.packages, lockfile.licensed, lockfile.verified].map(number);
        let row = Row::new(Tone::Plain, counts.into_iter().chain([lockfile.path.to_string()]));
        let path = lockfile.path.as_str();
        let Some(command) = &lockfile.fetch_command else { return row };
        let count = |is_conditional| absent.get(&(path, is_conditional)).copied().unwrap_or(0);
        let packages = counted(count(false) + count(true), "package");
        match (count(false), count(true)) {
            (0, 0) => row,
            _ if already_told.contains(path) => row,
            (0, _) => row.detail(format!(
                "{packages} not at hand, which only some systems install; run `licit fetch`"
            )),
            _ => row.detail(format!("{packages} not at hand; fetch with `{command}`")),
        }
    });
    let headers = &["Packages", "Licensed", "Verified", "Lockfile"];
    let mut section = Section::new("Coverage", headers, rows.collect()).limited(SHORT_LIST, style);
    let remarks = section.footer.take().into_iter().chain(unverified(audit));
    Section { footer: remarks.reduce(|first, second| format!("{first} {second}")), ..section }
}

/// Why the lockfiles have fewer verified packages than packages.
fn unverified(audit: &Audit) -> Option<String> {
    let locked = audit.inventory.packages.iter().filter(|each| each.is_locked());
    let causes = locked.filter_map(|package| match package.integrity {
        Integrity::Verified => None,
        Integrity::Recorded => Some("with no archive at hand to hash"),
        Integrity::Exempt if package.first_party => Some("of the project's own"),
        Integrity::Exempt => Some("with no hash to check"),
        _ => Some("with a bad or missing hash"),
    });
    let counts = groups::by(causes, |cause| *cause).into_iter();
    let counts: Vec<_> =
        counts.map(|(cause, all)| format!("{} {cause}", number(all.len()))).collect();
    (!counts.is_empty()).then(|| format!("Not verified: {}.", counts.join(", ")))
}

pub fn skipped(audit: &Audit, style: Style) -> Section {
    if style.all || audit.skipped.len() <= MOST_SKIPPED_LISTED {
        let rows = audit.skipped.iter().map(|skipped| {
            let row =
                Row::new(Tone::Plain, [skipped.reason.name().into(), skipped.path.to_string()]);
            match &skipped.reason {
                SkipReason::UnreadArchive(cause) => row.detail(cause),
                _ => row,
            }
        });
        return Section::new("Skipped", &["Reason", "Path"], rows.collect());
    }
    let reasons = groups::by(&audit.skipped, |skipped| skipped.reason.name());
    let rows = reasons.into_iter().map(|(reason, members)| {
        let paths: Vec<_> = members.iter().map(|skipped| skipped.path.as_str()).collect();
        let folders = groups::folders(&paths, "", SKIPPED_ROOM);
        Row::new(Tone::Plain, [reason.into(), number(paths.len()), folders])
    });
    let footer = Some("--all lists every path.".into());
    Section { footer, ..Section::new("Skipped", &["Reason", "Count", "Mostly in"], rows.collect()) }
}
