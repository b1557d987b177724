//! The edges between modules, which go.mod does not record, and the modules that only tools need.

use std::sync::LazyLock;

use regex::Regex;

use super::cache::Cache;
use super::directives::parse;
use crate::ecosystem::prelude::*;
use crate::store::Fetched;

/// An `import` with one path, or with several in brackets.
static IMPORTS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^import\s*(?:\((?s:.*?)^\)|.*)"#).expect("the pattern is valid")
});

/// `paths` has the path by which each entry is imported.
pub fn link(source: &LockSource, lock: &mut Lock, paths: &[&str], tools: &[&str]) {
    let by_path: HashMap<&str, usize> = paths.iter().copied().zip(0..).collect();
    let provider = |package: &str| {
        let ends = package.rmatch_indices('/').map(|(end, _)| &package[..end]);
        std::iter::once(package).chain(ends).find_map(|path| by_path.get(path)).copied()
    };
    let cache = source.machine.once(Cache::locate);
    for (from, module) in paths.iter().enumerate() {
        let entry = &lock.entries[from];
        let manifest = match &entry.source {
            PackageSource::Folder(Some(folder)) => {
                source.tree.text(&folder.child("go.mod")).map(String::from)
            }
            _ => cache.manifest(entry).or_else(|| fetched_manifest(source.machine, lock, entry)),
        };
        let required = manifest.as_deref().map(|text| {
            let required = parse(text).required.into_iter();
            required.filter_map(|((path, _), ..)| by_path.get(path).copied()).collect()
        });
        // Vendoring keeps only the packages that are built, so their imports say more than go.mod does.
        let is_own = |file: &File| {
            file.path
                .below(entry.install_folder.as_deref()?)
                .map(|it| provider(&format!("{module}/{it}")) == Some(from))
        };
        let vendored = entry.install_folder.iter().flat_map(|folder| source.tree.under(folder));
        let vendored: Vec<_> = vendored
            .filter(|file| file.path.extension() == "go" && is_own(file) == Some(true))
            .collect();
        let needs = imported(source.tree, &vendored, provider).or(required);
        lock.entries[from].has_unread_needs = needs.is_none();
        let mut needs: Vec<usize> = needs.unwrap_or_default();
        needs.sort_unstable();
        needs.dedup();
        needs
            .into_iter()
            .filter(|&to| to != from)
            .for_each(|to| lock.link(Some(from), to, Scope::Runtime));
    }
    lock.records_edges = lock.entries.iter().any(|entry| !entry.has_unread_needs);
    scope_tools(lock, tools.iter().filter_map(|package| provider(package)).collect());
}

fn fetched_manifest(machine: &Machine, lock: &Lock, entry: &LockEntry) -> Option<String> {
    let (zip, wanted) = (
        machine.once(Fetched::locate).by_name(&lock.cache_name(entry))?,
        entry.label("@") + "/go.mod",
    );
    // A module from before go.mod needs nothing that Go knows of.
    Some(Store::disk().first_member(&zip, |it| it.as_str() == wanted).ok()?.unwrap_or_default())
}

/// The modules that some files import from. `None` if there is no file, or one cannot be read.
fn imported(
    tree: Tree,
    files: &[&File],
    provider: impl Fn(&str) -> Option<usize>,
) -> Option<Vec<usize>> {
    let mut modules = files.first().map(|_| Vec::new())?;
    for file in files {
        let text = tree.read(&file.path).ok()?;
        let head = &text[..text.find("\nfunc ").unwrap_or(text.len())];
        let paths =
            IMPORTS.find_iter(head).flat_map(|it| it.as_str().split('"').skip(1).step_by(2));
        modules.extend(paths.filter_map(&provider));
    }
    Some(modules)
}

/// A tool's module is marked as indirect unless the project's own code imports it too.
fn scope_tools(lock: &mut Lock, tools: Vec<usize>) {
    let reach = |lock: &Lock, mut pending: Vec<usize>| {
        let mut reached = HashSet::default();
        while let Some(at) = pending.pop() {
            if reached.insert(at) {
                pending.extend(lock.entries[at].needs.iter().map(|edge| edge.to));
            }
        }
        reached
    };
    let of_tools = reach(lock, tools.clone());
    let others = (0..lock.entries.len()).filter(|at| !of_tools.contains(at));
    let shipped = reach(lock, lock.roots.iter().map(|edge| edge.to).chain(others).collect());
    // A module whose needs are not known may share any of a tool's.
    let is_known = shipped.iter().all(|&at| !lock.entries[at].has_unread_needs);
    for &at in of_tools.difference(&shipped).filter(|at| is_known || tools.contains(at)) {
        lock.entries[at].scope = Scope::Dev;
    }
    lock.roots.extend(tools.into_iter().map(|to| Edge { to, scope: Scope::Dev }));
}
