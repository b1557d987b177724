//! What makes two violations the same one, in one run and from one run to the next.
//!
//! Baselines store these keys, so a change to how one is made needs a new baseline format.

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::waiver::without_version;
use super::{Audit, Violation};
use crate::detect::Alteration;
use crate::inventory::Inventory;
use crate::problem::Problem;
use crate::rule::Rule;

/// It holds no line number, and its path starts at the repository's root.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key {
    path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    package: Option<String>,
    rule: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    license: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
}

impl Key {
    /// The key that another release of the package would have, if the licence is all that matters.
    fn of_any_release(&self) -> Option<Self> {
        self.license.as_ref()?;
        Some(Self { package: Some(without_version(self.package.as_ref()?).into()), ..self.clone() })
    }
}

impl Violation {
    pub(super) fn key(&self, audit: &Audit) -> Key {
        Key {
            path: audit.repository_paths.of(&self.path),
            package: self.package.and_then(|at| audit.inventory.packages[at].purl.clone()),
            rule: self.rule.name().into(),
            license: self.license.as_ref().map(ToString::to_string),
            detail: self.detail.clone(),
        }
    }

    /// The keys under which a baseline may have accepted it by another name. One without a detail stands for any.
    fn alias_keys(&self, own: &Key) -> impl Iterator<Item = Key> {
        self.aliases.iter().filter(|alias| alias.covers).map(move |alias| Key {
            rule: alias.rule.name().into(),
            license: Some(alias.license.to_string()),
            detail: alias.detail.clone(),
            ..own.clone()
        })
    }

    /// Stays the same when lines move, and however PATH was typed.
    pub fn fingerprint(&self, audit: &Audit) -> String {
        let Key { path, package, rule, license, detail } = self.key(audit);
        let parts =
            [Some(path), package, Some(rule), license, detail].map(Option::unwrap_or_default);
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
    for file in by_path.chunk_by(|&a, &b| paths[a] == paths[b]).filter(|file| file.len() > 1) {
        let mut seen = HashSet::with_capacity(file.len());
        // For each key, how many violations have it.
        let mut counts: HashMap<_, u32> = HashMap::with_capacity(file.len());
        for &at in file {
            let Violation { path, line, package, rule, license, message, detail, .. } =
                &violations[at];
            let purl = package.and_then(|at| audit.inventory.packages[at].purl.as_ref());
            // With a licence, the key names the cause. Without, the words do, and the line if no package does.
            let rest = license.is_none().then_some((purl.is_none().then_some(line), message));
            let key = (purl, rule, license, detail);
            occurrences[at] = seen.insert((path, key, rest)).then(|| {
                let count = counts.entry(key).or_default();
                std::mem::replace(count, *count + 1)
            });
        }
    }
    let mut occurrences = occurrences.into_iter();
    violations.retain_mut(|violation| {
        occurrences.next().flatten().map(|number| violation.occurrence = number).is_some()
    });
}

/// Moves the violations that `known` lists to `existing`. Each known key excuses one violation.
pub fn set_aside(audit: &mut Audit, known: impl IntoIterator<Item = Key>) {
    let mut left: HashMap<Key, usize> = HashMap::default();
    known.into_iter().for_each(|key| *left.entry(key).or_default() += 1);
    let take = |left: &mut HashMap<Key, usize>, key: &Key| {
        left.get_mut(key).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    };
    for violation in &audit.existing {
        take(&mut left, &violation.key(audit));
    }
    let keys: Vec<_> = audit.violations.iter().map(|violation| violation.key(audit)).collect();
    let exact: Vec<_> = keys.iter().map(|key| take(&mut left, key)).collect();

    // An upgrade that keeps its licence brings nothing new, if the old release is gone.
    let mut gone: HashMap<Key, usize> = HashMap::default();
    let unused = left.iter().filter(|(_, count)| **count > 0);
    for (key, count) in unused.filter_map(|(key, count)| Some((key.of_any_release()?, count))) {
        *gone.entry(key).or_default() += count;
    }
    let accepted = left.keys().chain(gone.keys());
    let accepted: HashSet<Key> =
        accepted.flat_map(|key| [key.clone(), Key { detail: None, ..key.clone() }]).collect();
    let is_accepted = |alias: Key| {
        accepted.contains(&alias) || alias.of_any_release().is_some_and(|it| accepted.contains(&it))
    };
    let violations = std::mem::take(&mut audit.violations);
    for ((violation, key), exact) in violations.into_iter().zip(keys).zip(exact) {
        let is_known = exact
            || key.of_any_release().is_some_and(|key| take(&mut gone, &key))
            || violation.alias_keys(&key).any(is_accepted);
        if is_known { &mut audit.existing } else { &mut audit.violations }.push(violation);
    }
}
