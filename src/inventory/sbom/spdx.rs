//! SPDX 2 in JSON.

use foldhash::{HashMap, HashSet};

use super::terms::{Terms, expression, is_own_name};
use super::{Component, Document};
use crate::db::expr::Expr;
use crate::detect::manifest::is_known;
use crate::scope::Scope;
use crate::syntax::Node;

pub fn read(root: &Node) -> Document<'_> {
    let mut document = Document::default();
    let texts = Texts::of(root);
    let mut described: HashSet<&str> = root.get("documentDescribes").strings().collect();
    for relationship in root.get("relationships").items() {
        let text = |key| relationship.get(key).str().unwrap_or("");
        let (element, related) = (text("spdxElementId"), text("relatedSpdxElement"));
        let needed_by_related = |scope| Some((related, element, scope));
        document.edges.extend(match text("relationshipType") {
            "DEPENDS_ON" | "CONTAINS" | "STATIC_LINK" | "DYNAMIC_LINK" => {
                Some((element, related, Scope::Runtime))
            }
            "DEPENDENCY_OF" | "RUNTIME_DEPENDENCY_OF" | "CONTAINED_BY" => {
                needed_by_related(Scope::Runtime)
            }
            "OPTIONAL_DEPENDENCY_OF" => needed_by_related(Scope::Optional),
            "BUILD_DEPENDENCY_OF" | "BUILD_TOOL_OF" => needed_by_related(Scope::Build),
            "DEV_DEPENDENCY_OF" | "DEV_TOOL_OF" | "TEST_DEPENDENCY_OF" => {
                needed_by_related(Scope::Dev)
            }
            "DESCRIBES" => {
                described.insert(related);
                None
            }
            _ => None,
        });
    }
    let has_parts: HashSet<&str> = document.edges.iter().map(|(from, ..)| *from).collect();
    for node in root.get("packages").items() {
        let mut package = texts.apply(package(node));
        let purpose = node.get("primaryPackagePurpose").str();
        let is_whole = matches!(purpose, Some("APPLICATION" | "SOURCE" | "FILE" | "CONTAINER"));
        let is_product =
            described.contains(package.id) && (is_whole || has_parts.contains(package.id));
        // Trivy lists each lockfile as an application.
        let is_grouping = is_whole && package.version.is_none();
        package.is_package = package.purl.is_some() || !(is_product || is_grouping);
        document.add(|| package);
    }
    let parts = [
        ("files", "fileName", "licenseInfoInFiles"),
        ("snippets", "name", "licenseInfoInSnippets"),
    ];
    for (list, name, found) in parts {
        for part in root.get(list).items() {
            document.add(|| {
                texts.apply(Component {
                    line: part.line,
                    name: stated(part.get(name)).or(part.get("SPDXID").str()).map(Into::into),
                    declared: license(part.get(found)),
                    concluded: license(part.get("licenseConcluded")),
                    ..Component::default()
                })
            });
        }
    }
    document
}

/// The terms behind each `LicenseRef-`.
pub struct Texts<'a>(HashMap<&'a str, Terms>);

impl<'a> Texts<'a> {
    fn of(root: &'a Node) -> Self {
        let infos = root.get("hasExtractedLicensingInfos").items().iter();
        Self::new(infos.filter_map(|info| {
            Some((info.get("licenseId").str()?, info.get("name"), info.get("extractedText")))
        }))
    }

    /// Each licence comes as its identifier, its name and its text.
    pub fn new(licenses: impl Iterator<Item = (&'a str, &'a Node, &'a Node)>) -> Self {
        let texts = licenses.filter(|(id, ..)| !is_own_name(id)).filter_map(|(id, name, text)| {
            let named = license(name).filter(is_known);
            Some(match text.str().and_then(Terms::of) {
                Some(terms) => (id, Terms { license: terms.with_name(named), ..terms }),
                None => (id, Terms { license: named?, alterations: Vec::new() }),
            })
        });
        Self(texts.collect())
    }

    pub fn apply<'b>(&self, mut component: Component<'b>) -> Component<'b> {
        let terms = component.license().map(Expr::terms).unwrap_or_default();
        let texts = terms.iter().filter_map(|term| self.0.get(&*term.id));
        component.alterations = texts.flat_map(|terms| terms.alterations.clone()).collect();
        for license in [&mut component.declared, &mut component.concluded] {
            *license = license.take().and_then(|license| self.resolved(license));
        }
        component
    }

    fn resolved(&self, license: Expr) -> Option<Expr> {
        match license {
            Expr::Term(ref term) => {
                Some(self.0.get(&*term.id).map_or(license.clone(), |it| it.license.clone()))
            }
            Expr::And(parts) => Expr::all(parts.into_iter().filter_map(|it| self.resolved(it))),
            Expr::Or(sides) => Expr::any(sides.into_iter().filter_map(|it| self.resolved(it))),
        }
    }
}

fn is_stated(text: &&str) -> bool {
    !matches!(*text, "" | "NOASSERTION" | "NONE" | "UNKNOWN")
}

pub fn stated(node: &Node) -> Option<&str> {
    node.str().filter(is_stated)
}

pub fn license(node: &Node) -> Option<Expr> {
    Expr::all(node.strings().filter(is_stated).filter_map(expression))
}

fn package(node: &Node) -> Component<'_> {
    let text = |key| stated(node.get(key));
    let mut references = node.get("externalRefs").items().iter();
    let purl = references.find(|reference| reference.get("referenceType").str() == Some("purl"));
    let checksums = node.get("checksums").items().iter();
    let mut package = Component {
        id: text("SPDXID").unwrap_or(""),
        line: node.line,
        name: text("name").map(Into::into),
        version: text("versionInfo"),
        purl: purl.and_then(|reference| reference.get("referenceLocator").str()),
        supplier: text("supplier").and_then(|actor| Some(actor.split_once(':')?.1.trim())),
        source: text("downloadLocation"),
        hashes: checksums
            .filter_map(|checksum| {
                checksum.get("algorithm").str().zip(checksum.get("checksumValue").str())
            })
            .collect(),
        concluded: license(node.get("licenseConcluded")),
        declared: license(node.get("licenseDeclared")),
        properties: text("comment")
            .unwrap_or("")
            .lines()
            .filter_map(|line| line.split_once('='))
            .collect(),
        ..Component::default()
    };
    package
        .conclude_from(node.get("licenseInfoFromFiles").one_or_many().iter().filter_map(license));
    package
}
