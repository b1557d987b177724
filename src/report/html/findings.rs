//! The findings, for their own table and as the evidence of packages and violations.

use serde::Serialize;

use super::copies::{Copies, Side};
use super::excerpts::Excerpts;
use super::pool::Pool;
use super::terms::{self, FoundTerm};
use crate::db::expr::Expr;
use crate::inventory::Located;
use crate::policy::{Audit, Decision, Ruling};
use crate::report::text::{caveats, span};

#[derive(Serialize)]
pub struct FindingRow<'a> {
    /// The position of the rest in `Statements::statements`.
    shared: usize,
    place: String,
    excerpt: usize,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    holders: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    component: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    entry: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sides: Option<Box<[Side; 2]>>,
}

/// What many findings have in common.
#[derive(Serialize, PartialEq, Eq, Hash)]
struct Statement<'a> {
    license: &'a Expr,
    kind: &'static str,
    /// The score in thousandths.
    similarity: Option<u16>,
    caveats: Vec<String>,
    standing: Option<String>,
    /// A package's evidence is decided with the package, and has none.
    #[serde(flatten)]
    judged: Option<Judged<'a>>,
}

#[derive(Serialize, PartialEq, Eq, Hash)]
struct Judged<'a> {
    decision: Decision,
    because: &'a str,
    chosen: Option<&'a Expr>,
    terms: Vec<FoundTerm<'a>>,
    ships: bool,
}

#[derive(Serialize)]
pub struct Statements<'a> {
    statements: Pool<Statement<'a>>,
    excerpts: Excerpts<'a>,
    #[serde(skip)]
    copies: Copies<'a>,
}

impl<'a> Statements<'a> {
    pub fn new(audit: &'a Audit) -> Self {
        let (excerpts, copies) = (Excerpts::new(&audit.comparisons), Copies::new(&audit.store));
        Self { statements: Pool::default(), excerpts, copies }
    }

    pub fn row(&mut self, located: &'a Located, ruling: Option<&'a Ruling>) -> FindingRow<'a> {
        let finding = &located.finding;
        let statement = Statement {
            license: &finding.license,
            kind: finding.kind.name(),
            similarity: finding.score.map(|score| (score * 1000.0 + 0.001) as u16),
            caveats: caveats(finding),
            standing: located.standing.remark(),
            judged: ruling.map(|ruling| Judged {
                decision: ruling.decision,
                because: &ruling.because,
                chosen: ruling.chosen.as_ref(),
                terms: terms::of_finding(located, ruling),
                ships: ruling.ships,
            }),
        };
        FindingRow {
            shared: self.statements.add(statement),
            place: span(&located.path, finding),
            excerpt: self.excerpts.add(finding),
            holders: &finding.holders,
            component: finding.component.as_deref(),
            entry: located.package,
            sides: self.copies.sides(located).map(Box::new),
        }
    }
}
