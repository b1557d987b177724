//! One pinned package, as Package.resolved and the workspace's state both record it.

use crate::ecosystem::prelude::*;

/// The last part of an address or a path, which names the checkout.
pub fn folder_name(location: &str) -> &str {
    let name = location.trim_end_matches('/').rsplit(['/', ':', '\\']).next().unwrap_or_default();
    name.strip_suffix(".git").unwrap_or(name)
}

/// What SwiftPM tells packages apart by.
pub fn identity(location: &str) -> String {
    folder_name(&address::without_credentials(location)).to_lowercase()
}

/// The host, the owner and the repository, as a purl has them.
pub fn name(location: &str) -> String {
    let address = Address::new(location, Purpose::Repository);
    let Some(host) = address.host() else { return format!("localhost/{}", folder_name(location)) };
    let path = address.path();
    let path = path.trim_matches('/');
    let host = host.split_once(':').map_or(&*host, |(name, _)| name);
    format!("{host}/{}", path.strip_suffix(".git").unwrap_or(path))
}

/// `None` if `reference` names no package. A branch or a commit has its commit as its version.
pub fn entry(reference: &Node, state: &Node) -> Option<LockEntry> {
    let (version, revision) = (state.get("version").str(), state.get("revision").str());
    if reference.get("kind").str() == Some("registry") {
        let id = reference.get("identity").str()?;
        let entry = LockEntry::new(&id.replacen('.', "/", 1), version, reference.line);
        return Some(LockEntry { aliases: vec![id.into()], ..entry });
    }
    let mut keys = ["location", "repositoryURL", "path"].into_iter();
    let location = keys.find_map(|key| reference.get(key).str()).filter(|it| !it.is_empty())?;
    let mut entry = LockEntry::new(&name(location), version.or(revision), reference.line);
    entry.set_git(location, revision);
    entry.aliases.push(identity(location));
    Some(entry)
}

pub fn commit(entry: &LockEntry) -> Option<&str> {
    if let PackageSource::Git { commit } = &entry.source { commit.as_deref() } else { None }
}
