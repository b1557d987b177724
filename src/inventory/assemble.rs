//! Makes the inventory's packages: from lock entries, from copies that no lockfile lists, and from fragments.

use foldhash::HashSet;

use super::address::without_credentials;
use super::contents::Contents;
use super::examine::Examined;
use super::installed::PackageCopy;
use super::integrity::{self, Claim};
use super::lock::{self, Entry, Lock, Origin};
use super::tree::Tree;
use super::{
    Integrity, Inventory, Lockfile, Package, Problem, Scope, coverage, graph, licensing, source,
};
use crate::detect::manifest;
use crate::ecosystem::Ecosystem;
use crate::rule::Rule;
use crate::walk::File;

pub struct Assembly<'a> {
    pub tree: Tree<'a>,
    pub in_dependency: &'a [bool],
    pub inventory: Inventory,
    pub claims: Vec<Claim<'a>>,
}

impl<'a> Assembly<'a> {
    /// `examined` and `contents` have one item for each of the lock's entries.
    pub fn add_lock(&mut self, lock: &Lock, examined: &[Examined], contents: &[Vec<&Contents>]) {
        let first = self.inventory.packages.len();
        for ((entry, examined), contents) in lock.entries.iter().zip(examined).zip(contents) {
            self.add_entry(lock, entry, examined, contents);
        }
        graph::apply(lock, &mut self.inventory.packages[first..], first);
        let left_out = coverage::installation_left_out(self.tree, lock);
        let (absent, present): (Vec<_>, Vec<_>) = (first..self.inventory.packages.len())
            .partition(|&at| left_out.is_some() && !self.inventory.packages[at].at_hand);
        let fetch_command = lock.format.fetch_command(&lock.path);
        present.into_iter().for_each(|at| self.report_license(at, &fetch_command));
        if let Some(folder) = left_out.as_ref().filter(|_| !absent.is_empty()) {
            let message =
                format!("the packages in {folder} were not read, as it is not among the PATHs");
            let problem = Problem::at(Rule::NotCovered, &lock.path, 1, message);
            let remedy = "Audit the lockfile's folder to check their licences.";
            self.inventory.problems.push(problem.with_remedy(remedy.into()));
        }
        self.inventory.fetches.extend(source::fetches(self.tree, lock, first));
        match &lock.fault {
            _ if lock.room.is_exceeded() => {
                let others =
                    if lock.path.contains("!/") { ", with the others in its archive," } else { "" };
                let message = format!(
                    "{} was not read: it is{others} over the limit of {} entries",
                    lock.path,
                    lock::MAX_ENTRIES
                );
                let remedy =
                    "Split it or unpack its archive, or list it under `exclude` in the policy.";
                let problem = Problem::at(Rule::LockfileInvalid, &lock.path, 1, message);
                self.inventory.problems.push(problem.with_remedy(remedy.into()));
            }
            Some((line, cause)) => {
                let message = format!("{} is not a valid lockfile: {cause}", lock.path);
                let remedy = format!(
                    "Restore it from version control, or write it anew with `{}`.",
                    lock.format.lock_command()
                );
                self.inventory.problems.push(
                    Problem::at(Rule::LockfileInvalid, &lock.path, *line, message)
                        .with_remedy(remedy),
                );
                self.add_salvage(lock);
            }
            // What a broken lockfile seems to lack may only lie past the fault.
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
    }

    fn add_entry(
        &mut self,
        lock: &Lock,
        entry: &Entry,
        examined: &Examined,
        contents: &[&Contents],
    ) {
        let at = self.inventory.packages.len();
        let ecosystem = lock.ecosystem();
        let mut package = named(
            Package::at(ecosystem, &lock.path, entry.line),
            Some(&entry.name),
            entry.version.as_deref(),
        );
        if let (Ecosystem::Gem, Some(purl), Some(platform)) =
            (ecosystem, &mut package.purl, &entry.variant)
        {
            purl.extend([
                "?platform=",
                &platform.replace(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c), ""),
            ]);
        }
        package.source = entry.addresses.first().map(|address| address.url.clone());
        package.is_locked = true;
        package.hashes = entry.hashes.clone();
        let (status, fault) = integrity::status(lock, entry);
        let is_contradicted =
            examined.check.faults.iter().any(|(rule, _)| *rule != Rule::NotCovered);
        package.integrity = match status {
            Integrity::Recorded | Integrity::Exempt if is_contradicted => Integrity::Mismatch,
            Integrity::Recorded | Integrity::Exempt if examined.check.verified => {
                Integrity::Verified
            }
            status => status,
        };
        package.first_party = self.is_first_party(lock, entry, contents);
        if package.first_party {
            self.describe_member(&mut package, entry);
        } else {
            licensing::conclude(&mut package, at, entry.license.as_ref(), contents);
        }
        self.inventory.packages.push(package);

        let faults = fault
            .into_iter()
            .chain(source::faults(ecosystem, entry))
            .chain(examined.check.faults.iter().cloned());
        let mut raised = HashSet::default();
        for (rule, complaint) in faults.filter(|(rule, _)| raised.insert(*rule)) {
            let mut problem = self.inventory.problem(rule, at, &complaint);
            if let (Rule::IntegrityMalformed | Rule::IntegrityMismatch, Some(place)) =
                (rule, &entry.hash_place)
            {
                (problem.path, problem.line) = place.clone();
            }
            self.inventory.problems.push(problem);
        }
        self.report_changed_files(at, &examined.changed_files);
        if let Some(cause) = contents.iter().flat_map(|contents| &contents.unread).next() {
            let complaint = format!("was not audited in full: {cause}");
            self.inventory.problems.push(self.inventory.problem(Rule::NotCovered, at, &complaint));
        }
        for cause in contents.iter().flat_map(|contents| contents.unread_tests.first()) {
            self.inventory.excused.push(self.inventory.problem(Rule::NotCovered, at, cause));
        }
        if entry.origin == Origin::Registry && !entry.hashes.is_empty() {
            self.claims.push(Claim::of_entry(at, lock, entry));
        }
    }

