//! Says what goes into an index: each file of code, with whose it is and under which terms.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use rayon::iter::Either;
use rayon::prelude::*;

use super::code;
use super::index::{Description, Indexed};
use super::sources::Sources;
use crate::db::expr::Expr;
use crate::db::ids;
use crate::detect::manifest::is_known;
use crate::detect::{Detector, Finding, Kind};
use crate::inventory::{self, Excludes, FileOwner, Inventory, Package};
use crate::role::FileRole;
use crate::store::{Location, LocationBuf, SkipReason, Store, Unread};
use crate::walk::{self, File, Tree};

/// An index names no more holders of one file than this.
const MOST_HOLDERS: usize = 16;

/// The files of one package, or those of one source that belong to none.
struct Origin<'a> {
    name: String,
    package: Option<&'a Package>,
    files: Vec<&'a File>,
}

/// What a file's own statements say, or the licence files and manifest of a folder.
#[derive(Default)]
struct Terms<'a> {
    license: Option<Expr>,
    holders: Vec<&'a str>,
}

/// The files that were indexed, and those that could not be.
type Outcome = (Vec<Indexed>, Vec<(LocationBuf, Unread)>);

pub fn of_sources(tree: Tree, inventory: &Inventory) -> Outcome {
    let sources = Sources::of(tree.roots);
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (file, owner) in tree.files.iter().zip(&inventory.owners) {
        let key = owner.package().ok_or_else(|| sources.locate(&file.path).source);
        groups.entry(key).or_default().push(file);
    }
    let origins = groups.into_par_iter().map(|(key, files)| match key {
        Ok(package) => Origin::of(&inventory.packages[package], files),
        Err(source) => Origin { name: source.into(), package: None, files },
    });
    let locate = |path: &Location| {
        let found = sources.locate(path);
        (found.place.unwrap_or_else(|| path.to_owned()), found.path)
    };
    let outcomes = origins.map(|origin| origin.index(tree.store, locate));
    let (indexed, unread): (Vec<_>, Vec<_>) = outcomes.unzip();
    (indexed.into_iter().flatten().collect(), unread.into_iter().flatten().collect())
}

/// The installed, vendored and cached packages. An earlier release of the project itself is no origin.
pub fn of_dependencies(
    tree: Tree,
    inventory: &Inventory,
    project_name: Option<&str>,
    excludes: Excludes,
) -> Vec<Indexed> {
    let members = inventory.packages.iter().filter(|package| package.first_party);
    let own: HashSet<_> = members.filter_map(|it| it.name.as_deref()).chain(project_name).collect();
    let mut in_tree = vec![Vec::new(); inventory.packages.len()];
    for (file, owner) in tree.files.iter().zip(&inventory.owners) {
        if let FileOwner::Package(package) = *owner {
            in_tree[package].push(file);
        }
    }
    let mut seen = HashSet::default();
    let packages = inventory.packages.iter().zip(in_tree).filter(|(package, files)| {
        package.name.as_deref().is_none_or(|name| !own.contains(name))
            && (!files.is_empty() || seen.insert(&package.cached_at))
    });
    let sources = Sources::of(tree.roots);
    let locate = |path: &Location| {
        (sources.locate(path).place.unwrap_or_else(|| path.to_owned()), path.to_owned())
    };
    let index = |detector: &mut Detector, (package, files): (&Package, Vec<&File>)| {
        if files.is_empty() {
            of_cached(package, excludes, detector)
        } else {
            Origin::of(package, files).index(tree.store, locate).0
        }
    };
    let packages: Vec<_> = packages.collect();
    packages.into_par_iter().map_init(Detector::default, index).flatten().collect()
}

fn of_cached(package: &Package, excludes: Excludes, detector: &mut Detector) -> Vec<Indexed> {
    let name = package.name.as_deref().unwrap_or_default();
    let leave_out = |path: &Location| {
        let is_inside = path.is_member() && !path.ends_with("!/");
        (is_inside && excludes(path, name)).then_some(SkipReason::Excluded)
    };
    let (mut files, mut places) = (Vec::new(), HashMap::<LocationBuf, LocationBuf>::default());
    for (place, shown) in package.cached_at.iter() {
        let top = if place.is_folder() { shown.members() } else { shown.clone() };
        for file in walk::scan_cached_code(place, shown, &leave_out, detector).files {
            let rest = file.path.below(&top).map_or("", Location::as_str);
            places.insert(file.path.clone(), [place.as_str(), rest].concat().into());
            files.push(file);
        }
    }
    let locate = |path: &Location| (places.get(path).cloned().unwrap_or_default(), path.to_owned());
    Origin::of(package, files.iter().collect()).index(&Store::disk(), locate).0
}

