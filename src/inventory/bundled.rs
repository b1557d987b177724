//! What a package bundles: vendored components, those in its own SBOMs, and the libraries that nothing accounts for.

use super::contents::Contents;
use super::{Inventory, components, sbom};
use crate::problem::Ground;
use crate::rule::Rule;
use crate::scope::Scope;

/// A message names no more libraries than this.
const MOST_NAMES_SHOWN: usize = 5;

/// Adds the components as packages that `owner` brings in.
pub fn add(inventory: &mut Inventory, owner: usize, contents: &Contents) {
    components::add_bundled(inventory, owner, contents);
    let first = inventory.packages.len();
    let unread: Vec<_> = contents
        .sboms
        .iter()
        .filter(|(path, text)| !sbom::read_bundled(path, text, inventory))
        .collect();
    let (scope, added) = (inventory.packages[owner].scope, first..inventory.packages.len());
    for package in &mut inventory.packages[first..] {
        (package.scope, package.direct) = (package.scope.max(scope), false);
        package.scope = if package.scope == Scope::Unknown { scope } else { package.scope };
        package.parent = package.parent.or(Some(owner));
    }
    inventory.packages[owner].dependencies.iter_mut().for_each(|needs| needs.extend(added.clone()));

    let (licensed, silent): (Vec<_>, Vec<_>) =
        inventory.packages[added].iter().partition(|it| it.license.is_some());
    let texts = contents.legal_files.iter().map(|file| file.text.as_str());
    let names = licensed
        .iter()
        .filter_map(|it| it.name.as_deref())
        .chain(inventory.packages[owner].name.as_deref());
    let accounts = texts.chain(names).collect::<Vec<_>>().join("\n").to_lowercase();
    let libraries = contents.libraries.iter().map(String::as_str);
    // The SBOM of a wheel's libraries names the system's packages that they come from.
    let components =
        silent.iter().filter_map(|it| it.name.as_deref()).filter(|_| contents.libraries.is_empty());
    let unknown = libraries.chain(components).filter(|name| !accounts.contains(&stem(name)));
    let mut unknown: Vec<_> =
        unknown.chain(unread.iter().map(|(path, _)| path.name())).map(String::from).collect();
    unknown.sort();
    unknown.dedup();
    if !unknown.is_empty() {
        let more = unknown.len().saturating_sub(MOST_NAMES_SHOWN);
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        let listed = unknown[..unknown.len().min(MOST_NAMES_SHOWN)].join(", ");
        let predicate = format!("bundles {listed}{more}, whose licences its files do not give");
        let problem = inventory.problem(Rule::NotCovered, owner, &predicate);
        let grounds = unknown.iter().map(|name| Ground::Exact(stem(name)));
        inventory.problems.push(
            problem
                .with_remedy("Find out their licences, and add a waiver that names them.")
                .on(grounds),
        );
    }
}

/// `x264` for `libx264-5f3a9c1e.so.164`.
fn stem(library: &str) -> String {
    let name = library.split(['-', '.']).next().unwrap_or(library).to_lowercase();
    let name = name.strip_prefix("lib").filter(|rest| rest.len() > 2).unwrap_or(&name);
    let bare = name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '_');
    if bare.len() > 2 { bare } else { name }.into()
}
