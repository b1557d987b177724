//! Checks vendored files against their checksums, and against the cached original.

use super::model::PackageProblem;
use crate::digest::{Algorithm, Hash};
use crate::ecosystem::model::{ChecksumList, PackageCopy, Vendoring};
use crate::problem::Ground;
use crate::rule::Rule;
use crate::store::{Digests, Location, LocationBuf, Skipped, Store, Unread};
use crate::walk::Tree;

#[derive(Default)]
pub struct Inspection {
    /// Each file that is not as it was published, the rest of a sentence that starts with it, and its bytes.
    pub changes: Vec<(LocationBuf, String, Ground)>,
    /// The copies for which there is neither a list of checksums nor an original.
    pub unchecked: Vec<LocationBuf>,
    pub problems: Vec<PackageProblem>,
}

const REMOVED: &str = "which was removed";

/// A path in a copy, with the rest of a sentence that starts with it.
type Change = (String, String);

impl Inspection {
    /// `is_used` says that a lockfile has its package manager build from this copy, and `inner` are
    /// the folders of the copies inside it. Returns the list of checksums, if that names its archive's hash.
    pub fn add(
        &mut self,
        tree: Tree,
        copy: &PackageCopy,
        is_used: bool,
        published: Option<(&Store, &Location)>,
        inner: &[&Location],
    ) -> Option<(LocationBuf, Hash)> {
        let vendoring = copy.vendoring?;
        match vendoring.checksums {
            Some((name, _)) if !is_used && !tree.has(&copy.root.child(name)) => return None,
            None if published.is_none() => {
                self.unchecked.extend(is_used.then(|| copy.root.clone()));
                return None;
            }
            _ => {}
        }
        let compared = tree.store.digests(&copy.root, Algorithm::Sha256).and_then(|mut files| {
            // No package manager vendors a link, so one counts as a file that holds its target's name.
            for Skipped { path, target, .. } in tree.links_under(&copy.root) {
                let target = target.as_ref().map_or("", |target| target.name());
                files
                    .entry(path[copy.root.len()..].into())
                    .or_insert(Algorithm::Sha256.hash(target.as_bytes())?);
            }
            files.retain(|name, _| {
                inner.iter().all(|folder| copy.root.child(name).below(folder).is_none())
            });
            let (mut changes, archive) =
                compare_with_list(tree, &copy.root, vendoring, &mut files)?;
            // Whoever edits a file can edit the list too, but not the cache.
            if let Some((caches, folder)) = published.filter(|_| changes.is_empty()) {
                changes = compare_with_published(
                    &files,
                    &caches.digests(folder, Algorithm::Sha256)?,
                    vendoring,
                );
            }
            // Where only the list is to blame, nothing vouches for any of the files.
            let all = || files.iter().map(|(name, it)| format!("{name} {} ", it.hex())).collect();
            let changes = changes.into_iter().map(|(name, how)| {
                let bytes = match files.get(&name) {
                    Some(digest) => digest.hex(),
                    None if how.ends_with(REMOVED) => how.clone(),
                    None => all(),
                };
                (copy.root.child(&name), how, Ground::Exact(bytes))
            });
            Ok((changes.collect::<Vec<_>>(), archive))
        });
        let (changes, archive) = compared.unwrap_or_else(|Unread(cause)| {
            let predicate = format!("was not compared with its copy in {}: {cause}", copy.root);
            self.problems.push(PackageProblem::new(Rule::NotCovered, predicate));
            Default::default()
        });
        self.changes.extend(changes);
        Some((copy.root.child(vendoring.checksums?.0), archive?))
    }
}

fn compare_with_list(
    tree: Tree,
    root: &Location,
    vendoring: &Vendoring,
    files: &mut Digests,
) -> Result<(Vec<Change>, Option<Hash>), Unread> {
    let Some((list, read)) = vendoring.checksums else { return Ok(Default::default()) };
    let about_list = |how: &str| vec![(list.into(), how.into())];
    if files.remove(list).is_none() {
        return Ok((about_list("is missing, so none of its files can be checked"), None));
    }
    let path = root.child(list);
    let text = tree.text(&path).map_or_else(|| tree.store.text(&path), |text| Ok(text.into()))?;
    let Some(ChecksumList { files: listed, archive }) = read(&text) else {
        return Ok((about_list("is not a list of checksums"), None));
    };
    if listed.is_empty() && !files.is_empty() {
        return Ok((about_list("was emptied, so none of its files can be checked"), archive));
    }
    let changed = files.iter().filter_map(|(name, actual)| match listed.get(name) {
        None => Some((name.clone(), format!("was added: {list} does not list it"))),
        Some(hex) => (*hex != actual.hex())
            .then(|| (name.clone(), format!("differs from its checksum in {list}"))),
    });
    let removed = listed.keys().filter(|name| !files.contains_key(*name));
    let removed = removed.flat_map(|name| about_list(&format!("lists {name}, {REMOVED}")));
    Ok((changed.chain(removed).collect(), archive))
}

fn compare_with_published(
    files: &Digests,
    published: &Digests,
    vendoring: &Vendoring,
) -> Vec<Change> {
    let changes = files.iter().filter_map(|(name, actual)| {
        let how = match published.get(name) {
            _ if (vendoring.rewrites)(name) => return None,
            Some(original) if original != actual => "differs from the published file in the cache",
            None if !(vendoring.adds)(name) => "is not among the published files in the cache",
            _ => return None,
        };
        Some((name.clone(), how.into()))
    });
    changes.collect()
}
