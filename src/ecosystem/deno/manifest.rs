//! deno.json and import maps.

use std::sync::LazyLock;

use regex::Regex;

use crate::ecosystem::npm::split_descriptor;
use crate::ecosystem::prelude::*;

pub const NAMES: [&str; 2] = ["deno.json", "deno.jsonc"];

/// A package is asked for by its registry and its name, such as `npm:tiny-slug`. An address has no name.
pub fn requests(root: &Node) -> Vec<Request> {
    let imports = root
        .get("imports")
        .children()
        .chain(root.get("scopes").children().flat_map(Node::children));
    let request = |target: &Node| {
        let written = target.str()?;
        match split_specifier(written) {
            Some((name, range)) => Some(Request::new(&name, range, Scope::Runtime, target.line)),
            None => written.starts_with("http").then(|| Request::unnamed(target.line)),
        }
    };
    let elsewhere =
        root.get("importMap").str().map(|_| Request::unnamed(root.get("importMap").line));
    imports.filter_map(request).chain(elsewhere).collect()
}

/// The name with its registry, and the range, in `npm:name@range/path` or the same with `jsr:`.
pub fn split_specifier(specifier: &str) -> Option<(String, &str)> {
    let (registry, rest) =
        specifier.split_once(':').filter(|(it, _)| ["npm", "jsr"].contains(it))?;
    let rest = rest.trim_start_matches('/');
    let end = rest.match_indices('/').nth(usize::from(rest.starts_with('@')));
    let (name, range) = split_descriptor(&rest[..end.map_or(rest.len(), |(at, _)| at)]);
    Some((format!("{registry}:{name}"), range))
}

/// Its import map.
pub fn draws_on(tree: Tree, path: &Location, text: &str) -> Vec<Ground> {
    static LEAD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""importMap""#).expect("the pattern is valid"));
    files_after(&LEAD, tree, path, text)
}
