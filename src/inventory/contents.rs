//! What one copy of a package holds, wherever that copy is.

use std::cmp::Reverse;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::components::{self, Bundled};
use super::model::CachePlaces;
use super::{LegalFile, Located, declared, weigh};
use crate::db::expr::Expr;
use crate::db::ids;
use crate::detect::manifest::{self, Manifest};
use crate::detect::{Detector, Kind};
use crate::ecosystem::model::{Describes, known_file};
use crate::ecosystem::{ALL, Ecosystem};
use crate::role::{self, FileRole};
use crate::store::{Location, LocationBuf, SkipReason, Skipped};
use crate::walk::{self, File, Scan};

/// A licence file of this many bytes gives terms, even if none of its words is understood.
const SHORTEST_TERMS: usize = 200;

#[derive(Default)]
pub struct Contents {
    pub manifest: Manifest,
    pub manifest_path: Option<LocationBuf>,
    /// Kept only where the ecosystem takes more than a licence from it.
    pub manifest_text: Option<String>,
    pub evidence: Vec<Located>,
    pub legal_files: Vec<LegalFile>,
    /// What could not be read in a cached copy, each with its cause.
    pub unread: Vec<String>,
    /// The same among its tests.
    pub unread_tests: Vec<String>,
    pub excluded: Vec<LocationBuf>,
    pub cached_at: CachePlaces,
    /// The path and text of each SBOM of what it bundles.
    pub sboms: Vec<(LocationBuf, String)>,
    /// The names of the libraries that it bundles in binary form.
    pub libraries: Vec<String>,
    pub components: Vec<Bundled>,
}

/// An archive or a folder in a cache.
#[derive(Default)]
pub struct CachedCopy {
    pub place: LocationBuf,
    /// What reports call it.
    pub shown: LocationBuf,
    pub inherited_license: Option<Expr>,
    /// Files outside it that count as if they lay at its top.
    pub inherited_files: Vec<LocationBuf>,
    /// The same for files with a path of their own in it.
    pub scattered_files: Vec<(LocationBuf, String)>,
}

/// Whether the file goes whole into third-party notices.
pub fn is_legal_file(path: &Location) -> bool {
    static FOLDERS: LazyLock<Vec<Finder>> = LazyLock::new(|| {
        ALL.iter()
            .filter_map(|ecosystem| ecosystem.conventions().legal_folder)
            .map(Finder::new)
            .collect()
    });
    role::may_be_legal(path) && FileRole::of_name(path).is_legal()
        || FOLDERS.iter().any(|folder| folder.find(path.as_bytes()).is_some())
}

pub fn is_bundled_sbom(path: &Location) -> bool {
    path.name_above(0) == "sboms"
        && ALL.iter().filter_map(|it| it.conventions().sbom_folder).any(|it| path.contains(it))
}

/// Apache's NOTICE file and its kind, which are passed on besides the licence.
fn is_notice(path: &Location) -> bool {
    path.name().to_ascii_lowercase().contains("notice")
}

/// Whether the file lies where a package keeps its own licence. `top` is the manifest's folder.
fn lies_at_top(path: &Location, top: &Location) -> bool {
    let within = path.below(top).unwrap_or(path);
    let in_texts_folder = |(folder, name): (&str, &str)| {
        folder.eq_ignore_ascii_case("licenses") && !name.contains('/')
    };
    within.split_once('/').is_none_or(in_texts_folder)
}

impl Contents {
    /// `files` are all the files of one copy.
    pub fn of(ecosystem: &'static dyn Ecosystem, files: &[&File]) -> Self {
        let mut contents = Self::weighed(ecosystem, files);
        let top = contents.manifest_path.as_deref().map(ecosystem.conventions().top_folder);
        let name = contents.manifest.name.as_deref();
        contents.components = components::in_dependency(ecosystem, name, top.as_deref(), files);
        contents
    }

