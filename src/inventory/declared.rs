//! What the project declares about its own files.

mod project;

use foldhash::{HashMap, HashSet};

use super::{Located, weigh};
use crate::db::expr::{Expr, Term};
use crate::db::ids;
use crate::detect::manifest::{self, Manifest};
use crate::detect::{Finding, Kind};
use crate::parallel;
use crate::role::FileRole;
use crate::store::{Location, LocationBuf};
use crate::syntax::Lines;
use crate::walk::{File, Tree};

pub use project::{first_license, project};

/// The folder in which REUSE keeps the text of each licence that the files name.
const TEXTS_FOLDER: &str = "LICENSES";

/// Applies statements that one file makes about others to the findings that belong to no package.
pub fn apply(tree: Tree, in_dependency: &[bool], findings: &mut Vec<Located>) {
    mark_choices(findings);
    let own = tree.files.iter().zip(in_dependency).filter(|(_, in_dependency)| !**in_dependency);
    let unresolved: Vec<_> = own.filter_map(|(file, _)| dead_pointer(file, tree)).collect();
    if !unresolved.is_empty() {
        findings.extend(unresolved);
        findings
            .sort_by(|a, b| (&a.path, a.finding.start_line).cmp(&(&b.path, b.finding.start_line)));
    }
}

/// The paths or globs of the files that a finding speaks for. Most speak for their own file.
pub fn subjects(located: &Located) -> Vec<LocationBuf> {
    let Located { path, finding, .. } = located;
    let Some(annotated) = &finding.annotated else {
        return vec![path.strip_suffix(".license").unwrap_or(path).into()];
    };
    let folder = path.folder();
    let is_below_root = matches!(folder.name(), "debian" | ".reuse") && !path.ends_with(".toml");
    let root = if is_below_root { folder.folder() } else { folder };
    annotated.globs.iter().map(|glob| root.join(glob)).collect()
}

/// A manifest that points to a file for its terms has unknown terms, unless that file states some.
fn dead_pointer(file: &File, tree: Tree) -> Option<Located> {
    let text = file.text.as_ref().filter(|_| manifest::is_manifest(&file.path))?;
    let manifest = manifest::read(&file.path, text)?;
    let target = file.path.folder().join(manifest.license_file.as_ref()?);
    let is_resolved = match tree.position(&target) {
        Some(at) => !tree.files[at].findings.is_empty(),
        // Only the manifest was named, so the file is no part of this audit.
        None => file.named && tree.store.children(target.folder()).contains(&target),
    };
    pointer(file, &manifest, ids::UNKNOWN).filter(|_| !is_resolved)
}

/// A manifest's field that only says where the terms are, as a finding of the licence `id`.
pub fn pointer(file: &File, manifest: &Manifest, id: &'static str) -> Option<Located> {
    let is_pointer = manifest.license_file.is_some() && manifest.license.is_none();
    let (text, line) = (file.text.as_ref().filter(|_| is_pointer)?, manifest.license_file_line);
    let place = Lines::new(text.as_bytes()).span(line, line);
    let finding = Finding::new(Kind::Manifest, Expr::of(id), text.as_bytes(), place, line);
    Some(Located::new(&file.path, finding.into(), FileRole::Manifest))
}

/// A licence file that states no terms but has these words, as a finding of the licence `id`.
pub fn bare_license_file(file: &File, words: &str, id: &'static str) -> Option<Located> {
    let is_bare = || file.findings.is_empty() && FileRole::of_name(&file.path) == FileRole::License;
    let text = file.text.as_ref().filter(|_| is_bare())?;
    let (line, _) = (1..).zip(text.lines()).find(|(_, it)| it.to_lowercase().contains(words))?;
    let place = Lines::new(text.as_bytes()).span(line, line);
    let finding = Finding::new(Kind::Notice, Expr::of(id), text.as_bytes(), place, line);
    Some(Located::new(&file.path, finding.into(), FileRole::License))
}

