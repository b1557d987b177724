//! Podfile.lock. A pod is one package, whichever of its subspecs are used.

use super::origin::Origins;
use super::podfile;
use super::ruby::pod_of;
use crate::ecosystem::prelude::*;

/// A line such as `Kit/Core (1.2.0)`.
pub struct Listed<'a> {
    pub name: &'a str,
    pub version: Option<&'a str>,
    line: u32,
    needs: &'a [Node],
}

impl<'a> Listed<'a> {
    pub fn of(item: &'a Node) -> Option<Self> {
        let with_needs = item.fields().first().map(|field| (&*field.key, field.value.items()));
        let (label, needs) = with_needs.or_else(|| Some((item.str()?, &[][..])))?;
        let (name, rest) = label.split_once(" (").unwrap_or((label, ""));
        Some(Self { name: pod_of(name), version: rest.strip_suffix(')'), line: item.line, needs })
    }
}

pub fn read(source: &LockSource, lock: &mut Lock) {
    let documents = syntax::yaml(source.text).unwrap_or_else(|error| {
        lock.fail(error.line, error.cause);
        vec![error.partial]
    });
    // A Podfile that asks for nothing leaves only the version of CocoaPods.
    let is_lock = |root: &&Node| match root.field("PODS") {
        Some(pods) => pods.value.is_list(),
        None => !root.get("COCOAPODS").is_null() && root.get("SPEC CHECKSUMS").is_null(),
    };
    let Some(root) = documents.first().filter(is_lock) else {
        return lock.fail(1, "it has no list of pods");
    };
    lock.records_hashes = root.get("SPEC CHECKSUMS").is_map() || !root.get("COCOAPODS").is_null();
    if root.get("COCOAPODS").is_null() {
        lock.report_cut(1, "it ends before the version of CocoaPods");
    }
    let plugins = flutter_plugins(source, root.get("EXTERNAL SOURCES"));
    let mut origins = Origins::of(source, root);
    let mut needed_by_plugins = Vec::new();
    let (mut positions, mut needs, mut seen) = (HashMap::default(), Vec::new(), HashSet::default());
    for item in root.get("PODS").items() {
        let Some(pod) = Listed::of(item).filter(|it| it.version.is_some() && !it.name.is_empty())
        else {
            lock.fail(item.line, "a pod has no name or no version");
            continue;
        };
        if plugins.contains(pod.name) {
            needed_by_plugins.extend(pod.needs.iter().filter_map(Listed::of));
            continue;
        }
        let known = positions.get(&(pod.name, pod.version)).copied();
        let from = known.or_else(|| lock.add(origins.entry(pod.name, pod.version, pod.line)));
        let Some(from) = from else { return };
        positions.insert((pod.name, pod.version), from);
        let needed = pod.needs.iter().filter_map(Listed::of).map(|it| it.name);
        let needed = needed.filter(|name| *name != pod.name && seen.insert((from, *name)));
        needs.extend(needed.map(|name| (from, name, Scope::Runtime)));
    }
    let names = lock.link_by_name(needs, |_, name| plugins.contains(name));
    let (mut asked, mut unasked_scope) = (HashSet::default(), Scope::Unknown);
    if let Some((path, text)) = source.beside("Podfile") {
        let podfile = podfile::read(&text);
        lock.configured_hosts.extend(address::hosts_in(&text));
        let may_lack = |it: &Request| !it.condition.is_empty() || plugins.contains(&*it.name);
        lock.link_requests(&path, &podfile.requests, &names, may_lack);
        ship_needs_of_debug_pods(lock, &podfile.debug_only);
        asked.extend(podfile.requests.into_iter().map(|request| request.name));
        unasked_scope = Scope::Runtime;
    }
    let direct = root.get("DEPENDENCIES").items().iter().filter_map(Listed::of);
    for pod in direct.filter(|pod| !asked.contains(pod.name)).chain(needed_by_plugins) {
        if names.get(pod.name).is_empty() && !plugins.contains(pod.name) {
            lock.report_incomplete(None, pod.name);
        }
        names.get(pod.name).iter().for_each(|&to| lock.link(None, to, unasked_scope));
    }
}

/// The pods that are links into a Dart package. The app's pubspec.lock has them audited as that package.
fn flutter_plugins<'a>(source: &LockSource, external: &'a Node) -> HashSet<&'a str> {
    let linked = external.fields().iter().filter_map(|pod| {
        let (_, rest) = pod.value.get(":path").str()?.split_once(".symlinks/plugins/")?;
        Some((&*pod.key, rest.split('/').next()?))
    });
    let linked: Vec<_> = linked.collect();
    let lockfile = linked.first().and_then(|_| source.nearest("pubspec.lock"));
    let locked = lockfile.map(|(_, text)| syntax::readable_yaml(&text)).unwrap_or_default();
    let is_locked = |name| locked.first().is_some_and(|it| it.get("packages").get(name).is_map());
    linked.into_iter().filter(|(_, package)| is_locked(package)).map(|(pod, _)| pod).collect()
}

/// `:configurations` holds for the pod that has it, and CocoaPods links what that pod needs into every build.
fn ship_needs_of_debug_pods(lock: &mut Lock, debug_only: &HashSet<String>) {
    let mut reached: Vec<_> = lock.entries.iter().map(|it| debug_only.contains(&it.name)).collect();
    let mut pending: Vec<_> = (0..reached.len()).filter(|&at| reached[at]).collect();
    while let Some(from) = pending.pop() {
        for Edge { to, .. } in lock.entries[from].needs.clone() {
            if !std::mem::replace(&mut reached[to], true) {
                lock.entries[to].scope = Scope::Runtime;
                pending.push(to);
            }
        }
    }
}
