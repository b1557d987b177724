//! A git commit as a volume. It is read from git's objects, and the work tree is not touched.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::disk::Disk;
use super::root::{Root, real};
use super::{Bytes, Location, LocationBuf, Volume, git};
use crate::digest::Algorithm;

const LINK_MODE: &str = "120000";
const FETCH_HISTORY: &str = "Run `git fetch --unshallow`, or check out with `fetch-depth: 0` on \
                             GitHub or `GIT_DEPTH: 0` on GitLab.";

pub struct Revision {
    /// The PATHs, inner ones last.
    roots: Vec<Root>,
    /// The files and links of the commit, by their place in the work tree.
    blobs: BTreeMap<PathBuf, Blob>,
    /// The submodules whose files are not at hand, each with its commit.
    unread_submodules: BTreeMap<PathBuf, String>,
    repositories: Vec<Repository>,
}

struct Repository {
    root: PathBuf,
    objects: Mutex<Option<Objects>>,
}

/// A running `git cat-file`.
struct Objects {
    child: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
}

struct Blob {
    id: String,
    size: u64,
    is_link: bool,
    /// A position in `Revision::repositories`.
    repository: usize,
    is_in_work_tree: OnceLock<bool>,
}

/// What a commit has under the PATHs.
pub struct Tracked {
    pub path: LocationBuf,
    /// It is itself a PATH.
    pub named: bool,
    pub is_link: bool,
}

/// What git knows today of a PATH that is a folder.
pub struct WorkTree<'a> {
    pub top: &'a Location,
    pub tracked: HashSet<LocationBuf>,
    /// Without the files that it ignores.
    pub untracked: HashSet<LocationBuf>,
}

impl Revision {
    /// The commit that a change is compared with: the merge base of `reference` and HEAD.
    pub fn before(reference: &str, paths: &[PathBuf]) -> Result<Self, String> {
        Self::open("--since", paths, |repository| merge_base(repository, reference))
    }

    pub fn at(reference: &str, paths: &[PathBuf]) -> Result<Self, String> {
        Self::open("--revision", paths, |repository| commit("--revision", repository, reference))
    }

    fn open(
        flag: &str,
        paths: &[PathBuf],
        commit_in: impl Fn(&Path) -> Result<String, String>,
    ) -> Result<Self, String> {
        let (blobs, unread_submodules, repositories) = Default::default();
        let mut revision = Self { roots: Vec::new(), blobs, unread_submodules, repositories };
        let mut roots = Root::distinct(paths);
        roots.sort_by_key(|root| root.real.components().count());
        for root in &roots {
            let repository = git::work_tree(&root.real).filter(|_| !root.is_stdin());
            let repository = repository.ok_or_else(|| {
                let path = root.given.display();
                format!("{flag} needs a git work tree, and {path} is not in one. Leave out {flag}.")
            })?;
            if !revision.repositories.iter().any(|known| repository.starts_with(&known.root)) {
                revision.list(repository, &commit_in(repository)?)?;
            }
        }
        Ok(Self { roots, ..revision })
    }

