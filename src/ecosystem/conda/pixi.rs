//! pixi.lock.

use super::solution::Solution;
use super::{installed, manifest, package};
use crate::ecosystem::prelude::*;
use crate::ecosystem::pypi;

/// The keys under which an environment refers to a package, as a package does to itself from version 6 on.
const KINDS: [&str; 3] = ["conda", "pypi", "conda_source"];

pub fn read(source: &LockSource, lock: &mut Lock) {
    let root = super::first_document(source, lock);
    lock.expect_version(root.get("version"), &[4, 5, 6, 7]);
    if root.get("environments").is_null() {
        lock.fail(1, "it has no environments");
    }
    let (mut by_place, mut needs) = (HashMap::<_, Vec<usize>>::default(), Vec::new());
    for table in root.get("packages").items() {
        let Some((place, entry)) =
            place_of(table).and_then(|it| Some((it, entry(it, table, source.folder())?)))
        else {
            lock.fail(table.line, "an entry names no package");
            continue;
        };
        let Some(at) = lock.add(entry) else { return };
        by_place.entry(place).or_default().push(at);
        needs.push(needs_of(table));
    }
    link_environments(lock, root.get("environments"), &by_place, &needs);
    installed::note_hashes(source, lock);
    link_manifest(source, lock);
}

/// A package's kind, and its address or path.
type Place<'a> = (&'a str, &'a str);

fn place_of(table: &Node) -> Option<Place<'_>> {
    let keyed = KINDS.into_iter().find_map(|kind| Some((kind, table.get(kind).str()?)));
    keyed
        .or_else(|| table.get("kind").str().zip(table.get("url").str().or(table.get("path").str())))
}

fn entry((kind, place): Place, table: &Node, folder: &Location) -> Option<LockEntry> {
    let version = table.get("version").str();
    let mut entry = match kind {
        "pypi" => package::pypi_entry(
            LockEntry::new(table.get("name").str()?, version, table.line),
            place,
            folder,
        ),
        // It is built from source, and written as `NAME[VARIANT] @ PLACE`.
        "conda_source" => {
            let (name, place) = place.split_once(" @ ")?;
            let mut entry = LockEntry::new(name.split('[').next()?, version, table.line);
            match place {
                _ if address::is_git(place) => entry.set_git(place, None),
                _ if place.contains("://") => entry.set_url(place),
                _ => entry.set_path(folder, place),
            }
            entry
        }
        _ => package::conda_entry(place, table, folder, table.line)?,
    };
    // The hash of a folder is one of its manifest.
    if !matches!(entry.source, PackageSource::Folder(_)) {
        entry.hashes = package::hashes_in(table);
    }
    Some(entry)
}

fn needs_of(table: &Node) -> Vec<Request> {
    let conda =
        table.get("depends").strings().filter_map(|it| package::request(it, Scope::Unknown, 1));
    let python =
        table.get("requires_dist").strings().filter_map(|it| pypi::request(it, Scope::Unknown, 1));
    conda.chain(python.filter(|request| !request.condition.contains("extra"))).collect()
}

fn link_environments(
    lock: &mut Lock,
    environments: &Node,
    by_place: &HashMap<Place, Vec<usize>>,
    needs: &[Vec<Request>],
) {
    let mut platforms_of = vec![HashSet::default(); lock.entries.len()];
    let mut platforms = HashSet::default();
    for environment in environments.fields() {
        let scope = pypi::group_scope(&environment.key);
        lock.configure_hosts(environment.value.get("channels"));
        lock.configure_hosts(environment.value.get("indexes"));
        for platform in environment.value.get("packages").fields() {
            platforms.insert(&platform.key);
            let mut members = Vec::new();
            for item in platform.value.items() {
                match place_of(item).and_then(|place| by_place.get(&place)) {
                    Some(found) if lock.budget.take_links(found.len()) => members.extend(found),
                    Some(_) => return,
                    None => lock.report_cut(
                        item.line,
                        "an environment has a package that it does not describe",
                    ),
                }
            }
            let solution = Solution::of(lock, members.iter().copied());
            for at in members {
                lock.entries[at].scope = scope.min(lock.entries[at].scope);
                platforms_of[at].insert(&platform.key);
                solution.link(lock, at, &needs[at]);
            }
        }
    }
    for (entry, own) in lock.entries.iter_mut().zip(platforms_of) {
        entry.is_conditional = !own.is_empty() && own.len() < platforms.len();
        let is_wheel_for_one = entry.ecosystem.is_some() && own.len() == 1 && platforms.len() > 1;
        if is_wheel_for_one {
            entry.platform = own.into_iter().next().cloned();
        }
    }
}

fn link_manifest(source: &LockSource, lock: &mut Lock) {
    let Some((path, text)) = source.beside("pixi.toml").or_else(|| source.beside("pyproject.toml"))
    else {
        return;
    };
    let root = syntax::readable(syntax::toml(&text));
    let is_python = path.name() == "pyproject.toml";
    let tables = if is_python { root.get("tool").get("pixi") } else { &root };
    let mut wanted = manifest::pixi(tables);
    if is_python {
        wanted.pypi.extend(manifest::python_project(&root));
    }
    for table in [tables].into_iter().chain(tables.get("feature").children()) {
        ["dependencies", "pypi-dependencies", "pypi-options"]
            .iter()
            .for_each(|key| lock.configure_hosts(table.get(key)));
    }
    Solution::of(lock, 0..lock.entries.len()).link_manifest(lock, &path, &wanted);
}
