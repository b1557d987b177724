//! The licence findings: each one, or grouped by licence and folder.

use super::{Row, SHORT_LIST, Section, groups};
use crate::db::expr::Expr;
use crate::inventory::Located;
use crate::policy::{Audit, Ruling};
use crate::report::text::{caveats, counted, number, some_of, span};
use crate::report::{Style, component};

/// The characters that a group's folders may take.
const FOLDERS_ROOM: usize = 29;
/// In a large audit, the project's own findings are listed only if they are this few.
const MOST_OWN_LISTED: usize = 10;

pub fn section(audit: &Audit, style: Style) -> Section {
    let findings = &audit.inventory.findings;
    if style.all || findings.len() <= SHORT_LIST {
        return listed(findings.iter().zip(&audit.finding_rulings));
    }
    let own: Vec<_> = component::own_findings(audit).collect();
    let in_packages = findings.len() - own.len();
    let mut section = if own.len() <= MOST_OWN_LISTED { listed(own) } else { grouped(own) };
    let elsewhere = (in_packages > 0)
        .then(|| format!("Packages hold {}.", counted(in_packages, "more finding")));
    let remarks = section.footer.take().into_iter().chain(elsewhere);
    let remarks = remarks.chain(["--all lists every finding.".into()]);
    section.footer = Some(remarks.collect::<Vec<_>>().join(" "));
    section
}

fn listed<'a>(findings: impl IntoIterator<Item = (&'a Located, &'a Ruling)>) -> Section {
    let rows = findings.into_iter().map(|(located, ruling)| row(located, ruling));
    Section::new("Licences", &["Decision", "Licence", "Kind", "Place"], rows.collect())
}

fn row(located: &Located, ruling: &Ruling) -> Row {
    let finding = &located.finding;
    let mut facts = caveats(finding);
    facts.extend(located.standing.remark());
    facts.extend(located.choice.as_ref().map(|choice| match choice {
        Expr::Or(_) => format!("one side of {choice}"),
        _ => format!("judged as {choice}"),
    }));
    facts.extend(ruling.chosen.as_ref().map(|chosen| format!("chose {chosen}")));
    let link = if finding.copied.is_some() { "from" } else { "for" };
    let mut owners =
        Vec::from_iter(finding.component.as_ref().map(|name| format!("{link} {name}")));
    if !finding.holders.is_empty() {
        owners.push(format!("(c) {}", some_of(finding.holders.iter(), 3)));
    }
    let cells =
        [finding.license.to_string(), finding.kind.name().into(), span(&located.path, finding)];
    Row::decided(Some(ruling.decision), cells).detail(owners.join(", ")).detail(facts.join("; "))
}

fn grouped(findings: Vec<(&Located, &Ruling)>) -> Section {
    let root = groups::common_folder(findings.iter().map(|(located, _)| located.path.as_str()));
    let mut licenses = groups::by(findings, |(located, ruling)| {
        (Some(ruling.decision), groups::ordered(&located.finding.license))
    });
    let footer = groups::keep_notable(&mut licenses, "finding");
    let rows = licenses.into_iter().map(|((decision, _), members)| {
        let license = &members[0].0.finding.license;
        let mut files: Vec<_> = members.iter().map(|(located, _)| located.path.as_str()).collect();
        files.dedup();
        let folders = groups::folders(&files, root, FOLDERS_ROOM);
        Row::decided(decision, [license.to_string(), number(files.len()), folders])
    });
    let title = if root.is_empty() { "Licences".into() } else { format!("Licences in {root}") };
    Section {
        footer,
        ..Section::new(title, &["Decision", "Licence", "Files", "Mostly in"], rows.collect())
    }
}
