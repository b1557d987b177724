//! What a package manifest says about its package.

mod bundle;
mod card;
mod debian;
pub mod fields;
mod upstream;

use std::ops::Range;

pub use self::upstream::{Upstream, people, repository_among};
use super::finding::Annotated;
use super::holder::is_placeholder;
use super::{Finding, Kind, declared_license, notice};
use crate::db::expr::Expr;
use crate::db::ids;
use crate::ecosystem::model::known_file;
use crate::role::FileRole;
use crate::store::Location;
use crate::syntax::{self, Lines, Node};

const MAX_EXCERPT: usize = 8 << 10;

#[derive(Clone, Debug, Default)]
pub struct Manifest {
    pub name: Option<String>,
    pub version: Option<String>,
    /// The author or publisher, without an address.
    pub supplier: Option<String>,
    pub upstream: Upstream,
    pub license: Option<Expr>,
    /// A file that the manifest points to for its licence, exactly as written: it is not safe to open.
    pub license_file: Option<String>,
    /// The line that names `license_file`.
    pub license_file_line: u32,
    /// The licence that it offers to the members of its workspace, where that is not its own.
    pub members_license: Option<Expr>,
    statements: Vec<Statement>,
    /// The lines of fields that name licences and add nothing to `statements`.
    pub echoes: Vec<(u32, u32)>,
}

/// One licence field.
#[derive(Clone, Debug)]
struct Statement {
    license: Expr,
    lines: (u32, u32),
    /// The globs of the files that it is about, where it is not about the whole package.
    files: Vec<String>,
    /// It stands in place of what those files say themselves.
    overrides: bool,
    /// It does not say how its licences combine.
    is_list: bool,
    copyrights: Vec<String>,
}

impl Statement {
    fn new(license: Expr, lines: (u32, u32)) -> Self {
        Self {
            license,
            lines,
            files: Vec::new(),
            overrides: false,
            is_list: false,
            copyrights: Vec::new(),
        }
    }
}

impl Manifest {
    pub fn of(name: Option<&str>, version: Option<&str>, supplier: Option<&str>) -> Self {
        let stated = |text: Option<&str>| {
            text.map(str::trim).filter(|text| !matches!(*text, "" | "UNKNOWN")).map(String::from)
        };
        let supplier = supplier.and_then(upstream::name_alone).map(String::from);
        Self { name: stated(name), version: stated(version), supplier, ..Self::default() }
    }

    pub fn state(&mut self, license: Option<Expr>, lines: (u32, u32)) {
        self.statements.extend(license.map(|license| Statement::new(license, lines)));
    }

    pub fn list(&mut self, licenses: impl IntoIterator<Item = Expr>, lines: (u32, u32)) {
        let listed = Expr::all(licenses).map(|license| Statement::new(license, lines));
        self.statements.extend(listed.map(|listed| Statement { is_list: true, ..listed }));
    }

    /// Whether an earlier field names all of this licence.
    pub fn repeats(&self, license: Option<&Expr>) -> bool {
        let terms = license.map(Expr::terms).unwrap_or_default();
        self.statements.iter().any(|earlier| terms.iter().all(|it| earlier.license.names(&it.id)))
    }

    pub fn point_to(&mut self, file: Option<&str>, line: u32) {
        if let Some(file) = file {
            (self.license_file, self.license_file_line) = (Some(file.trim().into()), line);
        }
    }
}

fn reader(path: &str) -> Option<fn(&str) -> Manifest> {
    let path = Location::new(path);
    match (path.name(), path.extension()) {
        ("REUSE.toml", _) => Some(reuse),
        ("dep5", _) | (_, "copyright") => Some(debian::copyright),
        _ => known_file::manifest_reader(path),
    }
}

/// Whether `path` names a file that `read` knows.
pub fn is_manifest(path: &str) -> bool {
    reader(path).is_some()
}

/// `None` if `path` does not name a manifest. Of a broken one, it gives what comes before the fault.
pub fn read(path: &str, text: &str) -> Option<Manifest> {
    let mut manifest = reader(path)?(text);
    let is_own = |it: &&Statement| Some(&it.license) != manifest.members_license.as_ref();
    let about_all = manifest.statements.iter().filter(|it| it.files.is_empty()).filter(is_own);
    manifest.license = Expr::all(about_all.map(|statement| statement.license.clone()));
    Some(manifest)
}

/// What a manifest's fields say about licences.
#[derive(Default)]
pub struct Fields {
    /// Free-form notices that overlap these are dropped. Where a field is about certain files only,
    /// the finding's `component` holds their globs.
    pub findings: Vec<Finding>,
    /// The fields that only repeat the licence or list its files, such as a classifier that agrees
    /// with it. They are no findings, and no notices either.
    pub echoes: Vec<Range<usize>>,
}

