//! The attribution file that ships with a product: what it says, apart from how each format lays it out.

mod borrowed;
mod cleaning;
pub mod html;
mod library;
pub mod markdown;
pub mod plain;
mod source;
mod texts;

use std::borrow::Cow;

pub use self::borrowed::code as borrowed_code;
use self::library::Library;
pub use self::source::{is_needed as needs_source, places as source_places};
use super::component::{self, Component};
use super::product;
use super::text::counted;
use crate::db::expr::{Expr, Term};
use crate::db::ids;
use crate::detect::holder::is_placeholder;
use crate::inventory::{Located, altered};
use crate::policy::Audit;
use crate::scope::Scope;

pub const TITLE: &str = "Third-party notices for ";
const SOURCE_HEADING: &str = "Source code";
const TEXTS_HEADING: &str = "Licence texts";

pub struct Notices<'a> {
    title: String,
    introduction: Vec<String>,
    /// Paragraphs on how to get the source. Empty if no licence asks for that.
    source_offer: Vec<String>,
    sections: Vec<Section<'a>>,
    texts: Vec<Text<'a>>,
    closing: String,
}

struct Section<'a> {
    heading: &'static str,
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    title: String,
    /// Such as its licence and where its source is, each with its label.
    facts: Vec<(&'static str, String)>,
    copyrights: Vec<Cow<'a, str>>,
    /// The number of each text that applies, and where that comes from.
    texts: Vec<(usize, String)>,
}

/// A text as it is printed, once for all the components that share it.
struct Text<'a> {
    body: Cow<'a, str>,
    users: Vec<String>,
}

impl<'a> Notices<'a> {
    pub fn of(audit: &'a Audit) -> Self {
        let mut components = component::all(audit);
        components.retain(product::is_shipped_third_party);
        let has_nameless = components.iter().any(|component| component.name.is_none());
        components.retain(|component| component.name.is_some());
        components.sort_by_cached_key(|component| {
            (component.name.map(str::to_lowercase), component.label())
        });
        let (system, others): (Vec<_>, Vec<_>) =
            components.iter().partition(|it| it.scope() == Scope::System);

        let mut library = Library::default();
        let others = others.into_iter().map(|it| entry(it, &mut library)).collect();
        let borrowed = borrowed::code(audit).into_iter();
        let borrowed = borrowed
            .map(|(license, found)| borrowed_entry(&license, &found, &mut library))
            .collect();
        let system = system.into_iter().map(|it| entry(it, &mut library)).collect();
        let mut sections = vec![
            Section { heading: "Components", entries: others },
            Section { heading: "Other third-party code", entries: borrowed },
            Section { heading: "Packages of the operating system", entries: system },
        ];
        sections.retain(|section| !section.entries.is_empty());

        let project = [&audit.project.name, &audit.project.version].into_iter().flatten();
        let project = project.map(String::as_str).collect::<Vec<_>>().join(" ");
        let mut facts = sections.iter().flat_map(|it| &it.entries).flat_map(|it| &it.facts);
        let has_copyleft = facts.any(|(label, _)| *label == source::LABEL);
        let extent = match components.len() {
            _ if sections.is_empty() => {
                "No third-party component was found in this software.".into()
            }
            0 => "This software includes code from others, under the licences below.".into(),
            count => format!(
                "This software includes {} from others, under the licences below.",
                counted(count, "component")
            ),
        };
        let unnamed =
            has_nameless.then_some("It may include components that could not be identified.");
        let caveats = product::shortfall(audit).or(unnamed).map(String::from).into_iter();
        Self {
            title: TITLE.to_owned() + if project.is_empty() { "this software" } else { &project },
            introduction: [extent]
                .into_iter()
                .chain(audit.narrowing.note())
                .chain(caveats)
                .collect(),
            source_offer: if has_copyleft { source::offer(&audit.project) } else { Vec::new() },
            sections,
            texts: library.into_texts(),
            closing: format!(
                "Choices between licences follow the policy: {}.",
                product::policy_name(audit)
            ),
        }
    }
}

