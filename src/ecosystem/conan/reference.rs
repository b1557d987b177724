//! A reference to a recipe: `name/version@user/channel#revision`.

use crate::ecosystem::prelude::*;

/// Each part that is left out is empty.
pub struct Reference<'a> {
    pub name: &'a str,
    pub version: &'a str,
    pub user: &'a str,
    pub channel: &'a str,
    pub revision: &'a str,
}

impl<'a> Reference<'a> {
    /// What may follow it, a time or the binary's identifier, is dropped.
    pub fn parse(written: &'a str) -> Option<Self> {
        let cut = |text: &'a str, mark| text.split_once(mark).unwrap_or((text, ""));
        let (rest, revision) = cut(written.trim().split(['%', ':']).next()?, '#');
        let (release, owner) = cut(rest, '@');
        let ((name, version), (user, channel)) = (cut(release, '/'), cut(owner, '/'));
        let stated = |part: &'a str| if part == "_" { "" } else { part };
        let is_name = |c: char| c.is_ascii_alphanumeric() || "_+.-".contains(c);
        (!name.is_empty() && !version.is_empty() && name.chars().all(is_name)).then(|| Self {
            name,
            version,
            user: stated(user),
            channel: stated(channel),
            revision,
        })
    }

    pub fn of(entry: &'a LockEntry) -> Self {
        let qualifier = |key| entry.qualifiers.iter().find(|it| it.0 == key).map_or("", |it| &it.1);
        Self {
            name: &entry.name,
            version: entry.version.as_deref().unwrap_or_default(),
            user: qualifier("user"),
            channel: qualifier("channel"),
            revision: qualifier("rrev"),
        }
    }

    pub fn entry(&self, line: u32) -> LockEntry {
        // Conan 1 writes 0 where revisions are off.
        let revision = if self.revision == "0" { "" } else { self.revision };
        let qualifiers = [("user", self.user), ("channel", self.channel), ("rrev", revision)];
        let qualifiers = qualifiers.map(|(key, value)| (key, value.into())).into();
        LockEntry { qualifiers, ..LockEntry::new(self.name, Some(self.version), line) }
    }

    pub fn without_revision(&self) -> String {
        let part = |mark, text: &str| {
            if text.is_empty() { String::new() } else { format!("{mark}{text}") }
        };
        format!("{}/{}{}{}", self.name, self.version, part('@', self.user), part('/', self.channel))
    }
}
