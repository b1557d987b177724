//! Text from audited files stays text.

use serde_json::json;

use super::{FORMATS, document, report, with_kit};
use crate::sandbox::{Sandbox, license_text};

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
    for format in [
        "table",
        "markdown",
        "csv",
        "github",
        "notices",
        "notices-markdown",
        "notices-html",
        "html",
    ] {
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
}

const COMMANDS: &str = "::add-mask::x ##[error]y ##vso[task.complete]z";

fn assert_no_command(output: &str) {
    assert!(output.contains("task.complete"), "{output}");
    assert!(!output.contains("##[") && !output.contains("##vso["), "{output}");
    assert!(!output.lines().any(|line| line.trim_start().starts_with("::add-mask")), "{output}");
}

#[test]
fn no_format_holds_a_command_to_a_ci_runner() {
    let sandbox = with_package(COMMANDS);
    for format in FORMATS {
        assert_no_command(&report(&sandbox, format, &["--waivers"]));
    }
    assert_eq!(document(&sandbox, "json", &[])["packages"][0]["name"], COMMANDS);
}

#[test]
fn no_explanation_or_error_holds_a_command_to_a_ci_runner() {
    let sandbox = with_package(COMMANDS);
    assert_no_command(&sandbox.run(&["why", COMMANDS]).stdout);
    sandbox.write("LICENSE", license_text("MIT").replace("<year>", &format!("2020\n{COMMANDS}\n")));
    assert_no_command(&sandbox.run(&["explain", "LICENSE"]).stdout);
    assert_no_command(&sandbox.run(&["audit", &format!("lost\n{COMMANDS}")]).stderr);
}

#[test]
fn a_command_is_broken_wherever_a_buffer_ends() {
    let name = "##[a]".repeat(100_000);
    let json = report(&with_package(&name), "json", &[]);
    assert!(!json.contains("##["));
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert!(json["packages"][0]["name"] == name);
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

#[test]
fn notices_hold_no_markup_from_a_name_or_a_text() {
    let text = format!("{}\n```\n</pre><script>x</script>", license_text("MIT"));
    let fields = r#""license": "MIT", "author": "[a]*b* &amp;", "homepage": "javascript:alert(1)""#;
    let sandbox = with_kit(fields, &[("LICENSE", &text)]);
    let page = report(&sandbox, "notices-html", &["--project-name", "</title><img>"]);
    assert!(
        page.contains("&lt;/pre&gt;&lt;script&gt;") && page.contains("*b* &amp;amp;"),
        "{page}"
    );
    assert!(["<script", "<img", "javascript:"].iter().all(|it| !page.contains(it)), "{page}");
    let markdown = report(&sandbox, "notices-markdown", &[]);
    assert!(markdown.contains(r"- By: \[a\]\*b\* &amp;amp;"), "{markdown}");
    assert!(
        markdown.contains("````text\n") && markdown.contains("</script>\n````\n"),
        "{markdown}"
    );
}
