//! SPDX 3.0 in JSON-LD, with every element at the top of the graph.

use foldhash::{HashMap, HashSet};

use super::spdx::{Texts, license, stated};
use super::{Component, Document};
use crate::db::expr::Expr;
use crate::db::ids;
use crate::scope::Scope;
use crate::syntax::Node;

pub const CONTEXT: &str = "spdx.org/rdf/3.0";
/// Of sets of licences inside each other.
const MAX_SETS: usize = 2;
const MAX_MEMBERS: usize = 16;

pub fn is_document(node: &Node) -> bool {
    node.get("@context").strings().any(|it| it.contains(CONTEXT)) && node.get("@graph").is_list()
}

fn kind(element: &Node) -> &str {
    element.get("type").str().or(element.get("@type").str()).unwrap_or_default()
}

fn id(element: &Node) -> &str {
    element.get("spdxId").str().or(element.get("@id").str()).unwrap_or_default()
}

struct Graph<'a> {
    elements: HashMap<&'a str, &'a Node>,
    /// By an element and the type of relationship, what it is related to.
    related: HashMap<(&'a str, &'a str), Vec<&'a Node>>,
}

pub fn read(root: &Node) -> Document<'_> {
    let (mut document, all) = (Document::default(), root.get("@graph").items());
    let elements = all.iter().map(|element| (id(element), element)).collect();
    let mut graph = Graph { elements, related: HashMap::default() };
    for relationship in all.iter().filter(|element| kind(element).ends_with("Relationship")) {
        let text = |key| relationship.get(key).str().unwrap_or_default();
        let (from, how, to) = (text("from"), text("relationshipType"), relationship.get("to"));
        graph.related.entry((from, how)).or_default().extend(to.one_or_many());
        let scope = match (how, text("scope")) {
            ("dependsOn", "development" | "test") => Scope::Dev,
            ("dependsOn", "build") => Scope::Build,
            ("dependsOn" | "contains" | "hasStaticLink" | "hasDynamicLink", _) => Scope::Runtime,
            ("hasOptionalDependency", _) => Scope::Optional,
            _ => continue,
        };
        document.edges.extend(to.strings().map(|to| (from, to, scope)));
    }
    let custom = all.iter().flat_map(|it| it.get("simplelicensing_customIdToUri").items());
    let custom: HashMap<_, _> =
        custom.filter_map(|it| it.get("key").str().zip(it.get("value").str())).collect();
    let texts = Texts::new(custom.into_iter().filter_map(|(name, iri)| {
        let text = graph.elements.get(iri)?;
        Some((name, text.get("name"), text.get("simplelicensing_licenseText")))
    }));
    let roots: HashSet<_> = all.iter().flat_map(|it| it.get("rootElement").strings()).collect();
    for element in all {
        if matches!(kind(element), "software_Package" | "software_File" | "software_Snippet") {
            let part = graph.component(element);
            let is_product = roots.contains(part.id) && part.purl.is_none();
            let is_package = kind(element) == "software_Package" && !is_product;
            document.add(|| texts.apply(Component { is_package, ..part }));
        }
    }
    document
}

impl<'a> Graph<'a> {
    /// An element is given in place or by its identifier.
    fn follow(&self, link: &'a Node) -> &'a Node {
        link.str().and_then(|id| self.elements.get(id).copied()).unwrap_or(link)
    }

    fn component(&self, element: &'a Node) -> Component<'a> {
        let text = |key| stated(element.get(key));
        let licenses = |how| {
            let links = self.related.get(&(id(element), how)).into_iter().flatten();
            Expr::all(links.filter_map(|link| self.license(link, 0)))
        };
        let mut identifiers = element.get("externalIdentifier").items().iter();
        let purl =
            identifiers.find(|it| it.get("externalIdentifierType").str() == Some("packageUrl"));
        let hashes = element.get("verifiedUsing").items().iter().filter(|it| kind(it) == "Hash");
        let comment = text("comment").unwrap_or_default();
        Component {
            id: id(element),
            line: element.line,
            name: text("name").map(Into::into),
            version: text("software_packageVersion"),
            purl: text("software_packageUrl").or_else(|| purl?.get("identifier").str()),
            supplier: self.follow(element.get("suppliedBy")).get("name").str(),
            source: text("software_downloadLocation"),
            hashes: hashes
                .filter_map(|it| it.get("algorithm").str().zip(it.get("hashValue").str()))
                .collect(),
            declared: licenses("hasDeclaredLicense"),
            concluded: licenses("hasConcludedLicense"),
            properties: comment.lines().filter_map(|line| line.split_once('=')).collect(),
            ..Component::default()
        }
    }

    /// What cannot be followed is unknown terms, so that it never passes as no licence.
    fn license(&self, link: &'a Node, depth: usize) -> Option<Expr> {
        let element = self.follow(link);
        let name = link.str().unwrap_or(id(element));
        let members = element.get("expandedlicensing_member").items();
        let parts = || members.iter().filter_map(|member| self.license(member, depth + 1));
        let listed = name.split_once("spdx.org/licenses/").and_then(|(_, id)| Expr::parse(id).ok());
        match kind(element) {
            "simplelicensing_LicenseExpression" => {
                license(element.get("simplelicensing_licenseExpression"))
            }
            _ if depth >= MAX_SETS || members.len() > MAX_MEMBERS => Some(Expr::of(ids::UNKNOWN)),
            "expandedlicensing_ConjunctiveLicenseSet" => Expr::all(parts()),
            "expandedlicensing_DisjunctiveLicenseSet" => Expr::any(parts()),
            _ if name.ends_with("NoAssertionLicense") || name.ends_with("NoneLicense") => None,
            _ => listed.or(Some(Expr::of(ids::UNKNOWN))),
        }
    }
}
