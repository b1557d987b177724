//! SPDX 3.0.1 in JSON-LD.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use serde_json::{Value, json};

use super::licenses::{custom_ids, portable};
use super::{
    Sbom, archive_digests, comment, concluded_license, copyright_text, download_url, edge_scope,
    homepage, is_contained, name, pruned, source_information, statement, supplier,
};
use crate::db::expr::Expr;
use crate::inventory::Located;
use crate::report::product;
use crate::report::stream::Object;
use crate::report::{TOOL, TOOL_VERSION};
use crate::scope::Scope;

const CREATION: &str = "_:creation";
const UNKNOWN_LICENSE: &str = "expandedlicensing_NoAssertionLicense";
const ROOT: &str = "SPDXRef-Project";

pub fn write(sbom: &Sbom, out: &mut impl Write) -> io::Result<()> {
    let mut graph = Graph {
        sbom,
        namespace: sbom.namespace(),
        nodes: Vec::new(),
        ids: Vec::new(),
        shared: HashMap::new(),
    };
    let creation = graph.add_creation();
    graph.add_project();
    for at in 0..sbom.components.len() {
        graph.add_package(at);
    }
    let custom_texts = sbom.custom_texts();
    for id in custom_texts.ids() {
        let text = json!({"name": id, "simplelicensing_licenseText": custom_texts.text(id)});
        graph.add("simplelicensing_SimpleLicensingText", id, text);
    }
    graph.add_document();

    let mut document = Object::new(out);
    document.field("@context", "https://spdx.org/rdf/3.0.1/spdx-context.jsonld")?;
    document.list("@graph", [creation].into_iter().chain(graph.nodes))?;
    document.end()
}

struct Graph<'a> {
    sbom: &'a Sbom<'a>,
    namespace: String,
    nodes: Vec<Value>,
    ids: Vec<String>,
    /// The agents and the licences that are in the graph, by type and name.
    shared: HashMap<(&'static str, String), String>,
}

