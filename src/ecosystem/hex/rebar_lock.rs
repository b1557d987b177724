//! rebar.lock. It holds only the default profile's dependencies, so they all ship.

use super::erlang::{self, ERLANG, scalar};
use super::installed::REBAR_LIBRARIES;
use super::{REBAR_CONFIG, mix_lock, rebar_config, tarball};
use crate::ecosystem::prelude::*;
use crate::syntax::code::Piece;

pub fn read(source: &LockSource, lock: &mut Lock) {
    let code = ERLANG.read(source.text);
    code.fault.iter().for_each(|(line, cause)| lock.fail(*line, cause));
    let terms: Vec<_> = code.pieces.iter().filter(|piece| piece.text != ".").collect();
    // The oldest format is the list alone, with no version and no checksums.
    let Some(first) = terms.first() else { return lock.fail(1, "it has no list of dependencies") };
    lock.records_hashes = first.text == "{";
    let list = if lock.records_hashes { first.inner.get(2) } else { Some(*first) };
    let Some(list) = list.filter(|list| list.text == "[") else {
        return lock.fail(1, "it has no list of dependencies");
    };
    if lock.records_hashes && !first.inner[0].text.starts_with("\"1.") {
        lock.fail(first.line, "its format version is not one that licit knows");
    }
    if terms.len() != 1 + usize::from(lock.records_hashes) {
        lock.fail(first.line, "it is not one list of dependencies and one of checksums");
    }
    let checksums = |key| -> HashMap<_, _> {
        let listed = terms.get(1).map_or(&[][..], |it| erlang::list(&it.inner, key));
        erlang::pairs(listed).filter_map(|(app, hex)| Some((app, hex.string()?))).collect()
    };
    let (inner, outer) = (checksums("pkg_hash"), checksums("pkg_hash_ext"));
    for term in list.inner.iter().filter(|piece| piece.text != ",") {
        let Some((app, mut entry, is_direct)) = entry(term) else {
            lock.fail(term.line, "an entry is not a name, a source and a level");
            continue;
        };
        entry.hashes = tarball::checksums(outer.get(app).copied(), inner.get(app).copied());
        entry.aliases.push(app.into());
        entry.install_folder =
            source.folder().child(REBAR_LIBRARIES).inside(app).map(|it| it.as_folder());
        let entry = LockEntry { scope: Scope::Runtime, has_unread_needs: true, ..entry };
        let Some(at) = lock.add(entry) else { return };
        if is_direct {
            lock.link(None, at, Scope::Runtime);
        }
    }
    let names = Names::with_aliases(lock);
    mix_lock::link_checkouts(source.tree, lock, &names);
    compare_with_configs(source, lock, &names);
}

fn entry<'a>(term: &Piece<'a>) -> Option<(&'a str, LockEntry, bool)> {
    let [app, origin, level] = erlang::elements(term)[..] else { return None };
    let (app, origin) = (scalar(app)?, erlang::elements(origin));
    let text = |at: usize| origin.get(at).and_then(|it| it.string());
    let revision = origin.get(2).and_then(|it| it.inner.get(2).unwrap_or(it).string());
    let mut entry = LockEntry::new(app, revision, term.line);
    match scalar(origin.first()?)? {
        "pkg" => entry = LockEntry::new(text(1)?, Some(text(2)?), term.line),
        "git" | "git_subdir" | "hg" => entry.set_git(text(1)?, revision),
        // A plugin may add a kind of source, and its first field is then the best guess at an address.
        _ => entry.set_url(text(1).unwrap_or_default()),
    }
    Some((app, entry, level.text == "0"))
}

/// The project's rebar.config, and those of its applications.
fn compare_with_configs(source: &LockSource, lock: &mut Lock, names: &Names) {
    let (tree, project) = (source.tree, source.folder());
    let folders = |holder| tree.folders_in(&project.child(holder));
    let apps: Vec<_> = folders("apps/").chain(folders("lib/")).collect();
    let local = apps.iter().copied().chain(folders("_checkouts/"));
    let local: HashSet<_> = local.map(Location::name).collect();
    let inner = apps.iter().map(|app| app.child(REBAR_CONFIG));
    let inner = inner.filter_map(|path| Some((path.clone(), tree.text(&path)?.into())));
    for (path, text) in source.beside(REBAR_CONFIG).into_iter().chain(inner) {
        lock.configured_hosts.extend(address::hosts_in(&text));
        // A script may change the list before rebar3 reads it.
        let has_script = tree.has(&path.folder().child("rebar.config.script"));
        let requests = rebar_config::requests(&text).unwrap_or_default();
        let (own, of_profiles): (Vec<_>, Vec<_>) =
            requests.into_iter().partition(|it| it.condition.is_empty());
        lock.link_requests(&path, &own, names, |it| has_script || local.contains(&*it.name));
        let is_unread = |it: &&Request| {
            let copy = project.child("_build/prod/lib").child(&it.name).as_folder();
            it.scope == Scope::Runtime
                && names.get(&it.name).is_empty()
                && tree.under(&copy).is_empty()
        };
        if let Some(first) = of_profiles.iter().find(is_unread) {
            let message = format!(
                "{path} asks for {} in the profile {}, which rebar3 does not lock, so it was not audited",
                first.name, first.condition
            );
            let problem = Problem::at(Rule::NotCovered, &path, first.line, message)
                .with_remedy("Move it to the default `deps`, or run `rebar3 as prod get-deps`.");
            lock.problems
                .push(problem.on(of_profiles.iter().filter(is_unread).map(|it| it.ground(&path))));
        }
    }
}
