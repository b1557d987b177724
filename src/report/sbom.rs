//! What the three SBOM formats say, apart from how each spells it.

pub mod cyclonedx;
mod licenses;
pub mod spdx2;
pub mod spdx3;

use std::collections::{BTreeSet, HashSet};
use std::io::{self, Write};

use serde_json::Value;
use sha1::{Digest as _, Sha1};

use self::licenses::CustomTexts;
use super::component::{self, Component, ComponentKind};
use super::notices;
use super::product::{self, download_url};
use super::text::{caveats, place, printable};
use crate::db::expr::Expr;
use crate::digest::Digest;
use crate::inventory::{Located, Package};
use crate::policy::Audit;
use crate::scope::Scope;

pub struct Sbom<'a> {
    audit: &'a Audit,
    /// The project's name.
    name: &'a str,
    created: String,
    /// Made from the content and the time, so the same document gets the same one.
    uuid: String,
    components: Vec<Component<'a>>,
    /// The components that hang from the project: those it asks for, and those that nothing else needs.
    top_level: Vec<usize>,
    /// What the project's own files come to.
    concluded_license: Option<Expr>,
    /// The licence statements that govern those files.
    evidence: Vec<&'a Located>,
}

/// Renders the document twice: first with no identifier, to make one from what it says.
pub fn write(
    audit: &Audit,
    render: fn(&Sbom, &mut Vec<u8>) -> io::Result<()>,
    out: &mut impl Write,
) -> io::Result<()> {
    let (mut sbom, mut document) = (Sbom::new(audit)?, Vec::new());
    render(&sbom, &mut document)?;
    sbom.uuid = uuid(&document);
    document.clear();
    render(&sbom, &mut document)?;
    out.write_all(&document)
}

impl<'a> Sbom<'a> {
    fn new(audit: &'a Audit) -> io::Result<Self> {
        let mut components = component::all(audit);
        let asked_for = remove_project(&mut components, audit);
        let evidence = product::own_statements(audit);
        Ok(Self {
            audit,
            name: audit.project.name.as_deref().unwrap_or("unnamed-project"),
            uuid: String::new(),
            created: creation_time()?,
            top_level: top_level(&components, &asked_for),
            concluded_license: product::license_of_statements(&evidence),
            components,
            evidence,
        })
    }

    fn declared_license(&self) -> Option<&'a Expr> {
        self.audit.project.license.as_ref().map(|(license, _)| license)
    }

    /// Whether it is made from an image, and not from a project's source.
    fn is_of_image(&self) -> bool {
        self.audit.inventory.packages.iter().any(|package| package.layer.is_some())
    }

    fn custom_texts(&self) -> CustomTexts<'a> {
        CustomTexts::new(self.declared_license(), &self.evidence, &self.components)
    }

    /// The policy's name, and what the document leaves out.
    fn comment(&self) -> String {
        let policy = format!("Made under the policy {}.", product::policy_name(self.audit));
        let shortfall = product::shortfall(self.audit).map(String::from);
        let lines = [policy].into_iter().chain(self.audit.narrowing.note()).chain(shortfall);
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The URI that SPDX identifiers are relative to. It names the document, and is never fetched.
    fn namespace(&self) -> String {
        format!("https://spdx.org/spdxdocs/{}-{}", slug(self.name), self.uuid)
    }

    /// Unique in the document, and made of what SPDX allows.
    fn id(&self, component: usize) -> String {
        format!("SPDXRef-Package-{}-{}", component + 1, slug(&name(&self.components[component])))
    }
}

pub fn creation_time() -> io::Result<String> {
    let time = match std::env::var("SOURCE_DATE_EPOCH").ok().filter(|value| !value.is_empty()) {
        None => jiff::Timestamp::now(),
        Some(value) => {
            let seconds = value.trim().parse().ok().filter(|&seconds| seconds >= 0);
            seconds.and_then(|seconds| jiff::Timestamp::from_second(seconds).ok()).ok_or_else(|| {
                io::Error::other(format!(
                    "SOURCE_DATE_EPOCH is `{value}`; set it to the seconds since 1970, or unset it"
                ))
            })?
        }
    };
    Ok(format!("{time:.0}"))
}

/// A name-based UUID (version 5).
fn uuid(content: &[u8]) -> String {
    let digest = Sha1::digest(content);
    let bytes = std::array::from_fn(|at| digest[at]);
    uuid::Builder::from_sha1_bytes(bytes).into_uuid().to_string()
}

/// The project is the root, so its own entry in a lockfile is no component. Returns what that entry needs.
fn remove_project(components: &mut Vec<Component>, audit: &Audit) -> HashSet<usize> {
    let is_project = |component: &Component| {
        let is_named = |package: &Package| {
            let names = [&package.name, &audit.project.package_name];
            let [its, projects] =
                names.map(|name| Some(package.ecosystem.canonical_name(name.as_ref()?)));
            its.is_some() && its == projects
        };
        component.kind() == ComponentKind::Workspace && component.packages().all(is_named)
    };
    let mut kept = 0..;
    let moved_to: Vec<_> =
        components.iter().map(|it| if is_project(it) { None } else { kept.next() }).collect();
    for needs in components.iter_mut().filter_map(|component| component.dependencies.as_mut()) {
        *needs = needs.iter().filter_map(|&need| moved_to[need]).collect();
    }
    let removed = components.extract_if(.., |component| is_project(component));
    removed.flat_map(|project| project.dependencies.unwrap_or_default()).collect()
}

