//! What a manifest asks for, and small helpers for reading it.

use regex::Regex;

use crate::problem::Ground;
use crate::scope::Scope;
use crate::store::Location;
use crate::syntax::{self, Node};
use crate::walk::Tree;

/// One dependency as a manifest asks for it.
#[derive(Clone)]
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
    /// It asks for a repository, and for no registry's release.
    pub is_from_git: bool,
}

pub type Requests = Result<Vec<Request>, syntax::Error>;

impl Request {
    pub fn new(name: &str, range: &str, scope: Scope, line: u32) -> Self {
        let (name, range, condition) = (name.into(), range.into(), String::new());
        Self { name, range, scope, line, condition, is_inherited: false, is_from_git: false }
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
        let request = Request::new(&field.key, range.unwrap_or_default(), scope, field.line);
        Request { is_from_git: !field.value.get("git").is_null(), ..request }
    })
}

/// The files that a manifest names in quotes, in the rest of each line on which `lead` matches.
pub fn files_after(lead: &Regex, tree: Tree, manifest: &Location, text: &str) -> Vec<Ground> {
    let rests = text.lines().filter_map(|line| Some(&line[lead.find(line)?.end()..]));
    let names = rests.flat_map(|rest| rest.split(['"', '\'']).skip(1).step_by(2));
    // A name may start with a variable for the folder of the whole build.
    let find = |name: &str| match name.strip_prefix('$').and_then(|it| it.split_once('/')) {
        Some((_, name)) => tree.nearest(manifest, name).map(|file| file.path.clone()),
        None => Some(manifest.folder().join(name)).filter(|path| tree.has(path)),
    };
    names.filter_map(find).map(Ground::File).collect()
}

/// All that a part of a manifest says, however it is laid out.
pub fn flattened(node: &Node) -> String {
    let fields = node.fields().iter().map(|it| format!("{}({})", it.key, flattened(&it.value)));
    let mut parts: Vec<_> = fields.chain(node.items().iter().map(flattened)).collect();
    parts.sort();
    node.str().map_or_else(|| parts.join(","), String::from)
}

/// The keys of a map, such as the names in a table of dependencies.
pub fn keys(map: &Node) -> impl Iterator<Item = &str> {
    map.fields().iter().map(|field| field.key.as_str())
}

pub fn numbered_lines(text: &str) -> impl Iterator<Item = (&str, u32)> {
    text.lines().map(str::trim_end).zip(1..)
}
