//! A project's pom.xml, which stands in for a lockfile: Maven always picks the same versions from it.

use std::sync::Arc;

use super::lineage::Pom;
use super::reactor::Reactor;
use super::repository::{Coordinates, Repository};
use super::resolve::{Classpath, Resolution, Resolved};
use super::{fetch, pom, version};
use crate::ecosystem::prelude::*;

/// A message names no more missing POMs than this.
const MOST_NAMES_SHOWN: usize = 12;

pub fn read(source: &LockSource, lock: &mut Lock) {
    let root = lock.recover(pom::parse_own(source.text));
    // A jar carries the POM that it was built from, and an archetype holds the template of one.
    let is_copy = |folder: &Location| matches!(folder.name(), "META-INF" | "archetype-resources");
    lock.is_prose = source.tree.layout(&lock.path).ancestors().any(is_copy);
    if lock.is_prose {
        return;
    }
    if root.get("artifactId").str().is_none() {
        lock.report_cut(1, "it names no artifactId");
    }
    (lock.records_hashes, lock.settles_scopes) = (false, true);
    let repository = source.machine.once(Repository::locate);
    let reactor = Reactor::around(source, &repository);
    let modeller = reactor.modeller(&repository, Some(source.tree));
    let project = modeller
        .build(Pom { root: Arc::new(root), path: Some(lock.path.clone()) }, &mut Vec::new());
    let Coordinates { artifact, .. } = &project.coordinates;
    let mut member = Member::new(Some(artifact), source.folder());
    member.names.extend([project.coordinates.name(), format!(":{artifact}")]);
    let is_named = source.narrowing.members.iter().any(|word| member.is_called(word));
    let least = if reactor.for_tests.contains(&lock.path) && !is_named {
        Scope::Dev
    } else {
        Scope::Runtime
    };
    lock.members.push(member);

    report_unread_modules(source, lock, &reactor);

    let resolution = Resolution::of(&project, &modeller);
    for resolved in &resolution.all {
        let line =
            resolved.parent.map_or(resolved.dependency.line, |parent| lock.entries[parent].line);
        let mut entry = entry(resolved, source.folder(), line);
        entry.scope = entry.scope.max(least);
        let Some(to) = lock.add(entry) else { return };
        lock.roots.extend(
            resolved.parent.is_none().then_some(Edge { to, scope: lock.entries[to].scope }),
        );
    }
    for (from, resolved) in resolution.all.iter().enumerate() {
        resolved.needs.iter().for_each(|need| lock.link(Some(from), need.to, Scope::Runtime));
    }
    lock.configured_hosts
        .extend(project.repositories.iter().flat_map(|url| address::hosts_in(url)));
    lock.set_registries(|_| project.repositories.iter().map(String::as_str));
    let models = resolution.all.iter().filter_map(|it| it.model.as_deref()).chain([&project]);
    lock.fallback_registries =
        models.flat_map(|it| it.published_repositories.iter().cloned()).collect();
    // The parent or BOM that would give a version says more than the dependencies that lack one.
    let mut missing: Vec<_> = resolution
        .missing
        .iter()
        .filter(|it| {
            is_exact(&it.version) || project.missing.is_empty() || project.missing.contains(it)
        })
        .collect();
    missing.sort_by_key(|it| !project.missing.contains(it));
    report_missing(lock, &missing);
    // Until the project's own parents and BOMs are here, any other version may be the wrong one.
    missing.retain(|it| {
        (project.missing.is_empty() || project.missing.contains(it))
            && !it.version.is_empty()
            && !it.to_string().contains("${")
    });
    lock.lacking = missing.into_iter().map(fetch::description).collect();
}

fn report_unread_modules(source: &LockSource, lock: &mut Lock, reactor: &Reactor) {
    let Some(pom) = reactor.at(&lock.path, source.tree) else { return };
    for module in pom.root.get("modules").children() {
        let Some(path) = module.str().and_then(|it| pom.neighbour(it, source.tree)) else {
            continue;
        };
        if !source.tree.has(&path) || known_file::lockfile(&path).is_none() {
            let message = format!("the module {path} of {} was not resolved", lock.path);
            let remedy = "Audit the folder of the whole build, and call each module's POM pom.xml.";
            let problem =
                Problem::at(Rule::NotCovered, &lock.path, module.line, message).with_remedy(remedy);
            lock.problems
                .push(problem.on([Ground::Exact(module.str().unwrap_or_default().into())]));
        }
    }
}

fn is_exact(version: &str) -> bool {
    !version.is_empty() && !version::is_range(version) && !version.contains("${")
}

fn entry(resolved: &Resolved, folder: &Location, line: u32) -> LockEntry {
    let Resolved { dependency, model, .. } = resolved;
    let version = Some(dependency.coordinates.version.as_str()).filter(|it| is_exact(it));
    let mut entry = LockEntry::new(&dependency.coordinates.name(), version, line);
    let (_, _, extension, classifier) = dependency.key();
    entry.qualifiers.extend((!classifier.is_empty()).then_some(("classifier", classifier)));
    entry.qualifiers.extend((extension != "jar").then_some(("type", extension)));
    entry.has_unread_needs = model.is_none();
    entry.scope = match resolved.classpath {
        Classpath::Test => Scope::Dev,
        Classpath::Provided => Scope::Build,
        _ if resolved.is_optional => Scope::Optional,
        _ => Scope::Runtime,
    };
    if let Some(model) = model.as_ref().filter(|model| model.folder.is_some()) {
        (entry.source, entry.license) =
            (PackageSource::Folder(model.folder.clone()), model.license.clone());
    } else if dependency.scope == "system" {
        entry.source = PackageSource::Archive(folder.join(&dependency.system_path));
    }
    entry
}

fn report_missing(lock: &mut Lock, missing: &[&Coordinates]) {
    let names: Vec<_> = missing
        .iter()
        .map(|it| address::without_credentials(it.to_string().trim_end_matches(':')))
        .collect();
    let listed = match names.len() {
        0 => return,
        1 => format!("the POM of {}", names[0]),
        2..=MOST_NAMES_SHOWN => format!("the POMs of {}", names.join(", ")),
        count => format!(
            "the POMs of {} and {} more",
            names[..MOST_NAMES_SHOWN].join(", "),
            count - MOST_NAMES_SHOWN
        ),
    };
    let message = format!(
        "{} was resolved only in part: no repository on this machine has {listed}",
        lock.path
    );
    let remedy = format!("Run `licit fetch` or `{}`, and audit again.", lock.fetch_command());
    let problem = Problem::at(Rule::NotCovered, &lock.path, 1, message).with_remedy(remedy);
    lock.problems.push(problem.on(names.into_iter().map(Ground::Exact)));
}
