//! uv.lock.

use super::marker::is_off_target;
use super::project::{self, group_scope};
use super::release::{add_file, canonical_name};
use super::requirement::tests_system;
use crate::ecosystem::prelude::*;

pub fn read(source: &LockSource, lock: &mut Lock) {
    let root = lock.recover(syntax::toml(source.text));
    lock.expect_version(root.get("version"), &[1]);
    let mut tables = Vec::new();
    for table in root.get("package").items() {
        let Some(mut entry) = lock.named_entry(table) else { continue };
        describe(&mut entry, source.folder(), table);
        let forks = table.get("resolution-markers").items();
        entry.is_off_target =
            !forks.is_empty() && forks.iter().all(|it| is_off_target(it.str(), source.narrowing));
        let Some(_) = lock.add(entry) else { return };
        tables.push(table);
    }
    let graph = Graph { names: Names::of(lock), tables, narrowing: source.narrowing };
    for (from, table) in graph.tables.iter().enumerate() {
        let entry = &mut lock.entries[from];
        let is_member = matches!(entry.source, PackageSource::Folder(_));
        // Another package's extras count only through those who ask for them.
        let extra_scope = if is_member { Scope::Optional } else { Scope::Unknown };
        let groups = table.get("dev-dependencies").fields().iter();
        let lists = std::iter::once((table.get("dependencies"), Scope::Runtime))
            .chain(table.get("optional-dependencies").children().map(|list| (list, extra_scope)))
            .chain(groups.map(|group| (&group.value, group_scope(&group.key))));
        let mut lacking = None;
        for (list, scope) in lists {
            for dependency in list.items() {
                if graph.targets(dependency).next().is_none() {
                    lacking = dependency.get("name").str();
                }
                let is_unasked = scope == Scope::Unknown && source.narrowing.is_active();
                if is_unasked || is_off_target(dependency.get("marker").str(), source.narrowing) {
                    entry.idle_needs.extend(graph.targets(dependency));
                    continue;
                }
                entry.needs.extend(graph.targets(dependency).map(|to| Edge { to, scope }));
                if tests_system(dependency.get("marker").str()) {
                    entry.conditional_needs.extend(graph.targets(dependency));
                }
                let activated = graph.activated(dependency);
                if !lock.budget.take_links(graph.targets(dependency).count() + activated.len()) {
                    return;
                }
                // Another member may ask for other extras, so a narrowed graph has only those that are asked for.
                let edges = if source.narrowing.is_active() {
                    &mut entry.needs
                } else {
                    &mut entry.activates
                };
                edges.extend(activated.into_iter().map(|to| Edge { to, scope }));
            }
        }
        lacking.into_iter().for_each(|name| lock.report_incomplete(Some(from), name));
    }
    // uv notes each request that it was given, also one that it left out.
    let metadata = graph.tables.iter().map(|table| table.get("metadata"));
    let lists =
        metadata.flat_map(|it| it.get("requires-dev").children().chain([it.get("requires-dist")]));
    let seen: HashSet<_> =
        lists.flat_map(Node::items).filter_map(|it| it.get("name").str()).collect();
    let was_seen = |name: &str| seen.contains(canonical_name(name).as_str());
    if let Some((path, manifest)) =
        project::manifest(source).filter(|_| !lock.path.ends_with(".py.lock"))
    {
        project::link_manifest(lock, &path, &manifest, &graph.names, was_seen);
    }
    let members = lock.entries.iter().filter_map(|entry| match &entry.source {
        PackageSource::Folder(Some(folder)) if **folder != *source.folder() => {
            Some(folder.child("pyproject.toml"))
        }
        _ => None,
    });
    let is_listed: HashSet<&str> = root.get("manifest").get("members").strings().collect();
    for path in members.collect::<Vec<_>>() {
        let manifest = syntax::readable(syntax::toml(source.tree.text(&path).unwrap_or_default()));
        let name = manifest.get("project").get("name").str().unwrap_or_default();
        if is_listed.contains(canonical_name(name).as_str()) {
            project::link_manifest(lock, &path, &manifest, &graph.names, was_seen);
        } else {
            lock.companions.push(path);
        }
    }
    add_members(source, lock, &is_listed);
}

/// A lockfile lists its members only if there are several.
fn add_members(source: &LockSource, lock: &mut Lock, is_listed: &HashSet<&str>) {
    let mut asked: HashMap<&String, Scope> = HashMap::default();
    for entry in &lock.entries {
        let PackageSource::Folder(Some(folder)) = &entry.source else { continue };
        let is_top = **folder == *source.folder();
        if is_top || is_listed.contains(entry.name.as_str()) {
            let text = source.tree.text(&folder.child("pyproject.toml")).unwrap_or_default();
            let manifest = syntax::readable(syntax::toml(text));
            let project = manifest.get("project");
            // Python has no usual way to say that a package is not published.
            let is_library =
                !is_top && project.get("scripts").is_null() && project.get("gui-scripts").is_null();
            let mut member =
                Member::new(Some(&entry.name), folder).internal_if(is_library, source.tree);
            member.names.extend(project.get("name").str().map(String::from));
            lock.members.push(member);
            let idle = entry.idle_needs.iter().map(|&to| Edge { to, scope: Scope::Runtime });
            for Edge { to, scope } in entry.needs.iter().copied().chain(idle) {
                let widest = asked.entry(&lock.entries[to].name).or_insert(scope);
                *widest = scope.min(*widest);
            }
        }
    }
    // The lock has the markers and versions of the members' requests, which their manifests lack.
    // A request that has moved out of a group since then ships all the same.
    lock.roots.retain(|edge| {
        asked
            .get(&lock.entries[edge.to].name)
            .is_none_or(|&locked| (edge.scope, locked) == (Scope::Runtime, Scope::Dev))
    });
}

struct Graph<'a> {
    names: Names,
    tables: Vec<&'a Node>,
    narrowing: &'a Narrowing,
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
                    let list = list
                        .iter()
                        .filter(|it| !is_off_target(it.get("marker").str(), self.narrowing));
                    activated.extend(list.clone().flat_map(|inner| self.targets(inner)));
                    pending.extend(list);
                }
            }
        }
        activated
    }
}

fn describe(entry: &mut LockEntry, folder: &Location, table: &Node) {
    for file in table.get("sdist").one_or_many().iter().chain(table.get("wheels").items()) {
        add_file(entry, file);
    }
    let Some(source) = table.get("source").fields().first() else { return };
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
