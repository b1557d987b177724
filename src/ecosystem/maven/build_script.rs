//! What a Gradle build script asks for. It is a program, so only its blocks are read.

use std::sync::LazyLock;

use regex::Regex;

use crate::ecosystem::prelude::*;

/// A comment, a string, the name that opens a block, or a brace.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"//.*|(?s:/\*.*?\*/)|"[^"\n]*"|'[^'\n]*'|\bdependencies\s*[{.(]|\w+\s*\{|[{}]"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// Gives `visit` a test for the blocks around each token, the token and its offset.
fn visit(script: &str, mut visit: impl FnMut(&dyn Fn(&str) -> bool, &str, usize)) {
    let (mut open, mut counts) = (Vec::new(), HashMap::<&str, usize>::default());
    for found in TOKEN.find_iter(script).filter(|token| !token.as_str().starts_with('/')) {
        let token = found.as_str();
        visit(&|name| counts.get(name).is_some_and(|&count| count > 0), token, found.start());
        if let Some(name) = token.strip_suffix('{').map(str::trim_end) {
            open.push(name);
            *counts.entry(name).or_default() += 1;
        } else if let Some(name) = open.pop_if(|_| token == "}") {
            *counts.entry(name).or_default() -= 1;
        }
    }
}

pub fn requests(script: &str) -> Requests {
    let (lines, mut requests) = (syntax::Lines::new(script.as_bytes()), Vec::new());
    visit(script, |is_in, token, offset| {
        if token.starts_with("dependencies") {
            let is_inherited = is_in("subprojects") && !is_in("buildscript");
            requests.push(Request { is_inherited, ..Request::unnamed(lines.at(offset)) });
        }
    });
    Ok(requests)
}

/// The addresses of the repositories that the project's dependencies are fetched from.
pub fn repositories(script: &str) -> Vec<String> {
    let mut urls = Vec::new();
    visit(script, |is_in, token, _| {
        let is_for_dependencies =
            is_in("repositories") && !is_in("publishing") && !is_in("buildscript");
        if is_for_dependencies && token.contains("://") {
            urls.push(unquoted(token).into());
        }
    });
    urls
}
