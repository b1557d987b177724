//! mix.lock, and the projects that it locks.

use super::cache::DEFAULT_REPOSITORY;
use super::elixir::{ELIXIR, atom, is_set, literal};
use super::{MIX_EXS, mix_exs, mix_record, rebar_config, tarball};
use crate::detect::manifest;
use crate::ecosystem::prelude::*;
use crate::syntax::code::{self, Piece};

pub fn read(source: &LockSource, lock: &mut Lock) {
    let code = ELIXIR.read(source.text);
    code.fault.iter().for_each(|(line, cause)| lock.fail(*line, cause));
    if code.pieces.len() != 2 || !code::starts_with(&code.pieces, &["%", "{"]) {
        lock.fail(1, "it is not one map");
    }
    let own = source.beside(MIX_EXS);
    let deps = mix_exs::deps_folder(source.folder(), own.as_ref().map_or("", |(_, text)| text));
    let (mut needs, mut checkouts) = (Vec::new(), HashSet::default());
    for item in code.pieces.iter().filter(|it| it.text == "{").flat_map(Piece::items) {
        // Between the marks of a merge conflict, one item may hold several entries.
        if !(2..=3).contains(&item.len()) || item[item.len() - 1].text != "{" {
            lock.fail(item[0].line, "an entry is not a name and a tuple");
        }
        for (at, tuple) in item.iter().enumerate().filter(|(_, it)| it.text == "{") {
            let key = item[..at].iter().rfind(|it| !matches!(it.text, ":" | "=>"));
            let app = key.map_or("", |key| key.text.trim_matches([':', '"']));
            let Some(mut entry) = entry(app, tuple) else {
                lock.fail(tuple.line, "an entry is neither a Hex package nor a git repository");
                continue;
            };
            entry.aliases.push(app.into());
            entry.install_folder = deps.inside(app).map(|it| it.as_folder());
            if checkouts.insert(app) {
                entry.recorded_hashes.extend(mix_record::hash(source.tree, &entry));
            }
            let Some(from) = lock.add(entry) else { return };
            let listed = tuple.items().nth(5).into_iter().flat_map(|list| list[0].items());
            needs.extend(listed.map(|need| (from, &need[0])));
        }
    }
    // The oldest format has only names and versions.
    let is_oldest = |it: &LockEntry| it.hashes.is_empty() && it.has_unread_needs;
    lock.records_hashes = !lock.entries.iter().all(is_oldest);
    let projects = own.as_ref().map(|(path, text)| add_projects(source, lock, path, text));
    let names = Names::with_aliases(lock);
    for (from, need) in needs {
        let Some(app) = need.inner.first().and_then(atom) else { continue };
        // An optional need is fetched only for another package's sake, and has that one's scope.
        let is_optional = is_set(need, "optional", "true");
        if names.get(app).is_empty() && !is_optional {
            lock.report_incomplete(Some(from), app);
        }
        let scope = if is_optional { Scope::Unknown } else { Scope::Runtime };
        names.get(app).iter().for_each(|&to| lock.link(Some(from), to, scope));
    }
    link_checkouts(source.tree, lock, &names);
    for Project { at, path, requests } in projects.into_iter().flatten() {
        lock.link_requests_of(at, &path, &requests, &names);
    }
}

fn entry(app: &str, tuple: &Piece) -> Option<LockEntry> {
    let fields: Vec<_> = tuple.items().collect();
    let text = |at: usize| fields.get(at).copied().and_then(literal);
    match atom(&fields.first().filter(|_| !app.is_empty())?[0])? {
        "hex" => {
            let (name, repository) = (atom(&fields.get(1)?[0])?, text(6));
            let organization = repository.and_then(|it| it.split_once(':'));
            let name = organization.map_or(name.into(), |(_, it)| format!("{it}/{name}"));
            Some(LockEntry {
                edition: repository
                    .filter(|it| *it != DEFAULT_REPOSITORY)
                    .unwrap_or_default()
                    .into(),
                hashes: tarball::checksums(text(7), text(3)),
                has_unread_needs: fields.len() < 6,
                ..LockEntry::new(&name, Some(text(2)?), tuple.line)
            })
        }
        "git" => {
            let mut entry = LockEntry::new(app, text(2), tuple.line);
            entry.set_git(text(1)?, text(2));
            Some(LockEntry { has_unread_needs: true, ..entry })
        }
        _ => None,
    }
}

