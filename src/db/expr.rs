//! SPDX licence expressions, always with current identifiers in their canonical case.

use std::borrow::Cow;
use std::fmt;

use serde::{Serialize, Serializer};
use spdx::expression::{ExprNode, Operator};

use super::ids;

/// Far above any real expression, and low enough that recursion over one is safe.
const MAX_WORDS: usize = 512;

/// One licence, with the exception that goes with it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    pub id: Cow<'static, str>,
    /// A trailing `+`. GNU licences say this in their identifier instead.
    pub or_later: bool,
    pub exception: Option<Cow<'static, str>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Expr {
    Term(Term),
    And(Vec<Expr>),
    Or(Vec<Expr>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExprError {
    UnknownLicense(String),
    UnknownException(String),
    Syntax(String),
}

impl Expr {
    /// `id` must be a current identifier or a `LicenseRef-`.
    pub fn of(id: impl Into<Cow<'static, str>>) -> Self {
        Self::Term(Term { id: id.into(), or_later: false, exception: None })
    }

    /// Reads an expression in any case, with retired identifiers and with `/` for OR. It never guesses a name.
    pub fn parse(text: &str) -> Result<Self, ExprError> {
        let parsed = spdx::Expression::parse(&canonical(text)?);
        let parsed = parsed.map_err(|error| ExprError::Syntax(error.reason.to_string()))?;
        let mut stack = Vec::new();
        for node in parsed.iter() {
            let value = match node {
                ExprNode::Req(requirement) => Some(Self::Term(Term::from_spdx(&requirement.req))),
                ExprNode::Op(operator) => {
                    let operands = stack.split_off(stack.len().saturating_sub(2));
                    if *operator == Operator::And {
                        Self::all(operands)
                    } else {
                        Self::any(operands)
                    }
                }
            };
            stack.extend(value);
        }
        stack.pop().ok_or_else(|| ExprError::Syntax("it is empty".into()))
    }

    /// Every part applies. Repeats are dropped; `None` if there are no parts.
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Option<Self> {
        let flat = parts
            .into_iter()
            .flat_map(|part| if let Self::And(inner) = part { inner } else { vec![part] });
        Self::join(flat, Self::And)
    }

    /// A choice among the parts. Repeats are dropped; `None` if there are no parts.
    pub fn any(parts: impl IntoIterator<Item = Self>) -> Option<Self> {
        let flat = parts
            .into_iter()
            .flat_map(|part| if let Self::Or(inner) = part { inner } else { vec![part] });
        Self::join(flat, Self::Or)
    }

    fn join(parts: impl Iterator<Item = Self>, operator: fn(Vec<Self>) -> Self) -> Option<Self> {
        let mut distinct: Vec<_> = parts.collect();
        if distinct.len() > 1 {
            let mut seen = foldhash::HashSet::default();
            let mut is_first =
                distinct.iter().map(|part| seen.insert(part)).collect::<Vec<_>>().into_iter();
            distinct.retain(|_| is_first.next() == Some(true));
        }
        if distinct.len() > 1 { Some(operator(distinct)) } else { distinct.pop() }
    }

    /// The licences named, from left to right.
    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Self::Term(term) => vec![term],
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::terms).collect(),
        }
    }

    /// It takes no longer for an expression of many parts.
    pub fn has_more_terms_than(&self, count: usize) -> bool {
        matches!(self, Self::And(parts) | Self::Or(parts) if parts.len() > count)
            || self.terms().len() > count
    }

    fn terms_mut(&mut self) -> Vec<&mut Term> {
        match self {
            Self::Term(term) => vec![term],
            Self::And(parts) | Self::Or(parts) => {
                parts.iter_mut().flat_map(Self::terms_mut).collect()
            }
        }
    }

    /// Puts `term` wherever the licence `id` stands.
    pub fn replace(&mut self, id: &str, term: &Term) {
        self.terms_mut().into_iter().filter(|old| old.id == id).for_each(|old| *old = term.clone());
        if let Self::And(parts) | Self::Or(parts) = self {
            let parts = std::mem::take(parts);
            let joined =
                if matches!(self, Self::And(_)) { Self::all(parts) } else { Self::any(parts) };
            *self = joined.unwrap_or_else(|| Self::Term(term.clone()));
        }
    }

    /// The expression with something else in each licence's place.
    pub fn map_terms(&self, replace: &dyn Fn(&Term) -> Self) -> Self {
        let mapped = match self {
            Self::Term(term) => Some(replace(term)),
            Self::And(parts) => Self::all(parts.iter().map(|part| part.map_terms(replace))),
            Self::Or(sides) => Self::any(sides.iter().map(|side| side.map_terms(replace))),
        };
        mapped.unwrap_or_else(|| self.clone())
    }

    /// Whether it names a GNU licence that has no exception yet. Nearly all exceptions are written for those.
    pub fn takes_exception(&self) -> bool {
        self.terms().iter().any(|term| term.exception.is_none() && term.is_gnu())
    }

    /// Gives the exception to the licence that it is most likely for. A term takes only one, so a second repeats it.
    pub fn attach(&mut self, exception: &'static str) {
        let Some(host) = self.terms_mut().into_iter().min_by_key(|term| !term.is_gnu()) else {
            return;
        };
        if host.exception.is_none() {
            host.exception = Some(exception.into());
        } else {
            let second = Self::Term(Term { exception: Some(exception.into()), ..host.clone() });
            *self = Self::all([self.clone(), second.clone()]).unwrap_or(second);
        }
    }

    pub fn names(&self, id: &str) -> bool {
        match self {
            Self::Term(term) => term.id == id,
            Self::And(parts) | Self::Or(parts) => parts.iter().any(|part| part.names(id)),
        }
    }
}

