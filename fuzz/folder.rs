//! Turns a fuzzer's input into files.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// Without a home and the package managers' variables, no cache of the machine is read.
pub fn forget_caches() {
    for (name, _) in std::env::vars_os().filter(|(name, _)| name != "TMPDIR") {
        // SAFETY: a target calls this before any other thread has started.
        unsafe { std::env::remove_var(name) }
    }
}

/// Writes the files into an empty folder. Each starts at a `-- path --` line, as in `tests/fixtures`.
pub fn unpack(input: &[u8]) -> PathBuf {
    let folder = std::env::temp_dir().join(format!("licit-fuzz-{}", std::process::id()));
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder).expect("the temporary folder is writable");
    let mut files: Vec<(&Path, Vec<u8>)> = Vec::new();
    for line in input.split_inclusive(|&byte| byte == b'\n') {
        match (heading(line), files.last_mut()) {
            (Some(path), _) => files.push((path, Vec::new())),
            (None, Some((_, content))) => content.extend(line),
            (None, None) => {}
        }
    }
    for (path, content) in files {
        // A name that the file system refuses makes one file fewer.
        let _ = path.parent().map(|parent| fs::create_dir_all(folder.join(parent)));
        let _ = fs::write(folder.join(path), content);
    }
    folder
}

/// No path may lead out of the folder, or make it a repository for git to read.
fn heading(line: &[u8]) -> Option<&Path> {
    let path = Path::new(str::from_utf8(line.strip_prefix(b"-- ")?.strip_suffix(b" --\n")?).ok()?);
    let is_plain = |part| matches!(part, Component::Normal(name) if name != ".git");
    path.components().all(is_plain).then_some(path)
}
