//! The project's manifests for whose dependencies there is no lockfile that licit reads.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use rayon::prelude::*;

use crate::ecosystem::Ecosystem;
use crate::ecosystem::model::{
    FileKind, Lock, LockEntry, Names, PackageSource, Request, Requests, known_file,
};
use crate::problem::Problem;
use crate::rule::Rule;
use crate::scope::{Scope, is_development};
use crate::store::{Location, LocationBuf, Memo, SkipReason};
use crate::syntax;
use crate::walk::{File, Tree};

/// A manifest of the project's own, with what it asks for.
struct Asking<'a> {
    path: &'a Location,
    ecosystem: &'static dyn Ecosystem,
    lock_command: &'static str,
    requests: Requests,
    is_project: bool,
}

/// The type of an ecosystem, and a folder.
type Project<'a> = (&'static str, &'a Location);

struct Survey<'a> {
    tree: Tree<'a>,
    /// The locks of each project, with their names.
    locks: BTreeMap<Project<'a>, Vec<(&'a Lock, &'a Names)>>,
    /// The projects that have a manifest and no lock.
    without_lock: BTreeSet<Project<'a>>,
    /// The lockfiles in each folder that lie outside the audit.
    left_out: Memo<&'a Location, Vec<LocationBuf>>,
}

/// `own` are the files outside dependencies whose text was kept.
pub fn problems<'a>(tree: Tree<'a>, own: &[(&'a File, &str)], locks: &[Lock]) -> Vec<Problem> {
    let manifests = own.par_iter().flat_map_iter(|(File { path, .. }, text)| {
        // A file may ask several ecosystems for packages. Each reads it as the first kind that it knows.
        let mut last = None;
        known_file::of(path).filter_map(move |(ecosystem, known)| {
            let (FileKind::Requests(read, lock_command)
            | FileKind::SharedRequests(read, lock_command)) = known.1
            else {
                return None;
            };
            (last.replace(ecosystem) != Some(ecosystem)).then_some(())?;
            let is_project = matches!(known.1, FileKind::Requests(..));
            Some(Asking { path, ecosystem, lock_command, requests: read(text), is_project })
        })
    });
    let (manifests, names): (Vec<_>, Vec<_>) =
        (manifests.collect(), locks.iter().map(Names::of).collect());
    let mut by_project: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (lock, names) in locks.iter().zip(&names) {
        let Some(project) = lock.project_folder.as_deref() else { continue };
        let members = lock.entries.iter().filter_map(|entry| match &entry.source {
            PackageSource::Folder(folder) => folder.as_deref(),
            _ => None,
        });
        for folder in members.chain([project, lock.path.folder()]).collect::<BTreeSet<_>>() {
            by_project.entry((lock.ecosystem.purl_type(), folder)).or_default().push((lock, names));
        }
    }
    let projects = manifests.iter().filter(|it| it.is_project).map(Asking::project);
    let without_lock = projects.filter(|project| !by_project.contains_key(project)).collect();
    let survey = Survey { tree, locks: by_project, without_lock, left_out: Memo::default() };
    let spoken_for: HashSet<&Location> =
        locks.iter().flat_map(|lock| &lock.companions).map(|it| &**it).collect();
    manifests.iter().filter_map(|it| survey.problem(it, spoken_for.contains(it.path))).collect()
}

impl<'a> Asking<'a> {
    fn project(&self) -> Project<'a> {
        (self.ecosystem.purl_type(), self.path.folder())
    }
}

