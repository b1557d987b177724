//! Container images: a `docker save` file, an OCI archive or an OCI folder.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Location, LocationBuf, disk};
use crate::digest::{Digest, Hash};
use crate::narrowing::Target;
use crate::syntax::{self, Node};

const OCI_MARK: &str = "oci-layout";
const OCI_INDEX: &str = "index.json";
const DOCKER_INDEX: &str = "manifest.json";

/// Of indexes inside one another, and of the links in an archive.
const MAX_NESTING: usize = 4;
const MAX_LAYERS: usize = 512;
const MAX_IMAGES: usize = 256;

/// Where the image's files lie.
pub enum Blobs {
    Folder(LocationBuf),
    /// The archive, with the start and the length of each file in it.
    Archive(Arc<File>, HashMap<LocationBuf, (u64, u64)>),
}

/// A part of a file. Several threads may read one file, so each keeps its own position.
pub struct Blob {
    file: Arc<File>,
    at: u64,
    pub left: u64,
}

pub struct Image {
    pub blobs: Blobs,
    /// From the lowest up.
    pub layers: Vec<Layer>,
    /// Such as `linux/amd64`. It is empty if the image does not say.
    pub platform: String,
    /// The platforms of the other images beside it.
    pub others: Vec<String>,
}

pub struct Layer {
    pub file: String,
    /// The digest of its unpacked tar, by which Docker shows it.
    pub name: String,
    /// That of the file as it is stored, where the image gives one.
    pub stored: Option<Digest>,
}

/// Whether an image may hold a file of this name. With any other file, it is an ordinary archive or folder.
fn is_part(name: &str) -> bool {
    let stem = name.trim_start_matches("sha256:").split(['/', '.']).next().unwrap_or_default();
    stem.len() == 64 && stem.bytes().all(|it| it.is_ascii_hexdigit())
        || matches!(
            name.split('/').next(),
            Some(OCI_MARK | OCI_INDEX | DOCKER_INDEX | "repositories" | "blobs" | "ingest")
        )
}

/// Whether the file shows that the archive or folder right around it is an image.
pub fn is_mark(file: &Location) -> bool {
    let is_layer = file.name() == "layer.tar" && is_part(file.name_above(0));
    is_layer
        || matches!(file.name(), OCI_MARK | "repositories")
            && file.folder().is_member()
            && file.folder().name().ends_with('!')
}

impl Blobs {
    pub fn in_folder(folder: &Location) -> Option<Self> {
        let names = std::fs::read_dir(disk::path_of(folder))
            .ok()
            .filter(|_| disk::path_of(&folder.child(OCI_MARK)).is_file())?;
        names
            .flatten()
            .all(|it| is_part(&it.file_name().to_string_lossy()))
            .then(|| Self::Folder(folder.to_owned()))
    }

    /// Only the headers are read. An image that is cut off is still one, and lacks its last files.
    pub fn in_archive(mut file: &File) -> Option<Self> {
        file.rewind().ok()?;
        let (mut archive, mut places, mut links) =
            (tar::Archive::new(file), HashMap::default(), Vec::new());
        for entry in
            archive.entries_with_seek().ok()?.map_while(Result::ok).take(MAX_LAYERS * MAX_IMAGES)
        {
            let name = Location::new("").join(&String::from_utf8_lossy(&entry.path_bytes()));
            (name.is_empty() || is_part(&name)).then_some(())?;
            match entry.link_name_bytes() {
                Some(target) => {
                    links.push((name.folder().join(&String::from_utf8_lossy(&target)), name))
                }
                None => drop(places.insert(name, (entry.raw_file_position(), entry.size()))),
            }
        }
        for (target, name) in links {
            places.extend(places.get(&target).copied().map(|place| (name, place)));
        }
        let has_index =
            [OCI_MARK, DOCKER_INDEX].iter().any(|it| places.contains_key(Location::new(it)));
        let has_blob = places.keys().any(|it| it.len() >= 64);
        (has_index && has_blob)
            .then(|| Some(Self::Archive(Arc::new(file.try_clone().ok()?), places)))?
    }

    pub fn open(&self, name: &str) -> io::Result<Blob> {
        let absent = || io::Error::new(io::ErrorKind::NotFound, format!("{name} is missing"));
        match self {
            Self::Folder(folder) => {
                let place = folder.inside(name).ok_or_else(absent)?;
                Path::new(place.as_str())
                    .symlink_metadata()
                    .is_ok_and(|it| it.is_file())
                    .then_some(())
                    .ok_or_else(absent)?;
                let file = File::open(place.as_str())?;
                Ok(Blob { left: file.metadata()?.len(), file: Arc::new(file), at: 0 })
            }
            Self::Archive(file, places) => {
                let &(at, left) = places.get(&Location::new("").join(name)).ok_or_else(absent)?;
                Ok(Blob { file: file.clone(), at, left })
            }
        }
    }

