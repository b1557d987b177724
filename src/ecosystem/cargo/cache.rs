//! Cargo's registry cache and git checkouts.

use std::collections::BTreeSet;

use super::manifest::inherited;
use crate::detect::manifest::field_license;
use crate::ecosystem::prelude::*;
use crate::role::FileRole;

#[derive(Default)]
pub struct Cache {
    home: LocationBuf,
    /// The name of each registry's folder: its host, and a hash.
    registries: BTreeSet<String>,
    checkouts: Vec<LocationBuf>,
}

impl Cache {
    pub fn locate() -> Self {
        let Some(home) = variable("CARGO_HOME").or_else(|| in_home(".cargo")) else {
            return Self::default();
        };
        let folders =
            ["registry/cache", "registry/src"].map(|kind| machine::children(home.child(kind)));
        let registries = folders.iter().flatten().map(|folder| folder.name().into()).collect();
        let repositories = machine::children(home.child("git/checkouts"));
        let checkouts = repositories.into_iter().flat_map(machine::children).collect();
        Self { home, registries, checkouts }
    }

    pub fn find(&self, entry: &LockEntry, cached: &mut Cached) {
        if let PackageSource::Git { commit: Some(commit) } = &entry.source {
            let mut checkouts = self.checkouts.iter().filter(|it| commit.starts_with(it.name()));
            checkouts.find_map(|checkout| find_in_checkout(&checkout.as_folder(), entry, cached));
        }
        let (PackageSource::Registry, Some(_)) = (&entry.source, &entry.version) else { return };
        // The default registry's folder is not named for the address in the lock, so any folder may be it.
        let host = entry.addresses.first().and_then(|address| address.host()).unwrap_or_default();
        let is_named =
            |registry: &&String| registry.rsplit_once('-').is_some_and(|(name, _)| name == host);
        let (named, release) = (self.registries.iter().filter(is_named), entry.label("-"));
        for registry in named.chain(self.registries.iter().filter(|registry| !is_named(registry))) {
            let archive = self.home.inside(&format!("registry/cache/{registry}/{release}.crate"));
            if let Some(candidate) = cached.offer(archive, None, Certainty::Likely) {
                candidate.published = Some(candidate.place.members().child(&release).as_folder());
            }
            let folder = self.home.inside(&format!("registry/src/{registry}/{release}"));
            cached.offer_unpacked(folder, release.clone());
        }
    }
}

/// A repository may hold many crates. Each may take its licence from the workspace or a file above it.
fn find_in_checkout(checkout: &Location, entry: &LockEntry, cached: &mut Cached) -> Option<()> {
    let parse = |path: &Location| syntax::readable(syntax::toml(&Store::disk().settings(path)));
    let files = machine::files_below(checkout);
    let mut manifests =
        files.iter().filter(|file| file.name() == "Cargo.toml").map(|it| (it, parse(it)));
    let (path, own) =
        manifests.find(|(_, it)| it.get("package").get("name").str() == Some(&entry.name))?;
    let folder = path.folder();
    cached.offer_unpacked(Some(folder.to_owned()), entry.label("-"));

    let above = path.ancestors().take_while(|it| it.len() >= checkout.len());
    let mut above = above.map(|folder| (folder, parse(&folder.child("Cargo.toml"))));
    let workspace = above.find(|(_, manifest)| manifest.get("workspace").is_map());
    let from_workspace =
        |key| workspace.as_ref().and_then(|(top, it)| Some((*top, inherited(&own, it, key)?)));
    cached.inherited_license = from_workspace("license").and_then(|(_, it)| field_license(it));
    let pointed = own.get("package").get("license-file").str().map(|file| (folder, file));
    let pointed = pointed.or(from_workspace("license-file")).map(|(base, file)| base.join(file));
    let states_none = own.get("package").get("license").is_null();
    let gives_terms = |file: &&LocationBuf| match &pointed {
        Some(pointed) => *file == pointed,
        None => {
            states_none && file.folder() == checkout && FileRole::of_name(file) == FileRole::License
        }
    };
    let outside = files.iter().filter(|file| file.below(folder).is_none());
    cached.inherited_files = outside.filter(gives_terms).cloned().collect();
    Some(())
}
