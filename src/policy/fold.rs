//! One decision is one violation: those about the same licence in the same place are folded together.

use foldhash::HashMap;

use super::Violation;
use super::outcome::Alias;
use crate::db::expr::Expr;
use crate::rule::Rule;

/// The rules that can be raised by one decision. Between equal severities, the first stays.
pub const ONE_DECISION: [Rule; 4] =
    [Rule::LicenseDenied, Rule::LicenseIncompatible, Rule::LicenseReview, Rule::LicenseMismatch];

/// A review is of a text, so "only", "or later" and an exception do not call for another one.
fn is_one_decision(a: &Violation, b: &Violation) -> bool {
    match (&a.license, &b.license) {
        (Some(Expr::Term(ours)), Some(Expr::Term(theirs)))
            if a.package.is_some() && [a.rule, b.rule] == [Rule::LicenseReview; 2] =>
        {
            ours.text_id() == theirs.text_id()
        }
        (ours, theirs) => ours == theirs && [a, b].iter().all(|it| ONE_DECISION.contains(&it.rule)),
    }
}

/// Folds `other` into `kept`, or the other way round if it is more severe.
/// What accepted the folded one covers the result only if it was as severe.
fn fold(kept: &mut Violation, mut other: Violation) {
    let rank =
        |it: &Violation| (it.severity, ONE_DECISION.iter().position(|rule| *rule == it.rule));
    if rank(&other) < rank(kept) {
        std::mem::swap(kept, &mut other);
    }
    kept.take_over(other.scope, other.grounds);
    let covers = other.severity == kept.severity;
    let aliases = other.aliases.into_iter();
    kept.aliases.extend(aliases.map(|alias| Alias { covers: covers && alias.covers, ..alias }));
    let (rule, detail) = (other.rule, other.detail);
    kept.aliases.extend(other.license.map(|license| Alias { rule, license, detail, covers }));
}

/// Folds the violations of one finding or package.
pub fn by_decision(violations: Vec<Violation>) -> Vec<Violation> {
    if violations.len() < 2 {
        return violations;
    }
    let (mut kept, mut by_text) = (Vec::new(), HashMap::<_, Vec<usize>>::default());
    for violation in violations {
        let others = by_text.entry(texts(&violation).next()).or_default();
        match others.iter().find(|&&at| is_one_decision(&kept[at], &violation)) {
            Some(&at) => fold(&mut kept[at], violation),
            None => {
                others.push(kept.len());
                kept.push(violation);
            }
        }
    }
    kept
}

/// Folds each `license-mismatch` into the package's violation about that licence, if it has one.
pub fn fold_mismatches(violations: &mut Vec<Violation>, mismatches: Vec<Violation>) {
    let mut firsts: HashMap<_, usize> = HashMap::default();
    for (at, violation) in violations.iter().enumerate().rev() {
        if let Some(package) = violation.package.filter(|_| ONE_DECISION.contains(&violation.rule))
        {
            firsts.extend(texts(violation).map(|text| ((package, text), at)));
        }
    }
    for mismatch in mismatches {
        match texts(&mismatch).filter_map(|text| firsts.get(&(mismatch.package?, text))).min() {
            Some(&at) => fold(&mut violations[at], mismatch),
            None => violations.push(mismatch),
        }
    }
}

fn texts(violation: &Violation) -> impl Iterator<Item = String> {
    violation.license.iter().flat_map(Expr::terms).map(|term| term.text_id().into())
}
