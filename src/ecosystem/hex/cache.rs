//! The tarballs that Mix, rebar3 and Gleam keep in the user's home.

use super::{REBAR, tarball};
use crate::ecosystem::prelude::*;

/// What the clients call the public repository. An entry from any other has that one's name as its edition.
pub const DEFAULT_REPOSITORY: &str = "hexpm";

/// Each folder of tarballs, with the name of its repository.
pub struct Caches(Vec<(String, LocationBuf)>);

impl Caches {
    pub fn locate() -> Self {
        let homes = match variable("HEX_HOME") {
            Some(home) => vec![Some(home)],
            None => vec![in_home(".hex"), machine::user_cache(["hex"; 3])],
        };
        let of_mix =
            homes.into_iter().flatten().flat_map(|it| machine::children(it.child("packages")));
        let of_mix = of_mix.map(|folder| (folder.name().into(), folder));
        let rebar = variable("REBAR_CACHE_DIR").or_else(|| machine::user_cache(["rebar3"; 3]));
        let others = rebar.into_iter().chain(machine::user_cache(["gleam"; 3]));
        let others = others.flat_map(|cache| machine::children(cache.child("hex")));
        Self(of_mix.chain(others.map(|it| (it.name().into(), it.child("packages")))).collect())
    }

    pub fn find(&self, lock: &Lock, entry: &LockEntry, cached: &mut Cached) {
        let label = entry.label("-");
        let name = format!("{}.tar", Location::new(&label).name());
        let locked = if entry.edition.is_empty() { DEFAULT_REPOSITORY } else { &entry.edition };
        // rebar.lock names no repository. Windows has no colons in the names of folders.
        let may_be =
            |it: &str| lock.is(&REBAR) || it.split([':', '-']).eq(locked.split([':', '-']));
        let outer = entry.hashes.iter().find(|hash| hash.covers_archive());
        let outer = outer.and_then(|hash| hash.digest.as_ref().ok());
        for (_, folder) in
            self.0.iter().filter(|(it, _)| entry.source == PackageSource::Registry && may_be(it))
        {
            cached.offer(folder.inside(&name), None, Certainty::Likely);
            // Newer versions of Gleam name a tarball after its checksum.
            let by_checksum = outer.map(|it| folder.child(&(it.hex().to_uppercase() + ".tar")));
            if cached.offer(by_checksum, Some(&name), Certainty::Certain).is_some() {
                cached.packed_release = Some(tarball::release);
            }
        }
    }
}
