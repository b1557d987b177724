//! Whatever an SBOM lists under another type, and the package managers that licit does not read.

mod asking;

use self::asking::asks;
use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct Generic;

static CONVENTIONS: Conventions =
    Conventions { has_several_files: true, ..Conventions::strict("generic") };

/// A command of CMake starts its line. An external project in a folder of the tree is no download.
const CMAKE_DOWNLOAD: &str = concat!(
    r"(?i)^[ \t]*(?:(?:FetchContent_(?:Declare|Populate)|ExternalProject_Add|download_project)\s*\([^)]*?",
    r"(?:\b(?:URL|(?:GIT|SVN|HG|CVS)_REPOSITORY)\s|\bDOWNLOAD_COMMAND\s+(?:[^\s\x22]|\x22[^\x22])|\s\$\{\w*ARG\w*\})",
    r"|(?:CPM(?:Add|Find|Declare)Package|hunter_add_package|conan_cmake_(?:run|configure))\s*\(",
    r"|file\s*\(\s*DOWNLOAD\s)",
);

const STARLARK_DOWNLOAD: &str = concat!(
    r"\b(?:bazel_dep|(?:archive|git)_override|http_(?:archive|file|jar)|(?:new_)?git_repository|go_repository",
    r"|maven_(?:install|jar)|jvm_maven_import_external|remote_file|git_fetch|ctx\.download(?:_and_extract)?)\s*\(",
    r"|\bmaybe\s*\(\s*(?:repo_rule\s*=\s*)?_?(?:http_|git_|new_git_)",
);

const NIX_DOWNLOAD: &str = concat!(
    r"\b(?:fetch(?:url|zip|git|Git|Tarball|Tree|svn|hg|Pypi|Crate|From\w+)|getFlake)\s*(?:rec\s*)?[{(\x22]|<nixpkgs>",
    r"|\burl\s*=\s*\x22(?:github|gitlab|sourcehut|git\+\w+|https?|flake):|\burl\s*=\s*\x22nixpkgs",
    r"|\boutputs\s*=[^:]*\bnixpkgs\b",
);

/// A provider, or a module that is not a folder of the tree.
const TERRAFORM_DOWNLOAD: &str = concat!(
    r"^\s*provider\s+\x22|\brequired_providers\s*\{\s*\w",
    r"|^\s*(?:module\s+\x22[^\x22]*\x22|terraform)\s*\{(?:(?:[^\n]*\n(?:[ \t\r][^\n]*\n|\n)*?)?[ \t]*)source\s*=\s*\x22[^./$]",
);

