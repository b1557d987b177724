//! What one copy of a package holds, wherever that copy is.

use std::cmp::Reverse;
use std::path::Path;

use super::lock::{self, Request};
use super::{LegalFile, Located, Scope, declared, tree};
use crate::detect::Detector;
use crate::detect::manifest::{self, Manifest};
use crate::ecosystem::Ecosystem;
use crate::walk::{self, File, SkipReason};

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

fn is_notice(path: &str) -> bool {
    let name = tree::name_of(path);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, "txt"));
    let is_word =
        |word: &str| ["notice", "notices"].iter().any(|known| word.eq_ignore_ascii_case(known));
    stem.split(['-', '_']).any(is_word) && ["txt", "md", "rst"].contains(&extension)
}

fn is_legal_file(path: &str) -> bool {
    let in_texts_folder =
        path.contains(".dist-info/licenses/") || tree::name_of(tree::folder_of(path)) == "LICENSES";
    declared::is_license_file(path) || is_notice(path) || in_texts_folder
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
        let stated =
            contents.manifest_path.as_deref().zip(contents.manifest.license_file.as_deref());
        let stated = stated.map(|(manifest, file)| tree::join(tree::folder_of(manifest), file));
        for file in files {
            contents.evidence.extend(Located::all_in(file));
            if is_legal_file(&file.path) || Some(&file.path) == stated.as_ref() {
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
                contents.unread.push(format!("{}: {cause}", in_report(&skipped.path)));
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
