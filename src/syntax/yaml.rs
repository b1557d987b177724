//! YAML, with aliases expanded up to a limit.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::builder::{Builder, MAX_DEPTH, Slot, too_deep};
use super::{Error, Node, size};

const MAX_MILLION_MARKS: usize = 10;

/// How much memory the copies behind anchors and aliases may take, in one file.
const MAX_ALIAS_MIB: usize = 64;

/// Every document in the text.
pub fn yaml(text: &str) -> Result<Vec<Node>, Error> {
    size::check_marks(text, MAX_MILLION_MARKS)?;
    // The parser keeps every token of a list in brackets, in case the list is a key.
    size::check_costly_marks(text, *b",[{")?;
    let mut reader = YamlBuilder::default();
    let line_number = |line: usize| u32::try_from(line).unwrap_or(u32::MAX);
    for event in Parser::new_from_str(text) {
        let (line, step) = match event {
            Ok((event, span)) => {
                let line = line_number(span.start.line());
                (line, reader.accept(event, line))
            }
            Err(error) => (line_number(error.marker().line()), Err(error.info().to_owned())),
        };
        step.map_err(|cause| reader.tree.fail(line, cause))?;
    }
    Ok(reader.documents)
}

#[derive(Default)]
struct YamlBuilder {
    tree: Builder,
    documents: Vec<Node>,
    /// The anchor of each open list or map, or 0 where it has none.
    open_anchors: Vec<usize>,
    anchors: HashMap<usize, Node>,
    copied_bytes: usize,
}

impl YamlBuilder {
    fn accept(&mut self, event: Event, line: u32) -> Result<(), String> {
        let (node, anchor) = match event {
            Event::Scalar(text, style, anchor, _) => {
                let is_null = style == ScalarStyle::Plain
                    && self.tree.slot() != Slot::Key
                    && matches!(&*text, "" | "~" | "null");
                (if is_null { Node::null(line) } else { Node::scalar(line, text) }, anchor)
            }
            Event::SequenceStart(anchor, _) => {
                self.open_anchors.push(anchor);
                return self.tree.open_list(line);
            }
            Event::MappingStart(anchor, _) => {
                self.open_anchors.push(anchor);
                return self.tree.open_map(line);
            }
            Event::SequenceEnd | Event::MappingEnd => {
                (self.tree.close(), self.open_anchors.pop().unwrap_or(0))
            }
            Event::Alias(anchor) => {
                let node = self.anchors.get(&anchor).ok_or("an alias refers to itself")?;
                (copy(node, self.tree.depth(), &mut self.copied_bytes)?, 0)
            }
            Event::DocumentEnd => {
                self.documents.push(self.tree.finish());
                return Ok(());
            }
            _ => return Ok(()),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, copy(&node, 0, &mut self.copied_bytes)?);
        }
        self.tree.add(node);
        Ok(())
    }
}

fn copy(node: &Node, depth: usize, copied_bytes: &mut usize) -> Result<Node, String> {
    charge(node, depth, copied_bytes).map(|()| node.clone())
}

fn charge(node: &Node, depth: usize, copied_bytes: &mut usize) -> Result<(), String> {
    let keys: usize = node.fields().iter().map(|field| size_of_val(field) + field.key.len()).sum();
    *copied_bytes += size_of::<Node>() + keys + node.str().map_or(0, str::len);
    if *copied_bytes > MAX_ALIAS_MIB << 20 {
        return Err(format!("its aliases expand to more than the limit of {MAX_ALIAS_MIB} MiB"));
    }
    if depth > MAX_DEPTH {
        return Err(too_deep());
    }
    let mut children = node.items().iter().chain(node.fields().iter().map(|field| &field.value));
    children.try_for_each(|child| charge(child, depth + 1, copied_bytes))
}
