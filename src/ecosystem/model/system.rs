//! What the package managers of operating systems share: a root folder, and a database that lists each package's files.

use std::sync::LazyLock;

use regex::Regex;

use super::{Lock, LockEntry, Names, PackageCopy};
use crate::db::expr::Expr;
use crate::db::ids;
use crate::detect::manifest::{field_license, is_known};
use crate::ecosystem::Ecosystem;
use crate::scope::Scope;
use crate::store::{Location, LocationBuf, machine};
use crate::walk::Tree;

pub const RELEASE_FILES: [&str; 2] = ["etc/os-release", "usr/lib/os-release"];

/// No distribution puts files there.
const ADD_ON_FOLDERS: [&str; 3] = ["opt/", "srv/", "usr/local/"];
const PACKAGE_EXTENSIONS: [&str; 3] = ["deb", "rpm", "apk"];

/// Of links that lead to links.
const MAX_LINKS: usize = 8;

/// What a package owns, as positions among the tree's files and among those that were skipped.
#[derive(Default)]
pub struct Owned {
    files: Vec<usize>,
    programs: Vec<usize>,
}

impl FromIterator<usize> for Owned {
    fn from_iter<T: IntoIterator<Item = usize>>(files: T) -> Self {
        Self { files: files.into_iter().collect(), ..Self::default() }
    }
}

pub struct System<'a> {
    tree: Tree<'a>,
    database: &'a Location,
    pub root: &'a Location,
}

impl<'a> System<'a> {
    /// The system whose database lies in a folder that starts with one of `starts`, such as `var/lib/`.
    pub fn of(tree: Tree<'a>, database: &'a Location, starts: &[&str]) -> Self {
        let is_root =
            |root: &&Location| starts.iter().any(|start| database[root.len()..].starts_with(start));
        Self {
            tree,
            database,
            root: database.ancestors().filter(is_root).last().unwrap_or(database.folder()),
        }
    }

