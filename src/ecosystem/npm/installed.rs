//! The copies in node_modules, in yarn's zips, in tarballs and in `vendor`.

use super::Npm;
use crate::ecosystem::prelude::*;

pub const NODE_MODULES: &str = "node_modules/";

/// Folders in node_modules that hold one more level of packages: pnpm's, bun's, yarn's and Deno's.
const NODE_STORES: [&str; 4] = [".pnpm/", ".bun/", ".store/", ".deno/"];

/// The files and keys that name a folder in place of node_modules.
pub const MODULES_SETTINGS: [(&str, &str); 3] = [
    (".yarnrc", "--modules-folder"),
    (".yarnrc", "--install.modules-folder"),
    (".npmrc", "modules-dir"),
];

pub fn copies(tree: Tree, path: &Location) -> Vec<PackageCopy> {
    let layout = tree.layout(path);
    let installed = roots(path, layout).map(|(root, name)| {
        let zip = root
            .archive()
            .filter(|(zip, member)| zip.extension() == "zip" && member.starts_with(NODE_MODULES));
        let archive = zip.map(|(zip, _)| zip.to_owned());
        let serves_only_above = archive.is_none();
        PackageCopy { archive, serves_only_above, ..PackageCopy::at(&Npm, root).called(name, None) }
    });
    let mut copies: Vec<_> = installed.collect();
    if path.name() == "package.json" {
        let holder = path.ancestors().nth(1 + usize::from(path.name_above(1).starts_with('@')));
        let is_loose = layout.name_above(1) == "vendor"
            || copies.is_empty()
                && holder.is_some_and(|holder| tree.is_configured(holder, &MODULES_SETTINGS));
        copies.extend(is_loose.then(|| PackageCopy::at(&Npm, path.folder())));
        copies.extend(PackageCopy::packed(&Npm, path, &["tgz"], 1));
    }
    copies
}

/// The folders and names of the packages in node_modules that hold `path`.
fn roots<'a>(path: &'a str, layout: &'a str) -> impl Iterator<Item = (&'a Location, &'a str)> {
    let starts_part = |&(at, _): &(usize, &str)| at == 0 || layout[..at].ends_with('/');
    let first = layout.match_indices(NODE_MODULES).find(starts_part);
    let mut rest = first.map_or("", |(at, _)| &layout[at..]);
    std::iter::from_fn(move || {
        let mut inside = rest.strip_prefix(NODE_MODULES)?;
        if let Some(in_store) = NODE_STORES.iter().find_map(|store| inside.strip_prefix(store)) {
            let slot = in_store.split_once('/')?.1;
            inside =
                slot.strip_prefix(NODE_MODULES).or(slot.starts_with("package/").then_some(slot))?;
        }
        let (end, _) = inside.match_indices('/').nth(usize::from(inside.starts_with('@')))?;
        rest = &inside[end + 1..];
        (!inside.starts_with('.'))
            .then(|| (Location::new(&path[..path.len() - rest.len()]), &inside[..end]))
    })
}
