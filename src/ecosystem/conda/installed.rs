//! The copies in environments, in archives and in unpacked archives.

use super::Conda;
use super::package::{self, FileName};
use crate::ecosystem::prelude::*;

/// The file that makes a folder an environment.
pub const HISTORY: &str = "conda-meta/history";
pub const RECORDS: &str = "conda-meta/*.json";
pub const INDEX: &str = "info/index.json";

pub fn copy(tree: Tree, file: &File) -> Option<PackageCopy> {
    if !file.path.ends_with(".json") {
        None
    } else if known_file::matches(RECORDS, &file.path) {
        in_environment(tree, file)
    } else {
        known_file::matches(INDEX, &file.path).then(|| packed_or_unpacked(file))?
    }
}

/// A package has no folder of its own, so its record stands for one.
fn in_environment(tree: Tree, record: &File) -> Option<PackageCopy> {
    let FileName { name, version, .. } = name_of(&record.path)?;
    let prefix = record.path.folder().folder();
    let root = syntax::readable(syntax::json(record.text.as_deref()?));
    let paths =
        root.get("paths_data").get("paths").items().iter().filter_map(|it| it.get("_path").str());
    let listed: HashSet<_> = root.get("files").strings().chain(paths).collect();
    // The record is the dependency's word, so it can claim nothing outside the environment.
    let files = listed.into_iter().filter_map(|path| prefix.inside(&path.replace('\\', "/")));
    let files = files.filter(|file| file.folder() != record.path.folder());
    let positions =
        files.flat_map(|file| tree.position(&file).into_iter().chain(tree.span(&file.members())));
    let copy =
        PackageCopy { further_files: positions.collect(), ..PackageCopy::at(&Conda, &record.path) };
    Some(copy.called(name, Some(version)))
}

pub fn name_of(record: &Location) -> Option<FileName<'_>> {
    FileName::of_stem(record.name().strip_suffix(".json")?)
}

fn packed_or_unpacked(index: &File) -> Option<PackageCopy> {
    let top = index.path.folder().folder();
    // A `.conda` keeps its description in an archive of its own.
    let holders = [top, top.as_whole().folder()].into_iter().filter(|it| it.ends_with("!/"));
    let mut archives = holders.map(Location::as_whole);
    if let Some(archive) = archives.find(|it| FileName::of(it.name()).is_some()) {
        return Some(PackageCopy {
            archive: Some(archive.to_owned()),
            ..PackageCopy::at(&Conda, &archive.members())
        });
    }
    let (folder, root) =
        (FileName::of_stem(top.name())?, syntax::readable(syntax::json(index.text.as_deref()?)));
    (root.get("build").str() == Some(folder.build)).then(|| PackageCopy::at(&Conda, top))
}

/// The records of the environment that has this history.
pub fn records<'a>(
    tree: Tree<'a>,
    history: &Location,
) -> impl Iterator<Item = (&'a File, &'a str)> + use<'a> {
    let files = tree.directly_in(history.folder()).filter(|file| name_of(&file.path).is_some());
    files.filter_map(|file| Some((file, file.text.as_deref()?)))
}

/// Gives each entry the hashes that the project's environments recorded for the same address.
pub fn note_hashes(source: &LockSource, lock: &mut Lock) {
    let histories = source.own_files("history").filter(|it| known_file::matches(HISTORY, &it.path));
    let mut recorded = HashMap::default();
    for (file, text) in histories.flat_map(|history| records(source.tree, &history.path)) {
        let root = syntax::readable(syntax::json(text));
        let url = address::without_credentials(root.get("url").str().unwrap_or_default());
        recorded.entry(url).or_insert_with(|| (&file.path, package::hashes_in(&root)));
    }
    for entry in &mut lock.entries {
        if let Some(&(path, ref hashes)) =
            entry.addresses.first().and_then(|it| recorded.get(&it.url))
        {
            entry.recorded_hashes =
                hashes.iter().map(|hash| (path.clone(), hash.clone())).collect();
        }
    }
}
