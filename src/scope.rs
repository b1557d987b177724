//! What a package is needed for.

use serde::{Deserialize, Serialize};

/// In the order in which a chain wins over another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    Runtime,
    Optional,
    /// A separate program of the operating system that the product ships with.
    System,
    Build,
    Dev,
    Unknown,
}

impl Scope {
    pub const ALL: [Self; 6] =
        [Self::Runtime, Self::Optional, Self::System, Self::Build, Self::Dev, Self::Unknown];

    /// Whether it comes no closer to shipping than `other`. An unknown scope may ship.
    pub fn is_within(self, other: Self) -> bool {
        let known = |scope| if scope == Self::Unknown { Self::Runtime } else { scope };
        known(self) >= known(other)
    }

    /// Whether the product may hold it. What a build needs may leave code in the product.
    pub fn ships(self) -> bool {
        self != Self::Dev
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Runtime => "runtime",
            Self::Optional => "optional",
            Self::System => "system",
            Self::Build => "build",
            Self::Dev => "dev",
            Self::Unknown => "unknown",
        }
    }
}

/// Whether a word in the name of a group or a file marks its packages as tools for development.
pub fn is_development(word: &str) -> bool {
    let words = "dev develop development test tests testing doc docs lint ci benchmark";
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}
