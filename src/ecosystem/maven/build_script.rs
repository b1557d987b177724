//! What a Gradle script asks for. It is a program, so only its blocks and literal strings are read.

use std::sync::LazyLock;

use regex::Regex;

use super::catalog;
use crate::ecosystem::prelude::*;

/// A comment, a shipped dependency, an address, the name that opens a block, another string, or a brace.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = [
        r"//.*|(?s:/\*.*?\*/)",
        r#"\b(?:implementation|api|runtimeOnly)[ (]+["'](?<name>[\w.-]+:[\w.-]+)(?::[^"'\n]*)?["']"#,
        r#"\b(?:url|setUrl|maven)[ =(]+(?:uri\()?["'](?<url>\w+://[^"'\n]*)["']"#,
        r"\b(?:implementation|api|runtimeOnly)[ (]+libs\.(?<alias>[\w.]+)",
        r"(?<applied>\bapply[ (]+from\b)",
        r"(?<block>\w[\w.]*)\s*(?:\([^(){}/]*\)\s*)?\{",
        r#""[^"\n]*"|'[^'\n]*'|[{}]"#,
    ];
    Regex::new(&pattern.join("|")).expect("the pattern is valid")
});

/// The blocks whose contents are for other projects of the build.
const FOR_OTHERS: [&str; 4] = ["subprojects", "allprojects", "project", "configure"];
/// The blocks whose dependencies and repositories are not those of the product.
const FOR_TOOLS: [&str; 6] =
    ["buildscript", "pluginManagement", "publishing", "uploadArchives", "constraints", "testing"];
/// Deeper blocks are not told apart, which keeps the work linear.
const MAX_DEPTH: usize = 32;

#[derive(Default)]
pub struct Script {
    pub requests: Vec<Request>,
    /// Those that are named by their aliases in the version catalog.
    pub aliased: Vec<Request>,
    /// The addresses that dependencies are fetched from, each with whether other projects use it too.
    pub repositories: Vec<(String, bool)>,
}

pub fn read(text: &str) -> Script {
    let (lines, mut script, mut open) =
        (syntax::Lines::new(text.as_bytes()), Script::default(), Vec::new());
    for token in TOKEN.captures_iter(text) {
        let (line, group) =
            (lines.at(token.get_match().start()), |name| token.name(name).map(|it| it.as_str()));
        if token[0].ends_with('{') && !token[0].starts_with('/') {
            open.push(group("block").unwrap_or_default());
        }
        let is_in = |names: &[&str]| {
            open.iter().take(MAX_DEPTH).flat_map(|it| it.split('.')).any(|it| names.contains(&it))
        };
        let is_firm =
            !is_in(&["if", "else", "project", "configure", "withId", "withPlugin", "withType"]);
        let request = |name| Request {
            is_inherited: is_in(&FOR_OTHERS) && !is_in(&["buildscript"]),
            condition: if is_firm { "" } else { "if" }.into(),
            ..Request::new(
                name,
                "",
                if name.is_empty() { Scope::Unknown } else { Scope::Runtime },
                line,
            )
        };
        if group("block") == Some("dependencies") || group("applied").is_some() && open.is_empty() {
            script.requests.push(request(""));
        } else if let Some(name) =
            group("name").filter(|_| is_in(&["dependencies"]) && !is_in(&FOR_TOOLS))
        {
            script.requests.push(request(name));
        } else if let Some(alias) =
            group("alias").filter(|_| is_in(&["dependencies"]) && !is_in(&FOR_TOOLS))
        {
            script.aliased.push(request(alias));
        } else if let Some(url) =
            group("url").filter(|_| is_in(&["repositories"]) && !is_in(&FOR_TOOLS))
        {
            let is_shared =
                is_in(&["subprojects", "allprojects", "dependencyResolutionManagement"]);
            script.repositories.push((url.into(), is_shared));
        } else if &token[0] == "}" {
            open.pop();
        }
    }
    script
}

/// The scripts that it applies, and its version catalog.
pub fn draws_on(tree: Tree, path: &Location, text: &str) -> Vec<Ground> {
    static LEAD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"\bapply[ (]+from\b"#).expect("the pattern is valid"));
    let catalog = tree.nearest(path, catalog::FILE).map(|it| Ground::File(it.path.clone()));
    files_after(&LEAD, tree, path, text).into_iter().chain(catalog).collect()
}
