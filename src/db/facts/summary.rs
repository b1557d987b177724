//! The obligations of a licence together with its exception.

use serde::Serialize;

use super::{EFFECTS, LIFTS, category, category_of, lifted_to, look_up, obligations, usual_in};
use crate::db::expr::Term;

#[derive(Serialize)]
pub struct Summary {
    /// The licence has no entry of its own, so these are what is usual in its category.
    pub is_by_category: bool,
    pub permissions: &'static [&'static str],
    pub conditions: Vec<&'static str>,
    pub limits: &'static [&'static str],
}

/// `None` if not even its category is known.
pub fn of(term: &Term) -> Option<Summary> {
    let (own, alone) = (obligations(&term.id), category(&term.id)?);
    let base = own.unwrap_or(usual_in(alone));
    let lift = LIFTS.iter().find(|lift| lift.to != alone && category_of(term) == Some(lift.to));
    let conditions = base.conditions.iter().map(|&condition| {
        lift.filter(|lift| lift.replaces == condition).map_or(condition, |lift| lift.with)
    });
    Some(Summary {
        is_by_category: own.is_none(),
        permissions: base.permissions,
        conditions: conditions.collect(),
        limits: base.limits,
    })
}

/// What an exception allows.
pub fn effect(exception: &str) -> &'static str {
    let of_its_kind = || LIFTS.iter().find(|lift| Some(lift.to) == lifted_to(exception));
    (look_up(EFFECTS, exception).copied())
        .or_else(|| of_its_kind().map(|lift| lift.effect))
        .unwrap_or("There is no summary of this exception: read its text")
}
