//! A stretch of a file as words and sentences, with the vocabulary's classes marked on the words.

use std::ops::Range;

use crate::db::lexicon::{self, Classes, Phrase};
use crate::db::token::{Token, flag};

/// A quotation in a message is cut after this many characters.
const LONGEST_QUOTE: usize = 240;

pub struct Passage<'a> {
    pub text: &'a [u8],
    pub tokens: Vec<Token>,
    /// For each token, the classes of every phrase that it is a part of.
    pub classes: Vec<Classes>,
    /// For each token, whether a tag or a matched text accounts for it.
    pub claimed: Vec<bool>,
}

impl<'a> Passage<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let tokens = lexicon::tokens(text);
        Self { text, claimed: vec![false; tokens.len()], classes: classes_of_each(&tokens), tokens }
    }

    pub fn is(&self, token: usize, classes: Classes) -> bool {
        self.classes.get(token).is_some_and(|found| found & classes != 0)
    }

    pub fn has(&self, token: usize, flags: u32) -> bool {
        self.tokens.get(token).is_some_and(|token| token.has(flags))
    }

    /// The classes of any of these tokens, but for those that are parts of names in code.
    pub fn classes_in(&self, tokens: Range<usize>) -> Classes {
        tokens
            .filter(|&at| !self.has(at, flag::IDENTIFIER))
            .fold(0, |all, at| all | self.classes[at])
    }

    pub fn written(&self, token: usize) -> &'a [u8] {
        self.tokens.get(token).map_or(&[], |token| token.written(self.text))
    }

    /// The place in the text of a range of tokens, which must not be empty.
    pub fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].start as usize..self.tokens[tokens.end - 1].end as usize
    }

    pub fn claim_bytes(&mut self, bytes: &Range<usize>) {
        let before = |end: usize| self.tokens.partition_point(|token| (token.start as usize) < end);
        let tokens = before(bytes.start)..before(bytes.end);
        self.claimed[tokens].fill(true);
    }

    /// A colon carries a sentence over a blank line, into the list that it opens.
    pub fn starts_sentence(&self, token: usize) -> bool {
        self.has(token, flag::STOP)
            || (self.has(token, flag::PARAGRAPH) && !self.has(token, flag::COLON))
    }

    pub fn sentences(&self, tokens: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut start = tokens.start;
        std::iter::from_fn(move || {
            let end =
                (start + 1..tokens.end).find(|&at| self.starts_sentence(at)).unwrap_or(tokens.end);
            (start < end).then(|| std::mem::replace(&mut start, end)..end)
        })
    }

    /// The sentence that holds these tokens, looking at most `reach` words each way.
    pub fn sentence_around(&self, tokens: Range<usize>, reach: usize) -> Range<usize> {
        let (earliest, latest) =
            (tokens.start.saturating_sub(reach), self.tokens.len().min(tokens.end + reach));
        let start = (earliest..=tokens.start)
            .rev()
            .find(|&at| self.starts_sentence(at))
            .unwrap_or(earliest);
        start
            ..(tokens.end.max(tokens.start + 1)..latest)
                .find(|&at| self.starts_sentence(at))
                .unwrap_or(latest)
    }

    /// Whether the tokens read as words, rather than as code or data.
    pub fn is_prose(&self, tokens: Range<usize>) -> bool {
        let odd = self.tokens[tokens.clone()]
            .iter()
            .filter(|token| token.has(flag::CODE | flag::IDENTIFIER | flag::DOT));
        odd.count() * 5 <= tokens.len()
    }

    /// The tokens as they are written, on one line and without comment marks.
    pub fn spell(&self, tokens: Range<usize>) -> String {
        let mut spelt = Vec::new();
        for at in tokens.clone() {
            if at > tokens.start {
                let between =
                    &self.text[self.tokens[at - 1].end as usize..self.tokens[at].start as usize];
                if self.has(at, flag::LINE) || between.len() > 4 {
                    spelt.extend(between.iter().take_while(|byte| b".,;:)\"".contains(byte)));
                    spelt.push(b' ');
                } else {
                    spelt.extend(between);
                }
            }
            spelt.extend(self.written(at));
        }
        String::from_utf8_lossy(&spelt).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn quote(&self, tokens: Range<usize>) -> String {
        shorten(self.spell(tokens.start..tokens.end.min(tokens.start + LONGEST_QUOTE)))
    }
}

/// All phrases grow by a word at a time, so that their waits for memory overlap.
fn classes_of_each(tokens: &[Token]) -> Vec<Classes> {
    let mut classes = vec![0; tokens.len()];
    let mut open: Vec<_> = (0..tokens.len()).map(|first| (first, Phrase::START)).collect();
    let mut length = 0;
    while !open.is_empty() {
        open.retain_mut(|(first, phrase)| {
            let [token, rest @ ..] = &tokens[*first + length..] else { return false };
            let goes_on = (length == 0 || !token.has(flag::STOP)) && phrase.extend(token.id);
            if goes_on && let Some(next) = rest.first() {
                phrase.prefetch(next.id);
            }
            goes_on
        });
        length += 1;
        for &(first, phrase) in &open {
            classes[first..][..length].iter_mut().for_each(|classes| *classes |= phrase.classes());
        }
    }
    classes
}

pub fn shorten(mut quote: String) -> String {
    if let Some((cut, _)) = quote.char_indices().nth(LONGEST_QUOTE) {
        quote.replace_range(cut.., "…");
    }
    quote
}
