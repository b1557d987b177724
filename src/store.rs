//! The one way to reach a file: in a folder, in an archive, in a git revision or in a cache.
//!
//! No other stage touches the file system. What cannot be read is an [`Unread`], which the caller has
//! to turn into `not-covered`, or a [`ReadError`], which makes the run exit with 2.

pub mod archive;
mod checkout;
pub mod decode;
mod disk;
pub mod executable;
mod fetched;
mod git;
pub mod image;
mod installs;
mod layer;
mod listing;
mod location;
pub mod machine;
mod memo;
mod omission;
mod queue;
mod revision;
mod root;
pub mod rpm;
mod zstd;

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::sync::Arc;

use self::archive::{Archive, ArchiveBudget, Format, Member};
pub use self::checkout::Checkout;
pub use self::decode::decode_text;
pub use self::disk::{check_size_to_parse, map, read_text, read_whole, resolve};
pub use self::fetched::{Draft, Fetched};
pub use self::git::declared_submodules;
use self::image::{Blobs, Image};
pub use self::installs::{InstallFolders, Installs};
pub use self::layer::Overlay;
pub use self::listing::{Job, Selection, is_version_control};
pub use self::location::{Location, LocationBuf};
pub use self::machine::Machine;
pub use self::memo::Memo;
pub use self::omission::{Omissions, ReadError, SkipReason, Skipped};
pub use self::queue::Queue;
pub use self::revision::{Revision, Tracked, WorkTree};
pub use self::root::{RepositoryPaths, Root, project_top};
use crate::digest::{Algorithm, Digest};
use crate::narrowing::Target;

/// What holds the files that lie in no archive: the disk, or a git revision.
pub trait Volume: Send + Sync {
    fn read(
        &self,
        file: &Location,
        read: &mut dyn FnMut(Bytes) -> io::Result<()>,
    ) -> io::Result<()>;
    /// False for a link, which could lead anywhere.
    fn is_file(&self, file: &Location) -> bool;
    /// What lies directly in a folder, sorted, and spelt without a last `/`.
    fn children(&self, folder: &Location) -> Vec<LocationBuf>;
    fn files_below(&self, folder: &Location) -> io::Result<Vec<LocationBuf>>;
    /// The file that a name leads to, unless a link or a `..` takes it out of the folder.
    fn follow(&self, folder: &Location, name: &str) -> Option<LocationBuf>;
    /// Git's name for what it tracks at a place that has no files, such as an empty submodule.
    fn object_id(&self, place: &Location) -> Option<String>;
}

/// The content of one file. A file of its own can be read from its end, as a zip needs.
pub enum Bytes<'a> {
    File(std::fs::File),
    Stream(&'a mut dyn Read),
}

impl Bytes<'_> {
    /// An image's index may come last, so only a file of its own can be read as one.
    pub fn image(&self, format: Format) -> Option<Blobs> {
        if let (Self::File(file), Format::Tar) = (self, format) {
            Blobs::in_archive(file)
        } else {
            None
        }
    }
}

impl Read for Bytes<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.read(buffer),
            Self::Stream(stream) => stream.read(buffer),
        }
    }
}

/// Why a file could not be read. It names no path, since that may be one of the machine.
#[derive(Clone, Debug)]
pub struct Unread(pub String);

impl From<io::Error> for Unread {
    fn from(error: io::Error) -> Self {
        Self(error.to_string())
    }
}

/// The digest of each file below a folder, by its path from there.
pub type Digests = BTreeMap<String, Digest>;

/// An archive is a stream, so one pass over it serves all requests of a kind.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Pass {
    Digests(Algorithm),
    /// The bytes of the members with this extension.
    Contents(String),
}

type Members = Arc<BTreeMap<LocationBuf, Vec<u8>>>;

impl Default for Store {
    fn default() -> Self {
        Self::disk()
    }
}

