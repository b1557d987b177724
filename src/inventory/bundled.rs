//! What a package bundles: vendored components, those in its own SBOMs, and the libraries that nothing accounts for.

use std::borrow::Borrow;

use super::contents::Contents;
use super::{Inventory, components, sbom};
use crate::detect::release::spelling;
use crate::ecosystem::Ecosystem;
use crate::ecosystem::model::PackageCopy;
use crate::problem::{Ground, Problem};
use crate::rule::Rule;
use crate::scope::Scope;
use crate::walk::Tree;

/// A message names no more files than this.
const MOST_NAMES_SHOWN: usize = 5;
/// A shorter name starts other libraries' names by chance.
const SHORTEST_WHOLE: usize = 4;

/// Adds the components as packages that `owner` brings in.
pub fn add(inventory: &mut Inventory, owner: usize, contents: &Contents) {
    components::add_bundled(inventory, owner, contents);
    let first = inventory.packages.len();
    let unknown = add_listed(
        inventory,
        inventory.packages[owner].ecosystem,
        inventory.packages[owner].name.clone(),
        contents,
    );
    let (scope, added) = (inventory.packages[owner].scope, first..inventory.packages.len());
    for package in &mut inventory.packages[first..] {
        (package.scope, package.direct) = (package.scope.max(scope), false);
        package.scope = if package.scope == Scope::Unknown { scope } else { package.scope };
        package.parent = package.parent.or(Some(owner));
    }
    inventory.packages[owner].dependencies.iter_mut().for_each(|needs| needs.extend(added.clone()));
    let problem =
        not_covered(&unknown, |predicate| inventory.problem(Rule::NotCovered, owner, predicate));
    inventory.problems.extend(problem);
}

/// The same for a package archive that is itself the work under audit.
pub fn add_to_project(inventory: &mut Inventory, tree: Tree, copy: &PackageCopy) {
    let contents =
        Contents::weighed(copy.ecosystem, &tree.under(&copy.root).iter().collect::<Vec<_>>());
    let unknown = add_listed(inventory, copy.ecosystem, contents.manifest.name.clone(), &contents);
    let archive = copy.root.as_whole();
    inventory.problems.extend(not_covered(&unknown, |predicate| {
        Problem::at(Rule::NotCovered, archive, 1, format!("{} {predicate}", archive.name()))
    }));
}

/// Adds what a package's own SBOMs list, and returns the names of what nothing accounts for.
fn add_listed(
    inventory: &mut Inventory,
    ecosystem: &'static dyn Ecosystem,
    own_name: Option<String>,
    contents: &Contents,
) -> Vec<String> {
    let first = inventory.packages.len();
    if contents.sboms.is_empty() && contents.libraries.is_empty() {
        return Vec::new();
    }
    let own_name = own_name.unwrap_or_default();
    let is_itself = |purl: &str| {
        let release =
            purl.strip_prefix("pkg:").and_then(|it| it.split(['@', '?']).next()?.split_once('/'));
        release.is_some_and(|(kind, name)| {
            kind == ecosystem.purl_type() && spelling(name) == spelling(&own_name)
        })
    };
    let is_bundled = |name: &str, purl: Option<&str>, scope| {
        // A package lists what it can be built with, and its libraries show what it was built with.
        let is_left_out = scope == Some(Scope::Optional)
            && !contents.libraries.is_empty()
            && !contents.libraries.iter().any(|it| stem(it).starts_with(&stem(name)));
        !purl.is_some_and(is_itself) && !is_left_out
    };
    let unread: Vec<_> = contents
        .sboms
        .iter()
        .filter(|(path, text)| !sbom::read_bundled(path, text, is_bundled, inventory))
        .collect();
    let (licensed, silent): (Vec<_>, Vec<_>) =
        inventory.packages[first..].iter().partition(|it| it.license.is_some());
    let names: Vec<_> =
        licensed.iter().filter_map(|it| it.name.as_deref()).chain([&*own_name]).collect();
    let is_accounted = accounts(contents, &names);
    // A binding such as `pyarrow` builds its own library, whose name has no hash from a tool that grafts others in.
    let bound = own_name.strip_prefix("py").filter(|it| it.len() >= SHORTEST_WHOLE);
    let is_own =
        |name: &str| !name.contains('-') && bound.is_some_and(|it| stem(name).starts_with(it));
    let libraries = contents.libraries.iter().map(String::as_str);
    // The SBOM of a wheel's libraries names the system's packages that they come from.
    let components =
        silent.iter().filter_map(|it| it.name.as_deref()).filter(|_| contents.libraries.is_empty());
    let unknown = libraries.chain(components).filter(|name| !is_accounted(name) && !is_own(name));
    let mut unknown: Vec<_> =
        unknown.chain(unread.iter().map(|(path, _)| path.name())).map(String::from).collect();
    unknown.sort();
    unknown.dedup();
    unknown
}

/// Tells whether a package's licence files, or the licensed packages of these names, account for a library.
fn accounts(contents: &Contents, names: &[&str]) -> impl Fn(&str) -> bool + use<> {
    let texts = contents.legal_files.iter().flat_map(|file| [file.path.name(), &file.text]);
    let words = texts.chain(names.iter().copied()).collect::<Vec<_>>().join("\n").to_lowercase();
    // `libbrotlidec` is a part of what a heading calls BROTLI.
    let lines = contents.legal_files.iter().flat_map(|file| file.text.lines()).map(str::trim);
    let headings = lines.filter(|it| it.chars().all(char::is_alphanumeric));
    let wholes = headings.chain(names.iter().filter_map(|it| it.split('_').next())).map(stem);
    let wholes: Vec<_> = wholes.filter(|it| it.len() >= SHORTEST_WHOLE).collect();
    move |library| {
        let stem = stem(library);
        words.contains(&stem) || wholes.iter().any(|it| stem.starts_with(it))
    }
}

fn not_covered(unknown: &[String], place: impl FnOnce(&str) -> Problem) -> Option<Problem> {
    unknown.first()?;
    let problem =
        place(&format!("bundles {}, whose licences its files do not give", some_of(unknown)));
    let grounds = unknown.iter().map(|name| Ground::Exact(stem(name)));
    Some(
        problem
            .with_remedy("Find out their licences, and add a waiver that names them.")
            .on(grounds),
    )
}

/// The first few names, and how many more there are.
pub fn some_of(names: &[impl Borrow<str>]) -> String {
    let (shown, more) = names.split_at(names.len().min(MOST_NAMES_SHOWN));
    let more = if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) };
    shown.join(", ") + &more
}

/// `x264` for `libx264-5f3a9c1e.so.164`.
fn stem(library: &str) -> String {
    let name = library.split(['-', '.']).next().unwrap_or(library).to_lowercase();
    let name = name.strip_prefix("lib").filter(|rest| rest.len() > 2).unwrap_or(&name);
    let bare = name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '_');
    if bare.len() > 2 { bare } else { name }.into()
}
