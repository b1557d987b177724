//! dpkg's list of installed packages. A distroless image has a file for each, and a `.deb` has its own in `control`.

use super::Deb;
use crate::detect::manifest::fields::{Group, Style, groups};
use crate::ecosystem::model::system::{self, System};
use crate::ecosystem::prelude::*;

const STARTS: [&str; 1] = ["var/lib/dpkg/"];

/// A package that is removed stays in the list for as long as its settings are there.
fn installed(text: &str) -> impl Iterator<Item = Group<'_>> {
    let is_gone =
        |status: &str| status.ends_with("config-files") || status.ends_with("not-installed");
    groups(text, Style::Paragraphs)
        .into_iter()
        .filter(move |it| !it.text("Status").is_some_and(is_gone))
}

fn line(package: &Group) -> u32 {
    package.fields.first().map_or(1, |field| field.lines.0)
}

/// `libc6 (>= 2.34), awk | mawk:any` names two needs, the second with a choice.
fn relations<'a>(package: &Group<'a>, keys: &[&'static str]) -> Vec<Vec<&'a str>> {
    let listed = keys.iter().filter_map(|key| package.get(key)).flat_map(|field| &field.value);
    let name = |written: &'a str| written.trim().split([' ', '(', ':']).next().unwrap_or_default();
    listed
        .flat_map(|line| line.split(','))
        .map(|choices| choices.split('|').map(name).collect())
        .collect()
}

pub fn read(source: &LockSource, lock: &mut Lock) {
    lock.is_prose = lock.path.extension() == "md5sums";
    let Some(text) = lock.within_limit(source.text) else { return };
    let (system, mut needs) = (System::of(source.tree, &source.file.path, &STARTS), Vec::new());
    for package in installed(text).filter(|it| !it.fields.is_empty()) {
        let (Some(name), version @ Some(_)) = (package.text("Package"), package.text("Version"))
        else {
            lock.fail(line(&package), "an entry lacks its name or its version");
            continue;
        };
        let mut entry = system.entry(name, version, line(&package), "debian");
        let source_package =
            package.text("Source").map(|it| it.replace(" (", "@").replace(')', ""));
        entry.qualifiers.extend([
            ("arch", package.text("Architecture").unwrap_or_default().into()),
            ("upstream", source_package.unwrap_or_default()),
        ]);
        entry.homepage = package.text("Homepage").map(String::from);
        entry.aliases =
            relations(&package, &["Provides"]).concat().into_iter().map(String::from).collect();
        let Some(_) = lock.add(entry) else { return };
        needs.push(relations(&package, &["Depends", "Pre-Depends"]));
    }
    if lock.entries.is_empty() && !text.trim().is_empty() && !text.contains("Package:") {
        lock.fail(1, "it lists no package");
    }
    system::link(lock, needs);
}

pub fn copies(tree: Tree, file: &File) -> Vec<PackageCopy> {
    let is_list = known_file::lockfile(&file.path).is_some_and(|(its, _)| its.purl_type() == "deb")
        && file.path.extension() != "md5sums";
    let Some(text) = file.text.as_deref().filter(|_| is_list) else { return Vec::new() };
    let system = System::of(tree, &file.path, &STARTS);
    let copy = |package: Group| {
        let name = package.text("Package")?;
        let (files, copyright) = match file.path.archive().filter(|_| file.path.name() == "control")
        {
            Some((control, _)) => (
                tree.span(control.folder())
                    .filter(|&at| tree.files[at].path != file.path)
                    .collect(),
                None,
            ),
            None => {
                let arch = package.text("Architecture").unwrap_or_default();
                let lists = [
                    format!("info/{name}.list"),
                    format!("info/{name}:{arch}.list"),
                    format!("status.d/{}.md5sums", file.path.name()),
                ];
                let list = lists
                    .iter()
                    .find_map(|list| tree.text(&system.root.child(STARTS[0]).child(list)));
                let paths = list.unwrap_or_default().lines().map(|line| {
                    if line.starts_with('/') {
                        line
                    } else {
                        line.split_once("  ").unwrap_or_default().1
                    }
                });
                (
                    system.files(paths),
                    tree.position(&system.resolve(&format!("usr/share/doc/{name}/copyright"))),
                )
            }
        };
        // The packages of one source often link to one folder of documents.
        let (mut copy, is_own) = (system.copy(&Deb, line(&package), files), |at: &usize| {
            tree.files[*at].path.name_above(0) == name
        });
        if copyright.iter().all(is_own) {
            &mut copy.further_files
        } else {
            &mut copy.borrowed_files
        }
        .extend(copyright);
        Some(copy.called(name, package.text("Version")))
    };
    installed(text).filter_map(copy).collect()
}
