//! A supplier's SBOM as input.

pub mod altered;
mod cyclonedx;
mod spdx;
mod spdx3;
mod terms;
mod unread;

pub use self::unread::{has_name, may_be};

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashMap;
use packageurl::PackageUrl;

use super::{FoundIn, Integrity, Inventory, Located, Lockfile, Package};
use crate::db::expr::Expr;
use crate::db::ids;
use crate::detect::{Alteration, Finding, Kind};
use crate::digest::{Algorithm, Hash};
use crate::ecosystem;
use crate::ecosystem::model::MAX_ENTRIES;
use crate::ecosystem::model::address::without_credentials;
use crate::problem::Problem;
use crate::role::FileRole;
use crate::rule::Rule;
use crate::scope::Scope;
use crate::store::Location;
use crate::syntax::{self, Node};
use crate::walk::File;

/// How deep in a JSON file a document is looked for.
const MAX_ENVELOPES: usize = 4;

/// What both formats come to.
#[derive(Default)]
struct Document<'a> {
    components: Vec<Component<'a>>,
    /// From the identifier of what needs to that of what is needed.
    edges: Vec<(&'a str, &'a str, Scope)>,
}

#[derive(Default)]
struct Component<'a> {
    id: &'a str,
    line: u32,
    /// False for the product itself, for files, and for what only groups packages.
    is_package: bool,
    name: Option<String>,
    version: Option<&'a str>,
    purl: Option<&'a str>,
    supplier: Option<&'a str>,
    source: Option<&'a str>,
    scope: Option<Scope>,
    /// The names of algorithms, each with a digest in hex.
    hashes: Vec<(&'a str, &'a str)>,
    declared: Option<Expr>,
    concluded: Option<Expr>,
    /// Licences that are given by a free name.
    license_names: Vec<&'a str>,
    /// The changes in the licence texts that come with it.
    alterations: Vec<Alteration>,
    /// Among them are the `licit:` keys with which our own SBOMs say what the formats cannot.
    properties: Vec<(&'a str, &'a str)>,
}

impl<'a> Document<'a> {
    /// Reading stops once there are too many, as the document is then refused.
    fn add(&mut self, component: impl FnOnce() -> Component<'a>) {
        if self.components.len() <= MAX_ENTRIES {
            self.components.push(component());
        }
    }
}

/// If `file` is an SBOM that was given as a PATH, appends its packages and its lockfile row, and returns true.
pub fn read(file: &File, inventory: &mut Inventory) -> bool {
    let Some(text) = file.text.as_ref().filter(|_| file.named) else { return false };
    let is_json = text.trim_start().starts_with(['{', '[']);
    let parsed = (is_json
        && ["bomFormat", "spdxVersion", spdx3::CONTEXT].iter().any(|it| text.contains(it)))
    .then(|| syntax::json(text));
    let mut documents = Vec::new();
    parsed.iter().for_each(|parsed| {
        find(parsed.as_ref().unwrap_or_else(|it| &it.partial), 0, &mut documents)
    });
    let mut report = |rule, line, message: String, remedy: &str| {
        inventory.problems.push(Problem::at(rule, &file.path, line, message).with_remedy(remedy));
    };
    if documents.is_empty() {
        if let Some(kind) = unread::kind(&file.path, text) {
            let message = format!("the packages of {kind} are not read");
            report(
                Rule::NotCovered,
                1,
                message,
                "Ask for CycloneDX, SPDX 2.3 or SPDX 3.0, in JSON.",
            );
        }
        return false;
    }
    let listed: usize = documents.iter().map(|document| document.components.len()).sum();
    if listed > MAX_ENTRIES {
        let message =
            format!("the SBOM was not read: it is over the limit of {MAX_ENTRIES} entries");
        report(
            Rule::LockfileInvalid,
            1,
            message,
            "Ask the supplier to split it, or to leave out its files.",
        );
        return true;
    }
    let says_something = |it: &Component| it.is_package || it.license().is_some();
    if let Some(Err(syntax::Error { line, cause, .. })) = &parsed {
        let message = format!("the SBOM does not parse: {cause}");
        report(Rule::LockfileInvalid, *line, message, "Ask the supplier for a sound copy.");
    } else if !documents.iter().flat_map(|document| &document.components).any(says_something) {
        let message = "the SBOM lists no package and no licence, so nothing was checked".into();
        report(Rule::NotCovered, 1, message, "Ask the supplier for a complete one.");
    }
    documents.iter().for_each(|document| add(document, &file.path, inventory));
    true
}

