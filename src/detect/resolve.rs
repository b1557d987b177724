//! Weighs the claims of one file, or of one vendor block, together: one statement, one finding.

mod own_terms;
mod riders;

use super::claim::{Claim, Fit, Role, family};
use super::finding::{Kind, Subject};
use crate::db::expr::{Expr, Term};
use crate::db::{facts, ids, names};

/// Claims with no more bytes than this between them are parts of one statement.
const ONE_STATEMENT: usize = 700;
/// A sentence this near to a licence is a rider on it.
const RIDER: usize = 300;
/// How many claims to each side are compared, which keeps a file of many thousands linear.
const NEIGHBOURS: usize = 24;
/// A cut text with fewer words than this may be the stock wording of a notice for another licence.
const STOCK_WORDING: u32 = 60;

/// `is_license_file` says that all of the text is about its licence, so that any term in it counts.
pub fn resolve(mut claims: Vec<Claim>, is_license_file: bool) -> Vec<Claim> {
    if claims.len() == 1 && claims[0].role == Role::Grant {
        return claims;
    }
    claims.sort_by_key(|claim| (claim.bytes.start, std::cmp::Reverse(claim.bytes.end)));
    let mut take = |wanted: fn(&Role) -> bool| {
        claims.extract_if(.., |claim| wanted(&claim.role)).collect::<Vec<_>>()
    };
    let exceptions = take(|role| matches!(role, Role::Exception(_)));
    let mut terms = take(|role| matches!(role, Role::Terms(..)));
    let choices = take(|role| matches!(role, Role::OpensChoice | Role::Alternatively));

    merge(&mut claims, name_boilerplate);
    merge(&mut claims, settle_doubt);
    merge(&mut claims, drop_asides);
    merge(&mut claims, sharpen);
    attach_exceptions(&mut claims, exceptions);
    join_choices(&mut claims, &choices);
    merge(&mut claims, absorb_agreeing);
    let own = is_license_file.then(|| own_terms::take(&mut claims, &mut terms)).flatten();
    riders::attach(&mut claims, terms, is_license_file && own.is_none());
    claims.extend(own);
    claims.sort_by_key(|claim| claim.bytes.start);
    claims
}

/// Offers each claim to its neighbours, the nearest first. `step` returns true if the first took the second in.
fn merge(claims: &mut Vec<Claim>, step: fn(&mut Claim, &mut Claim) -> bool) {
    if claims.len() < 2 {
        return;
    }
    let mut gone = vec![false; claims.len()];
    for offered in 0..claims.len() {
        let mut neighbours: Vec<_> = (offered.saturating_sub(NEIGHBOURS)
            ..claims.len().min(offered + NEIGHBOURS))
            .filter(|&other| !gone[other])
            .collect();
        neighbours.sort_by_key(|&other| claims[other].distance(&claims[offered]));
        gone[offered] = neighbours.into_iter().any(|taker| {
            claims
                .get_disjoint_mut([taker, offered])
                .is_ok_and(|[taker, offered]| step(taker, offered))
        });
    }
    let mut gone = gone.into_iter();
    claims.retain(|_| gone.next() == Some(false));
    claims.sort_by_key(|claim| claim.bytes.start);
}

fn single(claim: &Claim) -> Option<&Term> {
    if let Expr::Term(term) = &claim.license { Some(term) } else { None }
}

/// A name that a notice states beats the sibling whose boilerplate happened to match.
fn name_boilerplate(matched: &mut Claim, notice: &mut Claim) -> bool {
    let Some(fit) = matched.fit.filter(|fit| {
        matched.kind == Kind::Header || (fit.truncated && fit.matched_words < STOCK_WORDING)
    }) else {
        return false;
    };
    if notice.role == Role::Pointer && !matched.is_named && matched.overlaps(notice) {
        follow_pointer(matched, notice);
    }
    if notice.kind != Kind::Notice
        || notice.role != Role::Grant
        || !matched.overlaps(notice)
        || notice.license.names(ids::PUBLIC_DOMAIN)
    {
        return false;
    }
    let is_same_family =
        |id: &str| matched.license.terms().iter().any(|term| family(&term.id) == family(id));
    let adds_nothing = notice.vague.len() == notice.license.terms().len()
        && notice.vague.iter().all(|vague| is_same_family(vague.id));
    if matched.is_named {
        // A header's second sentence may offer other licences, but its address or short name repeats the first.
        return notice.license.terms().iter().all(|term| {
            is_same_family(&term.id)
                || notice.vague.iter().any(|vague| vague.id == term.id && notice.is_address)
        });
    }
    let starts_later = notice.bytes.start > matched.bytes.start + RIDER / 3 && fit.truncated;
    if (adds_nothing && (starts_later || matched.states_version))
        || notice.is_address && !matched.is_truncated()
    {
        return true;
    }
    if matched.license != notice.license {
        matched.alternatives = notice.alternatives.clone();
    }
    matched.alternatives.retain(|id| {
        notice.open_ended
            && notice.license.terms().iter().any(|term| family(&term.id) == family(id))
            && !notice.vague.is_empty()
    });
    (matched.license, matched.vague, matched.open_ended) =
        (notice.license.clone(), notice.vague.clone(), false);
    (matched.kind, matched.role, matched.is_named) = (Kind::Header, Role::Grant, true);
    matched
        .changes
        .retain(|change| change.removed.is_empty() && !notice.bytes.contains(&change.at));
    matched.cover(&notice.bytes);
    true
}

