//! `not-covered`: what lies in the tree and could not be audited.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use rayon::prelude::*;

use super::installed::Installed;
use crate::ecosystem::model::{
    Describes, FileKind, KnownFile, Lock, Names, PackageSource, Request, known_file,
};
use crate::ecosystem::{self, Ecosystem};
use crate::parallel;
use crate::problem::{Ground, Problem};
use crate::rule::Rule;
use crate::scope::Scope;
use crate::store::{self, Location, LocationBuf, SkipReason, Skipped};
use crate::walk::Tree;

/// The locks of each ecosystem, by the folder of the project that they lock.
type Projects<'a> = BTreeMap<(&'static str, &'a Location), Vec<(&'a Lock, Names)>>;

/// The project's manifests for whose dependencies there is no lockfile that licit reads.
pub fn unlocked(
    tree: Tree,
    installed: &Installed,
    locks: &[Lock],
    skipped: &[Skipped],
) -> Vec<Problem> {
    let mut spoken_for: HashSet<&Location> =
        locks.iter().flat_map(|lock| &lock.companions).map(|it| &**it).collect();
    let mut projects = Projects::new();
    for lock in locks {
        let Some(project) = lock.project_folder.as_deref() else { continue };
        for folder in BTreeSet::from([project, lock.path.folder()]) {
            projects
                .entry((lock.ecosystem.purl_type(), folder))
                .or_default()
                .push((lock, Names::of(lock)));
        }
        // A member's dependencies are in the lockfile, unless that is only a list that somebody wrote.
        for entry in lock.entries.iter().filter(|_| !lock.format.is_written_by_hand) {
            let PackageSource::Folder(Some(folder)) = &entry.source else { continue };
            let files = tree.directly_in(folder).map(|file| &*file.path);
            spoken_for.extend(
                files.filter(|it| known_file::describes(it, lock.ecosystem, Describes::Member)),
            );
        }
    }
    let own = parallel::filter_map(tree.files, |at, file| {
        Some((file, file.text.as_deref().filter(|_| !installed.in_dependency[at])?))
    });
    let manifests = own.par_iter().filter_map(|&(file, text)| {
        let (ecosystem, read, lock_command) =
            known_file::of(&file.path).find_map(|(ecosystem, known)| match known.1 {
                FileKind::Requests(read, command) => Some((ecosystem, read, command)),
                _ => None,
            })?;
        let manifest = Unlocked { tree, path: &file.path, ecosystem, lock_command };
        match read(text) {
            Ok(mut requests) => {
                requests
                    .retain(|request| request.is_inherited || !spoken_for.contains(&*file.path));
                manifest.problem(&requests, &projects)
            }
            Err(error) => {
                let message = format!(
                    "{} does not parse, so what it asks for was not audited: {}",
                    file.path, error.cause
                );
                let remedy = "Mend it, or list it under `exclude` in the policy.";
                Some(
                    Problem::at(Rule::NotCovered, &file.path, error.line, message)
                        .with_remedy(remedy),
                )
            }
        }
    });
    let mut problems: Vec<_> = manifests.collect();

    let roots: HashSet<&Location> = installed.copies.iter().map(|copy| &*copy.root).collect();
    let is_own = |path: &Location| {
        !ecosystem::is_installers(tree.layout(path))
            && !path.ancestors().any(|it| roots.contains(it))
    };
    let is_unread = |it: &&Skipped| {
        matches!(it.reason, SkipReason::Binary | SkipReason::Link | SkipReason::Special)
    };
    let unread = skipped
        .iter()
        .filter(is_unread)
        .filter(|it| known_file::of(&it.path).next().is_some() && is_own(&it.path));
    problems.extend(unread.clone().filter_map(|skipped| unread_list(tree, skipped)));
    // A text lockfile takes the place of a binary one.
    let is_replaced = |path: &Location| {
        known_file::of(path).any(|(it, _)| projects.contains_key(&(it.purl_type(), path.folder())))
    };
    let unread = unread.map(|it| (&*it.path, "")).filter(|(path, _)| !is_replaced(path));
    problems.extend(unsupported(own.iter().map(|(file, text)| (&*file.path, *text)).chain(unread)));
    problems.extend(own.iter().flat_map(|(file, text)| packed_submodules(tree, &file.path, text)));
    problems
}

