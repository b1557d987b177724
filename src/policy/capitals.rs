//! Earlier releases wrote npm's and Go's purls without some of their capitals. What users recorded then still holds.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use packageurl::PackageUrl;

use super::target::without_version;
use crate::inventory::{FoundIn, Package};

/// The package's purl as earlier releases wrote it.
pub fn former_purl(package: &Package) -> Option<Cow<'_, str>> {
    let purl = package.purl.as_deref()?;
    // An SBOM's purls were always taken as they are.
    let has_changed = package.ecosystem.conventions().purl_keeps_capitals
        && package.found_in != FoundIn::Sbom
        && purl.contains(char::is_uppercase);
    let parsed = has_changed.then(|| purl.parse::<PackageUrl>().ok()).flatten();
    Some(parsed.map_or(purl.into(), |parsed| parsed.to_string().into()))
}

/// Today's spelling of the purls in a baseline.
pub struct Respelling<'a> {
    /// By the former purl, with its version and without.
    names: HashMap<String, &'a str>,
    present: HashSet<&'a str>,
}

impl<'a> Respelling<'a> {
    /// `None` if no package's purl has changed.
    pub fn of(packages: &'a [Package]) -> Option<Self> {
        let mut names = HashMap::default();
        for package in packages {
            if let (Some(Cow::Owned(former)), Some(purl)) = (former_purl(package), &package.purl) {
                names.insert(without_version(&former).to_owned(), without_version(purl));
                names.insert(former, without_version(purl));
            }
        }
        let purls = packages.iter().filter_map(|package| package.purl.as_deref());
        let present = || purls.flat_map(|purl| [purl, without_version(purl)]).collect();
        (!names.is_empty()).then(|| Self { names, present: present() })
    }

    /// A package that really has the lower-case name keeps what was recorded under it.
    pub fn apply(&self, recorded: &str) -> String {
        let name = without_version(recorded);
        let known = |key: &str| match self.present.get(key) {
            Some(_) => Some(name),
            None => self.names.get(key).copied(),
        };
        known(recorded).or_else(|| known(name)).unwrap_or(name).to_owned() + &recorded[name.len()..]
    }
}
