//! conanfile.txt, and conanfile.py, which is read and never run.

use std::sync::LazyLock;

use regex::Regex;

use super::reference::Reference;
use crate::detect::manifest::{Manifest, field_license};
use crate::ecosystem::prelude::*;
use crate::syntax::Lines;

pub const RECIPE: &str = "conanfile.py";
pub const LIST: &str = "conanfile.txt";

/// The comments of Python and its long strings, and the short strings, in which neither starts.
static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#""""(?s:.*?)(?:"""|\z)|'''(?s:.*?)(?:'''|\z)|#.*|("[^"\n]*"?|'[^'\n]*'?)"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// An attribute with its value, which goes on within brackets and after a backslash.
static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
    let value = r#"[(\[](?:"[^"\n]*"|'[^'\n]*'|[^)\]"'])*|(?:.*\\\r?\n)*.*"#;
    let pattern = format!(
        r"(?m)^([ \t]+)(?:self\.)?(name|version|license|(?:[a-z]+_)?requires)[ \t]*=[ \t]*({value})"
    );
    Regex::new(&pattern).expect("the pattern is valid")
});

/// A call that asks for a package, with what its first argument starts with.
static CALL: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?m)^([ \t]*)(.*?)self\.((?:[a-z]+_)?requires)(?:\.add)?\(\s*([^\s,)"']*(?:"[^"\n]*"|'[^'\n]*')?)(.*)"#;
    Regex::new(pattern).expect("the pattern is valid")
});

static STRING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""[^"\n]*"|'[^'\n]*'"#).expect("the pattern is valid"));

/// How far a statement that always runs is indented: in a class, and in a method.
const METHOD_INDENT: usize = 8;

/// The lines stay where they are.
fn without_comments(text: &str) -> std::borrow::Cow<'_, str> {
    COMMENT.replace_all(text, |found: &regex::Captures| match found.get(1) {
        Some(string) => string.as_str().into(),
        None => "\n".repeat(found[0].matches('\n').count()),
    })
}

fn strings(code: &str) -> impl Iterator<Item = &str> {
    STRING.find_iter(code).map(|found| &code[found.start() + 1..found.end() - 1])
}

pub fn manifest(text: &str) -> Manifest {
    let code = without_comments(text);
    let lines = Lines::new(code.as_bytes());
    let first = |key: &str| {
        ATTRIBUTE.captures_iter(&code).find(|it| it[2] == *key).and_then(|it| it.get(3))
    };
    let literal = |key| strings(first(key)?.as_str()).next();
    let mut manifest = Manifest::of(literal("name"), literal("version"), None);
    if let Some(value) = first("license") {
        // A new recipe has a prompt in angle brackets there.
        let names = strings(value.as_str()).filter(|name| !name.starts_with('<'));
        manifest.list(
            names.filter_map(field_license),
            (lines.at(value.start()), lines.at(value.end())),
        );
    }
    manifest
}

fn scope_of(kind: &str) -> Option<Scope> {
    match kind {
        "requires" => Some(Scope::Runtime),
        "tool_requires" | "build_requires" | "python_requires" => Some(Scope::Build),
        "test_requires" => Some(Scope::Dev),
        _ => None,
    }
}

fn request(written: &str, scope: Scope, line: u32) -> Request {
    match Reference::parse(written) {
        Some(it) => Request::new(it.name, it.version, scope, line),
        None => Request { scope, ..Request::unnamed(line) },
    }
}

pub fn requests(text: &str) -> Vec<Request> {
    let code = without_comments(text);
    let (lines, mut requests) = (Lines::new(code.as_bytes()), Vec::new());
    let line_of = |found: &regex::Captures| lines.at(found.get_match().start());
    for found in ATTRIBUTE.captures_iter(&code) {
        let (Some(scope), value, line) = (scope_of(&found[2]), found[3].trim(), line_of(&found))
        else {
            continue;
        };
        let written = strings(value)
            .flat_map(|it| if it.contains('[') { vec![it] } else { it.split(',').collect() });
        requests.extend(written.filter(|it| it.contains('/')).map(|it| request(it, scope, line)));
        let is_computed =
            value.starts_with(char::is_alphabetic) && value != "None" && !value.contains('/');
        requests.extend(is_computed.then(|| request("", scope, line)));
    }
    for found in CALL.captures_iter(&code) {
        // A test package asks for the recipe beside it, and an override asks for nothing.
        let is_empty = found[4].contains("tested_reference_str")
            || found[5].replace(' ', "").contains("override=True");
        let Some(scope) = scope_of(&found[3]).filter(|_| !is_empty) else { continue };
        let is_conditional =
            found[1].replace('\t', "    ").len() > METHOD_INDENT || !found[2].is_empty();
        let condition = if is_conditional { "the recipe decides".into() } else { String::new() };
        let written = strings(&found[4]).next().unwrap_or_default();
        requests.push(Request { condition, ..request(written, scope, line_of(&found)) });
    }
    requests
}

pub fn listed_requests(text: &str) -> Vec<Request> {
    let (mut scope, mut requests) = (None, Vec::new());
    for (line, number) in numbered_lines(text) {
        // A `#` with no space before it starts a revision.
        let line = line.split(" #").next().unwrap_or(line).trim();
        if let Some(section) = line.strip_prefix('[') {
            scope = scope_of(section.trim_end_matches(']'));
        } else if !line.is_empty() && !line.starts_with('#') {
            requests.extend(scope.map(|scope| request(line, scope, number)));
        }
    }
    requests
}
