//! Gives every finding and package a ruling, and turns what is wrong into violations.

use std::ops::Range;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::clarify::{self, Clarified};
use super::decide::{Assessment, Cause, Decider, Owner, Setting};
use super::identity::{self, words_hash};
use super::{Audit, Decision, Policy, Ruling, Violation, waiver};
use crate::db::expr::Expr;
use crate::db::ids;
use crate::detect::{Finding, Kind};
use crate::digest::Algorithm;
use crate::inventory::{self, Located, Package, Problem, Scope};
use crate::parallel;
use crate::rule::{Rule, Severity};

/// Folders whose files the project's own licence does not speak for.
const OTHERS_FOLDERS: &[&str] =
    &["node_modules", "site-packages", "third-party", "third_party", "vendor"];
/// What joins a package's evidence and its chain to a message. Reports with room break the line there.
pub const EVIDENCE_JOINT: &str = "; stated in ";
pub const CHAIN_JOINT: &str = "; brought in by ";
const CHAIN_END: usize = 4;
const MOST_TERMS_QUOTED: usize = 3;
const QUOTE_CHARS: usize = 120;
const QUOTED_ALTERATIONS: usize = 3;

/// Fills in the rulings and the violations of an audit, and sets aside what is waived.
pub fn judge(policy: &Policy, audit: &mut Audit) {
    let clarified = clarify::apply(policy, audit);
    let mut judge = Judge::new(policy, audit);
    let package_settings: Vec<_> =
        audit.inventory.packages.iter().map(|package| judge.package_setting(package)).collect();
    let findings = &audit.inventory.findings;
    let parts = parallel::stretches(findings.len(), audit.jobs, |stretch| {
        let mut judge = Judge::new(policy, audit);
        let files = next_file(findings, stretch.start)..next_file(findings, stretch.end);
        (judge.findings(files, &package_settings), judge.violations)
    });
    let (finding_rulings, mut violations): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    let package_rulings = judge.packages(&package_settings, &clarified);
    judge.problems(&clarified);

    violations.extend([judge.violations, clarified.lapsed]);
    let mut violations = parallel::joined(violations);
    identity::drop_repeats(&mut violations, audit);
    (audit.finding_rulings, audit.package_rulings) =
        (parallel::joined(finding_rulings), package_rulings);
    (audit.violations, audit.waived) = waiver::apply(policy, audit, violations);
    sort(&mut audit.violations);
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

/// What is wrong with a licence statement, before it is given a place.
struct Complaint {
    rule: Rule,
    license: Expr,
    message: String,
    /// Tells apart complaints about the same licence.
    detail: Option<String>,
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

    fn setting(&self, path_entry: Option<usize>, scope: Scope, owner: Owner) -> Setting {
        let by_path = path_entry.and_then(|at| self.decider.policy.paths[at].scope);
        Setting { path_entry, scope: by_path.unwrap_or(scope), owner }
    }

    /// A package is at a path if its lock entry is, or if all of its evidence is.
    fn package_setting(&self, package: &Package) -> Setting {
        let path_entry = self.decider.policy.paths.iter().rposition(|entry| {
            let matches = |path: &str| entry.glob.matches(&self.audit.places.absolute(path));
            let mut evidence = package.evidence.iter();
            matches(&package.path)
                || evidence.len() > 0 && evidence.all(|found| matches(&found.path))
        });
        self.setting(
            path_entry,
            package.scope,
            if package.first_party { Owner::Project } else { Owner::Others },
        )
    }

    fn file_setting(&self, path: &str) -> Setting {
        let (policy, places) = (self.decider.policy, &self.audit.places);
        let place = places.absolute(path);
        // A licence that was read in the working directory says nothing about files outside it.
        let within = place.below(&places.working_folder).or(policy.stated_license().map(|_| path));
        let is_own = within.is_some_and(|path| {
            !path.split('/').rev().skip(1).any(|part| OTHERS_FOLDERS.contains(&part))
        });
        let path_entry = policy.paths.iter().rposition(|entry| entry.glob.matches(&place));
        self.setting(
            path_entry,
            Scope::Runtime,
            if is_own { Owner::Project } else { Owner::Others },
        )
    }

    /// One statement may speak for other files, as in REUSE.toml. It must hold for each of them.
    fn strictest_setting(&mut self, found: &Located, license: &'a Expr) -> Setting {
        let subjects = inventory::subjects(found);
        let settings: Vec<_> =
            subjects.iter().map(|path| narrowed(self.file_setting(path), &found.finding)).collect();
        let strictest =
            settings.into_iter().max_by_key(|&setting| self.assess(license, setting).badness());
        strictest.unwrap_or_else(|| self.file_setting(&found.path))
    }

    /// Judges a range of the findings that cuts no file.
    fn findings(&mut self, range: Range<usize>, package_settings: &[Setting]) -> Vec<Ruling> {
        let inventory = &self.audit.inventory;
        let mut rulings = Vec::with_capacity(range.len());
        for file in inventory.findings[range.clone()].chunk_by(|a, b| a.path == b.path) {
            let has_doubt = file.iter().any(|found| !found.finding.alternatives.is_empty());
            let certain = stated_with_certainty(if has_doubt { file } else { &[] });
            for found in file {
                let package = found.package.filter(|&at| !inventory.packages[at].first_party);
                let license = found.choice.as_ref().unwrap_or(&found.finding.license);
                let setting = match package {
                    Some(at) => package_settings[at],
                    None => self.strictest_setting(found, license),
                };
                let assessment = self.assess(license, setting);
                if package.is_none() {
                    let mut complaints: Vec<_> = assessment
                        .causes
                        .iter()
                        .map(|cause| complain(cause, license, Some(&found.finding)))
                        .collect();
                    complaints.extend(self.doubts(found, &certain, assessment.decision, setting));
                    self.raise_for_file(range.start + rulings.len(), complaints);
                }
                rulings.push(assessment.ruling(license));
            }
        }
        rulings
    }

    fn raise_for_file(&mut self, index: usize, complaints: Vec<Complaint>) {
        let Located { path, finding, .. } = &self.audit.inventory.findings[index];
        for mut complaint in complaints {
            if let Some(component) = &finding.component {
                complaint.message = format!("{component}: {}", complaint.message);
                complaint.detail = Some(words_hash(
                    [component.as_str()].into_iter().chain(complaint.detail.as_deref()),
                ));
            }
            let raised = self.place(complaint, path, finding.start_line);
            self.violations
                .extend(raised.map(|raised| Violation { finding: Some(index), ..raised }));
        }
    }

    fn packages(&mut self, settings: &[Setting], clarified: &Clarified) -> Vec<Option<Ruling>> {
        let packages = self.audit.inventory.packages.iter().zip(settings).enumerate();
        let ruling = |(index, (package, &setting)): (usize, (&'a Package, &Setting))| {
            let license = package.license.as_ref()?;
            let assessment = self.assess(license, setting);
            if !package.first_party {
                let evidence = if clarified.packages.contains(&index) {
                    &[]
                } else {
                    package.evidence.as_slice()
                };
                for (complaint, found) in
                    self.package_complaints(license, &assessment, evidence, setting)
                {
                    self.raise_for_package(index, complaint, found);
                }
            }
            Some(assessment.ruling(license))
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
        for cause in &assessment.causes {
            let terms = cause.license.terms();
            let shows_it =
                |found: &&Located| terms.iter().any(|term| found.finding.license.names(&term.id));
            let found = evidence.iter().find(shows_it);
            complaints.push((complain(cause, license, found.map(|found| &*found.finding)), found));
        }
        let certain = stated_with_certainty(evidence);
        for found in evidence {
            let doubts = self.doubts(found, &certain, assessment.decision, setting);
            complaints.extend(doubts.map(|doubt| (doubt, Some(found))));
        }
        complaints
    }

    fn raise_for_package(
        &mut self,
        index: usize,
        mut complaint: Complaint,
        evidence: Option<&Located>,
    ) {
        let inventory = &self.audit.inventory;
        let package = &inventory.packages[index];
        let mut message = format!("{}: {}", package.label(), complaint.message);
        if let Some(found) = evidence {
            message += &format!("{EVIDENCE_JOINT}{}:{}", found.path, found.finding.start_line);
        }
        let chain = inventory.chain(index);
        if chain.len() > 1 {
            message += &format!("{CHAIN_JOINT}{}", spell(&chain));
        }
        complaint.message = message;
        let raised = self.place(complaint, &package.path, package.line);
        self.violations.extend(raised.map(|raised| Violation { package: Some(index), ..raised }));
    }

    fn place(&self, complaint: Complaint, path: &str, line: u32) -> Option<Violation> {
        let Complaint { rule, license, message, detail } = complaint;
        let violation = Violation::raise(self.decider.policy, rule, path, line, message)?;
        Some(Violation { license: Some(license), detail, ..violation })
    }

    /// What is wrong with a finding's words, whatever its licence is decided to be.
    fn doubts(
        &self,
        found: &Located,
        certain: &HashSet<&str>,
        decision: Decision,
        setting: Setting,
    ) -> impl Iterator<Item = Complaint> + use<> {
        let finding = &found.finding;
        let license = &finding.license;
        let is_settled = || {
            let by_alternative = |id: &&str| certain.contains(id.trim_end_matches("-only"));
            license.terms().iter().all(|term| certain.contains(term.text_id()))
                || finding.alternatives.iter().any(by_alternative) && found.choice.is_some()
        };
        let worse = finding
            .alternatives
            .iter()
            .filter(|id| ids::is_common(id) && !is_settled())
            .map(|id| (self.decider.assess(&Expr::of(*id), setting).decision, id));
        let ambiguous = worse.filter(|(other, _)| *other > decision).max().map(|(other, id)| {
            let fate =
                if other == Decision::Deny { "would be denied" } else { "would need review" };
            let message = format!("the words of {license} fit {id} just as well, which {fate}");
            Complaint {
                rule: Rule::LicenseAmbiguous,
                license: license.clone(),
                message,
                detail: None,
            }
        });
        ambiguous.into_iter().chain(modified(finding))
    }

    fn problems(&mut self, clarified: &Clarified) {
        let (policy, inventory) = (self.decider.policy, &self.audit.inventory);
        let minimum = policy.minimum.unwrap_or(Algorithm::Sha256);
        let mut further =
            inventory::check_sources(inventory, minimum, policy.registries.as_deref());
        if policy.require_files {
            further.extend(inventory::taken_on_trust(inventory));
        }
        for problem in
            inventory.problems.iter().chain(&further).filter(|problem| !clarified.answers(problem))
        {
            let Problem { rule, path, line, package, license, message, remedy } = problem.clone();
            let detail = identity::problem_detail(problem, inventory);
            let raised = Violation::raise(policy, rule, &path, line, message);
            self.violations.extend(raised.map(|raised| Violation {
                package,
                license,
                remedy,
                detail,
                ..raised
            }));
        }
    }
}

/// A long chain is shown by its two ends.
fn spell(chain: &[&Package]) -> String {
    let joined =
        |part: &[&Package]| part.iter().map(|link| link.label()).collect::<Vec<_>>().join(" > ");
    match chain.len() {
        length if length <= 2 * CHAIN_END => joined(chain),
        length => format!(
            "{} > … > {}",
            joined(&chain[..CHAIN_END]),
            joined(&chain[length - CHAIN_END..])
        ),
    }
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

fn complain(cause: &Cause, whole: &Expr, finding: Option<&Finding>) -> Complaint {
    let Cause { rule, license, predicate } = cause;
    let is_unknown = *rule == Rule::LicenseUnknown && license.names(ids::UNKNOWN);
    let excerpt = finding.filter(|_| is_unknown).map(|finding| &*finding.excerpt);
    // These names stand for a kind of terms, so only the words say what is wrong.
    let is_kind = license.names(ids::RESTRICTED) || license.names(ids::PROPRIETARY);
    let words = finding.filter(|finding| is_kind && finding.kind == Kind::Notice);
    let predicate = match words {
        Some(finding) => &format!("{predicate}; it reads \"{}\"", opening(&finding.excerpt)),
        None => predicate,
    };
    let message = match excerpt {
        Some(excerpt) => format!("no known licence fits \"{}\"", opening(excerpt)),
        None if is_unknown => "no known licence fits its terms".into(),
        None if license == whole || whole.terms().len() > MOST_TERMS_QUOTED => {
            format!("{license} {predicate}")
        }
        None => format!("{license} (in {whole}) {predicate}"),
    };
    Complaint {
        rule: *rule,
        license: license.clone(),
        message,
        detail: excerpt.map(|excerpt| words_hash([excerpt])),
    }
}

fn modified(finding: &Finding) -> Option<Complaint> {
    let changes: Vec<_> = finding.alterations.iter().map(ToString::to_string).collect();
    let mut quoted = changes.chunks(QUOTED_ALTERATIONS).next()?.join(", and ");
    if changes.len() > QUOTED_ALTERATIONS {
        quoted += &format!(", and {} more", changes.len() - QUOTED_ALTERATIONS);
    }
    Some(Complaint {
        rule: Rule::LicenseModified,
        license: finding.license.clone(),
        message: format!("this is not plain {}: it {quoted}", finding.license),
        detail: Some(words_hash(changes.iter().map(String::as_str))),
    })
}

/// The first words of an excerpt on one line, without comment marks and without addresses' credentials.
fn opening(excerpt: &str) -> String {
    let mut quote = String::new();
    for word in excerpt.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)) {
        let word =
            if word.contains("://") { inventory::without_credentials(word) } else { word.into() };
        if quote.chars().count() + word.chars().count() > QUOTE_CHARS {
            quote.push('…');
            break;
        }
        quote.extend([&word, " "]);
    }
    quote.trim_end().to_owned()
}
