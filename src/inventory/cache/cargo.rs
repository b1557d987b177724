//! Cargo's registry cache and git checkouts.

use std::path::{Path, PathBuf};

use super::{Certainty, Found, children, file_name, files_below, in_home, inside, variable};
use crate::detect::manifest;
use crate::inventory::lock::{Entry, Origin};
use crate::walk;

pub struct Cache {
    home: PathBuf,
    /// The name of each registry's folder: its host, and a hash.
    registries: Vec<String>,
    checkouts: Vec<PathBuf>,
}

impl Cache {
    pub fn locate() -> Self {
        let Some(home) = variable("CARGO_HOME").or_else(|| in_home(".cargo")) else {
            return Self { home: PathBuf::new(), registries: Vec::new(), checkouts: Vec::new() };
        };
        let folders = ["registry/cache", "registry/src"].map(|kind| children(home.join(kind)));
        let mut registries: Vec<String> =
            folders.iter().flatten().map(|path| file_name(path).into()).collect();
        registries.sort();
        registries.dedup();
        let checkouts =
            children(home.join("git/checkouts")).into_iter().flat_map(children).collect();
        Self { home, registries, checkouts }
    }

    pub fn find(&self, entry: &Entry, found: &mut Found) {
        if let Origin::Git { commit: Some(commit) } = &entry.origin {
            let mut checkouts =
                self.checkouts.iter().filter(|checkout| commit.starts_with(file_name(checkout)));
            found.unpacked = checkouts.find_map(|checkout| crate_in(checkout, &entry.name));
        }
        let (Origin::Registry, Some(version)) = (&entry.origin, &entry.version) else { return };
        // The default registry's folder is not named for the address in the lock, so any folder may be it.
        let host = entry.addresses.first().and_then(|address| address.host()).unwrap_or_default();
        let is_named =
            |registry: &&String| registry.rsplit_once('-').is_some_and(|(name, _)| name == host);
        let named = self.registries.iter().filter(is_named);
        for registry in named.chain(self.registries.iter().filter(|registry| !is_named(registry))) {
            let release = format!("{registry}/{}-{version}", entry.name);
            found.offer(
                inside(&self.home, &format!("registry/cache/{release}.crate")),
                None,
                Certainty::Likely,
            );
            let unpacked = || {
                inside(&self.home, &format!("registry/src/{release}"))
                    .filter(|folder| folder.is_dir())
            };
            found.unpacked = found.unpacked.take().or_else(unpacked);
        }
    }
}

/// The folder of one crate in a repository that may hold many.
fn crate_in(checkout: &Path, name: &str) -> Option<PathBuf> {
    let is_its_manifest = |path: &PathBuf| {
        let read = || manifest::read("Cargo.toml", &walk::read_text(path).ok()?)?.name;
        file_name(path) == "Cargo.toml" && read().is_some_and(|found| found == name)
    };
    files_below(checkout).find(is_its_manifest)?.parent().map(Path::to_path_buf)
}
