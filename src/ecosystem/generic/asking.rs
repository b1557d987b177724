//! Tells whether a file of a package manager that licit does not read asks for anything.

use std::borrow::Cow;
use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};

use crate::detect::manifest::fields::{Style, groups};
use crate::ecosystem::prelude::*;

/// A test for whether a pattern matches outside comments. `^` in it is the start of any line.
macro_rules! asks {
    ($comments:ident, $pattern:expr) => {
        |text| {
            static PATTERN: std::sync::OnceLock<regex::Regex> = std::sync::OnceLock::new();
            asking::matches(&PATTERN, $pattern, asking::Comments::$comments, text)
        }
    };
}
pub(super) use asks;

/// How a language writes its comments.
#[derive(Clone, Copy)]
pub enum Comments {
    None,
    Hash,
    Slashes,
    Dashes,
    DashesOrHash,
    Semicolon,
    Nix,
    Hcl,
    CMake,
}

impl Comments {
    const COUNT: usize = Self::CMake as usize + 1;

    /// One that is not closed runs to the end, so that no part of a text is searched twice.
    fn pattern(self) -> Option<&'static str> {
        Some(match self {
            Self::None => return None,
            Self::Hash => r"#.*",
            Self::Slashes => r"//.*|/\*(?s:.*?)(?:\*/|\z)",
            Self::Dashes => r"--\[\[(?s:.*?)(?:\]\]|\z)|--.*",
            Self::DashesOrHash => r"--.*|#.*",
            Self::Semicolon => r";.*",
            // A script in a string may hold `dir/*`.
            Self::Nix => r"#.*|(?:^|[ \t])/\*\s(?s:.*?)(?:\*/|\z)",
            Self::Hcl => r"#.*|//.*|^[ \t]*/\*(?s:.*?)(?:\*/|\z)",
            Self::CMake => r"#\[=*\[(?s:.*?)(?:\]=*\]|\z)|#.*",
        })
    }

    fn removed_from(self, text: &str) -> Cow<'_, str> {
        static PATTERNS: [OnceLock<Regex>; Comments::COUNT] =
            [const { OnceLock::new() }; Comments::COUNT];
        let Some(comment) = self.pattern() else { return text.into() };
        // Strings are matched too, as no comment starts in one.
        let with_strings = || compiled(&format!(r#""(?:\\.|[^"\\\n])*"?|{comment}"#));
        let found = PATTERNS[self as usize].get_or_init(with_strings).find_iter(text);
        let (mut code, mut start) = (String::with_capacity(text.len()), 0);
        for comment in found.filter(|it| !it.as_str().starts_with('"')) {
            code.push_str(&text[start..comment.start()]);
            start = comment.end();
        }
        (code + &text[start..]).into()
    }
}

/// Classes and word boundaries of ASCII alone keep the search on its fast path.
fn compiled(pattern: &str) -> Regex {
    let pattern = pattern.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[0-9A-Za-z_]");
    RegexBuilder::new(&pattern).multi_line(true).build().expect("the pattern is valid")
}

pub fn matches(regex: &OnceLock<Regex>, pattern: &str, comments: Comments, text: &str) -> bool {
    regex.get_or_init(|| compiled(pattern)).is_match(&comments.removed_from(text))
}

/// What does not parse may ask for anything.
fn has_dependencies(parsed: Result<Node, syntax::Error>, is_outside: fn(&Node) -> bool) -> bool {
    let Ok(root) = parsed else { return true };
    let tables = root.fields().iter().filter(|it| it.key.to_lowercase().ends_with("dependencies"));
    tables.flat_map(|table| table.value.children()).any(is_outside)
}

pub fn json_dependencies(text: &str) -> bool {
    !text.trim().is_empty() && has_dependencies(syntax::json(text), |_| true)
}

pub fn toml_dependencies(text: &str) -> bool {
    has_dependencies(syntax::toml(text), |it| it.get("path").is_null() && it.get("local").is_null())
}

/// `idf` is the framework that builds the component.
pub fn esp_components(text: &str) -> bool {
    let Ok(documents) = syntax::yaml(text) else { return true };
    let mut wanted = documents.iter().flat_map(|root| root.get("dependencies").fields());
    wanted.any(|it| {
        it.key != "idf" && (it.value.get("path").is_null() || !it.value.get("git").is_null())
    })
}

pub fn r_packages(text: &str) -> bool {
    let part_of_r = "R base compiler datasets graphics grDevices grid methods parallel splines stats stats4 tcltk tools utils";
    let paragraphs = groups(text, Style::Paragraphs);
    let fields = paragraphs.iter().flat_map(|paragraph| {
        ["Depends", "Imports", "LinkingTo", "Suggests"]
            .into_iter()
            .flat_map(|key| paragraph.all(key))
    });
    let items = fields.flat_map(|field| &field.value).flat_map(|line| line.split(','));
    let mut names = items.filter_map(|item| item.trim().split([' ', '(']).next());
    names.any(|name| {
        name.starts_with(char::is_alphabetic) && !part_of_r.split(' ').any(|it| it == name)
    })
}