/// With the grant cut off, "see the Lesser GPL" is all that tells a header from its siblings'.
fn follow_pointer(header: &mut Claim, pointer: &Claim) {
    let (Some(own), Some(meant)) = (single(header), single(pointer)) else { return };
    if header.is_truncated() && family(&own.id) != family(&meant.id) {
        let sibling = ids::license(&own.id.replacen(family(&own.id), family(&meant.id), 1));
        header.license = sibling.map_or_else(|| pointer.license.clone(), Expr::of);
        header.alternatives.retain(|id| family(id) == family(&meant.id));
    }
}

/// A title, a tag or a notice beside a cut text says which of the licences that fit it is meant.
fn settle_doubt(witness: &mut Claim, text: &mut Claim) -> bool {
    if text.fit.is_none()
        || text.alternatives.is_empty()
        || witness.fit.is_some()
        || witness.distance(text) > ONE_STATEMENT
    {
        return false;
    }
    let own = single(text).map(|term| term.id.to_string()).unwrap_or_default();
    let is_named = |id: &str| {
        witness.license.terms().iter().any(|term| {
            term.text_id() == id.trim_end_matches("-only").trim_end_matches("-or-later")
        })
    };
    let may_be_meant = |id: &str| witness.vague.iter().any(|vague| vague.may_mean(id));
    if is_named(&own) || may_be_meant(&own) {
        text.alternatives.retain(|id| may_be_meant(id) && !is_named(&own));
    } else if let Some(meant) = text.alternatives.iter().find(|id| is_named(id) || may_be_meant(id))
    {
        (text.license, text.alternatives) = (Expr::of(*meant), Vec::new());
    }
    false
}

/// A stock disclaimer, or a "see the GPL", beside a real grant adds nothing to it.
fn drop_asides(grant: &mut Claim, aside: &mut Claim) -> bool {
    let is_vague = aside.vague.len() == aside.license.terms().len();
    let is_scrap = aside.fit.is_some_and(|fit| {
        fit.truncated && fit.matched_words < STOCK_WORDING / 2 && !aside.is_named
    });
    // Rare licences copy the header of a common one, and differ only in the name.
    let is_stock_header = aside.kind == Kind::Header
        && aside.is_truncated()
        && !aside.is_named
        && single(aside).is_some_and(|term| !ids::is_common(&term.id));
    let is_aside = aside.role == Role::Disclaimer
        || (aside.role == Role::Pointer && is_vague)
        || (is_stock_header && grant.kind == Kind::Notice)
        || (is_scrap
            && grant
                .fit
                .is_none_or(|fit| !fit.truncated || fit.matched_words >= STOCK_WORDING / 2));
    // A title is often loose, but one of another category than its text is a claim of its own.
    let category = |claim: &Claim| single(claim).and_then(|term| facts::category(&term.id));
    let is_whole_text = grant.kind == Kind::Text && grant.fit.is_some_and(|fit| fit.coverage > 0.8);
    let is_title = aside.is_shown
        && is_whole_text
        && aside.bytes.start < grant.bytes.start
        && grant.distance(aside) <= RIDER / 2;
    let is_aside = is_aside
        || (is_title && category(aside) == category(grant) && aside.license != grant.license);
    let repeats_dedication = aside.license == Expr::of(ids::PUBLIC_DOMAIN)
        && grant.license != aside.license
        && category(grant) == category(aside);
    // Notices often point to the text of a later version than the one that they grant.
    let points_to_kin = aside.role == Role::Pointer
        && grant.vague.is_empty()
        && single(aside).is_some_and(|meant| {
            grant.license.terms().iter().any(|term| family(&term.id) == family(&meant.id))
        });
    let is_idle_hint = aside.subject <= Subject::Hinted
        && aside.role == Role::Pointer
        && (grant.kind == Kind::Text || category(aside) <= category(grant));
    let is_aside = is_aside || repeats_dedication || points_to_kin || is_idle_hint;
    let outweighs = grant.role == Role::Grant
        || (grant.role == Role::Disclaimer && aside.role == Role::Pointer && grant.overlaps(aside));
    let is_dropped = is_aside && outweighs && grant.distance(aside) <= ONE_STATEMENT;
    if is_dropped && aside.fit.is_some() {
        grant.cover(&aside.bytes);
    }
    is_dropped
}

