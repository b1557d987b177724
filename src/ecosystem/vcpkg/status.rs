//! vcpkg/status: a paragraph for each installed port, and one for each of its features.

use std::collections::BTreeMap;

use super::{installed, manifest};
use crate::detect::manifest::fields::{Group, Style, groups};
use crate::ecosystem::prelude::*;

/// A port and its triplet.
type Port<'a> = (&'a str, &'a str);

pub fn read(source: &LockSource, lock: &mut Lock) {
    let Some(text) = lock.within_limit(source.text) else { return };
    lock.records_hashes = false;
    // vcpkg writes each change to a file of its own, and folds those in on a later run.
    let updates = source.tree.under(&source.folder().child("updates/")).iter();
    let updates = updates.filter(|it| it.path.name().bytes().all(|byte| byte.is_ascii_digit()));
    let updates: Vec<_> = updates
        .filter_map(|it| source.or_not_covered(&it.path, 1, source.tree.read(&it.path)))
        .collect();
    let trimmed = |text: &str| text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
    let texts: Vec<_> =
        [text].into_iter().chain(updates.iter().map(|it| &**it)).map(trimmed).collect();
    let paragraphs: Vec<_> = texts.iter().map(|text| groups(text, Style::Paragraphs)).collect();
    if paragraphs.iter().all(Vec::is_empty) {
        lock.fail(1, "it lists no port");
    }
    let mut latest = BTreeMap::new();
    for (file, paragraph) in
        paragraphs.iter().enumerate().flat_map(|(at, all)| all.iter().map(move |it| (at, it)))
    {
        let line = paragraph.get("Package").filter(|_| file == 0).map_or(1, |field| field.lines.0);
        let port = paragraph.text("Package").zip(paragraph.text("Architecture"));
        if port.is_none() || paragraph.text("Status").is_none_or(|it| !it.ends_with("installed")) {
            lock.fail(line, "a paragraph lacks its package, its triplet or its status");
        }
        latest.extend(port.map(|port| ((port, paragraph.text("Feature")), (paragraph, line))));
    }
    latest.retain(|_, (paragraph, _)| {
        paragraph.text("Status").is_none_or(|it| !it.ends_with("not-installed"))
    });

    let root = source.folder().folder();
    let mut positions = HashMap::default();
    for (&(port, _), &(paragraph, line)) in
        latest.iter().filter(|((_, feature), _)| feature.is_none())
    {
        let Some(at) = lock.add(entry(source.tree, root, port, paragraph, line)) else { return };
        positions.insert(port, at);
    }
    for (&(port, _), (paragraph, _)) in &latest {
        if let Some(&from) = positions.get(&port) {
            link(lock, &positions, from, port, paragraph);
        }
    }
    link_manifest(source, lock, root);
}

/// The ports that only hold vcpkg's own build scripts and tools.
fn is_helper(name: &str) -> bool {
    name.starts_with("vcpkg-")
}

fn entry(
    tree: Tree,
    root: &Location,
    (name, triplet): Port,
    paragraph: &Group,
    line: u32,
) -> LockEntry {
    let mut entry = LockEntry::new(name, paragraph.text("Version"), line);
    let revision = paragraph.text("Port-Version").filter(|it| *it != "0").unwrap_or_default();
    entry.qualifiers = vec![("port_version", revision.into()), ("triplet", triplet.into())];
    entry.platform = Some(triplet.into());
    entry.scope = if is_helper(name) { Scope::Build } else { Scope::Unknown };
    let folder = root.child(&format!("{triplet}/share/{name}/"));
    let description = tree.text(&folder.child(installed::DESCRIPTION)).unwrap_or_default();
    let description = syntax::readable(syntax::json(description));
    if let Some(url) = manifest::port_in(&description)
        .get("downloadLocation")
        .str()
        .filter(|it| it.contains("://"))
    {
        entry.add_address(url, Purpose::Repository);
    }
    LockEntry { install_folder: Some(folder), ..entry }
}

/// A dependency names its triplet only if that is another one, as a tool for the host's is.
fn link(
    lock: &mut Lock,
    positions: &HashMap<Port, usize>,
    from: usize,
    port: Port,
    paragraph: &Group,
) {
    let needs = paragraph.all("Depends").flat_map(|it| &it.value).flat_map(|it| it.split(','));
    for need in needs.map(str::trim).filter(|it| !it.is_empty()) {
        let (name, triplet) = need.split_once(':').unwrap_or((need, port.1));
        let name = name.split(['[', ' ']).next().unwrap_or(name);
        let scope =
            if triplet != port.1 || is_helper(name) { Scope::Build } else { Scope::Runtime };
        match positions.get(&(name, triplet)) {
            Some(&to) if to == from => {}
            Some(&to) => lock.link(Some(from), to, scope),
            None => lock.report_incomplete(Some(from), need),
        }
    }
}

/// Without a manifest, the ports were installed by name, for any project on the machine.
fn link_manifest(source: &LockSource, lock: &mut Lock, root: &Location) {
    let is_for_manifest = root.name() == Location::new(installed::FOLDER).name();
    let Some((path, text)) = source.nearest(manifest::NAME).filter(|_| is_for_manifest) else {
        return;
    };
    let project = syntax::readable(syntax::json(&text));
    lock.project_folder = Some(path.folder().to_owned());
    lock.configure_hosts(project.get("vcpkg-configuration"));
    lock.configure_hosts(project.get("configuration"));
    let mut requests = manifest::requests(&project);
    requests
        .iter_mut()
        .filter(|it| is_helper(&it.name))
        .for_each(|it| it.scope = it.scope.max(Scope::Build));
    lock.link_requests(&path, &requests, &Names::of(lock), |request| !request.condition.is_empty());
}