impl<'a> Origin<'a> {
    fn of(package: &'a Package, files: Vec<&'a File>) -> Self {
        Self { name: package.label(), package: Some(package), files }
    }

    /// `locate` gives a file's place on this machine, and what reports call it.
    fn index(
        &self,
        store: &Store,
        locate: impl Fn(&Location) -> (LocationBuf, LocationBuf) + Sync,
    ) -> Outcome {
        let folders = self.terms_of_folders();
        let index = |file: &File| {
            let code = code::of(file, store)?;
            let (license, holders) = self.terms(file, &folders);
            let (place, path) = locate(&file.path);
            let description = Description {
                place: place.to_string(),
                path: path.to_string(),
                origin: self.name.clone(),
                license: license.to_string(),
                holders,
                checksum: code.checksum,
            };
            Ok((!code.fingerprints.is_empty())
                .then(|| Indexed::new(description, &code.fingerprints)))
        };
        let files = self.files.par_iter().filter(|file| code::is_code(file));
        files.filter_map(|file| Some((file, index(file).transpose()?))).partition_map(
            |(file, indexed)| match indexed {
                Ok(indexed) => Either::Left(indexed),
                Err(unread) => Either::Right((file.path.clone(), unread)),
            },
        )
    }

    /// A manifest knows whether several licence files are a choice, so its word comes first.
    fn terms_of_folders(&self) -> HashMap<&'a Location, Terms<'a>> {
        let mut folders: HashMap<_, [Vec<&Finding>; 2]> = HashMap::default();
        for file in self.files.iter().filter(|file| !file.findings.is_empty()) {
            let mut findings = file.findings.iter().map(|finding| &**finding);
            let (kind, statement) = match FileRole::of_name(&file.path) {
                FileRole::Manifest => (0, findings.find(|it| is_about_package(it))),
                // Those of bundled code follow the work's own terms.
                FileRole::License => (1, findings.find(|it| it.kind != Kind::VendorBlock)),
                _ => continue,
            };
            folders.entry(file.path.folder()).or_default()[kind].extend(statement);
        }
        let joined = |(folder, [declared, texts]): (_, [Vec<&'a Finding>; 2])| {
            let (declared, texts) = (Terms::of(declared), Terms::of(texts));
            (folder, Terms { license: declared.license.or(texts.license), ..texts })
        };
        folders.into_iter().map(joined).collect()
    }

    /// A file's licence and holders: its own, else those of the nearest folder that has some, else its package's.
    fn terms(&self, file: &File, folders: &HashMap<&Location, Terms>) -> (Expr, String) {
        let findings = file.findings.iter().map(|finding| &**finding);
        let own = Terms::of(findings.filter(|it| inventory::governs_source(it)).collect());
        let above: Vec<_> =
            file.path.ancestors().filter_map(|folder| folders.get(folder)).collect();
        let outwards = std::iter::once(&own).chain(above);
        let of_package = self.package.and_then(|package| package.license.as_ref());
        let mut licenses = outwards.clone().filter_map(|it| it.license.as_ref()).chain(of_package);
        let license = licenses.find(|license| is_known(license)).cloned();
        let holders = outwards.map(|terms| &terms.holders).find(|holders| !holders.is_empty());
        let holders = holders.map(|holders| holders.join("\n"));
        (license.unwrap_or_else(|| Expr::of(ids::UNKNOWN)), holders.unwrap_or_default())
    }
}

fn is_about_package(finding: &Finding) -> bool {
    finding.kind == Kind::Manifest && finding.component.is_none() && finding.annotated.is_none()
}

impl<'a> Terms<'a> {
    fn of(findings: Vec<&'a Finding>) -> Self {
        let known = findings.iter().filter(|it| is_known(&it.license)).map(|it| it.license.clone());
        // An altered licence must not pass for the plain one.
        let rider = findings.iter().any(|it| it.is_modified()).then(|| Expr::of(ids::RESTRICTED));
        let mut seen = HashSet::default();
        let holders = findings.iter().flat_map(|it| &it.holders).map(String::as_str);
        let holders = holders.filter(|holder| seen.insert(*holder)).take(MOST_HOLDERS).collect();
        Self { license: Expr::all(known.chain(rider)), holders }
    }
}
