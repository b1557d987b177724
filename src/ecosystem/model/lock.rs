//! The one shape that every lockfile is read into.

use foldhash::HashMap;

use super::address::{self, Address};
use super::{Edge, LockBudget, LockEntry, LockFormat, Member, PackageSource, Release, Request};
use crate::ecosystem::Ecosystem;
use crate::problem::{Ground, Problem};
use crate::rule::Rule;
use crate::scope::Scope;
use crate::store::{Location, LocationBuf};
use crate::syntax::{self, Node};

/// Of the formats that are read line by line. The parsers in `syntax` have limits of their own.
const MAX_MILLION_MARKS: usize = 15;

pub struct Lock {
    pub path: LocationBuf,
    pub ecosystem: &'static dyn Ecosystem,
    pub format: &'static LockFormat,
    /// The folder of the project whose dependencies it locks. `None` if it only locks a build tool's plugins.
    pub project_folder: Option<LocationBuf>,
    pub entries: Vec<LockEntry>,
    /// What the project asks for, where the project is no entry itself.
    pub roots: Vec<Edge>,
    pub members: Vec<Member>,
    pub records_edges: bool,
    /// Each entry's scope is the package manager's last word, whatever chains reach it.
    pub settles_scopes: bool,
    pub records_hashes: bool,
    /// Its installer leaves out an optional dependency that does not fit the system.
    pub drops_optional: bool,
    /// The manifests were searched for each member's folder, so a member without one lies outside the tree.
    pub places_members: bool,
    /// The file is a document that only has a lockfile's name.
    pub is_prose: bool,
    /// The first reason why the file is not a valid lockfile, with its line.
    pub syntax_error: Option<(u32, String)>,
    /// The other files that the lock speaks for: its manifests and its lists of hashes.
    pub companions: Vec<LocationBuf>,
    pub includes: Vec<Include>,
    /// The files without which it cannot be read in full, each as an entry with one file name.
    pub lacking: Vec<LockEntry>,
    /// The registries that its packages name for their own needs.
    pub fallback_registries: std::collections::BTreeSet<String>,
    /// The hosts that its manifests name as sources.
    pub configured_hosts: Vec<String>,
    pub problems: Vec<Problem>,
    /// If it is exceeded, the lock is refused, and holds nothing.
    pub budget: LockBudget,
    is_incomplete: bool,
}

/// A further lockfile whose packages are installed together with this one's.
#[derive(Clone)]
pub struct Include {
    pub path: LocationBuf,
    /// They are needed for this at least.
    pub scope: Scope,
    /// They may come from these too.
    pub registries: Vec<Address>,
}

impl Lock {
    pub(super) fn new(
        path: &Location,
        ecosystem: &'static dyn Ecosystem,
        format: &'static LockFormat,
        budget: LockBudget,
    ) -> Self {
        Self {
            path: path.to_owned(),
            ecosystem,
            format,
            project_folder: Some(path.folder().to_owned()),
            entries: Vec::new(),
            roots: Vec::new(),
            members: Vec::new(),
            records_edges: true,
            settles_scopes: false,
            records_hashes: true,
            drops_optional: false,
            places_members: false,
            is_prose: false,
            syntax_error: None,
            companions: Vec::new(),
            includes: Vec::new(),
            lacking: Vec::new(),
            fallback_registries: Default::default(),
            configured_hosts: Vec::new(),
            problems: Vec::new(),
            budget,
            is_incomplete: false,
        }
    }

    pub fn is(&self, format: &LockFormat) -> bool {
        std::ptr::eq(self.format, format)
    }