impl Graph<'_> {
    fn iri(&self, id: &str) -> String {
        format!("{}#{id}", self.namespace)
    }

    fn add(&mut self, kind: &str, id: &str, fields: Value) -> String {
        let iri = self.iri(id);
        let mut node = json!({"type": kind, "spdxId": iri, "creationInfo": CREATION});
        if let (Some(node), Value::Object(fields)) = (node.as_object_mut(), pruned(fields)) {
            node.extend(fields);
        }
        self.nodes.push(node);
        self.ids.push(iri.clone());
        iri
    }

    fn add_numbered(&mut self, kind: &str, fields: Value) -> String {
        self.add(kind, &format!("SPDXRef-{}", self.ids.len()), fields)
    }

    fn add_once(&mut self, kind: &'static str, name: String, fields: Value) -> String {
        let key = (kind, name);
        if let Some(iri) = self.shared.get(&key) {
            return iri.clone();
        }
        let iri = self.add_numbered(kind, fields);
        self.shared.insert(key, iri.clone());
        iri
    }

    fn agent(&mut self, kind: &'static str, name: &str) -> String {
        self.add_once(kind, name.into(), json!({"name": name}))
    }

    fn add_creation(&mut self) -> Value {
        let tool = format!("{TOOL}-{TOOL_VERSION}");
        let author = match &self.sbom.audit.author {
            Some(author) => self.agent("Organization", author),
            None => self.agent("SoftwareAgent", &tool),
        };
        json!({
            "type": "CreationInfo",
            "@id": CREATION,
            "specVersion": "3.0.1",
            "created": self.sbom.created,
            "createdBy": [author],
            "createdUsing": [self.agent("Tool", &tool)],
        })
    }

    fn license(&mut self, license: Option<&Expr>) -> String {
        let Some(license) = license else { return UNKNOWN_LICENSE.into() };
        let entry =
            |id: String| json!({"type": "DictionaryEntry", "key": id, "value": self.iri(&id)});
        let expression = portable(license).to_string();
        let fields = json!({
            "simplelicensing_licenseExpression": expression,
            "simplelicensing_customIdToUri": custom_ids(license).into_iter().map(entry).collect::<Value>(),
        });
        self.add_once("simplelicensing_LicenseExpression", expression, fields)
    }

    fn relate(&mut self, from: &str, relationship: &str, to: &[String], scope: Option<&str>) {
        let kind = if scope.is_some() { "LifecycleScopedRelationship" } else { "Relationship" };
        self.add_numbered(
            kind,
            json!({"from": from, "relationshipType": relationship, "to": to, "scope": scope}),
        );
    }

    fn relate_license(&mut self, from: &str, relationship: &str, license: Option<&Expr>) {
        let license = self.license(license);
        self.relate(from, relationship, &[license], None);
    }

    fn add_project(&mut self) {
        let (sbom, project) = (self.sbom, &self.sbom.audit.project);
        let fields = json!({
            "name": sbom.name,
            "software_packageVersion": project.version,
            "software_primaryPurpose": if sbom.is_of_image() { "container" } else { "application" },
            "software_copyrightText": copyright_text(&sbom.evidence),
            "suppliedBy": project.supplier.as_ref().map(|name| self.agent("Organization", name)),
        });
        let root = self.add("software_Package", ROOT, fields);
        self.relate_license(&root, "hasDeclaredLicense", sbom.declared_license());
        self.relate_license(&root, "hasConcludedLicense", sbom.concluded_license.as_ref());
        self.add_edges(&root, None, sbom.top_level.iter().copied());
        let files: Vec<_> = sbom
            .evidence
            .chunk_by(|a, b| a.path == b.path)
            .map(|file| self.add_file(file))
            .collect();
        if !files.is_empty() {
            self.relate(&root, "contains", &files, None);
        }
    }

    /// A file of the project, with a snippet for each licence statement in it.
    fn add_file(&mut self, findings: &[&Located]) -> String {
        let file = self.add_numbered("software_File", json!({"name": findings[0].path}));
        for located in findings {
            let finding = &located.finding;
            let fields = json!({
                "software_snippetFromFile": file,
                "software_lineRange": {
                    "type": "PositiveIntegerRange",
                    "beginIntegerRange": finding.start_line.max(1),
                    "endIntegerRange": finding.end_line.max(1),
                },
                "comment": statement(located),
            });
            let snippet = self.add_numbered("software_Snippet", fields);
            self.relate_license(&snippet, "hasDeclaredLicense", Some(&product::as_found(located)));
            if located.choice.is_some() {
                self.relate_license(
                    &snippet,
                    "hasConcludedLicense",
                    Some(&product::as_judged(located)),
                );
            }
        }
        file
    }

    fn add_package(&mut self, at: usize) {
        let component = &self.sbom.components[at];
        let hashes = archive_digests(component).into_iter().map(|digest| {
            json!({"type": "Hash", "algorithm": digest.algorithm.name(), "hashValue": hex::encode(&digest.bytes)})
        });
        let fields = json!({
            "name": name(component),
            "software_packageVersion": component.version(),
            "software_packageUrl": component.purl(),
            "software_primaryPurpose": "library",
            "software_downloadLocation": download_url(component),
            "software_homePage": homepage(component),
            "software_sourceInfo": source_information(component),
            "software_copyrightText": copyright_text(&product::shipped_evidence(component)),
            "suppliedBy": supplier(component).map(|name| self.agent("Organization", &name)),
            "verifiedUsing": hashes.collect::<Value>(),
            "comment": comment(component),
        });
        let package = self.add("software_Package", &self.sbom.id(at), fields);
        self.relate_license(&package, "hasDeclaredLicense", component.declared_license());
        self.relate_license(&package, "hasConcludedLicense", concluded_license(component).as_ref());
        self.add_edges(&package, Some(at), component.dependencies.iter().flatten().copied());
    }

    /// `parent` is `None` for the project.
    fn add_edges(
        &mut self,
        from: &str,
        parent: Option<usize>,
        children: impl Iterator<Item = usize>,
    ) {
        let components = &self.sbom.components;
        let mut kinds: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for child in children {
            let kind = match edge_scope(parent.map(|at| &components[at]), &components[child]) {
                _ if parent.is_none() && is_contained(&components[child]) => ("contains", None),
                Scope::Runtime | Scope::System | Scope::Unknown => ("dependsOn", None),
                Scope::Dev => ("dependsOn", Some("development")),
                Scope::Build => ("dependsOn", Some("build")),
                Scope::Optional => ("hasOptionalDependency", None),
            };
            kinds.entry(kind).or_default().push(self.iri(&self.sbom.id(child)));
        }
        for ((relationship, scope), to) in kinds {
            self.relate(from, relationship, &to, scope);
        }
    }

    fn add_document(&mut self) {
        let data_license = self.license(Some(&Expr::of("CC0-1.0")));
        let fields = json!({"software_sbomType": [if self.sbom.is_of_image() { "analyzed" } else { "source" }], "rootElement": [self.iri(ROOT)], "element": self.ids});
        let bill = self.add("software_Sbom", "SPDXRef-SBOM", fields);
        let fields = json!({
            "name": self.sbom.name,
            "comment": self.sbom.comment(),
            "dataLicense": data_license,
            "profileConformance": ["core", "software", "simpleLicensing"],
            "rootElement": [bill],
            "element": self.ids,
        });
        self.add("SpdxDocument", "SPDXRef-DOCUMENT", fields);
    }
}
