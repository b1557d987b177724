//! Violations as CI services take them: placed from the repository's root, with a lasting identity.

use std::collections::HashMap;

use sha2::{Digest, Sha256};

use super::text::{printable, remedy, sentence};
use crate::policy::{Audit, Violation};
use crate::rule::Severity;

/// The name under which a path that could not be read is reported.
pub const INCOMPLETE: &str = "audit-incomplete";

pub struct Annotation {
    pub rule: &'static str,
    pub severity: Severity,
    pub path: String,
    pub line: u32,
    /// What is wrong and what to do, on one line.
    pub message: String,
    /// Unique in the report, and the same after lines have moved.
    pub fingerprint: String,
}

/// What could not be read, then the errors, then the warnings.
pub fn all(audit: &Audit) -> impl Iterator<Item = Annotation> {
    of(audit, &[])
}

/// The same, followed by further violations.
pub fn of<'a>(audit: &'a Audit, further: &'a [Violation]) -> impl Iterator<Item = Annotation> {
    let path = |path: &str| {
        Some(audit.repository_paths.of(path))
            .filter(|path| !path.is_empty())
            .unwrap_or_else(|| ".".into())
    };
    let failures = audit.failures.iter().map(move |failure| Annotation {
        rule: INCOMPLETE,
        severity: Severity::Error,
        path: path(&failure.path),
        line: 1,
        message: format!(
            "The audit is incomplete: {}: {}",
            failure.path,
            sentence(&failure.message)
        ),
        fingerprint: format!("{INCOMPLETE} {}", path(&failure.path)),
    });
    let violations = audit.violations.iter().chain(further).map(move |violation| Annotation {
        rule: violation.rule.name(),
        severity: violation.severity,
        path: path(&violation.path),
        line: violation.line.max(1),
        message: format!(
            "{} {}",
            sentence(&super::message(violation)),
            sentence(remedy(violation))
        ),
        fingerprint: violation.fingerprint(audit),
    });
    // Services collapse equal fingerprints, so repeats are numbered.
    let mut repeats: HashMap<String, usize> = HashMap::new();
    failures.chain(violations).map(move |annotation| {
        let repeat = repeats.entry(annotation.fingerprint.clone()).or_default();
        *repeat += 1;
        let digest = Sha256::digest(format!("{}\n{repeat}", annotation.fingerprint));
        let message = printable(&annotation.message).into_owned();
        Annotation { fingerprint: hex::encode(&digest[..16]), message, ..annotation }
    })
}