    pub fn ecosystem_of(&self, entry: &LockEntry) -> &'static dyn Ecosystem {
        entry.ecosystem.unwrap_or(self.ecosystem)
    }

    pub fn release(&self, entry: &LockEntry) -> Release {
        self.ecosystem_of(entry).release(&entry.name, entry.version.as_deref())
    }

    /// The command that fetches what is locked.
    pub fn fetch_command(&self) -> String {
        let name = self.path.name();
        // The name is the audited tree's choice, and the command gets pasted into a shell.
        let is_plain = name.starts_with(char::is_alphanumeric)
            && name.chars().all(|each| each.is_alphanumeric() || "-_.".contains(each));
        self.format.fetch_command.replace("LOCKFILE", if is_plain { name } else { "LOCKFILE" })
    }

    /// The text of a format that is read line by line, unless it is over the limit.
    pub fn within_limit<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let checked = syntax::check_marks(text, MAX_MILLION_MARKS);
        checked.map_err(|error| self.fail(error.line, error.cause)).ok().map(|()| text)
    }

    pub fn fail(&mut self, line: u32, cause: impl Into<String>) {
        self.syntax_error.get_or_insert_with(|| (line.max(1), cause.into()));
    }

    /// The document, or as much of it as could be read.
    pub fn recover(&mut self, parsed: Result<Node, syntax::Error>) -> Node {
        parsed.unwrap_or_else(|error| {
            self.fail(error.line, error.cause);
            error.partial
        })
    }

    /// Fails unless the whole part of the format's version is one of `known`.
    pub fn expect_version(&mut self, version: &Node, known: &[u32]) {
        let Some(written) = version.str() else {
            return self.fail(1, "it states no format version");
        };
        let major = written.split('.').next().and_then(|major| major.parse().ok());
        if !major.is_some_and(|major| known.contains(&major)) {
            self.fail(
                version.line,
                format!("its format version, {written}, is not one that licit knows"),
            );
        }
    }

    /// The entry that a table with a `name` and a `version` stands for.
    pub fn named_entry(&mut self, table: &Node) -> Option<LockEntry> {
        let Some(name) = table.get("name").str().filter(|name| !name.is_empty()) else {
            self.fail(table.line, "an entry has no name");
            return None;
        };
        Some(LockEntry::new(name, table.get("version").str(), table.get("name").line))
    }

    /// `None` if the budget is spent, and so no use in reading on.
    #[must_use]
    pub fn add(&mut self, entry: LockEntry) -> Option<usize> {
        self.budget.take_entry(&entry, &self.path).then(|| {
            self.entries.push(entry);
            self.entries.len() - 1
        })
    }

    /// For a format that records no edges, or a file that has none.
    pub fn leave_edges_to_manifests(&mut self) {
        self.records_edges = false;
        self.entries.iter_mut().for_each(|entry| entry.has_unread_needs = true);
    }

    /// Adds an edge from an entry, or from the project.
    pub fn link(&mut self, from: Option<usize>, to: usize, scope: Scope) {
        if self.budget.take_links(1) {
            from.map_or(&mut self.roots, |from| &mut self.entries[from].needs)
                .push(Edge { to, scope });
        }
    }

    pub fn report_stale(&mut self, manifest: &Location, request: &Request) {
        let asked = format!("{} {}", request.name, address::without_credentials(&request.range));
        let message =
            format!("{manifest} asks for {}, which {} lacks", asked.trim_end(), self.path);
        let problem = Problem::at(Rule::LockfileStale, manifest, request.line, message);
        self.ask_to_lock_again(problem.on([request.ground(manifest)]));
    }

    /// An entry, or the project, needs a package that has none.
    pub fn report_incomplete(&mut self, from: Option<usize>, name: &str) {
        let entry = from.map(|at| &self.entries[at]);
        let (label, line) = entry.map_or(("the project".into(), 1), |it| (it.label("@"), it.line));
        self.report_cut(
            line,
            &format!("{label} needs {}, which it lacks", address::without_credentials(name)),
        );
    }

    /// Cutting a file off leaves many gaps, so only the first is reported.
    pub fn report_cut(&mut self, line: u32, gap: &str) {
        if !std::mem::replace(&mut self.is_incomplete, true) {
            let message = format!("{} is incomplete: {gap}", self.path);
            let problem = Problem::at(Rule::NotCovered, &self.path, line, message);
            self.ask_to_lock_again(problem.on([Ground::File(self.path.clone())]));
        }
    }

    fn ask_to_lock_again(&mut self, problem: Problem) {
        if self.budget.take_problem() {
            let remedy = format!("Run `{}` and commit the lockfile.", self.format.lock_command);
            self.problems.push(problem.with_remedy(remedy));
        }
    }

    /// Makes the entries that a manifest asks for by name direct dependencies, and reports those that lack.
    pub fn link_requests(
        &mut self,
        manifest: &Location,
        requests: &[Request],
        names: &Names,
        may_lack: impl Fn(&Request) -> bool,
    ) {
        self.companions.push(manifest.to_owned());
        for request in requests.iter().filter(|request| !request.name.is_empty()) {
            let found = names.get(&request.name);
            if found.is_empty() && !may_lack(request) {
                self.report_stale(manifest, request);
            }
            found.iter().for_each(|&to| self.link(None, to, request.scope));
        }
    }

    /// The same for the manifest of a member or a path dependency. A request with a condition may lack.
    pub fn link_requests_of(
        &mut self,
        from: Option<usize>,
        manifest: &Location,
        requests: &[Request],
        names: &Names,
    ) {
        self.companions.push(manifest.to_owned());
        for request in requests.iter().filter(|request| !request.name.is_empty()) {
            let found = names.get(&request.name);
            let is_other = |&at: &usize| {
                request.is_from_git && self.entries[at].source == PackageSource::Registry
            };
            if found.iter().all(is_other) && request.condition.is_empty() {
                self.report_stale(manifest, request);
            }
            found.iter().for_each(|&to| self.link(from, to, request.scope));
        }
    }

    /// Adds edges that name their target and nothing more. `needs` has the entry, the name and the scope.
    pub fn link_by_name<'a>(
        &mut self,
        needs: impl IntoIterator<Item = (usize, &'a str, Scope)>,
        may_lack: impl Fn(usize, &str) -> bool,
    ) -> Names {
        let names = Names::of(self);
        for (from, name, scope) in needs {
            if names.get(name).is_empty() && !may_lack(from, name) {
                self.report_incomplete(Some(from), name);
            }
            names.get(name).iter().for_each(|&to| self.link(Some(from), to, scope));
        }
        names
    }

    /// Notes the hosts of every address under a manifest's key.
    pub fn configure_hosts(&mut self, node: &Node) {
        self.configured_hosts.extend(node.str().into_iter().flat_map(address::hosts_in));
        node.children().for_each(|inner| self.configure_hosts(inner));
    }

    /// Gives each entry from a registry the addresses that the project's settings have for it.
    pub fn set_registries<'a, Urls: IntoIterator<Item = &'a str>>(
        &mut self,
        urls_for: impl Fn(&LockEntry) -> Urls,
    ) {
        for entry in self.entries.iter_mut().filter(|it| it.source == PackageSource::Registry) {
            for url in urls_for(entry) {
                if !self.budget.take_address(url) {
                    return;
                }
                entry.registries.push(Address::new(url, address::Purpose::Index));
            }
        }
    }
}

