//! Compares a lock entry's hash with the bytes at hand, and with what installers recorded.

use super::contents::CachedCopy;
use super::model::PackageProblem;
use crate::db::expr::Expr;
use crate::digest::{self, Digest, Hash};
use crate::ecosystem::model::{Cached, Candidate, Certainty, Lock, LockEntry, PackageSource};
use crate::rule::Rule;
use crate::store::{LocationBuf, Store, Unread};

#[derive(Default)]
pub struct Check {
    /// Bytes were hashed, and agree.
    pub verified: bool,
    pub problems: Vec<PackageProblem>,
    /// The cached copy that the licence can be read from.
    pub copy: Option<CachedCopy>,
    pub described_license: Option<Expr>,
    /// Only its description is in a cache.
    pub lacks_code: bool,
    /// The cached licence texts that an installed copy lacks.
    pub texts: Option<CachedCopy>,
    /// The cached folder that a vendored copy is compared with. It may lie in an archive.
    pub published: Option<LocationBuf>,
}

/// `stores` are that of the caches, and that of the tree.
pub fn check(lock: &Lock, entry: &LockEntry, cached: Cached, stores: [&Store; 2]) -> Check {
    let mut check = Check {
        described_license: cached.described_license,
        lacks_code: cached.lacks_code,
        ..Check::default()
    };
    let store_of = |candidate: &Candidate| stores[usize::from(candidate.is_in_tree)];
    // A commit is pinned by its name. A hash beside it is of an archive that is packed anew each time,
    // with the same bytes only if the lockfile says how.
    let is_hashed = !matches!(entry.source, PackageSource::Git { .. })
        || entry.hashes.iter().any(Hash::is_repacked);
    let expected = if is_hashed { digest::accepted(&entry.hashes) } else { Vec::new() };
    let mut algorithms: Vec<_> = expected.iter().map(|digest| digest.algorithm).collect();
    algorithms.dedup();
    let (mut agreeing, mut differing) = (None, Vec::new());
    for candidate in cached.candidates.iter().filter(|_| !expected.is_empty()) {
        if agreeing.is_some() && candidate.certainty != Certainty::Certain {
            continue;
        }
        let hash = |&algorithm| {
            (lock.ecosystem.conventions().hash)(
                store_of(candidate),
                &candidate.place,
                entry,
                algorithm,
            )
        };
        match algorithms.iter().map(hash).collect::<Result<Vec<_>, _>>() {
            Ok(actual) if actual.iter().any(|it| expected.contains(&it)) => {
                agreeing = agreeing.or(Some(candidate))
            }
            Ok(mut actual) => differing.push((candidate, actual.swap_remove(0))),
            Err(_) if candidate.certainty == Certainty::Possible => {}
            Err(unread) => check.lose(candidate, unread),
        }
    }
    let counts = |certainty| {
        certainty == Certainty::Certain || certainty == Certainty::Likely && agreeing.is_none()
    };
    if let Some((candidate, actual)) = differing.iter().find(|(it, _)| counts(it.certainty)) {
        check.problems.push(mismatch(entry, &format!("{} hashes to", candidate.shown), actual));
    } else if agreeing.is_some() {
        check.verified = true;
    } else if let Some((record, _)) = cached.records.first() {
        let recorded: Vec<Hash> = cached.records.iter().map(|(_, hash)| hash.clone()).collect();
        check.compare_with_record(entry, record, &recorded);
    }

    let is_from_registry = entry.source == PackageSource::Registry;
    if let Some((archive, read)) = agreeing.zip(cached.packed_release).filter(|_| is_from_registry)
    {
        match read(store_of(archive), &archive.place) {
            Ok(Some((name, version))) if !entry.is(lock.ecosystem_of(entry), &name, &version) => {
                let predicate =
                    format!("has the hash of another package's archive: that of {name}@{version}");
                check.problems.push(PackageProblem::new(Rule::SourceMismatch, predicate));
                return Check { verified: false, ..check };
            }
            Ok(_) => {}
            Err(unread) => check.lose(archive, unread),
        }
    }
    // Where a name says too little, a copy may be of another patch or revision unless its hash agrees.
    let is_surely_it = |it: &&Candidate| {
        is_from_registry && !entry.is_patched || it.certainty != Certainty::Possible
    };
    let archive =
        agreeing.or(cached.candidates.first().filter(is_surely_it)).filter(|it| !it.is_in_tree);
    let unpacked = cached.unpacked.as_ref().map(|(folder, _)| folder.clone());
    let sound = agreeing.filter(|_| check.verified);
    check.published = sound.and_then(|archive| archive.published.clone()).or(unpacked);
    let copy =
        cached.unpacked.or(archive.map(|archive| (archive.place.clone(), archive.shown.clone())));
    check.copy = copy.map(|(place, shown)| CachedCopy {
        place,
        shown: shown.into(),
        inherited_license: cached.inherited_license,
        inherited_files: cached.inherited_files,
        scattered_files: cached.scattered_files,
    });
    check.texts = cached.uninstalled_texts.map(|(place, shown)| CachedCopy {
        place,
        shown: shown.into(),
        ..CachedCopy::default()
    });
    check
}

impl Check {
    fn lose(&mut self, candidate: &Candidate, Unread(cause): Unread) {
        let predicate = format!("was not verified, as {} cannot be read: {cause}", candidate.shown);
        self.problems.push(PackageProblem::new(Rule::NotCovered, predicate));
    }

    /// A mismatch if the record has hashes of the entry's algorithm, and none of them is the entry's.
    pub fn compare_with_record(&mut self, entry: &LockEntry, record: &str, recorded: &[Hash]) {
        let expected = digest::strongest(&entry.hashes);
        let digests = recorded.iter().filter_map(|hash| hash.digest.as_ref().ok());
        let comparable =
            digests.filter(|it| expected.first().is_some_and(|own| own.algorithm == it.algorithm));
        if !comparable.clone().any(|digest| expected.contains(&digest)) {
            let differing =
                comparable.take(1).map(|it| mismatch(entry, &format!("{record} has"), it));
            self.problems.extend(differing);
        }
    }
}

fn mismatch(entry: &LockEntry, witness: &str, actual: &Digest) -> PackageProblem {
    let is_comparable = |hash: &&Hash| {
        hash.digest.as_ref().is_ok_and(|digest| digest.algorithm == actual.algorithm)
    };
    let predicate = match entry.hashes.iter().filter(is_comparable).collect::<Vec<_>>()[..] {
        [locked] => format!("is locked to {locked}, but {witness} {}", actual.brief_like(locked)),
        [first, ..] => format!(
            "is locked to several hashes, but {witness} {}, which is none of them",
            actual.brief_like(first)
        ),
        [] => format!("has another hash than {witness}"),
    };
    let locked = entry.hashes.iter().map(|hash| hash.written.clone());
    PackageProblem::new(Rule::IntegrityMismatch, predicate).on(locked.chain([actual.hex()]))
}
