//! Tells whether the project gives a copy's origin the notice that its licence asks for.

use std::cell::OnceCell;

use crate::db::expr::{Expr, Term};
use crate::db::facts::{self, Category};
use crate::detect::Finding;
use crate::role::FileRole;
use crate::walk::File;

pub struct Notices<'a> {
    own: &'a [&'a File],
    /// The project's licence and notice files, each with its words.
    legal: OnceCell<Vec<(&'a File, String)>>,
}

impl<'a> Notices<'a> {
    pub fn among(own: &'a [&'a File]) -> Self {
        Self { own, legal: OnceCell::new() }
    }

    /// A notice names the licence and a holder, in the file of the copy or in a licence or notice file.
    pub fn check(&self, copy: &mut Finding, file: &File) {
        let holders: Vec<_> = copy.holders.iter().map(|holder| words(holder)).collect();
        let credits = |text: &str| holders.iter().any(|holder| text.contains(holder));
        let in_file = || {
            let mut named = file
                .findings
                .iter()
                .flat_map(|it| it.holders.iter().map(String::as_str).chain([&*it.excerpt]));
            states(&copy.license, file)
                && (holders.is_empty() || named.any(|it| credits(&words(it))))
        };
        let origin = copy.component.as_deref().unwrap_or_default();
        let name = origin.rsplit_once('@').filter(|it| !it.0.is_empty()).map_or(origin, |it| it.0);
        let in_legal_file = |(file, text): &(&File, String)| {
            let mut blocks = file.findings.iter().filter_map(|it| it.component.as_deref());
            states(&copy.license, file)
                && (credits(text)
                    || holders.is_empty() && blocks.any(|it| words(it).contains(&words(name))))
        };
        let has_notice = is_met(&copy.license, &|_| false)
            || in_file()
            || self.legal().iter().any(in_legal_file);
        if let Some(copied) = &mut copy.copied {
            copied.lacks_notice = !has_notice;
        }
    }

    fn legal(&self) -> &[(&'a File, String)] {
        self.legal.get_or_init(|| {
            let legal = self.own.iter().filter(|file| FileRole::of_name(&file.path).is_legal());
            legal.filter_map(|&file| Some((file, words(file.text.as_ref()?)))).collect()
        })
    }
}

/// In lower case, each between spaces.
fn words(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty());
    words.fold(" ".into(), |all: String, word| all + &word.to_lowercase() + " ")
}

fn states(license: &Expr, file: &File) -> bool {
    is_met(license, &|wanted| {
        let mut stated = file.findings.iter().flat_map(|finding| finding.license.terms());
        stated.any(|term| term.text_id() == wanted.text_id())
    })
}

/// Whether each licence that applies is stated, or asks for nothing.
fn is_met(license: &Expr, is_stated: &dyn Fn(&Term) -> bool) -> bool {
    match license {
        Expr::Term(term) => asks_for_nothing(term) || is_stated(term),
        Expr::And(parts) => parts.iter().all(|part| is_met(part, is_stated)),
        Expr::Or(sides) => sides.iter().any(|side| is_met(side, is_stated)),
    }
}

fn asks_for_nothing(term: &Term) -> bool {
    match facts::obligations(&term.id) {
        Some(obligations) => obligations.conditions.is_empty(),
        None => facts::category(&term.id) == Some(Category::PublicDomain),
    }
}
