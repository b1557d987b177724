//! Scans the files of a git commit.

use std::collections::HashSet;
use std::io::Read;

use super::scanner::{FileScanner, StreamContext};
use super::{File, Options, Scan};
use crate::detect::Detector;
use crate::ecosystem;
use crate::store::{
    Installs, Location, LocationBuf, Revision, SkipReason, Tracked, Volume, WorkTree,
};

/// `work_tree` is today's scan. It spares reading the files that did not change, and lends the
/// packages that are installed today, of which the commit's lockfiles pick the versions that they ask for.
pub fn scan_revision(
    revision: &Revision,
    options: &Options,
    work_tree: Option<&Scan>,
) -> Result<Scan, String> {
    let mut detector = Detector::default();
    let mut scanner = FileScanner::new(options, &mut detector);
    let (mut committed, mut unchanged) = (HashSet::new(), HashSet::new());
    for Tracked { path, named, is_link } in revision.tracked() {
        if let Some(reason) = (options.selection.leave_out)(&path) {
            scanner.scan.omissions.skip(&path, reason);
        } else if work_tree.is_some() && revision.is_unchanged(&path) {
            unchanged.insert(path.clone());
        } else {
            let read = revision.read(&path, &mut |mut bytes| match is_link {
                false => scanner.read(bytes, StreamContext::outermost(&path, named)),
                true => {
                    let mut target = Vec::new();
                    bytes.read_to_end(&mut target)?;
                    scanner.scan.omissions.skip_link(&path, str::from_utf8(&target).ok());
                    Ok(())
                }
            });
            read.map_err(|cause| {
                format!(
                    "{path} cannot be read from the commit: {cause}. In a partial clone, fetch its \
                     files with `git fetch --refetch --no-filter`."
                )
            })?;
        }
        committed.insert(path);
    }
    let mut scan = scanner.scan;
    for root in revision.absent_roots().filter(|_| work_tree.is_none()) {
        scan.omissions.fail(root, "is not in that commit. Check the path.".into());
    }
    for submodule in revision.unread_submodules() {
        scan.omissions.skip(&submodule, SkipReason::EmptySubmodule);
    }
    if let Some(today) = work_tree {
        let mut is_installed = installed(revision, options)?;
        let mut is_lent = |path: &Location| {
            let file = path.outermost();
            unchanged.contains(file) || !committed.contains(file) && is_installed(file)
        };
        scan.files.extend(today.files.iter().filter(|file: &&File| is_lent(&file.path)).cloned());
        let skipped = today.omissions.skipped.iter().filter(|skipped| is_lent(&skipped.path));
        scan.omissions.skipped.extend(skipped.cloned());
        scan.layers.extend(today.layers.iter().filter(|layer| is_lent(&layer.image)).cloned());
    }
    Ok(Scan::merged([scan]))
}

/// Tells the files of installed packages that git never held.
fn installed(
    revision: &Revision,
    options: &Options,
) -> Result<impl FnMut(&Location) -> bool, String> {
    let work_trees = revision.work_trees()?;
    let mut installs = Installs::new(options.selection.install_folders);
    Ok(move |file: &Location| {
        let is_among = |listed: &HashSet<LocationBuf>| {
            listed.contains(file) || file.wholes().any(|folder| listed.contains(folder))
        };
        work_trees.iter().any(|WorkTree { top, tracked, untracked }| {
            // Vendored files are meant to be committed, so new ones belong to the change.
            (top.is_empty() || file.part_of(top).is_some())
                && !is_among(tracked)
                && (!is_among(untracked) || ecosystem::is_installers(file))
                && installs.hold(file, top)
        })
    })
}
