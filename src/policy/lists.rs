//! The `allow`, `review` and `deny` lists, and which of their entries wins.

use std::cmp::Reverse;
use std::sync::Arc;

use globset::{GlobBuilder, GlobMatcher};

use super::spelling::{did_you_mean, did_you_mean_license};
use super::{Decision, PolicyLine};
use crate::db::expr::{Expr, ExprError, Term};
use crate::db::facts::{self, Category};
use crate::db::ids;

#[derive(Default)]
pub struct Lists {
    entries: Vec<ListItem>,
    pub has_allow_list: bool,
    pub unlisted: Option<Listing>,
}

/// A decision, and what in the policy made it.
#[derive(Clone)]
pub struct Listing {
    pub decision: Decision,
    pub because: Arc<str>,
}

struct ListItem {
    pattern: Pattern,
    listing: Listing,
    /// How many `extends` lie between the policy in force and this entry.
    depth: usize,
}

enum Pattern {
    Exact(Term),
    /// An expression with AND or OR, which stands for that expression alone.
    Compound(Expr),
    Glob(GlobMatcher),
    Category(Category),
}

/// From the strongest to the weakest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    ExactWithException,
    GlobWithException,
    ExactOrLater,
    Exact,
    Glob,
    Category,
}

impl Lists {
    pub fn add(
        &mut self,
        written: &str,
        decision: Decision,
        origin: &PolicyLine,
        depth: usize,
    ) -> Result<(), String> {
        let because: Arc<str> =
            format!("`{written}` in the {} list ({origin})", decision.name()).into();
        let entries = patterns(written, decision)?.into_iter().map(|pattern| ListItem {
            pattern,
            listing: Listing { decision, because: because.clone() },
            depth,
        });
        self.entries.extend(entries);
        Ok(())
    }

    /// `category` is the one that the term is taken to have.
    pub fn for_term(&self, term: &Term, category: Option<Category>) -> Option<&Listing> {
        self.best(|pattern| pattern.rank(term, category))
    }

    pub fn for_compound(&self, license: &Expr) -> Option<&Listing> {
        let is_it = |listed: &Expr| *listed == sorted(license);
        self.best(|pattern| {
            matches!(pattern, Pattern::Compound(listed) if is_it(listed)).then_some(Rank::Exact)
        })
    }

    fn best(&self, rank: impl Fn(&Pattern) -> Option<Rank>) -> Option<&Listing> {
        let ranked = self.entries.iter().filter_map(|entry| Some((rank(&entry.pattern)?, entry)));
        let order =
            |(rank, entry): (Rank, &ListItem)| (rank, entry.depth, Reverse(entry.listing.decision));
        let ranked = ranked.map(|found| (found.1, order(found)));
        ranked.min_by(|a, b| a.1.cmp(&b.1)).map(|(entry, _)| &entry.listing)
    }
}

impl Pattern {
    fn rank(&self, term: &Term, category: Option<Category>) -> Option<Rank> {
        match self {
            Self::Exact(listed) if listed.id != term.id || listed.or_later && !term.or_later => {
                None
            }
            Self::Exact(listed) if listed.exception.is_some() => {
                (listed.exception == term.exception).then_some(Rank::ExactWithException)
            }
            Self::Exact(listed) => {
                Some(if listed.or_later { Rank::ExactOrLater } else { Rank::Exact })
            }
            // Nobody who wrote a wildcard meant terms that nobody has read.
            Self::Glob(_) if term.id == ids::UNKNOWN => None,
            Self::Glob(glob) if glob.glob().glob().contains(' ') => {
                glob.is_match(term.to_string()).then_some(Rank::GlobWithException)
            }
            Self::Glob(glob) => glob.is_match(&*term.id).then_some(Rank::Glob),
            Self::Category(listed) => (category == Some(*listed)).then_some(Rank::Category),
            Self::Compound(_) => None,
        }
    }
}

