//! What a waiver, a clarification, a dismissal or a ban is about.

use percent_encoding::percent_decode_str;
use regex::Regex;

use super::Audit;
use super::lookup::{Keyed, fixed_keys};
use super::place::{PathGlob, Place};
use super::spelling::did_you_mean;
use crate::ecosystem;
use crate::inventory::Package;

/// With both a package and a path, both must match.
pub struct Target {
    pub package: Option<PackageName>,
    pub path: Option<PathGlob>,
    /// The folder of the policy that it is written in.
    pub folder: Place,
    pub is_inherited: bool,
}

/// A package URL in one spelling, whichever way it was encoded.
pub struct PackageName {
    name: String,
    version: Option<String>,
    /// The other spellings that a policy may have for a name whose capitals count: see `capitals`.
    lowered: Vec<String>,
    /// In a policy, the name may hold `*`.
    pattern: Option<Regex>,
}

/// A namespace's `@` follows a `/`, and a version's does not.
pub fn without_version(purl: &str) -> &str {
    purl.rsplit_once('@').map(|(name, _)| name).filter(|name| !name.ends_with('/')).unwrap_or(purl)
}

impl PackageName {
    pub fn parse(written: &str) -> Result<Self, String> {
        let kind = written.strip_prefix("pkg:").and_then(|rest| rest.split_once('/'));
        let Some((kind, _)) = kind.filter(|(_, name)| !name.is_empty()) else {
            return Err(format!(
                "`{written}` is not a package URL; write it as pkg:TYPE/NAME, with or without @VERSION"
            ));
        };
        // An SBOM may bring other types than those that licit reads, so only a near miss is refused.
        let kinds: Vec<_> = ecosystem::ALL.iter().map(|ecosystem| ecosystem.purl_type()).collect();
        if let Some(way_out) = did_you_mean(kind, kinds.iter().copied())
            .filter(|_| !kinds.contains(&kind) && is_near_miss(kind, &kinds))
        {
            return Err(format!("`{kind}` is not a package type{way_out}"));
        }
        let exact = Self::of(written);
        if kind.contains('*') || exact.version.as_ref().is_some_and(|it| it.contains('*')) {
            return Err(format!(
                "`{written}`: a `*` may stand in the name only; leave out the version to mean any"
            ));
        }
        let pattern = format!("^{}$", regex::escape(&exact.name).replace(r"\*", ".*"));
        let pattern = exact.name.contains('*').then(|| Regex::new(&pattern)).transpose();
        Ok(Self { pattern: pattern.map_err(|_| format!("`{written}` is too long"))?, ..exact })
    }

    pub fn of_package(package: &Package) -> Option<Self> {
        package.purl.as_deref().map(Self::of)
    }

    /// Its type and name in each way that an entry about it may have them.
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        [&self.name].into_iter().chain(&self.lowered).map(String::as_str)
    }

    pub fn has_version(&self) -> bool {
        self.version.is_some()
    }

    pub fn of(purl: &str) -> Self {
        let purl = purl.split(['?', '#']).next().unwrap_or(purl);
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let name = without_version(purl);
        let version = purl.get(name.len() + 1..).map(decode);
        let name = decode(name);
        let (kind, name) = name.split_once('/').unwrap_or((&name, ""));
        let ecosystem = ecosystem::of_purl_type(kind.trim_start_matches("pkg:"));
        let name = format!("{kind}/{}", ecosystem.canonical_name(name));
        let name =
            if ecosystem.conventions().purl_ignores_case { name.to_lowercase() } else { name };
        let has_capitals =
            ecosystem.conventions().purl_keeps_capitals && name.contains(char::is_uppercase);
        let parts = name.rsplit_once('/').filter(|_| has_capitals);
        let lowered = parts.map(|(start, last)| {
            vec![format!("{start}/{}", last.to_lowercase()), name.to_lowercase()]
        });
        Self { name, version, lowered: lowered.unwrap_or_default(), pattern: None }
    }

    pub fn covers(&self, other: &Self) -> bool {
        let mut names = other.spellings();
        names.any(|name| self.pattern.as_ref().map_or(self.name == name, |it| it.is_match(name)))
            && (self.version.is_none() || self.version == other.version)
    }
}

fn is_near_miss(kind: &str, kinds: &[&str]) -> bool {
    let lower = kind.to_lowercase();
    kinds.iter().any(|known| {
        known.starts_with(&lower)
            || known.len() > 3 && strsim::damerau_levenshtein(known, &lower) < 2
    })
}

impl Keyed for PackageName {
    fn keys(&self) -> Vec<&str> {
        fixed_keys(&self.name).collect()
    }
}

impl Keyed for Target {
    fn keys(&self) -> Vec<&str> {
        // A package that is not at hand has no files to look its entries up by.
        self.package
            .as_ref()
            .map(Keyed::keys)
            .or_else(|| self.path.as_ref().map(Keyed::keys))
            .unwrap_or_default()
    }
}

/// What entries about a package or a file are looked up by.
pub fn subjects<'a>(
    name: Option<&'a PackageName>,
    places: impl IntoIterator<Item = &'a Place>,
) -> impl Iterator<Item = &'a str> {
    name.into_iter().flat_map(PackageName::spellings).chain(places.into_iter().map(Place::as_str))
}

impl Target {
    pub fn covers(
        &self,
        package: Option<&PackageName>,
        at_path: impl Fn(&PathGlob) -> bool,
    ) -> bool {
        self.package.as_ref().is_none_or(|wanted| package.is_some_and(|found| wanted.covers(found)))
            && self.path.as_ref().is_none_or(at_path)
    }

    /// Whether this run has looked wherever the target could be.
    pub fn is_within(&self, audit: &Audit) -> bool {
        let places = &audit.places;
        match &self.path {
            Some(glob) => places.cover(&glob.base),
            // An inherited entry may serve other projects, or a sibling of this folder.
            None if self.is_inherited => places.cover(&self.folder),
            None => places.cover(&self.folder) || places.cover(&places.working_folder),
        }
    }

    pub fn label(&self) -> String {
        let package =
            self.package.as_ref().map(|PackageName { name, version, .. }| match version {
                Some(version) => format!("{name}@{version}"),
                None => name.clone(),
            });
        let path = self.path.as_ref().map(|glob| glob.written.clone());
        package.into_iter().chain(path).collect::<Vec<_>>().join(" in ")
    }
}
