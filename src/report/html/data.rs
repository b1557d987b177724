//! The audit as the page's script reads it. This is no public format.

use serde::Serialize;
use serde_json::{Value, json};

use super::findings::{FindingRow, Statements};
use super::violations::Violations;
use super::{obligations, packages};
use crate::db::facts::Category;
use crate::policy::{Audit, Verdict};
use crate::report::component::{self, Component};
use crate::report::text::place;
use crate::report::{TOOL, TOOL_VERSION, outline};

#[derive(Serialize)]
pub struct Page<'a> {
    tool: String,
    verdict: Verdict,
    policy: &'a str,
    /// The first lines of a policy file that decides as this run did. `None` if the run had a file.
    new_policy: Option<String>,
    remarks: Vec<String>,
    #[serde(flatten)]
    violations: Violations<'a>,
    obligations: Vec<Value>,
    categories: Vec<Value>,
    lockfiles: Vec<Value>,
    unchecked: Vec<Value>,
    changes: Vec<[String; 4]>,
    packages: Vec<Value>,
    entries: Vec<packages::Entry<'a>>,
    findings: Vec<FindingRow<'a>>,
    #[serde(flatten)]
    statements: Statements<'a>,
}

impl<'a> Page<'a> {
    pub fn new(audit: &'a Audit) -> Self {
        let inventory = &audit.inventory;
        let components = component::all(audit);
        let users = obligations::users(audit, &components);
        let mut statements = Statements::new(audit);
        let findings = (inventory.findings.iter().zip(&audit.finding_rulings))
            .map(|(located, ruling)| statements.row(located, Some(ruling)));
        let lockfiles = inventory.lockfiles.iter().map(|each| {
            json!({"path": each.path, "packages": each.packages, "licensed": each.licensed, "verified": each.verified})
        });
        let changes = audit.changes.iter().flat_map(|changes| &changes.packages);
        Self {
            tool: format!("{TOOL} {TOOL_VERSION}"),
            verdict: audit.verdict(),
            policy: &audit.policy,
            new_policy: audit.policy_folder.is_none().then(|| new_policy(audit)),
            remarks: outline::remarks(audit),
            findings: findings.collect(),
            violations: Violations::new(audit),
            obligations: obligations::rows(&users),
            categories: obligations::categories(&users),
            lockfiles: lockfiles.collect(),
            unchecked: unchecked(audit, &components),
            changes: changes.map(outline::changes::cells).collect(),
            packages: components
                .iter()
                .map(|it| packages::row(audit, it, &mut statements))
                .collect(),
            entries: packages::entries(inventory),
            statements,
        }
    }
}

fn new_policy(audit: &Audit) -> String {
    let preset = if audit.policy == crate::policy::BUILT_IN { "default" } else { &audit.policy };
    // A file does not take the project's licence from its manifest. Stating one turns on
    // `license-incompatible`, so it is stated only where the lists would not allow it anyway.
    let own = audit.project.license.iter().map(|(license, _)| license).find(|license| {
        component::strictest_category(license) > (false, Some(Category::Permissive))
    });
    let project = own.map(|license| format!("project:\n  license: {license}\n"));
    format!("licit: 1\nextends: {preset}\n{}", project.unwrap_or_default())
}

fn unchecked(audit: &Audit, components: &[Component]) -> Vec<Value> {
    let row = |path: &str, reason: &str, cause: &str| json!({"place": path, "reason": reason, "cause": cause});
    let failures = audit.failures.iter().map(|each| row(&each.path, "unread", &each.message));
    let gaps = component::gaps(audit).map(|each| row(&each.path, each.rule.name(), &each.message));
    let skipped = audit.skipped.iter().map(|each| row(&each.path, each.reason.name(), ""));
    let absent = components.iter().filter_map(|component| {
        let package = component.packages().find(|it| it.is_locked() && !it.at_hand)?;
        let cause = format!("The files of {} are neither installed nor cached.", package.label());
        Some(row(&place(&package.path, package.line), "not at hand", &cause))
    });
    failures.chain(gaps).chain(absent).chain(skipped).collect()
}
