//! Works out scopes and shortest chains from a lock's edges.

use std::collections::VecDeque;

use super::lock::{Edge, Lock, Origin};
use super::{Package, Scope};

/// Fills in the graph fields of a lock's packages, the first of which has the index `first`.
pub fn apply(lock: &Lock, packages: &mut [Package], first: usize) {
    for ((package, entry), reached) in packages.iter_mut().zip(&lock.entries).zip(scopes(lock)) {
        package.scope = entry.scope.min(reached);
        package.dependencies = lock.records_edges.then(|| {
            let mut needed: Vec<usize> = entry.needs.iter().map(|edge| first + edge.to).collect();
            needed.sort_unstable();
            needed.dedup();
            needed
        });
    }
    let mut seen: Vec<bool> = packages.iter().map(|package| package.first_party).collect();
    let members = lock.entries.iter().zip(&seen).filter(|(_, is_member)| **is_member);
    let asked_for = lock.roots.iter().chain(members.flat_map(|(entry, _)| &entry.needs));
    let mut direct: Vec<usize> = asked_for.map(|edge| edge.to).collect();
    if direct.is_empty() && lock.records_edges {
        direct = unneeded(lock);
    }
    // Of two chains that are equally short, the one that ships explains more.
    direct.sort_by_key(|&at| packages[at].scope);
    direct.retain(|&at| !std::mem::replace(&mut seen[at], true));
    direct.iter().for_each(|&at| packages[at].direct = true);
    let mut queue = VecDeque::from(direct);
    while let Some(from) = queue.pop_front() {
        for edge in &lock.entries[from].needs {
            if !std::mem::replace(&mut seen[edge.to], true) {
                packages[edge.to].parent = Some(first + from);
                queue.push_back(edge.to);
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

/// A chain has the scope of its weakest edge, and a package that of its strongest chain.
fn scopes(lock: &Lock) -> Vec<Scope> {
    let mut scopes = vec![Scope::Unknown; lock.entries.len()];
    let members = lock
        .entries
        .iter()
        .enumerate()
        .filter(|(_, entry)| matches!(entry.origin, Origin::Folder(_)));
    let mut pending: Vec<Edge> =
        members.map(|(to, _)| Edge { to, scope: Scope::Runtime }).collect();
    pending.extend(&lock.roots);
    while let Some(Edge { to, scope }) = pending.pop() {
        // A scope only ever improves, so no package is visited more often than there are scopes.
        if scope < scopes[to] {
            scopes[to] = scope;
            let entry = &lock.entries[to];
            let onward = entry.needs.iter().chain(&entry.activates);
            pending.extend(onward.map(|edge| Edge { to: edge.to, scope: edge.scope.max(scope) }));
        }
    }
    scopes
}
