//! `not-covered`: what lies in the tree and could not be audited.

use foldhash::HashSet;

use super::installed::Installed;
use super::{sbom, unlocked};
use crate::ecosystem::model::{FileKind, KnownFile, Lock, known_file};
use crate::problem::{Ground, Problem};
use crate::rule::Rule;
use crate::scope::is_development;
use crate::store::{self, Location, LocationBuf, SkipReason, Skipped};
use crate::walk::Tree;
use crate::{ecosystem, parallel};

/// The project's manifests and lockfiles whose packages were not audited.
pub fn unlocked(tree: Tree, installed: &Installed, locks: &[Lock]) -> Vec<Problem> {
    let own = parallel::filter_map(tree.files, |at, file| {
        Some((file, file.text.as_deref().filter(|_| !installed.in_dependency[at])?))
    });
    let mut problems = unlocked::problems(tree, &own, locks);

    let roots: HashSet<&Location> = installed.copies.iter().map(|copy| &*copy.root).collect();
    let is_own = |path: &Location| {
        !ecosystem::is_installers(tree.layout(path))
            && !path.ancestors().any(|it| roots.contains(it))
    };
    let is_unread = |it: &&Skipped| {
        it.reason.is_binary() || matches!(it.reason, SkipReason::Link | SkipReason::Special)
    };
    let unread = tree
        .skipped
        .iter()
        .filter(is_unread)
        .filter(|it| known_file::of(&it.path).next().is_some() && is_own(&it.path));
    problems.extend(unread.clone().filter_map(|skipped| unread_list(tree, skipped)));
    let sboms = tree
        .skipped
        .iter()
        .filter(|it| it.reason == SkipReason::Binary && sbom::has_name(&it.path));
    problems.extend(sboms.filter(|it| tree.roots.all().any(|root| *root == it.path)).map(|sbom| {
        let problem = Problem::at(
            Rule::NotCovered,
            &sbom.path,
            1,
            "the packages of a binary SBOM are not read".into(),
        );
        problem.with_remedy("Ask for CycloneDX or SPDX 2.3, in JSON.")
    }));
    // A text lockfile takes the place of a binary one.
    let is_replaced = |path: &Location| {
        known_file::of(path).any(|(its, _)| {
            locks.iter().any(|it| it.ecosystem == its && it.path.folder() == path.folder())
        })
    };
    let unread = unread.map(|it| (&*it.path, "")).filter(|(path, _)| !is_replaced(path));
    problems.extend(unsupported(own.iter().map(|(file, text)| (&*file.path, *text)).chain(unread)));
    problems.extend(own.iter().flat_map(|(file, text)| packed_submodules(tree, &file.path, text)));
    problems
}

/// The folder beside a lockfile that its packages are installed in, if only the lockfile was named.
pub fn installation_left_out(tree: Tree, lock: &Lock) -> Option<LocationBuf> {
    let project = lock
        .project_folder
        .as_deref()
        .filter(|_| tree.file(&lock.path).is_some_and(|it| it.named))?;
    let install_folders = |folder: &Location| lock.ecosystem.install_folders(folder, tree.store);
    let usual = install_folders(project);
    tree.store.children(project).into_iter().find(|child| {
        let folder = child.as_folder();
        (usual.contains(&folder) || install_folders(&folder).contains(&folder))
            && tree.under(&folder).is_empty()
    })
}

