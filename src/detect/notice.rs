//! Free-form notices: a small grammar over the vocabulary of `license-db/notices.yaml`.
//!
//! A licence's name is only a mention until something applies it: a cue before it ("released
//! under"), a field ("License:"), the word "licensed" after it, its standing alone as a title or a
//! banner, or a name before it in the same list. A denial cancels its own clause only.

mod mention;

use std::ops::Range;

use mention::{Mention, Sureness};

use super::claim::{Claim, Effect, Role};
use super::finding::Kind;
use super::passage::Passage;
use super::terms;
use crate::db::expr::Expr;
use crate::db::lexicon::class::*;
use crate::db::token::flag;

/// How many words may stand between a cue and a name that is surely a licence's.
const CUE_REACH: usize = 14;
const SENTENCE_REACH: usize = 80;
/// The names of one statement are compared in pairs, so a longer list makes several statements.
const MOST_NAMES: usize = 64;
/// This many names with no cue in one passage are a list about licences.
const SHORTEST_CATALOGUE: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Use {
    Denied,
    Mentioned,
    Pointed,
    /// A title, a banner or an address, with no cue.
    Shown,
    Applied,
}

/// Reads a value that is known to state a licence, so needs no cue.
pub fn read_field(value: &str) -> Option<Expr> {
    let value = value.replace('_', " ");
    let passage = Passage::new(value.as_bytes());
    let mut mentions = mention::find(&passage, 0..passage.tokens.len());
    let surest = mentions.iter().map(|mention| mention.sureness).max()?;
    let is_most_of_it = |mention: &Mention| {
        (0..passage.tokens.len())
            .all(|at| mention.tokens.contains(&at) || passage.is(at, FILLER | LICENSE_WORD))
    };
    mentions.retain(|mention| {
        mention.sureness >= Sureness::Likely
            || (mention.sureness == Sureness::Possible && surest >= Sureness::Likely)
            || is_most_of_it(mention)
    });
    mentions.retain(|mention| !is_denied(&passage, 0, mention.tokens.start));
    let exception = mentions.iter().find_map(|mention| mention.exception);
    mentions.retain(|mention| mention.exception.is_none());
    let mut license =
        statement(&passage, 0..passage.tokens.len(), &mentions.iter().collect::<Vec<_>>())?.license;
    if let Some(exception) = exception {
        license.attach(exception);
    }
    Some(license)
}

/// How many of these tokens are parts of licences' full names.
pub fn count_name_words(passage: &Passage, tokens: Range<usize>) -> usize {
    let names = mention::find(passage, tokens).into_iter();
    names.filter(|name| name.sureness == Sureness::Sure).map(|name| name.tokens.len()).sum()
}