/// Besides manifests, a model's card and an OSGi bundle's MANIFEST.MF have such a field.
pub fn license_fields(path: &str, role: FileRole, text: &[u8]) -> Fields {
    let reader = match role {
        FileRole::Manifest | FileRole::Notices => reader(path),
        FileRole::Readme if text.starts_with(b"---") => Some(card::front_matter as _),
        _ if path.ends_with("MANIFEST.MF") => Some(bundle::manifest as _),
        _ => None,
    };
    let Some(reader) = reader else { return Fields::default() };
    let lines = Lines::new(text);
    let Manifest { statements, echoes, .. } = reader(&String::from_utf8_lossy(text));
    let found = statements.into_iter().map(|statement| {
        let Statement { license, lines: at, files, overrides, is_list, copyrights } = statement;
        let mut place = lines.span(at.0, at.1);
        // A minified manifest is one line, which is no excerpt.
        place.end = place.end.min(place.start + MAX_EXCERPT);
        let finding = Finding::new(Kind::Manifest, license, text, place, at.0);
        let mut vague = notice::vague_names(&finding.excerpt);
        vague.retain(|vague| finding.license.names(vague.id));
        Finding {
            vague,
            is_list,
            component: (!files.is_empty()).then(|| files.join(" ")),
            holders: copyrights.iter().filter_map(|line| holder(line)).collect(),
            copyrights,
            annotated: (!files.is_empty()).then(|| Annotated { globs: files, overrides }.into()),
            ..finding
        }
    });
    let mut findings: Vec<_> = found.collect();
    findings.sort_by_key(|finding| finding.start_line);
    let echoes = echoes.into_iter().map(|(first, last)| lines.span(first, last)).collect();
    Fields { findings, echoes }
}

/// The name in a field such as `2019-2024 Ada Example <ada@example.com>`.
fn holder(copyright: &str) -> Option<String> {
    let is_preamble = |word: &&str| {
        ["copyright", "(c)", "©"].iter().any(|mark| word.eq_ignore_ascii_case(mark))
            || !word.contains(char::is_alphabetic)
    };
    let words = copyright.split('<').next()?.split_whitespace().skip_while(is_preamble);
    Some(words.collect::<Vec<_>>().join(" "))
        .filter(|name| !name.is_empty() && !is_placeholder(name))
}

/// Reads a licence field, with the words that package managers reserve for closed or unstated terms.
/// A pointer to a file states nothing by itself.
pub fn field_license(value: &str) -> Option<Expr> {
    let value = value.trim();
    let is_one_of = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(value));
    if is_one_of(&["UNLICENSED", "proprietary", "Other/Proprietary License"]) {
        Some(Expr::of(ids::PROPRIETARY))
    } else if is_one_of(&["UNKNOWN", "NOASSERTION"]) || pointed_file(value).is_some() {
        None
    } else {
        declared_license(value)
    }
}

/// The file or address in `SEE LICENSE IN file`, and in the ways that people vary it.
pub fn pointed_file(value: &str) -> Option<&str> {
    let openings = ["see license in ", "see licence in ", "see license at ", "see "];
    openings.iter().find_map(|opening| {
        let (head, file) = value.trim().split_at_checked(opening.len())?;
        let is_whole = opening.len() > "see ".len() || !file.contains(' ');
        (head.eq_ignore_ascii_case(opening) && is_whole).then_some(file)
    })
}

pub fn is_known(license: &Expr) -> bool {
    !license.names(ids::UNKNOWN)
}

/// A licence given by name and address. The address decides where the name is vague or unknown.
pub fn named_license(name: Option<&str>, url: Option<&str>) -> Option<Expr> {
    let (named, linked) = (name.and_then(field_license), url.and_then(declared_license));
    let is_precise = name.is_some_and(|name| {
        let variants = ["new", "modified", "revised"];
        name.contains(|c: char| c.is_ascii_digit())
            || name.split(' ').any(|word| variants.contains(&&*word.to_lowercase()))
    });
    match (named, linked) {
        (Some(named), Some(linked)) if is_known(&linked) => {
            let is_vaguer = !is_precise && families(&named) == families(&linked);
            Some(if is_vaguer || !is_known(&named) { linked } else { named })
        }
        (named, linked) => named.or(linked),
    }
}

/// The identifiers without versions and variants: `GPL`, `BSD`, `Apache`.
pub fn families(license: &Expr) -> Vec<&str> {
    let ids = license.terms().into_iter().map(|term| &*term.id);
    ids.map(|id| id.split('-').next().filter(|&it| it != "LicenseRef").unwrap_or(id)).collect()
}

/// The first and last line of a value.
pub fn extent(node: &Node) -> (u32, u32) {
    let inner = node.items().last().or(node.fields().last().map(|entry| &entry.value));
    (node.line, inner.map_or(node.line, |inner| extent(inner).1))
}

/// The first of a list of people, each a string or a map with a name.
pub fn first_person(people: &Node) -> Option<&str> {
    upstream::people(people).next()
}

fn reuse(text: &str) -> Manifest {
    let root = syntax::readable(syntax::toml(text));
    let statements = root.get("annotations").items().iter().filter_map(|annotation| {
        let field = annotation.get("SPDX-License-Identifier");
        let owned = |key| annotation.get(key).strings().map(String::from).collect();
        Some(Statement {
            files: owned("path"),
            overrides: annotation.get("precedence").str() == Some("override"),
            copyrights: owned("SPDX-FileCopyrightText"),
            ..Statement::new(Expr::all(field.strings().filter_map(field_license))?, extent(field))
        })
    });
    Manifest { statements: statements.collect(), ..Manifest::default() }
}
