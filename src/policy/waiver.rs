//! Waivers: exceptions that name what they cover, and say why.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;

use super::fold::ONE_DECISION;
use super::lookup::Keyed;
use super::place::{PathGlob, Place};
use super::target::{PackageName, Target, subjects};
use super::yaml::scalar;
use super::{Audit, Policy, PolicyLine, Violation, Waived};
use crate::db::expr::{Expr, Term};
use crate::db::{facts, ids};
use crate::inventory::{self, Inventory, Located, Package, Standing};
use crate::problem::Ground;
use crate::rule::Rule;
use crate::scope::Scope;

pub struct Waiver {
    pub target: Target,
    pub rule: Rule,
    pub license: Option<Expr>,
    /// It covers only the packages that some systems leave out.
    pub only_conditional: bool,
    /// It covers a package or file only while that comes no closer to shipping.
    pub scope: Option<Scope>,
    /// It covers only the terms, bytes or address that have this hash.
    pub evidence: Option<String>,
    pub reason: String,
    /// The last day on which it holds.
    pub expires: Option<Date>,
    pub origin: PolicyLine,
}

impl Keyed for Waiver {
    fn keys(&self) -> Vec<&str> {
        self.target.keys()
    }
}

impl Waiver {
    fn covers_license(&self, license: Option<&Expr>) -> bool {
        let Some(waived) = &self.license else { return true };
        license.is_some_and(|license| is_met(license, &waived.terms()))
    }

    /// `None` if it is about something else. Otherwise, whether it accepts the violation.
    fn answers(&self, violation: &Violation) -> Option<bool> {
        if self.rule == violation.rule && self.covers_license(violation.license.as_ref()) {
            return Some(true);
        }
        let aliases = violation.aliases.iter().filter(|alias| alias.rule == self.rule);
        aliases.filter(|it| self.covers_license(Some(&it.license))).map(|it| it.covers).max()
    }

    /// Whether the finding is what it is for, and only weighs too little to raise its rule.
    fn is_dormant_for(&self, found: &Located) -> bool {
        let (license, terms) = (&found.finding.license, found.finding.license.terms());
        let is_named = self
            .license
            .as_ref()
            .is_none_or(|waived| terms.iter().any(|term| waived.names(&term.id)));
        let is_lifted = || terms.iter().any(|it| facts::category_of(it) != facts::category(&it.id));
        is_named
            && match self.rule {
                Rule::LicenseModified => {
                    found.finding.score.is_some() && !found.finding.is_plain_copy
                        || found.finding.is_modified()
                }
                Rule::LicenseUnknown => license.names(ids::UNKNOWN),
                rule => {
                    ONE_DECISION.contains(&rule)
                        && terms.iter().any(|term| {
                            !inventory::asks_only_for_credit(&Expr::of(term.id.clone()))
                        })
                        && (!found.governs() || found.choice.is_some() || is_lifted())
                }
            }
    }

    fn complaint(&self, policy: &Policy, rule: Rule, what: &str) -> Option<Violation> {
        let message =
            format!("the waiver of {} for {} {what}", self.rule.name(), self.target.label());
        self.origin.raise(policy, rule, message)
    }
}

fn is_met(license: &Expr, waived: &[&Term]) -> bool {
    match license {
        Expr::Term(term) => waived.iter().any(|one| {
            one.id == term.id && (one.exception.is_none() || one.exception == term.exception)
        }),
        Expr::And(parts) => parts.iter().all(|part| is_met(part, waived)),
        Expr::Or(sides) => sides.iter().any(|side| is_met(side, waived)),
    }
}

