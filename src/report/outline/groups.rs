//! Folds a long list into a few groups, and says where each group lies.

use std::cmp::Reverse;
use std::hash::Hash;

use foldhash::{HashMap, HashMapExt, HashSet};

use crate::db::expr::Expr;
use crate::policy::Decision;
use crate::report::text::{counted, number};

/// The most groups that a folded list of licences shows.
const MOST_LICENSES: usize = 18;
/// So many of the largest are shown whatever their decision, as they describe the project.
const LARGEST_LICENSES: usize = 6;

type Groups<K, T> = Vec<(K, Vec<T>)>;

/// The largest group first; equal ones in the order met.
pub fn by<T, K: Hash + Eq + Clone>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Groups<K, T> {
    let mut groups: Groups<K, T> = Vec::new();
    let mut positions = HashMap::new();
    for item in items {
        let at = *positions.entry(key(&item)).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[at].1.push(item);
    }
    groups.sort_by_key(|(_, members)| Reverse(members.len()));
    groups
}

/// Keeps the largest and the worst decided of these licences, worst first, and describes the rest.
pub fn keep_notable<L, T>(
    groups: &mut Groups<(Option<Decision>, L), T>,
    noun: &str,
) -> Option<String> {
    let rank = |decision: Option<Decision>| Reverse(decision);
    if let Some(smaller) = groups.get_mut(LARGEST_LICENSES..) {
        smaller.sort_by_key(|((decision, _), _)| rank(Some(decision.unwrap_or(Decision::Review))));
    }
    let rest = groups.split_off(groups.len().min(MOST_LICENSES));
    groups.sort_by_key(|((decision, _), members)| (rank(*decision), Reverse(members.len())));
    let decisions =
        rest.iter().flat_map(|((decision, _), members)| members.iter().map(move |_| *decision));
    let tallies = by(decisions, |decision| *decision).into_iter().map(|(decision, members)| {
        format!("{} {}", number(members.len()), decision.map_or("unknown", Decision::name))
    });
    let total = rest.iter().map(|(_, members)| members.len()).sum();
    (total > 0).then(|| {
        let tallies = tallies.collect::<Vec<_>>().join(", ");
        let licenses = counted(rest.len(), "rarer licence");
        format!("Not shown: {} under {licenses} ({tallies}).", counted(total, noun))
    })
}

/// The deepest folder that holds all of these paths, with its closing slash.
pub fn common_folder<'a>(paths: impl IntoIterator<Item = &'a str>) -> &'a str {
    let folder = |path: &'a str, end: usize| {
        let slash = path.as_bytes()[..end].iter().rposition(|&byte| byte == b'/');
        &path[..slash.map_or(0, |at| at + 1)]
    };
    let folders = paths.into_iter().map(|path| folder(path, path.len()));
    let shared = |a: &str, b: &str| a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    folders.reduce(|a, b| folder(a, shared(a, b))).unwrap_or_default()
}

/// The folders that hold most of these paths, without `root`, in about `room` characters.
pub fn folders(paths: &[&str], root: &str, room: usize) -> String {
    let common = common_folder(paths.iter().copied());
    let root = if common.starts_with(root) { root } else { "" };
    let child = |path: &str| {
        path[common.len()..].find('/').map_or(path.len(), |slash| common.len() + slash + 1)
    };
    let children = by(paths.iter().map(|path| &path[root.len()..child(path)]), |child| *child);
    let mut names = children
        .iter()
        .map(|(name, members)| {
            let is_obvious = members.len() == 1 || children.len() == 1;
            if is_obvious {
                name.to_string()
            } else {
                format!("{name} ({})", number(members.len()))
            }
        })
        .peekable();
    if names.peek().is_some_and(|first| first.len() > room) {
        // A shorter folder above them all says more than a name that has to be broken.
        let above = &common[root.len()..];
        if let Some((slash, _)) =
            above.match_indices('/').take_while(|&(slash, _)| slash < room).last()
        {
            return above[..=slash].into();
        }
    }
    fitting(names, room)
}

/// As many of the different names as fit in `room` characters, and at least one.
pub fn fitting(names: impl IntoIterator<Item = String>, room: usize) -> String {
    let mut seen = HashSet::default();
    let mut names = names.into_iter().filter(|name| seen.insert(name.clone()));
    let mut list = names.next().unwrap_or_default();
    for name in names {
        if list.len() + ", ".len() + name.len() > room {
            break;
        }
        list = format!("{list}, {name}");
    }
    list
}

/// The expression with its parts in order, so that `A OR B` and `B OR A` fall into one group.
pub fn ordered(license: &Expr) -> Expr {
    let mut license = license.clone();
    if let Expr::And(parts) | Expr::Or(parts) = &mut license {
        parts.sort();
    }
    license
}
