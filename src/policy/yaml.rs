//! The only module that uses serde_yaml, which has the last word on what is valid YAML.

use serde::Deserialize;
use serde_yaml::{Deserializer, Value};

use crate::syntax::{self, Node};

pub struct PolicyError {
    pub line: u32,
    pub cause: String,
}

/// The documents that are not empty, as trees that know their lines.
pub fn documents(text: &str) -> Result<Vec<Node>, PolicyError> {
    // This reader limits nesting and the expansion of aliases, so it goes first.
    let mut trees = syntax::yaml(text).map_err(|error| invalid(text, error.line, &error.cause))?;
    for document in Deserializer::from_str(text) {
        Value::deserialize(document).map_err(|error| {
            let line = error.location().and_then(|at| u32::try_from(at.line()).ok());
            let cause = error.to_string();
            invalid(text, line.unwrap_or(1), cause.split(" at line ").next().unwrap_or(&cause))
        })?;
    }
    trees.retain(|tree| !tree.is_null());
    Ok(trees)
}

fn invalid(text: &str, line: u32, cause: &str) -> PolicyError {
    let written = text.lines().nth((line as usize).saturating_sub(1)).unwrap_or_default();
    let way_out = if written.trim_start_matches(' ').starts_with('\t') {
        "; indent with spaces, not tabs"
    } else if [" *", "[*"].iter().any(|start| written.contains(start)) {
        "; put a glob that starts with * in quotes"
    } else {
        ""
    };
    PolicyError { line, cause: format!("not valid YAML: {cause}{way_out}") }
}

/// A boolean in any spelling that YAML has for one.
pub fn switch(written: &str) -> Option<bool> {
    serde_yaml::from_str(written).ok()
}

/// `text` as a value on one line of a policy, in quotes only if it needs them.
pub fn scalar(text: &str) -> String {
    let is_tame = |c: char| c.is_ascii_graphic() && !"[]{},".contains(c) || c == ' ';
    match serde_yaml::to_string(text) {
        Ok(written) if written.trim_end() == text && text.chars().all(is_tame) => text.to_owned(),
        _ => serde_json::Value::from(text).to_string().chars().map(escaped).collect(),
    }
}

/// Reports alter the characters that could deceive, and YAML refuses some. An escape survives both.
fn escaped(character: char) -> String {
    match character {
        '\x7f'..='\u{ffff}' if !character.is_alphanumeric() => {
            format!("\\u{:04x}", u32::from(character))
        }
        _ => character.into(),
    }
}
