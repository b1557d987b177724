//! How much was checked: lockfile coverage, and what was skipped or could not be read.

use std::collections::{HashMap, HashSet};

use super::{Row, SHORT_LIST, Section, Tone, groups};
use crate::policy::Audit;
use crate::report::Style;
use crate::report::text::{counted, number};
use crate::rule::Rule;
use crate::walk::SkipReason;

/// The characters that the skipped paths of one reason may take.
const SKIPPED_ROOM: usize = 54;
const MOST_SKIPPED_LISTED: usize = 8;

pub fn failures(audit: &Audit, style: Style) -> Section {
    let rows = audit.failures.iter().map(|failure| {
        Row::new(Tone::Bad, ["unread".into(), failure.path.clone()]).detail(&failure.message)
    });
    Section::new("Not audited", &["State", "Path"], rows.collect()).limited(SHORT_LIST, style)
}

pub fn lockfiles(audit: &Audit, style: Style) -> Section {
    let mut absent: HashMap<&str, usize> = HashMap::new();
    for package in &audit.inventory.packages {
        if !package.at_hand && !package.first_party {
            *absent.entry(&package.path).or_default() += 1;
        }
    }
    let unavailable = audit.violations.iter().filter(|each| each.rule == Rule::LicenseUnavailable);
    let already_told: HashSet<_> = unavailable.map(|each| each.path.as_str()).collect();
    let rows = audit.inventory.lockfiles.iter().map(|lockfile| {
        let counts = [lockfile.packages, lockfile.licensed, lockfile.verified].map(number);
        let row = Row::new(Tone::Plain, counts.into_iter().chain([lockfile.path.clone()]));
        let (path, command) = (lockfile.path.as_str(), lockfile.fetch_command);
        match absent.get(path).filter(|_| !command.is_empty() && !already_told.contains(path)) {
            Some(&count) => row.detail(format!(
                "{} not at hand; fetch with `{command}`",
                counted(count, "package")
            )),
            None => row,
        }
    });
    Section::new("Coverage", &["Packages", "Licensed", "Verified", "Lockfile"], rows.collect())
        .limited(SHORT_LIST, style)
}

pub fn skipped(audit: &Audit, style: Style) -> Section {
    if style.all || audit.skipped.len() <= MOST_SKIPPED_LISTED {
        let rows = audit.skipped.iter().map(|skipped| {
            let row = Row::new(Tone::Plain, [skipped.reason.name().into(), skipped.path.clone()]);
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
