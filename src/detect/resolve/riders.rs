//! Decides which licence a sentence of terms alters, if any.

use super::{ONE_STATEMENT, RIDER, neighbours};
use crate::db::ids;
use crate::detect::claim::{Change, Claim, Effect, Reading, Role, Strength};
use crate::detect::finding::Kind;

/// Room for a blank line and comment marks, but for no words.
const NEXT_SENTENCE: usize = 20;

/// Whether a sentence only says in short what the notice beside it allows.
pub fn sums_up_notice(sentence: &Claim, claims: &[Claim]) -> bool {
    let is_beside =
        |claim: &Claim| claim.kind == Kind::Notice && claim.distance(sentence) <= RIDER / 3;
    matches!(&sentence.role, Role::Terms(terms, _) if !terms.limits())
        && claims[neighbours(claims, sentence)].iter().any(is_beside)
}

/// Makes each sentence of terms a rider on the licence beside it, or else a finding of its own.
pub fn attach(claims: &mut Vec<Claim>, sentences: Vec<Claim>, is_license_file: bool) {
    let mut own: Vec<Claim> = Vec::new();
    for sentence in sentences {
        let Role::Terms(terms, quote) = &sentence.role else { continue };
        let near = neighbours(claims, &sentence);
        let setting = Setting { is_license_file, is_collection: claims.len() > 2 };
        let reach = if is_license_file { 4 * ONE_STATEMENT } else { RIDER };
        let host = claims[near]
            .iter_mut()
            .filter(|claim| claim.distance(&sentence) <= reach)
            .min_by_key(|claim| claim.distance(&sentence));
        let change =
            Change { at: sentence.bytes.start, added: quote.clone(), removed: String::new() };
        match host {
            // The disclaimer is borrowed, and the terms are the licence.
            Some(host)
                if host.role == Role::Disclaimer
                    && terms.strength == Strength::Certain
                    && host.distance(&sentence) <= RIDER =>
            {
                host.cover(&sentence.bytes);
                *host = Claim { bytes: host.bytes.clone(), role: Role::Grant, ..sentence };
            }
            Some(host) if is_unlisted(host) => worsen(host, &sentence),
            Some(host) if is_rider(host, &sentence, *terms, setting) => {
                host.changes.push(change);
                host.cover(&sentence.bytes);
            }
            // A grant beside a named licence says the same in short.
            Some(host) if !terms.limits() && host.distance(&sentence) <= RIDER => {}
            _ => match own.last_mut().filter(|last| last.distance(&sentence) <= reach) {
                Some(last) => worsen(last, &sentence),
                None if terms.strength == Strength::Certain
                    || (is_license_file && claims.is_empty()) =>
                {
                    own.push(sentence)
                }
                None => {}
            },
        }
    }
    claims.extend(own);
}

fn is_unlisted(claim: &Claim) -> bool {
    claim.kind != Kind::Tag
        && [ids::UNKNOWN, ids::RESTRICTED, ids::PROPRIETARY]
            .iter()
            .any(|id| claim.license.names(id))
}

#[derive(Clone, Copy)]
struct Setting {
    is_license_file: bool,
    /// Between the texts of a collection, a sentence is more often the start of the next one.
    is_collection: bool,
}

fn is_rider(host: &Claim, sentence: &Claim, terms: Reading, setting: Setting) -> bool {
    let touches = |reach: usize| {
        let reach = if setting.is_collection { NEXT_SENTENCE } else { reach };
        host.kind == Kind::Text && !host.is_truncated() && host.distance(sentence) <= reach
    };
    let reach = if setting.is_license_file { RIDER } else { RIDER / 3 };
    match (terms.effect, terms.strength) {
        (Effect::Grants, _) => {
            setting.is_license_file
                && !setting.is_collection
                && touches(NEXT_SENTENCE)
                && sentence.bytes.start >= host.bytes.end
        }
        (Effect::GrantsOnCondition, _) | (_, Strength::Topical) => {
            !setting.is_collection && touches(reach)
        }
        (_, Strength::Certain) => true,
        (_, Strength::Likely) => touches(reach),
        (_, Strength::Possible) => setting.is_license_file && touches(RIDER / 3),
    }
}

/// Unlisted terms are named for the worst thing that they do.
fn worsen(terms: &mut Claim, sentence: &Claim) {
    let severity = |claim: &Claim| {
        [ids::UNKNOWN, ids::RESTRICTED, ids::PROPRIETARY]
            .iter()
            .position(|id| claim.license.names(id))
    };
    if severity(sentence) > severity(terms) {
        terms.license = sentence.license.clone();
    }
    terms.cover(&sentence.bytes);
}
