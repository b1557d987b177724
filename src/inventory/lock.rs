//! Reads each lockfile format, with its manifests, into one shape.

mod berry;
mod bun;
pub mod cargo;
mod composer;
mod format;
mod gem;
pub mod go;
mod gradle;
mod node;
mod npm;
mod nuget;
mod pipfile;
mod pnpm;
mod poetry;
mod pylock;
mod python;
mod requirements;
mod room;
mod uv;
mod yarn;

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

pub use self::format::Format;
pub use self::python::{parse_file_name as parse_python_file_name, requests as python_requests};
pub use self::room::{MAX_ENTRIES, Room};
use super::address::{self, Address, Purpose};
use super::tree::{self, Tree};
use super::{Problem, Scope};
use crate::db::expr::Expr;
use crate::digest::Hash;
use crate::ecosystem::Ecosystem;
use crate::rule::Rule;
use crate::syntax::{self, Node};
use crate::walk::File;

pub struct Lock {
    pub path: String,
    pub format: Format,
    /// Whether the folders around it can be opened. They cannot in an archive or a git revision.
    pub on_disk: bool,
    pub entries: Vec<Entry>,
    /// What the project asks for, where the project is no entry itself.
    pub roots: Vec<Edge>,
    pub records_edges: bool,
    pub records_hashes: bool,
    /// The first reason why the file is not a valid lockfile, with its line.
    pub fault: Option<(u32, String)>,
    /// The other files that the lock speaks for: its manifests and its lists of hashes.
    pub companions: Vec<String>,
    /// Further lockfiles that this one pulls in.
    pub includes: Vec<String>,
    /// The hosts that its manifests name as sources.
    pub configured_hosts: Vec<String>,
    pub problems: Vec<Problem>,
    /// If it is exceeded, the lock is refused, and holds nothing.
    pub room: Room,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub version: Option<String>,
    /// Other names under which it is installed, where a cache goes by those.
    pub aliases: Vec<String>,
    /// Tells entries of one release apart: a gem's platform, or a patch.
    pub variant: Option<String>,
    pub line: u32,
    pub origin: Origin,
    /// The first one is reported as the source.
    pub addresses: Vec<Address>,
    pub hashes: Vec<Hash>,
    /// The file and line of the hashes, where another file holds them.
    pub hash_place: Option<(String, u32)>,
    /// The package manager itself records no hash for such an entry.
    pub hash_optional: bool,
    /// The files that the hashes are of, where a release has several.
    pub file_names: Vec<String>,
    pub license: Option<Expr>,
    /// The scope that the lockfile states.
    pub scope: Scope,
    /// The lockfile says that only some systems install it.
    pub is_conditional: bool,
    /// Those of its needs that hold only on some systems.
    pub conditional_needs: HashSet<usize>,
    /// The package that was asked for, where this one is installed in its place for no stated reason.
    pub displaces: Option<String>,
    pub needs: Vec<Edge>,
    /// Packages that it switches on further down, as with Python's extras. They count for scope only.
    pub activates: Vec<Edge>,
    /// Where the package manager puts it.
    pub install_folder: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Registry,
    Git {
        commit: Option<String>,
    },
    Url,
    /// An archive on disk, by its path.
    Archive(String),
    /// A workspace member or a path dependency, with its folder if that is known.
    Folder(Option<String>),
    /// It comes inside another package's archive.
    Bundled,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to: usize,
    /// `Unknown` for an edge that says nothing about scope.
    pub scope: Scope,
}

/// One dependency as a manifest asks for it.
pub struct Request {
    pub name: String,
    pub range: String,
    pub scope: Scope,
    pub line: u32,
}

/// A lockfile, and the tree around it.
pub struct Source<'a> {
    pub tree: Tree<'a>,
    /// For each file in the tree, whether it is part of an installed or vendored dependency.
    pub in_dependency: &'a [bool],
    pub file: &'a File,
    pub text: &'a str,
}

impl<'a> Source<'a> {
    fn folder(&self) -> &'a str {
        tree::folder_of(&self.file.path)
    }

    /// The path and text of a file with a fixed name next to the lockfile.
    /// A lockfile that is itself a PATH cannot be understood without these, so they come from disk then.
    fn beside(&self, name: &'static str) -> Option<(String, Cow<'a, str>)> {
        let path = tree::join(self.folder(), name);
        let alone = self.file.named && self.file.on_disk;
        let from_disk = || alone.then(|| tree::read_plain_file(&path))?.map(Cow::Owned);
        let text = self.tree.text(&path).or_else(from_disk)?;
        Some((path, text))
    }

    /// The project's own files of this name, in the lockfile's folder and below.
    fn own_files(&self, name: &'static str) -> impl Iterator<Item = &'a File> {
        let own = self.tree.span(self.folder()).filter(|&at| !self.in_dependency[at]);
        own.map(|at| &self.tree.files[at]).filter(move |file| tree::name_of(&file.path) == name)
    }
}

