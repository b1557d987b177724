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
    LicenseReworded,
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
    WaiverUnexplained,
    PackageBanned,
    CodeCopied,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

struct Description {
    name: &'static str,
    severity: Severity,
    meaning: &'static str,
    remedy: &'static str,
}

impl Rule {
    pub const ALL: [Self; 29] = [
        Self::LicenseDenied,
        Self::LicenseReview,
        Self::LicenseUnknown,
        Self::LicenseModified,
        Self::LicenseReworded,
        Self::LicenseIncompatible,
        Self::LicenseAmbiguous,
        Self::LicenseMismatch,
        Self::LicenseMissing,
        Self::LicenseUnavailable,
        Self::IntegrityMissing,
        Self::IntegrityMalformed,
        Self::IntegrityWeak,
        Self::IntegrityMismatch,
        Self::IntegrityConflict,
        Self::IntegrityChanged,
        Self::SourceInsecure,
        Self::SourceUntrusted,
        Self::SourceMismatch,
        Self::SourceUnpinned,
        Self::VendorModified,
        Self::LockfileInvalid,
        Self::LockfileStale,
        Self::NotCovered,
        Self::WaiverExpired,
        Self::WaiverUnused,
        Self::WaiverUnexplained,
        Self::PackageBanned,
        Self::CodeCopied,
    ];

    /// These are settled by changing the waiver, and not by another one.
    pub fn is_about_waivers(self) -> bool {
        matches!(self, Self::WaiverExpired | Self::WaiverUnused | Self::WaiverUnexplained)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| rule.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.description().name
    }

    /// The severity where the policy sets none.
    pub fn severity(self) -> Severity {
        self.description().severity
    }