/// The notices in a passage. Their sentences are claimed, after a look for a restriction in them.
pub fn claims(passage: &mut Passage) -> Vec<Claim> {
    let mentions = mention::find(passage, 0..passage.tokens.len());
    let mut uses: Vec<Use> = Vec::new();
    for (number, mention) in mentions.iter().enumerate() {
        let previous = number.checked_sub(1).map(|previous| (&mentions[previous], uses[previous]));
        uses.push(use_of(passage, mention, previous));
    }
    // A banner may end in "MIT/GPL".
    for (pair, used) in mentions.windows(2).zip(uses.iter_mut().skip(1)) {
        let is_pair = pair[0].tokens.end == pair[1].tokens.start
            && passage.has(pair[1].tokens.start, flag::SLASH);
        let says_license = passage.is(pair[1].tokens.end, LICENSE_WORD);
        if *used == Use::Mentioned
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
        if uses[number - 1] == Use::Mentioned
            && earlier.sureness >= Sureness::Likely
            && later.sureness != Sureness::Address
            && are_listed(passage, earlier, later)
        {
            uses[number - 1] = uses[number];
        }
    }
    let count = |wanted: &[Use]| {
        mentions
            .iter()
            .zip(&uses)
            .filter(|(mention, used)| wanted.contains(used) && mention.sureness >= Sureness::Likely)
            .count()
    };
    let is_catalogue = count(&[Use::Shown, Use::Mentioned])
        >= SHORTEST_CATALOGUE.max(4 * count(&[Use::Applied]))
        && !passage.claimed.contains(&true);
    let counts = |used: Use| {
        matches!(used, Use::Applied | Use::Pointed) || (used == Use::Shown && !is_catalogue)
    };
    let is_string = |mention: &Mention| passage.has(mention.tokens.start, flag::QUOTE);
    let is_table = mentions
        .iter()
        .zip(&uses)
        .filter(|(mention, used)| is_string(mention) && **used == Use::Mentioned)
        .count()
        >= SHORTEST_CATALOGUE.max(4 * count(&[Use::Applied]));
    let used: Vec<_> = mentions
        .iter()
        .zip(uses)
        .filter(|(mention, used)| counts(*used) && !(is_table && is_string(mention)))
        .collect();

    let mut claims = choice_remarks(passage);
    let same_sentence = |a: &(&Mention, Use), b: &(&Mention, Use)| {
        let is_apart = b.0.tokens.start - a.0.tokens.end > SENTENCE_REACH
            || (a.0.tokens.end..=b.0.tokens.start).any(|at| passage.starts_sentence(at));
        !is_apart && (a.1 == Use::Pointed) == (b.1 == Use::Pointed)
    };
    let mut sentences = Vec::new();
    for group in used.chunk_by(same_sentence).flat_map(|group| group.chunks(MOST_NAMES)) {
        let names = group[0].0.tokens.start..group[group.len() - 1].0.tokens.end;
        if group
            .iter()
            .filter(|(mention, _)| {
                passage.has(mention.tokens.start, flag::QUOTE)
                    && passage.has(mention.tokens.start, flag::COMMA)
            })
            .count()
            >= SHORTEST_CATALOGUE / 2
        {
            continue;
        }
        let sentence = own_sentence(passage, names);
        let licenses: Vec<_> = group
            .iter()
            .map(|(mention, _)| *mention)
            .filter(|mention| mention.exception.is_none())
            .collect();
        let role = if group[0].1 == Use::Pointed { Role::Pointer } else { Role::Grant };
        claims.extend(statement(passage, sentence.clone(), &licenses).map(|claim| Claim {
            role,
            is_shown: group.iter().all(|(_, used)| *used == Use::Shown),
            ..claim
        }));
        let exceptions = group
            .iter()
            .filter_map(|(mention, _)| Some((mention.exception?, mention.tokens.clone())));
        claims.extend(
            exceptions
                .map(|(id, tokens)| Claim::remark(Role::Exception(id), passage.bytes(tokens))),
        );
        sentences.push(sentence);
    }
    // The `NC` of a Creative Commons name, spelt out, restricts nothing further.
    for mention in &mentions {
        if mention.sureness >= Sureness::Likely {
            mention.tokens.clone().for_each(|at| passage.classes[at] = 0);
        }
    }
    for sentence in sentences {
        let is_new = sentence
            .clone()
            .any(|at| passage.is(at, FIELD | FORBIDS | RESTRICTION) && !passage.claimed[at]);
        let restriction = terms::read(passage, sentence.clone())
            .filter(|reading| is_new && reading.effect == Effect::Restricts);
        claims.extend(restriction.map(|reading| terms::claim(passage, sentence.clone(), reading)));
        passage.claimed[sentence].fill(true);
    }
    claims
}

/// The sentence around the names, short of the code or the matched text that it may run into.
fn own_sentence(passage: &Passage, names: Range<usize>) -> Range<usize> {
    let sentence = passage.sentence_around(names.clone(), SENTENCE_REACH);
    let line_from = |start: usize| {
        start
            ..(start + 1..sentence.end)
                .find(|&at| passage.has(at, flag::LINE))
                .unwrap_or(sentence.end)
    };
    let is_foreign = |at: usize| {
        passage.has(at, flag::LINE) && (passage.claimed[at] || !passage.is_prose(line_from(at)))
    };
    let foreign_before = (sentence.start..names.start)
        .rev()
        .find(|&at| is_foreign(at) && line_from(at).end <= names.start);
    let start = foreign_before.map_or(sentence.start, |at| line_from(at).end);
    let end = (names.end..sentence.end).find(|&at| is_foreign(at)).unwrap_or(sentence.end);
    terms::without_copyright_lines(passage, start..names.start + 1).start..end
}

fn is_denied(passage: &Passage, sentence_start: usize, name: usize) -> bool {
    let clause_break = flag::COMMA | flag::SEMICOLON | flag::OPEN | flag::COLON | flag::BAR;
    let starts_clause = |&at: &usize| {
        passage.has(at, clause_break) && at < name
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
            passage.is(at, classes) && !passage.has(at, flag::COMMA | flag::SEMICOLON | flag::COLON)
        })
    };
    let says_license = is_after(LICENSE_WORD) || passage.classes_in(start..end) & LICENSE_WORD != 0;

    if sureness >= Sureness::Possible && is_field(passage, start) && !is_after(MENTION_AFTER) {
        return Use::Applied;
    }
    let previous = previous.filter(|(previous, _)| previous.tokens.end > sentence.start);
    if let Some((previous, used)) = previous.filter(|(previous, used)| {
        *used != Use::Mentioned && are_listed(passage, previous, mention)
    }) {
        let is_sure = sureness >= Sureness::Likely
            || (sureness == Sureness::Possible
                && (start - previous.tokens.end > 0
                    || passage.has(start, flag::SLASH | flag::COMMA)));
        if is_sure && !is_after(MENTION_AFTER) {
            return used;
        }
    }
    if is_denied(passage, sentence.start, start) || is_after(MENTION_AFTER) {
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
    if sureness == Sureness::Doubtful
        || (sureness == Sureness::Possible
            && !says_license
            && !passage.is(start.wrapping_sub(1), LICENSE_WORD))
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
    let is_named = says_license || sureness == Sureness::Sure;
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
        || (is_led_by(WEAK_CUE) && says_license)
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
        Use::Mentioned
    }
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
fn is_field(passage: &Passage, name: usize) -> bool {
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
    let is_call =
        between & flag::OPEN != 0 && between & flag::QUOTE != 0 && passage.has(key, flag::UPPER);
    let is_element = passage.text.get(passage.tokens[key].end as usize) == Some(&b'>')
        && !passage.has(key, flag::SLASH);
    let is_heading =
        passage.has(key, flag::LINE) && between & (flag::STOP | flag::COMMA | flag::SEMICOLON) == 0;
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
                || passage.has(first, flag::BAR | flag::STOP)));
    (passage.has(first, marks) || (after_copyright && says_license))
        && ends_there
        && is_sure
        && !is_string
        && !is_wrapped
}

