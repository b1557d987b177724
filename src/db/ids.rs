//! SPDX identifiers, and the names that licit gives to terms that are on no list.

use std::cmp::Ordering;

include!(concat!(env!("OUT_DIR"), "/ids.rs"));

/// Wording that grants or limits rights and fits no known licence.
pub const UNKNOWN: &str = "LicenseRef-licit-unknown";
/// Wording that keeps the work closed.
pub const PROPRIETARY: &str = "LicenseRef-licit-proprietary";
/// Unlisted terms that forbid a kind of use or user.
pub const RESTRICTED: &str = "LicenseRef-licit-restricted";
/// A dedication to the public domain in the author's own words.
pub const PUBLIC_DOMAIN: &str = "LicenseRef-licit-public-domain";
/// The names for terms that are on no list, from the mildest.
pub const UNLISTED_TERMS: [&str; 3] = [UNKNOWN, RESTRICTED, PROPRIETARY];
/// Leave, in words of its own, for any program to link to a copyleft work.
pub const LINKING_EXCEPTION: &str = "AdditionRef-licit-linking-exception";
/// Leave, in words of its own, to pass on a copyleft tool's output under any terms.
pub const OUTPUT_EXCEPTION: &str = "AdditionRef-licit-output-exception";

fn compare_ignoring_case(a: &str, b: &str) -> Ordering {
    a.bytes()
        .map(|byte| byte.to_ascii_lowercase())
        .cmp(b.bytes().map(|byte| byte.to_ascii_lowercase()))
}

fn find(ids: &[&'static str], name: &str) -> Option<&'static str> {
    ids.binary_search_by(|id| compare_ignoring_case(id, name)).ok().map(|at| ids[at])
}

/// The current licence identifier that `name` spells, in any case.
pub fn license(name: &str) -> Option<&'static str> {
    find(LICENSES, name)
}

/// The current exception identifier that `name` spells, in any case.
pub fn exception(name: &str) -> Option<&'static str> {
    find(EXCEPTIONS, name)
}

/// The expression that replaces a retired identifier.
pub fn replacement(name: &str) -> Option<&'static str> {
    RETIRED.iter().find(|(old, _)| old.eq_ignore_ascii_case(name)).map(|(_, new)| *new)
}

/// Whether the licence is one of those that real code uses often.
pub fn is_common(id: &str) -> bool {
    COMMON.contains(&id)
}

pub fn full_name(id: &str) -> Option<&'static str> {
    spdx::license_id(id).map(|license| license.full_name).or_else(|| unlisted_name(id))
}

/// The name of a licence that SPDX does not list and licit knows.
pub fn unlisted_name(id: &str) -> Option<&'static str> {
    NAMED.iter().find(|(known, _)| *known == id).map(|(_, name)| *name)
}

/// SPDX's text of a licence or an exception.
pub fn reference_text(id: &str) -> Option<&'static str> {
    spdx::license_id(id)
        .map(|license| license.text())
        .or_else(|| spdx::exception_id(id).map(|found| found.text()))
}
