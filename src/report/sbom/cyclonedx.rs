//! CycloneDX 1.6 in JSON.

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::licenses::{CustomTexts, is_custom, portable};
use super::{
    Sbom, archive_digests, concluded_license, copyright_text, download_url, homepage, name,
    properties, pruned, source_information, statement, supplier,
};
use crate::db::expr::{Expr, Term};
use crate::inventory::Located;
use crate::report::component::ComponentKind;
use crate::report::stream::Object;
use crate::report::{TOOL, TOOL_VERSION};
use crate::report::{component, product};
use crate::scope::Scope;

const ROOT: &str = "project";

pub fn write(sbom: &Sbom, out: &mut impl Write) -> io::Result<()> {
    let all = || sbom.components.iter().enumerate();
    let needs = |from: String, to: &mut dyn Iterator<Item = &usize>| json!({"ref": from, "dependsOn": to.map(|&at| reference(sbom, at)).collect::<Value>()});
    let top_level = needs(ROOT.into(), &mut sbom.top_level.iter());
    let edges = all().filter_map(|(at, component)| {
        Some(needs(reference(sbom, at), &mut component.dependencies.as_ref()?.iter()))
    });
    let edgeless = all().filter(|(_, component)| component.dependencies.is_none());
    let edgeless: Vec<_> = edgeless.map(|(at, _)| reference(sbom, at)).collect();
    // A waiver says that a gap does no harm, but not what lies in it.
    let aggregate = product::shortfall(sbom.audit).map(|_| "incomplete");
    let aggregate = aggregate.or(component::gaps(sbom.audit).next().map(|_| "unknown"));
    let gaps = [
        aggregate.map(|aggregate| json!({"aggregate": aggregate, "assemblies": [ROOT]})),
        (!edgeless.is_empty()).then(|| json!({"aggregate": "unknown", "dependencies": edgeless})),
    ];

    let mut document = Object::new(out);
    document.field("bomFormat", "CycloneDX")?;
    document.field("specVersion", "1.6")?;
    document.field("serialNumber", format!("urn:uuid:{}", sbom.uuid))?;
    document.field("version", 1)?;
    document.field("metadata", pruned(metadata(sbom)))?;
    document.list("components", all().map(|(at, _)| pruned(component(sbom, at))))?;
    document.list("dependencies", [top_level].into_iter().chain(edges))?;
    document.list("compositions", gaps.into_iter().flatten())?;
    document.end()
}

fn reference(sbom: &Sbom, at: usize) -> String {
    let component = &sbom.components[at];
    let is_unique = component.version().is_some() || component.kind() != ComponentKind::Vendored;
    component
        .purl()
        .filter(|_| is_unique)
        .map_or_else(|| format!("component-{}", at + 1), Into::into)
}

fn named(name: Option<&str>) -> Option<Value> {
    name.map(|name| json!({"name": name}))
}

fn property((name, value): (&str, String)) -> Value {
    json!({"name": name, "value": value})
}

fn metadata(sbom: &Sbom) -> Value {
    let project = &sbom.audit.project;
    let occurrences = sbom.evidence.iter().map(|located| {
        json!({"location": located.path, "line": located.finding.start_line, "additionalContext": statement(located)})
    });
    let declared = sbom.declared_license();
    let texts = CustomTexts::new(declared, &sbom.evidence, &[]);
    json!({
        "timestamp": sbom.created,
        "lifecycles": [{"phase": if sbom.is_of_image() { "post-build" } else { "pre-build" }}],
        "tools": {"components": [{"type": "application", "name": TOOL, "version": TOOL_VERSION}]},
        "authors": Vec::from_iter(named(sbom.audit.author.as_deref())),
        "supplier": named(project.supplier.as_deref()),
        "properties": [property(("licit:policy", product::policy_name(sbom.audit).into())), property(("licit:audit", sbom.comment()))],
        "component": {
            "type": if sbom.is_of_image() { "container" } else { "application" },
            "bom-ref": ROOT,
            "name": sbom.name,
            "version": project.version,
            "supplier": named(project.supplier.as_deref()),
            "licenses": licenses(&texts, declared, sbom.concluded_license.as_ref()),
            "evidence": {
                "licenses": found_licenses(&texts, &sbom.evidence, None),
                "copyright": product::copyright_lines(&sbom.evidence).iter().map(|text| json!({"text": text})).collect::<Value>(),
                "occurrences": occurrences.collect::<Value>(),
            },
        },
    })
}

