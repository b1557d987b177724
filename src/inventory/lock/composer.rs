//! composer.lock.

use foldhash::HashSet;

use super::{Entry, Lock, Origin, Source, keys, requests_in};
use crate::db::expr::Expr;
use crate::detect;
use crate::digest::{Algorithm, Hash};
use crate::inventory::Scope;
use crate::inventory::address::{self, Purpose};
use crate::syntax::{self, Node};

pub fn read(source: &Source, lock: &mut Lock) {
    let root = lock.recover(syntax::json(source.text));
    if !root.get("packages").is_list() {
        lock.fail(1, "it has no list of packages");
    }
    lock.records_hashes = false;
    let mut needs = Vec::new();
    let mut provided = HashSet::default();
    for (list, scope) in [("packages", Scope::Runtime), ("packages-dev", Scope::Dev)] {
        for table in root.get(list).items() {
            let Some(mut entry) = lock.named_entry(table) else { continue };
            describe(&mut entry, source.folder(), table);
            let Some(from) = lock.add(Entry { scope, ..entry }) else { return };
            needs.extend(keys(table.get("require")).map(|name| (from, name, Scope::Runtime)));
            provided.extend(keys(table.get("provide")).chain(keys(table.get("replace"))));
        }
    }
    let names = lock.link_by_name(needs);
    if let Some((path, text)) = source.beside("composer.json") {
        let manifest = syntax::readable(syntax::json(&text));
        lock.configure_hosts(manifest.get("repositories"));
        let runtime = requests_in(manifest.get("require"), Scope::Runtime);
        // Names without a vendor, such as `php` and `ext-json`, are the platform's.
        let requests: Vec<_> = runtime
            .chain(requests_in(manifest.get("require-dev"), Scope::Dev))
            .filter(|request| request.name.contains('/'))
            .filter(|request| {
                !provided.contains(request.name.as_str()) || !names.get(&request.name).is_empty()
            })
            .collect();
        lock.link_requests(&path, &requests, &names);
    }
}

fn describe(entry: &mut Entry, folder: &str, table: &Node) {
    let (dist, repository) = (table.get("dist"), table.get("source"));
    match (dist.get("url").str(), repository.get("url").str()) {
        (Some(path), _) if dist.get("type").str() == Some("path") => entry.set_path(folder, path),
        (Some(url), _) => {
            entry.add_address(url, Purpose::Download);
            if !dist.get("reference").str().is_some_and(address::is_commit) && repository.is_null()
            {
                entry.origin = Origin::Url;
            }
        }
        (None, Some(url)) => entry.set_git(url, repository.get("reference").str()),
        (None, None) => {}
    }
    let shasum = dist.get("shasum").str().filter(|hex| !hex.is_empty());
    entry.hashes.extend(shasum.map(|hex| Hash::hex(hex, Algorithm::Sha1, hex)));
    entry.license = Expr::any(table.get("license").strings().filter_map(detect::declared_license));
    entry.install_folder = Some(format!("{folder}vendor/{}/", entry.name));
}
