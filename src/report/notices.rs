//! The attribution file that ships with a product.

mod texts;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{self, Write};

use self::texts::Text;
use super::component::{self, Component, ComponentKind};
use super::text::{counted, printable};
use crate::db::facts::{self, Category};
use crate::policy::Audit;
use crate::scope::Scope;

const WIDTH: usize = 78;
const READ_THE_TERMS: &[&str] = &["Read the terms: a notice may not be enough"];

/// A text as it is printed, with the components that share it.
struct Shared<'a> {
    body: &'a str,
    users: Vec<String>,
}

pub fn write(audit: &Audit, out: &mut impl Write) -> io::Result<()> {
    let mut components = component::all(audit);
    components.retain(|each| each.scope() != Scope::Dev && each.kind() != ComponentKind::Workspace);
    components.sort_by_cached_key(|each| each.label().to_lowercase());
    let with_texts = components.iter().map(|component| (component, texts::of(component)));
    let (known, unknown): (Vec<_>, Vec<_>) =
        with_texts.partition(|(component, texts)| component.license.is_some() || !texts.is_empty());

    introduction(audit, components.len(), out)?;
    beyond_attribution(&components, out)?;
    if !unknown.is_empty() {
        heading("Components whose licence is not known", out)?;
        writeln!(
            out,
            "No licence was found for these, so their notices are missing from this file.\n"
        )?;
        for (component, _) in unknown {
            line(&format!("  {}", title(component)), out)?;
        }
    }
    if known.is_empty() {
        return Ok(());
    }

    heading("Components", out)?;
    let mut shared: Vec<Shared> = Vec::new();
    let mut positions = HashMap::new();
    for (component, texts) in &known {
        entry(component, out)?;
        let mut cited = BTreeSet::new();
        for Text { body, source } in texts {
            let words: Vec<_> = body.split_whitespace().collect();
            let at = *positions.entry(words.join(" ")).or_insert(shared.len());
            if at == shared.len() {
                shared.push(Shared { body, users: Vec::new() });
            }
            if cited.insert(at) {
                shared[at].users.push(component.label());
                line(&format!("  Text {}: {source}", at + 1), out)?;
            }
        }
        writeln!(out)?;
    }
    shared.iter().zip(1..).try_for_each(|(text, number)| shared_text(text, number, out))
}

fn line(text: &str, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}", printable(text).trim_end())
}

fn heading(title: &str, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "\n{rule}\n{title}\n{rule}\n", rule = "=".repeat(WIDTH))
}

fn introduction(audit: &Audit, components: usize, out: &mut impl Write) -> io::Result<()> {
    let project = [&audit.project.name, &audit.project.version].into_iter().flatten();
    let project = project.map(String::as_str).collect::<Vec<_>>().join(" ");
    let subject = if project.is_empty() { "this software" } else { &project };
    line(&format!("Third-party notices for {subject}"), out)?;
    writeln!(out, "\nIt includes {} from others.", counted(components, "component"))?;
    writeln!(out, "Those that only its development needs are left out.")?;
    audit.narrowing.note().iter().try_for_each(|note| line(note, out))?;
    line(&format!("Choices between licences follow the policy: {}.", audit.policy), out)?;
    let unread = audit.failures.iter().map(|failure| &failure.path);
    let gaps: BTreeSet<_> = unread.chain(component::gaps(audit).map(|gap| &gap.path)).collect();
    if !gaps.is_empty() {
        writeln!(
            out,
            "\nINCOMPLETE: these could not be fully audited, so components may be missing."
        )?;
    }
    gaps.iter().try_for_each(|path| line(&format!("  {path}"), out))
}

fn beyond_attribution(components: &[Component], out: &mut impl Write) -> io::Result<()> {
    let mut licenses: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for component in components {
        for term in component.chosen_license().iter().flat_map(|license| license.terms()) {
            let duties = duties(&term.id);
            if !duties.is_empty() {
                licenses.entry((term.to_string(), duties)).or_default().push(component);
            }
        }
        if component.is_modified() {
            licenses
                .entry(("Altered licence terms".into(), READ_THE_TERMS))
                .or_default()
                .push(component);
        }
    }
    if !licenses.is_empty() {
        heading("Licences that ask for more than attribution", out)?;
    }
    for ((license, duties), users) in licenses {
        writeln!(out, "{license}")?;
        duties.iter().try_for_each(|duty| writeln!(out, "  - {duty}"))?;
        writeln!(out, "  Applies to:")?;
        users.iter().try_for_each(|user| line(&format!("    {}", title(user)), out))?;
        writeln!(out)?;
    }
    Ok(())
}

/// What a licence asks beyond a notice. Where that is not on record, its category tells whether to look.
fn duties(id: &str) -> &'static [&'static str] {
    match (facts::obligations(id), facts::category(id)) {
        (Some(obligations), _) => obligations.beyond_attribution,
        (None, Some(Category::PublicDomain | Category::Permissive)) => &[],
        (
            None,
            Some(Category::WeakCopyleft | Category::StrongCopyleft | Category::NetworkCopyleft),
        ) => &["Offer the source code, as the licence describes"],
        (None, _) => READ_THE_TERMS,
    }
}

fn title(component: &Component) -> String {
    match (component.name, component.packages().next()) {
        (None, Some(entry)) => format!("an unnamed lock entry at {}:{}", entry.path, entry.line),
        (_, Some(entry)) => format!("{} ({})", component.label(), entry.ecosystem.purl_type()),
        (_, None) => component.label(),
    }
}

fn entry(component: &Component, out: &mut impl Write) -> io::Result<()> {
    line(&title(component), out)?;
    match (component.chosen_license(), &component.license) {
        (Some(chosen), Some(offered)) if chosen != offered => {
            writeln!(out, "  Licence: {chosen} (chosen from {offered})")?
        }
        (Some(license), _) => writeln!(out, "  Licence: {license}")?,
        (None, _) => writeln!(out, "  Licence: not known")?,
    }
    let copyrights = component::copyrights(&component.evidence());
    copyrights.iter().try_for_each(|copyright| line(&format!("  {copyright}"), out))
}

fn shared_text(text: &Shared, number: usize, out: &mut impl Write) -> io::Result<()> {
    heading(&format!("Text {number}"), out)?;
    let mut users = String::from("For");
    for user in &text.users {
        if users.len() + user.len() + ", ".len() > WIDTH {
            line(&std::mem::replace(&mut users, "   ".into()), out)?;
        }
        users += &format!(" {user},");
    }
    line(users.trim_end_matches(','), out)?;
    writeln!(out, "{}", "-".repeat(WIDTH))?;
    text.body
        .trim_matches(['\r', '\n'])
        .lines()
        .try_for_each(|text| line(&text.replace('\t', "    "), out))
}
