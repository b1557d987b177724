//! Where a file or folder is, in the spelling that reports use.

use std::borrow::{Borrow, Cow};
use std::fmt::{self, Write};
use std::ops::Deref;
use std::path::{Component, MAIN_SEPARATOR, Path};

use ref_cast::{RefCastCustom, ref_cast_custom};
use serde::Serialize;

/// What stands between an archive and its member.
const INSIDE: &str = "!/";

/// A path with `/` between its parts, such as `dist/app.tgz!/src/main.c`.
///
/// A folder ends in `/`, and the top folder is empty. In sorted order, the files below a folder
/// therefore stand together, and so do the members of an archive.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash, RefCastCustom, Serialize)]
#[repr(transparent)]
pub struct Location(str);

/// An owned [`Location`].
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct LocationBuf(String);

impl Location {
    #[ref_cast_custom]
    pub const fn new(spelling: &str) -> &Self;

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_folder(&self) -> bool {
        self.is_empty() || self.ends_with('/')
    }

    /// The last part.
    pub fn name(&self) -> &str {
        let path = self.strip_suffix('/').unwrap_or(self);
        &path[path.bytes().rposition(|it| it == b'/').map_or(0, |slash| slash + 1)..]
    }

    /// What follows the last dot in the name, or the whole name if it has none.
    pub fn extension(&self) -> &str {
        let name = self.name();
        &name[name.bytes().rposition(|it| it == b'.').map_or(0, |dot| dot + 1)..]
    }

    /// The folder that holds it.
    pub fn folder(&self) -> &Self {
        let path = self.strip_suffix('/').unwrap_or(self);
        Self::new(&path[..path.len() - self.name().len()])
    }

