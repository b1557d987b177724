//! Cargo.toml.

use crate::detect::manifest::{Manifest, Upstream, extent, field_license, first_person, people};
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
    manifest.upstream =
        Upstream::new(people(field("authors")), field("repository").str(), field("homepage").str());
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

/// Each with its scope, and with the triple or `cfg` expression of the platforms that it is limited to.
pub fn dependencies(
    manifest: &Node,
) -> impl Iterator<Item = (&syntax::Field, Scope, Option<&str>)> {
    let targets =
        manifest.get("target").fields().iter().map(|it| (&it.value, Some(it.key.as_str())));
    std::iter::once((manifest, None)).chain(targets).flat_map(|(holder, platforms)| {
        DEPENDENCY_TABLES.into_iter().flat_map(move |(table, scope)| {
            holder.get(table).fields().iter().map(move |dependency| (dependency, scope, platforms))
        })
    })
}

/// Whether the crate is not published, and builds nothing that runs or loads on its own.
pub fn is_internal(manifest: &Node, workspace: &Node, folder: &Location, tree: Tree) -> bool {
    let publish = manifest.get("package").get("publish");
    let is_unpublished = inherited(manifest, workspace, "publish").or(publish.str())
        == Some("false")
        || publish.is_list() && publish.items().is_empty()
        || manifest.get("package").get("version").is_null();
    let mut kinds = ["crate-type", "crate_type"]
        .into_iter()
        .flat_map(|key| manifest.get("lib").get(key).strings());
    is_unpublished
        && manifest.get("bin").is_null()
        && !tree.has(&folder.child("src/main.rs"))
        && tree.under(&folder.child("src/bin/")).is_empty()
        && !kinds.any(|kind| matches!(kind, "cdylib" | "staticlib" | "dylib"))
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
    Ok(dependencies(&manifest).map(|(it, scope, _)| request(it, &it.value, scope)).collect())
}

/// The value of a key of `[package]` that the manifest leaves to its workspace.
pub fn inherited<'a>(manifest: &Node, workspace: &'a Node, key: &str) -> Option<&'a str> {
    let inherits = manifest.get("package").get(key).get("workspace").is_true();
    workspace.get("workspace").get("package").get(key).str().filter(|_| inherits)
}

/// What it inherits from its workspace, and the workspace's patches.
pub fn draws_on(tree: Tree, path: &Location, text: &str) -> Vec<Ground> {
    let mut above = path.ancestors().filter_map(|folder| tree.text(&folder.child("Cargo.toml")));
    let top = above.find(|it| it.contains("[workspace")).unwrap_or(text);
    let [own, top] = [text, top].map(|it| syntax::readable(syntax::toml(it)));
    let shared =
        dependencies(&own).map(|(it, ..)| top.get("workspace").get("dependencies").get(&it.key));
    let parts = shared.chain([top.get("patch")]).filter(|it| !it.is_null());
    parts.map(|it| Ground::Exact(flattened(it))).collect()
}