/// A volume, and the insides of its archives.
pub struct Store {
    volume: Arc<dyn Volume>,
    /// It picks one of several images.
    target: Option<Target>,
    passes: Memo<(LocationBuf, Pass), Result<Members, Unread>>,
}

impl Store {
    pub fn disk() -> Self {
        Self::of(Arc::new(disk::Disk))
    }

    pub fn of(volume: Arc<dyn Volume>) -> Self {
        Self { volume, target: None, passes: Memo::default() }
    }

    pub fn for_target(self, target: Option<Target>) -> Self {
        Self { target, ..self }
    }

    /// False for a member of an archive, and for a link.
    pub fn is_file(&self, file: &Location) -> bool {
        self.volume.is_file(file)
    }

    /// Nothing for a folder in an archive, or one that cannot be listed.
    pub fn children(&self, folder: &Location) -> Vec<LocationBuf> {
        self.volume.children(folder)
    }

    pub fn bytes(&self, file: &Location) -> Result<Vec<u8>, Unread> {
        match self.archive_of(file) {
            Some(archive) => self.member(archive, file, Pass::Contents(file.extension().into())),
            None => self.with(file, |bytes| disk::read_whole(bytes)),
        }
    }

    pub fn text(&self, file: &Location) -> Result<String, Unread> {
        Ok(disk::text_to_parse(&self.bytes(file)?)?)
    }

    pub fn text_within(&self, folder: &Location, name: &str) -> Option<String> {
        self.text(&self.volume.follow(folder, name)?).ok()
    }

    /// Something that changes whenever a file or folder does that cannot be read whole.
    pub fn stand_in(&self, place: &Location) -> String {
        let digest = |file| self.digest(file, Algorithm::Sha256).ok().map(|digest| digest.hex());
        let known = digest(place).or_else(|| digest(place.outermost()));
        known.or_else(|| self.volume.object_id(place)).unwrap_or_default()
    }

    /// The text of a settings file. Most projects and users have none, which reads as an empty one.
    pub fn settings(&self, file: &Location) -> String {
        self.text(file).unwrap_or_default()
    }

    /// The folder inside a project that one of its settings files gives under a key.
    pub fn configured_folder(
        &self,
        project: &Location,
        file: &str,
        key: &str,
    ) -> Option<LocationBuf> {
        project.subfolder(machine::value_of(&self.text_within(project, file)?, key)?)
    }

    pub fn digest(&self, file: &Location, algorithm: Algorithm) -> Result<Digest, Unread> {
        match self.archive_of(file) {
            Some(archive) => {
                let bytes = self.member(archive, file, Pass::Digests(algorithm))?;
                Ok(Digest { algorithm, bytes })
            }
            None => self.with(file, |bytes| algorithm.hash(bytes)),
        }
    }

    /// Covers every plain file, whether or not it was scanned.
    pub fn digests(&self, folder: &Location, algorithm: Algorithm) -> Result<Digests, Unread> {
        let relative = |file: &Location| file.below(folder).map(ToString::to_string);
        let Some(archive) = self.archive_of(folder) else {
            let files = self.volume.files_below(folder)?;
            let hashed = |file: &LocationBuf| {
                Ok((relative(file).unwrap_or_default(), self.digest(file, algorithm)?))
            };
            return files.iter().map(hashed).collect();
        };
        let members = self.pass(archive, Pass::Digests(algorithm))?;
        let below = members.range(folder.to_owned()..).map_while(|(file, bytes)| {
            Some((relative(file)?, Digest { algorithm, bytes: bytes.clone() }))
        });
        Ok(below.collect())
    }

    /// The text of the first member whose path in the archive is wanted. The rest is not unpacked.
    pub fn first_member(
        &self,
        archive: &Location,
        is_wanted: impl Fn(&Location) -> bool,
    ) -> Result<Option<String>, Unread> {
        let mut text = None;
        self.each_member(archive, &mut |file, member| match member {
            Member::File(bytes) if file.part_of(archive).is_some_and(&is_wanted) => {
                text = Some(disk::text_to_parse(&disk::read_whole(bytes)?)?);
                Ok(ControlFlow::Break(()))
            }
            _ => Ok(ControlFlow::Continue(())),
        })?;
        Ok(text)
    }

