//! The syntax that go.mod and go.work share.

use std::sync::LazyLock;

use regex::Regex;

use crate::ecosystem::prelude::*;

/// A quoted path may hold spaces.
static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""[^"]*"|`[^`]*`|\S+"#).expect("the pattern is valid"));

const OTHER_DIRECTIVES: [&str; 5] = ["toolchain", "exclude", "retract", "godebug", "ignore"];

/// A module's path, with its version unless it is a folder or stands for every version.
pub type Module<'a> = (&'a str, Option<&'a str>);

#[derive(Default)]
pub struct Directives<'a> {
    pub name: &'a str,
    /// Each with its line, and whether it is direct.
    pub required: Vec<(Module<'a>, u32, bool)>,
    pub replaced: HashMap<Module<'a>, Module<'a>>,
    pub minor_version: Option<u32>,
    /// The packages that `go tool` runs.
    pub tools: Vec<&'a str>,
    /// The folders of a workspace's modules.
    pub used: Vec<&'a str>,
    /// The first line that is not valid, and why.
    pub error: Option<(u32, String)>,
}

pub fn module<'a>(words: &[&'a str]) -> Option<Module<'a>> {
    match *words {
        [path] => Some((path, None)),
        [path, version] => Some((path, Some(version))),
        _ => None,
    }
}

pub fn replacement<'a>(words: &[&'a str]) -> Option<(Module<'a>, Module<'a>)> {
    let arrow = words.iter().position(|word| *word == "=>")?;
    module(&words[..arrow]).zip(module(&words[arrow + 1..]))
}

pub fn parse(text: &str) -> Directives<'_> {
    let mut manifest = Directives::default();
    let mut block: Option<(&str, u32)> = None;
    for (line, number) in numbered_lines(text) {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        let code = code.trim();
        if let Some(directive) = code.strip_suffix('(') {
            block = Some((directive.trim(), number));
            continue;
        }
        let words = WORD.find_iter(code).map(|word| word.as_str().trim_matches(['"', '`']));
        let words: Vec<&str> =
            block.map(|(directive, _)| directive).into_iter().chain(words).collect();
        match words[..] {
            _ if code.is_empty() || code.ends_with("()") || code.ends_with("( )") => {}
            [_, ")"] => block = None,
            ["module", name] => manifest.name = name,
            ["tool", package] => manifest.tools.push(package),
            ["use", folder] => manifest.used.push(folder),
            ["go", version] => {
                let mut numbers = version.split(|each: char| !each.is_ascii_digit());
                manifest.minor_version = numbers.nth(1).and_then(|minor| minor.parse().ok());
            }
            ["require", path, version] => {
                manifest.required.push((
                    (path, Some(version)),
                    number,
                    !comment.trim().starts_with("indirect"),
                ));
            }
            ["replace", ref rest @ ..] if replacement(rest).is_some() => {
                manifest.replaced.extend(replacement(rest))
            }
            [directive, ..] if OTHER_DIRECTIVES.contains(&directive) => {}
            _ => {
                manifest.error =
                    manifest.error.or(Some((number, "the line is not a directive".into())))
            }
        }
    }
    if let Some((directive, line)) = block {
        manifest.error =
            manifest.error.or(Some((line, format!("its `{directive}` block is never closed"))));
    }
    manifest
}
