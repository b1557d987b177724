//! The policy's `components`, and one violation for each decision about a vendored component.

use foldhash::HashMap;

use super::lookup::Keyed;
use super::place::{PathGlob, Places};
use super::{Audit, Policy, PolicyLine, Violation};
use crate::inventory::Declaration;
use crate::rule::Rule;

pub struct Declared {
    pub glob: PathGlob,
    pub declaration: Declaration,
    pub origin: PolicyLine,
}

impl Keyed for Declared {
    fn keys(&self) -> Vec<&str> {
        self.glob.keys()
    }
}

impl Policy {
    pub fn declarations(&self) -> Vec<&Declaration> {
        self.components.iter().map(|it| &it.declaration).collect()
    }

    /// The position of the last entry that is about a file.
    pub fn declaration_about(&self, places: &Places, path: &str) -> Option<usize> {
        let place = places.absolute(path);
        Some(
            self.components
                .near([place.as_str()])
                .rfind(|(_, it)| it.glob.matches_or_contains(&place))?
                .0,
        )
    }
}

pub fn unused(policy: &Policy, audit: &Audit) -> Vec<Violation> {
    let unmatched = audit.inventory.unmatched_declarations.iter().map(|&at| &policy.components[at]);
    let in_reach = unmatched.filter(|it| audit.places.cover(&it.glob.base));
    let raise = |it: &Declared| {
        it.origin.raise(
            policy,
            Rule::WaiverUnused,
            format!("the component at {} matches no file", it.glob.written),
        )
    };
    in_reach.filter_map(raise).collect()
}

/// Waivers and baselines name single files, so this comes after them.
pub fn fold_by_component(audit: &mut Audit) {
    let mut firsts = HashMap::default();
    let mut others = vec![Some(0); audit.violations.len()];
    for (at, it) in
        audit.violations.iter().enumerate().filter(|(_, it)| it.is_about_component_file())
    {
        let key =
            (it.package, it.rule, it.severity, &it.license, it.scope, it.ground_hashes(audit));
        let first = *firsts.entry(key).or_insert(at);
        if first != at {
            (others[first], others[at]) = (others[first].map(|count| count + 1), None);
        }
    }
    let mut others = others.into_iter();
    audit.violations.retain_mut(|violation| match others.next().flatten() {
        Some(count @ 1..) => {
            violation.message += &format!(" (here and in {count} more of its files)");
            true
        }
        kept => kept.is_some(),
    });
}

impl Violation {
    pub(super) fn is_about_component_file(&self) -> bool {
        self.package.is_some() && self.finding.is_some()
    }

    /// The package that is a part of its identity. A component's file is known by its path alone.
    pub(super) fn identifying_purl<'a>(&self, audit: &'a Audit) -> Option<&'a String> {
        audit.inventory.packages[self.package.filter(|_| !self.is_about_component_file())?]
            .purl
            .as_ref()
    }
}
