//! What a POM says about its own artifact.

use crate::detect::manifest::{Manifest, extent, named_license};
use crate::ecosystem::prelude::*;

pub fn read(text: &str) -> Manifest {
    let root = syntax::readable(syntax::xml(text));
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
