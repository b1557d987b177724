//! What the lockfiles need and the machine lacks, for `licit fetch`.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::installed::{self, Installed};
use super::narrow::{self, Owners, Reached};
use super::reach::Reach;
use super::verify::Check;
use super::{discover, examine, matching, source};
use crate::ecosystem::model::fetching::{Link, Statement, Want};
use crate::ecosystem::model::{
    Describes, Lock, LockEntry, PackageSource, Surroundings, known_file,
};
use crate::narrowing::Narrowing;
use crate::store::{Location, Machine, Store};
use crate::walk::Tree;

/// Looks at the tree and the caches again after each round of fetching, as what came may show what else is needed.
pub struct Stock<'a> {
    tree: Tree<'a>,
    narrowing: &'a Narrowing,
    installed: Installed,
    /// The files that were asked for, whether or not they came.
    tried: HashSet<String>,
    /// Those that were here before.
    pub found: HashSet<String>,
    /// What is wrong with the lockfiles that could not be read in full.
    pub unread: Vec<String>,
}

/// What is at hand of one entry.
#[derive(Default)]
struct Holding {
    is_whole: bool,
    manifest: Option<String>,
}

impl<'a> Stock<'a> {
    pub fn new(tree: Tree<'a>, narrowing: &'a Narrowing) -> Self {
        let (tried, found) = Default::default();
        Self {
            tree,
            narrowing,
            installed: installed::find(tree, &Machine::default()),
            tried,
            found,
            unread: Vec::new(),
        }
    }

    /// Hands `fetch` the files to get next, and says whether there were any.
    pub fn round(&mut self, fetch: impl FnOnce(&[Want])) -> Result<bool, String> {
        let (tree, narrowing, machine) = (self.tree, self.narrowing, &Machine::default());
        let around =
            Surroundings { tree, in_dependency: &self.installed.in_dependency, machine, narrowing };
        let mut locks = discover::locks(around);
        narrow::check_members(locks.iter(), narrowing)?;
        self.unread = locks.iter().filter_map(unread).collect();
        let holdings = self.holdings(&locks, around);
        let reach = |(lock, holdings): (&mut Lock, &Vec<Holding>)| {
            if let Some(refine) =
                lock.ecosystem.conventions().refine.filter(|_| narrowing.is_active())
            {
                refine(
                    lock,
                    &holdings.iter().map(|it| it.manifest.as_deref()).collect::<Vec<_>>(),
                    around,
                );
            }
            Reach::of(lock, narrowing)
        };
        let reaches: Vec<_> = locks.iter_mut().zip(&holdings).map(reach).collect();
        let reached: Vec<Reached> =
            locks.iter().zip(reaches).map(|(lock, reach)| (lock, 0, reach)).collect();
        let owners = Owners::of(&reached);
        let mut files = Vec::new();
        for (reached, holdings) in
            reached.iter().zip(&holdings).filter(|(it, _)| owners.keeps(it, narrowing))
        {
            let (lock, _, reach) = reached;
            let needed = (0..holdings.len()).filter(|&at| {
                (reach.has_entry(at) || !narrowing.is_active()) && is_remote(&lock.entries[at])
            });
            let (whole, lacking): (Vec<_>, Vec<_>) = needed.partition(|&at| holdings[at].is_whole);
            let is_new = |entry: &LockEntry| !self.tried.contains(&lock.request_name(entry));
            let next = match lock.ecosystem.conventions().fetching.and_then(|it| it.lacking) {
                Some(groups) => {
                    let mut groups = groups(lock, machine);
                    let absent: HashSet<_> =
                        groups.iter().flatten().map(|it| it.label(" ")).collect();
                    let present = whole
                        .iter()
                        .map(|&at| lock.entries[at].label(" "))
                        .filter(|it| !absent.contains(it));
                    self.found.extend(present.filter(|it| !self.tried.contains(it)));
                    groups.iter_mut().for_each(|group| group.retain(is_new));
                    let group =
                        groups.into_iter().find(|group| !group.is_empty()).unwrap_or_default();
                    self.tried.extend(absent);
                    let links = links(tree, lock).into_values().next().unwrap_or_default();
                    group.into_iter().map(|entry| (entry, links.clone())).collect()
                }
                None => {
                    let present = whole.iter().map(|&at| &lock.entries[at]).filter(|it| is_new(it));
                    self.found.extend(present.map(|entry| lock.request_name(entry)));
                    let lacking =
                        lacking.into_iter().filter(|&at| is_new(&lock.entries[at])).collect();
                    let mut links = links(tree, lock);
                    let with_links = |at: usize| {
                        (lock.entries[at].clone(), links.remove(&at).unwrap_or_default())
                    };
                    surely_needed(lock, lacking, narrowing)
                        .into_iter()
                        .map(with_links)
                        .collect::<Vec<_>>()
                }
            };
            files.extend(next.into_iter().map(|(entry, links)| (*lock, entry, links)));
        }
        // A file that one entry verifies serves another that has no hash for it.
        let hashed = files.iter().filter(|(lock, entry, _)| lock.can_verify(entry));
        let hashed: HashSet<_> = hashed.map(|(lock, entry, _)| lock.cache_name(entry)).collect();
        files.retain(|(lock, entry, _)| {
            lock.can_verify(entry) || !hashed.contains(&lock.cache_name(entry))
        });
        files.retain(|(lock, entry, _)| self.tried.insert(lock.request_name(entry)));
        let wants = files.iter().map(|(lock, entry, links)| Want {
            lock,
            entry,
            links,
            tree,
            machine,
            narrowing,
        });
        fetch(&wants.collect::<Vec<_>>());
        Ok(!files.is_empty())
    }

