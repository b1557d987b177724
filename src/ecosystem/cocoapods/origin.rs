//! Where each pod comes from, which Podfile.lock spreads over four sections.

use crate::detect::manifest::{self, Manifest};
use crate::ecosystem::prelude::*;

pub struct Origins<'a> {
    tree: Tree<'a>,
    folder: &'a Location,
    root: &'a Node,
    /// By pod.
    repositories: HashMap<&'a str, &'a str>,
    /// Many pods may name one podspec, and it is read once.
    podspecs: HashMap<LocationBuf, Option<Manifest>>,
}

impl<'a> Origins<'a> {
    pub fn of(source: &LockSource<'a>, root: &'a Node) -> Self {
        let listed = root.get("SPEC REPOS").fields().iter();
        let repositories =
            listed.flat_map(|it| it.value.strings().map(|pod| (pod, &*it.key))).collect();
        Self {
            tree: source.tree,
            folder: source.folder(),
            root,
            repositories,
            podspecs: HashMap::default(),
        }
    }

    pub fn entry(&mut self, name: &str, version: Option<&str>, line: u32) -> LockEntry {
        let mut entry = LockEntry::new(name, version, line);
        entry.install_folder = self.folder.child("Pods").inside(name).map(|it| it.as_folder());
        if self.root.get("EXTERNAL SOURCES").get(name).is_null() {
            let url = self.repositories.get(name).filter(|it| it.contains(':'));
            url.into_iter().for_each(|url| entry.add_address(url, Purpose::Index));
            entry.hashes.extend(self.checksum(name));
            return entry;
        }
        let mut podspecs = self.set_external(&mut entry, name);
        podspecs.push(self.folder.child(&format!("Pods/Local Podspecs/{name}.podspec.json")));
        entry.license = podspecs.into_iter().find_map(|path| {
            let read = |path: &LocationBuf| manifest::read(path, self.tree.text(path)?);
            let podspec = self.podspecs.entry(path).or_insert_with_key(read).as_ref()?;
            let is_of_it = podspec.version.is_none() || podspec.version.as_deref() == version;
            podspec.license.clone().filter(|_| is_of_it)
        });
        entry
    }

    fn checksum(&self, name: &str) -> Option<Hash> {
        let hex = self.root.get("SPEC CHECKSUMS").get(name).str()?;
        Some(Hash::hex(hex, Algorithm::Sha1, hex).of(Hashed::Description))
    }

    /// Returns the places in the project where the pod's podspec may be.
    fn set_external(&self, entry: &mut LockEntry, name: &str) -> Vec<LocationBuf> {
        let [asked, fetched] =
            ["EXTERNAL SOURCES", "CHECKOUT OPTIONS"].map(|it| self.root.get(it).get(name));
        let option = |key| fetched.get(key).str().or(asked.get(key).str());
        if let Some(path) = asked.get(":path").str() {
            let place = self.folder.join_folder(path);
            let folder = if place.name().contains(".podspec") { place.folder() } else { &place };
            entry.source = PackageSource::Folder(Some(folder.to_owned()));
            return ["podspec", "podspec.json"]
                .map(|it| folder.child(&format!("{name}.{it}")))
                .into();
        }
        if let Some(url) = option(":git") {
            entry.set_git(url, option(":commit"));
            let other = asked.get(":git").str().filter(|asked| *asked != url);
            other.into_iter().for_each(|url| entry.add_address(url, Purpose::Repository));
        } else if let Some(url) = [":http", ":svn", ":hg"].into_iter().find_map(option) {
            entry.set_url(url);
            for (key, algorithm) in [(":sha256", Algorithm::Sha256), (":sha1", Algorithm::Sha1)] {
                entry.hashes.extend(option(key).map(|hex| Hash::hex(hex, algorithm, hex)));
            }
        } else if let Some(url) = option(":podspec").filter(|it| it.contains("://")) {
            entry.set_url(url);
            entry.hashes.extend(self.checksum(name));
        } else if let Some(path) = option(":podspec") {
            // The checksum of a local podspec differs from machine to machine.
            entry.hash_optional = true;
            return vec![self.folder.join(path)];
        }
        Vec::new()
    }
}
