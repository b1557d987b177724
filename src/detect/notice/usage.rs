//! Tells a grant from a mention.
//!
//! A licence's name is only a mention until something applies it: a cue before it ("released
//! under"), a field ("License:"), the word "licensed" after it, its standing alone as a title or a
//! banner, or a name before it in the same list. A denial cancels its own clause only.

use std::ops::Range;

use super::SENTENCE_REACH;
use super::mention::{Mention, Sureness};
use crate::db::facts::{self, Category};
use crate::db::lexicon::class::*;
use crate::db::token::flag;
use crate::detect::passage::Passage;

/// How many words may stand between a cue and a name that is surely a licence's.
const CUE_REACH: usize = 14;
/// A longer sentence that only has a licence's name in it is about something else.
const LONGEST_HINT: usize = 16;
/// In bytes.
const LONGEST_LINK: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Denied,
    Mentioned,
    /// A sure name in a longer sentence that is about something else.
    Discussed,
    /// A sure name in a few words of prose, with nothing that applies or denies it.
    Hinted,
    Pointed,
    /// A title, a banner or an address, with no cue.
    Shown,
    Applied,
}

/// How each name is used.
pub fn of(passage: &Passage, mentions: &[Mention]) -> Vec<Use> {
    let mut uses: Vec<Use> = Vec::new();
    for (number, mention) in mentions.iter().enumerate() {
        let previous = number.checked_sub(1).map(|previous| (&mentions[previous], uses[previous]));
        // The items of a list share the denial at its head.
        let goes_on_denying = previous.is_some_and(|(previous, used)| {
            let line = (previous.tokens.end..=mention.tokens.start)
                .find(|&at| passage.has(at, flag::LINE));
            used == Use::Denied
                && line == Some(mention.tokens.start)
                && passage.has(mention.tokens.start, flag::BAR)
                && !passage.starts_sentence(mention.tokens.start)
        });
        uses.push(if goes_on_denying { Use::Denied } else { use_of(passage, mention, previous) });
    }
    // A banner may end in "MIT/GPL".
    for (pair, used) in mentions.windows(2).zip(uses.iter_mut().skip(1)) {
        let is_pair = pair[0].tokens.end == pair[1].tokens.start
            && passage.has(pair[1].tokens.start, flag::SLASH);
        let says_license = passage.is(pair[1].tokens.end, LICENSE_WORD);
        if matches!(used, Use::Mentioned | Use::Discussed | Use::Hinted)
            && is_pair
            && stands_alone(
                passage,
                pair[0].tokens.start..pair[1].tokens.end,
                pair[0].sureness.min(pair[1].sureness),
                says_license,
            )
        {
            *used = Use::Shown;
        }
    }
    // "MIT/GPL licensed" applies both.
    for number in (1..mentions.len()).rev() {
        let (earlier, later) = (&mentions[number - 1], &mentions[number]);
        if matches!(uses[number - 1], Use::Mentioned | Use::Discussed | Use::Hinted)
            && !matches!(uses[number], Use::Mentioned | Use::Discussed)
            && earlier.sureness >= Sureness::Likely
            && later.sureness != Sureness::Address
            && are_listed(passage, earlier, later)
        {
            uses[number - 1] = uses[number];
        }
    }
    uses
}

pub fn is_denied(passage: &Passage, sentence_start: usize, name: usize) -> bool {
    let clause_break = flag::COMMA | flag::SEMICOLON | flag::OPEN | flag::COLON | flag::BAR;
    let starts_clause = |&at: &usize| {
        passage.has(at, clause_break)
            && at < name
            && !passage.written(at).eq_ignore_ascii_case(b"including")
            || passage.is(at, CONTRAST)
            || (passage.has(at, flag::LINE)
                && passage.has(at, flag::CAPITAL)
                && !passage.has(at, flag::UPPER)
                && at + 3 < name)
    };
    let clause = (sentence_start..=name).rev().find(starts_clause).unwrap_or(sentence_start);
    (clause..name).any(|at| {
        passage.is(at, MENTION) && !passage.is(at, NO_DENIAL) && !passage.has(at, flag::IDENTIFIER)
    })
}