impl Lock {
    fn new(file: &File, format: Format, room: Room) -> Self {
        Self {
            path: file.path.clone(),
            on_disk: file.on_disk,
            format,
            entries: Vec::new(),
            roots: Vec::new(),
            records_edges: true,
            records_hashes: true,
            fault: None,
            companions: Vec::new(),
            includes: Vec::new(),
            configured_hosts: Vec::new(),
            problems: Vec::new(),
            room,
        }
    }

    pub fn ecosystem(&self) -> Ecosystem {
        self.format.ecosystem()
    }

    pub fn folder(&self) -> &str {
        tree::folder_of(&self.path)
    }

    /// The folder of the project that it locks, which is one up for requirements/base.txt.
    pub fn project_folder(&self) -> &str {
        let folder = self.folder();
        if tree::name_of(folder) == "requirements" { tree::folder_of(folder) } else { folder }
    }

    fn fail(&mut self, line: u32, cause: impl Into<String>) {
        self.fault.get_or_insert_with(|| (line.max(1), cause.into()));
    }

    /// The document, or as much of it as could be read.
    fn recover(&mut self, parsed: Result<Node, syntax::Error>) -> Node {
        parsed.unwrap_or_else(|error| {
            self.fail(error.line, error.cause);
            error.partial
        })
    }

    /// Fails unless the whole part of the format's version is one of `known`.
    fn expect_version(&mut self, version: &Node, known: &[u32]) {
        let Some(written) = version.str() else {
            return self.fail(1, "it states no format version");
        };
        let major = written.split('.').next().and_then(|major| major.parse().ok());
        if !major.is_some_and(|major| known.contains(&major)) {
            self.fail(
                version.line,
                format!("its format version, {written}, is not one that licit knows"),
            );
        }
    }

    /// The entry that a table with a `name` and a `version` stands for.
    fn named_entry(&mut self, table: &Node) -> Option<Entry> {
        let Some(name) = table.get("name").str().filter(|name| !name.is_empty()) else {
            self.fail(table.line, "an entry has no name");
            return None;
        };
        Some(Entry::new(name, table.get("version").str(), table.get("name").line))
    }

    /// `None` if there is no room, and so no use in reading on.
    #[must_use]
    fn add(&mut self, entry: Entry) -> Option<usize> {
        self.room.take_entry(&entry, &self.path).then(|| {
            self.entries.push(entry);
            self.entries.len() - 1
        })
    }

    /// Adds an edge from an entry, or from the project.
    fn link(&mut self, from: Option<usize>, to: usize, scope: Scope) {
        if self.room.take_links(1) {
            from.map_or(&mut self.roots, |from| &mut self.entries[from].needs)
                .push(Edge { to, scope });
        }
    }

    fn report_stale(&mut self, manifest: &str, request: &Request) {
        let Request { name, range, line, .. } = request;
        if !self.room.take_problem() {
            return;
        }
        let asked = format!("{name} {}", address::without_credentials(range));
        let message =
            format!("{manifest} asks for {}, which {} lacks", asked.trim_end(), self.path);
        let remedy = format!("Run `{}` and commit the lockfile.", self.format.lock_command());
        self.problems
            .push(Problem::at(Rule::LockfileStale, manifest, *line, message).with_remedy(remedy));
    }

    /// Makes the entries that a manifest asks for by name direct dependencies, and reports those that lack.
    fn link_requests(&mut self, manifest: &str, requests: &[Request], names: &Names) {
        self.companions.push(manifest.into());
        for request in requests {
            let found = names.get(&request.name);
            if found.is_empty() {
                self.report_stale(manifest, request);
            }
            found.iter().for_each(|&to| self.link(None, to, request.scope));
        }
    }

    /// Adds edges that name their target and nothing more. `needs` has the entry, the name and the scope.
    fn link_by_name<'a>(
        &mut self,
        needs: impl IntoIterator<Item = (usize, &'a str, Scope)>,
    ) -> Names {
        let names = Names::of(self);
        for (from, name, scope) in needs {
            names.get(name).iter().for_each(|&to| self.link(Some(from), to, scope));
        }
        names
    }

