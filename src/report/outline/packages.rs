//! The packages: each one, or grouped by licence.

use super::{Row, SHORT_LIST, Section, groups};
use crate::inventory::Scope;
use crate::report::Style;
use crate::report::component::{Component, Origin};
use crate::report::text::{number, place, some_of};

/// The characters that a group's examples may take.
const EXAMPLES_ROOM: usize = 26;

pub fn section(packages: &[Component], style: Style) -> Section {
    if style.all || packages.len() <= SHORT_LIST {
        let headers = &["Decision", "Package", "Licence", "Scope", "Integrity", "Place"];
        return Section::new("Packages", headers, packages.iter().map(row).collect());
    }
    let mut licenses = groups::by(packages, |package| (decision(package), license(package)));
    let rest = groups::keep_notable(&mut licenses, "package");
    let rows = licenses.into_iter().map(|((decision, license), mut members)| {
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

fn decision(package: &Component) -> Option<crate::policy::Decision> {
    package.ruling.map(|ruling| ruling.decision)
}

/// The licence, or why there is none.
fn license(package: &Component) -> String {
    match (&package.license, package.origin()) {
        (Some(license), _) => license.to_string(),
        (None, Origin::Workspace) => "(own code)".into(),
        (None, Origin::Fragment) => "(not known)".into(),
        (None, _) if package.packages().any(|entry| entry.at_hand) => "(none stated)".into(),
        (None, _) => "(not at hand)".into(),
    }
}

fn row(package: &Component) -> Row {
    let places: Vec<_> = package.places().map(|(path, line)| place(path, line)).collect();
    let cells = [
        package.label(),
        license(package),
        package.scope().name().into(),
        package.integrity().map_or("", |status| status.name()).into(),
        some_of(places.iter(), 2),
    ];
    let mut facts = Vec::new();
    if package.origin() == Origin::Fragment {
        facts.push(fragment(package));
    }
    let declared =
        package.declared_license().filter(|&declared| Some(declared) != package.license.as_ref());
    facts.extend(declared.map(|declared| format!("declares {declared}")));
    let chosen = package.ruling.and_then(|ruling| ruling.chosen.as_ref());
    facts.extend(chosen.map(|chosen| format!("chose {chosen}")));
    Row::decided(decision(package), cells).detail(facts.join("; "))
}

fn fragment(package: &Component) -> String {
    let hashes = package.packages().flat_map(|entry| &entry.hashes);
    let strongest = hashes.filter_map(|hash| Some(hash.digest.as_ref().ok()?.algorithm)).max();
    match strongest {
        Some(algorithm) => format!("lock fragment with a well-formed {}", algorithm.name()),
        None => "lock fragment".into(),
    }
}
