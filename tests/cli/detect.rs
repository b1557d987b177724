//! Licence detection, through the binary.

mod cases;
mod edits;
mod evidence;
mod references;

use serde_json::Value;

use crate::sandbox::Report;

/// The findings of one file.
fn findings<'a>(report: &'a Report, path: &str) -> Vec<&'a Value> {
    report.rows("findings").iter().filter(|finding| finding["path"] == path).collect()
}

/// The text's paragraphs, each on one line.
fn paragraphs(text: &str) -> Vec<String> {
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    lines
        .split(|line| line.is_empty())
        .filter(|lines| !lines.is_empty())
        .map(|lines| lines.join(" "))
        .collect()
}

/// The paragraphs at a random width, plain or in a comment of a random style.
fn lay_out(paragraphs: &[String], random: &mut fastrand::Rng) -> String {
    let styles = [
        ("", "", ""),
        ("/*\n", " * ", " */\n"),
        ("", "// ", ""),
        ("", "# ", ""),
        ("", "-- ", ""),
        ("<!--\n", "  ", "-->\n"),
        ("", ";; ", ""),
    ];
    let (open, leader, close) = random.choice(styles).unwrap();
    let width = random.usize(50..120);
    let mut lines = Vec::new();
    for paragraph in paragraphs {
        let mut line = String::new();
        for word in paragraph.split_whitespace() {
            if !line.is_empty() && line.len() + word.len() > width {
                lines.push(std::mem::take(&mut line));
            }
            line = line + word + " ";
        }
        lines.extend([line, String::new()]);
    }
    lines.pop();
    let body: String =
        lines.iter().map(|line| format!("{leader}{line}").trim_end().to_owned() + "\n").collect();
    format!("{open}{body}{close}")
}