    /// Where a path of the system leads, through the links among its folders.
    pub fn resolve(&self, path: &str) -> LocationBuf {
        let mut place = self.root.join(path.trim_start_matches('/'));
        for _ in 0..MAX_LINKS {
            let target = |whole: &'_ Location| {
                let at = self.tree.skipped_position(whole)?;
                let target = self.tree.skipped[at].target.as_ref()?;
                // A link that starts at `/` starts at the system's root, and not at this machine's.
                let target = if target.below(self.root).is_some_and(|it| !it.starts_with('/')) {
                    target.clone()
                } else {
                    self.root.child(target.trim_start_matches('/'))
                };
                Some(LocationBuf::from(format!("{target}{}", &place[whole.len()..])))
            };
            let wholes = || place.wholes().chain([&*place]).filter(|it| it.len() > self.root.len());
            let Some(next) = (!self.tree.has(&place)).then(|| wholes().find_map(target)).flatten()
            else {
                break;
            };
            place = next;
        }
        place
    }

    /// The text files and programs among these paths, and the text files in the archives among them.
    /// A link belongs to its package, and the file that it leads to may not.
    pub fn files<'b>(&self, paths: impl Iterator<Item = &'b str>) -> Owned {
        let (mut files, mut programs) = (Vec::new(), Vec::new());
        let mut last = ("", self.root.to_owned());
        for (folder, name) in paths.map(|path| path.rsplit_once('/').unwrap_or(("", path))) {
            if folder != last.0 {
                last = (
                    folder,
                    if folder.is_empty() { self.root.to_owned() } else { self.resolve(folder) },
                );
            }
            let place = last.1.child(name);
            programs.extend(self.tree.skipped_position(&place));
            files.extend(
                self.tree.position(&place).into_iter().chain(self.tree.span(&place.members())),
            );
        }
        files.retain(|&at| {
            self.tree.files[at].path.below(self.root).is_some_and(|it| !it.starts_with("../"))
        });
        Owned { files, programs }
    }

    /// What ties an entry to its copy. No file lies there.
    fn place(&self, line: u32) -> LocationBuf {
        self.database.members().child(&format!("{line}/"))
    }

    pub fn copy(
        &self,
        ecosystem: &'static dyn Ecosystem,
        line: u32,
        Owned { files, programs }: Owned,
    ) -> PackageCopy {
        // A package file may be anybody's, and so may an add-on. What they bundle are packages of their own.
        let is_packed =
            self.database.wholes().any(|it| PACKAGE_EXTENSIONS.contains(&it.extension()));
        let (mut likely_files, further_files): (Vec<_>, _) = files.into_iter().partition(|&at| {
            let within = self.tree.files[at].path.below(self.root);
            is_packed
                || within
                    .is_some_and(|it| ADD_ON_FOLDERS.iter().any(|folder| it.starts_with(folder)))
        });
        likely_files.retain(|&at| self.tree.files[at].embedded.is_none());
        let copy = PackageCopy::at(ecosystem, &self.place(line));
        PackageCopy {
            further_files,
            likely_files,
            programs,
            is_scattered: true,
            is_named_by_place: true,
            scope: Scope::System,
            ..copy
        }
    }

    /// `default` is the distribution where no release file names one.
    pub fn entry(&self, name: &str, version: Option<&str>, line: u32, default: &str) -> LockEntry {
        let release = RELEASE_FILES
            .iter()
            .find_map(|file| self.tree.text(&self.root.child(file)))
            .unwrap_or_default();
        let (id, number) =
            (machine::value_of(release, "ID"), machine::value_of(release, "VERSION_ID"));
        let distribution =
            id.map(|id| ("distro", number.map_or(id.into(), |number| format!("{id}-{number}"))));
        LockEntry {
            namespace: Some(id.unwrap_or(default).to_lowercase()).filter(|it| !it.is_empty()),
            qualifiers: distribution.into_iter().collect(),
            scope: Scope::System,
            install_folder: Some(self.place(line)),
            ..LockEntry::new(name, version, line)
        }
    }
}

/// A licence field. Before SPDX, distributions joined short names of their own with `and` and `or`, or only listed them.
pub fn license(written: &str) -> Option<Expr> {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)[()]|\s(?:and|or)\s").expect("the pattern is valid"));
    let known = |name: &str| field_license(name).filter(is_known);
    let listed = || {
        Expr::all(
            written
                .split_whitespace()
                .map(|it| Expr::parse(it).ok())
                .collect::<Option<Vec<_>>>()?,
        )
    };
    let respelt = || {
        let marks =
            NAME.find_iter(written).map(|mark| mark.as_str().to_uppercase()).chain([String::new()]);
        let name = |name: &str| match name.trim() {
            "" => String::new(),
            name => format!(
                "({})",
                known(name)
                    .or_else(|| known(name.split(" with ").next()?))
                    .unwrap_or(Expr::of(ids::UNKNOWN))
            ),
        };
        Expr::parse(
            &NAME.split(written).zip(marks).map(|(it, mark)| name(it) + &mark).collect::<String>(),
        )
        .ok()
    };
    let by_parts = || respelt().filter(|_| NAME.is_match(written) && !written.contains("or later"));
    Expr::parse(written).ok().or_else(listed).or_else(by_parts).or_else(|| field_license(written))
}

/// Links each entry to what it needs. `needs` has, for each entry, its needs as lists of choices.
pub fn link<'a>(lock: &mut Lock, needs: impl IntoIterator<Item = Vec<Vec<&'a str>>>) {
    (lock.records_hashes, lock.settles_scopes) = (false, true);
    let names = Names::with_aliases(lock);
    for (from, needs) in needs.into_iter().enumerate() {
        let found = needs
            .iter()
            .filter_map(|choices| choices.iter().find_map(|name| names.get(name).first()));
        found.filter(|&&to| to != from).for_each(|&to| lock.link(Some(from), to, Scope::System));
    }
}
