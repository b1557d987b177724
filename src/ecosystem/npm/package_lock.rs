//! package-lock.json and npm-shrinkwrap.json, versions 1 to 3.

use super::manifest::requests_of;
use super::platform::is_off_target;
use super::source::{alias_target, is_address, set_source};
use super::workspace;
use crate::detect;
use crate::ecosystem::prelude::*;

/// An entry with the folder that it is installed in, relative to the lockfile.
struct Placed<'a> {
    folder: LocationBuf,
    line: u32,
    fields: &'a Node,
    requests: Vec<Request>,
}

impl Placed<'_> {
    /// Whether npm always locks what meets the request. The members' requests are checked by their manifests.
    fn must_have(&self, request: &Request) -> bool {
        let excuses = ["inBundle", "bundleDependencies", "optional", "extraneous"];
        request.scope == Scope::Runtime
            && self.folder.contains("node_modules/")
            && self.fields.get("dependencies").field(&request.name).is_some()
            && excuses.iter().all(|key| self.fields.get(key).is_null())
    }
}

pub fn read(source: &LockSource, lock: &mut Lock) {
    let root = lock.recover(syntax::json(source.text));
    let stated = root.get("lockfileVersion");
    // A shrinkwrap from before npm 5 has no version.
    if !stated.is_null() || !root.get("dependencies").is_map() {
        lock.expect_version(stated, &[1, 2, 3]);
    }
    let mut placed = Vec::new();
    if root.get("packages").is_map() {
        placed.extend(root.get("packages").fields().iter().map(place_by_key));
    } else {
        place_nested("", root.get("dependencies"), &mut placed);
    }
    let all_requests = placed.iter().flat_map(|package| &package.requests);
    let asked_by_address: HashSet<&str> = all_requests
        .clone()
        .filter(|request| is_address(&request.range))
        .map(|request| request.name.as_str())
        .collect();

    let aliases: HashSet<&str> = all_requests
        .filter(|request| request.range.starts_with("npm:"))
        .map(|request| request.name.as_str())
        .collect();

    let mut installed: HashMap<&Location, usize> = HashMap::default();
    let (links, packages): (Vec<_>, Vec<_>) = placed
        .iter()
        .filter(|package| !package.folder.is_empty())
        .partition(|package| package.fields.get("link").is_true());
    for package in packages {
        if package.fields.is_map() {
            let mut entry = entry(source.folder(), package, &asked_by_address);
            entry.is_off_target = is_off_target(package.fields, source.narrowing);
            let Some(at) = lock.add(entry) else { return };
            installed.insert(&package.folder, at);
        } else {
            lock.fail(package.line, "an entry is not an object");
        }
    }
    for link in links {
        let target = link.fields.get("resolved").str().unwrap_or_default();
        let at = installed.get(&*Location::new("").join_folder(target)).copied().or_else(|| {
            let mut entry = LockEntry::new(installed_name(&link.folder), None, link.line);
            entry.set_path(source.folder(), target);
            lock.add(entry)
        });
        let Some(at) = at else { return };
        installed.insert(&link.folder, at);
    }

    let resolve = |folder: &Location, name: &str| {
        let mut upward = std::iter::once(folder).chain(folder.ancestors());
        upward.find_map(|above| {
            installed.get(&*above.child(&format!("node_modules/{name}/"))).copied()
        })
    };
    let members = workspace::members(source);
    // Only the manifest knows of overrides, which may put any package in any other's place.
    let has_overrides =
        members.first().is_none_or(|root| !root.manifest.get("overrides").is_null());
    for package in &placed {
        let from = installed.get(&*package.folder).copied();
        for request in &package.requests {
            let Some(to) = resolve(&package.folder, &request.name) else {
                if package.must_have(request) {
                    lock.report_incomplete(from, &request.name);
                }
                continue;
            };
            lock.link(from, to, request.scope);
            let entry = &mut lock.entries[to];
            if entry.source == PackageSource::Registry
                && entry.name != request.name
                && request.scope != Scope::Unknown
                && !has_overrides
                && !aliases.contains(request.name.as_str())
            {
                entry.displaces = Some(request.name.clone());
            }
            // A repository that stands in for a registry release must be on a registry's host.
            if matches!(entry.source, PackageSource::Git { .. })
                && root.get("packages").is_map()
                && !asked_by_address.contains(request.name.as_str())
            {
                entry.addresses.iter_mut().for_each(|address| address.purpose = Purpose::Download);
            }
        }
    }
    workspace::link_members(source, lock, &members, false, |member, request| {
        resolve(member.folder().below(source.folder())?, &request.name)
    });
}

