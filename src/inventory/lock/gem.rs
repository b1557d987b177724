//! Bundler's Gemfile.lock.

use foldhash::HashMap;

use super::{Entry, Lock, Origin, Request, Source, numbered_lines};
use crate::digest::Hash;
use crate::inventory::Scope;
use crate::inventory::address::{self, Purpose};

const DEVELOPMENT_GROUPS: [&str; 7] =
    ["development", "dev", "test", "doc", "docs", "lint", "benchmark"];

#[derive(Default)]
struct Section<'a> {
    title: &'a str,
    remote: &'a str,
    revision: Option<&'a str>,
}

pub fn read(source: &Source, lock: &mut Lock) {
    let mut section = Section::default();
    let mut by_release = HashMap::default();
    let (mut needs, mut direct, mut checksums) = (Vec::new(), Vec::new(), Vec::new());
    lock.records_hashes = false;
    for (line, number) in numbered_lines(source.text).filter(|(line, _)| !line.is_empty()) {
        let content = line.trim_start();
        let (name, rest) = content.split_once(' ').unwrap_or((content, ""));
        let release = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        match (line.len() - content.len(), section.title, release) {
            (0, ..) if content.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b' ') => {
                section = Section { title: content, ..Section::default() };
                lock.records_hashes |= content == "CHECKSUMS";
            }
            (0, ..) | (_, "", _) => lock.fail(number, "the line belongs to no section"),
            (_, "DEPENDENCIES", _) => direct.push(name.trim_end_matches('!')),
            (_, "CHECKSUMS", Some((version, hashes))) => checksums.push(((name, version), hashes)),
            (2, ..) if name == "remote:" => section.remote = rest,
            (2, ..) if name == "revision:" => section.revision = Some(rest),
            (4, "GEM" | "GIT" | "PATH", Some((version, _))) => {
                let entry = entry(source.folder(), &section, name, version, number);
                let Some(at) = lock.add(entry) else { return };
                by_release.insert((name, version), at);
            }
            (4, "GEM" | "GIT" | "PATH", None) => lock.fail(number, "a gem has no version"),
            (6, ..) => needs
                .extend(lock.entries.len().checked_sub(1).map(|from| (from, name, Scope::Runtime))),
            _ => {}
        }
    }
    if section.title.is_empty() {
        lock.fail(1, "it has no sections");
    }
    for (release, hashes) in checksums {
        let Some(&at) = by_release.get(&release) else { continue };
        lock.entries[at].hashes.extend(hashes.split([' ', ',']).filter_map(Hash::prefixed));
    }
    let names = lock.link_by_name(needs);
    let gemfile = source.beside("Gemfile").or_else(|| source.beside("gems.rb"));
    let mut requests = Vec::new();
    if let Some((path, text)) = gemfile.filter(|_| !lock.path.ends_with(".gemfile.lock")) {
        lock.configured_hosts.extend(address::hosts_in(&text));
        let (certain, conditional) = gemfile_requests(&text);
        lock.link_requests(&path, &certain, &names);
        requests.extend(certain.into_iter().chain(conditional));
    }
    let scopes: HashMap<&str, Scope> =
        requests.iter().map(|request| (request.name.as_str(), request.scope)).collect();
    for name in direct {
        let scope = scopes.get(name).copied().unwrap_or(Scope::Unknown);
        names.get(name).iter().for_each(|&to| lock.link(None, to, scope));
    }
}

fn entry(folder: &str, section: &Section, name: &str, release: &str, line: u32) -> Entry {
    let (version, platform) = release
        .split_once('-')
        .map_or((release, None), |(version, platform)| (version, Some(platform)));
    let mut entry = Entry::new(name, Some(version), line);
    entry.variant = platform.map(String::from);
    entry.is_conditional = platform.is_some();
    match section.title {
        "GIT" => entry.set_git(section.remote, section.revision),
        "PATH" => entry.set_path(folder, section.remote),
        _ if section.remote.is_empty() => {}
        _ => entry.add_address(section.remote, Purpose::Index),
    }
    if let Origin::Git { commit: Some(commit) } = &entry.origin {
        let repository =
            section.remote.rsplit('/').next().unwrap_or_default().trim_end_matches(".git");
        entry.install_folder =
            Some(format!("{folder}vendor/cache/{repository}-{}/", &commit[..12]));
    }
    entry
}

/// The gems that a Gemfile always asks for, and those that it may ask for. It is Ruby, and is not run.
fn gemfile_requests(gemfile: &str) -> (Vec<Request>, Vec<Request>) {
    let (mut certain, mut conditional) = (Vec::new(), Vec::new());
    // Each open block, with its scope if it is a group.
    let mut blocks: Vec<Option<Scope>> = Vec::new();
    for (line, number) in numbered_lines(gemfile) {
        let code = line.split('#').next().unwrap_or(line);
        let words: Vec<&str> = code
            .split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c))
            .filter(|word| !word.is_empty())
            .collect();
        match words[..] {
            ["gem", name, ref options @ ..] => {
                let own_groups =
                    options.iter().position(|word| matches!(*word, "group" | "groups"));
                let own_scope = own_groups.map(|at| group_scope(&options[at + 1..]));
                let scope = own_scope
                    .or(blocks.iter().rev().find_map(|scope| *scope))
                    .unwrap_or(Scope::Runtime);
                let is_certain = blocks.iter().all(Option::is_some)
                    && code.contains(['"', '\''])
                    && !options
                        .iter()
                        .any(|word| matches!(*word, "if" | "unless" | "platform" | "platforms"));
                let request =
                    Request { name: name.into(), range: String::new(), scope, line: number };
                if is_certain { certain.push(request) } else { conditional.push(request) }
            }
            ["group", ref groups @ .., "do"] => blocks.push(Some(group_scope(groups))),
            ["if" | "unless" | "case" | "begin" | "def", ..] => blocks.push(None),
            ["end"] => drop(blocks.pop()),
            _ if words.contains(&"do") => blocks.push(None),
            _ => {}
        }
    }
    (certain, conditional)
}

fn group_scope(words: &[&str]) -> Scope {
    let mut groups = words
        .iter()
        .filter(|word| **word != "i")
        .take_while(|word| !matches!(**word, "require" | "optional" | "platforms"));
    if groups.all(|group| DEVELOPMENT_GROUPS.contains(group)) { Scope::Dev } else { Scope::Runtime }
}