/// Appends the packages in a dependency's own SBOM. False if it cannot be read.
/// `is_bundled` is given each one's name, purl and scope.
pub fn read_bundled(
    path: &Location,
    text: &str,
    is_bundled: impl Fn(&str, Option<&str>, Option<Scope>) -> bool,
    inventory: &mut Inventory,
) -> bool {
    let (Ok(root), mut documents) = (syntax::json(text), Vec::new()) else { return false };
    find(&root, 0, &mut documents);
    // A purl with a `#` names a module or a program of a package, whose licence it has unless it states one.
    let is_part =
        |it: &Component| it.purl.is_some_and(|it| it.contains('#')) && it.license().is_none();
    for document in &mut documents {
        document.components.retain(|it| {
            !is_part(it) && is_bundled(it.name.as_deref().unwrap_or_default(), it.purl, it.scope)
        });
    }
    // The dependency answers for all that is wrong with it, and is no lockfile of the project.
    let counts = (inventory.findings.len(), inventory.problems.len(), inventory.lockfiles.len());
    documents
        .iter()
        .filter(|it| it.components.len() <= MAX_ENTRIES)
        .for_each(|document| add(document, path, inventory));
    inventory.findings.truncate(counts.0);
    inventory.problems.truncate(counts.1);
    inventory.lockfiles.truncate(counts.2);
    !documents.is_empty()
}

/// An export or an attestation wraps the document in an envelope.
fn find<'a>(node: &'a Node, depth: usize, documents: &mut Vec<Document<'a>>) {
    if node.get("bomFormat").str() == Some("CycloneDX") {
        documents.push(cyclonedx::read(node));
    } else if node.get("spdxVersion").str().is_some_and(|version| version.starts_with("SPDX-2")) {
        documents.push(spdx::read(node));
    } else if spdx3::is_document(node) {
        documents.push(spdx3::read(node));
    } else if depth < MAX_ENVELOPES {
        node.children().for_each(|inner| find(inner, depth + 1, documents));
    }
}

fn add(document: &Document, path: &Location, inventory: &mut Inventory) {
    let first = inventory.packages.len();
    let mut positions = HashMap::default();
    for component in &document.components {
        let is_vendor_block = component.property("licit:origin") == Some("vendor-block");
        if !component.is_package || is_vendor_block {
            inventory.findings.extend(component.statement(path, None).map(|mut located| {
                if is_vendor_block {
                    let finding = Arc::make_mut(&mut located.finding);
                    finding.kind = Kind::VendorBlock;
                    finding.component.clone_from(&component.name);
                }
                located
            }));
            continue;
        }
        let at = inventory.packages.len();
        let package = component.package(path, at);
        let is_silent = package.license.is_none() && !package.first_party && package.name.is_some();
        let missing =
            is_silent.then(|| (Rule::LicenseMissing, "has no licence in the SBOM".into()));
        let cause = package.hashes.iter().find_map(|hash| hash.digest.as_ref().err());
        let malformed =
            cause.map(|cause| (Rule::IntegrityMalformed, format!("has a malformed hash: {cause}")));
        positions.insert(component.id, at);
        inventory.packages.push(package);
        for (rule, predicate) in missing.into_iter().chain(malformed) {
            let problem = inventory.problem(rule, at, &predicate);
            inventory.problems.push(problem.with_remedy("Ask the supplier to mend the SBOM."));
        }
    }
    link(document, &positions, &mut inventory.packages);
    let added = || inventory.packages[first..].iter().filter(|package| !package.first_party);
    inventory.lockfiles.push(Lockfile {
        path: path.to_owned(),
        packages: added().count(),
        licensed: added().filter(|package| package.license.is_some()).count(),
        verified: 0,
        fetch_command: None,
    });
}

