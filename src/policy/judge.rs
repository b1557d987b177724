//! Gives every finding and package a ruling, and turns what is wrong into violations.

mod setting;

use std::ops::Range;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::clarify::{self, Clarified};
use super::complaint::Complaint;
use super::decide::{self, Assessment, Decider, Owner, Setting};
use super::fold::{self, ONE_DECISION};
use super::identity::{self, words_hash};
use super::outcome::Alias;
use super::{
    Audit, Decision, Policy, Ruling, Violation, ban, blocked, components, dismiss, grounds, waiver,
};
use crate::db::expr::Expr;
use crate::db::ids;
use crate::detect::{Finding, Kind, manifest};
use crate::digest::Algorithm;
use crate::inventory::{self, FoundIn, Located, Package, Standing};
use crate::parallel;
use crate::problem::{Ground, Problem};
use crate::role::FileRole;
use crate::rule::{Rule, Severity};
use crate::scope::Scope;

/// Fills in the rulings and the violations of an audit, and sets aside what is waived.
pub fn judge(policy: &Policy, audit: &mut Audit) {
    let of_dismissals = dismiss::apply(policy, audit);
    let clarified = clarify::apply(policy, audit);
    let mut judge = Judge::new(policy, audit);
    let package_settings: Vec<_> =
        audit.inventory.packages.iter().map(|package| judge.package_setting(package)).collect();
    let findings = &audit.inventory.findings;
    let parts = parallel::stretches(findings.len(), |stretch| {
        let mut judge = Judge::new(policy, audit);
        let files = next_file(findings, stretch.start)..next_file(findings, stretch.end);
        (judge.findings(files, &package_settings, &clarified), judge.violations)
    });
    let (finding_rulings, of_files): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    judge.violations = parallel::joined(of_files);
    let package_rulings = judge.packages(&package_settings, &clarified);
    judge.problems(&clarified, &package_settings);
    judge.leftovers();
    judge.violations.extend(ban::violations(policy, audit, &package_settings));

    let mut violations = judge.violations;
    violations.extend(
        [clarified.lapsed, of_dismissals, components::unused(policy, audit)].into_iter().flatten(),
    );
    (audit.finding_rulings, audit.package_rulings) =
        (parallel::joined(finding_rulings), package_rulings);
    audit.package_scopes = package_settings.iter().map(|setting| setting.scope).collect();
    blocked::apply(&violations, audit);
    identity::drop_repeats(&mut violations, audit);
    (audit.violations, audit.waived) = waiver::apply(policy, audit, violations);
    sort(&mut audit.violations);
}

/// A run that read nothing has checked nothing. No baseline or waiver makes that old news.
pub fn warn_if_nothing_was_read(policy: &Policy, audit: &mut Audit, path: &str) {
    let is_told =
        !audit.failures.is_empty() || audit.violations.iter().any(|it| it.rule == Rule::NotCovered);
    if audit.files_read == 0 && !is_told {
        let mut reasons: Vec<_> =
            audit.skipped.iter().map(|skipped| skipped.reason.name()).collect();
        reasons.sort_unstable();
        reasons.dedup();
        let cause = if reasons.is_empty() {
            "there is none".into()
        } else {
            format!("each was skipped ({})", reasons.join(", "))
        };
        let raised = Violation::raise(
            policy,
            Rule::NotCovered,
            path,
            1,
            format!("no file was read: {cause}"),
        );
        let remedy = Some("Check the PATH, and `exclude` in the policy.".into());
        audit.violations.extend(raised.map(|raised| Violation { remedy, ..raised }));
    }
}

/// Those of each severity are nearly in order already, so they are sorted apart.
fn sort(violations: &mut Vec<Violation>) {
    let mut warnings: Vec<_> =
        violations.extract_if(.., |violation| violation.severity != Severity::Error).collect();
    for alike in [&mut *violations, &mut warnings] {
        alike.sort_by(|a, b| (&a.path, a.line, a.rule).cmp(&(&b.path, b.line, b.rule)));
    }
    violations.append(&mut warnings);
}

/// The first finding from `at` on that is the first of its file.
fn next_file(findings: &[Located], at: usize) -> usize {
    let Some(before) = findings[..at].last() else { return 0 };
    at + findings[at..].partition_point(|found| found.path == before.path)
}

