//! What the project declares about its own files.

mod project;

use foldhash::{HashMap, HashSet};

pub use project::project;

use super::Located;
use super::tree::{Tree, ancestors, folder_of, join, name_of};
use crate::db::expr::{Expr, Term};
use crate::db::ids;
use crate::detect::{Finding, Kind, manifest};
use crate::parallel;
use crate::syntax::Lines;
use crate::walk::{self, File, Scan};

/// The folder in which REUSE keeps the text of each licence that the files name.
const TEXTS_FOLDER: &str = "LICENSES";

const LICENSE_WORDS: [&str; 5] = ["license", "licence", "copying", "copyright", "unlicense"];

/// Endings of code, of data and of side files, which may have such a word in their name too.
const NOT_TEXTS: [&str; 25] = [
    "c", "cc", "cjs", "cpp", "cs", "go", "h", "java", "js", "json", "license", "map", "mjs", "php",
    "py", "pyi", "rb", "rs", "sh", "svg", "toml", "ts", "xml", "yaml", "yml",
];

pub fn needs_text(path: &str) -> bool {
    manifest::is_manifest(path)
}

/// Applies statements that one file makes about others to the findings that belong to no package.
pub fn apply(scan: &Scan, findings: &mut Vec<Located>, jobs: usize) {
    mark_choices(findings, jobs);
    let tree = Tree { files: &scan.files };
    let unresolved: Vec<_> =
        scan.files.iter().filter_map(|file| dead_pointer(file, tree)).collect();
    if !unresolved.is_empty() {
        findings.extend(unresolved);
        findings
            .sort_by(|a, b| (&a.path, a.finding.start_line).cmp(&(&b.path, b.finding.start_line)));
    }
}

/// The paths or globs of the files that a finding speaks for. Most speak for their own file.
pub fn subjects(located: &Located) -> Vec<String> {
    let Located { path, finding, .. } = located;
    let Some(globs) = finding.component.as_ref().filter(|_| finding.kind == Kind::Manifest) else {
        return vec![path.strip_suffix(".license").unwrap_or(path).into()];
    };
    let folder = folder_of(path);
    let is_below_root = matches!(name_of(folder), "debian" | ".reuse") && !path.ends_with(".toml");
    let root = if is_below_root { folder_of(folder) } else { folder };
    globs.split(' ').map(|glob| join(root, glob)).collect()
}

/// A manifest that points to a file for its terms has unknown terms, unless that file states some.
fn dead_pointer(file: &File, tree: Tree) -> Option<Located> {
    let text = file.text.as_ref().filter(|_| manifest::is_manifest(&file.path))?;
    if ancestors(&file.path).any(|folder| walk::has_dependency_name(folder.trim_end_matches('/'))) {
        return None;
    }
    let manifest = manifest::read(&file.path, text)?;
    let target = join(folder_of(&file.path), manifest.license_file.as_ref()?);
    let is_resolved = match tree.position(&target) {
        Some(at) => !tree.files[at].findings.is_empty(),
        // Only the manifest was named, so the file is no part of this audit.
        None => file.named && std::path::Path::new(&target).is_file(),
    };
    let line = manifest.license_file_line;
    let place = Lines::new(text.as_bytes()).span(line, line);
    let finding =
        Finding::new(Kind::Manifest, Expr::of(ids::UNKNOWN), text.as_bytes(), place, line);
    let located =
        Located { path: file.path.clone(), finding: finding.into(), package: None, choice: None };
    (!is_resolved && manifest.license.is_none()).then_some(located)
}

/// A licence's text that stands beside a declared choice of that licence is one side of the choice.
/// A header in a source file never is: it speaks for that file.
fn mark_choices(findings: &mut [Located], jobs: usize) {
    let involved = parallel::filter_map(findings, jobs, |at, located| {
        let Located { path, finding, package, .. } = located;
        let may_be_side = || {
            is_about_folder(path) || owner_of_texts(path).is_some() || manifest::is_manifest(path)
        };
        let may_be_choice = !matches!(finding.license, Expr::Term(_));
        (package.is_none() && (may_be_choice || may_be_side())).then_some((at, located))
    });
    let own = || involved.iter().copied();
    let mut texts = HashSet::default();
    for (_, located) in own().filter(|(_, located)| is_license_file(&located.path)) {
        if let Expr::Term(term) = &located.finding.license {
            texts.insert((folder_of(&located.path), term.text_id()));
        }
    }
    let texts_folders: HashSet<&str> =
        own().filter_map(|(_, located)| owner_of_texts(&located.path)).collect();

    // By the file or folder that a choice reaches, and the licence that it offers.
    let mut offered: HashMap<(Reach, &str), &Expr> = HashMap::default();
    for (_, Located { path, finding, .. }) in own() {
        let folder = folder_of(path);
        for choice in choices(&finding.license) {
            let sides = || choice.terms().into_iter().map(Term::text_id);
            // Prose may be about a third party, so it has to be borne out by a text for each side.
            let is_of_folder = finding.kind == Kind::Manifest && finding.component.is_none()
                || is_about_folder(path) && sides().all(|side| texts.contains(&(folder, side)));
            let above = ancestors(path).find(|folder| texts_folders.contains(folder));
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
            is_about_folder(path).then(|| Reach::Folder(folder_of(path))),
            owner_of_texts(path).map(Reach::Texts),
        ];
        let mut reaches = reaches.into_iter().flatten();
        let choice = reaches.find_map(|reach| offered.get(&(reach, term.text_id())))?;
        Some((at, (*choice).clone()))
    });
    for (at, choice) in marks.collect::<Vec<_>>() {
        findings[at].choice = Some(choice);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reach<'a> {
    /// The other statements in a manifest.
    File(&'a str),
    /// The licence files and the README in a folder.
    Folder(&'a str),
    /// The texts in this folder's `LICENSES`. Each use of one is judged where it is stated.
    Texts(&'a str),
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
fn owner_of_texts(path: &str) -> Option<&str> {
    ancestors(path).take(2).find(|folder| name_of(folder) == TEXTS_FOLDER).map(folder_of)
}

/// `LICENSE`, `COPYING.LESSER`, `MIT-LICENSE.txt` and the like, but no source file.
pub fn is_license_file(path: &str) -> bool {
    let name = name_of(path);
    let extension = name.bytes().rposition(|byte| byte == b'.').map(|dot| &name[dot + 1..]);
    let is_legal = |word: &str| {
        let singular = word.strip_suffix(['s', 'S']).unwrap_or(word);
        LICENSE_WORDS.iter().any(|known| known.eq_ignore_ascii_case(singular))
    };
    !extension.is_some_and(|extension| NOT_TEXTS.contains(&extension))
        && name.split(['-', '.', '_']).any(is_legal)
}

fn is_about_folder(path: &str) -> bool {
    let start = name_of(path).get(.."readme".len());
    is_license_file(path) || start.is_some_and(|start| start.eq_ignore_ascii_case("readme"))
}
