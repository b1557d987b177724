//! Finds the names of licences in a passage, each with the version that stands beside it.

use std::ops::Range;

use memchr::memmem;

use super::usage;
use crate::db::expr::Expr;
use crate::db::ids;
use crate::db::layout::url_key;
use crate::db::lexicon::Classes;
use crate::db::lexicon::class::*;
use crate::db::names::{self, Address, Family, Name};
use crate::db::token::{flag, plain_version};
use crate::detect::claim::{Vague, family};
use crate::detect::passage::Passage;

/// "…as published by the Free Software Foundation; either version 2" puts this many words before a version.
const VERSION_REACH: usize = 28;
const LATER_REACH: usize = 16;
const LONGEST_KEY: usize = 8;

/// How surely the words are a licence's name, whatever stands around them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sureness {
    /// An ordinary word, or a short name in the wrong case.
    Doubtful,
    /// Spelt like an identifier that is also a company or a program.
    Possible,
    /// A short name such as GPL.
    Likely,
    /// A full name, or a short one with a version.
    Sure,
    Address,
}

#[derive(Debug)]
pub struct Mention {
    /// The name, its version and "or later".
    pub tokens: Range<usize>,
    pub license: Expr,
    pub exception: Option<&'static str>,
    pub sureness: Sureness,
    pub vague: Option<Vague>,
    pub alternatives: Vec<&'static str>,
    pub open_ended: bool,
}

/// The names that start within these tokens.
pub fn find(passage: &Passage, tokens: Range<usize>) -> Vec<Mention> {
    let mut mentions: Vec<Mention> = Vec::new();
    let mut at = tokens.start;
    while at < tokens.end {
        let free_from = mentions.last().map_or(0, |last| last.tokens.end);
        let mention = if passage.has(at, flag::URL) {
            address(passage, at).or_else(|| page_name(passage, at))
        } else if passage.has(at, flag::IDENTIFIER) {
            field_key(passage, at)
        } else {
            named(passage, at, free_from)
        };
        at = mention.as_ref().map_or(at + 1, |mention| mention.tokens.end);
        mentions.extend(mention.filter(|mention| {
            !passage.claimed[mention.tokens.clone()].iter().all(|&claimed| claimed)
        }));
    }
    mentions
}

fn address(passage: &Passage, at: usize) -> Option<Mention> {
    let (tokens, sureness) = (at..at + 1, Sureness::Address);
    if passage.written(at).contains(&b'@') {
        return None;
    }
    match names::address(std::str::from_utf8(passage.written(at)).ok()?)? {
        address @ (Address::License(id) | Address::Loose(id)) => {
            let is_unversioned =
                family(id) != id && !passage.written(at).iter().any(u8::is_ascii_digit);
            let vague = match address {
                Address::Loose(_) => Some(Vague { id, kin: names::kin_of(id) }),
                _ => is_unversioned.then_some(Vague { id, kin: &[] }),
            };
            Some(Mention {
                tokens,
                license: Expr::of(id),
                exception: None,
                sureness,
                vague,
                alternatives: Vec::new(),
                open_ended: true,
            })
        }
        Address::Catalogued(name) => {
            let name = percent_encoding::percent_decode_str(&name)
                .decode_utf8_lossy()
                .replace(['_', '/'], " ");
            named(&Passage::new(name.as_bytes()), 0, 0).map(|mention| Mention {
                tokens,
                sureness,
                ..mention
            })
        }
    }
}

/// Reads words that marks hold together, if they are a licence's name and no more.
fn whole_name(joined: &[u8], tokens: Range<usize>) -> Option<Mention> {
    let spaced = |(at, &byte): (usize, &u8)| match byte {
        b'_' if at > 0
            && joined[at - 1..].iter().take(3).filter(|it| it.is_ascii_digit()).count() == 2 =>
        {
            b'.'
        }
        b'_' | b'/' => b' ',
        _ => byte,
    };
    let text: Vec<_> = joined.iter().enumerate().map(spaced).collect();
    let words = Passage::new(&text);
    let is_small = |at: usize| words.is(at, LICENSE_WORD | FILLER);
    let mention = named(&words, (0..words.tokens.len()).find(|&at| !is_small(at))?, 0)?;
    (mention.tokens.end..words.tokens.len()).all(is_small).then_some(Mention { tokens, ..mention })
}

