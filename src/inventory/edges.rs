//! Adds the edges that only the packages' own manifests record.

use foldhash::{HashMap, HashSet};

use super::Package;
use super::contents::Contents;
use super::installed::Installed;
use crate::ecosystem::model::{Lock, Names, PackageSource, Surroundings};
use crate::scope::Scope;

/// `contents` has all that was read of each entry.
pub fn complete(lock: &mut Lock, contents: &[Vec<&Contents>], around: Surroundings) {
    let manifests: Vec<_> =
        contents.iter().map(|it| it.iter().find_map(|it| it.manifest_text.as_deref())).collect();
    let conventions = lock.ecosystem.conventions();
    if let Some(refine) = conventions.refine {
        refine(lock, &manifests, around);
    }
    let Some(read_needs) = conventions.read_needs else { return };
    if lock.entries.iter().all(|entry| !entry.has_unread_needs) {
        return;
    }
    let names = Names::with_aliases(lock);
    for (from, manifest) in manifests.iter().enumerate() {
        let Some(text) = manifest.filter(|_| lock.entries[from].has_unread_needs) else { continue };
        lock.entries[from].has_unread_needs = false;
        for request in read_needs(text) {
            let others = names.get(&request.name).iter().filter(|&&to| to != from);
            others.for_each(|&to| lock.link(Some(from), to, request.scope));
        }
    }
    lock.records_edges = lock.entries.iter().any(|entry| !entry.has_unread_needs);
    doubt_tools(lock);
    // A flat list asks for everything, so what another package needs is taken to be there for that one.
    if lock.format.is_written_by_hand {
        let needed: HashSet<_> =
            lock.entries.iter().flat_map(|it| &it.needs).map(|it| it.to).collect();
        for edge in lock.roots.extract_if(.., |edge| needed.contains(&edge.to)) {
            lock.entries[edge.to].scope = lock.entries[edge.to].scope.min(edge.scope);
        }
    }
}

/// What ships may need anything if its manifest is not here, so no chain proves that a package is only a tool.
fn doubt_tools(lock: &mut Lock) {
    let may_ship = may_ship(lock);
    if lock
        .entries
        .iter()
        .zip(&may_ship)
        .any(|(entry, may_ship)| entry.has_unread_needs && *may_ship)
    {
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

/// Links the copies that no lockfile lists to those that are installed beside them.
/// `unlisted` has each such copy's package.
pub fn link_unlisted(
    installed: &Installed,
    unlisted: &HashMap<usize, usize>,
    packages: &mut [Package],
) {
    let key = |copy: usize, name: &str| {
        let copy = &installed.copies[copy];
        (copy.root.folder(), copy.ecosystem.release(name, None))
    };
    let mut copies: Vec<_> = unlisted.iter().map(|(&copy, &package)| (copy, package)).collect();
    copies.retain(|&(_, package)| packages[package].ecosystem.conventions().read_needs.is_some());
    copies.sort_unstable_by_key(|&(_, package)| package);
    let named = |&(copy, package): &(usize, usize)| {
        Some((key(copy, packages[package].name.as_ref()?), package))
    };
    let by_name: HashMap<_, _> = copies.iter().filter_map(named).collect();
    for &(copy, package) in &copies {
        let manifest = installed.contents[copy].manifest_text.as_ref();
        let read_needs = packages[package].ecosystem.conventions().read_needs;
        packages[package].dependencies = read_needs.zip(manifest).map(|(read_needs, text)| {
            let mut needed: Vec<_> = read_needs(text)
                .iter()
                .filter_map(|it| by_name.get(&key(copy, &it.name)))
                .copied()
                .collect();
            needed.sort_unstable();
            needed.dedup();
            needed
        });
    }
    let needs =
        copies.iter().flat_map(|&(_, package)| packages[package].dependencies.iter().flatten());
    let needed: HashSet<usize> = needs.copied().collect();
    let tops = copies.iter().map(|&(_, package)| package).filter(|it| !needed.contains(it));
    super::graph::trace_chains(packages, tops.collect(), 0);
}
