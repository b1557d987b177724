//! Decides one licence expression, given where it was found.

use std::sync::Arc;

use super::lists::{Listing, Lists};
use super::{Decision, Policy, Ruling};
use crate::db::expr::{Expr, Term};
use crate::db::facts::Category;
use crate::db::facts::compatibility::{self, Fit};
use crate::db::{facts, ids};
use crate::rule::Rule;
use crate::scope::Scope;

/// All that bears on a decision but the licence.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Setting {
    /// An index into the policy's `paths`.
    pub path_entry: Option<usize>,
    pub scope: Scope,
    pub owner: Owner,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    Others,
    Project,
    /// The project, in a licence's full text, which says neither "only" nor "or later".
    ProjectAsText,
}

pub struct Assessment {
    pub decision: Decision,
    because: Arc<str>,
    /// The expression with each choice resolved.
    taken: Expr,
    pub causes: Vec<Cause>,
}

/// One thing that is wrong with a licence.
pub struct Cause {
    pub rule: Rule,
    /// One licence, or a choice among licences that are all wrong in this way.
    pub license: Expr,
    /// What a message says about it, after its name.
    pub predicate: String,
}

impl Assessment {
    pub fn ruling(&self, license: &Expr) -> Ruling {
        let chosen = (self.taken != *license).then(|| self.taken.clone());
        Ruling { decision: self.decision, chosen, because: self.because.clone(), ships: true }
    }

    fn raises(&self, rule: Rule) -> bool {
        self.causes.iter().any(|cause| cause.rule == rule)
    }

    /// Of the sides of a choice, the least is taken.
    pub fn badness(&self) -> (bool, Decision, usize) {
        let fails = self.decision == Decision::Deny || self.raises(Rule::LicenseIncompatible);
        (fails, self.decision, self.causes.len())
    }
}

pub struct Decider<'a> {
    pub policy: &'a Policy,
    /// The project's licence, and where it is stated.
    pub own: Option<&'a (Expr, String)>,
}

