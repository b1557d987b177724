//! What a Gemfile asks for. It is Ruby, which is read by its words and blocks and never run.

use std::sync::LazyLock;

use regex::Regex;

use crate::ecosystem::prelude::*;
use crate::scope::is_development;

/// A comment, a string, a word with the colon of a symbol or key, or a mark that matters.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r#"(?ms:^=begin.*?^=end)|#.*|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|[:.]?\w[\w.-]*[?!:]?|[\n;{},=]"#;
    Regex::new(pattern).expect("the pattern is valid")
});

const OPENERS: [&str; 10] =
    ["if", "unless", "case", "begin", "def", "while", "until", "for", "class", "module"];

/// A condition after a block that lies deeper than this is not read, which keeps the work linear.
const MAX_DEPTH: usize = 32;

struct Block {
    /// `Unknown` unless it is a group or lies in one.
    scope: Scope,
    is_conditional: bool,
    /// How many requests came before it.
    start: usize,
}

/// A file that it evaluates is a request without a name, whose range is the file's path.
pub fn requests(gemfile: &str) -> Vec<Request> {
    let (mut requests, mut blocks): (Vec<Request>, Vec<Block>) = Default::default();
    let (mut statement, mut hashes, mut closed) = (Vec::new(), 0, None);
    let (mut line, mut first_line) = (1, 1);
    for token in TOKEN.find_iter(gemfile).map(|token| token.as_str()).chain([";"]) {
        let first = statement.first().copied().unwrap_or_default();
        match token {
            _ if token.starts_with('#') || token.starts_with("=begin") => {}
            "\n" if statement.last() == Some(&",") || hashes > 0 => {}
            "{" if hashes > 0 || matches!(first, "gem" | "gemspec") => hashes += 1,
            "}" if hashes > 0 => hashes -= 1,
            "\n" | ";" | "then" | "do" | "{" | "end" | "}" => {
                let (scope, is_conditional) = blocks
                    .last()
                    .map_or((Scope::Unknown, false), |it| (it.scope, it.is_conditional));
                // `end unless …` puts a condition on the block that it closes.
                let modified = closed
                    .take()
                    .filter(|_| matches!(first, "if" | "unless") && blocks.len() < MAX_DEPTH);
                let mut before = std::iter::once(&"=").chain(&statement);
                let opens =
                    statement.iter().any(|it| before.next() == Some(&"=") && OPENERS.contains(it));
                if let Some(start) = modified {
                    requests[start..]
                        .iter_mut()
                        .for_each(|it: &mut Request| it.condition = first.into());
                } else if first == "gem" {
                    requests.extend(request(&statement[1..], scope, is_conditional, first_line));
                } else if first == "gemspec" {
                    requests.push(Request::unnamed(first_line));
                } else if first == "eval_gemfile" {
                    let file = statement.get(1).map_or("", |file| bare(file));
                    requests.push(Request::new(
                        "",
                        file,
                        if scope == Scope::Dev { scope } else { Scope::Runtime },
                        first_line,
                    ));
                }
                if matches!(token, "do" | "{") || opens && modified.is_none() {
                    let is_group = first == "group";
                    let scope = if is_group { scope.min(scope_of(&statement[1..])) } else { scope };
                    blocks.push(Block {
                        scope,
                        is_conditional: is_conditional
                            || !matches!(first, "group" | "source" | "git" | "github" | "path"),
                        start: requests.len(),
                    });
                }
                if matches!(token, "end" | "}") {
                    closed = blocks.pop().map(|block| block.start);
                }
                statement.clear();
            }
            _ => {
                first_line = if statement.is_empty() { line } else { first_line };
                statement.push(token);
            }
        }
        line += token.matches('\n').count() as u32;
    }
    // If a block never ends, it is not known which gems are in it.
    if let Some(open) = blocks.first() {
        requests[open.start..].iter_mut().for_each(|request| request.scope = Scope::Runtime);
    }
    requests
}

/// A gem has the groups of its own option and of all the blocks around it.
fn request(arguments: &[&str], around: Scope, is_conditional: bool, line: u32) -> Option<Request> {
    let (name, options) = arguments.split_first()?;
    let has = |names: &[&str]| options.iter().position(|option| names.contains(&bare(option)));
    let own = has(&["group", "groups"]).map_or(Scope::Unknown, |at| scope_of(&options[at + 1..]));
    let scope = Some(around.min(own)).filter(|&it| it != Scope::Unknown).unwrap_or(Scope::Runtime);
    let is_literal = name.starts_with(['"', '\'']) && !name.contains('#');
    let is_conditional = is_conditional
        || !is_literal
        || has(&["if", "unless", "platform", "platforms", "install_if"]).is_some();
    let condition = if is_conditional { "if" } else { "" }.into();
    Some(Request { condition, ..Request::new(bare(name), "", scope, line) })
}

/// The scope of the groups that these arguments start with.
fn scope_of(arguments: &[&str]) -> Scope {
    let is_option = |word: &str| {
        word.ends_with(':')
            || ["require", "optional", "platform", "platforms", "if", "unless"]
                .contains(&bare(word))
    };
    let names = arguments.iter().filter(|word| !matches!(**word, "," | "=" | "i" | "w"));
    let mut groups = names.take_while(|word| !is_option(word)).map(|word| bare(word)).peekable();
    if groups.peek().is_some() && groups.all(is_development) { Scope::Dev } else { Scope::Runtime }
}

fn bare(word: &str) -> &str {
    word.trim_matches([':', '"', '\''])
}

/// The Gemfiles that it includes.
pub fn draws_on(tree: Tree, path: &Location, text: &str) -> Vec<Ground> {
    static LEAD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"\beval_gemfile\b"#).expect("the pattern is valid"));
    files_after(&LEAD, tree, path, text)
}
