//! What Package.swift and an Xcode project ask for. The first is a program, which is read and never run.

use std::sync::LazyLock;

use regex::Regex;

use super::pin;
use crate::ecosystem::prelude::*;
use crate::syntax::code::{self, Language, Piece};

static SWIFT: LazyLock<Language> = LazyLock::new(|| {
    Language::new(
        r"//.*|/\*(?s:.*?)(?:\*/|\z)",
        r#""""(?s:.*?)(?:"""|\z)|"(?:\\.|[^"\\\n])*"?|\w+"#,
    )
});

/// Before tools version 5.2, a target could use a product without naming its package.
static OLD_TOOLS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"swift-tools-version:\s*(?:[34]|5\.[01])\b").expect("the pattern is valid")
});

#[derive(Default)]
pub struct Package<'a> {
    /// Each has the package's identity as its name, and its address as its range.
    pub requests: Vec<Request>,
    /// The local packages, with the path as the range.
    pub paths: Vec<Request>,
    /// The lines of the targets that are downloaded ready-built.
    pub binaries: Vec<u32>,
    /// Each `.package(…)`, and whether it always counts.
    declared: Vec<(Declared<'a>, bool)>,
    /// What each string is used for, in lower case.
    uses: HashMap<String, Scope>,
    /// A target may use a package that it does not name.
    has_unnamed_uses: bool,
}

struct Declared<'a> {
    name: Option<&'a str>,
    place: Option<&'a str>,
    is_local: bool,
    line: u32,
}

impl<'a> Package<'a> {
    pub fn read(text: &'a str) -> Self {
        let code = SWIFT.read(text);
        let mut package = Self::default();
        let mut calls =
            code.pieces.windows(2).filter(|it| code::starts_with(it, &["Package", "("]));
        let only_call = calls.next().filter(|_| calls.next().is_none());
        let list = only_call.and_then(|call| argument(&call[1], "dependencies"));
        let list = list.and_then(|value| value.first()).filter(|list| list.text == "[");
        let firm = list.into_iter().flat_map(Piece::items).filter_map(|item| item.get(2));
        package.walk(&code.pieces, Scope::Runtime, &firm.map(std::ptr::from_ref).collect());
        package.has_unnamed_uses |= code.fault.is_some() || OLD_TOOLS.is_match(text);
        // A package whose address is computed may need any other.
        package.has_unnamed_uses |= package.declared.iter().any(|(it, _)| it.place.is_none());
        for (declared, is_firm) in std::mem::take(&mut package.declared) {
            let Some(place) = declared.place else {
                package
                    .requests
                    .extend((!declared.is_local).then(|| Request::unnamed(declared.line)));
                continue;
            };
            let identity = pin::identity(place);
            let names = declared.name.map(str::to_lowercase).into_iter().chain([identity.clone()]);
            let scope = names.filter_map(|name| package.uses.get(&name).copied()).min();
            let scope = scope.filter(|_| !package.has_unnamed_uses).unwrap_or(Scope::Runtime);
            let request = Request::new(&identity, place, scope, declared.line).unless_firm(is_firm);
            if declared.is_local { &mut package.paths } else { &mut package.requests }
                .push(request);
        }
        package
    }

    fn walk(&mut self, pieces: &[Piece<'a>], scope: Scope, firm: &HashSet<*const Piece<'a>>) {
        for (at, piece) in pieces.iter().enumerate() {
            if let Some(string) = piece.string() {
                let known = self.uses.entry(string.to_lowercase()).or_insert(scope);
                *known = scope.min(*known);
            }
            let called = pieces[..at].last().filter(|_| piece.text == "(").map_or("", |it| it.text);
            match called {
                "package" => {
                    let is_firm = firm.contains(&std::ptr::from_ref(piece));
                    self.declared.push((declared(piece), is_firm));
                }
                "binaryTarget" if argument(piece, "url").is_some() => {
                    self.binaries.push(piece.line)
                }
                "testTarget" => self.walk(&piece.inner, Scope::Dev, firm),
                "plugin" => self.walk(&piece.inner, scope.max(Scope::Build), firm),
                _ => {
                    let is_computed = |value| literal(value).is_none();
                    self.has_unnamed_uses |= called == "product"
                        && scope == Scope::Runtime
                        && argument(piece, "package").is_some_and(is_computed);
                    self.walk(&piece.inner, scope, firm);
                }
            }
        }
    }
}

fn declared<'a>(call: &Piece<'a>) -> Declared<'a> {
    let value = |label| argument(call, label);
    let place = value("url").or(value("id")).or(value("path")).and_then(literal);
    let (name, is_local) = (value("name").and_then(literal), value("path").is_some());
    Declared { name, place, is_local, line: call.line }
}

fn argument<'b, 'a>(call: &'b Piece<'a>, label: &str) -> Option<&'b [Piece<'a>]> {
    call.items().find(|item| code::starts_with(item, &[label, ":"])).map(|item| &item[2..])
}

fn literal<'a>(value: &[Piece<'a>]) -> Option<&'a str> {
    let [only] = value else { return None };
    only.string().filter(|string| !string.contains("\\("))
}

pub fn requests(text: &str) -> Requests {
    let Package { requests, binaries, .. } = Package::read(text);
    Ok(requests.into_iter().chain(binaries.into_iter().map(Request::unnamed)).collect())
}

/// The remote packages of an Xcode project. Each is taken to ship, whichever target uses it.
pub fn of_xcode(project: &str) -> Vec<Request> {
    let request = |(line, number): (&str, u32)| {
        let (key, value) = line.split_once('=')?;
        let url = value.trim_matches([' ', '\t', ';', '"']);
        (key.trim() == "repositoryURL")
            .then(|| Request::new(&pin::identity(url), url, Scope::Runtime, number))
    };
    numbered_lines(project).filter_map(request).collect()
}
