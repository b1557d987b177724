//! conan.lock: the graph of Conan 1, and the lists of Conan 2.

use super::reference::Reference;
use super::{GRAPH, recipe};
use crate::ecosystem::prelude::*;

const LISTS: [(&str, Scope); 4] = [
    ("requires", Scope::Runtime),
    ("build_requires", Scope::Build),
    ("python_requires", Scope::Build),
    ("config_requires", Scope::Build),
];

pub fn read(source: &LockSource, lock: &mut Lock) {
    let root = lock.recover(syntax::json(source.text));
    // A revision pins a recipe, and is no hash of an archive.
    lock.records_hashes = false;
    let graph = root.get("graph_lock");
    if graph.is_null() {
        if root.get("version").str() != Some("0.5") {
            lock.fail(root.get("version").line, "its format version is not one that licit knows");
        }
        read_lists(&root, lock);
    } else {
        lock.format = &GRAPH;
        read_graph(graph.get("nodes"), lock);
    }
    let recipe = source.beside(recipe::RECIPE).map(|(path, text)| (path, recipe::requests(&text)));
    let list =
        || source.beside(recipe::LIST).map(|(path, text)| (path, recipe::listed_requests(&text)));
    if let Some((path, requests)) = recipe.or_else(list) {
        link_manifest(lock, &path, &requests);
    }
}

fn entry(lock: &mut Lock, written: &Node) -> Option<LockEntry> {
    let entry = written.str().and_then(Reference::parse).map(|it| it.entry(written.line));
    entry.or_else(|| {
        lock.fail(written.line, "an entry is no reference to a recipe");
        None
    })
}

fn read_lists(root: &Node, lock: &mut Lock) {
    lock.records_edges = false;
    for (list, scope) in LISTS {
        for item in root.get(list).items() {
            // With locked binaries, an item is a pair that starts with the reference.
            let Some(entry) = entry(lock, item.items().first().unwrap_or(item)) else { continue };
            if lock.add(LockEntry { scope, ..entry }).is_none() {
                return;
            }
        }
    }
}

fn read_graph(nodes: &Node, lock: &mut Lock) {
    if nodes.fields().is_empty() {
        lock.fail(1, "its graph has no nodes");
    }
    // The project is no entry, so its node has no position.
    let mut positions = HashMap::default();
    for node in nodes.fields() {
        let is_project =
            !node.value.get("path").is_null() || node.key == "0" && node.value.get("ref").is_null();
        let written =
            [node.value.get("ref"), node.value.get("pref")].into_iter().find(|it| !it.is_null());
        let entry = written.filter(|_| !is_project).and_then(|it| entry(lock, it));
        let scope = if node.key == "0" { Scope::Runtime } else { Scope::Unknown };
        positions.insert(
            node.key.as_str(),
            entry.and_then(|entry| lock.add(LockEntry { scope, ..entry })),
        );
    }
    let mut helpers = HashMap::default();
    for node in nodes.fields() {
        let from = positions[node.key.as_str()];
        for (key, scope) in [("requires", Scope::Runtime), ("build_requires", Scope::Build)] {
            for id in node.value.get(key).children().filter_map(Node::str) {
                match positions.get(id) {
                    Some(&Some(to)) => lock.link(from, to, scope),
                    Some(None) => {}
                    None => lock.report_incomplete(from, &format!("node {id}")),
                }
            }
        }
        for written in node.value.get("python_requires").items() {
            let add = || entry(lock, written).and_then(|entry| lock.add(entry));
            if let Some(to) = *helpers.entry(written.str()).or_insert_with(add) {
                lock.link(from, to, Scope::Build);
            }
        }
    }
}

fn link_manifest(lock: &mut Lock, path: &Location, requests: &[Request]) {
    lock.companions.push(path.to_owned());
    let names = Names::of(lock);
    let shipped = requests.iter().filter(|request| request.scope == Scope::Runtime);
    let shipped: HashSet<_> = shipped.map(|request| &request.name).collect();
    for request in requests.iter().filter(|request| !request.name.is_empty()) {
        let found = names.get(&request.name);
        let is_pinned = !request.range.contains(['[', '{', '<', '(']);
        let fits = |&at: &usize| {
            let LockEntry { version, scope, .. } = &lock.entries[at];
            (!is_pinned || version.as_ref() == Some(&request.range))
                && (request.scope, *scope) != (Scope::Runtime, Scope::Build)
        };
        if request.condition.is_empty() && !found.iter().any(fits) {
            lock.report_stale(path, request);
        }
        for &to in found.iter().filter(|_| !lock.is(&GRAPH)).collect::<Vec<_>>() {
            // The list of what ships holds what only tests need too.
            let stated = &mut lock.entries[to].scope;
            if request.scope == Scope::Dev
                && *stated == Scope::Runtime
                && !shipped.contains(&request.name)
            {
                *stated = Scope::Dev;
            }
            let scope = request.scope.max(*stated);
            lock.link(None, to, scope);
        }
    }
}

/// The lists have no edges, so they come from the recipes in the cache.
pub fn link_recipes(lock: &mut Lock, recipes: &[Option<&str>], _: Surroundings) {
    for (from, text) in recipes.iter().enumerate() {
        text.iter().for_each(|text| link_recipe(lock, from, text));
    }
}

fn link_recipe(lock: &mut Lock, from: usize, text: &str) {
    if lock.is(&GRAPH) {
        return;
    }
    lock.records_edges = true;
    let requests = recipe::requests(text);
    let asked = |name: &str, is_tool| {
        requests.iter().any(|it| {
            it.name == name && it.scope != Scope::Dev && (it.scope == Scope::Build) == is_tool
        })
    };
    let is_tool = |at: usize| lock.entries[at].scope == Scope::Build;
    let needed = (0..lock.entries.len()).filter_map(|to| {
        let name = &lock.entries[to].name;
        match () {
            _ if is_tool(to) && asked(name, true) => Some((to, Scope::Build)),
            _ if is_tool(to) == is_tool(from) && asked(name, false) => Some((to, Scope::Runtime)),
            _ => None,
        }
    });
    for (to, scope) in needed.collect::<Vec<_>>() {
        lock.link(Some(from), to, scope);
        // What ships may have no chain from the manifest, if a recipe on the way is not at hand.
        let through = scope.max(lock.entries[from].scope);
        lock.entries[to].scope = through.min(lock.entries[to].scope);
    }
}
