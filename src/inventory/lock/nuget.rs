//! NuGet's packages.lock.json.

use foldhash::HashMap;

use super::{Entry, Lock, Names, Origin, Request, Source, keys};
use crate::digest::{Algorithm, Hash};
use crate::inventory::{Scope, tree};
use crate::syntax::{self, Node};

pub fn read(source: &Source, lock: &mut Lock) {
    let root = lock.recover(syntax::json(source.text));
    lock.expect_version(root.get("version"), &[1, 2, 3]);
    let frameworks = root.get("dependencies").entries().iter().map(|framework| &framework.value);
    let aliases = root
        .entries()
        .iter()
        .filter(|alias| alias.key != "dependencies")
        .map(|alias| alias.value.get("dependencies"));
    // Each framework repeats the releases that it shares with the others.
    let mut releases = HashMap::default();
    let mut direct = Vec::new();
    for packages in frameworks.chain(aliases) {
        let mut by_name = HashMap::default();
        for package in packages.entries() {
            let field = |key| package.value.get(key).str();
            let release = (package.key.to_lowercase(), field("resolved"), field("contentHash"));
            let at = *releases.entry(release).or_insert_with(|| lock.add(entry(package)));
            let Some(at) = at else { return };
            by_name.insert(package.key.to_lowercase(), at);
            direct.extend((field("type") == Some("Direct")).then_some(at));
        }
        for package in packages.entries() {
            let from = by_name.get(&package.key.to_lowercase()).copied();
            for &to in keys(package.value.get("dependencies"))
                .filter_map(|name| by_name.get(&name.to_lowercase()))
            {
                lock.link(from, to, Scope::Runtime);
            }
        }
    }
    let names = Names::of(lock);
    let projects: Vec<_> = source
        .tree
        .under(source.folder())
        .iter()
        .filter(|file| {
            file.path.ends_with("proj") && tree::folder_of(&file.path) == source.folder()
        })
        .collect();
    // With several projects in a folder, it is not known whose lockfile this is.
    if let [project] = projects[..] {
        let manifest =
            syntax::readable(syntax::xml(&source.tree.text(&project.path).unwrap_or_default()));
        lock.link_requests(&project.path, &requests(&manifest), &names);
    }
    let scoped: foldhash::HashSet<usize> = lock.roots.iter().map(|edge| edge.to).collect();
    direct
        .into_iter()
        .filter(|to| !scoped.contains(to))
        .for_each(|to| lock.link(None, to, Scope::Runtime));
}

fn entry(package: &syntax::Entry) -> Entry {
    let field = |key| package.value.get(key).str();
    let mut entry = Entry::new(&package.key, field("resolved"), package.line);
    if field("type") == Some("Project") {
        entry.origin = Origin::Folder(None);
    }
    let hash =
        field("contentHash").map(|written| Hash::base64(written, Algorithm::Sha512, written));
    // The hash leaves out the signature that the published archive has.
    entry.hashes.extend(hash.map(|hash| Hash { covers_archive: false, ..hash }));
    entry
}

fn requests(project: &Node) -> Vec<Request> {
    let is_unconditional = |node: &&Node| node.get("@Condition").is_null();
    let groups = project.all("ItemGroup").filter(is_unconditional);
    let references =
        groups.flat_map(|group| group.all("PackageReference")).filter(is_unconditional);
    let request = |reference: &Node| {
        let property = |name: &str| {
            reference.get(name).str().or(reference.get(&format!("@{name}")).str()).map(String::from)
        };
        let is_private =
            property("PrivateAssets").is_some_and(|assets| assets.eq_ignore_ascii_case("all"));
        Some(Request {
            name: property("Include").filter(|name| !name.contains("$("))?,
            range: property("Version").unwrap_or_default(),
            scope: if is_private { Scope::Build } else { Scope::Runtime },
            line: reference.line,
        })
    };
    references.filter_map(request).collect()
}
