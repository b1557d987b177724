//! Makes the inventory's packages: from lock entries, from copies that no lockfile lists, and from fragments.

use std::collections::BTreeMap;

use foldhash::HashSet;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::contents::Contents;
use super::examine::Examined;
use super::integrity::{self, Claim};
use super::reach::Reach;
use super::vendor::Inspection;
use super::{
    FoundIn, Integrity, Inventory, Lockfile, Package, bundled, common_texts, coverage, graph,
    licensing, member, source,
};
use crate::detect::manifest::Upstream;
use crate::ecosystem::model::address::without_credentials;
use crate::ecosystem::model::{Lock, LockEntry, MAX_ENTRIES, PackageCopy, PackageSource, Purpose};
use crate::problem::{Ground, Problem};
use crate::rule::Rule;
use crate::store::LocationBuf;
use crate::walk::{File, Tree};

pub struct Assembly<'a> {
    pub tree: Tree<'a>,
    pub in_dependency: &'a [bool],
    pub inventory: Inventory,
    pub claims: Vec<Claim<'a>>,
}

impl<'a> Assembly<'a> {
    /// `examined` and `contents` have one item for each of the lock's entries.
    pub fn add_lock(
        &mut self,
        lock: &Lock,
        examined: &[Examined],
        contents: &[Vec<&Contents>],
        reach: &Reach,
    ) {
        let first = self.inventory.packages.len();
        for ((entry, examined), contents) in lock.entries.iter().zip(examined).zip(contents) {
            self.add_entry(lock, entry, examined, contents);
        }
        graph::apply(lock, reach, &mut self.inventory.packages[first..], first);
        common_texts::attach(self.tree, lock, &mut self.inventory.packages[first..]);
        let left_out = coverage::installation_left_out(self.tree, lock);
        let (absent, present): (Vec<_>, Vec<_>) = (first..self.inventory.packages.len())
            .partition(|&at| left_out.is_some() && !self.inventory.packages[at].at_hand);
        let fetch_command = lock.fetch_command();
        present.into_iter().for_each(|at| self.report_license(at, &fetch_command));
        if let Some(folder) = left_out.as_ref().filter(|_| !absent.is_empty()) {
            let message =
                format!("the packages in {folder} were not read, as it is not among the PATHs");
            let problem = Problem::at(Rule::NotCovered, &lock.path, 1, message);
            let remedy = "Audit the lockfile's folder to check their licences.";
            self.inventory.problems.push(problem.with_remedy(remedy));
        }
        self.report_unchecked(lock, examined);
        self.inventory.fetches.extend(source::fetches(self.tree, lock, first));
        match &lock.syntax_error {
            _ if lock.budget.is_exceeded() => {
                let others =
                    if lock.path.is_member() { ", with the others in its archive," } else { "" };
                let message = format!(
                    "{} was not read: it is{others} over the limit of {} entries",
                    lock.path, MAX_ENTRIES
                );
                let remedy =
                    "Split it or unpack its archive, or list it under `exclude` in the policy.";
                let problem = Problem::at(Rule::LockfileInvalid, &lock.path, 1, message);
                self.inventory.problems.push(problem.with_remedy(remedy));
            }
            Some((line, cause)) => {
                let message = format!("{} is not a valid lockfile: {cause}", lock.path);
                let remedy = format!(
                    "Restore it from version control, or write it anew with `{}`.",
                    lock.format.lock_command
                );
                self.inventory.problems.push(
                    Problem::at(Rule::LockfileInvalid, &lock.path, *line, message)
                        .with_remedy(remedy),
                );
                self.add_salvage(lock);
            }
            // What a broken lockfile seems to lack may only lie past the error.
            None => self.inventory.problems.extend(lock.problems.iter().cloned()),
        }
        let packages = &self.inventory.packages[first..];
        self.inventory.lockfiles.push(Lockfile {
            path: lock.path.clone(),
            packages: packages.len(),
            licensed: packages.iter().filter(|package| package.license.is_some()).count(),
            verified: packages
                .iter()
                .filter(|package| package.integrity == Integrity::Verified)
                .count(),
            fetch_command: left_out.is_none().then_some(fetch_command),
        });
        for (at, contents) in contents.iter().enumerate() {
            contents
                .iter()
                .take(1)
                .for_each(|it| bundled::add(&mut self.inventory, first + at, it));
        }
    }

