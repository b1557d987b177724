//! Weighs the findings of one copy of a dependency against each other.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use foldhash::{HashMap, HashSet};
use regex::Regex;

use super::Located;
use super::standing::{self, Standing, asks_only_for_credit, is_permissive, is_remark};
use crate::db::expr::{Expr, Term};
use crate::db::{facts, ids};
use crate::detect::manifest::{families, is_known};
use crate::detect::{Finding, Kind, Subject};
use crate::role::{self, FileRole};
use crate::store::{Location, LocationBuf};
use crate::walk::File;

/// A package that holds the texts of this many licences with duties is about licences.
/// The real packages that bundle the most have five.
const SMALLEST_CATALOGUE: usize = 7;
/// A file of notices with this many findings is a collection.
const FEWEST_IN_COLLECTION: usize = 7;
/// A sentence is about the package if its name is among this many of the first words.
const SUBJECT_WORDS: usize = 3;
const VERBS: [&str; 9] = ["is", "are", "may", "can", "cannot", "must", "has", "uses", "requires"];
/// A list of files stands this many bytes above the sentence that gives their licence, at most.
const NAMES_ABOVE: usize = 100;
/// Room for a rule, but for no sentence about a part.
const BETWEEN_HEADERS: usize = 100;
const COMMENT_MARKS: usize = 16;
const FOR_ABSENT_FILES: &str = "beside the names of files that are not shipped";

/// `evidence` has its roles, and `is_own` marks the statements of the package's manifest and own licence files.
pub fn weigh(evidence: &mut [Located], name: Option<&str>, files: &[&File]) {
    for found in evidence.iter_mut() {
        found.standing =
            if found.is_own && found.role != FileRole::Readme && !is_remark(&found.finding) {
                Standing::Governs
            } else {
                let is_named = name.is_some_and(|name| starts_with_name(&found.finding, name));
                standing::in_dependency(found.role, &found.finding, is_named)
            };
    }
    doubt_remarks(evidence, files);
    set_project_lists_aside(evidence, files);
    if !evidence.iter().any(|found| found.is_own && found.governs()) {
        adopt_best_statement(evidence);
    }
    name_own_terms(evidence);
    set_second_addresses_aside(evidence);
    set_catalogue_aside(evidence);
    sharpen(evidence);
    settle_lists(evidence);
    explain_texts(evidence);
    doubt_stacked_headers(evidence);
    doubt_side_programs(evidence);
    doubt_unapplied(evidence);
    doubt_unshipped(evidence);
    doubt_changes_in_collections(evidence);
}

fn starts_with_name(finding: &Finding, name: &str) -> bool {
    if finding.subject != Subject::Unclear {
        return false;
    }
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let name = letters(Location::new(name).name());
    let words: Vec<_> = finding.excerpt.split_whitespace().take(SUBJECT_WORDS).collect();
    // "Grid Pro is commercial" and "Grid documentation is…" are not about the package `grid`.
    let is_subject = |count: usize| {
        letters(&words[..count].concat()) == name
            && words.get(count).is_none_or(|next| VERBS.contains(next))
    };
    (1..=words.len()).any(is_subject)
}

/// A remark yields to a tag in its file, and says little if the files that it names are not there.
fn doubt_remarks(evidence: &mut [Located], files: &[&File]) {
    for in_file in evidence.chunk_by_mut(|a, b| a.path == b.path) {
        let is_tagged = in_file.iter().any(|found| found.finding.kind == Kind::Tag);
        for found in in_file.iter_mut().skip(1).filter(|found| found.governs()) {
            let finding = &found.finding;
            if finding.kind != Kind::Notice || asks_only_for_credit(&finding.license) {
                continue;
            }
            if found.role == FileRole::Source && is_tagged && finding.subject < Subject::ThisWork {
                found.standing = Standing::Doubtful("in a remark beside the file's own tag");
            } else if found.role.is_legal() && names_only_absent_files(found, files) {
                found.standing = Standing::Doubtful(FOR_ABSENT_FILES);
            }
        }
    }
}

