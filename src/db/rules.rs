//! The rules of `license-db/sentences.yaml` and `edits.yaml`, which explain their notation.

use super::lexicon::Classes;

include!(concat!(env!("OUT_DIR"), "/rules.rs"));

/// What a sentence does, from the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Nothing,
    /// It opens the part of a licence file that is about bundled work.
    Introduces,
    Dedicates,
    AllowsLinking,
    AllowsOutput,
    /// No rule explains it, so a person should read it.
    Remarks,
    Grants,
    /// It applies terms that stand elsewhere, and that licit does not know.
    Refers,
    Obliges,
    Bans,
    /// It rules out a kind of use or user, or sets a price.
    Restricts,
    Closes,
}

/// Where a sentence is taken for a term, from the fewest places to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counts {
    InLicenseFile,
    BesideText,
    Anywhere,
}

/// How much a change to a known licence weighs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Harmless,
    Rewords,
    /// It takes a right away or adds a duty.
    Restricts,
}

#[derive(Debug)]
pub struct SentenceRule {
    pub name: &'static str,
    when: &'static [Test],
    unless: &'static [Test],
    pub effect: Effect,
    pub counts: Counts,
}

#[derive(Debug)]
enum Test {
    Has(Wanted),
    /// The second follows the first within this many words.
    Then(Wanted, Wanted, usize),
    Near(Wanted, Wanted, usize),
}

/// A word with one of the classes `any`, one of `also`, and none of `none`.
#[derive(Debug)]
struct Wanted {
    any: Classes,
    also: Classes,
    none: Classes,
}

/// Each array holds classes of the clause, of the added words and of the removed words. Zero tests nothing.
pub struct EditRule {
    pub name: &'static str,
    when: [Classes; 3],
    unless: [Classes; 3],
    pub grade: Grade,
}

impl SentenceRule {
    /// The first rule that fits. `words` holds the classes of each word.
    pub fn of(words: &[Classes]) -> Option<&'static Self> {
        let all = words.iter().fold(0, |all, word| all | word);
        SENTENCE_RULES.iter().find(|rule| {
            rule.when.iter().all(|test| test.holds(words, all))
                && !rule.unless.iter().any(|test| test.holds(words, all))
        })
    }

    pub fn grants(&self) -> bool {
        self.effect == Effect::Grants
    }

    /// The weight of such a sentence as a rider.
    pub fn grade(&self) -> Grade {
        match self.effect {
            effect if effect >= Effect::Obliges => Grade::Restricts,
            effect if effect >= Effect::Remarks => Grade::Rewords,
            _ => Grade::Harmless,
        }
    }
}

impl PartialEq for SentenceRule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for SentenceRule {}

impl Test {
    /// `all` joins the classes of the words, and settles most tests at once.
    fn holds(&self, words: &[Classes], all: Classes) -> bool {
        let follows = |first: &Wanted, second: &Wanted, reach: usize| {
            all & first.any != 0
                && all & second.any != 0
                && (0..words.len()).any(|at| {
                    first.fits(words[at])
                        && words[at..].iter().take(reach + 1).any(|&next| second.fits(next))
                })
        };
        match self {
            Self::Has(wanted) => all & wanted.any != 0 && words.iter().any(|&it| wanted.fits(it)),
            Self::Then(first, second, reach) => follows(first, second, *reach),
            Self::Near(a, b, reach) => follows(a, b, *reach) || follows(b, a, *reach),
        }
    }
}

impl Wanted {
    fn fits(&self, word: Classes) -> bool {
        word & self.any != 0 && word & self.also != 0 && word & self.none == 0
    }
}

impl EditRule {
    pub fn of(within: Classes, added: Classes, removed: Classes) -> Option<&'static Self> {
        let found = [within, added, removed];
        EDIT_RULES.iter().find(|rule| {
            (0..found.len()).all(|at| {
                (rule.when[at] == 0 || rule.when[at] & found[at] != 0)
                    && rule.unless[at] & found[at] == 0
            })
        })
    }
}
