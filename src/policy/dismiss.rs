//! Dismissals say that one finding is no licence statement, for as long as its words stay the same.

use super::clarify::evidence_hash;
use super::target::{PackageName, Target};
use super::{Audit, Policy, PolicyLine, Violation};
use crate::detect::Kind;
use crate::inventory;
use crate::rule::Rule;

pub struct Dismissal {
    pub target: Target,
    pub evidence: String,
    pub reason: String,
    pub origin: PolicyLine,
}

/// Returns the warnings about the dismissals themselves.
pub fn apply(policy: &Policy, audit: &mut Audit) -> Vec<Violation> {
    let mut warnings = Vec::new();
    for Dismissal { target, evidence, reason, origin } in &policy.dismissals {
        let (places, mut is_used) = (&audit.places, false);
        let why = "in words that the policy says are no licence statement";
        inventory::dismiss(&mut audit.inventory, why, |found, package| {
            let mut places =
                places.in_package(&found.path, package.and_then(|it| it.name.as_deref()));
            let at_path =
                target.path.as_ref().is_none_or(|glob| places.any(|place| glob.matches(&place)));
            // A manifest's field is a statement, and a clarification is the way to correct it.
            let is_it = !matches!(found.finding.kind, Kind::Manifest | Kind::Copy)
                && target.covers(package.and_then(PackageName::of_package).as_ref(), |_| at_path)
                && evidence_hash(std::slice::from_ref(found), &[]) == *evidence;
            is_used |= is_it;
            is_it
        });
        let subject = format!("the dismissal in {}", target.label());
        let is_unread = |package: &inventory::Package| {
            let may_hold_it = |name| target.covers(Some(&name), |glob| glob.reaches_caches());
            !package.at_hand
                && package.is_locked()
                && PackageName::of_package(package).is_some_and(may_hold_it)
        };
        if is_used {
            audit
                .notes
                .push(format!("A finding in {} is dismissed ({origin}): {reason}", target.label()));
        } else if target.is_within(audit) && !audit.inventory.packages.iter().any(is_unread) {
            let message =
                format!("{subject} matches nothing: the finding is gone, or its words changed");
            warnings.extend(origin.raise(policy, Rule::WaiverUnused, message));
        }
        warnings.extend(origin.check_reason(policy, &subject, reason));
    }
    warnings
}
