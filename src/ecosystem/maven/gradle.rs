//! gradle.lockfile.

use std::sync::Arc;

use super::verification::{self, Metadata};
use super::{BUILD_SCRIPTS, SETTINGS, build_script, catalog};
use crate::ecosystem::prelude::*;
use crate::store::Memo;

/// What all the modules of a build read, by its path.
#[derive(Default)]
struct Shared {
    metadata: Memo<LocationBuf, Arc<Result<Metadata, syntax::Error>>>,
    catalogs: Memo<LocationBuf, Arc<HashMap<String, Vec<String>>>>,
    repositories: Memo<LocationBuf, Vec<(String, bool)>>,
}

pub fn read(source: &LockSource, lock: &mut Lock) {
    lock.records_edges = false;
    lock.records_hashes = false;
    let Some(text) = lock.within_limit(source.text) else { return };
    if text.trim().is_empty() {
        lock.fail(1, "it is empty");
    }
    for (line, number) in numbered_lines(text) {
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
                let Some(_) =
                    lock.add(LockEntry { scope, ..LockEntry::new(name, Some(version), number) })
                else {
                    return;
                };
            }
            None => lock.fail(number, "the line is not group:name:version=configurations"),
        }
    }
    if !lock.path.name().eq_ignore_ascii_case("gradle.lockfile") {
        lock.project_folder = None;
    } else {
        read_scripts(source, lock);
    }
    let Some((path, text)) = source.nearest(verification::FILE) else { return };
    let shared = source.machine.once(Shared::default);
    match &*shared.metadata.get(path.clone(), || verification::read(&text).into()) {
        Ok(metadata) => verification::add_hashes(lock, &path, metadata),
        Err(error) => {
            let message = format!("{path} is not valid verification metadata: {}", error.cause);
            lock.problems.push(Problem::at(Rule::LockfileInvalid, &path, error.line, message));
        }
    }
    lock.companions.push(path);
}

/// The project's script names its dependencies. That of the whole build and its settings may add repositories.
fn read_scripts(source: &LockSource, lock: &mut Lock) {
    let mut repositories = Vec::new();
    if let Some((path, text)) = BUILD_SCRIPTS.iter().find_map(|name| source.beside(name)) {
        let mut script = build_script::read(&text);
        if let Some((path, text)) = source.nearest(catalog::FILE) {
            let aliases = source
                .machine
                .once(Shared::default)
                .catalogs
                .get(path, || catalog::read(&text).into());
            for request in &script.aliased {
                let names = aliases.get(&request.name).into_iter().flatten();
                script
                    .requests
                    .extend(names.map(|name| Request { name: name.clone(), ..request.clone() }));
            }
        }
        script.requests.retain(|request| !request.is_inherited);
        let names = Names::of(lock);
        for request in
            script.requests.iter().filter(|it| !it.name.is_empty() && it.condition.is_empty())
        {
            if names.get(&request.name).is_empty() {
                lock.report_stale(&path, request);
            }
        }
        lock.companions.push(path);
        repositories = script.repositories;
    }
    if let Some((path, settings)) = SETTINGS.iter().find_map(|name| source.nearest(name)) {
        repositories.extend(source.machine.once(Shared::default).repositories.get(
            path.clone(),
            || {
                let root = BUILD_SCRIPTS
                    .iter()
                    .filter_map(|name| source.tree.text(&path.folder().child(name)));
                let all =
                    root.chain([&*settings]).flat_map(|text| build_script::read(text).repositories);
                all.filter(|(_, is_shared)| *is_shared).collect()
            },
        ));
    }
    lock.set_registries(|_| repositories.iter().map(|(url, _)| url.as_str()));
}

/// A configuration's name is words in camel case, such as `paidReleaseUnitTestRuntimeClasspath`.
fn scope(configuration: &str) -> Scope {
    let configuration = configuration.trim();
    let starts = configuration.match_indices(char::is_uppercase).map(|(at, _)| at);
    let starts: Vec<_> = [0].into_iter().chain(starts).chain([configuration.len()]).collect();
    let words: Vec<_> = starts.windows(2).map(|word| &configuration[word[0]..word[1]]).collect();
    // What stands before `Release` is the name of a product flavour, such as `speedTest`.
    let mut after_flavour = words.iter().rev().take_while(|word| **word != "Release");
    if words[0] == "test"
        || words[0] == "debug" && !words.contains(&"Release")
        || after_flavour.any(|word| matches!(*word, "Test" | "Tests"))
    {
        Scope::Dev
    } else if configuration.to_ascii_lowercase().contains("runtime") {
        Scope::Runtime
    } else {
        Scope::Build
    }
}
