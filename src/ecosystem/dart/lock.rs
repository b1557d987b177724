//! pubspec.lock, and the pubspecs of the workspace that it locks.

use super::{LOCKFILE, OVERRIDES, PUBSPEC, pubspec};
use crate::ecosystem::prelude::*;

/// The edition of a package that comes with Flutter, and from no registry.
pub const OF_SDK: &str = "sdk";

pub fn read(source: &LockSource, lock: &mut Lock) {
    let documents = syntax::yaml(source.text).unwrap_or_else(|error| {
        lock.fail(error.line, error.cause);
        vec![error.partial]
    });
    let Some(root) = documents.first().filter(|root| root.get("packages").is_map()) else {
        return lock.fail(1, "it has no map of packages");
    };
    let mut direct = Vec::new();
    for field in root.get("packages").fields() {
        let table = &field.value;
        let mut entry = LockEntry::new(&field.key, table.get("version").str(), field.line);
        if let Err(cause) = describe(&mut entry, source.folder(), table) {
            lock.fail(field.line, format!("{} {cause}", entry.name));
        }
        let Some(at) = lock.add(LockEntry { has_unread_needs: true, ..entry }) else { return };
        match table.get("dependency").str() {
            Some("direct main") => direct.push((at, Scope::Runtime)),
            Some("direct dev") => direct.push((at, Scope::Dev)),
            _ => {}
        }
    }
    if root.get("sdks").is_null() && root.get("sdk").is_null() {
        lock.report_cut(1, "it ends before its list of SDKs");
    }
    // Pub has recorded hashes since Dart 2.19.
    let least_dart = root.get("sdks").get("dart").str().and_then(|range| {
        range.trim_start_matches(['>', '=', '^']).split('.').next()?.parse::<u32>().ok()
    });
    lock.records_hashes =
        least_dart >= Some(3) || lock.entries.iter().any(|entry| !entry.hashes.is_empty());
    if link_pubspecs(source, lock).is_none() {
        direct.into_iter().for_each(|(to, scope)| lock.link(None, to, scope));
    }
}

fn describe(entry: &mut LockEntry, folder: &Location, table: &Node) -> Result<(), &'static str> {
    let description = table.get("description");
    let field = |key| description.get(key).str();
    match table.get("source").str() {
        Some("hosted") => {
            field("url").into_iter().for_each(|url| entry.add_address(url, Purpose::Index));
            entry.hashes.extend(field("sha256").map(|hex| Hash::hex(hex, Algorithm::Sha256, hex)));
            if let Some(fetched) = field("name").filter(|name| *name != entry.name) {
                entry.displaces = Some(std::mem::replace(&mut entry.name, fetched.into()));
                entry.aliases.extend(entry.displaces.clone());
            }
        }
        Some("git") => {
            entry.set_git(field("url").ok_or("has no repository")?, field("resolved-ref"));
            entry.edition = field("path").unwrap_or_default().into();
        }
        Some("path") => entry.set_path(folder, field("path").ok_or("has no path")?),
        Some("sdk") => {
            (entry.edition, entry.hash_optional) = (OF_SDK.into(), true);
            entry.add_address(
                &format!("sdk:{}", description.str().unwrap_or_default()),
                Purpose::Index,
            );
        }
        _ => return Err("has no source that pub knows"),
    }
    entry.version.as_ref().map(drop).ok_or("has no version")
}

/// `None` if the project's own pubspec is not here.
fn link_pubspecs(source: &LockSource, lock: &mut Lock) -> Option<()> {
    let mut pubspecs = Vec::new();
    for (at, entry) in lock.entries.iter_mut().enumerate() {
        let PackageSource::Folder(Some(folder)) = &entry.source else { continue };
        let path = folder.child(PUBSPEC);
        if let Some(text) = source.tree.text(&path) {
            entry.has_unread_needs = false;
            pubspecs.push((Some(at), path, text, false));
        }
    }
    let own = source.beside(PUBSPEC);
    if let Some((path, text)) = &own {
        pubspecs.push((None, path.clone(), text, true));
        for (file, text) in members(source, &pubspec::parse(text)) {
            let manifest = pubspec::manifest(text);
            let name = manifest.name.as_deref().unwrap_or(file.name_above(0));
            let source = PackageSource::Folder(Some(file.folder().to_owned()));
            let entry = LockEntry::new(name, manifest.version.as_deref(), 1);
            let at = lock.add(LockEntry { source, ..entry })?;
            pubspecs.push((Some(at), file.to_owned(), text, true));
        }
    }
    let own_name = own.as_ref().and_then(|(_, text)| pubspec::manifest(text).name);
    let (names, mut seen) = (Names::with_aliases(lock), HashSet::default());
    pubspecs.retain(|(_, path, _, is_member)| seen.insert((path.clone(), *is_member)));
    for (from, path, text, is_member) in pubspecs {
        let root = pubspec::parse(text);
        for table in ["dependencies", "dev_dependencies", "dependency_overrides"] {
            lock.configure_hosts(root.get(table));
        }
        let mut requests =
            if is_member { pubspec::requests_of(&root) } else { pubspec::needs_of(&root) };
        requests.retain(|request| Some(&request.name) != own_name.as_ref());
        lock.link_requests_of(from, &path, &requests, &names);
    }
    if let Some((_, text)) = source.beside(OVERRIDES) {
        lock.configure_hosts(&pubspec::parse(&text));
    }
    // What a broken pubspec asks for is not known.
    own.and_then(|(_, text)| syntax::yaml(&text).ok()).map(drop)
}

/// A member says itself that it is one, and belongs to the nearest lockfile above it.
fn members<'a>(source: &LockSource<'a>, root: &Node) -> Vec<(&'a Location, &'a str)> {
    if !root.get("workspace").is_list() {
        return Vec::new();
    }
    let files = source.own_files(PUBSPEC).filter_map(|it| Some((&*it.path, it.text.as_deref()?)));
    let is_member = |(path, text): &(&Location, &str)| {
        let mut between = path.ancestors().take_while(|it| it.len() > source.folder().len());
        path.folder() != source.folder()
            && !between.any(|folder| source.tree.has(&folder.child(LOCKFILE)))
            && pubspec::parse(text).get("resolution").str() == Some("workspace")
    };
    files.filter(is_member).collect()
}
