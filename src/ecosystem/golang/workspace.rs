//! go.work, whose modules are built together: from their folders, with the same versions and replacements.

use std::sync::Arc;

use super::directives::{Module, parse};
use super::lock::parse_sums;
use crate::ecosystem::prelude::*;
use crate::store::Memo;

pub const FILE: &str = "go.work";
pub const SUMS: &str = "go.work.sum";

type Owned = (String, Option<String>);

/// A hash, with its file and line.
type Sum = (String, LocationBuf, u32);

#[derive(Default)]
pub struct Workspace {
    path: LocationBuf,
    /// The folder of each module, by its path.
    modules: HashMap<String, LocationBuf>,
    /// The highest version that any of the modules requires.
    versions: HashMap<String, String>,
    /// Each with the folder of the file that states it. Those of go.work come first.
    replaced: [HashMap<Owned, (LocationBuf, Owned)>; 2],
    /// By module and version.
    sums: HashMap<(String, String), Vec<Sum>>,
    problems: Vec<Problem>,
    /// The one module under whose name the problems are reported.
    first: LocationBuf,
    folders: HashSet<LocationBuf>,
}

#[derive(Default)]
struct Workspaces(Memo<LocationBuf, Arc<Workspace>>);

impl Workspace {
    /// The workspace that uses a module. One that does not parse may have been meant to.
    pub fn around(source: &LockSource) -> Option<Arc<Self>> {
        let (path, text) = source.nearest(FILE)?;
        let read = || Arc::new(Self::read(&path, &text, source.tree));
        let workspace = source.machine.once(Workspaces::default).0.get(path.clone(), read);
        (workspace.folders.contains(source.folder()) || workspace.folders.is_empty())
            .then_some(workspace)
    }

    fn read(path: &Location, text: &str, tree: Tree) -> Self {
        let (work, mut workspace) =
            (parse(text), Self { path: path.to_owned(), ..Self::default() });
        let owned = |(path, version): Module| (path.to_owned(), version.map(String::from));
        let replacements = |all: HashMap<Module, Module>, folder: &Location| {
            all.into_iter()
                .map(|(old, new)| (owned(old), (folder.to_owned(), owned(new))))
                .collect::<Vec<_>>()
        };
        workspace.problems.extend(work.error.map(|(line, cause)| {
            Problem::at(
                Rule::LockfileInvalid,
                path,
                line,
                format!("{path} is not a valid workspace file: {cause}"),
            )
        }));
        workspace.replaced[0].extend(replacements(work.replaced, path.folder()));
        workspace.add_sums(&path.folder().child(SUMS), tree, true);
        for folder in work.used.iter().map(|folder| path.folder().join_folder(folder)) {
            let Some(text) = tree.text(&folder.child("go.mod")) else {
                let message =
                    format!("{path} uses {folder}, whose go.mod is not among the audited files");
                workspace.problems.push(
                    Problem::at(Rule::NotCovered, path, 1, message)
                        .on([Ground::Exact(folder.to_string())]),
                );
                continue;
            };
            let module = parse(text);
            for (name, version) in module
                .required
                .iter()
                .filter_map(|((name, version), ..)| Some((*name, (*version)?)))
            {
                let highest =
                    workspace.versions.entry(name.into()).or_insert_with(|| version.into());
                let order =
                    |version: &str| semver::Version::parse(version.trim_start_matches('v')).ok();
                if order(version) > order(highest) {
                    *highest = version.into();
                }
            }
            workspace.replaced[1].extend(replacements(module.replaced, &folder));
            workspace.add_sums(&folder.child("go.sum"), tree, false);
            workspace.modules.insert(module.name.into(), folder.clone());
            workspace.folders.insert(folder);
        }
        workspace.first = workspace.folders.iter().min().cloned().unwrap_or_default();
        workspace
    }

    /// A module reports what is wrong with its own go.sum.
    fn add_sums(&mut self, path: &Location, tree: Tree, is_own: bool) {
        let mut problems = Vec::new();
        for ((name, version), lines) in
            parse_sums(path, tree.text(path).unwrap_or_default(), &mut problems)
        {
            let lines =
                || lines.iter().map(|&(hash, line)| (hash.into(), path.to_owned(), line)).collect();
            self.sums.entry((name.into(), version.into())).or_insert_with(lines);
        }
        self.problems.extend(problems.into_iter().filter(|_| is_own));
    }

    pub fn folder(&self) -> &Location {
        self.path.folder()
    }

    pub fn selected<'a>(&'a self, (name, version): Module<'a>) -> Module<'a> {
        (name, self.versions.get(name).map(String::as_str).or(version))
    }

    /// What stands in for a module, and the folder that a path in it starts from.
    pub fn replacement(&self, (name, version): Module) -> Option<(&Location, Module<'_>)> {
        if let Some(folder) = self.modules.get(name) {
            return Some((folder, (".", None)));
        }
        let keys = [(name.to_owned(), version.map(String::from)), (name.to_owned(), None)];
        let (folder, (path, version)) =
            self.replaced.iter().find_map(|all| keys.iter().find_map(|key| all.get(key)))?;
        Some((folder, (path, version.as_deref())))
    }

    pub fn sums(&self, name: &str, version: &str) -> Vec<(&str, &LocationBuf, u32)> {
        let lines = self.sums.get(&(name.into(), version.into())).into_iter().flatten();
        lines.map(|(hash, file, line)| (hash.as_str(), file, *line)).collect()
    }

    pub fn add_files(&self, source: &LockSource, lock: &mut Lock) {
        lock.companions.extend([self.path.clone(), self.folder().child(SUMS)]);
        if *self.first == *source.folder() || self.folders.is_empty() {
            lock.problems.extend(self.problems.iter().cloned());
        }
    }
}
