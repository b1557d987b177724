//! What a tree is made of, before any policy is applied.

use std::sync::{Arc, OnceLock};

use foldhash::HashSet;
use serde::Serialize;

use super::common_texts::CommonText;
use super::layers::Leftover;
use super::source::Fetch;
use super::standing::Standing;
use crate::db::expr::Expr;
use crate::detect::Finding;
use crate::detect::manifest::Upstream;
use crate::digest::Hash;
use crate::ecosystem::Ecosystem;
use crate::ecosystem::model::address::without_credentials;
use crate::problem::{Ground, Problem};
use crate::role::FileRole;
use crate::rule::Rule;
use crate::scope::Scope;
use crate::store::{Location, LocationBuf};
use crate::walk::File;

/// A problem that is yet to be placed at its package.
#[derive(Clone)]
pub struct PackageProblem {
    pub rule: Rule,
    /// The rest of a sentence that starts with the package.
    pub predicate: String,
    pub grounds: Vec<Ground>,
}

impl PackageProblem {
    pub fn new(rule: Rule, predicate: impl Into<String>) -> Self {
        Self { rule, predicate: predicate.into(), grounds: Vec::new() }
    }

    /// The addresses, hashes or names that it rests on.
    pub fn on(self, exact: impl IntoIterator<Item = String>) -> Self {
        Self { grounds: exact.into_iter().map(Ground::Exact).collect(), ..self }
    }
}

#[derive(Default)]
pub struct Inventory {
    /// The findings in the tree, by path and line. Those in package caches are only in `Package::evidence`.
    pub findings: Vec<Located>,
    /// One for each lockfile entry, lock fragment and SBOM component, by path and line.
    pub packages: Vec<Package>,
    pub lockfiles: Vec<Lockfile>,
    /// One for each file of the tree.
    pub owners: Vec<FileOwner>,
    /// The problems that need no policy to be seen.
    pub problems: Vec<Problem>,
    /// Unread archives among a dependency's tests. They raise nothing, but a waiver for one is not unused.
    pub excused: Vec<Problem>,
    /// Where the packages come from, for the policy's list of registries.
    pub fetches: Vec<Fetch>,
    /// The files of cached packages that the policy excludes.
    pub excluded: Vec<LocationBuf>,
    /// What later layers of an image have deleted or replaced.
    pub leftovers: Vec<Leftover>,
    /// The files of the project's vendored components.
    pub component_files: HashSet<LocationBuf>,
    /// The files that lockfiles need beside them, read or not.
    pub companions: HashSet<LocationBuf>,
    /// The positions of the policy's `components` that match no file.
    pub unmatched_declarations: Vec<usize>,
    /// For each package, the last of the first links of its chain.
    pub chain_starts: OnceLock<Vec<usize>>,
    /// The error, if `--member` names none.
    pub unknown_member: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileOwner {
    Project,
    Package(usize),
    /// The file is an installer's own, or lies outside what the audit was narrowed to.
    Nobody,
}

impl FileOwner {
    pub fn package(self) -> Option<usize> {
        if let Self::Package(at) = self { Some(at) } else { None }
    }
}

/// The files, folders and archives in a cache that make up a copy, each with what reports call it.
pub type CachePlaces = Arc<[(LocationBuf, LocationBuf)]>;

#[derive(Clone, Debug)]
pub struct Located {
    /// In a package cache, this is `ARCHIVE-OR-FOLDER-NAME!/MEMBER`, never a path of the machine.
    pub path: LocationBuf,
    pub finding: Arc<Finding>,
    /// The index of the package that the file belongs to. Such a finding is judged as that package's.
    pub package: Option<usize>,
    /// What is judged in its place: the choice that it is one side of, or the precise licence that it means.
    pub choice: Option<Expr>,
    pub role: FileRole,
    pub standing: Standing,
    /// It is in a package's own manifest or licence file, and not in those of a bundled part.
    pub is_own: bool,
}

impl Located {
    /// A finding that governs, before it is given to a package.
    pub fn new(path: &Location, finding: Arc<Finding>, role: FileRole) -> Self {
        let (path, standing) = (path.to_owned(), Standing::Governs);
        Self { path, finding, package: None, choice: None, role, standing, is_own: false }
    }

