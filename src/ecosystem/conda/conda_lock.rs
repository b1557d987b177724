//! conda-lock.yml.

use std::collections::BTreeMap;

use super::manifest::{self, Wanted};
use super::solution::Solution;
use super::{installed, package};
use crate::ecosystem::prelude::*;
use crate::ecosystem::pypi;

pub fn read(source: &LockSource, lock: &mut Lock) {
    let root = super::first_document(source, lock);
    lock.expect_version(root.get("version"), &[1]);
    if !root.get("package").is_list() {
        lock.fail(1, "it has no list of packages");
    }
    let metadata = root.get("metadata");
    lock.configure_hosts(metadata.get("channels"));
    let has_several_platforms = metadata.get("platforms").items().len() > 1;
    let mut platforms: BTreeMap<&str, Vec<(usize, &Node)>> = BTreeMap::new();
    for table in root.get("package").items() {
        let Some(named) = lock.named_entry(table) else { continue };
        let (url, folder) = (table.get("url").str().unwrap_or_default(), source.folder());
        let entry = match table.get("manager").str() {
            Some("pip") => Some(package::pypi_entry(named, url, folder)),
            _ => package::conda_entry(url, table, folder, named.line),
        };
        let Some(mut entry) = entry else { continue };
        match &mut entry.source {
            // The commit of a repository stands in the place of its hash.
            PackageSource::Git { commit } => {
                let stated =
                    table.get("hash").get("sha256").str().filter(|it| address::is_commit(it));
                *commit = commit.take().or(stated.map(String::from));
            }
            _ => entry.hashes = package::hashes_in(table.get("hash")),
        }
        let platform = table.get("platform").str().unwrap_or_default();
        entry.is_conditional = has_several_platforms && entry.platform.is_some();
        entry.platform = (!platform.is_empty()).then(|| platform.into());
        entry.scope = match table.get("category").str().map(|it| (it, pypi::group_scope(it))) {
            None | Some(("main", _)) => Scope::Runtime,
            Some((_, scope)) => scope.max(Scope::Optional),
        };
        let Some(at) = lock.add(entry) else { return };
        platforms.entry(platform).or_default().push((at, table.get("dependencies")));
    }
    for members in platforms.values() {
        let solution = Solution::of(lock, members.iter().map(|(at, _)| *at));
        for &(at, needs) in members {
            let needs: Vec<_> =
                keys(needs).filter_map(|it| package::request(it, Scope::Unknown, 1)).collect();
            solution.link(lock, at, &needs);
        }
    }
    installed::note_hashes(source, lock);
    let everything = Solution::of(lock, 0..lock.entries.len());
    let mut seen = HashSet::default();
    let sources = metadata.get("sources").strings().map(|name| source.folder().join(name));
    for path in sources.filter(|path| seen.insert(path.clone())) {
        if let Some(wanted) =
            source.tree.read(&path).ok().and_then(|text| wanted_in(&path, &text, lock))
        {
            everything.link_manifest(lock, &path, &wanted);
        }
    }
}

fn wanted_in(path: &Location, text: &str, lock: &mut Lock) -> Option<Wanted> {
    if path.extension() == "toml" {
        let pypi = manifest::python_project(&syntax::readable(syntax::toml(text)));
        return Some(Wanted { pypi, ..Wanted::default() });
    }
    let root = syntax::readable_yaml(text).into_iter().next()?;
    ["channels", "dependencies", "pip-repositories"]
        .iter()
        .for_each(|key| lock.configure_hosts(root.get(key)));
    Some(manifest::environment(&root, text))
}
