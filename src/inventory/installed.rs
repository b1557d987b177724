//! Finds the installed and vendored copies of dependencies in the tree, by how each installer lays them out.

use foldhash::HashSet;

use super::contents::Contents;
use super::lock::{self, Release, go};
use super::tree::{self, Tree};
use crate::ecosystem::Ecosystem;
use crate::parallel;

const NODE_MODULES: &str = "node_modules/";

/// Folders in node_modules that hold one more level of packages: pnpm's, bun's and yarn's.
const NODE_STORES: [&str; 3] = [".pnpm/", ".bun/", ".store/"];

pub struct Installed {
    pub copies: Vec<PackageCopy>,
    /// For each file in the tree, the copy that it belongs to.
    pub owners: Vec<Option<usize>>,
    /// For each file in the tree, whether it belongs to a copy or is an installer's own.
    pub in_dependency: Vec<bool>,
}

pub struct PackageCopy {
    pub ecosystem: Ecosystem,
    /// Its folder. For an installed Python package, that of its metadata.
    pub root: String,
    pub name: Option<String>,
    pub version: Option<String>,
    /// The package archive that the copy is.
    pub archive: Option<String>,
    /// The copy whose folder it is installed in.
    pub parent: Option<usize>,
    pub contents: Contents,
}

impl PackageCopy {
    fn at(ecosystem: Ecosystem, root: &str) -> Self {
        let contents = Contents::default();
        Self {
            ecosystem,
            root: root.into(),
            name: None,
            version: None,
            archive: None,
            parent: None,
            contents,
        }
    }

    fn called(self, name: &str, version: Option<&str>) -> Self {
        Self { name: Some(name.into()), version: version.map(String::from), ..self }
    }

    pub fn release(&self) -> Option<Release> {
        Some(lock::release(self.ecosystem, self.name.as_ref()?, self.version.as_deref()))
    }
}

pub fn needs_text(path: &str) -> bool {
    let ends = [
        ".dist-info/RECORD",
        "-info/top_level.txt",
        ".dist-info/direct_url.json",
        "vendor/modules.txt",
    ];
    ends.iter().any(|end| path.ends_with(end))
}

/// Whether the file is an installer's list of packages, whose licence fields are not the project's.
pub fn is_record(path: &str) -> bool {
    ["/.package-lock.json", "/composer/installed.json"].iter().any(|end| path.ends_with(end))
}

pub fn find(tree: Tree, jobs: usize) -> Installed {
    let mut owners = vec![None; tree.files.len()];
    let mut copies: Vec<PackageCopy> = Vec::new();
    for mut copy in candidates(tree, jobs) {
        let span = tree.span(&copy.root);
        copy.parent = owners.get(span.start).copied().flatten();
        // What a dependency ships inside itself is part of it, unless the installer nests packages.
        let nests = |outer: usize| {
            let outer = &copies[outer];
            outer.ecosystem == copy.ecosystem
                && outer.root != copy.root
                && outer.archive == copy.archive
                && (copy.ecosystem == Ecosystem::Go
                    || copy.root[outer.root.len()..].starts_with(NODE_MODULES))
        };
        if span.is_empty() || !copy.parent.is_none_or(nests) {
            continue;
        }
        owners[span].fill(Some(copies.len()));
        for at in files_elsewhere(tree, &copy) {
            owners[at] = Some(copies.len());
        }
        copies.push(copy);
    }
    claim_unrecorded_python_files(tree, &copies, &mut owners);

    let mut files = vec![Vec::new(); copies.len()];
    for (file, owner) in tree.files.iter().zip(&owners) {
        owner.iter().for_each(|&owner| files[owner].push(file));
    }
    let work: Vec<_> = copies.iter().map(|copy| copy.ecosystem).zip(files).collect();
    let read = parallel::map(&work, jobs, |(), (ecosystem, files)| Contents::of(*ecosystem, files));
    for (copy, contents) in copies.iter_mut().zip(read) {
        // A gemspec is code, so the name of a gem's folder says more.
        if copy.ecosystem != Ecosystem::Gem || copy.name.is_none() {
            copy.name = contents.manifest.name.clone().or(copy.name.take());
            copy.version = contents.manifest.version.clone().or(copy.version.take());
        }
        copy.contents = contents;
    }
    let is_installers = |path: &str| {
        let has_part = |name: &str| path.contains(name) && path.split('/').any(|part| part == name);
        has_part("node_modules") || has_part("site-packages") || path.contains("vendor/composer/")
    };
    let in_dependency = parallel::filter_map(tree.files, jobs, |at, file| {
        Some(owners[at].is_some() || !file.named && is_installers(&file.path))
    });
    Installed { in_dependency, copies, owners }
}

