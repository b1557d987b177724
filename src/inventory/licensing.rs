//! What a package's manifest and files together say about its licence.

use foldhash::{HashMap, HashSet};

use super::contents::Contents;
use super::{Inventory, Located, Package, Problem, declared, tree};
use crate::db::expr::{Expr, Term};
use crate::db::facts::{self, Category};
use crate::db::ids;
use crate::detect::{Finding, Kind};
use crate::rule::Rule;

/// Folders whose files a package ships without being made of them.
const ASIDE_FOLDERS: [&str; 12] = [
    "test",
    "tests",
    "__tests__",
    "testdata",
    "fixtures",
    "spec",
    "example",
    "examples",
    "doc",
    "docs",
    "bench",
    "benches",
];

/// Fills in a package's licence fields. `locked` is the lockfile's word, and the first copy's manifest counts.
pub fn conclude(package: &mut Package, at: usize, locked: Option<&Expr>, copies: &[&Contents]) {
    let manifest = copies.first().map(|copy| &copy.manifest);
    package.declared_license =
        manifest.and_then(|manifest| manifest.license.clone()).or(locked.cloned());
    package.supplier = manifest.and_then(|manifest| manifest.supplier.clone());
    package.at_hand = !copies.is_empty();
    let mut texts = HashSet::default();
    let legal_files = copies.iter().flat_map(|copy| &copy.legal_files);
    package.legal_files =
        legal_files.filter(|file| texts.insert(file.text.as_str())).cloned().collect();
    let evidence = copies.iter().flat_map(|copy| &copy.evidence);
    package.evidence =
        evidence.map(|located| Located { package: Some(at), ..located.clone() }).collect();

    // With no manifest to say so, a licence file may state the choice among the texts beside it.
    let stated = package.declared_license.clone().or_else(|| {
        let top =
            copies.first()?.evidence.iter().map(|located| tree::depth(&located.path)).min()?;
        let at_top = package.evidence.iter().filter(|located| tree::depth(&located.path) == top);
        at_top
            .map(|located| &located.finding.license)
            .find(|license| matches!(license, Expr::Or(_)))
            .cloned()
    });
    let declared = stated.as_ref().map(|stated| Declared::new(stated, &package.evidence));
    let mut further = Vec::new();
    let binding = binding_headers(&package.evidence, stated.as_ref());
    // A licence's text says neither "only" nor "or later", so a statement that applies it has the last word.
    let applied = package.evidence.iter().map(|located| &located.finding);
    let applied: HashSet<String> = applied
        .filter(|finding| finding.kind != Kind::Text)
        .filter_map(|finding| plain_text_id(&finding.license).map(String::from))
        .collect();
    let is_applied = |finding: &Finding| {
        finding.kind == Kind::Text
            && plain_text_id(&finding.license).is_some_and(|id| applied.contains(id))
    };
    let offers = offered_texts(&package.evidence);
    for ((located, is_binding), offer) in package.evidence.iter_mut().zip(binding).zip(offers) {
        match &declared {
            Some(declared) if declared.accounts_for(&located.finding) && !is_binding => {
                let speaks_for_itself =
                    located.finding.license == *declared.license || located.finding.is_modified();
                located.choice = (!speaks_for_itself).then(|| declared.license.clone());
            }
            _ if is_applied(&located.finding) => {}
            _ => {
                further.push(offer.as_ref().unwrap_or(&located.finding.license).clone());
                located.choice = offer;
            }
        }
    }
    further.sort();
    further.dedup();
    // A choice asks nothing more where one of its sides applies anyway.
    let certain: Vec<_> = stated.iter().chain(&further).cloned().collect();
    further.retain(|license| {
        !matches!(license, Expr::Or(sides) if sides.iter().any(|side| certain.contains(side)))
    });
    let locked = locked.filter(|locked| {
        locked
            .terms()
            .iter()
            .any(|term| !stated.as_ref().is_some_and(|stated| covers(stated, term)))
    });
    package.license = Expr::all(stated.into_iter().chain(locked.cloned()).chain(further));
}

