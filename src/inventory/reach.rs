//! Which of a lock's entries and members the project reaches, and in which scope.

use foldhash::{HashMap, HashSet};

use crate::ecosystem::model::{Edge, Lock, PackageSource};
use crate::narrowing::Narrowing;
use crate::scope::Scope;

/// A node is an entry, by its position, or a member, counted on from the last entry.
pub struct Reach {
    /// For each node, the scope of its strongest chain. `None` if no chain reaches it.
    scopes: Vec<Option<Scope>>,
    /// The lockfile's own scopes are those of the whole workspace, and only a part of that counts.
    is_partial: bool,
    /// `--member` names one of its members.
    pub is_named: bool,
    entries: usize,
}

impl Reach {
    /// Takes from the lock the edges that the narrowing leaves unused.
    pub fn of(lock: &mut Lock, narrowing: &Narrowing) -> Self {
        let is_named =
            |at: &usize| narrowing.members.iter().any(|word| lock.members[*at].is_called(word));
        let named: HashSet<usize> = (0..lock.members.len()).filter(is_named).collect();
        let entries = lock.entries.len();
        let member_entries = member_entries(lock);
        let whole = Graph::of(lock, &member_entries);
        let (mut starts, has_internal) = whole.starts(lock, &member_entries);
        if narrowing.is_active() {
            let orphans = whole.orphans(lock, &starts);
            if !named.is_empty() {
                starts = named
                    .iter()
                    .map(|at| Edge { to: entries + at, scope: Scope::Runtime })
                    .collect();
                drop_development(lock, &member_entries, &named);
            }
            // With several members, it is not known whose such an entry is.
            starts.extend(orphans.filter(|_| named.is_empty() || lock.members.len() == 1));
        }
        let graph = if named.is_empty() { whole } else { Graph::of(lock, &member_entries) };
        let scopes =
            graph.scopes(starts, |at| lock.entries.get(at).is_none_or(|it| !it.is_off_target));
        if narrowing.is_active() {
            let members =
                lock.members.iter().zip(&scopes[entries..]).filter(|(_, it)| it.is_some());
            let asked: HashSet<_> = members.flat_map(|(it, _)| &it.needs).map(|it| it.to).collect();
            let is_shared = lock.members.iter().any(|it| !it.needs.is_empty()) && !named.is_empty();
            lock.roots.retain(|edge| {
                scopes[edge.to].is_some() && (!is_shared || asked.contains(&edge.to))
            });
            for (entry, scope) in lock.entries.iter_mut().zip(&scopes) {
                entry.needs.retain(|edge| scope.and(scopes[edge.to]).is_some());
            }
        }
        Self {
            scopes,
            is_partial: has_internal || narrowing.is_active(),
            is_named: !named.is_empty(),
            entries,
        }
    }

    pub fn has_entry(&self, at: usize) -> bool {
        self.scopes[at].is_some()
    }

    pub fn has_member(&self, at: usize) -> bool {
        self.scopes[self.entries + at].is_some()
    }

    pub fn scope(&self, lock: &Lock, at: usize) -> Scope {
        let stated = lock.entries[at].scope;
        match self.scopes[at].unwrap_or(Scope::Unknown) {
            _ if lock.entries[at].is_compiled_in && !self.is_named => Scope::Runtime,
            Scope::Unknown => stated,
            _ if lock.settles_scopes => stated,
            reached if self.is_partial && !lock.members.is_empty() => reached,
            reached => stated.min(reached),
        }
    }
}

/// For each member, the entry for its folder.
fn member_entries(lock: &Lock) -> Vec<Option<usize>> {
    let folders = lock.entries.iter().enumerate().filter_map(|(at, entry)| match &entry.source {
        PackageSource::Folder(Some(folder)) => Some((folder, at)),
        _ => None,
    });
    let folders: HashMap<_, _> = folders.rev().collect();
    lock.members.iter().map(|member| folders.get(&member.folder).copied()).collect()
}

/// A member that is built as part of another one brings no tools for development along.
fn drop_development(lock: &mut Lock, member_entries: &[Option<usize>], named: &HashSet<usize>) {
    for (at, member) in lock.members.iter_mut().enumerate().filter(|(at, _)| !named.contains(at)) {
        let tools: HashSet<_> =
            member.needs.extract_if(.., |it| it.scope == Scope::Dev).map(|it| it.to).collect();
        member.uses.retain(|(_, scope)| *scope != Scope::Dev);
        if let Some(entry) = member_entries[at].map(|at| &mut lock.entries[at]) {
            // An edge without a scope is for development if the manifest says so.
            let ships = |it: &Edge| {
                it.scope != Scope::Dev && (it.scope != Scope::Unknown || !tools.contains(&it.to))
            };
            entry.needs.retain(ships);
            entry.activates.retain(ships);
        }
    }
}

/// The edges from each node. The last node is the project itself.
struct Graph(Vec<Vec<Edge>>);

