//! Takes the list of packages from a binary file that has one.

use std::io::{self, Read};

use super::File;
use super::scanner::StreamContext;
use crate::ecosystem::ALL;
use crate::ecosystem::model::{FileKind, known_file};
use crate::role;
use crate::store::executable::{self, Sections};
use crate::store::{Bytes, Location, SkipReason, read_whole};

/// A program in an archive is held in memory, as the table of its sections comes last.
const MAX_PROGRAM_BYTES: usize = 512 << 20;

/// The file with that list as its text, or else why it is skipped. `within` is its path from its PATH down.
pub fn read(
    head: &[u8],
    bytes: Bytes,
    context: StreamContext,
    within: &Location,
    buffer: &mut Vec<u8>,
) -> io::Result<Result<File, SkipReason>> {
    let file = |embedded, text| File {
        path: context.path.to_owned(),
        named: context.named,
        text: Some(text),
        embedded: Some(embedded),
        ..File::default()
    };
    let database = known_file::of(context.path).find_map(|(ecosystem, known)| match known.1 {
        FileKind::Database(format, extract) => Some(((ecosystem, format), extract)),
        _ => None,
    });
    if let Some((reader, extract)) = database {
        return Ok(Ok(file(reader, extract(read_whole(head.chain(bytes))?))));
    }
    // A dependency's own licence speaks for its programs.
    let is_library = within.name().contains(".so") && matches!(bytes, Bytes::Stream(_));
    if !executable::is_one(head) || !context.named && (is_library || role::is_of_others(within)) {
        return Ok(Err(SkipReason::Binary));
    }
    let list = |sections: Sections| {
        let mut readers = ALL
            .iter()
            .filter_map(|&ecosystem| Some((ecosystem, ecosystem.conventions().in_programs?)));
        readers.find_map(|(ecosystem, (format, extract))| {
            Some(file((ecosystem, format), extract(sections)?))
        })
    };
    let found = match bytes {
        Bytes::File(opened) => executable::with_sections(&object::ReadCache::new(opened), list),
        Bytes::Stream(rest) => {
            buffer.clear();
            // Untouched pages cost nothing, and growing would copy what was read.
            let _ = buffer.try_reserve_exact(MAX_PROGRAM_BYTES + 1);
            if head.chain(rest).take(MAX_PROGRAM_BYTES as u64 + 1).read_to_end(buffer)?
                > MAX_PROGRAM_BYTES
            {
                let cause = format!(
                    "it is a program in an archive, and over the limit of {} MiB",
                    MAX_PROGRAM_BYTES >> 20
                );
                return Ok(Err(SkipReason::UnreadArchive(cause)));
            }
            executable::with_sections(&buffer[..], list)
        }
    };
    let is_named = context.named;
    let is_program = is_named || found.is_some();
    Ok(found.flatten().ok_or(if is_program {
        SkipReason::Program { is_named }
    } else {
        SkipReason::Binary
    }))
}
