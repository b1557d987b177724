//! Where SwiftPM and Xcode put the packages that they fetch.

use super::{MANIFEST, Swift, pin};
use crate::ecosystem::prelude::*;

pub const STATE: &str = "workspace-state.json";

/// SwiftPM's own folder, and those that Xcode is commonly told to use inside a project.
pub const WORKSPACES: [&str; 4] =
    [".build/", "SourcePackages/", "DerivedData/SourcePackages/", "build/SourcePackages/"];

const CHECKOUTS: &str = "checkouts/";
const DOWNLOADS: &str = "registry/downloads/";

pub fn install_folders(project: &Location, store: &Store) -> Vec<LocationBuf> {
    let workspaces = WORKSPACES.into_iter().map(|it| project.child(it));
    let used = workspaces.filter(|it| store.is_file(&it.child(STATE)));
    let own = store.is_file(&project.child(MANIFEST)).then(|| project.child(WORKSPACES[0]));
    used.chain(own)
        .flat_map(|it| [CHECKOUTS, DOWNLOADS, STATE].map(|name| it.child(name)))
        .collect()
}

/// Where a workspace holds an entry, if its state does not say.
pub fn usual_folder(workspace: &Location, entry: &LockEntry) -> Option<LocationBuf> {
    let place = match entry.addresses.first() {
        Some(address) => workspace.child(CHECKOUTS).inside(pin::folder_name(&address.url)),
        None => workspace.child(DOWNLOADS).inside(&entry.label("/")),
    };
    Some(place?.as_folder())
}

/// What a workspace's state says is fetched, each with its folder.
pub fn fetched(state: &Location, text: &str) -> Vec<(LockEntry, LocationBuf)> {
    let root = syntax::readable(syntax::json(text));
    let fetched = |dependency: &Node| {
        let how = dependency.get("state");
        let (holder, how) = match how.get("name").str()? {
            "registryDownload" => (DOWNLOADS, how),
            "sourceControlCheckout" | "checkout" => (CHECKOUTS, how.get("checkoutState")),
            _ => return None,
        };
        let folder = state.folder().child(holder).inside(dependency.get("subpath").str()?)?;
        Some((pin::entry(dependency.get("packageRef"), how)?, folder.as_folder()))
    };
    root.get("object").get("dependencies").items().iter().filter_map(fetched).collect()
}

pub fn copies(tree: Tree, File { path, text, .. }: &File) -> Vec<PackageCopy> {
    if path.name() != STATE && path.name() != MANIFEST {
        return Vec::new();
    }
    let copy = |folder: &Location, name: &str, version: Option<&str>| PackageCopy {
        is_named_by_place: true,
        ..PackageCopy::at(&Swift, folder).called(name, version)
    };
    if path.name() == STATE {
        let fetched = fetched(path, text.as_deref().unwrap_or_default()).into_iter();
        return fetched
            .map(|(it, folder)| copy(&folder, &it.name, it.version.as_deref()))
            .collect();
    }
    let above = |levels| tree.layout(path).name_above(levels);
    let is_stateless = |levels| {
        matches!(above(levels), ".build" | "SourcePackages")
            && path.ancestors().nth(levels).is_some_and(|it| !tree.has(&it.child(STATE)))
    };
    if above(1) == "checkouts" && is_stateless(2) {
        vec![copy(path.folder(), above(0), None)]
    } else if above(3) == "downloads" && is_stateless(5) {
        vec![copy(path.folder(), &format!("{}/{}", above(2), above(1)), Some(above(0)))]
    } else {
        Vec::new()
    }
}

/// The packages that Xcode has fetched for any project on this machine.
pub struct DerivedData(HashMap<String, LocationBuf>);

impl DerivedData {
    pub fn locate() -> Self {
        let projects = in_home("Library/Developer/Xcode/DerivedData").map(machine::children);
        let states = projects.into_iter().flatten().map(|it| it.child(WORKSPACES[1]).child(STATE));
        let all = states.flat_map(|state| fetched(&state, &Store::disk().settings(&state)));
        let present =
            all.filter_map(|(it, folder)| Some((key(&it)?, machine::folder(Some(folder))?)));
        Self(present.collect())
    }

    pub fn find(&self, entry: &LockEntry, cached: &mut Cached) {
        let folder = key(entry).and_then(|key| self.0.get(&key).cloned());
        cached.offer_unpacked(folder, pin::folder_name(&entry.label("-")).into());
    }
}

/// A commit names the same files in any repository.
fn key(entry: &LockEntry) -> Option<String> {
    match entry.source {
        PackageSource::Registry => Some(entry.label("@").to_lowercase()),
        _ => pin::commit(entry).map(String::from),
    }
}
