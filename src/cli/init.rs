//! `licit init`

use std::collections::BTreeMap;
use std::path::Path;

use clap::builder::PossibleValuesParser;

use super::{Exit, Outcome, input, output};
use crate::db::expr::{Expr, Term};
use crate::db::facts::{self, Category};
use crate::db::ids;
use crate::inventory::{self, Inventory};
use crate::policy::{self, Audit, DEFAULT_FILE, PRESETS, Policy, scalar};
use crate::report::{counted, printable};
use crate::rule::Severity;
use crate::store::{Location, SkipReason, Store};

const EXAMPLES: &str = "\
Presets:
  default       permissive is allowed, weak copyleft is reviewed, the rest is denied
  proprietary   closed source that is shipped
  saas          closed source that runs only on your own servers
  permissive    open source under a permissive licence
  copyleft      open source under a copyleft licence

Examples:
  licit init
  licit init --preset saas";

const ERRORS_SHOWN: usize = 5;

/// Write a commented policy.yaml that fits this project
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The preset to build on [default: copyleft for a copyleft project, else default]
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(PRESETS.map(|(name, _)| name)), hide_possible_values = true)]
    preset: Option<String>,

    /// Replace an existing policy.yaml
    #[arg(long)]
    force: bool,
}

pub fn run(arguments: Arguments) -> Outcome {
    let file = Path::new(DEFAULT_FILE);
    if file.symlink_metadata().is_ok() && !arguments.force {
        return Err(format!(
            "{DEFAULT_FILE} exists already; edit it, or replace it with `licit init --force`"
        ));
    }
    let found = inventory::project(&Store::disk(), Location::new(""))
        .license
        .filter(|(license, _)| !license.names(ids::UNKNOWN));
    let preset = arguments.preset.as_deref().unwrap_or_else(|| fitting_preset(found.as_ref()));
    let mut request =
        input::request(Vec::new(), Policy::find(Some(Path::new(preset)), output::complain)?);
    request.outputs.push((file.into(), SkipReason::Policy));
    let mut audit = input::audit(&request)?;

    let text = draft(preset, found.as_ref(), &audit.inventory);
    output::save(file, |out| out.write_all(text.as_bytes()))?;
    let policy = Policy::find(Some(file), output::complain)?;
    audit.project = policy.describe(audit.project.clone());
    policy::judge(&policy, &mut audit);
    output::print_lines(&advice(preset, &audit))?;
    Ok(Exit::of(&audit))
}

/// The project's licence, and the file that states it.
type Found<'a> = Option<&'a (Expr, String)>;

fn fitting_preset(found: Found) -> &'static str {
    let is_copyleft = |term: &&Term| {
        matches!(
            facts::category(&term.id),
            Some(Category::StrongCopyleft | Category::NetworkCopyleft)
        )
    };
    match found {
        Some((license @ (Expr::Term(_) | Expr::And(_)), _))
            if license.terms().iter().any(is_copyleft) =>
        {
            "copyleft"
        }
        _ => "default",
    }
}

fn draft(preset: &str, found: Found, inventory: &Inventory) -> String {
    let sections = [
        format!("# The licence policy of this project, which `licit audit` checks.\nlicit: 1\nextends: {preset}\n"),
        project_section(preset, found),
        "# Your own entries win over the preset's. `licit explain LICENSE` shows how one is decided.\n\
         # licenses:\n#   allow: [MPL-2.0]\n#   deny: [\"LGPL-*\"]\n".into(),
        registries_section(inventory),
        closing_section(inventory),
    ];
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n")
}

fn project_section(preset: &str, found: Found) -> String {
    let heading = "# Your own files may carry this licence, and whatever you ship must be compatible with it.";
    let is_closed = |license: &Expr| *license == Expr::of(ids::PROPRIETARY);
    // A closed project's manifest often still has the licence that its template came with.
    let closed_by_preset = matches!(preset, "proprietary" | "saas");
    match found {
        Some((license, from)) if !is_closed(license) => {
            let from = printable(from);
            let hint = if closed_by_preset {
                "; write proprietary if that is wrong"
            } else if license.to_string().contains("-only") {
                "; write -or-later if your headers say so"
            } else {
                ""
            };
            format!(
                "{heading}\nproject:\n  license: {}  # from {from}{hint}\n",
                scalar(&license.to_string())
            )
        }
        None if !closed_by_preset => {
            format!("{heading}\n# project:\n#   license: MIT  # or proprietary\n")
        }
        _ => format!("{heading}\nproject:\n  license: proprietary\n"),
    }
}

