//! Lists the files under the PATHs that are to be read, and records why the others are not.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::cursor::{Cursor, CursorEntry, Dir};

use super::image::Blobs;
use super::location::escaped;
use super::{
    Bytes, InstallFolders, Installs, Location, LocationBuf, Omissions, Root, SkipReason, git,
};

pub fn is_version_control(name: &str) -> bool {
    matches!(name, ".git" | ".hg" | ".svn" | ".bzr" | ".jj" | ".pijul" | "_darcs")
}

/// Which files under the PATHs are read.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub no_ignore: bool,
    /// Says why the caller wants a file or folder left out.
    pub leave_out: &'a (dyn Fn(&Location) -> Option<SkipReason> + Sync),
    pub install_folders: InstallFolders,
}

/// A file to read.
pub struct Job {
    pub path: LocationBuf,
    /// It is itself a PATH.
    pub named: bool,
    handle: Handle,
}

enum Handle {
    Stdin,
    Path(PathBuf),
    /// The folder of a container image.
    Image,
    /// Opening by the folder's handle is quicker than by a path, and works at any depth.
    InFolder(Arc<Dir>, OsString),
}

impl Job {
    pub fn image(&self) -> Option<Blobs> {
        matches!(self.handle, Handle::Image).then(|| Blobs::in_folder(&self.path))?
    }

    pub fn read(&self, read: impl FnOnce(Bytes) -> io::Result<()>) -> io::Result<()> {
        match &self.handle {
            Handle::Image => Err(io::ErrorKind::IsADirectory.into()),
            Handle::Stdin => read(Bytes::Stream(&mut io::stdin().lock())),
            Handle::Path(path) => read(Bytes::File(std::fs::File::open(path)?)),
            Handle::InFolder(folder, name) => read(Bytes::File(folder.open_file(name)?)),
        }
    }
}

/// Which of a folder's entries git ignores.
#[derive(Clone)]
enum Ignored {
    /// Those listed, by their paths in the report.
    Listed(Arc<HashSet<LocationBuf>>),
    All,
    /// None, even in a repository further down.
    Never,
}

struct Folder {
    path: LocationBuf,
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
    pub omissions: Omissions,
}

struct Rules<'a> {
    selection: Selection<'a>,
    installs: Installs,
    /// A PATH inside another is read on its own turn, and so only once.
    roots: HashSet<PathBuf>,
    /// The submodules of each repository that has an empty folder.
    submodules: HashMap<PathBuf, HashSet<PathBuf>>,
}

impl<'a> Lister<'a> {
    pub fn new(roots: Vec<Root>, selection: Selection<'a>) -> Self {
        let real = roots.iter().map(|root| root.real.clone()).collect();
        let installs = Installs::new(selection.install_folders);
        let rules = Rules { selection, installs, roots: real, submodules: HashMap::new() };
        Self { waiting: roots.into_iter(), current: None, rules, omissions: Omissions::default() }
    }

    fn start(&mut self, root: Root) -> Option<Job> {
        let path = root.shown.clone();
        if root.is_stdin() {
            return Some(Job { path, named: true, handle: Handle::Stdin });
        }
        let metadata =
            root.given.metadata().inspect_err(|error| self.omissions.lose(&path, true, error));
        let metadata = metadata.ok()?;
        let selection = self.rules.selection;
        let left_out = (!path.is_empty()).then(|| (selection.leave_out)(&path));
        if let Some(reason) = left_out.flatten() {
            self.omissions.skip(&path, reason);
        } else if metadata.is_file() {
            return Some(Job { path, named: true, handle: Handle::Path(root.given) });
        } else if !path.is_member() && Blobs::in_folder(&path).is_some() {
            return Some(Job {
                path: if path.is_empty() { ".".into() } else { path },
                named: true,
                handle: Handle::Image,
            });
        } else if metadata.is_dir() {
            let ignored = match git::work_tree(&root.real).map(LocationBuf::of_path) {
                _ if selection.no_ignore => Ignored::Never,
                None => Ignored::Listed(Arc::default()),
                Some(top) => {
                    let real = LocationBuf::of_path(&root.real).as_folder();
                    match self.rules.installs.hold(&real, &top) {
                        true => Ignored::Never,
                        false => ask_git(&root.given, &path, selection, &mut self.omissions),
                    }
                }
            };
            let cursor = Cursor::builder().min_depth(1).build(&root.given);
            let folders = vec![Folder { path, ignored }];
            let entered = Some(PathBuf::new());
            self.current = Some((cursor, Descent { root, folders, handle: None, entered }));
        } else {
            let cure = "To audit a stream, pipe it to `licit audit -`.";
            self.omissions.fail(&path, format!("is a pipe, a socket or a device. {cure}"));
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
                    descent.climb_to(
                        entry.dir_entry().depth(),
                        &mut self.rules,
                        &mut self.omissions,
                    );
                    let is_folder = entry.dir_entry().file_type().is_dir();
                    if let Some(job) = descent.visit(&entry, &mut self.rules, &mut self.omissions) {
                        return Some(job);
                    }
                    if is_folder && descent.entered.is_none() {
                        cursor.skip_current_dir();
                    }
                }
                Some(Err(error)) => {
                    descent.entered = None;
                    let path = LocationBuf::of_path(error.path().unwrap_or(&descent.root.given));
                    let path = if path.is_empty() { Location::new(".") } else { &path };
                    self.omissions.lose(
                        path,
                        false,
                        &error.into_io_error().unwrap_or_else(link_loop),
                    );
                }
                None => {
                    descent.climb_to(0, &mut self.rules, &mut self.omissions);
                    self.current = None;
                }
            }
        }
    }
}

