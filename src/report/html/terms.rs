//! Licences as they were found: with their exceptions and changes, and after the policy's choices.

use std::collections::BTreeSet;

use serde::{Serialize, Serializer};

use crate::db::expr::{Expr, Term};
use crate::db::facts::{self, Category};
use crate::inventory::Located;
use crate::policy::Ruling;
use crate::report::component::Component;

/// One licence of an expression. It is written as its label and its category, which filters go by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FoundTerm<'a> {
    pub term: &'a Term,
    pub is_altered: bool,
}

impl FoundTerm<'_> {
    pub fn label(self) -> String {
        format!("{}{}", self.term, if self.is_altered { ", altered" } else { "" })
    }

    pub fn category(self) -> &'static str {
        match self.is_altered {
            true => "altered terms",
            false => facts::category_of(self.term).map_or("unknown", Category::name),
        }
    }
}

impl Serialize for FoundTerm<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.label(), self.category()).serialize(serializer)
    }
}

/// Whether the finding states this licence. A full text says neither "only" nor "or later".
pub fn states(found: &Located, term: &Term) -> bool {
    found.finding.license.terms().iter().any(|stated| stated.text_id() == term.text_id())
}

/// The terms of a licence that `evidence` states.
pub fn of<'a>(license: &'a Expr, evidence: &[&Located]) -> Vec<FoundTerm<'a>> {
    let found = |term| {
        let is_altered = evidence.iter().any(|it| it.finding.is_modified() && states(it, term));
        FoundTerm { term, is_altered }
    };
    license.terms().into_iter().map(found).collect::<BTreeSet<_>>().into_iter().collect()
}

pub fn of_finding<'a>(found: &'a Located, ruling: &'a Ruling) -> Vec<FoundTerm<'a>> {
    let chosen = ruling.chosen.as_ref().filter(|_| found.choice.is_none());
    of(chosen.unwrap_or(&found.finding.license), &[found])
}

pub fn of_component<'a>(component: &'a Component) -> Vec<FoundTerm<'a>> {
    component.chosen_license().map(|it| of(it, &governing(component))).unwrap_or_default()
}

pub fn governing<'a>(component: &Component<'a>) -> Vec<&'a Located> {
    component.evidence().into_iter().filter(|found| found.governs()).collect()
}
