//! What raises a licence error is not allowed, whatever the lists say of its licence.

use super::{Audit, Decision, Ruling, Violation};
use crate::inventory::{Inventory, Located};
use crate::rule::{Rule, Severity};

/// Takes `allow` from each finding and package that raises a licence error, waived or not.
pub fn apply(violations: &[Violation], audit: &mut Audit) {
    let errors = violations.iter().filter(|it| it.severity == Severity::Error);
    for error in errors.filter(|it| it.rule.name().starts_with("license-")) {
        let in_package = findings_in_package(error, &audit.inventory);
        for at in error.finding.into_iter().chain(in_package) {
            let governs = audit.inventory.findings[at].governs();
            let decision = if governs { Decision::Deny } else { Decision::Review };
            audit.finding_rulings[at].block(error.rule, decision);
        }
        // A vendored component raises its violations at its files.
        let holder = error.finding.and_then(|at| audit.inventory.findings[at].package);
        let holder = holder.filter(|&at| audit.inventory.packages[at].is_vendored());
        let package = error.package.or(holder);
        if let Some(ruling) = package.and_then(|at| audit.package_rulings[at].as_mut()) {
            ruling.block(error.rule, Decision::Deny);
        }
    }
}

/// The findings in the tree that make a package raise the violation.
fn findings_in_package(violation: &Violation, inventory: &Inventory) -> Vec<usize> {
    let Some((package, license)) = violation.package.zip(violation.license.as_ref()) else {
        return Vec::new();
    };
    let is_cause = |found: &&Located| {
        let is_there = match &violation.stated_in {
            Some((path, line)) => (path, *line) == (&found.path, found.finding.start_line),
            None => found.governs(),
        };
        is_there && license.terms().iter().any(|term| found.judged().names(&term.id))
    };
    let position = |found: &Located| {
        let first = inventory.findings.partition_point(|it| it.path < found.path);
        let mut file = inventory.findings[first..].iter().take_while(|it| it.path == found.path);
        Some(first + file.position(|it| it.finding.bytes == found.finding.bytes)?)
    };
    inventory.packages[package].evidence.iter().filter(is_cause).filter_map(position).collect()
}

impl Ruling {
    pub(super) fn block(&mut self, rule: Rule, decision: Decision) {
        if self.decision == Decision::Allow {
            self.decision = decision;
            self.because = format!("the rule {}, which is an error", rule.name()).into();
        }
    }
}
