//! One package as a lockfile records it.

use foldhash::HashSet;

use super::address::{self, Address, Purpose};
use crate::db::expr::Expr;
use crate::digest::Hash;
use crate::ecosystem::Ecosystem;
use crate::scope::Scope;
use crate::store::{Location, LocationBuf, archive};

#[derive(Clone, Debug)]
pub struct LockEntry {
    /// Set where it is not the lockfile's own. Read it through `Lock::ecosystem_of`.
    pub ecosystem: Option<&'static dyn Ecosystem>,
    pub name: String,
    pub version: Option<String>,
    /// The versions that it may have, where the lockfile pins none.
    pub range: String,
    /// Other names under which it is installed, where a cache goes by those.
    pub aliases: Vec<String>,
    /// The one platform that this file of the release is built for.
    pub platform: Option<String>,
    /// The namespace of its purl, where that is no part of its name.
    pub namespace: Option<String>,
    /// What its purl says besides the name and the version.
    pub qualifiers: Vec<(&'static str, String)>,
    /// The package manager changes the release's files before it installs them.
    pub is_patched: bool,
    /// What else must be the same for two hashes of the release to be of the same file.
    pub edition: String,
    pub line: u32,
    pub source: PackageSource,
    /// The first one is reported as the source.
    pub addresses: Vec<Address>,
    /// The registries that the project's settings have it fetched from, where the lockfile does not say.
    pub registries: Vec<Address>,
    /// The page of those who make it.
    pub homepage: Option<String>,
    /// Who holds it, where no copy of it can say so.
    pub author: Option<&'static str>,
    pub hashes: Vec<Hash>,
    /// The file and line of the hashes, where another file holds them.
    pub hash_place: Option<(LocationBuf, u32)>,
    /// The hashes that an installer noted for it in the tree, each with the file that holds it.
    pub recorded_hashes: Vec<(LocationBuf, Hash)>,
    /// The package manager itself records no hash for such an entry.
    pub hash_optional: bool,
    /// The files that the hashes are of, where a release has several.
    pub file_names: Vec<String>,
    pub license: Option<Expr>,
    /// The scope that the lockfile states.
    pub scope: Scope,
    /// A bundle in the tree holds its code, whatever the lockfile says of its scope.
    pub is_compiled_in: bool,
    /// The lockfile says that only some systems install it.
    pub is_conditional: bool,
    /// Those of its needs that hold only on some systems.
    pub conditional_needs: HashSet<usize>,
    /// None of the platforms that `--target` names installs it.
    pub is_off_target: bool,
    /// What it needs only on other platforms, or with features that a narrowed build leaves off.
    pub idle_needs: Vec<usize>,
    /// Only its own manifest says what it needs, and that was not read.
    pub has_unread_needs: bool,
    /// The package that was asked for, where this one is installed in its place for no stated reason.
    pub displaces: Option<String>,
    pub needs: Vec<Edge>,
    /// Packages that it switches on further down, as extras do. They count for scope only.
    pub activates: Vec<Edge>,
    /// Where the package manager puts it.
    pub install_folder: Option<LocationBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PackageSource {
    Registry,
    Git {
        commit: Option<String>,
    },
    Url,
    /// An archive in the project, by its path.
    Archive(LocationBuf),
    /// A workspace member or a path dependency, with its folder if that is known.
    Folder(Option<LocationBuf>),
    /// It comes inside another package's archive.
    Bundled,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to: usize,
    /// `Unknown` for an edge that says nothing about scope.
    pub scope: Scope,
}

impl LockEntry {
    pub fn new(name: &str, version: Option<&str>, line: u32) -> Self {
        Self {
            ecosystem: None,
            name: address::without_credentials(name),
            version: version
                .filter(|version| !version.is_empty())
                .map(address::without_credentials),
            range: String::new(),
            aliases: Vec::new(),
            platform: None,
            namespace: None,
            qualifiers: Vec::new(),
            is_patched: false,
            edition: String::new(),
            line: line.max(1),
            source: PackageSource::Registry,
            addresses: Vec::new(),
            registries: Vec::new(),
            homepage: None,
            author: None,
            hashes: Vec::new(),
            hash_place: None,
            recorded_hashes: Vec::new(),
            hash_optional: false,
            file_names: Vec::new(),
            license: None,
            scope: Scope::Unknown,
            is_compiled_in: false,
            is_conditional: false,
            conditional_needs: HashSet::default(),
            is_off_target: false,
            idle_needs: Vec::new(),
            has_unread_needs: false,
            displaces: None,
            needs: Vec::new(),
            activates: Vec::new(),
            install_folder: None,
        }
    }

    /// Whether it is this release. An entry without a version is any release of its name.
    pub fn is(&self, ecosystem: &'static dyn Ecosystem, name: &str, version: &str) -> bool {
        ecosystem.release(name, self.version.as_ref().map(|_| version))
            == ecosystem.release(&self.name, self.version.as_deref())
    }

    /// Its name and version, as far as they are known.
    pub fn label(&self, separator: &str) -> String {
        let version = self.version.as_ref().map(|version| format!("{separator}{version}"));
        self.name.clone() + &version.unwrap_or_default()
    }

    /// A registry's copy of an archive. `names_another` is given the path of the address.
    pub fn add_download(&mut self, url: &str, names_another: fn(&Self, &Location) -> bool) {
        let address = Address::new(url, Purpose::Download);
        let names_another = address.climbs() || names_another(self, &address.path());
        self.addresses.push(Address { names_another, ..address });
    }

    pub fn add_address(&mut self, url: &str, purpose: Purpose) {
        self.addresses.push(Address::new(url, purpose));
    }

    /// `revision` pins the entry only if it is a full commit.
    pub fn set_git(&mut self, url: &str, revision: Option<&str>) {
        let stated = revision.filter(|revision| address::is_commit(revision));
        let commit = stated.or_else(|| address::commit_in(url)).map(String::from);
        self.source = PackageSource::Git { commit };
        self.add_address(url, Purpose::Repository);
    }

    pub fn set_url(&mut self, url: &str) {
        self.source = PackageSource::Url;
        self.add_address(url, Purpose::Direct);
    }

    /// A folder or an archive, given relative to `folder`.
    pub fn set_path(&mut self, folder: &Location, path: &str) {
        let path = path.strip_prefix("file://").or(path.strip_prefix("file:")).unwrap_or(path);
        let is_archive = archive::has_archive_name(Location::new(path));
        self.source = if is_archive {
            PackageSource::Archive(folder.join(path))
        } else {
            PackageSource::Folder(Some(folder.join_folder(path)))
        };
    }
}
