//! What a policy needs to know about a licence.

use serde::Serialize;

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

/// `None` for unknown terms and for a `LicenseRef-` that licit did not coin.
pub fn category(_id: &str) -> Option<Category> {
    None
}

pub fn obligations(_id: &str) -> Option<&'static Obligations> {
    None
}
