//! Makes packages of the third-party code that no lockfile lists.
//!
//! `search` finds the components by their signs, `owner` tells the project's code from other people's,
//! and `identity` names them. A component's findings are still judged one file at a time, so that
//! waivers and baselines that name those files go on holding.

mod folder;
mod identity;
mod owner;
mod provenance;
mod search;

use foldhash::{HashMap, HashSet};

use self::folder::Folder;
pub use self::identity::Identity;
pub use self::provenance::is_record as is_provenance_record;
use self::search::{Component, Signs};
use super::contents::Contents;
use super::standing::{self, Standing};
use super::{FileOwner, FoundIn, Inventory, Located, Package, licensing};
use crate::db::expr::Expr;
use crate::detect::Kind;
use crate::ecosystem::{self, Ecosystem};
use crate::role::{self, FileRole};
use crate::scope::Scope;
use crate::store::{Location, LocationBuf};
use crate::walk::{File, Tree};

/// A file states its own licence within this many bytes.
const HEADER_BYTES: usize = 2000;

/// What the policy's `components` say of some files.
pub struct Declaration {
    /// `None` says that they are the project's own.
    pub name: Option<String>,
    pub version: Option<String>,
    pub license: Option<Expr>,
    pub purl: Option<String>,
    pub source: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Declarations<'a> {
    pub all: &'a [&'a Declaration],
    /// The last of them that is about a file.
    pub about: &'a (dyn Fn(&Location) -> Option<usize> + Sync),
}

impl Declarations<'_> {
    pub const NONE: Self = Self { all: &[], about: &|_| None };
}

/// A component inside a dependency.
pub struct Bundled {
    identity: Identity,
    place: LocationBuf,
    /// The paths of its files that state a licence.
    paths: HashSet<LocationBuf>,
}

/// `own` are the files that belong to no dependency.
pub fn add(inventory: &mut Inventory, tree: Tree, own: Vec<&File>, declarations: Declarations) {
    let mut declared = vec![Vec::new(); declarations.all.len()];
    let mut own = own;
    if !declared.is_empty() {
        own.retain(|&file| {
            (declarations.about)(&file.path).map(|at| declared[at].push(file)).is_none()
        });
    }
    let members = inventory.packages.iter().filter(|it| it.first_party);
    let members: HashSet<_> = members.filter_map(|it| it.name.clone()).collect();
    let signs = Signs::of(tree, &own, members);
    own.retain(|file| !file.named);
    let root_of = |file: &File| tree.roots.of(&file.path).map_or(0, |root| root.len() + 1);
    let mut synthetic = Vec::new();
    for files in own.chunk_by(|a, b| tree.roots.of(&a.path) == tree.roots.of(&b.path)) {
        let path = &files[0].path;
        let root = path.ancestors().filter(|it| it.len() >= root_of(files[0])).last();
        let top = Folder { path: root.unwrap_or(path.folder()), files };
        let first = inventory.packages.len();
        for component in
            search::in_project(top, tree.layout(path).len() > path.len() - top.path.len(), &signs)
        {
            let identity = Identity::of(&component, &signs);
            let parent = component.parent.map(|at| first + at);
            synthetic.extend(add_one(inventory, tree, &component, identity, parent));
        }
    }

    let binaries = tree.skipped.iter().filter(|it| !declared.is_empty() && it.reason.is_binary());
    let binaries: HashMap<_, _> = binaries
        .rev()
        .filter_map(|it| Some(((declarations.about)(&it.path)?, &*it.path)))
        .collect();
    for (at, (declaration, files)) in declarations.all.iter().zip(declared).enumerate() {
        let place = match &files[..] {
            [] => binaries.get(&at).copied(),
            [file] => Some(&*file.path),
            _ => Some(Location::common_folder(files.iter().map(|it| &*it.path))),
        };
        inventory.unmatched_declarations.extend(place.is_none().then_some(at));
        if let Some(place) = place.filter(|_| declaration.name.is_some()) {
            let component = Component { place, files, parent: None, font: None };
            let identity = Identity::of(&component, &signs).corrected(declaration);
            synthetic.extend(add_one(inventory, tree, &component, identity, None));
        }
    }
    if !synthetic.is_empty() {
        inventory.findings.extend(synthetic);
        inventory.findings.sort_by(|a, b| a.path.cmp(&b.path));
    }
}

