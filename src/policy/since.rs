//! Compares the packages of the work tree with those of an earlier commit.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::{PackageChange, Release};
use crate::digest::{Digest, Hash};
use crate::inventory::{FoundIn, Integrity, Inventory, Package};
use crate::problem::Problem;
use crate::rule::Rule;
use crate::store::Location;

type Purl<'a> = &'a str;

/// The indices of a package's rows, by lockfile.
type Rows<'a> = HashMap<Purl<'a>, BTreeMap<&'a str, Vec<usize>>>;

fn rows(inventory: &Inventory) -> Rows<'_> {
    let mut rows = Rows::default();
    for (at, package) in inventory.packages.iter().enumerate() {
        if let Some(purl) = package.purl.as_deref().filter(|_| !package.first_party) {
            rows.entry(purl).or_default().entry(&package.path).or_default().push(at);
        }
    }
    rows
}

/// The installed copies that no lockfile lists.
fn unlisted(inventory: &Inventory) -> impl Iterator<Item = (usize, &Package)> {
    inventory.packages.iter().enumerate().filter(|(_, package)| package.found_in == FoundIn::Copy)
}

/// The old commit is audited with today's installed packages. This drops those that the change brought, whose
/// violations would count as old: the copies that a lockfile lists only now, and those for which `may_be_new` holds.
pub fn strike_borrowed(
    old: &mut Inventory,
    new: &Inventory,
    may_be_new: impl Fn(&Location) -> bool,
) {
    let still_unlisted: HashSet<&str> =
        unlisted(new).map(|(_, package)| package.path.as_str()).collect();
    let is_borrowed =
        |path: &str| !still_unlisted.contains(path) || may_be_new(Location::new(path));
    let present: HashSet<_> =
        new.packages.iter().filter_map(|package| package.purl.as_ref()).collect();
    let borrowed = unlisted(old).filter(|(_, package)| {
        package.purl.as_ref().is_some_and(|purl| present.contains(purl))
            && is_borrowed(&package.path)
    });
    let borrowed: HashSet<usize> = borrowed.map(|(at, _)| at).collect();
    for &at in &borrowed {
        let package = &mut old.packages[at];
        *package = Package::at(package.ecosystem, &package.path, package.line, package.found_in);
    }
    old.problems.retain(|problem| problem.package.is_none_or(|at| !borrowed.contains(&at)));
}

/// Raises `integrity-changed`, and corrects what the old side took from today's installed copies.
/// `is_lent` tells the installed files that both sides share.
pub fn reconcile(
    old: &mut Inventory,
    new: &mut Inventory,
    since: &str,
    is_lent: impl Fn(&Location) -> bool,
) {
    let (old_rows, new_rows) = (rows(old), rows(new));
    let in_tree: HashSet<usize> =
        new.findings.iter().filter(|it| !is_lent(&it.path)).filter_map(|it| it.package).collect();
    let (mut problems, mut replaced, mut unseen) =
        (Vec::new(), HashSet::default(), HashMap::default());
    for (purl, lockfiles) in &new_rows {
        let Some(old_lockfiles) = old_rows.get(purl) else { continue };
        for (lockfile, now) in lockfiles {
            let here = old_lockfiles.get(lockfile);
            // An entry that moved to another lockfile is still held to its hash.
            let elsewhere = || {
                old_lockfiles.values().find(|rows| {
                    !old.packages[rows[0]].is_fragment() && !new.packages[now[0]].is_fragment()
                })
            };
            let Some(before) = here.or_else(elsewhere) else { continue };
            let (was, is) = (Entries::of(old, before), Entries::of(new, now));
            let change = was.changed_hash(&is);
            if let Some((at, what)) = &change {
                let message =
                    format!("{} keeps its version, but {what} since {since}", is.0[*at].label());
                let Package { path, line, .. } = is.0[*at];
                problems.push(Problem {
                    package: Some(now[*at]),
                    ..Problem::at(Rule::IntegrityChanged, path, *line, message)
                });
            }
            if change.is_some() || !was.are_same_bytes(&is) {
                replaced.extend(here.into_iter().flatten().copied());
            } else if was.0[0].version.is_some()
                && !was.0[0].at_hand
                && is.0[0].at_hand
                && !in_tree.contains(&now[0])
            {
                let has_moved = || !lockfiles.contains_key(was.0[0].path.as_str());
                unseen.extend((here.is_some() || has_moved()).then_some((now[0], before[0])));
            }
        }
    }
    forget_contents(old, &replaced);
    lend_contents(old, new, &unseen);
    problems.sort_by_key(|problem| problem.package);
    new.problems.extend(problems);
}

