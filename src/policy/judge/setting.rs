//! Which of the policy's paths, which scope and which owner a file or a package is decided under.

use super::{Judge, narrowed};
use crate::db::expr::Expr;
use crate::inventory::{self, FoundIn, Located, Package};
use crate::policy::PathEntry;
use crate::policy::decide::{Owner, Setting};
use crate::policy::place::Place;
use crate::role;
use crate::scope::Scope;

impl<'a> Judge<'a> {
    fn setting(&self, path_entry: Option<usize>, scope: Scope, owner: Owner) -> Setting {
        let by_path = path_entry.and_then(|at| self.decider.policy.paths[at].scope);
        Setting { path_entry, scope: by_path.unwrap_or(scope), owner }
    }

    /// A package is at a path if its lock entry is, or if all of its evidence is.
    pub(super) fn package_setting(&self, package: &Package) -> Setting {
        let place = self.audit.places.absolute(&package.path);
        let path_entry = self.decider.policy.path_entry(&place);
        let owner = match package.found_in {
            _ if package.first_party => Owner::Project,
            FoundIn::Component => self.file_setting(&package.path.as_folder().child("-")).owner,
            _ => Owner::Others,
        };
        self.setting_in(package, &package.evidence, self.setting(path_entry, package.scope, owner))
    }

    /// The setting for some of a package's findings, which a later entry of `paths` may hold all of.
    pub(super) fn setting_in<'b>(
        &self,
        package: &Package,
        findings: impl IntoIterator<Item = &'b Located> + Clone,
        outer: Setting,
    ) -> Setting {
        let (places, name) = (&self.audit.places, package.name.as_deref());
        let paths = &self.decider.policy.paths;
        let first = findings.clone().into_iter().take(usize::from(!paths.is_empty()));
        let first: Vec<_> = first.flat_map(|it| places.in_package(&it.path, name)).collect();
        let holds_all = |(_, entry): &(usize, &PathEntry)| {
            let mut findings = findings.clone().into_iter();
            findings
                .all(|it| places.in_package(&it.path, name).any(|place| entry.glob.matches(&place)))
        };
        let near = paths.near(first.iter().map(Place::as_str));
        let path_entry = near.filter(|_| !first.is_empty()).rfind(holds_all).map(|(at, _)| at);
        if path_entry > outer.path_entry {
            self.setting(path_entry, package.scope, outer.owner)
        } else {
            outer
        }
    }

    pub(super) fn file_setting(&self, path: &str) -> Setting {
        let (policy, places) = (self.decider.policy, &self.audit.places);
        let place = places.absolute(path);
        // A licence that was read in the working directory says nothing about files outside it.
        let within = place
            .below(&places.working_folder)
            .or(policy.stated_license().map(|_| place.in_project()));
        let is_own = within.is_some_and(|path| !role::is_of_others(path));
        let path_entry = policy.path_entry(&place);
        self.setting(
            path_entry,
            Scope::Runtime,
            if is_own { Owner::Project } else { Owner::Others },
        )
    }

    /// One statement may speak for other files, as in REUSE.toml. It must hold for each of them.
    pub(super) fn strictest_setting(&mut self, found: &Located, license: &'a Expr) -> Setting {
        let subjects = inventory::subjects(found);
        let settings: Vec<_> =
            subjects.iter().map(|path| narrowed(self.file_setting(path), &found.finding)).collect();
        let strictest =
            settings.into_iter().max_by_key(|&setting| self.assess(license, setting).badness());
        strictest.unwrap_or_else(|| self.file_setting(&found.path))
    }
}
