//! What a policy needs to know about a licence.

pub mod compatibility;
pub mod summary;

use serde::Serialize;

use super::expr::Term;

include!(concat!(env!("OUT_DIR"), "/facts.rs"));

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Category {
    PublicDomain,
    Permissive,
    WeakCopyleft,
    ShareAlike,
    Other,
    StrongCopyleft,
    NetworkCopyleft,
    SourceAvailable,
    Restricted,
    Proprietary,
}

impl Category {
    pub const ALL: [Self; 10] = [
        Self::PublicDomain,
        Self::Permissive,
        Self::WeakCopyleft,
        Self::ShareAlike,
        Self::Other,
        Self::StrongCopyleft,
        Self::NetworkCopyleft,
        Self::SourceAvailable,
        Self::Restricted,
        Self::Proprietary,
    ];

    /// Whether those who get the software must be able to get its source.
    pub fn is_copyleft(self) -> bool {
        matches!(self, Self::WeakCopyleft | Self::StrongCopyleft | Self::NetworkCopyleft)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::PublicDomain => "public-domain",
            Self::Permissive => "permissive",
            Self::WeakCopyleft => "weak-copyleft",
            Self::ShareAlike => "share-alike",
            Self::Other => "other",
            Self::StrongCopyleft => "strong-copyleft",
            Self::NetworkCopyleft => "network-copyleft",
            Self::SourceAvailable => "source-available",
            Self::Restricted => "restricted",
            Self::Proprietary => "proprietary",
        }
    }
}

/// What a licence lets its user do and asks in return, in plain words.
pub struct Obligations {
    pub permissions: &'static [&'static str],
    pub conditions: &'static [&'static str],
    pub limits: &'static [&'static str],
    /// The conditions that printing a notice does not meet, such as an offer of source.
    pub beyond_attribution: &'static [&'static str],
}

/// What the exceptions that lift a strong copyleft to one category do to its conditions.
struct Lift {
    to: Category,
    replaces: &'static str,
    with: &'static str,
    effect: &'static str,
}

fn look_up<T>(table: &'static [(&str, T)], id: &str) -> Option<&'static T> {
    table.binary_search_by(|(key, _)| (*key).cmp(id)).ok().map(|at| &table[at].1)
}

/// `None` for unknown terms, and for somebody else's `LicenseRef-` unless it calls itself proprietary.
pub fn category(id: &str) -> Option<Category> {
    let is_closed = || id.to_ascii_lowercase().contains(Category::Proprietary.name());
    look_up(CATEGORIES, id).copied().or_else(|| is_closed().then_some(Category::Proprietary))
}

/// The category that an exception gives a strong copyleft, if it lifts it.
pub fn lifted_to(exception: &str) -> Option<Category> {
    look_up(LIFTING_EXCEPTIONS, exception).copied()
}

/// The category of a licence together with its exception.
pub fn category_of(term: &Term) -> Option<Category> {
    let alone = category(&term.id)?;
    let lifted = term.exception.as_deref().and_then(lifted_to);
    lifted.filter(|_| alone == Category::StrongCopyleft).or(Some(alone))
}

/// Every identifier that has a category: SPDX's, and licit's own.
pub fn categorised() -> impl Iterator<Item = &'static str> {
    CATEGORIES.iter().map(|(id, _)| *id)
}

pub fn obligations(id: &str) -> Option<&'static Obligations> {
    look_up(OBLIGATIONS, id)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::db::ids;

    #[test]
    fn every_license_has_a_category() {
        let coined = [ids::PROPRIETARY, ids::RESTRICTED, ids::PUBLIC_DOMAIN];
        let missing: Vec<_> =
            ids::LICENSES.iter().chain(&coined).filter(|id| category(id).is_none()).collect();
        assert!(missing.is_empty(), "{missing:?}");
        assert_eq!(category(ids::UNKNOWN), None);
    }

    #[test]
    fn copyleft_asks_for_more_than_a_notice() {
        let copyleft =
            [Category::WeakCopyleft, Category::StrongCopyleft, Category::NetworkCopyleft];
        for (id, summary) in OBLIGATIONS {
            if category(id).is_some_and(|category| copyleft.contains(&category)) {
                assert!(!summary.beyond_attribution.is_empty(), "{id}");
            }
        }
    }
}