impl<'a> Survey<'a> {
    /// A lock that speaks for the manifest has checked its own requests, but not those for other projects.
    fn problem(&self, manifest: &Asking<'a>, is_spoken_for: bool) -> Option<Problem> {
        let path = manifest.path;
        let requests = match &manifest.requests {
            Ok(requests) => {
                requests.iter().filter(|request| request.is_inherited || !is_spoken_for)
            }
            Err(syntax::Error { line, cause, .. }) => {
                let message =
                    format!("{path} does not parse, so what it asks for was not audited: {cause}");
                let remedy = "Mend it, or list it under `exclude` in the policy.";
                return Some(
                    Problem::at(Rule::NotCovered, path, *line, message).with_remedy(remedy),
                );
            }
        };
        let unmet: Vec<_> = requests.filter(|request| !self.is_met(manifest, request)).collect();
        let first = unmet.iter().min_by_key(|request| request.line)?;
        let make = format!(
            "Make a lockfile, for example with `{}`, and commit it.",
            manifest.lock_command
        );
        let (cause, remedy) = match self.lockfile_left_out(manifest) {
            Some(lockfile) if self.tree.is_skipped(&lockfile, &SkipReason::GitIgnored) => (
                format!("git ignores {lockfile}"),
                "Commit the lockfile, or audit with --no-ignore.".into(),
            ),
            Some(lockfile) => (
                format!("{lockfile} is not among the PATHs"),
                "Audit the lockfile's folder to check them.".into(),
            ),
            None if first.is_inherited => {
                ("a project that inherits them does not lock them".into(), make)
            }
            None if first.name.is_empty() || !self.locks.contains_key(&manifest.project()) => {
                ("has no lockfile".into(), make)
            }
            None => (format!("no lockfile lists {} for what ships", first.name), make),
        };
        let message = format!("{path} asks for dependencies and {cause}, so they were not audited");
        let problem = Problem::at(Rule::NotCovered, path, first.line, message).with_remedy(remedy);
        let text = self.tree.text(path).unwrap_or_default();
        let further = (manifest.ecosystem.conventions().draws_on)(self.tree, path, text);
        Some(problem.on(unmet.iter().map(|request| request.ground(path)).chain(further)))
    }

    /// What surely ships must be listed by name. For the rest, a lock of what ships is taken to cover it.
    fn is_met(&self, manifest: &Asking, request: &Request) -> bool {
        let own @ (kind, folder) = manifest.project();
        let is_reached = |&(its, at): &Project| {
            its == kind && (at == folder || request.is_inherited && at.below(folder).is_some())
        };
        let is_firm = request.condition.is_empty();
        let mut heirs = self.without_lock.range(own..).take_while(|it| is_reached(it));
        if request.is_inherited && is_firm && heirs.any(|heir| !manifest.is_project || *heir != own)
        {
            return false;
        }
        let is_for_development = request.scope == Scope::Dev
            || manifest.path.name().split(['-', '_', '.']).any(is_development);
        let mut locks = self
            .locks
            .range(own..)
            .take_while(|(it, _)| is_reached(it))
            .flat_map(|(_, locks)| locks);
        locks.any(|(lock, names)| {
            let ships = |entry: &LockEntry| entry.scope != Scope::Dev;
            let listed = names.get(&request.name);
            match (request.name.is_empty(), request.scope) {
                _ if lock.syntax_error.is_some() || lock.budget.is_exceeded() => true,
                (_, Scope::Unknown) => true,
                _ if is_for_development && !request.is_inherited => true,
                (false, _) if request.is_inherited => !is_firm || !listed.is_empty(),
                (false, Scope::Runtime) if is_firm => {
                    listed.iter().any(|&at| ships(&lock.entries[at]))
                }
                _ => !listed.is_empty() || lock.entries.iter().any(ships),
            }
        })
    }

    /// A lockfile beside or above the manifest that lies outside the audit.
    fn lockfile_left_out(&self, manifest: &Asking<'a>) -> Option<LocationBuf> {
        let in_folder = |folder| {
            self.left_out.get(folder, || {
                let mut files = self.tree.store.children(folder);
                files.retain(|it| {
                    known_file::lockfile(it).is_some()
                        && !self.tree.has(it)
                        && self.tree.store.is_file(it)
                });
                files
            })
        };
        let mut lockfiles =
            manifest.path.ancestors().filter(|_| !manifest.path.is_member()).flat_map(in_folder);
        lockfiles.find(|path| {
            known_file::lockfile(path).is_some_and(|(its, _)| its == manifest.ecosystem)
        })
    }
}
