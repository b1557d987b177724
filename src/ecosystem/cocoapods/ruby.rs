//! As much of Ruby as Podfiles and podspecs need.

use std::sync::LazyLock;

use crate::syntax::code::{Language, Piece};

pub static RUBY: LazyLock<Language> = LazyLock::new(|| {
    Language::new(
        r"(?ms:^=begin.*?(?:^=end|\z))|#.*",
        r#""(?:\\.|#\{[^}\n]*\}?|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|=>|::|[:.]?\w+[?!:]?"#,
    )
});

/// A string that has no code in it.
pub fn literal<'a>(piece: &Piece<'a>) -> Option<&'a str> {
    piece.string().filter(|string| !string.contains("#{"))
}

/// The value of `key: value` or `:key => value`.
pub fn option<'b, 'a>(item: &'b [Piece<'a>], key: &str) -> Option<&'b [Piece<'a>]> {
    let (first, value) = item.split_first()?;
    let value = if value.first()?.text == "=>" { &value[1..] } else { value };
    (first.text.trim_matches([':', '"', '\'']) == key).then_some(value)
}

/// `Kit/Core` is a subspec of the pod `Kit`.
pub fn pod_of(name: &str) -> &str {
    name.split('/').next().unwrap_or(name)
}
