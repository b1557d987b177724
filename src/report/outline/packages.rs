//! The packages: each one, or grouped by licence.

use std::cmp::Reverse;

use super::{Row, SHORT_LIST, Section, groups};
use crate::db::expr::Expr;
use crate::inventory::{Integrity, Package};
use crate::policy::Decision;
use crate::report::Style;
use crate::report::component::{self, Component, ComponentKind};
use crate::report::text::{number, place, some_of};
use crate::scope::Scope;

/// The characters that a group's examples may take.
const EXAMPLES_ROOM: usize = 26;
/// The most licences that a group's name joins with AND.
const MOST_PARTS: usize = 3;

pub fn sections(packages: &[Component], style: Style) -> Vec<Section> {
    let (fragments, locked): (Vec<_>, Vec<_>) =
        packages.iter().partition(|package| package.kind() == ComponentKind::Fragment);
    let (vendored, locked): (Vec<_>, Vec<_>) =
        locked.into_iter().partition(|it| it.packages().all(Package::is_vendored));
    let mut sections = if style.all || locked.len() <= SHORT_LIST {
        listed(locked)
    } else {
        vec![grouped(locked)]
    };
    let (headers, rows) =
        (&["Decision", "Component", "Licence", "Place"], vendored.into_iter().map(vendored_row));
    sections.push(
        Section::new("Vendored components", headers, rows.collect()).limited(SHORT_LIST, style),
    );
    let (headers, rows) =
        (&["Decision", "Package", "Integrity", "Place"], fragments.into_iter().map(fragment));
    sections
        .push(Section::new("Lock fragments", headers, rows.collect()).limited(SHORT_LIST, style));
    sections
}

/// A section for each lockfile. A package that several list stands under the first.
fn listed(packages: Vec<&Component>) -> Vec<Section> {
    let mut lockfiles =
        groups::by(packages, |package| package.places().next().map(|(path, _)| path));
    lockfiles.sort_by_key(|&(path, _)| path);
    let headers = &["Decision", "Package", "Licence", "Scope", "Integrity"];
    let sections = lockfiles.into_iter().map(|(path, members)| {
        let title = format!("Packages in {}", path.unwrap_or_default());
        Section::new(title, headers, members.into_iter().map(row).collect())
    });
    sections.collect()
}

fn grouped(packages: Vec<&Component>) -> Section {
    let mut licenses = groups::by(packages, |package| {
        (
            decision(package),
            package.license.as_ref().map(groups::ordered).ok_or_else(|| license(package)),
        )
    });
    let rest = groups::keep_notable(&mut licenses, "package");
    let rows = licenses.into_iter().map(|((decision, _), mut members)| {
        let license = match &members[0].license {
            Some(Expr::And(parts)) if parts.len() > MOST_PARTS => abridged(parts),
            _ => license(members[0]),
        };
        let dev = members.iter().filter(|package| package.scope() == Scope::Dev).count();
        members.sort_by_key(|package| !package.packages().any(|entry| entry.direct));
        let names =
            members.iter().map(|package| package.name.map_or_else(|| package.label(), Into::into));
        let examples = groups::fitting(names, EXAMPLES_ROOM);
        Row::decided(decision, [license, number(members.len()), number(dev), examples])
    });
    let headers = &["Decision", "Licence", "Count", "Dev", "Such as"];
    let footer = rest.map_or_else(String::new, |rest| rest + " ") + "--all lists every package.";
    Section { footer: Some(footer), ..Section::new("Packages", headers, rows.collect()) }
}

/// The declared licence, which comes first, and the strictest of the others.
fn abridged(parts: &[Expr]) -> String {
    let mut parts = parts.to_vec();
    parts[1..].sort_by_key(|part| Reverse(component::strictest_category(part)));
    let rest = parts.split_off(MOST_PARTS - 1);
    format!("{} and {} more", Expr::And(parts), rest.len())
}

fn decision(package: &Component) -> Option<Decision> {
    package.ruling.map(|ruling| ruling.decision)
}

/// The licence, or why there is none.
fn license(package: &Component) -> String {
    match (&package.license, package.kind()) {
        (Some(license), _) => license.to_string(),
        (None, ComponentKind::Workspace) => "(own code)".into(),
        (None, _) if package.packages().all(|entry| entry.is_locked() && !entry.at_hand) => {
            "(not at hand)".into()
        }
        (None, _) => "(none stated)".into(),
    }
}

fn integrity(package: &Component) -> &'static str {
    package.integrity().map_or("", Integrity::name)
}

fn row(package: &Component) -> Row {
    let cells = [
        package.label(),
        license(package),
        package.scope().name().into(),
        integrity(package).into(),
    ];
    let declared =
        package.declared_license().filter(|&declared| Some(declared) != package.license.as_ref());
    let chosen = package.ruling.and_then(|ruling| ruling.chosen.as_ref());
    let facts = [
        package.is_modified().then(|| "modified terms".into()),
        declared.map(|declared| format!("declares {declared}")),
        chosen.map(|chosen| format!("chose {chosen}")),
        other_places(package),
    ];
    Row::decided(decision(package), cells)
        .detail(facts.into_iter().flatten().collect::<Vec<_>>().join("; "))
}

fn vendored_row(package: &Component) -> Row {
    let place = package.places().next().map(|(path, _)| path.into());
    let is_guessed = package.packages().all(|it| it.is_name_guessed);
    Row::decided(decision(package), [package.label(), license(package), place.unwrap_or_default()])
        .detail(if is_guessed { "the name is a guess from its place" } else { "" })
}

fn fragment(package: &Component) -> Row {
    let hashes = package.packages().flat_map(|entry| &entry.hashes);
    let strongest = hashes.filter_map(|hash| Some(hash.digest.as_ref().ok()?.algorithm)).max();
    let status = match (package.integrity(), strongest) {
        (Some(Integrity::Recorded | Integrity::Verified), Some(algorithm)) => {
            format!("{} {}", algorithm.name(), integrity(package))
        }
        _ => integrity(package).into(),
    };
    let first_place = package.places().next().map(|(path, line)| place(path, line));
    Row::decided(decision(package), [package.label(), status, first_place.unwrap_or_default()])
        .detail(package.license.as_ref().map(ToString::to_string).unwrap_or_default())
        .detail(other_places(package).unwrap_or_default())
}

fn other_places(package: &Component) -> Option<String> {
    let others: Vec<_> = package.places().skip(1).map(|(path, line)| place(path, line)).collect();
    (!others.is_empty()).then(|| format!("also at {}", some_of(others.iter(), 2)))
}