/// A licence's text that stands beside a declared choice of that licence is one side of the choice.
/// A header in a source file never is: it speaks for that file.
fn mark_choices(findings: &mut [Located]) {
    let involved = parallel::filter_map(findings, |at, located| {
        let Located { path, finding, package, .. } = located;
        let may_be_side = || {
            is_about_folder(located)
                || owner_of_texts(path).is_some()
                || manifest::is_manifest(path)
        };
        let may_be_choice = !matches!(finding.license, Expr::Term(_));
        (package.is_none() && (may_be_choice || may_be_side())).then_some((at, located))
    });
    let own = || involved.iter().copied();
    let mut texts = HashSet::default();
    for (_, located) in own().filter(|(_, located)| located.role == FileRole::License) {
        if let Expr::Term(term) = &located.finding.license {
            texts.insert((located.path.folder(), term.text_id()));
        }
    }
    let texts_folders: HashSet<&Location> =
        own().filter_map(|(_, located)| owner_of_texts(&located.path)).collect();

    // By the file or folder that a choice reaches, and the licence that it offers.
    let mut offered: HashMap<(Reach, &str), &Expr> = HashMap::default();
    for (_, located @ Located { path, finding, .. }) in own() {
        let folder = path.folder();
        for choice in choices(&finding.license) {
            let sides = || choice.terms().into_iter().map(Term::text_id);
            // Prose may be about a third party, so it has to be borne out by a text for each side.
            let is_of_folder = finding.kind == Kind::Manifest && finding.component.is_none()
                || is_about_folder(located) && sides().all(|side| texts.contains(&(folder, side)));
            let above = path.ancestors().find(|folder| texts_folders.contains(folder));
            let reaches = [
                (finding.kind == Kind::Manifest).then_some(Reach::File(path)),
                is_of_folder.then_some(Reach::Folder(folder)),
                above.map(Reach::Texts),
            ];
            for reach in reaches.into_iter().flatten() {
                for side in sides() {
                    offered.entry((reach, side)).or_insert(choice);
                }
            }
        }
    }

    let marks = own().filter(|_| !offered.is_empty()).filter_map(|(at, located)| {
        let Located { path, finding, .. } = located;
        let Expr::Term(term) = &finding.license else { return None };
        if finding.is_modified() || matches!(finding.kind, Kind::Manifest | Kind::VendorBlock) {
            return None;
        }
        let reaches = [
            Some(Reach::File(path)),
            is_about_folder(located).then(|| Reach::Folder(path.folder())),
            owner_of_texts(path).map(Reach::Texts),
        ];
        let mut reaches = reaches.into_iter().flatten();
        let choice = reaches.find_map(|reach| offered.get(&(reach, term.text_id())))?;
        Some((at, (*choice).clone()))
    });
    let mut offers: HashMap<&Location, Vec<&Expr>> = HashMap::default();
    for (_, located) in own().filter(|(_, located)| is_about_folder(located)) {
        offers.entry(located.path.folder()).or_default().push(&located.finding.license);
    }
    let lists = own().filter(|(_, it)| it.finding.is_list && it.finding.kind == Kind::Manifest);
    let lists = lists.filter_map(|(at, Located { path, finding, .. })| {
        let offers = offers.get(path.folder())?.iter().copied();
        Some((at, weigh::choice_for(&finding.license, offers)?.clone()))
    });
    for (at, choice) in marks.chain(lists).collect::<Vec<_>>() {
        findings[at].choice = Some(choice);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reach<'a> {
    /// The other statements in a manifest.
    File(&'a Location),
    /// The licence files and the README in a folder.
    Folder(&'a Location),
    /// The texts in this folder's `LICENSES`. Each use of one is judged where it is stated.
    Texts(&'a Location),
}

/// The parts of an expression that are choices.
fn choices(license: &Expr) -> Vec<&Expr> {
    match license {
        Expr::Term(_) => Vec::new(),
        Expr::Or(_) => vec![license],
        Expr::And(parts) => parts.iter().flat_map(choices).collect(),
    }
}

/// The folder whose `LICENSES` holds the file.
fn owner_of_texts(path: &Location) -> Option<&Location> {
    path.ancestors().take(2).find(|folder| folder.name() == TEXTS_FOLDER).map(Location::folder)
}

fn is_about_folder(found: &Located) -> bool {
    matches!(found.role, FileRole::License | FileRole::Readme)
}
