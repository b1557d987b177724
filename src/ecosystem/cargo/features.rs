//! Works out which dependencies a build turns on. Cargo.lock lists them for every feature and platform.

use cfg_expr::{Expression, Predicate};

use super::SETTINGS;
use super::lock::may_admit;
use super::manifest::{dependencies, request};
use crate::ecosystem::prelude::*;

/// Stands for every feature of a crate. No real feature has this name.
const EVERY: &str = "*";

struct Dependency<'a> {
    /// What the manifest's features call it.
    key: &'a str,
    to: usize,
    scope: Scope,
    is_optional: bool,
    is_on_target: bool,
    features: Vec<&'a str>,
}

struct Crate<'a> {
    features: &'a Node,
    dependencies: Vec<Dependency<'a>>,
    by_key: HashMap<&'a str, Vec<usize>>,
}

pub fn refine(lock: &mut Lock, texts: &[Option<&str>], around: Surroundings) {
    if lock.settles_scopes {
        return;
    }
    let Surroundings { tree, narrowing, .. } = around;
    let in_folder = |folder: &Location| tree.text(&folder.child("Cargo.toml"));
    let parse = |text: Option<&str>| syntax::readable(syntax::toml(text.unwrap_or_default()));
    let workspace = parse(in_folder(lock.path.folder()));
    let mut members = Vec::new();
    let named =
        lock.members.iter().filter(|it| narrowing.members.iter().any(|word| it.is_called(word)));
    let named: HashSet<_> = named.map(|member| &member.folder).collect();
    let manifests = lock.entries.iter().zip(texts).enumerate().map(|(at, (entry, text))| {
        let PackageSource::Folder(folder) = &entry.source else { return parse(*text) };
        if named.is_empty() || folder.as_ref().is_some_and(|it| named.contains(it)) {
            members.push(at);
        }
        parse(folder.as_deref().and_then(in_folder).or(*text))
    });
    let manifests: Vec<_> = manifests.collect();
    let settings = SETTINGS.iter().find_map(|name| tree.nearest(&lock.path, name)?.text.as_deref());
    let is_built = |platforms: &str| {
        !narrowing.rules_out(|target| fits(platforms, target, settings.unwrap_or_default()))
    };
    let crates =
        (0..manifests.len()).map(|at| Crate::of(lock, at, &manifests[at], &workspace, &is_built));
    let crates: Vec<_> = crates.collect();
    let plain = Build::of(&crates, &members, "default");
    let full = narrowing.is_active().then(|| Build::of(&crates, &members, EVERY));
    for (from, (entry, its)) in lock.entries.iter_mut().zip(&crates).enumerate() {
        let mut scopes: HashMap<usize, Scope> = HashMap::default();
        for (at, dependency) in its.dependencies.iter().enumerate() {
            if full.as_ref().is_none_or(|full| full.enabled.contains(&(from, at))) {
                let is_off = dependency.is_optional && !plain.enabled.contains(&(from, at));
                let scope =
                    dependency.scope.max(if is_off { Scope::Optional } else { Scope::Runtime });
                scopes.entry(dependency.to).and_modify(|it| *it = scope.min(*it)).or_insert(scope);
            }
        }
        entry.idle_needs =
            entry.needs.extract_if(.., |it| !scopes.contains_key(&it.to)).map(|it| it.to).collect();
        entry.needs.iter_mut().for_each(|edge| edge.scope = scopes[&edge.to]);
    }
}

impl<'a> Crate<'a> {
    fn of(
        lock: &Lock,
        at: usize,
        manifest: &'a Node,
        workspace: &'a Node,
        is_built: &dyn Fn(&str) -> bool,
    ) -> Self {
        let entry = &lock.entries[at];
        let is_member = matches!(entry.source, PackageSource::Folder(_));
        let mut edges: HashMap<&str, Vec<usize>> = HashMap::default();
        entry
            .needs
            .iter()
            .for_each(|it| edges.entry(&lock.entries[it.to].name).or_default().push(it.to));
        let mut found = Vec::new();
        for (field, scope, platforms) in
            dependencies(manifest).filter(|(_, scope, _)| is_member || *scope != Scope::Dev)
        {
            let inherits = field.value.get("workspace").is_true();
            let shared = workspace.get("workspace").get("dependencies").get(&field.key);
            let fields = if inherits && is_member { shared } else { &field.value };
            let asked = request(field, fields, scope);
            let named = edges.get(asked.name.as_str()).map_or(&[][..], Vec::as_slice);
            let admits = |to: &usize| {
                may_admit(&asked.range, lock.entries[*to].version.as_deref().unwrap_or_default())
            };
            let states = |table: &'a Node| {
                ["default-features", "default_features"].iter().find_map(|key| table.get(key).str())
            };
            let has_default =
                states(&field.value) == Some("true") || states(fields) != Some("false");
            let listed =
                fields.get("features").strings().chain(field.value.get("features").strings());
            // Another workspace's manifest is not at hand, so it may ask for anything.
            let implied = has_default
                .then_some("default")
                .into_iter()
                .chain((inherits && !is_member).then_some(EVERY));
            let features: Vec<_> = listed.chain(implied).collect();
            let admits_none = !named.iter().any(admits);
            found.extend(named.iter().filter(|to| admits_none || admits(to)).map(|&to| {
                Dependency {
                    key: &field.key,
                    to,
                    scope,
                    is_optional: field.value.get("optional").is_true(),
                    // A build script runs on the host, which may be any system.
                    is_on_target: scope == Scope::Build || platforms.is_none_or(is_built),
                    features: features.clone(),
                }
            }));
        }
        // An edge that no manifest explains always holds, with any features.
        let explained: HashSet<_> = found.iter().map(|it| it.to).collect();
        found.extend(entry.needs.iter().filter(|it| !explained.contains(&it.to)).map(
            |&Edge { to, scope }| Dependency {
                key: "",
                to,
                scope,
                is_optional: false,
                is_on_target: true,
                features: vec![EVERY],
            },
        ));
        let mut by_key: HashMap<_, Vec<_>> = HashMap::default();
        found.iter().enumerate().for_each(|(at, it)| by_key.entry(it.key).or_default().push(at));
        Self { features: manifest.get("features"), dependencies: found, by_key }
    }
}

