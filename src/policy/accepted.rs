//! The violations that were accepted before, in a baseline or on the old side of a change, and which of today's they cover.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::capitals::Respelling;
use super::target::without_version;
use super::{Audit, Violation, grounds};
use crate::rule::Rule;
use crate::scope::Scope;
use crate::store::Location;

/// One accepted violation. It holds no line number, and its path starts at the repository's root.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Accepted {
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    package: Option<String>,
    rule: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    license: Option<String>,
    /// All that format 1 had to tell violations apart by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    /// `None` in an entry of format 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scope: Option<Scope>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    grounds: BTreeSet<String>,
    /// A hash of its file, by which the file is known after a move. A package is known by its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    content: Option<String>,
}

impl Accepted {
    fn of(violation: &Violation, audit: &Audit) -> Self {
        Self {
            path: audit.repository_paths.of(&violation.path),
            package: violation.identifying_purl(audit).cloned(),
            rule: violation.rule.name().into(),
            license: violation.license.as_ref().map(ToString::to_string),
            detail: None,
            scope: Some(violation.scope),
            grounds: violation.ground_hashes(audit),
            content: None,
        }
    }

    /// Accepts all that an audit raises. `may_move` picks the paths whose files are worth hashing.
    pub fn all(audit: &Audit, may_move: impl Fn(&str) -> bool + Sync) -> Vec<Self> {
        let accept = |violation: &Violation| {
            let accepted = Self::of(violation, audit);
            let content = may_move(&accepted.path).then(|| accepted.content(violation, audit));
            Self { content: content.flatten(), ..accepted }
        };
        audit.violations.par_iter().map(accept).collect()
    }

    pub fn is_of(&self, rule: Rule) -> bool {
        self.rule == rule.name()
    }

    pub(super) fn respelt(&self, respelling: &Respelling) -> Self {
        Self { package: self.package.as_deref().map(|purl| respelling.apply(purl)), ..self.clone() }
    }

    pub fn is_of_format_1(&self) -> bool {
        self.scope.is_none()
    }

    fn content(&self, violation: &Violation, audit: &Audit) -> Option<String> {
        self.package
            .is_none()
            .then(|| grounds::content(&audit.store, Location::new(&violation.path)))
    }

    /// Whether today's violation is no worse: it comes no closer to shipping, and rests on nothing new.
    fn covers(&self, today: &Self, detail: Option<&String>) -> bool {
        match self.scope.zip(today.scope) {
            Some((accepted, scope)) => {
                scope.is_within(accepted) && today.grounds.is_subset(&self.grounds)
            }
            None => self.detail.as_ref() == detail,
        }
    }

    /// Another release is as good as this one where the licence is all that matters.
    fn subject(&self) -> Option<&str> {
        self.package
            .as_deref()
            .map(|purl| if self.license.is_some() { without_version(purl) } else { purl })
    }
}

/// The ways in which an entry can be today's violation, in the order in which they are tried.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    Same,
    NoWorse,
    /// The release that was accepted is gone.
    Upgraded,
    /// The file that was accepted is gone.
    Moved,
}

/// Moves the violations that `accepted` covers to `existing`. Each entry excuses one violation.
pub fn set_aside(audit: &mut Audit, accepted: &[Accepted]) {
    // What is set aside already uses up its entries.
    let violations: Vec<_> = audit.existing.iter().chain(&audit.violations).collect();
    let today: Vec<_> =
        violations.par_iter().map(|violation| Accepted::of(violation, audit)).collect();
    let mut by_place: HashMap<_, Vec<usize>> = HashMap::default();
    for (at, entry) in accepted.iter().enumerate() {
        by_place
            .entry((&*entry.path, &*entry.rule, entry.license.as_deref(), entry.subject()))
            .or_default()
            .push(at);
    }
    let (mut is_used, mut is_covered) = (vec![false; accepted.len()], vec![false; today.len()]);
    let gone = OnceCell::new();
    for likeness in [Likeness::Same, Likeness::NoWorse, Likeness::Upgraded, Likeness::Moved] {
        for ((now, violation), is_covered) in
            today.iter().zip(&violations).zip(&mut is_covered).filter(|it| !*it.1)
        {
            let candidates = match likeness {
                Likeness::Moved => {
                    let gone = gone.get_or_init(|| gone_by_content(audit, accepted, &is_used));
                    let content =
                        (!gone.is_empty()).then(|| now.content(violation, audit)).flatten();
                    gone.get(&(now.rule.clone(), now.license.clone(), now.package.clone(), content))
                }
                _ => by_place.get(&(&*now.path, &*now.rule, now.license.as_deref(), now.subject())),
            };
            let fits = |&&at: &&usize| {
                let entry = &accepted[at];
                !is_used[at]
                    && entry.covers(now, violation.detail.as_ref())
                    && (likeness == Likeness::Upgraded || entry.package == now.package)
                    && (likeness != Likeness::Same
                        || (entry.scope, &entry.grounds) == (now.scope, &now.grounds))
            };
            if let Some(&at) = candidates.into_iter().flatten().find(fits) {
                (is_used[at], *is_covered) = (true, true);
            }
        }
    }
    // An entry also covers its finding where a later release raises that under another rule.
    for ((now, violation), is_covered) in
        today.iter().zip(&violations).zip(&mut is_covered).filter(|it| !*it.1)
    {
        *is_covered = violation.aliases.iter().filter(|alias| alias.covers).any(|alias| {
            let (license, subject) =
                (alias.license.to_string(), now.package.as_deref().map(without_version));
            let entries = by_place.get(&(&*now.path, alias.rule.name(), Some(&*license), subject));
            entries.into_iter().flatten().any(|&at| {
                let entry = &accepted[at];
                (entry.package == now.package || !is_used[at])
                    && entry.covers(now, alias.detail.as_ref().or(entry.detail.as_ref()))
            })
        });
    }
    let mut is_covered = is_covered.into_iter().skip(audit.existing.len());
    let covered: Vec<_> =
        audit.violations.extract_if(.., |_| is_covered.next() == Some(true)).collect();
    audit.existing.extend(covered);
}

type Content = (String, Option<String>, Option<String>, Option<String>);

/// The unused entries whose files are gone, by their rule, licence, package and content.
fn gone_by_content(
    audit: &Audit,
    accepted: &[Accepted],
    is_used: &[bool],
) -> HashMap<Content, Vec<usize>> {
    let mut gone: HashMap<_, Vec<_>> = HashMap::default();
    for (at, entry) in
        accepted.iter().enumerate().filter(|(at, it)| !is_used[*at] && !it.is_of_format_1())
    {
        if audit.repository_paths.is_gone(&entry.path) {
            let Accepted { rule, license, package, content, .. } = entry.clone();
            gone.entry((rule, license, package, content)).or_default().push(at);
        }
    }
    gone
}