/// An edge by name leads to each platform's or version's entry. Without a bound, edges grow as their square.
const MOST_NAMESAKES: usize = 64;

/// The entries of a lock, by name.
pub struct Names {
    ecosystem: &'static dyn Ecosystem,
    entries: HashMap<String, Vec<usize>>,
}

impl Names {
    pub fn of(lock: &Lock) -> Self {
        let ecosystem = lock.ecosystem;
        let mut entries: HashMap<String, Vec<usize>> = HashMap::default();
        for (at, entry) in lock.entries.iter().enumerate() {
            entries.entry(ecosystem.canonical_name(&entry.name)).or_default().push(at);
        }
        entries.values_mut().for_each(|namesakes| namesakes.truncate(MOST_NAMESAKES));
        Self { ecosystem, entries }
    }

    /// Where manifests ask for a package by the name that it is installed under.
    pub fn with_aliases(lock: &Lock) -> Self {
        let mut names = Self::of(lock);
        let mut aliased: HashMap<String, Vec<usize>> = HashMap::default();
        for (at, entry) in lock.entries.iter().enumerate() {
            for alias in &entry.aliases {
                aliased.entry(lock.ecosystem.canonical_name(alias)).or_default().push(at);
            }
        }
        aliased.values_mut().for_each(|namesakes| namesakes.truncate(MOST_NAMESAKES));
        names.entries.extend(aliased);
        names
    }

    pub fn get(&self, name: &str) -> &[usize] {
        self.entries.get(&self.ecosystem.canonical_name(name)).map_or(&[], Vec::as_slice)
    }
}
