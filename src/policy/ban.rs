//! Packages that the policy refuses by name, whatever their licence.

use super::decide::Setting;
use super::lookup::Keyed;
use super::target::PackageName;
use super::{Audit, Policy, PolicyLine, Violation};
use crate::rule::Rule;

pub struct Ban {
    pub package: PackageName,
    pub reason: String,
    pub origin: PolicyLine,
}

impl Keyed for Ban {
    fn keys(&self) -> Vec<&str> {
        self.package.keys()
    }
}

pub fn violations(policy: &Policy, audit: &Audit, settings: &[Setting]) -> Vec<Violation> {
    let packages = audit.inventory.packages.iter().enumerate();
    let banned = packages.filter(|(_, it)| !policy.bans.is_empty() && !it.first_party).filter_map(
        |(at, package)| {
            let name = PackageName::of_package(package)?;
            let (_, Ban { reason, origin, .. }) =
                policy.bans.near(name.spellings()).find(|(_, ban)| ban.package.covers(&name))?;
            let message = format!("{} is banned ({origin}): {reason}", package.label());
            let raised = Violation::raise(
                policy,
                Rule::PackageBanned,
                &package.path,
                package.line,
                message,
            )?;
            let chain = audit.inventory.chain(at);
            Some(Violation { package: Some(at), scope: settings[at].scope, chain, ..raised })
        },
    );
    banned.collect()
}
