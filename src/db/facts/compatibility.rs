//! Whether code under one licence can be released as part of a project under another.

use super::{Category, category, lifted_to};
use crate::db::expr::{Expr, Term};

include!(concat!(env!("OUT_DIR"), "/compatibility.rs"));

/// From better to worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Fits,
    Unknown,
    /// With the reason.
    Conflict(&'static str),
}

enum Selector {
    Any,
    Category(Category),
    License(&'static str),
}

struct Pair {
    code: &'static [Selector],
    into: &'static [Selector],
    fit: Fit,
}

impl Selector {
    fn matches(&self, id: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Category(wanted) => category(id) == Some(*wanted),
            Self::License(wanted) => id == *wanted,
        }
    }
}

/// The single versions that a term may be used under.
fn versions(term: &Term) -> Vec<&str> {
    let is_named = |id: &&str| id.trim_end_matches("-only") == term.text_id();
    let onward = VERSIONS.iter().find_map(|series| series.get(series.iter().position(is_named)?..));
    match onward {
        Some(onward) if term.or_later || term.id.ends_with("-or-later") => onward.to_vec(),
        _ => vec![&term.id],
    }
}

/// Whether `code` may be used under every version that `project` offers.
pub fn is_usable_as(code: &Term, project: &Term) -> bool {
    let usable = versions(code);
    versions(project).iter().all(|version| usable.contains(version))
}

/// Whether a project under `project` has cause to ship the full text of `text`.
pub fn is_text_of(text: &Term, project: &Term) -> bool {
    text.text_id() == project.text_id()
        || versions(project).contains(&&*text.id)
        || is_built_on(project, text)
}

/// Whether `license` only adds permissions to `base`, so that both texts are shipped.
pub fn is_built_on(license: &Term, base: &Term) -> bool {
    let versions = versions(license);
    BUILT_ON.iter().any(|(id, below)| *below == base.id && versions.contains(id))
}

pub fn fit(code: &Term, project: &Expr) -> Fit {
    let worst = |parts: &mut dyn Iterator<Item = &Expr>| parts.map(|part| fit(code, part)).max();
    let found = match project {
        Expr::Term(project) => Some(fit_term(code, project)),
        // Recipients may take either side, so the code must fit both.
        Expr::Or(sides) => worst(&mut sides.iter()),
        // The release as a whole is under its strictest parts.
        Expr::And(parts) => {
            let strictness = |part: &Expr| part.terms().iter().map(|term| category(&term.id)).max();
            let strictest = parts.iter().map(strictness).max();
            worst(&mut parts.iter().filter(|part| Some(strictness(part)) == strictest))
        }
    };
    found.unwrap_or(Fit::Unknown)
}

fn fit_term(code: &Term, project: &Term) -> Fit {
    if code.exception.as_deref().and_then(lifted_to).is_some() {
        return Fit::Fits;
    }
    let targets = versions(project);
    let pairs =
        versions(code).into_iter().flat_map(|code| targets.iter().map(move |to| (code, *to)));
    match pairs.map(|(code, into)| fit_version(code, into)).min().unwrap_or(Fit::Unknown) {
        // The project's own exception may have been written for just this case.
        Fit::Conflict(_) if names_it(project, code) => Fit::Unknown,
        best => best,
    }
}

fn names_it(project: &Term, code: &Term) -> bool {
    let exception = project.exception.as_deref().unwrap_or_default();
    exception.split('-').any(|word| word.eq_ignore_ascii_case(&code.id))
}

fn fit_version(code: &str, into: &str) -> Fit {
    if code == into {
        return Fit::Fits;
    }
    let names = |side: &[Selector], id| side.iter().any(|selector| selector.matches(id));
    let row = PAIRS.iter().find(|pair| names(pair.code, code) && names(pair.into, into));
    row.map_or(Fit::Unknown, |pair| pair.fit)
}
