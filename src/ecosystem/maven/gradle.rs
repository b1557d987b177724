//! gradle.lockfile.

use super::{BUILD_SCRIPTS, build_script, verification};
use crate::ecosystem::prelude::*;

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
    } else if let Some((path, script)) = BUILD_SCRIPTS.iter().find_map(|name| source.beside(name)) {
        let repositories = build_script::repositories(&script);
        lock.set_registries(|_| repositories.iter().map(String::as_str));
        lock.companions.push(path);
    }
    let Some((path, text)) = source.nearest(verification::FILE) else { return };
    match syntax::xml(&text) {
        Ok(metadata) => verification::add_hashes(lock, &path, &metadata),
        Err(error) => {
            let message = format!("{path} is not valid verification metadata: {}", error.cause);
            lock.problems.push(Problem::at(Rule::LockfileInvalid, &path, error.line, message));
        }
    }
    lock.companions.push(path);
}

/// A configuration's name is words in camel case, such as `paidReleaseUnitTestRuntimeClasspath`.
fn scope(configuration: &str) -> Scope {
    let configuration = configuration.trim();
    let starts = configuration.match_indices(char::is_uppercase).map(|(at, _)| at);
    let starts: Vec<_> = [0].into_iter().chain(starts).chain([configuration.len()]).collect();
    let words: Vec<_> = starts.windows(2).map(|word| &configuration[word[0]..word[1]]).collect();
    // What stands before `Release` is the name of a product flavour, such as `speedTest`.
    let mut after_flavour = words.iter().rev().take_while(|word| **word != "Release");
    if matches!(words[0], "test" | "debug")
        || after_flavour.any(|word| matches!(*word, "Test" | "Tests"))
    {
        Scope::Dev
    } else if configuration.to_ascii_lowercase().contains("runtime") {
        Scope::Runtime
    } else {
        Scope::Build
    }
}
