//! Asks git, in ways that run nothing from the audited tree and fetch nothing.
//!
//! Only commands that list names or print stored objects are used. None of them reads a file of the
//! work tree, so no filter, text conversion or external diff can start, and none writes the index.

use std::collections::{BTreeSet, HashSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::Builder;
use std::time::Duration;

use super::location::escaped;

/// Set inside a hook, these would point git at another repository than the one that is asked about.
const REPOSITORY_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];

/// Git nearly always answers sooner, so the search for what could block it costs nothing.
const PATIENCE: Duration = Duration::from_secs(2);

pub const SUBMODULE_MODE: &str = "160000";

/// The root of the work tree that an absolute path lies in.
pub fn work_tree(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| has_repository(folder))
}

pub fn has_repository(folder: &Path) -> bool {
    let git = folder.join(".git");
    git.metadata().is_ok_and(|found| found.is_file() || git.join("HEAD").is_file())
}

pub fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    // Windows resolves paths to the `\\?\C:\` form, which git cannot work in.
    let on_drive = folder.to_str().and_then(|path| path.strip_prefix(r"\\?\"));
    let folder = on_drive.filter(|path| path.contains(':')).map_or(folder, Path::new);
    git.arg("-C").arg(folder).arg("--no-pager");
    git.args(["-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"]);
    git.envs([("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1"), ("LC_ALL", "C")]);
    // An older git fetches missing objects all the same, unless no protocol is allowed.
    git.env("GIT_ALLOW_PROTOCOL", "none");
    for variable in REPOSITORY_VARIABLES {
        git.env_remove(variable);
    }
    // A relative folder in PATH could lead to a `git` in the audited tree.
    let search = std::env::var_os("PATH").unwrap_or_default();
    if std::env::split_paths(&search).any(|folder| folder.is_relative()) {
        let absolute = std::env::split_paths(&search).filter(|folder| folder.is_absolute());
        let absolute = std::env::join_paths(absolute).ok().filter(|list| !list.is_empty());
        git.env("PATH", absolute.unwrap_or_else(|| "/usr/bin".into()));
    }
    git.stdin(Stdio::null());
    git
}

/// The command's output, or the reason why there is none.
pub fn run(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
    let mut git = command(folder);
    git.args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut git = git.spawn().map_err(cannot_start)?;
    let output = collect(git.stdout.take()).map_err(cannot_start)?;
    let errors = collect(git.stderr.take()).map_err(cannot_start)?;
    let output = match output.recv_timeout(PATIENCE) {
        Err(RecvTimeoutError::Timeout) => match blocking_pipe(folder) {
            Some(pipe) => {
                let _ = git.kill().and_then(|()| git.wait());
                return Err(format!("git waits for {}, which is a pipe", pipe.display()));
            }
            None => output.recv().ok(),
        },
        answer => answer.ok(),
    };
    if let (true, Some(Ok(output))) = (git.wait().is_ok_and(|status| status.success()), output) {
        return Ok(output);
    }
    let errors = errors.recv().ok().and_then(Result::ok).unwrap_or_default();
    let errors = String::from_utf8_lossy(&errors);
    Err(format!("git says \"{}\"", errors.lines().next().unwrap_or("nothing")))
}

/// Reads a stream to its end on a thread of its own.
fn collect(
    stream: Option<impl Read + Send + 'static>,
) -> io::Result<mpsc::Receiver<io::Result<Vec<u8>>>> {
    let mut stream = stream.ok_or(io::ErrorKind::BrokenPipe)?;
    let (sender, receiver) = mpsc::channel();
    Builder::new().spawn(move || {
        let mut bytes = Vec::new();
        let _ = sender.send(stream.read_to_end(&mut bytes).map(|_| bytes));
    })?;
    Ok(receiver)
}

/// Git opens its own files without a look at their type, and waits for ever if one is a pipe.
#[cfg(unix)]
fn blocking_pipe(folder: &Path) -> Option<PathBuf> {
    use walkdir::os::unix::FileTypeExt;
    let folder = folder.canonicalize().ok()?;
    let root = work_tree(&folder)?;
    let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().flatten();
    let pipes = entries.filter(|entry| entry.file_type().is_fifo());
    let mut paths = pipes.map(|entry| entry.relative_path().to_owned());
    paths.find(|path| path.iter().any(|name| name.as_encoded_bytes().starts_with(b".git")))
}

#[cfg(not(unix))]
fn blocking_pipe(_: &Path) -> Option<PathBuf> {
    None
}

pub fn cannot_start(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "git is not installed".into(),
        _ => format!("git does not start: {error}"),
    }
}

/// The records of a command that was given `-z`.
pub fn records(folder: &Path, arguments: &[&str]) -> Result<Vec<String>, String> {
    let output = run(folder, arguments)?;
    let records = output.split(|&byte| byte == 0).filter(|record| !record.is_empty());
    Ok(records.map(|record| escaped(record).into_owned()).collect())
}

/// The files and folders that git ignores and does not track, as paths from `folder`.
/// There are none if `folder` is itself ignored: whoever names it wants it read.
pub fn ignored(folder: &Path) -> Result<HashSet<String>, String> {
    let listing = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
    let listed = match records(folder, &listing) {
        Err(_) if run(folder, &["check-ignore", "--quiet", "."]).is_ok() => Vec::new(),
        listed => listed?,
    };
    let mut ignored: HashSet<&str> = listed.iter().map(|path| path.trim_end_matches('/')).collect();
    // Git also lists a folder whose contents happen to be all ignored. They are judged one by one.
    for path in listed.iter().map(|path| path.trim_end_matches('/')) {
        for (at, _) in path.match_indices('/') {
            ignored.remove(&path[..at]);
        }
    }
    Ok(ignored.into_iter().map(str::to_owned).collect())
}

/// The topmost files and folders that git tracks and leaves off the disk, as a sparse checkout does.
pub fn not_checked_out(folder: &Path) -> Result<BTreeSet<String>, String> {
    let listed = records(folder, &["ls-files", "-z", "-t"])?;
    let absent = listed.iter().filter_map(|record| {
        let path = record.strip_prefix("S ")?;
        let mut parts = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
        parts.find(|part| folder.join(part).symlink_metadata().is_err())
    });
    Ok(absent.map(str::to_owned).collect())
}

/// The paths that a `.gitmodules` file gives its submodules.
pub fn declared_submodules(settings: &str) -> impl Iterator<Item = &str> {
    let pairs = settings.lines().filter_map(|line| line.split_once('='));
    pairs.filter(|(key, _)| key.trim() == "path").map(|(_, path)| path.trim().trim_matches('"'))
}

/// Where submodules belong, by git's index and by `.gitmodules`, which an exported tree still has.
pub fn submodules(root: &Path) -> HashSet<PathBuf> {
    let declared = super::read_text(&root.join(".gitmodules")).unwrap_or_default();
    let index = has_repository(root).then(|| records(root, &["ls-files", "-z", "--stage"]));
    let index = index.and_then(Result::ok).unwrap_or_default();
    let links = index.iter().filter(|record| record.starts_with(SUBMODULE_MODE));
    let linked = links.filter_map(|record| record.split_once('\t')).map(|(_, path)| path);
    declared_submodules(&declared).chain(linked).map(|path| root.join(path)).collect()
}
