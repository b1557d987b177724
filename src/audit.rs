//! The pipeline: store, walk, inventory, policy.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use crate::detect::Kind;
use crate::ecosystem::model::{FileKind, KnownFile, known_file};
use crate::inventory::{self, Located, Project, Roots};
use crate::policy::{self, Audit, Baseline, Changes, Place, Places, Policy, since};
use crate::store::{
    Location, LocationBuf, Omissions, RepositoryPaths, Revision, Selection, SkipReason, Store,
};
use crate::walk::{self, Scan, Tree};
use crate::{ecosystem, parallel, role};

pub struct Request {
    pub paths: Vec<PathBuf>,
    pub policy: Policy,
    pub no_ignore: bool,
    pub since: Option<String>,
    /// The commit that is audited in place of the work tree.
    pub revision: Option<String>,
    pub baseline: Option<PathBuf>,
    /// The files that this run writes, and why each is not audited.
    pub outputs: Vec<(PathBuf, SkipReason)>,
}

/// Returns the audit, and lines for standard error.
pub fn run(
    request: &Request,
    progress: &(dyn Fn(usize) + Sync),
) -> Result<(Audit, Vec<String>), String> {
    let baseline = request.baseline.as_deref().map(Baseline::read).transpose()?;
    let places = Places::new(&request.paths);
    let own_files = request.own_files();
    let leave_out = |path: &Location| {
        let own = own_files.iter().find(|(place, _)| places.is(path, place));
        let excluded = || request.policy.excludes(&places, path).then_some(SkipReason::Excluded);
        own.map(|(_, reason)| reason.clone()).or_else(excluded)
    };
    let selection = Selection {
        no_ignore: request.no_ignore,
        leave_out: &leave_out,
        install_folders: ecosystem::install_folders,
    };
    let options = walk::Options { selection, keep_text: inventory::needs_text, progress };
    let (mut scan, store) = match &request.revision {
        None => (walk::scan(&request.paths, &options), Store::disk()),
        Some(reference) => {
            let revision = Arc::new(Revision::at(reference, &request.paths)?);
            (walk::scan_revision(&revision, &options, None)?, Store::of(revision))
        }
    };
    let mut audit = request.survey(&scan, &store, &places);
    match &request.since {
        None => policy::judge(&request.policy, &mut audit),
        Some(reference) => {
            let revision = Arc::new(Revision::before(reference, &request.paths)?);
            let old_scan = walk::scan_revision(&revision, &options, Some(&scan))?;
            request.judge_change(&mut audit, &scan, old_scan, reference, revision);
        }
    }
    baseline.into_iter().for_each(|baseline| baseline.set_aside(&mut audit));
    let notes = std::mem::take(&mut scan.omissions.notes);
    // Freeing a large scan takes a while, and the report need not wait for it.
    let _ = std::thread::Builder::new().spawn(move || drop(scan));
    Ok((audit, notes))
}

impl Request {
    /// The files that speak of licences only because licit reads or writes them.
    fn own_files(&self) -> Vec<(Place, SkipReason)> {
        let policies = self.policy.files.iter().map(|file| (file, SkipReason::Policy));
        let baseline = self.baseline.iter().map(|file| (file, SkipReason::Baseline));
        let outputs = self.outputs.iter().map(|(file, reason)| (file, reason.clone()));
        policies
            .chain(baseline)
            .chain(outputs)
            .map(|(file, reason)| (Place::resolve(file), reason))
            .collect()
    }

    /// A single folder that is audited names the project. Only the working directory gives it a licence.
    fn project(&self) -> Project {
        let here = inventory::project(Location::new(""));
        let audited = match &self.paths[..] {
            [folder] if folder != Path::new(".") => {
                inventory::project(&LocationBuf::of_path(folder))
            }
            _ => return here,
        };
        if audited.name.is_some() { Project { license: here.license, ..audited } } else { here }
    }

