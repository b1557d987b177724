//! How much a finding weighs, by the role of its file and by what its words are about.

use crate::db::expr::{Expr, Term};
use crate::db::facts::{self, Category};
use crate::db::ids;
use crate::detect::{Finding, Kind, Subject};
use crate::role::FileRole;

/// Terms in a source file are its header if they start within this many bytes.
const HEADER_BYTES: usize = 1500;
/// A remark that does not say what it is about speaks for its file only this near to the top.
const BANNER_BYTES: usize = 300;

/// The reasons complete a sentence such as "It stands …".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It is a part of the work's licence, and is judged.
    Governs,
    /// It may govern shipped code. It asks for a review where it would otherwise fail.
    Doubtful(&'static str),
    /// It is shown, and raises nothing.
    Aside(&'static str),
}

impl Standing {
    pub fn name(self) -> &'static str {
        match self {
            Self::Governs => "governs",
            Self::Doubtful(_) => "doubtful",
            Self::Aside(_) => "aside",
        }
    }

    /// Why it weighs less, if it does.
    pub fn remark(self) -> Option<String> {
        match self {
            Self::Governs => None,
            Self::Doubtful(reason) => Some(format!("doubtful, as it stands {reason}")),
            Self::Aside(reason) => Some(format!("set aside, as it stands {reason}")),
        }
    }
}

const ABOUT_OTHERS: &str = "in a remark about another work or an earlier version";
const IN_A_REMARK: &str = "in a remark that may not be about shipped code";
const IN_TEST_DATA: &str = "in tests or their data";
const IN_DOCUMENTATION: &str = "in documentation";

/// A project hands out all of its files, so only remarks are set aside.
pub fn in_project(role: FileRole, finding: &Finding) -> Standing {
    if role == FileRole::TestData {
        return doubtful(finding, IN_TEST_DATA);
    }
    match (role, finding.subject) {
        (FileRole::Changelog, _) if is_remark(finding) => Standing::Aside("in a changelog"),
        (FileRole::Credits, _) if is_remark(finding) || finding.truncated => {
            Standing::Aside("in credits or rules for contributors")
        }
        (FileRole::ApiDescription, _) if is_remark(finding) => {
            Standing::Aside("in the description of an API")
        }
        (_, Subject::Elsewhere) if role.is_legal() => doubtful(finding, ABOUT_OTHERS),
        (_, Subject::Elsewhere) => Standing::Aside(ABOUT_OTHERS),
        (FileRole::Documentation | FileRole::Data, Subject::Hinted) => Standing::Aside(IN_A_REMARK),
        (FileRole::Source, Subject::Hinted) if !finding.holders.is_empty() => Standing::Governs,
        (FileRole::License, Subject::Hinted) => Standing::Governs,
        (_, Subject::Hinted) => doubtful(finding, IN_A_REMARK),
        (FileRole::Data, Subject::SideMatter | Subject::Unclear) => Standing::Aside("in data"),
        (FileRole::Documentation, Subject::SideMatter | Subject::Unclear) => {
            doubtful(finding, IN_DOCUMENTATION)
        }
        (FileRole::Source, Subject::Unclear) if finding.rule.is_some() && is_loose(finding) => {
            doubtful(finding, IN_A_REMARK)
        }
        _ => Standing::Governs,
    }
}

/// Whether a finding in a file of code gives the terms of that code.
pub fn governs_source(finding: &Finding) -> bool {
    in_dependency(FileRole::Source, finding, false) == Standing::Governs
}

