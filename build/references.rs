//! Collects the reference texts and headers, and marks the words that a copy may leave out.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use serde::Deserialize;

use crate::ids;
use crate::source::{read, reject};
use crate::token::{Token, WordId, flag};
use crate::words::{Words, expand};

const OPTIONAL: &str = "optional.yaml";
const WORDINGS: &str = "wordings.yaml";
/// A shorter header is no more than a name, which the notice grammar reads.
const SHORTEST_HEADER: usize = 24;
const LONGEST_PLACEHOLDER: usize = 120;
const LONGEST_COPYRIGHT_LINE: usize = 30;
const SHORTEST_QUOTATION: usize = 10;
const LONGEST_TITLE: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Text,
    Header,
    Exception,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Required,
    /// A title or an appendix.
    Optional,
    /// A placeholder or a copyright line, which differs from copy to copy and so makes no seed.
    Variable,
}

pub struct Reference {
    pub id: &'static str,
    pub form: Form,
    /// Other identifiers with the very same words.
    pub twins: Vec<&'static str>,
    /// The place in the list of common licences.
    pub rank: Option<usize>,
    pub text: String,
    pub words: Vec<WordId>,
    pub roles: Vec<Role>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OptionalParts {
    appendix_starts: Vec<String>,
    variable: Vec<String>,
}

/// `OptionalParts` as words.
struct Phrases {
    appendix_starts: Vec<Vec<WordId>>,
    variable: Vec<Vec<WordId>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wording {
    of: String,
    is: Option<String>,
    text: Option<BTreeMap<String, String>>,
    header: Option<BTreeMap<String, String>>,
}

pub fn collect(words: &mut Words, common: &[String]) -> Vec<Reference> {
    let parts: OptionalParts = read(OPTIONAL);
    let mut as_words = |patterns: &[String]| {
        let phrases = patterns.iter().flat_map(|pattern| expand(OPTIONAL, pattern));
        phrases.map(|phrase| words.ids(&phrase)).collect()
    };
    let phrases = Phrases {
        appendix_starts: as_words(&parts.appendix_starts),
        variable: as_words(&parts.variable),
    };
    let mut references: Vec<Reference> = Vec::new();
    let mut seen = HashMap::new();
    for (id, form, text) in sources() {
        let tokens = words.tokenize(&text);
        let roles = roles(&text, &tokens, words, &phrases);
        let spoken = tokens.iter().zip(roles).filter(|(token, _)| !token.has(flag::SILENT));
        let (words, roles): (Vec<_>, Vec<_>) = spoken.map(|(token, role)| (token.id, role)).unzip();
        if form == Form::Header && words.len() < SHORTEST_HEADER {
            continue;
        }
        let first = *seen.entry((form, words.clone())).or_insert(references.len());
        match references.get_mut(first) {
            // `-or-later`, `-RFN` and the like qualify a licence in ways that its text cannot show.
            Some(same)
                if id
                    .starts_with(same.id.trim_end_matches("only").trim_end_matches("or-later")) => {
            }
            Some(same) => same.twins.push(id),
            None => {
                let rank = common.iter().position(|known| known == id);
                references.push(Reference {
                    id,
                    form,
                    twins: Vec::new(),
                    rank,
                    text,
                    words,
                    roles,
                });
            }
        }
    }
    excuse_quoted_headers(&mut references);
    references
}

/// Many exceptions quote the GNU header that they are added to, and must not be found by that header alone.
fn excuse_quoted_headers(references: &mut [Reference]) {
    let headers = references.iter().filter(|reference| reference.form == Form::Header);
    let stock: HashSet<Vec<WordId>> = headers
        .flat_map(|header| header.words.windows(SHORTEST_QUOTATION))
        .map(Vec::from)
        .collect();
    for exception in references.iter_mut().filter(|reference| reference.form == Form::Exception) {
        for (at, _) in exception
            .words
            .windows(SHORTEST_QUOTATION)
            .enumerate()
            .filter(|(_, words)| stock.contains(*words))
        {
            let roles = exception.roles[at..at + SHORTEST_QUOTATION].iter_mut();
            roles.filter(|role| **role == Role::Required).for_each(|role| *role = Role::Optional);
        }
    }
}

/// Shorter identifiers come first, so that the plainest of several with one text is the one named.
fn sources() -> Vec<(&'static str, Form, String)> {
    let mut licenses = ids::licenses();
    licenses.sort_by_key(|id| id.len());
    let mut sources = Vec::new();
    for id in licenses {
        if !id.ends_with("-or-later") {
            sources.push((id, Form::Text, spdx::license_id(id).expect("a listed licence").text()));
        }
        let header = id.parse::<&dyn license::License>().ok().and_then(|license| license.header());
        sources.extend(header.map(|header| (id, Form::Header, header)));
    }
    for id in ids::exceptions() {
        sources.push((
            id,
            Form::Exception,
            spdx::exception_id(id).expect("a listed exception").text(),
        ));
    }
    let mut sources: Vec<_> =
        sources.into_iter().map(|(id, form, text)| (id, form, text.to_owned())).collect();
    for wording in read::<Vec<Wording>>(WORDINGS) {
        sources.push(reword(&sources, wording));
    }
    sources
}

fn reword(
    sources: &[(&'static str, Form, String)],
    wording: Wording,
) -> (&'static str, Form, String) {
    let form = if wording.text.is_some() { Form::Text } else { Form::Header };
    let of = &wording.of;
    let source = sources.iter().find(|source| source.0 == of && source.1 == form);
    let source =
        source.unwrap_or_else(|| reject(WORDINGS, format!("{of} has no such text or header")));
    // Each paragraph becomes one line, so that words are found however SPDX wraps them.
    let mut text = String::new();
    for line in source.2.lines().map(str::trim) {
        text += line;
        text += if line.is_empty() || line.starts_with("Copyright") { "\n\n" } else { " " };
    }
    for (old, new) in wording.text.or(wording.header).unwrap_or_default() {
        if !text.contains(&old) {
            reject(WORDINGS, format!("{of} does not say `{old}`"));
        }
        text = text.replace(&old, &new);
    }
    let id = wording.is.as_ref().unwrap_or(of);
    (
        spdx::license_id(id)
            .unwrap_or_else(|| reject(WORDINGS, format!("{id} is not an SPDX identifier")))
            .name,
        form,
        text,
    )
}

fn roles(text: &str, tokens: &[Token], words: &mut Words, phrases: &Phrases) -> Vec<Role> {
    let ids: Vec<_> = tokens.iter().map(|token| token.id).collect();
    let mut roles = vec![Role::Required; tokens.len()];
    let starts_appendix = |&at: &usize| {
        tokens[at].has(flag::LINE)
            && phrases.appendix_starts.iter().any(|start| ids[at..].starts_with(start))
    };
    if let Some(appendix) = (tokens.len() / 8..tokens.len()).find(starts_appendix) {
        roles[appendix..].fill(Role::Optional);
    }
    let copyright = words.ids("copyright")[0];
    let mut in_title = true;
    for line in lines(tokens) {
        if let Some(statement) = copyright_statement(text, tokens, line.clone(), copyright) {
            roles[statement].fill(Role::Variable);
        } else if in_title && is_title(tokens, line.clone()) {
            roles[line].fill(Role::Optional);
        } else {
            in_title = false;
        }
    }
    for phrase in &phrases.variable {
        for at in (0..ids.len()).filter(|&at| ids[at..].starts_with(phrase)) {
            roles[at..at + phrase.len()].fill(Role::Variable);
        }
    }
    for placeholder in placeholders(text) {
        let first = tokens.partition_point(|token| (token.start as usize) < placeholder.start);
        let end = tokens.partition_point(|token| (token.start as usize) < placeholder.end);
        roles[first..end].fill(Role::Variable);
    }
    if roles.iter().filter(|&&role| role == Role::Required).count() < roles.len() / 8 {
        // What looked like a title was the licence itself.
        roles
            .iter_mut()
            .filter(|role| **role == Role::Optional)
            .for_each(|role| *role = Role::Required);
    }
    roles
}

fn lines(tokens: &[Token]) -> Vec<Range<usize>> {
    let starts: Vec<_> =
        (0..tokens.len()).filter(|&at| tokens[at].has(flag::LINE)).chain([tokens.len()]).collect();
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

fn is_title(tokens: &[Token], line: Range<usize>) -> bool {
    let capitals = tokens[line.clone()]
        .iter()
        .filter(|token| token.has(flag::CAPITAL | flag::NUMBER | flag::SILENT))
        .count();
    let next_is_fresh = tokens
        .get(line.end)
        .is_some_and(|next| next.has(flag::PARAGRAPH | flag::CAPITAL | flag::SILENT));
    line.len() <= LONGEST_TITLE && capitals * 2 > line.len() && next_is_fresh
}

/// The words of a line from "Copyright" to the end of that sentence.
fn copyright_statement(
    text: &str,
    tokens: &[Token],
    line: Range<usize>,
    copyright: WordId,
) -> Option<Range<usize>> {
    let is_sign = |token: &Token| {
        token.has(flag::OPEN) && matches!(token.written(text.as_bytes()), b"c" | b"C" | b"\xc2\xa9")
    };
    let is_year = |token: &Token| token.has(flag::NUMBER) && token.end - token.start == 4;
    let start = line.clone().take(3).find(|&at| {
        let next = tokens.get(at + 1);
        let is_placeholder = |next: &Token| {
            next.has(flag::OPEN) || next.written(text.as_bytes()).eq_ignore_ascii_case(b"year")
        };
        let has_year = tokens[at..line.end].iter().take(6).any(is_year);
        (tokens[at].id == copyright && (has_year || next.is_some_and(is_placeholder)))
            || (is_sign(&tokens[at]) && next.is_some_and(is_year))
    })?;
    let end = (start + 3..line.end).find(|&at| tokens[at].has(flag::STOP)).unwrap_or(line.end);
    Some(line.start..end.min(start + LONGEST_COPYRIGHT_LINE))
}

fn placeholders(text: &str) -> Vec<Range<usize>> {
    let closed = |(start, open): (usize, &str)| {
        let close = match open {
            "<" => '>',
            "[" => ']',
            _ => '}',
        };
        text[start..]
            .find(close)
            .filter(|&length| {
                length <= LONGEST_PLACEHOLDER && !text[start + length..].starts_with("](")
            })
            .map(|length| start..start + length)
    };
    text.match_indices(['<', '[', '{']).filter_map(closed).collect()
}
