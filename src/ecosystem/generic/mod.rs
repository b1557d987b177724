//! Whatever an SBOM lists under another type, and the package managers that licit does not read.

use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct Generic;

static CONVENTIONS: Conventions =
    Conventions { has_several_files: true, ..Conventions::strict("generic") };

static FILES: &[KnownFile] = &[
    KnownFile(&["Cartfile.resolved", "Cartfile"], Unsupported("Carthage")),
    KnownFile(&["conan.lock", "conanfile.txt", "conanfile.py"], Unsupported("Conan")),
    KnownFile(&["vcpkg.json"], Unsupported("vcpkg")),
    KnownFile(
        &["conda-lock.yml", "pixi.lock", "pixi.toml", "environment.yml", "environment.yaml"],
        Unsupported("conda"),
    ),
    KnownFile(
        &["cabal.project.freeze", "stack.yaml.lock", "stack.yaml", "*.cabal"],
        Unsupported("Haskell"),
    ),
    KnownFile(&["renv.lock", "packrat.lock"], Unsupported("renv")),
    KnownFile(&["deno.lock", "deno.json", "deno.jsonc"], Unsupported("Deno")),
    KnownFile(&["cpanfile.snapshot", "cpanfile"], Unsupported("CPAN")),
    KnownFile(&["opam.locked", "*.opam.locked", "*.opam"], Unsupported("opam")),
    KnownFile(
        &["*Manifest.toml", "Project.toml", "JuliaProject.toml"],
        UnsupportedWith("Julia", "[deps"),
    ),
    KnownFile(&["flake.lock"], Unsupported("Nix")),
    KnownFile(&["build.zig.zon"], Unsupported("Zig")),
    KnownFile(&["MODULE.bazel"], UnsupportedWith("Bazel", "bazel_dep")),
    KnownFile(&["subprojects/*.wrap"], Unsupported("Meson's wraps")),
    KnownFile(&["shard.lock", "shard.yml"], Unsupported("Shards")),
    KnownFile(&["nimble.lock", "*.nimble"], Unsupported("Nimble")),
    KnownFile(&["dub.selections.json", "dub.json", "dub.sdl"], Unsupported("DUB")),
    KnownFile(&["luarocks.lock", "*.rockspec"], Unsupported("LuaRocks")),
    KnownFile(&["elm.json"], Unsupported("Elm")),
];

impl Ecosystem for Generic {
    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn files(&self) -> &'static [KnownFile] {
        FILES
    }

    fn install_folders(&self, _: &Location, _: &Store) -> Vec<LocationBuf> {
        Vec::new()
    }

    fn copies(&self, _: Tree, _: &File) -> Vec<PackageCopy> {
        Vec::new()
    }

    fn find_cached(&self, _: &Lock, _: &LockEntry, _: &Machine, _: &mut Cached) {}

    fn fragment(&self, _: &Line) -> Option<LockFragment> {
        None
    }
}
