//! The folders that package managers install into. They are audited even if git ignores them.

use foldhash::HashMap;

use super::{Location, LocationBuf, Store};

/// Says where packages would be installed for a project in the given folder.
pub type InstallFolders = fn(&Location, &Store) -> Vec<LocationBuf>;

pub struct Installs {
    ask: InstallFolders,
    store: Store,
    by_project: HashMap<LocationBuf, Vec<LocationBuf>>,
}

impl Installs {
    pub fn new(ask: InstallFolders) -> Self {
        Self { ask, store: Store::disk(), by_project: HashMap::default() }
    }

    /// Whether `path` is or lies in such a folder. Projects above `top` have no say.
    pub fn hold(&mut self, path: &Location, top: &Location) -> bool {
        self.any(path, top, |folder| path.below(folder).is_some())
    }

    /// Whether such a folder may lie further down in `folder`.
    pub fn lie_in(&mut self, folder: &Location, top: &Location) -> bool {
        self.any(folder.folder(), top, |inner| inner.below(folder).is_some())
    }

    fn any(&mut self, path: &Location, top: &Location, fits: impl Fn(&Location) -> bool) -> bool {
        let projects = path.is_folder().then_some(path).into_iter().chain(path.ancestors());
        projects.take_while(|project| project.len() >= top.len()).any(|project| {
            let ask = || (self.ask)(project, &self.store);
            self.by_project.entry(project.to_owned()).or_insert_with(ask).iter().any(|it| fits(it))
        })
    }
}
