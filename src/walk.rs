//! The one pass over the files: it decodes each text, runs the detector, and keeps what later stages need.

mod binary;
mod image;
mod revision;
mod roots;
mod scanner;
mod tree;
mod windows;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use self::revision::scan_revision;
pub use self::roots::Roots;
use self::scanner::FileScanner;
pub use self::tree::Tree;
use crate::detect::fingerprint::Code;
use crate::detect::release::StatedRelease;
use crate::detect::{Detector, Finding};
use crate::ecosystem::model::LockFormat;
use crate::ecosystem::{Ecosystem, LockFragment};
use crate::narrowing::Target;
use crate::store::{Location, LocationBuf, Omissions, Queue, Root, Selection, SkipReason};

const FILES_BETWEEN_PROGRESS: usize = 256;

/// Says whether a later stage needs a file's text. It is told whether the file is a PATH, and how the text starts.
pub type KeepText = fn(&Location, bool, &[u8]) -> bool;

pub struct Options<'a> {
    pub selection: Selection<'a>,
    pub roots: &'a Roots,
    pub keep_text: KeepText,
    /// Whether to fingerprint the code that comes as a stream.
    pub fingerprints: bool,
    /// It picks one of several images.
    pub target: Option<Target>,
    /// Called now and then with the number of files read so far.
    pub progress: &'a (dyn Fn(usize) + Sync),
}

#[derive(Default)]
pub struct Scan {
    /// Every text file that was read, sorted by path.
    pub files: Vec<File>,
    pub omissions: Omissions,
    /// Those of each image, from the lowest up.
    pub layers: Vec<Layer>,
}

#[derive(Clone)]
pub struct Layer {
    pub image: LocationBuf,
    pub name: Arc<str>,
    /// Its files that a later layer deletes or replaces, sorted by path.
    pub removed: Vec<File>,
}

impl Scan {
    /// One scan in the order of paths, whichever thread read what.
    pub fn merged(parts: impl IntoIterator<Item = Self>) -> Self {
        let (mut files, mut omissions, mut layers) = (Vec::new(), Vec::new(), Vec::<Layer>::new());
        for mut part in parts {
            files.append(&mut part.files);
            omissions.push(part.omissions);
            layers.append(&mut part.layers);
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        layers.sort_by(|a, b| a.image.cmp(&b.image));
        Self { files, omissions: Omissions::merged(omissions), layers }
    }
}

#[derive(Clone, Default)]
pub struct File {
    pub path: LocationBuf,
    /// The file was itself a PATH.
    pub named: bool,
    pub findings: Vec<Arc<Finding>>,
    pub lock_fragments: Vec<LockFragment>,
    /// The name and version that its code gives itself.
    pub release: Option<Box<StatedRelease>>,
    /// The decoded text, where `keep_text` asked for it.
    pub text: Option<String>,
    /// Its fingerprints, where `Options::fingerprints` asked for them.
    pub code: Option<Arc<Code>>,
    /// For a binary file: what reads the list of packages in it, which is then its text.
    pub embedded: Option<(&'static dyn Ecosystem, &'static LockFormat)>,
    /// The layer of its image that it comes from.
    pub layer: Option<Arc<str>>,
}

/// Reads each PATH: a folder, a file, an archive or `-`.
pub fn scan(paths: &[PathBuf], options: &Options) -> Scan {
    let queue = Queue::new(Root::distinct(paths), options.selection);
    let files_read = AtomicUsize::new(0);
    let parts = rayon::broadcast(|_| {
        let mut detector = Detector::default();
        let mut scanner = FileScanner::new(options, &mut detector);
        while let Some(job) = queue.next() {
            scanner.read_job(&job);
            let count = files_read.fetch_add(1, Ordering::Relaxed) + 1;
            if count.is_multiple_of(FILES_BETWEEN_PROGRESS) {
                (options.progress)(count);
            }
        }
        // Sorted here, on all cores, the parts only need merging.
        scanner.scan.files.sort_by(|a, b| a.path.cmp(&b.path));
        scanner.scan
    });
    Scan::merged(parts.into_iter().chain([left_out(queue)]))
}

/// Reads a file, an archive or a folder in a cache on the calling thread. Reports call it `shown`.
pub fn scan_cached(
    place: &Location,
    shown: &Location,
    leave_out: &(dyn Fn(&Location) -> Option<SkipReason> + Sync),
    keep_text: KeepText,
    detector: &mut Detector,
) -> Scan {
    scan_one(place, shown, leave_out, keep_text, false, detector)
}

/// The same, with the fingerprints of its code and no text.
pub fn scan_cached_code(
    place: &Location,
    shown: &Location,
    leave_out: &(dyn Fn(&Location) -> Option<SkipReason> + Sync),
    detector: &mut Detector,
) -> Scan {
    scan_one(place, shown, leave_out, |_, _, _| false, true, detector)
}

fn scan_one(
    place: &Location,
    shown: &Location,
    leave_out: &(dyn Fn(&Location) -> Option<SkipReason> + Sync),
    keep_text: KeepText,
    fingerprints: bool,
    detector: &mut Detector,
) -> Scan {
    let selection = Selection { no_ignore: true, leave_out, install_folders: |_, _| Vec::new() };
    let options = Options {
        selection,
        roots: &Roots::default(),
        keep_text,
        fingerprints,
        target: None,
        progress: &|_| {},
    };
    let queue = Queue::new(vec![Root::cached(place, shown)], selection);
    let mut scanner = FileScanner::new(&options, detector);
    while let Some(job) = queue.next() {
        scanner.read_job(&job);
    }
    Scan::merged([scanner.scan, left_out(queue)])
}

fn left_out(queue: Queue) -> Scan {
    Scan { omissions: queue.into_omissions(), ..Scan::default() }
}
