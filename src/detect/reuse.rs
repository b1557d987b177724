//! REUSE's markers around text that only shows licence statements.

use std::ops::Range;

use memchr::memmem;

use super::Finding;

// Written in two parts, so that this file does not hold a marker.
const START: &str = concat!("REUSE-", "IgnoreStart");
const END: &str = concat!("REUSE-", "IgnoreEnd");

/// Marks the findings that lie wholly between two markers. A start with no end reaches to the end of the file.
pub fn mark_ignored(text: &[u8], passages: &[Range<usize>], findings: &mut [Finding]) {
    let holds_marker = |bytes: &Range<usize>| memmem::find(&text[bytes.clone()], START.as_bytes());
    if findings.is_empty() || passages.iter().find_map(holds_marker).is_none() {
        return;
    }
    let [starts, ends] =
        [START, END].map(|marker| memmem::find_iter(text, marker).collect::<Vec<_>>());
    for finding in findings {
        let opened = starts[..starts.partition_point(|&at| at <= finding.bytes.start)].last();
        let closed = |&start: &usize| ends.get(ends.partition_point(|&at| at < start));
        // A sentence with no full stop runs into the end marker.
        let is_inside = |&end: &usize| finding.bytes.end <= end + END.len();
        finding.is_ignored = opened.is_some_and(|start| closed(start).is_none_or(is_inside));
    }
}
