//! Looks at what is at hand of each lock entry: hashes its bytes, and scans its cached copy if none is installed.

use foldhash::HashMap;
use rayon::prelude::*;

use super::Excludes;
use super::contents::Contents;
use super::discover;
use super::installed::Installed;
use super::matching::EntryId;
use super::vendor::Inspection;
use super::verify::{self, Check};
use crate::detect::Detector;
use crate::ecosystem::model::{
    Cached, Candidate, Lock, LockEntry, PackageCopy, PackageSource, Surroundings,
};
use crate::store::{Fetched, Location, LocationBuf, Store};

#[derive(Default)]
pub struct Examined {
    pub check: Check,
    /// Its installed and vendored copies.
    pub copies: Vec<usize>,
    /// Its cached copy, as a position in `Examination::cached`.
    pub cached: Option<usize>,
    pub vendored: Inspection,
}

pub struct Examination {
    /// By lock, and then by entry.
    pub entries: Vec<Vec<Examined>>,
    pub cached: Vec<Contents>,
}

/// `listed` has the entries of each installed copy.
pub fn examine(
    around: Surroundings,
    locks: &[Lock],
    installed: &Installed,
    listed: &[Vec<EntryId>],
    excludes: Excludes,
) -> Examination {
    let tree = around.tree;
    let mut copies_of: HashMap<EntryId, Vec<usize>> = HashMap::default();
    let mut inner_roots = vec![Vec::new(); installed.copies.len()];
    for (at, (copy, entries)) in installed.copies.iter().zip(listed).enumerate() {
        entries.iter().for_each(|&entry| copies_of.entry(entry).or_default().push(at));
        installed.parents[at].iter().for_each(|&parent| inner_roots[parent].push(&*copy.root));
    }
    let records: Vec<_> =
        locks.par_iter().map(|lock| discover::installer_record(around, lock)).collect();
    let ids = locks
        .iter()
        .enumerate()
        .flat_map(|(at, lock)| (0..lock.entries.len()).map(move |entry| (at, entry)));
    let ids: Vec<EntryId> = ids.collect();
    let examine = |&(lock_at, at): &EntryId| {
        let (lock, entry) = (&locks[lock_at], &locks[lock_at].entries[at]);
        let copies = copies_of.get(&(lock_at, at)).cloned().unwrap_or_default();
        // Each entry has a store of its own, so that what was read of its cached archive is let go.
        let (caches, is_fetched) = (Store::disk(), is_fetched(entry));
        let mut check =
            check(lock, entry, copies.iter().map(|&at| &installed.copies[at]), around, &caches);
        if let Some(record) =
            records[lock_at].as_ref().filter(|_| !matches!(entry.source, PackageSource::Git { .. }))
        {
            let recorded = record.hashes.get(&lock.release(entry)).map_or(&[][..], Vec::as_slice);
            check.compare_with_record(entry, &record.path, recorded);
        }
        for (record, hash) in &entry.recorded_hashes {
            check.compare_with_record(entry, record, std::slice::from_ref(hash));
        }
        let mut vendored = Inspection::default();
        for &at in &copies {
            let copy = &installed.copies[at];
            let published =
                check.published.as_deref().filter(|_| entry.source == PackageSource::Registry);
            let is_used = is_fetched && copy.root.below(lock.path.folder()).is_some();
            let claimed = vendored.add(
                tree,
                copy,
                is_used,
                published.map(|it| (&caches, it)),
                &inner_roots[at],
            );
            claimed
                .into_iter()
                .for_each(|(list, hash)| check.compare_with_record(entry, &list, &[hash]));
        }
        Examined { check, copies, cached: None, vendored }
    };
    let mut all: Vec<_> = ids.par_iter().map(examine).collect();

    // Several lockfiles may list one release, and its cached copy is scanned once.
    let mut positions: HashMap<LocationBuf, usize> = HashMap::default();
    let mut to_scan = Vec::new();
    for (examined, &(lock, at)) in all.iter_mut().zip(&ids) {
        let (Check { copy, texts, .. }, entry) = (&mut examined.check, &locks[lock].entries[at]);
        let unread = if examined.copies.is_empty() { copy } else { texts };
        examined.cached = unread.take().map(|copy| {
            *positions.entry(copy.place.clone()).or_insert_with(|| {
                to_scan.push((locks[lock].ecosystem_of(entry), &entry.name, copy));
                to_scan.len() - 1
            })
        });
    }
    let scan = |detector: &mut Detector, (ecosystem, name, copy): (_, &String, _)| {
        Contents::of_cached(ecosystem, copy, &|path| excludes(path, name), detector)
    };
    let cached = to_scan.into_par_iter().map_init(Detector::default, scan).collect();
    let mut all = all.into_iter();
    let entries =
        locks.iter().map(|lock| all.by_ref().take(lock.entries.len()).collect()).collect();
    Examination { entries, cached }
}

pub fn is_fetched(entry: &LockEntry) -> bool {
    !matches!(entry.source, PackageSource::Folder(_) | PackageSource::Bundled)
}

/// Hashes what the tree and the caches hold of an entry.
pub fn check<'a>(
    lock: &Lock,
    entry: &LockEntry,
    copies: impl Iterator<Item = &'a PackageCopy>,
    around: Surroundings,
    caches: &Store,
) -> Check {
    if !is_fetched(entry) {
        return Check::default();
    }
    let copies: Vec<_> = copies.collect();
    let mut cached = in_tree(lock, entry, copies.iter().filter_map(|copy| copy.archive.as_deref()));
    lock.ecosystem.find_cached(lock, entry, around.machine, &mut cached);
    // The lockfile's own client has its cache searched first.
    entry
        .ecosystem
        .iter()
        .for_each(|own| own.find_cached(lock, entry, around.machine, &mut cached));
    cached.offer_fetched(lock, entry, &around.machine.once(Fetched::locate));
    // Unpacking an archive for its name costs more than hashing it, and two records already give that name.
    let is_it = |copy: &&PackageCopy| {
        let stated = copy.name.as_ref().zip(copy.version.as_ref());
        stated.is_some_and(|(name, version)| entry.is(lock.ecosystem_of(entry), name, version))
    };
    if cached.came_from_address && cached.candidates.len() == 1 && copies.iter().any(is_it) {
        cached.packed_release = None;
    }
    verify::check(lock, entry, cached, [caches, around.tree.store])
}

/// Starts the search with the archives in the tree that hold a package of the entry's name and version.
fn in_tree<'a>(
    lock: &Lock,
    entry: &LockEntry,
    archives: impl Iterator<Item = &'a Location>,
) -> Cached {
    let candidates = archives.filter_map(|archive| {
        let certainty = (lock.ecosystem_of(entry).conventions().certainty_in_tree)(
            lock,
            entry,
            archive.name(),
        )?;
        let (place, shown) = (archive.to_owned(), archive.to_string());
        Some(Candidate { place, is_in_tree: true, shown, certainty, published: None })
    });
    Cached { candidates: candidates.collect(), ..Cached::default() }
}
