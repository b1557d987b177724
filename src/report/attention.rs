//! What the sender of a document must know, and its reader need not. It goes to standard error.

use std::collections::{BTreeMap, BTreeSet};

use super::component::{self, Component};
use super::text::{message, number, place, some_of};
use super::{Format, notices, outline, product};
use crate::db::expr::Term;
use crate::db::facts::{self, Category};
use crate::inventory::altered;
use crate::policy::Audit;
use crate::rule::Severity;

/// Of each list, unless `--all` is given.
const MOST_SHOWN: usize = 10;
const MOST_ON_A_LINE: usize = 3;
const READ_THE_TERMS: &[&str] = &["Read the terms: a notice may not be enough"];

/// One message for each matter, given the formats that the run writes.
pub fn of(audit: &Audit, formats: &[Format], all: bool) -> Vec<String> {
    if !formats.iter().any(|format| format.is_document()) {
        return Vec::new();
    }
    let mut messages =
        Messages { written: Vec::new(), limit: if all { usize::MAX } else { MOST_SHOWN } };
    let gaps =
        product::open_gaps(audit).into_iter().map(|gap| format!("{}: {}", gap.path, gap.message));
    messages.list("the documents say that they may lack components, because of:", gaps);
    if audit.project.name.is_none() {
        messages
            .written
            .push("the documents name no product; give it a name with --project-name".into());
    }
    if formats.iter().any(|format| format.is_notices()) {
        messages.about_notices(audit);
    }
    if formats.iter().all(|format| format.is_document()) {
        messages.about_verdict(audit);
    }
    messages.written
}

struct Messages {
    written: Vec<String>,
    limit: usize,
}

impl Messages {
    fn list(&mut self, heading: &str, items: impl Iterator<Item = String>) {
        let mut items = items.fuse();
        let mut lines: Vec<_> = items.by_ref().take(self.limit).collect();
        match items.count() {
            0 if lines.is_empty() => return,
            0 => {}
            more => lines.push(format!("and {} more, which --all lists", number(more))),
        }
        self.written.push(format!("{heading}\n{}", lines.join("\n")));
    }

    fn about_notices(&mut self, audit: &Audit) {
        let mut components = component::all(audit);
        components.retain(product::is_shipped_third_party);
        let unknown = components.iter().filter(|component| component.license.is_none());
        self.list("the notices have no licence for:", unknown.map(title));

        let of_components = components.iter().filter_map(|component| {
            Some((
                product::with_alterations(component.chosen_license()?, component),
                title(component),
            ))
        });
        let in_own_files = notices::borrowed_code(audit)
            .into_iter()
            .map(|(license, found)| (license, place(&found[0].path, found[0].finding.start_line)));
        let mut by_duty: BTreeMap<_, Vec<String>> = BTreeMap::new();
        let mut needs_offer = false;
        for (license, user) in of_components.chain(in_own_files) {
            needs_offer |= notices::needs_source(&license);
            let asked: BTreeSet<_> = license.terms().into_iter().flat_map(duties).collect();
            asked.into_iter().for_each(|duty| by_duty.entry(duty).or_default().push(user.clone()));
        }
        let limit = if self.limit == MOST_SHOWN { MOST_ON_A_LINE } else { self.limit };
        let lines = by_duty
            .iter()
            .map(|(duty, users)| format!("\n{duty}: {}", some_of(users.iter(), limit)));
        let lines: String = lines.collect();
        self.written.extend(
            (!lines.is_empty())
                .then(|| format!("some licences ask for more than a notice:{lines}")),
        );
        if needs_offer && audit.project.source_contact.is_none() {
            self.written.push("the notices make no written offer of source; set `project.source-contact` in the policy".into());
        }
    }

    /// With no other report, nothing else would explain the exit code.
    fn about_verdict(&mut self, audit: &Audit) {
        self.list("notes:", audit.notes.iter().cloned());
        let waived = audit.waived.iter();
        self.list("waived:", waived.map(|it| format!("{}: {}", it.violation.message, it.reason)));
        let errors = audit.violations.iter().filter(|it| it.severity == Severity::Error);
        self.list(
            "errors:",
            errors.map(|it| format!("{}: {}", place(&it.path, it.line), message(it))),
        );
        self.written.push(outline::verdict(audit));
    }
}

fn title(component: &Component) -> String {
    match (component.name, component.places().next()) {
        (None, Some((path, line))) => format!("an unnamed lock entry at {}", place(path, line)),
        _ => component.label(),
    }
}

/// What a licence asks beyond a notice. Where that is not on record, its category tells whether to look.
fn duties(term: &Term) -> &'static [&'static str] {
    match (facts::obligations(&term.id), facts::category(&term.id)) {
        _ if altered::plain(term).is_some() => READ_THE_TERMS,
        (Some(obligations), _) => obligations.beyond_attribution,
        (None, Some(Category::PublicDomain | Category::Permissive)) => &[],
        (None, Some(category)) if category.is_copyleft() => {
            &["Offer the source code, as the licence describes"]
        }
        (None, _) => READ_THE_TERMS,
    }
}
