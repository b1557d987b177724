//! The files that ecosystems know by their names.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::{Lock, LockSource, Requests};
use crate::detect::manifest::Manifest;
use crate::ecosystem::{ALL, Ecosystem};
use crate::store::Location;

/// Names, and what a file of such a name is. The scan keeps the text of each of these files,
/// unless its kind has a test that the text fails.
///
/// A name may start with folders, and each part may hold `*`, though not in its extension. It
/// matches in any case, as on Windows and macOS, unless it is all capitals.
pub struct KnownFile(pub &'static [&'static str], pub FileKind);

pub enum FileKind {
    Lockfile(&'static LockFormat),
    /// The same for a format whose files have no name of their own. The function knows one by its start.
    LockfileIf(&'static LockFormat, fn(&str) -> bool),
    /// A binary lockfile. The function gives the text that its reader takes.
    Database(&'static LockFormat, fn(Vec<u8>) -> String),
    /// It gives a package's name and licence.
    Manifest(fn(&str) -> Manifest, Describes),
    /// It asks for dependencies. The command makes a lockfile for them.
    Requests(fn(&str) -> Requests, &'static str),
    /// The same in a file that is no project itself.
    SharedRequests(fn(&str) -> Requests, &'static str),
    /// It may name registries.
    Settings,
    /// An installer's list of packages, whose licence fields are not the project's.
    Record,
    /// Another file that a reader needs.
    Companion,
    /// It shows a package manager that licit does not read. Of several in a folder, the first name is reported.
    Unsupported(&'static str),
    /// The same where the function says whether the text asks for anything.
    UnsupportedIf(&'static str, fn(&str) -> bool),
}

/// Whose manifest a file can be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Describes {
    /// That of an installed, vendored or cached copy.
    Copy,
    /// That of a workspace member or a path dependency.
    Member,
    Both,
    /// It is read for its licence field alone.
    Neither,
}

pub struct LockFormat {
    pub read: fn(&LockSource, &mut Lock),
    /// Fetches what is locked, in the lockfile's folder. `LOCKFILE` stands for the file's name.
    pub fetch_command: &'static str,
    pub lock_command: &'static str,
    /// Where the installer keeps its own record, in this format, relative to the lockfile.
    pub installer_record: Option<&'static str>,
    /// People edit it to ask for a package, as they do a manifest.
    pub is_written_by_hand: bool,
    /// A build writes it about the project's own code. In a dependency it is not read, and its findings count as any file's.
    pub is_derived: bool,
}

impl LockFormat {
    pub const fn new(
        read: fn(&LockSource, &mut Lock),
        fetch_command: &'static str,
        lock_command: &'static str,
    ) -> Self {
        Self {
            read,
            fetch_command,
            lock_command,
            installer_record: None,
            is_written_by_hand: false,
            is_derived: false,
        }
    }
}

type Known = (&'static dyn Ecosystem, &'static KnownFile);

/// Nearly every file of a large tree is turned away by its extension alone.
static BY_EXTENSION: LazyLock<HashMap<String, Vec<(&str, Known)>>> = LazyLock::new(|| {
    let mut index: HashMap<_, Vec<_>> = HashMap::default();
    for &ecosystem in ALL {
        for file in ecosystem.files() {
            for &name in file.0 {
                let extension = Location::new(name).extension().to_ascii_lowercase();
                index.entry(extension).or_default().push((name, (ecosystem, file)));
            }
        }
    }
    index
});

static BY_FOLDER: LazyLock<HashMap<&str, &Vec<(&str, Known)>>> = LazyLock::new(|| {
    let any_name = BY_EXTENSION.get("*").into_iter();
    any_name
        .flat_map(|all| all.iter().map(move |(name, _)| (Location::new(name).name_above(0), all)))
        .collect()
});

/// All that the ecosystems know a file as.
pub fn of(path: &Location) -> impl Iterator<Item = Known> {
    let extension = path.extension();
    let has_capital = extension.bytes().any(|it| it.is_ascii_uppercase());
    let named = if has_capital {
        BY_EXTENSION.get(&extension.to_ascii_lowercase())
    } else {
        BY_EXTENSION.get(extension)
    };
    let named = named.into_iter().flatten();
    // A name that is only `*` may have any extension.
    let named = named.chain(BY_FOLDER.get(path.name_above(0)).into_iter().copied().flatten());
    named.filter(move |(name, _)| matches(name, path)).map(|(_, known)| *known)
}

pub fn lockfile(path: &Location) -> Option<(&'static dyn Ecosystem, &'static LockFormat)> {
    of(path).find_map(|(ecosystem, file)| match file.1 {
        FileKind::Lockfile(format) => Some((ecosystem, format)),
        _ => None,
    })
}

/// The same for a file whose text is at hand, which says more than its name.
pub fn lockfile_with(
    path: &Location,
    text: &str,
) -> Option<(&'static dyn Ecosystem, &'static LockFormat)> {
    let by_text = of(path).find_map(|(ecosystem, file)| match file.1 {
        FileKind::LockfileIf(format, is_one) if is_one(text) => Some((ecosystem, format)),
        _ => None,
    });
    by_text.or_else(|| lockfile(path))
}

/// A format that is known by its start shows itself within this many bytes.
const HEADER: usize = 16 << 10;

/// A text of this many bytes may be only the start of a file.
const LONG_START: usize = 1 << 20;

/// Whether an ecosystem needs the text of a file that starts so.
pub fn is_needed(path: &Location, start: &[u8]) -> bool {
    of(path).any(|(_, file)| match file.1 {
        FileKind::LockfileIf(_, is_one) => is_one(
            start[..start.len().min(HEADER)].utf8_chunks().next().map_or("", |it| it.valid()),
        ),
        FileKind::Lockfile(format) if format.is_derived => !crate::ecosystem::is_installers(path),
        FileKind::UnsupportedIf(_, asks) => {
            start.len() >= LONG_START || asks(&String::from_utf8_lossy(start))
        }
        _ => true,
    })
}

pub fn manifest_reader(path: &Location) -> Option<fn(&str) -> Manifest> {
    of(path).find_map(
        |(_, file)| if let FileKind::Manifest(read, _) = file.1 { Some(read) } else { None },
    )
}

/// Whether the file is the manifest of a copy, or of a member, in this ecosystem.
pub fn describes(path: &Location, ecosystem: &'static dyn Ecosystem, whom: Describes) -> bool {
    of(path).any(|(its, file)| {
        matches!(file.1, FileKind::Manifest(_, it) if [whom, Describes::Both].contains(&it))
            && its == ecosystem
    })
}

pub fn matches(pattern: &str, path: &Location) -> bool {
    // Nearly every path is turned away by its last few bytes.
    let mut ends = pattern.bytes().rev().take_while(|&it| it != b'*').zip(path.bytes().rev());
    let mut parts = path.rsplit('/');
    ends.all(|(wanted, found)| wanted.eq_ignore_ascii_case(&found))
        && pattern
            .rsplit('/')
            .all(|wanted| parts.next().is_some_and(|part| fits(wanted, part.as_bytes())))
}

fn fits(pattern: &str, name: &[u8]) -> bool {
    match pattern.split_once('*') {
        Some((start, rest)) => name.split_at_checked(start.len()).is_some_and(|(head, tail)| {
            head.eq_ignore_ascii_case(start.as_bytes())
                && (0..=tail.len()).any(|at| fits(rest, &tail[at..]))
        }),
        None => {
            name == pattern.as_bytes()
                || name.eq_ignore_ascii_case(pattern.as_bytes())
                    && pattern.contains(char::is_lowercase)
        }
    }
}