fn place_by_key(package: &syntax::Field) -> Placed<'_> {
    let fields = &package.value;
    let is_required = |peer: &Request| {
        !fields.get("peerDependenciesMeta").get(&peer.name).get("optional").is_true()
    };
    let peers = requests_in(fields.get("peerDependencies"), Scope::Runtime)
        .filter(is_required)
        .filter(|peer| fields.get("devDependencies").field(&peer.name).is_none());
    let requests = requests_of(fields).chain(peers).collect();
    Placed {
        folder: Location::new("").join_folder(&package.key),
        line: package.line,
        fields,
        requests,
    }
}

/// Version 1 nests its entries as node_modules does, and does not say which edges are optional.
fn place_nested<'a>(parent: &str, dependencies: &'a Node, placed: &mut Vec<Placed<'a>>) {
    for package in dependencies.fields() {
        let folder = LocationBuf::from(format!("{parent}node_modules/{}/", package.key));
        let fields = &package.value;
        let requests = requests_in(fields.get("requires"), Scope::Unknown).collect();
        placed.push(Placed { folder: folder.clone(), line: package.line, fields, requests });
        place_nested(&folder, fields.get("dependencies"), placed);
    }
}

fn installed_name(folder: &Location) -> &str {
    let name = folder.rsplit_once("node_modules/").map_or(folder.name(), |(_, name)| name);
    name.trim_end_matches('/')
}

fn entry(lock_folder: &Location, package: &Placed, asked_by_address: &HashSet<&str>) -> LockEntry {
    let fields = package.fields;
    let installed_as = installed_name(&package.folder);
    let written = fields.get("version").str();
    // Version 1 writes an alias or an address in place of the version.
    let address = written.filter(|version| is_address(version));
    let (name, version) = match written.and_then(alias_target) {
        Some((name, version)) => (name, Some(version)),
        None => (
            fields.get("name").str().unwrap_or(installed_as),
            written.filter(|_| address.is_none()),
        ),
    };
    let mut entry = LockEntry::new(name, version, package.line);
    if !package.folder.contains("node_modules/") {
        entry.set_path(lock_folder, &package.folder);
    } else {
        entry.install_folder = Some(lock_folder.join_folder(&package.folder));
        let resolved =
            fields.get("resolved").str().filter(|resolved| !matches!(*resolved, "" | "false"));
        if let Some(resolved) = address.or(resolved) {
            let by_address = address.is_some() || asked_by_address.contains(installed_as);
            set_source(&mut entry, lock_folder, resolved, by_address);
        } else if fields.get("inBundle").is_true() || fields.get("bundled").is_true() {
            entry.source = PackageSource::Bundled;
        }
    }
    entry.hashes = Hash::sri_list(fields.get("integrity").str().unwrap_or_default());
    let license = fields.get("license");
    let licenses =
        license.one_or_many().iter().filter_map(|one| one.str().or(one.get("type").str()));
    let stated = licenses.filter(|value| !value.to_ascii_uppercase().starts_with("SEE LICEN"));
    entry.license = Expr::any(stated.filter_map(detect::declared_license));
    entry.is_conditional = fields.get("optional").is_true();
    entry.scope = if fields.get("dev").is_true() {
        Scope::Dev
    } else if fields.get("optional").is_true() || fields.get("devOptional").is_true() {
        Scope::Optional
    } else {
        Scope::Runtime
    };
    entry
}
