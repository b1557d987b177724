//! What a manifest asks for, and small helpers for reading it.

use crate::problem::Ground;
use crate::scope::Scope;
use crate::store::Location;
use crate::syntax::{self, Node};

/// One dependency as a manifest asks for it.
pub struct Request {
    /// Empty where the manifest is a program, or keeps its list elsewhere.
    pub name: String,
    pub range: String,
    pub scope: Scope,
    pub line: u32,
    /// The words that make it depend on the system or on a setting. Empty if it always holds.
    pub condition: String,
    /// It is for the projects in the folders below.
    pub is_inherited: bool,
}

pub type Requests = Result<Vec<Request>, syntax::Error>;

impl Request {
    pub fn new(name: &str, range: &str, scope: Scope, line: u32) -> Self {
        let (name, range, condition) = (name.into(), range.into(), String::new());
        Self { name, range, scope, line, condition, is_inherited: false }
    }

    /// What a problem with it rests on. Only the whole manifest says what an unnamed one asks for.
    pub fn ground(&self, manifest: &Location) -> Ground {
        match self.name.as_str() {
            "" => Ground::File(manifest.to_owned()),
            name => Ground::Exact(format!(
                "{name} {} {}",
                self.range.replace(' ', ""),
                self.scope.name()
            )),
        }
    }

    /// Marks a request that need not be locked, as the manifest may not make it.
    pub fn unless_firm(self, is_firm: bool) -> Self {
        if is_firm { self } else { Self { condition: "if".into(), ..self } }
    }

    pub fn unnamed(line: u32) -> Self {
        Self::new("", "", Scope::Runtime, line)
    }
}

/// The requests in a table that maps names to ranges.
pub fn requests_in(table: &Node, scope: Scope) -> impl Iterator<Item = Request> {
    table.fields().iter().map(move |field| {
        let range = field.value.str().or(field.value.get("version").str());
        Request::new(&field.key, range.unwrap_or_default(), scope, field.line)
    })
}

/// The keys of a map, such as the names in a table of dependencies.
pub fn keys(map: &Node) -> impl Iterator<Item = &str> {
    map.fields().iter().map(|field| field.key.as_str())
}

pub fn numbered_lines(text: &str) -> impl Iterator<Item = (&str, u32)> {
    text.lines().map(str::trim_end).zip(1..)
}
