//! The `integrity-*` rules that need no bytes: what the hashes themselves show.

use foldhash::HashMap;

use super::model::PackageProblem;
use super::{Integrity, Inventory, Package, source};
use crate::digest::{self, Algorithm, Digest, Hash, Hashed};
use crate::ecosystem::model::{Lock, LockEntry, PackageSource, Release};
use crate::problem::Problem;
use crate::rule::Rule;

/// What the entry's hashes come to before any bytes are compared, and the problem with them.
pub fn status(lock: &Lock, entry: &LockEntry) -> (Integrity, Option<PackageProblem>) {
    let needs_hash =
        entry.source == PackageSource::Registry && lock.records_hashes && !entry.hash_optional;
    if matches!(entry.source, PackageSource::Git { commit: Some(_) })
        && malformed(&entry.hashes).is_none()
    {
        (Integrity::Exempt, None)
    } else if !entry.hashes.is_empty() {
        hash_status(&entry.hashes)
    } else if needs_hash {
        // In a broken lockfile, the hash may only have been cut off.
        let predicate = "has no hash, so nothing shows that what is fetched is what was locked";
        (
            Integrity::Missing,
            lock.syntax_error
                .is_none()
                .then(|| PackageProblem::new(Rule::IntegrityMissing, predicate)),
        )
    } else {
        (if source::is_unpinned(entry) { Integrity::Missing } else { Integrity::Exempt }, None)
    }
}

pub fn hash_status(hashes: &[Hash]) -> (Integrity, Option<PackageProblem>) {
    let problem =
        malformed(hashes).map(|predicate| PackageProblem::new(Rule::IntegrityMalformed, predicate));
    (if problem.is_some() { Integrity::Malformed } else { Integrity::Recorded }, problem)
}

fn malformed(hashes: &[Hash]) -> Option<String> {
    hashes.iter().find_map(|hash| {
        hash.digest.as_ref().err().map(|cause| format!("has a malformed hash, {hash}: {cause}"))
    })
}

/// `integrity-weak`.
pub fn weak(inventory: &Inventory, minimum: Algorithm) -> Vec<Problem> {
    let problem = |(at, package): (usize, &Package)| {
        let best = digest::strongest(&package.hashes).first()?.algorithm;
        let is_relied_on = !matches!(package.integrity, Integrity::Exempt | Integrity::Malformed)
            && package.hashes.iter().any(|hash| hash.of != Hashed::Description);
        (best < minimum && is_relied_on).then(|| {
            let predicate = format!(
                "has only a {} hash, and the policy asks for {} or better",
                best.name(),
                minimum.name()
            );
            inventory.problem(Rule::IntegrityWeak, at, &predicate)
        })
    };
    inventory.packages.iter().enumerate().filter_map(problem).collect()
}

/// A package's word that a release in a registry has its hashes.
pub struct Claim<'a> {
    pub package: usize,
    pub release: Release,
    /// What else must be the same for two hashes of the release to be of the same file.
    pub edition: String,
    /// Claims are compared within one group. Each file of fragments is its own, and all lockfiles are one.
    pub group: &'a str,
}

impl Claim<'_> {
    pub fn of_entry(package: usize, lock: &Lock, entry: &LockEntry) -> Self {
        // Two lockfiles may list the files for different platforms.
        let edition = match lock.ecosystem_of(entry).conventions().has_several_files {
            true => entry.file_names.first().cloned().unwrap_or_else(|| lock.path.to_string()),
            false => entry.edition.clone(),
        };
        Self { package, release: lock.release(entry), edition, group: "" }
    }
}

/// `integrity-conflict`. Of two entries that disagree, one whose bytes were verified is not at fault.
pub fn conflicts(inventory: &Inventory, claims: &[Claim]) -> Vec<Problem> {
    let digests = |claim: &Claim| digest::strongest(&inventory.packages[claim.package].hashes);
    let mut by_release = HashMap::default();
    let mut by_digest: HashMap<(&str, &Digest), &Claim> = HashMap::default();
    let mut predicates = std::collections::BTreeMap::new();
    let mut blame = |pair: [&Claim; 2], describe: fn(&Package) -> String| {
        for (claim, other) in [(pair[0], pair[1]), (pair[1], pair[0])] {
            let (own, other) =
                (&inventory.packages[claim.package], &inventory.packages[other.package]);
            if own.integrity != Integrity::Verified || other.integrity == Integrity::Verified {
                predicates.entry(claim.package).or_insert_with(|| {
                    format!("{} at {}:{}", describe(other), other.path, other.line)
                });
            }
        }
    };
    for claim in claims {
        let own = digests(claim);
        let Some(algorithm) = own.first().map(|digest| digest.algorithm) else { continue };
        let earlier: &Claim = by_release
            .entry((claim.group, &claim.release, &claim.edition, algorithm))
            .or_insert(claim);
        if earlier.package != claim.package
            && !digests(earlier).iter().any(|digest| own.contains(digest))
        {
            blame([earlier, claim], |_| "has another hash here than".into());
        }
        let may_share = claim.release.ecosystem.conventions().may_share_hashes;
        for digest in own.into_iter().filter(|_| !may_share) {
            let earlier = *by_digest.entry((claim.group, digest)).or_insert(claim);
            if earlier.release != claim.release {
                blame([earlier, claim], |other| format!("has the same hash as {}", other.label()));
            }
        }
    }
    predicates
        .into_iter()
        .map(|(at, predicate)| inventory.problem(Rule::IntegrityConflict, at, &predicate))
        .collect()
}
