//! Turns a scan into packages: their graph, their licences and their provenance.
//!
//! `installed` finds the copies of dependencies in the tree, `discover` reads the lockfiles outside them,
//! and `matching` pairs the two. `examine` then hashes and scans what the caches hold, and `assemble`
//! makes the packages and their problems.

mod address;
mod annotations;
mod assemble;
mod cache;
mod contents;
mod coverage;
mod declared;
mod discover;
mod examine;
mod graph;
mod installed;
mod integrity;
mod licensing;
mod lock;
mod matching;
mod model;
mod nupkg;
mod range;
mod roots;
mod sbom;
mod source;
mod standing;
mod tree;
mod vendor;
mod verify;
mod weigh;
mod why;

use foldhash::{HashMap, HashSet};

pub use self::address::without_credentials;
use self::assemble::Assembly;
use self::contents::Contents;
pub use self::declared::{project, subjects};
use self::examine::Examination;
use self::installed::Installed;
use self::lock::{Lock, Origin};
use self::matching::EntryId;
pub use self::model::{
    Integrity, Inventory, LegalFile, Located, Lockfile, Package, Problem, Project, Scope,
};
pub use self::roots::Roots;
pub use self::source::registries;
pub use self::standing::{Standing, asks_only_for_credit};
use self::tree::Tree;
pub use self::why::why;
use crate::digest::Algorithm;
use crate::parallel;
use crate::role::{self, FileRole};
use crate::walk::Scan;

/// Whether `build` needs the text of the file at this path.
pub fn needs_text(path: &str) -> bool {
    let stages = [
        contents::needs_text,
        coverage::needs_text,
        declared::needs_text,
        discover::needs_text,
        installed::needs_text,
        source::needs_text,
    ];
    stages.iter().any(|needs_text| needs_text(path))
}

pub fn build(scan: &Scan, roots: &Roots, jobs: usize) -> Inventory {
    let tree = Tree { files: &scan.files };
    let installed = installed::find(tree, jobs);
    let mut locks = discover::locks(tree, &installed.in_dependency, jobs);
    let listed = matching::entries_of(&installed.copies, &locks);
    let examination = examine::examine(tree, &locks, &installed, &listed, jobs);
    let bundles = Bundles::of(&installed, &listed);

    let companions: HashSet<String> =
        locks.iter().flat_map(|lock| lock.companions.clone()).collect();
    let mut inventory = Inventory::default();
    inventory.problems.extend(coverage::unlocked(
        tree,
        &installed.in_dependency,
        &locks,
        &scan.skipped,
        jobs,
    ));
    let (excused, unread): (Vec<_>, Vec<_>) = coverage::unread(&scan.skipped)
        .partition(|problem| role::is_test_data_of_others(roots.within(&problem.path)));
    inventory.problems.extend(unread);
    inventory.excused = excused;
    let mut assembly =
        Assembly { tree, in_dependency: &installed.in_dependency, inventory, claims: Vec::new() };

    // Files are taken in order, so that the packages come out by path.
    let mut first_packages = vec![0; locks.len()];
    let mut unlisted_packages: HashMap<usize, usize> = HashMap::default();
    let mut holds_packages = vec![false; tree.files.len()];
    for (at, file) in tree.files.iter().enumerate() {
        let next_package = assembly.inventory.packages.len();
        if let Ok(lock) = locks.binary_search_by(|lock| lock.path.cmp(&file.path)) {
            first_packages[lock] = next_package;
            holds_packages[at] = true;
            let contents = contents_of(lock, &examination, &installed, &bundles);
            scope_crates(&mut locks[lock], &contents);
            assembly.add_lock(&locks[lock], &examination.entries[lock], &contents);
        } else if let Some(copy) = installed.owners[at] {
            if listed[bundles.outermost[copy]].is_empty() && !unlisted_packages.contains_key(&copy)
            {
                unlisted_packages.insert(copy, next_package);
                let copy = &installed.copies[copy];
                assembly.add_unlisted(copy, &vendor::inspect(tree, copy, None, &[]).changes);
            }
        } else if installed.in_dependency[at] {
            holds_packages[at] = installed::is_record(&file.path);
        } else if sbom::read(file, &mut assembly.inventory) {
            holds_packages[at] = true;
        } else if !file.lock_entries.is_empty() && !companions.contains(&file.path) {
            assembly.add_fragments(file, &HashSet::default());
        }
    }
    let Assembly { mut inventory, claims, .. } = assembly;
    inventory.problems.extend(integrity::conflicts(&inventory, &claims));

    let package_of = |copy: usize| match listed[bundles.outermost[copy]].first() {
        Some(&(lock, entry)) => Some(first_packages[lock] + entry),
        None => unlisted_packages.get(&copy).copied(),
    };
    let locate = |at: usize| {
        let package = installed.owners[at].and_then(package_of);
        let role = FileRole::in_project(roots.within(&tree.files[at].path));
        Located::all_in(&tree.files[at], role).map(move |located| Located {
            package,
            standing: standing::in_project(role, &located.finding),
            ..located
        })
    };
    let located = parallel::stretches(tree.files.len(), jobs, |files| {
        let states_license =
            |&at: &usize| !holds_packages[at] && !tree.files[at].findings.is_empty();
        files.filter(states_license).flat_map(locate).collect()
    });
    let from_sboms = std::mem::replace(&mut inventory.findings, parallel::joined(located));
    if !from_sboms.is_empty() {
        inventory.findings.extend(from_sboms);
        inventory.findings.sort_by(|a, b| a.path.cmp(&b.path));
    }
    adopt_evidence(&mut inventory);
    annotations::apply(&mut inventory.findings, roots);
    declared::apply(scan, &mut inventory.findings, jobs);
    inventory
}

