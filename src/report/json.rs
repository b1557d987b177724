//! The JSON report.

use std::io::{self, Write};

use serde::Serialize;

use super::stream::Object;
use super::text::remedy;
use crate::db::expr::Expr;
use crate::detect::{Alteration, Kind};
use crate::inventory::{Integrity, Located, Package};
use crate::policy::{Audit, Decision, Ruling, Violation};
use crate::role::FileRole;
use crate::rule::{Rule, Severity};
use crate::scope::Scope;
use crate::store::{SkipReason, Skipped};

const SCHEMA_VERSION: u32 = 1;

pub fn write(audit: &Audit, out: &mut impl Write) -> io::Result<()> {
    let inventory = &audit.inventory;
    let violation = |violation| ViolationRow::new(audit, violation);
    let waived = (audit.waived.iter()).map(|waived| ViolationRow {
        reason: Some(&waived.reason),
        ..violation(&waived.violation)
    });
    let lockfiles = inventory.lockfiles.iter().map(|lockfile| LockfileRow {
        path: &lockfile.path,
        packages: lockfile.packages,
        licensed: lockfile.licensed,
        verified: lockfile.verified,
    });
    let failures = (audit.failures.iter())
        .map(|failure| FailureRow { path: &failure.path, message: &failure.message });

    let mut report = Object::new(out);
    report.field("schema_version", SCHEMA_VERSION)?;
    report.field("verdict", audit.verdict())?;
    report.field("policy", &audit.policy)?;
    report.list("notes", &audit.notes)?;
    report.field("files_read", audit.files_read)?;
    report.long_list("findings", inventory.findings.len(), |at| {
        FindingRow::new(audit, &inventory.findings[at], &audit.finding_rulings[at])
    })?;
    report.long_list("packages", inventory.packages.len(), |at| {
        PackageRow::new(&inventory.packages[at], audit.package_rulings[at].as_ref())
    })?;
    report
        .long_list("violations", audit.violations.len(), |at| violation(&audit.violations[at]))?;
    report.list("waived", waived)?;
    report.list("existing", audit.existing.iter().map(violation))?;
    report.list("lockfiles", lockfiles)?;
    report.list("skipped", audit.skipped.iter().map(SkippedRow::new))?;
    report.list("failures", failures)?;
    report.field("changes", &audit.changes)?;
    report.end()
}

/// Three decimals, rounded down so that only a whole match reads as 1.
fn share(value: Option<f32>) -> Option<f32> {
    value.map(|value| (value * 1000.0 + 0.001).floor() / 1000.0)
}

#[derive(Serialize)]
struct FindingRow<'a> {
    path: &'a str,
    start_line: u32,
    end_line: u32,
    kind: Kind,
    license: &'a Expr,
    score: Option<f32>,
    coverage: Option<f32>,
    truncated: bool,
    modified: bool,
    alternatives: &'a [&'static str],
    component: Option<&'a str>,
    holders: &'a [String],
    decision: Decision,
    #[serde(skip_serializing_if = "Option::is_none")]
    chosen: Option<&'a Expr>,
    #[serde(skip_serializing_if = "Option::is_none")]
    package: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    alterations: Vec<AlterationRow<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rewordings: Vec<AlterationRow<'a>>,
    role: FileRole,
    standing: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<OriginRow<'a>>,
}

#[derive(Serialize)]
struct OriginRow<'a> {
    path: &'a str,
    start_line: u32,
    end_line: u32,
    share: Option<f32>,
    renamed: bool,
    notice_missing: bool,
}

#[derive(Serialize)]
struct AlterationRow<'a> {
    line: u32,
    added: &'a str,
    removed: &'a str,
}

impl<'a> FindingRow<'a> {
    fn new(audit: &'a Audit, located: &'a Located, ruling: &'a Ruling) -> Self {
        let finding = &located.finding;
        let rows = |changes: &'a [Alteration]| {
            let row = |Alteration { line, added, removed, .. }: &'a Alteration| AlterationRow {
                line: *line,
                added,
                removed,
            };
            changes.iter().map(row).collect()
        };
        Self {
            path: &located.path,
            start_line: finding.start_line,
            end_line: finding.end_line,
            kind: finding.kind,
            license: &finding.license,
            score: share(finding.score),
            coverage: share(finding.coverage),
            truncated: finding.truncated,
            modified: finding.is_modified(),
            alternatives: &finding.alternatives,
            component: finding.component.as_deref(),
            holders: &finding.holders,
            decision: ruling.decision,
            chosen: ruling.chosen.as_ref(),
            package: purl(audit, located.package),
            alterations: rows(&finding.alterations),
            rewordings: rows(&finding.rewordings),
            role: located.role,
            standing: located.standing.name(),
            origin: finding.copied.as_deref().map(|copied| OriginRow {
                path: &copied.path,
                start_line: copied.start_line,
                end_line: copied.end_line,
                share: share(Some(copied.share)),
                renamed: copied.is_renamed,
                notice_missing: copied.lacks_notice,
            }),
        }
    }
}

