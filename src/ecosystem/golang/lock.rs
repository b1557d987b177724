//! go.mod, with the hashes in go.sum and the list in vendor/modules.txt.

use super::directives::{Module, module, parse, replacement};
use super::sum::module_hash;
use super::workspace::Workspace;
use super::{VENDOR_LIST, graph};
use crate::detect::manifest::Manifest;
use crate::ecosystem::prelude::*;

/// From this minor version of Go on, go.mod lists every module that the build needs.
/// Without a `go` line, the version is 1.16.
const FIRST_COMPLETE_LIST: u32 = 17;

pub fn read(source: &LockSource, lock: &mut Lock) {
    lock.settles_scopes = true;
    let Some(text) = lock.within_limit(source.text) else { return };
    if text.trim().is_empty() {
        lock.report_cut(1, "it is empty");
    }
    let mut manifest = parse(text);
    manifest.error.take().into_iter().for_each(|(line, cause)| lock.fail(line, cause));
    let workspace = Workspace::around(source);
    let (sum_path, sum_text) = source.beside("go.sum").unwrap_or_default();
    let sums = parse_sums(&sum_path, &sum_text, &mut lock.problems);
    // A workspace has one vendor folder, for all of its modules.
    let shared_list = workspace
        .as_ref()
        .and_then(|it| Some((it.folder(), source.tree.text(&it.folder().child(VENDOR_LIST))?)));
    let vendor_top = shared_list.map_or(source.folder(), |(folder, _)| folder);
    let vendor_list = source
        .beside(VENDOR_LIST)
        .map(|(_, text)| text)
        .filter(|it| !it.starts_with("## workspace"))
        .unwrap_or_default();

    let mut unlisted: Vec<Module> =
        vendored_modules(&vendor_list).map(|(module, _)| module).collect();
    if unlisted.is_empty() && manifest.minor_version.is_none_or(|minor| minor < FIRST_COMPLETE_LIST)
    {
        // go.sum is sorted by version, and the build takes the highest.
        let mut hashed: Vec<_> =
            sums.iter().filter(|((_, version), _)| !version.ends_with("/go.mod")).collect();
        hashed.sort_by_key(|(_, lines)| std::cmp::Reverse(lines[0].1));
        unlisted = hashed.into_iter().map(|((path, version), _)| (*path, Some(*version))).collect();
    }
    let replacements = manifest.replaced.values().map(|(path, _)| *path);
    let mut seen: HashSet<&str> =
        manifest.required.iter().map(|((path, _), ..)| *path).chain(replacements).collect();
    manifest.required.extend(
        unlisted.into_iter().filter(|(path, _)| seen.insert(path)).map(|module| (module, 1, false)),
    );

    for &(required, line, is_direct) in &manifest.required {
        let required = workspace.as_ref().map_or(required, |it| it.selected(required));
        let own = manifest.replaced.get(&required).or(manifest.replaced.get(&(required.0, None)));
        let shared = workspace.as_ref().and_then(|it| it.replacement(required));
        let (base, actual) = shared.unwrap_or((source.folder(), own.copied().unwrap_or(required)));
        let mut entry = match actual {
            (path, Some(version)) => {
                let mut entry = LockEntry::new(path, Some(version), line);
                let lines = |version: &str| {
                    let own = sums
                        .get(&(path, version))
                        .into_iter()
                        .flatten()
                        .map(|&(hash, line)| (hash, &sum_path, line));
                    let own: Vec<_> = own.collect();
                    workspace
                        .as_ref()
                        .filter(|_| own.is_empty())
                        .map_or(own, |it| it.sums(path, version))
                };
                for (written, file, line) in lines(version) {
                    entry.hashes.push(module_hash(written));
                    entry.hash_place = Some((file.clone(), line));
                }
                // Go hashes only the go.mod of a module from which it needs no package.
                let has_lone_sum = !lines(&format!("{version}/go.mod")).is_empty();
                entry.hash_optional = has_lone_sum && !is_direct;
                entry
            }
            (folder, None) => {
                let mut entry = LockEntry::new(required.0, required.1, line);
                entry.set_path(base, folder);
                entry
            }
        };
        entry.scope = Scope::Runtime;
        entry.install_folder = Some(vendor_top.child(&format!("vendor/{}/", required.0)));
        let Some(to) = lock.add(entry) else { return };
        lock.roots.extend(is_direct.then_some(Edge { to, scope: Scope::Runtime }));
    }
    let paths: Vec<_> = manifest.required.iter().map(|((path, _), ..)| *path).collect();
    graph::link(source, lock, &paths, &manifest.tools);
    workspace.iter().for_each(|it| it.add_files(source, lock));
    let is_unhashed =
        |entry: &LockEntry| entry.source == PackageSource::Registry && entry.hashes.is_empty();
    if !sum_path.is_empty() {
        lock.companions.push(sum_path.clone());
    } else if lock.entries.iter().any(is_unhashed) {
        lock.records_hashes = false;
        let message =
            format!("{} has no go.sum beside it, so no module's hash can be checked", lock.path);
        let problem = Problem::at(Rule::NotCovered, &lock.path, 1, message);
        lock.problems.push(problem.with_remedy("Run `go mod tidy` and commit go.sum."));
    }
}

pub fn manifest(text: &str) -> Manifest {
    let module = text.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        (words.next()? == "module").then(|| words.next())?
    });
    Manifest::of(module.map(|name| name.trim_matches('"')), None, None)
}

/// The hashes and their lines, by module and version.
type Sums<'a> = HashMap<(&'a str, &'a str), Vec<(&'a str, u32)>>;

pub fn parse_sums<'a>(path: &Location, text: &'a str, problems: &mut Vec<Problem>) -> Sums<'a> {
    let mut sums = Sums::default();
    let mut first_error = None;
    for (line, number) in numbered_lines(text) {
        match line.split_whitespace().take(4).collect::<Vec<_>>()[..] {
            [] => {}
            [module, version, hash] => {
                sums.entry((module, version)).or_default().push((hash, number))
            }
            _ => first_error = first_error.or(Some(number)),
        }
    }
    problems.extend(first_error.map(|line| {
        let message = format!(
            "{path} is not a valid lockfile: the line is not a module, a version and a hash"
        );
        Problem::at(Rule::LockfileInvalid, path, line, message)
    }));
    sums
}

/// The modules in vendor/modules.txt, each with the module whose files stand in its folder.
pub fn vendored_modules(list: &str) -> impl Iterator<Item = (Module<'_>, Module<'_>)> {
    list.lines().filter_map(|line| {
        let words: Vec<&str> = line.strip_prefix("# ")?.split_whitespace().collect();
        let (listed, actual) =
            replacement(&words).or_else(|| module(&words).zip(module(&words)))?;
        listed.1.map(|_| (listed, if actual.1.is_some() { actual } else { listed }))
    })
}
