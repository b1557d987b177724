//! Traces the project's own code to other people's: to indexes, and to its dependencies.
//!
//! `origins` says what goes into an index, `matching` finds a file's code in one, and `notice` tells whether the
//! project credits it. The result is findings of the kind `copy`, which the policy judges.

mod code;
mod excerpts;
#[cfg(fuzzing)]
pub mod fuzz;
pub mod index;
mod matching;
mod notice;
mod origins;
mod sources;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

pub use self::excerpts::{Excerpt, Excerpts};
use self::index::{Draft, Fault, Index, IndexedFile};
use self::matching::Match;
use self::notice::Notices;
use self::sources::Sources;
use crate::db::expr::Expr;
use crate::detect::fingerprint::Fingerprint;
use crate::detect::{Copied, Finding, Kind};
use crate::inventory::{self, Excludes, FileOwner, Inventory, Located};
use crate::problem::Problem;
use crate::role::FileRole;
use crate::rule::Rule;
use crate::store::{self, Location, LocationBuf, Unread};
use crate::walk::{File, Tree};

/// What an audit is asked to trace code to.
#[derive(Default)]
pub struct Tracing {
    pub indexes: Vec<PathBuf>,
    pub to_dependencies: bool,
    /// The one file that is looked up, for `licit explain`.
    pub only: Option<LocationBuf>,
}

impl Tracing {
    pub fn is_on(&self) -> bool {
        self.to_dependencies || !self.indexes.is_empty()
    }
}

pub struct Tracer {
    /// Each with the name of its file.
    indexes: Vec<(String, Index)>,
}

/// What came of one file.
enum Traced {
    Copies(Vec<Finding>),
    /// It is itself one of the files that were indexed.
    Indexed,
    Unread(Unread),
}

/// The index of all the code in a tree, and the files that had to be left out.
pub fn index_of(
    tree: Tree,
    inventory: &Inventory,
) -> Result<(Draft, Vec<(LocationBuf, Unread)>), String> {
    let (files, unread) = origins::of_sources(tree, inventory);
    Ok((Draft::of(files)?, unread))
}

fn open(file: &Path) -> Result<(String, Index), String> {
    let name = file.display().to_string();
    let bytes = store::map(file).map_err(|error| {
        format!("cannot read the index {name}: {error}; write it with `licit index {name} SOURCE`")
    })?;
    let index = Index::open(bytes).map_err(|fault| complaint(&name, fault))?;
    Ok((name, index))
}

fn complaint(name: &str, fault: Fault) -> String {
    let command = format!("`licit index {name} SOURCE`");
    match fault {
        Fault::NoIndex => format!(
            "{name} is not an index, or its start is damaged; name a file that `licit index FILE SOURCE` wrote"
        ),
        Fault::Damaged => format!("the index {name} is damaged; write it anew with {command}"),
        Fault::Newer(format) => format!(
            "{name} is an index of format {format}, and this licit reads up to {}; \
             upgrade licit, or write it anew with {command}",
            index::FORMAT
        ),
    }
}

impl Tracer {
    /// `None` if there is nothing to trace code to.
    pub fn open(tracing: &Tracing) -> Result<Option<Self>, String> {
        let indexes = tracing.indexes.iter().map(|file| open(file)).collect::<Result<_, _>>()?;
        Ok(tracing.is_on().then_some(Self { indexes }))
    }

    /// Indexes the packages that are at hand, in memory. Returns a line for the report.
    pub fn add_dependencies(
        &mut self,
        tree: Tree,
        inventory: &Inventory,
        project_name: Option<&str>,
        excludes: Excludes,
    ) -> Result<String, String> {
        let draft = Draft::of(origins::of_dependencies(tree, inventory, project_name, excludes))?;
        let mut bytes = Vec::new();
        draft.write(&mut bytes).map_err(|error| error.to_string())?;
        let name = "of the dependencies";
        self.indexes.push((name.into(), Index::open(bytes).map_err(|it| complaint(name, it))?));
        Ok(format!("Files of dependencies that were searched for copies: {}.", draft.file_count))
    }