/// The Eclipse Foundation's notices end in a list of all that the whole project uses, its build and tests included.
fn set_project_lists_aside(evidence: &mut [Located], files: &[&File]) {
    const OPENING: &str = "This project leverages the following third party content";
    for in_file in evidence.chunk_by_mut(|a, b| a.path == b.path).filter(|it| it[0].role.is_legal())
    {
        let file = files.get(files.partition_point(|file| file.path < in_file[0].path));
        let Some(start) = file.and_then(|file| file.text.as_deref()?.find(OPENING)) else {
            continue;
        };
        let is_listed = |it: &&mut Located| {
            it.finding.bytes.start > start
                && it.finding.kind != Kind::Text
                && is_open(&it.finding.license)
        };
        for found in in_file.iter_mut().filter(is_listed) {
            found.standing =
                Standing::Aside("in a list of what the whole project uses, tests included");
        }
    }
}

/// Whether it is at most weak copyleft, or offers such a choice. Anything worse still counts in such a list.
fn is_open(license: &Expr) -> bool {
    license.terms().into_iter().any(|term| {
        is_permissive(term) || facts::category_of(term) == Some(facts::Category::WeakCopyleft)
    })
}

/// A second manifest often repeats the first one's licence as the address of the project's own copy of it.
fn set_second_addresses_aside(evidence: &mut [Located]) {
    let is_field = |it: &Located| it.finding.kind == Kind::Manifest;
    if evidence.iter().any(|it| it.is_own && is_field(it) && is_known(&it.finding.license)) {
        let is_address = |it: &&mut Located| {
            !it.is_own
                && is_field(it)
                && !is_known(&it.finding.license)
                && it.finding.excerpt.contains("://")
        };
        for found in evidence.iter_mut().filter(is_address) {
            found.standing = Standing::Aside("for the licence that the manifest names");
        }
    }
}

