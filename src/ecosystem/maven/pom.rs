//! What a POM says about its own artifact.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::detect::manifest::{Manifest, Upstream, extent, named_license};
use crate::ecosystem::prelude::*;

pub fn read(text: &str) -> Manifest {
    let root = syntax::readable(parse(text));
    let value = |node| property(&root, node);
    let inherited = |key| value(root.get(key)).or(value(root.get("parent").get(key)));
    let name = inherited("groupId").zip(value(root.get("artifactId")));
    let name = name.map(|(group, artifact)| format!("{group}:{artifact}"));
    let developer = root.get("developers").all("developer").next();
    let supplier = value(root.get("organization").get("name"))
        .or(developer.and_then(|developer| value(developer.get("name"))));
    let mut manifest = Manifest::of(name.as_deref(), inherited("version"), supplier);
    let repository = value(root.get("scm").get("url")).or(value(root.get("scm").get("connection")));
    manifest.upstream = Upstream::new(supplier, repository, value(root.get("url")));
    let licenses = root.get("licenses");
    manifest.state(
        license(licenses, |node| property(&root, node).unwrap_or_default().into()),
        extent(licenses),
    );
    manifest
}

/// Maven's parser knows HTML's entities, such as `&oslash;`, and old POMs have them in people's names.
pub fn parse(text: &str) -> Result<Node, syntax::Error> {
    static ENTITY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"&(\w+);").expect("the pattern is valid"));
    let keep_own = |entity: &Captures| match &entity[1] {
        "lt" | "gt" | "amp" | "quot" | "apos" => entity[0].to_owned(),
        _ => " ".into(),
    };
    syntax::xml(&ENTITY.replace_all(text, keep_own))
}

/// The same. Of a POM that is cut off or has a merge conflict, the whole dependencies are kept.
pub fn parse_own(text: &str) -> Result<Node, syntax::Error> {
    parse(text).map_err(|error| {
        let is_mark = |line: &str| {
            ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].iter().any(|it| line.starts_with(it))
        };
        let text = text
            .lines()
            .map(|line| if is_mark(line) { "" } else { line })
            .collect::<Vec<_>>()
            .join("\n");
        let whole = text.rsplit_once("</dependency>").unwrap_or_default().0;
        let mended = parse(&text)
            .or_else(|_| parse(&format!("{whole}</dependency></dependencies></project>")));
        syntax::Error { partial: mended.unwrap_or(error.partial), ..error }
    })
}

/// Maven's model says that the user may pick any of several.
pub fn license(licenses: &Node, fill: impl Fn(&Node) -> String) -> Option<Expr> {
    Expr::any(licenses.all("license").filter_map(|it| {
        let [name, url] =
            ["name", "url"].map(|key| Some(fill(it.get(key))).filter(|it| !it.is_empty()));
        named_license(name.as_deref(), url.as_deref())
    }))
}

/// The text of an element, or of the property that it stands for as `${name}`.
fn property<'a>(pom: &'a Node, element: &'a Node) -> Option<&'a str> {
    let text = element.str()?;
    let name = text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    name.and_then(|name| pom.get("properties").get(name).str()).or(Some(text))
}
