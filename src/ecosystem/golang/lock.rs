//! go.mod, with the hashes in go.sum and the list in vendor/modules.txt.

use std::sync::LazyLock;

use regex::Regex;

use super::VENDOR_LIST;
use super::sum::module_hash;
use crate::detect::manifest::Manifest;
use crate::ecosystem::prelude::*;

/// From this minor version of Go on, go.mod lists every module that the build needs.
/// Without a `go` line, the version is 1.16.
const FIRST_COMPLETE_LIST: u32 = 17;

/// A quoted path may hold spaces.
static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""[^"]*"|`[^`]*`|\S+"#).expect("the pattern is valid"));

const OTHER_DIRECTIVES: [&str; 6] =
    ["toolchain", "exclude", "retract", "godebug", "tool", "ignore"];

/// A module's path, with its version unless it is a folder or stands for every version.
pub type Module<'a> = (&'a str, Option<&'a str>);

#[derive(Default)]
struct GoMod<'a> {
    /// Each with its line, and whether it is direct.
    required: Vec<(Module<'a>, u32, bool)>,
    replaced: HashMap<Module<'a>, Module<'a>>,
    minor_version: Option<u32>,
}

pub fn read(source: &LockSource, lock: &mut Lock) {
    lock.records_edges = false;
    let Some(text) = lock.within_limit(source.text) else { return };
    if text.trim().is_empty() {
        lock.report_cut(1, "it is empty");
    }
    let mut manifest = parse(text, lock);
    let (sum_path, sum_text) = source.beside("go.sum").unwrap_or_default();
    let sums = parse_sums(&sum_path, &sum_text, lock);
    let vendor_list = source.beside(VENDOR_LIST).map(|(_, text)| text).unwrap_or_default();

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
        let replaced =
            manifest.replaced.get(&required).or(manifest.replaced.get(&(required.0, None)));
        let mut entry = match replaced.copied().unwrap_or(required) {
            (path, Some(version)) => {
                let mut entry = LockEntry::new(path, Some(version), line);
                for &(written, line) in sums.get(&(path, version)).into_iter().flatten() {
                    entry.hashes.push(module_hash(written));
                    entry.hash_place = Some((sum_path.clone(), line));
                }
                // Go hashes only the go.mod of a module from which it needs no package.
                let has_lone_sum = sums.contains_key(&(path, format!("{version}/go.mod").as_str()));
                entry.hash_optional = has_lone_sum && !is_direct;
                entry
            }
            (folder, None) => {
                let mut entry = LockEntry::new(required.0, required.1, line);
                entry.set_path(source.folder(), folder);
                entry
            }
        };
        entry.scope = Scope::Runtime;
        entry.install_folder = Some(source.folder().child(&format!("vendor/{}/", required.0)));
        let Some(to) = lock.add(entry) else { return };
        lock.roots.extend(is_direct.then_some(Edge { to, scope: Scope::Runtime }));
    }
    if !sum_path.is_empty() {
        lock.companions.push(sum_path.clone());
    } else if lock.entries.iter().any(|entry| entry.source == PackageSource::Registry) {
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

fn module<'a>(words: &[&'a str]) -> Option<Module<'a>> {
    match *words {
        [path] => Some((path, None)),
        [path, version] => Some((path, Some(version))),
        _ => None,
    }
}

fn replacement<'a>(words: &[&'a str]) -> Option<(Module<'a>, Module<'a>)> {
    let arrow = words.iter().position(|word| *word == "=>")?;
    module(&words[..arrow]).zip(module(&words[arrow + 1..]))
}

fn parse<'a>(text: &'a str, lock: &mut Lock) -> GoMod<'a> {
    let mut manifest = GoMod::default();
    let mut block: Option<(&str, u32)> = None;
    for (line, number) in numbered_lines(text) {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        let code = code.trim();
        if let Some(directive) = code.strip_suffix('(') {
            block = Some((directive.trim(), number));
            continue;
        }
        let words = WORD.find_iter(code).map(|word| word.as_str().trim_matches(['"', '`']));
        let words: Vec<&str> =
            block.map(|(directive, _)| directive).into_iter().chain(words).collect();
        match words[..] {
            _ if code.is_empty() || code.ends_with("()") || code.ends_with("( )") => {}
            [_, ")"] => block = None,
            ["module", _] => {}
            ["go", version] => {
                let mut numbers = version.split(|each: char| !each.is_ascii_digit());
                manifest.minor_version = numbers.nth(1).and_then(|minor| minor.parse().ok());
            }
            ["require", path, version] => {
                manifest.required.push((
                    (path, Some(version)),
                    number,
                    !comment.trim().starts_with("indirect"),
                ));
            }
            ["replace", ref rest @ ..] if replacement(rest).is_some() => {
                manifest.replaced.extend(replacement(rest))
            }
            [directive, ..] if OTHER_DIRECTIVES.contains(&directive) => {}
            _ => lock.fail(number, "the line is not a directive of go.mod"),
        }
    }
    if let Some((directive, line)) = block {
        lock.fail(line, format!("its `{directive}` block is never closed"));
    }
    manifest
}

/// The hashes and their lines, by module and version.
type Sums<'a> = HashMap<(&'a str, &'a str), Vec<(&'a str, u32)>>;

fn parse_sums<'a>(path: &Location, text: &'a str, lock: &mut Lock) -> Sums<'a> {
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
    lock.problems.extend(first_error.map(|line| {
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
