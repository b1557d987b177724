//! TOML. Its parser limits the depth of nesting by itself.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Error, Field, Lines, Node, size};

const MAX_MILLION_MARKS: usize = 10;

/// To read on past a fault, the parser keeps every fault, and each takes over half a KiB.
const LONGEST_RECOVERED: usize = 1 << 20;

pub fn toml(text: &str) -> Result<Node, Error> {
    size::check_marks(text, MAX_MILLION_MARKS)?;
    // Each of these can open a table.
    size::check_costly_marks(text, *b".[{")?;
    let lines = Lines::new(text.as_bytes());
    let (table, errors) = if text.len() <= LONGEST_RECOVERED {
        DeTable::parse_recoverable(text)
    } else {
        up_to_fault(text)
    };
    let root = convert(Spanned::new(0..0, DeValue::Table(table.into_inner())), &lines);
    match errors.iter().min_by_key(|error| start(error)) {
        None => Ok(root),
        Some(error) => Err(Error {
            line: lines.at(start(error)),
            cause: error.message().into(),
            partial: root,
        }),
    }
}

fn start(error: &toml::de::Error) -> usize {
    error.span().map_or(0, |span| span.start)
}

/// The whole text, or else its first fault and the tables before that.
fn up_to_fault(text: &str) -> (Spanned<DeTable<'_>>, Vec<toml::de::Error>) {
    match DeTable::parse(text) {
        Ok(table) => (table, Vec::new()),
        Err(error) => {
            let end = text.get(..start(&error)).and_then(|before| before.rfind("\n["));
            let sound = DeTable::parse(&text[..end.map_or(0, |end| end + 1)]);
            (sound.unwrap_or_else(|_| Spanned::new(0..0, DeTable::new())), vec![error])
        }
    }
}

fn convert(value: Spanned<DeValue>, lines: &Lines) -> Node {
    let line = lines.at(value.span().start);
    match value.into_inner() {
        DeValue::String(text) => Node::scalar(line, text),
        DeValue::Integer(number) => Node::scalar(line, number.as_str()),
        DeValue::Float(number) => Node::scalar(line, number.as_str()),
        DeValue::Boolean(value) => Node::scalar(line, value.to_string()),
        DeValue::Datetime(time) => Node::scalar(line, time.to_string()),
        DeValue::Array(items) => {
            Node::list(line, items.into_iter().map(|item| convert(item, lines)).collect())
        }
        DeValue::Table(table) => {
            let fields = table.into_iter().map(|(key, value)| Field {
                line: lines.at(key.span().start),
                key: key.into_inner().into_owned(),
                value: convert(value, lines),
            });
            Node::map(line, fields.collect())
        }
    }
}
