//! An installed environment, whose records together say all that a lockfile does.

use super::solution::Solution;
use super::{installed, package};
use crate::ecosystem::prelude::*;

pub fn read(source: &LockSource, lock: &mut Lock) {
    let (tree, prefix) = (source.tree, source.folder().folder());
    if is_locked(tree, prefix) {
        // It is then no lockfile, and its packages are the other one's copies.
        lock.is_prose = true;
        return;
    }
    // An environment lies beside the manifest that it was made from.
    lock.project_folder = Some(prefix.folder().to_owned());
    lock.records_hashes = false;
    let added = numbered_lines(source.text)
        .filter_map(|(line, number)| Some((line.strip_prefix('+')?.rsplit("::").next()?, number)));
    let lines: HashMap<_, _> = added.collect();
    let mut needs = Vec::new();
    for (file, text) in installed::records(tree, &source.file.path) {
        let Some(named) = installed::name_of(&file.path) else { continue };
        let root = syntax::json(text).unwrap_or_else(|error| {
            lock.fail(1, format!("its record {} does not parse at {error}", file.path.name()));
            error.partial
        });
        let line = lines.get(named.stem).copied().unwrap_or(1);
        // A local archive that a package was installed from is often gone.
        let url =
            root.get("url").str().filter(|url| url.contains("://") && !url.starts_with("file:"));
        let entry = package::conda_entry(url.unwrap_or_default(), &root, prefix, line);
        let mut entry =
            entry.unwrap_or_else(|| LockEntry::new(named.name, Some(named.version), line));
        entry.hashes = package::hashes_in(&root);
        entry.hash_place = Some((file.path.clone(), root.get("sha256").line.max(1)));
        let Some(at) = lock.add(LockEntry { scope: Scope::Runtime, ..entry }) else { return };
        let depends =
            root.get("depends").strings().filter_map(|it| package::request(it, Scope::Unknown, 1));
        // People remove packages by force, and what is not installed hides nothing.
        needs.push((
            at,
            depends
                .map(|it| Request { condition: "it is installed".into(), ..it })
                .collect::<Vec<_>>(),
        ));
    }
    let solution = Solution::of(lock, 0..lock.entries.len());
    needs.iter().for_each(|(at, needs)| solution.link(lock, *at, needs));
    if tree.file(&source.file.path).is_some_and(|file| file.named) && needs.is_empty() {
        lock.report_cut(1, "the records beside it are not among the PATHs");
    }
}

/// Whether a lockfile above the environment speaks for it. What that one lacks is still listed, as a copy.
fn is_locked(tree: Tree, prefix: &Location) -> bool {
    let mut files = prefix
        .ancestors()
        .flat_map(|folder| ["pixi.lock", "conda-lock.yml"].map(|it| folder.child(it)));
    files.any(|file| tree.has(&file))
}