/// The problems that depend on the policy's `integrity` key: `integrity-weak` and `source-untrusted`.
pub fn check_sources(
    inventory: &Inventory,
    minimum: Algorithm,
    registries: Option<&[String]>,
) -> Vec<Problem> {
    let mut problems = integrity::weak(inventory, minimum);
    problems.extend(source::untrusted(inventory, registries));
    problems
}

/// For the policy's `require-files`: the packages whose licence is known only by their lockfile's word.
pub fn taken_on_trust(inventory: &Inventory) -> impl Iterator<Item = Problem> {
    let lockfiles = inventory.lockfiles.iter();
    let commands: HashMap<_, _> =
        lockfiles.map(|lockfile| (&lockfile.path, lockfile.fetch_command.as_deref())).collect();
    let packages = inventory.packages.iter().enumerate();
    let unread = packages.filter(|(_, package)| !package.at_hand && package.license.is_some());
    unread.filter_map(move |(at, package)| {
        Some(inventory.not_at_hand(at, (*commands.get(&package.path)?)?))
    })
}

/// A copy that no lockfile lists, inside one that is listed, came in that one's archive and is part of it.
struct Bundles {
    /// For each copy, the listed copy that it is part of, or itself.
    outermost: Vec<usize>,
    /// For each copy, the others that are part of it.
    inner: Vec<Vec<usize>>,
}

impl Bundles {
    fn of(installed: &Installed, listed: &[Vec<EntryId>]) -> Self {
        let mut bundles = Self { outermost: Vec::new(), inner: vec![Vec::new(); listed.len()] };
        for (at, copy) in installed.copies.iter().enumerate() {
            let holder = copy.parent.map(|parent| bundles.outermost[parent]);
            let holder =
                holder.filter(|&holder| listed[at].is_empty() && !listed[holder].is_empty());
            holder.iter().for_each(|&holder| bundles.inner[holder].push(at));
            bundles.outermost.push(holder.unwrap_or(at));
        }
        bundles
    }
}

/// For each entry of a lock, all that was read of it.
fn contents_of<'a>(
    lock: usize,
    examination: &'a Examination,
    installed: &'a Installed,
    bundles: &Bundles,
) -> Vec<Vec<&'a Contents>> {
    let of_entry = |examined: &examine::Examined| {
        let copies = examined
            .copies
            .iter()
            .chain(examined.copies.iter().flat_map(|&copy| &bundles.inner[copy]));
        let cached = examined.cached.map(|at| &examination.cached[at]);
        copies.map(|&copy| &installed.copies[copy].contents).chain(cached).collect()
    };
    examination.entries[lock].iter().map(of_entry).collect()
}

/// Only a crate's own manifest says which of its dependencies serve its build script.
fn scope_crates(lock: &mut Lock, contents: &[Vec<&Contents>]) {
    for (at, contents) in contents.iter().enumerate() {
        let requests = contents.first().map_or(&[][..], |contents| &contents.crate_requests);
        if !requests.is_empty() && !matches!(lock.entries[at].origin, Origin::Folder(Some(_))) {
            lock::cargo::scope_edges(lock, at, requests);
        }
    }
}

/// Brings the findings in line with their packages' evidence. A member's files stay the project's own.
fn adopt_evidence(inventory: &mut Inventory) {
    let evidence = inventory.packages.iter().flat_map(|package| &package.evidence);
    let weighed: HashMap<_, _> =
        evidence.map(|found| ((found.path.as_str(), found.finding.bytes.start), found)).collect();
    for located in inventory.findings.iter_mut().filter(|located| located.package.is_some()) {
        let package = located.package.filter(|&package| !inventory.packages[package].first_party);
        let key = (located.path.as_str(), located.finding.bytes.start);
        if let Some(&found) = weighed.get(&key).filter(|it| it.finding.kind == located.finding.kind)
        {
            located.clone_from(found);
        }
        located.package = package;
    }
}

/// A line for the report, if the project's own files set findings aside by REUSE's means.
pub fn reuse_note(inventory: &Inventory) -> Option<String> {
    let reasons = [annotations::IGNORED, annotations::OVERRIDDEN].map(Standing::Aside);
    let mut aside = inventory.findings.iter().filter(|found| reasons.contains(&found.standing));
    let (first, count) = (aside.next()?, aside.count() + 1);
    Some(format!(
        "REUSE's ignore markers or overrides set aside {count} of the findings, the first in {}.",
        first.path
    ))
}
