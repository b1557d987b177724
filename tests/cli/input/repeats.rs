//! Statements that repeat without end. `bench/limits.py` checks what they cost.

use super::summary;
use crate::sandbox::Sandbox;

fn licenses(text: &str) -> Vec<String> {
    summary(&Sandbox::with(&[("a.txt", text)]).audit(&[]), "findings", &["license"])
}

#[test]
fn tags_on_one_line_end_at_each_other() {
    let tags = ["MIT", "ISC OR Zlib", "GPL-2.0-only"];
    let line = tags.map(|tag| format!("SPDX-License-Identifier: {tag}")).join(" ");
    assert_eq!(licenses(&line), tags);
}

#[test]
fn the_last_name_of_an_endless_sentence_is_found() {
    let list = "the MIT License and ".repeat(3000);
    let found = licenses(&format!("Licensed under {list} the Mozilla Public License 2.0."));
    assert!(found.iter().any(|license| license.contains("MPL-2.0")), "{found:?}");
}

#[test]
fn a_rider_on_a_run_of_notices_is_found_beyond_the_seam_of_a_large_file() {
    let filler = "0123456789 123456789\n".repeat(192_000);
    let notices =
        format!("Licensed under the MIT License.\n\n{}\n\n", "=".repeat(200)).repeat(1500);
    let text =
        format!("{filler}{notices}Licensed under the MIT License. Commercial use is prohibited.");
    assert!(Sandbox::with(&[("a.txt", &text)]).audit(&[]).code == 1);
}