    fn list(&mut self, root: &Path, commit: &str) -> Result<(), String> {
        let records = git::records(root, &["ls-tree", "-r", "-z", "--long", commit])
            .map_err(|cause| format!("commit {commit} cannot be read: {cause}. {FETCH_HISTORY}"))?;
        let repository = self.repositories.len();
        self.repositories.push(Repository { root: root.into(), objects: Mutex::default() });
        for (facts, path) in records.iter().filter_map(|record| record.split_once('\t')) {
            if path.split('/').any(|part| matches!(part, "" | "." | "..")) {
                continue;
            }
            let place = root.join(path);
            match facts.split_whitespace().collect::<Vec<_>>()[..] {
                [git::SUBMODULE_MODE, _, id, _] => {
                    let is_read = is_checked_out(&place) && self.list(&place, id).is_ok();
                    self.unread_submodules.extend((!is_read).then(|| (place, id.into())));
                }
                [mode, "blob", id, size] => {
                    let (id, size) = (id.into(), size.parse().unwrap_or(u64::MAX));
                    let (is_link, is_in_work_tree) = (mode == LINK_MODE, OnceLock::new());
                    self.blobs
                        .insert(place, Blob { id, size, is_link, repository, is_in_work_tree });
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn tracked(&self) -> Vec<Tracked> {
        let roots: HashMap<_, _> = self.roots.iter().map(|root| (&*root.real, root)).collect();
        let tracked = self.blobs.iter().filter_map(|(place, blob)| {
            let root = place.ancestors().find_map(|folder| roots.get(folder))?;
            let (path, named) = (root.location_of(place)?, *place == root.real);
            Some(Tracked { path, named, is_link: blob.is_link })
        });
        tracked.collect()
    }

    /// The PATHs of which the commit has nothing.
    pub fn absent_roots(&self) -> impl Iterator<Item = &Location> {
        let has = |root: &&Root| {
            self.blobs
                .range(root.real.clone()..)
                .next()
                .is_some_and(|(it, _)| it.starts_with(&root.real))
        };
        self.roots.iter().filter(move |root| !has(root)).map(|root| &*root.shown)
    }

    pub fn unread_submodules(&self) -> impl Iterator<Item = LocationBuf> {
        let locate = |place| self.roots.iter().rev().find_map(|root| root.location_of(place));
        self.unread_submodules.keys().map(PathBuf::as_path).filter_map(locate)
    }

    /// Whether the work tree has this file or link as the commit has it.
    pub fn is_unchanged(&self, file: &Location) -> bool {
        self.blob(file).is_some_and(|(place, blob)| blob.is_at(place))
    }

    pub fn has(&self, file: &Location) -> bool {
        self.blob(file).is_some()
    }

    /// Whether a place of the work tree lies in the repository.
    pub fn reaches(&self, path: &Path) -> bool {
        self.repositories.iter().any(|repository| real(path).starts_with(&repository.root))
    }

    /// Whether a file in the repository, or a link on the way to it, is new, gone or changed since the commit.
    pub fn differs(&self, path: &Path) -> bool {
        let is_changed = |place: &Path| match self.blobs.get(place) {
            Some(blob) => !blob.is_at(place),
            None => self.reaches(place) && place.symlink_metadata().is_ok_and(|it| !it.is_dir()),
        };
        // Each step keeps its own name, so that a link is seen as one.
        let steps = path.ancestors().filter_map(|step| {
            Some(super::resolve(step.parent()?.join(".").as_path()).join(step.file_name()?))
        });
        steps.chain(path.canonicalize()).any(|place| is_changed(&place))
    }

    pub fn work_trees(&self) -> Result<Vec<WorkTree<'_>>, String> {
        let folders = self.roots.iter().filter(|root| root.real.is_dir());
        let lists = folders.map(|root| {
            let listed = |selection: &[&str]| -> Result<_, String> {
                let paths = git::records(&root.real, &[&["ls-files", "-z"], selection].concat())?;
                Ok(paths.iter().map(|path| root.shown.child(path.trim_end_matches('/'))).collect())
            };
            let untracked = listed(&["--others", "--exclude-standard"])?;
            Ok(WorkTree { top: &root.shown, tracked: listed(&["--cached"])?, untracked })
        });
        lists.collect()
    }

    /// Where the work tree has a location. The links in a PATH are followed, and no others.
    fn place(&self, location: &Location) -> Option<PathBuf> {
        let below = |root: &Root| {
            let folder = root.shown.as_folder();
            let rest = location
                .below(&folder)
                .filter(|_| !location.starts_with("../") || !folder.is_empty())?;
            Some(root.real.join(rest.as_str()))
        };
        let beside = |root: &Root| {
            Some(
                root.real
                    .parent()
                    .filter(|_| !root.real.is_dir())?
                    .join(location.below(root.shown.folder())?.as_str()),
            )
        };
        let roots = || self.roots.iter().rev();
        let itself = roots().find(|root| *root.shown == *location).map(|root| root.real.clone());
        let place = itself.or_else(|| roots().find_map(below)).or_else(|| roots().find_map(beside));
        place.or_else(|| Some(real(Path::new(".")).join(location.as_str())))
    }

    fn blob(&self, file: &Location) -> Option<(&PathBuf, &Blob)> {
        self.blobs.get_key_value(&self.place(file)?)
    }

    fn blobs_below(&self, folder: &Location) -> Vec<(LocationBuf, &Blob)> {
        let Some(top) = self.place(folder) else { return Vec::new() };
        let below = self.blobs.range(top.clone()..).map_while(|(place, blob)| {
            Some((LocationBuf::of_path(place.strip_prefix(&top).ok()?), blob))
        });
        below.collect()
    }
}

/// Installed packages that git never held are read from the disk, as the walk lends them to the commit.
impl Volume for Revision {
    fn read(
        &self,
        file: &Location,
        read: &mut dyn FnMut(Bytes) -> io::Result<()>,
    ) -> io::Result<()> {
        match self.blob(file) {
            Some((place, blob)) if blob.is_link || !blob.is_at(place) => {
                self.repositories[blob.repository].read(blob, read)
            }
            _ => Disk.read(file, read),
        }
    }

    fn is_file(&self, file: &Location) -> bool {
        self.blob(file).is_some_and(|(_, blob)| !blob.is_link)
    }

    fn children(&self, folder: &Location) -> Vec<LocationBuf> {
        let below = self.blobs_below(folder);
        let names = below.iter().filter_map(|(path, _)| path.split('/').next());
        let installed = Disk.children(folder).into_iter().filter(|child| !Disk.is_file(child));
        let children = names.map(|name| folder.child(name)).chain(installed);
        children.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    fn files_below(&self, folder: &Location) -> io::Result<Vec<LocationBuf>> {
        let files = self.blobs_below(folder).into_iter().filter(|(_, blob)| !blob.is_link);
        let files: Vec<_> = files.map(|(path, _)| folder.child(&path)).collect();
        if files.is_empty() { Disk.files_below(folder) } else { Ok(files) }
    }

    fn follow(&self, folder: &Location, name: &str) -> Option<LocationBuf> {
        let mut file = folder.join(name);
        if self.blob(&file)?.1.is_link {
            let mut target = String::new();
            self.read(&file, &mut |mut bytes| bytes.read_to_string(&mut target).map(drop)).ok()?;
            file = file.folder().join(&target);
        }
        let is_inside = file
            .below(folder)
            .is_some_and(|rest| !rest.starts_with(['/']) && !rest.starts_with("../"));
        (is_inside && self.is_file(&file)).then_some(file)
    }

    fn object_id(&self, place: &Location) -> Option<String> {
        self.unread_submodules.get(&self.place(place)?).cloned()
    }
}

impl Repository {
    fn read(&self, blob: &Blob, read: &mut dyn FnMut(Bytes) -> io::Result<()>) -> io::Result<()> {
        let mut running = self.objects.lock().unwrap_or_else(PoisonError::into_inner);
        let Objects { requests, answers, .. } = match &mut *running {
            Some(objects) => objects,
            None => running.insert(Objects::start(&self.root)?),
        };
        requests.write_all(format!("{}\n", blob.id).as_bytes())?;
        let mut header = String::new();
        answers.read_line(&mut header)?;
        if !header.contains(" blob ") {
            return Err(io::Error::other("git does not have its content"));
        }
        let mut content = answers.by_ref().take(blob.size);
        let outcome = read(Bytes::Stream(&mut content));
        let with_line_end = content.limit() + 1;
        io::copy(&mut answers.by_ref().take(with_line_end), &mut io::sink()).and(outcome)
    }
}

impl Objects {
    fn start(repository: &Path) -> io::Result<Self> {
        let mut command = git::command(repository);
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take().map(BufReader::new));
        let (requests, answers) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { child, requests, answers })
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Blob {
    /// Whether the work tree holds this blob. Git is not asked, as it would run the tree's filters to tell.
    fn is_at(&self, place: &Path) -> bool {
        let compare = || -> io::Result<bool> {
            let found = place.symlink_metadata()?;
            if self.is_link {
                return self.is(place.read_link()?.as_os_str().as_encoded_bytes());
            } else if !found.is_file() || found.len() > self.size.saturating_mul(2) {
                return Ok(false);
            } else if found.len() == self.size {
                return self.is(std::fs::File::open(place)?);
            }
            // A checkout may have turned line ends into CRLF.
            self.is(super::read_text(place)?.replace("\r\n", "\n").as_bytes())
        };
        *self.is_in_work_tree.get_or_init(|| compare().unwrap_or(false))
    }

    fn is(&self, content: impl Read) -> io::Result<bool> {
        let header = format!("blob {}\0", self.size);
        let algorithm = if self.id.len() == 40 { Algorithm::Sha1 } else { Algorithm::Sha256 };
        Ok(algorithm.hash(header.as_bytes().chain(content))?.hex() == self.id)
    }
}

fn is_checked_out(submodule: &Path) -> bool {
    !submodule.is_symlink() && git::has_repository(submodule)
}

fn ask(repository: &Path, arguments: &[&str]) -> Result<String, String> {
    git::run(repository, arguments).map(|line| String::from_utf8_lossy(&line).trim().to_owned())
}

fn is_shallow(flag: &str, repository: &Path) -> Result<bool, String> {
    let answer = ask(repository, &["rev-parse", "--is-shallow-repository"]);
    let way_out = |cause| format!("{flag} needs git, and {cause}. Mend that, or leave it out.");
    Ok(answer.map_err(way_out)? == "true")
}

fn commit(flag: &str, repository: &Path, reference: &str) -> Result<String, String> {
    let wanted = format!("{reference}^{{commit}}");
    ask(repository, &["rev-parse", "--verify", "--quiet", "--end-of-options", &wanted]).or_else(|_| {
        let branch = reference.strip_prefix("origin/").unwrap_or(reference);
        let shallow = format!(" This clone is shallow, too. {FETCH_HISTORY}");
        Err(format!(
            "{flag}: git knows no commit `{reference}`. Check the name, or run `git fetch origin \
             {branch}:refs/remotes/origin/{branch}` and pass `origin/{branch}`.{}",
            if is_shallow(flag, repository)? { &shallow } else { "" }
        ))
    })
}

fn merge_base(repository: &Path, reference: &str) -> Result<String, String> {
    let commit = commit("--since", repository, reference)?;
    ask(repository, &["merge-base", &commit, "HEAD"]).or_else(|_| {
        Err(match is_shallow("--since", repository)? {
            true => format!(
                "--since: this shallow clone lacks the merge base of `{reference}` and HEAD. \
                 {FETCH_HISTORY}"
            ),
            false => format!(
                "--since: `{reference}` and HEAD share no history. Name the branch that \
                 this one started from."
            ),
        })
    })
}