/// Everything that looks like a copy, outer ones first.
fn candidates(tree: Tree, jobs: usize) -> Vec<PackageCopy> {
    // An archive that is given as a PATH is the work under audit, and not one of its dependencies.
    let has_folder = tree.files.iter().any(|file| !file.named && !file.path.contains("!/"));
    let mut seen = HashSet::default();
    let mut found = Vec::new();
    // Outside node_modules, a copy shows by a manifest or an installer's list, whose text is kept.
    let telling = parallel::filter_map(tree.files, jobs, |_, file| {
        (!file.named && (file.text.is_some() || file.path.contains(NODE_MODULES))).then_some(file)
    });
    for file in telling {
        for (root, name) in node_roots(&file.path).filter(|(root, _)| seen.insert(*root)) {
            let archive =
                root.split_once(".zip!/node_modules/").map(|(zip, _)| format!("{zip}.zip"));
            found.push(PackageCopy {
                archive,
                ..PackageCopy::at(Ecosystem::Npm, root).called(name, None)
            });
        }
        if file.path.ends_with("vendor/modules.txt") {
            for ((folder, _), (name, version)) in
                go::vendored_modules(file.text.as_deref().unwrap_or_default())
            {
                let root = format!("{}{folder}/", tree::folder_of(&file.path));
                found.push(PackageCopy::at(Ecosystem::Go, &root).called(name, version));
            }
        }
        found.extend(marked_by(tree, &file.path));
        if !file.on_disk {
            found.extend(
                package_archive(&file.path)
                    .filter(|copy| has_folder || tree::folder_of(&copy.root).contains("!/")),
            );
        }
    }
    found.sort_by_key(|copy| tree::depth(&copy.root));
    found
}

/// The folders and names of the packages in node_modules that hold `path`.
fn node_roots(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let starts_part = |&(at, _): &(usize, &str)| at == 0 || path[..at].ends_with('/');
    // Nearly no path has it, and `contains` says so much sooner than a search for its place.
    let first = path
        .contains(NODE_MODULES)
        .then(|| path.match_indices(NODE_MODULES).find(starts_part))
        .flatten();
    let mut rest = first.map_or("", |(at, _)| &path[at..]);
    std::iter::from_fn(move || {
        let mut inside = rest.strip_prefix(NODE_MODULES)?;
        if let Some(in_store) = NODE_STORES.iter().find_map(|store| inside.strip_prefix(store)) {
            let slot = in_store.split_once('/')?.1;
            inside =
                slot.strip_prefix(NODE_MODULES).or(slot.starts_with("package/").then_some(slot))?;
        }
        let (end, _) = inside.match_indices('/').nth(usize::from(inside.starts_with('@')))?;
        rest = &inside[end + 1..];
        (!inside.starts_with('.')).then(|| (&path[..path.len() - rest.len()], &inside[..end]))
    })
}

/// The copy that this file shows its folder to be.
fn marked_by(tree: Tree, path: &str) -> Option<PackageCopy> {
    let folder = tree::folder_of(path);
    let above = |levels: usize| tree::ancestors(path).nth(levels).map_or("", tree::name_of);
    let ecosystem = match tree::name_of(path) {
        ".cargo-checksum.json" => Ecosystem::Cargo,
        "Cargo.toml" if above(1) == "vendor" || (above(3), above(2)) == ("registry", "src") => {
            Ecosystem::Cargo
        }
        "package.json" if above(1) == "vendor" => Ecosystem::Npm,
        "composer.json" if above(2) == "vendor" => {
            let name = format!("{}/{}", above(1), above(0));
            return Some(PackageCopy::at(Ecosystem::Composer, folder).called(&name, None));
        }
        "METADATA" if folder.ends_with(".dist-info/") && !above(1).ends_with(".whl!") => {
            // An editable install only points back at the project's own files.
            let origin = tree.text(&format!("{folder}direct_url.json")).unwrap_or_default();
            (!origin.replace(' ', "").contains("\"editable\":true")).then_some(Ecosystem::PyPi)?
        }
        "PKG-INFO" if folder.ends_with(".egg-info/") && above(1).ends_with("-packages") => {
            Ecosystem::PyPi
        }
        name => {
            let stem = name.strip_suffix(".gemspec")?;
            return match (above(2), above(1), above(0)) {
                (_, _, "specifications") => {
                    let root = format!("{}gems/{stem}/", tree::folder_of(folder));
                    Some(gem_called(PackageCopy::at(Ecosystem::Gem, &root), stem))
                }
                ("bundler", "gems", _) | ("vendor", "cache", _) => {
                    Some(PackageCopy::at(Ecosystem::Gem, folder).called(stem, None))
                }
                _ => None,
            };
        }
    };
    Some(PackageCopy::at(ecosystem, folder))
}

