//! The build information in a Go program, which `go version -m` shows.

use memchr::memmem;

use super::sum::module_hash;
use crate::ecosystem::prelude::*;
use crate::store::executable::Sections;

const MAGIC: &[u8] = b"\xff Go buildinf:";
const HEADER_BYTES: usize = 32;
/// The flag that says that the two strings follow the header, as they do from Go 1.18 on.
const INLINE: u8 = 2;
/// The list of modules stands between these.
const START: &[u8] = b"\x30\x77\xaf\x0c\x92\x74\x08\x02\x41\xe1\xc1\x07\xe6\xd6\x18\xe6";
const END: &[u8] = b"\xf9\x32\x43\x31\x86\x18\x20\x72\x00\x82\x42\x10\x41\x16\xd8\xf2";

/// The version of Go on the first line, and then the list.
pub fn extract(sections: Sections) -> Option<String> {
    let data = [".go.buildinfo", "__go_buildinfo"]
        .iter()
        .find_map(|name| sections(name))
        .or_else(|| sections(".rdata").and(sections(".data")))?;
    let start = memmem::find_iter(&data, MAGIC).find(|at| at.is_multiple_of(16))?;
    let (header, rest) = data[start..].split_at_checked(HEADER_BYTES)?;
    let list_in = |bytes: &[u8]| {
        let rest = &bytes[memmem::find(bytes, &[START, b"path\t"].concat())? + START.len()..];
        Some(String::from_utf8_lossy(&rest[..memmem::find(rest, END)?]).into_owned())
    };
    let (version, list) = match header[MAGIC.len() + 1] & INLINE {
        0 => (
            None,
            [".rodata", "__rodata", ".rdata"].iter().find_map(|name| list_in(&sections(name)?)),
        ),
        _ => (
            rest.split_first()
                .and_then(|(&length, rest)| str::from_utf8(rest.get(..length.into())?).ok()),
            list_in(rest),
        ),
    };
    Some(format!(
        "go\t{}\n{}",
        version.and_then(|it| it.split_whitespace().next()).unwrap_or_default(),
        list.unwrap_or_default()
    ))
}

pub fn read(source: &LockSource, lock: &mut Lock) {
    (lock.records_edges, lock.records_hashes, lock.settles_scopes) = (false, false, true);
    for line in source.text.lines() {
        let mut fields = line.split('\t');
        let (kind, name, version, sum) =
            (fields.next(), fields.next().unwrap_or_default(), fields.next(), fields.next());
        let mut entry = LockEntry {
            scope: Scope::Runtime,
            ..LockEntry::new(name, version.filter(|it| *it != "(devel)"), 1)
        };
        entry.hashes.extend(sum.filter(|it| !it.is_empty()).map(module_hash));
        match kind {
            Some("go") => {
                entry =
                    LockEntry { scope: Scope::Runtime, ..LockEntry::new("stdlib", Some(name), 1) };
                (entry.source, entry.license) =
                    (PackageSource::Bundled, Some(Expr::of("BSD-3-Clause")));
                entry.author = Some("The Go Authors");
            }
            // A module without a hash was built from the project's own folders.
            Some("mod") if entry.hashes.is_empty() => entry.source = PackageSource::Folder(None),
            Some("mod" | "dep") if entry.version.is_some() => {}
            Some("dep") => entry.source = PackageSource::Folder(None),
            Some("=>") if entry.version.is_some() => drop(lock.entries.pop()),
            Some("=>") => {
                lock.entries
                    .last_mut()
                    .into_iter()
                    .for_each(|it| it.source = PackageSource::Folder(None));
                continue;
            }
            _ => continue,
        }
        let Some(_) = lock.add(entry) else { return };
    }
    if !source.text.contains("\npath\t") {
        lock.report_cut(1, "it was built without modules, or its list of them is damaged");
    }
}
