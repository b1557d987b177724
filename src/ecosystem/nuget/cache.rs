//! NuGet's folder of packages, and its content hash.

use super::manifest;
use crate::ecosystem::prelude::*;

const END_RECORD: &[u8] = b"PK\x05\x06";
const ENTRY_RECORD_BYTES: usize = 46;
const SIGNATURE_NAME: &[u8] = b".signature.p7s";

pub struct Cache(Option<LocationBuf>);

impl Cache {
    pub fn locate() -> Self {
        let configured = |file: LocationBuf| {
            let folder = manifest::packages_folder(&Store::disk().settings(&file))?;
            Some(machine::expanded(&folder, file.folder()))
        };
        let settings =
            [in_home(".nuget/NuGet/NuGet.Config"), machine::user_settings("NuGet/NuGet.Config")];
        let folder = variable("NUGET_PACKAGES")
            .or_else(|| settings.into_iter().flatten().find_map(configured));
        Self(folder.or_else(|| in_home(".nuget/packages")))
    }

    pub fn find(&self, entry: &LockEntry, cached: &mut Cached) {
        let cache = self.0.as_ref().filter(|_| entry.version.is_some());
        let folder = cache.and_then(|cache| cache.inside(&entry.label("/").to_lowercase()));
        let Some(folder) = machine::folder(folder) else { return };
        cached.offer(
            folder.inside(&(entry.label(".").to_lowercase() + ".nupkg")),
            None,
            Certainty::Certain,
        );
        let record = syntax::readable(syntax::json(
            &Store::disk().settings(&folder.child(".nupkg.metadata")),
        ));
        let hash =
            record.get("contentHash").str().map(|it| Hash::base64(it, Algorithm::Sha512, it));
        cached.records.extend(hash.map(|hash| ("NuGet's record of the download", hash)));
        if cached.candidates.is_empty() {
            cached.offer_unpacked(Some(folder), entry.label("-"));
        }
    }
}

/// The hash of the archive as it was before it was signed.
pub fn content_hash(
    store: &Store,
    file: &Location,
    _: &LockEntry,
    algorithm: Algorithm,
) -> Result<Digest, Unread> {
    let bytes = store.bytes(file)?;
    Ok(algorithm.hash(without_signature(&bytes).unwrap_or(bytes).as_slice())?)
}

/// The archive without its signature. `None` if it has none, or none where signing puts it: last.
fn without_signature(zip: &[u8]) -> Option<Vec<u8>> {
    let number = |at: usize, length: usize| {
        let bytes = zip.get(at..at + length)?;
        Some(bytes.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte)))
    };
    let end = memchr::memmem::rfind(zip, END_RECORD)?;
    let (entries, directory) = (number(end + 10, 2)?, number(end + 16, 4)?);
    let signature_record =
        memchr::memmem::rfind(&zip[..end], SIGNATURE_NAME)?.checked_sub(ENTRY_RECORD_BYTES)?;
    let variable_part = number(signature_record + 28, 2)?
        + number(signature_record + 30, 2)?
        + number(signature_record + 32, 2)?;
    if signature_record + ENTRY_RECORD_BYTES + variable_part != end {
        return None;
    }
    let files = zip.get(..number(signature_record + 42, 4)?)?;
    let records = zip.get(directory..signature_record)?;
    let entries = u16::try_from(entries.checked_sub(1)?).ok()?.to_le_bytes();
    let [size, offset] = [records, files].map(|part| (part.len() as u32).to_le_bytes());
    let (head, comment) = (zip.get(end..end + 8)?, zip.get(end + 20..)?);
    Some([files, records, head, &entries, &entries, &size, &offset, comment].concat())
}
