//! The header of an RPM package, which an `.rpm` file and the database of installed ones share.

use std::io::{self, Read};

use serde_json::{Map, Value};

use super::disk;

/// The text member that stands for an `.rpm` file's header.
pub const HEADER_MEMBER: &str = ".rpm-header.json";

const LEAD_BYTES: u64 = 96;
const INDEX_ENTRY_BYTES: usize = 16;

const TAGS: [(u32, &str); 13] = [
    (1000, "name"),
    (1001, "version"),
    (1002, "release"),
    (1003, "epoch"),
    (1011, "vendor"),
    (1014, "license"),
    (1022, "arch"),
    (1044, "source"),
    (1047, "provides"),
    (1049, "requires"),
    (1116, "folder_of"),
    (1117, "files"),
    (1118, "folders"),
];

fn number(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

/// The fields that licit needs, each as a list. `blob` starts at the header's two counts.
pub fn fields(blob: &[u8]) -> Option<Value> {
    let (index, data) =
        blob.get(8..)?.split_at_checked(number(blob, 0)?.checked_mul(INDEX_ENTRY_BYTES)?)?;
    let mut fields = Map::new();
    for entry in index.chunks(INDEX_ENTRY_BYTES) {
        let [tag, kind, start, count] =
            [0, 4, 8, 12].map(|at| number(entry, at).unwrap_or_default());
        let Some((_, key)) =
            TAGS.iter().find(|(its, key)| *its as usize == tag && !fields.contains_key(*key))
        else {
            continue;
        };
        let data = data.get(start..)?;
        let values: Vec<Value> = match kind {
            4 => {
                data.chunks(4).take(count).filter_map(|it| number(it, 0)).map(Value::from).collect()
            }
            _ => data
                .split(|&byte| byte == 0)
                .take(count)
                .map(|it| String::from_utf8_lossy(it).into())
                .collect(),
        };
        fields.insert((*key).into(), values.into());
    }
    fields.contains_key("name").then_some(fields.into())
}

/// Reads an `.rpm` file up to its payload, and returns its header's fields.
pub fn read_header(source: &mut dyn Read) -> io::Result<Value> {
    let invalid = || io::Error::other("its header is not valid");
    io::copy(&mut source.take(LEAD_BYTES), &mut io::sink())?;
    let mut next = |alignment: u64| {
        let mut start = [0; 16];
        source.read_exact(&mut start)?;
        let [entries, bytes] = [8, 12].map(|at| number(&start, at).unwrap_or_default() as u64);
        let length = (entries * INDEX_ENTRY_BYTES as u64 + bytes).next_multiple_of(alignment);
        disk::read_whole(start[8..].chain(source.take(length)))
    };
    // The signatures come first, in a header of their own.
    next(8)?;
    fields(&next(1)?).ok_or_else(invalid)
}

/// The header of each package in an SQLite database.
pub fn installed(mut database: Vec<u8>) -> Result<Vec<Value>, String> {
    // These two bytes ask for a write-ahead log, which a database in memory cannot have.
    database.get_mut(18..20).into_iter().for_each(|versions| versions.fill(1));
    let read = || {
        let mut connection = rusqlite::Connection::open_in_memory()?;
        connection.deserialize_read_exact("main", &database[..], database.len(), true)?;
        // A view of that name could compute without end.
        connection.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
        let mut query = connection.prepare("SELECT blob FROM Packages")?;
        query
            .query_map([], |row| Ok(fields(row.get_ref(0)?.as_blob()?)))?
            .collect::<rusqlite::Result<Option<_>>>()
    };
    read().map_err(|error| error.to_string())?.ok_or("a package's header is not valid".into())
}
