//! Reads the old side of a change from git's objects, without touching the work tree.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use sha2::Digest;

use super::content::{Origin, Reader, Source};
use super::paths::{Root, file_name, join, real, shown};
use super::tree::{ENVIRONMENT_MARKER, has_dependency_name};
use super::{File, Options, Scan, git};
use crate::detect::Detector;

const LINK_MODE: &str = "120000";
const FETCH_HISTORY: &str = "Run `git fetch --unshallow`, or check out with `fetch-depth: 0` on \
                             GitHub or `GIT_DEPTH: 0` on GitLab.";

/// The tree at the merge base of a git ref and HEAD.
pub struct Revision {
    pub commit: String,
    /// The same PATHs at that commit, with paths spelt as in the work tree's scan.
    pub scan: Scan,
    /// The files of that commit, by their place in the work tree.
    blobs: HashMap<PathBuf, Blob>,
    repositories: Vec<PathBuf>,
}

#[derive(Clone)]
struct Blob {
    id: String,
    size: u64,
    /// A position in `Revision::repositories`.
    repository: usize,
}

/// Reads the old side of a change from git. `current` spares it the files that did not change.
pub fn scan_revision(
    reference: &str,
    paths: &[PathBuf],
    options: &Options,
    current: &Scan,
) -> Result<Revision, String> {
    let mut revision = Revision {
        commit: String::new(),
        scan: Scan::default(),
        blobs: HashMap::new(),
        repositories: Vec::new(),
    };
    let mut roots = Root::distinct(paths);
    roots.sort_by_key(|root| root.real.components().count());
    for root in &roots {
        let repository =
            git::work_tree(&root.real).filter(|_| !root.is_stdin()).ok_or_else(|| {
                let path = root.given.display();
                format!(
                    "--since needs a git work tree, and {path} is not in one. Leave out --since."
                )
            })?;
        if !revision.repositories.iter().any(|known| repository.starts_with(known)) {
            revision.commit = merge_base(repository, reference)?;
            revision.list(repository, &revision.commit.clone())?;
        }
    }

    let mut detector = Detector::default();
    let mut reader = Reader::new(options, &mut detector);
    let mut wanted = vec![BTreeMap::new(); revision.repositories.len()];
    let mut old_paths = HashSet::new();
    let roots_by_place: HashMap<_, _> = roots.iter().map(|root| (&*root.real, root)).collect();
    for (place, blob) in &revision.blobs {
        let Some(root) = place.ancestors().find_map(|at| roots_by_place.get(at)) else { continue };
        let below = place.strip_prefix(&root.real).unwrap_or(place);
        let (path, named) = (join(&root.shown, &shown(below)), *place == root.real);
        let given = if named { root.given.clone() } else { root.given.join(below) };
        if (options.leave_out)(&given, &path).is_some() {
            continue;
        }
        if blob.is_at(place) {
            reader.scan.files.extend(read_from(current, &path).cloned());
        } else {
            wanted[blob.repository].insert(path.clone(), (blob, named));
        }
        old_paths.insert(path);
    }
    for (repository, blobs) in revision.repositories.iter().zip(&wanted) {
        read_blobs(repository, blobs, &mut reader).map_err(|cause| {
            format!(
                "the files of {reference} cannot be read: {cause}. In a partial clone, fetch them \
                 with `git fetch --refetch --no-filter`."
            )
        })?;
    }
    for root in roots.iter().filter(|root| root.real.is_dir()) {
        let installed = installed_files(root, current)?;
        let unread = installed.into_iter().filter(|file| !old_paths.contains(on_disk(&file.path)));
        let unread: Vec<&File> = unread.collect();
        old_paths.extend(unread.iter().map(|file| on_disk(&file.path).to_owned()));
        reader.scan.files.extend(unread.into_iter().cloned());
    }
    revision.scan = Scan::merged([reader.scan]);
    Ok(revision)
}

