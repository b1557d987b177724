//! REUSE's ignore markers and precedence.

use crate::cases::check;
use crate::sandbox::Sandbox;

#[test]
fn markers_and_precedence_count_in_the_projects_own_files_only() {
    check(include_str!("../fixtures/verdict/reuse.txt"));
}

#[test]
fn the_report_shows_what_was_set_aside_and_why() {
    // These are written in two parts, so that this file holds no tag or marker.
    let (key, marker) = (concat!("SPDX-License-", "Identifier"), concat!("REUSE-", "Ignore"));
    let tag = format!("// {key}: GPL-3.0-only\n");
    let annotation = format!("path = \"b.c\"\nprecedence = \"override\"\n{key} = \"MIT\"\n");
    let sandbox = Sandbox::with(&[
        ("a.c", &format!("// {marker}Start\n{tag}// {marker}End\n")),
        ("b.c", &tag),
        ("REUSE.toml", &format!("version = 1\n[[annotations]]\n{annotation}")),
    ]);
    let report = sandbox.audit(&[]);
    assert_eq!((report.code, report.rules()), (0, vec![]));
    let (notes, table) = (&report.json["notes"], sandbox.run(&["audit"]).stdout);
    assert!(notes.to_string().contains("set aside 2 of the findings"), "{notes}");
    for (path, reason) in
        [("a.c", "between REUSE's ignore markers"), ("b.c", "REUSE.toml overrides")]
    {
        let finding = report.rows("findings").iter().find(|row| row["path"] == path).unwrap();
        assert_eq!(finding["license"], "GPL-3.0-only");
        assert_eq!(finding["standing"], "aside");
        assert!(table.contains(reason), "{table}");
    }
    let explained = sandbox.run(&["explain", "a.c"]).stdout;
    assert!(explained.contains("between REUSE's ignore markers"), "{explained}");
}
