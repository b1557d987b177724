//! package.json.

use crate::detect::manifest::{
    Manifest, Upstream, extent, first_person, named_license, people, pointed_file,
};
use crate::ecosystem::prelude::*;

pub const DEPENDENCY_TABLES: [(&str, Scope); 3] = [
    ("dependencies", Scope::Runtime),
    ("optionalDependencies", Scope::Optional),
    ("devDependencies", Scope::Dev),
];

pub fn read(text: &str) -> Manifest {
    let root = syntax::readable(syntax::json(text));
    let author = first_person(root.get("author"));
    let mut manifest = Manifest::of(root.get("name").str(), root.get("version").str(), author);
    let repository = root.get("repository");
    let repository = repository.get("url").str().or(repository.str());
    // `owner/name` alone is a repository on GitHub.
    let repository =
        repository.map(|it| if it.contains(':') { it.into() } else { format!("github:{it}") });
    let authors = ["author", "authors", "contributors"]
        .map(|key| root.get(key))
        .into_iter()
        .find(|it| !it.is_null());
    manifest.upstream = Upstream::new(
        authors.into_iter().flat_map(people),
        repository.as_deref(),
        root.get("homepage").str(),
    );
    for field in [root.get("license"), root.get("licenses")] {
        manifest.point_to(field.str().and_then(pointed_file), field.line);
        // The old list was how a package offered a choice.
        let choices = field.one_or_many().iter().filter_map(|choice| {
            let name = choice.str().or(choice.get("type").str()).or(choice.get("name").str());
            named_license(name, choice.get("url").str())
        });
        let license = Expr::any(choices);
        // Packages kept the old list beside the new field for a while.
        if !field.is_null() && manifest.repeats(license.as_ref()) {
            manifest.echoes.push(extent(field));
        } else {
            manifest.state(license, extent(field));
        }
    }
    manifest
}

pub fn requests(text: &str) -> Requests {
    Ok(requests_of(&syntax::json(text)?).collect())
}

/// What a manifest or a lock entry asks for. An optional dependency overrides a plain one of its name.
pub fn requests_of(package: &Node) -> impl Iterator<Item = Request> {
    let optional = package.get("optionalDependencies");
    DEPENDENCY_TABLES
        .into_iter()
        .flat_map(|(table, scope)| requests_in(package.get(table), scope))
        .filter(|request| {
            request.scope != Scope::Runtime || optional.field(&request.name).is_none()
        })
}

/// What it puts in the place of packages further down.
pub fn draws_on(_: Tree, _: &Location, text: &str) -> Vec<Ground> {
    let root = syntax::readable(syntax::json(text));
    let tables =
        [root.get("overrides"), root.get("resolutions"), root.get("pnpm").get("overrides")];
    tables.into_iter().filter(|it| !it.is_null()).map(|it| Ground::Exact(flattened(it))).collect()
}
