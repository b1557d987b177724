//! Builds the tree from a stream of events, without recursion.

use super::{Error, Field, Node, Value};

/// Far above any real file, and low enough that recursion over the tree is safe.
pub const MAX_DEPTH: usize = 256;

pub fn too_deep() -> String {
    format!("it is nested more than {MAX_DEPTH} levels deep, which is the limit")
}

enum Open {
    List { line: u32, items: Vec<Node> },
    Map { line: u32, fields: Vec<Field>, key: Option<Node> },
}

/// What the next value will be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Root,
    Item,
    Key,
    Value,
}

#[derive(Default)]
pub struct Builder {
    open: Vec<Open>,
    root: Option<Node>,
}

impl Builder {
    pub fn slot(&self) -> Slot {
        match self.open.last() {
            None => Slot::Root,
            Some(Open::List { .. }) => Slot::Item,
            Some(Open::Map { key: None, .. }) => Slot::Key,
            Some(Open::Map { .. }) => Slot::Value,
        }
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn open_list(&mut self, line: u32) -> Result<(), String> {
        self.descend(Open::List { line, items: Vec::new() })
    }

    pub fn open_map(&mut self, line: u32) -> Result<(), String> {
        self.descend(Open::Map { line, fields: Vec::new(), key: None })
    }

    fn descend(&mut self, open: Open) -> Result<(), String> {
        if self.depth() == MAX_DEPTH {
            return Err(too_deep());
        }
        self.open.push(open);
        Ok(())
    }

    /// Ends the innermost list or map and hands it back, to be added.
    pub fn close(&mut self) -> Node {
        match self.open.pop() {
            Some(Open::List { line, items }) => Node::list(line, items),
            Some(Open::Map { line, fields, .. }) => Node::map(line, fields),
            None => Node::null(0),
        }
    }

    pub fn add(&mut self, node: Node) {
        match self.open.last_mut() {
            None => self.root = Some(node),
            Some(Open::List { items, .. }) => items.push(node),
            Some(Open::Map { fields, key, .. }) => match key.take() {
                None => *key = Some(node),
                Some(Node { line, value }) => {
                    let key = if let Value::Scalar(text) = value { text } else { "".into() };
                    fields.push(Field { key: key.into(), line, value: node });
                }
            },
        }
    }

    /// Closes whatever is still open, and leaves the builder empty.
    pub fn finish(&mut self) -> Node {
        while !self.open.is_empty() {
            let node = self.close();
            self.add(node);
        }
        self.root.take().unwrap_or(Node::null(0))
    }

    pub fn fail(&mut self, line: u32, cause: String) -> Error {
        Error { line, cause, partial: self.finish() }
    }
}
