//! What a Podfile asks for. It is Ruby, which is read by its words and blocks and never run.

use super::ruby::{RUBY, literal, option, pod_of};
use crate::ecosystem::prelude::*;
use crate::syntax::code::{self, Piece};

const OPENERS: [&str; 10] =
    ["if", "unless", "case", "begin", "def", "while", "until", "for", "class", "module"];

#[derive(Default)]
pub struct Podfile {
    pub requests: Vec<Request>,
    /// The pods that only the debug builds of a target that ships have.
    pub debug_only: HashSet<String>,
}

#[derive(Clone, Copy, Default)]
struct Block<'a> {
    is_test: bool,
    is_conditional: bool,
    /// The method that it is, or lies in.
    method: Option<&'a str>,
}

struct Asked<'a> {
    request: Request,
    is_debug_only: bool,
    block: Block<'a>,
}

#[derive(Default)]
struct Reader<'a> {
    asked: Vec<Asked<'a>>,
    /// The words outside test targets. A method that is not among them is called for tests alone, if at all.
    shipped_words: HashSet<&'a str>,
    test_words: HashSet<&'a str>,
    /// A block never ends, or a target that ships computes a pod's name. Then any pod may ship.
    is_unsure: bool,
}

pub fn read(text: &str) -> Podfile {
    let code = RUBY.read(text);
    let mut reader = Reader { is_unsure: code.fault.is_some(), ..Reader::default() };
    reader.walk(&code.pieces, Block::default());
    let mut podfile = Podfile::default();
    for Asked { mut request, is_debug_only, block } in reader.asked {
        let is_for_tests =
            |it| reader.test_words.contains(it) && !reader.shipped_words.contains(it);
        if !reader.is_unsure && (block.is_test || block.method.is_some_and(is_for_tests)) {
            request.scope = Scope::Dev;
        } else if is_debug_only {
            request.scope = Scope::Dev;
            podfile.debug_only.insert(request.name.clone());
        }
        podfile.requests.push(request);
    }
    podfile
}

impl<'a> Reader<'a> {
    fn walk(&mut self, pieces: &[Piece<'a>], outer: Block<'a>) {
        let goes_on = |a: &Piece, b: &Piece| {
            ![";", "do", "end"].contains(&a.text)
                && b.text != "end"
                && (a.line == b.line || [",", "=>", "\\"].contains(&a.text))
        };
        let mut blocks = Vec::new();
        for statement in pieces.chunk_by(goes_on) {
            // The parameters of a block stand before its first statement.
            let statement = match statement.splitn(3, |it| it.text == "|").collect::<Vec<_>>()[..] {
                [[], _, rest @ [_, ..]] => rest,
                _ => statement,
            };
            let (first, block) = (statement[0].text, blocks.last().copied().unwrap_or(outer));
            let arguments = match statement.get(1) {
                Some(bracket) if bracket.text == "(" => &bracket.inner,
                _ => &statement[1..],
            };
            let name = arguments.first().map_or("", |it| it.text.trim_matches([':', '"', '\'']));
            let inner = match first {
                "target" => Block { is_test: is_test_target(name), ..block },
                "abstract_target" => block,
                "def" => Block { method: Some(name), is_conditional: true, ..block },
                _ => Block { is_conditional: true, ..block },
            };
            if first == "pod" {
                self.ask(statement, arguments, block);
            } else if first == "podspec" || is_framework_helper(first) {
                let request = Request::unnamed(statement[0].line);
                self.asked.push(Asked { request, is_debug_only: false, block });
            }
            if first != "def" {
                let words =
                    if block.is_test { &mut self.test_words } else { &mut self.shipped_words };
                words.extend(
                    statement.iter().map(|piece| piece.text.trim_start_matches([':', '.'])),
                );
            }
            for bracket in statement.iter().filter(|piece| !piece.inner.is_empty()) {
                self.walk(&bracket.inner, if bracket.text == "{" { inner } else { block });
            }
            let is_assigned = |it: &[Piece]| it[0].text == "=" && OPENERS.contains(&it[1].text);
            if first == "end" {
                self.is_unsure |= blocks.pop().is_none();
            } else if OPENERS.contains(&first)
                || statement.last().is_some_and(|last| last.text == "do")
                || statement.windows(2).any(is_assigned)
            {
                blocks.push(inner);
            }
        }
        self.is_unsure |= !blocks.is_empty();
    }

    fn ask(&mut self, statement: &[Piece], arguments: &[Piece], block: Block<'a>) {
        let name = arguments.first().and_then(literal).map_or("", pod_of);
        self.is_unsure |= name.is_empty() && !block.is_test;
        let has_modifier = statement.iter().any(|it| matches!(it.text, "if" | "unless"));
        let request = Request::new(name, "", Scope::Runtime, statement[0].line)
            .unless_firm(!block.is_conditional && !has_modifier);
        let configurations = code::items(arguments)
            .find_map(|item| option(item, "configurations").or(option(item, "configuration")));
        let is_debug_only = configurations.is_some_and(are_for_debugging);
        self.asked.push(Asked { request, is_debug_only, block });
    }
}

/// Xcode names its test targets so.
fn is_test_target(name: &str) -> bool {
    name.ends_with("Tests") || name.ends_with("Specs")
}

/// Flutter and React Native add their pods through methods that the Podfile does not define.
fn is_framework_helper(word: &str) -> bool {
    word.starts_with("flutter_install_all")
        || ["use_react_native!", "use_expo_modules!"].contains(&word)
}

fn are_for_debugging(value: &[Piece]) -> bool {
    let is_word_list = code::starts_with(value, &["%", "w"]);
    let value = value.split(|it| matches!(it.text, "if" | "unless")).next().unwrap_or(value);
    let names = code::tails(value).map(|it| &it[0]);
    let mut names = names.filter(|it| !["%", "w", "[", "(", ","].contains(&it.text)).peekable();
    let is_debug = |it: &Piece| {
        (is_word_list || it.text.starts_with([':', '"', '\'']))
            && it.text.to_lowercase().contains("debug")
    };
    names.peek().is_some() && names.all(is_debug)
}
