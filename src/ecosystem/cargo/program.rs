//! The list of crates that cargo-auditable puts into a program.

use crate::ecosystem::prelude::*;
use crate::store::executable::Sections;
use crate::store::read_whole;

/// A list that cannot be unpacked is given as nothing, which then does not parse.
pub fn extract(sections: Sections) -> Option<String> {
    let unpacked = read_whole(flate2::read::ZlibDecoder::new(&sections(".dep-v0")?[..]));
    Some(String::from_utf8_lossy(&unpacked.unwrap_or_default()).into())
}

pub fn read(source: &LockSource, lock: &mut Lock) {
    (lock.records_hashes, lock.settles_scopes) = (false, true);
    let root = lock.recover(syntax::json(source.text));
    let packages = root.get("packages").items();
    for table in packages {
        let Some(mut entry) = lock.named_entry(table) else { return };
        entry.scope =
            if table.get("kind").str() == Some("build") { Scope::Build } else { Scope::Runtime };
        match table.get("source").str() {
            Some("local") => entry.source = PackageSource::Folder(None),
            // The list has no address and no commit for it, so nothing can be fetched or checked.
            Some("git") => entry.source = PackageSource::Bundled,
            _ => {}
        }
        let Some(_) = lock.add(entry) else { return };
    }
    for (from, table) in packages.iter().enumerate() {
        let needs = table.get("dependencies").strings().filter_map(|at| at.parse().ok());
        needs
            .filter(|&to| to < packages.len())
            .for_each(|to| lock.link(Some(from), to, Scope::Runtime));
    }
}
