//! Adds the edges that only the packages' own manifests record.

use foldhash::{HashMap, HashSet};

use super::Package;
use super::contents::Contents;
use super::installed::Installed;
use crate::ecosystem::model::{Lock, Names, Surroundings};
use crate::scope::Scope;

/// `contents` has all that was read of each entry.
pub fn complete(lock: &mut Lock, contents: &[Vec<&Contents>], around: Surroundings) {
    let manifests: Vec<_> =
        contents.iter().map(|it| it.first()?.manifest_text.as_deref()).collect();
    let conventions = lock.ecosystem.conventions();
    if let Some(refine) = conventions.refine {
        refine(lock, &manifests, around);
    }
    let Some(needs_in) = conventions.needs_in.filter(|_| !lock.records_edges) else { return };
    let names = Names::of(lock);
    for (from, manifest) in manifests.iter().enumerate() {
        lock.entries[from].has_unknown_needs = manifest.is_none();
        for name in manifest.iter().flat_map(|text| needs_in(text)) {
            let others = names.get(&name).iter().filter(|&&to| to != from);
            others.for_each(|&to| lock.link(Some(from), to, Scope::Unknown));
        }
    }
    lock.records_edges = manifests.iter().any(Option::is_some);
    // A flat list asks for everything, so what another package needs is taken to be there for that one.
    if lock.format.is_written_by_hand {
        let needed: HashSet<_> =
            lock.entries.iter().flat_map(|it| &it.needs).map(|it| it.to).collect();
        for edge in lock.roots.extract_if(.., |edge| needed.contains(&edge.to)) {
            lock.entries[edge.to].scope = lock.entries[edge.to].scope.min(edge.scope);
        }
    }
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
    copies.retain(|&(_, package)| packages[package].ecosystem.conventions().needs_in.is_some());
    copies.sort_unstable_by_key(|&(_, package)| package);
    let named = |&(copy, package): &(usize, usize)| {
        Some((key(copy, packages[package].name.as_ref()?), package))
    };
    let by_name: HashMap<_, _> = copies.iter().filter_map(named).collect();
    for &(copy, package) in &copies {
        let manifest = installed.contents[copy].manifest_text.as_ref();
        let needs_in = packages[package].ecosystem.conventions().needs_in;
        packages[package].dependencies = needs_in.zip(manifest).map(|(needs_in, text)| {
            let mut needed: Vec<_> = needs_in(text)
                .iter()
                .filter_map(|it| by_name.get(&key(copy, it)))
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
