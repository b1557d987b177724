//! Gets one file, and keeps it only if it is the one that the lockfile describes.

use std::io::{BufWriter, Write};

use super::http::unwritable;
use super::session::Session;
use crate::digest::{self, Algorithm, Digest};
use crate::ecosystem::model::fetching::{Fetching, Link, Miss, Repack, Want};
use crate::ecosystem::model::{LockEntry, PackageSource, Purpose, address};
use crate::store::archive::{self, Format};
use crate::store::{Draft, Location};

pub fn fetch(want: &Want, session: &Session) -> Result<(), Miss> {
    let Want { lock, entry, .. } = want;
    let fetching = lock.ecosystem_of(entry).conventions().fetching.unwrap_or(&Fetching::STATED);
    let errand = session.errand(want, fetching);
    if lock.can_verify(entry) && digest::accepted(&entry.hashes).is_empty() {
        return Err(Miss::Refused(
            "its hash is malformed, so no bytes can agree with it; restore the lockfile".into(),
        ));
    }
    let links = match &entry.source {
        PackageSource::Registry => (fetching.links)(want, &errand)?,
        PackageSource::Git { commit } => commit_archives(want, commit.as_deref())?,
        _ => want.links.iter().take(1).cloned().collect(),
    };
    let mut missed = want.no_address();
    for link in links {
        let kept = errand.download(&link).and_then(|(_, draft)| {
            let name = file_name(want, &link);
            let (draft, name) = match (fetching.repack)(entry).filter(|_| lock.can_verify(entry)) {
                Some(repack) => (
                    repacked(entry, &draft, repack, session)?,
                    format!("{}.zip", name.trim_end_matches(".tgz")),
                ),
                None => (draft, name),
            };
            let digest = verified(want, &draft, Location::new(&name))?;
            let kept = session.cache.keep(
                &draft,
                lock.ecosystem_of(entry).purl_type(),
                &digest,
                &name,
                &lock.cache_name(entry),
            );
            kept.map_err(|error| unwritable(&error))
        });
        match kept {
            Err(Miss::Absent(_)) if matches!(missed, Miss::Refused(_)) => {}
            Err(miss @ Miss::Absent(_)) => missed = miss,
            Err(miss @ Miss::Refused(_)) if link.may_differ => missed = miss,
            settled => return settled,
        }
    }
    Err(missed)
}

/// Git is not run. The hosts of repositories serve a commit as an archive, at one of two addresses.
fn commit_archives(want: &Want, commit: Option<&str>) -> Result<Vec<Link>, Miss> {
    let unpinned = || {
        Miss::Failed(format!("it names no commit; pin one, or run `{}`", want.lock.fetch_command()))
    };
    let (commit, stated) = (commit.ok_or_else(unpinned)?, want.stated(Purpose::Repository).next());
    let url = stated.and_then(|link| url::Url::parse(&link.url).ok());
    let (Some(stated), Some(url)) = (stated, url) else { return Err(want.no_address()) };
    if url.path().contains(commit) && !url.path().contains('@') {
        return Ok(vec![stated.clone()]);
    }
    let start = match url.scheme() {
        "http" | "https" => super::trust::origin(&url),
        _ => format!("https://{}", url.host_str().unwrap_or_default()),
    };
    let path = url
        .path()
        .split('@')
        .next()
        .unwrap_or_default()
        .trim_end_matches('/')
        .trim_end_matches(".git");
    let repository = Link { url: start + path, ..stated.clone() };
    let paths = [format!("archive/{commit}.tar.gz"), format!("-/archive/{commit}/{commit}.tar.gz")];
    paths.iter().map(|path| repository.below(path)).collect()
}

/// The name in the address, if that says which file of which release it is.
fn file_name(want: &Want, link: &Link) -> String {
    let path = address::decoded(link.url.split(['?', '#']).next().unwrap_or_default());
    let (name, release) = (Location::new(&path).name(), want.entry.label("-").replace('/', "-"));
    let mut endings = ["tar.gz", "tgz", "zip", "crate"].into_iter();
    match endings.find(|ending| name.ends_with(ending)) {
        _ if want.lock.ecosystem_of(want.entry).conventions().has_several_files
            && want.entry.source == PackageSource::Registry =>
        {
            name.into()
        }
        Some(ending) => format!("{}.{ending}", release.trim_start_matches('@')),
        None if name.contains('.') => name.into(),
        None => release,
    }
}

fn repacked(
    entry: &LockEntry,
    draft: &Draft,
    repack: Repack,
    session: &Session,
) -> Result<Draft, Miss> {
    let opened = session
        .cache
        .draft()
        .and_then(|new| Ok((draft.rewound()?, BufWriter::new(new.emptied()?), new)));
    let (mut from, mut to, new) = opened.map_err(|error| unwritable(&error))?;
    repack(entry, &mut from, &mut to).map_err(|_| other_bytes())?;
    to.flush().map(|()| new).map_err(|error| unwritable(&error))
}

/// The digest under which the file is kept.
fn verified(want: &Want, draft: &Draft, name: &Location) -> Result<Digest, Miss> {
    let Want { lock, entry, .. } = want;
    if !lock.can_verify(entry) {
        let head = draft
            .rewound()
            .and_then(|mut file| archive::head(&mut file))
            .map_err(|error| unwritable(&error))?;
        let start = String::from_utf8_lossy(&head).to_lowercase();
        if Format::of(&head).is_none()
            && (archive::has_archive_name(name)
                || start.contains("<html")
                || start.contains("<!doctype html"))
        {
            return Err(Miss::Failed("the server sent something else, such as a page to sign in on; check your credentials and the proxy".into()));
        }
        return draft
            .rewound()
            .and_then(|file| Algorithm::Sha256.hash(file))
            .map_err(|error| unwritable(&error));
    }
    let expected = digest::accepted(&entry.hashes);
    let mut algorithms: Vec<_> = expected.iter().map(|digest| digest.algorithm).collect();
    algorithms.dedup();
    let hash = |algorithm| {
        (lock.ecosystem_of(entry).conventions().hash)(&draft.store(), name, entry, algorithm).ok()
    };
    algorithms
        .into_iter()
        .filter_map(hash)
        .find(|digest| expected.contains(&digest))
        .ok_or_else(other_bytes)
}

fn other_bytes() -> Miss {
    Miss::Refused("the bytes that came do not have the lockfile's hash, and were not kept; find out which of the two was changed".into())
}