impl PolicyLine {
    /// A reason that is still a placeholder records no decision.
    pub fn check_reason(&self, policy: &Policy, subject: &str, reason: &str) -> Option<Violation> {
        let first = reason.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty());
        let is_placeholder = first
            .is_none_or(|word| ["todo", "tbd", "fixme", "xxx"].contains(&&*word.to_lowercase()));
        let message = format!("{subject} has a placeholder for its reason");
        self.raise(policy, Rule::WaiverUnexplained, message).filter(|_| is_placeholder)
    }

    /// A violation that lies in the policy itself.
    pub fn raise(&self, policy: &Policy, rule: Rule, message: String) -> Option<Violation> {
        let detail = Some(super::identity::words_hash([message.as_str()]));
        Some(Violation {
            detail,
            grounds: vec![Ground::Words(message.clone())],
            ..Violation::raise(policy, rule, &self.source, self.line, message)?
        })
    }
}

/// Splits violations into those that stand and those that are waived, and adds those about waivers.
pub fn apply(
    policy: &Policy,
    audit: &Audit,
    violations: Vec<Violation>,
) -> (Vec<Violation>, Vec<Waived>) {
    if policy.waivers.is_empty() {
        return (violations, Vec::new());
    }
    let today = Offset::UTC.to_datetime(Timestamp::now()).date();
    let expired = |waiver: &Waiver| waiver.expires.filter(|&last_day| last_day < today);
    let has_paths = policy.waivers.iter().any(|it| it.target.path.is_some());
    let mut used = vec![false; policy.waivers.len()];
    let (mut standing, mut waived) = (Vec::new(), Vec::new());
    for violation in violations {
        let package = violation.package.map(|at| &audit.inventory.packages[at]);
        let name = package.and_then(|package| package.purl.as_deref()).map(PackageName::of);
        let place = audit.places.absolute(&violation.path);
        let evidence = package
            .filter(|_| has_paths && !violation.is_about_component_file())
            .map(|package| evidence_places(package, &violation, audit))
            .unwrap_or_default();
        let at_path = |glob: &PathGlob| {
            glob.matches(&place)
                || !evidence.is_empty()
                    && evidence.iter().all(|places| places.iter().any(|it| glob.matches(it)))
        };
        let mut reason = None;
        let places = evidence.first().into_iter().flatten().chain([&place]);
        for (at, waiver) in policy.waivers.near(subjects(name.as_ref(), places)) {
            let Some(covers) = waiver.answers(&violation) else { continue };
            if expired(waiver).is_none()
                && waiver.target.covers(name.as_ref(), at_path)
                && (!waiver.only_conditional || package.is_some_and(|found| found.is_conditional))
                && waiver.scope.is_none_or(|scope| violation.scope.is_within(scope))
                && waiver
                    .evidence
                    .as_ref()
                    .is_none_or(|pin| violation.evidence(audit).as_ref() == Some(pin))
            {
                used[at] = true;
                reason = reason.or(covers.then_some(&waiver.reason));
            }
        }
        match reason {
            Some(reason) => waived.push(Waived { violation, reason: reason.clone() }),
            None => standing.push(violation),
        }
    }
    if used.contains(&false) {
        excuse_idle(policy, audit, &mut used);
    }
    for (waiver, used) in policy.waivers.iter().zip(used) {
        // Another system may need a waiver that this one does not.
        let used = used || waiver.only_conditional;
        // So may an audit that searches for copies.
        let used = used || waiver.rule == Rule::CodeCopied && !audit.is_traced;
        if let Some(last_day) = expired(waiver) {
            standing.extend(waiver.complaint(
                policy,
                Rule::WaiverExpired,
                &format!("ended on {last_day}"),
            ));
        } else if !used && !audit.narrowing.is_active() && waiver.target.is_within(audit) {
            standing.extend(waiver.complaint(policy, Rule::WaiverUnused, "matches nothing"));
        }
        let subject = format!("the waiver of {} for {}", waiver.rule.name(), waiver.target.label());
        standing.extend(waiver.origin.check_reason(policy, &subject, &waiver.reason));
    }
    (standing, waived)
}

