//! Text from audited files stays text.

use serde_json::json;

use super::{FORMATS, report};
use crate::sandbox::Sandbox;

/// A project whose one package has this name, a denied licence and a password in its address.
fn with_package(name: &str) -> Sandbox {
    let entry = json!({
        "name": name,
        "version": "1.0.0",
        "license": "GPL-3.0-only",
        "resolved": "http://ada:hunter2@registry.example.com/a.tgz",
    });
    let lock = json!({"lockfileVersion": 3, "packages": {"node_modules/a": entry}});
    Sandbox::with(&[("package-lock.json", &lock.to_string())])
}

#[test]
fn escapes_and_direction_marks_reach_no_text_format() {
    let sandbox = with_package("red\u{1b}[31m\u{9b}2J\u{202e}back\rover");
    for format in ["table", "markdown", "csv", "github", "notices", "html"] {
        let report = report(&sandbox, format, &[]);
        assert!(report.contains("back"), "{format}");
        assert!(!report.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\r']), "{format}");
    }
}

#[test]
fn credentials_reach_no_format() {
    let sandbox = with_package("plain");
    for format in FORMATS {
        let report = report(&sandbox, format, &[]);
        assert!(report.contains("plain") && !report.contains("hunter2"), "{format}");
    }
}

#[test]
fn credentials_beside_a_licence_are_not_quoted_with_it() {
    let addresses = ["https://ada:hunter2@example.com/a", "https://example.com/b?token=hunter2"];
    let manifest = json!({"license": "UNLICENSED", "repository": addresses});
    let sandbox = Sandbox::with(&[("package.json", &manifest.to_string())]);
    let explained = sandbox.run(&["explain", "package.json"]).stdout;
    assert!(explained.contains("https://example.com/a") && !explained.contains("hunter2"));
    for format in FORMATS {
        assert!(!report(&sandbox, format, &[]).contains("hunter2"), "{format}");
    }
}

#[test]
fn csv_holds_no_formula() {
    for (name, cell) in [
        ("=1+1", ",'=1+1,"),
        ("@a/b", ",'@a/b,"),
        ("a;-2", ",\"a;'-2\","),
        ("a\"b", ",\"a\"\"b\","),
    ] {
        let csv = report(&with_package(name), "csv", &[]);
        assert!(csv.contains(cell), "{csv}");
    }
}

#[test]
fn a_name_adds_no_workflow_command() {
    let [plain, odd] =
        ["a", "a%0A\n::add-mask::x"].map(|name| report(&with_package(name), "github", &[]));
    assert_eq!(odd.lines().count(), plain.lines().count());
    assert!(odd.contains("a%250A ::add-mask::x"), "{odd}");
    let table = report(&with_package("a ##[error]x ::warning::y"), "table", &[]);
    assert!(
        !table.contains("##[") && !table.lines().any(|line| line.trim_start().starts_with("::")),
        "{table}"
    );
}

#[test]
fn markdown_holds_no_markup_link_or_mention() {
    let markdown = report(&with_package("@team <b>|*a* [x](www.example.com) `"), "markdown", &[]);
    let expected = r"`@team` &lt;b&gt;\|\*a\* \[x\]\(www\.example\.com) \`";
    assert!(markdown.contains(expected) && !markdown.contains("<b>"), "{markdown}");
}

#[test]
fn html_cannot_be_closed_from_inside() {
    let page = report(&with_package("</script><!--<img src=x>"), "html", &[]);
    assert_eq!(page.matches("</script>").count(), 2);
    assert!(!page.contains("<img") && !page.contains("<!--"));
}
