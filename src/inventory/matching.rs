//! Decides which lock entries each installed copy belongs to.

use foldhash::HashMap;

use super::installed::PackageCopy;
use super::lock::{Lock, Origin, Release};
use super::tree;

/// A lock and an entry in it, by their positions.
pub type EntryId = (usize, usize);

/// For each copy, the entries that it is a copy of. There are none if no lockfile lists it.
pub fn entries_of(copies: &[PackageCopy], locks: &[Lock]) -> Vec<Vec<EntryId>> {
    if copies.is_empty() {
        return Vec::new();
    }
    let mut by_place: HashMap<&str, Vec<EntryId>> = HashMap::default();
    let mut by_release: HashMap<Release, HashMap<&str, Vec<EntryId>>> = HashMap::default();
    for (lock_at, lock) in locks.iter().enumerate() {
        let project = lock.project_folder();
        for (at, entry) in lock.entries.iter().enumerate() {
            let archive = if let Origin::Archive(path) = &entry.origin { Some(path) } else { None };
            for place in entry.install_folder.iter().chain(archive) {
                by_place.entry(place).or_default().push((lock_at, at));
            }
            by_release
                .entry(entry.release(lock.ecosystem()))
                .or_default()
                .entry(project)
                .or_default()
                .push((lock_at, at));
        }
    }
    let find = |copy: &PackageCopy| {
        let release = copy.release();
        let version = release.as_ref().and_then(|(_, _, version)| version.as_ref());
        let has_version = |&(lock, at): &EntryId| {
            let (_, _, locked) = locks[lock].entries[at].release(copy.ecosystem);
            version.zip(locked).is_none_or(|(version, locked)| *version == locked)
        };
        let places = std::iter::once(&copy.root).chain(&copy.archive);
        let placed: Vec<_> = places
            .filter_map(|place| by_place.get(place.as_str()))
            .flatten()
            .copied()
            .filter(has_version)
            .collect();
        let Some(release) = release.clone().filter(|_| placed.is_empty()) else { return placed };
        let unpinned = (release.0, release.1.clone(), None);
        let projects: Vec<_> =
            [release, unpinned].iter().filter_map(|release| by_release.get(release)).collect();
        let listed_in = |folder| {
            projects
                .iter()
                .filter_map(|locks| locks.get(folder))
                .flatten()
                .copied()
                .collect::<Vec<_>>()
        };
        let nearest =
            tree::ancestors(&copy.root).map(listed_in).find(|entries| !entries.is_empty());
        nearest.unwrap_or_else(|| {
            // A virtual environment or a folder of archives may stand anywhere, but node_modules may not.
            let may_stand_apart = copy.archive.is_some() || !copy.root.contains("node_modules/");
            let mut all: Vec<_> = projects
                .iter()
                .flat_map(|locks| locks.values())
                .flatten()
                .copied()
                .filter(|_| may_stand_apart)
                .collect();
            all.sort_unstable();
            all
        })
    };
    copies.iter().map(find).collect()
}