/// "BSD" or "the GPL" means the precise licence that the file also gives.
fn sharpen(precise: &mut Claim, loose: &mut Claim) -> bool {
    for term in precise.license.terms() {
        let is_vague = |claim: &Claim| claim.vague.iter().any(|vague| vague.id == term.id);
        let outranks = !is_vague(precise) || (precise.fit.is_some() && loose.fit.is_none());
        if let Some(at) = loose.vague.iter().position(|vague| outranks && vague.may_mean(&term.id))
        {
            let vague = loose.vague.remove(at);
            loose.license.replace(vague.id, term);
            loose.alternatives.clear();
            loose.was_vague = true;
        }
    }
    false
}

fn attach_exceptions(claims: &mut Vec<Claim>, mut exceptions: Vec<Claim>) {
    let mut orphans = Vec::new();
    let is_worded = |claim: &Claim| claim.rule.is_some();
    exceptions.sort_by_key(is_worded);
    for mut exception in exceptions {
        let Role::Exception(id) = exception.role else { continue };
        let near = neighbours(claims, &exception);
        // Words of its own add nothing to an exception that is known by name.
        let is_unlisted = ids::exception(id).is_none();
        let has_it = |claim: &Claim| {
            let mut own =
                claim.license.terms().into_iter().filter_map(|it| it.exception.as_deref());
            own.any(|own| {
                family(own) == family(id)
                    || facts::lifted_to(own).is_some()
                        && facts::lifted_to(own) == facts::lifted_to(id)
                    || is_unlisted && facts::lifted_to(own).is_some()
            })
        };
        let rank = |claim: &Claim| {
            (
                !has_it(claim) || claim.distance(&exception) > RIDER,
                !claim.license.takes_exception(),
                claim.distance(&exception)
                    + if claim.bytes.start > exception.bytes.start { RIDER } else { 0 },
            )
        };
        let is_scrap = exception.fit.is_some_and(Fit::is_scrap);
        match claims[near]
            .iter_mut()
            .filter(|claim| claim.distance(&exception) <= 4 * ONE_STATEMENT)
            .min_by_key(|claim| rank(claim))
        {
            // Exceptions share most of their words, so a small part of one does not say which it is.
            Some(host) if is_scrap && !has_it(host) => host.cover(&exception.bytes),
            Some(host) if is_unlisted && !host.license.takes_exception() => {}
            Some(host) => {
                if !has_it(host) {
                    host.license.attach(id);
                }
                host.cover(&exception.bytes);
            }
            None if exception.fit.is_some() => {
                exception.license = Expr::of(names::written_for(id).unwrap_or(ids::UNKNOWN));
                exception.license.attach(id);
                exception.changes.clear();
                orphans.push(exception);
            }
            None => {}
        }
    }
    claims.extend(orphans);
    claims.sort_by_key(|claim| claim.bytes.start);
}

fn neighbours(claims: &[Claim], of: &Claim) -> std::ops::Range<usize> {
    let at = claims.partition_point(|claim| claim.bytes.start <= of.bytes.start);
    at.saturating_sub(NEIGHBOURS)..claims.len().min(at + NEIGHBOURS)
}

