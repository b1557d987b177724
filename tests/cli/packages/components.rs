//! Vendored components in projects that are too large for a case in `tests/fixtures/inventory`.

use crate::sandbox::Sandbox;

#[test]
fn a_contributors_versioned_code_is_no_component_of_a_project_of_many_holders() {
    let header =
        |holder: &str| format!("// Copyright 2020 {holder}\n// SPDX-License-Identifier: MIT\n");
    let sandbox = Sandbox::with(&[("COPYING", "SPDX-License-Identifier: Apache-2.0\n")]);
    sandbox
        .write("drivers/blink/blink.h", header("Bo Example") + "#define BLINK_VERSION \"1.2\"\n");
    sandbox.write("main.c", "int main(void);\n");
    assert_eq!(sandbox.audit(&[]).column("packages", "purl"), ["pkg:generic/blink@1.2"]);
    for number in 0..30 {
        sandbox.write(format!("drivers/own{number}.c"), header(&format!("Maker{number} Ltd")));
    }
    assert!(sandbox.audit(&[]).rows("packages").is_empty());
}
