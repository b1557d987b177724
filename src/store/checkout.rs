//! Names what was audited: the folder or file, and its commit.

use std::path::{Path, PathBuf};

use super::{LocationBuf, Root, git};

#[derive(Default)]
pub struct Checkout {
    /// The name of the only PATH, however it was typed.
    pub name: Option<String>,
    /// `None` unless one commit has every PATH.
    pub commit: Option<String>,
    /// The files came from the work tree, and may differ from the commit's.
    pub is_work_tree: bool,
}

impl Checkout {
    pub fn of(paths: &[PathBuf], revision: Option<&str>) -> Self {
        let roots = Root::distinct(paths);
        let name = match &roots[..] {
            [only] if !only.is_stdin() => only.real.file_name(),
            _ => None,
        };
        Self {
            name: name.map(|name| name.to_string_lossy().into_owned()),
            commit: commit(&roots, revision.unwrap_or("HEAD")),
            is_work_tree: revision.is_none(),
        }
    }
}

fn commit(roots: &[Root], reference: &str) -> Option<String> {
    let repository = git::work_tree(&roots.first()?.real)?;
    let commit = object(repository, &format!("{reference}^{{commit}}"))?;
    // A download or a build's output may lie in a work tree, and have nothing to do with its commit.
    let is_in_commit = |root: &Root| {
        let inside = root.real.strip_prefix(repository).ok().map(LocationBuf::of_path);
        !root.is_stdin()
            && inside.is_some_and(|path| object(repository, &format!("{commit}:{path}")).is_some())
    };
    roots.iter().all(is_in_commit).then_some(commit)
}

fn object(repository: &Path, name: &str) -> Option<String> {
    let id = git::run(repository, &["rev-parse", "--verify", "--quiet", "--end-of-options", name]);
    Some(String::from_utf8_lossy(&id.ok()?).trim().to_owned())
}
