//! What the three SBOM formats say, apart from how each spells it.

pub mod cyclonedx;
mod licenses;
pub mod spdx2;
pub mod spdx3;

use std::collections::{BTreeSet, HashSet};
use std::io::{self, Write};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::Value;
use sha1::{Digest as _, Sha1};

use self::licenses::CustomTexts;
use super::component::{self, Component, ComponentKind};
use super::outline;
use super::text::{caveats, place, printable};
use crate::db::expr::Expr;
use crate::digest::Digest;
use crate::inventory::Located;
use crate::policy::Audit;
use crate::scope::Scope;

const NOT_IN_URLS: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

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
    /// The licence statements in the project's own files.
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
        let components = component::all(audit);
        let own = component::own_findings(audit).map(|(located, _)| located);
        let evidence: Vec<_> = own
            .filter(|it| component::vendored_name(it).is_none() && it.finding.copied.is_none())
            .collect();
        Ok(Self {
            audit,
            name: audit.project.name.as_deref().unwrap_or("unnamed-project"),
            uuid: String::new(),
            created: creation_time()?,
            top_level: top_level(&components),
            components,
            evidence,
        })
    }

    fn declared_license(&self) -> Option<&'a Expr> {
        self.audit.project.license.as_ref().map(|(license, _)| license)
    }

    fn custom_texts(&self) -> CustomTexts<'a> {
        CustomTexts::new(self.declared_license(), &self.evidence, &self.components)
    }

    /// The verdict, the policy and what the document leaves out.
    fn comment(&self) -> String {
        let unread = self
            .audit
            .failures
            .iter()
            .map(|each| format!("Not audited: {}: {}", each.path, each.message));
        let gaps = component::gaps(self.audit)
            .map(|gap| format!("Not covered: {}: {}", gap.path, gap.message));
        let lines =
            [outline::verdict(self.audit)].into_iter().chain(self.audit.notes.iter().cloned());
        lines.chain(unread).chain(gaps).collect::<Vec<_>>().join("\n")
    }

    /// Whether components are known to be missing.
    fn is_incomplete(&self) -> bool {
        !self.audit.failures.is_empty() || component::gaps(self.audit).next().is_some()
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

fn top_level(components: &[Component]) -> Vec<usize> {
    let needs = |at: usize| components[at].dependencies.iter().flatten().copied();
    let needed: HashSet<_> = (0..components.len()).flat_map(needs).collect();
    let is_direct = |at: usize| components[at].packages().any(|package| package.direct);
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

fn supplier<'a>(component: &Component<'a>) -> Option<&'a str> {
    component.first(|package| package.supplier.as_deref())
}

/// The well-formed hashes of its published archives.
fn archive_digests<'a>(component: &Component<'a>) -> BTreeSet<&'a Digest> {
    let hashes = component.packages().flat_map(|package| &package.hashes);
    hashes
        .filter(|hash| hash.covers_archive())
        .filter_map(|hash| hash.digest.as_ref().ok())
        .collect()
}

/// The source, if it is an address on a named host that the package itself is fetched from.
fn download_url(component: &Component) -> Option<String> {
    let source = component.source()?;
    let url = url::Url::parse(source).ok()?;
    let is_named = url
        .host_str()?
        .rsplit_once('.')
        .is_some_and(|(_, top)| top.len() > 1 && top.chars().all(char::is_alphabetic));
    let is_fetchable =
        matches!(url.scheme().trim_start_matches("git+"), "https" | "http" | "git" | "ssh");
    // Validators are stricter about a host's letters than browsers are.
    let host = url.host_str()?;
    (is_fetchable
        && is_named
        && source.contains(host)
        && !host.contains(|c: char| c == '_' || c.is_uppercase()))
    .then(|| utf8_percent_encode(source, NOT_IN_URLS).to_string())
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
    add("licit:modified", component.is_modified().then_some("true"));
    add("licit:integrity", component.integrity().map(|status| status.name()));
    add("licit:source", component.source().filter(|_| download_url(component).is_none()));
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
    matches!(component.kind(), ComponentKind::VendorBlock | ComponentKind::Workspace)
}

fn copyright_text(evidence: &[&Located]) -> Option<String> {
    Some(component::copyrights(evidence).join("\n")).filter(|text| !text.is_empty())
}

/// A finding's licence, kind and caveats.
fn statement(located: &Located) -> String {
    let finding = &located.finding;
    let about = [finding.kind.name().to_owned()].into_iter().chain(caveats(finding));
    format!("{} ({})", finding.license, about.collect::<Vec<_>>().join("; "))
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