fn component(sbom: &Sbom, at: usize) -> Value {
    let component = &sbom.components[at];
    let texts = CustomTexts::new(None, &[], std::slice::from_ref(component));
    let (evidence, concluded) =
        (product::shipped_evidence(component), concluded_license(component));
    let hashes = archive_digests(component).into_iter().map(|digest| {
        json!({"alg": digest.algorithm.name().replace("sha", "SHA-"), "content": hex::encode(&digest.bytes)})
    });
    let download = download_url(component);
    let repository = component.first(|package| package.upstream.repository.as_deref());
    let addresses = [
        download
            .as_deref()
            .map(|url| (if url.starts_with("git") { "vcs" } else { "distribution" }, url)),
        repository.map(|url| ("vcs", url)),
        homepage(component).filter(|&url| Some(url) != repository).map(|url| ("website", url)),
    ];
    let addresses =
        addresses.into_iter().flatten().map(|(kind, url)| json!({"type": kind, "url": url}));
    let source =
        source_information(component).map(|information| ("licit:source-code", information));
    let declared = component
        .declared_license()
        .map(|license| ("licit:declared-license", portable(license).to_string()));
    json!({
        "type": "library",
        "bom-ref": reference(sbom, at),
        "name": name(component),
        "version": component.version(),
        "purl": component.purl(),
        "supplier": named(supplier(component).as_deref()),
        "scope": match component.scope() {
            Scope::Runtime | Scope::System => Some("required"),
            Scope::Optional => Some("optional"),
            Scope::Build | Scope::Dev => Some("excluded"),
            Scope::Unknown => None,
        },
        "hashes": hashes.collect::<Value>(),
        "licenses": licenses(&texts, component.declared_license(), concluded.as_ref()),
        "copyright": copyright_text(&evidence),
        "externalReferences": addresses.collect::<Value>(),
        "evidence": {
            "licenses": found_licenses(&texts, &evidence, concluded.as_ref()),
            "occurrences": component.places().map(|(path, line)| json!({"location": path, "line": line})).collect::<Value>(),
        },
        "properties": properties(component).into_iter().chain(declared).chain(source).map(property).collect::<Value>(),
    })
}

/// The format takes any number of single licences or one expression. Where both cannot be had, the
/// concluded licence wins; the declared one is a property as well.
fn licenses(texts: &CustomTexts, declared: Option<&Expr>, concluded: Option<&Expr>) -> Vec<Value> {
    let stated = [("declared", declared), ("concluded", concluded)];
    let stated: Vec<_> =
        stated.into_iter().filter_map(|(how, license)| Some((how, portable(license?)))).collect();
    let single = |(how, license): &(&str, Expr)| match license {
        Expr::Term(term) if term.exception.is_none() && !term.or_later => {
            Some(license_entry(texts, term, Some(how)))
        }
        _ => None,
    };
    stated.iter().map(single).collect::<Option<_>>().unwrap_or_else(|| {
        let last = stated
            .last()
            .map(|(how, license)| json!({"expression": license, "acknowledgement": how}));
        Vec::from_iter(last)
    })
}

/// Each licence that the files name. This is also where the custom ones in an expression get their text.
fn found_licenses(
    texts: &CustomTexts,
    evidence: &[&Located],
    concluded: Option<&Expr>,
) -> Vec<Value> {
    let found: BTreeSet<_> = evidence.iter().map(|located| product::as_found(located)).collect();
    let found: Vec<_> = found.iter().map(portable).collect();
    let concluded = concluded.map(portable);
    let custom = concluded.iter().flat_map(Expr::terms).filter(|term| is_custom(term));
    let mut terms: Vec<_> = found.iter().flat_map(Expr::terms).chain(custom).collect();
    terms.sort();
    terms.dedup_by_key(|term| &term.id);
    terms.into_iter().map(|term| license_entry(texts, term, None)).collect()
}

fn license_entry(texts: &CustomTexts, term: &Term, acknowledgement: Option<&str>) -> Value {
    let mut license = if is_custom(term) {
        json!({"name": term.id, "text": {"content": texts.text(&term.id)}})
    } else {
        json!({"id": term.id})
    };
    license["acknowledgement"] = acknowledgement.into();
    json!({"license": license})
}