fn join_choices(claims: &mut Vec<Claim>, remarks: &[Claim]) {
    for remark in remarks.iter().take(NEIGHBOURS * NEIGHBOURS) {
        let is_alternative = remark.role == Role::Alternatively;
        let next = claims.partition_point(|claim| claim.bytes.start < remark.bytes.start);
        // "Under both A and B. You may select one of them."
        if !is_alternative
            && let Some(named) = next.checked_sub(1).map(|before| &mut claims[before])
            && let (Kind::Notice, Expr::And(parts)) = (named.kind, &named.license)
            && named.distance(remark) <= RIDER / 3
            && let Some(either) = Expr::any(parts.clone())
        {
            named.license = either;
            continue;
        }
        let holder =
            next.checked_sub(1).filter(|&before| is_alternative || claims[before].overlaps(remark));
        let first = if is_alternative { holder } else { holder.or(Some(next)) };
        let Some(first) = first.filter(|&first| {
            first < claims.len() && claims[first].distance(remark) <= ONE_STATEMENT
        }) else {
            continue;
        };
        // A choice that names its licences is complete, and takes in their texts later.
        let (before, later) = claims.split_at_mut(first + 1);
        let (choice, mut taken) = (&mut before[first], 0);
        for second in later {
            let is_open = single(choice).is_some()
                || (!is_alternative && holder.is_none() && second.distance(choice) < 40);
            let is_offered = if is_alternative {
                taken == 0 && second.distance(remark) <= RIDER
            } else {
                is_open
            };
            // A later notice is about something else, but a text may follow after some words.
            let is_notice = !is_alternative && second.kind == Kind::Notice;
            let reach = if is_notice { RIDER / 2 } else { ONE_STATEMENT };
            if !is_offered || choice.distance(second) > reach {
                break;
            }
            let either = Expr::any([choice.license.clone(), second.license.clone()]);
            take_in(choice, second);
            choice.license = either.unwrap_or_else(|| second.license.clone());
            taken += 1;
        }
        claims.drain(first + 1..first + 1 + taken);
    }
}

/// Whether everything that `part` says is said by `whole`.
fn is_part_of(part: &Claim, whole: &Claim) -> bool {
    let whole_terms = whole.license.terms();
    let is_said = |term: &Term| {
        whole_terms.iter().any(|other| {
            let same_license =
                other.id == term.id || (part.open_ended && other.text_id() == term.text_id());
            same_license && (term.exception.is_none() || term.exception == other.exception)
        })
    };
    let mut terms = part.license.terms().into_iter();
    match (&part.license, &whole.license) {
        // `MODULE_LICENSE("Dual BSD/GPL")` under a tag that picks one of the two.
        (Expr::Or(_), _)
            if part.was_vague && part.fit.is_none() && part.distance(whole) > ONE_STATEMENT =>
        {
            terms.any(is_said)
        }
        (Expr::Or(_), Expr::Or(_)) | (Expr::Term(_), _) | (Expr::And(_), Expr::And(_)) => {
            terms.all(is_said)
        }
        (Expr::And(_), Expr::Or(_)) => part.kind == Kind::Notice && terms.all(is_said),
        (Expr::Or(_), Expr::And(parts)) => parts.contains(&part.license),
        (_, Expr::Term(_)) => terms.all(is_said),
    }
}

fn absorb_agreeing(whole: &mut Claim, part: &mut Claim) -> bool {
    if !is_part_of(part, whole) {
        return false;
    }
    // A remark that lists several licences gains no weight from the one of them that is applied.
    if matches!(whole.license, Expr::And(_)) && whole.subject < part.subject.min(Subject::Implied) {
        return false;
    }
    let is_near = whole.distance(part) <= ONE_STATEMENT;
    let is_choice = single(whole).is_none();
    // Two whole texts or headers in one file cover two works, each with its own holders.
    let is_second_copy = !is_choice
        && whole.kind == part.kind
        && (part.kind == Kind::Tag
            || (part.fit.is_some() && !(whole.is_truncated() && part.is_truncated())));
    let is_mere_mention = part.kind == Kind::Notice
        && (part.was_vague || part.open_ended || part.role == Role::Pointer)
        && whole.kind != Kind::Notice;
    let is_offered_text =
        is_choice && part.kind == Kind::Text && whole.distance(part) <= 4 * ONE_STATEMENT;
    if is_second_copy || !(is_near || is_mere_mention || is_offered_text) {
        return false;
    }
    if is_near || is_offered_text {
        take_in(whole, part);
    }
    true
}

/// The joined claim keeps its licence, and has the strongest evidence of the two.
fn take_in(whole: &mut Claim, part: &mut Claim) {
    let weight = |claim: &Claim| (claim.fit.map(|fit| fit.matched_words), claim.kind == Kind::Tag);
    if weight(part) > weight(whole) {
        (whole.kind, whole.fit) = (part.kind, part.fit);
    }
    whole.alternatives.retain(|id| part.alternatives.contains(id));
    // Along a run of claims, each takes in all before it, so neither list may be copied whole.
    if part.changes.len() > whole.changes.len() {
        std::mem::swap(&mut whole.changes, &mut part.changes);
    }
    whole.changes.append(&mut part.changes);
    for vague in part.vague.iter().filter(|_| single(part).is_none()) {
        if whole.vague.iter().all(|known| known.id != vague.id) {
            whole.vague.push(*vague);
        }
    }
    whole.open_ended &= part.open_ended;
    whole.subject = whole.subject.max(part.subject);
    whole.role = Role::Grant;
    whole.cover(&part.bytes);
}