    pub fn all_in(file: &File, role: FileRole) -> impl Iterator<Item = Self> {
        file.findings.iter().map(move |finding| Self::new(&file.path, finding.clone(), role))
    }

    pub fn governs(&self) -> bool {
        self.standing == Standing::Governs
    }

    /// The licence that the policy decides on.
    pub fn judged(&self) -> &Expr {
        self.choice.as_ref().unwrap_or(&self.finding.license)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Integrity {
    Verified,
    Recorded,
    Mismatch,
    Malformed,
    Missing,
    Exempt,
}

impl Integrity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Recorded => "recorded",
            Self::Mismatch => "mismatch",
            Self::Malformed => "malformed",
            Self::Missing => "missing",
            Self::Exempt => "exempt",
        }
    }
}

/// What tells of a package.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoundIn {
    Lockfile,
    /// A lock entry outside a lockfile, or in the broken part of one.
    Fragment,
    /// An installed or vendored copy that no lockfile lists.
    Copy,
    Sbom,
    /// Third-party code among the project's own files.
    Component,
    /// The same among a dependency's files.
    Bundled,
}

#[derive(Clone, Debug)]
pub struct Package {
    pub ecosystem: &'static dyn Ecosystem,
    pub name: Option<String>,
    /// Only the name of its folder or file says what it is called.
    pub is_name_guessed: bool,
    pub version: Option<String>,
    pub purl: Option<String>,
    pub path: LocationBuf,
    pub line: u32,
    pub scope: Scope,
    /// The address that it is fetched from, without credentials.
    pub source: Option<String>,
    /// Its lockfile's address of the release itself. `source` may be that of a registry's index.
    pub download: Option<String>,
    pub upstream: Upstream,
    pub hashes: Vec<Hash>,
    pub integrity: Integrity,
    pub found_in: FoundIn,
    /// A workspace member or path dependency in the tree: its files are judged as the project's own.
    pub first_party: bool,
    /// Its files were read, from an installed, vendored or cached copy.
    pub at_hand: bool,
    /// Those files are only its description.
    pub lacks_code: bool,
    /// The commit that its lockfile pins.
    pub commit: Option<String>,
    /// Empty unless a cached copy was read.
    pub cached_at: CachePlaces,
    /// Only some systems install it, so a full install may leave it out.
    pub is_conditional: bool,
    /// `licit fetch` knows where to get it.
    pub can_fetch: bool,
    /// Its hash is of bytes that a download gives.
    pub can_verify: bool,
    /// The layer of its image that it comes from.
    pub layer: Option<Arc<str>>,
    pub supplier: Option<String>,
    /// The manifest's word alone.
    pub declared_license: Option<Expr>,
    /// The lockfile's word alone.
    pub locked_license: Option<Expr>,
    /// What the manifest and the files together come to.
    pub license: Option<Expr>,
    /// The findings in its files, the manifest's among them.
    pub evidence: Vec<Located>,
    /// How many of those are in its first copy, whose manifest counts.
    pub first_copy_findings: usize,
    /// Its licence and NOTICE files, whole.
    pub legal_files: Vec<LegalFile>,
    /// The licence texts of its operating system that those files point to.
    pub common_texts: Vec<Arc<CommonText>>,
    /// The policy states its licence.
    pub is_clarified: bool,
    /// The project asks for it by name.
    pub direct: bool,
    /// Indices of the packages that it needs. `None` where the lockfile records no edges.
    pub dependencies: Option<Vec<usize>>,
    /// The package before it on the shortest chain from a direct dependency.
    pub parent: Option<usize>,
}

impl Package {
    /// A package of which only its place is known.
    pub fn at(
        ecosystem: &'static dyn Ecosystem,
        path: &Location,
        line: u32,
        found_in: FoundIn,
    ) -> Self {
        Self {
            ecosystem,
            name: None,
            is_name_guessed: false,
            version: None,
            purl: None,
            path: path.to_owned(),
            line,
            scope: Scope::Unknown,
            source: None,
            download: None,
            upstream: Upstream::default(),
            hashes: Vec::new(),
            integrity: Integrity::Exempt,
            found_in,
            first_party: false,
            at_hand: false,
            lacks_code: false,
            commit: None,
            cached_at: CachePlaces::default(),
            is_conditional: false,
            can_fetch: false,
            can_verify: false,
            layer: None,
            supplier: None,
            declared_license: None,
            locked_license: None,
            first_copy_findings: 0,
            license: None,
            evidence: Vec::new(),
            legal_files: Vec::new(),
            common_texts: Vec::new(),
            is_clarified: false,
            direct: false,
            dependencies: None,
            parent: None,
        }
    }

