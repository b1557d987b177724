//! What the documents for outsiders say about a product. The verdict and the reasons behind it are no part of that.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;

use foldhash::HashSet;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::component::{self, Component};
use crate::db::expr::{Expr, Term};
use crate::db::ids;
use crate::detect::{Kind, holder};
use crate::inventory::{Located, Package, Standing, altered};
use crate::policy::{Audit, Decision};
use crate::problem::Problem;
use crate::role::FileRole;
use crate::scope::Scope;

const NOT_IN_URLS: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// The policy in force, without the folders that it lies in.
pub fn policy_name(audit: &Audit) -> Cow<'_, str> {
    Path::new(&audit.policy)
        .file_name()
        .map_or(audit.policy.as_str().into(), |it| it.to_string_lossy())
}

/// The places where components may have gone unseen, and that no waiver says are harmless.
pub fn open_gaps(audit: &Audit) -> Vec<&Problem> {
    let waived = audit.waived.iter().map(|waived| &waived.violation);
    let waived: HashSet<_> = waived.map(|it| (it.rule, it.path.as_str(), it.package)).collect();
    component::gaps(audit)
        .filter(|gap| !waived.contains(&(gap.rule, gap.path.as_str(), gap.package)))
        .collect()
}

/// What a reader must know if components may be missing.
pub fn shortfall(audit: &Audit) -> Option<&'static str> {
    if audit.failures.is_empty() {
        let sentence = "Some parts could not be examined, so this list may lack components.";
        (!open_gaps(audit).is_empty()).then_some(sentence)
    } else {
        Some("This list is incomplete: some files could not be read.")
    }
}

/// The statements that govern the project's own files. Those in files for development count only if they are not allowed.
pub fn own_statements(audit: &Audit) -> Vec<&Located> {
    let own = component::own_findings(audit).filter(|(found, ruling)| {
        found.governs()
            && found.finding.copied.is_none()
            && component::vendored_name(found).is_none()
            && (ruling.decision != Decision::Allow
                || !audit.development_files.contains(&found.path))
    });
    own.map(|(found, _)| found).collect()
}

/// A component's findings without those about its tests, its documents or other works, unless it has no others.
pub fn shipped_evidence<'a>(component: &Component<'a>) -> Vec<&'a Located> {
    let mut evidence = component.evidence();
    let counts =
        |found: &&Located| !matches!(found.standing, Standing::Aside(_)) || found.role.is_legal();
    if evidence.iter().any(|found| counts(found) && found.finding.kind != Kind::Manifest) {
        evidence.retain(counts);
    }
    evidence.retain(|found| found.role != FileRole::TestData || found.governs());
    evidence
}

/// Whether the policy states its licence, which settles what its files say.
pub fn is_clarified(component: &Component) -> bool {
    !component.entries.is_empty() && component.packages().all(|package| package.is_clarified)
}

/// A finding's licence, under a name of its own if its terms are altered.
pub fn as_found(found: &Located) -> Expr {
    found.finding.license.map_terms(&|term| match found.finding.is_modified()
        && ids::license(&term.id).is_some()
    {
        true => Expr::Term(altered::term(term, &found.finding.alterations)),
        false => Expr::Term(term.clone()),
    })
}

/// What a finding adds to the licence of the project.
pub fn as_judged(found: &Located) -> Expr {
    if found.finding.is_modified() { as_found(found) } else { found.judged().clone() }
}

/// What the project's own files come to. A manifest only names the licence that an altered file beside it gives.
pub fn license_of_statements(statements: &[&Located]) -> Option<Expr> {
    let changed =
        statements.iter().filter(|it| it.role == FileRole::License && it.finding.is_modified());
    let changed: HashSet<_> = changed.map(|it| (it.path.folder(), &it.finding.license)).collect();
    let is_name = |it: &Located| {
        it.finding.kind == Kind::Manifest && changed.contains(&(it.path.folder(), it.judged()))
    };
    let stated = statements.iter().filter(|found| !is_name(found)).map(|found| as_judged(found));
    Expr::all(stated.collect::<BTreeSet<_>>())
}

