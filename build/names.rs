//! Compiles the names and addresses by which notices refer to licences.
//!
//! Identifiers that differ only in their version form a family. A name leads to a family, and the
//! grammar picks the member by the version that stands beside the name.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;

use crate::ids;
use crate::layout::{NAME_ROOT, url_key};
use crate::source::{emit, read, reject};
use crate::token::{WordId, plain_version};
use crate::unlisted;
use crate::words::{Trie, Words, expand};

const FILE: &str = "aliases.yaml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Aliases {
    names: BTreeMap<String, Vec<String>>,
    unversioned: BTreeMap<String, String>,
    kin: BTreeMap<String, Vec<String>>,
    unmistakable: Vec<String>,
    misspelt: Vec<String>,
    written_for: BTreeMap<String, String>,
    addresses: BTreeMap<String, Vec<String>>,
    outdated_addresses: Vec<String>,
    loose_addresses: Vec<String>,
    known_as: BTreeMap<String, String>,
    catalogues: Vec<String>,
}

/// Each member's version and identifier. An exact identifier is a family of one with no version.
type Family = Vec<(String, &'static str)>;

struct Names<'a> {
    words: &'a mut Words,
    trie: &'a mut Trie,
    /// The word "version", which names are matched without.
    version: WordId,
    /// The family of each name, and its spelling.
    list: Vec<(String, String)>,
}

impl Names<'_> {
    /// The first family to claim a name keeps it.
    fn add(&mut self, family: &str, name: &str) {
        let ids: Vec<_> =
            self.words.ids(name).into_iter().filter(|&id| id != self.version).collect();
        let value = self.trie.value(NAME_ROOT, &ids);
        if *value == 0 && !ids.is_empty() {
            self.list.push((family.into(), name.trim().into()));
            *value = self.list.len() as u128;
        }
    }
}

pub fn write(words: &mut Words, trie: &mut Trie) {
    let aliases: Aliases = read(FILE);
    aliases.misspelt.iter().for_each(|word| words.allow_slips(word));
    let mut families = families();
    for choice in aliases.names.keys().filter(|key| key.contains(' ')) {
        spdx::Expression::parse(choice).unwrap_or_else(|error| reject(FILE, error));
        families.insert(choice.clone(), vec![(String::new(), choice.clone().leak())]);
    }
    let unlisted = unlisted::all();
    families.extend(unlisted.iter().map(|&(id, _)| (id.into(), vec![(String::new(), id)])));
    let version = words.ids("version")[0];
    let mut names = Names { words, trie, version, list: Vec::new() };
    let mut keys = aliases.names.keys().chain(aliases.unversioned.keys()).chain(aliases.kin.keys());
    if let Some(stray) = keys.find(|key| !families.contains_key(*key)) {
        reject(FILE, format!("`{stray}` is neither an identifier nor one without its version"));
    }
    for (family, patterns) in &aliases.names {
        patterns
            .iter()
            .flat_map(|pattern| expand(FILE, pattern))
            .for_each(|name| names.add(family, &name));
    }
    for (id, license) in &unlisted {
        let spelt = license.names.iter().flat_map(|pattern| expand(unlisted::FILE, pattern));
        spelt.for_each(|name| names.add(id, &name));
    }
    for family in families.keys().filter(|family| !family.contains(' ')) {
        names.add(family, family);
    }
    for (family, members) in &families {
        for (version, id) in members {
            spoken_names(id, version).iter().for_each(|name| names.add(family, name));
        }
    }

    let mut code = String::from("pub static FAMILIES: &[Family] = &[\n");
    for (family, members) in &families {
        let unversioned = aliases.unversioned.get(family);
        if let Some(stray) = unversioned.filter(|id| !ids::licenses().contains(&id.as_str())) {
            reject(FILE, format!("`{stray}` is not a current SPDX identifier"));
        }
        let kin = aliases.kin.get(family).cloned().unwrap_or_default();
        let is_exception = spdx::exception_id(members[0].1).is_some();
        let _ = writeln!(
            code,
            "Family {{ members: &{members:?}, unversioned: {unversioned:?}, kin: &{kin:?}, is_exception: {is_exception} }},"
        );
    }
    code += "];\npub static NAMES: &[Name] = &[\n";
    for (family, spelling) in &names.list {
        let number = families.keys().position(|known| known == family).expect("a known family");
        let unmistakable =
            aliases.unmistakable.iter().any(|name| name.eq_ignore_ascii_case(spelling));
        let _ = writeln!(
            code,
            "Name {{ family: {number}, spelling: {spelling:?}, unmistakable: {unmistakable} }},"
        );
    }
    let mut catalogues = aliases.catalogues.clone();
    for (id, license) in &unlisted {
        catalogues.extend(license.addresses.iter().map(|address| format!("{address} {id}")));
    }
    let _ = writeln!(code, "];\npub static CATALOGUES: &[&str] = &{catalogues:?};");
    for (exception, license) in &aliases.written_for {
        spdx::Expression::parse(&format!("{license} WITH {exception}"))
            .unwrap_or_else(|error| reject(FILE, error));
    }
    let _ = writeln!(
        code,
        "static WRITTEN_FOR: &[(&str, &str)] = &{:?};",
        aliases.written_for.iter().collect::<Vec<_>>()
    );
    let _ = writeln!(code, "static LOOSE_ADDRESSES: &[&str] = &{:?};", aliases.loose_addresses);
    let known_as: Vec<_> = aliases.known_as.iter().collect();
    let mut named = known_as.iter().flat_map(|&(variant, common)| [variant, common]);
    if let Some(stray) = named.find(|id| !ids::licenses().contains(&id.as_str())) {
        reject(FILE, format!("`{stray}` is not a current SPDX identifier"));
    }
    let _ = writeln!(code, "static KNOWN_AS: &[(&str, &str)] = &{known_as:?};");
    emit("names.rs", code + &addresses(&aliases.addresses, &aliases.outdated_addresses));
}

