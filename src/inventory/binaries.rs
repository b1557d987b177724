//! `not-covered` for compiled code that no package or component accounts for.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::installed::Installed;
use super::{Declarations, Inventory, bundled};
use crate::db::roles::extensions;
use crate::ecosystem::{self, model::system::RELEASE_FILES};
use crate::problem::{Ground, Problem};
use crate::role::{FileRole, is_in, is_vendor_folder};
use crate::rule::Rule;
use crate::store::{Location, SkipReason};
use crate::walk::Tree;

/// The smallest systems have no release file, but still a list of users.
const USERS_FILE: &str = "etc/passwd";

/// Where binary files are surely somebody else's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Site {
    System,
    VendorFolder,
    Jar,
}

/// One problem for each system, vendored folder and jar.
pub fn unaccounted(
    tree: Tree,
    installed: &Installed,
    inventory: &Inventory,
    declarations: Declarations,
) -> Vec<Problem> {
    let owned: HashSet<_> = installed.copies.iter().flat_map(|it| &it.programs).collect();
    let components = inventory.packages.iter().filter(|it| it.is_vendored());
    let accounted: HashSet<_> = (installed.copies.iter().map(|it| it.root.as_whole()))
        .chain(components.map(|it| &*it.path))
        .collect();
    let mut groups: BTreeMap<_, Vec<&Location>> = BTreeMap::new();
    for (at, skipped) in tree.skipped.iter().enumerate().filter(|(_, it)| it.reason.is_binary()) {
        let path = &*skipped.path;
        let is_program = matches!(skipped.reason, SkipReason::Program { .. });
        let site = match () {
            _ if owned.contains(&at) => None,
            _ if path.extension() == "class" => bare_jar(tree, path),
            _ if is_program => system(tree, path).or_else(|| vendor_folder(tree, path)),
            _ if is_library(path) => vendor_folder(tree, path),
            _ => None,
        };
        let Some(site) = site else { continue };
        let layout = tree.layout(path);
        if !path.wholes().any(|it| accounted.contains(it))
            && !ecosystem::is_installers(layout)
            && FileRole::in_dependency(layout) != FileRole::TestData
            && (declarations.about)(path).is_none()
        {
            groups.entry(site).or_default().push(path);
        }
    }
    groups.into_iter().map(|((place, site), files)| problem(place, site, &files)).collect()
}

fn is_library(path: &Location) -> bool {
    is_in(extensions::COMPILED, path.extension()) || path.name().contains(".so.")
}

fn system<'a>(tree: Tree, program: &'a Location) -> Option<(&'a Location, Site)> {
    let is_root = |folder: &&Location| {
        RELEASE_FILES.iter().chain([&USERS_FILE]).any(|it| tree.has(&folder.child(it)))
    };
    Some((
        program.ancestors().filter(is_root).last().filter(|_| !is_library(program))?,
        Site::System,
    ))
}

/// The folder or file right below `third_party` or its kind.
fn vendor_folder<'a>(tree: Tree, file: &'a Location) -> Option<(&'a Location, Site)> {
    let top = file.len() - tree.layout(file).len();
    let is_on_shelf = |it: &&Location| {
        let shelf = it.folder();
        shelf.len() > top && is_vendor_folder(shelf.name())
    };
    Some((
        file.wholes().chain([file]).filter(is_on_shelf).min_by_key(|it| it.len())?,
        Site::VendorFolder,
    ))
}

/// A jar with a manifest is a package, or else the application itself.
fn bare_jar<'a>(tree: Tree, class: &'a Location) -> Option<(&'a Location, Site)> {
    let archives = std::iter::successors(class.archive(), |(archive, _)| archive.archive());
    let (jar, _) = archives.filter(|(it, _)| matches!(it.extension(), "jar" | "aar")).last()?;
    let has_manifest = tree.has(&jar.members().child("META-INF/MANIFEST.MF"));
    (!has_manifest && tree.under(&jar.members().child("META-INF/maven/")).is_empty())
        .then_some((jar, Site::Jar))
}

fn problem(place: &Location, site: Site, files: &[&Location]) -> Problem {
    let names: Vec<_> = files
        .iter()
        .map(|it| {
            it.below(place)
                .filter(|it| !it.is_empty())
                .map_or(it.name(), |it| it.trim_start_matches(['!', '/']))
        })
        .collect();
    let listed = bundled::some_of(&names);
    let (at, message) = match site {
        Site::System => (
            files[0],
            format!(
                "no package of the system accounts for the programs {listed}, so they were not audited"
            ),
        ),
        Site::VendorFolder => {
            (place, format!("nothing gives a licence for the compiled code in {place} ({listed})"))
        }
        Site::Jar => {
            (place, format!("{place} has no manifest, so nothing names its compiled code"))
        }
    };
    let remedy = "Find out the licences, and declare each under `components` in the policy.";
    let problem = Problem::at(Rule::NotCovered, at, 1, message).with_remedy(remedy);
    match site {
        Site::Jar => problem,
        _ => problem.on(names.into_iter().map(|it| Ground::Exact(it.into()))),
    }
}
