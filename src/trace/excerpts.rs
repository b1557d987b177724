//! The lines of a copy and of its origin, for the reports that show the two side by side.

use crate::detect::fingerprint;
use crate::inventory::Located;
use crate::store::{Location, Store};

/// Of a longer copy, only the start is shown.
const MOST_LINES: usize = 120;

/// One side of a copy.
pub struct Excerpt<'a> {
    pub path: &'a str,
    pub start_line: u32,
    pub end_line: u32,
    /// From `start_line` on, as they are written. Empty if the file is gone or has changed.
    pub lines: Vec<String>,
}

/// Keeps what it has unpacked, so one of these should serve a whole report.
pub struct Excerpts<'a> {
    audited: &'a Store,
    origins: Store,
}

impl<'a> Excerpts<'a> {
    pub fn new(audited: &'a Store) -> Self {
        Self { audited, origins: Store::disk() }
    }

    /// The project's side and the origin's. `None` if the finding is no copy.
    pub fn of<'b>(&self, found: &'b Located) -> Option<[Excerpt<'b>; 2]> {
        let (finding, copied) = (&found.finding, found.finding.copied.as_ref()?);
        let ours = text(self.audited, &found.path);
        // An index holds no source, so the origin is read where it was indexed.
        let theirs = text(&self.origins, Location::new(&copied.place))
            .filter(|text| fingerprint::checksum(text) == copied.checksum);
        Some([
            Excerpt::new(&found.path, finding.start_line, finding.end_line, ours),
            Excerpt::new(&copied.path, copied.start_line, copied.end_line, theirs),
        ])
    }
}

/// An archive that is too large to hold is searched for the one file.
fn text(store: &Store, file: &Location) -> Option<String> {
    store.text(file).ok().or_else(|| {
        let (archive, member) = file.archive()?;
        store.first_member(archive, |it| it == member).ok()?
    })
}

impl<'a> Excerpt<'a> {
    fn new(path: &'a str, start_line: u32, end_line: u32, text: Option<String>) -> Self {
        let numbered = (1..=end_line).zip(text.as_deref().unwrap_or_default().lines());
        let lines = numbered.skip_while(|(number, _)| *number < start_line).take(MOST_LINES);
        Self { path, start_line, end_line, lines: lines.map(|(_, line)| line.into()).collect() }
    }

    /// `path:first-last`.
    pub fn span(&self) -> String {
        format!("{}:{}-{}", self.path, self.start_line, self.end_line)
    }
}
