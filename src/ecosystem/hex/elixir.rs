//! As much of Elixir as mix.exs and mix.lock need.

use std::sync::LazyLock;

use crate::syntax::code::{Language, Piece};

pub static ELIXIR: LazyLock<Language> = LazyLock::new(|| {
    let heredoc = r#""""(?s:.*?)(?:"""|\z)"#;
    let string = r#":?"(?:\\.|#\{[^}\n]*\}?|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"#;
    Language::new("#.*", &format!(r"{heredoc}|{string}|~r/(?:\\.|[^/\\\n])*/?|=>|[:@~]?\w+[?!]?:?"))
});

/// The name in `:name` or `:"name"`.
pub fn atom<'a>(piece: &Piece<'a>) -> Option<&'a str> {
    Some(piece.text.strip_prefix(':')?.trim_matches('"')).filter(|name| !name.is_empty())
}

/// A string that has no code in it.
pub fn literal<'a>(value: &[Piece<'a>]) -> Option<&'a str> {
    let [only] = value else { return None };
    only.string().filter(|string| !string.contains("#{"))
}

/// The value of a keyword in a tuple. The keywords may have brackets around them.
pub fn option<'b, 'a>(tuple: &'b Piece<'a>, keyword: &str) -> Option<&'b [Piece<'a>]> {
    let lists = tuple.items().filter(|item| item[0].text == "[").flat_map(|item| item[0].items());
    let mut items = tuple.items().chain(lists);
    items.find(|item| item[0].text.strip_suffix(':') == Some(keyword)).map(|item| &item[1..])
}

pub fn is_set(tuple: &Piece, keyword: &str, value: &str) -> bool {
    matches!(option(tuple, keyword), Some([only]) if only.text == value)
}
