//! Runs the cases in `tests/fixtures/detect/holders.txt`.

use super::{items, tag};
use crate::sandbox::Sandbox;

#[test]
fn holders_are_whole_and_never_a_placeholder() {
    let fixture = include_str!("../../fixtures/detect/holders.txt").replace('\r', "");
    let cases: Vec<_> =
        fixture.split("\n== ").skip(1).map(|case| case.split_once('\n').unwrap()).collect();
    for (mark, line_end) in [(" * ", "\n"), ("# ", "\r\n")] {
        let sandbox = Sandbox::new();
        for (at, (_, comment)) in cases.iter().enumerate() {
            let comment: String =
                comment.lines().map(|line| format!("{mark}{line}{line_end}")).collect();
            sandbox.write(format!("{at:03}.c"), comment + &tag("MIT"));
        }
        let report = sandbox.audit(&[]);
        let found = report.rows("findings").iter().map(|finding| {
            let holders: Vec<_> =
                items(&finding["holders"]).iter().filter_map(|it| it.as_str()).collect();
            if holders.is_empty() { "nobody".into() } else { holders.join("; ") }
        });
        assert_eq!(
            found.collect::<Vec<_>>(),
            cases.iter().map(|(holders, _)| *holders).collect::<Vec<_>>()
        );
    }
}
