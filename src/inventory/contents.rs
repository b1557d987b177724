//! What one copy of a package holds, wherever that copy is.

use std::cmp::Reverse;
use std::path::Path;

use super::lock::{self, Request};
use super::{LegalFile, Located, Scope, declared, tree, weigh};
use crate::db::ids;
use crate::detect::manifest::{self, Manifest};
use crate::detect::{Detector, Kind};
use crate::ecosystem::Ecosystem;
use crate::role::FileRole;
use crate::walk::{self, File, SkipReason};

/// A licence file of this many bytes gives terms, even if none of its words is understood.
const SHORTEST_TERMS: usize = 200;

#[derive(Default)]
pub struct Contents {
    pub manifest: Manifest,
    pub manifest_path: Option<String>,
    /// What a crate's own manifest asks for. Cargo.lock does not say which of it is only for the build.
    pub crate_requests: Vec<Request>,
    pub evidence: Vec<Located>,
    pub legal_files: Vec<LegalFile>,
    /// What could not be read in a cached copy, each with its cause.
    pub unread: Vec<String>,
    /// The same among its tests.
    pub unread_tests: Vec<String>,
}

pub fn needs_text(path: &str) -> bool {
    is_legal_file(path) || Ecosystem::ALL.into_iter().any(|ecosystem| is_manifest(ecosystem, path))
}

fn is_manifest(ecosystem: Ecosystem, path: &str) -> bool {
    match ecosystem {
        Ecosystem::Npm => tree::name_of(path) == "package.json",
        Ecosystem::Cargo => tree::name_of(path) == "Cargo.toml",
        Ecosystem::PyPi => path.ends_with(".dist-info/METADATA") || path.ends_with("/PKG-INFO"),
        Ecosystem::Composer => tree::name_of(path) == "composer.json",
        Ecosystem::Gem => path.ends_with(".gemspec") || path.ends_with("metadata.gz!/metadata"),
        Ecosystem::NuGet => path.ends_with(".nuspec"),
        Ecosystem::Maven => path.ends_with(".pom"),
        Ecosystem::Go | Ecosystem::Generic => false,
    }
}

/// Whether the file goes whole into third-party notices.
fn is_legal_file(path: &str) -> bool {
    FileRole::of_name(path).is_legal() || path.contains(".dist-info/licenses/")
}

/// Apache's NOTICE file and its kind, which are passed on besides the licence.
fn is_notice(path: &str) -> bool {
    tree::name_of(path).to_ascii_lowercase().contains("notice")
}

/// Whether the file lies where a package keeps its own licence. `top` is the manifest's folder.
fn lies_at_top(path: &str, top: &str) -> bool {
    let within = path.strip_prefix(top).unwrap_or(path);
    let within = within.strip_prefix("data.tar.gz!/").unwrap_or(within);
    let in_texts_folder = |(folder, name): (&str, &str)| {
        folder.eq_ignore_ascii_case("licenses") && !name.contains('/')
    };
    within.split_once('/').is_none_or(in_texts_folder)
}

impl Contents {
    /// `files` are all the files of one copy.
    pub fn of(ecosystem: Ecosystem, files: &[&File]) -> Self {
        let mut contents = Self::default();
        let manifests = files.iter().filter(|file| is_manifest(ecosystem, &file.path));
        // In a .gem, the metadata sorts after a gemspec among the files, and is the one that counts.
        if let Some(file) =
            manifests.min_by_key(|file| (tree::depth(&file.path), Reverse(&file.path)))
        {
            let text = file.text.as_deref().unwrap_or_default();
            contents.manifest = manifest::read(&file.path, text).unwrap_or_default();
            contents.manifest_path = Some(file.path.clone());
            if ecosystem == Ecosystem::Cargo {
                contents.crate_requests = lock::cargo::requests(text);
                contents.crate_requests.retain(|request| request.scope != Scope::Dev);
            }
        }
        let manifest_path = contents.manifest_path.clone();
        let pointed = manifest_path.as_deref().zip(contents.manifest.license_file.as_deref());
        let pointed = pointed.map(|(manifest, file)| tree::join(tree::folder_of(manifest), file));
        let root = tree::common_folder(files.iter().map(|file| file.path.as_str()));
        let top = match (ecosystem, &manifest_path) {
            (Ecosystem::Gem, Some(manifest)) if !manifest.contains("!/") => {
                let others = files.iter().filter(|file| file.path != *manifest);
                tree::common_folder(others.map(|file| file.path.as_str()))
            }
            (Ecosystem::Gem, _) | (_, None) => root,
            (_, Some(manifest)) => tree::folder_of(manifest),
        };
        for file in files {
            let is_pointed = pointed.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(&file.path));
            if !file.findings.is_empty() {
                let within = file.path.strip_prefix(top).unwrap_or(&file.path[root.len()..]);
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
        contents.legal_files.sort_by_key(|file| tree::depth(&file.path));
        contents
    }

    /// Scans an archive or a folder in a cache. Reports call it `shown`.
    pub fn of_cached(
        ecosystem: Ecosystem,
        place: &Path,
        shown: &str,
        detector: &mut Detector,
    ) -> Self {
        let mut scan = walk::scan_package(place, needs_text, detector);
        let in_report =
            |path: &str| if path.is_empty() { shown.into() } else { format!("{shown}!/{path}") };
        scan.files.iter_mut().for_each(|file| file.path = in_report(&file.path));
        let mut contents = Self::of(ecosystem, &scan.files.iter().collect::<Vec<_>>());
        for skipped in &scan.skipped {
            if let SkipReason::UnreadArchive(cause) = &skipped.reason {
                let is_test = FileRole::in_dependency(&skipped.path) == FileRole::TestData;
                let list = if is_test { &mut contents.unread_tests } else { &mut contents.unread };
                list.push(format!("{}: {cause}", in_report(&skipped.path)));
            }
        }
        let failures = scan
            .failures
            .iter()
            .map(|failure| format!("{}: {}", in_report(&failure.path), failure.message));
        contents.unread.extend(failures);
        contents
    }
}
