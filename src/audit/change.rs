//! `--since`: judges both sides of a change by today's policy, and sets aside what the old side had too.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Run;
use crate::ecosystem::model::{FileKind, KnownFile, known_file};
use crate::policy::{self, Accepted, Audit, Changes, Policy, since};
use crate::role;
use crate::store::{Location, Revision, SkipReason, Store};
use crate::trace::Tracer;
use crate::walk::{self, Scan};

pub fn judge(
    run: &Run,
    reference: &str,
    tracer: Option<&Tracer>,
    scan: &Scan,
    audit: &mut Audit,
) -> Result<(), String> {
    let request = run.request;
    let revision = Arc::new(Revision::before(reference, &request.paths)?);
    let mut old_scan = walk::scan_revision(&revision, &run.options, Some(scan))?;
    // An exported tree declares its submodules in this file alone.
    if !revision.differs(Path::new(".gitmodules")) {
        let empty = audit.skipped.iter().filter(|it| it.reason == SkipReason::EmptySubmodule);
        old_scan.omissions.skipped.extend(empty.cloned());
    }
    let mut old = run.survey(&mut old_scan, Store::of(revision.clone()));
    if !revision.reaches(Path::new(".")) {
        old.project = audit.project.clone();
    }
    let policy_changed = policy_changed(&request.policy, &revision, &old.store);
    let license_changed = note_license_change(&old, audit);
    if let Some(file) = request.baseline.as_deref().filter(|file| revision.differs(file)) {
        audit.notes.push(format!("This change edits the baseline, {}.", file.display()));
    }

    let is_changed = |path: &Location| !revision.is_unchanged(path.outermost());
    let asks_for_more = scan
        .files
        .iter()
        .any(|it| is_request(run.options.roots.within(&it.path)) && is_changed(&it.path));
    since::strike_borrowed(&mut old.inventory, &audit.inventory, |path| {
        asks_for_more && is_changed(path)
    });
    let is_lent = |path: &Location| {
        old_scan.files.binary_search_by(|file| (*file.path).cmp(path)).is_ok()
            && !revision.has(path.outermost())
    };
    since::reconcile(&mut old.inventory, &mut audit.inventory, reference, is_lent);
    if let Some(tracer) = tracer {
        run.trace(tracer, &old_scan, &mut old, is_changed)?;
        run.trace(tracer, scan, audit, is_changed)?;
    }
    policy::judge(&request.policy, &mut old);
    policy::judge(&request.policy, audit);
    let accepted = Accepted::all(&old, |path| old.repository_paths.is_gone(path));
    policy::set_aside(audit, &accepted);
    let packages = since::package_changes(&old.inventory, &audit.inventory);
    let policy_changed = policy_changed || license_changed;
    audit.changes = Some(Changes { since: reference.into(), policy_changed, packages });
    Ok(())
}

/// Whether the change edits or relinks a policy in force, or takes one out of force.
fn policy_changed(policy: &Policy, revision: &Revision, old: &Store) -> bool {
    let own = policy::DEFAULT_FILE;
    let was_in_force =
        || old.text_within(Location::new(""), own).is_some_and(|it| Policy::is_one(&it));
    policy.files.iter().map(PathBuf::as_path).any(|file| revision.differs(file))
        || policy.is_built_in() && revision.differs(Path::new(own)) && was_in_force()
}

/// The project's own licence allows its files to carry it, so it is as much policy as the lists are.
fn note_license_change(old: &Audit, audit: &mut Audit) -> bool {
    let [before, after] = [&old.project, &audit.project].map(|project| {
        project.license.as_ref().map_or("none".into(), |(it, _)| policy::sorted(it).to_string())
    });
    let note = format!(
        "This change alters the licence that the project is taken to have, from {before} to {after}."
    );
    audit.notes.extend((before != after).then_some(note));
    before != after
}

/// Whether the file is one in which the project asks for dependencies.
fn is_request(path: &Location) -> bool {
    let asks = |(_, known): (_, &KnownFile)| match known.1 {
        FileKind::Lockfile(format) => format.is_written_by_hand,
        FileKind::Manifest(..) | FileKind::Requests(..) | FileKind::SharedRequests(..) => true,
        _ => false,
    };
    known_file::of(path).any(asks) && !path.is_member() && !role::is_of_others(path)
}
