//! Where the files of a run lie on this machine, however its PATHs were typed.

use std::collections::BTreeMap;
use std::path::Path;

use crate::store::{self, Location, LocationBuf};
use crate::walk::Roots;

pub struct Sources<'a> {
    roots: &'a Roots,
    /// Each PATH as reports spell it, and from the top of the file system.
    absolute: BTreeMap<&'a Location, LocationBuf>,
}

pub struct Whereabouts<'a> {
    /// The name of its PATH.
    pub source: &'a str,
    /// From that name down.
    pub path: LocationBuf,
    /// From the top of the file system. Standard input has none.
    pub place: Option<LocationBuf>,
}

impl<'a> Sources<'a> {
    pub fn of(roots: &'a Roots) -> Self {
        let resolved = |root: &'a LocationBuf| {
            let path = if root.is_empty() { "." } else { root.as_str() };
            (&**root, LocationBuf::of_path(&store::resolve(Path::new(path))))
        };
        Self { roots, absolute: roots.all().map(resolved).collect() }
    }

    pub fn locate(&self, path: &Location) -> Whereabouts<'_> {
        let roots =
            [self.roots.of(path), Some(path), Some(Location::new("")), Some(Location::new("/"))];
        let known = roots.into_iter().flatten().find_map(|root| self.absolute.get_key_value(root));
        let Some((root, absolute)) = known.filter(|_| path.outermost().as_str() != "-") else {
            return Whereabouts { source: "-", path: path.to_owned(), place: None };
        };
        let rest = path.below(root).unwrap_or(path);
        let place = match root.is_empty() {
            true => absolute.child(rest),
            false => [absolute.as_str(), rest].concat().into(),
        };
        let path = place.below(absolute.folder()).unwrap_or(&place).to_owned();
        Whereabouts { source: absolute.name(), path, place: Some(place) }
    }
}
