//! The platforms that a package is installed on.

use crate::ecosystem::prelude::*;

/// A manifest and most lock entries have lists under `os`, `cpu` and `libc`.
pub fn is_off_target(fields: &Node, narrowing: &Narrowing) -> bool {
    narrowing.rules_out(|target| {
        names(target).into_iter().all(|(key, own)| {
            // Bun writes `none` for a name that it does not know.
            let listed: Vec<_> =
                fields.get(key).strings().filter(|it| !matches!(*it, "any" | "none")).collect();
            let is_excluded = listed.iter().any(|it| it.strip_prefix('!') == Some(own));
            !is_excluded && (listed.contains(&own) || listed.iter().all(|it| it.starts_with('!')))
        })
    })
}

/// Yarn writes them as `(os=darwin | os=linux) & cpu=arm64 & !libc=musl`.
pub fn breaks_conditions(conditions: &str, narrowing: &Narrowing) -> bool {
    narrowing.rules_out(|target| {
        let holds = |test: &str| {
            let test = test.trim_matches([' ', '(', ')']);
            let Some((key, value)) = test.trim_start_matches('!').split_once('=') else {
                return true;
            };
            let own = names(target).into_iter().find(|(its, _)| *its == key);
            own.is_none_or(|(_, own)| (own == value) != test.starts_with('!'))
        };
        conditions.split('&').all(|choices| choices.split('|').any(holds))
    })
}

/// Yarn 1 locks no platforms, and older lockfiles lack `libc`, so the packages' own manifests are asked too.
pub fn refine(lock: &mut Lock, manifests: &[Option<&str>], around: Surroundings) {
    for (entry, text) in lock.entries.iter_mut().zip(manifests) {
        if let Some(text) = text.filter(|_| !around.narrowing.targets.is_empty()) {
            entry.is_off_target |=
                is_off_target(&syntax::readable(syntax::json(text)), around.narrowing);
        }
    }
}

/// What Node.js calls the platform.
fn names(target: Target) -> [(&'static str, &'static str); 3] {
    let os = match target.os() {
        "macos" => "darwin",
        "windows" => "win32",
        "solaris" | "illumos" => "sunos",
        other => other,
    };
    let cpu = match target.arch() {
        "x86_64" => "x64",
        "x86" => "ia32",
        "aarch64" => "arm64",
        "powerpc64" => "ppc64",
        "powerpc" => "ppc",
        "loongarch64" => "loong64",
        "mips64" => "mips64el",
        other => other,
    };
    [("os", os), ("cpu", cpu), ("libc", if target.is_musl() { "musl" } else { "glibc" })]
}