/// Marks the waivers that cover no violation and are still not unused.
fn excuse_idle(policy: &Policy, audit: &Audit, used: &mut [bool]) {
    let Inventory { findings, packages, problems, excused, .. } = &audit.inventory;
    let mut mark = |package: Option<usize>, path: &str, is_excused: &dyn Fn(&Waiver) -> bool| {
        let package = package.map(|at| &packages[at]);
        let name = package.and_then(PackageName::of_package);
        let paths = [path].into_iter().chain(package.map(|it| it.path.as_str()));
        let places: Vec<_> = paths.map(|it| audit.places.absolute(it)).collect();
        for (at, waiver) in policy.waivers.near(subjects(name.as_ref(), &places)) {
            let at_path = |glob: &PathGlob| places.iter().any(|it| glob.matches(it));
            used[at] =
                used[at] || waiver.target.covers(name.as_ref(), at_path) && is_excused(waiver);
        }
    };
    let own = findings.iter().filter(|found| found.package.is_none());
    for found in own.chain(packages.iter().flat_map(|it| &it.evidence)) {
        mark(found.package, &found.path, &|waiver| waiver.is_dormant_for(found));
    }
    excused.iter().for_each(|it| mark(it.package, &it.path, &|waiver| waiver.rule == it.rule));

    // Nothing can be said of a waiver for a package whose files could not be read.
    let unavailable = problems.iter().filter(|problem| problem.rule == Rule::LicenseUnavailable);
    for name in unavailable.filter_map(|it| PackageName::of_package(&packages[it.package?])) {
        for (at, waiver) in policy.waivers.near(name.spellings()) {
            used[at] |= waiver.target.covers(Some(&name), |_| waiver.target.package.is_some());
        }
    }
}

/// The package's files that state the licence which a violation is about.
fn evidence_places(package: &Package, violation: &Violation, audit: &Audit) -> Vec<Vec<Place>> {
    let terms = violation.license.as_ref().map(Expr::terms).unwrap_or_default();
    let states_it = |license: &Expr| terms.iter().any(|term| license.names(&term.id));
    let evidence = package.evidence.iter().filter(|found| {
        !matches!(found.standing, Standing::Aside(_)) && states_it(&found.finding.license)
    });
    evidence
        .map(|found| audit.places.in_package(&found.path, package.name.as_deref()).collect())
        .collect()
}

impl Violation {
    /// The narrowest waiver that would cover it, as YAML to paste under `waivers:`.
    pub fn waiver(&self, audit: &Audit) -> Option<String> {
        Some(self.waiver_without_reason(audit)? + "\n  reason: TODO say who approved this, and why")
    }

    /// Its first line names the package or the path.
    pub fn waiver_without_reason(&self, audit: &Audit) -> Option<String> {
        if self.rule.is_about_waivers() {
            return None;
        }
        let purl = self.package.and_then(|at| audit.inventory.packages[at].purl.as_deref());
        let target = purl.map_or_else(
            || audit.path_key(&self.path),
            |purl| format!("package: {}", scalar(purl)),
        );
        let license = self
            .license
            .as_ref()
            .map(|license| format!("\n  license: {}", scalar(&license.to_string())));
        let ships = Scope::Optional.is_within(self.scope);
        let scope = (!ships).then(|| format!("\n  scope: {}", self.scope.name()));
        // A package's version already pins its terms, but not where it comes from or what is in the tree.
        let is_pinned = purl.is_some_and(|it| PackageName::of(it).has_version())
            && self.rule.name().starts_with("license-");
        let evidence = (!is_pinned)
            .then(|| self.evidence(audit))
            .flatten()
            .map(|it| format!("\n  evidence: {it}"));
        Some(format!(
            "- {target}\n  rule: {}{}{}{}",
            self.rule.name(),
            license.unwrap_or_default(),
            scope.unwrap_or_default(),
            evidence.unwrap_or_default()
        ))
    }
}

impl Audit {
    /// The `path:` line that names one file in the policy in force.
    pub fn path_key(&self, path: &str) -> String {
        let folder = self.policy_folder.as_ref().unwrap_or(&self.places.working_folder);
        format!(
            "path: {}",
            scalar(&PathGlob::escape(&self.places.absolute(path).seen_from(folder)))
        )
    }
}
