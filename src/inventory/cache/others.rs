//! The caches of Composer, RubyGems, NuGet and Gradle.

use std::path::PathBuf;

use super::{
    Certainty, Found, children, file_name, files_below, in_home, inside, user_cache, variable,
    variable_list,
};
use crate::digest::{Algorithm, Hash};
use crate::inventory::lock::{Entry, Origin};
use crate::{syntax, walk};

pub struct Folders {
    composer: Option<PathBuf>,
    gem_homes: Vec<PathBuf>,
    nuget: Option<PathBuf>,
    gradle: Option<PathBuf>,
}

impl Folders {
    pub fn locate() -> Self {
        let existing = |folder: Option<PathBuf>| folder.filter(|folder| folder.is_dir());
        let composer = variable("COMPOSER_CACHE_DIR")
            .or_else(|| variable("COMPOSER_HOME").map(|home| home.join("cache")))
            .or_else(|| user_cache(["composer", "composer", "Composer"]))
            .or_else(|| in_home(".composer/cache"));
        let by_ruby_version = [
            variable("BUNDLE_PATH").map(|path| path.join("ruby")),
            in_home(".gem/ruby"),
            in_home(".local/share/gem/ruby"),
            Some("/var/lib/gems".into()),
        ];
        let mut gem_homes = [variable_list("GEM_HOME"), variable_list("GEM_PATH")].concat();
        gem_homes.extend(by_ruby_version.into_iter().flatten().flat_map(children));
        let gradle = variable("GRADLE_USER_HOME").or_else(|| in_home(".gradle"));
        Self {
            composer: existing(composer),
            gem_homes,
            nuget: existing(variable("NUGET_PACKAGES").or_else(|| in_home(".nuget/packages"))),
            gradle: existing(gradle.map(|home| home.join("caches/modules-2/files-2.1"))),
        }
    }

    pub fn find_composer(&self, entry: &Entry, found: &mut Found) {
        let (Some(cache), Some(address)) = (&self.composer, entry.addresses.first()) else {
            return;
        };
        let key = Algorithm::Sha1.hex_of(&address.url);
        let shown = format!(
            "{}-{}.zip",
            entry.name.replace('/', "-"),
            entry.version.as_deref().unwrap_or_default()
        );
        found.offer(
            inside(cache, &format!("files/{}/{key}.zip", entry.name)),
            Some(&shown),
            Certainty::Certain,
        );
    }

    pub fn find_gem(&self, entry: &Entry, found: &mut Found) {
        for home in self.gem_homes.iter().filter(|_| entry.origin == Origin::Registry) {
            found.offer(
                inside(home, &format!("cache/{}", gem_file(entry))),
                None,
                Certainty::Likely,
            );
        }
    }

    pub fn find_nuget(&self, entry: &Entry, found: &mut Found) {
        let (Some(cache), Some(version)) = (&self.nuget, &entry.version) else { return };
        let (name, version) = (entry.name.to_lowercase(), version.to_lowercase());
        let Some(folder) =
            inside(cache, &format!("{name}/{version}")).filter(|folder| folder.is_dir())
        else {
            return;
        };
        found.offer(inside(&folder, &format!("{name}.{version}.nupkg")), None, Certainty::Certain);
        let record = walk::read_text(&folder.join(".nupkg.metadata"))
            .ok()
            .and_then(|text| syntax::json(&text).ok());
        if let Some(hash) = record.as_ref().and_then(|record| record.get("contentHash").str()) {
            found.records.push((
                "NuGet's record of the download",
                Hash::base64(hash, Algorithm::Sha512, hash),
            ));
        }
        found.unpacked = found.candidates.is_empty().then_some(folder);
    }

    pub fn find_maven(&self, entry: &Entry, found: &mut Found) {
        let (Some(cache), Some(version)) = (&self.gradle, &entry.version) else { return };
        let folder = inside(cache, &format!("{}/{version}", entry.name.replace(':', "/")));
        found.unpacked = folder.filter(|folder| folder.is_dir());
        let files: Vec<_> = found.unpacked.iter().flat_map(files_below).collect();
        for file in files
            .into_iter()
            .filter(|file| entry.file_names.iter().any(|listed| listed == file_name(file)))
        {
            found.offer(Some(file), None, Certainty::Certain);
        }
    }
}

pub fn gem_file(entry: &Entry) -> String {
    let parts = [Some(&entry.name), entry.version.as_ref(), entry.variant.as_ref()];
    parts.into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join("-") + ".gem"
}