    /// An audit that is yet to be judged.
    fn survey(&self, scan: &Scan, store: &Store, places: &Places) -> Audit {
        let policy = &self.policy;
        let project = policy.describe(self.project());
        let taken = project.license.as_ref().filter(|_| policy.stated_license().is_none());
        let note = taken.map(|(license, from)| {
            format!("The project's own licence, {license}, was taken from {from}; its own files may carry it.")
        });
        let (tree, Omissions { skipped, failures, .. }) =
            (Tree { files: &scan.files, store }, &scan.omissions);
        let mut inventory = inventory::build(tree, skipped, &Roots::new(&self.paths));
        drop_settings(tree, &mut inventory.findings);
        Audit {
            policy: policy.name.clone(),
            policy_folder: policy.files.first().and_then(|file| file.parent()).map(Place::resolve),
            author: policy.author(),
            notes: note.into_iter().chain(inventory::reuse_note(&inventory)).collect(),
            project,
            files_read: scan.files.len(),
            inventory,
            skipped: skipped.clone(),
            failures: failures.clone(),
            repository_paths: RepositoryPaths::new(&self.paths),
            places: places.clone(),
            ..Audit::default()
        }
    }

    /// Judges both sides of a change by today's policy, and sets aside what the old side had too.
    fn judge_change(
        &self,
        audit: &mut Audit,
        scan: &Scan,
        mut old_scan: Scan,
        reference: &str,
        revision: Arc<Revision>,
    ) {
        let differs = |path: &Path| revision.differs(path);
        // A policy that is no longer in force was read like any other file.
        let own = policy::DEFAULT_FILE;
        let was_there = self.policy.files.is_empty()
            && old_scan.files.iter().any(|file| file.path.as_str() == own);
        let mut policies = self
            .policy
            .files
            .iter()
            .map(PathBuf::as_path)
            .chain(was_there.then_some(Path::new(own)));
        let policy_changed = policies.any(differs);
        let edited_baseline = self.baseline.as_deref().filter(|file| differs(file));
        audit.notes.extend(
            edited_baseline
                .map(|file| format!("This change edits the baseline, {}.", file.display())),
        );
        // An exported tree declares its submodules in this file alone.
        if !differs(Path::new(".gitmodules")) {
            let empty = audit.skipped.iter().filter(|it| it.reason == SkipReason::EmptySubmodule);
            old_scan.omissions.skipped.extend(empty.cloned());
        }

        let mut old = self.survey(&old_scan, &Store::of(revision.clone()), &audit.places);
        let differs = |path: &str| revision.differs(Path::new(path));
        let asks_for_more =
            scan.files.iter().any(|file| is_request(&file.path) && differs(&file.path));
        since::strike_borrowed(&mut old.inventory, &audit.inventory, |path| {
            asks_for_more && differs(path)
        });
        since::reconcile(&mut old.inventory, &mut audit.inventory, reference);
        policy::judge(&self.policy, &mut old);
        policy::judge(&self.policy, audit);
        Baseline::of(&old).set_aside(audit);
        let packages = since::package_changes(&old.inventory, &audit.inventory);
        audit.changes = Some(Changes { since: reference.into(), policy_changed, packages });
    }
}

/// The values in a baseline, or in a policy that is not in force, name licences without applying any.
/// Its header, a tag or a licence's text counts there as anywhere.
fn drop_settings(tree: Tree, findings: &mut Vec<Located>) {
    let is_name = |found: &Located| found.package.is_none() && found.finding.kind == Kind::Notice;
    let mut files = parallel::filter_map(findings, |_, found| {
        (is_name(found) && matches!(found.path.extension(), "json" | "yaml" | "yml"))
            .then_some(&found.path)
    });
    files.dedup();
    // A file that cannot be read again keeps its findings.
    let texts = files.into_iter().filter_map(|path| Some((path.clone(), tree.read(path).ok()?)));
    let settings = texts.filter(|(_, text)| Baseline::is_one(text) || Policy::is_one(text));
    let header = |text: &str| {
        text.lines().take_while(|it| it.is_empty() || it.starts_with(['#', '-'])).count()
    };
    let headers: HashMap<_, _> = settings.map(|(path, text)| (path, header(&text))).collect();
    findings.retain(|found| {
        let is_value = |&header: &usize| found.finding.start_line as usize > header;
        !(is_name(found) && headers.get(&found.path).is_some_and(is_value))
    });
}

/// Whether the file is one in which the project asks for dependencies.
fn is_request(path: &Location) -> bool {
    let asks = |(_, known): (_, &KnownFile)| match known.1 {
        FileKind::Lockfile(format) => format.is_written_by_hand,
        FileKind::Manifest(..) | FileKind::Requests(..) => true,
        _ => false,
    };
    known_file::of(path).any(asks) && !path.is_member() && !role::is_of_others(path)
}
