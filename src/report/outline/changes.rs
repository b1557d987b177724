//! What `--since` found to have changed.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::{Row, SHORT_LIST, Section, Tone};
use crate::policy::{Audit, PackageChange, Release};
use crate::report::Style;
use crate::report::text::counted;

pub fn section(audit: &Audit, style: Style) -> Section {
    let mut changes: Vec<_> = audit.changes.iter().flat_map(|changes| &changes.packages).collect();
    let packages = audit.violations.iter().filter_map(|violation| violation.package);
    let in_violation: HashSet<_> =
        packages.filter_map(|at| audit.inventory.packages[at].name.as_ref()).collect();
    changes.sort_by_key(|change| {
        (!change.license_changed, !in_violation.contains(&change.name), change.after.is_none())
    });
    let rows = changes
        .into_iter()
        .map(|change| {
            Row::new(
                if change.license_changed { Tone::Caution } else { Tone::Plain },
                cells(change),
            )
        })
        .collect();
    Section::new("Changed packages", &["Change", "Package", "Version", "Licence"], rows)
        .limited(SHORT_LIST, style)
}

pub fn remarks(audit: &Audit) -> Vec<String> {
    let Some(changes) = &audit.changes else { return Vec::new() };
    let packages = counted(changes.packages.len(), "package");
    let mut remarks = vec![format!("Compared with {}: {packages} changed.", changes.since)];
    if changes.policy_changed {
        remarks.push("This change edits the policy itself: review that edit.".into());
    }
    remarks
}

/// The kind of change, the package, its versions and its licences.
pub fn cells(change: &PackageChange) -> [String; 4] {
    let kind = match (&change.before, &change.after) {
        (None, _) => "added",
        (_, None) => "removed",
        _ if change.license_changed => "licence changed",
        (Some(before), Some(after)) => match numbers(before).cmp(&numbers(after)) {
            Ordering::Less => "upgraded",
            Ordering::Equal => "changed",
            Ordering::Greater => "downgraded",
        },
    };
    let both_sides = |field: fn(&Release) -> Option<String>| {
        let mut sides: Vec<_> = change.before.iter().chain(&change.after).map(field).collect();
        sides.dedup();
        let sides = sides.into_iter().map(|side| side.unwrap_or_else(|| "(not known)".into()));
        sides.collect::<Vec<_>>().join(" -> ")
    };
    let versions = both_sides(|release| release.version.clone());
    let licenses = both_sides(|release| release.license.as_ref().map(ToString::to_string));
    [kind.into(), change.name.clone(), versions, licenses]
}

/// The numbers that a version starts with. Ecosystems disagree on how to order what follows them.
fn numbers(release: &Release) -> Vec<u64> {
    let version = release.version.as_deref().unwrap_or_default().trim_start_matches('v');
    let end =
        version.find(|each: char| !each.is_ascii_digit() && each != '.').unwrap_or(version.len());
    version[..end].split('.').map_while(|number| number.parse().ok()).collect()
}
