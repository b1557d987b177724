//! The audit as the page's script reads it. This is no public format.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::excerpts::Excerpts;
use crate::db::expr::Expr;
use crate::db::facts::{self, Category};
use crate::db::ids;
use crate::detect::Kind;
use crate::inventory::Located;
use crate::policy::{Audit, Decision, Ruling, Verdict, Violation};
use crate::report::component::{self, Component};
use crate::report::text::{caveats, place, remedy, sentences, span};
use crate::report::{TOOL, TOOL_VERSION, outline};
use crate::scope::Scope;

#[derive(Serialize)]
pub struct Page<'a> {
    tool: String,
    verdict: Verdict,
    policy: &'a str,
    remarks: Vec<String>,
    violations: Vec<Value>,
    licenses: Vec<Value>,
    /// For each category, how many components and how many of the project's findings got each decision.
    categories: Vec<Value>,
    lockfiles: Vec<Value>,
    unchecked: Vec<Value>,
    changes: Vec<[String; 4]>,
    components: Vec<Value>,
    /// The label and the parent of each lock entry, from which chains are followed.
    entries: Vec<(String, Option<usize>)>,
    findings: Vec<Evidence<'a>>,
    excerpts: Excerpts<'a>,
}

#[derive(Serialize)]
struct Evidence<'a> {
    place: String,
    license: &'a Expr,
    kind: Kind,
    excerpt: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<Decision>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    caveats: Vec<String>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    holders: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    component: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    entry: Option<usize>,
}

impl<'a> Page<'a> {
    pub fn new(audit: &'a Audit) -> Self {
        let inventory = &audit.inventory;
        let components = component::all(audit);
        let uses = uses(audit, &components);
        let mut excerpts = Excerpts::new(&audit.comparisons);
        let findings = (inventory.findings.iter().zip(&audit.finding_rulings))
            .map(|(located, ruling)| Evidence::new(located, Some(ruling), &mut excerpts));
        let lockfiles = inventory.lockfiles.iter().map(|each| {
            json!({"path": each.path, "packages": each.packages, "licensed": each.licensed, "verified": each.verified, "fetch": each.fetch_command})
        });
        Self {
            tool: format!("{TOOL} {TOOL_VERSION}"),
            verdict: audit.verdict(),
            policy: &audit.policy,
            remarks: outline::remarks(audit),
            findings: findings.collect(),
            violations: violations(audit),
            licenses: licenses(&uses),
            categories: categories(&uses),
            lockfiles: lockfiles.collect(),
            unchecked: unchecked(audit),
            changes: audit
                .changes
                .iter()
                .flat_map(|changes| &changes.packages)
                .map(outline::changes::cells)
                .collect(),
            components: components.iter().map(|each| component_row(each, &mut excerpts)).collect(),
            entries: inventory
                .packages
                .iter()
                .map(|package| (package.label(), package.parent))
                .collect(),
            excerpts,
        }
    }
}

impl<'a> Evidence<'a> {
    fn new(located: &'a Located, ruling: Option<&Ruling>, excerpts: &mut Excerpts<'a>) -> Self {
        let finding = &located.finding;
        Self {
            place: span(&located.path, finding),
            license: &finding.license,
            kind: finding.kind,
            excerpt: excerpts.add(finding),
            decision: ruling.map(|ruling| ruling.decision),
            score: finding.score,
            caveats: caveats(finding),
            holders: &finding.holders,
            component: finding.component.as_deref(),
            entry: located.package,
        }
    }
}

fn component_row<'a>(component: &Component<'a>, excerpts: &mut Excerpts<'a>) -> Value {
    let mut evidence = component.evidence();
    evidence.sort_by_key(|located| !located.finding.is_modified());
    let evidence: Vec<_> =
        evidence.into_iter().map(|each| Evidence::new(each, None, excerpts)).collect();
    let hashes = component.packages().flat_map(|package| &package.hashes).map(|hash| &hash.written);
    json!({
        "label": component.label(),
        "ecosystem": component.packages().next().map(|package| package.ecosystem.purl_type()),
        "origin": component.kind().name(),
        "purl": component.purl(),
        "scope": component.scope(),
        "license": component.license,
        "modified": component.is_modified(),
        "declared": component.declared_license(),
        "chosen": component.ruling.and_then(|ruling| ruling.chosen.as_ref()),
        "decision": component.ruling.map(|ruling| ruling.decision),
        "because": component.ruling.map(|ruling| &ruling.because),
        "integrity": component.integrity(),
        "source": component.source(),
        "hashes": hashes.collect::<std::collections::BTreeSet<_>>(),
        "places": component.places().map(|(path, line)| place(path, line)).collect::<Value>(),
        "entries": component.entries.iter().map(|&(at, _)| at).collect::<Value>(),
        "evidence": evidence,
    })
}