/// One of a component's expressions, with each altered licence in the place of the plain one.
pub fn with_alterations(license: &Expr, component: &Component) -> Expr {
    let evidence = if is_clarified(component) { Vec::new() } else { component.evidence() };
    let (changed, plain): (Vec<_>, Vec<_>) = evidence
        .into_iter()
        .filter(|found| found.governs())
        .partition(|found| found.finding.is_modified());
    if changed.is_empty() {
        return license.clone();
    }
    let names = |license: &Expr, term: &Term| {
        license.terms().iter().any(|it| it.text_id() == term.text_id())
    };
    let replaced = license.map_terms(&|term| {
        let its = || {
            changed.iter().filter(|found| {
                names(&found.finding.license, term) && ids::license(&term.id).is_some()
            })
        };
        // An altered licence of a bundled part leaves the component's own as it is.
        let stays = !its().any(|found| found.is_own)
            && plain.iter().any(|found| found.is_own && names(&found.finding.license, term));
        let forms = its().map(|found| altered::term(term, &found.finding.alterations));
        let forms = stays.then(|| term.clone()).into_iter().chain(forms);
        Expr::all(forms.map(Expr::Term)).unwrap_or_else(|| Expr::Term(term.clone()))
    });
    let is_named = |found: &Located| {
        let stated = component.license.as_ref().unwrap_or(license);
        found.finding.license.terms().iter().any(|term| names(stated, term))
    };
    let further = changed.iter().filter(|found| !is_named(found)).map(|found| as_found(found));
    Expr::all([replaced.clone()].into_iter().chain(further)).unwrap_or(replaced)
}

/// Whether it goes to the customer, and is not the project's own.
pub fn is_shipped_third_party(component: &Component) -> bool {
    component.scope() != Scope::Dev && component.kind() != component::ComponentKind::Workspace
}

/// The address on a named host that the release itself is fetched from.
pub fn download_url(component: &Component) -> Option<String> {
    let source = component.first(download)?;
    let url = url::Url::parse(source).ok()?;
    let host = url.host_str()?;
    let is_named = host
        .rsplit_once('.')
        .is_some_and(|(_, top)| top.len() > 1 && top.chars().all(char::is_alphabetic));
    let is_fetchable =
        matches!(url.scheme().trim_start_matches("git+"), "https" | "http" | "git" | "ssh");
    // Validators are stricter about a host's letters than browsers are.
    (is_fetchable
        && is_named
        && source.contains(host)
        && !host.contains(|c: char| c == '_' || c.is_uppercase()))
    .then(|| utf8_percent_encode(source, NOT_IN_URLS).to_string())
}

/// A fragment does not say what its address is for, but an index's would not hold the name.
fn download(package: &Package) -> Option<&str> {
    let names_it = |address: &&str| {
        let name = package.name.as_deref().and_then(|name| name.rsplit('/').next());
        !package.is_locked() && name.is_none_or(|name| address.contains(name))
    };
    package.download.as_deref().or(package.source.as_deref().filter(names_it))
}

/// The copyright lines of these findings, each once and in the order found.
pub fn copyright_lines<'a>(evidence: &[&'a Located]) -> Vec<Cow<'a, str>> {
    let is_field = |found: &Located| found.finding.kind == Kind::Manifest;
    // Where a file has fields for them, its other findings only repeat those.
    let with_fields = evidence.iter().filter(|it| is_field(it) && !it.finding.holders.is_empty());
    let with_fields: HashSet<_> = with_fields.map(|found| &found.path).collect();
    let telling = evidence.iter().filter(|it| is_field(it) || !with_fields.contains(&it.path));
    let lines = telling.flat_map(|found| &found.finding.copyrights);
    let lines = lines.filter(|line| line.contains(char::is_alphabetic));
    let lines = lines.map(|line| as_sentence(line)).filter(|line| !holder::is_blank_line(line));
    let mut seen = HashSet::default();
    lines.filter(|line| seen.insert(years_and_names(line))).collect()
}

/// A field gives the years and the name alone, and a tag has a label before them.
fn as_sentence(line: &str) -> Cow<'_, str> {
    let is_label = |it: &str| {
        ["copyright", "copyrighttext"].iter().any(|known| known.eq_ignore_ascii_case(it))
    };
    let line =
        line.split_once(':').filter(|(label, _)| is_label(label)).map_or(line, |it| it.1).trim();
    if line.to_lowercase().contains("copyright") {
        line.into()
    } else {
        format!("Copyright {line}").into()
    }
}

fn years_and_names(line: &str) -> String {
    let words = line.split_whitespace().filter(|word| !word.contains('@') && !word.contains("://"));
    let words = words.collect::<String>().to_lowercase().replace("(c)", "");
    words.replace(|letter: char| !letter.is_alphanumeric(), "")
}

/// The name of the operating system that a package is a part of, such as `Debian`.
pub fn distribution(package: &Package) -> Option<String> {
    let purl = package.purl.as_deref().filter(|_| package.scope == Scope::System)?;
    let (namespace, _) = purl.split_once('/')?.1.split_once('/')?;
    let (first, rest) = namespace.split_at_checked(1)?;
    Some(first.to_uppercase() + rest)
}