    /// Sets the name, the version and the purl.
    pub fn called(self, name: Option<&str>, version: Option<&str>) -> Self {
        let (name, version) = (name.map(without_credentials), version.map(without_credentials));
        // A path dependency may be known only as `.`.
        let real_name = name.as_ref().filter(|name| name.contains(|each| each != '.'));
        let purl = real_name.and_then(|name| self.ecosystem.purl(name, version.as_deref()));
        Self { name, version, purl, ..self }
    }

    pub fn is_locked(&self) -> bool {
        self.found_in == FoundIn::Lockfile
    }

    /// Whether it is a vendored component, of the project or of a dependency.
    pub fn is_vendored(&self) -> bool {
        matches!(self.found_in, FoundIn::Component | FoundIn::Bundled)
    }

    /// Whether its findings raise violations at their own files, as the project's do.
    pub fn is_judged_by_file(&self) -> bool {
        self.first_party || self.found_in == FoundIn::Component
    }

    pub fn is_fragment(&self) -> bool {
        self.found_in == FoundIn::Fragment
    }

    /// `name@version`, as far as they are known.
    pub fn label(&self) -> String {
        match (&self.name, &self.version) {
            (Some(name), Some(version)) => format!("{name}@{version}"),
            (Some(name), None) => name.clone(),
            (None, _) => "(no package)".into(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct LegalFile {
    /// Spelt as in `Located::path`.
    pub path: LocationBuf,
    pub is_notice: bool,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Lockfile {
    pub path: LocationBuf,
    pub packages: usize,
    pub licensed: usize,
    pub verified: usize,
    /// The command that fetches the packages that are not at hand. `None` for an SBOM, and if they are
    /// installed outside the PATHs.
    pub fetch_command: Option<String>,
}

/// What the project's manifest or licence file says about the project.
#[derive(Clone, Debug, Default)]
pub struct Project {
    pub name: Option<String>,
    pub version: Option<String>,
    pub supplier: Option<String>,
    /// The licence, and the file that states it.
    pub license: Option<(Expr, String)>,
    /// What its manifest calls it, and so its own entry in a lockfile. `name` may be set to another.
    pub package_name: Option<String>,
    /// Where customers ask for the source of copyleft components.
    pub source_contact: Option<String>,
}

impl Inventory {
    /// A problem at a package's entry. `predicate` completes a sentence that starts with its label.
    pub fn problem(&self, rule: Rule, package: usize, predicate: &str) -> Problem {
        let about = &self.packages[package];
        let subject = if about.name.is_some() { about.label() } else { "a lock entry".into() };
        let problem = Problem::at(rule, &about.path, about.line, format!("{subject} {predicate}"));
        Problem { package: Some(package), ..problem }
    }

    pub fn place(&self, problem: PackageProblem, package: usize) -> Problem {
        self.problem(problem.rule, package, &problem.predicate).on(problem.grounds)
    }

    /// `license-unavailable` for a locked package whose files were not read.
    pub fn not_at_hand(&self, package: usize, fetch_command: &str) -> Problem {
        let about = &self.packages[package];
        let predicate = match about.license {
            None => "is neither installed nor cached, so its licence is not known",
            Some(_) => "is neither installed nor cached, so its files were not checked",
        };
        let remedy = match (about.can_fetch, about.is_conditional) {
            (true, true) => {
                "Only some systems install such a package. Run `licit fetch`, and audit again."
                    .into()
            }
            (true, false) => format!("Run `licit fetch` or `{fetch_command}`, and audit again."),
            (false, _) => format!("Run `{fetch_command}`, and audit again."),
        };
        self.problem(Rule::LicenseUnavailable, package, predicate).with_remedy(remedy)
    }
}
