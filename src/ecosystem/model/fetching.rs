//! What an ecosystem tells `licit fetch`. Nothing here opens a connection.

use std::io::{self, Read, Write};

use base64::Engine;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Address, Lock, LockEntry, PackageSource, Purpose};
use crate::digest::Hashed;
use crate::narrowing::Narrowing;
use crate::store::{Machine, machine};
use crate::walk::Tree;

/// What a package's name or version may keep unescaped in an address.
const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'@')
    .remove(b'+')
    .remove(b'!');

pub struct Fetching {
    /// The addresses at which a registry may have the entry's file, the best first.
    pub links: fn(&Want, &dyn Remote) -> Result<Vec<Link>, Miss>,
    /// The user's own settings for the client.
    pub access: fn() -> Access,
    /// A project's settings file, with its keys for a proxy and for a file of certificates.
    pub project_route: Option<[&'static str; 3]>,
    /// The variables that keep the client from running scripts and from using the network when it is asked.
    pub quiet: &'static [(&'static str, &'static str)],
    /// Where a release is several files: those that the machine lacks, each as an entry with one file name.
    /// They come in groups, and each group is fetched before the lock is read again.
    pub lacking: Option<ListLacking>,
    /// What turns a registry's archive into the one that the entry's hash is of, if they differ and licit can do that.
    pub repack: fn(&LockEntry) -> Option<Repack>,
}

type ListLacking = fn(&Lock, &Machine) -> Vec<Vec<LockEntry>>;
pub type Repack = fn(&LockEntry, &mut dyn Read, &mut dyn Write) -> io::Result<()>;

impl Fetching {
    /// For a lockfile that gives the address of each archive.
    pub const STATED: Self = Self {
        links: |want, _| {
            want.stated(Purpose::Download)
                .next()
                .map(|it| vec![it.clone()])
                .ok_or_else(|| want.no_address())
        },
        access: Access::with_netrc,
        project_route: None,
        quiet: &[],
        lacking: None,
        repack: |_| None,
    };
}

/// One file that the machine lacks.
pub struct Want<'a> {
    pub lock: &'a Lock,
    pub entry: &'a LockEntry,
    /// The entry's addresses, and then the registries that the project's settings have for it.
    pub links: &'a [Link],
    pub tree: Tree<'a>,
    pub machine: &'a Machine,
    pub narrowing: &'a Narrowing,
}

impl Want<'_> {
    pub fn stated(&self, purpose: Purpose) -> impl Iterator<Item = &Link> {
        self.links.iter().filter(move |link| {
            link.statement.as_ref().is_some_and(|it| it.address.purpose == purpose)
        })
    }

    /// The text of the nearest settings file of this name in the project.
    pub fn project_settings(&self, name: &str) -> &str {
        self.lock
            .path
            .ancestors()
            .find_map(|folder| self.tree.text(&folder.child(name)))
            .unwrap_or_default()
    }

    pub fn version(&self) -> Result<&str, Miss> {
        let cure =
            format!("it has no fixed version; lock it with `{}`", self.lock.format.lock_command);
        self.entry.version.as_deref().ok_or(Miss::Failed(cure))
    }

    pub fn no_address(&self) -> Miss {
        Miss::Failed(format!(
            "its lockfile gives no address to fetch it from; run `{}`",
            self.lock.fetch_command()
        ))
    }
}

impl Lock {
    /// Whether `licit fetch` knows where to get an entry.
    pub fn can_fetch(&self, entry: &LockEntry) -> bool {
        match entry.source {
            PackageSource::Registry => {
                self.ecosystem_of(entry).conventions().fetching.is_some()
                    || entry.addresses.iter().any(|it| it.purpose == Purpose::Download)
            }
            PackageSource::Url | PackageSource::Git { commit: Some(_) } => true,
            _ => false,
        }
    }

    /// Whether the entry has a hash of the bytes that `licit fetch` can get.
    pub fn can_verify(&self, entry: &LockEntry) -> bool {
        let can_repack = || {
            self.ecosystem_of(entry)
                .conventions()
                .fetching
                .is_some_and(|it| (it.repack)(entry).is_some())
        };
        !matches!(entry.source, PackageSource::Git { .. })
            && !entry.is_patched
            && entry
                .hashes
                .iter()
                .any(|hash| hash.of != Hashed::Description && (!hash.is_repacked() || can_repack()))
    }

    /// What tells two requests apart. Two lockfiles may want other bytes under one name.
    pub fn request_name(&self, entry: &LockEntry) -> String {
        let hashes = entry.hashes.iter().filter(|_| self.can_verify(entry));
        hashes.fold(self.cache_name(entry), |name, hash| name + " " + &hash.written)
    }

    /// What licit's cache calls an entry's file. A patch is applied to the same file as the entry without it.
    pub fn cache_name(&self, entry: &LockEntry) -> String {
        let conventions = self.ecosystem_of(entry).conventions();
        let is_one_of_several = conventions.fetching.is_some_and(|it| it.lacking.is_some());
        let detail = match &entry.source {
            _ if is_one_of_several => {
                return entry.file_cache_name(
                    conventions.purl_type,
                    entry.file_names.first().map_or("", |it| it),
                );
            }
            PackageSource::Git { commit } => commit.as_deref(),
            _ => entry.platform.as_deref(),
        };
        let address = entry
            .addresses
            .first()
            .map(|it| it.url.clone() + it.query.as_deref().unwrap_or_default());
        let address = address.unwrap_or_default();
        entry.file_cache_name(
            conventions.purl_type,
            &format!("{address} {}", detail.unwrap_or_default()),
        )
    }
}

