//! A copyright line in Markdown or HTML, as a reader sees it.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// Each pattern is replaced by its groups.
const MARKUP: [(&str, &str); 4] = [
    (r"(?i)</?(?:a|b|i|em|strong|span)(?: +[a-z]+=[^<>]*)?>|\*\*\b|\b\*\*", ""),
    (r"\[([^\[\]]+)\](?:\([^() ]*\)|\[[^\[\] ]*\])", "$1"),
    (r"\\([()<>\[\]_.@&])", "$1"),
    // Apache's template, filled in without taking its brackets away.
    (r"[\[{<]([0-9][0-9, -]{3,})[\]}>] +(?:[\[{<]([A-Z][^\]}>@]*)[\]}>])?", "$1 $2"),
];

pub fn as_shown(line: &str) -> Cow<'_, str> {
    static PATTERNS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        MARKUP.map(|(pattern, _)| Regex::new(pattern).expect("the pattern is valid"))
    });
    let mut shown = Cow::Borrowed(line);
    if line.contains(['[', '{', '\\'])
        || ["</", "**", "<1", "<2"].iter().any(|it| line.contains(it))
    {
        for (pattern, (_, replacement)) in PATTERNS.iter().zip(MARKUP) {
            shown = pattern.replace_all(&shown, replacement).into_owned().into();
        }
    }
    if line.contains('&') {
        shown = html_escape::decode_html_entities(&shown).replace('\u{a0}', " ").into();
    }
    shown
}
