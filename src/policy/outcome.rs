//! A finished audit: everything that a report shows. Reports decide nothing.

use foldhash::HashSet;
use serde::Serialize;

use super::Policy;
use super::place::{Place, Places};
use crate::db::expr::Expr;
use crate::detect::Comparisons;
use crate::inventory::{Inventory, Located, Project};
use crate::narrowing::Narrowing;
use crate::problem::Ground;
use crate::rule::{Rule, Severity};
use crate::scope::Scope;
use crate::store::{Checkout, LocationBuf, ReadError, RepositoryPaths, Skipped, Store};

#[derive(Default)]
pub struct Audit {
    /// `built-in`, a preset's name or the policy file's path.
    pub policy: String,
    /// From the manifest, with what the policy and the flags override.
    pub project: Project,
    /// The author of the documents.
    pub author: Option<String>,
    /// Things that every report says, such as where the project's licence was taken from.
    pub notes: Vec<String>,
    /// The project's files with findings that, by the policy's `paths`, only development needs.
    pub development_files: HashSet<LocationBuf>,
    pub files_read: usize,
    pub narrowing: Narrowing,
    /// All of the project's code was searched for copies.
    pub is_traced: bool,
    pub inventory: Inventory,
    /// One for each of `inventory.findings`.
    pub finding_rulings: Vec<Ruling>,
    /// One for each of `inventory.packages`; `None` where the licence is not known.
    pub package_rulings: Vec<Option<Ruling>>,
    /// One for each of `inventory.packages`, with what the policy's `paths` say.
    pub package_scopes: Vec<Scope>,
    /// Errors first, then by path and line.
    pub violations: Vec<Violation>,
    pub waived: Vec<Waived>,
    /// Set aside by `--baseline` or `--since`.
    pub existing: Vec<Violation>,
    pub changes: Option<Changes>,
    pub skipped: Vec<Skipped>,
    pub failures: Vec<ReadError>,
    pub repository_paths: RepositoryPaths,
    pub places: Places,
    /// What the files were read from.
    pub store: Store,
    /// What the policy's globs are relative to, if it is a file.
    pub policy_folder: Option<Place>,
    /// Filled by `compare_findings`, for the reports that show evidence.
    pub comparisons: Comparisons,
    /// Filled for the review page.
    pub checkout: Checkout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    Fail,
    Incomplete,
}

impl Audit {
    /// Narrows the audit to some of its findings, and to the violations that they raise.
    pub fn keep_findings(&mut self, is_wanted: impl Fn(&Located) -> bool) {
        let findings = &mut self.inventory.findings;
        let kept: Vec<usize> = (0..findings.len()).filter(|&at| is_wanted(&findings[at])).collect();
        findings.retain(is_wanted);
        self.finding_rulings = kept.iter().map(|&at| self.finding_rulings[at].clone()).collect();
        let renumber = |violation: &mut Violation| {
            violation.finding = violation.finding.and_then(|at| kept.binary_search(&at).ok());
            violation.finding.is_some()
        };
        self.violations.retain_mut(renumber);
        self.waived.retain_mut(|waived| renumber(&mut waived.violation));
    }

    /// Narrows the audit to one file of a package, which may lie in a cache. Says whether there is one.
    pub fn keep_evidence(&mut self, path: &str) -> bool {
        let in_file = |found: &&Located| found.path.as_str() == path;
        let mut packages = self.inventory.packages.iter().zip(&self.package_rulings).enumerate();
        let holder = packages.find_map(|(at, (package, ruling))| {
            let findings: Vec<_> = package.evidence.iter().filter(in_file).cloned().collect();
            Some((at, ruling.clone()?, findings)).filter(|(_, _, findings)| !findings.is_empty())
        });
        let Some((package, ruling, findings)) = holder else { return false };
        let attach = |violation: &mut Violation| {
            let terms = violation.license.as_ref().map(Expr::terms).unwrap_or_default();
            let states_it =
                |found: &Located| terms.iter().any(|term| found.finding.license.names(&term.id));
            violation.finding = findings.iter().position(states_it);
            violation.package == Some(package) && violation.finding.is_some()
        };
        self.violations.retain_mut(attach);
        self.waived.retain_mut(|waived| attach(&mut waived.violation));
        self.finding_rulings = vec![ruling; findings.len()];
        self.inventory.findings = findings;
        self.skipped.clear();
        true
    }