impl LockEntry {
    pub fn file_cache_name(&self, purl_type: &str, file: &str) -> String {
        format!("{purl_type} {} {file}", self.label(" "))
    }
}

/// Why a file was not fetched. The text holds no secret, and names the way out.
#[derive(Clone, Debug)]
pub enum Miss {
    /// The server does not have it, so the next address is worth a try.
    Absent(String),
    /// The policy forbids the address, or other bytes came.
    Refused(String),
    Failed(String),
}

/// An address, with whose word it is. It may hold a secret, so it is never shown whole.
#[derive(Clone)]
pub struct Link {
    pub url: String,
    /// What the policy judges. `None` for an address from the user's own settings or client.
    pub statement: Option<Statement>,
    /// The address of the page or redirect that gave it.
    pub referrer: Option<String>,
    /// The lockfile may have no hash for this one of the release's files.
    pub may_differ: bool,
}

/// An address as the audited tree states it.
#[derive(Clone)]
pub struct Statement {
    pub address: Address,
    /// The project configures the host, or most of the lockfile uses it.
    pub is_usual: bool,
    /// Most of the lockfile uses the host, and the project does not configure it.
    pub is_implied: bool,
}

impl Link {
    pub fn of_user(url: &str) -> Self {
        Self { url: url.into(), statement: None, referrer: None, may_differ: false }
    }

    pub fn of_project(url: &str) -> Self {
        Self::stated(Statement {
            address: Address::new(url, Purpose::Index),
            is_usual: true,
            is_implied: false,
        })
    }

    /// A prefix such as `sparse+` says what kind of server it is, and is no part of the address.
    pub fn stated(statement: Statement) -> Self {
        let mut parsed = statement.address.parsed();
        if matches!(statement.address.purpose, Purpose::Download | Purpose::Direct) {
            parsed.iter_mut().for_each(|url| url.set_query(statement.address.query.as_deref()));
        }
        let url = parsed.map_or(statement.address.url.clone(), String::from);
        Self { statement: Some(statement), ..Self::of_user(&url) }
    }

    /// Whether it looks like the client's default registry, which a mirror stands in for.
    pub fn is_default(&self) -> bool {
        self.statement.as_ref().is_some_and(|it| {
            it.is_implied
                && it.address.protocol() == "https"
                && it.address.host().is_some_and(|host| !host.contains(':'))
        })
    }

    /// A file in a registry. The path comes from a lockfile, and must not lead out of the registry.
    pub fn below(&self, path: &str) -> Result<Self, Miss> {
        if path.split('/').any(|part| matches!(part, "." | "..")) {
            return Err(Miss::Refused(
                "its name or version is not one that a registry can have".into(),
            ));
        }
        let url =
            format!("{}/{}", self.url.trim_end_matches('/'), utf8_percent_encode(path, IN_PATH));
        Ok(Self { url, ..self.clone() })
    }

    /// The address that a page or a redirect at this one points to.
    pub fn onward(&self, target: &str) -> Result<Self, Miss> {
        let url = url::Url::parse(&self.url).and_then(|base| base.join(target));
        let url =
            url.map_err(|_| Miss::Failed("the server gave an address that is not valid".into()))?;
        Ok(Self { url: url.into(), referrer: Some(self.url.clone()), ..self.clone() })
    }
}

/// What an ecosystem may ask for while it works out an address. Each answer is kept for the run.
pub trait Remote {
    /// A small document, with the address at which it was found.
    fn page(&self, link: &Link) -> Result<(Link, String), Miss>;

    /// What a client prints in a folder that holds only `files`. `None` if it is not installed, or fails.
    fn ask(&self, command: &[&str], files: &[(&str, &str)]) -> Option<String>;
}

/// The user's own settings for reaching a client's registries.
#[derive(Default)]
pub struct Access {
    /// Each address prefix, with the `Authorization` header for it. One without a protocol starts with `//`.
    pub credentials: Vec<(String, String)>,
    pub uses_netrc: bool,
    pub route: Route,
    /// The hosts that need no proxy, parted by commas.
    pub no_proxy: Option<String>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Route {
    pub proxy: Option<String>,
    /// Further trusted certificates, as PEM.
    pub certificates: String,
}

impl Access {
    pub fn with_netrc() -> Self {
        Self { uses_netrc: true, ..Self::default() }
    }

    pub fn basic(user: &str, password: &str) -> String {
        format!(
            "Basic {}",
            base64::engine::general_purpose::STANDARD.encode(format!("{user}:{password}"))
        )
    }

    /// Takes the user and password out of an address in the user's settings, for its whole host.
    pub fn add_url(&mut self, written: &str) {
        let Some(url) = url::Url::parse(written).ok().filter(|url| !url.username().is_empty())
        else {
            return;
        };
        let [user, password] =
            [url.username(), url.password().unwrap_or_default()].map(super::address::decoded);
        self.credentials.push((url.origin().ascii_serialization(), Self::basic(&user, &password)));
    }
}

impl Route {
    pub fn new(proxy: Option<String>, certificate_file: Option<String>) -> Self {
        let file =
            certificate_file.map(|it| machine::expanded(&it, crate::store::Location::new("")));
        Self { proxy, certificates: machine::settings(file) }
    }
}
