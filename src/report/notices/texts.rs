//! Which texts a component's attribution needs, and where each comes from.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::cleaning;
use crate::db::expr::{Expr, Term};
use crate::db::{facts, ids};
use crate::detect::{Finding, Kind};
use crate::inventory::{LegalFile, Located, altered, asks_only_for_credit};
use crate::report::component::Component;
use crate::report::product;
use crate::role::FileRole;
use crate::scope::Scope;
use crate::store::Location;

pub enum Needed<'a> {
    Found {
        body: Cow<'a, str>,
        /// `None` for one of the project's own.
        file: Option<&'a str>,
    },
    /// SPDX's text, by its identifier.
    Reference(String),
}

#[derive(Default)]
pub struct Selection<'a> {
    pub texts: Vec<Needed<'a>>,
    /// The files that are printed whole.
    files: HashMap<&'a Location, &'a LegalFile>,
    /// One of them is a distribution's statement of the package's terms.
    has_statement: bool,
    /// The terms that are printed, by `cleaning::terms_key`.
    terms: HashSet<String>,
}

/// Its own licence files, then what they lack of its licences, then its NOTICE files.
pub fn of<'a>(
    component: &Component<'a>,
    evidence: &[&'a Located],
    parts: Option<&Expr>,
) -> Selection<'a> {
    let mut in_files: HashMap<&Location, Vec<&Located>> = HashMap::default();
    component
        .evidence()
        .into_iter()
        .for_each(|found| in_files.entry(&found.path).or_default().push(found));
    let declined = declined(component, parts);
    let files = component
        .legal_files()
        .filter(|file| in_files.get(&*file.path).is_none_or(|it| is_needed(it, &declined)));
    let (notices, files): (Vec<_>, Vec<_>) = files.partition(|file| file.is_notice);

    let has_statement =
        component.scope() == Scope::System && files.iter().any(|it| it.path.name() == "copyright");
    let mut selection = Selection { has_statement, ..Selection::default() };
    selection.files.extend(files.iter().chain(&notices).map(|&file| (&*file.path, file)));
    selection.texts.extend(files.iter().map(|file| whole(file)));
    let common = || component.packages().flat_map(|package| &package.common_texts);
    selection.texts.extend(
        common().map(|it| Needed::Found { body: it.text.as_str().into(), file: Some(&it.path) }),
    );

    let is_common = |term: &Term| common().flat_map(|it| &it.license).any(|it| names(it, term));
    // A distribution's own statement quotes every licence but the long ones, which it points to.
    let is_quoted = |term: &Term| {
        has_statement
            && (is_common(term)
                || !facts::category(&term.id).is_some_and(facts::Category::is_copyleft))
    };
    let terms = component.chosen_license().into_iter().chain(parts).flat_map(Expr::terms);
    selection.add_missing(terms.filter(|term| !is_quoted(term)), evidence);
    selection.texts.extend(notices.iter().map(|file| whole(file)));
    selection
}

/// The texts for statements of one licence in the project's own files.
pub fn of_code<'a>(license: &Expr, found: &[&'a Located]) -> Vec<Needed<'a>> {
    let mut selection = Selection::default();
    selection.add_missing(altered::restored(license).terms().into_iter(), found);
    selection.texts
}

/// A clarification settles a package's licence. The code that it bundles still asks for credit.
pub fn licenses_of_parts(component: &Component, evidence: &[&Located]) -> Option<Expr> {
    let stated = component.license.as_ref().filter(|_| product::is_clarified(component))?;
    // A remark that names a stricter licence is what clarifications most often correct.
    let is_notice = |finding: &Finding| match finding.kind {
        Kind::Manifest | Kind::Notice => asks_only_for_credit(&finding.license),
        _ => true,
    };
    let of_parts =
        evidence.iter().filter(|it| it.governs() && !it.is_own && is_notice(&it.finding));
    let further = of_parts.map(|found| &found.finding.license);
    Expr::all(
        further.filter(|license| !license.terms().iter().any(|term| names(stated, term))).cloned(),
    )
}

impl<'a> Selection<'a> {
    /// A file of notices says itself which of its many holders goes with what. A distribution's speaks for all files.
    pub fn credits(&self, found: &Located) -> bool {
        self.has_statement
            || found.role == FileRole::Notices && self.files.contains_key(&*found.path)
    }

