//! A gem's specification: Ruby that is read and never run, or the YAML inside a `.gem`.

use crate::detect::manifest::{Manifest, Upstream, extent, field_license, first_person, people};
use crate::ecosystem::prelude::*;

/// No list of licences or authors runs over more lines.
const MAX_LIST_LINES: usize = 32;

pub fn read(text: &str) -> Manifest {
    if text.starts_with("--- !ruby/object") { packed(text) } else { ruby(text) }
}

pub fn requests(text: &str) -> Requests {
    let requests = numbered_lines(text).filter_map(|(line, number)| {
        let (kind, arguments) =
            line.split('#').next()?.split_once(".add_")?.1.split_once("dependency")?;
        let scope = if kind == "development_" { Scope::Dev } else { Scope::Runtime };
        // A line that is indented past the usual, or that has a modifier, stands under a condition.
        let is_conditional = line.starts_with("    ")
            || arguments.contains(" if ")
            || arguments.contains(" unless ");
        let request = Request::new(quoted(arguments).next().unwrap_or_default(), "", scope, number);
        Some(Request { condition: if is_conditional { "if" } else { "" }.into(), ..request })
    });
    Ok(requests.collect())
}

fn packed(text: &str) -> Manifest {
    let documents = syntax::readable_yaml(text);
    let Some(root) = documents.first() else { return Manifest::default() };
    let (version, author) = (root.get("version").get("version"), first_person(root.get("authors")));
    let mut manifest = Manifest::of(root.get("name").str(), version.str(), author);
    let repository = root.get("metadata").get("source_code_uri").str();
    manifest.upstream =
        Upstream::new(people(root.get("authors")), repository, root.get("homepage").str());
    let licenses = root.get("licenses");
    manifest.list(licenses.strings().filter_map(field_license), extent(licenses));
    manifest
}

fn ruby(text: &str) -> Manifest {
    let lines: Vec<&str> = text.lines().collect();
    let assigned = |attributes: &[&str]| {
        (0..lines.len()).find_map(|at| {
            let (target, value) = lines[at].split_once('=')?;
            let (receiver, attribute) = target.trim().split_once('.')?;
            let is_wanted = attributes.contains(&attribute) && !receiver.contains(['#', ' ']);
            is_wanted.then(|| literals(value, &lines[at + 1..], at as u32 + 1))
        })
    };
    let first = |attributes| assigned(attributes).and_then(|(values, _)| values.first().copied());
    let mut manifest =
        Manifest::of(first(&["name"]), first(&["version"]), first(&["authors", "author"]));
    let authors = assigned(&["authors", "author"]).unwrap_or_default().0;
    manifest.upstream = Upstream::new(authors, None, first(&["homepage"]));
    if let Some((names, lines)) = assigned(&["license", "licenses"]) {
        manifest.list(names.into_iter().filter_map(field_license), lines);
    }
    manifest
}

/// The strings in a value that starts on `line` and may be a list that goes on over `following`.
fn literals<'a>(value: &'a str, following: &[&'a str], line: u32) -> (Vec<&'a str>, (u32, u32)) {
    let value = value.trim();
    let is_words = value.starts_with("%w") || value.starts_with("%W");
    let is_list = is_words || value.starts_with('[');
    let closers: &[char] = if is_words { &[']', ')', '}'] } else { &[']'] };
    let start = if is_words { value.get(3..).unwrap_or("") } else { value };
    let (mut found, mut last) = (Vec::new(), line);
    let pieces = [start].into_iter().chain(following.iter().copied()).take(MAX_LIST_LINES);
    for (piece, number) in pieces.zip(line..) {
        let inside = piece.split_once(closers).map_or(piece, |(inside, _)| inside);
        if is_words {
            found.extend(inside.split_whitespace());
        } else {
            found.extend(quoted(inside));
        }
        last = number;
        if !is_list || inside.len() < piece.len() {
            break;
        }
    }
    (found, (line, last))
}

/// The strings in quotes, or in the `%q{…}` and `%q<…>` that older versions wrote, up to a comment.
fn quoted(mut code: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (at, open) =
            code.char_indices().find(|(_, c)| matches!(c, '"' | '\'' | '{' | '<' | '#'))?;
        let close = match open {
            '#' => return None,
            '{' => '}',
            '<' => '>',
            quote => quote,
        };
        let (literal, rest) = code[at + 1..].split_once(close)?;
        code = rest;
        Some(literal)
    })
}