    fn add_entry(
        &mut self,
        lock: &Lock,
        entry: &LockEntry,
        examined: &Examined,
        contents: &[&Contents],
    ) {
        let at = self.inventory.packages.len();
        let package =
            Package::at(lock.ecosystem_of(entry), &lock.path, entry.line, FoundIn::Lockfile);
        let mut package = package.called(Some(&entry.name), entry.version.as_deref());
        if let Some(namespace) = &entry.namespace {
            package.purl = package
                .ecosystem
                .purl(&format!("{namespace}/{}", entry.name), entry.version.as_deref());
        }
        package.purl = package.purl.map(|purl| purl + &qualifiers(lock, entry));
        package.source = entry.addresses.first().map(|address| address.url.clone());
        let download = entry.addresses.iter().find(|address| address.purpose != Purpose::Index);
        package.download = download.map(|address| address.url.clone());
        package.hashes = entry.hashes.clone();
        package.lacks_code = examined.check.lacks_code && examined.copies.is_empty();
        if let PackageSource::Git { commit } = &entry.source {
            package.commit.clone_from(commit);
        }
        package.can_fetch = lock.can_fetch(entry);
        package.can_verify = lock.can_verify(entry);
        let (status, of_hashes) = integrity::status(lock, entry);
        let is_contradicted =
            examined.check.problems.iter().any(|problem| problem.rule != Rule::NotCovered);
        package.integrity = match status {
            Integrity::Recorded | Integrity::Exempt if is_contradicted => Integrity::Mismatch,
            Integrity::Recorded | Integrity::Exempt if examined.check.verified => {
                Integrity::Verified
            }
            status => status,
        };
        if member::is_first_party(self.tree, self.in_dependency, lock, entry, !contents.is_empty())
        {
            package = member::describe(self.tree, package, entry);
        } else {
            let locked = entry.license.as_ref().or(examined.check.described_license.as_ref());
            licensing::conclude(&mut package, at, locked, contents);
        }
        if entry.homepage.is_some() || entry.author.is_some() {
            package.upstream = Upstream::new(entry.author, None, entry.homepage.as_deref());
        }
        self.inventory.packages.push(package);

        let problems = of_hashes
            .into_iter()
            .chain(source::problems(entry))
            .chain(examined.check.problems.iter().chain(&examined.vendored.problems).cloned());
        let mut raised = HashSet::default();
        for problem in problems.filter(|problem| raised.insert(problem.rule)) {
            let mut problem = self.inventory.place(problem, at);
            if let (Rule::IntegrityMalformed | Rule::IntegrityMismatch, Some(place)) =
                (problem.rule, &entry.hash_place)
            {
                (problem.path, problem.line) = place.clone();
            }
            self.inventory.problems.push(problem);
        }
        self.report_changed_files(at, &examined.vendored.changes);
        if let Some(cause) = contents.iter().flat_map(|contents| &contents.unread).next() {
            let predicate = format!("was not audited in full: {cause}");
            self.inventory.problems.push(self.inventory.problem(Rule::NotCovered, at, &predicate));
        }
        for cause in contents.iter().flat_map(|contents| contents.unread_tests.first()) {
            self.inventory.excused.push(self.inventory.problem(Rule::NotCovered, at, cause));
        }
        if entry.source == PackageSource::Registry && !entry.hashes.is_empty() {
            self.claims.push(Claim::of_entry(at, lock, entry));
        }
    }

