//! A supplier's SBOM as input.

mod cyclonedx;
mod spdx;

use std::collections::{HashMap, VecDeque};
use std::str::FromStr;
use std::sync::Arc;

use packageurl::PackageUrl;

use super::address::without_credentials;
use super::lock::MAX_ENTRIES;
use super::{Integrity, Inventory, Located, Lockfile, Package, Problem, Scope};
use crate::db::expr::Expr;
use crate::db::ids;
use crate::detect::{Alteration, Finding, Kind};
use crate::digest::{Algorithm, Hash};
use crate::ecosystem::Ecosystem;
use crate::role::FileRole;
use crate::rule::Rule;
use crate::syntax;
use crate::walk::File;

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
    let is_json = |text: &&String| file.named && text.trim_start().starts_with('{');
    let Some(text) = file.text.as_ref().filter(is_json) else { return false };
    if !["bomFormat", "spdxVersion", "spdx.org/rdf/3"].iter().any(|mark| text.contains(mark)) {
        return false;
    }
    let (root, fault) = match syntax::json(text) {
        Ok(root) => (root, None),
        Err(error) => (error.partial, Some((error.line, error.cause))),
    };
    let mut report = |rule, line, message, remedy: &str| {
        let problem = Problem::at(rule, &file.path, line, message);
        inventory.problems.push(problem.with_remedy(remedy.into()));
    };
    let document = if root.get("bomFormat").str() == Some("CycloneDX") {
        cyclonedx::read(&root)
    } else if root.get("spdxVersion").str().is_some_and(|version| version.starts_with("SPDX-2")) {
        spdx::read(&root)
    } else {
        let is_spdx3 = root.get("@context").strings().any(|url| url.contains("spdx.org/rdf/3"));
        if is_spdx3 || !root.get("spdxVersion").is_null() {
            let message = "the packages of an SBOM in this version of SPDX are not read".into();
            report(Rule::NotCovered, 1, message, "Ask for CycloneDX or SPDX 2.3, in JSON.");
        }
        return false;
    };
    if document.components.len() > MAX_ENTRIES {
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
    if let Some((line, cause)) = fault {
        let message = format!("the SBOM does not parse: {cause}");
        report(Rule::LockfileInvalid, line, message, "Ask the supplier for a sound copy.");
    }
    add(&document, &file.path, inventory);
    true
}

fn add(document: &Document, path: &str, inventory: &mut Inventory) {
    let first = inventory.packages.len();
    let mut positions = HashMap::new();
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
        for (rule, complaint) in missing.into_iter().chain(malformed) {
            let problem = inventory.problem(rule, at, &complaint);
            inventory
                .problems
                .push(problem.with_remedy("Ask the supplier to mend the SBOM.".into()));
        }
    }
    link(document, &positions, &mut inventory.packages);
    let added = || inventory.packages[first..].iter().filter(|package| !package.first_party);
    inventory.lockfiles.push(Lockfile {
        path: path.into(),
        packages: added().count(),
        licensed: added().filter(|package| package.license.is_some()).count(),
        verified: 0,
        fetch_command: None,
    });
}

/// Sets the edges, the chains, and the scopes that the document leaves to its graph.
fn link(document: &Document, positions: &HashMap<&str, usize>, packages: &mut [Package]) {
    let mut needs: HashMap<Option<usize>, Vec<(usize, Scope)>> = HashMap::new();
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
    let mut reached: HashMap<usize, Scope> = HashMap::new();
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
        let scopes = [Scope::Runtime, Scope::Optional, Scope::Build, Scope::Dev, Scope::Unknown];
        let own =
            scopes.into_iter().find(|scope| self.property("licit:scope") == Some(scope.name()));
        own.or(self.scope)
    }

    fn license(&self) -> Option<&Expr> {
        self.concluded.as_ref().or(self.declared.as_ref())
    }

    /// The SBOM's word, as evidence.
    fn statement(&self, path: &str, package: Option<usize>) -> Option<Located> {
        let license = self.license()?.clone();
        let written = match license.names(ids::UNKNOWN) && !self.license_names.is_empty() {
            true => self.license_names.join(", "),
            false => license.to_string(),
        };
        let excerpt = format!("{}: {written}", self.name.as_deref().unwrap_or(self.id));
        let mut finding =
            Finding::new(Kind::Manifest, license, excerpt.as_bytes(), 0..excerpt.len(), self.line);
        finding.end_line = self.line;
        if self.property("licit:modified") == Some("true") {
            let added = "terms that the SBOM does not quote".into();
            let (line, removed) = (self.line, String::new());
            finding.alterations.push(Alteration { line, added, removed, rule: "the SBOM's word" });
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
            let separator = if purl.ty() == Ecosystem::Maven.name() { ':' } else { '/' };
            Some(format!("{}{separator}{}", purl.namespace()?, purl.name()))
        });
        match (&self.name, joined) {
            _ if self.property("licit:nameless").is_some() => None,
            // A purl may have lost the name's capitals.
            (Some(name), Some(joined)) if name.eq_ignore_ascii_case(&joined) => Some(name.clone()),
            (name, joined) => joined.or_else(|| name.as_deref().map(without_credentials)),
        }
    }

    fn package(&self, path: &str, at: usize) -> Package {
        let purl = self.purl.and_then(|purl| PackageUrl::from_str(purl).ok());
        let kind = purl.as_ref().map(PackageUrl::ty).or(self.property("licit:ecosystem"));
        let ecosystem = Ecosystem::ALL.into_iter().find(|known| kind == Some(known.name()));
        let ecosystem = ecosystem.unwrap_or(Ecosystem::Generic);
        let name = self.full_name(purl.as_ref().filter(|_| ecosystem != Ecosystem::Generic));
        let version = self.version.or(purl.as_ref().and_then(PackageUrl::version));
        let hashes = self.hashes.iter().filter_map(|(algorithm, digest)| {
            let algorithm = Algorithm::named(&algorithm.replace('-', "").to_lowercase())?;
            Some(Hash::hex(&format!("{}:{digest}", algorithm.name()), algorithm, digest))
        });
        let hashes: Vec<Hash> = hashes.collect();
        let origin = self.property("licit:origin");
        Package {
            name,
            version: version.map(without_credentials),
            purl: self.purl.filter(|_| purl.is_some()).map(without_addresses),
            scope: self.stated_scope().unwrap_or(Scope::Unknown),
            source: self.source.or(self.property("licit:source")).map(without_credentials),
            integrity: match &hashes[..] {
                [] => Integrity::Exempt,
                _ if hashes.iter().any(|hash| hash.digest.is_err()) => Integrity::Malformed,
                _ => Integrity::Recorded,
            },
            hashes,
            fragment: origin == Some("fragment"),
            first_party: origin == Some("workspace") && self.license().is_none(),
            supplier: self.supplier.map(Into::into),
            declared_license: self.declared.clone(),
            license: self.license().cloned(),
            evidence: self.statement(path, Some(at)).into_iter().collect(),
            ..Package::at(ecosystem, path, self.line)
        }
    }
}

/// A purl without the qualifiers that hold addresses, as those may hold credentials.
fn without_addresses(purl: &str) -> String {
    let Some((package, qualifiers)) = purl.split_once('?') else { return purl.into() };
    let kept: Vec<&str> = qualifiers.split('&').filter(|pair| !pair.contains("_url=")).collect();
    if kept.is_empty() { package.into() } else { format!("{package}?{}", kept.join("&")) }
}
