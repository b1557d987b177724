//! `--index`, `--copies` and `licit index`: the steps that hand a scan to `trace`.

use super::{Request, Run, scanned};
use crate::policy::Audit;
use crate::store::{Location, SkipReason, Store, Unread};
use crate::trace::index::Draft;
use crate::trace::{self, Tracer};
use crate::walk::{Scan, Tree};

/// Returns the index of the PATHs, and lines for standard error.
pub fn index(
    request: &Request,
    progress: &(dyn Fn(usize) + Sync),
) -> Result<(Draft, Vec<String>), String> {
    scanned(request, true, progress, |run, mut scan, store| {
        if let Some(failure) = scan.omissions.failures.first() {
            return Err(format!("{}: {}", failure.path, failure.message));
        }
        let audit = run.survey(&mut scan, store);
        let (draft, unread) = trace::index_of(run.tree(&scan, &audit.store), &audit.inventory)?;
        let archives = audit.skipped.iter().filter_map(|skipped| match &skipped.reason {
            SkipReason::UnreadArchive(cause) => Some((&skipped.path, cause)),
            _ => None,
        });
        let left_out = unread.iter().map(|(path, Unread(cause))| (path, cause)).chain(archives);
        let left_out = left_out.map(|(path, cause)| format!("{path} was left out: {cause}"));
        Ok((draft, scan.omissions.notes.iter().cloned().chain(left_out).collect()))
    })
}

impl Run<'_> {
    fn tree<'a>(&'a self, scan: &'a Scan, store: &'a Store) -> Tree<'a> {
        let (files, skipped) = (&scan.files, &scan.omissions.skipped);
        Tree { files, skipped, store, roots: self.options.roots, projects: &[] }
    }

    /// With `--copies`, gives the tracer the project's dependencies.
    pub(super) fn index_dependencies(
        &self,
        tracer: &mut Tracer,
        scan: &Scan,
        audit: &mut Audit,
    ) -> Result<(), String> {
        if self.request.tracing.to_dependencies {
            let excludes = |path: &Location, package: &str| {
                self.request.policy.excludes_cached(self.places, path, package)
            };
            let (tree, name) = (self.tree(scan, &audit.store), audit.project.name.as_deref());
            audit.notes.push(tracer.add_dependencies(tree, &audit.inventory, name, &excludes)?);
        }
        Ok(())
    }

    /// Adds the copies in the wanted files to an audit that is yet to be judged.
    pub(super) fn trace(
        &self,
        tracer: &Tracer,
        scan: &Scan,
        audit: &mut Audit,
        is_wanted: impl Fn(&Location) -> bool + Sync,
    ) -> Result<(), String> {
        let only = self.request.tracing.only.as_deref();
        let is_wanted =
            |path: &Location| only.is_none_or(|it| it == path.outermost()) && is_wanted(path);
        let note = tracer.trace(self.tree(scan, &audit.store), &mut audit.inventory, is_wanted)?;
        audit.notes.extend(note);
        Ok(())
    }
}
