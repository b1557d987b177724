//! What mix.exs says. It is a program, which is read by its words and never run.

use super::elixir::{ELIXIR, atom, is_set, literal, option};
use super::metadata;
use crate::detect::manifest::Manifest;
use crate::ecosystem::prelude::*;
use crate::scope::is_development;
use crate::syntax::code::{self, Piece};

#[derive(Default)]
pub struct Dependencies {
    /// Those that Mix locks.
    pub fetched: Vec<Request>,
    /// Those in a folder, with the path as the range.
    pub local: Vec<Request>,
    /// The addresses that it names for them.
    pub addresses: Vec<String>,
}

/// The value of the first `keyword:`, or of the attribute that stands there.
fn setting<'b, 'a>(pieces: &'b [Piece<'a>], keyword: &str) -> Option<&'b Piece<'a>> {
    let after = |word: &str| code::tails(pieces).find(|tail| tail[0].text == word)?.get(1);
    let value = after(keyword)?;
    if value.text.starts_with('@') { after(value.text) } else { Some(value) }
}

pub fn manifest(text: &str) -> Manifest {
    let pieces = ELIXIR.read(text).pieces;
    let version = setting(&pieces, "version:").and_then(|it| literal(std::slice::from_ref(it)));
    let manifest = Manifest::of(setting(&pieces, "app:").and_then(atom), version, None);
    metadata::with_licenses(manifest, setting(&pieces, "licenses:").map_or(&[], |it| &it.inner))
}

/// The folder inside the project that a keyword names.
pub fn folder(project: &Location, text: &str, keyword: &str) -> Option<LocationBuf> {
    text.contains(keyword).then_some(())?;
    project.subfolder(setting(&ELIXIR.read(text).pieces, keyword)?.string()?)
}

pub fn deps_folder(project: &Location, text: &str) -> LocationBuf {
    folder(project, text, "deps_path:").unwrap_or_else(|| project.child("deps/"))
}

pub fn requests(text: &str) -> Requests {
    Ok(dependencies(text).fetched)
}

pub fn dependencies(text: &str) -> Dependencies {
    let mut found = Dependencies::default();
    found.walk(&ELIXIR.read(text).pieces, "", false);
    found
}

impl Dependencies {
    /// `is_firm` says that the pieces are the list of dependencies itself, with no code around them.
    fn walk<'a>(&mut self, pieces: &[Piece<'a>], mut function: &'a str, is_firm: bool) {
        for (at, piece) in pieces.iter().enumerate() {
            let before = |back: usize| at.checked_sub(back).map_or("", |at| pieces[at].text);
            if matches!(before(1), "def" | "defp") {
                function = piece.text;
            }
            if piece.text == "{" {
                self.add(piece, function.contains("dep"), is_firm && matches!(before(1), "" | ","));
            }
            let is_body = matches!(before(1), "do" | "do:")
                && (2..=4).any(|back| before(back) == "deps")
                && (2..=3).all(|back| before(back) != "(" || pieces[at - back].inner.is_empty());
            let is_list = piece.text == "[" && (is_body || before(1) == "deps:");
            self.walk(&piece.inner, function, is_list);
        }
    }

    fn add(&mut self, tuple: &Piece, is_expected: bool, is_firm: bool) {
        let mut items = tuple.items();
        let (Some([first]), Some(second)) = (items.next(), items.next()) else { return };
        let Some(name) = atom(first) else { return };
        let range = literal(second).filter(|it| {
            it.trim_start_matches(['~', '>', '<', '=', '!', ' ']).starts_with(char::is_numeric)
        });
        let has = |keyword| option(tuple, keyword).is_some();
        let text = |keyword| option(tuple, keyword).and_then(literal);
        let request = |range: &str| Request::new(name, range, scope(tuple), tuple.line);
        if has("in_umbrella") {
            self.local.push(request(&format!("../{name}")));
        } else if has("path") {
            self.local.extend(text("path").map(|path| request(path).unless_firm(is_firm)));
        } else if range.is_some()
            || has("git")
            || has("github")
            || is_firm
            || is_expected && !matches!(name, "ok" | "error")
        {
            let request = request(range.unwrap_or_default()).unless_firm(is_firm);
            self.fetched.push(Request { is_from_git: has("git") || has("github"), ..request });
            self.addresses.extend(text("git").map(String::from));
            self.addresses.extend(text("github").map(|path| format!("github:{path}")));
        }
    }
}

fn scope(tuple: &Piece) -> Scope {
    match option(tuple, "only") {
        Some(environments) if are_for_development(environments) => Scope::Dev,
        // A release leaves such an application out.
        _ if is_set(tuple, "runtime", "false") => Scope::Build,
        _ if is_set(tuple, "optional", "true") => Scope::Optional,
        _ => Scope::Runtime,
    }
}

/// An environment with another name, such as `staging`, may be released.
fn are_for_development(value: &[Piece]) -> bool {
    let names: Vec<_> = match value {
        [sigil, words, ..] if sigil.text == "~w" => {
            words.inner.iter().map(|it| Some(it.text)).collect()
        }
        [list] if list.text == "[" => {
            list.inner.iter().filter(|it| it.text != ",").map(atom).collect()
        }
        _ => value.iter().map(atom).collect(),
    };
    let is_tooling = |name: &str| name == "bench" || name.split('_').any(is_development);
    !names.is_empty() && names.into_iter().all(|name| name.is_some_and(is_tooling))
}
