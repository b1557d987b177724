//! Compares a lock entry's hash with the bytes at hand, and with what installers recorded.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use super::cache::{self, Candidate, Certainty, Found};
use super::lock::{self, Entry, Format, Lock, Origin};
use super::nupkg;
use crate::digest::{self, Algorithm, Digest, Hash};
use crate::ecosystem::Ecosystem;
use crate::rule::Rule;

#[derive(Default)]
pub struct Check {
    /// Bytes were hashed, and agree.
    pub verified: bool,
    /// Each with the rest of a sentence that starts with the package.
    pub faults: Vec<(Rule, String)>,
    /// The cached copy that the licence can be read from, and what reports call it.
    pub copy: Option<(PathBuf, String)>,
    /// The same copy, if it is a folder.
    pub unpacked: Option<PathBuf>,
}

pub fn check(lock: &Lock, entry: &Entry, found: Found) -> Check {
    let mut check = Check::default();
    // A commit is pinned by its name. npm's hash of one is of a tarball that it packs anew each time.
    let is_hashed = !matches!(entry.origin, Origin::Git { .. }) || lock.format == Format::Berry;
    let expected = if is_hashed { digest::strongest(&entry.hashes) } else { Vec::new() };
    let mut agreeing = None;
    let mut differing = Vec::new();
    for candidate in &found.candidates {
        let Some(algorithm) = expected.first().map(|digest| digest.algorithm) else { break };
        if agreeing.is_some() && candidate.certainty != Certainty::Certain {
            continue;
        }
        match hash(lock, entry, candidate, algorithm) {
            Ok(actual) if expected.contains(&&actual) => agreeing = agreeing.or(Some(candidate)),
            Ok(actual) => differing.push((candidate, actual)),
            Err(error) if candidate.certainty == Certainty::Possible => drop(error),
            Err(error) => {
                let complaint =
                    format!("was not verified, as {} cannot be read: {error}", candidate.shown);
                check.faults.push((Rule::NotCovered, complaint));
            }
        }
    }
    let counts = |certainty| {
        certainty == Certainty::Certain || certainty == Certainty::Likely && agreeing.is_none()
    };
    if let Some((candidate, actual)) =
        differing.iter().find(|(candidate, _)| counts(candidate.certainty))
    {
        check.faults.push(mismatch(entry, &format!("{} hashes to", candidate.shown), actual));
    } else if agreeing.is_some() {
        check.verified = true;
    } else if let Some((record, _)) = found.records.first() {
        let recorded: Vec<Hash> = found.records.iter().map(|(_, hash)| hash.clone()).collect();
        check.faults.extend(compare_with_record(entry, record, &recorded));
    }

    if let Some(other) = agreeing.and_then(|candidate| other_package(lock, entry, candidate)) {
        check.faults.push((
            Rule::SourceMismatch,
            format!("has the hash of another package's archive: that of {other}"),
        ));
        check.verified = false;
        return check;
    }
    // Where a name says too little, a copy may be of another patch or revision unless its hash agrees.
    let is_named_fully = entry.origin == Origin::Registry
        && (entry.variant.is_none() || lock.format != Format::Berry);
    let archive = agreeing.or(found
        .candidates
        .first()
        .filter(|first| is_named_fully || first.certainty != Certainty::Possible));
    let separator = if lock.format == Format::Go { "@" } else { "-" };
    let shown = [Some(entry.name.as_str()), entry.version.as_deref()]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(separator);
    let archive = archive.map(|archive| (archive.path.clone(), archive.shown.clone()));
    check.copy = found.unpacked.clone().map(|folder| (folder, shown)).or(archive);
    check.unpacked = found.unpacked;
    check
}

fn hash(
    lock: &Lock,
    entry: &Entry,
    candidate: &Candidate,
    algorithm: Algorithm,
) -> io::Result<Digest> {
    match lock.format {
        Format::Go => cache::go::hash(&candidate.path, entry),
        Format::NuGet => {
            let bytes = std::fs::read(&candidate.path)?;
            algorithm.hash(nupkg::without_signature(&bytes).unwrap_or(bytes).as_slice())
        }
        _ => algorithm.hash(File::open(&candidate.path)?),
    }
}

/// npm's cache is keyed by hash, so any package's hash leads to an archive that agrees with it.
fn other_package(lock: &Lock, entry: &Entry, archive: &Candidate) -> Option<String> {
    if lock.ecosystem() != Ecosystem::Npm
        || lock.format == Format::Berry
        || entry.origin != Origin::Registry
    {
        return None;
    }
    let (name, version) = cache::packed_release(&archive.path)?;
    let packed =
        lock::release(Ecosystem::Npm, &name, entry.version.as_ref().map(|_| version.as_str()));
    (packed != entry.release(Ecosystem::Npm)).then(|| format!("{name}@{version}"))
}

/// A mismatch if the record has hashes of the entry's algorithm, and none of them is the entry's.
pub fn compare_with_record(
    entry: &Entry,
    record: &str,
    recorded: &[Hash],
) -> Option<(Rule, String)> {
    let expected = digest::strongest(&entry.hashes);
    let algorithm = expected.first()?.algorithm;
    let digests = recorded.iter().filter_map(|hash| hash.digest.as_ref().ok());
    let comparable: Vec<_> = digests.filter(|digest| digest.algorithm == algorithm).collect();
    let differing = comparable
        .first()
        .filter(|_| !comparable.iter().any(|digest| expected.contains(digest)))?;
    Some(mismatch(entry, &format!("{record} has"), differing))
}

fn mismatch(entry: &Entry, witness: &str, actual: &Digest) -> (Rule, String) {
    let is_comparable = |hash: &&Hash| {
        hash.digest.as_ref().is_ok_and(|digest| digest.algorithm == actual.algorithm)
    };
    let complaint = match entry.hashes.iter().filter(is_comparable).collect::<Vec<_>>()[..] {
        [locked] => format!("is locked to {locked}, but {witness} {}", actual.brief_like(locked)),
        [first, ..] => format!(
            "is locked to several hashes, but {witness} {}, which is none of them",
            actual.brief_like(first)
        ),
        [] => format!("has another hash than {witness}"),
    };
    (Rule::IntegrityMismatch, complaint)
}
