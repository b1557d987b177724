//! Podfile.lock. A pod is one package, whichever of its subspecs are used.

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
    let repositories = root.get("SPEC REPOS").fields().iter();
    let repositories: HashMap<_, _> =
        repositories.flat_map(|it| it.value.strings().map(|pod| (pod, &*it.key))).collect();
    let mut direct: Vec<_> = root.get("DEPENDENCIES").items().iter().collect();
    let (mut positions, mut needs, mut seen) = (HashMap::default(), Vec::new(), HashSet::default());
    for item in root.get("PODS").items() {
        let Some(pod) = Listed::of(item).filter(|it| it.version.is_some() && !it.name.is_empty())
        else {
            lock.fail(item.line, "a pod has no name or no version");
            continue;
        };
        if plugins.contains(pod.name) {
            direct.extend(pod.needs);
            continue;
        }
        if !positions.contains_key(&(pod.name, pod.version)) {
            let Some(at) = lock.add(entry(source, root, &pod, repositories.get(pod.name).copied()))
            else {
                return;
            };
            positions.insert((pod.name, pod.version), at);
        }
        let from = positions[&(pod.name, pod.version)];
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
    let own = root.get("DEPENDENCIES").items().len();
    for (at, pod) in
        direct.into_iter().enumerate().filter_map(|(at, it)| Some((at, Listed::of(it)?)))
    {
        if names.get(pod.name).is_empty() && !plugins.contains(pod.name) {
            lock.report_incomplete(None, pod.name);
        }
        if at >= own || !asked.contains(pod.name) {
            names.get(pod.name).iter().for_each(|&to| lock.link(None, to, unasked_scope));
        }
    }
}

fn entry(source: &LockSource, root: &Node, pod: &Listed, repository: Option<&str>) -> LockEntry {
    let (folder, mut entry) = (source.folder(), LockEntry::new(pod.name, pod.version, pod.line));
    let asked = root.get("EXTERNAL SOURCES").get(pod.name);
    let fetched = root.get("CHECKOUT OPTIONS").get(pod.name);
    let option = |key| fetched.get(key).str().or(asked.get(key).str());
    let remote_podspec = option(":podspec").filter(|it| it.contains("://"));
    // The checksum of a local podspec differs from machine to machine.
    if asked.is_null() || remote_podspec.is_some() {
        let hex = root.get("SPEC CHECKSUMS").get(pod.name).str();
        entry
            .hashes
            .extend(hex.map(|it| Hash::hex(it, Algorithm::Sha1, it).of(Hashed::Description)));
    }
    let mut podspecs = Vec::new();
    if let Some(path) = option(":path") {
        let place = folder.join(path);
        let place = if place.name().contains(".podspec") {
            place.folder().to_owned()
        } else {
            folder.join_folder(path)
        };
        podspecs.extend(
            ["podspec", "podspec.json"].map(|it| place.child(&format!("{}.{it}", pod.name))),
        );
        entry.source = PackageSource::Folder(Some(place));
    } else if let Some(url) = option(":git") {
        entry.set_git(url, option(":commit"));
        let other = asked.get(":git").str().filter(|asked| *asked != url);
        other.into_iter().for_each(|url| entry.add_address(url, Purpose::Repository));
    } else if let Some(url) =
        [":http", ":svn", ":hg"].into_iter().find_map(option).or(remote_podspec)
    {
        entry.set_url(url);
        for (key, algorithm) in [(":sha256", Algorithm::Sha256), (":sha1", Algorithm::Sha1)] {
            entry.hashes.extend(option(key).map(|hex| Hash::hex(hex, algorithm, hex)));
        }
    } else if let Some(path) = option(":podspec") {
        podspecs.push(folder.join(path));
        entry.hash_optional = true;
    } else if let Some(url) = repository.filter(|it| it.contains(':')) {
        entry.add_address(url, Purpose::Index);
    }
    if !asked.is_null() {
        podspecs.push(folder.child(&format!("Pods/Local Podspecs/{}.podspec.json", pod.name)));
    }
    entry.license = podspecs.iter().find_map(|path| {
        let manifest = crate::detect::manifest::read(path, source.tree.text(path)?)?;
        manifest.license.filter(|_| manifest.version.is_none_or(|it| Some(&*it) == pod.version))
    });
    entry.install_folder = folder.child("Pods").inside(pod.name).map(|it| it.as_folder());
    entry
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
