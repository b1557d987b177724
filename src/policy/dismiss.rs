//! Dismissals say that one finding is no licence statement, for as long as its words stay the same.

use super::clarify::evidence_hash;
use super::lookup::Keyed;
use super::place::PathGlob;
use super::target::{PackageName, Target, subjects};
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

impl Keyed for Dismissal {
    fn keys(&self) -> Vec<&str> {
        self.target.keys()
    }
}

/// Returns the warnings about the dismissals themselves.
pub fn apply(policy: &Policy, audit: &mut Audit) -> Vec<Violation> {
    if policy.dismissals.is_empty() {
        return Vec::new();
    }
    let (mut warnings, mut used) = (Vec::new(), vec![false; policy.dismissals.len()]);
    let why = "in words that the policy says are no licence statement";
    inventory::dismiss(&mut audit.inventory, why, |found, package| {
        let name = package.and_then(PackageName::of_package);
        let places: Vec<_> = audit
            .places
            .in_package(&found.path, package.and_then(|it| it.name.as_deref()))
            .collect();
        let near = policy.dismissals.near(subjects(name.as_ref(), &places));
        // A manifest's field is a statement, and a clarification is the way to correct it.
        let matching = near.filter(|(_, Dismissal { target, evidence, .. })| {
            !matches!(found.finding.kind, Kind::Manifest | Kind::Copy)
                && target
                    .covers(name.as_ref(), |glob| places.iter().any(|place| glob.matches(place)))
                && evidence_hash(std::slice::from_ref(found), &[]) == *evidence
        });
        matching.map(|(at, _)| used[at] = true).count() > 0
    });
    let unread = audit.inventory.packages.iter().filter(|it| !it.at_hand && it.is_locked());
    let unread: Vec<_> = unread.filter_map(PackageName::of_package).collect();
    let mut may_be_unread: Vec<_> = (policy.dismissals.iter())
        .map(|it| !unread.is_empty() && it.target.covers(None, PathGlob::reaches_caches))
        .collect();
    for name in &unread {
        for (at, dismissal) in policy.dismissals.near(name.spellings()) {
            may_be_unread[at] |= dismissal.target.covers(Some(name), PathGlob::reaches_caches);
        }
    }
    for (at, Dismissal { target, reason, origin, .. }) in policy.dismissals.iter().enumerate() {
        let subject = format!("the dismissal in {}", target.label());
        if used[at] {
            audit
                .notes
                .push(format!("A finding in {} is dismissed ({origin}): {reason}", target.label()));
        } else if target.is_within(audit) && !may_be_unread[at] {
            let message =
                format!("{subject} matches nothing: the finding is gone, or its words changed");
            warnings.extend(origin.raise(policy, Rule::WaiverUnused, message));
        }
        warnings.extend(origin.check_reason(policy, &subject, reason));
    }
    warnings
}
