//! `licit index`, `--index` and `--copies`.

mod gate;
mod indexes;
mod matches;
mod origins;

use serde_json::Value;

use crate::sandbox::{Report, Sandbox, license_text};

const RING: &str = include_str!("../fixtures/copies/ring.c");
const WRAP: &str = include_str!("../fixtures/copies/wrap.js");
const SPANS: &str = include_str!("../fixtures/copies/spans.py");
const CELLS: &str = include_str!("../fixtures/copies/cells.rs");

/// Where `indexed` writes the index, beside the tree.
const INDEX: &str = "../code.index";

fn header(holder: &str, license: &str) -> String {
    format!("// Copyright (c) 2021 {holder}\n// SPDX-License-{}: {license}\n", "Identifier")
}

fn mit(holder: &str) -> String {
    let terms = license_text("MIT");
    format!("Copyright (c) 2021 {holder}\n\n{}", &terms[terms.find("Permission").unwrap()..])
}

/// An empty tree, and the index of these files, which lie in `../ringlib`.
fn indexed(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (path, content) in files {
        sandbox.write(format!("../ringlib/{path}"), content);
    }
    let run = sandbox.run(&["index", INDEX, "../ringlib"]);
    assert_eq!(run.code, 0, "{}", run.stderr);
    sandbox
}

/// A tree whose `src/queue.c` holds the function of an indexed file, without its header.
fn pasted(license: &str) -> Sandbox {
    let sandbox = indexed(&[("lib/ring.c", &(header("Bo Example", license) + RING))]);
    sandbox.write("src/queue.c", RING);
    sandbox
}

fn traced(sandbox: &Sandbox, arguments: &[&str]) -> Report {
    sandbox.audit(&[&["--index", INDEX], arguments].concat())
}

fn copies(report: &Report) -> Vec<&Value> {
    report.rows("findings").iter().filter(|finding| finding["kind"] == "copy").collect()
}

fn only_copy(report: &Report) -> &Value {
    let copies = copies(report);
    assert_eq!(copies.len(), 1, "{copies:?}");
    copies[0]
}
