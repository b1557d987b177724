//! apk's list of installed packages, and the `.PKGINFO` of an `.apk` file, which has the same fields under longer names.

use super::Apk;
use crate::ecosystem::model::system::{self, System};
use crate::ecosystem::prelude::*;

const STARTS: [&str; 2] = ["lib/apk/", "usr/lib/apk/"];
const LONG_KEYS: [(&str, &str); 8] = [
    ("pkgname", "P"),
    ("pkgver", "V"),
    ("arch", "A"),
    ("license", "L"),
    ("url", "U"),
    ("origin", "o"),
    ("depend", "D"),
    ("provides", "p"),
];

#[derive(Default)]
struct Package<'a> {
    line: u32,
    fields: Vec<(&'a str, &'a str)>,
    files: Vec<String>,
}

impl<'a> Package<'a> {
    fn get(&self, key: &str) -> Option<&'a str> {
        self.fields.iter().find(|(its, _)| *its == key).map(|(_, value)| *value)
    }

    /// The names in a list such as `so:libc.so.1 zlib>=1.2`.
    fn names(&self, key: &'a str) -> impl Iterator<Item = &'a str> {
        let lists = self.fields.iter().filter(move |(its, _)| *its == key);
        lists
            .flat_map(|(_, list)| list.split(' '))
            .filter_map(|it| it.split(['=', '<', '>', '~']).next())
    }
}

fn packages(text: &str) -> Vec<Package<'_>> {
    let (mut all, mut folder, mut is_open) = (Vec::<Package>::new(), "", false);
    for (line, number) in numbered_lines(text).filter(|(line, _)| !line.starts_with('#')) {
        let long = line
            .split_once(" = ")
            .and_then(|(key, value)| Some((LONG_KEYS.iter().find(|it| it.0 == key)?.1, value)));
        if !std::mem::replace(&mut is_open, !line.is_empty()) && is_open {
            all.push(Package { line: number, ..Package::default() });
        }
        match (all.last_mut(), long.or(line.split_once(':'))) {
            (_, Some(("F", name))) => folder = name,
            (Some(package), Some(("R", name))) => package.files.push(format!("{folder}/{name}")),
            (Some(package), Some(field @ (key, _))) if LONG_KEYS.iter().any(|it| it.1 == key) => {
                package.fields.push(field)
            }
            _ => {}
        }
    }
    all
}

pub fn read(source: &LockSource, lock: &mut Lock) {
    let Some(text) = lock.within_limit(source.text) else { return };
    let (system, mut needs) = (System::of(source.tree, &source.file.path, &STARTS), Vec::new());
    for package in packages(text) {
        let (Some(name), version @ Some(_)) = (package.get("P"), package.get("V")) else {
            lock.fail(package.line, "an entry lacks its name or its version");
            continue;
        };
        let mut entry = system.entry(name, version, package.line, "alpine");
        let origin = package.get("o").filter(|origin| *origin != name);
        entry.qualifiers.extend(
            [("arch", package.get("A")), ("upstream", origin)]
                .map(|(key, it)| (key, it.unwrap_or_default().into())),
        );
        entry.homepage = package.get("U").map(String::from);
        entry.aliases = package.names("p").map(String::from).collect();
        entry.license = package.get("L").and_then(system::license);
        let Some(_) = lock.add(entry) else { return };
        needs.push(package.names("D").map(|name| vec![name]).collect());
    }
    system::link(lock, needs);
}

pub fn copies(tree: Tree, file: &File) -> Vec<PackageCopy> {
    let is_list = known_file::lockfile(&file.path).is_some_and(|(its, _)| its.purl_type() == "apk");
    let Some(text) = file.text.as_deref().filter(|_| is_list) else { return Vec::new() };
    let system = System::of(tree, &file.path, &STARTS);
    let copy = |package: Package| {
        let files = match file.path.name() {
            ".PKGINFO" => tree
                .span(file.path.folder())
                .filter(|&at| tree.files[at].path != file.path)
                .collect(),
            _ => system.files(package.files.iter().map(String::as_str)),
        };
        let license = package.get("L").and_then(system::license);
        Some(PackageCopy {
            license,
            ..system.copy(&Apk, package.line, files).called(package.get("P")?, package.get("V"))
        })
    };
    packages(text).into_iter().filter_map(copy).collect()
}