fn entry<'a>(component: &Component<'a>, library: &mut Library<'a>) -> Entry<'a> {
    let evidence = product::shipped_evidence(component);
    let chosen = component.chosen_license().map(|it| product::with_alterations(it, component));
    let mut facts =
        vec![("Licence", chosen.as_ref().map_or("not known".into(), expression_in_words))];
    let offered = component.license.as_ref().filter(|&it| Some(it) != component.chosen_license());
    // A system's package may have dozens of licences, and its own file tells the choices among them.
    if let Some(offered) = offered.filter(|_| component.scope() != Scope::System) {
        facts[0].1 += &format!(
            " (chosen from {})",
            expression_in_words(&product::with_alterations(offered, component))
        );
    }
    let parts = texts::licenses_of_parts(component, &evidence);
    facts.extend(parts.iter().map(|it| ("Parts are under", expression_in_words(it))));
    if chosen.iter().chain(&parts).any(source::is_needed) {
        facts.extend(source::places(component).into_iter().map(|place| (source::LABEL, place)));
    }
    let upstream = component.packages().map(|package| &package.upstream);
    let homepage = upstream.clone().find_map(|it| it.homepage.as_ref().or(it.repository.as_ref()));
    let homepage = homepage.filter(|&page| facts.iter().all(|(_, fact)| fact != page));
    facts.extend(homepage.map(|page| ("Home page", page.clone())));

    let needed = texts::of(component, &evidence, parts.as_ref());
    if chosen.is_none() && !needed.texts.is_empty() {
        facts[0].1 = "not identified; see its text".into();
    }
    let listed = evidence.iter().copied().filter(|found| !needed.credits(found));
    let copyrights = product::copyright_lines(&listed.collect::<Vec<_>>());
    let names_own_holder = evidence.iter().any(|it| it.is_own && !it.finding.holders.is_empty());
    let mut authors = upstream
        .map(|it| it.authors.join(", "))
        .chain(component.packages().filter_map(|it| it.supplier.clone()));
    let is_credited = |names: &String| copyrights.iter().any(|line| line.contains(names.as_str()));
    let authors =
        authors.find(|names| !names.is_empty()).filter(|it| !names_own_holder && !is_credited(it));
    facts.extend(authors.filter(|it| !is_placeholder(it)).map(|names| ("By", names)));

    let kind = component.packages().next().map(|package| package.ecosystem.purl_type());
    let title = match kind.filter(|&kind| kind != "generic") {
        Some(kind) => format!("{} ({kind})", component.label()),
        None => component.label(),
    };
    Entry { title, facts, copyrights, texts: library.cite(&component.label(), needed.texts) }
}

/// The paths of the project's files mean nothing to a customer, so such code goes by its licence.
fn borrowed_entry<'a>(
    license: &Expr,
    found: &[&'a Located],
    library: &mut Library<'a>,
) -> Entry<'a> {
    let name = expression_in_words(license);
    let title = format!("Code under {name}");
    let facts = Vec::from_iter(
        source::is_needed(license).then(|| (source::LABEL, source::FROM_SUPPLIER.into())),
    );
    let texts = library.cite(&title, texts::of_code(license, found));
    Entry { title, facts, copyrights: product::copyright_lines(found), texts }
}

fn expression_in_words(license: &Expr) -> String {
    license.map_terms(&|term| Expr::of(in_words(term))).to_string()
}

/// A licence's identifier, or plain words where that is of licit's own making.
pub fn in_words(term: &Term) -> String {
    let name = match (&*term.id, altered::plain(term)) {
        (_, Some(plain)) => return format!("an altered {}", in_words(&plain)),
        (ids::UNKNOWN, _) => "terms of its own",
        (ids::RESTRICTED, _) => "restricted terms",
        (ids::PROPRIETARY, _) => "proprietary terms",
        (ids::PUBLIC_DOMAIN, _) => "public domain",
        (id, _) => ids::unlisted_name(id).unwrap_or(id),
    };
    let exception = term.exception.as_deref().map(|exception| match exception {
        ids::LINKING_EXCEPTION => " WITH a linking exception".into(),
        ids::OUTPUT_EXCEPTION => " WITH an exception for its output".into(),
        listed => format!(" WITH {listed}"),
    });
    format!("{name}{}{}", if term.or_later { "+" } else { "" }, exception.unwrap_or_default())
}