/// Sets the edges, the chains, and the scopes that the document leaves to its graph.
fn link(document: &Document, positions: &HashMap<&str, usize>, packages: &mut [Package]) {
    let mut needs: HashMap<Option<usize>, Vec<(usize, Scope)>> = HashMap::default();
    for (from, to, scope) in &document.edges {
        let Some(&to) = positions.get(to) else { continue };
        let from = positions.get(from).copied();
        needs.entry(from).or_default().push((to, *scope));
        match from {
            Some(from) => packages[from].dependencies.get_or_insert_default().push(to),
            None => packages[to].direct = true,
        }
    }
    // A package takes the first scope whose chains reach it, and the shortest of those chains.
    let mut reached: HashMap<usize, Scope> = HashMap::default();
    for scope in [Scope::Runtime, Scope::Optional, Scope::Build, Scope::Dev] {
        let mut earlier: Vec<_> = reached.keys().copied().map(Some).collect();
        earlier.sort();
        let mut queue: VecDeque<_> = [None].into_iter().chain(earlier).collect();
        while let Some(from) = queue.pop_front() {
            for &(to, edge) in needs.get(&from).into_iter().flatten() {
                if edge <= scope && !reached.contains_key(&to) {
                    reached.insert(to, scope);
                    packages[to].parent = from;
                    queue.push_back(Some(to));
                }
            }
        }
    }
    for component in document.components.iter().filter(|it| it.stated_scope().is_none()) {
        if let Some((&at, &scope)) =
            positions.get(component.id).and_then(|at| reached.get_key_value(at))
        {
            packages[at].scope = scope;
        }
    }
}

