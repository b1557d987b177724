//! How PATHs are told apart, and how paths are spelt in reports.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use super::git;

/// One PATH.
pub struct Root {
    pub given: PathBuf,
    /// How paths in the report start. It is empty for the working directory.
    pub shown: String,
    /// Absolute, with the links to folders resolved.
    pub real: PathBuf,
}

impl Root {
    /// The PATHs without repeats, however they are spelt.
    pub fn distinct(paths: &[PathBuf]) -> Vec<Self> {
        let mut seen = HashSet::new();
        let roots = paths.iter().map(|path| Self::new(path));
        roots.filter(|root| seen.insert(root.real.clone())).collect()
    }

    fn new(path: &Path) -> Self {
        Self { given: path.into(), shown: shown(path), real: real(path) }
    }

    /// A root that adds nothing to the paths below it.
    pub fn unnamed(path: &Path) -> Self {
        Self { given: path.into(), shown: String::new(), real: path.into() }
    }

    pub fn is_stdin(&self) -> bool {
        self.given.as_os_str() == "-"
    }
}

/// A link to a file keeps its own name, which is what git and the report know it by.
pub fn real(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let resolved = match (absolute.parent(), absolute.file_name()) {
        (Some(folder), Some(name)) if !path.is_dir() => {
            folder.canonicalize().map(|folder| folder.join(name))
        }
        _ => absolute.canonicalize(),
    };
    resolved.unwrap_or(absolute)
}

/// With `/` between the parts, and no `./`.
pub fn shown(path: &Path) -> String {
    path.components().fold(String::new(), |start, part| match part {
        Component::CurDir => start,
        Component::RootDir => start + "/",
        _ => join(&start, &escaped(part.as_os_str().as_encoded_bytes()).replace(SEPARATOR, "/")),
    })
}

const SEPARATOR: char = std::path::MAIN_SEPARATOR;

pub fn join(folder: &str, name: &str) -> String {
    let is_joined = folder.is_empty() || name.is_empty() || folder.ends_with('/');
    [folder, if is_joined { "" } else { "/" }, name].concat()
}

/// The last part of a path in a report.
pub fn file_name(path: &str) -> &str {
    &path[memchr::memrchr(b'/', path.as_bytes()).map_or(0, |slash| slash + 1)..]
}

/// Bytes that are not UTF-8 become `\xNN`, so that two such names never look the same.
pub fn escaped(name: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(name) {
        return text.into();
    }
    let mut text = String::new();
    for chunk in name.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text.into()
}

/// Turns paths in the report into paths from the repository's root (the working directory, outside git).
#[derive(Clone, Default)]
pub struct RepositoryPaths {
    paths: Vec<PathBuf>,
    /// Each PATH as the report spells it, and from the root. Most runs never ask for it.
    starts: OnceLock<HashMap<String, String>>,
}

impl RepositoryPaths {
    pub fn new(paths: &[PathBuf]) -> Self {
        Self { paths: paths.to_vec(), starts: OnceLock::new() }
    }

    /// Equal for two paths if `of` is. Only paths under different PATHs can come to the same.
    pub fn identity<'a>(&self, path: &'a str) -> Cow<'a, str> {
        if self.paths.len() > 1 { self.of(path).into() } else { path.into() }
    }

    pub fn of(&self, path: &str) -> String {
        let starts = self.starts.get_or_init(|| {
            let paths = self.paths.iter().map(PathBuf::as_path).chain([Path::new(".")]);
            let files = paths.filter(|path| path.as_os_str() != "-");
            let here = real(Path::new("."));
            let stdin = ("-".to_owned(), "-".to_owned());
            files.map(|path| (shown(path), from_root(&real(path), &here))).chain([stdin]).collect()
        });
        let separators = path.rmatch_indices(['/', '!']).map(|(at, _)| at.max(1));
        let known = std::iter::once(path.len()).chain(separators).find_map(|at| {
            let (start, rest) = path.split_at_checked(at)?;
            Some((starts.get(start)?, rest))
        });
        match (known, starts.get("")) {
            (Some((start, rest)), _) if rest.starts_with('!') => format!("{start}{rest}"),
            (Some((start, rest)), _) => join(start, rest.trim_start_matches('/')),
            (None, Some(here)) if !path.starts_with(['/', '.']) => join(here, path),
            (None, _) => from_root(&real(Path::new(path)), &real(Path::new("."))),
        }
    }
}

/// The repository that the user stands in comes first, so that a submodule's paths start at its parent's root.
fn from_root(path: &Path, here: &Path) -> String {
    let own = git::work_tree(here).filter(|root| path.starts_with(root));
    let root = own.or_else(|| git::work_tree(path)).unwrap_or(here);
    let upward = root.ancestors().enumerate().find_map(|(steps, ancestor)| {
        Some(join(&vec![".."; steps].join("/"), &shown(path.strip_prefix(ancestor).ok()?)))
    });
    upward.unwrap_or_else(|| shown(path))
}
