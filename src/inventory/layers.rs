//! Which layer of an image each package comes from, and what later layers have taken away.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Declarations, Excludes, Inventory, Located};
use crate::db::expr::Expr;
use crate::narrowing::Narrowing;
use crate::scope::Scope;
use crate::store::LocationBuf;
use crate::walk::{Layer, Tree};

/// A licence in a file that is no part of the final file system, and is still handed out with the image.
pub struct Leftover {
    pub path: LocationBuf,
    pub line: u32,
    /// The package that the file belonged to.
    pub package: Option<String>,
    pub license: Expr,
    pub scope: Scope,
    pub layer: Arc<str>,
}

pub fn apply(inventory: &mut Inventory, tree: Tree, layers: &[Layer], excludes: Excludes) {
    // A system's database is written anew by each layer that installs something.
    let mut first_listed: HashMap<(LocationBuf, String), Arc<str>> = HashMap::default();
    for layer in layers.iter().filter(|layer| !layer.removed.is_empty()) {
        let before = Tree { files: &layer.removed, skipped: &[], ..tree };
        let removed = super::build(before, &Narrowing::default(), excludes, Declarations::NONE);
        for package in removed.packages.iter().filter(|it| it.scope == Scope::System) {
            first_listed
                .entry((package.path.clone(), package.label()))
                .or_insert(layer.name.clone());
        }
        // What replaces a file under the same licence is judged in its place.
        let is_gone = |found: &&Located| {
            let replaced = tree.file(&found.path).into_iter().flat_map(|file| &file.findings);
            found.governs()
                && before.has(&found.path)
                && !replaced.into_iter().any(|it| it.license == found.finding.license)
        };
        let of_packages = removed
            .packages
            .iter()
            .filter(|it| !it.first_party)
            .flat_map(|it| it.evidence.iter().map(move |found| (found, Some(it))));
        let loose = removed
            .findings
            .iter()
            .filter(|found| found.package.is_none())
            .map(|found| (found, None));
        let mut seen = HashSet::default();
        for (found, package) in of_packages.chain(loose).filter(|(found, _)| is_gone(found)) {
            let (label, scope) =
                (package.map(|it| it.label()), package.map_or(Scope::Unknown, |it| it.scope));
            if seen.insert((label.clone(), found.judged())) {
                let (path, line, layer) =
                    (found.path.clone(), found.finding.start_line, layer.name.clone());
                inventory.leftovers.push(Leftover {
                    path,
                    line,
                    package: label,
                    license: found.judged().clone(),
                    scope,
                    layer,
                });
            }
        }
    }
    for package in inventory.packages.iter_mut().filter(|_| !layers.is_empty()) {
        let own_files = package
            .evidence
            .iter()
            .map(|found| &found.path)
            .filter(|_| package.scope != Scope::System);
        let of_file =
            own_files.chain([&package.path]).find_map(|path| tree.file(path)?.layer.clone());
        package.layer =
            first_listed.get(&(package.path.clone(), package.label())).cloned().or(of_file);
    }
}
