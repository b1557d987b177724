//! Why a package has its integrity status, and what would get it verified.

use serde::Serialize;

use crate::inventory::{FoundIn, Integrity, Inventory, Package};
use crate::report::component::Component;
use crate::rule::Rule;
use crate::scope::Scope;

#[derive(Serialize)]
pub struct Verification {
    why: &'static str,
    remedy: Option<String>,
}

/// Speaks of the entry that gives the component its status. A vendor block has none.
pub fn explain(inventory: &Inventory, component: &Component) -> Option<Verification> {
    let status = component.integrity()?;
    let package = component.packages().find(|package| package.integrity == status)?;
    let (why, remedy) = match status {
        Integrity::Verified => {
            ("The bytes that its hash covers were hashed here, and agree.", None)
        }
        Integrity::Recorded => return Some(recorded(inventory, package)),
        Integrity::Mismatch => {
            ("What is at hand does not agree with its lock entry.", Some(Rule::IntegrityMismatch))
        }
        Integrity::Malformed => (
            "Its hash has the wrong length, alphabet or algorithm, so nothing can agree with it.",
            Some(Rule::IntegrityMalformed),
        ),
        Integrity::Missing => (
            "Its entry has no hash or commit, so nothing shows that what is fetched is what was locked.",
            Some(Rule::IntegrityMissing),
        ),
        Integrity::Exempt => (exempt(package), None),
    };
    Some(Verification { why, remedy: remedy.map(|rule| rule.remedy().into()) })
}

fn exempt(package: &Package) -> &'static str {
    match package.found_in {
        _ if package.first_party => "It is part of the project, so no hash is expected.",
        _ if package.scope == Scope::System => {
            "The system's package database has no hash of the archive that it came from."
        }
        FoundIn::Copy | FoundIn::Component | FoundIn::Bundled => {
            "No lockfile lists this copy, so there is no hash to check it against."
        }
        _ => {
            "No hash of a download is expected: it is a link, a pinned commit or a part of another package, or its record has no such hashes."
        }
    }
}

fn recorded(inventory: &Inventory, package: &Package) -> Verification {
    let (why, remedy) = match package.found_in {
        FoundIn::Fragment => (
            "The entry stands outside a lockfile, so no archive was looked for.",
            Some("Audit the lockfile that it comes from.".into()),
        ),
        FoundIn::Sbom => (
            "An SBOM states the hash, and does not hold the bytes.",
            Some("Audit the project that the SBOM describes, after `licit fetch`.".into()),
        ),
        _ if !package.can_verify => (
            "The hash is not of a file that can be downloaded, but of a description, a patched copy or an archive that the package manager packs itself.",
            Some("`licit fetch` cannot verify such a hash. The package manager checks it when it installs.".into()),
        ),
        _ if package.at_hand => (
            "The files were read, but the hash is of the archive that they came from, and no cache on the auditing machine had that.",
            Some(how_to_fetch(inventory, package)),
        ),
        _ => (
            "Nothing was installed or cached on the auditing machine, so there were no bytes to hash.",
            Some(how_to_fetch(inventory, package)),
        ),
    };
    Verification { why, remedy }
}

fn how_to_fetch(inventory: &Inventory, package: &Package) -> String {
    let lockfile = || inventory.lockfiles.iter().find(|it| it.path == package.path);
    let command = match package.can_fetch {
        true => Some("licit fetch"),
        false => lockfile().and_then(|it| it.fetch_command.as_deref()).filter(|it| !it.is_empty()),
    };
    match command {
        Some(command) => format!("Run `{command}`, and audit again."),
        None => "Fill the cache with the package manager, and audit again.".into(),
    }
}
