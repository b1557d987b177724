//! Package.resolved, and the manifests that it locks.

use super::manifest::{self, Package};
use super::{LOCKFILE, MANIFEST, XCODE_LOCK, XCODE_PROJECT, checkouts, pin};
use crate::ecosystem::is_installers;
use crate::ecosystem::prelude::*;

pub fn read(source: &LockSource, lock: &mut Lock) {
    let root = lock.recover(syntax::json(source.text));
    lock.expect_version(root.get("version"), &[1, 2, 3]);
    lock.records_hashes = false;
    let pins = if root.get("object").is_map() { root.get("object") } else { &root }.get("pins");
    if !pins.is_list() {
        lock.fail(1, "it has no list of pins");
    }
    let bundle = xcode_bundle(source.folder());
    let project = bundle.map_or(source.folder(), Location::folder);
    lock.project_folder = Some(project.to_owned());
    let workspace = project.child(checkouts::WORKSPACES[usize::from(lock.is(&XCODE_LOCK))]);
    for table in pins.items() {
        let Some(mut entry) = pin::entry(table, table.get("state")) else {
            lock.fail(table.line, "a pin has no location");
            continue;
        };
        if entry.version.is_none() && entry.source == PackageSource::Registry {
            lock.fail(table.line, "a pin has no version");
        }
        entry.install_folder = checkouts::usual_folder(&workspace, &entry);
        if lock.add(LockEntry { has_unread_needs: true, ..entry }).is_none() {
            return;
        }
    }
    let names = Names::with_aliases(lock);
    compare_checkouts(source.tree, lock, project, &names);
    match bundle {
        Some(bundle) => link_xcode(source.tree, lock, bundle, &names),
        None => link_packages(source, lock, &names),
    }
}

/// The `.xcodeproj` or `.xcworkspace` that holds a lockfile's folder.
fn xcode_bundle(folder: &Location) -> Option<&Location> {
    let workspace = folder.ancestors().nth(1).filter(|it| it.extension() == "xcworkspace")?;
    Some(Some(workspace.folder()).filter(|it| it.extension() == "xcodeproj").unwrap_or(workspace))
}

/// A tag can be moved, and then the checkout of a version is not what was locked.
fn compare_checkouts(tree: Tree, lock: &mut Lock, project: &Location, names: &Names) {
    for state in checkouts::WORKSPACES.map(|it| project.child(it).child(checkouts::STATE)) {
        for (fetched, _) in checkouts::fetched(&state, tree.text(&state).unwrap_or_default()) {
            let Some(&at) = fetched.aliases.iter().flat_map(|it| names.get(it)).next() else {
                continue;
            };
            let entry = &lock.entries[at];
            let Some((locked, actual)) = pin::commit(entry).zip(pin::commit(&fetched)) else {
                continue;
            };
            if entry.version == fetched.version && locked != actual && lock.budget.take_problem() {
                let label = entry.label("@");
                let message = format!("{label} is locked to {locked}, but {state} has {actual}");
                let problem = Problem::at(Rule::IntegrityMismatch, &lock.path, entry.line, message);
                lock.problems.push(problem.on([locked, actual].map(|it| Ground::Exact(it.into()))));
            }
        }
    }
}

/// The project's Package.swift, and those of the local packages that it leads to.
fn link_packages(source: &LockSource, lock: &mut Lock, names: &Names) {
    let Some((root, text)) = source.beside(MANIFEST) else { return };
    let (mut pending, mut seen) =
        (vec![(root.clone(), &*text, Scope::Runtime)], HashSet::default());
    while let Some((path, text, scope)) = pending.pop() {
        if !seen.insert((path.clone(), scope)) {
            continue;
        }
        let package = Package::read(text);
        for local in &package.paths {
            let manifest = path.folder().join_folder(&local.range).child(MANIFEST);
            match source.tree.text(&manifest) {
                Some(text) => pending.push((manifest, text, scope.max(local.scope))),
                None if source.file.named => {}
                None => {
                    let what =
                        format!("the package in {}, which is not among the PATHs", local.range);
                    report_unread(lock, &path, local.line, &what);
                }
            }
        }
        // SwiftPM pins only what a local package's products use.
        let within =
            |it: Request| Request { scope: it.scope.max(scope), ..it.unless_firm(path == root) };
        let requests: Vec<_> = package.requests.into_iter().map(within).collect();
        link(lock, &path, &requests, names);
        report_binaries(lock, &path, &package.binaries);
    }
}

/// The projects beside the bundle, and the projects and packages further down whose requests are all pinned.
fn link_xcode(tree: Tree, lock: &mut Lock, bundle: &Location, names: &Names) {
    for File { path, text, .. } in tree.under(bundle.folder()) {
        let Some(text) = text.as_deref() else { continue };
        let (requests, binaries) = match path.name() {
            XCODE_PROJECT | MANIFEST if is_installers(tree.layout(path)) => continue,
            XCODE_PROJECT => (manifest::of_xcode(text), Vec::new()),
            MANIFEST if !tree.has(&path.folder().child(LOCKFILE)) => {
                let Package { requests, binaries, .. } = Package::read(text);
                let loosened = |it: Request| {
                    let ships = it.scope != Scope::Dev;
                    it.unless_firm(ships)
                };
                (requests.into_iter().map(loosened).collect(), binaries)
            }
            _ => continue,
        };
        let is_own = path.folder().strip_suffix(".xcodeproj/")
            == bundle.rsplit_once('.').map(|(stem, _)| stem);
        let is_pinned = |it: &Request| !it.condition.is_empty() || !names.get(&it.name).is_empty();
        if is_own || requests.iter().all(is_pinned) {
            link(lock, path, &requests, names);
            report_binaries(lock, path, &binaries);
        }
    }
}

fn link(lock: &mut Lock, manifest: &Location, requests: &[Request], names: &Names) {
    lock.link_requests_of(None, manifest, requests, names);
    for request in requests {
        lock.configured_hosts.extend(Address::new(&request.range, Purpose::Repository).host());
        // A fork has the identity of its original.
        let is_another = |&at: &usize| {
            let entry = &lock.entries[at];
            !entry.addresses.is_empty()
                && !entry.name.eq_ignore_ascii_case(&pin::name(&request.range))
        };
        if request.condition.is_empty() && names.get(&request.name).iter().any(is_another) {
            lock.report_stale(manifest, request);
        }
    }
}

fn report_binaries(lock: &mut Lock, manifest: &Location, lines: &[u32]) {
    if let Some(&line) = lines.first() {
        report_unread(lock, manifest, line, "a binary target that is downloaded and never pinned");
    }
}

fn report_unread(lock: &mut Lock, manifest: &Location, line: u32, what: &str) {
    if lock.budget.take_problem() {
        let message = format!("{manifest} asks for {what}, so that was not audited");
        let problem = Problem::at(Rule::NotCovered, manifest, line, message);
        let problem = problem.with_remedy("Give it to licit as a PATH too, or waive this file.");
        lock.problems.push(problem.on([Ground::File(manifest.to_owned())]));
    }
}
