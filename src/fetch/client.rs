//! Asks a package manager for its own default address.

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

const PATIENCE: Duration = Duration::from_secs(60);

/// It runs in a folder of its own, and is never a program from the audited `paths`.
pub fn ask(command: &[&str], files: &[(&str, &str)], paths: &[PathBuf]) -> Option<String> {
    let (name, arguments) = command.split_first()?;
    let audited: Vec<_> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let audited: Vec<_> = audited
        .iter()
        .filter_map(|path| if path.is_dir() { Some(&**path) } else { path.parent() })
        .collect();
    let is_outside = |place: &Path| {
        place.canonicalize().is_ok_and(|it| !audited.iter().any(|top| it.starts_with(top)))
    };
    let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH")?)
        .filter(|it| it.is_absolute() && is_outside(it))
        .collect();
    let endings: &[_] = if cfg!(windows) { &[".exe", ".cmd", ".bat"] } else { &[""] };
    let mut programs = folders
        .iter()
        .flat_map(|folder| endings.iter().map(move |it| folder.join(format!("{name}{it}"))));
    let program = programs.find(|program| is_outside(program))?;

    let (folder, mut output) = (tempfile::tempdir().ok()?, tempfile::tempfile().ok()?);
    files
        .iter()
        .try_for_each(|(name, text)| std::fs::write(folder.path().join(name), text))
        .ok()?;
    let mut child = Command::new(program)
        .args(arguments)
        .current_dir(folder.path())
        .env("PATH", std::env::join_paths(folders).ok()?)
        .envs(
            crate::ecosystem::ALL
                .iter()
                .flat_map(|it| it.conventions().fetching)
                .flat_map(|it| it.quiet.iter().copied()),
        )
        .stdin(Stdio::null())
        .stdout(output.try_clone().ok()?)
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let status = child.wait_timeout(PATIENCE).ok().flatten();
    if status.is_none() {
        let _ = (child.kill(), child.wait());
    }
    let mut text = String::new();
    output.rewind().and_then(|()| output.read_to_string(&mut text)).ok()?;
    status?.success().then_some(text)
}
