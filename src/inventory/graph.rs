//! Gives packages their edges and their shortest chains.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::Package;
use super::reach::Reach;
use crate::ecosystem::model::{Edge, Lock, PackageSource};
use crate::scope::Scope;

/// Fills in the graph fields of a lock's packages, the first of which has the index `first`.
pub fn apply(lock: &Lock, reach: &Reach, packages: &mut [Package], first: usize) {
    for (at, (package, entry)) in packages.iter_mut().zip(&lock.entries).enumerate() {
        package.scope = reach.scope(lock, at);
        package.dependencies = (lock.records_edges && !entry.has_unread_needs).then(|| {
            let mut needed: Vec<usize> = entry.needs.iter().map(|edge| first + edge.to).collect();
            needed.sort_unstable();
            needed.dedup();
            needed
        });
    }
    for (package, is_conditional) in packages.iter_mut().zip(conditional(lock)) {
        package.is_conditional = is_conditional;
    }
    let members = lock.entries.iter().zip(&*packages).filter(|(_, package)| package.first_party);
    let asked_for = lock.roots.iter().chain(members.flat_map(|(entry, _)| &entry.needs));
    let mut direct: Vec<usize> = asked_for.map(|edge| edge.to).collect();
    if direct.is_empty() && lock.records_edges {
        direct = unneeded(lock);
    }
    trace_chains(packages, direct, first);
}

/// Marks the direct dependencies, and gives each other package the one before it on its shortest chain.
pub fn trace_chains(packages: &mut [Package], mut direct: Vec<usize>, first: usize) {
    let mut seen: Vec<bool> = packages.iter().map(|package| package.first_party).collect();
    // Of two chains that are equally short, the one that ships explains more.
    direct.sort_by_key(|&at| packages[at].scope);
    direct.retain(|&at| !std::mem::replace(&mut seen[at], true));
    direct.iter().for_each(|&at| packages[at].direct = true);
    let mut queue = VecDeque::from(direct);
    while let Some(from) = queue.pop_front() {
        for to in packages[from].dependencies.clone().into_iter().flatten().map(|to| to - first) {
            if !std::mem::replace(&mut seen[to], true) {
                packages[to].parent = Some(first + from);
                queue.push_back(to);
            }
        }
    }
}

/// With no manifest at hand, what no other package needs must be what the project asked for.
fn unneeded(lock: &Lock) -> Vec<usize> {
    let mut is_needed = vec![false; lock.entries.len()];
    lock.entries.iter().flat_map(|entry| &entry.needs).for_each(|edge| is_needed[edge.to] = true);
    (0..is_needed.len()).filter(|&at| !is_needed[at]).collect()
}

/// The edges that chains start with: the project's own, and one to each of its members.
fn starts(lock: &Lock) -> Vec<Edge> {
    let entries = lock.entries.iter().enumerate();
    let members = entries.filter(|(_, entry)| matches!(entry.source, PackageSource::Folder(_)));
    let members = members.map(|(to, _)| Edge { to, scope: Scope::Runtime });
    members.chain(lock.roots.iter().copied()).collect()
}

/// For each entry, whether a full install may leave it out, as every chain to it depends on the system.
fn conditional(lock: &Lock) -> Vec<bool> {
    let is_firm = |edge: &Edge| {
        !(lock.entries[edge.to].is_conditional
            || lock.drops_optional && edge.scope == Scope::Optional)
    };
    // A manifest's request is an edge of the project's as well as its member's, which has the condition.
    let members =
        lock.entries.iter().filter(|entry| matches!(entry.source, PackageSource::Folder(_)));
    let asked_conditionally: HashSet<_> =
        members.flat_map(|entry| &entry.conditional_needs).collect();
    let reached = |only_firm: bool| {
        let mut reached = vec![false; lock.entries.len()];
        let mut pending = starts(lock);
        pending.retain(|edge| !(only_firm && asked_conditionally.contains(&edge.to)));
        while let Some(edge) = pending.pop() {
            if (!only_firm || is_firm(&edge)) && !std::mem::replace(&mut reached[edge.to], true) {
                let entry = &lock.entries[edge.to];
                let holds =
                    |edge: &&Edge| !(only_firm && entry.conditional_needs.contains(&edge.to));
                pending.extend(entry.needs.iter().filter(holds));
            }
        }
        reached
    };
    let (at_all, always) = (reached(false), reached(true));
    let is_conditional = |at: usize| lock.entries[at].is_conditional || at_all[at] && !always[at];
    // Conditions on everything describe the project's own system, as an exported list's do.
    let is_member = |at: usize| matches!(lock.entries[at].source, PackageSource::Folder(_));
    let has_others = (0..always.len()).any(|at| !is_conditional(at) && !is_member(at));
    (0..always.len()).map(|at| has_others && is_conditional(at)).collect()
}