/// Whether only the words of a list stand between two names.
fn are_listed(passage: &Passage, first: &Mention, second: &Mention) -> bool {
    let joins = |at: usize| {
        passage.is(at, FILLER | OR | AND | WITH | LICENSE_WORD | CHOICE)
            || passage.has(at, flag::SILENT)
    };
    (first.tokens.end..second.tokens.start).all(joins)
        && !(first.tokens.end..=second.tokens.start).any(|at| passage.starts_sentence(at))
}

fn use_of(passage: &Passage, mention: &Mention, previous: Option<(&Mention, Use)>) -> Use {
    let Range { start, end } = mention.tokens;
    let sureness = mention.sureness;
    let sentence = passage.sentence_around(start..end, SENTENCE_REACH);
    let is_small = |at: usize| passage.is(at, FILLER) || passage.has(at, flag::SILENT);
    let after = (end..sentence.end)
        .find(|&at| !is_small(at) || passage.has(at, flag::COMMA | flag::SEMICOLON));
    let is_after = |classes| {
        after.is_some_and(|at| {
            let apart = flag::COMMA | flag::SEMICOLON | flag::COLON | flag::IDENTIFIER | flag::AT;
            passage.is(at, classes) && !passage.has(at, apart)
        })
    };
    let says_license = is_after(LICENSE_WORD) || passage.classes_in(start..end) & LICENSE_WORD != 0;

    let is_whole_string = passage.has(start, flag::QUOTE)
        && passage
            .text
            .get(passage.bytes(start..end).end)
            .is_some_and(|next| b"'\"".contains(next));
    // A lower-case word before a brace names something in code.
    let is_plain_word =
        !passage.has(start, flag::CAPITAL | flag::COMMENT | flag::QUOTE | flag::COLON | flag::URL);
    if is_plain_word && passage.text[passage.bytes(start..end).end..].starts_with(b" {") {
        return Use::Mentioned;
    }
    // A union of strings is a type, which lists what a licence may be.
    let is_in_union = |at: usize| passage.has(at, flag::BAR) && passage.has(at, flag::QUOTE);
    if is_whole_string && passage.has(start, flag::CODE) && is_in_union(end) {
        return Use::Denied;
    }
    if sureness >= Sureness::Likely && is_link_target(passage, start) {
        return Use::Hinted;
    }
    let is_whole_value = passage.has(start, flag::COLON)
        && !passage.has(start, flag::CODE)
        && (end == passage.tokens.len() || passage.has(end, flag::LINE))
        && !passage.has(end, flag::COMMA | flag::SEMICOLON);
    if (sureness >= Sureness::Possible || is_whole_string || is_whole_value)
        && is_field(passage, start)
        && !is_after(MENTION_AFTER)
    {
        return Use::Applied;
    }
    let previous = previous.filter(|(previous, _)| previous.tokens.end > sentence.start);
    if let Some((previous, used)) = previous.filter(|(previous, used)| {
        !matches!(used, Use::Mentioned | Use::Discussed | Use::Hinted)
            && are_listed(passage, previous, mention)
    }) {
        let is_sure = sureness >= Sureness::Likely
            || (sureness == Sureness::Possible
                && (start - previous.tokens.end > 0
                    || passage.has(start, flag::SLASH | flag::COMMA)
                    || !passage.has(start, flag::SPACE)));
        if is_sure && !is_after(MENTION_AFTER) {
            return used;
        }
    }
    let is_history = || {
        let following = end..passage.tokens.len().min(end + 2 * CUE_REACH);
        passage.classes_in(sentence.start..start) & ORIGIN != 0
            && passage.classes_in(following) & RELICENSING != 0
    };
    if is_denied(passage, sentence.start, start) || is_after(MENTION_AFTER) || is_history() {
        return Use::Denied;
    }
    if sureness == Sureness::Address {
        return if is_constant(passage, start) { Use::Mentioned } else { Use::Shown };
    }
    if mention.exception.is_some() {
        let is_named =
            sureness >= Sureness::Likely || passage.classes_in(start..end) & EXCEPTION_WORD != 0;
        return if is_named { Use::Applied } else { Use::Mentioned };
    }
    // "Copied from libwidget (MIT)" can only mean the licence.
    let is_source_of_copy = || {
        passage.has(start, flag::OPEN)
            && passage.text.get(passage.bytes(start..end).end) == Some(&b')')
            && passage.classes_in(sentence.start..start) & INCLUSION != 0
    };
    if sureness >= Sureness::Possible && is_source_of_copy() && is_permissive(mention) {
        return Use::Applied;
    }
    // A word about licensing, or "the terms of", right before a name makes it a licence's.
    let follows_license = (sentence.start..start)
        .rev()
        .find(|&at| passage.is(at, LICENSE_WORD) || !passage.is(at, FILLER))
        .is_some_and(|at| match passage.is(at, UNDER) {
            true => {
                passage.is(at.wrapping_sub(1), LICENSE_WORD)
                    || passage.classes_in(at + 1..start) & CUE != 0
            }
            false => passage.is(at, LICENSE_WORD) && (at + 1 == start || passage.is(at, WEAK_CUE)),
        });
    if sureness == Sureness::Doubtful
        || (sureness == Sureness::Possible && !says_license && !follows_license)
    {
        return Use::Mentioned;
    }

    let lead = (sentence.start..start).rev().find(|&at| {
        passage.is(at, CUE | WEAK_CUE | POINTER)
            || !(is_small(at) || passage.is(at, LICENSE_WORD | CHOICE))
    });
    let is_led_by = |classes| {
        lead.is_some_and(|at| passage.is(at, classes) && !passage.has(at, flag::IDENTIFIER))
    };
    let is_named = says_license || follows_license || sureness == Sureness::Sure;
    let reach =
        previous.filter(|(_, used)| *used == Use::Applied).map_or(CUE_REACH, |_| SENTENCE_REACH);
    let has_far_cue = || {
        (sentence.start.max(start.saturating_sub(reach))..start)
            .rev()
            .find(|&at| passage.is(at, CUE | POINTER))
            .is_some_and(|at| passage.is(at, CUE))
    };
    let speaks_of_licensing =
        || passage.classes_in(sentence.clone()) & (LICENSE_WORD | LEGAL_RIGHT | RELEASE) != 0;
    let is_licensed =
        after.is_some_and(|at| passage.is(at, WEAK_CUE) && passage.is(at, LICENSE_WORD));
    if is_licensed
        || is_led_by(UNDER)
        || (is_led_by(CUE) && (is_named || speaks_of_licensing()))
        || (is_led_by(WEAK_CUE) && (says_license || follows_license))
    {
        Use::Applied
    } else if is_led_by(POINTER) {
        if is_named { Use::Pointed } else { Use::Mentioned }
    } else if has_far_cue()
        && (is_named || (sureness == Sureness::Likely && passage.has(start, flag::UPPER)))
        && speaks_of_licensing()
    {
        Use::Applied
    } else if stands_alone(passage, start..end, sureness, says_license) {
        Use::Shown
    } else {
        without_cue(passage, mention, &sentence, says_license)
    }
}

