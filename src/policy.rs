//! Reads a policy and applies it to an inventory.

mod accepted;
mod ban;
mod baseline;
mod blocked;
mod capitals;
mod clarify;
mod complaint;
mod components;
mod decide;
mod dismiss;
mod fold;
mod grounds;
mod identity;
mod judge;
mod lists;
mod load;
mod lookup;
mod outcome;
mod place;
mod read;
pub mod since;
mod spelling;
mod target;
mod waiver;
mod yaml;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

pub use accepted::{Accepted, set_aside};
pub use baseline::Baseline;
pub use clarify::evidence_hash;
pub use components::fold_by_component;
pub use judge::{judge, rule_on, warn_if_nothing_was_read};
pub use lists::sorted;
pub use load::BUILT_IN;
pub use load::{DEFAULT_FILE, PRESETS};
pub use outcome::{
    Audit, Changes, Decision, PackageChange, Release, Ruling, Verdict, Violation, Waived,
};
pub use place::{Place, Places};
pub use spelling::{did_you_mean, did_you_mean_license};
pub use yaml::scalar;

use crate::db::expr::Expr;
use crate::digest::Algorithm;
use crate::inventory::Project;
use crate::rule::{Rule, Severity};
use crate::scope::Scope;
use crate::store::Location;
use lists::Lists;
use lookup::{Keyed, Lookup};
use place::PathGlob;

/// A policy that has been checked, with all that it extends merged in.
#[derive(Default)]
pub struct Policy {
    /// `built-in`, a preset's name or the file's path.
    pub name: String,
    /// The policy's file and those that it extends. Empty for a preset.
    pub files: Vec<PathBuf>,
    project: ProjectKeys,
    licenses: Lists,
    scopes: BTreeMap<Scope, Lists>,
    paths: Lookup<PathEntry>,
    minimum: Option<Algorithm>,
    pub registries: Option<Vec<String>>,
    /// A lockfile's word on a licence does not stand in for the package's files.
    require_files: bool,
    /// `None` is `off`.
    rules: BTreeMap<Rule, Option<Severity>>,
    exclude: Lookup<PathGlob>,
    waivers: Lookup<waiver::Waiver>,
    clarifications: Lookup<clarify::Clarification>,
    dismissals: Lookup<dismiss::Dismissal>,
    bans: Lookup<ban::Ban>,
    components: Lookup<components::Declared>,
    /// Things to say in every report about how it was chosen.
    pub notes: Vec<String>,
}

#[derive(Default)]
struct ProjectKeys {
    name: Option<String>,
    version: Option<String>,
    supplier: Option<String>,
    author: Option<String>,
    source_contact: Option<String>,
    license: Option<(Expr, PolicyLine)>,
}

struct PathEntry {
    glob: PathGlob,
    scope: Option<Scope>,
    licenses: Lists,
}

impl Keyed for PathEntry {
    fn keys(&self) -> Vec<&str> {
        self.glob.keys()
    }
}

/// Where in which policy something is written.
#[derive(Clone)]
struct PolicyLine {
    /// A file's path or a preset's name.
    source: Arc<str>,
    line: u32,
    is_preset: bool,
}

impl fmt::Display for PolicyLine {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_preset {
            write!(out, "the {} preset", self.source)
        } else {
            write!(out, "{}:{}", self.source, self.line)
        }
    }
}

impl Policy {
    pub fn excludes(&self, places: &Places, path: &str) -> bool {
        !self.exclude.is_empty() && {
            let place = places.absolute(path);
            self.exclude.near([place.as_str()]).any(|(_, glob)| glob.matches_or_contains(&place))
        }
    }

    /// The same for a file of a cached package, which lies in no folder of the project.
    pub fn excludes_cached(&self, places: &Places, path: &Location, package: &str) -> bool {
        !self.exclude.is_empty()
            && places.in_package(path, Some(package)).any(|place| {
                let mut globs = self.exclude.near([place.as_str()]);
                globs.any(|(_, glob)| glob.reaches_caches() && glob.matches_or_contains(&place))
            })
    }

    /// The position of the last entry of `paths` that matches.
    fn path_entry(&self, place: &Place) -> Option<usize> {
        Some(self.paths.near([place.as_str()]).rfind(|(_, entry)| entry.glob.matches(place))?.0)
    }

    pub fn is_built_in(&self) -> bool {
        self.files.is_empty() && self.name == load::BUILT_IN
    }

    /// `None` if the rule is off.
    pub fn severity(&self, rule: Rule) -> Option<Severity> {
        let unlisted_host = rule == Rule::SourceUntrusted && self.registries.is_none();
        let default = if unlisted_host { Severity::Warning } else { rule.severity() };
        self.rules.get(&rule).copied().unwrap_or(Some(default))
    }

    /// The project's licence, if a policy file states it.
    pub fn stated_license(&self) -> Option<&Expr> {
        self.project.license.as_ref().filter(|_| !self.files.is_empty()).map(|(license, _)| license)
    }

    /// What the policy says about the project, over what its manifest says.
    pub fn describe(&self, found: Project) -> Project {
        let keys = &self.project;
        let stated = keys.license.as_ref().map(|(license, at)| (license.clone(), at.to_string()));
        Project {
            name: keys.name.clone().or(found.name),
            version: keys.version.clone().or(found.version),
            supplier: keys.supplier.clone().or(found.supplier),
            license: if self.files.is_empty() { found.license.or(stated) } else { stated },
            source_contact: keys.source_contact.clone(),
            ..found
        }
    }

    /// Whether `paths` says that only development needs a file.
    pub fn is_for_development(&self, places: &Places, path: &str) -> bool {
        let is_dev = |entry: &PathEntry| entry.scope == Some(Scope::Dev);
        self.paths.iter().any(is_dev) && {
            let place = places.absolute(path);
            self.paths.iter().rfind(|entry| entry.glob.matches(&place)).is_some_and(is_dev)
        }
    }

    pub fn author(&self) -> Option<String> {
        self.project.author.clone()
    }
}