fn top_level(components: &[Component], asked_for: &HashSet<usize>) -> Vec<usize> {
    let needs = |at: usize| components[at].dependencies.iter().flatten().copied();
    let needed: HashSet<_> = (0..components.len()).flat_map(needs).collect();
    let is_direct = |at: usize| {
        asked_for.contains(&at) || components[at].packages().any(|package| package.direct)
    };
    let mut top: Vec<_> =
        (0..components.len()).filter(|&at| is_direct(at) || !needed.contains(&at)).collect();
    // A cycle that nothing leads into would be left hanging in the air.
    let (mut reached, mut pending) = (vec![false; components.len()], top.clone());
    for next in 0..components.len() {
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut reached[at], true) {
                pending.extend(needs(at));
            }
        }
        if !reached[next] {
            top.push(next);
            pending.push(next);
        }
    }
    top
}

fn slug(text: &str) -> String {
    let words = text.split(|each: char| !each.is_ascii_alphanumeric() && each != '.');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// Every format needs a name, so a hash with no package is named after its place.
fn name(component: &Component) -> String {
    match (component.name, component.places().next()) {
        (Some(name), _) => name.into(),
        (None, Some((path, line))) => format!("unidentified-{}", place(path, line)),
        (None, None) => "unidentified".into(),
    }
}

fn concluded_license(component: &Component) -> Option<Expr> {
    Some(product::with_alterations(component.license.as_ref()?, component))
}

/// Its page, or else its repository.
fn homepage<'a>(component: &Component<'a>) -> Option<&'a str> {
    component.first(|it| it.upstream.homepage.as_deref().or(it.upstream.repository.as_deref()))
}

/// Where to get the source, if its licence gives a right to that.
fn source_information(component: &Component) -> Option<String> {
    let is_needed = component.license.as_ref().is_some_and(notices::needs_source);
    is_needed.then(|| format!("Source code: {}", notices::source_places(component).join("; ")))
}

fn supplier(component: &Component) -> Option<String> {
    component.packages().find_map(|it| it.supplier.clone().or_else(|| product::distribution(it)))
}

/// The well-formed hashes of its published archives.
fn archive_digests<'a>(component: &Component<'a>) -> BTreeSet<&'a Digest> {
    let hashes = component.packages().flat_map(|package| &package.hashes);
    hashes
        .filter(|hash| hash.covers_archive())
        .filter_map(|hash| hash.digest.as_ref().ok())
        .collect()
}

/// What the standards have no field for. Reading an SBOM back relies on these keys.
fn properties(component: &Component) -> Vec<(&'static str, String)> {
    let mut properties = vec![
        ("licit:origin", component.kind().name().into()),
        ("licit:scope", component.scope().name().into()),
    ];
    let mut add = |key, value: Option<&str>| {
        properties.extend(value.map(|value| (key, printable(value).into())))
    };
    add(
        "licit:ecosystem",
        component.packages().next().map(|package| package.ecosystem.purl_type()),
    );
    add("licit:nameless", component.name.is_none().then_some("true"));
    let is_settled = product::is_clarified(component);
    let is_reworded =
        |found: &&Located| found.is_own && found.governs() && !found.finding.rewordings.is_empty();
    add("licit:modified", (component.is_modified() && !is_settled).then_some("true"));
    add(
        "licit:reworded",
        (component.evidence().iter().any(is_reworded) && !is_settled).then_some("true"),
    );
    add("licit:integrity", component.integrity().map(|status| status.name()));
    add(
        "licit:source",
        component.source().filter(|&it| download_url(component).as_deref() != Some(it)),
    );
    let hashes = component.packages().flat_map(|package| &package.hashes);
    let others: BTreeSet<_> =
        hashes.filter(|hash| !hash.covers_archive()).map(|hash| &hash.written).collect();
    others.into_iter().for_each(|written| add("licit:lock-hash", Some(written)));
    properties
}

/// The properties and the places of a component, as the lines of an SPDX comment.
fn comment(component: &Component) -> String {
    let places = component
        .places()
        .map(|(path, line)| ("licit:place", printable(&place(path, line)).into()));
    let lines = properties(component)
        .into_iter()
        .chain(places)
        .map(|(key, value)| format!("{key}={value}"));
    lines.collect::<Vec<_>>().join("\n")
}

/// The scope of an edge: that of the component it leads to, where that differs from its start's.
fn edge_scope(from: Option<&Component>, to: &Component) -> Scope {
    if from.is_some_and(|from| from.scope() == to.scope()) { Scope::Runtime } else { to.scope() }
}

fn is_contained(component: &Component) -> bool {
    matches!(
        component.kind(),
        ComponentKind::VendorBlock | ComponentKind::Workspace | ComponentKind::Vendored
    )
}

fn copyright_text(evidence: &[&Located]) -> Option<String> {
    Some(product::copyright_lines(evidence).join("\n")).filter(|text| !text.is_empty())
}

/// A finding's licence, kind and caveats.
fn statement(located: &Located) -> String {
    let finding = &located.finding;
    let about = [finding.kind.name().to_owned()].into_iter().chain(caveats(finding));
    format!("{} ({})", product::as_found(located), about.collect::<Vec<_>>().join("; "))
}

/// Drops the nulls and the empty lists and objects in a value, as the schemas refuse most of them.
fn pruned(mut value: Value) -> Value {
    match &mut value {
        Value::Array(items) => items.iter_mut().for_each(|item| *item = pruned(item.take())),
        Value::Object(fields) => fields.retain(|_, field| {
            *field = pruned(field.take());
            !field.is_null()
        }),
        _ => {}
    }
    let is_empty = value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(|fields| fields.is_empty());
    if is_empty { Value::Null } else { value }
}