/// A dependency is used without its tests and documents, and states its own licence in the usual places.
/// `is_named` says that the finding's words start with the package's name.
pub fn in_dependency(role: FileRole, finding: &Finding, is_named: bool) -> Standing {
    let subject = match finding.subject {
        Subject::Unclear if is_named => Subject::ThisWork,
        subject => subject,
    };
    match role {
        FileRole::TestData => Standing::Aside(IN_TEST_DATA),
        FileRole::Documentation => Standing::Aside(IN_DOCUMENTATION),
        FileRole::Changelog | FileRole::Credits | FileRole::ApiDescription => {
            match in_project(role, finding) {
                Standing::Governs => Standing::Aside(IN_DOCUMENTATION),
                aside => aside,
            }
        }
        _ if subject == Subject::Elsewhere => in_project(role, finding),
        _ if subject == Subject::Hinted && !(role == FileRole::Source && is_header(finding)) => {
            Standing::Aside(IN_A_REMARK)
        }
        _ if subject == Subject::Hinted => doubtful(finding, IN_A_REMARK),
        FileRole::Tooling if asks_only_for_credit(&finding.license) || finding.only_grants() => {
            Standing::Aside("in a build script")
        }
        FileRole::Tooling => Standing::Doubtful("in a build script"),
        FileRole::Data if is_remark(finding) => Standing::Aside("in data"),
        _ if finding.only_grants() && role != FileRole::License => {
            Standing::Aside("in a grant that limits nothing")
        }
        FileRole::Source if finding.rule.is_some() && !is_header(finding) => {
            Standing::Aside("in a comment or a string, and not in a header")
        }
        // A word about something else, that does not even say what it forbids, is everyday prose.
        _ if finding.license.names(ids::UNKNOWN)
            && subject < Subject::ThisWork
            && !role.is_legal() =>
        {
            Standing::Aside(IN_A_REMARK)
        }
        FileRole::Source
            if finding.rule.is_some()
                && subject < Subject::ThisWork
                && finding.holders.is_empty() =>
        {
            doubtful(finding, IN_A_REMARK)
        }
        // npm's UNLICENSED marks an application or a template as not for publishing.
        FileRole::Manifest if finding.kind == Kind::Manifest && !is_open(&finding.license) => {
            Standing::Doubtful("in a manifest that is not the package's own")
        }
        FileRole::Readme | FileRole::Manifest if subject < Subject::ThisWork => {
            let is_plain = asks_only_for_credit(&finding.license) && !finding.is_modified();
            if is_plain { Standing::Aside(IN_A_REMARK) } else { doubtful(finding, IN_A_REMARK) }
        }
        FileRole::Source if subject < Subject::ThisWork && !is_header(finding) => {
            doubtful(finding, IN_A_REMARK)
        }
        _ if subject == Subject::SideMatter => doubtful(finding, IN_A_REMARK),
        FileRole::Source if subject == Subject::Unclear && is_loose(finding) => {
            doubtful(finding, IN_A_REMARK)
        }
        _ if subject == Subject::Unclear && role.is_legal() => doubtful(finding, IN_A_REMARK),
        _ => Standing::Governs,
    }
}

/// Credit is owed even for a doubtful part, and costs nothing, so such a finding simply governs.
pub fn doubtful(finding: &Finding, reason: &'static str) -> Standing {
    let is_free = asks_only_for_credit(&finding.license);
    if is_free && (!finding.is_modified() || finding.kind == Kind::Notice && reason == IN_A_REMARK)
    {
        Standing::Governs
    } else {
        Standing::Doubtful(reason)
    }
}

/// Whether it is only a sentence, and no tag, field or known text.
pub fn is_remark(finding: &Finding) -> bool {
    finding.score.is_none() && !matches!(finding.kind, Kind::Tag | Kind::Manifest)
}

fn is_open(license: &Expr) -> bool {
    !license.names(ids::PROPRIETARY) && !license.names(ids::UNKNOWN)
}

/// Whether a sentence is neither at the top of its file nor beside a copyright line.
fn is_loose(finding: &Finding) -> bool {
    is_remark(finding) && finding.holders.is_empty() && finding.bytes.start > BANNER_BYTES
}

fn is_header(finding: &Finding) -> bool {
    finding.bytes.start < HEADER_BYTES || !finding.holders.is_empty()
}

pub fn is_permissive(term: &Term) -> bool {
    matches!(facts::category_of(term), Some(Category::Permissive | Category::PublicDomain))
}

pub fn asks_only_for_credit(license: &Expr) -> bool {
    match license {
        Expr::Term(term) => is_permissive(term),
        Expr::And(parts) => parts.iter().all(asks_only_for_credit),
        Expr::Or(parts) => parts.iter().any(asks_only_for_credit),
    }
}
