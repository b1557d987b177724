//! Clarifications state the right licence of a package or a file, for as long as its evidence stays the same.

use std::sync::Arc;

use foldhash::HashSet;

use super::identity::words_digest;
use super::target::{PackageName, Target};
use super::{Audit, Policy, PolicyLine, Violation};
use crate::db::expr::Expr;
use crate::inventory::{LegalFile, Located};
use crate::problem::Problem;
use crate::rule::Rule;

pub struct Clarification {
    pub target: Target,
    pub license: Expr,
    pub evidence: String,
    pub reason: String,
    pub origin: PolicyLine,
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
#[derive(Default)]
struct Tally {
    applied: usize,
    not_at_hand: usize,
    /// The hash of evidence that is not the pinned one.
    changed: Option<String>,
}

pub fn apply(policy: &Policy, audit: &mut Audit) -> Clarified {
    let mut clarified = Clarified::default();
    for clarification in &policy.clarifications {
        let Clarification { target, license, reason, origin, .. } = clarification;
        let tally = match target.package {
            Some(_) => clarification.apply_to_packages(audit, &mut clarified.packages),
            None => clarification.apply_to_files(audit),
        };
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

impl Clarification {
    fn apply_to_packages(&self, audit: &mut Audit, clarified: &mut HashSet<usize>) -> Tally {
        let mut tally = Tally::default();
        for (index, package) in audit.inventory.packages.iter_mut().enumerate() {
            let name = package.purl.as_deref().map(PackageName::of);
            if !self
                .target
                .covers(name.as_ref(), |glob| glob.matches(&audit.places.absolute(&package.path)))
            {
                continue;
            }
            // Having no evidence is the same for every release, so it speaks only for one that was looked at.
            let is_silent = package.evidence.is_empty() && package.legal_files.is_empty();
            let is_named = self.target.package.as_ref().is_some_and(PackageName::has_version);
            let was_looked_at = !is_silent
                || is_named
                || package.license.is_none() && (package.at_hand || !package.is_locked());
            match evidence_hash(&package.evidence, &package.legal_files) {
                hash if hash == self.evidence && was_looked_at => {
                    package.license = Some(self.license.clone());
                    clarified.insert(index);
                    tally.applied += 1;
                }
                hash if package.at_hand => tally.changed = Some(hash),
                _ => tally.not_at_hand += 1,
            }
        }
        let findings = audit.inventory.findings.iter_mut();
        for found in
            findings.filter(|found| found.package.is_some_and(|at| clarified.contains(&at)))
        {
            found.choice =
                found.package.and_then(|at| audit.inventory.packages[at].license.clone());
        }
        tally
    }

    fn apply_to_files(&self, audit: &mut Audit) -> Tally {
        let mut tally = Tally::default();
        for file in audit.inventory.findings.chunk_by_mut(|a, b| a.path == b.path) {
            let place = audit.places.absolute(&file[0].path);
            if file[0].package.is_some() || !self.target.covers(None, |glob| glob.matches(&place)) {
                continue;
            }
            let hash = evidence_hash(file, &[]);
            if hash != self.evidence {
                tally.changed = Some(hash);
                continue;
            }
            for found in file.iter_mut().filter(|found| found.finding.copied.is_none()) {
                found.choice = None;
                let finding = Arc::make_mut(&mut found.finding);
                finding.license = self.license.clone();
                finding.alterations.clear();
                finding.rewordings.clear();
                finding.alternatives.clear();
            }
            tally.applied += 1;
        }
        tally
    }
}
