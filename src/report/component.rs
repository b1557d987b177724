//! The parts of a product as documents list them: one for each release, however many lockfiles name it.

use std::collections::{BTreeSet, HashMap};

use crate::db::expr::Expr;
use crate::db::facts::{self, Category};
use crate::detect::Kind;
use crate::inventory::{Integrity, LegalFile, Located, Package};
use crate::policy::{Audit, Ruling};
use crate::problem::Problem;
use crate::rule::Rule;
use crate::scope::Scope;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComponentKind {
    Lockfile,
    Fragment,
    Workspace,
    VendorBlock,
    Vendored,
}

impl ComponentKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Lockfile => "lockfile",
            Self::Fragment => "fragment",
            Self::Workspace => "workspace",
            Self::VendorBlock => "vendor-block",
            Self::Vendored => "vendored",
        }
    }
}

pub struct Component<'a> {
    pub name: Option<&'a str>,
    /// The lock entries of this release, with their indices in the inventory. A vendor block has none.
    pub entries: Vec<(usize, &'a Package)>,
    pub license: Option<Expr>,
    /// The worst ruling on any of its entries or blocks.
    pub ruling: Option<&'a Ruling>,
    /// Indices of other components. `None` where no lockfile records its edges.
    pub dependencies: Option<BTreeSet<usize>>,
    blocks: Vec<&'a Located>,
}

/// The inventory's packages, merged by purl.
pub fn packages(audit: &Audit) -> Vec<Component<'_>> {
    let packages = &audit.inventory.packages;
    let mut components: Vec<Component> = Vec::new();
    let mut by_purl = HashMap::new();
    let mut merged_into = Vec::with_capacity(packages.len());
    for (index, (package, ruling)) in packages.iter().zip(&audit.package_rulings).enumerate() {
        let next = components.len();
        // Two folders of one name are not the same release unless they state a version.
        let place = (package.is_vendored() && package.version.is_none()).then_some(&package.path);
        let at = package
            .purl
            .as_deref()
            .map_or(next, |purl| *by_purl.entry((purl, place)).or_insert(next));
        if at == next {
            components.push(Component::named(package.name.as_deref()));
        }
        components[at].entries.push((index, package));
        components[at].add_license(package.license.as_ref(), ruling.as_ref());
        merged_into.push(at);
    }
    for (package, &at) in packages.iter().zip(&merged_into) {
        if let Some(needs) = &package.dependencies {
            let others = needs.iter().map(|&need| merged_into[need]).filter(|&need| need != at);
            components[at].dependencies.get_or_insert_default().extend(others);
        }
    }
    components
}

/// The packages, then the components that only the project's vendor blocks name.
pub fn all(audit: &Audit) -> Vec<Component<'_>> {
    let mut components = packages(audit);
    let locked: HashMap<_, _> = (components.iter().enumerate())
        .filter_map(|(at, component)| Some(((component.name?, component.license.clone()?), at)))
        .collect();
    let mut by_name = HashMap::new();
    for (located, ruling) in own_findings(audit) {
        let Some(name) = vendored_name(located) else { continue };
        let license = &located.finding.license;
        if let Some(&at) = locked.get(&(name, license.clone())) {
            components[at].blocks.push(located);
            continue;
        }
        let at = *by_name.entry(name).or_insert_with(|| {
            components.push(Component::named(Some(name)));
            components.len() - 1
        });
        components[at].blocks.push(located);
        components[at].add_license(Some(license), Some(ruling));
    }
    components
}

/// The findings that are not in a dependency's files.
pub fn own_findings(audit: &Audit) -> impl Iterator<Item = (&Located, &Ruling)> {
    let inventory = &audit.inventory;
    (inventory.findings.iter().zip(&audit.finding_rulings))
        .filter(|(located, _)| located.package.is_none_or(|at| inventory.packages[at].first_party))
}

/// The component that a vendor block is about.
pub fn vendored_name(located: &Located) -> Option<&str> {
    located.finding.component.as_deref().filter(|_| located.finding.kind == Kind::VendorBlock)
}

/// The places where components may have gone unseen. A waiver or a baseline does not make them known.
pub fn gaps(audit: &Audit) -> impl Iterator<Item = &Problem> {
    let problems = audit.inventory.problems.iter();
    problems.filter(|problem| {
        matches!(problem.rule, Rule::NotCovered | Rule::LockfileInvalid | Rule::LockfileStale)
    })
}

