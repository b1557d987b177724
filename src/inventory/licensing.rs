//! What a package's manifest and files together say about its licence.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::contents::Contents;
use super::standing::{Standing, asks_only_for_credit};
use super::weigh::choice_for;
use super::{Inventory, Located, Package};
use crate::db::expr::{Expr, Term};
use crate::db::facts::{self, compatibility};
use crate::db::{ids, names};
use crate::detect::Kind;
use crate::detect::manifest::families;
use crate::problem::Problem;
use crate::role::FileRole;
use crate::rule::Rule;
use crate::store::Location;

/// Fills in a package's licence fields. `locked` is the lockfile's word, and the first copy's manifest counts.
pub fn conclude(package: &mut Package, at: usize, locked: Option<&Expr>, copies: &[&Contents]) {
    let manifest = copies.first().map(|copy| &copy.manifest);
    package.declared_license =
        manifest.and_then(|manifest| manifest.license.clone()).or(locked.cloned());
    package.supplier = manifest.and_then(|manifest| manifest.supplier.clone());
    package.upstream = manifest.map(|manifest| manifest.upstream.clone()).unwrap_or_default();
    package.at_hand = !copies.is_empty();
    package.cached_at = copies.first().map(|copy| copy.cached_at.clone()).unwrap_or_default();
    let mut texts = HashSet::default();
    let legal_files = copies.iter().flat_map(|copy| &copy.legal_files);
    package.legal_files =
        legal_files.filter(|file| texts.insert(file.text.as_str())).cloned().collect();
    let evidence = copies.iter().flat_map(|copy| &copy.evidence);
    package.evidence =
        evidence.map(|located| Located { package: Some(at), ..located.clone() }).collect();
    doubt_texts_of_other_parts(package);
    package.locked_license = locked.cloned();
    package.first_copy_findings = copies.first().map_or(0, |copy| copy.evidence.len());
    settle(package);
}

/// A package that is one part of a source tree may come with the licence texts of all parts.
/// That is believed only where another of its files bears out the declared licence.
fn doubt_texts_of_other_parts(package: &mut Package) {
    let names = package.ecosystem.conventions().texts_of_whole_source;
    let Some(declared) = package.declared_license.as_ref().filter(|_| !names.is_empty()) else {
        return;
    };
    let is_declared =
        |found: &Located| found.judged().terms().iter().all(|it| covers(declared, it));
    if !package.evidence.iter().any(|it| it.finding.kind != Kind::Manifest && is_declared(it)) {
        return;
    }
    for found in package.evidence.iter_mut().filter(|it| it.governs() && !is_declared(it)) {
        if is_bare_text(found)
            && !asks_only_for_credit(found.judged())
            && names.iter().any(|it| found.path.name().starts_with(it))
        {
            found.standing = Standing::Doubtful(
                "among the licence texts of the source that the package is a part of",
            );
        }
    }
}

/// Sets aside the findings that `is_dismissed` picks, and works out their packages' licences anew.
pub fn dismiss(
    inventory: &mut Inventory,
    reason: &'static str,
    mut is_dismissed: impl FnMut(&Located, Option<&Package>) -> bool,
) {
    let mut changed = BTreeSet::new();
    for (at, package) in inventory.packages.iter_mut().enumerate() {
        for found in 0..package.evidence.len() {
            if is_dismissed(&package.evidence[found], Some(package)) {
                package.evidence[found].standing = Standing::Aside(reason);
                changed.insert(at);
            }
        }
        if changed.contains(&at) {
            settle(package);
        }
    }
    for found in &mut inventory.findings {
        if is_dismissed(found, found.package.map(|at| &inventory.packages[at])) {
            found.standing = Standing::Aside(reason);
        }
    }
    let is_outdated = |it: &Problem| {
        matches!(it.rule, Rule::LicenseMismatch | Rule::LicenseMissing)
            && it.package.is_some_and(|at| changed.contains(&at))
    };
    inventory.problems.retain(|problem| !is_outdated(problem));
    let anew: Vec<_> = changed.into_iter().flat_map(|at| problems(inventory, at)).collect();
    inventory.problems.extend(anew);
}