    /// Adds the copies in the project's wanted files to its findings. Returns a line for the report, if any.
    pub fn trace(
        &self,
        tree: Tree,
        inventory: &mut Inventory,
        is_wanted: impl Fn(&Location) -> bool + Sync,
    ) -> Result<Option<String>, String> {
        let own = tree.files.iter().zip(&inventory.owners).filter(|it| *it.1 == FileOwner::Project);
        let own: Vec<&File> = own.map(|(file, _)| file).collect();
        let sources = Sources::of(tree.roots);
        let wanted = own.par_iter().filter(|file| code::is_code(file) && is_wanted(&file.path));
        let traced: Vec<_> = wanted.map(|file| (file, self.file(tree, file, &sources))).collect();
        let (notices, known) = (Notices::among(&own), inventory.findings.len());
        let mut indexed = Vec::new();
        for (file, traced) in traced {
            match traced? {
                Traced::Indexed => indexed.push(&file.path),
                Traced::Unread(Unread(cause)) => {
                    let message = format!("{} was not searched for copies: {cause}", file.path);
                    let problem = Problem::at(Rule::NotCovered, &file.path, 1, message);
                    let remedy = "Split it, or list it under `exclude` in the policy.";
                    inventory.problems.push(problem.with_remedy(remedy));
                }
                Traced::Copies(copies) => {
                    for mut copy in copies {
                        notices.check(&mut copy, file);
                        let role = FileRole::in_project(tree.roots.within(&file.path));
                        inventory.findings.push(Located::new(&file.path, copy.into(), role));
                    }
                }
            }
        }
        if inventory.findings.len() > known {
            let place = |a: &Located, b: &Located| {
                (&a.path, a.finding.start_line).cmp(&(&b.path, b.finding.start_line))
            };
            inventory.findings.sort_by(place);
        }
        Ok(indexed.first().map(|first| {
            let count = indexed.len();
            format!("Files that are themselves in an index were not searched for copies: {count}, the first being {first}.")
        }))
    }

    fn file(&self, tree: Tree, file: &File, sources: &Sources) -> Result<Traced, String> {
        if let Some(place) = sources.locate(&file.path).place {
            for (name, index) in &self.indexes {
                if index.has_place(&place).map_err(|fault| complaint(name, fault))? {
                    return Ok(Traced::Indexed);
                }
            }
        }
        let code = match code::of(file, tree.store) {
            Ok(code) => code,
            Err(unread) => return Ok(Traced::Unread(unread)),
        };
        let mut candidates = Vec::new();
        for (name, index) in &self.indexes {
            let found = Candidate::all(&code.fingerprints, index);
            candidates.extend(found.map_err(|fault| complaint(name, fault))?);
        }
        let copies = best(candidates).into_iter().map(|it| it.finding(&code.fingerprints));
        Ok(Traced::Copies(copies.collect()))
    }
}

/// A match, with the file that it is in.
struct Candidate<'a> {
    found: Match,
    origin: IndexedFile<'a>,
    license: Expr,
}

/// Of the matches for the same code, the heaviest. Between equal ones, the licence that asks least wins.
fn best(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    candidates.sort_by_cached_key(|Candidate { found, origin, license }| {
        (Reverse((found.weight, inventory::asks_only_for_credit(license))), origin.description.path)
    });
    let end = candidates.iter().map(|it| *it.found.ours.end() as usize + 1).max().unwrap_or(0);
    let mut is_taken = vec![false; end];
    candidates.retain(|Candidate { found, .. }| {
        let part = &mut is_taken[*found.ours.start() as usize..=*found.ours.end() as usize];
        let is_mostly_new = 2 * part.iter().filter(|&&is_taken| is_taken).count() <= part.len();
        if is_mostly_new {
            part.fill(true);
        }
        is_mostly_new
    });
    candidates
}

impl<'a> Candidate<'a> {
    fn all(fingerprints: &[Fingerprint], index: &'a Index) -> Result<Vec<Self>, Fault> {
        let with_origin = |found: Match| {
            let origin = index.file_of(*found.theirs.start())?;
            let license = Expr::parse(origin.description.license).map_err(|_| Fault::Damaged)?;
            Ok(Self { found, origin, license })
        };
        matching::matches(fingerprints, index)?.into_iter().map(with_origin).collect()
    }

    fn finding(self, fingerprints: &[Fingerprint]) -> Finding {
        let Self { found, origin, license } = self;
        let (description, numbers) = (&origin.description, &origin.numbers);
        let lines = |number: u32| origin.lines().nth((number - numbers.start) as usize);
        let [first, last] =
            [found.ours.start(), found.ours.end()].map(|&at| fingerprints[at as usize]);
        let copied = Copied {
            path: description.path.into(),
            start_line: lines(*found.theirs.start()).map_or(1, |(first, _)| first),
            end_line: lines(*found.theirs.end()).map_or(1, |(_, last)| last),
            share: found.share(),
            is_renamed: found.is_renamed,
            lacks_notice: true,
            identity: found.identity,
            place: description.place.into(),
            checksum: description.checksum,
        };
        Finding {
            end_line: last.last_line,
            coverage: Some((found.hits as f32 / numbers.len() as f32).min(1.0)),
            component: Some(description.origin.into()),
            holders: description.holders.lines().map(String::from).collect(),
            copied: Some(copied.into()),
            ..Finding::new(Kind::Copy, license, b"", 0..0, first.first_line)
        }
    }
}