impl Descent {
    /// Leaves the folders that an entry at `depth` is not in.
    fn climb_to(&mut self, depth: usize, rules: &mut Rules, omissions: &mut Omissions) {
        let entered = self.entered.take();
        if self.folders.len() <= depth {
            return;
        }
        if let (Some(empty), Some(folder)) = (entered, self.folders.last()) {
            let real = self.root.real.join(empty);
            let repository = git::work_tree(&real).unwrap_or(&self.root.real);
            let known = rules.submodules.entry(repository.into());
            if known.or_insert_with(|| git::submodules(repository)).contains(&real) {
                omissions.skip(&folder.path, SkipReason::EmptySubmodule);
            }
        }
        self.folders.truncate(depth);
        self.handle = None;
    }

    /// Enters a folder, returns a file to read, or records why it does neither.
    fn visit(
        &mut self,
        found: &CursorEntry,
        rules: &mut Rules,
        omissions: &mut Omissions,
    ) -> Option<Job> {
        let (entry, parent) = (found.dir_entry(), self.folders.last()?);
        let is_root = || rules.roots.contains(&self.root.real.join(entry.relative_path()));
        if rules.roots.len() > 1 && is_root() {
            return None;
        }
        let name = escaped(entry.file_name().as_encoded_bytes());
        let (path, kind) = (parent.path.child(&name), entry.file_type());
        let is_ignored = match &parent.ignored {
            Ignored::Listed(listed) => listed.contains(&path),
            Ignored::All => true,
            Ignored::Never => false,
        };
        let top = &self.root.shown;
        let reason = if is_version_control(&name) && (kind.is_dir() || name == ".git") {
            SkipReason::VersionControl
        } else if let Some(reason) = (rules.selection.leave_out)(&path) {
            reason
        } else if kind.is_dir() {
            let ignored = match &parent.ignored {
                Ignored::Never => Ignored::Never,
                _ if is_ignored && rules.installs.hold(&path.as_folder(), top) => Ignored::Never,
                _ if is_ignored && rules.installs.lie_in(&path.as_folder(), top) => Ignored::All,
                _ if is_ignored => {
                    omissions.skip(&path, SkipReason::GitIgnored);
                    return None;
                }
                _ if git::has_repository(entry.path()) => {
                    ask_git(entry.path(), &path, rules.selection, omissions)
                }
                inherited => inherited.clone(),
            };
            self.folders.push(Folder { path, ignored });
            (self.handle, self.entered) = (None, Some(entry.relative_path().into()));
            return None;
        } else if is_ignored && !rules.installs.hold(&path, top) {
            SkipReason::GitIgnored
        } else if kind.is_symlink() {
            let target = std::fs::read_link(entry.path()).ok();
            omissions.skip_link(&path, target.as_deref().and_then(Path::to_str));
            return None;
        } else if kind.is_file() {
            let handle = match self.handle(found) {
                Some(folder) => Handle::InFolder(folder, entry.file_name().into()),
                None => Handle::Path(entry.path().into()),
            };
            return Some(Job { path, named: false, handle });
        } else {
            SkipReason::Special
        };
        omissions.skip(&path, reason);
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

/// Without git's answer nothing is left out, because a file that it tracks must never be.
fn ask_git(
    folder: &Path,
    path: &Location,
    selection: Selection,
    omissions: &mut Omissions,
) -> Ignored {
    let answers = git::ignored(folder).and_then(|it| Ok((it, git::not_checked_out(folder)?)));
    let (ignored, absent) = answers.unwrap_or_else(|cause| {
        let path = if path.is_empty() { "." } else { path };
        omissions.notes.push(format!("{path}: files that git ignores are audited too, as {cause}"));
        Default::default()
    });
    for absent in absent.iter().map(|below| path.child(below)) {
        omissions
            .skip(&absent, (selection.leave_out)(&absent).unwrap_or(SkipReason::NotCheckedOut));
    }
    Ignored::Listed(Arc::new(ignored.iter().map(|below| path.child(below)).collect()))
}