/// What is wrong with the licence of a package whose files or lock entry were read.
pub fn problems(inventory: &Inventory, at: usize) -> Vec<Problem> {
    let predicate = "states no licence, in its manifest or in any of its files";
    match inventory.packages[at].license {
        Some(_) => mismatches(inventory, at),
        None => vec![inventory.problem(Rule::LicenseMissing, at, predicate)],
    }
}

pub fn settle(package: &mut Package) {
    let stated = stated(package, package.first_copy_findings);
    let further = beyond(stated.as_ref(), &mut package.evidence);
    let is_new = |locked: &&Expr| {
        let is_stated = |term| stated.as_ref().is_some_and(|stated| covers(stated, term));
        Some(*locked) != package.declared_license.as_ref()
            && !locked.terms().into_iter().all(is_stated)
    };
    let locked = package.locked_license.as_ref().filter(is_new).cloned();
    package.license = Expr::all(stated.into_iter().chain(locked).chain(further));
}

/// The package's own word: its manifest's, as its files make it precise. The first copy has `count` findings.
fn stated(package: &mut Package, count: usize) -> Option<Expr> {
    let (first, is_field) =
        (&package.evidence[..count], |it: &Located| it.is_own && it.finding.kind == Kind::Manifest);
    let fields = first.iter().filter(|found| is_field(found));
    let Some(fields) = Expr::all(fields.map(|found| found.judged().clone())) else {
        // With no manifest to say so, a licence file may state the choice among the texts beside it.
        let top = first.iter().map(|found| found.path.depth()).min();
        let at_top = first.iter().filter(|it| it.governs() && Some(it.path.depth()) == top);
        let choice = at_top.map(Located::judged).find(|license| matches!(license, Expr::Or(_)));
        return package.declared_license.clone().or(choice.cloned());
    };
    let offers = first.iter().filter(|it| it.is_own || it.role == FileRole::Readme);
    let has_list = first.iter().any(|found| is_field(found) && found.finding.is_list);
    let is_classified = has_list
        || matches!(fields, Expr::And(_)) && first.iter().filter(|it| is_field(it)).count() > 1;
    if !is_classified {
        return Some(fields);
    }
    let settled = match choice_for(&fields, offers.map(Located::judged)) {
        Some(choice) => choice.clone(),
        None => without_doubtful_parts(&fields, first).unwrap_or(fields),
    };
    for found in package.evidence.iter_mut().filter(|found| is_field(found)) {
        found.choice = Some(settled.clone()).filter(|it| *it != found.finding.license);
    }
    Some(settled)
}

/// A list also names the licences of parts that are not shipped. The package's files tell which those are.
fn without_doubtful_parts(list: &Expr, evidence: &[Located]) -> Option<Expr> {
    let Expr::And(parts) = list else { return None };
    let is_doubtful = |part: &Expr| {
        let names_it = |found: &&Located| {
            found.finding.kind != Kind::Manifest
                && families(&found.finding.license).iter().any(|it| families(part).contains(it))
        };
        let mut naming = evidence.iter().filter(names_it);
        naming.clone().any(|found| matches!(found.standing, Standing::Doubtful(_)))
            && !naming.any(Located::governs)
    };
    Expr::all(parts.iter().filter(|part| !is_doubtful(part)).cloned())
}

/// The licences that govern some file, and that the stated one does not account for.
fn beyond(stated: Option<&Expr>, evidence: &mut [Located]) -> Vec<Expr> {
    let declared = stated.map(|stated| Declared::new(stated, evidence));
    let binding = binding_headers(evidence, stated);
    // A text says neither "only" nor "or later" and has no exception, so what applies it has the last word.
    let applied = evidence.iter().filter(|found| found.governs()).filter_map(|found| {
        let Expr::Term(term) = found.judged() else { return None };
        let is_applied = !is_bare_text(found) && found.finding.vague.is_empty();
        is_applied.then(|| (term.text_id().to_owned(), found.judged().clone()))
    });
    let applied: HashMap<String, Expr> = applied.rev().collect();
    let offers = offered_texts(evidence);
    let mut further = Vec::new();
    for ((found, is_binding), offer) in evidence.iter_mut().zip(binding).zip(offers) {
        let applying = plain_text_id(found.judged()).and_then(|id| applied.get(id));
        let instead = match (&declared, applying) {
            (Some(declared), _) if declared.accounts_for(found) && !is_binding => declared.license,
            (_, Some(applying)) if is_bare_text(found) => applying,
            _ => {
                found.choice = offer.or(found.choice.take());
                further.extend(found.governs().then(|| found.judged().clone()));
                continue;
            }
        };
        let speaks_for_itself = found.finding.license == *instead || found.finding.is_modified();
        found.choice = (!speaks_for_itself).then(|| instead.clone());
    }
    further.sort();
    further.dedup();
    // `MIT AND (MIT OR GPL-2.0-only)` simplifies to `MIT`.
    let certain: Vec<_> = stated.into_iter().chain(&further).cloned().collect();
    further.retain(|license| {
        !matches!(license, Expr::Or(sides) if sides.iter().any(|side| certain.contains(side)))
    });
    further
}

