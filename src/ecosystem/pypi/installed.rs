//! Installed packages, whose files lie side by side, and the wheels and source archives in the tree.

use super::PyPi;
use crate::ecosystem::prelude::*;

/// The file that makes a folder a virtual environment.
pub const ENVIRONMENT_MARKER: &str = "pyvenv.cfg";

pub fn copy(tree: Tree, path: &Location) -> Option<PackageCopy> {
    let (folder, beside) = (path.folder(), path.folder().folder());
    let (archives, is_installed): (&[&str], _) = match path.name() {
        "METADATA" => (&["whl"], folder.ends_with(".dist-info/")),
        "PKG-INFO" => {
            (&["gz", "zip"], folder.ends_with(".egg-info/") && beside.ends_with("-packages/"))
        }
        _ => return None,
    };
    if let Some(packed) = PackageCopy::packed(&PyPi, path, archives, 1) {
        return Some(packed);
    }
    let text = |name| tree.text(&folder.child(name)).unwrap_or_default();
    // An editable install only points back at the project's own files.
    if !is_installed || text("direct_url.json").replace(' ', "").contains("\"editable\":true") {
        return None;
    }
    let own_name = folder.name().split(['-', '.']).next().unwrap_or_default().to_lowercase();
    let modules = text("top_level.txt").split_whitespace().chain([own_name.as_str()]);
    let likely = modules.flat_map(|module| {
        let package = tree.span(&beside.child(module).as_folder());
        package.chain(tree.position(&beside.child(&format!("{module}.py"))))
    });
    Some(PackageCopy {
        // A virtual environment comes with its installer, which is no part of the product.
        scope: if own_name == "pip" { Scope::Dev } else { Scope::Unknown },
        further_files: recorded_files(tree, beside, text("RECORD")),
        likely_files: likely.collect(),
        ..PackageCopy::at(&PyPi, folder)
    })
}

/// The record is the dependency's word, so it can claim nothing outside the virtual environment.
fn recorded_files(tree: Tree, packages: &Location, record: &str) -> Vec<usize> {
    let is_environment = |folder: &&Location| tree.has(&folder.child(ENVIRONMENT_MARKER));
    let environment = packages.ancestors().take(3).find(is_environment);
    let is_installed = |file: &LocationBuf| match environment {
        Some(environment) => file
            .below(environment)
            .is_some_and(|rest| !rest.starts_with("../") && !rest.starts_with('/')),
        None => {
            file.below(packages).is_some_and(|rest| !rest.starts_with(['.', '/']))
                || matches!(file.name_above(0), "bin" | "Scripts")
        }
    };
    let listed = record.lines().filter_map(|line| line.rsplitn(3, ',').nth(2));
    let files = listed.map(|path| packages.join(path.trim_matches('"'))).filter(is_installed);
    files
        .flat_map(|file| tree.position(&file).into_iter().chain(tree.span(&file.members())))
        .collect()
}

/// auditwheel and delvewheel copy other people's libraries into `NAME.libs`, and delocate into `.dylibs`.
/// A library elsewhere is taken for another's only if it has a version, as those of a system do.
pub fn bundled_libraries(files: &[&File]) -> Vec<String> {
    let records = files.iter().filter(|file| known_file::matches("*.dist-info/RECORD", &file.path));
    let listed = records.flat_map(|file| file.text.as_deref().unwrap_or_default().lines());
    let is_bundled = |path: &&Location| {
        let is_library = matches!(path.extension(), "so" | "dll" | "dylib");
        let is_grafted = path.name_above(0).ends_with(".libs") || path.name_above(0) == ".dylibs";
        is_grafted && is_library || path.name().starts_with("lib") && path.name().contains(".so.")
    };
    listed
        .filter_map(|line| line.split(',').next())
        .map(Location::new)
        .filter(is_bundled)
        .map(|it| it.name().into())
        .collect()
}
