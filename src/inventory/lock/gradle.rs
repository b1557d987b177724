//! gradle.lockfile, with the hashes in gradle/verification-metadata.xml.

use foldhash::HashMap;

use super::{Entry, Lock, Source, numbered_lines};
use crate::digest::{Algorithm, Hash};
use crate::inventory::{Problem, Scope, tree};
use crate::rule::Rule;
use crate::syntax::{self, Node};

const VERIFICATION: &str = "gradle/verification-metadata.xml";

pub fn read(source: &Source, lock: &mut Lock) {
    lock.records_edges = false;
    lock.records_hashes = false;
    for (line, number) in numbered_lines(source.text) {
        let line = line.trim_start();
        if line.is_empty() || line.starts_with('#') || line.starts_with("empty=") {
            continue;
        }
        let release = line
            .split_once('=')
            .and_then(|(release, uses)| Some((release.rsplit_once(':')?, uses)));
        match release.filter(|((name, _), _)| name.contains(':')) {
            Some(((name, version), configurations)) => {
                let scope = configurations.split(',').map(scope).min().unwrap_or(Scope::Unknown);
                let Some(_) = lock.add(Entry { scope, ..Entry::new(name, Some(version), number) })
                else {
                    return;
                };
            }
            None => lock.fail(number, "the line is not group:name:version=configurations"),
        }
    }
    let above = tree::ancestors(&source.file.path).map(|folder| format!("{folder}{VERIFICATION}"));
    let mut found = above.filter_map(|path| source.tree.text(&path).map(|text| (path, text)));
    let Some((path, text)) = source.beside(VERIFICATION).or_else(|| found.next()) else { return };
    match syntax::xml(&text) {
        Ok(metadata) => add_hashes(lock, &path, &metadata),
        Err(error) => {
            let message = format!("{path} is not valid verification metadata: {}", error.cause);
            lock.problems.push(Problem::at(Rule::LockfileInvalid, &path, error.line, message));
        }
    }
    lock.companions.push(path);
}

fn scope(configuration: &str) -> Scope {
    let configuration = configuration.trim();
    if configuration.starts_with("test")
        || configuration.contains("Test")
        || configuration.starts_with("debug")
    {
        Scope::Dev
    } else if configuration.to_ascii_lowercase().contains("runtime") {
        Scope::Runtime
    } else {
        Scope::Build
    }
}

fn add_hashes(lock: &mut Lock, path: &str, metadata: &Node) {
    fn attribute<'a>(node: &'a Node, name: &str) -> &'a str {
        node.get(name).str().unwrap_or_default()
    }
    let components: HashMap<_, _> = metadata
        .get("components")
        .all("component")
        .map(|component| {
            let name =
                format!("{}:{}", attribute(component, "@group"), attribute(component, "@name"));
            ((name, attribute(component, "@version")), component)
        })
        .collect();
    // With signatures or trusted artifacts, Gradle needs no hash for some releases.
    let configuration = metadata.get("configuration");
    lock.records_hashes = !configuration.get("verify-signatures").is_true();
    let trusted: Vec<&Node> = configuration
        .get("trusted-artifacts")
        .all("trust")
        .filter(|trust| trust.get("@file").is_null())
        .collect();
    for entry in &mut lock.entries {
        let version = entry.version.as_deref().unwrap_or_default();
        let group = entry.name.split(':').next().unwrap_or_default();
        entry.hash_optional = version.ends_with("-SNAPSHOT")
            || trusted.iter().any(|trust| {
                trust.get("@regex").is_true() || [group, ""].contains(&attribute(trust, "@group"))
            });
        let Some(component) = components.get(&(entry.name.clone(), version)) else { continue };
        entry.hash_place = Some((path.into(), component.line));
        for artifact in component.all("artifact") {
            let known_before = entry.hashes.len();
            for checksum in artifact.entries() {
                let Some(algorithm) = Algorithm::named(&checksum.key) else { continue };
                for node in std::iter::once(&checksum.value).chain(checksum.value.all("also-trust"))
                {
                    let hex = attribute(node, "@value");
                    entry.hashes.push(Hash::hex(
                        &format!("{}:{hex}", checksum.key),
                        algorithm,
                        hex,
                    ));
                }
            }
            if entry.hashes.len() > known_before {
                entry.file_names.push(attribute(artifact, "@name").into());
            }
        }
        if !lock.room.take_hashes(&entry.hashes) {
            return;
        }
    }
}