    /// By lock, and then by entry.
    fn holdings(&self, locks: &[Lock], around: Surroundings) -> Vec<Vec<Holding>> {
        let mut copies: HashMap<_, Vec<_>> = HashMap::default();
        for (at, entries) in
            matching::entries_of(&self.installed.copies, locks).into_iter().enumerate()
        {
            entries.into_iter().for_each(|entry| copies.entry(entry).or_default().push(at));
        }
        let holding = |lock_at: usize, at: usize| {
            let (lock, entry) = (&locks[lock_at], &locks[lock_at].entries[at]);
            let needs_manifest =
                self.narrowing.is_active() && lock.ecosystem.conventions().refine.is_some();
            if !needs_manifest && self.tried.contains(&lock.request_name(entry)) {
                return Holding::default();
            }
            let copies = copies.get(&(lock_at, at)).map_or(&[][..], Vec::as_slice);
            let check = examine::check(
                lock,
                entry,
                copies.iter().map(|&at| &self.installed.copies[at]),
                around,
                &Store::disk(),
            );
            let is_at_hand = check.copy.is_some() || !copies.is_empty();
            let installed =
                copies.first().and_then(|&at| self.installed.contents[at].manifest_text.clone());
            Holding {
                is_whole: check.verified
                    || is_at_hand && !(lock.can_fetch(entry) && lock.can_verify(entry)),
                manifest: needs_manifest
                    .then(|| installed.or_else(|| cached_manifest(lock, &check)))
                    .flatten(),
            }
        };
        let of_lock = |(at, lock): (usize, &Lock)| {
            (0..lock.entries.len()).into_par_iter().map(|entry| holding(at, entry)).collect()
        };
        locks.par_iter().enumerate().map(of_lock).collect()
    }
}

fn is_remote(entry: &LockEntry) -> bool {
    examine::is_fetched(entry) && !matches!(entry.source, PackageSource::Archive(_))
}

fn unread(lock: &Lock) -> Option<String> {
    let over_limit =
        lock.budget.is_exceeded().then_some((1, "it is over the limit of entries".into()));
    let (line, cause) = lock.syntax_error.clone().or(over_limit)?;
    Some(format!(
        "{}:{line}: this is not a valid lockfile: {cause}; restore it from version control",
        lock.path
    ))
}

fn cached_manifest(lock: &Lock, check: &Check) -> Option<String> {
    let (place, store) = (&check.copy.as_ref()?.place, Store::disk());
    let is_manifest =
        |path: &Location| known_file::describes(path, lock.ecosystem, Describes::Copy);
    match place.is_folder() {
        true => store.text(store.children(place).iter().find(|it| is_manifest(it))?).ok(),
        false => store.first_member(place, |it| it.depth() == 1 && is_manifest(it)).ok()?,
    }
}

/// Each entry's addresses, by its position.
fn links(tree: Tree, lock: &Lock) -> HashMap<usize, Vec<Link>> {
    let mut links: HashMap<_, Vec<_>> = HashMap::default();
    for source::Fetch { package, address, is_usual, is_implied } in source::fetches(tree, lock, 0) {
        links.entry(package).or_default().push(Link::stated(Statement {
            address,
            is_usual,
            is_implied,
        }));
    }
    links
}

/// Only its manifest says whether a narrowed build uses what a package needs, so that has to wait for it.
fn surely_needed(lock: &Lock, lacking: Vec<usize>, narrowing: &Narrowing) -> Vec<usize> {
    if !narrowing.is_active() || lock.ecosystem.conventions().refine.is_none() {
        return lacking;
    }
    let is_lacking: HashSet<_> = lacking.iter().copied().collect();
    let (mut sure, mut unsure): (HashSet<_>, HashSet<_>) =
        (lock.roots.iter().map(|it| it.to).collect(), HashSet::default());
    for (from, entry) in lock.entries.iter().enumerate() {
        let needs = entry.needs.iter().map(|edge| edge.to);
        if is_lacking.contains(&from) { unsure.extend(needs) } else { sure.extend(needs) }
    }
    let ready: Vec<_> =
        lacking.iter().copied().filter(|at| sure.contains(at) || !unsure.contains(at)).collect();
    if ready.is_empty() { lacking } else { ready }
}
