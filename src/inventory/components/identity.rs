//! A component's name and version, from the surest source that it has.

use super::provenance::{self, Provenance};
use super::search::{Component, Signs};
use super::{Declaration, generic};
use crate::db::expr::Expr;
use crate::db::roles::folders;
use crate::detect::manifest::{self, Manifest};
use crate::detect::release::{StatedRelease, base_name, spelling, split_name};
use crate::ecosystem::model::address::without_credentials;
use crate::ecosystem::model::{Describes, known_file};
use crate::ecosystem::{self, ALL, Ecosystem};
use crate::role::{self, FileRole};
use crate::store::Location;
use crate::walk::File;

/// A library's version stands in no file that lies deeper in it, as in `include/NAME/version.h`.
const DEEPEST_VERSION: usize = 3;

pub struct Identity {
    pub ecosystem: &'static dyn Ecosystem,
    pub name: String,
    /// Only the name of its folder or file says so.
    pub is_name_guessed: bool,
    pub version: Option<String>,
    pub purl: Option<String>,
    pub source: Option<String>,
    /// What a record of its origin, or the policy, says.
    pub license: Option<Expr>,
}

/// The files that may speak for the code in a folder, the nearest first.
fn releases<'a>(folder: &Location, files: &[&'a File]) -> Vec<(&'a File, &'a StatedRelease)> {
    let stating = files.iter().filter_map(|&file| Some((file, file.release.as_deref()?)));
    let speaks = |path: &Location| {
        path.depth() <= DEEPEST_VERSION && FileRole::in_dependency(path) != FileRole::TestData
    };
    let mut stating: Vec<_> =
        stating.filter(|(file, _)| file.path.below(folder).is_some_and(speaks)).collect();
    stating.sort_by_key(|(file, release)| {
        (!release.is_in_code, !role::is_header(&file.path), file.path.depth())
    });
    stating
}

/// The version that the files below a folder give for this name.
pub fn version_of<'a>(name: &str, folder: &Location, files: &[&'a File]) -> Option<&'a str> {
    let stating = releases(folder, files);
    let name = stating.first().map(|_| spelling(name))?;
    // `XML_MAJOR_VERSION` in `expat.h` is expat's.
    let is_main_file = |file: &File| spelling(base_name(file.path.name())) == name;
    let named = stating.iter().find(|(_, it)| it.name == name);
    named
        .or_else(|| stating.iter().find(|(file, _)| is_main_file(file)))
        .map(|(_, it)| &*it.version)
}

/// The one release that the files speak for, whatever their folder is called.
fn only_release<'a>(folder: &Location, files: &[&'a File]) -> Option<(Option<&'a str>, &'a str)> {
    let stating = releases(folder, files);
    let is_near = |file: &File| {
        let way = file.path.folder().below(folder).unwrap_or(folder);
        way.split_terminator('/').take(1).all(|it| role::is_in(folders::LAYOUT, it))
    };
    let is_main = |(file, it): &&(&File, &StatedRelease)| {
        it.is_in_code && is_near(file) && spelling(base_name(file.path.name())) == it.name
    };
    let mut main: Vec<_> = stating
        .iter()
        .filter(is_main)
        .map(|(file, it)| (base_name(file.path.name()), &*it.version))
        .collect();
    main.sort_unstable();
    main.dedup_by_key(|it| it.0);
    let built = stating.iter().find(|(file, it)| !it.is_in_code && file.path.folder() == folder);
    match main[..] {
        [(name, version)] => Some((Some(name), version)),
        _ => built.map(|(_, it)| (Some(&*it.name).filter(|it| !it.is_empty()), &*it.version)),
    }
}

pub fn manifest_in<'a>(
    mut files: impl Iterator<Item = &'a File>,
) -> Option<(&'static dyn Ecosystem, Manifest)> {
    files.find_map(|file| {
        let text = file.text.as_ref()?;
        let ecosystem =
            ALL.iter().find(|it| known_file::describes(&file.path, **it, Describes::Member))?;
        Some((*ecosystem, manifest::read(&file.path, text).filter(|it| it.name.is_some())?))
    })
}

impl Identity {
    pub fn of(Component { place, files, font, .. }: &Component, signs: &Signs) -> Self {
        // Go keeps each major version of a module in a folder such as `yaml/v3`.
        let is_major = place.name().strip_prefix('v').is_some_and(|it| it.parse::<u8>().is_ok());
        let named = if is_major { place.as_whole().folder() } else { place };
        let (name, in_name) = split_name(named.as_whole().name());
        let name = if place.is_folder() { name } else { base_name(name) };
        let folder = if place.is_folder() { place } else { place.folder() };
        let at_top =
            || files.iter().copied().filter(|it| place.is_folder() && it.path.folder() == folder);
        let Provenance { name: recorded, version, source, license } =
            at_top().find_map(provenance::read).unwrap_or_default();
        let address = signs.submodules.get(*place);
        let repository = address.map(|it| {
            it.trim_end_matches('/')
                .rsplit(['/', ':'])
                .next()
                .unwrap_or(it)
                .trim_end_matches(".git")
        });
        let mut stated = [Some(name), recorded.as_deref(), repository]
            .into_iter()
            .flatten()
            .find_map(|it| version_of(it, folder, files));
        // A C library may have a manifest for some other language's users.
        let has_headers = files.iter().any(|it| role::is_header(&it.path));
        let (ecosystem, manifest) = manifest_in(at_top())
            .filter(|_| !has_headers)
            .unwrap_or((generic(), Manifest::default()));

        let has_main_file = files
            .iter()
            .any(|it| place.is_folder() && spelling(base_name(it.path.name())) == spelling(name));
        let mut confirmed =
            Some(name).filter(|_| stated.is_some() || has_main_file || in_name.is_some());
        if let Some((its, version)) = only_release(folder, files).filter(|_| stated.is_none()) {
            (confirmed, stated) =
                (confirmed.or(its), Some(version).filter(|_| confirmed.is_none() || its.is_none()));
        }
        let sure = manifest
            .name
            .or(recorded)
            .or(repository.or(font.as_deref()).or(confirmed).map(String::from));
        Self {
            ecosystem,
            is_name_guessed: sure.is_none(),
            name: sure.unwrap_or(name.into()),
            version: manifest
                .version
                .or(stated.map(String::from))
                .or(version)
                .or(in_name.map(String::from)),
            purl: None,
            source: source.or(address.cloned()).map(|it| without_credentials(&it)),
            license,
        }
    }

    /// A folder such as `vendor` in a package that wraps a library is that library.
    pub fn or_called(self, wrapped: Option<&str>) -> Self {
        let is_vague = [folders::LAYOUT, folders::VENDORING, folders::THIRD_PARTY]
            .iter()
            .any(|it| role::is_in(it, &self.name));
        Self { name: wrapped.filter(|_| is_vague).map_or(self.name, String::from), ..self }
    }

    pub fn corrected(self, declaration: &Declaration) -> Self {
        let Declaration { name, version, license, purl, source } = declaration;
        let purl_type = purl.as_ref().and_then(|it| it.strip_prefix("pkg:")?.split('/').next());
        Self {
            ecosystem: purl_type.map_or(self.ecosystem, ecosystem::of_purl_type),
            name: name.clone().unwrap_or(self.name),
            is_name_guessed: false,
            version: version.clone().or(self.version),
            purl: purl.clone(),
            source: source.as_deref().map(without_credentials).or(self.source),
            license: license.clone().or(self.license),
        }
    }
}
