//! Finds and reads the project's lockfiles.

use foldhash::{HashMap, HashSet};

use super::lock::{Format, Lock, Release, Room, Source};
use super::tree::{self, Tree};
use crate::digest::Hash;
use crate::parallel;

/// Files that lockfiles are read together with, other than manifests.
const COMPANIONS: [&str; 5] = [
    "go.sum",
    "verification-metadata.xml",
    ".package-lock.json",
    ".pnpm/lock.yaml",
    ".cargo-checksum.json",
];

pub fn needs_text(path: &str) -> bool {
    Format::of(path).is_some() || COMPANIONS.iter().any(|name| path.ends_with(name))
}

/// Every lockfile that is not part of a dependency, by path.
pub fn locks(tree: Tree, in_dependency: &[bool], jobs: usize) -> Vec<Lock> {
    let named = tree
        .files
        .iter()
        .zip(in_dependency)
        .filter(|(file, in_dependency)| file.text.is_some() && !**in_dependency);
    let mut pending: Vec<(String, Format)> = named
        .filter_map(|(file, _)| Format::of(&file.path).map(|format| (file.path.clone(), format)))
        .collect();
    let mut seen: HashSet<String> = pending.iter().map(|(path, _)| path.clone()).collect();
    let mut locks = Vec::new();
    let mut rooms: HashMap<String, Room> = HashMap::default();
    while !pending.is_empty() {
        pending.sort_by(|a, b| a.0.cmp(&b.0));
        // The lockfiles in an archive share their room, so they are read in turn.
        let groups: Vec<_> = pending.chunk_by(|a, b| outermost(&a.0) == outermost(&b.0)).collect();
        let read = parallel::map(&groups, jobs, |(), group| {
            let mut room = rooms.get(outermost(&group[0].0)).copied().unwrap_or_default();
            let locks = group.iter().filter_map(|(path, format)| {
                read(tree, in_dependency, path, *format, room).inspect(|lock| room = lock.room)
            });
            locks.collect::<Vec<_>>()
        });
        rooms.extend(read.iter().flatten().map(|lock| (outermost(&lock.path).into(), lock.room)));
        let included = read
            .iter()
            .flatten()
            .flat_map(|lock| lock.includes.iter().map(|path| (path.clone(), lock.format)));
        pending = included.filter(|(path, _)| seen.insert(path.clone())).collect();
        locks.extend(read.into_iter().flatten());
    }
    locks.sort_by(|a, b| a.path.cmp(&b.path));
    locks
}

/// The file itself, or the outermost archive that holds it.
fn outermost(path: &str) -> &str {
    path.split_once("!/").map_or(path, |(archive, _)| archive)
}

fn read(
    tree: Tree,
    in_dependency: &[bool],
    path: &str,
    format: Format,
    room: Room,
) -> Option<Lock> {
    let file = &tree.files[tree.position(path)?];
    format.read(&Source { tree, in_dependency, file, text: &tree.text(path)? }, room)
}

/// What an installer noted about the archives that it unpacked.
pub struct InstallerRecord {
    pub path: String,
    pub hashes: HashMap<Release, Vec<Hash>>,
}

pub fn installer_record(
    tree: Tree,
    in_dependency: &[bool],
    lock: &Lock,
) -> Option<InstallerRecord> {
    let path = tree::join(lock.folder(), lock.format.installer_record()?);
    let mut hashes: HashMap<_, Vec<_>> = HashMap::default();
    for entry in read(tree, in_dependency, &path, lock.format, Room::default())?.entries {
        hashes.entry(entry.release(lock.ecosystem())).or_default().extend(entry.hashes);
    }
    Some(InstallerRecord { path, hashes })
}