    /// The folders that hold it, from the nearest to the top.
    pub fn ancestors(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self.folder()), |it| (!it.is_empty()).then(|| it.folder()))
    }

    /// How many folders and archives lie above a file.
    pub fn depth(&self) -> usize {
        memchr::memchr_iter(b'/', self.as_bytes()).count()
    }

    /// The path from `folder` down to here.
    pub fn below(&self, folder: &Self) -> Option<&Self> {
        self.strip_prefix(folder.as_str()).map(Self::new)
    }

    /// The same for a folder or archive that is spelt without its ending. It is empty for `whole` itself.
    pub fn part_of(&self, whole: &Self) -> Option<&Self> {
        let rest = self.below(whole)?;
        let inner = rest.strip_prefix('/').or(rest.strip_prefix(INSIDE)).map(Self::new);
        inner.or(rest.is_empty().then_some(rest))
    }

    /// The folders and archives that hold it, spelt without their endings, from the top down.
    pub fn wholes(&self) -> impl DoubleEndedIterator<Item = &Self> {
        self.match_indices(['/', '!']).map(|(end, _)| Self::new(&self[..end]))
    }

    /// This, taken as a folder.
    pub fn as_folder(&self) -> LocationBuf {
        [self.as_str(), if self.is_folder() { "" } else { "/" }].concat().into()
    }

    /// A folder without its last `/`, or the archive whose top folder this is.
    pub fn as_whole(&self) -> &Self {
        Self::new(self.strip_suffix(INSIDE).or(self.strip_suffix('/')).unwrap_or(self))
    }

    /// What this folder holds under a name that licit chose or listed.
    pub fn child(&self, name: &str) -> LocationBuf {
        [self.as_str(), if self.is_folder() || name.is_empty() { "" } else { "/" }, name]
            .concat()
            .into()
    }

    /// The same for a name from an audited file. `None` if it could lead out of the folder on any system.
    pub fn inside(&self, relative: &str) -> Option<LocationBuf> {
        let is_plain = |part: &str| {
            !part.trim_matches(['.', ' ']).is_empty() && !part.contains(['\\', ':', '\0'])
        };
        relative.split('/').all(is_plain).then(|| self.child(relative))
    }

    /// The file that a path in a manifest leads to from this folder.
    pub fn join(&self, relative: &str) -> LocationBuf {
        let mut file = self.join_folder(relative);
        file.0.pop();
        file
    }

    /// The folder that a path in a manifest leads to from this folder.
    pub fn join_folder(&self, relative: &str) -> LocationBuf {
        let mut path =
            LocationBuf::from(if relative.starts_with('/') { "/" } else { self.as_str() });
        for part in relative.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
            if part == ".." && !matches!(path.name(), "" | "..") {
                path.0.truncate(path.folder().len());
            } else {
                path.0.extend([part, "/"]);
            }
        }
        path
    }

    /// The same, if it lies inside this folder.
    pub fn subfolder(&self, relative: &str) -> Option<LocationBuf> {
        let folder = self.join_folder(relative);
        let is_inside =
            |rest: &Self| !rest.is_empty() && !rest.starts_with('/') && !rest.starts_with("../");
        folder.below(self).is_some_and(is_inside).then_some(folder)
    }

    /// The name of the folder that lies so many levels above, from 0 on.
    pub fn name_above(&self, levels: usize) -> &str {
        self.ancestors().nth(levels).map_or("", Self::name)
    }

    /// The top folder inside this archive.
    pub fn members(&self) -> LocationBuf {
        [self.as_str(), INSIDE].concat().into()
    }

    /// The innermost archive that holds it, and its path in there.
    pub fn archive(&self) -> Option<(&Self, &Self)> {
        self.rsplit_once(INSIDE).map(|(archive, member)| (Self::new(archive), Self::new(member)))
    }

    /// The file itself, or the outermost archive that holds it.
    pub fn outermost(&self) -> &Self {
        self.split_once(INSIDE).map_or(self, |(archive, _)| Self::new(archive))
    }

    pub fn is_member(&self) -> bool {
        self.contains(INSIDE)
    }

    /// Whether it comes out of an archive or from standard input, so that reading it again is dear or impossible.
    pub fn is_streamed(&self) -> bool {
        self.is_member() || self.as_str() == "-"
    }

    /// The deepest folder that holds all of `files`.
    pub fn common_folder<'a>(mut files: impl Iterator<Item = &'a Self>) -> &'a Self {
        let first = files.next().map_or(Self::new(""), Self::folder);
        files.fold(first, |folder, file| {
            let mut above = std::iter::once(folder).chain(folder.ancestors());
            above.find(|folder| file.below(folder).is_some()).unwrap_or(Self::new(""))
        })
    }
}

/// Bytes that are not UTF-8 become `\xNN`, so that two such names never look the same.
pub fn escaped(name: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(name) {
        return text.into();
    }
    let mut text = String::new();
    for chunk in name.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text.into()
}

impl LocationBuf {
    /// A path of this system, without `./` and without a last `/`.
    pub fn of_path(path: &Path) -> Self {
        path.components().fold(Self::default(), |start, part| match part {
            Component::CurDir => start,
            Component::RootDir => Self(start.0 + "/"),
            _ => start
                .child(&escaped(part.as_os_str().as_encoded_bytes()).replace(MAIN_SEPARATOR, "/")),
        })
    }
}

impl<Spelling: Into<String>> From<Spelling> for LocationBuf {
    fn from(spelling: Spelling) -> Self {
        Self(spelling.into())
    }
}

impl ToOwned for Location {
    type Owned = LocationBuf;

    fn to_owned(&self) -> LocationBuf {
        self.0.into()
    }
}

impl Deref for Location {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Deref for LocationBuf {
    type Target = Location;

    fn deref(&self) -> &Location {
        Location::new(&self.0)
    }
}

impl Borrow<Location> for LocationBuf {
    fn borrow(&self) -> &Location {
        self
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self)
    }
}

impl fmt::Display for LocationBuf {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self)
    }
}