/// A lockfile or manifest that the scan passed over. A link to one that was read is audited there.
fn unread_list(tree: Tree, Skipped { path, reason, target }: &Skipped) -> Option<Problem> {
    let lists_packages = |path: &Location| {
        known_file::of(path)
            .any(|(_, known)| matches!(known.1, FileKind::Lockfile(_) | FileKind::Requests(..)))
    };
    let is_for_development = |it: &Location| it.name().split(['-', '_', '.']).any(is_development);
    let is_read_elsewhere = target.as_ref().is_some_and(|it| {
        tree.has(it) && lists_packages(it) && is_for_development(it) <= is_for_development(path)
    });
    let (cause, remedy) = match reason {
        _ if is_read_elsewhere || !lists_packages(path) => return None,
        SkipReason::Link => {
            ("is a link", "Give it to licit as a PATH too, or put the file itself there.")
        }
        _ => (
            "is not a text file",
            "Restore it from version control, or list it under `exclude` in the policy.",
        ),
    };
    let message = format!("{path} {cause}, so its packages were not audited");
    // What a link leads to is looked at only if it is among the audited files.
    let ground = match target {
        Some(target) if tree.has(target) => Ground::File(target.clone()),
        _ if *reason == SkipReason::Link => {
            Ground::Exact(target.clone().unwrap_or_default().to_string())
        }
        _ => Ground::File(path.clone()),
    };
    Some(Problem::at(Rule::NotCovered, path, 1, message).with_remedy(remedy).on([ground]))
}

/// One problem for each folder and package manager, at its most telling file.
fn unsupported<'a>(files: impl Iterator<Item = (&'a Location, &'a str)>) -> Vec<Problem> {
    // A jar carries the manifest that it was built from, which says nothing of what it holds.
    let files = files
        .filter(|(path, _)| !path.archive().is_some_and(|(_, it)| it.starts_with("META-INF/")));
    let found = files.filter_map(|(path, text)| {
        known_file::of(path).find_map(|(_, KnownFile(names, kind))| {
            let manager = match *kind {
                FileKind::Unsupported(manager) => manager,
                FileKind::UnsupportedIf(manager, asks) if asks(text) => manager,
                _ => return None,
            };
            Some((
                path.folder(),
                manager,
                names.iter().position(|it| known_file::matches(it, path)),
                path,
            ))
        })
    });
    let mut found: Vec<_> = found.collect();
    found.sort();
    let problem = |files: &[(&Location, &str, Option<usize>, &Location)]| {
        let (_, manager, _, path) = files[0];
        let message =
            format!("the dependencies in {path} were not audited: licit does not read {manager}");
        let remedy = "Have the package manager write an SBOM and give it to licit as a PATH, or waive this file.";
        let grounds = files.iter().map(|(.., file)| Ground::File((*file).to_owned()));
        Problem::at(Rule::NotCovered, path, 1, message).with_remedy(remedy).on(grounds)
    };
    found.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).map(problem).collect()
}

pub const SUBMODULES: &str = ".gitmodules";

/// An archive of a repository usually lacks its submodules.
fn packed_submodules(tree: Tree, path: &Location, text: &str) -> Vec<Problem> {
    let declared = store::declared_submodules(if path.is_member() && path.name() == SUBMODULES {
        text
    } else {
        ""
    });
    let empty = declared
        .filter_map(|it| path.folder().subfolder(it))
        .filter(|it| tree.under(it).is_empty());
    empty.filter_map(|folder| hidden_by(folder.as_whole(), &SkipReason::EmptySubmodule)).collect()
}

/// The problem with a skip that hides files from the audit.
pub fn hidden_by(path: &Location, reason: &SkipReason) -> Option<Problem> {
    let (message, remedy) = match reason {
        SkipReason::EmptySubmodule => (
            format!("the submodule {path} is not checked out, so its files were not audited"),
            "Run `git submodule update --init --recursive`.",
        ),
        SkipReason::NotCheckedOut => (
            format!("git tracks {path}, and this sparse checkout lacks it, so it was not audited"),
            "Run `git sparse-checkout disable`, or audit the commit with `--revision HEAD`.",
        ),
        SkipReason::Program { is_named: true } => (
            format!(
                "the program {path} records no packages that licit can read, so what it is built from was not audited"
            ),
            "Audit its source or its SBOM, or build it with Go's modules or with cargo-auditable.",
        ),
        SkipReason::UnreadArchive(cause) => (
            format!("the archive {path} was not audited: {cause}"),
            "Unpack it and audit the folder, or list it under `exclude` in the policy.",
        ),
        _ => return None,
    };
    Some(Problem::at(Rule::NotCovered, path, 1, message).with_remedy(remedy))
}
