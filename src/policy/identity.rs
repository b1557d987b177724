//! What makes two violations the same one in a run, and the name that one keeps from run to run.
//!
//! Baselines of format 1 and the fingerprints in CI reports hold these hashes, so they must never change.

use foldhash::{HashMap, HashMapExt};
use sha2::{Digest, Sha256};

use super::capitals::former_purl;
use super::{Audit, Violation};
use crate::detect::Alteration;
use crate::inventory::Inventory;
use crate::problem::Problem;
use crate::rule::Rule;

impl Violation {
    /// Stays the same when lines move, and however PATH was typed.
    pub fn fingerprint(&self, audit: &Audit) -> String {
        let package = self.package.filter(|_| self.identifying_purl(audit).is_some());
        let package =
            package.and_then(|at| former_purl(&audit.inventory.packages[at])).map(String::from);
        let (path, rule) = (audit.repository_paths.of(&self.path), self.rule.name().into());
        let license = self.license.as_ref().map(ToString::to_string);
        let parts = [Some(path), package, Some(rule), license, self.detail.clone()]
            .map(Option::unwrap_or_default);
        hex::encode(&Sha256::digest(format!("{}\0{}", parts.join("\0"), self.occurrence))[..16])
    }
}

/// A short hash of texts that ignores how they are wrapped and commented.
pub fn words_hash<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    hex::encode(&words_digest(texts)[..8])
}

/// Baselines store this, so its words must not follow those of the messages.
pub fn alterations_hash(alterations: &[&Alteration]) -> String {
    let spell = |Alteration { added, removed, .. }: &&Alteration| match (
        removed.as_str(),
        added.as_str(),
    ) {
        ("", added) => format!("adds {added}"),
        (removed, "") => format!("removes {removed}"),
        (removed, added) => format!("changes {removed} to {added}"),
    };
    words_hash(alterations.iter().map(spell).collect::<Vec<_>>().iter().map(String::as_str))
}

pub fn words_digest<'a>(texts: impl IntoIterator<Item = &'a str>) -> [u8; 32] {
    let mut hasher = Sha256::new();
    for text in texts {
        for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
            hasher.update(word);
            hasher.update(" ");
        }
        hasher.update("\n");
    }
    hasher.finalize().into()
}

/// What must stay the same for a problem to be the one that was accepted.
pub fn problem_detail(problem: &Problem, inventory: &Inventory) -> Option<String> {
    let package = problem.package.map(|at| &inventory.packages[at]);
    match problem.rule {
        Rule::IntegrityMalformed
        | Rule::IntegrityMismatch
        | Rule::IntegrityConflict
        | Rule::IntegrityChanged => {
            Some(words_hash(package?.hashes.iter().map(|hash| hash.written.as_str())))
        }
        Rule::SourceInsecure
        | Rule::SourceUntrusted
        | Rule::SourceMismatch
        | Rule::SourceUnpinned => Some(words_hash([package?.source.as_deref()?])),
        _ => None,
    }
}

/// Keeps the first of the violations that say the same thing, and numbers those that only share a key.
pub fn drop_repeats(violations: &mut Vec<Violation>, audit: &Audit) {
    let paths: Vec<_> = violations
        .iter()
        .map(|violation| audit.repository_paths.identity(&violation.path))
        .collect();
    let mut by_path: Vec<_> = (0..violations.len()).collect();
    by_path.sort_by_key(|&at| &paths[at]);
    let mut occurrences = vec![Some(0); violations.len()];
    let mut repeats = Vec::new();
    for file in by_path.chunk_by(|&a, &b| paths[a] == paths[b]).filter(|file| file.len() > 1) {
        let mut seen = HashMap::with_capacity(file.len());
        // For each key, how many violations have it.
        let mut counts: HashMap<_, u32> = HashMap::with_capacity(file.len());
        for &at in file {
            let Violation { path, line, rule, license, message, detail, .. } = &violations[at];
            let purl = violations[at].identifying_purl(audit);
            // With a licence, the key names the cause. Without, the words do, and the line if no package does.
            let rest = license.is_none().then_some((purl.is_none().then_some(line), message));
            let key = (purl, rule, license, detail);
            let first = *seen.entry((path, key, rest)).or_insert(at);
            repeats.extend((first != at).then_some((first, at)));
            occurrences[at] = (first == at).then(|| {
                let count = counts.entry(key).or_default();
                std::mem::replace(count, *count + 1)
            });
        }
    }
    for (first, repeat) in repeats {
        let (scope, grounds) =
            (violations[repeat].scope, std::mem::take(&mut violations[repeat].grounds));
        violations[first].take_over(scope, grounds);
    }
    let mut occurrences = occurrences.into_iter();
    violations.retain_mut(|violation| {
        occurrences.next().flatten().map(|number| violation.occurrence = number).is_some()
    });
}
