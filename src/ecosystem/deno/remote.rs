//! The modules that are imported by address. Those of one release make one package.

use std::collections::BTreeMap;

use crate::ecosystem::generic::Generic;
use crate::ecosystem::prelude::*;

pub fn entries(root: &Node) -> Vec<LockEntry> {
    let mut entries: BTreeMap<&str, LockEntry> = BTreeMap::new();
    // The first version of the lockfile has nothing but these.
    let modules = if root.get("version").is_null() { root } else { root.get("remote") };
    for module in modules.fields().iter().filter(|it| it.key.contains("://")) {
        let base = base_of(&module.key);
        let entry = entries.entry(base).or_insert_with(|| entry(base, module.line));
        let (hex, url) =
            (module.value.str().unwrap_or_default(), address::without_credentials(&module.key));
        entry.hashes.push(Hash::hex(hex, Algorithm::Sha256, hex).of(Hashed::File(Some(url))));
    }
    for redirect in root.get("redirects").fields().iter().filter(|it| it.key.starts_with("http:")) {
        if let Some(entry) = entries.get_mut(base_of(redirect.value.str().unwrap_or_default())) {
            entry.add_address(&redirect.key, Purpose::Direct);
        }
    }
    entries.into_values().collect()
}

/// The address up to the part that names a version, as `name@1.0` does. Without one it is all of it.
fn base_of(url: &str) -> &str {
    let place = url.split(['?', '#']).next().unwrap_or(url);
    let ends = place.match_indices('/').map(|(at, _)| at).skip(3).chain([place.len()]);
    let mut bases = ends.map(|end| &place[..end]).filter(|base| base.matches('/').nth(2).is_some());
    bases
        .find(|base| Location::new(base).name().rfind('@').is_some_and(|at| at > 0))
        .unwrap_or(place)
}

fn entry(base: &str, line: u32) -> LockEntry {
    let address = Address::new(base, Purpose::Direct);
    let place = format!("{}{}", address.host().unwrap_or_default(), address.path());
    let versioned = place
        .rsplit_once('@')
        .filter(|(name, version)| !name.ends_with('/') && !version.contains('/'));
    let (name, version) =
        versioned.map_or((&*place, None), |(name, version)| (name, Some(version)));
    let mut entry = LockEntry::new(name, version, line);
    entry.set_url(base);
    LockEntry { ecosystem: Some(&Generic), scope: Scope::Runtime, ..entry }
}

/// The address and the hash of each of an entry's modules.
pub fn modules(entry: &LockEntry) -> impl Iterator<Item = (Address, &Hash)> {
    entry.hashes.iter().filter_map(|hash| match &hash.of {
        Hashed::File(Some(url)) => Some((Address::new(url, Purpose::Direct), hash)),
        _ => None,
    })
}
