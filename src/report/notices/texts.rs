//! Which texts a component's attribution needs, and where each comes from.

use crate::db::expr::Expr;
use crate::db::ids;
use crate::detect::{Finding, Kind};
use crate::inventory::{LegalFile, Located};
use crate::report::component::Component;

pub struct Text<'a> {
    pub body: &'a str,
    /// Where it is from, in words.
    pub source: String,
}

/// Its own licence files, then what they lack of the chosen licences, then its NOTICE files.
pub fn of<'a>(component: &Component<'a>) -> Vec<Text<'a>> {
    let evidence = component.evidence();
    let chosen = component.chosen_license();
    let (notices, mut files): (Vec<_>, Vec<_>) =
        component.legal_files().partition(|file| file.is_notice);
    files.retain(|file| is_needed(file, &evidence, component));
    let is_printed =
        |located: &Located| files.iter().chain(&notices).any(|file| file.path == located.path);

    let mut texts: Vec<_> = files.iter().map(|file| whole(file)).collect();
    for term in chosen.iter().flat_map(|license| license.terms()) {
        for id in [Some(&term.id), term.exception.as_ref()].into_iter().flatten() {
            let naming = evidence.iter().filter(|located| names(&located.finding.license, id));
            let reference = ids::reference_text(id);
            let full: Vec<_> =
                naming.clone().filter(|located| is_full(&located.finding, reference)).collect();
            let has_own_file = reference.is_none() && !files.is_empty();
            let excerpts = full.iter().filter(|located| !is_printed(located));
            let excerpts = excerpts
                .filter(|located| !(has_own_file && located.finding.kind == Kind::Manifest));
            texts.extend(excerpts.map(|located| Text {
                body: &located.finding.excerpt,
                source: as_found(&located.path),
            }));
            if let Some(body) = reference.filter(|_| full.is_empty()) {
                let is_cut = naming.clone().any(|located| located.finding.truncated);
                let why =
                    if is_cut { "its own copy is cut short" } else { "no copy was found in it" };
                texts.push(Text { body, source: format!("the reference text of {id}, as {why}") });
            }
        }
    }
    texts.extend(notices.iter().map(|file| whole(file)));
    texts.retain(|text| !text.body.trim().is_empty());
    texts
}

fn whole(file: &LegalFile) -> Text<'_> {
    Text { body: &file.text, source: as_found(&file.path) }
}

fn as_found(path: &str) -> String {
    format!("as found in {}", path.rsplit('/').next().unwrap_or(path))
}

/// Whether the expression names this licence's text, or this exception.
fn names(license: &Expr, id: &str) -> bool {
    let text = Expr::of(id.to_owned());
    let text_id = text.terms()[0].text_id();
    license
        .terms()
        .iter()
        .any(|term| term.text_id() == text_id || term.exception.as_deref() == Some(id))
}

/// A file is left out if all that it holds is cut short, or is a side of a choice that was not taken.
fn is_needed(file: &LegalFile, evidence: &[&Located], component: &Component) -> bool {
    let has = |license: Option<&Expr>, id: &str| license.is_some_and(|license| names(license, id));
    let is_declined =
        |id: &str| has(component.license.as_ref(), id) && !has(component.chosen_license(), id);
    let is_useful = |finding: &Finding| {
        let is_declined = finding.license.terms().iter().all(|term| is_declined(&term.id));
        !is_declined && (!finding.truncated || finding.is_modified())
    };
    let mut inside = evidence.iter().filter(|located| located.path == file.path).peekable();
    inside.peek().is_none() || inside.any(|located| is_useful(&located.finding))
}

/// Whether the finding gives the terms themselves, and not just a header or a name.
fn is_full(finding: &Finding, reference: Option<&str>) -> bool {
    let Some(reference) = reference else { return true };
    let is_text =
        matches!(finding.kind, Kind::Text | Kind::VendorBlock) || finding.coverage.is_some();
    is_text && !finding.truncated && finding.excerpt.len() * 2 >= reference.len()
}