impl Component<'_> {
    fn property(&self, name: &str) -> Option<&str> {
        self.properties.iter().find(|(key, _)| *key == name).map(|(_, value)| *value)
    }

    fn stated_scope(&self) -> Option<Scope> {
        let own =
            Scope::ALL.into_iter().find(|scope| self.property("licit:scope") == Some(scope.name()));
        own.or(self.scope)
    }

    fn license(&self) -> Option<&Expr> {
        self.concluded.as_ref().or(self.declared.as_ref())
    }

    /// Where nobody has drawn a conclusion, what was found in its files counts beside what it declares.
    fn conclude_from(&mut self, found: impl Iterator<Item = Expr>) {
        let is_declared = |it: &Expr| {
            self.declared
                .as_ref()
                .is_some_and(|declared| it.terms().iter().all(|term| declared.names(&term.id)))
        };
        let further: Vec<_> = found.filter(|it| !is_declared(it)).collect();
        if self.concluded.is_none() && !further.is_empty() {
            self.concluded = Expr::all(self.declared.iter().cloned().chain(further));
        }
    }

    /// The SBOM's word, as evidence.
    fn statement(&self, path: &Location, package: Option<usize>) -> Option<Located> {
        let license = altered::restored(self.license()?);
        let written = match license.names(ids::UNKNOWN) && !self.license_names.is_empty() {
            true => self.license_names.join(", "),
            false => license.to_string(),
        };
        let excerpt = format!("{}: {written}", self.name.as_deref().unwrap_or(self.id));
        let mut finding =
            Finding::new(Kind::Manifest, license, excerpt.as_bytes(), 0..excerpt.len(), self.line);
        finding.end_line = self.line;
        finding
            .alterations
            .extend(self.alterations.iter().map(|it| Alteration { line: self.line, ..it.clone() }));
        let change = |added: String| Alteration {
            line: self.line,
            added,
            removed: String::new(),
            rule: "the SBOM's word",
        };
        let named = self.license()?.terms().into_iter().filter(|it| altered::plain(it).is_some());
        let mut added: Vec<_> = named.map(|term| format!("the terms of {}", term.id)).collect();
        if added.is_empty() && self.property("licit:modified") == Some("true") {
            added.push("terms that the SBOM does not quote".into());
        }
        finding.alterations.extend(added.into_iter().map(change));
        if self.property("licit:reworded") == Some("true") {
            finding.rewordings.push(change("words that the SBOM does not quote".into()));
        }
        Some(Located {
            package,
            is_own: true,
            ..Located::new(path, finding.into(), FileRole::Manifest)
        })
    }

    /// Tools split a name in different ways, and only the purl surely has all of it.
    fn full_name(&self, purl: Option<&PackageUrl>) -> Option<String> {
        let joined = purl.and_then(|purl| {
            let separator = ecosystem::of_purl_type(purl.ty()).conventions().namespace_separator;
            Some(format!("{}{separator}{}", purl.namespace()?, purl.name()))
        });
        match (&self.name, joined) {
            _ if self.property("licit:nameless").is_some() => None,
            // A purl may have lost the name's capitals.
            (Some(name), Some(joined)) if name.eq_ignore_ascii_case(&joined) => Some(name.clone()),
            (name, joined) => joined.or_else(|| name.as_deref().map(without_credentials)),
        }
    }

    fn package(&self, path: &Location, at: usize) -> Package {
        let purl = self.purl.and_then(|purl| purl.parse::<PackageUrl>().ok());
        let kind = purl.as_ref().map(PackageUrl::ty).or(self.property("licit:ecosystem"));
        let ecosystem = ecosystem::of_purl_type(kind.unwrap_or_default());
        let name =
            self.full_name(purl.as_ref().filter(|_| ecosystem != ecosystem::of_purl_type("")));
        let version = self.version.or(purl.as_ref().and_then(PackageUrl::version));
        let hashes = self.hashes.iter().filter_map(|(algorithm, digest)| {
            let algorithm = Algorithm::named(&algorithm.replace('-', "").to_lowercase())?;
            Some(Hash::hex(&format!("{}:{digest}", algorithm.name()), algorithm, digest))
        });
        let hashes: Vec<Hash> = hashes.collect();
        let origin = self.property("licit:origin");
        let found_in = if origin == Some("fragment") { FoundIn::Fragment } else { FoundIn::Sbom };
        Package {
            name,
            version: version.map(without_credentials),
            purl: self.purl.filter(|_| purl.is_some()).map(without_addresses),
            scope: self.stated_scope().unwrap_or(Scope::Unknown),
            source: self.property("licit:source").or(self.source).map(without_credentials),
            download: self.source.map(without_credentials),
            integrity: match &hashes[..] {
                [] => Integrity::Exempt,
                _ if hashes.iter().any(|hash| hash.digest.is_err()) => Integrity::Malformed,
                _ => Integrity::Recorded,
            },
            hashes,
            first_party: origin == Some("workspace") && self.license().is_none(),
            supplier: self.supplier.map(Into::into),
            declared_license: self.declared.as_ref().map(altered::restored),
            license: self.license().map(altered::restored),
            evidence: self.statement(path, Some(at)).into_iter().collect(),
            ..Package::at(ecosystem, path, self.line, found_in)
        }
    }
}

/// A purl without the qualifiers that hold addresses, as those may hold credentials.
fn without_addresses(purl: &str) -> String {
    let Some((package, qualifiers)) = purl.split_once('?') else { return purl.into() };
    let kept: Vec<&str> = qualifiers.split('&').filter(|pair| !pair.contains("_url=")).collect();
    if kept.is_empty() { package.into() } else { format!("{package}?{}", kept.join("&")) }
}
