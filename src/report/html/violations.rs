//! The violations, open, waived and existing, each with the waiver that would cover it.

use serde::Serialize;

use super::pool::Pool;
use super::terms::{self, FoundTerm};
use crate::db::expr::Expr;
use crate::inventory::Located;
use crate::policy::{Audit, Violation};
use crate::report::text::{place, remedy, sentences};
use crate::rule::Rule;

#[derive(Default, Serialize)]
pub struct Violations<'a> {
    violations: Vec<ViolationRow>,
    complaints: Pool<Complaint<'a>>,
}

#[derive(Serialize)]
struct ViolationRow {
    /// The position of the rest in `Violations::complaints`.
    shared: usize,
    place: String,
    /// The first line of its waiver.
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    entry: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    finding: Option<usize>,
}

/// What many violations have in common.
#[derive(Serialize, PartialEq, Eq, Hash)]
struct Complaint<'a> {
    state: &'static str,
    rule: Rule,
    license: Option<&'a Expr>,
    terms: Vec<FoundTerm<'a>>,
    ships: bool,
    sentences: Vec<String>,
    remedy: &'a str,
    /// Why it is waived.
    reason: Option<&'a str>,
    /// The lines of its waiver between the target and the reason.
    keys: Option<String>,
}

impl<'a> Violations<'a> {
    pub fn new(audit: &'a Audit) -> Self {
        let mut all = Self::default();
        audit.violations.iter().for_each(|it| all.add(audit, it, it.severity.name(), None));
        audit
            .waived
            .iter()
            .for_each(|it| all.add(audit, &it.violation, "waived", Some(&it.reason)));
        audit.existing.iter().for_each(|it| all.add(audit, it, "existing", None));
        all
    }

    fn add(
        &mut self,
        audit: &'a Audit,
        violation: &'a Violation,
        state: &'static str,
        reason: Option<&'a str>,
    ) {
        let waiver = if reason.is_none() { violation.waiver_without_reason(audit) } else { None };
        let (target, keys) = waiver.as_deref().and_then(|waiver| waiver.split_once('\n')).unzip();
        let license = violation.license.as_ref();
        let complaint = Complaint {
            state,
            rule: violation.rule,
            license,
            terms: license.map(|it| terms::of(it, &stating(audit, violation))).unwrap_or_default(),
            ships: violation.scope.ships(),
            sentences: sentences(violation),
            remedy: remedy(violation),
            reason,
            keys: keys.map(String::from),
        };
        self.violations.push(ViolationRow {
            shared: self.complaints.add(complaint),
            place: place(&violation.path, violation.line),
            target: target.map(String::from),
            entry: violation
                .package
                .or_else(|| audit.inventory.findings[violation.finding?].package),
            finding: violation.finding,
        });
    }
}

/// The findings that a violation is raised at.
fn stating<'a>(audit: &'a Audit, violation: &Violation) -> Vec<&'a Located> {
    let inventory = &audit.inventory;
    let evidence = violation.package.into_iter().flat_map(|at| &inventory.packages[at].evidence);
    let is_there = |found: &&Located| {
        let here = (&found.path, found.finding.start_line);
        violation.stated_in.as_ref().is_some_and(|(path, line)| (path, *line) == here)
    };
    let own = violation.finding.map(|at| &inventory.findings[at]);
    evidence.filter(is_there).chain(own).collect()
}
