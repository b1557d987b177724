//! Picks one file of a release, from the lockfile's addresses or from an index.

use std::sync::LazyLock;

use regex::Regex;

use super::indexes::{self, Indexes};
use super::release::{canonical_name, parse_file_name};
use super::{PIPFILE, PyPi};
use crate::ecosystem::prelude::*;

pub static FETCHING: Fetching = Fetching {
    links,
    access: indexes::access,
    project_route: Some(["pip.conf", "proxy", "cert"]),
    quiet: &[("PIP_DISABLE_PIP_VERSION_CHECK", "1"), ("COLUMNS", "1000")],
    ..Fetching::STATED
};

/// So many of a release's files are tried, where the index does not have the best.
const MOST_FILES: usize = 16;

static HREF: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?i)href\s*=\s*["']([^"']+)"#).expect("the pattern is valid"));

fn links(want: &Want, remote: &dyn Remote) -> Result<Vec<Link>, Miss> {
    want.version()?;
    let own = want.machine.once(Indexes::read);
    let (stated, files): (Vec<_>, Vec<_>) = (
        want.stated(Purpose::Index).cloned().collect(),
        want.stated(Purpose::Download).cloned().collect(),
    );
    let is_mirrored =
        own.main.is_some() && stated.iter().chain(files.first()).all(Link::is_default);
    if !files.is_empty() && !is_mirrored {
        return Ok(best(files, want));
    }
    let default = || own.main.as_deref().map(Link::of_user).or_else(|| indexes::default(remote));
    let only_adds = || {
        want.tree
            .text(&want.lock.path)
            .is_some_and(|it| it.contains("--extra-index-url") && !it.contains("--index-url"))
    };
    // A Pipfile always names an index, though it be the usual one.
    let indexes: Vec<_> = match stated.is_empty() || is_mirrored {
        true => default().into_iter().chain(own.extra.iter().map(|it| Link::of_user(it))).collect(),
        false if want.lock.is(&PIPFILE) && stated[0].url.starts_with("https") => {
            own.main.iter().map(|it| Link::of_user(it)).chain(stated).collect()
        }
        false => stated.into_iter().chain(only_adds().then(default).flatten()).collect(),
    };
    let mut missed = Miss::Failed(
        "no index is set, and pip is not installed to name its own; set PIP_INDEX_URL".into(),
    );
    for index in indexes {
        match listed(&index, want, remote) {
            Err(miss @ Miss::Absent(_)) => missed = miss,
            settled => return settled,
        }
    }
    Err(missed)
}

fn file_name(link: &Link) -> String {
    address::decoded(Location::new(link.url.split(['?', '#']).next().unwrap_or_default()).name())
        .into()
}

/// The release's files on an index's page, as far as the lockfile may mean them.
fn listed(index: &Link, want: &Want, remote: &dyn Remote) -> Result<Vec<Link>, Miss> {
    let entry = want.entry;
    // `--find-links` names one page with the files of all packages.
    let is_flat = want.tree.text(&want.lock.path).is_some_and(|text| {
        text.lines().any(|line| {
            (line.starts_with("-f") || line.starts_with("--find-links"))
                && line.contains(index.url.trim_end_matches('/'))
        })
    });
    let (page, text) = remote.page(&if is_flat {
        index.clone()
    } else {
        index.below(&format!("{}/", canonical_name(&entry.name)))?
    })?;
    let json = text.trim_start().starts_with('{').then(|| syntax::readable(syntax::json(&text)));
    let in_json = json
        .iter()
        .flat_map(|it| it.get("files").items())
        .filter_map(|it| it.get("url").str().map(String::from));
    let targets = HREF.captures_iter(&text).map(|it| it[1].replace("&amp;", "&")).chain(in_json);
    let mut files: Vec<_> = targets.filter_map(|target| page.onward(&target).ok()).collect();
    files.retain(|it| {
        parse_file_name(&file_name(it))
            .is_some_and(|(name, version)| entry.is(&PyPi, name, version))
    });
    let hashes: HashSet<_> =
        entry.hashes.iter().filter_map(|it| it.digest.as_ref().ok()).map(Digest::hex).collect();
    let is_locked = |it: &Link| {
        entry.file_names.contains(&file_name(it))
            || it.url.rsplit_once('=').is_some_and(|(_, hex)| hashes.contains(hex))
    };
    if files.iter().any(is_locked) {
        files.retain(is_locked);
    } else if files.iter().all(|it| !it.url.contains("#sha256=")) {
        files.iter_mut().for_each(|it| it.may_differ = true);
    }
    let absent =
        || Miss::Absent("its index does not list this version; check the index settings".into());
    Some(best(files, want)).filter(|it| !it.is_empty()).ok_or_else(absent)
}

/// A wheel is what gets installed, and one for the audited platform holds what that platform ships.
fn best(mut files: Vec<Link>, want: &Want) -> Vec<Link> {
    let host = (std::env::consts::OS, std::env::consts::ARCH, false);
    let (os, arch, is_musl) =
        want.narrowing.targets.first().map_or(host, |it| (it.os(), it.arch(), it.is_musl()));
    let system = match os {
        "macos" => "macosx",
        "windows" => "-win",
        _ if is_musl => "musllinux",
        _ => "manylinux",
    };
    let processors = if arch == "aarch64" {
        ["aarch64", "arm64", "universal2"]
    } else {
        [arch, "amd64", "universal2"]
    };
    files.sort_by_cached_key(|link| {
        let name = file_name(link);
        let is_native = name.contains(system) && processors.iter().any(|it| name.contains(it));
        (!name.ends_with(".whl"), !(is_native || name.ends_with("-any.whl")))
    });
    files.truncate(MOST_FILES);
    files
}
