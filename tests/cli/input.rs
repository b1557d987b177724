//! What is read, and how: trees, encodings, git, archives, manifests, lock fragments and SBOMs.

mod archives;
mod choices;
mod encodings;
#[cfg(unix)]
mod faults;
mod fragments;
mod git;
mod limits;
mod manifests;
mod mutations;
mod repeats;
mod revisions;
mod sboms;
mod trees;

use crate::sandbox::Report;

const MIT: &str = "// SPDX-License-Identifier: MIT\n";
const AGPL: &str = "// SPDX-License-Identifier: AGPL-3.0-only\n";

/// Some fields of every row of a list, with a space between them.
fn summary(report: &Report, list: &str, fields: &[&str]) -> Vec<String> {
    let cell = |value: &serde_json::Value| value.as_str().map_or(value.to_string(), String::from);
    let row = |row: &serde_json::Value| {
        fields.iter().map(|field| cell(&row[field])).collect::<Vec<_>>().join(" ")
    };
    report.rows(list).iter().map(row).collect()
}

fn found(report: &Report) -> Vec<String> {
    summary(report, "findings", &["path", "license"])
}

fn skipped(report: &Report) -> Vec<String> {
    summary(report, "skipped", &["path", "reason"])
}

fn random_bytes(seed: u64, length: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| random.u8(..)).collect()
}
