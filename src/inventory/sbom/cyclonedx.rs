//! CycloneDX in JSON.

use base64::prelude::*;

use super::terms::{Terms, expression, is_own_name};
use super::{Component, Document};
use crate::db::expr::Expr;
use crate::detect::Alteration;
use crate::detect::manifest::{field_license, named_license};
use crate::scope::Scope;
use crate::store::decode_text;
use crate::syntax::Node;

pub fn read(root: &Node) -> Document<'_> {
    let mut document = Document::default();
    let product = root.get("metadata").get("component");
    document.components.push(Component { is_package: false, ..component(product) });
    add_parts(product, &mut document);
    add_parts(root, &mut document);
    for needs in root.get("dependencies").items() {
        let from = needs.get("ref").str().unwrap_or("");
        document
            .edges
            .extend(needs.get("dependsOn").strings().map(|to| (from, to, Scope::Runtime)));
    }
    document
}

fn add_parts<'a>(whole: &'a Node, document: &mut Document<'a>) {
    for part in whole.get("components").items() {
        document.add(|| component(part));
        add_parts(part, document);
    }
}

fn component(node: &Node) -> Component<'_> {
    let text = |key| node.get(key).str().filter(|text| !text.is_empty());
    let pairs = |list, first, second| {
        let items = node.get(list).items().iter();
        items.filter_map(move |item| item.get(first).str().zip(item.get(second).str()))
    };
    let has_identity = text("purl").or(text("version")).is_some();
    let mut addresses = pairs("externalReferences", "type", "url");
    let mut alterations = Vec::new();
    let mut component = Component {
        id: text("bom-ref").unwrap_or(""),
        line: node.line,
        // Trivy lists each lockfile as an application, and syft as a file.
        is_package: has_identity || !matches!(text("type"), Some("application" | "file")),
        name: text("name")
            .map(|name| text("group").map_or(name.into(), |group| format!("{group}/{name}"))),
        version: text("version").filter(|version| *version != "UNKNOWN"),
        purl: text("purl"),
        supplier: node.get("supplier").get("name").str().or(text("publisher")),
        source: addresses.find(|(kind, _)| *kind == "distribution").map(|(_, url)| url),
        scope: match text("scope") {
            Some("required") => Some(Scope::Runtime),
            Some("optional") => Some(Scope::Optional),
            Some("excluded") => Some(Scope::Dev),
            _ => None,
        },
        hashes: pairs("hashes", "alg", "content").collect(),
        declared: licenses(node, |how| how != Some("concluded"), &mut alterations),
        concluded: licenses(node, |how| how == Some("concluded"), &mut alterations),
        license_names: (node.get("licenses").items().iter())
            .filter_map(|entry| entry.get("license").get("name").str())
            .collect(),
        properties: pairs("properties", "name", "value").collect(),
        alterations,
    };
    let is_development = |&(key, value): &(&str, &str)| {
        value == "true"
            && (key.ends_with(":package:development") || key.ends_with(":isDevRequirement"))
    };
    if component.properties.iter().any(is_development) {
        component.scope = Some(Scope::Dev);
    }
    if let Some(declared) = component.property("licit:declared-license") {
        component.declared = field_license(declared);
    }
    if component.is_package || text("type") == Some("file") {
        let found = licenses(node.get("evidence"), |_| true, &mut component.alterations);
        component.conclude_from(
            found
                .into_iter()
                .flat_map(|all| if let Expr::And(parts) = all { parts } else { vec![all] }),
        );
    }
    component
}

/// The format does not say how several licences combine, so all are taken to apply.
fn licenses(
    holder: &Node,
    is_wanted: fn(Option<&str>) -> bool,
    alterations: &mut Vec<Alteration>,
) -> Option<Expr> {
    Expr::all(holder.get("licenses").items().iter().filter_map(|entry| {
        let entry = Some(entry.get("license")).filter(|single| single.is_map()).unwrap_or(entry);
        let name = ["expression", "id", "name"].into_iter().find_map(|key| entry.get(key).str());
        is_wanted(entry.get("acknowledgement").str()).then_some(())?;
        let is_listed = !entry.get("id").is_null();
        let named = match entry.get("expression").str() {
            Some(written) => expression(written),
            None => named_license(name, entry.get("url").str().filter(|_| !is_listed)),
        };
        let text = attached_text(entry.get("text")).filter(|_| !name.is_some_and(is_own_name));
        let Some(terms) = text.and_then(|text| Terms::of(&text)) else { return named };
        alterations.extend_from_slice(&terms.alterations);
        Some(terms.with_name(named))
    }))
}

fn attached_text(attachment: &Node) -> Option<String> {
    let content = attachment.get("content").str()?;
    match attachment.get("encoding").str() {
        Some("base64") => BASE64_STANDARD
            .decode(content.replace(char::is_whitespace, ""))
            .ok()
            .map(|it| decode_text(&it)),
        _ => Some(content.into()),
    }
}
