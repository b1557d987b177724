//! pip's requirements files.

use std::borrow::Cow;

use super::marker::is_off_target;
use super::project;
use super::release::canonical_name;
use super::requirement::{self};
use crate::detect::manifest::fields;
use crate::ecosystem::prelude::*;
use crate::scope::is_development;

/// Of the files that one requirements file reaches through `-r` and `-c`.
const MAX_INCLUDES: usize = 256;

/// A line with so many plain words is a sentence.
const WORDS_IN_PROSE: usize = 3;

/// A line with those that continue it, and the names in the `# via` comment that follows it.
struct Statement<'a> {
    text: String,
    line: u32,
    via: Vec<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum PipOption {
    Index,
    Requirements,
    Constraints,
}

impl Statement<'_> {
    /// The requirement, if the line is one.
    fn requirement(&self) -> Option<&str> {
        let editable = self.text.strip_prefix("--editable").or(self.text.strip_prefix("-e"));
        let editable = editable.map(|place| place.trim_start_matches([' ', '\t', '=']).trim_end());
        editable.or((!self.text.starts_with('-')).then_some(self.text.trim_end()))
    }

    /// The options on the line that matter here, with their values. pip also takes the start of a long name.
    fn options(&self) -> Vec<(PipOption, String)> {
        let known = [
            ("-i", "--index-url", PipOption::Index),
            ("-f", "--find-links", PipOption::Index),
            ("", "--extra-index-url", PipOption::Index),
            ("", "--pypi-url", PipOption::Index),
            ("-r", "--requirement", PipOption::Requirements),
            ("-c", "--constraint", PipOption::Constraints),
        ];
        let words =
            self.requirement().is_none().then(|| shlex::split(&self.text.replace('\\', "/")));
        let (mut words, mut options) =
            (words.flatten().unwrap_or_default().into_iter(), Vec::new());
        while let Some(word) = words.next() {
            let is_long = word.starts_with("--");
            let end = if is_long {
                word.find('=').unwrap_or(word.len())
            } else {
                word.ceil_char_boundary(2)
            };
            let (name, value) = (&word[..end], word[end..].trim_start_matches('='));
            let fits = |short: &str, long: &str| {
                if is_long {
                    name.len() > 3 && long.starts_with(name)
                } else {
                    !name.is_empty() && name == short
                }
            };
            if let Some(&(.., option)) = known.iter().find(|(short, long, _)| fits(short, long)) {
                let value = if value.is_empty() { words.next() } else { Some(value.into()) };
                options.extend(value.map(|value| (option, value)));
            }
        }
        options
    }
}

/// What holds for a whole install, whichever of its files says so.
#[derive(Default)]
struct Install {
    indexes: Vec<String>,
    /// The versions and addresses that constraints pin, by canonical name.
    pins: HashMap<String, LockEntry>,
}

impl Install {
    /// Reads the options of a file and of all that it reaches, and notes the files that it includes itself.
    fn of(source: &LockSource, lock: &mut Lock, scope: Scope) -> Self {
        let mut install = Self::default();
        let mut seen: HashSet<_> =
            [(source.file.path.clone(), PipOption::Requirements)].into_iter().collect();
        let mut pending = vec![(source.file.path.clone(), Cow::from(source.text), false)];
        while let Some((path, text, is_constraints)) = pending.pop() {
            let is_own = path == source.file.path;
            for statement in statements(&text) {
                let pin = statement.requirement().filter(|_| is_constraints);
                let pin = pin.and_then(|it| requirement::entry(path.folder(), it, 1));
                install.pins.extend(pin.map(|it| (canonical_name(&it.name), it)));
                for (option, value) in statement.options() {
                    let file = path.folder().join(&value);
                    if option == PipOption::Index {
                        install.indexes.extend(value.contains("://").then_some(value));
                    } else if lock.budget.take_problem() && seen.insert((file.clone(), option)) {
                        let text = match seen.len() > MAX_INCLUDES {
                            true => Err(Unread(format!(
                                "it is past the limit of {MAX_INCLUDES} includes"
                            ))),
                            false => source.tree.read(&file),
                        };
                        // An included file reports its own includes, but a file of constraints is no lockfile.
                        let shown = address::without_credentials(&value);
                        let line = if is_own { statement.line } else { 1 };
                        let text = if is_own || is_constraints {
                            source.or_not_covered(&shown, line, text)
                        } else {
                            text.ok()
                        };
                        if text.is_some()
                            && option == PipOption::Requirements
                            && (is_own || is_constraints)
                        {
                            lock.includes.push(Include {
                                path: file.clone(),
                                scope,
                                registries: Vec::new(),
                            });
                        }
                        lock.companions.extend(text.is_none().then(|| file.clone()));
                        pending.extend(
                            text.map(|text| (file, text, option == PipOption::Constraints)),
                        );
                    }
                }
            }
        }
        install
    }
}