    /// What the rule means, in one sentence.
    pub fn meaning(self) -> &'static str {
        self.description().meaning
    }

    /// How to resolve a violation of the rule, in general.
    pub fn remedy(self) -> &'static str {
        self.description().remedy
    }

    fn description(self) -> Description {
        match self {
            Self::LicenseDenied => Description {
                name: "license-denied",
                severity: Severity::Error,
                meaning: "The policy denies this licence.",
                remedy: "Remove or replace the code, or add a waiver that says why it is acceptable.",
            },
            Self::LicenseReview => Description {
                name: "license-review",
                severity: Severity::Warning,
                meaning: "The policy wants a person to decide on this licence.",
                remedy: "Read its terms with `licit explain`, then allow it in the policy or add a waiver.",
            },
            Self::LicenseUnknown => Description {
                name: "license-unknown",
                severity: Severity::Warning,
                meaning: "Wording grants or limits rights, and no known licence fits it.",
                remedy: "Read the wording, then state its licence in a clarification or add a waiver.",
            },
            Self::LicenseModified => Description {
                name: "license-modified",
                severity: Severity::Error,
                meaning: "A known licence has words added, changed or removed that take a right away or add a duty.",
                remedy: "Read the change with `licit explain FILE:LINE`. If you accept it, add a waiver.",
            },
            Self::LicenseReworded => Description {
                name: "license-reworded",
                severity: Severity::Warning,
                meaning: "A known licence has other changes, which restrict nothing that licit can see.",
                remedy: "Read the change with `licit explain FILE:LINE`. If it is harmless, add a waiver.",
            },
            Self::LicenseIncompatible => Description {
                name: "license-incompatible",
                severity: Severity::Error,
                meaning: "This licence cannot be combined with the project's own.",
                remedy: "Replace the code, or add a waiver if it ships as a separate work.",
            },
            Self::LicenseAmbiguous => Description {
                name: "license-ambiguous",
                severity: Severity::Warning,
                meaning: "The same words fit a common licence that the policy likes less.",
                remedy: "Find out which licence is meant, and state it in a clarification.",
            },
            Self::LicenseMismatch => Description {
                name: "license-mismatch",
                severity: Severity::Warning,
                meaning: "A package's files carry a licence that its manifest does not declare.",
                remedy: "Check which one applies, then add a clarification or a waiver.",
            },
            Self::LicenseMissing => Description {
                name: "license-missing",
                severity: Severity::Warning,
                meaning: "A package is at hand and states no licence, so no right to use it is given.",
                remedy: "Ask its authors for one, and state the answer in a clarification.",
            },
            Self::LicenseUnavailable => Description {
                name: "license-unavailable",
                severity: Severity::Warning,
                meaning: "A package is neither installed nor cached, so its licence was not checked.",
                remedy: "Install or fetch the dependencies, then audit again.",
            },
            Self::IntegrityMissing => Description {
                name: "integrity-missing",
                severity: Severity::Error,
                meaning: "A registry entry has no hash, though its lockfile records hashes.",
                remedy: "Lock the package again with its package manager.",
            },
            Self::IntegrityMalformed => Description {
                name: "integrity-malformed",
                severity: Severity::Error,
                meaning: "A hash has the wrong length, alphabet or algorithm.",
                remedy: "Restore the line from version control, or lock the package again.",
            },
            Self::IntegrityWeak => Description {
                name: "integrity-weak",
                severity: Severity::Warning,
                meaning: "The strongest hash of an entry is weaker than `integrity.minimum`.",
                remedy: "Lock the package again with a current package manager.",
            },
            Self::IntegrityMismatch => Description {
                name: "integrity-mismatch",
                severity: Severity::Error,
                meaning: "The cached archive, or the installer's record, has another hash than the lockfile.",
                remedy: "Restore the hash if the lockfile was edited, else fetch the package afresh. Do not use it while they differ.",
            },
            Self::IntegrityConflict => Description {
                name: "integrity-conflict",
                severity: Severity::Error,
                meaning: "One release has two hashes, or two packages share one.",
                remedy: "Find the change that brought the second hash, and lock the package again.",
            },
            Self::IntegrityChanged => Description {
                name: "integrity-changed",
                severity: Severity::Error,
                meaning: "A change keeps a package's version and replaces its hash.",
                remedy: "Restore the old hash, unless the publisher confirms the new one.",
            },
            Self::SourceInsecure => Description {
                name: "source-insecure",
                severity: Severity::Error,
                meaning: "A package is fetched over plain `http:` or `git:`.",
                remedy: "Use an `https:` or `ssh:` address, and lock the package again.",
            },
            Self::SourceUntrusted => Description {
                name: "source-untrusted",
                severity: Severity::Error,
                meaning: "A package is fetched from an address that the project does not trust.",
                remedy: "Lock it from your own registry, or add the host to `integrity.registries`.",
            },
            Self::SourceMismatch => Description {
                name: "source-mismatch",
                severity: Severity::Error,
                meaning: "An entry's address or archive is of another package or version than the entry.",
                remedy: "Find the change that edited the entry, and lock the package again.",
            },
            Self::SourceUnpinned => Description {
                name: "source-unpinned",
                severity: Severity::Warning,
                meaning: "A git or URL dependency has neither a commit nor a hash.",
                remedy: "Pin it to a full commit or a hash.",
            },
            Self::CodeCopied => Description {
                name: "code-copied",
                severity: Severity::Warning,
                meaning: "The project's code matches indexed code whose licence is not allowed, or whose notice it lacks.",
                remedy: "Compare the two with `licit explain`. Then write the code anew, add its notice, or add a waiver.",
            },
            Self::VendorModified => Description {
                name: "vendor-modified",
                severity: Severity::Error,
                meaning: "A vendored file differs from its recorded checksum.",
                remedy: "Vendor the package again, and keep your own changes in a patch or a fork.",
            },
            Self::LockfileInvalid => Description {
                name: "lockfile-invalid",
                severity: Severity::Error,
                meaning: "A lockfile does not parse, so it may hold packages that were not checked.",
                remedy: "Restore it from version control, or write it again with its package manager.",
            },
            Self::LockfileStale => Description {
                name: "lockfile-stale",
                severity: Severity::Warning,
                meaning: "The manifest asks for a dependency that the lockfile lacks.",
                remedy: "Update the lockfile with its package manager, and commit it.",
            },
            Self::NotCovered => Description {
                name: "not-covered",
                severity: Severity::Warning,
                meaning: "Something in the tree could not be audited.",
                remedy: "Make it readable to licit, check it by other means and add a waiver, or exclude it.",
            },
            Self::WaiverExpired => Description {
                name: "waiver-expired",
                severity: Severity::Error,
                meaning: "A waiver is past its date, and covers nothing any more.",
                remedy: "Resolve what it covered and delete it, or review it and set a new date.",
            },
            Self::WaiverUnused => Description {
                name: "waiver-unused",
                severity: Severity::Warning,
                meaning: "A waiver, a clarification or a dismissal matches nothing.",
                remedy: "Delete it, or correct what it names.",
            },
            Self::WaiverUnexplained => Description {
                name: "waiver-unexplained",
                severity: Severity::Warning,
                meaning: "The reason of a waiver, a clarification or a dismissal is still a placeholder.",
                remedy: "Say who approved it, and why.",
            },
            Self::PackageBanned => Description {
                name: "package-banned",
                severity: Severity::Warning,
                meaning: "The policy bans this package by name. Make the rule an error to have it fail the audit.",
                remedy: "Remove or replace the package.",
            },
        }
    }
}
