//! Waivers: exceptions that name what they cover, and say why.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use percent_encoding::percent_decode_str;

use super::fold::ONE_DECISION;
use super::place::{PathGlob, Place};
use super::spelling::did_you_mean;
use super::yaml::scalar;
use super::{Audit, Policy, PolicyLine, Violation, Waived};
use crate::db::expr::{Expr, Term};
use crate::db::{facts, ids};
use crate::ecosystem;
use crate::inventory::{self, Inventory, Located, Package, Standing};
use crate::rule::Rule;

pub struct Waiver {
    pub target: Target,
    pub rule: Rule,
    pub license: Option<Expr>,
    /// It covers only the packages that some systems leave out.
    pub only_conditional: bool,
    pub reason: String,
    /// The last day on which it holds.
    pub expires: Option<Date>,
    pub origin: PolicyLine,
}

/// What a waiver or a clarification is about. With both a package and a path, both must match.
pub struct Target {
    pub package: Option<PackageName>,
    pub path: Option<PathGlob>,
    /// The folder of the policy that it is written in.
    pub folder: Place,
    pub is_inherited: bool,
}

/// A package URL in one spelling, whichever way it was encoded.
pub struct PackageName {
    name: String,
    version: Option<String>,
}

/// A namespace's `@` follows a `/`, and a version's does not.
pub fn without_version(purl: &str) -> &str {
    purl.rsplit_once('@').map(|(name, _)| name).filter(|name| !name.ends_with('/')).unwrap_or(purl)
}

impl PackageName {
    pub fn parse(written: &str) -> Result<Self, String> {
        let kind = written.strip_prefix("pkg:").and_then(|rest| rest.split_once('/'));
        let Some((kind, _)) = kind.filter(|(_, name)| !name.is_empty()) else {
            return Err(format!(
                "`{written}` is not a package URL; write it like pkg:npm/left-pad@1.3.0"
            ));
        };
        // An SBOM may bring other types than those that licit reads, so only a near miss is refused.
        let kinds: Vec<_> = ecosystem::ALL.iter().map(|ecosystem| ecosystem.purl_type()).collect();
        if let Some(way_out) = did_you_mean(kind, kinds.iter().copied())
            .filter(|_| !kinds.contains(&kind) && is_near_miss(kind, &kinds))
        {
            return Err(format!("`{kind}` is not a package type{way_out}"));
        }
        if written.contains('*') {
            return Err(format!(
                "`{written}` has a wildcard; name one package, with or without its version"
            ));
        }
        Ok(Self::of(written))
    }

    pub fn of(purl: &str) -> Self {
        let purl = purl.split(['?', '#']).next().unwrap_or(purl);
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let name = without_version(purl);
        let version = purl.get(name.len() + 1..).map(decode);
        let name = decode(name);
        let (kind, name) = name.split_once('/').unwrap_or((&name, ""));
        let ecosystem = ecosystem::of_purl_type(kind.trim_start_matches("pkg:"));
        let name = format!("{kind}/{}", ecosystem.canonical_name(name));
        let name =
            if ecosystem.conventions().purl_ignores_case { name.to_lowercase() } else { name };
        Self { name, version }
    }

    fn covers(&self, other: &Self) -> bool {
        self.name == other.name && (self.version.is_none() || self.version == other.version)
    }
}

fn is_near_miss(kind: &str, kinds: &[&str]) -> bool {
    let lower = kind.to_lowercase();
    kinds.iter().any(|known| {
        known.starts_with(&lower)
            || known.len() > 3 && strsim::damerau_levenshtein(known, &lower) < 2
    })
}

impl Target {
    pub fn covers(
        &self,
        package: Option<&PackageName>,
        at_path: impl Fn(&PathGlob) -> bool,
    ) -> bool {
        self.package.as_ref().is_none_or(|wanted| package.is_some_and(|found| wanted.covers(found)))
            && self.path.as_ref().is_none_or(at_path)
    }

    /// Whether this run has looked wherever the target could be.
    pub fn is_within(&self, audit: &Audit) -> bool {
        let places = &audit.places;
        match &self.path {
            Some(glob) => places.cover(&glob.base),
            // An inherited entry may serve other projects, or a sibling of this folder.
            None if self.is_inherited => places.cover(&self.folder),
            None => places.cover(&self.folder) || places.cover(&places.working_folder),
        }
    }

