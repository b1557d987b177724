//! The `integrity-*` rules that need no bytes: what the hashes themselves show.

use foldhash::HashMap;

use super::lock::{Entry, Lock, Origin, Release};
use super::{Integrity, Inventory, Package, Problem, source};
use crate::digest::{self, Algorithm, Digest, Hash};
use crate::ecosystem::Ecosystem;
use crate::rule::Rule;

/// What the entry's hashes come to before any bytes are compared, and the fault in them.
pub fn status(lock: &Lock, entry: &Entry) -> (Integrity, Option<(Rule, String)>) {
    let needs_hash =
        entry.origin == Origin::Registry && lock.records_hashes && !entry.hash_optional;
    if matches!(entry.origin, Origin::Git { commit: Some(_) }) && malformed(&entry.hashes).is_none()
    {
        (Integrity::Exempt, None)
    } else if !entry.hashes.is_empty() {
        hash_status(&entry.hashes)
    } else if needs_hash {
        // In a broken lockfile, the hash may only have been cut off.
        let complaint = "has no hash, so nothing shows that what is fetched is what was locked";
        (
            Integrity::Missing,
            lock.fault.is_none().then(|| (Rule::IntegrityMissing, complaint.into())),
        )
    } else {
        (if source::is_unpinned(entry) { Integrity::Missing } else { Integrity::Exempt }, None)
    }
}

pub fn hash_status(hashes: &[Hash]) -> (Integrity, Option<(Rule, String)>) {
    let fault = malformed(hashes).map(|complaint| (Rule::IntegrityMalformed, complaint));
    (if fault.is_some() { Integrity::Malformed } else { Integrity::Recorded }, fault)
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
        let is_relied_on = !matches!(package.integrity, Integrity::Exempt | Integrity::Malformed);
        (best < minimum && is_relied_on).then(|| {
            let complaint = format!(
                "has only a {} hash, and the policy asks for {} or better",
                best.name(),
                minimum.name()
            );
            inventory.problem(Rule::IntegrityWeak, at, &complaint)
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
    pub fn of_entry(package: usize, lock: &Lock, entry: &Entry) -> Self {
        let edition = match lock.ecosystem() {
            // One name and version may come from two registries.
            Ecosystem::Cargo => entry.addresses.first().map(|address| address.url.clone()),
            // Two lockfiles may list the files for different platforms.
            Ecosystem::PyPi | Ecosystem::Maven if entry.file_names.is_empty() => {
                Some(lock.path.clone())
            }
            Ecosystem::PyPi | Ecosystem::Maven => entry.file_names.first().cloned(),
            // yarn berry's checksum is of a zip that depends on its version and settings.
            Ecosystem::Npm if entry.hashes.iter().any(|hash| !hash.covers_archive) => {
                Some(format!("{} {}", lock.path, entry.variant.as_ref().map_or(0, |_| entry.line)))
            }
            _ => entry.variant.clone(),
        };
        Self {
            package,
            release: entry.release(lock.ecosystem()),
            edition: edition.unwrap_or_default(),
            group: "",
        }
    }
}

/// `integrity-conflict`. Of two entries that disagree, one whose bytes were verified is not at fault.
pub fn conflicts(inventory: &Inventory, claims: &[Claim]) -> Vec<Problem> {
    let digests = |claim: &Claim| digest::strongest(&inventory.packages[claim.package].hashes);
    let mut by_release = HashMap::default();
    let mut by_digest: HashMap<(&str, &Digest), &Claim> = HashMap::default();
    let mut complaints = std::collections::BTreeMap::new();
    let mut blame = |pair: [&Claim; 2], describe: fn(&Package) -> String| {
        for (claim, other) in [(pair[0], pair[1]), (pair[1], pair[0])] {
            let (own, other) =
                (&inventory.packages[claim.package], &inventory.packages[other.package]);
            if own.integrity != Integrity::Verified || other.integrity == Integrity::Verified {
                complaints.entry(claim.package).or_insert_with(|| {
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
        // Maven artifacts that only redirect to others are all the same empty jar.
        for digest in own.into_iter().filter(|_| claim.release.0 != Ecosystem::Maven) {
            let earlier = *by_digest.entry((claim.group, digest)).or_insert(claim);
            if earlier.release != claim.release {
                blame([earlier, claim], |other| format!("has the same hash as {}", other.label()));
            }
        }
    }
    complaints
        .into_iter()
        .map(|(at, complaint)| inventory.problem(Rule::IntegrityConflict, at, &complaint))
        .collect()
}
