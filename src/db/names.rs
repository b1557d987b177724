//! The names and addresses by which notices refer to licences.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::layout::url_key;
use super::lexicon::Phrase;
use super::token::WordId;

include!(concat!(env!("OUT_DIR"), "/names.rs"));

/// Licences that differ only in their version.
#[derive(Debug)]
pub struct Family {
    /// Each version (without a trailing ".0") and its identifier, the oldest first.
    pub members: &'static [(&'static str, &'static str)],
    /// What the name means when no version is given, if that is not the newest member.
    pub unversioned: Option<&'static str>,
    /// The starts of the identifiers that people loosely call by this name.
    pub kin: &'static [&'static str],
    pub is_exception: bool,
}

#[derive(Debug)]
pub struct Name {
    family: u16,
    pub spelling: &'static str,
    /// A short name that is not also an ordinary word, a company or a program.
    pub unmistakable: bool,
}

impl Name {
    pub fn family(&self) -> &'static Family {
        &FAMILIES[usize::from(self.family)]
    }
}

/// The longest name at the start of `words`, and the number that came with its last word.
pub fn longest(words: impl Iterator<Item = (usize, WordId)>) -> Option<(&'static Name, usize)> {
    let (mut name, mut longest) = (Phrase::NAME_START, None);
    for (number, word) in words {
        if !name.extend(word) {
            break;
        }
        if let Some(known) = (name.classes() as usize).checked_sub(1) {
            longest = Some((&NAMES[known], number));
        }
    }
    longest
}

/// Whether some name starts with this word.
pub fn may_start(word: WordId) -> bool {
    { Phrase::NAME_START }.extend(word)
}

pub enum Address {
    /// The home of one licence.
    License(&'static str),
    /// A page that has shown several variants, this one last.
    Loose(&'static str),
    /// A page in a catalogue of licences: the rest of the address is a name.
    Catalogued(String),
}

pub fn address(url: &str) -> Option<Address> {
    let key = url_key(url);
    if let Ok(at) = ADDRESSES.binary_search_by(|(known, _)| known.cmp(&key.as_str())) {
        let is_loose = LOOSE_ADDRESSES.contains(&key.as_str());
        return Some(if is_loose { Address::Loose } else { Address::License }(ADDRESSES[at].1));
    }
    static FINDERS: LazyLock<Vec<(Finder, &str)>> = LazyLock::new(|| {
        let parts = CATALOGUES.iter().map(|entry| entry.split_once(' ').unwrap_or((entry, "")));
        parts.map(|(start, name)| (Finder::new(start), name)).collect()
    });
    FINDERS.iter().find_map(|(start, name)| {
        let rest = &key[start.find(key.as_bytes())? + start.needle().len()..];
        Some(Address::Catalogued(format!("{name} {rest}")))
    })
}

/// The one licence that an exception is published with, if there is one.
pub fn written_for(exception: &str) -> Option<&'static str> {
    WRITTEN_FOR.iter().find(|(known, _)| *known == exception).map(|(_, license)| *license)
}

/// The common licence that this variant is known as.
pub fn known_as(variant: &str) -> Option<&'static str> {
    KNOWN_AS.iter().find(|(known, _)| *known == variant).map(|(_, common)| *common)
}

/// The loose name's kin, if the licence is among them.
pub fn kin_of(id: &str) -> &'static [&'static str] {
    let mut all = FAMILIES.iter().map(|family| family.kin);
    all.find(|kin| kin.iter().any(|start| id.starts_with(start))).unwrap_or_default()
}