fn package(identity: &Identity, place: &Location, parent: Option<usize>) -> Package {
    let place = Some(place.as_whole()).filter(|it| !it.is_empty()).unwrap_or(Location::new("."));
    let package = Package::at(identity.ecosystem, place, 1, FoundIn::Component);
    let package = package.called(Some(&identity.name), identity.version.as_deref());
    Package {
        purl: identity.purl.clone().or(package.purl.clone()),
        source: identity.source.clone(),
        is_name_guessed: identity.is_name_guessed,
        scope: Scope::Runtime,
        direct: parent.is_none(),
        parent,
        ..package
    }
}

/// Returns the findings that only a package has, such as a licence file that gives no rights.
fn add_one(
    inventory: &mut Inventory,
    tree: Tree,
    component: &Component,
    identity: Identity,
    parent: Option<usize>,
) -> Vec<Located> {
    let at = inventory.packages.len();
    let mut contents = Contents::weighed(identity.ecosystem, &component.files);
    let positions: Vec<_> =
        contents.evidence.iter().map(|it| position(&inventory.findings, it)).collect();
    let has_terms = contents.evidence.iter().any(|it| it.is_own && it.role == FileRole::License);
    // A folder that only has a licence file of its own may be the project's, and all of it may be built.
    let is_library = identity.version.is_some()
        || identity.source.is_some()
        || tree.layout(component.place).ancestors().any(|it| role::is_vendor_folder(it.name()));
    for (weighed, position) in contents.evidence.iter_mut().zip(&positions) {
        if let Some(as_own) = position.map(|it| &inventory.findings[it]) {
            let is_side_program = has_terms
                && weighed.path.below(component.place).is_some_and(|it| role::is_side_program(it));
            weighed.standing = match combined(as_own, weighed, is_side_program) {
                Standing::Doubtful(_) if !is_library && weighed.role != FileRole::License => {
                    as_own.standing
                }
                standing => standing,
            };
            weighed.choice = as_own.choice.clone().or(weighed.choice.take());
        }
    }
    let mut package = package(&identity, component.place, parent);
    licensing::conclude(&mut package, at, identity.license.as_ref(), &[&contents]);
    let mut synthetic = Vec::new();
    for (found, position) in package.evidence.iter().zip(positions) {
        match position {
            Some(position) => inventory.findings[position].clone_from(found),
            None => synthetic.push(found.clone()),
        }
    }
    inventory.packages.push(package);
    inventory.component_files.extend(component.files.iter().map(|file| file.path.clone()));
    for file in component.files.iter().filter_map(|file| tree.position(&file.path)) {
        inventory.owners[file] = FileOwner::Package(at);
    }
    inventory.problems.extend(licensing::problems(inventory, at));
    synthetic
}

fn position(findings: &[Located], wanted: &Located) -> Option<usize> {
    let key = |it: &Located| it.finding.bytes.start;
    let start = findings.partition_point(|it| (&it.path, key(it)) < (&wanted.path, key(wanted)));
    let mut same_place =
        findings[start..].iter().take_while(|it| it.path == wanted.path && key(it) == key(wanted));
    Some(start + same_place.position(|it| it.finding.kind == wanted.finding.kind)?)
}

