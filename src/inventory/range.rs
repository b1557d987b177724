//! Just enough of version ranges to tell when a locked version is plainly not the one asked for.

/// What a version with no operator means.
#[derive(Clone, Copy)]
pub enum Bare {
    /// As in npm.
    Exact,
    /// As in Cargo.
    Compatible,
}

/// False only if `range` is a simple one and leaves `version` out.
pub fn may_admit(range: &str, version: &str, bare: Bare) -> bool {
    let (operator, lowest) = range.split_at(range.find(|c| !"^~=> ".contains(c)).unwrap_or(0));
    let release = version.split(['-', '+']).next().unwrap_or(version);
    let (Some(lowest), Some(version)) = (numbers(lowest), numbers(release)) else { return true };
    let fixed_parts = match (operator.trim(), bare) {
        ("^", _) | ("", Bare::Compatible) => {
            lowest.iter().position(|&part| part > 0).map_or(lowest.len(), |first| first + 1)
        }
        ("~", _) => lowest.len().min(2),
        ("=" | "", _) => lowest.len(),
        (">=", _) => 0,
        _ => return true,
    };
    version >= lowest && version.starts_with(&lowest[..fixed_parts])
}

fn numbers(version: &str) -> Option<Vec<u64>> {
    version.split('.').map(|part| part.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_simple_ranges_leave_a_version_out() {
        for (range, version, admitted) in [
            ("^1.2.0", "1.9.0", true),
            ("^1.2.0", "2.0.0", false),
            ("^1.2.0", "1.1.9", false),
            ("^0.2.1", "0.3.0", false),
            ("~1.2.0", "1.3.0", false),
            ("1.2", "1.2.7", true),
            ("1.2.3", "1.2.4", false),
            (">=2", "3.0.0", true),
            ("^1 || ^2", "3.0.0", true),
            ("latest", "1.0.0", true),
        ] {
            assert_eq!(may_admit(range, version, Bare::Exact), admitted, "{range} {version}");
        }
        assert!(may_admit("1.2", "1.9.0+build", Bare::Compatible));
        assert!(!may_admit("0.8", "0.9.0", Bare::Compatible));
    }
}
