//! What the targets in `fuzz/` call. Each function panics if a promise does not hold.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::db::expr::Expr;
use crate::detect::{Comparisons, Detector};
use crate::policy::Policy;
use crate::report::{self, Format, Style};
use crate::store::{Location, LocationBuf};
use crate::trace::{self, Tracing};
use crate::{audit, store, syntax, walk};

/// Decodes the bytes, and gives the text to each parser that needs no file name.
pub fn parse(bytes: &[u8]) {
    let text = store::decode_text(bytes);
    assert!(!text.contains('\0'));
    let _ = (syntax::json(&text), syntax::yaml(&text), syntax::toml(&text), syntax::xml(&text));
    if serde_json::from_str::<serde_json::Value>(&text).is_ok() {
        syntax::json(&text).expect("strict JSON parses");
    }
    Expr::parse(&text).iter().for_each(assert_valid);
}

/// Reads one file or archive, and looks into each finding as `licit explain` does.
pub fn scan(folder: &Path) {
    let scan = walk::scan_cached(
        &LocationBuf::of_path(folder).as_folder(),
        Location::new("fuzz"),
        &|_| None,
        |_, _, _| false,
        &mut Detector::default(),
    );
    for finding in scan.files.iter().flat_map(|file| &file.findings) {
        assert_valid(&finding.license);
        assert!((1..=finding.end_line).contains(&finding.start_line), "{finding:?}");
        for share in finding.score.into_iter().chain(finding.coverage) {
            assert!((0.0..=1.0).contains(&share), "{finding:?}");
        }
        Comparisons::of([&**finding].into_iter());
    }
}

/// Audits these paths under the working directory's policy, and writes every report.
pub fn audit(paths: Vec<PathBuf>, baseline: Option<PathBuf>) {
    let Ok(policy) = Policy::find(None, |_| {}) else { return };
    let (since, outputs) = (None, Vec::new());
    let request = audit::Request {
        paths,
        policy,
        no_ignore: true,
        narrowing: Default::default(),
        tracing: Tracing { to_dependencies: true, ..Tracing::default() },
        revision: None,
        is_gate: true,
        since,
        baseline,
        outputs,
    };
    let Ok((mut audit, _)) = audit::run(&request, &|_| {}) else { return };
    audit.compare_findings();
    audit.inventory.packages.iter().flat_map(|package| &package.license).for_each(assert_valid);
    for &format in Format::value_variants() {
        let mut bytes = Vec::new();
        let style = Style { waivers: true, ..Style::default() };
        report::write(&audit, format, style, &mut bytes).expect("memory takes any report");
        let text = String::from_utf8(bytes).expect("reports are UTF-8");
        assert!(!text.contains('\x1b'), "{format:?} holds a terminal escape");
        if format == Format::Json {
            serde_json::from_str::<serde::de::IgnoredAny>(&text).expect("the report is JSON");
        }
    }
}

/// Reads the bytes as an index, and as code in each language.
pub fn index(bytes: &[u8]) {
    trace::fuzz::read(bytes.to_vec());
    trace::fuzz::read(trace::fuzz::with_checksums(bytes));
    trace::fuzz::round_trip(&store::decode_text(bytes));
}

fn assert_valid(license: &Expr) {
    let written = license.to_string();
    assert!(spdx::Expression::parse(&written).is_ok(), "{written} is no SPDX expression");
}
