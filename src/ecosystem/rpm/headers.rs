//! RPM headers, as the store gives them: JSON, with one package on each line.

use super::Rpm;
use crate::ecosystem::model::system::{self, System};
use crate::ecosystem::prelude::*;
use crate::store::rpm;

const STARTS: [&str; 2] = ["var/lib/rpm/", "usr/lib/sysimage/"];

/// A database that cannot be read gives its cause as a string.
pub fn of_database(bytes: Vec<u8>) -> String {
    match rpm::installed(bytes) {
        Ok(headers) => headers.iter().map(|header| format!("{header}\n")).collect(),
        Err(cause) => serde_json::Value::from(cause).to_string(),
    }
}

fn headers(text: &str) -> impl Iterator<Item = (Node, u32)> {
    let all =
        numbered_lines(text).map(|(line, number)| (syntax::readable(syntax::json(line)), number));
    // A signing key is listed as if it were a package.
    all.filter(|(header, _)| field(header, "name") != Some("gpg-pubkey"))
}

fn field<'a>(header: &'a Node, key: &str) -> Option<&'a str> {
    header.get(key).strings().next()
}

fn version(header: &Node) -> String {
    ["version", "release"].iter().filter_map(|key| field(header, key)).collect::<Vec<_>>().join("-")
}

pub fn read(source: &LockSource, lock: &mut Lock) {
    let (system, all) = (
        System::of(source.tree, &source.file.path, &STARTS),
        headers(source.text).collect::<Vec<_>>(),
    );
    let mut needs = Vec::new();
    for (header, line) in &all {
        let Some(name) = field(header, "name") else {
            lock.fail(1, header.str().unwrap_or("a package has no name"));
            continue;
        };
        let mut entry = system.entry(name, Some(&version(header)), *line, "");
        let qualifiers = [("arch", "arch"), ("epoch", "epoch"), ("upstream", "source")];
        entry.qualifiers.extend(
            qualifiers.map(|(key, its)| (key, field(header, its).unwrap_or_default().into())),
        );
        entry.aliases = header.get("provides").strings().map(String::from).collect();
        entry.license = field(header, "license").and_then(system::license);
        let Some(_) = lock.add(entry) else { return };
        needs.push(header.get("requires").strings().map(|name| vec![name]).collect());
    }
    system::link(lock, needs);
}

pub fn copies(tree: Tree, file: &File) -> Vec<PackageCopy> {
    let is_packed = file.path.name() == rpm::HEADER_MEMBER;
    let is_list = is_packed || file.embedded.is_some_and(|(its, _)| its.purl_type() == "rpm");
    let Some(text) = file.text.as_deref().filter(|_| is_list) else { return Vec::new() };
    let system = System::of(tree, &file.path, &STARTS);
    let copy = |(header, line): (Node, u32)| {
        let folder = |at: &str| header.get("folders").items().get(at.parse::<usize>().ok()?)?.str();
        let listed = header.get("folder_of").strings().zip(header.get("files").strings());
        let paths: Vec<_> =
            listed.filter_map(|(at, name)| Some(format!("{}{name}", folder(at)?))).collect();
        let files = system.files(paths.iter().map(String::as_str));
        let license = field(&header, "license").and_then(system::license);
        Some(PackageCopy {
            license,
            ..system
                .copy(&Rpm, line, files)
                .called(field(&header, "name")?, Some(&version(&header)))
        })
    };
    headers(text).filter_map(copy).collect()
}