/// A flag that only the build's own settings can give is off unless they name it.
fn fits(platforms: &str, target: Target, settings: &str) -> bool {
    if !platforms.starts_with("cfg") {
        return platforms == target.triple();
    }
    let holds = |predicate: &Predicate| match predicate {
        Predicate::Target(test) => Some(test.matches(target.0)),
        Predicate::TargetFeature(_) => None,
        Predicate::Flag(name) | Predicate::KeyValue { key: name, .. }
            if settings.contains(name) =>
        {
            None
        }
        _ => Some(false),
    };
    Expression::parse(platforms).map_or(true, |it| it.eval(holds).unwrap_or(true))
}

/// One build of the members, with its features unified across the graph.
#[derive(Default)]
struct Build<'a> {
    /// Each dependency that is on, as its crate and its position there.
    enabled: HashSet<(usize, usize)>,
    /// The features that a crate's own features ask of a dependency, should it be on.
    wanted: HashMap<(usize, &'a str), Vec<&'a str>>,
    pending: Vec<(usize, &'a str)>,
    /// The crates whose tests are built.
    tested: HashSet<usize>,
}

impl<'a> Build<'a> {
    /// With `EVERY` feature, the members' tests are built too.
    fn of(crates: &[Crate<'a>], members: &[usize], feature: &'a str) -> Self {
        let tested = members.iter().copied().filter(|_| feature == EVERY).collect();
        let pending = members.iter().flat_map(|&at| [(at, ""), (at, feature)]).collect();
        let (mut build, mut seen) =
            (Self { pending, tested, ..Self::default() }, HashSet::default());
        while let Some((at, feature)) = build.pending.pop() {
            if seen.insert((at, feature)) {
                build.turn_on(at, &crates[at], feature);
            }
        }
        build
    }

    /// The empty feature is the crate itself.
    fn turn_on(&mut self, at: usize, its: &Crate<'a>, feature: &'a str) {
        let called = |key: &str| its.by_key.get(key).into_iter().flatten().copied();
        if feature.is_empty() || feature == EVERY {
            let on = (0..its.dependencies.len())
                .filter(|&it| feature == EVERY || !its.dependencies[it].is_optional);
            on.for_each(|dependency| self.enable(at, its, dependency));
            self.pending.extend(keys(its.features).filter(|_| feature == EVERY).map(|it| (at, it)));
        } else if let Some((key, inner)) = feature.split_once('/') {
            let (is_weak, key) = (key.ends_with('?'), key.trim_end_matches('?'));
            self.wanted.entry((at, key)).or_default().push(inner);
            for dependency in called(key) {
                if self.enabled.contains(&(at, dependency)) {
                    self.pending.push((its.dependencies[dependency].to, inner));
                } else if !is_weak && its.dependencies[dependency].is_optional {
                    self.enable(at, its, dependency);
                    self.pending.push((at, key));
                }
            }
        } else if its.features.field(feature).is_some() {
            self.pending.extend(its.features.get(feature).strings().map(|it| (at, it)));
        } else {
            called(feature.trim_start_matches("dep:"))
                .for_each(|dependency| self.enable(at, its, dependency));
        }
    }

    fn enable(&mut self, at: usize, its: &Crate<'a>, position: usize) {
        let dependency = &its.dependencies[position];
        let is_built = dependency.is_on_target
            && (dependency.scope != Scope::Dev || self.tested.contains(&at));
        if is_built && self.enabled.insert((at, position)) {
            let wanted = self.wanted.get(&(at, dependency.key)).into_iter().flatten();
            let features = dependency.features.iter().chain(wanted).chain([&""]);
            self.pending.extend(features.map(|&feature| (dependency.to, feature)));
        }
    }
}
