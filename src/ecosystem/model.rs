//! The vocabulary that the ecosystems and the inventory share. It names no ecosystem.

pub mod address;
mod budget;
mod cached;
mod conventions;
mod copy;
mod entry;
pub mod fetching;
pub mod fragment;
pub mod known_file;
mod line;
mod lock;
mod member;
mod request;
mod source;
pub mod system;

pub use self::address::{Address, Purpose};
pub use self::budget::{LockBudget, MAX_ENTRIES};
pub use self::cached::{Cached, Candidate, Certainty};
pub use self::conventions::{Conventions, Release};
pub use self::copy::{ChecksumList, PackageCopy, Vendoring};
pub use self::entry::{Edge, LockEntry, PackageSource};
pub use self::fragment::LockFragment;
pub use self::known_file::{Describes, FileKind, KnownFile, LockFormat};
pub use self::line::{Line, unquoted};
pub use self::lock::{Include, Lock, Names};
pub use self::member::Member;
pub use self::request::{
    Request, Requests, files_after, flattened, keys, numbered_lines, requests_in,
};
pub use self::source::{LockSource, Surroundings};
