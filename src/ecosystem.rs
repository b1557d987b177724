//! Package ecosystems and their package URLs.

use packageurl::PackageUrl;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ecosystem {
    Npm,
    Cargo,
    Go,
    PyPi,
    Composer,
    Gem,
    NuGet,
    Maven,
    /// Anything else that an SBOM lists.
    Generic,
}

impl Ecosystem {
    pub const ALL: [Self; 9] = [
        Self::Npm,
        Self::Cargo,
        Self::Go,
        Self::PyPi,
        Self::Composer,
        Self::Gem,
        Self::NuGet,
        Self::Maven,
        Self::Generic,
    ];

    /// The type in a package URL.
    pub fn name(self) -> &'static str {
        match self {
            Self::Npm => "npm",
            Self::Cargo => "cargo",
            Self::Go => "golang",
            Self::PyPi => "pypi",
            Self::Composer => "composer",
            Self::Gem => "gem",
            Self::NuGet => "nuget",
            Self::Maven => "maven",
            Self::Generic => "generic",
        }
    }

    /// One spelling for all the names that the ecosystem takes to be the same.
    pub fn canonical_name(self, name: &str) -> String {
        match self {
            Self::PyPi => {
                let words = name.split(['-', '_', '.']).filter(|word| !word.is_empty());
                words.collect::<Vec<_>>().join("-").to_lowercase()
            }
            Self::Composer | Self::NuGet => name.to_lowercase(),
            _ => name.into(),
        }
    }

    pub fn purl(self, name: &str, version: Option<&str>) -> Option<String> {
        let (namespace, name) =
            name.rsplit_once(if self == Self::Maven { ':' } else { '/' }).unwrap_or(("", name));
        let mut purl = PackageUrl::new(self.name(), name).ok()?;
        if !namespace.is_empty() {
            purl.with_namespace(namespace).ok()?;
        }
        if let Some(version) = version {
            purl.with_version(version).ok()?;
        }
        Some(purl.to_string())
    }
}
