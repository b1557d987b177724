//! Tells the SBOMs that licit cannot read, so that none passes as a file without packages.

use std::sync::LazyLock;

use regex::Regex;

use crate::ecosystem::model::known_file;
use crate::role::FileRole;
use crate::store::Location;

/// How much of a file's start shows another encoding than JSON.
const START: usize = 8 << 10;

const NAMES: [&str; 13] = [
    "*.cdx.pb",
    "*.cdx.bin",
    "*.cdx",
    "*.spdx",
    "*.spdx.json",
    "*.spdx.yaml",
    "*.spdx.xml",
    "*.spdx.rdf",
    "*.cdx.json",
    "*.cdx.xml",
    "bom.json",
    "bom.xml",
    "*sbom.json",
];

static OTHER_ENCODING: LazyLock<Regex> = LazyLock::new(|| {
    let lines = r"(?m)^(SPDXVersion|spdxVersion|SPDXID|bomFormat):|^@prefix .*spdx\.org/rdf";
    let xml =
        r"\A\s*<(?s:.*)(cyclonedx\.org/schema/bom|spdx\.org/rdf/terms|<SPDXID>|<spdxVersion>)";
    Regex::new(&format!("{lines}|{xml}")).expect("the pattern is valid")
});

/// Whether a PATH that starts with these bytes may be an SBOM of any kind.
pub fn may_be(path: &Location, start: &[u8]) -> bool {
    matches!(start.trim_ascii_start(), [b'{' | b'[', ..])
        || has_name(path)
        || is_in_other_encoding(path, start)
}

pub fn has_name(path: &Location) -> bool {
    NAMES.iter().any(|name| known_file::matches(name, path))
}

fn is_in_other_encoding(path: &Location, text: &[u8]) -> bool {
    let may_quote_one =
        matches!(FileRole::of_name(path), FileRole::Readme | FileRole::Documentation);
    !may_quote_one
        && OTHER_ENCODING.is_match(&String::from_utf8_lossy(&text[..text.len().min(START)]))
}

/// What a file is in which no document was found, if it is an SBOM all the same.
pub fn kind(path: &Location, text: &str) -> Option<&'static str> {
    let has = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
    let is_json = text.trim_start().starts_with(['{', '[']);
    Some(match () {
        _ if !is_json && is_in_other_encoding(path, text.as_bytes()) => {
            "an SBOM in another encoding than JSON"
        }
        _ if is_json && has(&["spdx.org/rdf/3", "\"SPDX-3", "\"SPDX-1"]) => {
            "an SBOM in this version of SPDX"
        }
        _ if is_json
            && has(&[
                "application/vnd.in-toto",
                "\\\"bomFormat",
                "\\\"spdxVersion",
                "\"SPDXVersion: ",
            ]) =>
        {
            "an SBOM that is packed into a string"
        }
        _ if is_json && has(&["anchore/syft/main/schema"]) => "an SBOM in a tool's own format",
        _ if has_name(path) => "an SBOM that is empty, cut off or of an unknown format",
        _ => return None,
    })
}
