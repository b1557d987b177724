//! Decides which lock entries each installed copy belongs to.

use foldhash::HashMap;

use crate::ecosystem::model::{Lock, LockEntry, PackageCopy, PackageSource, Release};
use crate::store::Location;

/// A lock and an entry in it, by their positions.
pub type EntryId = (usize, usize);

/// A copy that lies in no project may serve any. Where more projects than this list a release, only this
/// many such copies serve them, and the others are packages of their own.
const MOST_SHARED: usize = 8;

/// For each copy, the entries that it is a copy of. There are none if no lockfile lists it.
pub fn entries_of(copies: &[PackageCopy], locks: &[Lock]) -> Vec<Vec<EntryId>> {
    if copies.is_empty() {
        return Vec::new();
    }
    let mut by_place: HashMap<&Location, Vec<EntryId>> = HashMap::default();
    let mut by_release: HashMap<Release, HashMap<&Location, Vec<EntryId>>> = HashMap::default();
    for (lock_at, lock) in locks.iter().enumerate() {
        let project = lock.project_folder.as_deref().unwrap_or(lock.path.folder());
        for (at, entry) in lock.entries.iter().enumerate() {
            let archive =
                if let PackageSource::Archive(path) = &entry.source { Some(path) } else { None };
            for place in entry.install_folder.iter().chain(archive) {
                by_place.entry(place).or_default().push((lock_at, at));
            }
            by_release
                .entry(lock.release(entry))
                .or_default()
                .entry(project)
                .or_default()
                .push((lock_at, at));
        }
    }
    let mut shared: HashMap<Release, usize> = HashMap::default();
    let find = |copy: &PackageCopy| {
        let release =
            copy.name.as_ref().map(|name| copy.ecosystem.release(name, copy.version.as_deref()));
        let version = release.as_ref().and_then(|release| release.version.as_ref());
        let has_version = |&(lock, at): &EntryId| {
            let locked = locks[lock].release(&locks[lock].entries[at]).version;
            version.zip(locked).is_none_or(|(version, locked)| *version == locked)
        };
        let places = std::iter::once(&copy.root).chain(&copy.archive);
        let placed: Vec<_> = places
            .filter_map(|place| by_place.get(&**place))
            .flatten()
            .copied()
            .filter(has_version)
            .collect();
        let Some(release) = release.clone().filter(|_| placed.is_empty()) else { return placed };
        let unpinned = Release { version: None, ..release.clone() };
        // A build for one machine, such as `1.0+cpu`, is what a pin of `1.0` installs there.
        let public = copy.version.as_ref().and_then(|version| version.split_once('+'));
        let public =
            public.map(|(version, _)| copy.ecosystem.release(&release.name, Some(version)));
        let public =
            public.filter(|public| *public != release && !by_release.contains_key(&release));
        let projects: Vec<_> = [release.clone(), unpinned]
            .iter()
            .chain(&public)
            .filter_map(|release| by_release.get(release))
            .collect();
        let may_be = |&(lock, at): &EntryId| {
            let LockEntry { version, range, .. } = &locks[lock].entries[at];
            let installed = copy.version.as_ref().filter(|_| version.is_none());
            installed
                .is_none_or(|installed| (copy.ecosystem.conventions().may_admit)(range, installed))
        };
        let listed_in = |folder| {
            projects
                .iter()
                .filter_map(|locks| locks.get(folder))
                .flatten()
                .copied()
                .filter(may_be)
                .collect::<Vec<_>>()
        };
        let nearest = copy.root.ancestors().map(listed_in).find(|entries| !entries.is_empty());
        nearest.unwrap_or_else(|| {
            if copy.serves_only_above {
                return Vec::new();
            }
            let count = shared.entry(release).or_default();
            *count += 1;
            if *count > MOST_SHARED
                && projects.iter().map(|it| it.len()).sum::<usize>() > MOST_SHARED
            {
                return Vec::new();
            }
            let mut all: Vec<_> = projects
                .iter()
                .flat_map(|locks| locks.values())
                .flatten()
                .copied()
                .filter(may_be)
                .collect();
            all.sort_unstable();
            all
        })
    };
    copies.iter().map(find).collect()
}