    /// Compares every finding with the references, which costs too much to do for each audit.
    pub fn compare_findings(&mut self) {
        let evidence = self.inventory.packages.iter().flat_map(|package| &package.evidence);
        self.comparisons =
            Comparisons::of(self.inventory.findings.iter().chain(evidence).map(|it| &*it.finding));
    }

    pub fn verdict(&self) -> Verdict {
        if !self.failures.is_empty() {
            Verdict::Incomplete
        } else if self.violations.iter().any(|violation| violation.severity == Severity::Error) {
            Verdict::Fail
        } else {
            Verdict::Pass
        }
    }
}

/// From better to worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    Allow,
    Review,
    Deny,
}

impl Decision {
    pub fn name(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Review => "review",
            Self::Deny => "deny",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Ruling {
    pub decision: Decision,
    /// The expression with each choice resolved, where it offered one.
    pub chosen: Option<Expr>,
    /// The entry that decided and its place, such as "`category:permissive` under allow (policy.yaml:12)".
    pub because: std::sync::Arc<str>,
    /// False if it was decided as something that only development needs.
    pub ships: bool,
}

#[derive(Clone, Debug)]
pub struct Violation {
    pub rule: Rule,
    pub severity: Severity,
    pub path: String,
    pub line: u32,
    /// An index into `inventory.packages`.
    pub package: Option<usize>,
    /// An index into `inventory.findings`.
    pub finding: Option<usize>,
    pub license: Option<Expr>,
    /// What is wrong.
    pub message: String,
    /// The file and line in a package that state the licence.
    pub stated_in: Option<(LocationBuf, u32)>,
    /// The packages from a direct dependency down to its own.
    pub chain: Vec<String>,
    /// What to do, where the rule's general remedy can be bettered.
    pub remedy: Option<String>,
    /// A hash of what tells it from others of its rule, place and licence.
    pub(super) detail: Option<String>,
    /// What its package or file is needed for.
    pub scope: Scope,
    pub(super) grounds: Vec<Ground>,
    /// How many violations before it have the same key.
    pub(super) occurrence: u32,
    pub(super) aliases: Vec<Alias>,
}

/// Another name for a violation: a rule that was folded into it, or a sterner one for the same cause.
/// Waivers and baselines of any release may use it.
#[derive(Clone, Debug)]
pub(super) struct Alias {
    pub rule: Rule,
    pub license: Expr,
    /// `None` stands for any.
    pub detail: Option<String>,
    /// False if it was milder: a waiver for it is then in use, but does not accept the violation.
    pub covers: bool,
}

impl Alias {
    pub fn covering(rule: Rule, license: Expr) -> Self {
        Self { rule, license, detail: None, covers: true }
    }
}

impl Violation {
    /// Makes it stand for another violation too.
    pub(super) fn take_over(&mut self, scope: Scope, grounds: Vec<Ground>) {
        self.scope = if scope.is_within(self.scope) { self.scope } else { scope };
        self.grounds.extend(grounds);
    }

    /// `None` if the policy turns the rule off.
    pub(super) fn raise(
        policy: &Policy,
        rule: Rule,
        path: &str,
        line: u32,
        message: String,
    ) -> Option<Self> {
        Some(Self {
            rule,
            severity: policy.severity(rule)?,
            path: path.into(),
            line,
            package: None,
            finding: None,
            license: None,
            message,
            stated_in: None,
            chain: Vec::new(),
            remedy: None,
            detail: None,
            scope: Scope::Runtime,
            grounds: Vec::new(),
            occurrence: 0,
            aliases: Vec::new(),
        })
    }
}

#[derive(Clone, Debug)]
pub struct Waived {
    pub violation: Violation,
    pub reason: String,
}

/// What `--since` found to have changed.
#[derive(Default, Serialize)]
pub struct Changes {
    pub since: String,
    pub policy_changed: bool,
    pub packages: Vec<PackageChange>,
}

/// Added if there is no `before`, removed if there is no `after`, else moved to another version.
#[derive(Serialize)]
pub struct PackageChange {
    pub ecosystem: &'static str,
    pub name: String,
    pub before: Option<Release>,
    pub after: Option<Release>,
    /// Both licences are known, and they differ.
    pub license_changed: bool,
}

#[derive(Serialize)]
pub struct Release {
    pub version: Option<String>,
    pub license: Option<Expr>,
}