/// What the policy makes of a runtime dependency under `license`, and any conflict with the project's licence.
pub fn rule_on(policy: &Policy, license: &Expr) -> (Ruling, Vec<String>) {
    let setting = Setting { path_entry: None, scope: Scope::Runtime, owner: Owner::Others };
    let assessment = Decider { policy, own: None }.assess(license, setting);
    let conflicts =
        assessment.causes.iter().filter(|cause| cause.rule == Rule::LicenseIncompatible);
    let conflicts =
        conflicts.map(|cause| format!("{} {}", cause.license, cause.predicate)).collect();
    (assessment.ruling(license), conflicts)
}

struct Judge<'a> {
    decider: Decider<'a>,
    audit: &'a Audit,
    /// A large tree states a few licences many times.
    assessments: HashMap<(&'a Expr, Setting), Rc<Assessment>>,
    violations: Vec<Violation>,
}

impl<'a> Judge<'a> {
    fn new(policy: &'a Policy, audit: &'a Audit) -> Self {
        let decider = Decider { policy, own: audit.project.license.as_ref() };
        Self { decider, audit, assessments: HashMap::default(), violations: Vec::new() }
    }

    fn assess(&mut self, license: &'a Expr, setting: Setting) -> Rc<Assessment> {
        let fresh = || Rc::new(self.decider.assess(license, setting));
        self.assessments.entry((license, setting)).or_insert_with(fresh).clone()
    }

    /// Each licence of a package is decided where the files lie that state it.
    fn assess_package(
        &mut self,
        package: &Package,
        license: &'a Expr,
        setting: Setting,
    ) -> Rc<Assessment> {
        if self.decider.policy.paths.is_empty() {
            return self.assess(license, setting);
        }
        let by_license = by_license(&package.evidence, Located::judged);
        let parts =
            if let Expr::And(parts) = license { &parts[..] } else { std::slice::from_ref(license) };
        let settings: Vec<_> = (parts.iter())
            .map(|part| {
                let names_it = |it: &Expr| part.terms().iter().any(|term| it.names(&term.id));
                let stating = stating(&by_license, part);
                let is_locked = package.locked_license.as_ref().is_some_and(names_it);
                if is_locked { setting } else { self.setting_in(package, stating, setting) }
            })
            .collect();
        let apart =
            parts.iter().zip(&settings).map(|(part, &setting)| self.decider.assess(part, setting));
        match settings.iter().any(|it| *it != setting).then(|| decide::all(apart)).flatten() {
            Some(assessment) => Rc::new(assessment),
            None => self.assess(license, setting),
        }
    }

    /// Judges a range of the findings that cuts no file.
    fn findings(
        &mut self,
        range: Range<usize>,
        package_settings: &[Setting],
        clarified: &Clarified,
    ) -> Vec<Ruling> {
        let inventory = &self.audit.inventory;
        let mut rulings = Vec::with_capacity(range.len());
        for file in inventory.findings[range.clone()].chunk_by(|a, b| a.path == b.path) {
            let has_doubt = file.iter().any(|found| !found.finding.alternatives.is_empty());
            let certain = stated_with_certainty(if has_doubt { file } else { &[] });
            for found in file {
                let package = found.package.filter(|at| {
                    !inventory.packages[*at].is_judged_by_file() || clarified.packages.contains(at)
                });
                let setting = match package {
                    Some(at) => {
                        self.setting_in(&inventory.packages[at], [found], package_settings[at])
                    }
                    None => self.strictest_setting(found, found.judged()),
                };
                let assessment = self.assess(found.judged(), setting);
                if let Some(copied) = &found.finding.copied {
                    let raised = Complaint::of_copy(&assessment, &found.finding, copied)
                        .and_then(|it| self.place(it, &found.path, found.finding.start_line));
                    let (finding, scope) = (Some(range.start + rulings.len()), setting.scope);
                    self.violations.extend(raised.map(|it| Violation { finding, scope, ..it }));
                } else if package.is_none() {
                    let causes = assessment.causes.iter().filter(|_| found.governs());
                    let of_cause =
                        |cause| Complaint::of(cause, found.judged(), Some(&found.finding));
                    let mut complaints: Vec<_> = causes.map(of_cause).collect();
                    complaints.extend(self.doubts(found, &certain, assessment.decision, setting));
                    self.raise_for_file(range.start + rulings.len(), complaints, setting.scope);
                }
                let ruling = self.ruling(&assessment, found.judged(), std::slice::from_ref(found));
                let ruling = Ruling { ships: setting.scope.ships(), ..ruling };
                rulings.push(match found.standing {
                    Standing::Governs => ruling,
                    _ => Ruling { decision: ruling.decision.min(Decision::Review), ..ruling },
                });
            }
        }
        rulings
    }

