//! Numbers the texts, so that each is printed once however many components have it.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};

use super::texts::Needed;
use super::{Text, cleaning};
use crate::db::ids;

#[derive(Default)]
pub struct Library<'a> {
    texts: Vec<Text<'a>>,
    by_words: HashMap<String, usize>,
    /// Thousands of components may need one long reference text, which is then read only once.
    references: HashMap<String, usize>,
}

impl<'a> Library<'a> {
    /// Gives each text's number, and where it comes from.
    pub fn cite(&mut self, user: &str, needed: Vec<Needed<'a>>) -> Vec<(usize, String)> {
        let (mut citations, mut cited) = (Vec::new(), HashSet::default());
        for text in needed {
            let (at, origin) = match text {
                Needed::Found { body, .. } if body.trim().is_empty() => continue,
                Needed::Found { body, file: None } => (self.add(body), "from the code".into()),
                Needed::Found { body, file: Some(file) } => {
                    (self.add(body), format!("from the file {file}"))
                }
                Needed::Reference(id) => {
                    (self.reference(&id), format!("the standard text of {id}"))
                }
            };
            if cited.insert(at) {
                self.texts[at].users.push(user.into());
                citations.push((at + 1, origin));
            }
        }
        citations
    }

    fn reference(&mut self, id: &str) -> usize {
        if let Some(&at) = self.references.get(id) {
            return at;
        }
        let at =
            self.add(cleaning::reference(id, ids::reference_text(id).unwrap_or_default()).into());
        self.references.insert(id.into(), at);
        at
    }

    fn add(&mut self, body: Cow<'a, str>) -> usize {
        match self.by_words.entry(body.split_ascii_whitespace().collect()) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                self.texts.push(Text { body, users: Vec::new() });
                *new.insert(self.texts.len() - 1)
            }
        }
    }

    pub fn into_texts(self) -> Vec<Text<'a>> {
        self.texts
    }
}
