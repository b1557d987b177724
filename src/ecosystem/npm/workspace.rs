//! The manifests of a project and its workspaces, and how they tie into its lockfile.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::manifest::requests_of;
use super::settings;
use super::source::{is_address, split_descriptor};
use crate::ecosystem::prelude::*;

/// The package.json of the project or of one of its workspaces.
pub struct Project {
    pub path: LocationBuf,
    pub manifest: Node,
}

impl Project {
    pub fn at(source: &LockSource, folder: &Location) -> Option<Self> {
        let (path, text) = if folder == source.folder() {
            source.beside("package.json")?
        } else {
            let path = folder.child("package.json");
            let text = source.tree.text(&path)?.into();
            (path, text)
        };
        Some(Self { path, manifest: syntax::readable(syntax::json(&text)) })
    }

    pub fn folder(&self) -> &Location {
        self.path.folder()
    }

    /// Whether it is private, and shows no sign of being an application.
    fn is_internal(&self, tree: Tree) -> bool {
        let runs = |script| matches!(script, "start" | "dev" | "serve" | "preview" | "deploy");
        self.manifest.get("private").is_true()
            && !keys(self.manifest.get("scripts")).any(runs)
            && !tree.has(&self.folder().child("index.html"))
    }
}

/// The project's manifest, and then those of its workspaces.
pub fn members(source: &LockSource) -> Vec<Project> {
    let Some(root) = Project::at(source, source.folder()) else { return Vec::new() };
    let listed = root.manifest.get("workspaces");
    let patterns: Vec<_> = listed.strings().chain(listed.get("packages").strings()).collect();
    let included = globs(patterns.iter().copied().filter(|pattern| !pattern.starts_with('!')));
    let excluded = globs(patterns.iter().filter_map(|pattern| pattern.strip_prefix('!')));
    let mut members = vec![root];
    if !included.is_empty() {
        let folders = source.own_files("package.json").map(|file| file.path.folder());
        let workspaces = folders.filter(|folder| {
            let relative = folder[source.folder().len()..].trim_end_matches('/');
            !relative.is_empty() && included.is_match(relative) && !excluded.is_match(relative)
        });
        members.extend(workspaces.filter_map(|folder| Project::at(source, folder)));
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

/// Every reader ends with this. It links each member's requests to the entries that `resolve` finds, and reports those that the lock lacks.
pub fn link_members(
    source: &LockSource,
    lock: &mut Lock,
    members: &[Project],
    lock_has_overrides: bool,
    resolve: impl Fn(&Project, &Request) -> Option<usize>,
) {
    lock.drops_optional = true;
    settings::apply(source, lock);
    super::bundle::mark_compiled_in(source, lock);
    let overrides = |root: &Project| {
        let tables = [root.manifest.get("overrides"), root.manifest.get("resolutions")];
        tables.iter().any(|table| !table.fields().is_empty())
    };
    let versions_are_forced = lock_has_overrides || members.first().is_some_and(overrides);
    let positions: HashMap<_, _> = members
        .iter()
        .enumerate()
        .filter_map(|(at, it)| Some((it.manifest.get("name").str()?, at)))
        .collect();
    let by_folder: HashMap<_, _> =
        members.iter().enumerate().map(|(at, it)| (it.folder(), at)).collect();
    for member in members {
        lock.companions.push(member.path.clone());
        let mut linked = Member::new(member.manifest.get("name").str(), member.folder())
            .internal_if(member.is_internal(source.tree), source.tree);
        for key in
            ["dependencies", "devDependencies", "optionalDependencies", "overrides", "resolutions"]
        {
            lock.configure_hosts(member.manifest.get(key));
        }
        for request in requests_of(&member.manifest) {
            let found = resolve(member, &request);
            let is_met = found.is_some_and(|at| {
                let entry = &lock.entries[at];
                let version = entry.version.as_deref().unwrap_or_default();
                entry.source != PackageSource::Registry
                    || versions_are_forced
                    || may_admit(&request.range, version)
            });
            let is_linked = positions.contains_key(request.name.as_str())
                || ["workspace:", "link:"]
                    .iter()
                    .any(|protocol| request.range.starts_with(protocol));
            if !is_met && !is_linked && request.scope != Scope::Optional {
                lock.report_stale(&member.path, &request);
            }
            if let Some(to) = found {
                lock.link(None, to, request.scope);
                linked.needs.push(Edge { to, scope: request.scope });
            } else {
                let place = request.range.split_once(':').map_or("", |(_, place)| place);
                let aliased = || positions.get(split_descriptor(place).0);
                let at_path = || {
                    by_folder
                        .get(&*member.folder().join_folder(place))
                        .filter(|_| place.contains('/'))
                };
                let used = positions.get(request.name.as_str()).or_else(aliased).or_else(at_path);
                let words = &source.narrowing.members;
                if used.is_none()
                    && is_linked
                    && words.iter().any(|it| linked.is_called(it))
                    && !words.contains(&request.name)
                {
                    let message = format!(
                        "{} links to {}, which has a lockfile of its own",
                        member.path, request.name
                    );
                    let problem =
                        Problem::at(Rule::NotCovered, &member.path, request.line, message);
                    lock.problems.push(problem.with_remedy("Name that member with --member too."));
                }
                linked.uses.extend(used.map(|&at| (at, request.scope)));
            }
        }
        // npm and pnpm install a member's peers, where nothing else does.
        for peer in requests_in(member.manifest.get("peerDependencies"), Scope::Runtime) {
            // Whoever uses the member gets the copy that it has for its tests.
            let words = &source.narrowing.members;
            let is_tool = member.manifest.get("devDependencies").field(&peer.name).is_some()
                && (words.is_empty() || words.iter().any(|it| linked.is_called(it)));
            let is_optional = member
                .manifest
                .get("peerDependenciesMeta")
                .get(&peer.name)
                .get("optional")
                .is_true();
            let found = resolve(member, &peer).filter(|_| !is_tool && !is_optional);
            linked.needs.extend(found.map(|to| Edge { to, scope: peer.scope }));
        }
        lock.members.push(linked);
    }
}

/// False only if `range` is a range of versions, and leaves `version` out.
pub fn may_admit(range: &str, version: &str) -> bool {
    let is_range = range.starts_with(|first: char| !first.is_alphabetic()) && !is_address(range);
    match (nodejs_semver::Range::parse(range), nodejs_semver::Version::parse(version)) {
        (Ok(range), Ok(version)) if is_range => range.satisfies_with_prerelease(&version, true),
        _ => true,
    }
}