impl Term {
    fn from_spdx(requirement: &spdx::LicenseReq) -> Self {
        let (id, or_later) = match &requirement.license {
            spdx::LicenseItem::Spdx { id, or_later } => {
                (Cow::Borrowed(id.name), *or_later && !id.is_gnu())
            }
            other => (Cow::Owned(other.to_string()), false),
        };
        let exception = requirement.addition.as_ref().map(|addition| match addition.id() {
            Some(listed) => Cow::Borrowed(listed.name),
            None => Cow::Owned(addition.to_string()),
        });
        Self { id, or_later, exception }
    }

    fn is_gnu(&self) -> bool {
        self.text_id().len() < self.id.len()
    }

    /// The identifier without `-only` or `-or-later`: the licence text, which says neither.
    pub fn text_id(&self) -> &str {
        self.id.trim_end_matches("-only").trim_end_matches("-or-later")
    }
}

/// Respells `text` so that the strict SPDX parser takes it.
fn canonical(text: &str) -> Result<String, ExprError> {
    let spaced = text.replace('(', " ( ").replace(')', " ) ").replace('/', " OR ");
    let mut words: Vec<Cow<str>> = Vec::new();
    for word in spaced.split_whitespace() {
        if words.len() == MAX_WORDS {
            return Err(ExprError::Syntax(format!("it has more than {MAX_WORDS} words")));
        }
        let operator = ["AND", "OR", "WITH", "(", ")"]
            .into_iter()
            .find(|known| known.eq_ignore_ascii_case(word));
        words.push(match operator {
            Some(operator) => operator.into(),
            None if words.last().is_some_and(|last| last == "WITH") => canonical_exception(word)?,
            None => canonical_license(word)?,
        });
    }
    Ok(words.join(" "))
}

fn strip_prefix_ignoring_case<'a>(word: &'a str, prefix: &str) -> Option<&'a str> {
    word.split_at_checked(prefix.len())
        .filter(|(head, _)| head.eq_ignore_ascii_case(prefix))
        .map(|(_, rest)| rest)
}

fn canonical_exception(word: &str) -> Result<Cow<'_, str>, ExprError> {
    let custom = || {
        ["AdditionRef-", "LicenseRef-"]
            .into_iter()
            .find_map(|kind| strip_prefix_ignoring_case(word, kind))
    };
    let listed = ids::exception(word).map(Cow::Borrowed);
    listed
        .or_else(|| custom().map(|name| format!("AdditionRef-{name}").into()))
        .ok_or_else(|| ExprError::UnknownException(word.into()))
}

fn canonical_license(word: &str) -> Result<Cow<'_, str>, ExprError> {
    if let Some(name) = strip_prefix_ignoring_case(word, "LicenseRef-") {
        return Ok(format!("LicenseRef-{name}").into());
    }
    if word.starts_with("DocumentRef-") {
        return Ok(word.into());
    }
    let name = word.trim_end_matches('+');
    let current = ids::license(name).or_else(|| ids::replacement(name));
    let current = current.ok_or_else(|| ExprError::UnknownLicense(word.into()))?;
    Ok(if name.len() == word.len() || current.contains("-or-later") || current.contains(" AND ") {
        current.into()
    } else if current.contains("-only") {
        current.replace("-only", "-or-later").into()
    } else {
        format!("{current}+").into()
    })
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.id)?;
        if self.or_later {
            out.write_str("+")?;
        }
        self.exception.as_ref().map_or(Ok(()), |exception| write!(out, " WITH {exception}"))
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (parts, operator) = match self {
            Self::Term(term) => return term.fmt(out),
            Self::And(parts) => (parts, " AND "),
            Self::Or(parts) => (parts, " OR "),
        };
        for (position, part) in parts.iter().enumerate() {
            out.write_str(if position == 0 { "" } else { operator })?;
            if matches!(part, Self::Term(_)) {
                write!(out, "{part}")?
            } else {
                write!(out, "({part})")?
            }
        }
        Ok(())
    }
}

impl fmt::Display for ExprError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnknownLicense(name) => write!(out, "`{name}` is not an SPDX licence identifier"),
            Self::UnknownException(name) => {
                write!(out, "`{name}` is not an SPDX exception identifier")
            }
            Self::Syntax(cause) => write!(out, "not an SPDX expression: {cause}"),
        }
    }
}

impl Serialize for Expr {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
