//! pip's requirements files.

use super::{Edge, Entry, Lock, Names, Origin, Source, numbered_lines, python};
use crate::digest::Hash;
use crate::inventory::address::{self, Purpose};
use crate::inventory::{Problem, Scope, tree};
use crate::rule::Rule;

/// Words in a file's name that mark its packages as tools for development.
const DEVELOPMENT_WORDS: [&str; 10] =
    ["dev", "develop", "development", "test", "tests", "testing", "doc", "docs", "lint", "ci"];

pub fn is_named_so(path: &str) -> bool {
    let name = tree::name_of(path);
    let in_folder = || tree::name_of(tree::folder_of(path)) == "requirements";
    match name.rsplit_once('.') {
        Some((stem, "txt" | "lock")) => {
            stem.starts_with("requirements") || stem.ends_with("requirements") || in_folder()
        }
        _ => false,
    }
}

/// Documents are called "requirements" too, and few of their lines read as one.
pub fn is_prose(source: &Source) -> bool {
    let statements = statements(source.text);
    let is_readable = |statement: &&Statement| {
        statement.text.starts_with('-') || requirement("", &statement.text, 1).is_some()
    };
    statements.iter().filter(is_readable).count() * 2 < statements.len()
}

/// A line with those that continue it, and the names in the `# via` comment that follows it.
struct Statement<'a> {
    text: String,
    line: u32,
    via: Vec<&'a str>,
}

impl Statement<'_> {
    /// The address of the index that the statement names for the whole file.
    fn index(&self) -> Option<&str> {
        let (option, value) = split_option(&self.text);
        let names_index =
            ["-i", "--index-url", "--extra-index-url", "-f", "--find-links"].contains(&option);
        (names_index && value.contains("://")).then_some(value)
    }
}

fn statements(text: &str) -> Vec<Statement<'_>> {
    let mut statements: Vec<Statement> = Vec::new();
    let (mut continues, mut in_via) = (false, false);
    for (line, number) in numbered_lines(text) {
        let starts_comment = |&(at, _): &(usize, &str)| {
            line[..at].chars().next_back().is_none_or(char::is_whitespace)
        };
        let hash = line.match_indices('#').find(starts_comment).map_or(line.len(), |(at, _)| at);
        let (code, comment) = (line[..hash].trim(), line[hash..].trim_start_matches('#'));
        let content = code.trim_end_matches('\\');
        match statements.last_mut() {
            Some(last) if continues => last.text.extend([" ", content]),
            _ if code.is_empty() => {}
            _ => statements.push(Statement { text: content.into(), line: number, via: Vec::new() }),
        }
        continues = code.ends_with('\\');
        let opened = comment
            .trim_start()
            .strip_prefix("via")
            .filter(|rest| rest.is_empty() || rest.starts_with(' '));
        let names = opened.or((in_via && comment.starts_with("  ")).then_some(comment));
        in_via = names.is_some();
        if let (Some(last), Some(names)) = (statements.last_mut(), names) {
            last.via.extend(names.split(',').map(str::trim).filter(|name| !name.is_empty()));
        }
    }
    statements
}

pub fn read(source: &Source, lock: &mut Lock) {
    let mut words = tree::name_of(&source.file.path).split(['-', '_', '.']);
    let folder_name = tree::name_of(source.folder());
    let is_development = words.any(|word| DEVELOPMENT_WORDS.contains(&word))
        || ["docs", "doc", "tests", "test"].contains(&folder_name);
    let scope = if is_development { Scope::Dev } else { Scope::Runtime };
    let statements = statements(source.text);
    let indexes: Vec<_> = statements.iter().filter_map(Statement::index).collect();
    let mut vias = Vec::new();
    for statement in &statements {
        let (option, value) = split_option(&statement.text);
        match option {
            "" | "-e" | "--editable" => match requirement(source.folder(), value, statement.line) {
                Some(mut entry) => {
                    if entry.origin == Origin::Registry {
                        indexes.iter().for_each(|url| entry.add_address(url, Purpose::Index));
                    }
                    let Some(at) = lock.add(Entry { scope, ..entry }) else { return };
                    vias.push((at, &statement.via));
                }
                None => {
                    lock.fail(statement.line, "the line is neither a requirement nor an option")
                }
            },
            "-r" | "--requirement" => include(source, lock, value, statement.line),
            _ => {}
        }
    }
    // The file is its own manifest, so each address in it is the project's choice.
    lock.configured_hosts
        .extend(statements.iter().flat_map(|statement| address::hosts_in(&statement.text)));
    lock.records_hashes = lock
        .entries
        .iter()
        .any(|entry| entry.origin == Origin::Registry && !entry.hashes.is_empty());
    lock.records_edges = vias.iter().any(|(_, via)| !via.is_empty());
    let names = Names::of(lock);
    for (to, via) in vias {
        // Anything in a `via` that is not a package is the file or project that asked.
        if via.is_empty()
            || via.iter().any(|name| names.get(name).is_empty() && !name.starts_with("-c"))
        {
            lock.roots.push(Edge { to, scope });
        }
        for &from in via.iter().flat_map(|name| names.get(name)) {
            lock.link(Some(from), to, Scope::Runtime);
        }
    }
    report_unpinned(lock);
}