/// The project hands out all of a component's files, but builds only its library. So what a dependency
/// would have set aside is at most doubtful here.
fn combined(as_own: &Located, weighed: &Located, is_side_program: bool) -> Standing {
    let is_unbuilt =
        matches!(weighed.role, FileRole::TestData | FileRole::Documentation | FileRole::Tooling);
    let is_free =
        standing::asks_only_for_credit(&weighed.finding.license) && !weighed.finding.is_modified();
    match weighed.standing {
        Standing::Aside(_) if is_free => weighed.standing,
        _ if !as_own.governs() => as_own.standing,
        Standing::Aside(reason) | Standing::Doubtful(reason) if is_unbuilt => {
            Standing::Doubtful(reason)
        }
        Standing::Doubtful(_) if weighed.role == FileRole::License => weighed.standing,
        _ if is_side_program && is_free => Standing::Aside("in a bundled library's programs"),
        _ if is_side_program => Standing::Doubtful("in a bundled library's programs"),
        _ => Standing::Governs,
    }
}

/// The components among all the files of a dependency.
pub fn in_dependency(
    ecosystem: &'static dyn Ecosystem,
    name: Option<&str>,
    top: Option<&Location>,
    files: &[&File],
) -> Vec<Bundled> {
    let wraps =
        ecosystem.conventions().wrapper_endings.iter().find_map(|end| name?.strip_suffix(end));
    let is_inner_text = |file: &&File| {
        file.text.is_some() && !file.findings.is_empty() && Some(file.path.folder()) != top
    };
    if wraps.is_none() && !files.iter().any(is_inner_text) {
        return Vec::new();
    }
    let top = Location::common_folder(files.iter().map(|it| &*it.path));
    let signs = Signs::default();
    let bundled = search::in_dependency(Folder { path: top, files }, wraps.is_some(), &signs)
        .into_iter()
        .map(|component| {
            let stating =
                component.files.iter().filter(|it| !it.findings.is_empty() || it.text.is_some());
            let identity = Identity::of(&component, &signs)
                .or_called(wraps.filter(|_| component.parent.is_none()));
            Bundled {
                identity,
                place: component.place.to_owned(),
                paths: stating.map(|it| it.path.clone()).collect(),
            }
        });
    bundled.collect()
}

/// Their findings stay the dependency's, and are judged once, as its own.
pub fn add_bundled(inventory: &mut Inventory, owner: usize, contents: &Contents) {
    for Bundled { identity, place, paths } in &contents.components {
        let evidence = contents.evidence.iter().filter(|it| paths.contains(&it.path));
        let is_own =
            |found: &Located| found.role == FileRole::License && found.path.folder() == &**place;
        let part = Contents {
            evidence: evidence
                .map(|found| Located { is_own: is_own(found), ..found.clone() })
                .collect(),
            legal_files: contents
                .legal_files
                .iter()
                .filter(|it| paths.contains(&it.path))
                .cloned()
                .collect(),
            ..Contents::default()
        };
        let (at, scope) = (inventory.packages.len(), inventory.packages[owner].scope);
        let mut package =
            Package { scope, found_in: FoundIn::Bundled, ..package(identity, place, Some(owner)) };
        licensing::conclude(&mut package, at, None, &[&part]);
        // A remark deep in its code may be about some other work, and the dependency is judged for it anyway.
        let is_stated = |it: &Located| {
            it.finding.kind != Kind::Notice
                || it.role.is_legal()
                || it.finding.bytes.start < HEADER_BYTES
                || !it.finding.holders.is_empty()
        };
        if package.license.is_some() && package.evidence.iter().any(is_stated) {
            inventory.packages.push(package);
            inventory.packages[owner].dependencies.iter_mut().for_each(|needs| needs.push(at));
        }
    }
}

/// Works out the components' licences anew, after the policy has clarified some of their files.
pub fn refresh(inventory: &mut Inventory) {
    let Inventory { packages, findings, .. } = inventory;
    for package in packages.iter_mut().filter(|it| it.found_in == FoundIn::Component) {
        let mut is_changed = false;
        for found in &mut package.evidence {
            let current = position(findings, found).map(|at| &findings[at]);
            if let Some(current) = current.filter(|it| it.finding != found.finding) {
                found.clone_from(current);
                is_changed = true;
            }
        }
        if is_changed {
            licensing::settle(package);
        }
    }
}

fn generic() -> &'static dyn Ecosystem {
    ecosystem::of_purl_type("generic")
}
