//! NuGet's content hash, which is of the archive as it was before it was signed.

const END_RECORD: &[u8] = b"PK\x05\x06";
const ENTRY_RECORD_BYTES: usize = 46;
const SIGNATURE_NAME: &[u8] = b".signature.p7s";

/// The archive without its signature. `None` if it has none, or none where signing puts it: last.
pub fn without_signature(zip: &[u8]) -> Option<Vec<u8>> {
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