    /// A package raises one violation for many findings, and none of them is allowed if it is an error.
    fn ruling(&self, assessment: &Assessment, license: &Expr, evidence: &[Located]) -> Ruling {
        let is_modified = evidence.iter().any(|it| it.finding.is_modified() && it.governs());
        let raised = assessment.causes.iter().map(|cause| cause.rule);
        let mut raised = raised.chain(is_modified.then_some(Rule::LicenseModified));
        let error =
            raised.find(|&rule| self.decider.policy.severity(rule) == Some(Severity::Error));
        let mut ruling = assessment.ruling(license);
        error.into_iter().for_each(|rule| ruling.block(rule, Decision::Deny));
        ruling
    }

    fn raise_for_file(&mut self, index: usize, complaints: Vec<Complaint>, scope: Scope) {
        let Located { path, finding, role, package, .. } = &self.audit.inventory.findings[index];
        let package = package.filter(|&at| !self.audit.inventory.packages[at].first_party);
        // A heading in a licence file is no part of a violation's identity, which baselines hold.
        let is_identified = *role != FileRole::License || finding.kind == Kind::VendorBlock;
        let mut all = Vec::new();
        for mut complaint in complaints {
            if let Some(component) = finding.component.as_ref().filter(|_| is_identified) {
                let of_component = |detail: &Option<String>| {
                    Some(words_hash([component.as_str()].into_iter().chain(detail.as_deref())))
                };
                complaint.message = format!("{component}: {}", complaint.message);
                complaint.grounds.push(Ground::Words(component.clone()));
                complaint.detail = of_component(&complaint.detail);
                for alias in complaint.aliases.iter_mut().filter(|alias| alias.detail.is_some()) {
                    alias.detail = of_component(&alias.detail);
                }
            }
            if let Some(at) = package {
                complaint.message =
                    format!("{}: {}", self.audit.inventory.packages[at].label(), complaint.message);
            }
            let raised = self.place(complaint, path, finding.start_line);
            all.extend(raised.map(|raised| Violation {
                finding: Some(index),
                package,
                scope,
                ..raised
            }));
        }
        self.violations.extend(fold::by_decision(all));
    }