fn purl(audit: &Audit, package: Option<usize>) -> Option<&str> {
    audit.inventory.packages[package?].purl.as_deref()
}

#[derive(Serialize)]
struct PackageRow<'a> {
    ecosystem: &'static str,
    name: Option<&'a str>,
    version: Option<&'a str>,
    purl: Option<&'a str>,
    path: &'a str,
    line: u32,
    scope: Scope,
    source: Option<&'a str>,
    license: Option<&'a Expr>,
    declared_license: Option<&'a Expr>,
    fragment: bool,
    integrity: IntegrityRow<'a>,
    decision: Option<Decision>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chosen: Option<&'a Expr>,
    direct: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    vendored: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    name_guessed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    layer: Option<&'a str>,
    evidence: Vec<EvidenceRow<'a>>,
}

#[derive(Serialize)]
struct IntegrityRow<'a> {
    status: Integrity,
    hashes: Vec<&'a str>,
}

#[derive(Serialize)]
struct EvidenceRow<'a> {
    path: &'a str,
    start_line: u32,
    end_line: u32,
    kind: Kind,
    license: &'a Expr,
    modified: bool,
    role: FileRole,
    standing: &'static str,
}

impl<'a> PackageRow<'a> {
    fn new(package: &'a Package, ruling: Option<&'a Ruling>) -> Self {
        let evidence =
            package.evidence.iter().map(|Located { path, finding, role, standing, .. }| {
                EvidenceRow {
                    path,
                    start_line: finding.start_line,
                    end_line: finding.end_line,
                    kind: finding.kind,
                    license: &finding.license,
                    modified: finding.is_modified(),
                    role: *role,
                    standing: standing.name(),
                }
            });
        Self {
            ecosystem: package.ecosystem.purl_type(),
            name: package.name.as_deref(),
            version: package.version.as_deref(),
            purl: package.purl.as_deref(),
            path: &package.path,
            line: package.line,
            scope: package.scope,
            source: package.source.as_deref(),
            license: package.license.as_ref(),
            declared_license: package.declared_license.as_ref(),
            fragment: package.is_fragment(),
            integrity: IntegrityRow {
                status: package.integrity,
                hashes: package.hashes.iter().map(|hash| hash.written.as_str()).collect(),
            },
            decision: ruling.map(|ruling| ruling.decision),
            chosen: ruling.and_then(|ruling| ruling.chosen.as_ref()),
            direct: package.direct,
            vendored: package.is_vendored(),
            name_guessed: package.is_name_guessed,
            layer: package.layer.as_deref(),
            evidence: evidence.collect(),
        }
    }
}

#[derive(Serialize)]
struct ViolationRow<'a> {
    rule: Rule,
    severity: Severity,
    path: &'a str,
    line: u32,
    package: Option<&'a str>,
    license: Option<&'a Expr>,
    message: String,
    remedy: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
}

impl<'a> ViolationRow<'a> {
    fn new(audit: &'a Audit, violation: &'a Violation) -> Self {
        Self {
            rule: violation.rule,
            severity: violation.severity,
            path: &violation.path,
            line: violation.line,
            package: purl(audit, violation.package),
            license: violation.license.as_ref(),
            message: super::message(violation),
            remedy: remedy(violation),
            reason: None,
        }
    }
}

#[derive(Serialize)]
struct LockfileRow<'a> {
    path: &'a str,
    packages: usize,
    licensed: usize,
    verified: usize,
}

#[derive(Serialize)]
struct SkippedRow<'a> {
    path: &'a str,
    reason: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'a str>,
}

impl<'a> SkippedRow<'a> {
    fn new(skipped: &'a Skipped) -> Self {
        let cause = match &skipped.reason {
            SkipReason::UnreadArchive(cause) => Some(cause.as_str()),
            _ => None,
        };
        Self { path: &skipped.path, reason: skipped.reason.name(), cause }
    }
}

#[derive(Serialize)]
struct FailureRow<'a> {
    path: &'a str,
    message: &'a str,
}
