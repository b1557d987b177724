//! The manifests that are plain JSON, TOML or XML.

use super::{Manifest, Statement, extent, field_license, named_license, pointed_file};
use crate::db::expr::Expr;
use crate::syntax::{self, Node, readable};

/// The first of a list of people, each a string or a map with a name.
pub fn first_person(people: &Node) -> Option<&str> {
    let person = people.one_or_many().first()?;
    person.get("name").str().or(person.str())
}

pub fn npm(text: &str) -> Manifest {
    let root = readable(syntax::json(text));
    let author = first_person(root.get("author"));
    let mut manifest = Manifest::of(root.get("name").str(), root.get("version").str(), author);
    for field in [root.get("license"), root.get("licenses")] {
        manifest.point_to(field.str().and_then(pointed_file), field.line);
        // The old list was how a package offered a choice.
        let choices = field.one_or_many().iter().filter_map(|choice| {
            let name = choice.str().or(choice.get("type").str()).or(choice.get("name").str());
            named_license(name, choice.get("url").str())
        });
        let license = Expr::any(choices);
        // Packages kept the old list beside the new field for a while.
        let repeats = |earlier: &Statement| {
            let terms = license.iter().flat_map(Expr::terms);
            terms.into_iter().all(|term| earlier.license.names(&term.id))
        };
        if !field.is_null() && manifest.statements.iter().any(repeats) {
            manifest.echoes.push(extent(field));
        } else {
            manifest.state(license, extent(field));
        }
    }
    manifest
}

pub fn composer(text: &str) -> Manifest {
    let root = readable(syntax::json(text));
    let author = first_person(root.get("authors"));
    let mut manifest = Manifest::of(root.get("name").str(), root.get("version").str(), author);
    let field = root.get("license");
    manifest.state(Expr::any(field.strings().filter_map(field_license)), extent(field));
    manifest
}

pub fn cargo(text: &str) -> Manifest {
    let root = readable(syntax::toml(text));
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
        manifest.state(of_members.str().and_then(field_license), extent(of_members));
    }
    if own.is_null() {
        manifest.point_to(field("license-file").str(), field("license-file").line);
    }
    manifest
}

pub fn nuget(text: &str) -> Manifest {
    let root = readable(syntax::xml(text));
    let field = |key| root.get("metadata").get(key);
    let mut manifest =
        Manifest::of(field("id").str(), field("version").str(), field("authors").str());
    let (license, url) = (field("license"), field("licenseUrl"));
    manifest.echoes.extend((!url.is_null()).then(|| extent(url)));
    if license.get("@type").str() == Some("file") {
        manifest.point_to(license.str(), license.line);
    } else if license.str().is_some() {
        manifest.state(license.str().and_then(field_license), extent(license));
    } else {
        manifest.state(url.str().and_then(field_license), extent(url));
    }
    manifest
}

pub fn maven(text: &str) -> Manifest {
    let root = readable(syntax::xml(text));
    let value = |node| property(&root, node);
    let inherited = |key| value(root.get(key)).or(value(root.get("parent").get(key)));
    let name = inherited("groupId").zip(value(root.get("artifactId")));
    let name = name.map(|(group, artifact)| format!("{group}:{artifact}"));
    let developer = root.get("developers").all("developer").next();
    let supplier = value(root.get("organization").get("name"))
        .or(developer.and_then(|developer| value(developer.get("name"))));
    let mut manifest = Manifest::of(name.as_deref(), inherited("version"), supplier);
    // Maven's model says that the user may pick any of several.
    let choices = root.get("licenses").all("license");
    let choices =
        choices.filter_map(|it| named_license(value(it.get("name")), value(it.get("url"))));
    manifest.state(Expr::any(choices), extent(root.get("licenses")));
    manifest
}

/// The text of an element, or of the property that it stands for as `${name}`.
fn property<'a>(pom: &'a Node, element: &'a Node) -> Option<&'a str> {
    let text = element.str()?;
    let name = text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    name.and_then(|name| pom.get("properties").get(name).str()).or(Some(text))
}

pub fn reuse(text: &str) -> Manifest {
    let root = readable(syntax::toml(text));
    let statements = root.get("annotations").items().iter().filter_map(|annotation| {
        let field = annotation.get("SPDX-License-Identifier");
        let owned = |key| annotation.get(key).strings().map(String::from).collect();
        Some(Statement {
            files: owned("path"),
            overrides: annotation.get("precedence").str() == Some("override"),
            copyrights: owned("SPDX-FileCopyrightText"),
            ..Statement::new(Expr::all(field.strings().filter_map(field_license))?, extent(field))
        })
    });
    Manifest { statements: statements.collect(), ..Manifest::default() }
}
