//! One sheet for a spreadsheet: a row for each violation, finding, package and skipped path.

use std::io::{self, Write};

use super::outline;
use super::text::{caveats, message, printable};
use crate::inventory::Package;
use crate::policy::{Audit, Violation};

pub const HEADER: &str = "record,path,line,end_line,name,version,purl,scope,license,declared_license,\
                      decision,kind,integrity,holders,rule,severity,detail";

#[derive(Default)]
struct Row<'a> {
    record: &'a str,
    path: &'a str,
    line: Option<u32>,
    end_line: Option<u32>,
    package: Option<&'a Package>,
    component: Option<&'a str>,
    license: Option<String>,
    decision: &'a str,
    kind: &'a str,
    holders: String,
    rule: &'a str,
    severity: &'a str,
    detail: String,
}

pub fn write(audit: &Audit, out: &mut impl Write) -> io::Result<()> {
    let inventory = &audit.inventory;
    // This quotes each field with a semicolon, which some spreadsheets take for the separator.
    let mut sheet = csv::WriterBuilder::new().comment(Some(b';')).from_writer(out);
    sheet.write_record(HEADER.split(','))?;
    let failures = audit.failures.iter().map(|failure| Row {
        record: "failure",
        path: &failure.path,
        detail: failure.message.clone(),
        ..Row::default()
    });
    let violations = audit.violations.iter().map(|each| violation(audit, "violation", each));
    let waived = audit.waived.iter().map(|waived| Row {
        detail: format!("{} (reason: {})", message(&waived.violation), waived.reason),
        ..violation(audit, "waived", &waived.violation)
    });
    let existing = audit.existing.iter().map(|each| violation(audit, "existing", each));
    let findings =
        inventory.findings.iter().zip(&audit.finding_rulings).map(|(located, ruling)| Row {
            record: "finding",
            path: &located.path,
            line: Some(located.finding.start_line),
            end_line: Some(located.finding.end_line),
            package: located.package.map(|at| &inventory.packages[at]),
            component: located.finding.component.as_deref(),
            license: Some(located.finding.license.to_string()),
            decision: ruling.decision.name(),
            kind: located.finding.kind.name(),
            holders: located.finding.holders.join("; "),
            detail: caveats(&located.finding).join("; "),
            ..Row::default()
        });
    let packages =
        inventory.packages.iter().zip(&audit.package_rulings).map(|(package, ruling)| Row {
            record: "package",
            path: &package.path,
            line: Some(package.line),
            package: Some(package),
            license: package.license.as_ref().map(ToString::to_string),
            decision: ruling.as_ref().map_or("", |ruling| ruling.decision.name()),
            kind: if package.is_fragment() { "fragment" } else { "" },
            detail: package.source.clone().unwrap_or_default(),
            ..Row::default()
        });
    let skipped = audit.skipped.iter().map(|skipped| Row {
        record: "skipped",
        path: &skipped.path,
        detail: skipped.reason.name().into(),
        ..Row::default()
    });
    let verdict = Row { record: "verdict", detail: outline::verdict(audit), ..Row::default() };
    let problems = failures.chain(violations).chain(waived).chain(existing);
    problems
        .chain(findings)
        .chain(packages)
        .chain(skipped)
        .chain([verdict])
        .try_for_each(|row| sheet.write_record(row.cells()))?;
    sheet.flush()
}

fn violation<'a>(audit: &'a Audit, record: &'a str, violation: &'a Violation) -> Row<'a> {
    Row {
        record,
        path: &violation.path,
        line: Some(violation.line),
        package: violation.package.map(|at| &audit.inventory.packages[at]),
        license: violation.license.as_ref().map(ToString::to_string),
        rule: violation.rule.name(),
        severity: violation.severity.name(),
        detail: message(violation),
        ..Row::default()
    }
}

impl Row<'_> {
    fn cells(&self) -> [String; 17] {
        let of_package =
            |field: fn(&Package) -> Option<&str>| self.package.and_then(field).unwrap_or_default();
        let line = |line: Option<u32>| line.map(|line| line.to_string()).unwrap_or_default();
        let declared = self.package.and_then(|package| package.declared_license.as_ref());
        let fields = [
            self.record,
            self.path,
            &line(self.line),
            &line(self.end_line),
            self.component.unwrap_or_else(|| of_package(|package| package.name.as_deref())),
            of_package(|package| package.version.as_deref()),
            of_package(|package| package.purl.as_deref()),
            of_package(|package| Some(package.scope.name())),
            self.license.as_deref().unwrap_or_default(),
            &declared.map(ToString::to_string).unwrap_or_default(),
            self.decision,
            self.kind,
            of_package(|package| Some(package.integrity.name())),
            &self.holders,
            self.rule,
            self.severity,
            &self.detail,
        ];
        fields.map(field)
    }
}

/// Puts an apostrophe before what a spreadsheet would run as a formula.
fn field(text: &str) -> String {
    let is_formula = |text: &str| text.trim_start().starts_with(['=', '+', '-', '@']);
    let guarded = |part: &str| if is_formula(part) { format!("'{part}") } else { part.into() };
    // Where the list separator is a semicolon, a spreadsheet starts a cell after each one.
    printable(text).split(';').map(guarded).collect::<Vec<_>>().join(";")
}
