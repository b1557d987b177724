//! What `--since` found to have changed.

use super::{Row, SHORT_LIST, Section, Tone};
use crate::policy::{Audit, PackageChange, Release};
use crate::report::Style;
use crate::report::text::counted;

pub fn section(audit: &Audit, style: Style) -> Section {
    let mut changes: Vec<_> = audit.changes.iter().flat_map(|changes| &changes.packages).collect();
    changes.sort_by_key(|change| (!change.license_changed, change.after.is_none()));
    let rows = changes.into_iter().map(row).collect();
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

fn row(change: &PackageChange) -> Row {
    let (tone, kind) = match (&change.before, &change.after) {
        (None, _) => (Tone::Plain, "added"),
        (_, None) => (Tone::Plain, "removed"),
        _ if change.license_changed => (Tone::Caution, "licence changed"),
        _ => (Tone::Plain, "updated"),
    };
    let both_sides = |field: fn(&Release) -> Option<String>| {
        let mut sides: Vec<_> = change.before.iter().chain(&change.after).map(field).collect();
        sides.dedup();
        let sides = sides.into_iter().map(|side| side.unwrap_or_else(|| "(not known)".into()));
        sides.collect::<Vec<_>>().join(" -> ")
    };
    let versions = both_sides(|release| release.version.clone());
    let licenses = both_sides(|release| release.license.as_ref().map(ToString::to_string));
    Row::new(tone, [kind.into(), change.name.clone(), versions, licenses])
}