fn registries_section(inventory: &Inventory) -> String {
    let hosts: Vec<_> = inventory::registries(inventory)
        .iter()
        .map(|host| format!("    - {}\n", scalar(host)))
        .collect();
    if hosts.is_empty() {
        return String::new();
    }
    format!(
        "# Where the lockfiles fetch from today. Any other address fails: remove those you do not trust.\n\
         integrity:\n  registries:\n{}",
        hosts.concat()
    )
}

/// The locked packages that are not at hand.
fn uninstalled(inventory: &Inventory) -> usize {
    inventory.packages.iter().filter(|package| !package.at_hand && package.is_locked()).count()
}

/// The keys that make an unread package fail, and the list of waivers.
fn closing_section(inventory: &Inventory) -> String {
    const STRICT: &str = "require-files: true\nrules:\n  license-unavailable: error\n";
    const WAIVERS: &str = "# Exceptions, each with its reason. `licit audit --waivers` prints them ready to paste.\nwaivers:\n";
    let others = || inventory.packages.iter().filter(|package| !package.first_party);
    if uninstalled(inventory) > 0 {
        let commented: String = STRICT.lines().flat_map(|line| ["# ", line, "\n"]).collect();
        format!(
            "# Some packages were not at hand. Once CI runs `licit fetch`, make an unread package fail:\n\
             {commented}\n{WAIVERS}"
        )
    } else if others().any(|package| package.at_hand) {
        format!(
            "# The packages are at hand today, so a CI job that forgets to fetch them must not pass.\n\
             {STRICT}\n{WAIVERS}"
        )
    } else {
        WAIVERS.into()
    }
}

fn advice(preset: &str, audit: &Audit) -> Vec<String> {
    let mut lines = vec![format!("Wrote {DEFAULT_FILE}, which extends the {preset} preset.")];
    if audit.project.license.is_none() {
        lines.push("The project's own licence was not found: state it under `project`.".into());
    }
    let errors: Vec<_> =
        audit.violations.iter().filter(|found| found.severity == Severity::Error).collect();
    let verdict = if errors.is_empty() { "passes" } else { "would fail" };
    let colon = if audit.violations.is_empty() { "." } else { ", with:" };
    lines.extend([String::new(), format!("The project {verdict} today{colon}")]);
    let mut by_rule: BTreeMap<_, usize> = BTreeMap::new();
    audit
        .violations
        .iter()
        .for_each(|found| *by_rule.entry((found.severity, found.rule)).or_default() += 1);
    lines.extend(by_rule.iter().map(|((severity, rule), times)| {
        format!("  {times:>5}  {} ({})", rule.name(), severity.name())
    }));
    if !errors.is_empty() {
        lines.extend([String::new(), "The first errors:".into()]);
    }
    let shown = errors.iter().take(ERRORS_SHOWN);
    lines.extend(shown.map(|error| {
        format!("  {}:{}: {}", error.path, error.line, crate::report::message(error))
    }));

    lines.extend([String::new(), "Next:".into()]);
    if let absent @ 1.. = uninstalled(&audit.inventory) {
        lines.push(format!(
            "  Run `licit fetch`, then `licit init --force`: {} could not be read.",
            counted(absent, "package")
        ));
    }
    let steps: &[&str] = if errors.is_empty() {
        &["licit fetch && licit audit    run this in CI"]
    } else {
        &[
            "licit audit --waivers                        see each one, and how to waive it",
            "licit baseline licit-baseline.json           or accept them all for now,",
            "licit audit --baseline licit-baseline.json   and fail only on new ones in CI",
        ]
    };
    lines.extend(steps.iter().map(|step| format!("  {step}")));
    lines
}
