//! NuGet's packages.lock.json.

use super::{SETTINGS, manifest};
use crate::ecosystem::prelude::*;

pub fn read(source: &LockSource, lock: &mut Lock) {
    let root = lock.recover(syntax::json(source.text));
    lock.expect_version(root.get("version"), &[1, 2, 3]);
    let frameworks = root.get("dependencies").fields().iter().map(|framework| &framework.value);
    let aliases = root
        .fields()
        .iter()
        .filter(|alias| alias.key != "dependencies")
        .map(|alias| alias.value.get("dependencies"));
    // Each framework repeats the releases that it shares with the others.
    let mut releases = HashMap::default();
    let mut direct = Vec::new();
    // A runtime's section lists only what differs from its framework's.
    let mut locked = HashMap::default();
    for packages in frameworks.chain(aliases) {
        let mut by_name = HashMap::default();
        for package in packages.fields() {
            let field = |key| package.value.get(key).str();
            let release = (package.key.to_lowercase(), field("resolved"), field("contentHash"));
            let at = *releases.entry(release).or_insert_with(|| lock.add(entry(package)));
            let Some(at) = at else { return };
            by_name.insert(package.key.to_lowercase(), at);
            direct.extend((field("type") == Some("Direct")).then_some(at));
        }
        for package in packages.fields() {
            let from = by_name.get(&package.key.to_lowercase()).copied();
            for name in keys(package.value.get("dependencies")) {
                match by_name.get(&name.to_lowercase()).or(locked.get(&name.to_lowercase())) {
                    Some(&to) => lock.link(from, to, Scope::Runtime),
                    None => lock.report_incomplete(from, name),
                }
            }
        }
        locked.extend(by_name);
    }
    let names = Names::of(lock);
    let projects: Vec<_> = source
        .tree
        .directly_in(source.folder())
        .filter(|file| file.path.ends_with("proj"))
        .collect();
    // With several projects in a folder, it is not known whose lockfile this is.
    if let [project] = projects[..] {
        let requests = manifest::requests(project.text.as_deref().unwrap_or_default());
        let may_lack = |request: &Request| !request.condition.is_empty();
        lock.link_requests(&project.path, &requests.unwrap_or_default(), &names, may_lack);
    }
    if let Some((_, text)) = SETTINGS.iter().find_map(|name| source.nearest(name)) {
        let settings = syntax::readable(syntax::xml(&text));
        let disabled: Vec<_> = manifest::section(&settings, "disabledPackageSources").collect();
        let sources = manifest::section(&settings, "packageSources");
        let used =
            sources.filter(|(key, url)| url.contains("://") && !disabled.contains(&(key, "true")));
        let (used, mapping): (Vec<_>, _) = (used.collect(), settings.get("packageSourceMapping"));
        lock.set_registries(|entry| {
            let mapped = manifest::mapped_sources(mapping, &entry.name);
            used.iter()
                .filter(move |(key, _)| mapping.is_null() || mapped.contains(key))
                .map(|(_, url)| *url)
        });
    }
    let scoped: foldhash::HashSet<usize> = lock.roots.iter().map(|edge| edge.to).collect();
    direct
        .into_iter()
        .filter(|to| !scoped.contains(to))
        .for_each(|to| lock.link(None, to, Scope::Runtime));
}

fn entry(package: &syntax::Field) -> LockEntry {
    let field = |key| package.value.get(key).str();
    let mut entry = LockEntry::new(&package.key, field("resolved"), package.line);
    if field("type") == Some("Project") {
        entry.source = PackageSource::Folder(None);
    }
    let hash =
        field("contentHash").map(|written| Hash::base64(written, Algorithm::Sha512, written));
    // The hash leaves out the signature that the published archive has.
    entry.hashes.extend(hash.map(|hash| hash.of(Hashed::Contents)));
    entry
}