impl Graph {
    fn of(lock: &Lock, member_entries: &[Option<usize>]) -> Self {
        let (first_member, whole) = (lock.entries.len(), |to| Edge { to, scope: Scope::Runtime });
        let mut edges: Vec<_> =
            lock.entries.iter().map(|it| [&it.needs[..], &it.activates].concat()).collect();
        // What a member asks for is among the project's requests too, and counts only as the member's.
        let mut asked = HashSet::default();
        for (at, (member, entry)) in lock.members.iter().zip(member_entries).enumerate() {
            let own = member
                .needs
                .iter()
                .chain(entry.iter().flat_map(|&entry| &lock.entries[entry].needs));
            asked.extend(own.map(|edge| (edge.to, edge.scope)));
            let uses =
                member.uses.iter().map(|&(other, scope)| Edge { to: first_member + other, scope });
            edges.push(member.needs.iter().copied().chain(uses).chain(entry.map(whole)).collect());
            entry.iter().for_each(|&entry| edges[entry].push(whole(first_member + at)));
        }
        edges.push(
            lock.roots.iter().copied().filter(|it| !asked.contains(&(it.to, it.scope))).collect(),
        );
        if let [_] = lock.members[..] {
            edges[first_member].push(whole(first_member + 1));
        }
        Self(edges)
    }

    /// The edges that chains start with, and whether a member was left to those that use it.
    fn starts(&self, lock: &Lock, member_entries: &[Option<usize>]) -> (Vec<Edge>, bool) {
        let (first_member, whole) = (lock.entries.len(), |to| Edge { to, scope: Scope::Runtime });
        let nodes = |at: usize| member_entries[at].into_iter().chain([first_member + at]);
        let member_at: HashMap<_, _> =
            (0..lock.members.len()).flat_map(|at| nodes(at).map(move |it| (it, at))).collect();
        let mut is_used = vec![false; lock.members.len()];
        for (at, member) in lock.members.iter().enumerate() {
            let edges = nodes(at)
                .flat_map(|node| &self.0[node])
                .filter(|it| member_at.get(&it.to) != Some(&at));
            // A member that ships nothing may be a suite that tests the product.
            if *member.folder == *lock.path.folder()
                || edges.clone().any(|it| it.scope == Scope::Runtime)
                || !member.is_internal
            {
                edges.filter_map(|it| member_at.get(&it.to)).for_each(|&used| is_used[used] = true);
            }
        }
        let projects = self.0.last().into_iter().flatten();
        projects.filter_map(|it| member_at.get(&it.to)).for_each(|&used| is_used[used] = true);
        let (internal, shipped): (Vec<_>, Vec<_>) =
            (0..is_used.len()).partition(|&at| is_used[at] && lock.members[at].is_internal);
        let is_path = |at: &usize| {
            matches!(lock.entries[*at].source, PackageSource::Folder(_))
                && !member_at.contains_key(at)
        };
        let tops =
            (0..first_member).filter(is_path).chain(shipped.iter().map(|at| first_member + at));
        let mut starts: Vec<_> = tops.chain([self.0.len() - 1]).map(whole).collect();
        if !internal.is_empty() {
            // Members that only use each other may all ship.
            let scopes = self.scopes(starts.clone(), |_| true);
            starts.extend(
                internal
                    .iter()
                    .map(|at| first_member + at)
                    .filter(|&it| scopes[it].is_none())
                    .map(whole),
            );
        }
        (starts, !internal.is_empty())
    }

    /// The entries that no chain would reach on any platform, as happens where edges are not recorded.
    fn orphans(&self, lock: &Lock, starts: &[Edge]) -> impl Iterator<Item = Edge> + use<> {
        let mut is_reached = vec![false; self.0.len()];
        let mut pending: Vec<_> = starts.iter().map(|edge| edge.to).collect();
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut is_reached[at], true) {
                pending.extend(self.0[at].iter().map(|edge| edge.to));
                pending.extend(lock.entries.get(at).iter().flat_map(|entry| &entry.idle_needs));
            }
        }
        (0..lock.entries.len())
            .filter(move |&at| !is_reached[at])
            .map(|to| Edge { to, scope: Scope::Unknown })
    }

    /// A chain has the scope of its weakest edge, and a node that of its strongest chain.
    fn scopes(
        &self,
        mut pending: Vec<Edge>,
        is_installed: impl Fn(usize) -> bool,
    ) -> Vec<Option<Scope>> {
        let mut scopes = vec![None; self.0.len()];
        while let Some(Edge { to, scope }) = pending.pop() {
            // A scope only ever improves, so no node is visited more often than there are scopes.
            if scopes[to].is_none_or(|known| scope < known) && is_installed(to) {
                scopes[to] = Some(scope);
                pending.extend(
                    self.0[to]
                        .iter()
                        .map(|edge| Edge { to: edge.to, scope: edge.scope.max(scope) }),
                );
            }
        }
        scopes
    }
}
