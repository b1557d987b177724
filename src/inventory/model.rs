//! What a tree is made of, before any policy is applied.

use std::sync::Arc;

use serde::Serialize;

use super::source::Fetch;
use super::standing::Standing;
use crate::db::expr::Expr;
use crate::detect::Finding;
use crate::digest::Hash;
use crate::ecosystem::Ecosystem;
use crate::role::FileRole;
use crate::rule::Rule;
use crate::walk::File;

#[derive(Default)]
pub struct Inventory {
    /// The findings in the tree, by path and line. Those in package caches are only in `Package::evidence`.
    pub findings: Vec<Located>,
    /// One for each lockfile entry, lock fragment and SBOM component, by path and line.
    pub packages: Vec<Package>,
    pub lockfiles: Vec<Lockfile>,
    /// The faults that need no policy to be seen.
    pub problems: Vec<Problem>,
    /// Unread archives among a dependency's tests. They raise nothing, but a waiver for one is not unused.
    pub excused: Vec<Problem>,
    /// Where the packages come from, for the policy's list of registries.
    pub fetches: Vec<Fetch>,
}

#[derive(Clone, Debug)]
pub struct Located {
    /// In a package cache, this is `ARCHIVE-OR-FOLDER-NAME!/MEMBER`, never a path of the machine.
    pub path: String,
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
    pub fn new(path: &str, finding: Arc<Finding>, role: FileRole) -> Self {
        let (path, standing) = (path.into(), Standing::Governs);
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

/// In the order in which a chain wins over another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    Runtime,
    Optional,
    Build,
    Dev,
    Unknown,
}

impl Scope {
    pub fn name(self) -> &'static str {
        match self {
            Self::Runtime => "runtime",
            Self::Optional => "optional",
            Self::Build => "build",
            Self::Dev => "dev",
            Self::Unknown => "unknown",
        }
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

#[derive(Clone, Debug)]
pub struct Package {
    pub ecosystem: Ecosystem,
    pub name: Option<String>,
    pub version: Option<String>,
    pub purl: Option<String>,
    pub path: String,
    pub line: u32,
    pub scope: Scope,
    /// The address that it is fetched from, without credentials.
    pub source: Option<String>,
    pub hashes: Vec<Hash>,
    pub integrity: Integrity,
    /// It is an entry of a lockfile that was read as one.
    pub is_locked: bool,
    pub fragment: bool,
    /// A workspace member or path dependency in the tree: its files are judged as the project's own.
    pub first_party: bool,
    /// Its files were read, from an installed, vendored or cached copy.
    pub at_hand: bool,
    /// Only some systems install it, so a full install may leave it out.
    pub is_conditional: bool,
    pub supplier: Option<String>,
    /// The manifest's word alone.
    pub declared_license: Option<Expr>,
    /// What the manifest and the files together come to.
    pub license: Option<Expr>,
    /// The findings in its files, the manifest's among them.
    pub evidence: Vec<Located>,
    /// Its licence and NOTICE files, whole.
    pub legal_files: Vec<LegalFile>,
    /// The project asks for it by name.
    pub direct: bool,
    /// Indices of the packages that it needs. `None` where the lockfile records no edges.
    pub dependencies: Option<Vec<usize>>,
    /// The package before it on the shortest chain from a direct dependency.
    pub parent: Option<usize>,
}

impl Package {
    /// A package of which only its place is known.
    pub fn at(ecosystem: Ecosystem, path: &str, line: u32) -> Self {
        Self {
            ecosystem,
            name: None,
            version: None,
            purl: None,
            path: path.into(),
            line,
            scope: Scope::Unknown,
            source: None,
            hashes: Vec::new(),
            integrity: Integrity::Exempt,
            is_locked: false,
            fragment: false,
            first_party: false,
            at_hand: false,
            is_conditional: false,
            supplier: None,
            declared_license: None,
            license: None,
            evidence: Vec::new(),
            legal_files: Vec::new(),
            direct: false,
            dependencies: None,
            parent: None,
        }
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
    pub path: String,
    pub is_notice: bool,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Lockfile {
    pub path: String,
    pub packages: usize,
    pub licensed: usize,
    pub verified: usize,
    /// The command that fetches the packages that are not at hand. `None` for an SBOM, and if they are
    /// installed outside the PATHs.
    pub fetch_command: Option<String>,
}

/// A violation before the policy has given it a severity.
#[derive(Clone, Debug)]
pub struct Problem {
    pub rule: Rule,
    pub path: String,
    pub line: u32,
    pub package: Option<usize>,
    /// The licence that the problem is about, if any.
    pub license: Option<Expr>,
    pub message: String,
    /// What to do, where the rule's general remedy can be bettered.
    pub remedy: Option<String>,
    /// It only adds to any violation about the same licence of the package.
    pub may_fold: bool,
}

impl Problem {
    pub fn at(rule: Rule, path: &str, line: u32, message: String) -> Self {
        let line = line.max(1);
        let (package, license, remedy) = (None, None, None);
        Self { rule, path: path.into(), line, package, license, message, remedy, may_fold: false }
    }

    pub fn with_remedy(self, remedy: String) -> Self {
        Self { remedy: Some(remedy), ..self }
    }
}

/// What the project's manifest or licence file says about the project.
#[derive(Clone, Debug, Default)]
pub struct Project {
    pub name: Option<String>,
    pub version: Option<String>,
    pub supplier: Option<String>,
    /// The licence, and the file that states it.
    pub license: Option<(Expr, String)>,
}

impl Inventory {
    /// A problem at a package's entry. `complaint` completes a sentence that starts with its label.
    pub fn problem(&self, rule: Rule, package: usize, complaint: &str) -> Problem {
        let about = &self.packages[package];
        let subject = if about.name.is_some() { about.label() } else { "a lock entry".into() };
        let problem = Problem::at(rule, &about.path, about.line, format!("{subject} {complaint}"));
        Problem { package: Some(package), ..problem }
    }

    /// `license-unavailable` for a locked package whose files were not read.
    pub fn not_at_hand(&self, package: usize, fetch_command: &str) -> Problem {
        let about = &self.packages[package];
        let complaint = match about.license {
            None => "is neither installed nor cached, so its licence is not known",
            Some(_) => "is neither installed nor cached, so its files were not checked",
        };
        let remedy = match about.is_conditional {
            true => format!(
                "Only some systems install such a package. If `{fetch_command}` does not, audit on one \
                 that does, or add a waiver with `conditional: true`."
            ),
            false => format!("Run `{fetch_command}`, and audit again."),
        };
        self.problem(Rule::LicenseUnavailable, package, complaint).with_remedy(remedy)
    }

    /// The shortest chain from a direct dependency to the package, both included.
    pub fn chain(&self, package: usize) -> Vec<&Package> {
        let upward = std::iter::successors(Some(&self.packages[package]), |at| {
            at.parent.map(|up| &self.packages[up])
        });
        let mut chain: Vec<_> = upward.take(self.packages.len()).collect();
        chain.reverse();
        chain
    }
}
