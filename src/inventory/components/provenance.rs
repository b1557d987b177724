//! The files in which a project records where some code comes from: `README.chromium` and its kind, and `.gitmodules`.

use std::sync::LazyLock;

use regex::Regex;

use crate::db::expr::Expr;
use crate::db::roles::words;
use crate::detect::manifest::{field_license, is_known};
use crate::role;
use crate::store::{Location, LocationBuf};
use crate::walk::File;

#[derive(Default)]
pub struct Provenance {
    pub name: Option<String>,
    pub version: Option<String>,
    pub source: Option<String>,
    pub license: Option<Expr>,
}

pub fn is_record(path: &Location) -> bool {
    role::is_in(words::PROVENANCE, path.name())
}

/// Each kind has lines of `Key: value`. One without an address or a name is something else.
pub fn read(file: &File) -> Option<Provenance> {
    static FIELD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)^[ \t]*([A-Za-z][A-Za-z _]*):[ \t]*["']?([^"'\r\n]*)"#)
            .expect("the pattern is valid")
    });
    let text = file.text.as_deref().filter(|_| is_record(&file.path))?;
    // Python's packages have a METADATA too.
    (!text.contains("Metadata-Version:")).then_some(())?;
    let fields: Vec<[&str; 2]> = FIELD.captures_iter(text).map(|it| it.extract().1).collect();
    let get = |keys: &[&str], fits: fn(&str) -> bool| {
        let values = keys
            .iter()
            .flat_map(|key| fields.iter().filter(|[its, _]| its.eq_ignore_ascii_case(key)));
        values.map(|[_, value]| value.trim()).find(|it| fits(it)).map(String::from)
    };
    let is_stated =
        |value: &str| !["", "0", "n/a", "unknown", "none"].contains(&&*value.to_lowercase());
    let is_version = |value: &str| value.len() > 1 && value.contains(char::is_numeric);
    let version = get(&["version", "release", "revision"], is_version);
    let provenance = Provenance {
        name: get(&["short name", "name"], is_stated),
        version: version.and_then(|it| {
            Some(it.split(' ').find(|it| is_version(it))?.trim_start_matches('v').into())
        }),
        source: get(&["url", "upstream git", "homepage", "value", "source"], |it| {
            it.contains("://") && !it.contains(' ')
        }),
        license: get(&["license"], is_stated).and_then(|it| field_license(&it)).filter(is_known),
    };
    (provenance.source.is_some() || provenance.name.is_some() && provenance.version.is_some())
        .then_some(provenance)
}

/// The folder and the address of each submodule.
pub fn submodules(file: &File) -> impl Iterator<Item = (LocationBuf, String)> {
    let sections = file.text.as_deref().unwrap_or_default().split("[submodule");
    sections.filter_map(|section| {
        let value = |key: &str| {
            let mut pairs = section.lines().filter_map(|line| line.split_once('='));
            pairs
                .find(|(its, _)| its.trim() == key)
                .map(|(_, value)| value.trim().trim_matches('"'))
        };
        Some((file.path.folder().subfolder(value("path")?)?, value("url")?.into()))
    })
}
