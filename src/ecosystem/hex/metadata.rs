//! What a package says of itself in Erlang's terms: Hex's metadata, and an application's resource file.

use super::erlang::{self, ERLANG, scalar};
use crate::detect::manifest::{Manifest, field_license};
use crate::ecosystem::prelude::*;
use crate::syntax::code::Piece;

pub const PACKED: &str = "metadata.config";
pub const UNPACKED: &str = "hex_metadata.config";

pub fn top_folder(manifest: &Location) -> LocationBuf {
    match manifest.name() {
        PACKED => manifest.folder().child("contents.tar.gz").members(),
        name if name.ends_with(".app.src") && manifest.name_above(0) == "src" => {
            manifest.folder().folder().to_owned()
        }
        _ => manifest.folder().to_owned(),
    }
}

pub fn read(text: &str) -> Manifest {
    let terms = ERLANG.read(text).pieces;
    let field = |key| erlang::value(&terms, key).and_then(scalar);
    with_licenses(
        Manifest::of(field("name"), field("version"), None),
        erlang::list(&terms, "licenses"),
    )
}

pub fn application(text: &str) -> Manifest {
    let terms = ERLANG.read(text).pieces;
    let [_, name, fields] = terms.first().map(erlang::elements).unwrap_or_default()[..] else {
        return Manifest::default();
    };
    // Words such as `git` have the build work the version out.
    let version = erlang::value(&fields.inner, "vsn").and_then(Piece::string);
    let version = version.filter(|version| version.starts_with(char::is_numeric));
    with_licenses(
        Manifest::of(scalar(name), version, None),
        erlang::list(&fields.inner, "licenses"),
    )
}

pub fn with_licenses(mut manifest: Manifest, list: &[Piece]) -> Manifest {
    if let Some((first, last)) = list.first().zip(list.last()) {
        let licenses = list.iter().filter_map(Piece::string).filter_map(field_license);
        manifest.list(licenses, (first.line, last.line));
    }
    manifest
}

/// A requirement is `{name, fields}`, or the fields alone with the name among them.
pub fn needs(text: &str) -> Vec<Request> {
    let terms = ERLANG.read(text).pieces;
    let listed = erlang::list(&terms, "requirements");
    let unnamed = listed.iter().filter(|term| term.text == "[").map(|fields| ("", fields));
    let request = |(name, fields): (&str, &Piece)| {
        let field = |key| erlang::value(&fields.inner, key).and_then(scalar);
        let scope = if field("optional") == Some("true") { Scope::Unknown } else { Scope::Runtime };
        Request::new(field("app").or(field("name")).unwrap_or(name), "", scope, fields.line)
    };
    erlang::pairs(listed).chain(unnamed).map(request).collect()
}