    /// Notes the hosts of every address under a manifest's key.
    fn configure_hosts(&mut self, node: &Node) {
        self.configured_hosts.extend(node.str().into_iter().flat_map(address::hosts_in));
        for inner in node.items().iter().chain(node.entries().iter().map(|entry| &entry.value)) {
            self.configure_hosts(inner);
        }
    }
}

impl Entry {
    /// What tells its release from others: the name and version in their canonical spelling.
    pub fn release(&self, ecosystem: Ecosystem) -> Release {
        release(ecosystem, &self.name, self.version.as_deref())
    }

    pub fn new(name: &str, version: Option<&str>, line: u32) -> Self {
        Self {
            name: address::without_credentials(name),
            version: version
                .filter(|version| !version.is_empty())
                .map(address::without_credentials),
            aliases: Vec::new(),
            variant: None,
            line: line.max(1),
            origin: Origin::Registry,
            addresses: Vec::new(),
            hashes: Vec::new(),
            hash_place: None,
            hash_optional: false,
            file_names: Vec::new(),
            license: None,
            scope: Scope::Unknown,
            is_conditional: false,
            conditional_needs: HashSet::default(),
            displaces: None,
            needs: Vec::new(),
            activates: Vec::new(),
            install_folder: None,
        }
    }

    fn add_address(&mut self, url: &str, purpose: Purpose) {
        self.addresses.push(Address::new(url, purpose));
    }

    /// `revision` pins the entry only if it is a full commit.
    fn set_git(&mut self, url: &str, revision: Option<&str>) {
        let stated = revision.filter(|revision| address::is_commit(revision));
        let commit = stated.or_else(|| address::commit_in(url)).map(String::from);
        self.origin = Origin::Git { commit };
        self.add_address(url, Purpose::Repository);
    }

    fn set_url(&mut self, url: &str) {
        self.origin = Origin::Url;
        self.add_address(url, Purpose::Direct);
    }

    /// A folder or an archive, given relative to `folder`.
    fn set_path(&mut self, folder: &str, path: &str) {
        let path = path.strip_prefix("file://").or(path.strip_prefix("file:")).unwrap_or(path);
        let is_archive =
            [".tgz", ".tar.gz", ".tar", ".whl", ".zip"].iter().any(|end| path.ends_with(end));
        self.origin = if is_archive {
            Origin::Archive(tree::join(folder, path))
        } else {
            Origin::Folder(Some(tree::join_folder(folder, path)))
        };
    }
}

pub type Release = (Ecosystem, String, Option<String>);

pub fn release(ecosystem: Ecosystem, name: &str, version: Option<&str>) -> Release {
    let canonical = |version: &str| {
        let version = version.trim_start_matches(['v', '=']).to_ascii_lowercase();
        match ecosystem {
            Ecosystem::PyPi => version.trim_end_matches(".0").replace('_', "-"),
            Ecosystem::Npm => version.split('+').next().unwrap_or_default().into(),
            _ => version,
        }
    };
    (ecosystem, ecosystem.canonical_name(name), version.map(canonical))
}

/// An edge by name leads to each platform's or version's entry. Without a bound, edges grow as their square.
const MOST_NAMESAKES: usize = 64;

/// The entries of a lock, by name.
struct Names {
    ecosystem: Ecosystem,
    entries: HashMap<String, Vec<usize>>,
}

impl Names {
    fn of(lock: &Lock) -> Self {
        let ecosystem = lock.ecosystem();
        let mut entries: HashMap<String, Vec<usize>> = HashMap::default();
        for (at, entry) in lock.entries.iter().enumerate() {
            entries.entry(ecosystem.canonical_name(&entry.name)).or_default().push(at);
        }
        entries.values_mut().for_each(|namesakes| namesakes.truncate(MOST_NAMESAKES));
        Self { ecosystem, entries }
    }

    fn get(&self, name: &str) -> &[usize] {
        self.entries.get(&self.ecosystem.canonical_name(name)).map_or(&[], Vec::as_slice)
    }
}

fn numbered_lines(text: &str) -> impl Iterator<Item = (&str, u32)> {
    text.lines().map(str::trim_end).zip(1..)
}

/// The keys of a map, such as the names in a table of dependencies.
fn keys(map: &Node) -> impl Iterator<Item = &str> {
    map.entries().iter().map(|entry| entry.key.as_str())
}

/// The requests in a table that maps names to ranges.
fn requests_in(table: &Node, scope: Scope) -> impl Iterator<Item = Request> {
    table.entries().iter().map(move |entry| Request {
        name: entry.key.clone(),
        range: entry.value.str().or(entry.value.get("version").str()).unwrap_or_default().into(),
        scope,
        line: entry.line,
    })
}
