//! The scanned files, looked up by path.
//!
//! Paths that come from lockfiles and manifests are only ever looked up here, so they cannot lead
//! outside what was scanned.

use std::borrow::Cow;
use std::ops::Range;

use super::{File, Roots};
use crate::store::{Location, LocationBuf, SkipReason, Skipped, Store, Unread, machine};

#[derive(Clone, Copy)]
pub struct Tree<'a> {
    /// Sorted by path.
    pub files: &'a [File],
    /// Sorted by path.
    pub skipped: &'a [Skipped],
    /// What they were read from.
    pub store: &'a Store,
    pub roots: &'a Roots,
    /// The PATHs that have a manifest or a lockfile at their top.
    pub projects: &'a [LocationBuf],
}

impl<'a> Tree<'a> {
    pub fn position(self, path: &Location) -> Option<usize> {
        self.files.binary_search_by(|file| (*file.path).cmp(path)).ok()
    }

    pub fn file(self, path: &Location) -> Option<&'a File> {
        Some(&self.files[self.position(path)?])
    }

    /// The part of a path whose folders say what a file is. A PATH's own name counts too, as in `licit audit vendor`,
    /// unless that folder is a project.
    pub fn layout(self, path: &Location) -> &Location {
        let is_project = |root: &Location| self.projects.iter().any(|it| **it == *root);
        match self.roots.of(path).filter(|root| !is_project(root)) {
            Some(root) => Location::new(&path[root.folder().len()..]),
            None => self.roots.within(path),
        }
    }

    pub fn has(self, path: &Location) -> bool {
        self.position(path).is_some()
    }

    /// The file of this name beside another, or in the nearest folder above.
    pub fn nearest(self, path: &Location, name: &str) -> Option<&'a File> {
        path.ancestors().find_map(|folder| self.file(&folder.child(name)))
    }

    /// The positions of the files below a folder.
    pub fn span(self, folder: &Location) -> Range<usize> {
        let start = self.files.partition_point(|file| *file.path < *folder);
        start..start + self.files[start..].partition_point(|file| file.path.below(folder).is_some())
    }

    pub fn under(self, folder: &Location) -> &'a [File] {
        &self.files[self.span(folder)]
    }

    pub fn skipped_position(self, path: &Location) -> Option<usize> {
        self.skipped.binary_search_by(|it| (*it.path).cmp(path)).ok()
    }

    pub fn is_skipped(self, path: &Location, reason: &SkipReason) -> bool {
        self.skipped_position(path).is_some_and(|at| self.skipped[at].reason == *reason)
    }

    /// The links below a folder, each with where it leads.
    pub fn links_under(self, folder: &Location) -> impl Iterator<Item = &'a Skipped> {
        let from = &self.skipped[self.skipped.partition_point(|it| *it.path < *folder)..];
        from.iter()
            .take_while(move |it| it.path.below(folder).is_some())
            .filter(|it| it.reason == SkipReason::Link)
    }

    /// The files directly in a folder. It steps over the subfolders, however large they are.
    pub fn directly_in(self, folder: &Location) -> impl Iterator<Item = &'a File> + use<'a> {
        let (mut span, start) = (self.span(folder), folder.len());
        std::iter::from_fn(move || {
            loop {
                let file = &self.files[span.next()?];
                let Some(slash) = file.path[start..].find('/') else { return Some(file) };
                span.start = self.span(Location::new(&file.path[..=start + slash])).end;
            }
        })
    }

    /// The folders directly in a folder that hold a scanned file.
    pub fn folders_in(self, folder: &Location) -> impl Iterator<Item = &'a Location> + use<'a> {
        let (mut span, start) = (self.span(folder), folder.len());
        std::iter::from_fn(move || {
            loop {
                let path = &self.files[span.next()?].path;
                let Some(slash) = path[start..].find('/') else { continue };
                let inner = Location::new(&path[..=start + slash]);
                span.start = self.span(inner).end;
                return Some(inner);
            }
        })
    }

    /// The text of a file that an ecosystem knows by its name. The scan has kept all of those.
    pub fn text(self, path: &Location) -> Option<&'a str> {
        self.file(path)?.text.as_deref()
    }

    /// Whether a project above a folder names it in one of these settings files, under that file's key.
    pub fn is_configured(self, folder: &Location, settings: &[(&str, &str)]) -> bool {
        folder.ancestors().any(|project| {
            let value = |&(file, key): &(&str, &str)| {
                machine::value_of(self.text(&project.child(file))?, key)
            };
            settings
                .iter()
                .filter_map(value)
                .any(|it| project.subfolder(it).as_deref() == Some(folder))
        })
    }

    /// The text of any scanned file.
    pub fn read(self, path: &Location) -> Result<Cow<'a, str>, Unread> {
        match self.file(path).map(|file| &file.text) {
            Some(Some(text)) => Ok(text.into()),
            Some(None) => self.store.text(path).map(Cow::Owned),
            None => Err(Unread("it is not among the audited files".into())),
        }
    }
}
