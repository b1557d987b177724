//! SPDX 2.3 in JSON.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::licenses::portable;
use super::{
    Sbom, archive_digests, comment, concluded_license, copyright_text, download_url, edge_scope,
    homepage, is_contained, name, pruned, source_information, statement, supplier,
};
use crate::db::expr::Expr;
use crate::inventory::Located;
use crate::report::product;
use crate::report::stream::Object;
use crate::report::text::{printable, span};
use crate::report::{TOOL, TOOL_VERSION};
use crate::scope::Scope;

const UNKNOWN: &str = "NOASSERTION";
const DOCUMENT: &str = "SPDXRef-DOCUMENT";
const ROOT: &str = "SPDXRef-Project";

pub fn write(sbom: &Sbom, out: &mut impl Write) -> io::Result<()> {
    let creators: Vec<_> =
        sbom.audit.author.as_deref().map(actor).into_iter().chain([tool()]).collect();
    let packages = (0..sbom.components.len()).map(|at| package(sbom, at));
    let custom_texts = sbom.custom_texts();
    let custom = custom_texts.ids().map(|id| {
        json!({"licenseId": id, "name": id.trim_start_matches("LicenseRef-"), "extractedText": custom_texts.text(id)})
    });
    let top_level = sbom.top_level.iter().map(|&to| edge(sbom, None, to));
    let edges = sbom.components.iter().enumerate().flat_map(|(from, component)| {
        component.dependencies.iter().flatten().map(move |&to| edge(sbom, Some(from), to))
    });

    let mut document = Object::new(out);
    document.field("spdxVersion", "SPDX-2.3")?;
    document.field("dataLicense", "CC0-1.0")?;
    document.field("SPDXID", DOCUMENT)?;
    document.field("name", sbom.name)?;
    document.field("documentNamespace", sbom.namespace())?;
    document.field("creationInfo", json!({"created": sbom.created, "creators": creators}))?;
    document.field("comment", sbom.comment())?;
    document.list("packages", [root(sbom)].into_iter().chain(packages).map(pruned))?;
    document.list("hasExtractedLicensingInfos", custom)?;
    let describes = relationship(DOCUMENT, "DESCRIBES", ROOT);
    document.list("relationships", [describes].into_iter().chain(top_level).chain(edges))?;
    document.end()
}

fn tool() -> String {
    format!("Tool: {TOOL}-{TOOL_VERSION}")
}

/// Manifests do not say whether a name is a person's. SPDX puts the address in round brackets.
fn actor(name: &str) -> String {
    format!("Organization: {}", printable(name).replace('<', "(").replace('>', ")"))
}

fn license(license: Option<&Expr>) -> String {
    license.map_or(UNKNOWN.into(), |license| portable(license).to_string())
}

fn evidence_line(located: &Located) -> String {
    format!("{}: {}", span(&located.path, &located.finding), statement(located))
}

/// A `files` entry must have the file's SHA-1, so the project's findings are annotations instead.
fn root(sbom: &Sbom) -> Value {
    let project = &sbom.audit.project;
    let annotations = sbom.evidence.iter().map(|located| {
        json!({"annotator": tool(), "annotationDate": sbom.created, "annotationType": "OTHER", "comment": evidence_line(located)})
    });
    json!({
        "SPDXID": ROOT,
        "name": sbom.name,
        "versionInfo": project.version,
        "primaryPackagePurpose": if sbom.is_of_image() { "CONTAINER" } else { "APPLICATION" },
        "supplier": project.supplier.as_deref().map_or(UNKNOWN.into(), actor),
        "downloadLocation": UNKNOWN,
        "filesAnalyzed": false,
        "licenseDeclared": license(sbom.declared_license()),
        "licenseConcluded": license(sbom.concluded_license.as_ref()),
        "licenseComments": "The concluded licence is that of the files that belong to no other package.",
        "copyrightText": copyright_text(&sbom.evidence).unwrap_or(UNKNOWN.into()),
        "annotations": annotations.collect::<Value>(),
    })
}

fn package(sbom: &Sbom, at: usize) -> Value {
    let component = &sbom.components[at];
    let evidence = product::shipped_evidence(component);
    let checksums = archive_digests(component).into_iter().map(|digest| {
        json!({"algorithm": digest.algorithm.name().to_uppercase(), "checksumValue": hex::encode(&digest.bytes)})
    });
    let purl = component.purl().map(|purl| {
        [json!({"referenceCategory": "PACKAGE-MANAGER", "referenceType": "purl", "referenceLocator": purl})]
    });
    let mut distinct = std::collections::HashSet::new();
    let grounds = evidence.iter().filter(|located| distinct.insert(statement(located)));
    json!({
        "SPDXID": sbom.id(at),
        "name": name(component),
        "versionInfo": component.version(),
        "primaryPackagePurpose": "LIBRARY",
        "supplier": supplier(component).as_deref().map_or(UNKNOWN.into(), actor),
        "downloadLocation": download_url(component).unwrap_or(UNKNOWN.into()),
        "homepage": homepage(component),
        "sourceInfo": source_information(component),
        "filesAnalyzed": false,
        "checksums": checksums.collect::<Value>(),
        "licenseDeclared": license(component.declared_license()),
        "licenseConcluded": license(concluded_license(component).as_ref()),
        "licenseComments": grounds.map(|located| evidence_line(located)).reduce(|all, line| all + "\n" + &line),
        "copyrightText": copyright_text(&evidence).unwrap_or(UNKNOWN.into()),
        "externalRefs": purl,
        "comment": comment(component),
    })
}

/// `from` is `None` for the project.
fn edge(sbom: &Sbom, from: Option<usize>, to: usize) -> Value {
    let (parent, child) = (from.map_or(ROOT.into(), |from| sbom.id(from)), sbom.id(to));
    match edge_scope(from.map(|from| &sbom.components[from]), &sbom.components[to]) {
        _ if from.is_none() && is_contained(&sbom.components[to]) => {
            relationship(&parent, "CONTAINS", &child)
        }
        Scope::Runtime | Scope::System | Scope::Unknown => {
            relationship(&parent, "DEPENDS_ON", &child)
        }
        Scope::Dev => relationship(&child, "DEV_DEPENDENCY_OF", &parent),
        Scope::Build => relationship(&child, "BUILD_DEPENDENCY_OF", &parent),
        Scope::Optional => relationship(&child, "OPTIONAL_DEPENDENCY_OF", &parent),
    }
}

fn relationship(element: &str, kind: &str, related: &str) -> Value {
    json!({"spdxElementId": element, "relationshipType": kind, "relatedSpdxElement": related})
}
