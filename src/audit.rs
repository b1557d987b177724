//! The pipeline: store, walk, inventory, policy.

mod change;
mod copies;
mod own_files;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::copies::index;
use crate::inventory::{self, Declarations, FoundIn, Project};
use crate::narrowing::Narrowing;
use crate::policy::{self, Audit, Baseline, Place, Places, Policy};
use crate::scope::Scope;
use crate::store::{
    Fetched, Location, LocationBuf, ReadError, RepositoryPaths, Revision, Selection, SkipReason,
    Store,
};
use crate::trace::{Tracer, Tracing};
use crate::walk::{self, Roots, Scan, Tree};
use crate::{ecosystem, report};

pub struct Request {
    pub paths: Vec<PathBuf>,
    pub policy: Policy,
    pub no_ignore: bool,
    pub narrowing: Narrowing,
    pub tracing: Tracing,
    pub since: Option<String>,
    /// The commit that is audited in place of the work tree.
    pub revision: Option<String>,
    pub baseline: Option<PathBuf>,
    /// Somebody relies on its verdict.
    pub is_gate: bool,
    /// The files that this run writes, and why each is not audited.
    pub outputs: Vec<(PathBuf, SkipReason)>,
}

/// What both sides of a change share.
struct Run<'a> {
    request: &'a Request,
    places: &'a Places,
    options: walk::Options<'a>,
}

/// Returns the audit, and lines for standard error.
pub fn run(
    request: &Request,
    progress: &(dyn Fn(usize) + Sync),
) -> Result<(Audit, Vec<String>), String> {
    let baseline = request.baseline.as_deref().map(Baseline::read).transpose()?;
    let mut tracer = Tracer::open(&request.tracing)?;
    scanned(request, tracer.is_some(), progress, |run, mut scan, store| {
        let mut audit = run.survey(&mut scan, store);
        audit.inventory.unknown_member.take().map_or(Ok(()), Err)?;
        if let Some(tracer) = &mut tracer {
            run.index_dependencies(tracer, &scan, &mut audit)?;
            if request.since.is_none() {
                run.trace(tracer, &scan, &mut audit, |_| true)?;
                audit.is_traced = true;
            }
        }
        let notes = std::mem::take(&mut scan.omissions.notes);
        match &request.since {
            // The violations take up the memory that the scan gives back.
            None => _ = rayon::join(|| policy::judge(&request.policy, &mut audit), || drop(scan)),
            Some(reference) => change::judge(run, reference, tracer.as_ref(), &scan, &mut audit)?,
        }
        if let Some((baseline, file)) = baseline.zip(request.baseline.as_deref()) {
            baseline.set_aside(file, &mut audit);
        }
        if request.is_gate {
            policy::fold_by_component(&mut audit);
            let path = request.paths.first().map(|path| path.to_string_lossy()).unwrap_or_default();
            policy::warn_if_nothing_was_read(&request.policy, &mut audit, &path);
        }
        Ok((audit, notes))
    })
}

/// Scans the PATHs, and hands the tree to `then`.
pub fn with_tree<T>(
    request: &Request,
    then: impl FnOnce(Tree, &[ReadError]) -> Result<T, String>,
) -> Result<T, String> {
    scanned(request, false, &|_| {}, |run, scan, store| {
        let tree = Tree {
            files: &scan.files,
            skipped: &scan.omissions.skipped,
            store: &store,
            roots: run.options.roots,
            projects: &[],
        };
        then(Tree { projects: &inventory::projects(tree), ..tree }, &scan.omissions.failures)
    })
}

fn scanned<T>(
    request: &Request,
    fingerprints: bool,
    progress: &(dyn Fn(usize) + Sync),
    then: impl FnOnce(&Run, Scan, Store) -> Result<T, String>,
) -> Result<T, String> {
    let places = Places::new(&request.paths);
    let own_files = request.own_files();
    let roots = Roots::new(&request.paths);
    let leave_out = |path: &Location| {
        let own = own_files.iter().find(|(place, _)| places.is(path, place));
        let is_packed = |name| request.policy.excludes_cached(&places, roots.within(path), name);
        let is_excluded = || {
            request.policy.excludes(&places, path)
                || packed_name(roots.within(path)).is_some_and(is_packed)
        };
        let excluded = || is_excluded().then_some(SkipReason::Excluded);
        own.map(|(_, reason)| reason.clone()).or_else(excluded)
    };
    let selection = Selection {
        no_ignore: request.no_ignore,
        leave_out: &leave_out,
        install_folders: ecosystem::install_folders,
    };
    let keep_text = |path: &Location, named, start: &[u8]| {
        inventory::needs_text(path, named, start) || report::may_be_own(start)
    };
    let target = request.narrowing.targets.first().copied();
    let options =
        walk::Options { selection, roots: &roots, keep_text, fingerprints, target, progress };
    let run = Run { request, places: &places, options };
    let (scan, store) = match &request.revision {
        None => (walk::scan(&request.paths, &run.options), Store::disk().for_target(target)),
        Some(reference) => {
            let revision = Arc::new(Revision::at(reference, &request.paths)?);
            (walk::scan_revision(&revision, &run.options, None)?, Store::of(revision))
        }
    };
    then(&run, scan, store)
}