/// A manifest that no lockfile names as its own.
struct Unlocked<'a> {
    tree: Tree<'a>,
    path: &'a Location,
    ecosystem: &'static dyn Ecosystem,
    lock_command: &'static str,
}

impl Unlocked<'_> {
    /// The lockfiles of its project cover it if they list what it surely needs.
    fn problem(&self, requests: &[Request], projects: &Projects) -> Option<Problem> {
        let (kind, folder) = (self.ecosystem.purl_type(), self.path.folder());
        let within = projects
            .range((kind, folder)..)
            .take_while(|((its, at), _)| *its == kind && at.below(folder).is_some());
        let locks_for = |request: &Request| {
            let (is_inherited, is_named) = (request.is_inherited, !request.name.is_empty());
            let reached =
                within.clone().take_while(move |((_, at), _)| is_inherited || *at == folder);
            reached
                .filter(move |((_, at), _)| !is_inherited || is_named || *at != folder)
                .flat_map(|(_, locks)| locks)
        };
        let is_met = |request: &&Request| {
            let is_needed = (request.scope == Scope::Runtime || request.is_inherited)
                && request.condition.is_empty();
            locks_for(request).any(|(lock, names)| match request.name.as_str() {
                _ if !is_needed || lock.syntax_error.is_some() || lock.budget.is_exceeded() => true,
                "" => lock.entries.iter().any(|entry| entry.scope != Scope::Dev),
                name => !names.get(name).is_empty(),
            })
        };
        let request =
            requests.iter().filter(|it| !is_met(it)).min_by_key(|request| request.line)?;
        let (path, make) = (
            self.path,
            format!("Make a lockfile, for example with `{}`, and commit it.", self.lock_command),
        );
        let (cause, remedy) = match (locks_for(request).next(), self.lockfile_left_out()) {
            (_, Some(lockfile)) => (
                format!("{lockfile} is not among the PATHs"),
                "Audit the lockfile's folder to check them.".into(),
            ),
            (Some(_), None) if !request.name.is_empty() => {
                (format!("no lockfile lists {}", request.name), make)
            }
            _ => ("has no lockfile".into(), make),
        };
        let message = format!("{path} asks for dependencies and {cause}, so they were not audited");
        let grounds = requests.iter().filter(|it| !is_met(it)).map(|request| request.ground(path));
        Some(
            Problem::at(Rule::NotCovered, path, request.line, message)
                .with_remedy(remedy)
                .on(grounds),
        )
    }

    /// A lockfile beside or above the manifest that lies outside the audit.
    fn lockfile_left_out(&self) -> Option<LocationBuf> {
        let folders = self.path.ancestors().filter(|_| !self.path.is_member());
        folders.flat_map(|folder| self.tree.store.children(folder)).find(|path| {
            known_file::lockfile(path).is_some_and(|(its, _)| its == self.ecosystem)
                && !self.tree.has(path)
                && self.tree.store.is_file(path)
        })
    }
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
    let is_read_elsewhere = target.as_ref().is_some_and(|it| tree.has(it) && lists_packages(it));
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
                FileKind::UnsupportedWith(manager, mark) if text.contains(mark) => manager,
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
        SkipReason::UnreadArchive(cause) => (
            format!("the archive {path} was not audited: {cause}"),
            "Unpack it and audit the folder, or list it under `exclude` in the policy.",
        ),
        _ => return None,
    };
    Some(Problem::at(Rule::NotCovered, path, 1, message).with_remedy(remedy))
}
