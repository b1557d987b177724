//! Cargo.toml.

use crate::detect::manifest::{Manifest, extent, field_license, first_person};
use crate::ecosystem::prelude::*;

const DEPENDENCY_TABLES: [(&str, Scope); 5] = [
    ("dependencies", Scope::Runtime),
    ("build-dependencies", Scope::Build),
    ("build_dependencies", Scope::Build),
    ("dev-dependencies", Scope::Dev),
    ("dev_dependencies", Scope::Dev),
];

pub fn read(text: &str) -> Manifest {
    let root = syntax::readable(syntax::toml(text));
    let (package, shared) = (root.get("package"), root.get("workspace").get("package"));
    let field = |key| {
        let inherits = package.is_null() || package.get(key).get("workspace").is_true();
        if inherits { shared.get(key) } else { package.get(key) }
    };
    let author = first_person(field("authors"));
    let mut manifest = Manifest::of(package.get("name").str(), field("version").str(), author);
    let (own, of_members) = (field("license"), shared.get("license"));
    manifest.state(own.str().and_then(field_license), extent(own));
    if of_members.str() != own.str() {
        let offered = of_members.str().and_then(field_license);
        manifest.members_license =
            offered.clone().filter(|it| own.str().and_then(field_license).as_ref() != Some(it));
        manifest.state(offered, extent(of_members));
    }
    if own.is_null() {
        manifest.point_to(field("license-file").str(), field("license-file").line);
    }
    manifest
}

pub fn dependencies(manifest: &Node) -> impl Iterator<Item = (&syntax::Field, Scope)> {
    let targets = manifest.get("target").fields().iter().map(|target| &target.value);
    std::iter::once(manifest).chain(targets).flat_map(|holder| {
        DEPENDENCY_TABLES.into_iter().flat_map(|(table, scope)| {
            holder.get(table).fields().iter().map(move |dependency| (dependency, scope))
        })
    })
}

/// `fields` are the dependency's own, or the workspace's if it inherits them.
pub fn request(dependency: &syntax::Field, fields: &Node, scope: Scope) -> Request {
    let name = fields.get("package").str().unwrap_or(&dependency.key);
    let range = fields.str().or(fields.get("version").str()).unwrap_or_default();
    let condition = if dependency.value.get("optional").is_true() { "optional" } else { "" };
    Request { condition: condition.into(), ..Request::new(name, range, scope, dependency.line) }
}

/// What a Cargo.toml asks for, without what it inherits from a workspace.
pub fn requests(text: &str) -> Requests {
    let manifest = syntax::toml(text)?;
    Ok(dependencies(&manifest).map(|(it, scope)| request(it, &it.value, scope)).collect())
}

/// The value of a key of `[package]` that the manifest leaves to its workspace.
pub fn inherited<'a>(manifest: &Node, workspace: &'a Node, key: &str) -> Option<&'a str> {
    let inherits = manifest.get("package").get(key).get("workspace").is_true();
    workspace.get("workspace").get("package").get(key).str().filter(|_| inherits)
}
