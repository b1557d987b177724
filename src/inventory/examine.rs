//! Looks at what is at hand of each lock entry: hashes its bytes, and scans its cached copy if none is installed.

use std::path::PathBuf;

use foldhash::HashMap;

use super::cache::Caches;
use super::contents::Contents;
use super::installed::Installed;
use super::lock::{Entry, Lock, Origin};
use super::matching::EntryId;
use super::tree::Tree;
use super::verify::{self, Check};
use super::{discover, vendor};
use crate::detect::Detector;
use crate::parallel;
use crate::rule::Rule;

#[derive(Default)]
pub struct Examined {
    pub check: Check,
    /// Its installed and vendored copies.
    pub copies: Vec<usize>,
    /// Its cached copy, as a position in `Examination::cached`.
    pub cached: Option<usize>,
    /// The vendored files that are not as published, each with the rest of a sentence about it.
    pub changed_files: Vec<(String, String)>,
}

pub struct Examination {
    /// By lock, and then by entry.
    pub entries: Vec<Vec<Examined>>,
    pub cached: Vec<Contents>,
}

/// `listed` has the entries of each installed copy.
pub fn examine(
    tree: Tree,
    locks: &[Lock],
    installed: &Installed,
    listed: &[Vec<EntryId>],
    jobs: usize,
) -> Examination {
    let mut copies_of: HashMap<EntryId, Vec<usize>> = HashMap::default();
    let mut inner_roots = vec![Vec::new(); installed.copies.len()];
    for (at, (copy, entries)) in installed.copies.iter().zip(listed).enumerate() {
        entries.iter().for_each(|&entry| copies_of.entry(entry).or_default().push(at));
        copy.parent.iter().for_each(|&parent| inner_roots[parent].push(copy.root.as_str()));
    }
    let records = parallel::map(locks, jobs, |(), lock| {
        discover::installer_record(tree, &installed.in_dependency, lock)
    });
    let caches = Caches::default();
    let ids: Vec<EntryId> = locks
        .iter()
        .enumerate()
        .flat_map(|(at, lock)| (0..lock.entries.len()).map(move |entry| (at, entry)))
        .collect();
    let mut all = parallel::map(&ids, jobs, |(), &(lock_at, at)| {
        let (lock, entry) = (&locks[lock_at], &locks[lock_at].entries[at]);
        let copies = copies_of.get(&(lock_at, at)).cloned().unwrap_or_default();
        let mut examined = Examined { copies, ..Examined::default() };
        if !matches!(entry.origin, Origin::Folder(_) | Origin::Bundled) {
            let archives = examined
                .copies
                .iter()
                .filter_map(|&copy| installed.copies[copy].archive.as_deref());
            let on_disk: Vec<&str> =
                archives.filter(|archive| lock.on_disk && !archive.contains("!/")).collect();
            examined.check = verify::check(lock, entry, caches.find(lock, entry, &on_disk));
        }
        if let Some(record) =
            records[lock_at].as_ref().filter(|_| !matches!(entry.origin, Origin::Git { .. }))
        {
            let recorded =
                record.hashes.get(&entry.release(lock.ecosystem())).map_or(&[][..], Vec::as_slice);
            examined.compare_with_record(entry, &record.path, recorded);
        }
        for copy in examined.copies.clone() {
            let original =
                examined.check.unpacked.as_deref().filter(|_| entry.origin == Origin::Registry);
            let inspection =
                vendor::inspect(tree, &installed.copies[copy], original, &inner_roots[copy]);
            let list = format!("{}{}", installed.copies[copy].root, vendor::CHECKSUM_FILE);
            examined.compare_with_record(entry, &list, inspection.claimed.as_slice());
            examined.changed_files.extend(inspection.changes);
        }
        examined
    });

    // Several lockfiles may list one release, and its cached copy is scanned once.
    let mut positions: HashMap<PathBuf, usize> = HashMap::default();
    let mut places = Vec::new();
    for (examined, &(lock, _)) in
        all.iter_mut().zip(&ids).filter(|(examined, _)| examined.copies.is_empty())
    {
        examined.cached = examined.check.copy.take().map(|(path, shown)| {
            *positions.entry(path.clone()).or_insert_with(|| {
                places.push((locks[lock].ecosystem(), path, shown));
                places.len() - 1
            })
        });
    }
    let cached =
        parallel::map(&places, jobs, |detector: &mut Detector, (ecosystem, path, shown)| {
            Contents::of_cached(*ecosystem, path, shown, detector)
        });
    let mut all = all.into_iter();
    let entries =
        locks.iter().map(|lock| all.by_ref().take(lock.entries.len()).collect()).collect();
    Examination { entries, cached }
}

impl Examined {
    fn compare_with_record(
        &mut self,
        entry: &Entry,
        record: &str,
        recorded: &[crate::digest::Hash],
    ) {
        if !self.check.faults.iter().any(|(rule, _)| *rule == Rule::IntegrityMismatch) {
            self.check.faults.extend(verify::compare_with_record(entry, record, recorded));
        }
    }
}
