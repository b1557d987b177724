//! Turns a scan into packages: their graph, their licences and their provenance.
//!
//! `installed` finds the copies of dependencies in the tree, `discover` reads the lockfiles outside them,
//! and `matching` pairs the two. `examine` then hashes and scans what the caches hold, and `assemble`
//! makes the packages and their problems.

mod annotations;
mod assemble;
mod binaries;
mod bundled;
mod chain;
mod common_texts;
mod components;
mod contents;
mod coverage;
mod declared;
mod discover;
mod edges;
mod examine;
mod graph;
mod installed;
mod integrity;
mod lacking;
mod layers;
mod licensing;
mod matching;
mod member;
mod model;
mod narrow;
mod reach;
mod sbom;
mod source;
mod standing;
mod system;
mod unlocked;
mod vendor;
mod verify;
mod weigh;
mod why;

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use regex::Regex;

use self::assemble::Assembly;
pub use self::components::{Declaration, Declarations, refresh as refresh_components};
use self::contents::Contents;
pub use self::declared::{project, subjects};
use self::examine::Examination;
use self::installed::Installed;
pub use self::lacking::Stock;
pub use self::layers::apply as apply_layers;
pub use self::licensing::dismiss;
use self::matching::EntryId;
pub use self::model::{
    FileOwner, FoundIn, Integrity, Inventory, LegalFile, Located, Lockfile, Package, Project,
};
use self::reach::Reach;
pub use self::sbom::altered;
pub use self::source::registries;
pub use self::standing::{Standing, asks_only_for_credit, governs_source};
pub use self::why::{called, why};
use crate::detect::{Finding, manifest};
use crate::digest::Algorithm;
use crate::ecosystem::model::{FileKind, Surroundings, known_file};
use crate::narrowing::Narrowing;
use crate::parallel;
use crate::problem::Problem;
use crate::role::{self, FileRole};
use crate::store::{Location, LocationBuf, Machine};
use crate::syntax::Lines;
use crate::walk::{File, Tree};

/// Whether `build` needs the text of a file. `named` says that it is itself a PATH.
pub fn needs_text(path: &Location, named: bool, start: &[u8]) -> bool {
    known_file::is_needed(path, start)
        || contents::is_legal_file(path)
        || contents::is_bundled_sbom(path)
        || manifest::is_manifest(path)
        || components::is_provenance_record(path)
        || path.name() == coverage::SUBMODULES
        || named && sbom::may_be(path, start)
}

/// Says whether the policy leaves out a file of a cached package of this name.
pub type Excludes<'a> = &'a (dyn Fn(&Location, &str) -> bool + Sync);

/// The PATHs that have a manifest or a lockfile at their top.
pub fn projects(tree: Tree) -> Vec<LocationBuf> {
    let is_project = |root: &&LocationBuf| {
        let asks = |file: &File| {
            known_file::of(Location::new(file.path.name()))
                .any(|(_, it)| matches!(it.1, FileKind::Lockfile(_) | FileKind::Requests(..)))
        };
        tree.directly_in(&root.as_folder()).any(asks)
    };
    tree.roots.all().filter(is_project).cloned().collect()
}