/// `stem` is `name-version`, perhaps with `-platform`.
fn gem_called(copy: PackageCopy, stem: &str) -> PackageCopy {
    let versions = stem
        .match_indices('-')
        .map(|(at, _)| (&stem[..at], stem[at + 1..].split('-').next().unwrap_or_default()));
    let mut versions = versions.filter(|(_, version)| {
        version.split('.').next().is_some_and(|major| major.parse::<u64>().is_ok())
    });
    match versions.next() {
        Some((name, version)) => copy.called(name, Some(version)),
        None => copy.called(stem, None),
    }
}

/// The package archive that has its manifest at `path`.
fn package_archive(path: &str) -> Option<PackageCopy> {
    let gem =
        path.strip_suffix("!/metadata.gz!/metadata").filter(|archive| archive.ends_with(".gem"));
    let (archive, member) = gem.map(|archive| (archive, "")).or_else(|| path.rsplit_once("!/"))?;
    let ecosystem = match (archive.rsplit('.').next()?, tree::depth(member), tree::name_of(member))
    {
        ("gem", 0, "") => Ecosystem::Gem,
        ("tgz", 1, "package.json") => Ecosystem::Npm,
        ("crate", 1, "Cargo.toml") => Ecosystem::Cargo,
        ("whl", 1, "METADATA") | ("gz" | "zip", 1, "PKG-INFO") => Ecosystem::PyPi,
        ("nupkg", 0, name) if name.ends_with(".nuspec") => Ecosystem::NuGet,
        _ => return None,
    };
    let copy = PackageCopy {
        archive: Some(archive.into()),
        ..PackageCopy::at(ecosystem, &format!("{archive}!/"))
    };
    Some(match tree::name_of(archive).strip_suffix(".gem") {
        Some(stem) => gem_called(copy, stem),
        None => copy,
    })
}

/// The files of a copy that lie outside its root.
fn files_elsewhere(tree: Tree, copy: &PackageCopy) -> Vec<usize> {
    let beside = tree::folder_of(&copy.root);
    match copy.ecosystem {
        Ecosystem::Gem => {
            let path = format!(
                "{}specifications/{}.gemspec",
                tree::folder_of(beside),
                tree::name_of(&copy.root)
            );
            tree.position(&path).into_iter().collect()
        }
        Ecosystem::PyPi if copy.archive.is_none() => {
            let record = tree.text(&format!("{}RECORD", copy.root)).unwrap_or_default();
            let listed = record.lines().filter_map(|line| line.rsplitn(3, ',').nth(2));
            // The record is the dependency's word, so it cannot claim the project's files.
            let is_in_environment = tree.has(&tree::join(beside, "../../../pyvenv.cfg"));
            let is_installed = |path: &&str| {
                !path.starts_with(['.', '/']) && !path.contains("/../")
                    || is_in_environment
                        && path.starts_with("../../../share/")
                        && !path[9..].contains("..")
                    || path.contains("/bin/")
                    || path.contains("/Scripts/")
            };
            let paths = listed
                .map(|path| path.trim_matches('"'))
                .filter(is_installed)
                .map(|path| tree::join(beside, path));
            let with_members = paths.flat_map(|path| {
                tree.position(&path).into_iter().chain(tree.span(&format!("{path}!/")))
            });
            with_members.collect()
        }
        _ => Vec::new(),
    }
}

/// Gives a file that no record lists to the package whose folder it is in.
fn claim_unrecorded_python_files(tree: Tree, copies: &[PackageCopy], owners: &mut [Option<usize>]) {
    for (at, copy) in copies.iter().enumerate() {
        if copy.ecosystem != Ecosystem::PyPi || copy.archive.is_some() {
            continue;
        }
        let own_name =
            tree::name_of(&copy.root).split(['-', '.']).next().unwrap_or_default().to_lowercase();
        let listed = tree.text(&format!("{}top_level.txt", copy.root)).unwrap_or_default();
        for module in listed.split_whitespace().chain([own_name.as_str()]) {
            let module = format!("{}{module}", tree::folder_of(&copy.root));
            for file in
                tree.span(&format!("{module}/")).chain(tree.position(&format!("{module}.py")))
            {
                owners[file].get_or_insert(at);
            }
        }
    }
}