impl Revision {
    /// Whether a file in the repository is new or has changed since the commit.
    pub fn differs(&self, path: &Path) -> bool {
        let place = path.canonicalize().unwrap_or_else(|_| real(path));
        self.repositories.iter().any(|repository| place.starts_with(repository))
            && self.blobs.get(&place).is_none_or(|blob| !blob.is_at(&place))
    }

    fn list(&mut self, root: &Path, commit: &str) -> Result<(), String> {
        let records = git::records(root, &["ls-tree", "-r", "-z", "--long", commit])
            .map_err(|cause| format!("commit {commit} cannot be read: {cause}. {FETCH_HISTORY}"))?;
        let repository = self.repositories.len();
        self.repositories.push(root.into());
        for (facts, path) in records.iter().filter_map(|record| record.split_once('\t')) {
            let facts: Vec<&str> = facts.split_whitespace().collect();
            if path.split('/').any(|part| matches!(part, "" | "." | "..")) {
                continue;
            }
            let place = root.join(path);
            match facts[..] {
                [LINK_MODE, ..] => {}
                [git::SUBMODULE_MODE, _, id, _] if is_checked_out(&place) => {
                    // If a submodule lacks its old commit, all of its files count as new.
                    let _ = self.list(&place, id);
                }
                [_, "blob", id, size] => {
                    let size = size.parse().unwrap_or(u64::MAX);
                    self.blobs.insert(place, Blob { id: id.into(), size, repository });
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl Blob {
    /// Whether the file holds this blob. Git is not asked, as it would run the tree's filters to tell.
    fn is_at(&self, place: &Path) -> bool {
        let Ok(found) = place.symlink_metadata() else { return false };
        let same = || -> io::Result<bool> {
            if found.len() == self.size {
                return self.is(std::fs::File::open(place)?);
            }
            // A checkout may have turned line ends into CRLF.
            let text = super::read_text(place)?.replace("\r\n", "\n");
            Ok(text.len() as u64 == self.size && self.is(text.as_bytes())?)
        };
        found.is_file()
            && (self.size..=self.size.saturating_mul(2)).contains(&found.len())
            && same().unwrap_or(false)
    }

    fn is(&self, content: impl Read) -> io::Result<bool> {
        let header = format!("blob {}\0", self.size);
        let object = header.as_bytes().chain(content);
        let is_sha1 = self.id.len() == 2 * sha1::Sha1::output_size();
        let id = if is_sha1 { hash::<sha1::Sha1>(object) } else { hash::<sha2::Sha256>(object) };
        Ok(id? == self.id)
    }
}

fn is_checked_out(submodule: &Path) -> bool {
    !submodule.is_symlink() && git::has_repository(submodule)
}

fn hash<D: Digest>(content: impl Read) -> io::Result<String> {
    let (mut content, mut digest) = (BufReader::with_capacity(64 << 10, content), D::new());
    loop {
        let piece = content.fill_buf()?;
        if piece.is_empty() {
            return Ok(hex::encode(digest.finalize()));
        }
        digest.update(piece);
        let length = piece.len();
        content.consume(length);
    }
}

fn merge_base(repository: &Path, reference: &str) -> Result<String, String> {
    let ask = |arguments: &[&str]| {
        git::run(repository, arguments).map(|line| String::from_utf8_lossy(&line).trim().to_owned())
    };
    let shallow = ask(&["rev-parse", "--is-shallow-repository"])
        .map_err(|cause| format!("--since needs git, and {cause}. Mend that, or leave it out."))?;
    let is_shallow = shallow == "true";
    let wanted = format!("{reference}^{{commit}}");
    let commit = ask(&["rev-parse", "--verify", "--quiet", "--end-of-options", &wanted]);
    let commit = commit.map_err(|_| {
        let branch = reference.strip_prefix("origin/").unwrap_or(reference);
        let shallow = format!(" This clone is shallow, too. {FETCH_HISTORY}");
        format!(
            "--since: git knows no commit `{reference}`. Check the name, or run `git fetch origin \
             {branch}:refs/remotes/origin/{branch}` and pass `origin/{branch}`.{}",
            if is_shallow { &shallow } else { "" }
        )
    })?;
    ask(&["merge-base", &commit, "HEAD"]).map_err(|_| {
        if is_shallow {
            format!(
                "--since: this shallow clone lacks the merge base of `{reference}` and HEAD. \
                 {FETCH_HISTORY}"
            )
        } else {
            format!(
                "--since: `{reference}` and HEAD share no history. Name the branch that \
                 this one started from."
            )
        }
    })
}

fn read_blobs(
    repository: &Path,
    blobs: &BTreeMap<String, (&Blob, bool)>,
    reader: &mut Reader,
) -> Result<(), String> {
    if blobs.is_empty() {
        return Ok(());
    }
    let mut command = git::command(repository);
    command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::null()).spawn().map_err(git::cannot_start)?;
    let pipes = child.stdin.take().zip(child.stdout.take().map(BufReader::new));
    let outcome = pipes.map_or(Ok(()), |(mut requests, mut answers)| {
        blobs.iter().try_for_each(|(path, (blob, named))| {
            requests.write_all(format!("{}\n", blob.id).as_bytes())?;
            let mut header = String::new();
            answers.read_line(&mut header)?;
            if !header.contains(" blob ") {
                return Err(io::Error::other(format!("git does not have the old {path}")));
            }
            let mut content = answers.by_ref().take(blob.size);
            reader.read(Source::Stream(&mut content), Origin::outermost(path, false, *named))?;
            let with_line_end = content.limit() + 1;
            io::copy(&mut answers.by_ref().take(with_line_end), &mut io::sink()).map(drop)
        })
    });
    let _ = child.wait();
    outcome.map_err(|error| error.to_string())
}

/// What the scan made of one file on disk: the text itself, or an archive's members.
fn read_from<'a>(scan: &'a Scan, path: &str) -> impl Iterator<Item = &'a File> {
    let from = |start: &str| &scan.files[scan.files.partition_point(|file| *file.path < *start)..];
    let inside = format!("{path}!/");
    let itself = from(path).first().filter(|file| file.path == path);
    let members = from(&inside).iter().take_while(move |file| file.path.starts_with(&inside));
    itself.into_iter().chain(members)
}

/// The path of the file that is, or holds, the one at `path`.
fn on_disk(path: &str) -> &str {
    path.split_once("!/").map_or(path, |(archive, _)| archive)
}

/// The installed packages that git never held. They stand in for those of the old side, whose
/// lockfiles pick out the versions that they ask for.
fn installed_files<'a>(root: &Root, current: &'a Scan) -> Result<Vec<&'a File>, String> {
    let markers = current.files.iter().filter_map(|file| file.path.rsplit_once('/'));
    let environments: HashSet<&str> =
        markers.filter(|(_, name)| *name == ENVIRONMENT_MARKER).map(|(folder, _)| folder).collect();
    let listed = |selection: &[&str]| -> Result<HashSet<String>, String> {
        let paths = git::records(&root.real, &[&["ls-files", "-z"], selection].concat())?;
        Ok(paths.iter().map(|path| join(&root.shown, path.trim_end_matches('/'))).collect())
    };
    let tracked = listed(&["--cached"])?;
    let added = listed(&["--others", "--exclude-standard"])?;
    let is_installed = |path: &str| {
        let folders = || path.match_indices('/').map(|(at, _)| &path[..at]);
        let is_among = |listed: &HashSet<String>| {
            listed.contains(path) || folders().any(|folder| listed.contains(folder))
        };
        let store = folders().find(|at| has_dependency_name(at) || environments.contains(at));
        // Vendored files are meant to be committed, so new ones belong to the change.
        store.is_some_and(|store| file_name(store) != "vendor" || !is_among(&added))
            && !is_among(&tracked)
    };
    let inside = current.files.iter().filter(|file| Path::new(&file.path).starts_with(&root.shown));
    Ok(inside.filter(|file| is_installed(on_disk(&file.path))).collect())
}
