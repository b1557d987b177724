//! uv.lock.

use foldhash::HashSet;

use super::{Edge, Entry, Lock, Names, Origin, Source, python};
use crate::inventory::Scope;
use crate::inventory::address::Purpose;
use crate::syntax::{self, Node};

pub fn read(source: &Source, lock: &mut Lock) {
    let root = lock.recover(syntax::toml(source.text));
    lock.expect_version(root.get("version"), &[1]);
    let mut tables = Vec::new();
    for table in root.get("package").items() {
        let Some(mut entry) = lock.named_entry(table) else { continue };
        describe(&mut entry, source.folder(), table);
        let Some(_) = lock.add(entry) else { return };
        tables.push(table);
    }
    let graph = Graph { names: Names::of(lock), tables };
    for (from, table) in graph.tables.iter().enumerate() {
        let entry = &mut lock.entries[from];
        let is_member = matches!(entry.origin, Origin::Folder(_));
        // Another package's extras count only through those who ask for them.
        let extra_scope = if is_member { Scope::Optional } else { Scope::Unknown };
        let lists = |key| table.get(key).entries().iter().map(|list| &list.value);
        let lists = std::iter::once((table.get("dependencies"), Scope::Runtime))
            .chain(lists("optional-dependencies").map(|list| (list, extra_scope)))
            .chain(lists("dev-dependencies").map(|list| (list, Scope::Dev)));
        for (list, scope) in lists {
            for dependency in list.items() {
                entry.needs.extend(graph.targets(dependency).map(|to| Edge { to, scope }));
                if python::tests_system(dependency.get("marker").str()) {
                    entry.conditional_needs.extend(graph.targets(dependency));
                }
                let activated = graph.activated(dependency);
                if !lock.room.take_links(graph.targets(dependency).count() + activated.len()) {
                    return;
                }
                entry.activates.extend(activated.into_iter().map(|to| Edge { to, scope }));
            }
        }
    }
    if let Some((path, manifest)) = python::manifest(source) {
        python::link_manifest(lock, &path, &manifest, &graph.names);
    }
    let members = lock.entries.iter().filter_map(|entry| match &entry.origin {
        Origin::Folder(Some(folder)) if folder != source.folder() => {
            Some(format!("{folder}pyproject.toml"))
        }
        _ => None,
    });
    let is_listed: HashSet<&str> = root.get("manifest").get("members").strings().collect();
    for path in members.collect::<Vec<_>>() {
        let manifest = syntax::readable(syntax::toml(&source.tree.text(&path).unwrap_or_default()));
        let name = manifest.get("project").get("name").str().unwrap_or_default();
        if is_listed.contains(lock.ecosystem().canonical_name(name).as_str()) {
            python::link_manifest(lock, &path, &manifest, &graph.names);
        } else {
            lock.companions.push(path);
        }
    }
}

struct Graph<'a> {
    names: Names,
    tables: Vec<&'a Node>,
}

impl Graph<'_> {
    fn targets(&self, dependency: &Node) -> impl Iterator<Item = usize> {
        let version = dependency.get("version").str();
        let named = self.names.get(dependency.get("name").str().unwrap_or_default());
        named
            .iter()
            .copied()
            .filter(move |&to| version.is_none() || self.tables[to].get("version").str() == version)
    }

    /// The packages that the extras of a dependency bring in, and those that theirs do.
    fn activated(&self, dependency: &Node) -> Vec<usize> {
        let mut activated = Vec::new();
        let mut seen = HashSet::default();
        let mut pending = vec![dependency];
        while let Some(dependency) = pending.pop() {
            for extra in dependency.get("extra").strings() {
                for owner in self.targets(dependency).filter(|&owner| seen.insert((owner, extra))) {
                    let list = self.tables[owner].get("optional-dependencies").get(extra).items();
                    activated.extend(list.iter().flat_map(|inner| self.targets(inner)));
                    pending.extend(list);
                }
            }
        }
        activated
    }
}

fn describe(entry: &mut Entry, folder: &str, table: &Node) {
    for file in table.get("sdist").one_or_many().iter().chain(table.get("wheels").items()) {
        python::add_file(entry, file);
    }
    let Some(source) = table.get("source").entries().first() else { return };
    let place = source.value.str().unwrap_or_default();
    match source.key.as_str() {
        "registry" if place.contains("://") => {
            entry.add_address(place, Purpose::Index);
            entry.addresses.rotate_right(1);
        }
        // A folder of wheels, for which uv records no hashes.
        "registry" => entry.hash_optional = true,
        "git" => entry.set_git(place, place.rsplit('#').next()),
        "url" => {
            entry.addresses.clear();
            entry.set_url(place);
        }
        _ => entry.set_path(folder, place),
    }
}