/// What a file of loose requirements, such as the input of pip-compile, asks for.
pub fn requests(text: &str) -> Requests {
    let request = |statement: &Statement| {
        let includes =
            || statement.options().iter().any(|(option, _)| *option == PipOption::Requirements);
        let named = statement
            .requirement()
            .and_then(|it| requirement::request(it, Scope::Runtime, statement.line));
        named.or_else(|| {
            (statement.requirement().is_some() || includes())
                .then(|| Request::unnamed(statement.line))
        })
    };
    Ok(statements(text).iter().filter_map(request).collect())
}

/// Documents are called "requirements" too. They pin nothing, and few of their lines read as requirements.
fn is_no_list(statements: &[Statement]) -> bool {
    let entry = |it: &Statement| requirement::entry(Location::new(""), it.requirement()?, 1);
    let readable = statements.iter().filter(|it| it.requirement().is_none() || entry(it).is_some());
    let is_telling = |it: &Statement| {
        it.text.starts_with("<<<<<<<") || entry(it).is_some_and(|it| it.version.is_some())
    };
    readable.count() * 2 < statements.len() && !statements.iter().any(is_telling)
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

pub fn read(source: &LockSource, lock: &mut Lock) {
    let Some(text) = lock.within_limit(source.text) else { return };
    let statements = statements(text);
    if is_no_list(&statements) {
        let is_word = |word: &&str| word.chars().all(char::is_alphabetic);
        lock.is_prose = statements
            .iter()
            .any(|it| it.text.split(' ').filter(is_word).count() >= WORDS_IN_PROSE);
        let message =
            format!("{} was not audited: its lines are not pip's requirements", lock.path);
        return lock.problems.push(Problem::at(Rule::NotCovered, &lock.path, 1, message));
    }
    let (folder, folder_name) =
        (source.folder(), source.tree.layout(&source.file.path).name_above(0));
    if folder_name.eq_ignore_ascii_case("requirements") {
        lock.project_folder = Some(folder.folder().to_owned());
    }
    let is_for_development = source.file.path.name().split(['-', '_', '.']).any(is_development)
        || ["docs", "doc", "tests", "test"].contains(&folder_name);
    let scope = if is_for_development && !project::lists_dependencies(source) {
        Scope::Dev
    } else {
        Scope::Runtime
    };
    let Install { indexes, pins } = Install::of(source, lock, scope);
    for include in &mut lock.includes {
        let paid = indexes.iter().take_while(|url| lock.budget.take_address(url));
        include.registries = paid.map(|url| Address::new(url, Purpose::Index)).collect();
    }
    let mut vias = Vec::new();
    for statement in &statements {
        let Some(written) = statement.requirement() else { continue };
        let Some(mut entry) = requirement::entry(folder, written, statement.line) else {
            lock.fail(statement.line, "the line is neither a requirement nor an option");
            continue;
        };
        entry.is_off_target = is_off_target(requirement::marker(written), source.narrowing);
        if let Some(pin) = pins
            .get(&canonical_name(&entry.name))
            .filter(|_| entry.source == PackageSource::Registry)
        {
            entry.version = entry.version.or(pin.version.clone());
            (entry.source, entry.addresses) = (pin.source.clone(), pin.addresses.clone());
        }
        if entry.source == PackageSource::Registry {
            indexes.iter().for_each(|url| entry.add_address(url, Purpose::Index));
        }
        let Some(at) = lock.add(LockEntry { scope, ..entry }) else { return };
        vias.push((at, &statement.via));
    }
    let settings = ["pip.conf", "pip.ini"].iter().find_map(|name| source.nearest(name));
    let settings =
        settings.filter(|_| indexes.is_empty()).map(|(_, text)| text).unwrap_or_default();
    let sections = fields::groups(&settings, fields::Style::Sections);
    let keys = sections.iter().flat_map(|it| it.all("index-url").chain(it.all("extra-index-url")));
    let configured: Vec<_> =
        keys.flat_map(|key| &key.value).flat_map(|it| it.split_whitespace()).collect();
    lock.set_registries(|_| configured.iter().copied());
    lock.configured_hosts.extend(indexes.iter().flat_map(|url| address::hosts_in(url)));
    // The file is its own manifest, so each address in it is the project's choice.
    lock.configured_hosts
        .extend(statements.iter().flat_map(|statement| address::hosts_in(&statement.text)));
    lock.records_hashes = lock
        .entries
        .iter()
        .any(|entry| entry.source == PackageSource::Registry && !entry.hashes.is_empty());
    if vias.iter().all(|(_, via)| via.is_empty()) {
        lock.leave_edges_to_manifests();
    }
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

fn report_unpinned(lock: &mut Lock) {
    let mut unpinned = lock
        .entries
        .iter()
        .filter(|entry| entry.source == PackageSource::Registry && entry.version.is_none());
    let grounds: Vec<_> =
        unpinned.clone().map(|it| Ground::Exact(format!("{} {}", it.name, it.range))).collect();
    let Some(first) = unpinned.next() else { return };
    let others = match unpinned.count() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    let message = format!(
        "{} pins no version of {}{others}, so what gets installed is not known",
        lock.path, first.name
    );
    let remedy = format!("Pin every package, for example with `{}`.", lock.format.lock_command);
    lock.problems.push(
        Problem::at(Rule::NotCovered, &lock.path, first.line, message)
            .with_remedy(remedy)
            .on(grounds),
    );
}