fn is_bare_text(found: &Located) -> bool {
    found.finding.kind == Kind::Text && plain_text_id(&found.finding.license).is_some()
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
    fn text_of(located: &Located) -> Option<(&Location, &str)> {
        let Located { path, finding, role, .. } = located;
        let is_text =
            finding.kind == Kind::Text && !finding.is_modified() && *role == FileRole::License;
        Some((path.folder(), plain_text_id(&finding.license).filter(|_| is_text)?))
    }
    let texts: HashSet<_> = evidence.iter().filter_map(text_of).collect();
    let mut offers = HashMap::default();
    for offer in evidence.iter().filter(|located| matches!(located.judged(), Expr::Or(_))) {
        let sides = offer.judged().terms();
        let has_all = |folder: &&Location| {
            sides.iter().all(|side| texts.contains(&(*folder, side.text_id())))
        };
        if let Some(folder) = offer.path.ancestors().find(has_all) {
            offers.extend(sides.iter().map(|side| ((folder, side.text_id()), offer.judged())));
        }
    }
    evidence.iter().map(|located| offers.get(&text_of(located)?).copied().cloned()).collect()
}

/// For each finding, whether it puts a source file under the stricter side of a declared choice alone.
/// The choice does not reach such a file.
fn binding_headers(evidence: &[Located], declared: Option<&Expr>) -> Vec<bool> {
    let by_file = evidence.chunk_by(|a, b| a.path == b.path);
    let judge = |file: &[Located]| match file {
        [Located { finding, role, .. }] => vec![
            matches!((declared, &finding.license), (Some(Expr::Or(_)), Expr::Term(_)))
                && matches!(finding.kind, Kind::Tag | Kind::Header)
                && !asks_only_for_credit(&finding.license)
                && *role == FileRole::Source,
        ],
        several => vec![false; several.len()],
    };
    by_file.flat_map(judge).collect()
}

/// A declared licence, and what the files beside it let it stand for.
struct Declared<'a> {
    license: &'a Expr,
    /// Its terms that some file besides the manifest bears out.
    borne_out: Vec<&'a Term>,
}

impl<'a> Declared<'a> {
    fn new(license: &'a Expr, evidence: &[Located]) -> Self {
        let in_files = evidence.iter().filter(|found| found.finding.kind != Kind::Manifest);
        let found: HashSet<_> = in_files.flat_map(|it| families(&it.finding.license)).collect();
        let terms = license.terms().into_iter().zip(families(license));
        let borne_out = terms.filter(|(_, family)| found.contains(family)).map(|(term, _)| term);
        Self { license, borne_out: borne_out.collect() }
    }

    /// Whether a finding says nothing that the declared licence does not.
    fn accounts_for(&self, found: &Located) -> bool {
        // The LGPL is a set of permissions on top of the GPL, and asks that both texts be shipped.
        let is_base =
            |term: &Term| self.borne_out.iter().any(|own| compatibility::is_built_on(own, term));
        // The text of an exception, in a file of its own, does not say which licence it is to.
        let is_own_exception = |term: &Term| {
            let is_alone =
                term.id == ids::UNKNOWN && term.exception.is_some() && !found.finding.is_modified();
            is_alone && self.license.terms().iter().any(|own| own.exception == term.exception)
        };
        let is_covered = |term: &&Term| {
            covers(self.license, term)
                || is_own_exception(term)
                || found.finding.kind == Kind::Text && is_base(term)
        };
        match found.judged() {
            Expr::Or(sides) => sides.iter().any(|side| side.terms().iter().all(is_covered)),
            license => {
                license.terms().iter().all(is_covered)
                    || found.finding.alternatives.iter().any(|id| self.license.names(id))
            }
        }
    }
}