/// "X is NAME" and "copied from X (NAME)" apply a licence. A few words around a sure name hint at one.
fn without_cue(
    passage: &Passage,
    mention: &Mention,
    sentence: &Range<usize>,
    says_license: bool,
) -> Use {
    let Range { start, end } = mention.tokens;
    const CLAUSE_ENDS: u32 = flag::COMMA
        | flag::SEMICOLON
        | flag::CLOSE
        | flag::OPEN
        | flag::BAR
        | flag::LINE
        | flag::SLASH;
    let is_last = |at: usize| at >= sentence.end || passage.has(at, CLAUSE_ENDS);
    // "MIT" and "BSD" are also a place and a system, and "GPL" may start a name such as GPL Ghostscript.
    let is_copyleft = !is_permissive(mention);
    let goes_on_as_name = !is_last(end) && passage.has(end, flag::CAPITAL | flag::NUMBER);
    let is_capitalised = (start..end).any(|at| passage.has(at, flag::CAPITAL));
    let is_sure = says_license
        || passage.has(start, flag::OPEN) && passage.is(start.wrapping_sub(1), LICENSE_WORD)
        || mention.sureness == Sureness::Sure && (is_capitalised || is_last(end))
        || is_copyleft && passage.has(start, flag::CAPITAL) && !goes_on_as_name;
    let line = line_around(passage, sentence, &mention.tokens);
    let is_code = !passage.is_prose(line.clone())
        || passage.has(start, flag::QUOTE | flag::DOT | flag::CODE)
        || !is_capitalised
            && (start + 1..end).any(|at| !passage.has(at, flag::SPACE | flag::NUMBER));
    if is_code {
        return Use::Mentioned;
    }
    let lead = (sentence.start..start)
        .rev()
        .find(|&at| passage.is(at, COPULA) || !passage.is(at, FILLER | CHOICE));
    let is_predicate = lead.is_some_and(|at| passage.is(at, COPULA)) && (is_sure || is_last(end));
    let classes = passage.classes_in(sentence.clone());
    if is_predicate || is_sure && classes & INCLUSION != 0 {
        Use::Applied
    } else if is_sure
        && (is_last(end)
            || mention.vague.is_none()
            || classes & LICENSE_WORD != 0
            || passage.is(end, COPULA | RELEASE | SCOPE))
        && (sentence.len() - mention.tokens.len()).min(2 * line.len()) <= LONGEST_HINT
        && classes & COMMENTARY == 0
    {
        Use::Hinted
    } else if mention.sureness >= Sureness::Likely && says_license && is_capitalised {
        Use::Discussed
    } else {
        Use::Mentioned
    }
}

