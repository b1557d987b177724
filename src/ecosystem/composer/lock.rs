//! composer.lock and composer.json.

use super::vendor_folder;
use crate::detect;
use crate::detect::manifest::{Manifest, Upstream, extent, field_license, first_person, people};
use crate::ecosystem::prelude::*;

pub fn read(source: &LockSource, lock: &mut Lock) {
    let root = lock.recover(syntax::json(source.text));
    if !root.get("packages").is_list() {
        lock.fail(1, "it has no list of packages");
    }
    lock.records_hashes = false;
    let (path, text) = source.beside("composer.json").unwrap_or_default();
    let (manifest, vendor) =
        (syntax::readable(syntax::json(&text)), vendor_folder(source.folder(), &text));
    let mut needs = Vec::new();
    let mut provided: HashSet<_> = stands_for(&manifest).collect();
    for (list, scope) in [("packages", Scope::Runtime), ("packages-dev", Scope::Dev)] {
        for table in root.get(list).items() {
            let Some(mut entry) = lock.named_entry(table) else { continue };
            describe(&mut entry, source.folder(), table);
            entry.install_folder = Some(vendor.child(&entry.name).as_folder());
            let Some(from) = lock.add(LockEntry { scope, ..entry }) else { return };
            needs.extend(keys(table.get("require")).map(|name| (from, name, Scope::Runtime)));
            provided.extend(stands_for(table));
        }
    }
    // Only the manifest says what the project itself replaces.
    let may_lack = |name: &str| {
        !is_package(name) || text.is_empty() || provided.contains(&name.to_lowercase())
    };
    let names = lock.link_by_name(needs, |_, name| may_lack(name));
    if !path.is_empty() {
        lock.configure_hosts(manifest.get("repositories"));
        lock.link_requests(&path, &requests_of(&manifest), &names, |it| may_lack(&it.name));
    }
}

/// Names without a vendor, such as `php` and `ext-json`, are the platform's.
fn is_package(name: &str) -> bool {
    name.contains('/')
}

/// The names for which Composer installs nothing if it has this package.
fn stands_for(package: &Node) -> impl Iterator<Item = String> {
    let others = keys(package.get("provide")).chain(keys(package.get("replace")));
    others.chain(package.get("name").str()).map(str::to_lowercase)
}

fn requests_of(manifest: &Node) -> Vec<Request> {
    let runtime = requests_in(manifest.get("require"), Scope::Runtime);
    let all = runtime.chain(requests_in(manifest.get("require-dev"), Scope::Dev));
    all.filter(|request| is_package(&request.name)).collect()
}

pub fn requests(text: &str) -> Requests {
    Ok(requests_of(&syntax::json(text)?))
}

pub fn manifest(text: &str) -> Manifest {
    let root = syntax::readable(syntax::json(text));
    let author = first_person(root.get("authors"));
    let mut manifest = Manifest::of(root.get("name").str(), root.get("version").str(), author);
    let repository = root.get("support").get("source").str();
    manifest.upstream =
        Upstream::new(people(root.get("authors")), repository, root.get("homepage").str());
    let field = root.get("license");
    manifest.state(Expr::any(field.strings().filter_map(field_license)), extent(field));
    manifest
}

fn describe(entry: &mut LockEntry, folder: &Location, table: &Node) {
    let (dist, repository) = (table.get("dist"), table.get("source"));
    match (dist.get("url").str(), repository.get("url").str()) {
        (Some(path), _) if dist.get("type").str() == Some("path") => entry.set_path(folder, path),
        (Some(url), _) => {
            entry.add_download(url, |_, _| false);
            if !dist.get("reference").str().is_some_and(address::is_commit) && repository.is_null()
            {
                entry.source = PackageSource::Url;
            }
        }
        (None, Some(url)) => entry.set_git(url, repository.get("reference").str()),
        (None, None) => {}
    }
    let shasum = dist.get("shasum").str().filter(|hex| !hex.is_empty());
    entry.hashes.extend(shasum.map(|hex| Hash::hex(hex, Algorithm::Sha1, hex)));
    entry.license = Expr::any(table.get("license").strings().filter_map(detect::declared_license));
}
