//! Where gems are installed and cached, in the tree and on the machine.

use super::{Gem, SETTINGS};
use crate::ecosystem::prelude::*;

pub const PACKED_SPECIFICATION: &str = "metadata.gz!/metadata";

pub fn copy(tree: Tree, path: &Location) -> Option<PackageCopy> {
    if known_file::matches(PACKED_SPECIFICATION, path) {
        let copy = PackageCopy::packed(&Gem, path.archive()?.0, &["gem"], 0)?;
        let archive = copy.archive.clone()?;
        return Some(called(copy, archive.name().strip_suffix(".gem")?));
    }
    let stem = path.name().strip_suffix(".gemspec")?;
    let layout = tree.layout(path);
    match (layout.name_above(2), layout.name_above(1), layout.name_above(0)) {
        (_, _, "specifications") => {
            let copy = called(PackageCopy::at(&Gem, &top_folder(path)), stem);
            Some(PackageCopy { further_files: vec![tree.position(path)?], ..copy })
        }
        ("bundler", "gems", _) | ("vendor", "cache", _) => {
            let copy = PackageCopy::at(&Gem, path.folder()).called(stem, None);
            Some(PackageCopy { is_named_by_place: true, ..copy })
        }
        _ => None,
    }
}

/// The specification of an installed or packed gem lies apart from its files.
pub fn top_folder(specification: &Location) -> LocationBuf {
    let beside = specification.folder().folder();
    match specification.name().strip_suffix(".gemspec") {
        None => beside.child("data.tar.gz").members(),
        Some(stem) if specification.name_above(0) == "specifications" => {
            beside.child(&format!("gems/{stem}/"))
        }
        Some(_) => specification.folder().to_owned(),
    }
}

/// `stem` is `name-version`, perhaps with `-platform`. A gemspec is code, so this says more.
fn called(copy: PackageCopy, stem: &str) -> PackageCopy {
    let mut releases = stem.match_indices('-').filter_map(|(at, _)| {
        let version = stem[at + 1..].split('-').next()?;
        version.split('.').next()?.parse::<u64>().ok().map(|_| (&stem[..at], Some(version)))
    });
    let (name, version) = releases.next().unwrap_or((stem, None));
    PackageCopy { is_named_by_place: true, ..copy.called(name, version) }
}

pub fn gem_file(entry: &LockEntry) -> String {
    let platform = entry.platform.as_ref().map(|platform| format!("-{platform}"));
    format!("{}{}.gem", entry.label("-"), platform.unwrap_or_default())
}

/// The folders that gems are installed in.
pub struct Homes(Vec<LocationBuf>);

impl Homes {
    pub fn locate() -> Self {
        let settings = variable("BUNDLE_USER_CONFIG")
            .or_else(|| Some(variable("BUNDLE_USER_HOME")?.child("config")))
            .or_else(|| in_home(SETTINGS));
        let bundles = variable("BUNDLE_PATH").or_else(|| setting(settings, "BUNDLE_PATH"));
        let by_ruby_version = [
            bundles.map(|path| path.child("ruby")),
            in_home(".gem/ruby"),
            machine::user_data(["gem/ruby"; 3]),
            Some("/var/lib/gems".into()),
        ];
        let mut homes = ["GEM_HOME", "GEM_PATH"].map(machine::variable_list).concat();
        homes.extend(by_ruby_version.into_iter().flatten().flat_map(machine::children));
        Self(homes)
    }

    pub fn find(&self, entry: &LockEntry, cached: &mut Cached) {
        for home in self.0.iter().filter(|_| entry.source == PackageSource::Registry) {
            cached.offer(
                home.inside(&format!("cache/{}", gem_file(entry))),
                None,
                Certainty::Likely,
            );
        }
    }
}
