//! The blanks that a template leaves for a holder's name.

use super::{holder_in, split_opening, strip_ignoring_case};

/// A name of these words alone asks to be replaced.
const PROMPTS: &str = "your my name names here goes full first last fullname firstname lastname \
    surname yourname username user author authors authorname company companyname mycompany \
    mycompanyname yourcompany organization organisation organizationname org entity legal project \
    developer insert enter put add by of or s copyright holder holders owner owners year yyyy date \
    email todo tbd fixme changeme placeholder xxx xxxx undefined null unknown inc ltd llc";

pub fn is_placeholder(name: &str) -> bool {
    let mut words = name.split(|letter: char| !letter.is_alphanumeric());
    let is_prompt = |word: &str| PROMPTS.split(' ').any(|known| known.eq_ignore_ascii_case(word));
    words.all(|word| word.is_empty() || is_prompt(word))
}

/// Whether a line is a copyright statement whose template was not filled in.
pub fn is_blank_line(line: &str) -> bool {
    let line = line.trim();
    let names = super::STATEMENT_ENDS.cut(split_opening(line).1);
    let is_variable =
        |word: &str| word.starts_with(['{', '$', '%']) || !word.contains(char::is_alphabetic);
    strip_ignoring_case(line, "copyright").is_some()
        && names.contains(char::is_alphabetic)
        && (is_placeholder(names)
            || holder_in(line).is_none()
                && names.split_whitespace().all(|it| is_variable(it) || is_placeholder(it)))
}
