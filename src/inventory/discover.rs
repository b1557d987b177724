//! Finds and reads the project's lockfiles.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::digest::Hash;
use crate::ecosystem::Ecosystem;
use crate::ecosystem::model::{
    Include, Lock, LockBudget, LockFormat, LockSource, Release, Surroundings, known_file,
};
use crate::parallel;
use crate::store::{Location, LocationBuf};

/// Every lockfile that is not part of a dependency, by path.
pub fn locks(around: Surroundings) -> Vec<Lock> {
    let Surroundings { tree, in_dependency, .. } = around;
    let mut pending = parallel::filter_map(tree.files, |at, file| {
        let text = file.text.as_deref().filter(|_| !in_dependency[at])?;
        Some((
            file.path.clone(),
            file.embedded.or_else(|| known_file::lockfile_with(tree.layout(&file.path), text))?,
        ))
    });
    let mut seen: HashSet<LocationBuf> = pending.iter().map(|(path, _)| path.clone()).collect();
    let mut locks = Vec::new();
    let mut budgets: HashMap<LocationBuf, LockBudget> = HashMap::default();
    while !pending.is_empty() {
        pending.sort_by(|a, b| a.0.cmp(&b.0));
        // The lockfiles in an archive share their budget, so they are read in turn.
        let groups = pending.par_chunk_by(|a, b| a.0.outermost() == b.0.outermost());
        let read = groups.flat_map_iter(|group| {
            let mut budget = budgets.get(group[0].0.outermost()).copied().unwrap_or_default();
            group.iter().filter_map(move |(path, kind)| {
                read(around, path, *kind, budget).inspect(|lock| budget = lock.budget)
            })
        });
        let read: Vec<Lock> = read.collect();
        budgets.extend(read.iter().map(|lock| (lock.path.outermost().to_owned(), lock.budget)));
        let included = read.iter().flat_map(|lock| {
            lock.includes
                .iter()
                .map(|include| (include.path.clone(), (lock.ecosystem, lock.format)))
        });
        pending = included.filter(|(path, _)| seen.insert(path.clone())).collect();
        locks.extend(read);
    }
    locks.sort_by(|a, b| a.path.cmp(&b.path));
    apply_includes(&mut locks);
    locks
}

/// A lock that includes a file has already read it, or reported why it could not.
fn read(
    around: Surroundings,
    path: &Location,
    (ecosystem, format): (&'static dyn Ecosystem, &'static LockFormat),
    budget: LockBudget,
) -> Option<Lock> {
    let text = around.tree.read(path).ok()?;
    let source = LockSource::new(around, around.tree.file(path)?, &text);
    Some(source.read(ecosystem, format, budget)).filter(|lock| !lock.is_prose)
}

/// Hands each include's scope and registries down to all the files that it reaches.
fn apply_includes(locks: &mut [Lock]) {
    let mut pending: Vec<_> = locks.iter().flat_map(|lock| lock.includes.clone()).collect();
    let mut seen = HashSet::default();
    while let Some(Include { path, scope, registries }) = pending.pop() {
        let urls: Vec<_> = registries.iter().map(|registry| registry.url.clone()).collect();
        let found = locks.binary_search_by(|lock| lock.path.cmp(&path)).ok();
        let Some(at) = found.filter(|&at| seen.insert((at, scope, urls.clone()))) else { continue };
        let lock = &mut locks[at];
        lock.entries.iter_mut().for_each(|entry| entry.scope = entry.scope.min(scope));
        lock.set_registries(|entry| {
            let known: Vec<_> =
                entry.addresses.iter().chain(&entry.registries).map(|it| it.url.clone()).collect();
            urls.iter().filter(move |url| !known.contains(url)).map(String::as_str)
        });
        let onward = lock.includes.iter().map(|include| include.path.clone());
        pending.extend(onward.map(|path| Include { path, scope, registries: registries.clone() }));
    }
}

/// What an installer noted about the archives that it unpacked.
pub struct InstallerRecord {
    pub path: LocationBuf,
    pub hashes: HashMap<Release, Vec<Hash>>,
}

pub fn installer_record(around: Surroundings, lock: &Lock) -> Option<InstallerRecord> {
    let path = lock.path.folder().child(lock.format.installer_record?);
    let mut hashes: HashMap<_, Vec<_>> = HashMap::default();
    let record = read(around, &path, (lock.ecosystem, lock.format), LockBudget::default())?;
    for entry in record.entries {
        hashes.entry(lock.release(&entry)).or_default().extend(entry.hashes);
    }
    Some(InstallerRecord { path, hashes })
}
