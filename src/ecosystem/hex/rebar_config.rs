//! What rebar.config asks for.

use super::REBAR_CONFIG;
use super::erlang::{self, ERLANG, scalar};
use crate::ecosystem::prelude::*;
use crate::syntax::code::Piece;

/// The profiles that releases are built with. Any other is taken to be for development.
const RELEASED: [&str; 2] = ["prod", "release"];

/// A profile's requests have the profile as their condition, since rebar3 never locks them.
pub fn requests(text: &str) -> Requests {
    let code = ERLANG.read(text);
    let mut requests = listed(&code.pieces, Scope::Runtime, "");
    for (profile, settings) in erlang::pairs(erlang::list(&code.pieces, "profiles")) {
        let scope = if RELEASED.contains(&profile) { Scope::Runtime } else { Scope::Dev };
        requests.extend(listed(&settings.inner, scope, profile));
    }
    // What stands past a fault may be anything.
    requests.extend(code.fault.map(|(line, _)| Request::unnamed(line)));
    Ok(requests)
}

/// What the application in a folder needs as a dependency.
pub fn needs(tree: Tree, folder: &Location) -> Vec<Request> {
    let text = tree.text(&folder.child(REBAR_CONFIG)).unwrap_or_default();
    listed(&ERLANG.read(text).pieces, Scope::Runtime, "")
}

fn listed(settings: &[Piece], scope: Scope, profile: &str) -> Vec<Request> {
    let request = |term: &Piece| {
        let name = scalar(term.inner.first().unwrap_or(term))?;
        let range = term.inner.get(2).and_then(Piece::string).unwrap_or_default();
        Some(Request { condition: profile.into(), ..Request::new(name, range, scope, term.line) })
    };
    erlang::list(settings, "deps").iter().filter_map(request).collect()
}
