//! Turns what a decision rests on into short hashes, which baselines and waivers store.
//!
//! A change to how a hash is made needs a new baseline format.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use super::{Audit, Violation};
use crate::db::expr::Expr;
use crate::db::ids;
use crate::detect::{Finding, Kind};
use crate::digest::Algorithm;
use crate::inventory::Package;
use crate::problem::{Ground, Problem};
use crate::rule::Rule;
use crate::store::{Location, Store, decode};

/// Whether the licence's name stands for a kind of terms, so that only the words say what they are.
pub fn is_kind_of_terms(license: &Expr) -> bool {
    [ids::UNKNOWN, ids::RESTRICTED, ids::PROPRIETARY].iter().any(|id| license.names(id))
}

/// The words of a finding, if its licence's name does not say what they allow.
pub fn terms_of(finding: &Finding) -> Option<Ground> {
    // A manifest's word for "closed" says no more, and its line may hold the version too.
    let is_closed = finding.kind == Kind::Manifest && finding.license == Expr::of(ids::PROPRIETARY);
    (is_kind_of_terms(&finding.license) && !is_closed)
        .then(|| Ground::Words(finding.excerpt.to_string()))
}

/// Each change to a known text. A quote that was cut short stands for the whole finding.
pub fn changes_of(finding: &Finding) -> Vec<Ground> {
    let changes = finding.alterations.iter().chain(&finding.rewordings);
    let words =
        changes.map(|change| match change.added.contains('…') || change.removed.contains('…') {
            true => finding.excerpt.to_string(),
            false => format!("{} becomes {}", change.removed, change.added),
        });
    words.map(Ground::Words).collect()
}

pub fn of_problem(problem: &Problem, package: Option<&Package>) -> Vec<Ground> {
    match package {
        _ if !problem.grounds.is_empty() || problem.rule == Rule::LicenseMismatch => {
            problem.grounds.clone()
        }
        Some(package) if package.hashes.is_empty() => {
            package.source.iter().chain(&package.commit).cloned().map(Ground::Exact).collect()
        }
        Some(package) => {
            package.hashes.iter().map(|hash| Ground::Exact(hash.written.clone())).collect()
        }
        None => vec![Ground::File(problem.path.clone())],
    }
}

impl Violation {
    pub(super) fn ground_hashes(&self, audit: &Audit) -> BTreeSet<String> {
        let hash = |ground: &Ground| match ground {
            Ground::Exact(text) => short(text.as_bytes()),
            Ground::Words(text) => short(words(text).as_bytes()),
            Ground::File(file) => content(&audit.store, file),
            Ground::Folder(folder) => {
                let files = audit.store.digests(folder, Algorithm::Sha256).unwrap_or_default();
                short(
                    files
                        .iter()
                        .map(|(name, it)| format!("{name} {} ", it.hex()))
                        .collect::<String>()
                        .as_bytes(),
                )
            }
        };
        self.grounds.iter().map(hash).collect()
    }

    /// One hash of all its grounds, to pin a waiver to. `None` if its rule, package and licence say all.
    pub(super) fn evidence(&self, audit: &Audit) -> Option<String> {
        let hashes: String = self.ground_hashes(audit).into_iter().collect();
        (!hashes.is_empty()).then(|| format!("sha256:{}", Algorithm::Sha256.hex_of(&hashes)))
    }
}

/// It stays the same when a text is wrapped, indented or saved in another encoding.
pub fn content(store: &Store, file: &Location) -> String {
    match store.bytes(file) {
        Ok(bytes) if decode::Decoder::of(&bytes).is_some() => {
            short(decode::decode_text(&bytes).replace(char::is_whitespace, "").as_bytes())
        }
        Ok(bytes) => short(&bytes),
        Err(_) => short(store.stand_in(file).as_bytes()),
    }
}

/// Without case, marks, and the years of a copyright line, which change while the terms stay.
fn words(text: &str) -> String {
    let text = text.to_lowercase().replace('©', " c ");
    let mut is_dated = false;
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let lasting = words.filter(|word| {
        let is_year = is_dated && word.chars().all(|c| c.is_ascii_digit());
        is_dated = is_year || matches!(*word, "copyright" | "c");
        !is_year
    });
    lasting.collect::<Vec<_>>().join(" ")
}

fn short(bytes: &[u8]) -> String {
    hex::encode(&Sha256::digest(bytes)[..12])
}
