//! The terms with which a licence file opens, where they are no known licence.
//!
//! Such a file exists to give terms, so the burden is reversed: what it says is not open unless it
//! grants rights. Texts that follow are those of bundled parts, and do not make it open.

use crate::db::expr::Expr;
use crate::db::ids;
use crate::db::rules::{Counts, Effect, SentenceRule};
use crate::detect::claim::{Claim, Role};
use crate::detect::finding::{Kind, Subject};
use crate::detect::terms;

/// A match with less of its reference than this may be stock clauses that other terms have borrowed.
const BORROWED: f32 = 0.6;

/// Takes the opening terms out of `sentences`, and the clauses that they borrowed out of `claims`.
pub fn take(claims: &mut Vec<Claim>, sentences: &mut Vec<Claim>) -> Option<Claim> {
    let first_license = claims.iter().find(|claim| !may_be_borrowed(claim));
    let end = first_license.map_or(usize::MAX, |license| license.bytes.start);
    let count = sentences.partition_point(|sentence| sentence.bytes.end <= end);
    let opening = || sentences[..count].iter().filter(|it| effect(it) >= Some(Effect::Remarks));
    let surely = |least| {
        let sure = opening().filter_map(|it| it.rule).filter(|it| it.counts == Counts::Anywhere);
        sure.filter(|rule| rule.effect >= least).max_by_key(|rule| rule.effect)
    };
    let length: usize = opening().map(|sentence| sentence.bytes.len()).sum();
    let borrowed = &claims[..claims.partition_point(|claim| claim.bytes.start < end)];
    let borrowed_length: usize = borrowed.iter().map(|claim| claim.bytes.len()).sum();
    let worst = opening().filter_map(|it| it.rule).max_by_key(|rule| rule.effect)?;
    let grant = opening().filter_map(|it| it.rule).find(|rule| rule.grants());
    let sets_terms = grant.is_some() || opening().any(|it| effect(it) == Some(Effect::Refers));

    let is_own = match first_license {
        // A limit alone above a known licence is a rider on it.
        Some(_) => surely(Effect::Closes).is_some() || sets_terms && surely(Effect::Bans).is_some(),
        None if borrowed.iter().all(|claim| claim.role == Role::Disclaimer) => {
            worst.effect > Effect::Remarks || length > borrowed_length
        }
        None => length > borrowed_length,
    };
    if !is_own {
        return None;
    }
    let (id, rule) = name(surely(Effect::Bans), worst, grant);
    let mut own = Claim::new(Kind::Notice, Expr::of(id), opening().next()?.bytes.clone());
    (own.rule, own.subject) = (Some(rule), Subject::ThisWork);
    opening().chain(borrowed).for_each(|part| own.cover(&part.bytes));
    claims.drain(..borrowed.len());
    sentences.drain(..count);
    Some(own)
}

fn effect(sentence: &Claim) -> Option<Effect> {
    sentence.rule.map(|rule| rule.effect)
}

fn may_be_borrowed(claim: &Claim) -> bool {
    claim.role == Role::Disclaimer
        || claim.license.names(ids::UNKNOWN) && claim.kind != Kind::Tag
        || claim.kind == Kind::Header && claim.is_truncated() && !claim.is_named
        || claim.kind == Kind::Text && claim.fit.is_some_and(|fit| fit.coverage < BORROWED)
}

/// `ban` is the worst sure ban, and `worst` the worst rule of all.
fn name(
    ban: Option<&'static SentenceRule>,
    worst: &'static SentenceRule,
    grant: Option<&'static SentenceRule>,
) -> (&'static str, &'static SentenceRule) {
    let grants = grant.is_some();
    match ban {
        Some(ban) if ban.effect > Effect::Bans => (terms::name_of(ban.effect), ban),
        Some(ban) if grants => (ids::RESTRICTED, ban),
        Some(ban) => (ids::PROPRIETARY, ban),
        None if worst.effect < Effect::Bans => (ids::UNKNOWN, grant.unwrap_or(worst)),
        None if grants => (ids::UNKNOWN, worst),
        None => (ids::RESTRICTED, worst),
    }
}
