//! A pod's specification, as JSON or as Ruby that is read and never run.

use super::ruby::{RUBY, literal, option, pod_of};
use crate::detect::manifest::{Manifest, extent, field_license};
use crate::ecosystem::prelude::*;
use crate::syntax::code::{self, Piece};

/// A plugin asks for the framework that loads it, which the app brings along.
const HOSTS: [&str; 4] = ["Flutter", "FlutterMacOS", "React", "React-Core"];

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

pub fn read(text: &str) -> Manifest {
    if is_json(text) {
        let root = syntax::readable(syntax::json(text));
        let authors = root.get("authors");
        let author = keys(authors).chain(authors.strings()).next();
        let mut manifest = Manifest::of(root.get("name").str(), root.get("version").str(), author);
        let field = root.get("license");
        let field = if field.is_map() { field.get("type") } else { field };
        manifest.state(field.str().and_then(field_license), extent(field));
        return manifest;
    }
    let code = RUBY.read(text);
    let assigned = |attribute| {
        code::tails(&code.pieces).find(|it| code::starts_with(it, &[attribute, "="]))?.get(2)
    };
    let text_of = |attribute| assigned(attribute).and_then(literal);
    let mut manifest = Manifest::of(text_of(".name"), text_of(".version"), None);
    let field = assigned(".license").and_then(|value| match value.text {
        "{" => value.items().find_map(|item| option(item, "type")?.first()),
        _ => Some(value),
    });
    if let Some(field) = field {
        manifest.state(literal(field).and_then(field_license), (field.line, field.line));
    }
    manifest
}

/// A subspec's dependencies count only if that subspec is used, so none is sure to be locked.
pub fn requests(text: &str) -> Requests {
    let mut asked = Vec::new();
    if is_json(text) {
        asked_in_json(&syntax::json(text)?, &mut asked);
    } else {
        let code = RUBY.read(text);
        let calls = code::tails(&code.pieces).filter(|it| it[0].text == ".dependency");
        let name = |first: &Piece| Some(literal(first.inner.first().unwrap_or(first))?.to_owned());
        asked.extend(calls.filter_map(|call| Some((name(call.get(1)?)?, call[0].line))));
    }
    let own = read(text).name.unwrap_or_default();
    let pods = asked.iter().map(|(name, line)| (pod_of(name), *line));
    let others = pods.filter(|(pod, _)| *pod != own && !HOSTS.contains(pod));
    Ok(others
        .map(|(pod, line)| Request::new(pod, "", Scope::Runtime, line).unless_firm(false))
        .collect())
}

fn asked_in_json(spec: &Node, asked: &mut Vec<(String, u32)>) {
    asked.extend(spec.get("dependencies").fields().iter().map(|it| (it.key.clone(), it.line)));
    spec.children().for_each(|inner| asked_in_json(inner, asked));
}
