//! Shares out the tree's files among the installed and vendored copies that the ecosystems find.

use foldhash::HashSet;
use rayon::prelude::*;

use super::contents::Contents;
use super::system;
use crate::ecosystem::model::PackageCopy;
use crate::ecosystem::{self, ALL};
use crate::parallel;
use crate::scope::Scope;
use crate::store::Machine;
use crate::walk::Tree;

pub struct Installed {
    pub copies: Vec<PackageCopy>,
    /// For each copy, the one whose folder it is installed in.
    pub parents: Vec<Option<usize>>,
    /// For each copy, what it holds.
    pub contents: Vec<Contents>,
    /// For each file in the tree, the copy that it belongs to.
    pub owners: Vec<Option<usize>>,
    /// For each file in the tree, whether it belongs to a copy or is an installer's own.
    pub in_dependency: Vec<bool>,
    /// The package archives that are PATHs. Each is the work under audit, and not one of its dependencies.
    pub audited: Vec<PackageCopy>,
}

pub fn find(tree: Tree, machine: &Machine) -> Installed {
    let mut owners: Vec<Option<usize>> = vec![None; tree.files.len()];
    let (mut copies, mut parents) = (Vec::<PackageCopy>::new(), Vec::new());
    let is_all_packed = tree.files.iter().all(|file| file.named || file.path.is_member());
    let (audited, dependencies): (Vec<_>, Vec<_>) =
        candidates(tree).into_iter().partition(|copy| {
            is_all_packed
                && copy.archive.is_some()
                && !copy.stands_alone
                && !copy.root.folder().is_member()
        });
    for copy in dependencies {
        let span = tree.span(&copy.root);
        let parent = owners.get(span.start).copied().flatten().filter(|_| !copy.is_scattered);
        if span.is_empty() && !copy.is_scattered
            || parent.is_some_and(|outer| !is_nested(&copy, &copies[outer]))
        {
            continue;
        }
        for at in span.chain(copy.further_files.iter().copied()) {
            owners[at] = owners[at]
                .filter(|&owner| copies.get(owner).is_some_and(|it| it.is_scattered))
                .or(Some(copies.len()));
        }
        copies.push(copy);
        parents.push(parent);
    }
    for (at, copy) in copies.iter().enumerate() {
        copy.likely_files.iter().for_each(|&file| owners[file] = owners[file].or(Some(at)));
    }

    let mut files = vec![Vec::new(); copies.len()];
    for (file, owner) in tree.files.iter().zip(&owners) {
        owner.iter().for_each(|&owner| files[owner].push(file));
    }
    let read = copies.par_iter_mut().zip(files).map(|(copy, mut files)| {
        files.extend(copy.borrowed_files.iter().map(|&at| &tree.files[at]));
        files.sort_by_key(|file| &file.path);
        copy.ecosystem.conventions().identify.iter().for_each(|identify| identify(copy, machine));
        let mut contents = match copy.scope {
            Scope::System => system::contents(copy, &files),
            _ => Contents::of(copy.ecosystem, &files),
        };
        contents.manifest.license = contents.manifest.license.or(copy.license.take());
        if !copy.is_named_by_place {
            copy.name = contents.manifest.name.clone().or(copy.name.take());
            copy.version = contents.manifest.version.clone().or(copy.version.take());
        }
        contents
    });
    let contents = read.collect();
    let in_dependency = parallel::filter_map(tree.files, |at, file| {
        Some(
            owners[at].is_some()
                || !file.named && ecosystem::is_installers(tree.layout(&file.path)),
        )
    });
    Installed { copies, parents, contents, owners, in_dependency, audited }
}

/// What a dependency ships inside itself is part of it, unless the installer nests packages there.
fn is_nested(copy: &PackageCopy, outer: &PackageCopy) -> bool {
    let way = copy.root.below(&outer.root).zip(copy.ecosystem.conventions().nested_folder);
    copy.stands_alone && outer.ecosystem == copy.ecosystem
        || (outer.ecosystem, &outer.archive) == (copy.ecosystem, &copy.archive)
            && way.is_some_and(|(rest, nested)| !rest.is_empty() && rest.starts_with(nested))
}

/// Everything that looks like a copy, outer ones first.
fn candidates(tree: Tree) -> Vec<PackageCopy> {
    let found = parallel::stretches(tree.files.len(), |stretch| {
        let files =
            tree.files[stretch].iter().filter(|file| !file.named || file.embedded.is_some());
        let telling = files.filter(|file| {
            file.text.is_some() || ecosystem::is_installers(tree.layout(&file.path))
        });
        let copies = telling.flat_map(|file| ALL.iter().flat_map(move |it| it.copies(tree, file)));
        let mut seen = HashSet::default();
        copies.filter(|copy| seen.insert(copy.root.clone())).collect()
    });
    let mut found: Vec<PackageCopy> = parallel::joined(found);
    found.sort_by_key(|copy| (!copy.is_scattered, copy.root.depth()));
    found
}
