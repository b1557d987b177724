//! Lists the files under the PATHs that are to be read, and records why the others are not.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::cursor::{Cursor, CursorEntry, Dir};

use super::paths::{Root, escaped, file_name, join};
use super::{Options, Scan, SkipReason, git};

const VERSION_CONTROL: [&str; 7] = [".git", ".hg", ".svn", ".bzr", ".jj", ".pijul", "_darcs"];

/// The file that makes a folder a Python virtual environment.
pub const ENVIRONMENT_MARKER: &str = "pyvenv.cfg";

/// Whether the name shows a folder of installed or vendored packages. These are read even if ignored.
pub fn has_dependency_name(folder: &str) -> bool {
    matches!(file_name(folder), "node_modules" | "vendor" | "site-packages" | "__pypackages__")
        || folder.rsplit_once('/').is_some_and(|(parent, name)| {
            file_name(parent) == ".yarn" && matches!(name, "cache" | "unplugged")
        })
}

/// A file to read.
pub struct Job {
    pub path: String,
    pub named: bool,
    /// Whether `path` leads back to the file, which it does not if the name had to be escaped.
    pub on_disk: bool,
    place: Place,
}

enum Place {
    Stdin,
    Named(PathBuf),
    /// Opening by the folder's handle is quicker than by a path, and works at any depth.
    InFolder(Arc<Dir>, OsString),
}

impl Job {
    /// `None` for standard input.
    pub fn open(&self) -> Option<io::Result<std::fs::File>> {
        match &self.place {
            Place::Stdin => None,
            Place::Named(path) => Some(std::fs::File::open(path)),
            Place::InFolder(folder, name) => Some(folder.open_file(name)),
        }
    }

    pub fn size(&self) -> u64 {
        match &self.place {
            Place::Stdin => 0,
            Place::Named(path) => path.metadata().map_or(0, |found| found.len()),
            Place::InFolder(folder, name) => folder.metadata(name).map_or(0, |found| found.len()),
        }
    }
}

/// Which of a folder's entries git ignores.
#[derive(Clone)]
enum Ignored {
    /// Those listed, by their paths in the report.
    Listed(Arc<HashSet<String>>),
    All,
    /// None, even in a repository further down.
    Never,
}

struct Folder {
    path: String,
    ignored: Ignored,
}

/// The walk of one PATH.
struct Descent {
    root: Root,
    /// The folders from the root down to the latest entry.
    folders: Vec<Folder>,
    /// The open folder of the latest file, for the next file beside it.
    handle: Option<Arc<Dir>>,
    /// The latest entry, if it was a folder that is being entered, as a path from the root.
    entered: Option<PathBuf>,
}

pub struct Lister<'a> {
    waiting: std::vec::IntoIter<Root>,
    current: Option<(Cursor, Descent)>,
    rules: Rules<'a>,
    /// What was left out or could not be listed.
    pub scan: Scan,
}

struct Rules<'a> {
    options: &'a Options<'a>,
    /// A PATH inside another is read on its own turn, and so only once.
    roots: HashSet<PathBuf>,
    /// The submodules of each repository that has an empty folder.
    submodules: HashMap<PathBuf, HashSet<PathBuf>>,
}

impl<'a> Lister<'a> {
    pub fn new(roots: Vec<Root>, options: &'a Options<'a>) -> Self {
        let real = roots.iter().map(|root| root.real.clone()).collect();
        let rules = Rules { options, roots: real, submodules: HashMap::new() };
        Self { waiting: roots.into_iter(), current: None, rules, scan: Scan::default() }
    }

    fn start(&mut self, root: Root) -> Option<Job> {
        let path = root.shown.clone();
        if root.is_stdin() {
            return Some(Job { path, named: true, on_disk: false, place: Place::Stdin });
        }
        let metadata =
            root.given.metadata().inspect_err(|error| self.scan.lose(&path, true, error));
        let metadata = metadata.ok()?;
        let options = self.rules.options;
        let left_out = (!path.is_empty()).then(|| (options.leave_out)(&root.given, &path));
        if let Some(reason) = left_out.flatten() {
            self.scan.skip(path, reason);
        } else if metadata.is_file() {
            let on_disk = root.given.to_str().is_some();
            return Some(Job { path, named: true, on_disk, place: Place::Named(root.given) });
        } else if metadata.is_dir() {
            let ignored = if options.no_ignore || is_in_dependency(&root.real) {
                Ignored::Never
            } else if git::work_tree(&root.real).is_some() {
                ask_git(&root.given, &path, &mut self.scan)
            } else {
                Ignored::Listed(Arc::default())
            };
            let cursor = Cursor::builder().min_depth(1).build(&root.given);
            let folders = vec![Folder { path, ignored }];
            let entered = Some(PathBuf::new());
            self.current = Some((cursor, Descent { root, folders, handle: None, entered }));
        } else {
            let cure = "To audit a stream, pipe it to `licit audit -`.";
            self.scan.fail(path, format!("is a pipe, a socket or a device. {cure}"));
        }
        None
    }
}