    pub fn label(&self) -> String {
        let package = self.package.as_ref().map(|PackageName { name, version }| match version {
            Some(version) => format!("{name}@{version}"),
            None => name.clone(),
        });
        let path = self.path.as_ref().map(|glob| glob.written.clone());
        package.into_iter().chain(path).collect::<Vec<_>>().join(" in ")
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

    /// Whether what it names is still there, and only weighs too little to raise its rule.
    fn is_dormant(&self, audit: &Audit) -> bool {
        let Inventory { findings, packages, excused, .. } = &audit.inventory;
        let is_target = |package: Option<usize>, path: &str| {
            let package = package.map(|at| &packages[at]);
            let name = package.and_then(|it| it.purl.as_deref()).map(PackageName::of);
            let paths = [path].into_iter().chain(package.map(|it| it.path.as_str()));
            let places: Vec<_> = paths.map(|it| audit.places.absolute(it)).collect();
            self.target.covers(name.as_ref(), |glob| places.iter().any(|it| glob.matches(it)))
        };
        let weighs_less = |found: &&Located| {
            let (license, terms) = (&found.finding.license, found.finding.license.terms());
            let is_named = self
                .license
                .as_ref()
                .is_none_or(|waived| terms.iter().any(|term| waived.names(&term.id)));
            let is_lifted =
                || terms.iter().any(|it| facts::category_of(it) != facts::category(&it.id));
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
        };
        let own = findings.iter().filter(|found| found.package.is_none());
        let mut found = own.chain(packages.iter().flat_map(|it| &it.evidence)).filter(weighs_less);
        found.any(|found| is_target(found.package, &found.path))
            || excused.iter().any(|it| it.rule == self.rule && is_target(it.package, &it.path))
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
    /// A violation that lies in the policy itself.
    pub fn raise(&self, policy: &Policy, rule: Rule, message: String) -> Option<Violation> {
        let detail = Some(super::identity::words_hash([message.as_str()]));
        Some(Violation {
            detail,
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
    let mut used = vec![false; policy.waivers.len()];
    let (mut standing, mut waived) = (Vec::new(), Vec::new());
    for violation in violations {
        let package = violation.package.map(|at| &audit.inventory.packages[at]);
        let name = package.and_then(|package| package.purl.as_deref()).map(PackageName::of);
        let place = audit.places.absolute(&violation.path);
        let evidence =
            package.map(|package| evidence_places(package, &violation, audit)).unwrap_or_default();
        let at_path = |glob: &PathGlob| {
            glob.matches(&place)
                || !evidence.is_empty() && evidence.iter().all(|place| glob.matches(place))
        };
        let mut reason = None;
        for (waiver, used) in policy.waivers.iter().zip(&mut used) {
            let Some(covers) = waiver.answers(&violation) else { continue };
            if expired(waiver).is_none()
                && waiver.target.covers(name.as_ref(), at_path)
                && (!waiver.only_conditional || package.is_some_and(|found| found.is_conditional))
            {
                *used = true;
                reason = reason.or(covers.then_some(&waiver.reason));
            }
        }
        match reason {
            Some(reason) => waived.push(Waived { violation, reason: reason.clone() }),
            None => standing.push(violation),
        }
    }
    // Nothing can be said of a waiver for a package whose files could not be read.
    let unavailable = unavailable_packages(audit);
    let is_out_of_reach = |target: &Target| {
        unavailable.iter().any(|name| target.covers(Some(name), |_| target.package.is_some()))
    };
    for (waiver, used) in policy.waivers.iter().zip(used) {
        // Another system may need a waiver that this one does not.
        let used = used || waiver.only_conditional;
        if let Some(last_day) = expired(waiver) {
            standing.extend(waiver.complaint(
                policy,
                Rule::WaiverExpired,
                &format!("ended on {last_day}"),
            ));
        } else if !used
            && waiver.target.is_within(audit)
            && !is_out_of_reach(&waiver.target)
            && !waiver.is_dormant(audit)
        {
            standing.extend(waiver.complaint(policy, Rule::WaiverUnused, "matches nothing"));
        }
    }
    (standing, waived)
}

fn unavailable_packages(audit: &Audit) -> Vec<PackageName> {
    let Inventory { problems, packages, .. } = &audit.inventory;
    let unavailable = problems.iter().filter(|problem| problem.rule == Rule::LicenseUnavailable);
    unavailable
        .filter_map(|problem| packages[problem.package?].purl.as_deref())
        .map(PackageName::of)
        .collect()
}

/// The package's files that state the licence which a violation is about.
fn evidence_places(package: &Package, violation: &Violation, audit: &Audit) -> Vec<Place> {
    let terms = violation.license.as_ref().map(Expr::terms).unwrap_or_default();
    let states_it = |license: &Expr| terms.iter().any(|term| license.names(&term.id));
    let evidence = package.evidence.iter().filter(|found| {
        !matches!(found.standing, Standing::Aside(_)) && states_it(&found.finding.license)
    });
    evidence.map(|found| audit.places.absolute(&found.path)).collect()
}

impl Violation {
    /// The narrowest waiver that would cover it, as YAML to paste under `waivers:`.
    pub fn waiver(&self, audit: &Audit) -> Option<String> {
        if matches!(self.rule, Rule::WaiverExpired | Rule::WaiverUnused) {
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
        Some(format!(
            "- {target}\n  rule: {}{}\n  reason: TODO say who approved this, and why",
            self.rule.name(),
            license.unwrap_or_default()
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
