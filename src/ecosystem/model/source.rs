//! A lockfile, and the tree and the machine around it.

use std::borrow::Cow;
use std::cell::RefCell;

use super::{Lock, LockBudget, LockFormat};
use crate::ecosystem::Ecosystem;
use crate::narrowing::Narrowing;
use crate::problem::Problem;
use crate::rule::Rule;
use crate::store::{Location, LocationBuf, Machine, Unread};
use crate::walk::{File, Tree};

/// What all the lockfiles of a run are read with.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub tree: Tree<'a>,
    /// For each file in the tree, whether it is part of an installed or vendored dependency.
    pub in_dependency: &'a [bool],
    pub machine: &'a Machine,
    pub narrowing: &'a Narrowing,
}

pub struct LockSource<'a> {
    pub tree: Tree<'a>,
    in_dependency: &'a [bool],
    pub machine: &'a Machine,
    pub narrowing: &'a Narrowing,
    pub file: &'a File,
    pub text: &'a str,
    unread: RefCell<Vec<Problem>>,
}

impl<'a> LockSource<'a> {
    pub fn new(around: Surroundings<'a>, file: &'a File, text: &'a str) -> Self {
        let Surroundings { tree, in_dependency, machine, narrowing } = around;
        Self { tree, in_dependency, machine, narrowing, file, text, unread: RefCell::default() }
    }

    pub fn read(
        self,
        ecosystem: &'static dyn Ecosystem,
        format: &'static LockFormat,
        budget: LockBudget,
    ) -> Lock {
        let mut lock = Lock::new(&self.file.path, ecosystem, format, budget);
        if !budget.is_exceeded() {
            (format.read)(&self, &mut lock);
        }
        lock.problems.extend(self.unread.take());
        match lock.budget.is_exceeded() {
            true => Lock::new(&self.file.path, ecosystem, lock.format, lock.budget),
            false => lock,
        }
    }

    pub fn folder(&self) -> &'a Location {
        self.file.path.folder()
    }

    /// The path and text of a file with a fixed name next to the lockfile.
    /// A lockfile that is itself a PATH cannot be understood without these, so they are read unscanned then.
    pub fn beside(&self, name: &'static str) -> Option<(LocationBuf, Cow<'a, str>)> {
        let (path, store) = (self.folder().child(name), self.tree.store);
        let text = match self.tree.text(&path) {
            Some(text) => text.into(),
            None if !(self.file.named && store.is_file(&path)) => return None,
            None => self.or_not_covered(name, 1, store.text(&path))?.into(),
        };
        Some((path, text))
    }

    /// The same, or else the nearest such file in a folder above.
    pub fn nearest(&self, name: &'static str) -> Option<(LocationBuf, Cow<'a, str>)> {
        let mut above = self.file.path.ancestors().map(|folder| folder.child(name));
        let in_tree = || above.find_map(|path| Some((path.clone(), self.tree.text(&path)?.into())));
        self.beside(name).or_else(in_tree)
    }

    /// The value, or else `not-covered` at the line of the lockfile that needs the file.
    pub fn or_not_covered<T>(&self, file: &str, line: u32, read: Result<T, Unread>) -> Option<T> {
        let Unread(cause) = match read {
            Ok(value) => return Some(value),
            Err(unread) => unread,
        };
        let message = format!("{} needs {file}, which was not read: {cause}", self.file.path);
        self.unread.borrow_mut().push(Problem::at(
            Rule::NotCovered,
            &self.file.path,
            line,
            message,
        ));
        None
    }

    /// The project's own files of this name, in the lockfile's folder and below.
    pub fn own_files(&self, name: &'static str) -> impl Iterator<Item = &'a File> {
        self.own_files_where(move |file| file.path.name() == name)
    }

    pub fn own_files_where(
        &self,
        is_wanted: impl Fn(&File) -> bool,
    ) -> impl Iterator<Item = &'a File> {
        let own = self.tree.span(self.folder()).filter(|&at| !self.in_dependency[at]);
        own.map(|at| &self.tree.files[at]).filter(move |file| is_wanted(file))
    }
}
