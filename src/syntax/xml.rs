//! XML. An element is a map of its `@attributes` and children, or a scalar if it holds only text.

use roxmltree::ParsingOptions;

use super::builder::{MAX_DEPTH, too_deep};
use super::{ELEMENT_TEXT, Error, Field, Lines, Node};

const MAX_MILLION_MARKS: usize = 10;

/// The parser compares each with all the others.
const MAX_NAMESPACES: usize = 1000;

/// The root element. Names have no namespace, and text is trimmed.
pub fn xml(text: &str) -> Result<Node, Error> {
    super::check_marks(text, MAX_MILLION_MARKS)?;
    let lines = Lines::new(text.as_bytes());
    if let Some(offset) = first_too_deep(text) {
        return Err(Error::unread(lines.at(offset), too_deep()));
    }
    if text.matches("xmlns").nth(MAX_NAMESPACES).is_some() {
        let cause = format!("it declares more than the limit of {MAX_NAMESPACES} namespaces");
        return Err(Error::unread(1, cause));
    }
    // A bare `<!DOCTYPE project>` is harmless, but an entity could swell or name a file.
    let options = ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..Default::default() };
    let document = roxmltree::Document::parse_with_options(text, options)
        .map_err(|error| Error::unread(error.pos().row, error.to_string()))?;
    Ok(convert(document.root_element(), &lines))
}

fn convert(element: roxmltree::Node, lines: &Lines) -> Node {
    let line = lines.at(element.range().start);
    let attributes = element.attributes().map(|attribute| Field {
        key: format!("@{}", attribute.name()),
        line,
        value: Node::scalar(line, attribute.value()),
    });
    let children = element.children().filter(roxmltree::Node::is_element).map(|child| {
        let value = convert(child, lines);
        Field { key: child.tag_name().name().into(), line: value.line, value }
    });
    let mut fields: Vec<Field> = attributes.chain(children).collect();
    let pieces = element.children().filter(roxmltree::Node::is_text);
    let text: String = pieces.filter_map(|piece| piece.text()).collect();
    if !text.trim().is_empty() {
        let value = Node::scalar(line, text.trim());
        if fields.is_empty() {
            return value;
        }
        fields.push(Field { key: ELEMENT_TEXT.into(), line, value });
    }
    Node::map(line, fields)
}

/// The parser recurses once for each level, so the depth has to be known before it runs.
fn first_too_deep(text: &str) -> Option<usize> {
    let mut depth = 0usize;
    let mut rest = text;
    loop {
        rest = rest.split_once('<')?.1;
        let opaque = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
        let skipped =
            opaque.iter().find_map(|(open, close)| Some((rest.strip_prefix(open)?, close)));
        if let Some((inside, close)) = skipped {
            rest = inside.split_once(close)?.1;
        } else if rest.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !is_empty_element(rest) {
            depth += 1;
            if depth > MAX_DEPTH {
                return Some(text.len() - rest.len());
            }
        }
    }
}

/// Whether the tag at the start of `rest` ends with `/>`.
fn is_empty_element(rest: &str) -> bool {
    let (mut quote, mut previous) = (None, 0);
    for byte in rest.bytes().take_while(|&byte| byte != b'<') {
        match (quote, byte) {
            (None, b'>') => return previous == b'/',
            (None, b'"' | b'\'') => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
        previous = byte;
    }
    false
}