/// The package that an archive in the tree holds, going by a name such as `dice-1.0.tgz`.
fn packed_name(member: &Location) -> Option<&str> {
    let archive = member.archive()?.0.name();
    let is_before_version =
        |&(at, _): &(usize, &str)| archive[at + 1..].starts_with(char::is_numeric);
    archive.match_indices('-').find(is_before_version).map(|(at, _)| &archive[..at])
}

impl Request {
    /// The files that speak of licences only because licit reads or writes them.
    fn own_files(&self) -> Vec<(Place, SkipReason)> {
        let policies = self.policy.files.iter().map(|file| (file, SkipReason::Policy));
        let baseline = self.baseline.iter().map(|file| (file, SkipReason::Baseline));
        let outputs = self.outputs.iter().map(|(file, reason)| (file, reason.clone()));
        // CI systems keep only the caches that lie in the checkout.
        let cache = Fetched::locate().folder().map(|folder| PathBuf::from(folder.as_str()));
        policies
            .chain(cache.iter().map(|folder| (folder, SkipReason::Cache)))
            .chain(baseline)
            .chain(outputs)
            .map(|(file, reason)| (Place::resolve(file), reason))
            .collect()
    }
}

impl Run<'_> {
    /// A single folder that is audited names the project. Only the working directory gives it a licence.
    fn project(&self, store: &Store) -> Project {
        let here = inventory::project(store, Location::new(""));
        let audited = match &self.request.paths[..] {
            [folder] if folder != Path::new(".") => {
                inventory::project(store, &LocationBuf::of_path(folder).as_folder())
            }
            _ => return here,
        };
        if audited.name.is_some() { Project { license: here.license, ..audited } } else { here }
    }

    /// An audit that is yet to be judged.
    fn survey(&self, scan: &mut Scan, store: Store) -> Audit {
        let (policy, roots) = (&self.request.policy, self.options.roots);
        let project = policy.describe(self.project(&store));
        let taken = project.license.as_ref().filter(|_| policy.stated_license().is_none());
        let note = taken.map(|(license, from)| {
            format!("The project's own licence, {license}, was taken from {from}; its own files may carry it.")
        });
        own_files::skip_reports(scan, roots);
        let tree = Tree {
            files: &scan.files,
            skipped: &scan.omissions.skipped,
            store: &store,
            roots,
            projects: &[],
        };
        let excludes =
            |path: &Location, package: &str| policy.excludes_cached(self.places, path, package);
        let about = |path: &Location| policy.declaration_about(self.places, path);
        let declarations = Declarations { all: &policy.declarations(), about: &about };
        let mut inventory =
            inventory::build(tree, &self.request.narrowing, &excludes, declarations);
        inventory::apply_layers(&mut inventory, tree, &scan.layers, &excludes);
        for component in
            inventory.packages.iter_mut().filter(|it| it.found_in == FoundIn::Component)
        {
            let places = [component.path.clone(), component.path.as_folder().child("-")];
            if places.iter().any(|it| policy.is_for_development(self.places, it)) {
                component.scope = Scope::Dev;
            }
        }
        own_files::drop_settings(tree, &mut inventory.findings);
        inventory.excluded.iter().for_each(|path| scan.omissions.skip(path, SkipReason::Excluded));
        scan.omissions.skipped.sort_by(|a, b| a.path.cmp(&b.path));
        let own_files =
            inventory.findings.iter().filter(|it| it.package.is_none()).map(|it| &it.path);
        Audit {
            development_files: own_files
                .filter(|it| policy.is_for_development(self.places, it))
                .cloned()
                .collect(),
            policy: policy.name.clone(),
            policy_folder: policy.files.first().and_then(|file| file.parent()).map(Place::resolve),
            author: policy.author(),
            notes: policy
                .notes
                .iter()
                .cloned()
                .chain(note)
                .chain(scan.omissions.remarks.iter().cloned())
                .chain(self.request.narrowing.note())
                .chain(inventory::reuse_note(&inventory))
                .collect(),
            project,
            narrowing: self.request.narrowing.clone(),
            files_read: scan.files.len(),
            inventory,
            skipped: scan.omissions.skipped.clone(),
            failures: scan.omissions.failures.clone(),
            repository_paths: RepositoryPaths::new(&self.request.paths),
            places: self.places.clone(),
            store,
            ..Audit::default()
        }
    }
}
