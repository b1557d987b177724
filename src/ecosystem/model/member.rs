//! A project of a workspace.

use super::Edge;
use crate::narrowing::names_folder;
use crate::scope::Scope;
use crate::store::{Location, LocationBuf};
use crate::walk::Tree;

/// Where the lock also has an entry for its folder, that entry's edges are the member's too.
pub struct Member {
    /// The first one is shown.
    pub names: Vec<String>,
    pub folder: LocationBuf,
    /// It is a library that is not published, so it ships only as part of another member.
    pub is_internal: bool,
    pub needs: Vec<Edge>,
    /// The other members that it needs, by their positions.
    pub uses: Vec<(usize, Scope)>,
}

impl Member {
    pub fn new(name: Option<&str>, folder: &Location) -> Self {
        let (names, folder) = (name.map(String::from).into_iter().collect(), folder.to_owned());
        Self { names, folder, is_internal: false, needs: Vec::new(), uses: Vec::new() }
    }

    /// `is_library` is its manifest's word. A folder that an image is built from ships whatever that says.
    pub fn internal_if(self, is_library: bool, tree: Tree) -> Self {
        let is_image =
            || ["Dockerfile", "Containerfile"].iter().any(|it| tree.has(&self.folder.child(it)));
        Self { is_internal: is_library && !is_image(), ..self }
    }

    pub fn is_called(&self, word: &str) -> bool {
        self.names.iter().any(|name| name == word) || names_folder(word, &self.folder)
    }
}
