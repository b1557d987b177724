//! The hashes in Gradle's verification metadata.

use regex::{Regex, RegexBuilder};

use crate::ecosystem::prelude::*;

pub const FILE: &str = "gradle/verification-metadata.xml";

/// Rules past these limits excuse no missing hash.
const MAX_TRUST_RULES: usize = 1000;
const MAX_PATTERN_BYTES: usize = 256 << 10;

/// It is read once, for all the modules of a build.
pub struct Metadata {
    /// By name and version.
    components: HashMap<(String, String), Node>,
    verifies_signatures: bool,
    trusted: Vec<Trust>,
}

fn attribute<'a>(node: &'a Node, name: &str) -> &'a str {
    node.get(name).str().unwrap_or_default()
}

pub fn read(text: &str) -> Result<Metadata, syntax::Error> {
    let root = syntax::xml(text)?;
    let components = root.get("components").all("component").map(|component| {
        let name = format!("{}:{}", attribute(component, "@group"), attribute(component, "@name"));
        ((name, attribute(component, "@version").into()), component.clone())
    });
    let configuration = root.get("configuration");
    let rules = configuration.get("trusted-artifacts").all("trust").take(MAX_TRUST_RULES);
    Ok(Metadata {
        components: components.collect(),
        verifies_signatures: configuration.get("verify-signatures").is_true(),
        trusted: rules.filter_map(Trust::of).collect(),
    })
}

pub fn add_hashes(lock: &mut Lock, path: &Location, metadata: &Metadata) {
    let Metadata { components, verifies_signatures, trusted } = metadata;
    // With signatures or trusted artifacts, Gradle needs no hash for some releases.
    lock.records_hashes = !verifies_signatures;
    for entry in &mut lock.entries {
        let version = entry.version.as_deref().unwrap_or_default();
        let (group, name) = entry.name.split_once(':').unwrap_or_default();
        entry.hash_optional = version.ends_with("-SNAPSHOT")
            || trusted.iter().any(|rule| rule.covers([group, name, version]));
        let Some(component) = components.get(&(entry.name.clone(), version.into())) else {
            continue;
        };
        entry.hash_place = Some((path.to_owned(), component.line));
        for artifact in component.all("artifact") {
            let known_before = entry.hashes.len();
            for checksum in artifact.fields() {
                let Some(algorithm) = Algorithm::any_named(&checksum.key) else { continue };
                for node in std::iter::once(&checksum.value).chain(checksum.value.all("also-trust"))
                {
                    let hex = attribute(node, "@value");
                    let hash = Hash::hex(&format!("{}:{hex}", checksum.key), algorithm, hex);
                    entry
                        .hashes
                        .push(hash.of(Hashed::File(Some(attribute(artifact, "@name").into()))));
                }
            }
            if entry.hashes.len() > known_before {
                entry.file_names.push(attribute(artifact, "@name").into());
            }
        }
        if !lock.budget.take_hashes(&entry.hashes) {
            return;
        }
    }
}

/// A rule by which Gradle needs no hash for a release. It covers what matches all of its attributes.
struct Trust(Vec<(usize, Regex)>);

impl Trust {
    /// `None` if it is about single files, or is not valid.
    fn of(rule: &Node) -> Option<Self> {
        let attributes = ["@group", "@name", "@version"].into_iter().enumerate();
        let stated = attributes.filter_map(|(at, key)| Some((at, rule.get(key).str()?)));
        let patterns = stated.map(|(at, value)| {
            let pattern =
                if rule.get("@regex").is_true() { value.into() } else { regex::escape(value) };
            let regex = RegexBuilder::new(&format!("^(?:{pattern})$"))
                .size_limit(MAX_PATTERN_BYTES)
                .build();
            Some((at, regex.ok()?))
        });
        rule.get("@file").is_null().then(|| patterns.collect::<Option<_>>().map(Self))?
    }

    fn covers(&self, coordinates: [&str; 3]) -> bool {
        self.0.iter().all(|(at, pattern)| pattern.is_match(coordinates[*at]))
    }
}
