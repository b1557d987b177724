//! Clarifications state the right licence of a package or a file, for as long as its evidence stays the same.

use std::sync::Arc;

use foldhash::HashSet;

use super::identity::words_digest;
use super::lookup::Keyed;
use super::place::PathGlob;
use super::target::{PackageName, Target};
use super::{Audit, Policy, PolicyLine, Violation};
use crate::db::expr::Expr;
use crate::inventory::{self, Inventory, LegalFile, Located};
use crate::problem::Problem;
use crate::rule::Rule;

pub struct Clarification {
    pub target: Target,
    pub license: Expr,
    pub evidence: String,
    pub reason: String,
    pub origin: PolicyLine,
}

impl Keyed for Clarification {
    fn keys(&self) -> Vec<&str> {
        self.target.keys()
    }
}

#[derive(Default)]
pub struct Clarified {
    /// Indices of the packages whose licence was stated.
    pub packages: HashSet<usize>,
    /// Warnings about the clarifications themselves.
    pub lapsed: Vec<Violation>,
}

impl Clarified {
    pub fn answers(&self, problem: &Problem) -> bool {
        matches!(
            problem.rule,
            Rule::LicenseMismatch | Rule::LicenseMissing | Rule::LicenseUnavailable
        ) && problem.package.is_some_and(|at| self.packages.contains(&at))
    }
}

/// Covers the words of the licence statements and licence files, but not where they are.
pub fn evidence_hash(findings: &[Located], legal_files: &[LegalFile]) -> String {
    let statements = findings.iter().filter(|found| found.finding.copied.is_none());
    let statements = statements.map(|found| &*found.finding.excerpt);
    let texts = statements.chain(legal_files.iter().map(|file| file.text.as_str()));
    let mut digests: Vec<_> = texts.map(|text| hex::encode(words_digest([text]))).collect();
    digests.sort();
    digests.dedup();
    format!("sha256:{}", hex::encode(words_digest(digests.iter().map(String::as_str))))
}

/// What a clarification met with. Each subject that it names counts once.
#[derive(Clone, Default)]
struct Tally {
    applied: usize,
    not_at_hand: usize,
    /// The hash of evidence that is not the pinned one.
    changed: Option<String>,
}

pub fn apply(policy: &Policy, audit: &mut Audit) -> Clarified {
    let mut clarified = Clarified::default();
    let mut tallies = vec![Tally::default(); policy.clarifications.len()];
    if policy.clarifications.iter().any(|it| it.target.package.is_none()) {
        apply_to_files(policy, audit, &mut tallies);
        inventory::refresh_components(&mut audit.inventory);
    }
    if policy.clarifications.iter().any(|it| it.target.package.is_some()) {
        apply_to_packages(policy, audit, &mut tallies, &mut clarified.packages);
    }
    for (Clarification { target, license, reason, origin, .. }, tally) in
        policy.clarifications.iter().zip(tallies)
    {
        let subject = target.label();
        if tally.applied > 0 {
            audit.notes.push(format!("{subject} is clarified as {license} ({origin}): {reason}"));
        }
        clarified.lapsed.extend(origin.check_reason(
            policy,
            &format!("the clarification of {subject}"),
            reason,
        ));
        let predicate = match tally {
            Tally { changed: Some(now), .. } => {
                format!("has lapsed: its evidence changed, and is now {now}")
            }
            Tally { applied: 0, not_at_hand: 0, .. } if target.is_within(audit) => {
                "matches nothing".into()
            }
            _ => continue,
        };
        let message = format!("the clarification of {subject} {predicate}");
        clarified.lapsed.extend(origin.raise(policy, Rule::WaiverUnused, message));
    }
    clarified
}

fn apply_to_packages(
    policy: &Policy,
    audit: &mut Audit,
    tallies: &mut [Tally],
    clarified: &mut HashSet<usize>,
) {
    for (index, package) in audit.inventory.packages.iter_mut().enumerate() {
        let Some(name) = PackageName::of_package(package) else { continue };
        for (at, Clarification { target, license, evidence, .. }) in
            policy.clarifications.near(name.spellings())
        {
            let at_path = |glob: &PathGlob| glob.matches(&audit.places.absolute(&package.path));
            let Some(wanted) =
                target.package.as_ref().filter(|_| target.covers(Some(&name), at_path))
            else {
                continue;
            };
            // Having no evidence is the same for every release, so it speaks only for one that was looked at.
            let is_silent = package.evidence.is_empty() && package.legal_files.is_empty();
            let was_looked_at = !is_silent
                || wanted.has_version()
                || package.license.is_none() && (package.at_hand || !package.is_locked());
            match evidence_hash(&package.evidence, &package.legal_files) {
                hash if hash == *evidence && was_looked_at => {
                    package.license = Some(license.clone());
                    package.is_clarified = true;
                    clarified.insert(index);
                    tallies[at].applied += 1;
                }
                hash if package.at_hand => tallies[at].changed = Some(hash),
                _ => tallies[at].not_at_hand += 1,
            }
        }
    }
    let findings = audit.inventory.findings.iter_mut();
    for found in findings.filter(|found| found.package.is_some_and(|at| clarified.contains(&at))) {
        found.choice = found.package.and_then(|at| audit.inventory.packages[at].license.clone());
    }
}

fn apply_to_files(policy: &Policy, audit: &mut Audit, tallies: &mut [Tally]) {
    let Inventory { findings, packages, .. } = &mut audit.inventory;
    let files = findings.chunk_by_mut(|a, b| a.path == b.path);
    for file in
        files.filter(|file| file[0].package.is_none_or(|at| packages[at].is_judged_by_file()))
    {
        let place = audit.places.absolute(&file[0].path);
        let near = policy.clarifications.near([place.as_str()]);
        for (at, clarification) in
            near.filter(|(_, it)| it.target.covers(None, |glob| glob.matches(&place)))
        {
            let hash = evidence_hash(file, &[]);
            if hash != clarification.evidence {
                tallies[at].changed = Some(hash);
                continue;
            }
            for found in file.iter_mut().filter(|found| found.finding.copied.is_none()) {
                found.choice = None;
                let finding = Arc::make_mut(&mut found.finding);
                finding.license = clarification.license.clone();
                finding.alterations.clear();
                finding.rewordings.clear();
                finding.alternatives.clear();
            }
            tallies[at].applied += 1;
        }
    }
}