    /// A path dependency that lies outside the audited tree, or among the vendored ones, is not first-party.
    fn is_first_party(&self, lock: &Lock, entry: &Entry, contents: &[&Contents]) -> bool {
        let Origin::Folder(folder) = &entry.origin else { return false };
        let is_alone =
            || self.tree.position(&lock.path).is_some_and(|at| self.tree.files[at].named);
        match folder {
            Some(folder)
                if folder.starts_with(lock.folder())
                    && !folder[lock.folder().len()..].starts_with("../")
                    && is_alone() =>
            {
                true
            }
            Some(folder) => self.tree.span(folder).any(|at| !self.in_dependency[at]),
            None => {
                contents.is_empty()
                    && (lock.ecosystem() != Ecosystem::Cargo
                        || lock.companions.is_empty()
                        || is_alone())
            }
        }
    }

    /// A member's files are judged as the project's own, so only its manifest is read here.
    fn describe_member(&self, package: &mut Package, entry: &Entry) {
        let name = match package.ecosystem {
            Ecosystem::Npm => "package.json",
            Ecosystem::Cargo => "Cargo.toml",
            Ecosystem::PyPi => "pyproject.toml",
            _ => "composer.json",
        };
        let manifest = match &entry.origin {
            Origin::Folder(Some(folder)) => {
                let path = format!("{folder}{name}");
                self.tree
                    .text(&path)
                    .and_then(|text| manifest::read(&path, &text))
                    .unwrap_or_default()
            }
            _ => manifest::Manifest::default(),
        };
        // A lockfile may know a member only by its folder.
        if package.version.is_none() && manifest.name.is_some() {
            *package =
                named(package.clone(), manifest.name.as_deref(), manifest.version.as_deref());
        }
        package.at_hand = true;
        package.supplier = manifest.supplier;
        package.declared_license = manifest.license.or(entry.license.clone());
        package.license = package.declared_license.clone();
    }

    fn report_changed_files(&mut self, at: usize, changes: &[(String, String)]) {
        let label = self.inventory.packages[at].label();
        for (path, change) in changes {
            let message =
                format!("the vendored copy of {label} is not as published: {path} {change}");
            self.inventory.problems.push(Problem {
                package: Some(at),
                ..Problem::at(Rule::VendorModified, path, 1, message)
            });
        }
    }

    fn report_license(&mut self, at: usize, fetch_command: &str) {
        let inventory = &self.inventory;
        let package = &inventory.packages[at];
        let problems = match (&package.license, package.at_hand) {
            _ if package.first_party => Vec::new(),
            (Some(_), _) => licensing::mismatches(inventory, at),
            (None, true) => vec![inventory.problem(
                Rule::LicenseMissing,
                at,
                "states no licence, in its manifest or in any of its files",
            )],
            (None, false) => vec![inventory.not_at_hand(at, fetch_command)],
        };
        self.inventory.problems.extend(problems);
    }

    /// A copy that no lockfile lists is judged all the same. Its manifest stands in for an entry.
    pub fn add_unlisted(&mut self, copy: &PackageCopy, changed_files: &[(String, String)]) {
        let at = self.inventory.packages.len();
        let place = copy
            .contents
            .manifest_path
            .as_deref()
            .unwrap_or(copy.root.trim_end_matches(['/', '!']));
        let mut package = named(
            Package::at(copy.ecosystem, place, 1),
            copy.name.as_deref(),
            copy.version.as_deref(),
        );
        // A virtual environment comes with its installer, which is no part of the product.
        if (copy.ecosystem, copy.name.as_deref(), &copy.archive)
            == (Ecosystem::PyPi, Some("pip"), &None)
        {
            package.scope = Scope::Dev;
        }
        licensing::conclude(&mut package, at, None, &[&copy.contents]);
        self.inventory.packages.push(package);
        self.report_changed_files(at, changed_files);
        self.report_license(at, "");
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
            .lock_entries
            .iter()
            .filter(|entry| !entry.hashes.iter().any(|hash| known.contains(hash.written.as_str())))
        {
            let at = self.inventory.packages.len();
            let (name, version) = (entry.name.as_deref(), entry.version.as_deref());
            let (status, fault) = integrity::hash_status(&entry.hashes);
            self.inventory.packages.push(Package {
                source: entry.source.as_deref().map(without_credentials),
                hashes: entry.hashes.clone(),
                integrity: status,
                fragment: true,
                ..named(Package::at(entry.ecosystem, &file.path, entry.line), name, version)
            });
            let problem =
                fault.map(|(rule, complaint)| self.inventory.problem(rule, at, &complaint));
            self.inventory.problems.extend(problem);
            // A Python release has a hash for each of its files, and a fragment may show any of them.
            if let (Some(name), Some(_)) = (name, version) {
                let edition =
                    if entry.ecosystem == Ecosystem::PyPi { at.to_string() } else { String::new() };
                let release = lock::release(entry.ecosystem, name, version);
                self.claims.push(Claim { package: at, release, edition, group: &file.path });
            }
        }
    }
}

fn named(package: Package, name: Option<&str>, version: Option<&str>) -> Package {
    let (name, version) = (name.map(without_credentials), version.map(without_credentials));
    // A path dependency may be known only as `.`.
    let real_name = name.as_ref().filter(|name| name.contains(|each| each != '.'));
    let purl = real_name.and_then(|name| package.ecosystem.purl(name, version.as_deref()));
    Package { name, version, purl, ..package }
}