fn covers(declared: &Expr, term: &Term) -> bool {
    declared.terms().iter().any(|own| own.text_id() == term.text_id())
}

/// `license-mismatch`, once for each licence that the manifest leaves out and that a user would want to know of.
fn mismatches(inventory: &Inventory, at: usize) -> Vec<Problem> {
    let package = &inventory.packages[at];
    let Some(declared) =
        package.declared_license.as_ref().filter(|declared| !declared.names(ids::UNKNOWN))
    else {
        return Vec::new();
    };
    let fields =
        package.evidence.iter().filter(|it| it.is_own && it.finding.kind == Kind::Manifest);
    let meant = Expr::all(fields.map(|found| found.judged().clone()));
    let declared = Declared::new(meant.as_ref().unwrap_or(declared), &package.evidence);
    let in_own_file = |found: &Located| found.is_own && found.finding.kind != Kind::Manifest;
    let is_confirmed =
        package.evidence.iter().any(|found| in_own_file(found) && declared.accounts_for(found));
    // The package's own licence file says something else than its manifest.
    let contradicts =
        |found: &Located| in_own_file(found) && !is_confirmed && found.finding.kind != Kind::Notice;
    // A name of the package's own making may stand for any permissive wording.
    let is_listed = declared.license.terms().iter().any(|it| facts::category_of(it).is_some());
    let matters = |found: &&Located| {
        let license = found.judged();
        let is_field = found.is_own && found.finding.kind == Kind::Manifest;
        found.governs()
            && !is_field
            && !declared.accounts_for(found)
            && !license.names(ids::UNKNOWN)
            && !is_variant(license, declared.license)
            // Nearly every package carries a permissive snippet.
            && (!asks_only_for_credit(license) || contradicts(found) && is_listed)
    };
    let mut reported = HashSet::default();
    let undeclared = package.evidence.iter().filter(matters).filter(|located| {
        let terms = located.judged().terms();
        let has_duties = |term: &Term| !super::standing::is_permissive(term);
        let any_has_duties = terms.iter().any(|term| has_duties(term));
        let telling = terms.into_iter().filter(|term| has_duties(term) || !any_has_duties);
        telling.filter(|term| reported.insert(term.text_id())).count() > 0
    });
    let problem = |found @ Located { path, finding, .. }: &Located| {
        let (license, line) = (&finding.license, finding.start_line);
        let complaint =
            format!("declares {}, but carries {license} in {path}:{line}", declared.license);
        Problem {
            license: Some(license.clone()),
            may_fold: !contradicts(found),
            ..inventory.problem(Rule::LicenseMismatch, at, &complaint)
        }
    };
    undeclared.map(problem).collect()
}

/// Whether `found` is a declared licence in a narrower wording of the same kind, as BSD-2-Clause-Views is.
fn is_variant(found: &Expr, declared: &Expr) -> bool {
    let extends = |found: &Term, declared: &Term| {
        found.id.strip_prefix(&*declared.id).is_some_and(|rest| rest.starts_with(['-', '.']))
            && facts::category(&found.id) == facts::category(&declared.id)
    };
    // PSF-2.0 and Python-2.0 are names that people use for each other.
    let is_pythons = |term: &Term| ["PSF-2.0", "Python-2.0"].contains(&&*term.id);
    let stands_for =
        |a: &Term, b: &Term| names::kin_of(&a.id).iter().any(|kin| b.id.starts_with(kin));
    let fits = |found: &Term, own: &Term| {
        extends(found, own)
            || is_pythons(found) && is_pythons(own)
            || stands_for(found, own) && stands_for(own, found)
    };
    match found {
        Expr::Term(found) => declared.terms().iter().any(|own| fits(found, own)),
        Expr::Or(sides) => sides.iter().any(|side| is_variant(side, declared)),
        _ => false,
    }
}
