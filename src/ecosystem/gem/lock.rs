//! Bundler's Gemfile.lock.

use super::{SETTINGS, gemfile};
use crate::ecosystem::prelude::*;

/// Of the files that a Gemfile evaluates.
const MAX_EVALUATED: usize = 64;

#[derive(Default)]
struct Section<'a> {
    title: &'a str,
    /// Bundler may fetch a gem from any of them.
    remotes: Vec<&'a str>,
    revision: Option<&'a str>,
}

pub fn read(source: &LockSource, lock: &mut Lock) {
    let Some(text) = lock.within_limit(source.text) else { return };
    let mut section = Section::default();
    let mut by_release = HashMap::default();
    let (mut needs, mut direct, mut checksums) = (Vec::new(), Vec::new(), Vec::new());
    lock.records_hashes = false;
    for (line, number) in numbered_lines(text).filter(|(line, _)| !line.is_empty()) {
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
            (2, ..) if name == "remote:" => section.remotes.push(rest),
            (2, ..) if name == "revision:" => section.revision = Some(rest),
            (4, "GEM" | "GIT" | "PATH" | "PLUGIN SOURCE", Some((version, _))) => {
                let entry = entry(source.folder(), &section, name, version, number);
                let Some(at) = lock.add(entry) else { return };
                by_release.insert((name, version), at);
            }
            (4, "GEM" | "GIT" | "PATH" | "PLUGIN SOURCE", None) => {
                lock.fail(number, "a gem has no version")
            }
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
    apply_mirrors(source, lock);
    // Bundler writes no specification for itself.
    let names = lock.link_by_name(needs, |_, name| name == "bundler");
    if !section.remotes.is_empty() && direct.is_empty() {
        lock.report_cut(1, "it ends before its list of dependencies");
    }
    let is_its_gemfile =
        ["gemfile.lock", "gems.locked"].contains(&&*lock.path.name().to_lowercase());
    let gemfile = source.beside("Gemfile").or_else(|| source.beside("gems.rb"));
    let (mut asked, mut unasked_scope) = (HashSet::default(), Scope::Unknown);
    if let Some((path, text)) = gemfile.filter(|_| is_its_gemfile) {
        lock.configured_hosts.extend(address::hosts_in(&text));
        let mut requests = gemfile::requests(&text);
        let is_file = |it: &&Request| it.name.is_empty() && !it.range.is_empty();
        let files: Vec<_> = requests
            .iter()
            .filter(is_file)
            .take(MAX_EVALUATED)
            .map(|it| (source.folder().join(&it.range), it.scope))
            .collect();
        for (file, scope) in files {
            // The gems that the Gemfile itself does not name may be those of a file that is not here.
            let Ok(text) = source.tree.read(&file) else {
                unasked_scope = unasked_scope.min(scope);
                continue;
            };
            let evaluated = gemfile::requests(&text).into_iter();
            requests.extend(evaluated.map(|it| Request {
                scope: it.scope.max(scope),
                condition: "evaluated".into(),
                ..it
            }));
        }
        // Nor does it write one for a platform that is not locked, though it lists the gem.
        let listed: HashSet<_> = direct.iter().collect();
        let may_lack =
            |it: &Request| !it.condition.is_empty() || listed.contains(&it.name.as_str());
        lock.link_requests(&path, &requests, &names, may_lack);
        asked.extend(requests.into_iter().map(|request| request.name));
    }
    for name in direct.into_iter().filter(|name| !asked.contains(*name)) {
        names.get(name).iter().for_each(|&to| lock.link(None, to, unasked_scope));
    }
}

fn entry(folder: &Location, section: &Section, name: &str, release: &str, line: u32) -> LockEntry {
    let (version, platform) = release
        .split_once('-')
        .map_or((release, None), |(version, platform)| (version, Some(platform)));
    let mut entry = LockEntry::new(name, Some(version), line);
    entry.platform = platform.map(String::from);
    entry.edition = platform.unwrap_or_default().into();
    entry.is_conditional = platform.is_some();
    let remote = section.remotes.last().copied().unwrap_or_default();
    match section.title {
        "GIT" => entry.set_git(remote, section.revision),
        "PATH" => entry.set_path(folder, remote),
        "PLUGIN SOURCE" => entry.set_url(remote),
        _ => section.remotes.iter().rev().for_each(|url| entry.add_address(url, Purpose::Index)),
    }
    if let PackageSource::Git { commit: Some(commit) } = &entry.source {
        let repository = remote.rsplit('/').next().unwrap_or_default().trim_end_matches(".git");
        entry.install_folder =
            Some(folder.child(&format!("vendor/cache/{repository}-{}/", &commit[..12])));
    }
    entry
}

/// `BUNDLE_MIRROR__…` has Bundler fetch from another address than the lockfile's.
fn apply_mirrors(source: &LockSource, lock: &mut Lock) {
    let Some((_, text)) = source.beside(SETTINGS) else { return };
    let settings = syntax::readable_yaml(&text);
    // Bundler spells the address in capitals, and its marks as underscores.
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let mirrors = settings.iter().flat_map(Node::fields).filter_map(|setting| {
        Some((letters(setting.key.strip_prefix("BUNDLE_MIRROR__")?), setting.value.str()?))
    });
    let mirrors: HashMap<_, _> = mirrors.collect();
    lock.set_registries(|entry| {
        let spellings =
            entry.addresses.iter().flat_map(|it| [it.url.clone(), it.host().unwrap_or_default()]);
        spellings
            .chain(["all".into()])
            .find_map(|spelling| mirrors.get(&letters(&spelling)).copied())
    });
}
