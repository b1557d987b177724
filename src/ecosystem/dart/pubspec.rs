//! pubspec.yaml. It has no licence field, so a package's licence is that of its files.

use crate::detect::manifest::{Manifest, Upstream};
use crate::ecosystem::prelude::*;

pub fn parse(text: &str) -> Node {
    let first = syntax::readable_yaml(text).into_iter().next();
    first.unwrap_or_else(|| syntax::readable(syntax::json("null")))
}

pub fn manifest(text: &str) -> Manifest {
    let root = parse(text);
    let mut manifest = Manifest::of(root.get("name").str(), root.get("version").str(), None);
    manifest.upstream = Upstream::new([], root.get("repository").str(), root.get("homepage").str());
    manifest
}

pub fn requests(text: &str) -> Requests {
    Ok(syntax::yaml(text)?.iter().take(1).flat_map(requests_of).collect())
}

pub fn requests_of(pubspec: &Node) -> Vec<Request> {
    let tools = requests_in(pubspec.get("dev_dependencies"), Scope::Dev);
    needs_of(pubspec).into_iter().chain(tools).collect()
}

/// Pub fetches no development dependencies for a dependency.
pub fn needs_of(pubspec: &Node) -> Vec<Request> {
    requests_in(pubspec.get("dependencies"), Scope::Runtime).collect()
}

pub fn needs(text: &str) -> Vec<Request> {
    needs_of(&parse(text))
}
