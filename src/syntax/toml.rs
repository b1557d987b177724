//! TOML. Its parser limits the depth of nesting by itself.

use toml::Spanned;
use toml::de::DeValue;

use super::{Entry, Error, Lines, Node};

const MAX_MILLION_MARKS: usize = 10;

pub fn toml(text: &str) -> Result<Node, Error> {
    super::check_size(text, MAX_MILLION_MARKS)?;
    let lines = Lines::new(text.as_bytes());
    let (table, errors) = toml::de::DeTable::parse_recoverable(text);
    let root = convert(Spanned::new(0..0, DeValue::Table(table.into_inner())), &lines);
    let start = |error: &toml::de::Error| error.span().map_or(0, |span| span.start);
    match errors.iter().min_by_key(|error| start(error)) {
        None => Ok(root),
        Some(error) => Err(Error {
            line: lines.at(start(error)),
            cause: error.message().into(),
            partial: root,
        }),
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
            let entries = table.into_iter().map(|(key, value)| Entry {
                line: lines.at(key.span().start),
                key: key.into_inner().into_owned(),
                value: convert(value, lines),
            });
            Node::map(line, entries.collect())
        }
    }
}
