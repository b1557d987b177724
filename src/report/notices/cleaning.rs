//! Makes a licence text fit to print. No word of its terms is changed.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::db::facts::{self, Category};
use crate::detect::holder::is_blank_line;
use crate::inventory::Located;
use crate::report::text::without_secrets;

/// A copyright line further down is an example in the licence's own instructions.
const HEAD_LINES: usize = 6;
const END_OF_TERMS: &str = "END OF TERMS AND CONDITIONS";
const COMMENT_MARKS: [&str; 15] =
    ["//!", "///", "//", "*", "#", ";;", ";", "--", "%", "dnl", "@REM", "REM", "::", "!", ">"];

/// A whole file, without a template's blank copyright line at its top.
pub fn file(text: &str) -> Cow<'_, str> {
    let lines = || text.split_inclusive('\n');
    let blank = lines().take(HEAD_LINES).position(is_blank_line);
    let Some(blank) = blank else { return text.into() };
    let is_dropped =
        |at: usize, line: &str| at == blank || at == blank + 1 && line.trim().is_empty();
    lines().enumerate().filter(|&(at, line)| !is_dropped(at, line)).map(|(_, line)| line).collect()
}

/// SPDX's text, without the blanks that it has for a holder. A copyleft licence must be passed on word for word.
pub fn reference(id: &str, text: &str) -> String {
    static BLANK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)<[a-z ,'/]*(holder|owner|author|organi[sz]ation|name)[a-z ,'/]*>")
            .expect("the pattern is valid")
    });
    let text = file(text);
    if facts::category(id) != Some(Category::Permissive) {
        return text.into();
    }
    let terms = text.find(END_OF_TERMS).map_or(&*text, |at| &text[..at + END_OF_TERMS.len()]);
    BLANK.replace_all(terms, "the copyright holder").into()
}

/// A passage of a source file, without its comment marks. Its first line starts after them.
pub fn excerpt(found: &Located) -> String {
    let text = &*found.finding.excerpt;
    let has_markup = matches!(&*found.path.extension().to_lowercase(), "md" | "markdown" | "html");
    let text = if has_markup { html_escape::decode_html_entities(text) } else { text.into() };
    // The passage starts at its first word, also in "(The MIT License)".
    let is_cut_title = text.lines().next().is_some_and(|it| it.ends_with(')') && !it.contains('('));
    let text = if is_cut_title { text.replacen(')', "", 1).into() } else { text };
    let further = || text.lines().skip(1).map(str::trim_start).filter(|line| !line.is_empty());
    let is_used = |mark: &&str| further().all(|line| line.starts_with(mark));
    let mark = COMMENT_MARKS.into_iter().find(is_used);
    let bare =
        |line| mark.and_then(|mark| str::trim_start(line).strip_prefix(mark)).unwrap_or(line);
    let lines = || text.lines().skip(1).map(bare);
    let indent_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let indent = lines().filter(|line| !line.trim().is_empty()).map(indent_of).min().unwrap_or(0);
    let lines =
        text.lines().take(1).chain(lines().map(|line| line.get(indent..).unwrap_or_default()));
    without_secrets(&file(&lines.collect::<Vec<_>>().join("\n")))
}

/// A text's words without its copyright lines, by which two copies of the same terms are told to be that.
pub fn terms_key(text: &str) -> String {
    let is_copyright = |line: &&str| {
        let start = line.trim_start_matches(|it: char| !it.is_alphanumeric() && it != '(');
        ["Copyright", "COPYRIGHT (", "(c) 1", "(c) 2", "All rights reserved"]
            .iter()
            .any(|it| start.starts_with(it))
    };
    let letters = text.lines().filter(|line| !is_copyright(line)).flat_map(str::chars);
    letters
        .filter(|letter| letter.is_alphabetic())
        .map(|letter| letter.to_ascii_lowercase())
        .collect()
}
