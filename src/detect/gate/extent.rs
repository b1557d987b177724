//! How far the passage around a place of interest reaches: to whole lines, and no further than its comment.

use std::ops::Range;

/// A line that goes on for longer than this is cut.
const NEAR: usize = 160;

/// `spots` are places in order, each with the margin to read around it.
pub fn passages(text: &[u8], spots: &[(usize, usize)]) -> Vec<Range<usize>> {
    let mut passages: Vec<Range<usize>> = Vec::new();
    for &(at, margin) in spots {
        let at = at.min(text.len() - 1);
        let known = passages.pop_if(|last| at < last.end).unwrap_or_else(|| line_at(text, at));
        // A macro call that states a module's licence says all that it has to say on its line.
        let is_call = known.len() < NEAR && text[known.clone()].trim_ascii_end().ends_with(b"\");");
        let (earliest, latest) =
            if is_call { (at, at) } else { (at.saturating_sub(margin), at + margin) };
        let mut next =
            start_before(text, known.start, earliest)..end_after(text, known.end, latest);
        while let Some(last) = passages.pop_if(|last| next.start <= last.end + 1) {
            next.start = next.start.min(last.start);
        }
        passages.push(next);
    }
    passages
}

/// Without its line end.
fn line_at(text: &[u8], at: usize) -> Range<usize> {
    let (earliest, latest) = (at.saturating_sub(NEAR), text.len().min(at + NEAR));
    let start = memchr::memrchr(b'\n', &text[earliest..at])
        .map_or(earliest, |newline| earliest + newline + 1);
    start..memchr::memchr(b'\n', &text[at..latest]).map_or(latest, |newline| at + newline)
}

fn opens_comment(line: &[u8]) -> bool {
    line.starts_with(b"//") || line.starts_with(b"/*")
}

fn closes_comment(line: &[u8]) -> bool {
    line.starts_with(b"//") || line.ends_with(b"*/")
}

/// Moves a passage's start back to `earliest`, unless the code before its comment comes first.
pub fn start_before(text: &[u8], mut start: usize, earliest: usize) -> usize {
    if start <= earliest {
        return start;
    }
    let (mut comment, mut line) = (None, line_at(text, start));
    loop {
        let words = text[line.clone()].trim_ascii();
        match comment {
            _ if words.is_empty() => {}
            Some(comment) if !closes_comment(words) => return comment,
            _ => comment = opens_comment(words).then_some(line.start.min(start)),
        }
        start = start.min(line.start);
        if start <= earliest {
            return start;
        }
        line = line_at(text, start - 1);
    }
}

/// Moves a passage's end on to `latest`, unless the code after its comment comes first.
pub fn end_after(text: &[u8], mut end: usize, latest: usize) -> usize {
    let latest = latest.min(text.len());
    if end >= latest {
        return end;
    }
    let (mut comment, mut line) = (None, line_at(text, end));
    loop {
        let words = text[line.clone()].trim_ascii();
        match comment {
            _ if words.is_empty() => {}
            Some(comment) if !opens_comment(words) => return comment,
            _ => comment = closes_comment(words).then_some(line.end.max(end)),
        }
        end = end.max(line.end);
        if end >= latest {
            return end;
        }
        line = line_at(text, end + 1);
    }
}