/// An address on any site that ends in a name such as `MIT-LICENSE.txt` or `licenses/MIT`.
fn page_name(passage: &Passage, at: usize) -> Option<Mention> {
    let address = url_key(std::str::from_utf8(passage.written(at)).ok()?);
    let (folder, page) = address.rsplit_once('/')?;
    (folder.ends_with("/licenses") || page.contains("licen")).then_some(())?;
    let mention = whole_name(page.to_ascii_uppercase().as_bytes(), at..at + 1)?;
    (mention.sureness >= Sureness::Likely)
        .then_some(Mention { sureness: Sureness::Sure, ..mention })
}

/// The value of a licence field that is written as a key, such as `perl_5`. A variable is none.
fn field_key(passage: &Passage, at: usize) -> Option<Mention> {
    let is_value = passage.has(at, flag::QUOTE)
        || passage.has(at, flag::COLON) && !passage.has(at, flag::CODE);
    (is_value && usage::is_field(passage, at)).then_some(())?;
    let is_joined = |&next: &usize| {
        next < passage.tokens.len() && !passage.has(next, flag::SPACE | flag::QUOTE | flag::COMMA)
    };
    let tokens = at..at + 1 + (at + 1..at + LONGEST_KEY).take_while(is_joined).count();
    let mention = whole_name(&passage.text[passage.bytes(tokens.clone())], tokens)?;
    Some(Mention { sureness: mention.sureness.max(Sureness::Possible), ..mention })
}

fn name_at(passage: &Passage, at: usize) -> Option<(&'static Name, usize)> {
    let token = passage.tokens.get(at)?;
    if !names::may_start(token.id) || token.has(flag::IDENTIFIER) || passage.is(at, VERSION_WORD) {
        return None;
    }
    let goes_on = |&next: &usize| {
        let is_next_string = passage.has(next, flag::QUOTE) && passage.has(next, flag::COMMA);
        let is_value = passage.is(at, LICENSE_WORD) && passage.has(next, flag::COLON);
        next == at
            || !(is_next_string
                || is_value
                || passage.has(next, flag::PARAGRAPH | flag::STOP | flag::IDENTIFIER))
    };
    let words = (at..passage.tokens.len())
        .take_while(goes_on)
        .filter(|&next| !passage.is(next, VERSION_WORD));
    let (name, last) = names::longest(words.map(|next| (next, passage.tokens[next].id)))?;
    let is_inside_word = at > 0
        && passage.tokens[at - 1].end == token.start
        && passage.written(at - 1).is_ascii()
        && passage.written(at).is_ascii();
    (!is_inside_word).then_some((name, last + 1))
}

fn named(passage: &Passage, start: usize, free_from: usize) -> Option<Mention> {
    let (name, name_end) = name_at(passage, start)?;
    let family = name.family();
    let mut tokens = start..name_end;
    let mut members = versions_after(passage, family, &mut tokens);
    if members.is_empty() {
        members = versions_before(passage, family, free_from, &mut tokens);
    }
    if members.is_empty() {
        // As in "Creative Commons 3.0 Attribution".
        members.extend((start..name_end).find_map(|at| Some(member(passage, family, at)?.0)));
    }
    let has_version = !members.is_empty();
    let sureness = sureness(passage, name, start..name_end, has_version);
    let later = says_later(passage, family, &mut tokens);
    let only = passage.written(tokens.end).eq_ignore_ascii_case(b"only");

    let (mut vague, mut alternatives) = (None, Vec::new());
    if !has_version {
        let plain = family.members.iter().find(|(version, _)| version.is_empty());
        let newest = plain.unwrap_or(&family.members[family.members.len() - 1]).1;
        let id = family.unversioned.unwrap_or(newest);
        let is_loose =
            !family.kin.is_empty() && (name_end - start == 1 || family.members.len() > 1);
        if family.members.len() > 1 || is_loose {
            vague = Some(Vague { id, kin: family.kin });
        }
        if family.unversioned.is_none() {
            alternatives
                .extend(family.members.iter().map(|member| member.1).filter(|other| *other != id));
        }
        members.push(id);
    }
    let exception = family.is_exception.then(|| members[0]);
    let last = members.len() - 1;
    let choices =
        members.iter().enumerate().map(|(number, id)| license(id, later && number == last));
    let license = if exception.is_some() { Expr::of(ids::UNKNOWN) } else { Expr::any(choices)? };
    Some(Mention {
        tokens,
        license,
        exception,
        sureness,
        vague,
        alternatives,
        open_ended: !later && !only,
    })
}

