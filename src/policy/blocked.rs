//! What raises a licence error is not allowed, whatever the lists say of its licence.

use super::{Audit, Decision, Ruling, Violation};
use crate::inventory::{Inventory, Located};
use crate::rule::{Rule, Severity};
use crate::store::Location;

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
        if let Some(ruling) = error.package.and_then(|at| audit.package_rulings[at].as_mut()) {
            ruling.block(error.rule, Decision::Deny);
        }
    }
}

/// The findings in the tree that make a package raise the violation.
fn findings_in_package(violation: &Violation, inventory: &Inventory) -> Vec<usize> {
    let package = violation.package.filter(|_| !violation.is_about_component_file());
    let Some((package, license)) = package.zip(violation.license.as_ref()) else {
        return Vec::new();
    };
    let in_file = |path: &Location| {
        let first = inventory.findings.partition_point(|it| *it.path < *path);
        first..first + inventory.findings[first..].partition_point(|it| *it.path == *path)
    };
    let is_cause =
        |found: &Located| license.terms().iter().any(|term| found.judged().names(&term.id));
    let starts: Vec<_> = match &violation.stated_in {
        Some((path, line)) => vec![(path, *line)],
        None => {
            let causes = inventory.packages[package]
                .evidence
                .iter()
                .filter(|it| it.governs() && is_cause(it));
            causes.map(|it| (&it.path, it.finding.start_line)).collect()
        }
    };
    let is_at = |at: usize, line| {
        inventory.findings[at].finding.start_line == line && is_cause(&inventory.findings[at])
    };
    starts
        .into_iter()
        .flat_map(|(path, line)| in_file(path).filter(move |&at| is_at(at, line)))
        .collect()
}

impl Ruling {
    pub(super) fn block(&mut self, rule: Rule, decision: Decision) {
        if self.decision == Decision::Allow {
            self.decision = decision;
            self.because = format!("the rule {}, which is an error", rule.name()).into();
        }
    }
}