fn is_permissive(mention: &Mention) -> bool {
    let terms = mention.license.terms();
    terms.iter().all(|term| facts::category(&term.id) <= Some(Category::Permissive))
}

/// The part of the sentence that stands on the name's lines.
fn line_around(passage: &Passage, sentence: &Range<usize>, name: &Range<usize>) -> Range<usize> {
    let starts_line = |&at: &usize| passage.has(at, flag::LINE);
    let start = (sentence.start..=name.start).rev().find(starts_line).unwrap_or(sentence.start);
    start..(name.end..sentence.end).find(starts_line).unwrap_or(sentence.end)
}

/// Whether the line defines a link of reStructuredText, which reads like a field.
fn is_link_target(passage: &Passage, name: usize) -> bool {
    let start = passage.tokens[name].start as usize;
    let before = &passage.text[start.saturating_sub(LONGEST_LINK)..start];
    before.rsplit(|&byte| byte == b'\n').next().is_some_and(|line| line.starts_with(b".. _"))
}

/// Whether an address is a string that code assigns, with no word about a licence before it.
fn is_constant(passage: &Passage, address: usize) -> bool {
    let says_license =
        |at: usize| passage.written(at).windows(5).any(|part| part.eq_ignore_ascii_case(b"licen"));
    [flag::QUOTE, flag::COLON, flag::CODE].iter().all(|&mark| passage.has(address, mark))
        && passage.has(address.wrapping_sub(1), flag::IDENTIFIER)
        && !(address.saturating_sub(CUE_REACH)..address).any(says_license)
}

