//! Tells the project's own code from other people's, by its holders and its licence.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::folder::is_license_file;
use crate::detect::manifest::{self, families};
use crate::detect::release::spelling;
use crate::detect::{Finding, Kind};
use crate::walk::File;

/// A holder of one in this many of the project's files that name any is the project's.
const DOMINANT_SHARE: usize = 3;
/// In a project of this many holders, none of whom dominates, one more says nothing.
const SMALLEST_COMMUNITY: usize = 30;
const FILLERS: [&str; 16] = [
    "the",
    "and",
    "inc",
    "ltd",
    "llc",
    "gmbh",
    "corp",
    "corporation",
    "authors",
    "contributors",
    "developers",
    "team",
    "project",
    "its",
    "affiliates",
    "others",
];

/// From the surest to be the project's own to the surest not to be.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Whose {
    Own,
    SameLicense,
    /// The code, or the project, says too little.
    Unsure,
    OtherLicense,
    OtherHolder,
}

type Words = BTreeSet<String>;

#[derive(Clone, Default)]
pub struct Owner {
    /// It takes all that states a licence for somebody else's.
    is_nobody: bool,
    pub is_community: bool,
    holders: Vec<Words>,
    families: HashSet<String>,
    names: HashSet<String>,
}

fn words(holder: &str) -> Words {
    let holder = holder.to_lowercase();
    let words = holder.split(|it: char| !it.is_alphanumeric());
    words.filter(|word| word.len() > 1 && !FILLERS.contains(word)).map(String::from).collect()
}

/// The Free Software Foundation holds the text of its licences, and not the code under them.
fn holders(finding: &Finding) -> impl Iterator<Item = &String> {
    finding
        .holders
        .iter()
        .filter(|it| finding.kind != Kind::Text || !it.starts_with("Free Software Foundation"))
}

impl Owner {
    pub fn nobody() -> Self {
        Self { is_nobody: true, ..Self::default() }
    }

    /// The holder whom a good share of these files name.
    pub fn of_code(files: &[&File]) -> Self {
        let mut counts: HashMap<&String, usize> = HashMap::default();
        let first_holders = files.iter().filter_map(|file| holders(file.findings.first()?).next());
        first_holders.for_each(|holder| *counts.entry(holder).or_default() += 1);
        let all: usize = counts.values().sum();
        let dominant = counts.iter().filter(|(_, count)| **count * DOMINANT_SHARE >= all);
        let holders: Vec<_> = dominant.map(|(holder, _)| words(holder)).collect();
        Self {
            is_community: holders.is_empty() && counts.len() >= SMALLEST_COMMUNITY,
            holders,
            ..Self::default()
        }
    }

    /// This owner, with what the licence files, manifests and build scripts of one folder add. `None` if there are none.
    pub fn with(&self, files: &[&File]) -> Option<Self> {
        let mut owner = None;
        for file in files.iter().filter(|_| !self.is_nobody) {
            let manifest = file.text.as_ref().and_then(|text| manifest::read(&file.path, text));
            let built =
                file.release.iter().filter(|it| !it.is_in_code).map(|it| it.name.clone()).next();
            let is_terms = is_license_file(file);
            if manifest.is_none() && built.is_none() && !is_terms {
                continue;
            }
            let (owner, manifest) =
                (owner.get_or_insert_with(|| self.clone()), manifest.unwrap_or_default());
            let first = file.findings.first().filter(|it| is_terms && it.kind != Kind::VendorBlock);
            let stated = first.into_iter().flat_map(|it| holders(it)).chain(&manifest.supplier);
            owner.holders.extend(stated.map(|it| words(it)));
            let licenses = first.map(|it| &it.license).into_iter().chain(&manifest.license);
            owner.families.extend(licenses.flat_map(families).map(String::from));
            owner.names.extend(
                manifest
                    .name
                    .iter()
                    .filter_map(|it| it.rsplit('/').next())
                    .map(spelling)
                    .chain(built),
            );
        }
        owner
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.names.contains(&spelling(name))
    }

    fn is(&self, holder: &str) -> bool {
        let words = words(holder);
        let is_same =
            |own: &Words| !own.is_empty() && (own.is_subset(&words) || words.is_subset(own));
        !words.is_empty()
            && (self.holders.iter().any(is_same)
                || self.is_called(&words.iter().map(String::as_str).collect::<String>()))
    }

    pub fn whose(&self, findings: &[&Finding]) -> Whose {
        if findings.is_empty() {
            return Whose::Unsure;
        }
        if self.is_nobody {
            return Whose::OtherHolder;
        }
        let held = findings.iter().filter(|it| holders(it).next().is_some());
        let (own, other): (Vec<&&Finding>, Vec<_>) =
            held.partition(|it| holders(it).any(|holder| self.is(holder)));
        let is_same =
            |it: &&&Finding| families(&it.license).iter().any(|it| self.families.contains(*it));
        match () {
            _ if !own.is_empty() && own.len() >= other.len() => Whose::Own,
            _ if !other.is_empty() && !self.holders.is_empty() && !self.is_community => {
                Whose::OtherHolder
            }
            _ if self.families.is_empty() => Whose::Unsure,
            _ if findings.iter().any(|it| is_same(&it)) => Whose::SameLicense,
            _ => Whose::OtherLicense,
        }
    }
}
