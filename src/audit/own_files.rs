//! The files that speak of licences only because licit reads or writes them, though not in this run.

use foldhash::HashMap;

use crate::detect::Kind;
use crate::inventory::Located;
use crate::policy::{Baseline, Policy};
use crate::store::SkipReason;
use crate::walk::{File, Roots, Scan, Tree};
use crate::{parallel, report, role};

/// Skips the project's reports of earlier runs, if they are as licit wrote them. A dependency's are its notices.
pub fn skip_reports(scan: &mut Scan, roots: &Roots) {
    let is_report = |file: &mut File| {
        let within = roots.within(&file.path);
        file.text.as_deref().is_some_and(report::is_own)
            && !(file.named || within.is_member() || role::is_of_others(within))
    };
    let reports: Vec<_> = scan.files.extract_if(.., is_report).collect();
    reports.iter().for_each(|file| scan.omissions.skip(&file.path, SkipReason::Report));
    scan.omissions.skipped.sort_by(|a, b| a.path.cmp(&b.path));
}

/// The values in a baseline, or in a policy that is not in force, name licences without applying any.
/// Its header, a tag or a licence's text counts there as anywhere.
pub fn drop_settings(tree: Tree, findings: &mut Vec<Located>) {
    let is_name = |found: &Located| found.package.is_none() && found.finding.kind == Kind::Notice;
    let mut files = parallel::filter_map(findings, |_, found| {
        (is_name(found) && matches!(found.path.extension(), "json" | "yaml" | "yml"))
            .then_some(&found.path)
    });
    files.dedup();
    // A file that cannot be read again keeps its findings.
    let texts = files.into_iter().filter_map(|path| Some((path.clone(), tree.read(path).ok()?)));
    let settings = texts.filter(|(_, text)| Baseline::is_one(text) || Policy::is_one(text));
    let header = |text: &str| {
        text.lines().take_while(|it| it.is_empty() || it.starts_with(['#', '-'])).count()
    };
    let headers: HashMap<_, _> = settings.map(|(path, text)| (path, header(&text))).collect();
    findings.retain(|found| {
        let is_value = |&header: &usize| found.finding.start_line as usize > header;
        !(is_name(found) && headers.get(&found.path).is_some_and(is_value))
    });
}
