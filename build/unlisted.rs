//! The licences that SPDX does not list and licit knows by name.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::source::read;

pub const FILE: &str = "unlisted.yaml";
pub const PREFIX: &str = "LicenseRef-licit-";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unlisted {
    pub name: String,
    pub category: String,
    pub names: Vec<String>,
    #[serde(default)]
    pub addresses: Vec<String>,
}

/// Each with its identifier.
pub fn all() -> Vec<(&'static str, Unlisted)> {
    let licenses = read::<BTreeMap<String, Unlisted>>(FILE).into_iter();
    licenses.map(|(key, license)| (&*format!("{PREFIX}{key}").leak(), license)).collect()
}