fn families() -> BTreeMap<String, Family> {
    let mut families: BTreeMap<String, Family> = BTreeMap::new();
    for id in
        ids::licenses().into_iter().chain(ids::exceptions()).filter(|id| !id.ends_with("-or-later"))
    {
        let versioned = id.trim_end_matches("-only").rsplit_once('-').filter(|(_, version)| {
            version.contains('.') && version.starts_with(|first: char| first.is_ascii_digit())
        });
        let (family, version) = versioned.unwrap_or((id.trim_end_matches("-only"), ""));
        let version = String::from_utf8_lossy(plain_version(version.as_bytes())).into_owned();
        families.entry(family.into()).or_default().push((version, id));
    }
    families
}

/// SPDX's full name with its version cut off, with and without the parts in brackets or quotes.
fn spoken_names(id: &str, version: &str) -> Vec<String> {
    let exception = || id.parse::<&dyn license::Exception>().ok().map(|exception| exception.name());
    let Some(full) = spdx::license_id(id).map(|license| license.full_name).or_else(exception)
    else {
        return Vec::new();
    };
    let full = full.strip_prefix("The ").unwrap_or(full);
    let is_version = |word: &&str| {
        !version.is_empty() && word.trim_start_matches(['v', 'V']).starts_with(version)
    };
    let name = full.split(' ').take_while(|word| !is_version(word)).collect::<Vec<_>>().join(" ");
    // What follows the brackets of an unversioned variant is all that sets it apart.
    let short = name
        .split([',', '('])
        .next()
        .filter(|short| !short.contains(|digit: char| digit.is_ascii_digit()))
        .unwrap_or(&name)
        .to_owned();
    let bare = short.trim_end().trim_end_matches(" License").to_owned();
    // A one-word remainder such as "Python" or "Open" would be taken from ordinary prose.
    [name, short, bare].into_iter().filter(|name| name.trim().contains(' ')).collect()
}

/// An address that SPDX gives for several licences goes to the one with the shortest identifier.
fn addresses(own: &BTreeMap<String, Vec<String>>, outdated: &[String]) -> String {
    let mut addresses: BTreeMap<String, &str> = BTreeMap::new();
    let mut licenses = ids::licenses();
    for (id, urls) in own {
        if !licenses.contains(&id.as_str()) {
            reject(FILE, format!("`{id}` is not a current SPDX identifier"));
        }
        addresses.extend(
            urls.iter().flat_map(|url| expand(FILE, url)).map(|url| (url_key(&url), id.as_str())),
        );
    }
    licenses.sort_by_key(|id| id.len());
    for id in licenses {
        let urls = id
            .parse::<&dyn license::License>()
            .map(|license| license.see_also())
            .unwrap_or_default();
        // SPDX also cites source files, whole sites and parts of pages, none of which name one licence.
        let names_it = |url: &&&str| {
            let key = url_key(url);
            let about_licenses =
                ["licen", "legal", "creativecommons", "copyright", &id.to_lowercase()]
                    .iter()
                    .any(|word| key.contains(word));
            !url.contains(['#', '?'])
                && about_licenses
                && !["/blob/", "/tree/"].iter().any(|part| key.contains(part))
        };
        for url in urls.iter().filter(names_it) {
            addresses.entry(url_key(url)).or_insert(id);
        }
    }
    addresses.retain(|url, _| !outdated.contains(url));
    format!(
        "static ADDRESSES: &[(&str, &str)] = &{:?};\n",
        addresses.into_iter().collect::<Vec<_>>()
    )
}
