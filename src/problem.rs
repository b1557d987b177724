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
        }
    }

    pub fn with_remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }
}
