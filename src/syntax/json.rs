//! JSON, with the comments and trailing commas of JSONC.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::builder::{Builder, Slot};
use super::{Error, Lines, Node};

const MAX_MILLION_MARKS: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Expected {
    /// A key, a value, or the bracket that closes the list or map.
    Element,
    Colon,
    /// A comma, a closing bracket, or the end of the text.
    Separator,
}

pub fn json(text: &str) -> Result<Node, Error> {
    super::check_marks(text, MAX_MILLION_MARKS)?;
    let lines = Lines::new(text.as_bytes());
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut tree = Builder::default();
    let mut expected = Expected::Element;
    loop {
        let token = scanner.scan();
        let line = lines.at(scanner.token_start().min(text.len().saturating_sub(1)));
        let step = match token {
            Ok(Some(token)) => accept(token, line, expected, &mut tree),
            Ok(None) if expected == Expected::Separator && tree.slot() == Slot::Root => {
                return Ok(tree.finish());
            }
            Ok(None) => Err("the text ends before the JSON does".into()),
            Err(error) => Err(error.kind().to_string()),
        };
        expected = step.map_err(|cause| tree.fail(line, cause))?;
    }
}

fn accept(token: Token, line: u32, next: Expected, tree: &mut Builder) -> Result<Expected, String> {
    use Expected::{Colon, Element, Separator};
    let slot = tree.slot();
    let node = match (token, next, slot) {
        (Token::CommentLine(_) | Token::CommentBlock(_), ..) => return Ok(next),
        (Token::Colon, Colon, _) | (Token::Comma, Separator, Slot::Item | Slot::Key) => {
            return Ok(Element);
        }
        (Token::CloseBrace, _, Slot::Key) | (Token::CloseBracket, _, Slot::Item) => tree.close(),
        (_, Colon, _) => return Err("a colon should follow the key".into()),
        (_, Separator, Slot::Root) => return Err("there is text after the JSON ends".into()),
        (_, Separator, _) => return Err("a comma or a closing bracket is missing".into()),
        (Token::String(key), _, Slot::Key) => {
            tree.add(Node::scalar(line, key));
            return Ok(Colon);
        }
        (_, _, Slot::Key) => return Err("a key in quotes should stand here".into()),
        (Token::OpenBrace, ..) => return tree.open_map(line).map(|()| Element),
        (Token::OpenBracket, ..) => return tree.open_list(line).map(|()| Element),
        (Token::String(text), ..) => Node::scalar(line, text),
        (Token::Number(text), ..) => Node::scalar(line, text),
        (Token::Boolean(value), ..) => Node::scalar(line, value.to_string()),
        (Token::Null, ..) => Node::null(line),
        _ => return Err("a value should stand here".into()),
    };
    tree.add(node);
    Ok(Separator)
}
