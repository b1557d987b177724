//! The `source-*` rules: where a package is fetched from.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::address::{self, Address, Purpose};
use super::lock::{self, Entry, Lock, Origin};
use super::tree::{self, Tree};
use super::{Inventory, Problem};
use crate::ecosystem::Ecosystem;
use crate::rule::Rule;

/// The files in which a project points its package manager at a registry.
const SETTINGS_FILES: [&str; 12] = [
    ".npmrc",
    ".yarnrc",
    ".yarnrc.yml",
    "bunfig.toml",
    "pnpm-workspace.yaml",
    ".cargo/config.toml",
    ".cargo/config",
    "pip.conf",
    "pip.ini",
    "uv.toml",
    "poetry.toml",
    ".bundle/config",
];

/// One address that one package is fetched from.
#[derive(Clone, Debug)]
pub struct Fetch {
    pub package: usize,
    pub address: Address,
    /// The project configures the host, or most of the lockfile uses it for the same purpose.
    pub is_usual: bool,
}

pub fn needs_text(path: &str) -> bool {
    SETTINGS_FILES.iter().any(|name| path.ends_with(name))
}

/// The faults that an entry's own words show.
pub fn faults(ecosystem: Ecosystem, entry: &Entry) -> Vec<(Rule, String)> {
    let mut faults = Vec::new();
    let is_plain =
        |address: &&Address| matches!(address.protocol().as_str(), "http" | "git" | "ftp");
    if let Some(address) = entry.addresses.iter().find(is_plain) {
        let complaint = format!(
            "is fetched over plain {}, which anyone on the way can alter: {}",
            address.protocol(),
            address.url
        );
        faults.push((Rule::SourceInsecure, complaint));
    }
    let mut downloads =
        entry.addresses.iter().filter(|address| address.purpose == Purpose::Download);
    if entry.origin == Origin::Registry
        && let Some(address) =
            downloads.find(|address| names_another(ecosystem, entry, &address.path()))
    {
        faults.push((
            Rule::SourceMismatch,
            format!("is fetched from the address of another package or version: {}", address.url),
        ));
    }
    if let Some(asked) = &entry.displaces {
        faults.push((
            Rule::SourceMismatch,
            format!("is installed in place of {asked}, and no manifest asks for that"),
        ));
    }
    if is_unpinned(entry) {
        let url = entry.addresses.first().map_or("", |address| &address.url);
        faults.push((
            Rule::SourceUnpinned,
            format!("has neither a commit nor a hash, so {url} can change under it"),
        ));
    }
    faults
}

pub fn is_unpinned(entry: &Entry) -> bool {
    let names_commit =
        || entry.addresses.iter().any(|address| address::commit_in(&address.url).is_some());
    entry.hashes.is_empty()
        && (entry.origin == Origin::Git { commit: None }
            || entry.origin == Origin::Url && !names_commit())
}

/// The name and version in the path of a tarball in an npm registry: `…/name/-/name-version.tgz`.
pub fn npm_release(path: &str) -> Option<(String, String)> {
    let (folder, file) = path.rsplit_once("/-/")?;
    let (name, scope) = (tree::name_of(folder), tree::name_of(tree::folder_of(folder)));
    let version =
        tree::name_of(file).strip_suffix(".tgz")?.strip_prefix(name)?.strip_prefix('-')?;
    Some((
        if scope.starts_with('@') { format!("{scope}/{name}") } else { name.into() },
        version.into(),
    ))
}

fn names_another(ecosystem: Ecosystem, entry: &Entry, path: &str) -> bool {
    let file = tree::name_of(path);
    let is_another = |name: &str, version: &str| {
        lock::release(ecosystem, name, entry.version.as_ref().map(|_| version))
            != entry.release(ecosystem)
    };
    address::climbs(path)
        || match ecosystem {
            Ecosystem::Npm if path.contains("/-/") && file.ends_with(".tgz") => {
                npm_release(path).is_none_or(|(name, version)| is_another(&name, &version))
            }
            // Other registries lay out their folders as they like, but a version in the name must be right.
            Ecosystem::Npm => {
                let versioned = file
                    .strip_suffix(".tgz")
                    .filter(|stem| stem.contains('.') && stem.contains('-'));
                let ending = entry
                    .version
                    .as_ref()
                    .map(|version| format!("{}-{version}", tree::name_of(&entry.name)));
                versioned.zip(ending).is_some_and(|(stem, ending)| !stem.ends_with(&ending))
            }
            Ecosystem::PyPi => lock::parse_python_file_name(file)
                .is_some_and(|(name, version)| is_another(name, version)),
            _ => false,
        }
}

