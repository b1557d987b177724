//! `licit why`: the chains that lead to a package.

use std::fmt::Write;

use super::{Inventory, Package};
use crate::ecosystem::model::address::decoded;

/// How alike a name must be to the one asked for to be suggested in its place.
const SUGGESTION_SIMILARITY: f64 = 0.85;

/// What `licit why` prints: the chains that lead to a package given by name, `name@version` or purl.
pub fn why(inventory: &Inventory, wanted: &str) -> Result<String, String> {
    let packages = &inventory.packages;
    let found = called(inventory, wanted);
    if found.is_empty() {
        return Err(not_found(packages, wanted));
    }
    let mut needed_by = vec![Vec::new(); packages.len()];
    for (from, package) in packages.iter().enumerate() {
        package.dependencies.iter().flatten().for_each(|&to| needed_by[to].push(from));
    }
    let sections = found.into_iter().map(|at| describe(inventory, at, &needed_by[at]));
    Ok(sections.collect::<Vec<_>>().join("\n"))
}

/// The packages that a name, a `name@version` or a purl stands for.
pub fn called(inventory: &Inventory, wanted: &str) -> Vec<usize> {
    (0..inventory.packages.len()).filter(|&at| is_called(&inventory.packages[at], wanted)).collect()
}

/// Whether `wanted` is the package's name, its `name@version` or its purl.
fn is_called(package: &Package, wanted: &str) -> bool {
    let Some(name) = &package.name else { return false };
    if wanted.starts_with("pkg:") {
        let (purl, wanted) =
            (decoded(package.purl.as_deref().unwrap_or_default()), decoded(wanted));
        let lowered =
            package.ecosystem.conventions().purl_keeps_capitals.then(|| purl.to_lowercase());
        return (purl.strip_prefix(&*wanted))
            .or_else(|| lowered.as_deref()?.strip_prefix(&*wanted))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['@', '?']));
    }
    let is_named =
        |wanted| package.ecosystem.canonical_name(wanted) == package.ecosystem.canonical_name(name);
    is_named(wanted)
        || wanted.rsplit_once('@').is_some_and(|(name, version)| {
            is_named(name) && package.version.as_deref() == Some(version)
        })
}

fn not_found(packages: &[Package], wanted: &str) -> String {
    let name = wanted
        .rsplit_once('@')
        .filter(|(name, _)| !name.is_empty())
        .map_or(wanted, |(name, _)| name);
    let scored = packages
        .iter()
        .filter_map(|package| Some((strsim::jaro_winkler(package.name.as_ref()?, name), package)));
    match scored
        .filter(|(score, _)| *score >= SUGGESTION_SIMILARITY)
        .max_by(|a, b| a.0.total_cmp(&b.0))
    {
        Some((_, nearest)) => {
            format!("no lockfile lists {wanted}. Did you mean {}?", nearest.label())
        }
        None => {
            format!("no lockfile lists {wanted}. `licit audit --format csv` lists every package.")
        }
    }
}

/// One chain through each package that needs this one: the shortest.
fn describe(inventory: &Inventory, at: usize, needed_by: &[usize]) -> String {
    let package = &inventory.packages[at];
    let mut chains: Vec<Vec<String>> = needed_by
        .iter()
        .filter(|&&from| !inventory.packages[from].first_party)
        .filter(|&&from| !inventory.upward(from).any(|link| link == at))
        .map(|&from| inventory.chain(from))
        .collect();
    chains.sort_by_key(Vec::len);
    let mut lines = Vec::new();
    if package.first_party {
        lines.push("it is part of the project".into());
    } else if package.direct {
        lines.push("the project asks for it directly".into());
    }
    for chain in chains {
        lines.push(format!("{} > {}", chain.join(" > "), package.label()));
    }
    if lines.is_empty() {
        let has_edges = package.dependencies.is_some();
        lines.push(
            if has_edges {
                "nothing in the lockfile needs it"
            } else {
                "no lockfile records what needs it"
            }
            .into(),
        );
    }
    let mut text = format!(
        "{} ({}, {}:{})\n",
        package.label(),
        package.scope.name(),
        package.path,
        package.line
    );
    for line in lines {
        let _ = writeln!(text, "  {line}");
    }
    text
}
