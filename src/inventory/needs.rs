//! The edges that a lockfile leaves to its packages' own manifests.

use super::contents::Contents;
use crate::ecosystem::model::{Lock, Names, PackageSource};
use crate::scope::Scope;

/// `contents` has, for each entry, all that was read of it.
pub fn link(lock: &mut Lock, contents: &[Vec<&Contents>]) {
    let Some(read_needs) = lock.ecosystem.conventions().read_needs else { return };
    let names = Names::with_aliases(lock);
    for (from, contents) in contents.iter().enumerate() {
        let manifest = contents.iter().find_map(|it| it.manifest_text.as_deref());
        let Some(text) = manifest.filter(|_| lock.entries[from].has_unread_needs) else { continue };
        lock.entries[from].has_unread_needs = false;
        for request in read_needs(text) {
            names
                .get(&request.name)
                .iter()
                .for_each(|&to| lock.link(Some(from), to, request.scope));
        }
    }
    let may_ship = may_ship(lock);
    let unread = || lock.entries.iter().zip(&may_ship).filter(|(it, _)| it.has_unread_needs);
    lock.records_edges = unread().next().is_none();
    // What ships may need anything if its manifest is not here, so no chain proves that a package is only a tool.
    if unread().any(|(_, may_ship)| *may_ship) {
        for (entry, may_ship) in lock.entries.iter_mut().zip(may_ship) {
            let is_member = matches!(entry.source, PackageSource::Folder(_));
            let is_of_tool = |scope| !is_member && (!may_ship || scope == Scope::Dev);
            let edges = entry.needs.iter_mut().filter(|edge| is_of_tool(edge.scope));
            edges.for_each(|edge| edge.scope = Scope::Unknown);
        }
    }
}

/// For each entry, whether a chain that is not for development leads to it.
fn may_ship(lock: &Lock) -> Vec<bool> {
    let mut reached = vec![false; lock.entries.len()];
    let is_member = |&at: &usize| matches!(lock.entries[at].source, PackageSource::Folder(_));
    let roots = lock.roots.iter().filter(|edge| edge.scope != Scope::Dev).map(|edge| edge.to);
    let mut pending: Vec<_> = (0..reached.len()).filter(is_member).chain(roots).collect();
    while let Some(at) = pending.pop() {
        if !std::mem::replace(&mut reached[at], true) {
            let needs = lock.entries[at].needs.iter().filter(|edge| edge.scope < Scope::Dev);
            pending.extend(needs.map(|edge| edge.to));
        }
    }
    reached
}
