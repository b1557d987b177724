//! What each licence in the product asks for, as its terms were found.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::packages;
use super::terms::{self, FoundTerm};
use crate::db::facts::{self, Category, summary};
use crate::db::ids;
use crate::detect::Kind;
use crate::inventory::{Located, Standing};
use crate::policy::{Audit, Decision};
use crate::report::component::{self, Component, ComponentKind};
use crate::report::text::{clipped, without_secrets};

const LONGEST_QUOTE: usize = 400;
const MOST_USERS_NAMED: usize = 10;

/// One dependency, or one of the project's own findings.
pub struct User<'a> {
    name: String,
    is_package: bool,
    ships: bool,
    decision: Option<Decision>,
    terms: Vec<FoundTerm<'a>>,
    evidence: Vec<&'a Located>,
}

pub fn users<'a>(audit: &'a Audit, components: &'a [Component]) -> Vec<User<'a>> {
    let dependencies = components.iter().filter(|each| each.kind() != ComponentKind::Workspace);
    let dependencies = dependencies.map(|component| User {
        name: component.label(),
        is_package: true,
        ships: packages::scope(audit, component).ships(),
        decision: component.ruling.map(|ruling| ruling.decision),
        terms: terms::of_component(component),
        evidence: terms::governing(component),
    });
    let own = component::own_findings(audit).filter(|(found, _)| {
        component::vendored_name(found).is_none() && !matches!(found.standing, Standing::Aside(_))
    });
    let own = own.map(|(found, ruling)| User {
        name: found.path.to_string(),
        is_package: false,
        ships: ruling.ships,
        decision: Some(ruling.decision),
        terms: terms::of_finding(found, ruling),
        evidence: vec![found],
    });
    dependencies.chain(own).collect()
}

/// For each category, how many dependencies and own findings got each decision. Each counts once, under its strictest.
pub fn categories(users: &[User]) -> Vec<Value> {
    let strictness = |found: &FoundTerm| {
        let category = facts::category_of(found.term).filter(|_| !found.is_altered);
        (found.is_altered, category.is_none(), category, found.category())
    };
    let mut tallies: BTreeMap<_, [BTreeMap<&str, usize>; 2]> = BTreeMap::new();
    for user in users {
        let unknown = (false, true, None::<Category>, "unknown");
        let sides = tallies.entry(user.terms.iter().map(strictness).max().unwrap_or(unknown));
        let decision = user.decision.map_or("unknown", Decision::name);
        *sides.or_default()[usize::from(!user.is_package)].entry(decision).or_default() += 1;
    }
    let rows = tallies.into_iter().rev().map(|((.., name), [packages, findings])| {
        json!({"name": name, "packages": packages, "findings": findings})
    });
    rows.collect()
}

/// One row for each licence with its exception, and one more for each way in which it was altered.
/// What ships and asks the most comes first.
pub fn rows(users: &[User]) -> Vec<Value> {
    let mut by_terms: BTreeMap<_, Vec<&User>> = BTreeMap::new();
    for user in users {
        for &found in &user.terms {
            by_terms.entry((found, own_words(found, &user.evidence))).or_default().push(user);
        }
    }
    let mut by_terms = Vec::from_iter(by_terms);
    by_terms.sort_by_key(|((found, _), users)| {
        let category = facts::category_of(found.term).unwrap_or(Category::Other);
        Reverse((users.iter().any(|user| user.ships), found.is_altered, category, users.len()))
    });
    let mut has_text = BTreeSet::new();
    let rows = by_terms.into_iter().map(|((found, words), users)| {
        let (term, exception) = (found.term, found.term.exception.as_deref());
        let count = |test: fn(&User) -> bool| users.iter().filter(|user| test(user)).count();
        let names: BTreeSet<_> = users.iter().map(|user| (!user.is_package, &user.name)).collect();
        let summary = summary::of(term);
        let unsummarised = summary.as_ref().filter(|it| it.is_by_category).map(|_| &*term.id);
        let texts = unsummarised.into_iter().chain(exception).filter(|id| has_text.insert(*id));
        json!({
            "terms": [found],
            "id": term.id,
            "name": ids::full_name(&term.id),
            "altered": found.is_altered,
            "words": words,
            "summary": summary,
            "plain_category": facts::category(&term.id),
            "exception": exception,
            "effect": exception.map(summary::effect),
            "texts": texts.filter_map(|id| Some((id, ids::reference_text(id)?))).collect::<BTreeMap<_, _>>(),
            "packages": count(|user| user.is_package),
            "dev": count(|user| user.is_package && !user.ships),
            "findings": count(|user| !user.is_package),
            "ships": users.iter().any(|user| user.ships),
            "users": names.iter().take(MOST_USERS_NAMED).map(|(_, name)| name).collect::<Vec<_>>(),
            "more_users": names.len().saturating_sub(MOST_USERS_NAMED),
        })
    });
    rows.collect()
}

/// What the licence's name does not say: the changes to it, or the wording of terms that are on no list.
fn own_words(found: FoundTerm, evidence: &[&Located]) -> BTreeSet<String> {
    let is_unlisted =
        ids::full_name(&found.term.id).is_none() && found.term.id != ids::PUBLIC_DOMAIN;
    let stating = evidence.iter().filter(|it| terms::states(it, found.term));
    let quotes = stating.flat_map(|it| match &*it.finding {
        finding if finding.is_modified() => {
            finding.alterations.iter().map(|change| format!("It {change}")).collect()
        }
        finding if is_unlisted && !matches!(finding.kind, Kind::Tag | Kind::Manifest) => {
            let words = finding.excerpt.split_whitespace();
            let words: Vec<_> = words.filter(|it| it.contains(char::is_alphanumeric)).collect();
            vec![format!("It reads \"{}\"", clipped(&words.join(" "), LONGEST_QUOTE))]
        }
        _ => Vec::new(),
    });
    quotes.map(|quote| without_secrets(&quote)).collect()
}