fn violations(audit: &Audit) -> Vec<Value> {
    let row = |violation: &Violation, state: &str, reason: Option<&str>| {
        json!({
            "state": state,
            "rule": violation.rule,
            "license": violation.license,
            "place": place(&violation.path, violation.line),
            "sentences": sentences(violation),
            "remedy": remedy(violation),
            "reason": reason,
            "waiver": if reason.is_none() { violation.waiver(audit) } else { None },
            "entry": violation.package,
            "finding": violation.finding,
        })
    };
    let open = audit.violations.iter().map(|each| row(each, each.severity.name(), None));
    let waived = audit.waived.iter().map(|each| row(&each.violation, "waived", Some(&each.reason)));
    open.chain(waived)
        .chain(audit.existing.iter().map(|each| row(each, "existing", None)))
        .collect()
}

fn unchecked(audit: &Audit) -> Vec<Value> {
    let row = |path: &str, reason: &str, cause: &str| json!({"path": path, "reason": reason, "cause": cause});
    let failures = audit.failures.iter().map(|each| row(&each.path, "unread", &each.message));
    let gaps = component::gaps(audit).map(|each| row(&each.path, each.rule.name(), &each.message));
    let skipped = audit.skipped.iter().map(|each| row(&each.path, each.reason.name(), ""));
    let absent = audit.inventory.packages.iter().filter(|each| each.is_locked() && !each.at_hand);
    let absent = absent.map(|each| {
        let cause = format!("The files of {} are neither installed nor cached.", each.label());
        row(&place(&each.path, each.line), "not at hand", &cause)
    });
    failures.chain(gaps).chain(absent).chain(skipped).collect()
}

/// One component, or one of the project's own findings, under the licence that the policy chose.
struct Use<'a> {
    license: Option<&'a Expr>,
    decision: Option<Decision>,
    is_modified: bool,
    /// `None` for a finding.
    scope: Option<Scope>,
}

fn uses<'a>(audit: &'a Audit, components: &'a [Component]) -> Vec<Use<'a>> {
    let third_party =
        components.iter().filter(|each| each.kind() != component::ComponentKind::Workspace);
    let components = third_party.map(|component| Use {
        license: component.chosen_license(),
        decision: component.ruling.map(|ruling| ruling.decision),
        is_modified: component.is_modified(),
        scope: Some(component.scope()),
    });
    let own = component::own_findings(audit)
        .filter(|(located, _)| component::vendored_name(located).is_none());
    let findings = own.map(|(located, ruling)| Use {
        license: Some(ruling.chosen.as_ref().unwrap_or(&located.finding.license)),
        decision: Some(ruling.decision),
        is_modified: located.finding.is_modified(),
        scope: None,
    });
    components.chain(findings).collect()
}

fn category_name(category: Option<Category>) -> &'static str {
    category.map_or("unknown", Category::name)
}

fn categories(uses: &[Use]) -> Vec<Value> {
    let mut tallies: BTreeMap<_, [BTreeMap<&str, usize>; 2]> = BTreeMap::new();
    for each in uses {
        let category = each.license.map_or((true, None), component::strictest_category);
        // Altered terms are of no known category, and the decision on the plain licence cannot clear them.
        let sides = tallies.entry((!each.is_modified).then_some(category)).or_default();
        let least = each.is_modified.then_some(Decision::Review);
        let decision = each.decision.max(least).map_or("unknown", Decision::name);
        *sides[usize::from(each.scope.is_none())].entry(decision).or_default() += 1;
    }
    let rows = tallies.into_iter().map(|(category, [components, findings])| {
        let name = category.map_or("altered terms", |(_, category)| category_name(category));
        json!({"name": name, "components": components, "findings": findings})
    });
    rows.collect()
}

fn licenses(uses: &[Use]) -> Vec<Value> {
    let mut users: BTreeMap<&str, Vec<Option<Scope>>> = BTreeMap::new();
    for each in uses {
        for term in each.license.iter().flat_map(|license| license.terms()) {
            users.entry(&term.id).or_default().push(each.scope);
        }
    }
    let rows = users.into_iter().map(|(id, scopes)| {
        let obligations = facts::obligations(id);
        json!({
            "id": id,
            "name": ids::full_name(id),
            "category": category_name(facts::category(id)),
            "shipped": scopes.iter().flatten().filter(|&&scope| scope != Scope::Dev).count(),
            "dev": scopes.iter().flatten().filter(|&&scope| scope == Scope::Dev).count(),
            "findings": scopes.iter().filter(|scope| scope.is_none()).count(),
            "permissions": obligations.map(|known| known.permissions),
            "conditions": obligations.map(|known| known.conditions),
            "limits": obligations.map(|known| known.limits),
        })
    });
    rows.collect()
}