fn is_about_contents(problem: &Problem) -> bool {
    matches!(problem.rule, Rule::LicenseMismatch | Rule::LicenseMissing | Rule::LicenseUnavailable)
}

/// The copy at hand under this name and version is not what the old entry locked, so it excuses nothing.
fn forget_contents(old: &mut Inventory, packages: &HashSet<usize>) {
    for &at in packages {
        old.packages[at].license = None;
        old.packages[at].evidence.clear();
    }
    let is_forgotten = |problem: &Problem| problem.package.is_some_and(|at| packages.contains(&at));
    old.problems.retain(|problem| {
        problem.rule == Rule::LicenseUnavailable
            || !(is_about_contents(problem) && is_forgotten(problem))
    });
}

/// An entry that did not change had the same contents, even if only today's lockfile leads to them.
fn lend_contents(old: &mut Inventory, new: &Inventory, old_by_new: &HashMap<usize, usize>) {
    for (&now, &before) in old_by_new {
        let (from, to) = (&new.packages[now], &mut old.packages[before]);
        to.license.clone_from(&from.license);
        to.evidence.clone_from(&from.evidence);
        to.legal_files.clone_from(&from.legal_files);
    }
    for problem in new.problems.iter().filter(|problem| is_about_contents(problem)) {
        if let Some(&before) = problem.package.and_then(|now| old_by_new.get(&now)) {
            old.problems.push(Problem { package: Some(before), ..problem.clone() });
        }
    }
}

/// The entries of one release in one lockfile. There is at least one.
struct Entries<'a>(Vec<&'a Package>);

impl<'a> Entries<'a> {
    fn of(inventory: &'a Inventory, rows: &[usize]) -> Self {
        Self(rows.iter().map(|&at| &inventory.packages[at]).collect())
    }

    /// Each well-formed hash, with the position of its entry.
    fn hashes(&self) -> impl Iterator<Item = (usize, &'a Hash, &'a Digest)> {
        self.0.iter().enumerate().flat_map(|(at, package)| {
            package
                .hashes
                .iter()
                .filter_map(move |hash| Some((at, hash, hash.digest.as_ref().ok()?)))
        })
    }

    fn digests(&self) -> BTreeSet<&'a Digest> {
        self.hashes().map(|(_, _, digest)| digest).collect()
    }

    fn are_same_bytes(&self, now: &Self) -> bool {
        self.0[0].source == now.0[0].source || !self.digests().is_disjoint(&now.digests())
    }

    /// The position of the entry in `now` that has another hash, and what became of the hash.
    fn changed_hash(&self, now: &Self) -> Option<(usize, String)> {
        let (before, after) = (self.digests(), now.digests());
        let (first, ecosystem) = (now.0[0], now.0[0].ecosystem);
        let (_, any_old, _) = self.hashes().next()?;
        if first.hashes.is_empty() && after.is_empty() {
            let is_unguarded = first.integrity == Integrity::Exempt
                && first.path == self.0[0].path
                && first.source == self.0[0].source;
            return is_unguarded.then(|| (0, format!("its hash {} was removed", short(any_old))));
        }
        let lost: Vec<_> = self.hashes().filter(|(_, _, digest)| !after.contains(digest)).collect();
        // A release of several files may gain one. Of a single archive, whichever hash matched would be installed.
        let rivals =
            if ecosystem.conventions().has_several_files { lost } else { self.hashes().collect() };
        let strongest_now = after.iter().map(|digest| digest.algorithm).max();
        now.hashes().filter(|(_, _, digest)| !before.contains(digest)).find_map(
            |(at, hash, digest)| {
                let (_, old, _) = rivals.iter().find(|(_, old, old_digest)| {
                    let is_downgrade = Some(old_digest.algorithm) > strongest_now;
                    are_comparable(old, hash)
                        && (old_digest.algorithm == digest.algorithm || is_downgrade)
                })?;
                Some((at, format!("its hash changed from {} to {}", short(old), short(hash))))
            },
        )
    }
}

