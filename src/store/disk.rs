//! The files of this machine, and the limits on those that are read whole.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{Bytes, Location, LocationBuf, Volume, decode_text, git};

const MAX_WHOLE_MIB: u64 = 256;
const MAX_WHOLE_MILLION_LINES: usize = 5;

pub struct Disk;

pub fn path_of(location: &Location) -> &Path {
    Path::new(if location.is_empty() { "." } else { location })
}

impl Volume for Disk {
    fn read(
        &self,
        file: &Location,
        read: &mut dyn FnMut(Bytes) -> io::Result<()>,
    ) -> io::Result<()> {
        if file.as_str() == "-" {
            return Err(io::Error::other("standard input is read only once, so save it as a file"));
        }
        read(Bytes::File(open(path_of(file))?))
    }

    fn is_file(&self, file: &Location) -> bool {
        path_of(file).symlink_metadata().is_ok_and(|found| found.is_file())
    }

    fn children(&self, folder: &Location) -> Vec<LocationBuf> {
        let listed = fs::read_dir(path_of(folder)).into_iter().flatten().flatten();
        let mut children: Vec<_> =
            listed.map(|child| folder.child(&child.file_name().to_string_lossy())).collect();
        children.sort();
        children
    }

    fn files_below(&self, folder: &Location) -> io::Result<Vec<LocationBuf>> {
        let mut files = Vec::new();
        for found in walkdir::WalkDir::new(path_of(folder)).sort_by_file_name() {
            let found = found?;
            if found.file_type().is_file() {
                files.push(folder.child(&LocationBuf::of_path(found.relative_path())));
            }
        }
        Ok(files)
    }

    fn follow(&self, folder: &Location, name: &str) -> Option<LocationBuf> {
        // Most folders have no such file, and one look says so sooner than resolving each folder above.
        let path =
            Some(path_of(folder).join(name)).filter(|path| path.exists())?.canonicalize().ok()?;
        path.starts_with(path_of(folder).canonicalize().ok()?).then(|| LocationBuf::of_path(&path))
    }

    fn object_id(&self, place: &Location) -> Option<String> {
        let listing = ["--literal-pathspecs", "ls-files", "-z", "--stage", "--", place.name()];
        let records = git::records(path_of(place.folder()), &listing).ok()?;
        Some(records.iter().filter_map(|record| record.split(' ').nth(1)).collect())
    }
}

/// It refuses a pipe, which could block for ever.
fn open(path: &Path) -> io::Result<File> {
    match fs::metadata(path)?.is_file() {
        true => File::open(path),
        false => Err(io::Error::other("it is not a regular file")),
    }
}

pub fn check_size_to_parse(bytes: u64, lines: usize) -> io::Result<()> {
    let limit = if bytes > MAX_WHOLE_MIB << 20 {
        format!("{MAX_WHOLE_MIB} MiB")
    } else if lines > MAX_WHOLE_MILLION_LINES * 1_000_000 {
        format!("{MAX_WHOLE_MILLION_LINES} million lines")
    } else {
        return Ok(());
    };
    let cause = format!("it has to be parsed whole, and is over the limit of {limit}");
    Err(io::Error::new(io::ErrorKind::FileTooLarge, cause))
}

pub fn read_whole(content: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let length = content.take((MAX_WHOLE_MIB << 20) + 1).read_to_end(&mut bytes)?;
    check_size_to_parse(length as u64, 0).map(|()| bytes)
}

pub fn text_to_parse(bytes: &[u8]) -> io::Result<String> {
    let text = decode_text(bytes);
    check_size_to_parse(0, memchr::memchr_iter(b'\n', text.as_bytes()).count()).map(|()| text)
}

/// A file that the user names on the command line.
pub fn read_text(path: &Path) -> io::Result<String> {
    let file = open(path)?;
    check_size_to_parse(file.metadata()?.len(), 0)?;
    text_to_parse(&read_whole(file)?)
}

/// A large file that the user names, of which only the parts that are used get read.
pub fn map(path: &Path) -> io::Result<memmap2::Mmap> {
    // SAFETY: the file must not change while it is mapped. licit replaces an index, and never writes into one.
    unsafe { memmap2::Mmap::map(&open(path)?) }
}

/// An absolute path, with its links followed if it exists.
pub fn resolve(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
}
