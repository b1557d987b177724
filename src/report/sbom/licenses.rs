//! Licence expressions as SBOMs may hold them, and the texts of the licences that are on no list.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};

use crate::db::expr::{Expr, Term};
use crate::detect::Kind;
use crate::inventory::{Located, altered};
use crate::report::component::Component;
use crate::report::product;
use crate::report::text::without_secrets;
use crate::role::FileRole;

const CUSTOM: &str = "LicenseRef-";
const NO_TEXT: &str = "The audited files name this licence, but do not give its text.";

/// The wording found for each `LicenseRef-`, under the name that the document uses.
pub struct CustomTexts<'a> {
    wordings: BTreeMap<String, Vec<&'a str>>,
    seen: HashSet<(String, &'a str)>,
}

impl<'a> CustomTexts<'a> {
    pub fn new(project: Option<&Expr>, own: &[&'a Located], components: &[Component<'a>]) -> Self {
        let mut texts = Self { wordings: BTreeMap::new(), seen: HashSet::new() };
        project.iter().for_each(|license| texts.add(license, None));
        for found in own {
            texts.add(found.judged(), None);
            texts.add(&product::as_found(found), Some(&found.finding.excerpt));
        }
        for component in components {
            let concluded = super::concluded_license(component);
            concluded.iter().chain(component.declared_license()).for_each(|it| texts.add(it, None));
            for found @ Located { path, finding, .. } in product::shipped_evidence(component) {
                let mut license = product::as_found(found);
                // The component's licence may say `-or-later` where the text says nothing.
                let altered = concluded.iter().filter(|_| finding.is_modified());
                let altered = altered.flat_map(Expr::terms).filter(|term| {
                    altered::plain(term)
                        .is_some_and(|plain| altered::term(&plain, &finding.alterations) == **term)
                });
                license = Expr::all(altered.cloned().map(Expr::Term).chain([license.clone()]))
                    .unwrap_or(license);
                if custom_ids(&license).is_empty() {
                    continue;
                }
                // A manifest only names a licence; the terms are in the files that come with it.
                let is_name = finding.kind == Kind::Manifest;
                let files = component.legal_files().filter(|file| match found.role {
                    FileRole::Notices => false,
                    _ => file.path == *path || is_name && !file.is_notice,
                });
                let mut wordings: Vec<_> = files.map(|file| file.text.trim()).collect();
                if wordings.is_empty() {
                    wordings.push(&finding.excerpt);
                }
                wordings.into_iter().for_each(|wording| texts.add(&license, Some(wording)));
            }
        }
        texts
    }

    fn add(&mut self, license: &Expr, wording: Option<&'a str>) {
        for id in custom_ids(license) {
            let wordings = self.wordings.entry(id.clone()).or_default();
            wordings.extend(
                wording.filter(|&wording| !wording.is_empty() && self.seen.insert((id, wording))),
            );
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.wordings.keys().map(String::as_str)
    }

    /// One name can stand for several wordings, as `LicenseRef-licit-unknown` does. All are given.
    pub fn text(&self, id: &str) -> String {
        let wordings = self.wordings.get(id).filter(|wordings| !wordings.is_empty());
        wordings
            .map_or(NO_TEXT.into(), |wordings| without_secrets(&wordings.join("\n\n--------\n\n")))
    }
}

/// The `LicenseRef-` names in the portable form of an expression.
pub fn custom_ids(license: &Expr) -> Vec<String> {
    portable(license)
        .terms()
        .into_iter()
        .filter(|term| is_custom(term))
        .map(|term| term.id.to_string())
        .collect()
}

pub fn is_custom(term: &Term) -> bool {
    term.id.starts_with(CUSTOM)
}

/// The expression without what SPDX 2.3 lacks or what points outside the document: a custom
/// exception becomes a licence of its own, and another document's licence becomes one of this one.
pub fn portable(license: &Expr) -> Expr {
    let rebuilt = match license {
        Expr::And(parts) => Expr::all(parts.iter().map(portable)),
        Expr::Or(parts) => Expr::any(parts.iter().map(portable)),
        Expr::Term(term) => {
            let addition = term
                .exception
                .as_deref()
                .and_then(|exception| local_name(exception, "AdditionRef-"));
            let term = Term {
                id: local_name(&term.id, CUSTOM).map_or_else(|| term.id.clone(), Cow::Owned),
                or_later: term.or_later,
                exception: term.exception.clone().filter(|_| addition.is_none()),
            };
            Expr::all([Expr::Term(term)].into_iter().chain(addition.map(Expr::of)))
        }
    };
    rebuilt.unwrap_or_else(|| license.clone())
}

/// `LicenseRef-[DOCUMENT-]NAME` for `[DocumentRef-DOCUMENT:]KIND-NAME`.
fn local_name(id: &str, kind: &str) -> Option<String> {
    let (document, name) = id.split_once(kind)?;
    Some(format!("{CUSTOM}{}{name}", document.trim_start_matches("DocumentRef-").replace(':', "-")))
}
