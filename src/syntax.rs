//! One read-only tree for JSON, YAML, TOML and XML, in which every key and value knows its line.
//!
//! Accessors never fail: what is absent or of another shape reads as null or as empty, so
//! `root.get("a").get("b").str()` needs no checks on the way.

mod builder;
pub mod code;
mod json;
mod size;
mod toml;
mod xml;
mod yaml;

use std::fmt;
use std::sync::OnceLock;

pub use self::json::json;
pub use self::size::check_marks;
pub use self::toml::toml;
pub use self::xml::xml;
pub use self::yaml::yaml;

/// Maps up to this size are searched from end to end, and larger ones through an index.
const SMALL_MAP: usize = 16;

/// The key under which an XML element with attributes or children keeps its text.
const ELEMENT_TEXT: &str = "#text";

#[derive(Clone, Debug)]
pub struct Node {
    /// Where the value starts. It is 0 for a value that is absent.
    pub line: u32,
    value: Value,
}

#[derive(Clone, Debug)]
enum Value {
    Null,
    /// Strings, numbers and booleans alike, as written but without quotes and escapes.
    Scalar(Box<str>),
    List(Vec<Node>),
    Map(Box<Map>),
}

#[derive(Clone, Debug)]
struct Map {
    fields: Vec<Field>,
    /// Positions in `fields`, sorted by key.
    index: OnceLock<Vec<usize>>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub key: String,
    /// Where the key stands.
    pub line: u32,
    pub value: Node,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub line: u32,
    pub cause: String,
    /// What could be read in spite of the fault. For YAML, it is the document that has the fault.
    pub partial: Node,
}

/// The whole document, or what a broken one says in spite of its fault.
pub fn readable(parsed: Result<Node, Error>) -> Node {
    parsed.unwrap_or_else(|error| error.partial)
}

/// The documents of a YAML text, or what the broken one says in spite of its fault.
pub fn readable_yaml(text: &str) -> Vec<Node> {
    yaml(text).unwrap_or_else(|error| vec![error.partial])
}

static ABSENT: Node = Node { line: 0, value: Value::Null };

impl Node {
    /// The value that a key has where it is not there.
    pub fn absent() -> &'static Self {
        &ABSENT
    }

    fn null(line: u32) -> Self {
        Self { line, value: Value::Null }
    }

    fn scalar(line: u32, text: impl Into<Box<str>>) -> Self {
        Self { line, value: Value::Scalar(text.into()) }
    }

    fn list(line: u32, mut items: Vec<Node>) -> Self {
        items.shrink_to_fit();
        Self { line, value: Value::List(items) }
    }

    fn map(line: u32, mut fields: Vec<Field>) -> Self {
        fields.shrink_to_fit();
        Self { line, value: Value::Map(Box::new(Map { fields, index: OnceLock::new() })) }
    }

    /// The field with this key. Of a repeated key it is the last, as package managers read it.
    pub fn field(&self, key: &str) -> Option<&Field> {
        let Value::Map(map) = &self.value else { return None };
        let fields = &map.fields;
        if fields.len() <= SMALL_MAP {
            return fields.iter().rfind(|field| field.key == key);
        }
        let index = map.index.get_or_init(|| {
            let mut index: Vec<usize> = (0..fields.len()).collect();
            index.sort_by_key(|&at| &fields[at].key);
            index
        });
        let last = index.partition_point(|&at| fields[at].key.as_str() <= key).checked_sub(1)?;
        Some(&fields[index[last]]).filter(|field| field.key == key)
    }

    /// The value of a key, or null.
    pub fn get(&self, key: &str) -> &Node {
        self.field(key).map_or(&ABSENT, |field| &field.value)
    }

    /// The values of a key that repeats, as XML elements do.
    pub fn all<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a Node> {
        self.fields().iter().filter(move |field| field.key == key).map(|field| &field.value)
    }

    /// A map's fields, in the order of the text.
    pub fn fields(&self) -> &[Field] {
        if let Value::Map(map) = &self.value { &map.fields } else { &[] }
    }

    pub fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// A list's items, or a map's values.
    pub fn children(&self) -> impl Iterator<Item = &Node> {
        self.items().iter().chain(self.fields().iter().map(|field| &field.value))
    }

    /// A list's items, or the value alone where a format allows one in place of a list.
    pub fn one_or_many(&self) -> &[Node] {
        match &self.value {
            Value::Null => &[],
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// A string, a number or a boolean as text, or the text of an XML element.
    pub fn str(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(text) => Some(text),
            Value::Map(_) => self.field(ELEMENT_TEXT)?.value.str(),
            _ => None,
        }
    }

    /// The scalars in a list, or the scalar alone.
    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.one_or_many().iter().filter_map(Node::str)
    }

    pub fn is_true(&self) -> bool {
        self.str().is_some_and(|text| text.eq_ignore_ascii_case("true"))
    }

    /// True for a value that is absent, too.
    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }
}

impl Error {
    fn unread(line: u32, cause: String) -> Self {
        Self { line, cause, partial: Node::null(0) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "line {}: {}", self.line, self.cause)
    }
}

/// Turns byte offsets into lines and back.
pub struct Lines {
    /// The offset of each line feed.
    ends: Vec<usize>,
    length: usize,
}

impl Lines {
    pub fn new(text: &[u8]) -> Self {
        Self { ends: memchr::memchr_iter(b'\n', text).collect(), length: text.len() }
    }

    pub fn at(&self, offset: usize) -> u32 {
        u32::try_from(self.ends.partition_point(|&end| end < offset) + 1).unwrap_or(u32::MAX)
    }

    /// The bytes of the lines from `first` to `last`, without the last line feed.
    pub fn span(&self, first: u32, last: u32) -> std::ops::Range<usize> {
        let end_of = |line: u32| self.ends.get(line as usize - 1).copied().unwrap_or(self.length);
        let start = if first > 1 { (end_of(first - 1) + 1).min(self.length) } else { 0 };
        start..end_of(last.max(first).max(1))
    }
}