    /// A real folder's name may end in `!` too.
    fn archive_of<'a>(&self, file: &'a Location) -> Option<&'a Location> {
        let (archive, _) = file.archive()?;
        self.children(&archive.members()).is_empty().then_some(archive)
    }

    fn with<T>(
        &self,
        file: &Location,
        mut read: impl FnMut(Bytes) -> io::Result<T>,
    ) -> Result<T, Unread> {
        if self.archive_of(file).is_some() {
            return Ok(read(Bytes::Stream(&mut self.bytes(file)?.as_slice()))?);
        }
        let mut result = None;
        self.volume.read(file, &mut |bytes| read(bytes).map(|value| result = Some(value)))?;
        result.ok_or_else(|| io::Error::from(io::ErrorKind::NotFound).into())
    }

    fn member(&self, archive: &Location, file: &Location, pass: Pass) -> Result<Vec<u8>, Unread> {
        let members = self.pass(archive, pass)?;
        members.get(file).cloned().ok_or_else(|| Unread("its archive has no such file".into()))
    }

    fn pass(&self, archive: &Location, pass: Pass) -> Result<Members, Unread> {
        self.passes.get((archive.to_owned(), pass.clone()), || {
            let (mut members, mut held) = (BTreeMap::new(), 0);
            self.each_member(archive, &mut |file, member| {
                let value = match (member, &pass) {
                    (Member::File(bytes), Pass::Digests(kind)) => Some(kind.hash(bytes)?.bytes),
                    (Member::File(bytes), Pass::Contents(kind)) if file.extension() == kind => {
                        Some(disk::read_whole(bytes)?)
                    }
                    (Member::HardLink(target), _) => members.get(&target).cloned(),
                    _ => None,
                };
                held += value.as_ref().map_or(0, Vec::len) as u64;
                check_size_to_parse(held, 0)?;
                members.extend(value.map(|value| (file, value)));
                Ok(ControlFlow::Continue(()))
            })?;
            Ok(Arc::new(members))
        })
    }

    fn each_member(&self, location: &Location, visit: &mut archive::Visit) -> Result<(), Unread> {
        if let Some(blobs) = Blobs::in_folder(location) {
            return Ok(each_in_image(&blobs.image(self.target)?, location, visit)?);
        }
        self.with(location, |mut bytes| {
            let (budget, head) = (ArchiveBudget::new(&bytes), archive::head(&mut bytes)?);
            let format = Format::of(&head).unwrap_or(Format::by_name(location));
            match bytes.image(format) {
                Some(blobs) => each_in_image(&blobs.image(self.target)?, location, visit),
                None => Archive { location, budget: &budget }.read(format, &head, bytes, visit),
            }
        })
    }
}

/// Visits the files of the final file system.
fn each_in_image(image: &Image, location: &Location, visit: &mut archive::Visit) -> io::Result<()> {
    let mut overlay = Overlay::default();
    for layer in image.layers.iter().rev() {
        let (budget, mut files) =
            (ArchiveBudget::of_layer(image.blobs.open(&layer.file)?.left), Vec::new());
        image.read_layer(layer, budget.limit, |tar| {
            Archive { location, budget: &budget }.read(
                Format::Tar,
                &[],
                Bytes::Stream(tar),
                &mut |file, member| {
                    files.push(file.clone());
                    if overlay.hides(&file) || Overlay::is_whiteout(&file) {
                        Ok(ControlFlow::Continue(()))
                    } else {
                        visit(file, member)
                    }
                },
            )
        })?;
        files.iter().for_each(|file| overlay.add(file, &location.members()));
    }
    Ok(())
}
