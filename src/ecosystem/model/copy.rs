//! An installed or vendored copy of a package in the audited tree.

use std::collections::BTreeMap;

use crate::db::expr::Expr;
use crate::digest::Hash;
use crate::ecosystem::Ecosystem;
use crate::scope::Scope;
use crate::store::{Location, LocationBuf};

pub struct PackageCopy {
    pub ecosystem: &'static dyn Ecosystem,
    /// Its folder, or that of its metadata if its files lie among other packages'.
    pub root: LocationBuf,
    pub name: Option<String>,
    pub version: Option<String>,
    /// Its place says more about its name and version than its manifest does.
    pub is_named_by_place: bool,
    /// The package archive that the copy is.
    pub archive: Option<LocationBuf>,
    /// Only a project in a folder above it can use it.
    pub serves_only_above: bool,
    /// Its scope if no lockfile lists it.
    pub scope: Scope,
    /// The positions in the tree of its files outside `root`.
    pub further_files: Vec<usize>,
    /// The same for the files that are its own unless another copy lists them.
    pub likely_files: Vec<usize>,
    /// The same for files of another copy that speak for this one too.
    pub borrowed_files: Vec<usize>,
    /// The positions among the skipped files of the programs that its database lists.
    pub programs: Vec<usize>,
    /// A database lists its files, which lie anywhere. `root` only names it, and no other copy can have them.
    pub is_scattered: bool,
    /// It is a copy of its own wherever it lies, also inside another one of its ecosystem.
    pub stands_alone: bool,
    /// The licence that its records give, where its files hold no manifest that does.
    pub license: Option<Expr>,
    pub vendoring: Option<&'static Vendoring>,
}

/// How a package manager vendors, so that a copy can be compared with what was published.
pub struct Vendoring {
    /// The file in which it lists the checksums of a copy's files, and its reader.
    pub checksums: Option<(&'static str, ReadChecksums)>,
    /// Whether it may write the file at this path anew.
    pub rewrites: fn(&str) -> bool,
    /// Whether it may add a file at this path.
    pub adds: fn(&str) -> bool,
}

type ReadChecksums = fn(&str) -> Option<ChecksumList>;

pub struct ChecksumList {
    /// Each file's SHA-256 in hex, by its path in the copy.
    pub files: BTreeMap<String, String>,
    /// The hash of the archive that the copy says it was made from.
    pub archive: Option<Hash>,
}

impl PackageCopy {
    pub fn at(ecosystem: &'static dyn Ecosystem, root: &Location) -> Self {
        Self {
            ecosystem,
            root: root.to_owned(),
            name: None,
            version: None,
            is_named_by_place: false,
            archive: None,
            serves_only_above: false,
            scope: Scope::Unknown,
            further_files: Vec::new(),
            likely_files: Vec::new(),
            borrowed_files: Vec::new(),
            programs: Vec::new(),
            is_scattered: false,
            stands_alone: false,
            license: None,
            vendoring: None,
        }
    }

    /// The archive around a manifest, if it has one of these extensions and the manifest lies so deep in it.
    pub fn packed(
        ecosystem: &'static dyn Ecosystem,
        manifest: &Location,
        extensions: &[&str],
        depth: usize,
    ) -> Option<Self> {
        let (archive, member) = manifest.archive()?;
        let fits = extensions.contains(&archive.extension()) && member.depth() == depth;
        fits.then(|| Self {
            archive: Some(archive.to_owned()),
            ..Self::at(ecosystem, &archive.members())
        })
    }

    pub fn called(self, name: &str, version: Option<&str>) -> Self {
        Self { name: Some(name.into()), version: version.map(String::from), ..self }
    }
}
