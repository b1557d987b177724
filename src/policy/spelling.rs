//! The nearest right spelling of a wrong name.

use crate::db::{facts, ids};

/// The normalised edit similarity below which a guess would mislead more than it helps.
const MIN_SIMILARITY: f64 = 0.5;
/// No name is this long, and comparing takes time.
const MAX_CHARS: usize = 100;

fn squeezed(name: &str) -> String {
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .take(MAX_CHARS)
        .flat_map(char::to_lowercase)
        .collect()
}

/// "; did you mean `…`?", if a known name is near.
pub fn did_you_mean<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let wrong = squeezed(wrong);
    let similarity = |name: &str| {
        let name = squeezed(name.trim_end_matches("-only"));
        let near = strsim::normalized_damerau_levenshtein(&wrong, &name);
        if wrong.len() > 2 && name.starts_with(&wrong) { near.midpoint(1.0) } else { near }
    };
    let scored = known.into_iter().map(|name| (similarity(name), name));
    let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
    best.filter(|(score, _)| *score >= MIN_SIMILARITY)
        .map(|(_, name)| format!("; did you mean `{name}`?"))
}

pub fn did_you_mean_license(wrong: &str) -> Option<String> {
    let by_name = crate::detect::declared_license(wrong).filter(|found| !found.names(ids::UNKNOWN));
    // Of equally near names the first wins, so the common ones go first.
    let common = facts::categorised().filter(|id| ids::is_common(id));
    by_name
        .map(|found| format!("; did you mean `{found}`?"))
        .or_else(|| did_you_mean(wrong, common.chain(facts::categorised())))
}
