//! The package caches of conda, mamba and pixi.

use super::package::{self, FileName};
use crate::ecosystem::prelude::*;

/// Where the installers put themselves, in the user's home.
const HOMES: [&str; 9] = [
    ".conda",
    ".mamba",
    ".local/share/mamba",
    "micromamba",
    "miniconda3",
    "miniconda",
    "anaconda3",
    "miniforge3",
    "mambaforge",
];

pub struct Cache(Vec<LocationBuf>);

impl Cache {
    pub fn locate() -> Self {
        let listed = ["CONDA_PKGS_DIRS", "MAMBA_PKGS_DIRS"]
            .map(|name| std::env::var(name).unwrap_or_default());
        let listed = listed.iter().flat_map(|list| list.split(',')).filter(|it| !it.is_empty());
        let listed = listed.map(|it| machine::expanded(it, Location::new("")));
        let settings = [variable("CONDARC"), in_home(".condarc"), in_home(".mambarc")];
        let configured = settings.into_iter().flatten().flat_map(|file| {
            let documents = syntax::readable_yaml(&Store::disk().settings(&file));
            let folders = documents.iter().flat_map(|root| root.get("pkgs_dirs").strings());
            folders.map(|it| machine::expanded(it, file.folder())).collect::<Vec<_>>()
        });
        let named =
            ["MAMBA_ROOT_PREFIX", "CONDA_PREFIX", "CONDA", "PIXI_CACHE_DIR", "RATTLER_CACHE_DIR"];
        let roots = named.map(variable).into_iter().chain(HOMES.map(in_home)).chain([
            variable("CONDA_EXE").map(|program| program.folder().folder().to_owned()),
            machine::user_cache(["rattler/cache"; 3]),
            machine::user_cache(["pixi"; 3]),
        ]);
        let all = listed.chain(configured).chain(roots.flatten().map(|root| root.child("pkgs")));
        Self(all.filter_map(|folder| machine::folder(Some(folder))).collect())
    }

    pub fn find(&self, entry: &LockEntry, cached: &mut Cached) {
        let (Some((subdir, file)), Some(address)) =
            (package::locked_file(entry), entry.addresses.first())
        else {
            return;
        };
        // mamba keeps a folder for each channel and platform. The others keep all in one.
        let host = address.host().unwrap_or_default().replace(':', "_");
        let by_address =
            format!("{}/{host}{}", address.protocol(), address.path().folder().as_whole());
        let own = self.0.iter().filter_map(|cache| Some((cache.inside(&by_address)?, true)));
        for (folder, is_own) in own.chain(self.0.iter().map(|cache| (cache.clone(), false))) {
            let Some(unpacked) = folder.inside(file.stem) else { return };
            let described = |name| {
                syntax::readable(syntax::json(&Store::disk().settings(&unpacked.child(name))))
            };
            // The archives for two platforms may have the same name.
            let is_for_platform =
                described("info/index.json").get("subdir").str().map(|it| it == subdir);
            if is_for_platform == Some(false) {
                continue;
            }
            let is_sure = is_own || subdir == "noarch" || is_for_platform.is_some();
            let archive = folder.child(&format!("{}.{}", file.stem, file.kind));
            cached.offer(
                Some(archive),
                None,
                if is_sure { Certainty::Likely } else { Certainty::Possible },
            );
            if is_for_platform.is_none() {
                continue;
            }
            // The other kind of archive has the same files, and another hash.
            let record = described("info/repodata_record.json");
            if record.get("fn").str().and_then(FileName::of).is_some_and(|it| it.kind == file.kind)
            {
                let hashes = package::hashes_in(&record).into_iter();
                cached.records.extend(hashes.map(|hash| ("the record in conda's cache", hash)));
            }
            let texts = machine::folder(Some(unpacked.child("info/licenses")));
            let texts = texts.map(|folder| (folder, file.stem.into()));
            cached.uninstalled_texts = cached.uninstalled_texts.take().or(texts);
            cached.offer_unpacked(Some(unpacked), file.stem.into());
        }
    }
}

pub fn certainty_in_tree(_: &Lock, entry: &LockEntry, archive: &str) -> Option<Certainty> {
    let ((subdir, locked), found) = (package::locked_file(entry)?, FileName::of(archive)?);
    let is_named_by_path = matches!(entry.source, PackageSource::Archive(_));
    let certainty =
        if subdir == "noarch" || is_named_by_path { Certainty::Certain } else { Certainty::Likely };
    ((locked.stem, locked.kind) == (found.stem, found.kind)).then_some(certainty)
}