fn split_option(statement: &str) -> (&str, &str) {
    let end = if statement.starts_with("--") {
        statement.find([' ', '\t', '=']).unwrap_or(statement.len())
    } else if statement.starts_with('-') {
        statement.ceil_char_boundary(2)
    } else {
        0
    };
    let (option, value) = statement.split_at(end);
    (option, value.trim_start_matches([' ', '\t', '=']).trim_end())
}

fn include(source: &Source, lock: &mut Lock, file: &str, line: u32) {
    if !lock.room.take_problem() {
        return;
    }
    let path = tree::join(source.folder(), file.trim_matches(['"', '\'']));
    if source.tree.has(&path) {
        lock.includes.push(path);
    } else {
        let file = address::without_credentials(file);
        let message =
            format!("{} includes {file}, which is not among the audited files", lock.path);
        lock.problems.push(Problem::at(Rule::NotCovered, &lock.path, line, message));
    }
}

fn report_unpinned(lock: &mut Lock) {
    let mut unpinned = lock
        .entries
        .iter()
        .filter(|entry| entry.origin == Origin::Registry && entry.version.is_none());
    let Some(first) = unpinned.next() else { return };
    let others = match unpinned.count() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    let message = format!(
        "{} pins no version of {}{others}, so what gets installed is not known",
        lock.path, first.name
    );
    let remedy = format!("Pin every package, for example with `{}`.", lock.format.lock_command());
    lock.problems
        .push(Problem::at(Rule::NotCovered, &lock.path, first.line, message).with_remedy(remedy));
}

fn requirement(folder: &str, statement: &str, line: u32) -> Option<Entry> {
    let (wanted, options) = statement
        .split_at(statement.find(" --").or(statement.find("\t--")).unwrap_or(statement.len()));
    let is_file = wanted.split_whitespace().next().and_then(python::parse_file_name).is_some()
        && !wanted.contains('@');
    let mut entry = match python::split_requirement(wanted).filter(|_| !is_file) {
        Some((name, rest)) => match rest.strip_prefix('@') {
            Some(place) => located(folder, Some(name), place.trim(), line),
            None => {
                let pinned = rest
                    .trim_matches(['(', ')'])
                    .strip_prefix("==")
                    .map(|version| version.trim_start_matches('=').trim());
                Entry::new(name, pinned.filter(|version| !version.contains(['*', ','])), line)
            }
        },
        None => {
            let place = wanted.split([';', '[']).next()?.trim();
            let is_place =
                is_file || place.starts_with('.') || place.contains('/') && !place.contains(' ');
            is_place.then(|| located(folder, None, place, line))?
        }
    };
    entry.is_conditional = python::tests_system(wanted.split_once(';').map(|(_, marker)| marker));
    let mut words = options.split([' ', '\t', '=']).filter(|word| !word.is_empty());
    while words.any(|word| word == "--hash") {
        entry.hashes.extend(words.next().and_then(Hash::prefixed));
    }
    Some(entry)
}

/// A requirement that is given by its repository, its address or its path.
fn located(folder: &str, name: Option<&str>, place: &str, line: u32) -> Entry {
    let (target, fragment) = place.split_once('#').unwrap_or((place, ""));
    let parameter = |key: &str| fragment.split('&').find_map(|pair| pair.strip_prefix(key));
    let plain = address::without_credentials(target);
    let last_part = tree::name_of(&plain);
    let release = python::parse_file_name(last_part);
    let egg = parameter("egg=").and_then(python::split_requirement).map(|(name, _)| name);
    let repository = last_part.split('@').next().unwrap_or(last_part).trim_end_matches(".git");
    let name = name.or(egg).or(release.map(|(name, _)| name)).unwrap_or(repository);
    let mut entry = Entry::new(name, release.map(|(_, version)| version), line);
    if address::is_git(target)
        || ["hg+", "svn+", "bzr+"].iter().any(|system| target.starts_with(system))
    {
        entry.set_git(target, None);
    } else if target.contains("://") && !target.starts_with("file:") {
        entry.set_url(target);
    } else {
        entry.set_path(folder, target);
    }
    entry
        .hashes
        .extend(parameter("sha256=").and_then(|hex| Hash::prefixed(&format!("sha256:{hex}"))));
    entry
}