fn are_comparable(a: &Hash, b: &Hash) -> bool {
    a.of == b.of || a.covers_archive() && b.covers_archive()
}

/// Both ends, as a changed hash may differ at only one.
fn short(hash: &Hash) -> String {
    let written = &hash.written;
    match written.get(..15).zip(written.get(written.len().saturating_sub(8)..)) {
        Some((start, end)) => format!("{start}…{end}"),
        None => written.clone(),
    }
}

type Releases<'a> = BTreeMap<Option<&'a str>, &'a Package>;

/// The packages added, removed and moved to another version or licence, by ecosystem and name.
pub fn package_changes(old: &Inventory, new: &Inventory) -> Vec<PackageChange> {
    let mut names: BTreeMap<(&str, &str), [Releases; 2]> = BTreeMap::new();
    for (side, inventory) in [old, new].into_iter().enumerate() {
        for package in inventory
            .packages
            .iter()
            .filter(|package| !package.first_party && !package.is_fragment())
        {
            let Some(name) = &package.name else { continue };
            let releases =
                &mut names.entry((package.ecosystem.purl_type(), name)).or_default()[side];
            let known = releases.entry(package.version.as_deref()).or_insert(package);
            if known.license.is_none() {
                *known = package;
            }
        }
    }
    let mut changes = Vec::new();
    for ((ecosystem, name), [before, after]) in names {
        let change = |before: Option<&Package>, after: Option<&Package>| {
            let release = |package: &Package| Release {
                version: package.version.clone(),
                license: package.license.clone(),
            };
            let license_changed =
                before.zip(after).is_some_and(|(before, after)| is_relicensed(before, after));
            PackageChange {
                ecosystem,
                name: name.into(),
                before: before.map(release),
                after: after.map(release),
                license_changed,
            }
        };
        let kept = before
            .iter()
            .filter_map(|(version, was)| Some(change(Some(was), Some(after.get(version)?))));
        changes.extend(kept.filter(|change| change.license_changed));
        let mut removed = only_in(&before, &after);
        let mut added = only_in(&after, &before);
        let pairs = std::iter::repeat_with(|| (removed.next(), added.next()));
        let pairs = pairs.take_while(|(before, after)| before.or(*after).is_some());
        changes.extend(pairs.map(|(before, after)| change(before, after)));
    }
    changes
}

fn only_in<'a>(these: &Releases<'a>, those: &Releases<'a>) -> impl Iterator<Item = &'a Package> {
    these.iter().filter(|(version, _)| !those.contains_key(*version)).map(|(_, package)| *package)
}

fn is_relicensed(before: &Package, after: &Package) -> bool {
    // Where only one side's files were read, the manifests are all that can be compared.
    let licenses = match before.at_hand == after.at_hand {
        true => before.license.as_ref().zip(after.license.as_ref()),
        false => before.declared_license.as_ref().zip(after.declared_license.as_ref()),
    };
    licenses
        .is_some_and(|(before, after)| super::lists::sorted(before) != super::lists::sorted(after))
}
