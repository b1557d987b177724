//! The names and addresses by which notices refer to licences.

use super::layout::{NAME_ROOT, url_key};
use super::lexicon;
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
    let steps = words.scan(NAME_ROOT, |node, (number, word)| {
        let (next, value) = lexicon::step(*node, word)?;
        *node = next;
        Some((value as usize, number))
    });
    steps.filter(|&(value, _)| value != 0).last().map(|(value, number)| (&NAMES[value - 1], number))
}

pub enum Address {
    /// The home of one licence.
    License(&'static str),
    /// A page in a catalogue of licences: the rest of the address is a name.
    Catalogued(String),
}

pub fn address(url: &str) -> Option<Address> {
    let key = url_key(url);
    if let Ok(at) = ADDRESSES.binary_search_by(|(known, _)| known.cmp(&key.as_str())) {
        return Some(Address::License(ADDRESSES[at].1));
    }
    CATALOGUES.iter().find_map(|catalogue| {
        let (start, name) = catalogue.split_once(' ').unwrap_or((catalogue, ""));
        key.split_once(start).map(|(_, rest)| Address::Catalogued(format!("{name} {rest}")))
    })
}

/// The one licence that an exception is published with, if there is one.
pub fn written_for(exception: &str) -> Option<&'static str> {
    WRITTEN_FOR.iter().find(|(known, _)| *known == exception).map(|(_, license)| *license)
}