    /// One command mends them all, so they make one problem.
    fn report_unchecked(&mut self, lock: &Lock, examined: &[Examined]) {
        let mut unchecked = examined.iter().flat_map(|examined| &examined.vendored.unchecked);
        let grounds = unchecked.clone().cloned().map(Ground::Folder);
        let Some(first) = unchecked.next() else { return };
        let others = match unchecked.count() {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        let message = format!(
            "the vendored files in {first}{others} were not checked: no cache has the published ones"
        );
        let remedy = format!("Run `licit fetch` or `{}`, and audit again.", lock.fetch_command());
        self.inventory.problems.push(
            Problem::at(Rule::NotCovered, &lock.path, 1, message).with_remedy(remedy).on(grounds),
        );
    }

    fn report_changed_files(&mut self, at: usize, changes: &[(LocationBuf, String, Ground)]) {
        let label = self.inventory.packages[at].label();
        for (path, change, bytes) in changes {
            let message =
                format!("the vendored copy of {label} is not as published: {path} {change}");
            self.inventory.problems.push(Problem {
                package: Some(at),
                ..Problem::at(Rule::VendorModified, path, 1, message).on([bytes.clone()])
            });
        }
    }

    fn report_license(&mut self, at: usize, fetch_command: &str) {
        let inventory = &self.inventory;
        let package = &inventory.packages[at];
        let problems = match (&package.license, package.at_hand) {
            _ if package.first_party => Vec::new(),
            (None, false) => vec![inventory.not_at_hand(at, fetch_command)],
            _ => licensing::problems(inventory, at),
        };
        self.inventory.problems.extend(problems);
    }

    /// A copy that no lockfile lists is judged all the same. Its manifest stands in for an entry.
    pub fn add_unlisted(&mut self, copy: &PackageCopy, contents: &Contents) {
        let at = self.inventory.packages.len();
        let place = contents.manifest_path.as_deref().unwrap_or(copy.root.as_whole());
        let package =
            Package { scope: copy.scope, ..Package::at(copy.ecosystem, place, 1, FoundIn::Copy) };
        let mut package = package.called(copy.name.as_deref(), copy.version.as_deref());
        licensing::conclude(&mut package, at, None, &[contents]);
        self.inventory.packages.push(package);
        let mut vendored = Inspection::default();
        vendored.add(self.tree, copy, false, None, &[]);
        self.report_changed_files(at, &vendored.changes);
        for problem in vendored.problems {
            self.inventory.problems.push(self.inventory.place(problem, at));
        }
        self.report_license(at, "");
        bundled::add(&mut self.inventory, at, contents);
    }

    /// The entries that only the search for fragments could read in a broken lockfile.
    fn add_salvage(&mut self, lock: &Lock) {
        let read: HashSet<&str> = lock
            .entries
            .iter()
            .flat_map(|entry| &entry.hashes)
            .map(|hash| hash.written.as_str())
            .collect();
        if let Some(at) = self.tree.position(&lock.path) {
            self.add_fragments(&self.tree.files[at], &read);
        }
    }

    /// The lock entries in a file, except those with a hash that is `known`.
    pub fn add_fragments(&mut self, file: &'a File, known: &HashSet<&str>) {
        for entry in file
            .lock_fragments
            .iter()
            .filter(|entry| !entry.hashes.iter().any(|hash| known.contains(hash.written.as_str())))
        {
            let at = self.inventory.packages.len();
            let (name, version) = (entry.name.as_deref(), entry.version.as_deref());
            let (status, of_hashes) = integrity::hash_status(&entry.hashes);
            self.inventory.packages.push(Package {
                source: entry.source.as_deref().map(without_credentials),
                hashes: entry.hashes.clone(),
                integrity: status,
                ..Package::at(entry.ecosystem, &file.path, entry.line, FoundIn::Fragment)
                    .called(name, version)
            });
            let problem = of_hashes.map(|problem| self.inventory.place(problem, at));
            self.inventory.problems.extend(problem);
            // Where a release has several files, a fragment may show the hash of any of them.
            if let (Some(name), Some(_)) = (name, version) {
                let edition = if entry.ecosystem.conventions().has_several_files {
                    at.to_string()
                } else {
                    String::new()
                };
                let release = entry.ecosystem.release(name, version);
                self.claims.push(Claim { package: at, release, edition, group: &file.path });
            }
        }
    }
}

/// The end of an entry's purl, from its `?` on.
fn qualifiers(lock: &Lock, entry: &LockEntry) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    let names_platform = lock.ecosystem_of(entry).conventions().purl_names_platform;
    let platform = entry.platform.iter().filter(|_| names_platform).map(|it| ("platform", it));
    let all = entry.qualifiers.iter().map(|(key, value)| (*key, value)).chain(platform);
    let sorted: BTreeMap<_, _> = all.filter(|(_, value)| !value.is_empty()).collect();
    let pairs = sorted.into_iter().enumerate().map(|(at, (key, value))| {
        format!("{}{key}={}", if at == 0 { '?' } else { '&' }, utf8_percent_encode(value, ESCAPED))
    });
    pairs.collect()
}
