//! The packages that a bundler has compiled in, as its source maps and lists of licences name them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::ecosystem::prelude::*;

pub const FILES: [&str; 8] = [
    "*.js.map",
    "*.mjs.map",
    "*.cjs.map",
    "*.css.map",
    "*.js.LICENSE.txt",
    "*.js.LEGAL.txt",
    "3rdpartylicenses.txt",
    ".vite/license.md",
];

const LOCKFILES: [&str; 5] =
    ["package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock"];

fn pattern(pattern: &str) -> Regex {
    Regex::new(&pattern.replace("NAME", r"(?<name>(?:@[a-z\d][\w.-]*/)?[a-z\d][\w.-]*)"))
        .expect("the pattern is valid")
}

static SOURCES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#""sources"\s*:\s*\[(?:\s*(?:"[^"]*"|null)\s*,?)*"#));
/// The last `node_modules` in a path counts. pnpm has the version in the folder above it.
static IN_PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?:\.pnpm/[^"/]+?@(?<version>\d[^"/_(]*)[^"/]*/)?node_modules/NAME/"#)
});
/// Angular's and Vite's headings, and a banner with a name and a version.
static IN_LIST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?m)^(?:Package: |## |(?:/\*[!*]| \*) +(?:@license +)?)NAME(?:\s*$|(?: - | v| |@)(?<version>\d+\.\d+\.\d+[\w.-]*))",
    )
});

/// esbuild heads each comment with the file that it comes from.
static IN_HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^NAME/\S+:\r?$"));

/// Each name with its version, where the file gives one, and with whether it surely is a package's.
fn named(file: &File) -> Vec<(&str, Option<&str>, bool)> {
    let text = file.text.as_deref().unwrap_or_default();
    let is_map = file.path.extension() == "map";
    let is_of_esbuild = file.path.ends_with("LEGAL.txt");
    let found: Vec<_> = match is_map {
        true => SOURCES
            .find_iter(text)
            .flat_map(|list| {
                list.as_str().split_inclusive(',').filter_map(|it| IN_PATH.captures_iter(it).last())
            })
            .collect(),
        false if is_of_esbuild => IN_HEADING.captures_iter(text).collect(),
        false => IN_LIST.captures_iter(text).collect(),
    };
    let parts = found.iter().filter_map(|it| {
        Some((
            it.name("name")?.as_str(),
            it.name("version").map(|it| it.as_str()),
            it[0].starts_with(['P', '#']),
        ))
    });
    parts
        .map(|(name, version, is_heading)| (name, version, is_map || is_of_esbuild || is_heading))
        .collect()
}

fn is_one(file: &File) -> bool {
    file.text.is_some() && FILES.iter().any(|name| known_file::matches(name, &file.path))
}

/// What a bundle holds ships, though it be listed for development.
pub fn mark_compiled_in(source: &LockSource, lock: &mut Lock) {
    let (bundles, names) = (source.own_files_where(is_one), Names::of(lock));
    for (name, version, _) in bundles.flat_map(named) {
        for &at in names.get(name) {
            let entry = &mut lock.entries[at];
            entry.is_compiled_in |= version.is_none() || version == entry.version.as_deref();
        }
    }
}

/// Lists the packages that no lockfile above has. The first such file of a folder speaks for all of them.
pub fn read(source: &LockSource, lock: &mut Lock) {
    (lock.records_edges, lock.records_hashes, lock.project_folder) = (false, false, None);
    let mut bundles = source.tree.directly_in(source.folder()).filter(|it| is_one(it)).peekable();
    let is_first = bundles.peek().is_some_and(|first| first.path == source.file.path);
    let lockfiles = source
        .file
        .path
        .ancestors()
        .flat_map(|folder| LOCKFILES.map(|name| source.tree.text(&folder.child(name))));
    let lockfiles: Vec<_> = lockfiles.flatten().collect();
    let all = is_first.then(|| bundles.flat_map(named).filter(|(.., is_sure)| *is_sure));
    let releases: BTreeSet<_> =
        all.into_iter().flatten().map(|(name, version, _)| (name, version)).collect();
    for (name, version) in releases {
        let spellings = [format!("{name}\""), format!("{name}@")];
        if !lockfiles.iter().any(|text| spellings.iter().any(|it| text.contains(it))) {
            let Some(_) =
                lock.add(LockEntry { scope: Scope::Runtime, ..LockEntry::new(name, version, 1) })
            else {
                return;
            };
        }
    }
    lock.is_prose = lock.entries.is_empty();
}