fn names_only_absent_files(found: &Located, files: &[&File]) -> bool {
    static SOURCE_FILE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)(?:^|[\s`*])((?:[\w-]+/)+[\w-]+\.[a-z]{1,3}|COPYING\.\w+)\b")
            .expect("the pattern is valid")
    });
    let at = files.partition_point(|file| file.path < found.path);
    let Range { start, end } = found.finding.bytes;
    let text = files.get(at).and_then(|file| file.text.as_deref()).unwrap_or_default();
    let around = text.get(text.floor_char_boundary(start.saturating_sub(NAMES_ABOVE))..end);
    let mut named = SOURCE_FILE.captures_iter(around.unwrap_or_default()).peekable();
    named.peek().is_some() && named.all(|it| !files.iter().any(|file| file.path.ends_with(&it[1])))
}

/// With no licence in the manifest or a licence file, what the README says is the package's licence.
fn adopt_best_statement(evidence: &mut [Located]) {
    let is_stated = evidence.iter().any(Located::governs);
    for found in evidence.iter_mut().filter(|found| found.finding.subject > Subject::Elsewhere) {
        let may_speak = match found.role {
            FileRole::License => found.is_own,
            FileRole::Readme | FileRole::Manifest => true,
            FileRole::TestData | FileRole::Changelog | FileRole::Credits => false,
            _ => !is_stated && found.finding.subject > Subject::Unclear,
        };
        if may_speak {
            found.standing = Standing::Governs;
        }
    }
}

/// Unknown words in the licence file are the text of the `LicenseRef` that the manifest declares.
fn name_own_terms(evidence: &mut [Located]) {
    let is_named = evidence.iter().any(|Located { is_own, finding, .. }| {
        let is_custom = |term: &Term| facts::category_of(term).is_none();
        *is_own
            && finding.kind == Kind::Manifest
            && is_known(&finding.license)
            && matches!(&finding.license, Expr::Term(term) if is_custom(term))
    });
    for found in
        evidence.iter_mut().filter(|it| is_named && it.is_own && !is_known(&it.finding.license))
    {
        found.standing = Standing::Aside("for the licence that the manifest names");
    }
}

fn set_catalogue_aside(evidence: &mut [Located]) {
    let is_specimen = |found: &Located| {
        let is_whole = found.finding.coverage.is_some_and(|coverage| coverage > 0.5);
        is_whole && found.finding.kind != Kind::Header && !found.is_own
    };
    let texts = evidence.iter().filter(|found| is_specimen(found)).map(|it| &it.finding.license);
    let kinds: HashSet<_> =
        texts.filter(|it| !asks_only_for_credit(it)).map(|it| it.terms()[0].text_id()).collect();
    if kinds.len() < SMALLEST_CATALOGUE {
        return;
    }
    let specimens = evidence.iter().filter(|found| is_specimen(found));
    let folders: HashSet<LocationBuf> = specimens.map(|it| it.path.folder().to_owned()).collect();
    for file in evidence.chunk_by_mut(|a, b| a.path == b.path) {
        // A header that is all there is in its file applies to that file.
        let is_applied = file.len() == 1 && file[0].finding.kind == Kind::Tag;
        if !is_applied && !file[0].is_own && folders.contains(file[0].path.folder()) {
            for found in file {
                found.standing = Standing::Aside("in a collection of licence texts");
            }
        }
    }
}

/// "BSD" or "the GPL" means the precise licence that the package also gives, in its own files first.
fn sharpen(evidence: &mut [Located]) {
    let mut precise: Vec<_> = evidence.iter().filter(|found| found.governs()).collect();
    // A licence's text says neither "only" nor "or later".
    precise.sort_by_key(|found| (!found.is_own, found.finding.kind == Kind::Text));
    let mut seen = HashSet::default();
    let terms = precise.into_iter().flat_map(|found| {
        let is_precise = |term: &&Term| found.finding.vague.iter().all(|it| it.id != term.id);
        found.finding.license.terms().into_iter().filter(is_precise).map(|it| (it, found.is_own))
    });
    let terms: Vec<_> = terms.filter(|it| seen.insert(*it)).map(|(a, b)| (a.clone(), b)).collect();
    for found in evidence.iter_mut().filter(|found| !found.finding.vague.is_empty()) {
        let mut license = found.finding.license.clone();
        for vague in &found.finding.vague {
            // Another file's exception, or a bundled part's version, says nothing about this one.
            let fits = |(term, is_own): &&(Term, bool)| {
                let is_declared = *is_own && found.is_own && found.finding.kind == Kind::Manifest;
                vague.may_mean(&term.id)
                    && (term.exception.is_none() || is_declared)
                    && (*is_own || !found.is_own)
            };
            let is_given = terms.iter().filter(fits).any(|(term, _)| term.id == vague.id);
            if let Some((term, _)) = terms.iter().find(fits).filter(|_| !is_given) {
                license.replace(vague.id, term);
            }
        }
        found.choice = (license != found.finding.license).then_some(license);
    }
}

/// The choice that a list of licences is, if one of `offers` has all of its licences as sides.
pub fn choice_for<'a>(list: &Expr, mut offers: impl Iterator<Item = &'a Expr>) -> Option<&'a Expr> {
    offers.find(|offer| {
        let sides = families(offer);
        matches!(offer, Expr::Or(_)) && families(list).iter().all(|it| sides.contains(it))
    })
}

/// A gem's licences, classifiers and names with commas do not say how they combine, but other statements may.
fn settle_lists(evidence: &mut [Located]) {
    let offers = evidence.iter().filter(|found| {
        matches!(found.finding.license, Expr::Or(_))
            && (found.governs() || matches!(found.role, FileRole::Readme | FileRole::Manifest))
    });
    let offers: Vec<_> = offers.map(|it| (it.judged().clone(), it.role)).collect();
    for found in evidence.iter_mut().filter(|found| found.finding.is_list) {
        // A bundled file's choice does not speak for the package.
        let offers = offers.iter().filter(|(_, role)| !found.is_own || *role != FileRole::Source);
        let choice = choice_for(found.judged(), offers.map(|(offer, _)| offer)).cloned();
        found.choice = choice.or(found.choice.take());
    }
}

/// A bare text is there for the statement beside it that adds an exception or offers later versions.
fn explain_texts(evidence: &mut [Located]) {
    let is_qualified = |term: &Term| term.exception.is_some() || term.or_later;
    // A source file's exception is its own, and a list may have other parts under the plain licence.
    let statements = evidence.iter().filter(|it| {
        (it.role.is_legal() || matches!(it.finding.kind, Kind::Text | Kind::Manifest))
            && !matches!(it.judged(), Expr::And(_))
            && it.judged().terms().into_iter().any(is_qualified)
    });
    let statements: HashMap<_, _> =
        statements.map(|it| (it.path.folder().to_owned(), it.judged().clone())).collect();
    for file in evidence.chunk_by_mut(|a, b| a.path == b.path) {
        let [found] = file else { continue };
        let (Kind::Text, Expr::Term(text)) = (found.finding.kind, found.judged()) else { continue };
        let Some(statement) = statements.get(found.path.folder()) else { continue };
        let needs_text = |term: &Term| match term.or_later {
            true => term.id.split('-').next() == text.id.split('-').next(),
            false => term.exception.is_some() && term.text_id() == text.text_id(),
        };
        if !is_qualified(text) && statement.terms().into_iter().any(needs_text) {
            found.choice = Some(statement.clone());
        }
    }
}

/// One holder who puts a permissive header and another right on top of each other most likely offers a choice.
fn doubt_stacked_headers(evidence: &mut [Located]) {
    let is_stacked = |above: &Located, below: &Located| {
        let Finding { bytes, copyrights, excerpt, .. } = &*below.finding;
        let gap = bytes.start.saturating_sub(above.finding.bytes.end);
        // A copyright line between the two may have been given to either.
        let has_own_holder = gap > COMMENT_MARKS
            && above.finding.holders.len() + copyrights.len() > 1
            || copyrights
                .first()
                .is_some_and(|it| it.split(' ').all(|word| excerpt.contains(word)));
        above.path == below.path && gap <= BETWEEN_HEADERS && !has_own_holder
    };
    let is_plain = |found: &Located| {
        let finding = &found.finding;
        found.role == FileRole::Source
            && (finding.kind == Kind::Header || finding.subject == Subject::Implied)
            && finding.rule.is_none()
            && !finding.is_modified()
    };
    for stack in evidence.chunk_by_mut(is_stacked) {
        let offers_credit = stack.iter().any(|it| asks_only_for_credit(&it.finding.license));
        if offers_credit && stack.iter().all(is_plain) {
            for found in stack.iter_mut().filter(|found| found.governs()) {
                let reason = "in one header with a permissive licence, which may be a choice";
                found.standing = standing::doubtful(&found.finding, reason);
            }
        }
    }
}

/// A package that bundles a library builds the library, and seldom the programs that come with it.
fn doubt_side_programs(evidence: &mut [Located]) {
    let nested = evidence.iter().filter(|found| found.role == FileRole::License && !found.is_own);
    let libraries: HashSet<LocationBuf> = nested.map(|it| it.path.folder().to_owned()).collect();
    for found in evidence.iter_mut().filter(|found| found.governs()) {
        let is_side_program =
            |library| found.path.below(library).is_some_and(|it| role::is_side_program(it));
        if found.path.ancestors().filter(|it| libraries.contains(*it)).any(is_side_program) {
            found.standing = standing::doubtful(&found.finding, "in a bundled library's programs");
        }
    }
}

/// A bundled library ships the texts for its tools and for each side of a choice. Where its source
/// files state their licences, they decide, and a text beside a permissive one is only doubtful.
fn doubt_unapplied(evidence: &mut [Located]) {
    let sources = evidence.iter().filter(|found| found.role == FileRole::Source);
    let with_sources: HashSet<LocationBuf> =
        sources.flat_map(|found| found.path.ancestors()).map(Location::to_owned).collect();
    let offers_credit = |found: &&Located| {
        found.role.is_legal() && found.finding.license.terms().into_iter().any(is_permissive)
    };
    let with_credit = evidence.iter().filter(offers_credit).map(|it| it.path.folder());
    let folders: HashSet<LocationBuf> =
        with_credit.filter(|it| with_sources.contains(*it)).map(Location::to_owned).collect();
    for found in evidence.iter_mut().filter(|found| found.governs() && !found.is_own) {
        if found.role == FileRole::License && folders.contains(found.path.folder()) {
            let reason = "among a bundled library's licences, whose source files say which applies";
            found.standing = standing::doubtful(&found.finding, reason);
        }
    }
}

/// In a long file of notices, words beside a known text are often those of the next part's agreement.
pub fn doubt_changes_in_collections(evidence: &mut [Located]) {
    for file in evidence.chunk_by_mut(|a, b| a.path == b.path) {
        if file[0].role == FileRole::Notices && file.len() >= FEWEST_IN_COLLECTION {
            for found in file.iter_mut().filter(|it| it.governs() && it.finding.is_modified()) {
                found.standing = Standing::Doubtful("among the notices of many bundled parts");
            }
        }
    }
}

/// If a licence is only said to cover files that are not shipped, its bare text and its place in a
/// list of licences are there for those files.
fn doubt_unshipped(evidence: &mut [Located]) {
    let is_bare = |it: &Located| {
        it.finding.kind == Kind::Manifest
            || it.finding.kind == Kind::Text && it.role == FileRole::License
    };
    let families_of = |wanted: &dyn Fn(&Located) -> bool| -> HashSet<String> {
        let found = evidence.iter().filter(|it| wanted(it));
        found.flat_map(|it| families(it.judged())).map(String::from).collect()
    };
    let excused = families_of(&|it| it.standing == Standing::Doubtful(FOR_ABSENT_FILES));
    if excused.is_empty() {
        return;
    }
    let unshipped = &excused - &families_of(&|it| it.governs() && !is_bare(it));
    let is_unshipped = |license: &Expr| {
        !asks_only_for_credit(license) && families(license).iter().all(|it| unshipped.contains(*it))
    };
    for found in evidence.iter_mut().filter(|found| found.governs() && is_bare(found)) {
        match found.judged() {
            Expr::And(parts) if parts.iter().any(is_unshipped) => {
                found.choice = Expr::all(parts.iter().filter(|it| !is_unshipped(it)).cloned());
            }
            license if is_unshipped(license) => {
                found.standing = Standing::Doubtful(FOR_ABSENT_FILES);
            }
            _ => {}
        }
    }
}

/// A package that says where its terms are, and has no open licence there, gives no rights.
/// `pointer` is the manifest's field that names a file or an address, or a bare reservation of rights.
pub fn close_unless_open(evidence: &mut Vec<Located>, pointer: Option<Located>) {
    let is_own = |found: &Located| found.is_own && found.governs();
    let is_settled = |Located { finding, .. }: &Located| {
        finding.kind != Kind::VendorBlock
            && (is_known(&finding.license) || finding.rule.is_some_and(|it| it.grants()))
    };
    if evidence.iter().any(|found| is_own(found) && is_settled(found)) {
        return;
    }
    let gives_terms = |Located { finding, .. }: &Located| {
        let is_pointer = ["://", ".txt", ".md"].iter().any(|it| finding.excerpt.contains(it));
        finding.rule.is_some() || finding.kind == Kind::Manifest && is_pointer
    };
    let unknown = evidence.iter_mut().find(|found| is_own(found) && gives_terms(found));
    match unknown {
        Some(found) => Arc::make_mut(&mut found.finding).license = Expr::of(ids::PROPRIETARY),
        None => evidence.extend(pointer),
    }
}
