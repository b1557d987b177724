//! Leaves out of an inventory what `--member` and `--target` do not reach.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::reach::Reach;
use super::{FileOwner, FoundIn, Integrity, Inventory};
use crate::ecosystem::model::{Lock, PackageSource};
use crate::narrowing::Narrowing;
use crate::store::Location;
use crate::walk::Tree;

/// An error lists no more members than this.
const MOST_NAMES_SHOWN: usize = 20;

/// A lock, the index of its first package, and what is reached of it.
pub type Reached<'a> = (&'a Lock, usize, Reach);

/// Each word of `--member` must name a member of some lock.
pub fn check_members<'a>(
    locks: impl Iterator<Item = &'a Lock> + Clone,
    narrowing: &Narrowing,
) -> Result<(), String> {
    let members = locks.flat_map(|lock| &lock.members);
    let Some(word) =
        narrowing.members.iter().find(|word| !members.clone().any(|it| it.is_called(word)))
    else {
        return Ok(());
    };
    let names: BTreeSet<_> = members.filter_map(|it| it.names.first().cloned()).collect();
    let names: Vec<_> = names.into_iter().collect();
    let cure = match names.len() {
        0 => "no lockfile in the PATHs has one, so give the workspace's folder as the PATH".into(),
        1..=MOST_NAMES_SHOWN => format!("the members are {}", names.join(", ")),
        count => {
            format!("the first of the {count} members are {}", names[..MOST_NAMES_SHOWN].join(", "))
        }
    };
    Err(format!("--member {word} names no workspace member; {cure}"))
}

pub fn apply(inventory: &mut Inventory, tree: Tree, locks: &[Reached], narrowing: &Narrowing) {
    if !narrowing.is_active() {
        return;
    }
    inventory.unknown_member = check_members(locks.iter().map(|it| it.0), narrowing).err();
    let owners = Owners::of(locks);
    let is_kept = |reached: &Reached| owners.keeps(reached, narrowing);
    let left_out = owners.left_out(locks.iter().filter(|it| !is_kept(it)).map(|it| it.0));
    let is_inside =
        |path: &Location| path.ancestors().find_map(|it| left_out.get(it)) != Some(&true);
    let mut keeps: Vec<_> = inventory.packages.iter().map(|it| is_inside(&it.path)).collect();
    let mut dropped = HashSet::default();
    for reached @ (lock, first, reach) in locks {
        let is_kept = is_kept(reached);
        (0..lock.entries.len()).for_each(|at| keeps[first + at] = is_kept && reach.has_entry(at));
        dropped.extend((!is_kept).then_some(&lock.path));
    }
    for (at, package) in inventory
        .packages
        .iter()
        .enumerate()
        .filter(|(_, it)| matches!(it.found_in, FoundIn::Sbom | FoundIn::Bundled))
    {
        keeps[at] &= package.parent.is_none_or(|parent| keeps[parent]);
    }
    inventory.lockfiles.retain(|it| !dropped.contains(&it.path));
    inventory.findings.retain(|it| it.package.map_or_else(|| is_inside(&it.path), |at| keeps[at]));
    for problems in [&mut inventory.problems, &mut inventory.excused] {
        problems.retain(|it| {
            it.package
                .map_or_else(|| is_inside(&it.path) && !dropped.contains(&it.path), |at| keeps[at])
        });
    }
    for (file, owner) in tree.files.iter().zip(&mut inventory.owners) {
        if *owner == FileOwner::Project && !is_inside(&file.path) {
            *owner = FileOwner::Nobody;
        }
    }
    inventory.fetches.retain(|it| keeps[it.package]);
    keep_packages(inventory, &keeps);
}

/// The folders of the members in the locks that `--member` names, each with its lock and whether it is reached.
pub struct Owners<'a>(HashMap<&'a Location, (&'a Lock, bool)>);

impl<'a> Owners<'a> {
    pub fn of(locks: &[Reached<'a>]) -> Self {
        let mut owners: HashMap<_, (_, bool)> = HashMap::default();
        for (lock, _, reach) in locks.iter().filter(|(.., reach)| reach.is_named) {
            let members =
                lock.members.iter().enumerate().map(|(at, it)| (&it.folder, reach.has_member(at)));
            let paths = lock.entries.iter().enumerate().filter_map(|(at, it)| match &it.source {
                PackageSource::Folder(Some(folder)) => Some((folder, reach.has_entry(at))),
                _ => None,
            });
            for (folder, is_reached) in members.chain(paths) {
                owners.entry(&**folder).or_insert((*lock, false)).1 |= is_reached;
            }
        }
        Self(owners)
    }

    /// A reached member may have parts with a lockfile of their own. At its top, those are in another language.
    pub fn keeps(&self, (lock, _, reach): &Reached, narrowing: &Narrowing) -> bool {
        let owner = lock.path.ancestors().find_map(|folder| self.0.get_key_value(folder));
        narrowing.members.is_empty()
            || reach.is_named
            || owner.is_some_and(|(folder, (its, is_reached))| {
                let is_part = *folder != its.path.folder() && *folder != lock.path.folder();
                *is_reached && (its.ecosystem != lock.ecosystem || is_part)
            })
    }

    /// For each member's folder, whether its own files are left out. One that holds a reached member stays.
    fn left_out(&self, dropped: impl Iterator<Item = &'a Lock>) -> HashMap<&'a Location, bool> {
        let reached =
            self.0.iter().filter(|(_, (_, is_reached))| *is_reached).map(|(folder, _)| *folder);
        let kept: HashSet<_> =
            reached.flat_map(|folder| folder.ancestors().chain([folder])).collect();
        let others = dropped.flat_map(|lock| &lock.members).map(|member| &*member.folder);
        self.0
            .keys()
            .copied()
            .chain(others)
            .map(|folder| (folder, !kept.contains(folder)))
            .collect()
    }
}

/// Drops the other packages, and renumbers all that refers to one.
fn keep_packages(inventory: &mut Inventory, keeps: &[bool]) {
    let mut numbers = 0..;
    let new: Vec<_> =
        keeps.iter().map(|&is_kept| is_kept.then(|| numbers.next()).flatten()).collect();
    let renumber = |package: &mut Option<usize>| *package = package.and_then(|at| new[at]);
    let mut keeps = keeps.iter();
    inventory.packages.retain(|_| keeps.next() == Some(&true));
    let mut counts: HashMap<_, [usize; 3]> = HashMap::default();
    for package in &mut inventory.packages {
        renumber(&mut package.parent);
        package.evidence.iter_mut().for_each(|it| renumber(&mut it.package));
        for needed in package.dependencies.iter_mut() {
            *needed = needed.iter().filter_map(|&at| new[at]).collect();
        }
        let [all, licensed, verified] = counts.entry(&package.path).or_default();
        *all += 1;
        *licensed += usize::from(package.license.is_some());
        *verified += usize::from(package.integrity == Integrity::Verified);
    }
    for it in &mut inventory.lockfiles {
        [it.packages, it.licensed, it.verified] = counts.get(&it.path).copied().unwrap_or_default();
    }
    inventory.findings.iter_mut().for_each(|it| renumber(&mut it.package));
    inventory
        .problems
        .iter_mut()
        .chain(&mut inventory.excused)
        .for_each(|it| renumber(&mut it.package));
    for owner in &mut inventory.owners {
        if let FileOwner::Package(at) = *owner {
            *owner = new[at].map_or(FileOwner::Nobody, FileOwner::Package);
        }
    }
    inventory.fetches.iter_mut().for_each(|it| it.package = new[it.package].unwrap_or_default());
}