/// The text that a single licence without an exception stands on.
fn plain_text_id(license: &Expr) -> Option<&str> {
    match license {
        Expr::Term(term) if term.exception.is_none() => Some(term.text_id()),
        _ => None,
    }
}

/// For each licence file, the choice that it is one side of, if the files below it offer one and
/// the text of every side lies in its folder. Bundled libraries come that way.
fn offered_texts(evidence: &[Located]) -> Vec<Option<Expr>> {
    fn text_of(located: &Located) -> Option<(&str, &str)> {
        let Located { path, finding, .. } = located;
        let is_text =
            finding.kind == Kind::Text && !finding.is_modified() && declared::is_license_file(path);
        Some((tree::folder_of(path), plain_text_id(&finding.license).filter(|_| is_text)?))
    }
    let texts: HashSet<_> = evidence.iter().filter_map(text_of).collect();
    let mut offers = HashMap::default();
    for Located { path, finding, .. } in
        evidence.iter().filter(|located| matches!(located.finding.license, Expr::Or(_)))
    {
        let sides = finding.license.terms();
        let has_all =
            |folder: &&str| sides.iter().all(|side| texts.contains(&(*folder, side.text_id())));
        if let Some(folder) = tree::ancestors(path).find(has_all) {
            offers.extend(sides.iter().map(|side| ((folder, side.text_id()), &finding.license)));
        }
    }
    evidence.iter().map(|located| offers.get(&text_of(located)?).copied().cloned()).collect()
}

/// For each finding, whether it puts a source file under the stricter side of a declared choice alone.
/// The choice does not reach such a file.
fn binding_headers(evidence: &[Located], declared: Option<&Expr>) -> Vec<bool> {
    let by_file = evidence.chunk_by(|a, b| a.path == b.path);
    let judge = |file: &[Located]| match file {
        [Located { path, finding, .. }] => vec![
            matches!((declared, &finding.license), (Some(Expr::Or(_)), Expr::Term(_)))
                && matches!(finding.kind, Kind::Tag | Kind::Header)
                && !asks_only_for_credit(&finding.license)
                && !declared::is_license_file(path)
                && !tree::name_of(path).starts_with("README"),
        ],
        several => vec![false; several.len()],
    };
    by_file.flat_map(judge).collect()
}

/// A declared licence, and what the files beside it let it stand for.
struct Declared<'a> {
    license: &'a Expr,
    /// The LGPL is a set of permissions on top of the GPL, and asks that both texts be shipped.
    includes_gpl_text: bool,
}

impl<'a> Declared<'a> {
    fn new(license: &'a Expr, evidence: &[Located]) -> Self {
        let is_lesser =
            |license: &Expr| license.terms().iter().any(|term| term.id.starts_with("LGPL-"));
        let mut in_files = evidence
            .iter()
            .map(|located| &located.finding)
            .filter(|finding| finding.kind != Kind::Manifest);
        Self {
            license,
            includes_gpl_text: is_lesser(license)
                && in_files.any(|finding| is_lesser(&finding.license)),
        }
    }

    /// Whether a finding says nothing that the declared licence does not.
    fn accounts_for(&self, finding: &Finding) -> bool {
        let is_covered = |term: &&Term| {
            covers(self.license, term)
                || self.includes_gpl_text
                    && finding.kind == Kind::Text
                    && term.id.starts_with("GPL-")
        };
        match &finding.license {
            Expr::Or(sides) => sides.iter().any(|side| side.terms().iter().all(is_covered)),
            license => {
                license.terms().iter().all(is_covered)
                    || finding.alternatives.iter().any(|id| self.license.names(id))
            }
        }
    }
}

fn covers(declared: &Expr, term: &Term) -> bool {
    declared.terms().iter().any(|own| own.text_id() == term.text_id())
}

