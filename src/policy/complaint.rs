//! What is wrong with a licence statement, in words, before it is given a place.

use super::decide::{Assessment, Cause};
use super::grounds::{changes_of, is_kind_of_terms, terms_of};
use super::identity::{alterations_hash, words_hash};
use super::outcome::Alias;
use crate::db::expr::Expr;
use crate::db::{facts, ids};
use crate::detect::{Alteration, Copied, Finding, Kind};
use crate::ecosystem::model::address;
use crate::inventory::Standing;
use crate::problem::Ground;
use crate::rule::Rule;

const MOST_TERMS_QUOTED: usize = 3;
const QUOTE_CHARS: usize = 120;
const QUOTED_ALTERATIONS: usize = 3;

pub struct Complaint {
    pub rule: Rule,
    pub license: Expr,
    pub message: String,
    /// Tells apart complaints about the same licence.
    pub detail: Option<String>,
    pub aliases: Vec<Alias>,
    pub grounds: Vec<Ground>,
}

impl Complaint {
    pub fn new(rule: Rule, license: &Expr, message: String) -> Self {
        Self {
            rule,
            license: license.clone(),
            message,
            detail: None,
            aliases: Vec::new(),
            grounds: Vec::new(),
        }
    }

    /// `whole` is the expression that the cause is a part of, and `finding` states it.
    pub fn of(cause: &Cause, whole: &Expr, finding: Option<&Finding>) -> Self {
        let Cause { rule, license, predicate } = cause;
        let is_unknown = *rule == Rule::LicenseUnknown && license.names(ids::UNKNOWN);
        let excerpt = finding.filter(|_| is_unknown).map(|finding| &*finding.excerpt);
        // These names stand for a kind of terms, so only the words say what is wrong.
        let is_kind = license.names(ids::RESTRICTED) || license.names(ids::PROPRIETARY);
        let words =
            finding.filter(|it| is_kind && (it.rule.is_some() || it.kind == Kind::Manifest));
        let quote = words.map(|it| format!("; it reads \"{}\"", opening(&it.excerpt)));
        let name = ids::unlisted_name(&license.terms()[0].id).map(|name| format!(" ({name})"));
        let (name, quote) = (name.unwrap_or_default(), quote.unwrap_or_default());
        let message = match excerpt {
            Some(excerpt) => format!("no known licence fits \"{}\"", opening(excerpt)),
            None if is_unknown => "no known licence fits its terms".into(),
            None if license == whole || whole.has_more_terms_than(MOST_TERMS_QUOTED) => {
                format!("{license}{name} {predicate}{quote}")
            }
            None => format!("{license}{name} (in {whole}) {predicate}{quote}"),
        };
        let mut complaint = Self::new(*rule, license, message);
        complaint.detail = excerpt.map(|excerpt| words_hash([excerpt]));
        complaint.grounds.extend(finding.filter(|_| is_kind_of_terms(license)).and_then(terms_of));
        // Whoever accepted the plain copyleft has accepted it with an exception.
        if let Expr::Term(term) = license
            && facts::category_of(term) != facts::category(&term.id)
        {
            for license in [license.clone(), Expr::of(term.id.clone())] {
                complaint.aliases.push(Alias::covering(Rule::LicenseDenied, license));
            }
        }
        complaint
    }

    /// `code-copied`, unless the origin's licence is allowed and its notice is there.
    pub fn of_copy(assessment: &Assessment, finding: &Finding, copied: &Copied) -> Option<Self> {
        let (license, origin) =
            (&finding.license, finding.component.as_deref().unwrap_or_default());
        let cause = assessment.causes.iter().max_by_key(|cause| cause.rule != Rule::LicenseReview);
        let (wrong, fault) = match cause {
            Some(_) if license.names(ids::UNKNOWN) => (license, "its licence is not known".into()),
            Some(cause) => (&cause.license, format!("{} {}", cause.license, cause.predicate)),
            None if copied.lacks_notice => (license, format!("its {license} notice is missing")),
            None => return None,
        };
        let message = format!(
            "lines {}-{} match {}:{}-{} of {origin} ({}%), and {fault}",
            finding.start_line,
            finding.end_line,
            copied.path,
            copied.start_line,
            copied.end_line,
            copied.percent()
        );
        let identity = format!("{:016x}", copied.identity);
        let (detail, grounds) = (Some(identity.clone()), vec![Ground::Exact(identity)]);
        Some(Self { detail, grounds, ..Self::new(Rule::CodeCopied, wrong, message) })
    }

    /// The review that a doubtful finding asks for. `reason` says where it stands.
    pub fn of_doubtful(assessment: &Assessment, finding: &Finding, reason: &str) -> Option<Self> {
        let cause =
            assessment.causes.iter().max_by_key(|cause| cause.rule != Rule::LicenseReview)?;
        let mut complaint = Self::of(cause, &cause.license, Some(finding));
        if cause.rule != Rule::LicenseUnknown {
            complaint.rule = Rule::LicenseReview;
            complaint.message = format!(
                "{} stands {reason}; where it does apply, it {}",
                cause.license, cause.predicate
            );
            let sterner = [Rule::LicenseDenied, Rule::LicenseIncompatible, Rule::LicenseMismatch];
            complaint.aliases.extend(sterner.map(|it| Alias::covering(it, cause.license.clone())));
        }
        Some(complaint)
    }

    /// `license-modified`, or else `license-reworded`. A restriction that is doubtful asks for a review.
    pub fn of_changes(finding: &Finding, standing: Standing) -> Option<Self> {
        let Finding { license, alterations, rewordings, .. } = finding;
        let mut all: Vec<_> = alterations.iter().chain(rewordings).collect();
        all.sort_by_key(|change| change.line);
        let shown = if finding.is_modified() { alterations.iter().collect() } else { all.clone() };
        let quoted = quote(&shown)?;
        let (rule, message) = match standing {
            _ if !finding.is_modified() => {
                (Rule::LicenseReworded, format!("this differs from {license}: it {quoted}"))
            }
            Standing::Governs => {
                (Rule::LicenseModified, format!("this is not plain {license}: it {quoted}"))
            }
            Standing::Doubtful(reason) | Standing::Aside(reason) => {
                (Rule::LicenseReview, format!("a changed {license} stands {reason}: it {quoted}"))
            }
        };
        // Any accepted change to this licence covers one that does not block.
        let detail = (rule == Rule::LicenseModified).then(|| alterations_hash(&all));
        let alias = Alias { detail, ..Alias::covering(Rule::LicenseModified, license.clone()) };
        Some(Self {
            detail: Some(alterations_hash(&shown)),
            aliases: vec![alias],
            grounds: changes_of(finding),
            ..Self::new(rule, license, message)
        })
    }
}

fn quote(changes: &[&Alteration]) -> Option<String> {
    let first = changes.chunks(QUOTED_ALTERATIONS).next()?;
    let mut quoted = first.iter().map(ToString::to_string).collect::<Vec<_>>().join(", and ");
    if changes.len() > first.len() {
        quoted += &format!(", and {} more", changes.len() - first.len());
    }
    Some(quoted)
}

/// The first words of an excerpt on one line, without comment marks and without addresses' credentials.
fn opening(excerpt: &str) -> String {
    let mut quote = String::new();
    for word in excerpt.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)) {
        let word =
            if word.contains("://") { address::without_credentials(word) } else { word.into() };
        if quote.chars().count() + word.chars().count() > QUOTE_CHARS {
            quote.push('…');
            break;
        }
        quote.extend([&word, " "]);
    }
    quote.trim_end().to_owned()
}
