//! Erlang's terms, in which rebar3 and Hex's tarballs keep their data.

use std::sync::LazyLock;

use crate::syntax::code::{Language, Piece};

/// A binary is read as the string in it.
pub static ERLANG: LazyLock<Language> = LazyLock::new(|| {
    Language::new(r"%.*|<<|>>|/utf8", r#""(?s:\\.|[^"\\])*"?|'(?:\\.|[^'\\\n])*'?|[\w@]+"#)
});

/// An atom, a string, a binary or a number.
pub fn scalar<'a>(term: &Piece<'a>) -> Option<&'a str> {
    term.string().or(term.text.starts_with(char::is_alphanumeric).then_some(term.text))
}

/// The elements of a tuple or a list.
pub fn elements<'b, 'a>(term: &'b Piece<'a>) -> Vec<&'b Piece<'a>> {
    term.items().map(|item| &item[0]).collect()
}

/// The keys and values of the `{key, value}` among some terms.
pub fn pairs<'b, 'a>(terms: &'b [Piece<'a>]) -> impl Iterator<Item = (&'a str, &'b Piece<'a>)> {
    terms.iter().filter(|term| term.text == "{").filter_map(|pair| {
        let mut items = pair.items();
        Some((scalar(&items.next()?[0])?, &items.next()?[0]))
    })
}

pub fn value<'b, 'a>(terms: &'b [Piece<'a>], key: &str) -> Option<&'b Piece<'a>> {
    pairs(terms).find(|(its, _)| *its == key).map(|(_, value)| value)
}

/// The terms in the list under a key.
pub fn list<'b, 'a>(terms: &'b [Piece<'a>], key: &str) -> &'b [Piece<'a>] {
    value(terms, key).map_or(&[], |list| &list.inner)
}