impl Iterator for Lister<'_> {
    type Item = Job;

    fn next(&mut self) -> Option<Job> {
        loop {
            let Some((cursor, descent)) = &mut self.current else {
                let root = self.waiting.next()?;
                match self.start(root) {
                    None => continue,
                    job => return job,
                }
            };
            match cursor.next() {
                Some(Ok(entry)) => {
                    descent.climb_to(entry.dir_entry().depth(), &mut self.rules, &mut self.scan);
                    let is_folder = entry.dir_entry().file_type().is_dir();
                    if let Some(job) = descent.visit(&entry, &self.rules, &mut self.scan) {
                        return Some(job);
                    }
                    if is_folder && descent.entered.is_none() {
                        cursor.skip_current_dir();
                    }
                }
                Some(Err(error)) => {
                    descent.entered = None;
                    let path = super::paths::shown(error.path().unwrap_or(&descent.root.given));
                    let path = if path.is_empty() { "." } else { &path };
                    self.scan.lose(path, false, &error.into_io_error().unwrap_or_else(link_loop));
                }
                None => {
                    descent.climb_to(0, &mut self.rules, &mut self.scan);
                    self.current = None;
                }
            }
        }
    }
}

impl Descent {
    /// Leaves the folders that an entry at `depth` is not in.
    fn climb_to(&mut self, depth: usize, rules: &mut Rules, scan: &mut Scan) {
        let entered = self.entered.take();
        if self.folders.len() <= depth {
            return;
        }
        if let (Some(empty), Some(folder)) = (entered, self.folders.last()) {
            let real = self.root.real.join(empty);
            let repository = git::work_tree(&real).unwrap_or(&self.root.real);
            let known = rules.submodules.entry(repository.into());
            if known.or_insert_with(|| git::submodules(repository)).contains(&real) {
                scan.skip(&folder.path, SkipReason::EmptySubmodule);
            }
        }
        self.folders.truncate(depth);
        self.handle = None;
    }

    /// Enters a folder, returns a file to read, or records why it does neither.
    fn visit(&mut self, found: &CursorEntry, rules: &Rules, scan: &mut Scan) -> Option<Job> {
        let (entry, parent) = (found.dir_entry(), self.folders.last()?);
        let is_root = || rules.roots.contains(&self.root.real.join(entry.relative_path()));
        if rules.roots.len() > 1 && is_root() {
            return None;
        }
        let name = escaped(entry.file_name().as_encoded_bytes());
        let (path, kind) = (join(&parent.path, &name), entry.file_type());
        let is_ignored = match &parent.ignored {
            Ignored::Listed(listed) => listed.contains(&path),
            Ignored::All => true,
            Ignored::Never => false,
        };
        let reason = if VERSION_CONTROL.contains(&&*name) && (kind.is_dir() || name == ".git") {
            SkipReason::VersionControl
        } else if let Some(reason) = (rules.options.leave_out)(entry.path(), &path) {
            reason
        } else if kind.is_dir() {
            let ignored = match &parent.ignored {
                Ignored::Never => Ignored::Never,
                _ if has_dependency_name(&path) || is_environment(entry.path()) => Ignored::Never,
                // Yarn keeps its cache in a folder that may be ignored as a whole.
                _ if is_ignored && name == ".yarn" => Ignored::All,
                _ if is_ignored => {
                    scan.skip(path, SkipReason::GitIgnored);
                    return None;
                }
                _ if git::has_repository(entry.path()) => ask_git(entry.path(), &path, scan),
                inherited => inherited.clone(),
            };
            self.folders.push(Folder { path, ignored });
            (self.handle, self.entered) = (None, Some(entry.relative_path().into()));
            return None;
        } else if is_ignored {
            SkipReason::GitIgnored
        } else if kind.is_symlink() {
            SkipReason::Link
        } else if kind.is_file() {
            let place = match self.handle(found) {
                Some(folder) => Place::InFolder(folder, entry.file_name().into()),
                None => Place::Named(entry.path().into()),
            };
            return Some(Job {
                path,
                named: false,
                on_disk: entry.path().to_str().is_some(),
                place,
            });
        } else {
            SkipReason::Special
        };
        scan.skip(path, reason);
        None
    }

    fn handle(&mut self, found: &CursorEntry) -> Option<Arc<Dir>> {
        if self.handle.is_none() {
            self.handle = Some(Arc::new(found.parent()?.try_clone().ok()?));
        }
        self.handle.clone()
    }
}

fn link_loop() -> io::Error {
    io::Error::other("it leads back to a folder above it")
}

fn is_environment(folder: &Path) -> bool {
    folder.join(ENVIRONMENT_MARKER).is_file()
}

/// Whether a PATH is, or lies in, a folder of dependencies of its repository.
fn is_in_dependency(real: &Path) -> bool {
    let mut within_repository = real.ancestors().take_while(|folder| !git::has_repository(folder));
    git::work_tree(real).is_some()
        && within_repository.any(|folder| {
            has_dependency_name(&super::paths::shown(folder)) || is_environment(folder)
        })
}

/// Without git's answer nothing is left out, because a file that it tracks must never be.
fn ask_git(folder: &Path, path: &str, scan: &mut Scan) -> Ignored {
    let ignored = git::ignored(folder).unwrap_or_else(|cause| {
        let path = if path.is_empty() { "." } else { path };
        scan.notes.push(format!("{path}: files that git ignores are audited too, as {cause}"));
        HashSet::new()
    });
    Ignored::Listed(Arc::new(ignored.iter().map(|below| join(path, below)).collect()))
}