/// "Or later" has an identifier only for the GNU licences. Others let a later version be chosen anyway.
fn license(id: &'static str, later: bool) -> Expr {
    let or_later = id
        .strip_suffix("-only")
        .filter(|_| later)
        .and_then(|stem| ids::license(&format!("{stem}-or-later")));
    if id.contains(' ') {
        Expr::parse(id).unwrap_or_else(|_| Expr::of(ids::UNKNOWN))
    } else {
        Expr::of(or_later.unwrap_or(id))
    }
}

fn sureness(passage: &Passage, name: &Name, tokens: Range<usize>, has_version: bool) -> Sureness {
    let is_capitalised = passage.has(tokens.start, flag::CAPITAL)
        || passage.has(tokens.end - 1, flag::UPPER) && !passage.has(tokens.end - 1, flag::SILENT)
        || !passage.written(tokens.start).is_ascii();
    let is_exact = name.spelling.as_bytes().starts_with(passage.written(tokens.start));
    let says_license = passage.classes_in(tokens.clone()) & LICENSE_WORD != 0;
    let is_identifier =
        tokens.len() > 1 && !tokens.clone().skip(1).any(|at| passage.has(at, flag::SPACE));
    // As in "JSON2" and "JSON Schema".
    let next = tokens.end;
    let goes_on = passage.has(next, flag::CAPITAL | flag::NUMBER)
        && !passage.is(next, LICENSE_WORD | FILLER | OR | AND | WITH | VERSION_WORD | COPYRIGHT)
        && matches!(
            &passage.text[passage.bytes(tokens.clone()).end..passage.bytes(next..next + 1).start],
            b"" | b" "
        );
    match () {
        _ if tokens.len() > 3 || (tokens.len() > 2 && (says_license || is_capitalised)) => {
            Sureness::Sure
        }
        _ if has_version && (name.unmistakable || is_exact || says_license || tokens.len() > 1) => {
            Sureness::Sure
        }
        _ if name.unmistakable && (is_capitalised || is_exact) => Sureness::Likely,
        _ if tokens.len() > 1
            && is_capitalised
            && (says_license
                || is_identifier
                || !name.family().kin.is_empty()
                || name.family().unversioned.is_some()) =>
        {
            Sureness::Likely
        }
        _ if goes_on && tokens.len() == 1 && !name.unmistakable => Sureness::Doubtful,
        _ if is_exact || name.unmistakable || tokens.len() > 1 => Sureness::Possible,
        _ => Sureness::Doubtful,
    }
}

/// The member that the number at `at` names, and the token after the number.
fn member(passage: &Passage, family: &Family, at: usize) -> Option<(&'static str, usize)> {
    let number = match passage.written(at) {
        digits if passage.has(at, flag::NUMBER) => plain_version(digits),
        _ if !passage.is(at.wrapping_sub(1), VERSION_WORD) => return None,
        b"two" | b"Two" | b"II" => b"2",
        b"three" | b"Three" | b"III" => b"3",
        _ => return None,
    };
    let find = |version: &[u8]| {
        family
            .members
            .iter()
            .find(|(known, _)| known.as_bytes().eq_ignore_ascii_case(version))
            .map(|member| member.1)
    };
    let lettered = passage.tokens.get(at + 1).filter(|next| next.start == passage.tokens[at].end);
    let lettered = lettered
        .and_then(|_| find(&[number, passage.written(at + 1)].concat()))
        .map(|id| (id, at + 2));
    // "1.3" stands for the last of 1.3a and 1.3c.
    let revised = || {
        family
            .members
            .iter()
            .rfind(|(known, _)| known.trim_end_matches(char::is_alphabetic).as_bytes() == number)
            .map(|member| member.1)
    };
    // "MPL11" and "lgpl21" leave out the dot.
    let undotted = || {
        if let ([major, minor], false) = (number, passage.has(at, flag::SPACE | flag::QUOTE)) {
            find(plain_version(&[*major, b'.', *minor]))
        } else {
            None
        }
    };
    lettered.or_else(|| find(number).or_else(revised).or_else(undotted).map(|id| (id, at + 1)))
}

fn is_other_name(passage: &Passage, family: &Family, at: usize) -> bool {
    name_at(passage, at).is_some_and(|(name, end)| {
        !std::ptr::eq(name.family(), family)
            && sureness(passage, name, at..end, false) >= Sureness::Likely
    })
}

