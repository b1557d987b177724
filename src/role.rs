//! What a file is for, which sets how much the licence statements in it weigh.
//!
//! The names and folders are in `license-db/roles.yaml`.

use serde::Serialize;

use crate::db::roles::{extensions, folders, words};
use crate::detect::manifest;
use crate::ecosystem;
use crate::store::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FileRole {
    /// It gives the terms of the work in its folder.
    License,
    /// It gives the terms of bundled parts.
    Notices,
    Manifest,
    /// Code, and any file that nothing marks as something else.
    Source,
    /// Tables and other values that a program reads.
    Data,
    ApiDescription,
    /// It builds the work, and is no part of the result.
    Tooling,
    Readme,
    Documentation,
    Changelog,
    /// It lists contributors, or says how to become one.
    Credits,
    TestData,
}

impl FileRole {
    /// The role that a file has by its name, and by a folder of licence texts right above it.
    pub fn of_name(path: &str) -> Self {
        let name = Location::new(path).name();
        let dot = name.bytes().rposition(|it| it == b'.');
        let (stem, extension) = dot.map_or((name, ""), |dot| (&name[..dot], &name[dot + 1..]));
        let is_plain = extension == "in" || is_in(extensions::DOCUMENT, extension);
        if is_in(extensions::TOOLING, extension)
            || is_in(words::TOOLING, if is_plain { stem } else { name })
        {
            return Self::Tooling;
        }
        if is_in(extensions::CODE, extension) || is_in(extensions::DATA, extension) {
            return Self::of_code_or_data(path, stem, extension);
        }
        let is_document = is_in(extensions::DOCUMENT, extension) || !is_lower_case_word(extension);
        let stem = if is_in(extensions::DOCUMENT, extension) { stem } else { name };
        let mut name_words = stem.split(['-', '_', '.', ' ']);
        let has = |wanted| name_words.clone().any(|word| is_in(wanted, word));
        let (is_about_licenses, is_changelog) = (has(words::ABOUT_LICENSES), has(words::CHANGELOG));
        let (is_readme, is_credits) = (has(words::README), has(words::CREDITS));
        let ends = [name_words.next(), name_words.next_back()];
        let is_license = ends.into_iter().flatten().any(|word| is_in(words::LICENSE, word));
        // A bundler puts the banners of `app.js` into `app.js.LICENSE.txt`.
        let is_of_bundle = stem.split('.').skip(1).any(|part| is_in(extensions::CODE, part));
        match () {
            _ if name == "copyright" => Self::Notices,
            _ if manifest::is_manifest(path) => Self::Manifest,
            _ if (is_document || is_license) && names_others(stem) => Self::Notices,
            _ if is_license && is_of_bundle => Self::Notices,
            _ if is_license && !is_about_licenses => Self::License,
            _ if is_readme => Self::Readme,
            _ if is_document && is_changelog => Self::Changelog,
            _ if is_document && is_credits => Self::Credits,
            _ if is_in(folders::LICENSES, Location::new(path).name_above(0)) => Self::License,
            _ if is_in(extensions::DOCUMENTATION, extension) => Self::Documentation,
            _ if is_in(words::GUIDE, stem) => Self::Documentation,
            _ => Self::Source,
        }
    }

    fn of_code_or_data(path: &str, stem: &str, extension: &str) -> Self {
        let is_data = is_in(extensions::DATA, extension);
        let describes_api = || {
            matches!(extension, "json" | "yaml" | "yml")
                && stem.split(['-', '_', '.']).any(|word| is_in(words::API_DESCRIPTION, word))
        };
        match () {
            _ if manifest::is_manifest(path) => Self::Manifest,
            _ if is_in(extensions::TABLE, extension) && names_others(stem) => Self::Notices,
            _ if describes_api() => Self::ApiDescription,
            _ if is_data => Self::Data,
            _ => Self::Source,
        }
    }

    /// `path` starts at the project's root.
    pub fn in_project(path: &str) -> Self {
        if lies_in(folders::TEST_DATA, path) { Self::TestData } else { Self::of_name(path) }
    }

    /// `path` starts at the dependency's root.
    pub fn in_dependency(path: &str) -> Self {
        match Self::in_project(path) {
            _ if lies_in(folders::TESTS, path) => Self::TestData,
            role @ (Self::TestData | Self::Credits | Self::Changelog) => role,
            _ if lies_in(folders::DOCUMENTATION, path) => Self::Documentation,
            _ if lies_in(folders::TOOLING, path) => Self::Tooling,
            role => role,
        }
    }

    /// Whether the file is there to give terms.
    pub fn is_legal(self) -> bool {
        matches!(self, Self::License | Self::Notices)
    }
}

/// A quick test that most files fail.
pub fn may_be_legal(path: &Location) -> bool {
    !is_in(extensions::CODE, path.extension()) || !path.name().contains('.')
}

/// Whether a path from the project's root leads into a folder for other people's code.
pub fn is_of_others(path: &str) -> bool {
    lies_in(folders::OTHERS, path) || ecosystem::is_installers(path)
}

/// Whether a folder is `third_party`, `vendor` or one of their kind.
pub fn is_vendor_folder(name: &str) -> bool {
    is_in(folders::THIRD_PARTY, name) || is_in(folders::VENDORING, name)
}

/// Whether a path from the project's root leads to the tests of a dependency.
pub fn is_test_data_of_others(path: &str) -> bool {
    let mut folders = path.split('/').skip_while(|folder| !is_of_others(&format!("{folder}/")));
    // The package's own name gives no role.
    let name = folders.nth(1).filter(|name| !name.starts_with('@')).or_else(|| folders.next());
    let within = folders.collect::<Vec<_>>().join("/");
    name.is_some() && FileRole::in_dependency(&within) == FileRole::TestData
}

/// Whether a path from a bundled library's root leads to a program that comes with the library.
pub fn is_side_program(path: &str) -> bool {
    let within = path.strip_prefix("src/").unwrap_or(path);
    let name = path.rsplit('/').next().unwrap_or(path);
    within.split_once('/').is_some_and(|(folder, _)| is_in(folders::SIDE_PROGRAMS, folder))
        || words::SIDE_PROGRAMS.iter().any(|start| name.starts_with(start))
}

pub fn is_code(name: &str) -> bool {
    has_extension(extensions::LIBRARY, name)
}

pub fn is_header(name: &str) -> bool {
    has_extension(extensions::HEADER, name)
}

pub fn is_font(name: &str) -> bool {
    has_extension(extensions::FONT, name)
}

/// Whether the file holds rows of separated values.
pub fn is_table(path: &str) -> bool {
    has_extension(extensions::TABLE, path)
}

fn has_extension(list: &[&str], path: &str) -> bool {
    path.bytes().rposition(|it| it == b'.').is_some_and(|dot| is_in(list, &path[dot + 1..]))
}

pub fn is_in(list: &[&str], word: &str) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}

fn lies_in(list: &[&str], path: &str) -> bool {
    Location::new(path).ancestors().any(|folder| is_in(list, folder.name()))
}

fn is_lower_case_word(extension: &str) -> bool {
    !extension.is_empty() && extension.bytes().all(|byte| byte.is_ascii_lowercase())
}

fn names_others(stem: &str) -> bool {
    let stem = stem.to_ascii_lowercase();
    words::NOTICES.iter().any(|word| stem.contains(word))
}
