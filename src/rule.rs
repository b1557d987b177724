//! The rules that an audit can raise.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    LicenseDenied,
    LicenseReview,
    LicenseUnknown,
    LicenseModified,
    LicenseIncompatible,
    LicenseAmbiguous,
    LicenseMismatch,
    LicenseMissing,
    LicenseUnavailable,
    IntegrityMissing,
    IntegrityMalformed,
    IntegrityWeak,
    IntegrityMismatch,
    IntegrityConflict,
    IntegrityChanged,
    SourceInsecure,
    SourceUntrusted,
    SourceMismatch,
    SourceUnpinned,
    VendorModified,
    LockfileInvalid,
    LockfileStale,
    NotCovered,
    WaiverExpired,
    WaiverUnused,
}

impl Rule {
    pub fn name(self) -> &'static str {
        match self {
            Self::LicenseDenied => "license-denied",
            Self::LicenseReview => "license-review",
            Self::LicenseUnknown => "license-unknown",
            Self::LicenseModified => "license-modified",
            Self::LicenseIncompatible => "license-incompatible",
            Self::LicenseAmbiguous => "license-ambiguous",
            Self::LicenseMismatch => "license-mismatch",
            Self::LicenseMissing => "license-missing",
            Self::LicenseUnavailable => "license-unavailable",
            Self::IntegrityMissing => "integrity-missing",
            Self::IntegrityMalformed => "integrity-malformed",
            Self::IntegrityWeak => "integrity-weak",
            Self::IntegrityMismatch => "integrity-mismatch",
            Self::IntegrityConflict => "integrity-conflict",
            Self::IntegrityChanged => "integrity-changed",
            Self::SourceInsecure => "source-insecure",
            Self::SourceUntrusted => "source-untrusted",
            Self::SourceMismatch => "source-mismatch",
            Self::SourceUnpinned => "source-unpinned",
            Self::VendorModified => "vendor-modified",
            Self::LockfileInvalid => "lockfile-invalid",
            Self::LockfileStale => "lockfile-stale",
            Self::NotCovered => "not-covered",
            Self::WaiverExpired => "waiver-expired",
            Self::WaiverUnused => "waiver-unused",
        }
    }

    /// What the rule means, in one sentence.
    pub fn meaning(self) -> &'static str {
        self.name()
    }

    /// How to resolve a violation of the rule, in general.
    pub fn remedy(self) -> &'static str {
        self.name()
    }
}
