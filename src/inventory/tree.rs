//! The scanned files, looked up by path.
//!
//! Paths that come from lockfiles and manifests are only ever looked up here, so they cannot lead
//! outside what was scanned. A folder is spelt with its last `/`, and the top folder is empty.

use std::borrow::Cow;
use std::ops::Range;

use crate::walk::{self, File};

#[derive(Clone, Copy)]
pub struct Tree<'a> {
    /// Sorted by path.
    pub files: &'a [File],
}

impl<'a> Tree<'a> {
    pub fn position(self, path: &str) -> Option<usize> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()
    }

    pub fn has(self, path: &str) -> bool {
        self.position(path).is_some()
    }

    /// The positions of the files whose path starts with `prefix`.
    pub fn span(self, prefix: &str) -> Range<usize> {
        let start = self.files.partition_point(|file| file.path.as_str() < prefix);
        start..start + self.files[start..].partition_point(|file| file.path.starts_with(prefix))
    }

    pub fn under(self, prefix: &str) -> &'a [File] {
        &self.files[self.span(prefix)]
    }

    /// The text of a scanned file. It is read again if the scan did not keep it.
    pub fn text(self, path: &str) -> Option<Cow<'a, str>> {
        let file = &self.files[self.position(path)?];
        match &file.text {
            Some(text) => Some(text.into()),
            None => file.on_disk.then(|| read_plain_file(path))?.map(Cow::Owned),
        }
    }
}

/// The text of a file on disk that is neither a link nor a device.
pub fn read_plain_file(path: &str) -> Option<String> {
    std::fs::symlink_metadata(path).ok().filter(std::fs::Metadata::is_file)?;
    walk::read_text(path.as_ref()).ok()
}

/// The paths of what a folder on disk holds, sorted, whether or not it was scanned.
pub fn on_disk_in(folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(if folder.is_empty() { "." } else { folder });
    let names = entries.into_iter().flatten().flatten().map(|entry| entry.file_name());
    let mut paths: Vec<_> = names.map(|name| format!("{folder}{}", name.display())).collect();
    paths.sort();
    paths
}

/// The last part of a file's or folder's path.
pub fn name_of(path: &str) -> &str {
    walk::file_name(path.strip_suffix('/').unwrap_or(path))
}

/// The folder that holds a file or folder.
pub fn folder_of(path: &str) -> &str {
    let path = path.strip_suffix('/').unwrap_or(path);
    &path[..path.len() - walk::file_name(path).len()]
}

/// The folders that hold `path`, from the nearest to the top.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder_of(path)), |folder| {
        (!folder.is_empty()).then(|| folder_of(folder))
    })
}

/// The deepest folder that holds all of `paths`.
pub fn common_folder<'a>(mut paths: impl Iterator<Item = &'a str>) -> &'a str {
    let first = folder_of(paths.next().unwrap_or_default());
    paths.fold(first, |folder, path| {
        let mut above = std::iter::once(folder).chain(ancestors(folder));
        above.find(|folder| path.starts_with(folder)).unwrap_or_default()
    })
}

/// The path of a file that is given relative to `folder`.
pub fn join(folder: &str, relative: &str) -> String {
    let mut path = join_folder(folder, relative);
    path.pop();
    path
}

/// The path of a folder that is given relative to `folder`.
pub fn join_folder(folder: &str, relative: &str) -> String {
    let mut path = String::from(if relative.starts_with('/') { "/" } else { folder });
    for part in relative.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && !matches!(name_of(&path), "" | "..") {
            path.truncate(folder_of(&path).len());
        } else {
            path.extend([part, "/"]);
        }
    }
    path
}

/// How many folders and archives lie above a file.
pub fn depth(path: &str) -> usize {
    memchr::memchr_iter(b'/', path.as_bytes()).count()
}
