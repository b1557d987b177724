//! Go's module cache.

use super::sum::module_hash;
use crate::ecosystem::prelude::*;

pub struct Cache(Option<LocationBuf>);

fn settings() -> Option<LocationBuf> {
    variable("GOENV").or_else(|| machine::user_settings("go/env"))
}

/// A variable, or else what `go env -w` has set.
pub fn setting_text(name: &str) -> Option<String> {
    text_variable(name)
        .or_else(|| machine::value_of(&machine::settings(settings()), name).map(String::from))
}

impl Cache {
    pub fn locate() -> Self {
        let workspace = || {
            let listed = machine::variable_list("GOPATH").into_iter().next();
            listed.or_else(|| setting(settings(), "GOPATH")).or_else(|| in_home("go"))
        };
        let cache = variable("GOMODCACHE").or_else(|| setting(settings(), "GOMODCACHE"));
        Self(machine::folder(cache.or_else(|| Some(workspace()?.child("pkg/mod")))))
    }

    /// The text of a module's go.mod. Go keeps it apart from the module's files, too.
    pub fn manifest(&self, entry: &LockEntry) -> Option<String> {
        let (name, version) = (escaped(&entry.name), escaped(entry.version.as_ref()?));
        let places =
            [format!("cache/download/{name}/@v/{version}.mod"), format!("{name}@{version}/go.mod")];
        places.iter().find_map(|place| Store::disk().text(&self.0.as_ref()?.inside(place)?).ok())
    }

    pub fn find(&self, entry: &LockEntry, cached: &mut Cached) {
        let (Some(cache), Some(version)) = (&self.0, &entry.version) else { return };
        let (name, version, shown) = (escaped(&entry.name), escaped(version), entry.label("@"));
        let download =
            |extension| cache.inside(&format!("cache/download/{name}/@v/{version}.{extension}"));
        if let Some(zip) =
            cached.offer(download("zip"), Some(&format!("{shown}.zip")), Certainty::Certain)
        {
            zip.published = Some(zip.place.members().child(&shown).as_folder());
        }
        let folder = machine::folder(cache.inside(&format!("{name}@{version}")));
        cached.offer(folder.clone(), Some(&shown), Certainty::Certain);
        cached.offer_unpacked(folder, shown);
        let recorded = download("ziphash").map(|file| Store::disk().settings(&file));
        let recorded = recorded.filter(|hash| !hash.is_empty());
        cached.records.extend(recorded.map(|hash| ("Go's module cache", module_hash(hash.trim()))));
    }
}

/// The cache writes a capital as `!` and its small letter, for file systems that ignore case.
pub fn escaped(text: &str) -> String {
    let escape = |letter: char| {
        letter.is_ascii_uppercase().then_some('!').into_iter().chain([letter.to_ascii_lowercase()])
    };
    text.chars().flat_map(escape).collect()
}
