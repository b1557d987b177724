//! Reads a policy and applies it to an inventory.

mod outcome;

pub use outcome::{
    Audit, Changes, Decision, PackageChange, Release, Ruling, Verdict, Violation, Waived,
};

use crate::db::expr::Expr;
use crate::rule::{Rule, Severity};

fn decide(license: &Expr) -> Decision {
    match license {
        Expr::Term(term) if term.id.starts_with("GPL") || term.id.starts_with("AGPL") => {
            Decision::Deny
        }
        Expr::Term(term) if term.id.starts_with("LGPL") || term.id.starts_with("MPL") => {
            Decision::Review
        }
        Expr::Term(_) => Decision::Allow,
        Expr::And(parts) => parts.iter().map(decide).max().unwrap_or(Decision::Allow),
        Expr::Or(parts) => parts.iter().map(decide).min().unwrap_or(Decision::Allow),
    }
}

/// Fills in the rulings and violations of an audit.
pub fn judge(audit: &mut Audit) {
    let rule = |license: &Expr| Ruling {
        decision: decide(license),
        chosen: None,
        because: "built-in".into(),
    };
    let inventory = &audit.inventory;
    audit.finding_rulings =
        inventory.findings.iter().map(|found| rule(&found.finding.license)).collect();
    audit.package_rulings =
        inventory.packages.iter().map(|package| package.license.as_ref().map(rule)).collect();
    let files = inventory.findings.iter().enumerate().filter(|(_, found)| found.package.is_none());
    let files = files.map(|(at, found)| {
        (&found.path, found.finding.start_line, None, Some(at), Some(&found.finding.license))
    });
    let packages = inventory.packages.iter().enumerate();
    let packages = packages.map(|(at, package)| {
        (&package.path, package.line, Some(at), None, package.license.as_ref())
    });
    for (path, line, package, finding, license) in files.chain(packages) {
        let Some(license) = license else { continue };
        let rule = match decide(license) {
            Decision::Allow => continue,
            Decision::Review => Rule::LicenseReview,
            Decision::Deny => Rule::LicenseDenied,
        };
        let message = format!("{license} is not allowed by the policy");
        let (path, license) = (path.clone(), Some(license.clone()));
        audit.violations.push(Violation {
            rule,
            severity: rule.severity(),
            path,
            line,
            package,
            finding,
            license,
            message,
            remedy: None,
        });
    }
    let sources =
        crate::inventory::check_sources(inventory, crate::digest::Algorithm::Sha256, None);
    for problem in inventory.problems.iter().cloned().chain(sources) {
        let crate::inventory::Problem { rule, path, line, package, license, message, remedy } =
            problem;
        let severity =
            if rule == Rule::SourceUntrusted { Severity::Warning } else { rule.severity() };
        audit.violations.push(Violation {
            rule,
            severity,
            path,
            line,
            package,
            finding: None,
            license,
            message,
            remedy,
        });
    }
    audit
        .violations
        .sort_by(|a, b| (a.severity, &a.path, a.line).cmp(&(b.severity, &b.path, b.line)));
}