static FILES: &[KnownFile] = &[
    KnownFile(&["Cartfile.resolved", "Cartfile"], Unsupported("Carthage")),
    KnownFile(
        &["CMakeLists.txt", "*.cmake", "CMakeLists.txt.in", "*.cmake.in"],
        UnsupportedIf("CMake's downloads", asks!(CMake, CMAKE_DOWNLOAD)),
    ),
    KnownFile(
        &["subprojects/*.wrap"],
        UnsupportedIf("Meson's wraps", asks!(Hash, r"^\s*\[wrap-(?:file|git|hg|svn)\]")),
    ),
    KnownFile(
        &["MODULE.bazel", "*.MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel", "WORKSPACE.bzlmod"],
        UnsupportedIf("Bazel", asks!(Hash, STARLARK_DOWNLOAD)),
    ),
    KnownFile(
        &["BUCK", "BUCK.v2", "*.bzl"],
        UnsupportedIf("the downloads of Bazel and Buck", asks!(Hash, STARLARK_DOWNLOAD)),
    ),
    KnownFile(&["xmake.lua"], UnsupportedIf("xmake", asks!(Dashes, r"\badd_requires\s*[(\x22']"))),
    KnownFile(
        &["platformio.ini"],
        UnsupportedIf(
            "PlatformIO",
            asks!(
                Hash,
                r"^[ \t]*(?:lib_deps|platform_packages|framework)[ \t]*=[ \t]*(?:[^\s;]|(?:;.*)?(?:\s*\n(?:[ \t]*;.*)?)*\n[ \t]+[^\s;])"
            ),
        ),
    ),
    KnownFile(
        &["west.yml", "west.yaml"],
        UnsupportedIf("west", asks!(Hash, r"^\s*projects:\s*(?:-|\[\s*\{)")),
    ),
    KnownFile(
        &["idf_component.yml"],
        UnsupportedIf("ESP-IDF's components", asking::esp_components),
    ),
    KnownFile(
        &["dependencies.lock"],
        UnsupportedIf("ESP-IDF's components", asks!(Hash, r"^\s+component_hash:")),
    ),
    KnownFile(
        &["DEPS", ".gclient"],
        UnsupportedIf(
            "gclient",
            asks!(Hash, r"^(?:deps|deps_os|solutions)\s*=\s*[\[{]\s*[^\s\]}]"),
        ),
    ),
    KnownFile(
        &["spack.lock", "spack.yaml"],
        UnsupportedIf(
            "Spack",
            asks!(Hash, r"\bspecs:\s*(?:-|\[\s*[^\s\]])|\x22concrete_specs\x22"),
        ),
    ),
    KnownFile(
        &["*.lib"],
        UnsupportedIf("Mbed's libraries", asks!(None, r"\A\s*https?://\S+\s*\z")),
    ),
    KnownFile(
        &["sketch.yaml"],
        UnsupportedIf("Arduino's libraries", asks!(Hash, r"^\s+(?:libraries|platforms):\s*-")),
    ),
    KnownFile(&["build.zig.zon"], UnsupportedIf("Zig", asks!(Slashes, r"\.url\s*="))),
    KnownFile(&["fpm.toml"], UnsupportedIf("fpm", asking::toml_dependencies)),
    KnownFile(
        &["alire.toml"],
        UnsupportedIf("Alire", asks!(Hash, r"^\s*\[\[?depends-on[^\n]*\s*[^\s\[]")),
    ),
    KnownFile(
        &["dub.selections.json", "dub.json", "dub.sdl"],
        UnsupportedIf(
            "DUB",
            asks!(
                Slashes,
                r"\x22(?:dependencies\x22\s*:\s*\{|versions\x22\s*:\s*\{)\s*\x22|^\s*dependency\s"
            ),
        ),
    ),
    KnownFile(
        &["nimble.lock", "*.nimble"],
        UnsupportedIf(
            "Nimble",
            asks!(
                Hash,
                r"\x22vcsRevision\x22|^\s*(?:task)?[rR]equires\b[^\n]*?(?:[\s(:]\x22|,\s+\x22)(?:[^nN\x22]|[nN][^iI]|[nN][iI][^mM]|[nN][iI][mM]\w)"
            ),
        ),
    ),
    KnownFile(
        &["shard.lock", "shard.yml"],
        UnsupportedIf(
            "Shards",
            asks!(Hash, r"\b(?:git|github|gitlab|bitbucket|codeberg|hg|fossil):\s"),
        ),
    ),
    KnownFile(
        &["v.mod"],
        UnsupportedIf("V's modules", asks!(Slashes, r"\bdependencies\s*:\s*\[\s*[^\s\]]")),
    ),
    KnownFile(
        &[
            "cabal.project.freeze",
            "stack.yaml.lock",
            "stack.yaml",
            "cabal.project",
            "package.yaml",
            "*.cabal",
        ],
        UnsupportedIf(
            "Haskell",
            asks!(
                DashesOrHash,
                r"(?i)^\s*(?:build-depends|constraints)\s*:\s*\w|^source-repository-package|^extra-deps:\s*(?:-|\[\s*\w)|^\s*pantry-tree:|^\s*(?:- |dependencies:\s*\[?\s*)base\b"
            ),
        ),
    ),
    KnownFile(
        &["opam.locked", "*.opam.locked", "*.opam", "opam"],
        UnsupportedIf("opam", asks!(Hash, r"^\s*(?:pin-)?depends\s*:\s*[\[(\s]*\x22")),
    ),
    KnownFile(&["dune-project"], UnsupportedIf("opam", asks!(Semicolon, r"\(depends\s+[^\s)]"))),
    KnownFile(&["esy.json"], UnsupportedIf("esy", asking::json_dependencies)),
    KnownFile(
        &["elm.json", "elm-package.json"],
        UnsupportedIf("Elm", asks!(None, r"\x22[\w-]+/[\w-]+\x22\s*:\s*\x22\d")),
    ),
    KnownFile(
        &["spago.lock", "spago.yaml", "spago.dhall", "psc-package.json"],
        UnsupportedIf(
            "PureScript",
            asks!(DashesOrHash, r"\b(?:dependencies|depends)\x22?\s*[:=]\s*(?:-\s|\[\s*[\x22\w{])"),
        ),
    ),
    KnownFile(
        &["lake-manifest.json", "lakefile.lean", "lakefile.toml"],
        UnsupportedIf("Lake", asks!(DashesOrHash, r"\x22url\x22\s*:|^require\s|^\[\[require\]\]")),
    ),
    KnownFile(
        &["info.rkt"],
        UnsupportedIf("Racket", asks!(Semicolon, r"[(\[]define\s+(?:build-)?deps\s+[^\x22)]*\x22")),
    ),
    KnownFile(&["qlfile.lock", "qlfile"], UnsupportedIf("Qlot", asks!(Hash, r"^\s*[\w(]"))),
    KnownFile(
        &["*Manifest.toml", "Manifest-v*.toml", "Project.toml", "JuliaProject.toml"],
        UnsupportedIf(
            "Julia",
            asks!(
                Hash,
                r"^\s*\[\[deps\.|^\s*git-tree-sha1\s*=|^\s*\[(?:deps|weakdeps|extras)\]\s*[\w\x22]"
            ),
        ),
    ),
    KnownFile(
        &["renv.lock", "packrat.lock"],
        UnsupportedIf("renv", asks!(None, r"\x22Package\x22\s*:|^Package:")),
    ),
    KnownFile(&["DESCRIPTION"], UnsupportedIf("R's packages", asking::r_packages)),
    KnownFile(
        &["cpanfile.snapshot", "cpanfile", "Makefile.PL", "Build.PL", "dist.ini"],
        UnsupportedIf(
            "CPAN",
            asks!(
                Hash,
                r"^\s*pathname:|^\s*(?:\w+_)?(?:requires|recommends)[\s(]+['\x22]?[A-Z]|\b(?:PREREQ_PM|requires)['\x22]?\s*=>\s*\{\s*[^\s}]|^\[(?:Auto)?Prereqs"
            ),
        ),
    ),
    KnownFile(
        &["luarocks.lock", "*.rockspec"],
        UnsupportedIf("LuaRocks", asks!(Dashes, r"dependencies\s*=\s*\{\s*[^\s}]")),
    ),
    KnownFile(&["wally.toml"], UnsupportedIf("Wally", asking::toml_dependencies)),
    KnownFile(&["haxelib.json", "hmm.json"], UnsupportedIf("Haxe", asking::json_dependencies)),
    KnownFile(&["*.hxml"], UnsupportedIf("Haxe", asks!(Hash, r"^\s*(?:-lib|-L|--library)\s"))),
    KnownFile(&["bower.json"], UnsupportedIf("Bower", asking::json_dependencies)),
    KnownFile(&[".meteor/versions"], UnsupportedIf("Meteor", asks!(Hash, r"@\d"))),
    KnownFile(&["libman.json"], UnsupportedIf("LibMan", asks!(Slashes, r"\x22library\x22\s*:"))),
    KnownFile(
        &["Packages/packages-lock.json", "Packages/manifest.json"],
        UnsupportedIf("Unity's packages", asking::json_dependencies),
    ),
    KnownFile(
        &["soldeer.lock", "foundry.lock", "foundry.toml"],
        UnsupportedIf(
            "Foundry",
            asks!(Hash, r"^\s*\[\[?dependencies\]\]?\s*[\w\x22]|\x22rev\x22\s*:"),
        ),
    ),
    KnownFile(&["Move.toml"], UnsupportedIf("Move", asking::toml_dependencies)),
    KnownFile(&["Scarb.toml"], UnsupportedIf("Scarb", asking::toml_dependencies)),
    KnownFile(
        &["flake.lock", "devenv.lock", "devbox.lock", "nix/sources.json", "npins/sources.json"],
        UnsupportedIf("Nix", asks!(None, r"\x22(?:locked|resolved|url)\x22\s*:")),
    ),
    KnownFile(&["*.nix"], UnsupportedIf("Nix", asks!(Nix, NIX_DOWNLOAD))),
    KnownFile(
        &[".terraform.lock.hcl", "terragrunt.hcl", "*.tf", "*.tofu"],
        UnsupportedIf("Terraform", asks!(Hcl, TERRAFORM_DOWNLOAD)),
    ),
    KnownFile(
        &["Chart.lock", "Chart.yaml", "requirements.yaml", "helmfile.yaml"],
        UnsupportedIf(
            "Helm",
            asks!(Hash, r"\brepository:\s*[\x22']?(?:https?:|oci:|@|alias:)|^repositories:\s*-"),
        ),
    ),
    KnownFile(
        &["kustomization.yaml", "kustomization.yml"],
        UnsupportedIf(
            "Kustomize's remote resources",
            asks!(
                Hash,
                r"^\s*(?:-|(?:- )?repo:)\s*[\x22']?(?:https?://|oci://|ssh://|git@|github\.com/)"
            ),
        ),
    ),
    KnownFile(
        &["requirements.yml", "requirements.yaml", "galaxy.yml"],
        UnsupportedIf(
            "Ansible Galaxy",
            asks!(
                Hash,
                r"^(?:roles|collections):\s*-|^- (?:src|name):|^dependencies:\s+[\x22']?\w+\.\w+"
            ),
        ),
    ),
    KnownFile(&["Puppetfile"], UnsupportedIf("Puppet", asks!(Hash, r"^\s*mod[\s(]"))),
    KnownFile(
        &["Berksfile", "Policyfile.rb"],
        UnsupportedIf("Chef", asks!(Hash, r"^\s*cookbook[\s(]")),
    ),
    KnownFile(&["jsonnetfile.json"], UnsupportedIf("jsonnet-bundler", asking::json_dependencies)),
    KnownFile(&["buf.lock", "buf.yaml"], UnsupportedIf("Buf", asks!(Hash, r"^deps:\s*-"))),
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
