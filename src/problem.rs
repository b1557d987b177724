//! What is wrong, before the policy has judged it.

use crate::db::expr::Expr;
use crate::rule::Rule;
use crate::store::{Location, LocationBuf};

/// A violation before the policy has given it a severity.
#[derive(Clone, Debug)]
pub struct Problem {
    pub rule: Rule,
    pub path: LocationBuf,
    pub line: u32,
    pub package: Option<usize>,
    /// The licence that the problem is about, if any.
    pub license: Option<Expr>,
    pub message: String,
    /// What to do, where the rule's general remedy can be bettered.
    pub remedy: Option<String>,
    /// It only adds to any violation about the same licence of the package.
    pub may_fold: bool,
    /// Without any, it rests on its package's hashes, or else on its whole file.
    pub grounds: Vec<Ground>,
}

/// Something that a decision rests on. Whoever accepts a violation accepts it for these alone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ground {
    /// An address, a hash or a name, letter for letter.
    Exact(String),
    /// Terms, however they are wrapped and commented.
    Words(String),
    /// What a file holds, however it is laid out.
    File(LocationBuf),
    /// Each file below a folder.
    Folder(LocationBuf),
}

impl Problem {
    pub fn at(rule: Rule, path: &Location, line: u32, message: String) -> Self {
        let line = line.max(1);
        let (package, license, remedy) = (None, None, None);
        Self {
            rule,
            path: path.to_owned(),
            line,
            package,
            license,
            message,
            remedy,
            may_fold: false,
            grounds: Vec::new(),
        }
    }

    pub fn on(self, grounds: impl IntoIterator<Item = Ground>) -> Self {
        Self { grounds: grounds.into_iter().collect(), ..self }
    }

    pub fn with_remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }
}