/// The same expression with its parts in a fixed order, for comparing.
pub fn sorted(license: &Expr) -> Expr {
    let parts = |parts: &[Expr]| {
        let mut parts: Vec<_> = parts.iter().map(sorted).collect();
        parts.sort();
        parts
    };
    match license {
        Expr::Term(_) => license.clone(),
        Expr::And(all) => Expr::And(parts(all)),
        Expr::Or(any) => Expr::Or(parts(any)),
    }
}

fn patterns(written: &str, decision: Decision) -> Result<Vec<Pattern>, String> {
    if let Some(name) = written.strip_prefix("category:") {
        return Ok(vec![Pattern::Category(category(name.trim())?)]);
    }
    if written.contains(['*', '?', '[', '{']) {
        return Ok(vec![Pattern::Glob(glob(written)?)]);
    }
    // A retired GNU name such as `GPL-2.0` must not let `GPL-2.0-or-later` slip past.
    let twins = ["-only", "-or-later"].map(|suffix| ids::license(&format!("{written}{suffix}")));
    let sides = match (twins, license(written)?) {
        ([Some(only), Some(later)], _) => vec![Expr::of(only), Expr::of(later)],
        // Nor may one side of a choice that is refused as a whole.
        (_, Expr::Or(sides)) if decision != Decision::Allow => sides,
        (_, whole) => vec![whole],
    };
    let pattern = |side| match side {
        Expr::Term(term) => Pattern::Exact(term),
        compound => Pattern::Compound(sorted(&compound)),
    };
    Ok(sides.into_iter().map(pattern).collect())
}

fn category(name: &str) -> Result<Category, String> {
    let names = Category::ALL.map(Category::name);
    Category::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(name)).ok_or_else(
        || {
            let way_out =
                did_you_mean(name, names).unwrap_or_else(|| format!("; use {}", names.join(", ")));
            format!("`{name}` is not a category{way_out}")
        },
    )
}

fn glob(written: &str) -> Result<GlobMatcher, String> {
    let glob = GlobBuilder::new(written).case_insensitive(true).build();
    let not_a_glob = |error: globset::Error| format!("`{written}` is not a glob: {}", error.kind());
    let glob = glob.map_err(not_a_glob)?;
    // A single matcher panics on a pattern that is too large to compile, and a set does not.
    globset::GlobSet::builder().add(glob.clone()).build().map_err(not_a_glob)?;
    let glob = glob.compile_matcher();
    let lower = written.to_ascii_lowercase();
    let may_be_custom = lower.starts_with('*') || lower.contains("ref") || lower.contains(" with ");
    if may_be_custom || facts::categorised().any(|id| glob.is_match(id)) {
        return Ok(glob);
    }
    let families =
        facts::categorised().filter_map(|id| Some(format!("{}-*", id.split_once('-')?.0)));
    let families: Vec<_> = families.collect();
    let way_out = did_you_mean(written, families.iter().map(String::as_str));
    Err(format!("`{written}` matches no licence{}", way_out.unwrap_or_default()))
}

/// Reads an SPDX expression, or the word `proprietary`.
pub fn license(written: &str) -> Result<Expr, String> {
    if written.eq_ignore_ascii_case("proprietary") {
        return Ok(Expr::of(ids::PROPRIETARY));
    }
    Expr::parse(written).map_err(|error| {
        let category = Category::ALL.into_iter().find(|known| known.name() == written);
        let way_out = match (&error, category) {
            (_, Some(category)) => Some(format!("; did you mean `category:{}`?", category.name())),
            (ExprError::UnknownException(name), _) => {
                did_you_mean(name, ids::EXCEPTIONS.iter().copied())
            }
            (ExprError::UnknownLicense(name), _) => {
                let is_expression =
                    [" AND ", " OR ", " WITH "].iter().any(|word| written.contains(word));
                did_you_mean_license(if is_expression { name } else { written })
            }
            (ExprError::Syntax(_), _) => Some(format!(", in `{written}`")),
        };
        format!(
            "{error}{}",
            way_out.as_deref().unwrap_or("; terms of your own are called LicenseRef-NAME")
        )
    })
}