/// `License: X`, `license = "X"`, `@license X`, `<license>X`, `MODULE_LICENSE("X")`, or X under a heading.
pub fn is_field(passage: &Passage, name: usize) -> bool {
    let is_small = |at: usize| {
        (passage.is(at, FILLER | CHOICE) || passage.has(at, flag::SILENT))
            && !passage.is(at, LICENSE_WORD)
    };
    let Some(key) = (name.saturating_sub(6)..name)
        .rev()
        .find(|&at| !is_small(at))
        .filter(|&at| passage.is(at, LICENSE_WORD) && !passage.is(at, MENTION))
    else {
        return false;
    };
    let between = (key + 1..=name).fold(0, |flags, at| flags | passage.tokens[at].flags);
    let is_call = between & flag::QUOTE != 0
        && (passage.has(key, flag::UPPER)
            || between & flag::OPEN != 0 && passage.has(key, flag::OPEN | flag::CODE));
    let is_element = passage.text.get(passage.tokens[key].end as usize) == Some(&b'>')
        && !passage.has(key, flag::SLASH);
    // POD opens a heading with `=head1`.
    let is_pod = passage.written(key.wrapping_sub(2)) == b"head";
    let is_heading = (passage.has(key, flag::LINE) || is_pod)
        && between & (flag::STOP | flag::COMMA | flag::SEMICOLON) == 0;
    (between & flag::COLON != 0 && between & (flag::SEMICOLON | flag::COMMA) == 0)
        || passage.has(key, flag::AT)
        || is_call
        || is_element
        || is_heading
}

/// Whether the name is all there is between two marks, as in a title, a banner or the end of a copyright line.
fn stands_alone(
    passage: &Passage,
    names: Range<usize>,
    sureness: Sureness,
    says_license: bool,
) -> bool {
    let Range { start, end } = names;
    let marks = flag::LINE
        | flag::STOP
        | flag::BAR
        | flag::OPEN
        | flag::CLOSE
        | flag::COMMA
        | flag::SEMICOLON
        | flag::COLON
        | flag::PARAGRAPH
        | flag::URL;
    let is_small = |at: usize| passage.is(at, FILLER | LICENSE_WORD);
    let first = (0..=start)
        .rev()
        .find(|&at| passage.has(at, marks) || at == 0 || !is_small(at - 1))
        .unwrap_or(0);
    let next = (end..passage.tokens.len()).find(|&at| passage.has(at, marks) || !is_small(at));
    let ends_there = next.is_none_or(|at| {
        passage.has(at, marks)
            || passage.is(at, OR | WITH)
            || (passage.is(at, AND) && passage.has(first, flag::BAR))
    });
    let line = (first.saturating_sub(SENTENCE_REACH)..=first)
        .rev()
        .find(|&at| passage.has(at, flag::LINE))
        .unwrap_or(first);
    let after_copyright = (line..first).any(|at| {
        passage.is(at, COPYRIGHT)
            || (passage.has(at, flag::OPEN)
                && passage.has(at, flag::SILENT)
                && passage.has(at + 1, flag::NUMBER))
    });
    let is_string = passage.has(first, flag::QUOTE | flag::CODE) || passage.has(start, flag::DOT);
    // A line of running prose may start with a name by chance.
    let is_wrapped = first == line
        && !passage.has(first, marks & !flag::LINE)
        && !passage.has(first, flag::CAPITAL);
    let is_whole_line = first == line
        && next.is_none_or(|at| {
            passage.has(at, flag::LINE) && !passage.has(at, flag::COMMA | flag::SEMICOLON)
        });
    let opens_paragraph = passage.has(first, flag::PARAGRAPH) && passage.has(first, flag::COMMENT);
    let is_labelled =
        passage.has(first, flag::COLON) && passage.classes_in(line..first) & LICENSE_WORD != 0;
    let ends_banner = sureness >= Sureness::Likely
        && passage.has(first, flag::COMMENT)
        && (passage.has(first, flag::BAR) || after_copyright)
        && first > line;
    let is_sure = says_license
        || ends_banner
        || (sureness == Sureness::Sure
            && (is_whole_line
                || after_copyright
                || is_labelled
                || opens_paragraph
                || passage.has(first, flag::BAR | flag::STOP)));
    (passage.has(first, marks) || (after_copyright && says_license))
        && ends_there
        && is_sure
        && !is_string
        && !is_wrapped
}
