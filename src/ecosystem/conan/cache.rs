//! The caches of Conan 1 and Conan 2.

use super::recipe::RECIPE;
use super::reference::Reference;
use crate::ecosystem::prelude::*;

/// A folder in the second cache is called by so many letters of the name, and so many digits.
const NAME_LETTERS: usize = 5;
const HASH_DIGITS: usize = 13;
/// The digits of a binary's identifier and of its revision.
const BINARY_DIGITS: usize = 40 + 32;

pub struct Caches {
    first: Option<LocationBuf>,
    second: Option<LocationBuf>,
    /// The database of the second cache, which alone says where a binary is.
    database: Vec<u8>,
}

/// A recipe's folder, and that of a binary which was built from it.
pub struct Found {
    recipe: LocationBuf,
    binary: Option<LocationBuf>,
}

impl Caches {
    pub fn locate() -> Self {
        let home =
            variable("CONAN_USER_HOME").map(|it| it.child(".conan")).or_else(|| in_home(".conan"));
        let first = setting(home.as_ref().map(|home| home.child("conan.conf")), "path");
        let first =
            variable("CONAN_STORAGE_PATH").or(first).or(home.map(|home| home.child("data")));
        let home = variable("CONAN_HOME").or_else(|| in_home(".conan2"));
        let second =
            setting(home.as_ref().map(|home| home.child("global.conf")), "core.cache:storage_path");
        let second = second.or(home.map(|home| home.child("p")));
        let database =
            second.as_ref().and_then(|it| Store::disk().bytes(&it.child("cache.sqlite3")).ok());
        Self { first, second, database: database.unwrap_or_default() }
    }

    pub fn in_first(&self, entry: &LockEntry) -> Option<Found> {
        let Reference { name, version, user, channel, .. } = Reference::of(entry);
        let parts =
            [name, version, user, channel].map(|part| if part.is_empty() { "_" } else { part });
        let folder = self.first.as_ref()?.inside(&parts.join("/"))?;
        let binaries = machine::children(folder.child("package"));
        Found::of(folder.child("export"), binaries.into_iter())
    }

    pub fn in_second(&self, entry: &LockEntry) -> Option<Found> {
        let (cache, reference) = (self.second.as_ref()?, Reference::of(entry));
        let (plain, revision) = (reference.without_revision(), reference.revision);
        let start = reference.name.get(..NAME_LETTERS).unwrap_or(reference.name);
        let hash = Algorithm::Sha256.hex_of(&format!("{plain}#{revision}"));
        let recipe = cache.inside(&format!("{start}{}/e", hash.get(..HASH_DIGITS)?))?;
        machine::is_file(&recipe.child(RECIPE)).then_some(())?;
        // The texts of a row stand side by side in the file: reference, revision, binary and folder.
        let row = format!("{plain}{revision}");
        let binaries = memchr::memmem::find_iter(&self.database, &row).filter_map(|at| {
            let rest = self.database.get(at + row.len() + BINARY_DIGITS..)?;
            let is_built_here = rest.starts_with(b"b/") || rest.starts_with(b"b\\");
            let (above, rest) = if is_built_here { ("b/", &rest[2..]) } else { ("", rest) };
            let name = str::from_utf8(rest.get(..start.len() + HASH_DIGITS)?).ok()?;
            cache.inside(&format!("{above}{name}/p")).filter(|_| name.starts_with(start))
        });
        Found::of(recipe, binaries)
    }
}

impl Found {
    fn of(recipe: LocationBuf, binaries: impl Iterator<Item = LocationBuf>) -> Option<Self> {
        let binary = binaries.filter_map(|it| machine::folder(Some(it))).min();
        machine::is_file(&recipe.child(RECIPE)).then_some(Self { recipe, binary })
    }

    /// The binary has the licence's text, and only the recipe has its name.
    pub fn offer(self, entry: &LockEntry, cached: &mut Cached) {
        cached.inherited_files.extend(self.binary.as_ref().map(|_| self.recipe.child(RECIPE)));
        cached.offer_unpacked(self.binary.or(Some(self.recipe)), entry.label("-"));
    }
}
