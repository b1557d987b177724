//! A statement weighs by the role of its file.

use crate::cases::{check, described, install_widget};
use crate::pack::{gzip, zip};
use crate::sandbox::Sandbox;

#[test]
fn a_remark_stays_a_finding_and_blocks_nothing() {
    check(include_str!("../fixtures/verdict/remarks.txt"));
}

#[test]
fn what_governs_shipped_code_blocks() {
    check(include_str!("../fixtures/verdict/governing.txt"));
}

#[test]
fn an_unread_archive_is_worth_a_warning_unless_it_is_test_data_of_a_dependency() {
    let whole = [zip(&[("a.txt", b"sample")]), gzip(&b"sample".repeat(100))];
    for (name, bytes) in ["cut.zip", "cut.tar.gz"].into_iter().zip(whole) {
        for (folder, expected) in [
            ("node_modules/widget/test/fixtures", &[][..]),
            ("node_modules/widget/tests/data", &[]),
            ("node_modules/widget/testdata", &[]),
            ("node_modules/widget/lib", &["warning not-covered"]),
            ("assets", &["warning not-covered"]),
        ] {
            let (sandbox, path) = (Sandbox::new(), format!("{folder}/{name}"));
            install_widget(&sandbox, "MIT");
            let report = sandbox.write(&path, &bytes[..bytes.len() / 2]).audit(&[]);
            assert_eq!(described(&report, "violations"), expected, "{path}");
            assert_eq!(report.code, 0, "{path}");
            assert_eq!(report.column("skipped", "path"), [&path], "it is still listed");
        }
    }
}