/// The addresses of a lock's packages, the first of which has the index `first`.
pub fn fetches(tree: Tree, lock: &Lock, first: usize) -> Vec<Fetch> {
    let mut configured: HashSet<String> = lock.configured_hosts.iter().cloned().collect();
    let settings = tree::ancestors(&lock.path)
        .flat_map(|folder| SETTINGS_FILES.map(|name| format!("{folder}{name}")));
    for text in settings.filter_map(|path| tree.text(&path)) {
        let statements = text.lines().filter(|line| !line.trim_start().starts_with(['#', ';']));
        configured.extend(statements.flat_map(address::hosts_in));
    }
    let mut uses: HashMap<(Purpose, String), usize> = HashMap::default();
    let mut totals: HashMap<Purpose, usize> = HashMap::default();
    let mut fetches = Vec::new();
    for (at, entry) in lock.entries.iter().enumerate() {
        let mut seen = HashSet::default();
        for address in &entry.addresses {
            let Some(host) = address.host() else { continue };
            if seen.insert((address.purpose, host.clone())) {
                *uses.entry((address.purpose, host.clone())).or_default() += 1;
                *totals.entry(address.purpose).or_default() += 1;
            }
            fetches.push((
                host,
                Fetch { package: first + at, address: address.clone(), is_usual: false },
            ));
        }
        // An entry with no address comes from the default registry, and counts against every named host.
        if entry.origin == Origin::Registry && entry.addresses.is_empty() {
            [Purpose::Index, Purpose::Download]
                .into_iter()
                .for_each(|purpose| *totals.entry(purpose).or_default() += 1);
        }
    }
    let judge = |(host, fetch): (String, Fetch)| {
        let purpose = fetch.address.purpose;
        let is_usual = configured.contains(&host) || uses[&(purpose, host)] * 2 > totals[&purpose];
        Fetch { is_usual, ..fetch }
    };
    fetches.into_iter().map(judge).collect()
}

/// `source-untrusted`, once for each package.
pub fn untrusted(inventory: &Inventory, registries: Option<&[String]>) -> Vec<Problem> {
    let is_trusted = |fetch: &&Fetch| {
        registries.map_or(fetch.is_usual, |listed| {
            listed.iter().any(|registry| fetch.address.is_within(registry))
        })
    };
    let mut strays: Vec<&Fetch> =
        inventory.fetches.iter().filter(|fetch| !is_trusted(fetch)).collect();
    strays.dedup_by_key(|fetch| fetch.package);
    let reason = match registries {
        Some(_) => "which is not in the policy's integrity.registries",
        None => {
            "a host that the project does not configure and that most of this lockfile does not use"
        }
    };
    let problem = |fetch: &Fetch| {
        inventory.problem(
            Rule::SourceUntrusted,
            fetch.package,
            &format!("comes from {}, {reason}", fetch.address.url),
        )
    };
    strays.into_iter().map(problem).collect()
}

/// The hosts that the lockfiles fetch from, as `integrity.registries` would list them.
pub fn registries(inventory: &Inventory) -> Vec<String> {
    let listed = inventory.fetches.iter().filter_map(|Fetch { address, .. }| {
        let host = address.host()?;
        // Anyone can publish on a host of repositories, so only the repository itself is named.
        let is_shared = matches!(address.purpose, Purpose::Repository | Purpose::Direct)
            || address.url.starts_with("registry+");
        let path = address.path();
        let place =
            path.split(".git@").next().unwrap_or(&path).trim_matches('/').trim_end_matches(".git");
        Some(if is_shared { format!("https://{host}/{place}") } else { host })
    });
    listed.collect::<BTreeSet<_>>().into_iter().collect()
}
