//! pdm.lock.

use super::project::{self, group_scope};
use super::release::{add_file, canonical_name};
use super::requirement::{request, tests_system};
use crate::ecosystem::prelude::*;

pub fn read(source: &LockSource, lock: &mut Lock) {
    let root = lock.recover(syntax::toml(source.text));
    let metadata = root.get("metadata");
    lock.expect_version(metadata.get("lock_version"), &[2, 3, 4]);
    let manifest = project::manifest(source);
    let group_scopes = manifest.as_ref().map(|(_, it)| group_scopes(it)).unwrap_or_default();
    // A release has a further table for each set of extras, which only adds edges.
    let (plain, with_extras): (Vec<_>, Vec<_>) =
        root.get("package").items().iter().partition(|table| table.get("extras").is_null());
    let (mut positions, mut needs) = (HashMap::default(), Vec::new());
    for table in plain.into_iter().chain(with_extras) {
        let Some(mut entry) = lock.named_entry(table) else { continue };
        let scopes = table.get("groups").strings().map(|group| {
            group_scopes.get(&canonical_name(group)).copied().unwrap_or(group_scope(group))
        });
        entry.scope = scopes.min().unwrap_or(Scope::Unknown);
        let edge_scope =
            if entry.scope == Scope::Unknown { Scope::Runtime } else { Scope::Unknown };
        let release = lock.release(&entry);
        let from = match positions.get(&release).filter(|_| !table.get("extras").is_null()) {
            Some(&at) => at,
            None => {
                describe(&mut entry, source.folder(), table, metadata.get("files"));
                let Some(at) = lock.add(entry) else { return };
                positions.insert(release, at);
                at
            }
        };
        let own_name = canonical_name(&lock.entries[from].name);
        let asked = table.get("dependencies").strings().filter_map(|it| request(it, edge_scope, 1));
        needs.extend(asked.filter(|it| canonical_name(&it.name) != own_name).map(|it| (from, it)));
    }
    let settings = manifest.as_ref().map(|(_, it)| it.get("tool").get("pdm"));
    let excluded =
        settings.into_iter().flat_map(|it| it.get("resolution").get("excludes").strings());
    let excluded: HashSet<_> = excluded.map(canonical_name).collect();
    let firm = needs.iter().filter(|(_, it)| it.condition.is_empty());
    let firm: HashSet<_> = firm.map(|(from, it)| (*from, it.name.as_str())).collect();
    let names = lock.link_by_name(
        needs.iter().map(|(from, it)| (*from, it.name.as_str(), it.scope)),
        |from, name| !firm.contains(&(from, name)) || excluded.contains(&canonical_name(name)),
    );
    if let Some(((path, manifest), settings)) = manifest.as_ref().zip(settings) {
        let sources = settings.get("source");
        lock.configure_hosts(sources);
        lock.configure_hosts(settings.get("dev-dependencies"));
        let urls: Vec<_> = sources.items().iter().filter_map(|it| it.get("url").str()).collect();
        lock.set_registries(
            |entry| if entry.addresses.is_empty() { urls.clone() } else { Vec::new() },
        );
        project::link_manifest(lock, path, manifest, &names, |_| false);
    }
}

/// The groups whose table in the manifest says more than their name does.
fn group_scopes(manifest: &Node) -> HashMap<String, Scope> {
    let tables = [
        (manifest.get("tool").get("pdm").get("dev-dependencies"), Scope::Dev),
        (manifest.get("project").get("optional-dependencies"), Scope::Optional),
    ];
    let scoped = |(table, scope)| keys(table).map(move |group| (canonical_name(group), scope));
    tables.into_iter().flat_map(scoped).collect()
}

/// Early versions list the files of all releases in one table, `old_files`.
fn describe(entry: &mut LockEntry, folder: &Location, table: &Node, old_files: &Node) {
    let text = |key| table.get(key).str();
    let repository = ["git", "hg", "svn", "bzr"].into_iter().find_map(text);
    match (repository, text("path"), text("url")) {
        (Some(url), ..) => entry.set_git(url, text("revision").or(text("ref"))),
        (_, Some(path), _) => entry.set_path(folder, path),
        (.., Some(url)) => match url.strip_prefix("file:///${PROJECT_ROOT}") {
            Some(path) => entry.set_path(folder, path.trim_start_matches('/')),
            None => entry.set_url(url),
        },
        _ => {}
    }
    let old_files = old_files.get(&entry.label(" ")).items();
    table.get("files").items().iter().chain(old_files).for_each(|file| add_file(entry, file));
    entry.is_conditional = tests_system(text("marker"));
}
