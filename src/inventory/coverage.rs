//! `not-covered`: what lies in the tree and could not be audited.

use foldhash::HashSet;

use super::Problem;
use super::lock::{self, Format, Lock};
use super::tree::{self, Tree};
use crate::ecosystem::Ecosystem;
use crate::parallel;
use crate::rule::Rule;
use crate::syntax::{self, Node};
use crate::walk::{File, SkipReason, Skipped};

/// A kind of manifest that licit could audit if it had a lockfile.
struct Lockable {
    /// A whole name, or an ending that starts with a dot.
    names: &'static [&'static str],
    ecosystem: Ecosystem,
    /// The line on which the manifest first asks for a dependency.
    first_request: fn(&str) -> Option<u32>,
    lock_command: &'static str,
}

const LOCKABLE: [Lockable; 9] = [
    Lockable {
        names: &["package.json"],
        ecosystem: Ecosystem::Npm,
        first_request: |text| {
            first_in(
                &syntax::json(text).ok()?,
                &["dependencies", "devDependencies", "optionalDependencies"],
                |_| true,
            )
        },
        lock_command: "npm install --package-lock-only",
    },
    Lockable {
        names: &["Cargo.toml"],
        ecosystem: Ecosystem::Cargo,
        first_request: |text| lock::cargo::requests(text).iter().map(|request| request.line).min(),
        lock_command: "cargo generate-lockfile",
    },
    Lockable {
        names: &["pyproject.toml"],
        ecosystem: Ecosystem::PyPi,
        first_request: |text| {
            lock::python_requests(&syntax::toml(text).ok()?)
                .iter()
                .map(|request| request.line)
                .min()
        },
        lock_command: "uv lock",
    },
    Lockable {
        names: &["setup.py", "setup.cfg"],
        ecosystem: Ecosystem::PyPi,
        first_request: |text| {
            first_line(text, |line| line.contains("install_requires") && !line.contains("[]"))
        },
        lock_command: "pip-compile --generate-hashes",
    },
    Lockable {
        names: &["Pipfile"],
        ecosystem: Ecosystem::PyPi,
        first_request: |text| {
            first_in(&syntax::toml(text).ok()?, &["packages", "dev-packages"], |_| true)
        },
        lock_command: "pipenv lock",
    },
    Lockable {
        names: &["composer.json"],
        ecosystem: Ecosystem::Composer,
        first_request: |text| {
            first_in(&syntax::json(text).ok()?, &["require", "require-dev"], |name| {
                name.contains('/')
            })
        },
        lock_command: "composer update --no-install",
    },
    Lockable {
        names: &["Gemfile", "gems.rb"],
        ecosystem: Ecosystem::Gem,
        first_request: |text| first_line(text, |line| line.starts_with("gem")),
        lock_command: "bundle lock",
    },
    Lockable {
        names: &[".csproj", ".fsproj", ".vbproj"],
        ecosystem: Ecosystem::NuGet,
        first_request: |text| first_line(text, |line| line.contains("<PackageReference")),
        lock_command: "dotnet restore --use-lock-file",
    },
    Lockable {
        names: &["build.gradle", "build.gradle.kts"],
        ecosystem: Ecosystem::Maven,
        first_request: |text| first_line(text, |line| line.starts_with("dependencies")),
        lock_command: "gradle dependencies --write-locks",
    },
];

/// The package managers that licit does not read, each with the files that show it, lockfile first.
const UNSUPPORTED: [(&str, &[&str]); 19] = [
    ("Maven", &["pom.xml"]),
    ("sbt", &["build.sbt"]),
    ("Swift Package Manager", &["Package.resolved", "Package.swift"]),
    ("CocoaPods", &["Podfile.lock", "Podfile"]),
    ("Carthage", &["Cartfile.resolved", "Cartfile"]),
    ("Dart pub", &["pubspec.lock", "pubspec.yaml"]),
    ("Hex", &["mix.lock", "mix.exs", "rebar.lock"]),
    ("Conan", &["conan.lock", "conanfile.txt", "conanfile.py"]),
    ("vcpkg", &["vcpkg.json"]),
    ("conda", &["conda-lock.yml", "pixi.lock", "environment.yml", "environment.yaml"]),
    ("Haskell", &["cabal.project.freeze", "stack.yaml.lock", "stack.yaml"]),
    ("renv", &["renv.lock"]),
    ("Deno", &["deno.lock"]),
    ("PDM", &["pdm.lock"]),
    ("Bun's binary lockfile", &["bun.lockb"]),
    ("NuGet's packages.config or Paket", &["paket.lock", "packages.config"]),
    ("Bower", &["bower.json"]),
    ("CPAN", &["cpanfile.snapshot", "cpanfile"]),
    ("Clojure", &["deps.edn", "project.clj"]),
];

fn first_in(manifest: &Node, tables: &[&str], is_package: fn(&str) -> bool) -> Option<u32> {
    let requests = tables.iter().flat_map(|table| manifest.get(table).entries());
    requests.filter(|request| is_package(&request.key)).map(|request| request.line).min()
}

fn first_line(text: &str, asks: fn(&str) -> bool) -> Option<u32> {
    text.lines().zip(1..).find(|(line, _)| asks(line.trim_start())).map(|(_, number)| number)
}

fn lockable(path: &str) -> Option<&'static Lockable> {
    let name = tree::name_of(path);
    let fits = |known: &&str| name == *known || known.starts_with('.') && name.ends_with(known);
    LOCKABLE.iter().find(|kind| kind.names.iter().any(fits))
}