    fn json(&self, name: &str) -> io::Result<Node> {
        let bytes = disk::read_whole(self.open(name)?)?;
        if let Some(expected) = digest_in(name)
            && expected.algorithm.hash(&bytes[..])? != expected
        {
            return Err(io::Error::other(format!("{name} does not have its digest")));
        }
        syntax::json(&disk::text_to_parse(&bytes)?)
            .map_err(|error| io::Error::other(format!("{name} does not parse: {error}")))
    }

    /// The name of each image's configuration, and those of its layers.
    fn manifests(
        &self,
        index: &Node,
        depth: usize,
        found: &mut Vec<(String, Vec<String>)>,
    ) -> io::Result<()> {
        let file = |it: &Node| {
            format!("blobs/{}", it.get("digest").str().unwrap_or_default().replace(':', "/"))
        };
        let listed = index.get("manifests").items().iter().take(MAX_IMAGES);
        // An attestation is listed as an image for no platform.
        for listed in listed.filter(|it| it.get("platform").get("os").str() != Some("unknown")) {
            match self.json(&file(listed)) {
                _ if found.len() > MAX_IMAGES => break,
                // An export of one platform still lists the others.
                Err(error) if error.kind() == io::ErrorKind::NotFound && depth > 0 => {}
                Err(error) => return Err(error),
                Ok(inner) if inner.get("manifests").is_list() && depth < MAX_NESTING => {
                    self.manifests(&inner, depth + 1, found)?
                }
                Ok(manifest) => found.push((
                    file(manifest.get("config")),
                    manifest.get("layers").items().iter().map(file).collect(),
                )),
            }
        }
        Ok(())
    }

    /// The image for the target. Without one, it is that for this machine's processor, or else the first.
    pub fn image(self, target: Option<Target>) -> io::Result<Image> {
        let mut manifests = Vec::new();
        if self.open(OCI_INDEX).is_ok() || self.open(DOCKER_INDEX).is_err() {
            self.manifests(&self.json(OCI_INDEX)?, 0, &mut manifests)?;
        } else {
            let described = |it: &Node| {
                (
                    it.get("Config").str().unwrap_or_default().into(),
                    it.get("Layers").strings().map(String::from).collect(),
                )
            };
            manifests
                .extend(self.json(DOCKER_INDEX)?.items().iter().take(MAX_IMAGES).map(described));
        }
        // One image may have several tags.
        manifests.dedup();
        let configs = manifests
            .iter()
            .map(|(config, _)| self.json(config))
            .collect::<io::Result<Vec<_>>>()?;
        let platform = |config: &Node| {
            ["os", "architecture"]
                .iter()
                .filter_map(|key| config.get(key).str())
                .collect::<Vec<_>>()
                .join("/")
        };
        let mut platforms: Vec<_> = configs.iter().map(platform).collect();
        let first_for = |os: &str, arch: &str| {
            platforms.iter().position(|it| {
                it.is_empty()
                    || Target::parse(it).is_ok_and(|it| (it.os(), it.arch()) == (os, arch))
            })
        };
        let at = match target {
            _ if manifests.is_empty() => return Err(io::Error::other("it lists no image")),
            None => first_for("linux", std::env::consts::ARCH).unwrap_or(0),
            Some(target) => first_for(target.os(), target.arch()).ok_or_else(|| {
                io::Error::other(format!(
                    "it is for {}, and --target names {}",
                    platforms.join(" and "),
                    target.triple()
                ))
            })?,
        };
        let (files, names) = (&manifests[at].1, configs[at].get("rootfs").get("diff_ids").items());
        if files.len() > MAX_LAYERS {
            return Err(io::Error::other(format!(
                "it has more than the limit of {MAX_LAYERS} layers"
            )));
        }
        let layers = files.iter().enumerate().map(|(at, file)| Layer {
            file: file.clone(),
            name: names
                .get(at)
                .and_then(Node::str)
                .map_or_else(|| file.trim_start_matches("blobs/").replace('/', ":"), String::from),
            stored: digest_in(file).filter(|_| file.starts_with("blobs/")),
        });
        Ok(Image {
            layers: layers.collect(),
            platform: platforms.remove(at),
            others: platforms,
            blobs: self,
        })
    }
}

/// The digest that a file is named for.
fn digest_in(name: &str) -> Option<Digest> {
    let written = match name.strip_prefix("blobs/") {
        Some(rest) => rest.replace('/', ":"),
        None => format!("sha256:{}", name.strip_suffix(".json")?),
    };
    Hash::prefixed(&written)?.digest.ok()
}

impl Blob {
    pub fn buffered(self) -> BufReader<Self> {
        BufReader::with_capacity(256 << 10, self)
    }
}

impl Read for Blob {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(usize::try_from(self.left).unwrap_or(usize::MAX));
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::read_at(&*self.file, &mut buffer[..most], self.at)?;
        #[cfg(windows)]
        let count =
            std::os::windows::fs::FileExt::seek_read(&*self.file, &mut buffer[..most], self.at)?;
        (self.at, self.left) = (self.at + count as u64, self.left - count as u64);
        Ok(count)
    }
}
