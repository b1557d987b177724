//! One row for each release, and the graph of lock entries from which the page finds its chains.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Value, json};

use super::findings::Statements;
use super::{integrity, terms};
use crate::inventory::{Inventory, Package};
use crate::policy::Audit;
use crate::report::component::Component;
use crate::report::text::place;
use crate::scope::Scope;

#[derive(Serialize)]
pub struct Entry<'a> {
    label: String,
    path: &'a str,
    direct: bool,
    /// The entries that need it, without the project's own members.
    needed_by: BTreeSet<usize>,
    has_edges: bool,
}

pub fn entries(inventory: &Inventory) -> Vec<Entry<'_>> {
    let mut entries: Vec<_> = (inventory.packages.iter())
        .map(|package| Entry {
            label: package.label(),
            path: &package.path,
            direct: package.direct || package.first_party,
            needed_by: package.parent.into_iter().collect(),
            has_edges: package.dependencies.is_some(),
        })
        .collect();
    for (from, package) in inventory.packages.iter().enumerate().filter(|(_, it)| !it.first_party) {
        for &to in package.dependencies.iter().flatten().filter(|&&to| to != from) {
            entries[to].needed_by.insert(from);
        }
    }
    entries
}

/// The scope that comes closest to shipping, as the policy sees it.
pub fn scope(audit: &Audit, component: &Component) -> Scope {
    let scopes = component.entries.iter().map(|&(at, _)| audit.package_scopes[at]);
    let of_blocks =
        if component.ruling.is_none_or(|it| it.ships) { Scope::Unknown } else { Scope::Dev };
    scopes.min_by_key(|&scope| (!scope.ships(), scope)).unwrap_or(of_blocks)
}

pub fn row<'a>(audit: &Audit, component: &Component<'a>, statements: &mut Statements<'a>) -> Value {
    let mut evidence = component.evidence();
    evidence.sort_by_key(|located| (!located.finding.is_modified(), !located.governs()));
    let evidence: Vec<_> = evidence.into_iter().map(|each| statements.row(each, None)).collect();
    let hashes = component.packages().flat_map(|package| &package.hashes).map(|hash| &hash.written);
    let layers = component.packages().filter_map(|package| package.layer.as_deref());
    let scope = scope(audit, component);
    json!({
        "label": component.label(),
        "ecosystem": component.packages().next().map(|package| package.ecosystem.purl_type()),
        "origin": component.kind().name(),
        "vendored": component.packages().any(Package::is_vendored),
        "is_name_guessed": component.packages().any(|package| package.is_name_guessed),
        "purl": component.purl(),
        "scope": scope,
        "ships": scope.ships(),
        "license": component.license,
        "terms": terms::of_component(component),
        "modified": component.is_modified(),
        "declared": component.declared_license(),
        "chosen": component.ruling.and_then(|ruling| ruling.chosen.as_ref()),
        "decision": component.ruling.map(|ruling| ruling.decision),
        "because": component.ruling.map(|ruling| &ruling.because),
        "integrity": component.integrity(),
        "verification": integrity::explain(&audit.inventory, component),
        "source": component.source(),
        "hashes": hashes.collect::<BTreeSet<_>>(),
        "layers": layers.collect::<BTreeSet<_>>(),
        "places": component.places().map(|(path, line)| place(path, line)).collect::<Value>(),
        "entries": component.entries.iter().map(|&(at, _)| at).collect::<Value>(),
        "evidence": evidence,
    })
}