fn versions_after(
    passage: &Passage,
    family: &'static Family,
    tokens: &mut Range<usize>,
) -> Vec<&'static str> {
    let mut members = Vec::new();
    let (mut at, mut is_adjacent) = (tokens.end, true);
    while at < passage.tokens.len().min(tokens.end + VERSION_REACH) {
        let announces = passage.is(at, VERSION_WORD)
            || (passage.is(at, CHOICE) && passage.is(at + 1, VERSION_WORD));
        if (passage.starts_sentence(at) && !(announces && members.is_empty()))
            || passage.has(at, flag::IDENTIFIER)
            || is_other_name(passage, family, at)
        {
            break;
        }
        // A later name has its own version, and "Version:" in a form is the work's.
        if !is_adjacent
            && (passage.has(at, flag::COLON)
                || (name_at(passage, at)
                    .is_some_and(|(name, _)| std::ptr::eq(name.family(), family))))
        {
            break;
        }
        // "Either 2 of the License" leaves out the word "version".
        let is_of_license = passage.is(at - 1, CHOICE) && passage.is(at + 3, LICENSE_WORD);
        let is_announced = (passage.is(at - 1, VERSION_WORD) || is_of_license)
            && !belongs_to_next_name(passage, family, at);
        if let Some((id, end)) = member(passage, family, at)
            .filter(|_| is_adjacent || (is_announced && members.is_empty()))
        {
            members.push(id);
            (tokens.end, at, is_adjacent) = (end, end, true);
        } else if let Some((_, end)) = name_at(passage, at).filter(|(name, _)| {
            is_adjacent && members.is_empty() && std::ptr::eq(name.family(), family)
        }) {
            // The short name in brackets after the full one.
            (tokens.end, at) = (end, end);
        } else {
            let joins = if members.is_empty() {
                FILLER | LICENSE_WORD | VERSION_WORD
            } else {
                OR | AND | VERSION_WORD | CHOICE | FILLER | LICENSE_WORD
            };
            is_adjacent &= passage.is(at, joins)
                && !passage.has(at, flag::NUMBER)
                && !passage.has(at + 1, flag::COLON);
            at += 1;
        }
    }
    members
}

/// As in "this one, or version 2 of that one".
fn belongs_to_next_name(passage: &Passage, family: &Family, number: usize) -> bool {
    let next = (number + 1..number + 4)
        .find(|&at| !passage.is(at, FILLER) || name_at(passage, at).is_some());
    next.is_some_and(|at| at > number + 1 && is_other_name(passage, family, at))
}

/// As in "version 2.1 or later of NAME" and "version 2 or 3 of NAME".
fn versions_before(
    passage: &Passage,
    family: &Family,
    free_from: usize,
    tokens: &mut Range<usize>,
) -> Vec<&'static str> {
    const JOINS: Classes = FILLER | LATER | LIMITS | VERSION_WORD | CHOICE | AND | NEGATION | PARTY;
    let earliest = free_from.max(tokens.start.saturating_sub(2 * LATER_REACH)).max(1);
    let (mut members, mut announced) = (Vec::new(), 0);
    for at in (earliest..tokens.start).rev().take_while(|&at| !passage.starts_sentence(at + 1)) {
        if let Some((id, _)) = member(passage, family, at) {
            members.push(id);
            if passage.is(at - 1, VERSION_WORD) {
                (tokens.start, announced) = (at - 1, members.len());
            }
        } else if !passage.is(at, if members.is_empty() { JOINS } else { JOINS | OR }) {
            break;
        }
    }
    members.truncate(announced);
    members.reverse();
    members
}

fn says_later(passage: &Passage, family: &Family, tokens: &mut Range<usize>) -> bool {
    let is_later = |at: usize| passage.is(at, LATER) || passage.has(at, flag::PLUS);
    let written = &passage.text[passage.bytes(tokens.clone())];
    let is_at_least =
        [">=", "≥", "&gt;="].iter().any(|sign| memmem::find(written, sign.as_bytes()).is_some());
    let within = is_at_least || tokens.clone().any(is_later);
    let end = passage.tokens.len().min(tokens.end + LATER_REACH);
    let mut ahead = (tokens.end..end)
        .take_while(|&at| !passage.starts_sentence(at) && !is_other_name(passage, family, at));
    let Some(first) = ahead.find(|&at| passage.is(at, LATER)) else { return within };
    let is_refused = (tokens.end..first).any(|at| passage.is(at, NEGATION))
        || (first..first + 6).any(|at| passage.is(at, NO_LATER));
    if !is_refused {
        tokens.end = (first..passage.tokens.len())
            .find(|&at| !passage.is(at, LATER))
            .unwrap_or(passage.tokens.len());
    }
    within || !is_refused
}