    /// Adds each wording of these licences that no printed file has, or else the standard text.
    fn add_missing<'b>(&mut self, terms: impl Iterator<Item = &'b Term>, evidence: &[&'a Located]) {
        let mut by_text: HashMap<&str, Vec<&'a Located>> = HashMap::default();
        for &found in evidence {
            let stated = found.finding.license.terms().into_iter().flat_map(text_ids);
            stated.for_each(|(text_id, _)| by_text.entry(text_id).or_default().push(found));
        }
        let has_excerpts = evidence
            .iter()
            .any(|it| it.finding.kind != Kind::Manifest && !self.files.contains_key(&*it.path));
        let printed =
            evidence.iter().filter(|found| has_excerpts && self.files.contains_key(&*found.path));
        self.terms = printed.map(|found| cleaning::terms_key(&found.finding.excerpt)).collect();
        let mut seen = HashSet::default();
        for (text_id, id) in terms.flat_map(text_ids).filter(|(text_id, _)| seen.insert(*text_id)) {
            let reference = ids::reference_text(id);
            let naming = by_text.get(text_id).into_iter().flatten();
            let full: Vec<_> =
                naming.filter(|found| gives_terms(&found.finding, reference)).collect();
            if reference.is_some() && full.iter().all(|found| is_short(&found.finding, reference)) {
                self.texts.push(Needed::Reference(id.into()));
            }
            for found in full.into_iter().filter(|found| !self.files.contains_key(&*found.path)) {
                // A manifest's field only names the terms of the files beside it.
                let is_name = found.finding.kind == Kind::Manifest
                    && (!self.files.is_empty() || id != ids::UNKNOWN);
                let body = (!is_name).then(|| cleaning::excerpt(found));
                if let Some(body) = body.filter(|it| self.terms.insert(cleaning::terms_key(it))) {
                    let file = found.package.map(|_| found.path.name());
                    self.texts.push(Needed::Found { body: body.into(), file });
                }
            }
        }
    }
}

/// For the licence and for its exception: what its text goes by, and its identifier.
fn text_ids(term: &Term) -> impl Iterator<Item = (&str, &str)> {
    [(term.text_id(), &*term.id)].into_iter().chain(term.exception.as_deref().map(|id| (id, id)))
}

fn whole(file: &LegalFile) -> Needed<'_> {
    Needed::Found { body: cleaning::file(&file.text), file: Some(file.path.name()) }
}

fn names(license: &Expr, term: &Term) -> bool {
    license.terms().iter().any(|own| own.text_id() == term.text_id())
}

/// The texts of the sides of a choice that were not taken.
fn declined<'a>(component: &'a Component, parts: Option<&Expr>) -> HashSet<&'a str> {
    let taken = component.chosen_license().into_iter().chain(parts).flat_map(Expr::terms);
    let taken: HashSet<_> = taken.map(Term::text_id).collect();
    let offered = component.license.iter().flat_map(Expr::terms).map(Term::text_id);
    offered.filter(|id| !taken.contains(id)).collect()
}

/// A file is left out if all that it holds is test data, or a side of a choice that was not taken.
fn is_needed(findings: &[&Located], declined: &HashSet<&str>) -> bool {
    findings.iter().any(|found| {
        let is_declined =
            found.finding.license.terms().iter().all(|term| declined.contains(term.text_id()));
        found.role == FileRole::Notices || found.role != FileRole::TestData && !is_declined
    })
}

fn is_quoted_in_full(finding: &Finding) -> bool {
    (matches!(finding.kind, Kind::Text | Kind::VendorBlock) || finding.coverage.is_some())
        && !finding.truncated
}

/// Whether the finding is less than the licence's text, as its header is.
fn is_short(finding: &Finding, reference: Option<&str>) -> bool {
    !is_quoted_in_full(finding) || reference.is_some_and(|it| finding.excerpt.len() * 2 < it.len())
}

/// Whether the finding has terms that the standard text would not give as well.
fn gives_terms(finding: &Finding, reference: Option<&str>) -> bool {
    reference.is_none() || finding.is_modified() || !is_short(finding, reference)
}
