//! Decides what the sentences that no licence accounts for come to: riders, or terms of their own.

use super::{ONE_STATEMENT, RIDER, neighbours};
use crate::db::ids;
use crate::db::rules::{Counts, Effect, Grade, SentenceRule};
use crate::detect::claim::{Change, Claim, Role};
use crate::detect::finding::{Kind, Subject};

/// Room for a blank line and comment marks, but for no words.
const NEXT_SENTENCE: usize = 20;

/// Makes each sentence of terms a rider on the licence beside it, or else a finding of its own.
pub fn attach(claims: &mut Vec<Claim>, sentences: Vec<Claim>, is_license_file: bool) {
    let mut own: Vec<Claim> = Vec::new();
    let reach = if is_license_file { 4 * ONE_STATEMENT } else { RIDER };
    let mut is_about_bundled = false;
    let is_unlicensed = claims.is_empty() && !is_license_file;
    for sentence in sentences {
        let Role::Terms(rule, quote) = &sentence.role else { continue };
        is_about_bundled |= rule.effect == Effect::Introduces;
        let is_collection = claims.len() > 2 || is_about_bundled;
        let is_sole = claims.len() == 1 && !is_about_bundled;
        let near = neighbours(claims, &sentence);
        // Code and prose start right below a short notice, and are no part of it.
        let reaches = |claim: &Claim| match is_license_file || claim.kind == Kind::Text {
            true => claim.distance(&sentence) <= reach,
            false => claim.distance(&sentence) <= RIDER / 3,
        };
        let hosts = claims[near].iter_mut().filter(|claim| reaches(claim));
        let host = hosts.min_by_key(|claim| claim.distance(&sentence));
        let place = host.as_deref().map_or(Counts::Anywhere, |host| {
            let distance = host.distance(&sentence);
            match () {
                _ if is_license_file && is_sole => Counts::InLicenseFile,
                _ if is_license_file && !is_collection && distance <= RIDER => Counts::BesideText,
                _ if host.kind != Kind::Text => Counts::Anywhere,
                _ if distance <= NEXT_SENTENCE && sentence.bytes.start >= host.bytes.end => {
                    Counts::BesideText
                }
                _ if distance <= RIDER / 3 && !is_collection => Counts::BesideText,
                _ => Counts::Anywhere,
            }
        });
        // Beside a licence, a grant in other words only sums it up.
        let grade = match rule.grade() {
            _ if rule.counts < place
                && place == Counts::BesideText
                && rule.effect >= Effect::Obliges =>
            {
                Grade::Rewords
            }
            _ if rule.counts < place => Grade::Harmless,
            // "Your use of the service is governed by its terms" is not about the licence beside it.
            _ if rule.effect == Effect::Closes
                && !is_license_file
                && sentence.subject < Subject::ThisWork =>
            {
                Grade::Harmless
            }
            Grade::Rewords if place != Counts::InLicenseFile || rule.effect != Effect::Remarks => {
                Grade::Harmless
            }
            grade => grade,
        };
        let stands_alone = rule.counts == Counts::Anywhere && rule.effect >= Effect::Grants;
        // `closed::settle` keeps such a ban only where a licence should have stood.
        let may_close =
            is_unlicensed && rule.counts == Counts::BesideText && rule.effect == Effect::Bans;
        match host {
            // Custom terms beside BSD's disclaimer are not BSD: report the terms.
            Some(host)
                if host.role == Role::Disclaimer
                    && stands_alone
                    && host.distance(&sentence) <= RIDER =>
            {
                host.cover(&sentence.bytes);
                *host = Claim { bytes: host.bytes.clone(), role: Role::Grant, ..sentence };
            }
            Some(host) if is_unlisted(host) => worsen(host, &sentence, rule),
            Some(host) if grade > Grade::Harmless => {
                let (at, added) = (sentence.bytes.start, quote.clone());
                let removed = String::new();
                host.changes.push(Change { at, added, removed, grade, rule: rule.name });
                if grade == Grade::Restricts {
                    host.cover(&sentence.bytes);
                }
            }
            Some(host) if rule.effect < Effect::Obliges && host.distance(&sentence) <= RIDER => {}
            _ => match own.last_mut().filter(|last| last.distance(&sentence) <= reach) {
                Some(last) => worsen(last, &sentence, rule),
                None if stands_alone || may_close => own.push(sentence),
                None => {}
            },
        }
    }
    claims.extend(own);
}

fn is_unlisted(claim: &Claim) -> bool {
    claim.kind != Kind::Tag && ids::UNLISTED_TERMS.iter().any(|id| claim.license.names(id))
}

/// Unlisted terms are named for the worst thing that they surely do.
fn worsen(terms: &mut Claim, sentence: &Claim, rule: &'static SentenceRule) {
    if rule.effect < Effect::Grants {
        return;
    }
    let severity =
        |claim: &Claim| ids::UNLISTED_TERMS.iter().position(|id| claim.license.names(id));
    if rule.counts == Counts::Anywhere {
        if severity(sentence) > severity(terms) {
            terms.license = sentence.license.clone();
        }
        if terms.rule.is_none_or(|worst| rule.effect > worst.effect || worst.counts < rule.counts) {
            terms.rule = Some(rule);
        }
    }
    terms.subject = terms.subject.max(sentence.subject);
    terms.cover(&sentence.bytes);
}