pub fn build(
    tree: Tree,
    narrowing: &Narrowing,
    excludes: Excludes,
    declarations: Declarations,
) -> Inventory {
    let roots = tree.roots;
    let projects = projects(tree);
    let tree = Tree { projects: &projects, ..tree };
    let machine = &Machine::default();
    let installed = installed::find(tree, machine);
    let around = Surroundings { tree, in_dependency: &installed.in_dependency, machine, narrowing };
    let mut locks = discover::locks(around);
    let listed = matching::entries_of(&installed.copies, &locks);
    let examination = examine::examine(around, &locks, &installed, &listed, excludes);
    let bundles = Bundles::of(&installed, &listed);

    let bookkeeping = system::bookkeeping(&locks);
    let is_bookkeeping =
        |path: &Location| bookkeeping.iter().any(|folder| path.below(folder).is_some());
    let companions: HashSet<_> = locks.iter().flat_map(|lock| lock.companions.clone()).collect();
    let mut inventory = Inventory::default();
    inventory.problems.extend(coverage::unlocked(tree, &installed, &locks));
    let (excused, unread): (Vec<_>, Vec<_>) = (tree.skipped.iter())
        .filter(|skipped| !is_bookkeeping(&skipped.path))
        .filter_map(|skipped| coverage::hidden_by(&skipped.path, &skipped.reason))
        .partition(|problem| role::is_test_data_of_others(roots.within(&problem.path)));
    inventory.problems.extend(unread);
    inventory.excused = excused;
    inventory.excluded = examination.cached.iter().flat_map(|it| it.excluded.clone()).collect();
    let mut assembly =
        Assembly { tree, in_dependency: &installed.in_dependency, inventory, claims: Vec::new() };

    // Files are taken in order, so that the packages come out by path.
    let mut first_packages = vec![0; locks.len()];
    let mut unlisted_packages: HashMap<usize, usize> = HashMap::default();
    let mut reaches = Vec::new();
    let mut holds_packages = vec![false; tree.files.len()];
    for (at, file) in tree.files.iter().enumerate() {
        let next_package = assembly.inventory.packages.len();
        if let Ok(lock) = locks.binary_search_by(|lock| lock.path.cmp(&file.path)) {
            first_packages[lock] = next_package;
            // The licence in a manifest that also locks is the project's own.
            holds_packages[at] =
                !manifest::is_manifest(&file.path) && !locks[lock].format.is_derived;
            let contents = contents_of(lock, &examination, &installed, &bundles);
            edges::complete(&mut locks[lock], &contents, around);
            let reach = Reach::of(&mut locks[lock], narrowing);
            assembly.add_lock(&locks[lock], &examination.entries[lock], &contents, &reach);
            reaches.push((lock, next_package, reach));
        } else if is_bookkeeping(&file.path) {
            continue;
        } else if let Some(copy) = installed.owners[at] {
            if listed[bundles.outermost[copy]].is_empty() && !unlisted_packages.contains_key(&copy)
            {
                unlisted_packages.insert(copy, next_package);
                assembly.add_unlisted(&installed.copies[copy], &installed.contents[copy]);
            }
        } else if installed.in_dependency[at] {
            holds_packages[at] =
                known_file::of(&file.path).any(|(_, it)| matches!(it.1, FileKind::Record));
        } else if sbom::read(file, &mut assembly.inventory) {
            holds_packages[at] = true;
        } else if !file.lock_fragments.is_empty() && !companions.contains(&file.path) {
            assembly.add_fragments(file, &HashSet::default());
        }
    }
    let Assembly { mut inventory, claims, .. } = assembly;
    installed.audited.iter().for_each(|copy| bundled::add_to_project(&mut inventory, tree, copy));
    inventory.companions = companions;
    edges::link_unlisted(&installed, &unlisted_packages, &mut inventory.packages);
    inventory.problems.extend(integrity::conflicts(&inventory, &claims));

    let package_of = |copy: usize| match listed[bundles.outermost[copy]].first() {
        Some(&(lock, entry)) => Some(first_packages[lock] + entry),
        None => unlisted_packages.get(&copy).copied(),
    };
    let owner = |(copy, &in_dependency): (&Option<usize>, &bool)| match copy.and_then(package_of) {
        Some(package) if inventory.packages[package].first_party => FileOwner::Project,
        Some(package) => FileOwner::Package(package),
        None if in_dependency => FileOwner::Nobody,
        None => FileOwner::Project,
    };
    inventory.owners = installed.owners.iter().zip(&installed.in_dependency).map(owner).collect();
    let locate = |at: usize| {
        let package = installed.owners[at].and_then(package_of);
        let role = FileRole::in_project(roots.within(&tree.files[at].path));
        // A lockfile's licence fields are its packages', but its comments are its own.
        let is_own = holds_packages[at].then(|| in_comment(&tree.files[at]));
        let all = Located::all_in(&tree.files[at], role);
        all.filter(move |it| is_own.as_ref().is_none_or(|is_own| is_own(&it.finding))).map(
            move |located| Located {
                package,
                standing: standing::in_project(role, &located.finding),
                ..located
            },
        )
    };
    let located = parallel::stretches(tree.files.len(), |files| {
        let states_license = |&at: &usize| {
            !tree.files[at].findings.is_empty() && !is_bookkeeping(&tree.files[at].path)
        };
        files.filter(states_license).flat_map(locate).collect()
    });
    let from_sboms = std::mem::replace(&mut inventory.findings, parallel::joined(located));
    if !from_sboms.is_empty() {
        inventory.findings.extend(from_sboms);
        inventory.findings.sort_by(|a, b| a.path.cmp(&b.path));
    }
    adopt_evidence(&mut inventory);
    annotations::apply(&mut inventory.findings, roots);
    declared::apply(tree, &installed.in_dependency, &mut inventory.findings);
    let own = tree.files.iter().zip(&installed.in_dependency).zip(&holds_packages);
    let own = own.filter(|((file, in_dependency), holds)| {
        !**in_dependency && !**holds && !is_bookkeeping(&file.path)
    });
    components::add(&mut inventory, tree, own.map(|((file, _), _)| file).collect(), declarations);
    let unaccounted = binaries::unaccounted(tree, &installed, &inventory, declarations);
    inventory.problems.extend(unaccounted);
    let reaches = reaches.into_iter().map(|(lock, first, reach)| (&locks[lock], first, reach));
    narrow::apply(&mut inventory, tree, &reaches.collect::<Vec<_>>(), narrowing);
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
    let unread = packages.filter(|(_, package)| {
        (!package.at_hand || package.lacks_code) && package.license.is_some()
    });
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
        for (at, parent) in installed.parents.iter().enumerate() {
            let holder = parent.map(|parent| bundles.outermost[parent]);
            let holder = holder.filter(|&holder| {
                listed[at].is_empty()
                    && !listed[holder].is_empty()
                    && !installed.copies[at].stands_alone
            });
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
        copies.map(|&copy| &installed.contents[copy]).chain(cached).collect()
    };
    examination.entries[lock].iter().map(of_entry).collect()
}

/// Tells the findings of a file that start on a line with a comment.
fn in_comment(file: &File) -> impl Fn(&Finding) -> bool {
    // A mark between quotes starts no comment.
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^(?:(?:[^"']|"[^"]*"|'[^']*')*\s)?(?:#|//)"#).expect("the pattern is valid")
    });
    let text = file.text.as_deref().unwrap_or_default();
    let lines = Lines::new(text.as_bytes());
    move |finding| COMMENT.is_match(&text[lines.span(finding.start_line, finding.start_line)])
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