    fn packages(&mut self, settings: &[Setting], clarified: &Clarified) -> Vec<Option<Ruling>> {
        let packages = self.audit.inventory.packages.iter().zip(settings).enumerate();
        let ruling = |(index, (package, &setting)): (usize, (&'a Package, &Setting))| {
            let license = package.license.as_ref()?;
            let assessment = self.assess_package(package, license, setting);
            let is_clarified = clarified.packages.contains(&index);
            let evidence = if is_clarified { &[] } else { package.evidence.as_slice() };
            if !package.first_party {
                let mut complaints =
                    self.package_complaints(license, &assessment, evidence, setting);
                // What a component's files state was raised at those files, or for the dependency around it.
                if package.is_vendored() {
                    complaints.retain(|(_, found)| {
                        found.is_none() && package.found_in == FoundIn::Component
                    });
                }
                let raised = complaints
                    .into_iter()
                    .filter_map(|(it, found)| self.place_at_package(index, it, found));
                let raised =
                    raised.map(|raised| Violation { scope: setting.scope, ..raised }).collect();
                self.violations.extend(fold::by_decision(raised));
            }
            let ruling = self.ruling(&assessment, license, evidence);
            Some(Ruling { ships: setting.scope.ships(), ..ruling })
        };
        packages.map(ruling).collect()
    }

    fn package_complaints(
        &self,
        license: &Expr,
        assessment: &Assessment,
        evidence: &'a [Located],
        setting: Setting,
    ) -> Vec<(Complaint, Option<&'a Located>)> {
        let mut complaints = Vec::new();
        let by_license =
            by_license(if assessment.causes.is_empty() { &[] } else { evidence }, |it| {
                &it.finding.license
            });
        for cause in &assessment.causes {
            let found = stating(&by_license, &cause.license).into_iter().min_by_key(|found| {
                let is_other_choice =
                    matches!(found.judged(), Expr::Or(_)) && found.judged() != &cause.license;
                (is_other_choice, !found.is_own)
            });
            let complaint = Complaint::of(cause, license, found.map(|found| &*found.finding));
            complaints.push((complaint, found));
        }
        let certain = stated_with_certainty(evidence);
        let mut doubts = Vec::new();
        for found in evidence {
            let raised = self.doubts(found, &certain, assessment.decision, setting);
            // Bundled code brings old variants of licences by the dozen, and they restrict nothing.
            let follows_another_text = || {
                let mut texts = evidence.iter().filter(|it| it.finding.score.is_some());
                let first = texts.find(|it| it.path == found.path);
                first.is_some_and(|first| first.finding.start_line < found.finding.start_line)
            };
            let is_bundled = || !found.is_own || follows_another_text();
            let raised =
                raised.into_iter().filter(|it| it.rule != Rule::LicenseReworded || !is_bundled());
            doubts.extend(raised.map(|doubt| (doubt, Some(found))));
        }
        // One look at the package settles a doubt about any version of a licence.
        let mut seen: HashMap<_, _> = complaints
            .iter()
            .enumerate()
            .map(|(at, (it, _))| (family_of(&it.license), at))
            .collect();
        for (doubt, found) in doubts {
            let is_settled_once = matches!(doubt.rule, Rule::LicenseReview | Rule::LicenseUnknown);
            let first = is_settled_once
                .then(|| *seen.entry(family_of(&doubt.license)).or_insert(complaints.len()));
            match first.and_then(|first| complaints.get_mut(first)) {
                Some((first, _)) => first.grounds.extend(doubt.grounds),
                None => complaints.push((doubt, found)),
            }
        }
        complaints
    }

    fn place_at_package(
        &self,
        index: usize,
        mut complaint: Complaint,
        evidence: Option<&Located>,
    ) -> Option<Violation> {
        let inventory = &self.audit.inventory;
        let package = &inventory.packages[index];
        complaint.message = format!("{}: {}", package.label(), complaint.message);
        // A package's own terms are read as a whole, so any of them bears on the others.
        let bearing =
            if grounds::is_kind_of_terms(&complaint.license) { &package.evidence[..] } else { &[] };
        let counting = bearing.iter().filter(|it| !matches!(it.standing, Standing::Aside(_)));
        let further: Vec<_> = counting.filter_map(|it| grounds::terms_of(&it.finding)).collect();
        complaint.grounds.extend(further);
        let stated_in = evidence.map(|found| (found.path.clone(), found.finding.start_line));
        let chain = inventory.chain(index);
        let raised = self.place(complaint, &package.path, package.line)?;
        Some(Violation { package: Some(index), stated_in, chain, ..raised })
    }

    fn place(&self, complaint: Complaint, path: &str, line: u32) -> Option<Violation> {
        let Complaint { rule, license, message, detail, aliases, grounds } = complaint;
        let violation = Violation::raise(self.decider.policy, rule, path, line, message)?;
        Some(Violation { license: Some(license), detail, aliases, grounds, ..violation })
    }

    /// What is wrong with a finding besides the decision on the licence of its file or package.
    fn doubts(
        &self,
        found: &Located,
        certain: &HashSet<&str>,
        decision: Decision,
        setting: Setting,
    ) -> Vec<Complaint> {
        let doubt = match found.standing {
            Standing::Aside(_) => return Vec::new(),
            Standing::Governs => self.ambiguity(found, certain, decision, setting),
            Standing::Doubtful(reason) => {
                let package = found.package.map(|at| &self.audit.inventory.packages[at]);
                let setting = package.map_or(setting, |it| self.setting_in(it, [found], setting));
                let assessment = self.decider.assess(found.judged(), setting);
                // Outside a dependency's notices, a doubt is worth a look only if it could block.
                let is_slight = found.package.is_some()
                    && assessment.decision < Decision::Deny
                    && found.role != FileRole::Notices;
                Complaint::of_doubtful(&assessment, &found.finding, reason).filter(|_| !is_slight)
            }
        };
        doubt.into_iter().chain(Complaint::of_changes(&found.finding, found.standing)).collect()
    }

    fn ambiguity(
        &self,
        found: &Located,
        certain: &HashSet<&str>,
        decision: Decision,
        setting: Setting,
    ) -> Option<Complaint> {
        let Finding { license, alternatives, .. } = &*found.finding;
        let is_settled = || {
            let by_alternative = |id: &&str| certain.contains(id.trim_end_matches("-only"));
            license.terms().iter().all(|term| certain.contains(term.text_id()))
                || alternatives.iter().any(by_alternative) && found.choice.is_some()
        };
        let rivals = alternatives.iter().filter(|id| ids::is_common(id) && !is_settled());
        let rivals = rivals.map(|id| (self.decider.assess(&Expr::of(*id), setting).decision, id));
        let (other, id) = rivals.filter(|(other, _)| *other > decision).max()?;
        let fate = if other == Decision::Deny { "would be denied" } else { "would need review" };
        let message = format!("the words of {license} fit {id} just as well, which {fate}");
        Some(Complaint::new(Rule::LicenseAmbiguous, license, message))
    }

    /// Nothing runs such a file, so a licence that is denied there asks only for a review.
    fn leftovers(&mut self) {
        for left in &self.audit.inventory.leftovers {
            let setting = Setting { scope: left.scope, ..self.file_setting(&left.path) };
            if self.assess(&left.license, setting).decision == Decision::Deny {
                let subject = left.package.as_deref().unwrap_or("this file");
                let message = format!(
                    "{subject} is under {}, which the policy denies. A later layer deletes or replaces it, but the image still holds it in {}",
                    left.license, left.layer
                );
                let raised = self.place(
                    Complaint::new(Rule::LicenseReview, &left.license, message),
                    &left.path,
                    left.line,
                );
                let remedy = Some("Delete it in the step that adds it, or build in stages.".into());
                self.violations.extend(raised.map(|raised| Violation { remedy, ..raised }));
            }
        }
    }

    fn problems(&mut self, clarified: &Clarified, settings: &[Setting]) {
        let (policy, inventory) = (self.decider.policy, &self.audit.inventory);
        let minimum = policy.minimum.unwrap_or(Algorithm::Sha256);
        let mut further =
            inventory::check_sources(inventory, minimum, policy.registries.as_deref());
        if policy.require_files {
            further.extend(inventory::taken_on_trust(inventory));
        }
        let mut folding = Vec::new();
        for problem in
            inventory.problems.iter().chain(&further).filter(|problem| !clarified.answers(problem))
        {
            let Problem { rule, path, line, package, license, message, remedy, may_fold, .. } =
                problem.clone();
            let detail = identity::problem_detail(problem, inventory);
            let grounds = grounds::of_problem(problem, package.map(|at| &inventory.packages[at]));
            let scope =
                package.map_or_else(|| self.file_setting(&path).scope, |at| settings[at].scope);
            // Whoever has accepted the licence of the files has seen that the manifest is wrong.
            let aliases = license.iter().filter(|_| rule == Rule::LicenseMismatch);
            let aliases =
                aliases.flat_map(|it| ONE_DECISION.map(|rule| Alias::covering(rule, it.clone())));
            let aliases = aliases.collect();
            let raised = Violation::raise(policy, rule, &path, line, message);
            let raised = raised.map(|it| Violation {
                package,
                license,
                remedy,
                detail,
                aliases,
                scope,
                grounds,
                ..it
            });
            if may_fold { &mut folding } else { &mut self.violations }.extend(raised);
        }
        fold::fold_mismatches(&mut self.violations, folding);
    }
}

fn family_of(license: &Expr) -> String {
    manifest::families(license).concat()
}

fn narrowed(file: Setting, finding: &Finding) -> Setting {
    let owner = match (file.owner, finding.kind) {
        (Owner::Others, _) | (_, Kind::VendorBlock) => Owner::Others,
        (_, Kind::Text) => Owner::ProjectAsText,
        _ => Owner::Project,
    };
    Setting { owner, ..file }
}

/// The licences that a tag or a manifest names, which settles a doubt about words nearby.
fn stated_with_certainty(findings: &[Located]) -> HashSet<&str> {
    let certain =
        findings.iter().filter(|found| matches!(found.finding.kind, Kind::Tag | Kind::Manifest));
    certain.flat_map(|found| found.finding.license.terms()).map(|term| term.text_id()).collect()
}

type ByLicense<'a> = HashMap<&'a str, Vec<&'a Located>>;

/// The findings that govern, under each licence that they name.
fn by_license<'a>(evidence: &'a [Located], license: fn(&Located) -> &Expr) -> ByLicense<'a> {
    let mut found = ByLicense::default();
    for located in evidence.iter().filter(|it| it.governs()) {
        license(located)
            .terms()
            .into_iter()
            .for_each(|term| found.entry(&term.id).or_default().push(located));
    }
    found
}

/// Those that name one of these licences, in the order of the evidence.
fn stating<'a>(found: &ByLicense<'a>, license: &Expr) -> Vec<&'a Located> {
    let lists = license.terms().into_iter().filter_map(|term| found.get(&*term.id));
    let mut stating: Vec<_> = lists.flatten().copied().collect();
    stating.sort_by_key(|it| std::ptr::from_ref(*it));
    stating
}