pub fn needs_text(path: &str) -> bool {
    lockable(path).is_some()
}

/// The project's manifests for whose dependencies there is no lockfile that licit reads.
pub fn unlocked(
    tree: Tree,
    in_dependency: &[bool],
    locks: &[Lock],
    skipped: &[Skipped],
    jobs: usize,
) -> Vec<Problem> {
    let spoken_for: HashSet<&str> =
        locks.iter().flat_map(|lock| &lock.companions).map(String::as_str).collect();
    let locked: HashSet<_> =
        locks.iter().map(|lock| (lock.ecosystem(), lock.project_folder())).collect();
    let own = tree
        .files
        .iter()
        .zip(in_dependency)
        .filter(|(_, in_dependency)| !**in_dependency)
        .map(|(file, _)| file);
    let mut problems = Vec::new();
    for file in own.filter(|file| file.text.is_some() && !spoken_for.contains(file.path.as_str())) {
        let Some(kind) = lockable(&file.path) else { continue };
        if !locked.contains(&(kind.ecosystem, tree::folder_of(&file.path)))
            && let Some(line) = file.text.as_deref().and_then(kind.first_request)
        {
            let (cause, remedy) = match lockfile_left_out(tree, file, kind.ecosystem) {
                Some(lockfile) => (
                    format!("{lockfile} is not among the PATHs"),
                    "Audit the lockfile's folder to check them.".into(),
                ),
                None => (
                    "has no lockfile".into(),
                    format!(
                        "Make a lockfile, for example with `{}`, and commit it.",
                        kind.lock_command
                    ),
                ),
            };
            let message = format!(
                "{} asks for dependencies and {cause}, so they were not audited",
                file.path
            );
            problems
                .push(Problem::at(Rule::NotCovered, &file.path, line, message).with_remedy(remedy));
        }
    }
    let binary = skipped
        .iter()
        .filter(|skipped| skipped.reason == SkipReason::Binary)
        .map(|skipped| &skipped.path);
    let has_text_lock = |path: &&String| locked.contains(&(Ecosystem::Npm, tree::folder_of(path)));
    let binary = binary.filter(|path| !path.contains("node_modules/") && !has_text_lock(path));
    let telling: HashSet<_> = UNSUPPORTED.iter().flat_map(|(_, names)| *names).copied().collect();
    problems.extend(parallel::filter_map(tree.files, jobs, |at, File { path, .. }| {
        (!in_dependency[at] && telling.contains(tree::name_of(path)))
            .then(|| unsupported(tree, path))?
    }));
    problems.extend(binary.filter_map(|path| unsupported(tree, path)));
    problems
}

/// A lockfile beside or above a manifest that lies outside the audit.
fn lockfile_left_out(tree: Tree, manifest: &File, ecosystem: Ecosystem) -> Option<String> {
    let folders = tree::ancestors(&manifest.path).filter(|_| manifest.on_disk);
    folders.flat_map(tree::on_disk_in).find(|path| {
        Format::of(path).is_some_and(|format| format.ecosystem() == ecosystem) && !tree.has(path)
    })
}

/// The folder beside a lockfile that its packages are installed in, if only the lockfile was named.
pub fn installation_left_out(tree: Tree, lock: &Lock) -> Option<String> {
    let is_alone = lock.on_disk && tree.files[tree.position(&lock.path)?].named;
    let names: &[&str] = match lock.ecosystem() {
        _ if !is_alone => return None,
        Ecosystem::Npm => &["node_modules"],
        Ecosystem::PyPi => &[".venv", "venv"],
        _ => &["vendor"],
    };
    let mut beside = tree::on_disk_in(lock.project_folder()).into_iter();
    beside.find(|path| {
        names.contains(&tree::name_of(path)) && tree.under(&format!("{path}/")).is_empty()
    })
}

fn unsupported(tree: Tree, path: &str) -> Option<Problem> {
    let name = tree::name_of(path);
    let (manager, names) = UNSUPPORTED.iter().find(|(_, names)| names.contains(&name))?;
    let mut more_telling = names.iter().take_while(|other| **other != name);
    // A jar carries the manifest that it was built from, which says nothing of what it holds.
    if path.contains("!/META-INF/")
        || more_telling.any(|other| tree.has(&tree::join(tree::folder_of(path), other)))
    {
        return None;
    }
    let message =
        format!("the dependencies in {path} were not audited: licit does not read {manager}");
    let remedy = "Have the package manager write an SBOM and give it to licit as a PATH, or waive this file.";
    Some(Problem::at(Rule::NotCovered, path, 1, message).with_remedy(remedy.into()))
}

/// The skips that hide files from the audit.
pub fn unread(skipped: &[Skipped]) -> impl Iterator<Item = Problem> {
    skipped.iter().filter_map(|Skipped { path, reason }| {
        let (message, remedy) = match reason {
            SkipReason::EmptySubmodule => (
                format!("the submodule {path} is not checked out, so its files were not audited"),
                "Run `git submodule update --init --recursive`.",
            ),
            SkipReason::UnreadArchive(cause) => (
                format!("the archive {path} was not audited: {cause}"),
                "Unpack it and audit the folder, or list it under `exclude` in the policy.",
            ),
            _ => return None,
        };
        Some(Problem::at(Rule::NotCovered, path, 1, message).with_remedy(remedy.into()))
    })
}
