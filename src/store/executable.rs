//! The sections of an ELF, Mach-O or PE file.

use object::read::macho::{FatArch, MachOFatFile32};
use object::{FileKind, Object, ObjectSection, ReadRef};

/// A section that holds a list of packages is far smaller, and the data that one is searched in rarely larger.
const MAX_SECTION_BYTES: u64 = 256 << 20;

/// Gives the bytes of the section with a name.
pub type Sections<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

pub fn is_one(head: &[u8]) -> bool {
    match head {
        [0x7F, b'E', b'L', b'F', ..] | [0xCE | 0xCF, 0xFA, 0xED, 0xFE, ..] | [b'M', b'Z', ..] => {
            true
        }
        // A Java class starts the same, and then has a far higher number than any count of processors.
        [0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, count, ..] => *count < 20,
        _ => false,
    }
}

/// `None` if the file does not parse. Of a file for several processors, the first part is read.
pub fn with_sections<'a, T>(data: impl ReadRef<'a>, then: impl FnOnce(Sections) -> T) -> Option<T> {
    match FileKind::parse(data).ok()? {
        FileKind::MachOFat32 => {
            of_part(MachOFatFile32::parse(data).ok()?.arches().first()?.data(data).ok()?, then)
        }
        _ => of_part(data, then),
    }
}

fn of_part<'a, T>(data: impl ReadRef<'a>, then: impl FnOnce(Sections) -> T) -> Option<T> {
    let file = object::File::parse(data).ok()?;
    let bytes = |name: &str| {
        Some(
            file.section_by_name(name)
                .filter(|it| it.size() <= MAX_SECTION_BYTES)?
                .data()
                .ok()?
                .to_vec(),
        )
    };
    Some(then(&bytes))
}