impl Decider<'_> {
    pub fn assess(&self, license: &Expr, setting: Setting) -> Assessment {
        let (Expr::And(parts) | Expr::Or(parts)) = license else {
            return self.assess_term(license.terms()[0], setting);
        };
        let mut lists = self.narrow_lists(setting).chain([&self.policy.licenses]);
        if let Some(listing) = lists.find_map(|lists| lists.for_compound(license)) {
            return self.assess_listed(license, listing, setting);
        }
        let assessed = parts.iter().map(|part| self.assess(part, setting));
        let joined = match license {
            Expr::And(_) => all(assessed),
            _ => assessed.reduce(either),
        };
        joined.unwrap_or_else(|| self.assess(&Expr::of(ids::UNKNOWN), setting))
    }

    /// A path's lists, then a scope's. What may be shipped is held to the runtime's lists too.
    fn narrow_lists(&self, setting: Setting) -> impl Iterator<Item = &Lists> {
        let may_ship = matches!(setting.scope, Scope::Optional | Scope::Unknown);
        let scopes =
            [Some(setting.scope), may_ship.then_some(Scope::Runtime)].into_iter().flatten();
        self.path_lists(setting)
            .into_iter()
            .chain(scopes.filter_map(|scope| self.policy.scopes.get(&scope)))
    }

    fn path_lists(&self, setting: Setting) -> Option<&Lists> {
        setting.path_entry.map(|at| &self.policy.paths[at].licenses)
    }

    /// An exception only adds rights, so a licence is never decided worse with one than without.
    fn assess_term(&self, term: &Term, setting: Setting) -> Assessment {
        let (lifted, alone) = (facts::category_of(term), facts::category(&term.id));
        let assessment = self.assess_as(term, lifted, setting);
        let plain = (lifted != alone).then(|| self.assess_as(term, alone, setting));
        plain.filter(|plain| plain.badness() < assessment.badness()).unwrap_or(assessment)
    }

    fn assess_as(&self, term: &Term, category: Option<Category>, setting: Setting) -> Assessment {
        let taken = Expr::Term(term.clone());
        let by_path = self.path_lists(setting).and_then(|lists| lists.for_term(term, category));
        if let Some(because) = self.as_own(term, setting.owner).filter(|_| by_path.is_none()) {
            return Assessment { decision: Decision::Allow, because, taken, causes: Vec::new() };
        }
        let is_known = category.is_some() || ids::exception(&term.id).is_some();
        let listing = self.narrow_lists(setting).chain([&self.policy.licenses]).find_map(|lists| {
            lists.for_term(term, category).or(lists.unlisted.as_ref().filter(|_| is_known))
        });
        match listing {
            Some(listing) => self.assess_listed(&taken, listing, setting),
            None if is_known => self.assess_listed(&taken, &self.unlisted(), setting),
            None => {
                let predicate = "is not an SPDX licence, and the policy does not name it".into();
                let causes =
                    vec![Cause { rule: Rule::LicenseUnknown, license: taken.clone(), predicate }];
                let because = "its terms are not known".into();
                Assessment { decision: Decision::Review, because, taken, causes }
            }
        }
    }

    fn unlisted(&self) -> Listing {
        let (decision, list) = match self.policy.licenses.has_allow_list {
            true => (Decision::Deny, "the allow list"),
            false => (Decision::Allow, "any list"),
        };
        Listing { decision, because: format!("not being on {list} ({})", self.policy.name).into() }
    }

    /// Why the term is the project's own licence, if it is.
    fn as_own(&self, term: &Term, owner: Owner) -> Option<Arc<str>> {
        let (own, stated_in) =
            self.own.filter(|_| owner != Owner::Others && term.id != ids::UNKNOWN)?;
        let covers = |project: &Term| {
            compatibility::is_usable_as(term, project)
                || owner == Owner::ProjectAsText && compatibility::is_text_of(term, project)
        };
        own.terms()
            .into_iter()
            .any(covers)
            .then(|| format!("the project's own licence ({stated_in})").into())
    }

    fn assess_listed(&self, license: &Expr, listing: &Listing, setting: Setting) -> Assessment {
        let Listing { mut decision, mut because } = listing.clone();
        let cause = |rule, predicate| Cause { rule, license: license.clone(), predicate };
        let mut causes = match decision {
            Decision::Allow => Vec::new(),
            Decision::Review => {
                vec![cause(Rule::LicenseReview, format!("needs review: {because}"))]
            }
            Decision::Deny => vec![cause(Rule::LicenseDenied, format!("is denied by {because}"))],
        };
        if let Some(project) = self.combined_with(license, setting) {
            let name = if *project == Expr::of(ids::PROPRIETARY) {
                "proprietary".into()
            } else {
                project.to_string()
            };
            match fit(license, project) {
                Fit::Conflict(reason) => {
                    let predicate =
                        format!("cannot be combined with the project's licence, {name}: {reason}");
                    causes.push(cause(Rule::LicenseIncompatible, predicate));
                }
                Fit::Unknown if decision == Decision::Allow => {
                    because =
                        format!("it is not known to fit the project's licence, {name}").into();
                    decision = Decision::Review;
                    causes.push(cause(Rule::LicenseReview, format!("needs review: {because}")));
                }
                Fit::Fits | Fit::Unknown => {}
            }
        }
        Assessment { decision, because, taken: license.clone(), causes }
    }

    /// The licence of the release that this goes into. What only development needs goes into none,
    /// and neither does what the policy allows for one path or for the build: that is a separate work.
    fn combined_with(&self, license: &Expr, setting: Setting) -> Option<&Expr> {
        self.policy.severity(Rule::LicenseIncompatible)?;
        let for_build =
            self.policy.scopes.get(&Scope::Build).filter(|_| setting.scope == Scope::Build);
        let set_apart = self.path_lists(setting).into_iter().chain(for_build).any(|lists| {
            let listing = match license {
                Expr::Term(term) => {
                    lists.for_term(term, facts::category(&term.id)).or(lists.unlisted.as_ref())
                }
                compound => lists.for_compound(compound),
            };
            listing.is_some_and(|listing| listing.decision == Decision::Allow)
        });
        self.policy
            .stated_license()
            .filter(|_| !matches!(setting.scope, Scope::Dev | Scope::System) && !set_apart)
    }
}

fn fit(license: &Expr, project: &Expr) -> Fit {
    let found = match license {
        Expr::Term(term) => Some(compatibility::fit(term, project)),
        Expr::And(parts) => parts.iter().map(|part| fit(part, project)).max(),
        Expr::Or(sides) => sides.iter().map(|side| fit(side, project)).min(),
    };
    found.unwrap_or(Fit::Unknown)
}

pub fn all(parts: impl Iterator<Item = Assessment>) -> Option<Assessment> {
    let parts: Vec<_> = parts.collect();
    let worst = parts.iter().rev().max_by_key(|it| it.decision)?;
    Some(Assessment {
        decision: worst.decision,
        because: worst.because.clone(),
        taken: Expr::all(parts.iter().map(|it| it.taken.clone()))?,
        causes: parts.into_iter().flat_map(|it| it.causes).collect(),
    })
}

fn either(mut first: Assessment, second: Assessment) -> Assessment {
    if second.badness() < first.badness() {
        return second;
    }
    // Where both sides fail alike, a waiver for either one will do.
    if let ([ours], [theirs]) = (first.causes.as_mut_slice(), second.causes.as_slice())
        && ours.rule == theirs.rule
        && !ours.license.names(ids::UNKNOWN)
        && let Some(choice) = Expr::any([ours.license.clone(), theirs.license.clone()])
    {
        ours.license = choice;
    }
    first
}
