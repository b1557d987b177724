//! The `source-*` rules: where a package is fetched from.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::Inventory;
use super::model::PackageProblem;
use crate::ecosystem::ALL;
use crate::ecosystem::model::{
    Address, FileKind, Lock, LockEntry, PackageSource, Purpose, address,
};
use crate::problem::Problem;
use crate::rule::Rule;
use crate::walk::Tree;

/// One address that one package is fetched from.
#[derive(Clone, Debug)]
pub struct Fetch {
    pub package: usize,
    pub address: Address,
    /// The project configures the host, or most of the lockfile uses it for the same purpose.
    pub is_usual: bool,
    /// Most of the lockfile uses the host, and the project does not configure it.
    pub is_implied: bool,
}

/// The problems that an entry's own words show.
pub fn problems(entry: &LockEntry) -> Vec<PackageProblem> {
    let mut problems = Vec::new();
    let is_plain =
        |address: &&Address| matches!(address.protocol().as_str(), "http" | "git" | "ftp");
    let plain = entry.addresses.iter().chain(&entry.registries).filter(is_plain);
    if let Some(address) = plain.clone().next() {
        let predicate = format!(
            "is fetched over plain {}, which anyone on the way can alter: {}",
            address.protocol(),
            address.url
        );
        problems.push(
            PackageProblem::new(Rule::SourceInsecure, predicate).on(plain.map(|it| it.url.clone())),
        );
    }
    if entry.source == PackageSource::Registry
        && let Some(address) = entry.addresses.iter().find(|address| address.names_another)
    {
        problems.push(
            PackageProblem::new(
                Rule::SourceMismatch,
                format!(
                    "is fetched from the address of another package or version: {}",
                    address.url
                ),
            )
            .on(entry.addresses.iter().map(|it| it.url.clone())),
        );
    }
    if let Some(asked) = &entry.displaces {
        problems.push(
            PackageProblem::new(
                Rule::SourceMismatch,
                format!("is installed in place of {asked}, and no manifest asks for that"),
            )
            .on([asked.clone()]),
        );
    }
    if is_unpinned(entry) {
        let url = entry.addresses.first().map_or("", |address| &address.url);
        problems.push(
            PackageProblem::new(
                Rule::SourceUnpinned,
                format!("has neither a commit nor a hash, so {url} can change under it"),
            )
            .on([url.into()]),
        );
    }
    problems
}

pub fn is_unpinned(entry: &LockEntry) -> bool {
    let names_commit =
        || entry.addresses.iter().any(|address| address::commit_in(&address.url).is_some());
    entry.hashes.is_empty()
        && (entry.source == PackageSource::Git { commit: None }
            || entry.source == PackageSource::Url && !names_commit())
}

/// Hosts are compared among the addresses of one ecosystem and one purpose.
type Use = (&'static str, Purpose);

/// The addresses of a lock's packages, the first of which has the index `first`.
pub fn fetches(tree: Tree, lock: &Lock, first: usize) -> Vec<Fetch> {
    let mut configured: HashSet<String> = lock.configured_hosts.iter().cloned().collect();
    let known = ALL.iter().flat_map(|ecosystem| ecosystem.files());
    let names = known.filter(|file| matches!(file.1, FileKind::Settings)).flat_map(|file| file.0);
    for text in names
        .flat_map(|name| lock.path.ancestors().filter_map(move |it| tree.text(&it.child(name))))
    {
        let statements = text.lines().filter(|line| !line.trim_start().starts_with(['#', ';']));
        configured.extend(statements.flat_map(address::hosts_in));
    }
    let mut uses: HashMap<(Use, String), usize> = HashMap::default();
    let mut totals: HashMap<Use, usize> = HashMap::default();
    let mut fetches = Vec::new();
    for (at, entry) in lock.entries.iter().enumerate() {
        let (mut seen, kind) = (HashSet::default(), lock.ecosystem_of(entry).purl_type());
        for address in &entry.addresses {
            let Some(host) = address.host() else { continue };
            if seen.insert((address.purpose, host.clone())) {
                *uses.entry(((kind, address.purpose), host.clone())).or_default() += 1;
                *totals.entry((kind, address.purpose)).or_default() += 1;
            }
            fetches.push((
                host,
                Fetch {
                    package: first + at,
                    address: address.clone(),
                    is_usual: false,
                    is_implied: false,
                },
            ));
        }
        for address in &entry.registries {
            let fetch = Fetch {
                package: first + at,
                address: address.clone(),
                is_usual: true,
                is_implied: false,
            };
            fetches.extend(address.host().map(|host| (host, fetch)));
        }
        // An entry with no address comes from the default registry, and counts against every named host.
        if entry.source == PackageSource::Registry && entry.addresses.is_empty() {
            [Purpose::Index, Purpose::Download]
                .into_iter()
                .for_each(|purpose| *totals.entry((kind, purpose)).or_default() += 1);
        }
    }
    let judge = |(host, fetch): (String, Fetch)| {
        let kind = lock.ecosystem_of(&lock.entries[fetch.package - first]).purl_type();
        let purpose = (kind, fetch.address.purpose);
        let is_configured = fetch.is_usual || configured.contains(&host);
        let is_implied = !is_configured && uses[&(purpose, host)] * 2 > totals[&purpose];
        Fetch { is_usual: is_configured || is_implied, is_implied, ..fetch }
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
    let strays: Vec<&Fetch> = inventory.fetches.iter().filter(|fetch| !is_trusted(fetch)).collect();
    let reason = match registries {
        Some(_) => "which is not in the policy's integrity.registries",
        None => {
            "a host that the project does not configure and that most of this lockfile does not use"
        }
    };
    let problem = |fetches: &[&Fetch]| {
        let predicate = format!("comes from {}, {reason}", fetches[0].address.url);
        let urls = fetches.iter().map(|fetch| fetch.address.url.clone());
        inventory.place(
            PackageProblem::new(Rule::SourceUntrusted, predicate).on(urls),
            fetches[0].package,
        )
    };
    strays.chunk_by(|a, b| a.package == b.package).map(problem).collect()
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