    /// The same, without a search for the components inside it.
    pub fn weighed(ecosystem: &'static dyn Ecosystem, files: &[&File]) -> Self {
        let mut contents = Self::default();
        let manifests = files.iter().filter(|file| {
            file.text.is_some() && known_file::describes(&file.path, ecosystem, Describes::Copy)
        });
        // An archive may hold its own description after the one that its author wrote, and that one counts.
        if let Some(file) = manifests.min_by_key(|file| (file.path.depth(), Reverse(&file.path))) {
            let text = file.text.as_deref().unwrap_or_default();
            contents.manifest = manifest::read(&file.path, text).unwrap_or_default();
            contents.manifest_path = Some(file.path.clone());
            let conventions = ecosystem.conventions();
            let is_needed = conventions.refine.is_some() || conventions.read_needs.is_some();
            contents.manifest_text = is_needed.then(|| text.into());
        }
        let manifest_path = contents.manifest_path.clone();
        let pointed = manifest_path.as_deref().zip(contents.manifest.license_file.as_deref());
        // Packing puts a file from above the package at its top.
        let pointed = pointed.map(|(manifest, file)| match file.starts_with("../") {
            true => manifest.folder().child(Location::new(file).name()),
            false => manifest.folder().join(file),
        });
        let root = Location::common_folder(files.iter().map(|file| &*file.path));
        let top =
            &manifest_path.as_deref().map_or(root.to_owned(), ecosystem.conventions().top_folder);
        let is_packing = |file: &File| {
            let (within, folders) = (file.path.below(top), ecosystem.conventions().packing_folders);
            within.is_some_and(|within| folders.iter().any(|folder| within.starts_with(folder)))
        };
        for file in files.iter().filter(|file| !is_packing(file)) {
            let is_pointed = pointed.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(&file.path));
            if !file.findings.is_empty() {
                let within = file.path.below(top).or(file.path.below(root)).unwrap_or(&file.path);
                let role = match FileRole::in_dependency(within) {
                    role if is_pointed && role != FileRole::Readme => FileRole::License,
                    role => role,
                };
                let is_manifest = Some(&file.path) == manifest_path.as_ref();
                let has_terms =
                    is_pointed || role == FileRole::License && lies_at_top(&file.path, top);
                contents.evidence.extend(Located::all_in(file, role).map(|found| Located {
                    is_own: has_terms || is_manifest && found.finding.kind == Kind::Manifest,
                    ..found
                }));
            }
            if file.text.is_some() && is_legal_file(&file.path) || is_pointed {
                let found = || {
                    file.findings
                        .iter()
                        .map(|finding| &*finding.excerpt)
                        .collect::<Vec<_>>()
                        .join("\n\n")
                };
                let text = file.text.clone().unwrap_or_else(found);
                let is_notice = is_notice(&file.path);
                contents.legal_files.push(LegalFile { path: file.path.clone(), is_notice, text });
            }
        }
        weigh::weigh(&mut contents.evidence, contents.manifest.name.as_deref(), files);
        let manifest = files.iter().find(|file| Some(&file.path) == manifest_path.as_ref());
        let pointer =
            manifest.and_then(|file| declared::pointer(file, &contents.manifest, ids::PROPRIETARY));
        let at_top = || files.iter().filter(|file| lies_at_top(&file.path, top));
        let bare = |words, id| at_top().find_map(|it| declared::bare_license_file(it, words, id));
        let closed = pointer.or_else(|| bare("all rights reserved", ids::PROPRIETARY));
        let is_long =
            |file: &&&File| file.text.as_ref().is_some_and(|it| it.len() >= SHORTEST_TERMS);
        let unread = |file: &&File| declared::bare_license_file(file, " ", ids::PROPRIETARY);
        let closed = closed.or_else(|| at_top().filter(is_long).find_map(unread));
        weigh::close_unless_open(&mut contents.evidence, closed);
        // Terms at an address were not read, whatever the manifest says.
        if contents.evidence.iter().all(|found| found.role != FileRole::License || !found.is_own) {
            contents.evidence.extend(bare("://", ids::UNKNOWN));
        }
        let sboms = files.iter().filter(|file| file.text.is_some() && is_bundled_sbom(&file.path));
        contents.sboms =
            sboms.filter_map(|file| Some((file.path.clone(), file.text.clone()?))).collect();
        contents.libraries =
            ecosystem.conventions().bundled_libraries.map(|list| list(files)).unwrap_or_default();
        contents.legal_files.sort_by_key(|file| file.path.depth());
        contents
    }

    pub fn of_cached(
        ecosystem: &'static dyn Ecosystem,
        copy: CachedCopy,
        is_excluded: &(dyn Fn(&Location) -> bool + Sync),
        detector: &mut Detector,
    ) -> Self {
        let top = copy.shown.members();
        let leave_out = |path: &Location| {
            (path.len() > top.len() && is_excluded(path)).then_some(SkipReason::Excluded)
        };
        let inherited = copy.inherited_files.iter().map(|file| (file, top.child(file.name())));
        let whole = (!copy.inherited_files.contains(&copy.place))
            .then(|| (&copy.place, copy.shown.clone()));
        let scattered = copy.scattered_files.iter().map(|(file, path)| (file, top.child(path)));
        let places = whole.into_iter().chain(inherited).chain(scattered);
        let places: CachePlaces = places.map(|(place, shown)| (place.clone(), shown)).collect();
        let scan = Scan::merged(places.iter().map(|(place, shown)| {
            walk::scan_cached(place, shown, &leave_out, super::needs_text, detector)
        }));
        let mut contents = Self::of(ecosystem, &scan.files.iter().collect::<Vec<_>>());
        contents.cached_at = places;
        contents.manifest.license = contents.manifest.license.or(copy.inherited_license);
        for Skipped { path, reason, .. } in &scan.omissions.skipped {
            contents.excluded.extend((*reason == SkipReason::Excluded).then(|| path.clone()));
            if let SkipReason::UnreadArchive(cause) = reason {
                let is_test = path
                    .below(&top)
                    .is_some_and(|it| FileRole::in_dependency(it) == FileRole::TestData);
                let list = if is_test { &mut contents.unread_tests } else { &mut contents.unread };
                list.push(format!("{path}: {cause}"));
            }
        }
        let failures = scan.omissions.failures.iter();
        contents.unread.extend(failures.map(|it| format!("{}: {}", it.path, it.message)));
        contents
    }
}
