//! What the JavaScript lockfiles share: package.json, workspaces and the ways to name a source.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::{Entry, Lock, Origin, Request, Source, requests_in};
use crate::inventory::Scope;
use crate::inventory::address::{self, Purpose};
use crate::inventory::range::{self, Bare};
use crate::inventory::tree;
use crate::syntax::{self, Node};

pub const DEPENDENCY_TABLES: [(&str, Scope); 3] = [
    ("dependencies", Scope::Runtime),
    ("optionalDependencies", Scope::Optional),
    ("devDependencies", Scope::Dev),
];

/// The package.json of the project or of one of its workspaces.
pub struct Member {
    pub path: String,
    pub manifest: Node,
}

impl Member {
    pub fn at(source: &Source, folder: &str) -> Option<Self> {
        let (path, text) = if folder == source.folder() {
            source.beside("package.json")?
        } else {
            let path = format!("{folder}package.json");
            let text = source.tree.text(&path)?;
            (path, text)
        };
        Some(Self { path, manifest: syntax::readable(syntax::json(&text)) })
    }

    pub fn folder(&self) -> &str {
        tree::folder_of(&self.path)
    }
}

/// The project's manifest, and then those of its workspaces.
pub fn members(source: &Source) -> Vec<Member> {
    let Some(root) = Member::at(source, source.folder()) else { return Vec::new() };
    let listed = root.manifest.get("workspaces");
    let patterns: Vec<_> = listed.strings().chain(listed.get("packages").strings()).collect();
    let included = globs(patterns.iter().copied().filter(|pattern| !pattern.starts_with('!')));
    let excluded = globs(patterns.iter().filter_map(|pattern| pattern.strip_prefix('!')));
    let mut members = vec![root];
    if !included.is_empty() {
        let folders = source.own_files("package.json").map(|file| tree::folder_of(&file.path));
        let workspaces = folders.filter(|folder| {
            let relative = folder[source.folder().len()..].trim_end_matches('/');
            !relative.is_empty() && included.is_match(relative) && !excluded.is_match(relative)
        });
        members.extend(workspaces.filter_map(|folder| Member::at(source, folder)));
    }
    members
}

fn globs<'a>(patterns: impl Iterator<Item = &'a str>) -> GlobSet {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
        if let Ok(glob) = GlobBuilder::new(pattern).literal_separator(true).build() {
            set.add(glob);
        }
    }
    set.build().unwrap_or_default()
}

/// What a manifest or a lock entry asks for. An optional dependency overrides a plain one of its name.
pub fn requests(package: &Node) -> impl Iterator<Item = Request> {
    let optional = package.get("optionalDependencies");
    DEPENDENCY_TABLES
        .into_iter()
        .flat_map(|(table, scope)| requests_in(package.get(table), scope))
        .filter(|request| {
            request.scope != Scope::Runtime || optional.entry(&request.name).is_none()
        })
}

/// Links each member's requests to the entries that `resolve` finds, and reports those that the lock lacks.
pub fn link_members(
    lock: &mut Lock,
    members: &[Member],
    lock_has_overrides: bool,
    resolve: impl Fn(&Member, &Request) -> Option<usize>,
) {
    let overrides = |root: &Member| {
        let tables = [root.manifest.get("overrides"), root.manifest.get("resolutions")];
        tables.iter().any(|table| !table.entries().is_empty())
    };
    let versions_are_forced = lock_has_overrides || members.first().is_some_and(overrides);
    let member_names: foldhash::HashSet<_> =
        members.iter().filter_map(|member| member.manifest.get("name").str()).collect();
    for member in members {
        lock.companions.push(member.path.clone());
        for key in
            ["dependencies", "devDependencies", "optionalDependencies", "overrides", "resolutions"]
        {
            lock.configure_hosts(member.manifest.get(key));
        }
        for request in requests(&member.manifest) {
            let found = resolve(member, &request);
            let is_met = found.is_some_and(|at| {
                let entry = &lock.entries[at];
                let version = entry.version.as_deref().unwrap_or_default();
                entry.origin != Origin::Registry
                    || versions_are_forced
                    || range::may_admit(&request.range, version, Bare::Exact)
            });
            let is_linked = member_names.contains(request.name.as_str())
                || ["workspace:", "link:"]
                    .iter()
                    .any(|protocol| request.range.starts_with(protocol));
            if !is_met && !is_linked && request.scope != Scope::Optional {
                lock.report_stale(&member.path, &request);
            }
            if let Some(to) = found {
                lock.link(None, to, request.scope);
            }
        }
    }
}

/// Splits `name@rest`, where the name may have a scope.
pub fn split_descriptor(descriptor: &str) -> (&str, &str) {
    let at = descriptor.match_indices('@').map(|(at, _)| at).find(|&at| at > 0);
    at.map_or((descriptor, ""), |at| (&descriptor[..at], &descriptor[at + 1..]))
}

/// The name and range behind `npm:name@range`.
pub fn alias_target(range: &str) -> Option<(&str, &str)> {
    let (name, range) = split_descriptor(range.strip_prefix("npm:")?);
    let is_name = name.starts_with(|first: char| first == '@' || first.is_ascii_alphabetic());
    (is_name || !range.is_empty()).then_some((name, range))
}

/// Whether a request names a repository, an archive or a folder rather than a release in a registry.
pub fn is_address(range: &str) -> bool {
    !range.starts_with("npm:") && range.contains([':', '/'])
}

/// Sets the origin from where the entry was resolved to. Unless it was `asked_by_address`, a download
/// is taken to be a registry's, and has to look like one.
pub fn set_source(entry: &mut Entry, folder: &str, resolved: &str, asked_by_address: bool) {
    let local = ["file:", "link:", "portal:", "workspace:"]
        .iter()
        .find_map(|protocol| resolved.strip_prefix(protocol));
    if let Some(path) = local {
        entry.set_path(folder, path.split('#').next().unwrap_or(path));
    } else if address::is_git(resolved) {
        entry.set_git(resolved, None);
    } else if asked_by_address {
        entry.set_url(resolved);
    } else {
        entry.add_address(resolved, Purpose::Download);
    }
}
