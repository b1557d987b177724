//! Environment markers, such as `os_name == 'nt' and ('dev' in dependency_groups or 'tls' in extras)`.

use std::sync::LazyLock;

use regex::Regex;

use crate::ecosystem::prelude::*;

/// A bracket, a connective, or a test with its two sides and its operator.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let side = r#"'[^']*'|"[^"]*"|[\w.]+"#;
    Regex::new(&format!(r"[()]|\b(?:and|or)\b|({side})\s*([=!<>~]+|not\s+in\b|in\b)\s*({side})"))
        .expect("the pattern is valid")
});

/// Takes the least of alternatives, and the greatest of tests that must all hold.
pub fn weigh<Weight: Ord + Copy>(
    marker: &str,
    (least, greatest): (Weight, Weight),
    of_test: impl Fn(&str, &str, &str) -> Weight,
) -> Weight {
    // For each open bracket: the least of its finished alternatives, and the one that is being read.
    let fresh = (greatest, least);
    let (mut outer, (mut best, mut current)) = (Vec::new(), fresh);
    for token in TOKEN.captures_iter(marker) {
        match &token[0] {
            "(" => {
                outer.push((best, current));
                (best, current) = fresh;
            }
            ")" => {
                let inner = best.min(current);
                (best, current) = outer.pop().unwrap_or(fresh);
                current = current.max(inner);
            }
            "or" => (best, current) = (best.min(current), least),
            "and" => {}
            _ => current = current.max(of_test(&token[1], &token[2], &token[3])),
        }
    }
    best.min(current)
}

/// Whether the marker fails on each target, with any version of Python.
pub fn is_off_target(marker: Option<&str>, narrowing: &Narrowing) -> bool {
    let fails = |target: Target, left: &str, operator: &str, right: &str| {
        let side = |side| {
            spellings(side, target).or(side.starts_with(['"', '\'']).then(|| vec![unquoted(side)]))
        };
        let (Some(left), Some(right)) = (side(left), side(right)) else { return false };
        let pairs = left.iter().flat_map(|left| right.iter().map(move |right| (*left, *right)));
        !pairs.into_iter().any(|(left, right)| match operator {
            "==" | "===" => left == right,
            "!=" => left != right,
            "in" => right.contains(left),
            _ if operator.starts_with("not") => !right.contains(left),
            _ => true,
        })
    };
    marker.is_some_and(|marker| {
        narrowing.rules_out(|target| {
            !weigh(marker, (false, true), |left, operator, right| {
                fails(target, left, operator, right)
            })
        })
    })
}

/// The values that a variable can have on the platform. `None` if the platform does not settle it.
fn spellings<'a>(variable: &str, target: Target) -> Option<Vec<&'a str>> {
    let (platform, system) = match target.os() {
        "linux" => ("linux", "Linux"),
        "macos" => ("darwin", "Darwin"),
        "windows" => ("win32", "Windows"),
        "ios" => ("ios", "iOS"),
        "emscripten" => ("emscripten", "Emscripten"),
        _ => return None,
    };
    Some(match (variable, platform, target.arch()) {
        ("sys_platform" | "sys.platform", ..) => vec![platform],
        ("platform_system", ..) => vec![system],
        ("os_name" | "os.name", "win32", _) => vec!["nt"],
        ("os_name" | "os.name", ..) => vec!["posix"],
        ("platform_machine", "win32", "x86_64") => vec!["AMD64"],
        ("platform_machine", "win32", "aarch64") => vec!["ARM64"],
        ("platform_machine", "darwin", "aarch64") => vec!["arm64"],
        ("platform_machine", _, "x86") => vec!["i686", "i386", "x86"],
        ("platform_machine", _, arch @ ("x86_64" | "aarch64" | "s390x")) => vec![arch],
        _ => return None,
    })
}
