//! Which files are code, and how their comments, strings and reserved words are written.

use std::sync::LazyLock;

use regex::bytes::Regex;

/// A file says within so many bytes that it is generated.
const BANNER_BYTES: usize = 2048;

pub struct Language {
    pub(super) line_comments: &'static [&'static [u8]],
    /// What opens and closes a comment that may span lines.
    pub(super) block_comments: &'static [(&'static [u8], &'static [u8])],
    /// The quotes of strings that end with their line. Where `'` is none, it quotes one character.
    pub(super) quotes: &'static [u8],
    /// The quotes of strings that may span lines.
    pub(super) long_quotes: &'static [u8],
    pub(super) quirk: Quirk,
    /// Its own words for the flow of control, besides `if`, `for` and the like.
    pub(super) control_words: &'static [&'static str],
    /// Other words that no renaming can change.
    pub(super) keywords: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quirk {
    None,
    /// `#include` and `#define`.
    Preprocessor,
    /// `/[a-z"]/`
    RegexLiterals,
    /// `r#"…"#`
    HashedStrings,
    /// A backslash means nothing between backticks.
    RawBackticks,
}

const C: Language = Language {
    line_comments: &[b"//"],
    block_comments: &[(b"/*", b"*/")],
    quotes: b"\"",
    long_quotes: b"",
    quirk: Quirk::Preprocessor,
    control_words: &["goto", "switch", "case"],
    keywords: &["char", "const", "int", "long", "sizeof", "static", "struct", "unsigned", "void"],
};

const GO: Language = Language {
    long_quotes: b"`",
    quirk: Quirk::RawBackticks,
    control_words: &["goto", "switch", "case", "defer", "select"],
    keywords: &["const", "func", "map", "range", "struct", "type", "var"],
    ..C
};

const RUST: Language = Language {
    quotes: b"",
    long_quotes: b"\"",
    quirk: Quirk::HashedStrings,
    control_words: &["loop", "match"],
    // Most often `for` names a trait's type here.
    keywords: &[
        "as", "fn", "for", "impl", "in", "let", "mut", "pub", "struct", "unsafe", "use", "where",
    ],
    ..C
};

const JAVASCRIPT: Language = Language {
    quotes: b"\"'",
    long_quotes: b"`",
    quirk: Quirk::RegexLiterals,
    control_words: &["switch", "case", "catch", "throw"],
    keywords: &["class", "function", "in", "instanceof", "new", "this", "typeof"],
    ..C
};

const PHP: Language = Language { line_comments: &[b"//", b"#"], quirk: Quirk::None, ..JAVASCRIPT };

const PYTHON: Language = Language {
    line_comments: &[b"#"],
    // Most strings in triple quotes are documentation.
    block_comments: &[(b"\"\"\"", b"\"\"\""), (b"'''", b"'''")],
    quotes: b"\"'",
    long_quotes: b"",
    quirk: Quirk::None,
    control_words: &["elif", "except", "raise", "yield"],
    keywords: &["and", "class", "def", "in", "is", "lambda", "not", "or", "with"],
};

const SCRIPT: Language = Language {
    control_words: &["case", "elif", "elsif", "rescue", "unless", "until"],
    keywords: &["def", "do", "done", "end", "fi", "in", "then"],
    ..PYTHON
};

const LUA: Language = Language {
    line_comments: &[b"--"],
    block_comments: &[(b"--[[", b"]]")],
    control_words: &["elseif", "until"],
    keywords: &["and", "do", "end", "function", "in", "local", "not", "or", "then"],
    ..PYTHON
};

impl Language {
    /// `None` if a file of this name is no code, or is minified. Standard input is read as C.
    pub fn of(file_name: &str) -> Option<&'static Self> {
        let Some((stem, extension)) = file_name.rsplit_once('.') else {
            return (file_name == "-").then_some(&C);
        };
        Some(match &*extension.to_ascii_lowercase() {
            _ if stem.ends_with(".min") => return None,
            "c" | "h" | "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" | "hxx" | "inc" | "inl"
            | "ipp" | "m" | "mm" | "cu" | "cuh" | "cl" | "glsl" | "hlsl" | "ino" | "s" | "tcc"
            | "cppm" | "ixx" | "cs" | "java" | "kt" | "kts" | "scala" | "swift" | "zig" | "sol" => {
                &C
            }
            "go" => &GO,
            "rs" => &RUST,
            "js" | "cjs" | "mjs" | "jsx" | "ts" | "cts" | "mts" | "tsx" | "vue" | "svelte"
            | "dart" | "groovy" => &JAVASCRIPT,
            "php" => &PHP,
            "py" | "pyx" => &PYTHON,
            "rb" | "pl" | "pm" | "sh" | "bash" | "zsh" | "ex" | "exs" | "jl" | "r" => &SCRIPT,
            "lua" => &LUA,
            _ => return None,
        })
    }
}

/// Whether a comment at the top says that a tool wrote the file.
pub(super) fn is_generated(text: &[u8]) -> bool {
    static BANNER: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?imx-u) ^[\ \t]* (?://|/\*|\*|\#|--|""") (?:
            .* (?: @generated | do\ not\ edit (?:\ *(?:[^a-z\ ]|$)|\ (?:this\ file|it\b|by\ hand|manually|directly))
                 | (?:file|code)\ (?:is\ |was\ |has\ been\ )? (?:auto-?|automatically\ |machine[-\ ])? generated
                   (?:\ by|\ from|\ with|\ automatically|[.,]) )
            | [\ \t*/\#!<-]* (?: generated\ (?:by|from|with) | auto-?generated | automatically\ generated ) )"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    BANNER.is_match(&text[..text.len().min(BANNER_BYTES)])
}
