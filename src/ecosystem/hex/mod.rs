//! Hex, with its clients Mix, rebar3 and Gleam.

mod cache;
mod elixir;
mod erlang;
mod gleam;
mod installed;
mod metadata;
mod mix_exs;
mod mix_lock;
mod mix_record;
mod rebar_config;
mod rebar_lock;
mod tarball;

use crate::ecosystem::model::FileKind::*;
use crate::ecosystem::prelude::*;

pub struct Hex;

static CONVENTIONS: Conventions = Conventions {
    purl_ignores_case: true,
    hash: tarball::hash,
    top_folder: metadata::top_folder,
    read_needs: Some(metadata::needs),
    ..Conventions::strict("hex")
};

static MIX: LockFormat = LockFormat::new(mix_lock::read, "mix deps.get", "mix deps.get");
static REBAR: LockFormat = LockFormat::new(rebar_lock::read, "rebar3 get-deps", "rebar3 lock");
static GLEAM: LockFormat =
    LockFormat::new(gleam::read, "gleam deps download", "gleam deps download");

const MIX_EXS: &str = "mix.exs";
const REBAR_CONFIG: &str = "rebar.config";
const GLEAM_TOML: &str = "gleam.toml";

static FILES: &[KnownFile] = &[
    KnownFile(&["mix.lock"], Lockfile(&MIX)),
    KnownFile(&[MIX_EXS], Manifest(mix_exs::manifest, Describes::Member)),
    KnownFile(&[MIX_EXS], Requests(mix_exs::requests, "mix deps.get")),
    KnownFile(&["erlang.mk"], Unsupported("Erlang.mk")),
    KnownFile(
        &["*.exs", "*.livemd"],
        UnsupportedIf("Mix.install", |text| text.contains("Mix.install(")),
    ),
    KnownFile(&["rebar.lock"], Lockfile(&REBAR)),
    KnownFile(&[REBAR_CONFIG], Requests(rebar_config::requests, "rebar3 lock")),
    KnownFile(&["*.app.src"], Manifest(metadata::application, Describes::Both)),
    KnownFile(&["manifest.toml"], Lockfile(&GLEAM)),
    KnownFile(&[GLEAM_TOML], Manifest(gleam::manifest, Describes::Both)),
    KnownFile(&[GLEAM_TOML], Requests(gleam::requests, "gleam deps download")),
    KnownFile(&[metadata::UNPACKED, metadata::PACKED], Manifest(metadata::read, Describes::Copy)),
];

impl Ecosystem for Hex {
    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn files(&self) -> &'static [KnownFile] {
        FILES
    }

    fn install_folders(&self, project: &Location, store: &Store) -> Vec<LocationBuf> {
        let holders = [MIX_EXS, REBAR_CONFIG, GLEAM_TOML].into_iter().filter_map(|name| {
            Some(installed::holders(&project.child(name), &store.text_within(project, name)?))
        });
        holders.flatten().map(|(folder, _)| folder).collect()
    }

    fn copies(&self, tree: Tree, file: &File) -> Vec<PackageCopy> {
        installed::copies(tree, file)
    }

    fn find_cached(&self, lock: &Lock, entry: &LockEntry, machine: &Machine, cached: &mut Cached) {
        machine.once(cache::Caches::locate).find(lock, entry, cached);
    }

    fn fragment(&self, _: &Line) -> Option<LockFragment> {
        None
    }
}