/// No lockfile says what a git dependency needs, but its checkout does.
pub fn link_checkouts(tree: Tree, lock: &mut Lock, names: &Names) {
    let mut seen = HashSet::default();
    for from in 0..lock.entries.len() {
        let entry = &mut lock.entries[from];
        let is_git = matches!(entry.source, PackageSource::Git { .. });
        let folder = entry.install_folder.clone().filter(|it| is_git && !tree.under(it).is_empty());
        let Some(folder) = folder.filter(|it| seen.insert(it.clone())) else { continue };
        entry.has_unread_needs = false;
        let path = folder.child(MIX_EXS);
        let text = tree.text(&path).unwrap_or_default();
        entry.license = manifest::read(&path, text).and_then(|it| it.license);
        let needs = mix_exs::dependencies(text)
            .fetched
            .into_iter()
            .chain(rebar_config::needs(tree, &folder));
        for need in needs.filter(|it| it.scope != Scope::Dev) {
            let scope = if need.scope == Scope::Optional { Scope::Unknown } else { need.scope };
            names.get(&need.name).iter().for_each(|&to| lock.link(Some(from), to, scope));
        }
    }
}

/// A mix.exs of the project's own, with its entry unless it is the one beside the lockfile.
struct Project {
    at: Option<usize>,
    path: LocationBuf,
    requests: Vec<Request>,
}

/// Mix locks neither an umbrella's applications nor path dependencies, so they are added as entries here.
fn add_projects(source: &LockSource, lock: &mut Lock, path: &Location, text: &str) -> Vec<Project> {
    let (tree, mut projects) = (source.tree, Vec::new());
    let mut seen: HashSet<_> = [source.folder().to_owned()].into_iter().collect();
    let mut pending = vec![(None, path.to_owned(), text, true)];
    let mut add = |lock: &mut Lock, name: &str, folder: LocationBuf, is_member: bool| {
        seen.insert(folder.clone()).then_some(())?;
        let path = folder.child(MIX_EXS);
        let text = tree.text(&path).unwrap_or_default();
        let has_unread_needs = tree.under(&folder).is_empty();
        let source = PackageSource::Folder(Some(folder));
        let at =
            lock.add(LockEntry { source, has_unread_needs, ..LockEntry::new(name, None, 1) })?;
        Some((Some(at), path, text, is_member))
    };
    let apps = mix_exs::folder(source.folder(), text, "apps_path:");
    for folder in apps.iter().flat_map(|apps| tree.folders_in(apps)) {
        let Some(text) = tree.text(&folder.child(MIX_EXS)) else { continue };
        let name = mix_exs::manifest(text).name.unwrap_or_else(|| folder.name().into());
        pending.extend(add(lock, &name, folder.to_owned(), true));
    }
    while let Some((at, path, text, is_member)) = pending.pop() {
        let mut found = mix_exs::dependencies(text);
        found.fetched.extend(
            rebar_config::needs(tree, path.folder()).into_iter().filter(|_| text.is_empty()),
        );
        lock.configured_hosts.extend(found.addresses.iter().flat_map(|it| address::hosts_in(it)));
        // A path under a condition is often a developer's own checkout of a published package.
        found.local.retain(|it| {
            it.condition.is_empty() || !tree.under(&path.folder().join_folder(&it.range)).is_empty()
        });
        // Mix fetches a path dependency's own dependencies only as far as it needs them in production.
        let is_fetched = |it: &Request| is_member || it.scope != Scope::Dev;
        for local in found.local.iter().filter(|it| is_fetched(it)) {
            pending.extend(add(lock, &local.name, path.folder().join_folder(&local.range), false));
        }
        let fetched = found.fetched.into_iter().map(|it| {
            let is_firm = is_member || it.scope != Scope::Optional;
            it.unless_firm(is_firm)
        });
        let local = found.local.into_iter().map(|it| it.unless_firm(false));
        let requests = fetched.chain(local).filter(is_fetched).collect();
        projects.push(Project { at, path, requests });
    }
    projects
}