/// The strictest category among a licence's terms. It starts with `true` if a term has none, which is worse.
pub fn strictest_category(license: &Expr) -> (bool, Option<Category>) {
    let categories = license.terms().into_iter().map(facts::category_of);
    categories.map(|known| (known.is_none(), known)).max().unwrap_or((true, None))
}

impl<'a> Component<'a> {
    fn named(name: Option<&'a str>) -> Self {
        let (entries, blocks) = (Vec::new(), Vec::new());
        Self { name, entries, license: None, ruling: None, dependencies: None, blocks }
    }

    fn add_license(&mut self, license: Option<&Expr>, ruling: Option<&'a Ruling>) {
        self.license = Expr::all(self.license.take().into_iter().chain(license.cloned()));
        self.ruling = ruling.into_iter().chain(self.ruling).max_by_key(|ruling| ruling.decision);
    }

    pub fn packages(&self) -> impl Iterator<Item = &'a Package> + Clone {
        self.entries.iter().map(|&(_, package)| package)
    }

    /// The first value that any of its entries has for a field.
    pub fn first<T: ?Sized>(&self, field: fn(&'a Package) -> Option<&'a T>) -> Option<&'a T> {
        self.packages().find_map(field)
    }

    pub fn label(&self) -> String {
        let named = || self.name.unwrap_or_default().to_owned();
        self.packages().next().map_or_else(named, Package::label)
    }

    pub fn version(&self) -> Option<&'a str> {
        self.first(|package| package.version.as_deref())
    }

    pub fn purl(&self) -> Option<&'a str> {
        self.first(|package| package.purl.as_deref())
    }

    pub fn source(&self) -> Option<&'a str> {
        self.first(|package| package.source.as_deref())
    }

    pub fn declared_license(&self) -> Option<&'a Expr> {
        self.first(|package| package.declared_license.as_ref())
    }

    /// The licence with each choice made as the policy made it.
    pub fn chosen_license(&self) -> Option<&Expr> {
        let license = self.license.as_ref()?;
        let blocks = self.blocks.iter().map(|block| &block.finding.license);
        let mut stated =
            self.packages().filter_map(|package| package.license.as_ref()).chain(blocks);
        // A ruling covers one entry or block, so its choice stands for all only if they agree.
        let chosen = self.ruling.and_then(|ruling| ruling.chosen.as_ref());
        Some(chosen.filter(|_| stated.all(|each| each == license)).unwrap_or(license))
    }

    pub fn kind(&self) -> ComponentKind {
        if self.entries.is_empty() {
            ComponentKind::VendorBlock
        } else if self.packages().all(|package| package.first_party) {
            ComponentKind::Workspace
        } else if self.packages().all(|package| package.is_fragment()) {
            ComponentKind::Fragment
        } else if self.packages().all(Package::is_vendored) {
            ComponentKind::Vendored
        } else {
            ComponentKind::Lockfile
        }
    }

    /// The scope that comes closest to shipping. An unknown one may ship, so it beats `dev`.
    pub fn scope(&self) -> Scope {
        let scopes = self.packages().map(|package| package.scope);
        scopes.min_by_key(|&scope| (scope == Scope::Dev, scope)).unwrap_or(Scope::Unknown)
    }

    /// The worst status among its entries.
    pub fn integrity(&self) -> Option<Integrity> {
        self.packages().map(|package| package.integrity).max_by_key(|status| match status {
            Integrity::Exempt => 0,
            Integrity::Verified => 1,
            Integrity::Recorded => 2,
            Integrity::Missing => 3,
            Integrity::Malformed => 4,
            Integrity::Mismatch => 5,
        })
    }

    /// The lock entries or vendor blocks that name it.
    pub fn places(&self) -> impl Iterator<Item = (&'a str, u32)> {
        let blocks =
            self.blocks.iter().map(|block| (block.path.as_str(), block.finding.start_line));
        self.packages().map(|package| (package.path.as_str(), package.line)).chain(blocks)
    }

    /// The findings in its files and its vendor blocks, each once.
    pub fn evidence(&self) -> Vec<&'a Located> {
        let mut seen = BTreeSet::new();
        (self.packages().flat_map(|package| &package.evidence).chain(self.blocks.iter().copied()))
            .filter(|at| seen.insert((&at.path, at.finding.start_line, &at.finding.license)))
            .collect()
    }

    /// Whether the terms of any of its licences were altered.
    pub fn is_modified(&self) -> bool {
        self.evidence().iter().any(|located| located.finding.is_modified() && located.governs())
    }

    pub fn legal_files(&self) -> impl Iterator<Item = &'a LegalFile> {
        self.packages().flat_map(|package| &package.legal_files)
    }
}