/// `license-mismatch`, once for each licence that the manifest leaves out and that a user would want to know of.
pub fn mismatches(inventory: &Inventory, at: usize) -> Vec<Problem> {
    let package = &inventory.packages[at];
    let Some(declared) =
        package.declared_license.as_ref().filter(|declared| !declared.names(ids::UNKNOWN))
    else {
        return Vec::new();
    };
    let top = package
        .legal_files
        .iter()
        .find(|file| !file.is_notice)
        .map(|file| tree::folder_of(&file.path));
    let own_files: HashSet<&str> = package
        .legal_files
        .iter()
        .filter(|file| !file.is_notice && Some(tree::folder_of(&file.path)) == top)
        .map(|file| file.path.as_str())
        .collect();
    let declared = Declared::new(declared, &package.evidence);
    let root = common_folder(&package.evidence);
    let in_own_file = |located: &Located| {
        own_files.contains(located.path.as_str()) && is_near_top(&located.path, root)
    };
    let is_confirmed = package
        .evidence
        .iter()
        .any(|located| in_own_file(located) && declared.accounts_for(&located.finding));
    let matters = |located: &&Located| {
        let finding = &located.finding;
        if declared.accounts_for(finding)
            || finding.license.names(ids::UNKNOWN)
            || located.choice.as_ref().is_some_and(asks_only_for_credit)
        {
            return false;
        }
        if is_variant(&finding.license, declared.license) {
            return false;
        }
        if asks_only_for_credit(&finding.license) {
            // Nearly every package carries a permissive snippet. It matters in place of the declared text.
            in_own_file(located) && !is_confirmed && finding.kind != Kind::Notice
        } else {
            in_own_file(located) || !is_aside(&located.path[root.len()..], finding)
        }
    };
    let mut reported = HashSet::default();
    let undeclared = package.evidence.iter().filter(matters).filter(|located| {
        let terms = located.finding.license.terms();
        let has_duties = |term: &Term| !asks_only_for_credit(&Expr::Term(term.clone()));
        let any_has_duties = terms.iter().any(|term| has_duties(term));
        let telling = terms.into_iter().filter(|term| has_duties(term) || !any_has_duties);
        telling.filter(|term| reported.insert(term.text_id())).count() > 0
    });
    let problem = |Located { path, finding, .. }: &Located| {
        let (license, line) = (&finding.license, finding.start_line);
        let complaint =
            format!("declares {}, but carries {license} in {path}:{line}", declared.license);
        Problem {
            license: Some(license.clone()),
            ..inventory.problem(Rule::LicenseMismatch, at, &complaint)
        }
    };
    undeclared.map(problem).collect()
}

/// The deepest folder that holds all the evidence.
fn common_folder(evidence: &[Located]) -> &str {
    let first = evidence.first().map_or("", |located| &located.path);
    let holds_all = |folder: &&str| evidence.iter().all(|located| located.path.starts_with(folder));
    tree::ancestors(first).find(holds_all).unwrap_or_default()
}

/// Whether a licence file is the package's own, and not that of something bundled further down.
fn is_near_top(path: &str, root: &str) -> bool {
    let inside = path.strip_prefix(root).unwrap_or(path);
    !inside.contains('/') || inside.contains(".dist-info/") || inside.starts_with("data.tar.gz!/")
}

/// Whether `found` is a declared licence in a narrower wording of the same kind, as BSD-2-Clause-Views is.
fn is_variant(found: &Expr, declared: &Expr) -> bool {
    let extends = |found: &Term, declared: &Term| {
        found.id.strip_prefix(&*declared.id).is_some_and(|rest| rest.starts_with(['-', '.']))
            && facts::category(&found.id) == facts::category(&declared.id)
    };
    matches!(found, Expr::Term(found) if declared.terms().iter().any(|own| extends(found, own)))
}

fn asks_only_for_credit(license: &Expr) -> bool {
    match license {
        Expr::Term(term) => {
            matches!(facts::category(&term.id), Some(Category::Permissive | Category::PublicDomain))
        }
        Expr::And(parts) => parts.iter().all(asks_only_for_credit),
        Expr::Or(parts) => parts.iter().any(asks_only_for_credit),
    }
}

/// Whether a finding is in test data or documentation, or is a passing remark in prose.
fn is_aside(path_in_package: &str, finding: &Finding) -> bool {
    let is_prose = [".md", ".rst", "/METADATA"].iter().any(|end| path_in_package.ends_with(end));
    is_prose && finding.kind == Kind::Notice
        || tree::folder_of(path_in_package).split('/').any(|folder| ASIDE_FOLDERS.contains(&folder))
}