/// Joins the licences of one sentence.
fn statement(passage: &Passage, sentence: Range<usize>, mentions: &[&Mention]) -> Option<Claim> {
    let in_name = |at: usize| mentions.iter().any(|mention| mention.tokens.contains(&at));
    let is_choice = sentence.clone().any(|at| offers_choice(passage, at) && !in_name(at));
    let is_superseded = |mention: &Mention| {
        let sharper = |other: &&&Mention| {
            other.vague.is_none()
                && (other.sureness != Sureness::Address || mention.sureness != Sureness::Address)
        };
        let mut others = mentions.iter().filter(sharper).flat_map(|other| other.license.terms());
        match (mention.vague, &mention.license) {
            (Some(vague), _) => others.any(|term| vague.may_mean(&term.id)),
            (None, Expr::Term(own)) if mention.open_ended => others.any(|term| {
                term.text_id() == own.text_id()
                    && term.id != own.id
                    && term.id.ends_with("-or-later")
            }),
            _ => false,
        }
    };
    let kept: Vec<_> = mentions.iter().filter(|mention| !is_superseded(mention)).collect();
    let is_or = |a: &&&Mention, b: &&&Mention| {
        let between = a.tokens.end..b.tokens.start;
        let says_or = between.clone().any(|at| passage.is(at, OR) && !passage.is(at, LATER))
            || (between.is_empty() && passage.has(b.tokens.start, flag::SLASH));
        let starts_anew = between.clone().any(|at| passage.is(at, CUE) && !passage.is(at, CHOICE));
        let list_ends_in_or = passage.has(b.tokens.start, flag::COMMA)
            && between.len() < 2
            && (b.tokens.end..sentence.end)
                .take(12)
                .any(|at| passage.is(at, OR) && !passage.is(at, LATER));
        says_or || list_ends_in_or || (is_choice && !starts_anew) || a.license == b.license
    };
    let choices = kept
        .chunk_by(is_or)
        .filter_map(|choice| Expr::any(choice.iter().map(|mention| mention.license.clone())));
    let license = Expr::all(choices)?;
    Some(Claim {
        vague: kept.iter().filter_map(|mention| mention.vague).collect(),
        alternatives: if let [only] = kept[..] { only.alternatives.clone() } else { Vec::new() },
        open_ended: kept.iter().all(|mention| mention.open_ended),
        is_address: kept.iter().all(|mention| mention.sureness == Sureness::Address),
        ..Claim::new(Kind::Notice, license, passage.bytes(sentence))
    })
}

/// "Either version 2 or, at your option, any later" is no choice among licences.
fn offers_choice(passage: &Passage, at: usize) -> bool {
    passage.is(at, CHOICE)
        && !passage.is(at, LATER | NO_CHOICE)
        && !passage.is(at + 1, VERSION_WORD)
        && !passage.has(at, flag::IDENTIFIER)
}

/// Words that make a choice of licences which stand in other sentences.
fn choice_remarks(passage: &Passage) -> Vec<Claim> {
    let mut remarks = Vec::new();
    for sentence in passage
        .sentences(0..passage.tokens.len())
        .filter(|sentence| !passage.claimed[sentence.start])
    {
        let is_bare_or = sentence.len() == 1 && passage.is(sentence.start, OR);
        let opening = sentence.clone().take(3).find(|&at| passage.is(at, ALTERNATIVELY));
        let is_about_licenses = || {
            sentence.len() <= 4
                || passage.classes_in(sentence.clone()) & (LICENSE_WORD | CUE | FORMAL_GRANT) != 0
        };
        let opens_choice = |&at: &usize| {
            let near = at.saturating_sub(5).max(sentence.start)..sentence.end.min(at + 7);
            offers_choice(passage, at)
                && !passage.claimed[at]
                && passage.classes_in(near) & LICENSE_WORD != 0
                && passage.classes_in(sentence.clone()) & CUE != 0
                && !is_denied(passage, sentence.start, at)
        };
        if is_bare_or || (opening.is_some() && is_about_licenses()) {
            remarks.push(Claim::remark(
                Role::Alternatively,
                passage.bytes(sentence.start..sentence.start + 1),
            ));
        } else if let Some(at) = sentence.clone().find(opens_choice) {
            remarks.push(Claim::remark(Role::OpensChoice, passage.bytes(at..at + 1)));
        }
    }
    remarks
}
