//! The pipeline: walk, detect, inventory, policy.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use crate::detect::{Kind, manifest};
use crate::inventory::{self, Located, Project, Roots};
use crate::parallel;
use crate::policy::{self, Audit, Baseline, Changes, Place, Places, Policy, since};
use crate::walk::{self, RepositoryPaths, Revision, Scan, SkipReason};

pub struct Request {
    pub paths: Vec<PathBuf>,
    pub policy: Policy,
    pub no_ignore: bool,
    pub jobs: usize,
    pub since: Option<String>,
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
    let options = walk::Options {
        no_ignore: request.no_ignore,
        jobs: request.jobs,
        leave_out: &|_, path| {
            let own = own_files.iter().find(|(place, _)| places.is(path, place));
            let excluded =
                || request.policy.excludes(&places, path).then_some(SkipReason::Excluded);
            own.map(|(_, reason)| reason.clone()).or_else(excluded)
        },
        keep_text: inventory::needs_text,
        progress,
    };
    let mut scan = walk::scan(&request.paths, &options);
    let mut audit = request.survey(&scan, &places);
    match &request.since {
        None => policy::judge(&request.policy, &mut audit),
        Some(reference) => {
            let revision = walk::scan_revision(reference, &request.paths, &options, &scan)?;
            request.judge_change(&mut audit, &scan, reference, revision);
        }
    }
    baseline.into_iter().for_each(|baseline| baseline.set_aside(&mut audit));
    let notes = std::mem::take(&mut scan.notes);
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
        let here = inventory::project(Path::new("."));
        let audited = match &self.paths[..] {
            [folder] if folder != Path::new(".") => inventory::project(folder),
            _ => return here,
        };
        if audited.name.is_some() { Project { license: here.license, ..audited } } else { here }
    }

    /// An audit that is yet to be judged.
    fn survey(&self, scan: &Scan, places: &Places) -> Audit {
        let policy = &self.policy;
        let project = policy.describe(self.project());
        let taken = project.license.as_ref().filter(|_| policy.stated_license().is_none());
        let note = taken.map(|(license, from)| {
            format!("The project's own licence, {license}, was taken from {from}; its own files may carry it.")
        });
        let mut inventory = inventory::build(scan, &Roots::new(&self.paths), self.jobs);
        drop_settings(&mut inventory.findings, self.jobs);
        Audit {
            policy: policy.name.clone(),
            policy_folder: policy.files.first().and_then(|file| file.parent()).map(Place::resolve),
            author: policy.author(),
            notes: note.into_iter().chain(inventory::reuse_note(&inventory)).collect(),
            project,
            files_read: scan.files.len(),
            inventory,
            skipped: scan.skipped.clone(),
            failures: scan.failures.clone(),
            repository_paths: RepositoryPaths::new(&self.paths),
            places: places.clone(),
            jobs: self.jobs,
            ..Audit::default()
        }
    }

    /// Judges both sides of a change by today's policy, and sets aside what the old side had too.
    fn judge_change(
        &self,
        audit: &mut Audit,
        scan: &Scan,
        reference: &str,
        mut revision: Revision,
    ) {
        let differs = |path: &Path| revision.differs(path);
        // A policy that is no longer in force was read like any other file.
        let own = policy::DEFAULT_FILE;
        let was_there =
            self.policy.files.is_empty() && revision.scan.files.iter().any(|file| file.path == own);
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
        let still_skipped = audit.skipped.iter().filter(|skipped| match skipped.reason {
            SkipReason::UnreadArchive(_) => {
                !differs(Path::new(skipped.path.split("!/").next().unwrap_or_default()))
            }
            SkipReason::EmptySubmodule => !differs(Path::new(".gitmodules")),
            _ => true,
        });
        let still_skipped: Vec<_> = still_skipped.cloned().collect();
        revision.scan.skipped.extend(still_skipped);
        revision.scan.skipped.sort_by(|a, b| a.path.cmp(&b.path));

        let mut old = self.survey(&revision.scan, &audit.places);
        let differs = |path: &str| revision.differs(Path::new(path));
        let asks_for_more = scan
            .files
            .iter()
            .any(|file| file.on_disk && is_request(&file.path) && differs(&file.path));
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

/// A baseline or a policy that is not in force names licences without applying any. Only the names are
/// dropped: a tag or a licence's text counts there as anywhere.
fn drop_settings(findings: &mut Vec<Located>, jobs: usize) {
    let is_name = |found: &Located| found.package.is_none() && found.finding.kind == Kind::Notice;
    let is_setting = |path: &str| match path.rsplit('.').next() {
        Some("json") => Baseline::read(Path::new(path)).is_ok(),
        Some("yaml" | "yml") => walk::read_text(Path::new(path))
            .is_ok_and(|text| text.lines().any(|line| line.starts_with("licit:"))),
        _ => false,
    };
    let mut files =
        parallel::filter_map(findings, jobs, |_, found| is_name(found).then_some(&found.path));
    files.dedup();
    let settings: HashSet<String> =
        files.into_iter().filter(|path| is_setting(path)).cloned().collect();
    findings.retain(|found| !(settings.contains(&found.path) && is_name(found)));
}

/// Whether the file is one in which the project asks for dependencies.
fn is_request(path: &str) -> bool {
    let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    (manifest::is_manifest(path) || path.contains("requirements"))
        && !folders.any(walk::has_dependency_name)
}
