//! Links the packages that are installed together: those of one environment on one platform.

use super::manifest::Wanted;
use crate::ecosystem::prelude::*;
use crate::ecosystem::pypi::PyPi;

/// Entries by name. conda and PyPI each have names of their own.
#[derive(Default)]
pub struct Solution {
    conda: HashMap<String, Vec<usize>>,
    pypi: HashMap<String, Vec<usize>>,
}

fn python_name(name: &str) -> String {
    <dyn Ecosystem>::canonical_name(&PyPi, name)
}

impl Solution {
    pub fn of(lock: &Lock, members: impl IntoIterator<Item = usize>) -> Self {
        let mut solution = Self::default();
        for at in members {
            let LockEntry { name, ecosystem, .. } = &lock.entries[at];
            let table = if ecosystem.is_some() { &mut solution.pypi } else { &mut solution.conda };
            table.entry(python_name(name)).or_default().push(at);
        }
        solution
    }

    /// A conda package can stand in for one of PyPI, and not the other way round.
    fn find(&self, name: &str, is_python: bool) -> &[usize] {
        let name = python_name(name);
        let found = self.pypi.get(&name).filter(|_| is_python).or(self.conda.get(&name));
        found.map_or(&[], Vec::as_slice)
    }

    /// Adds an entry's edges. They say nothing about scope, as these lockfiles state that for each entry.
    pub fn link(&self, lock: &mut Lock, from: usize, needs: &[Request]) {
        if !lock.budget.take_links(needs.len()) {
            return;
        }
        let is_python = lock.entries[from].ecosystem.is_some();
        for need in needs.iter().filter(|need| !need.name.is_empty()) {
            match self.find(&need.name, is_python).first() {
                Some(&to) => lock.link(Some(from), to, Scope::Unknown),
                // The conda package that stands in may have another name, and pip may be left out.
                None if is_python || need.name == "pip" || !need.condition.is_empty() => {}
                None => lock.report_incomplete(Some(from), &need.name),
            }
        }
    }

    /// Makes what a manifest asks for direct dependencies, and reports what the lock lacks.
    pub fn link_manifest(&self, lock: &mut Lock, path: &Location, wanted: &Wanted) {
        lock.companions.push(path.to_owned());
        let conda = wanted.conda.iter().map(|request| (request, false));
        let all = conda.chain(wanted.pypi.iter().map(|request| (request, true)));
        for (request, is_python) in all.filter(|(request, _)| !request.name.is_empty()) {
            let mut found = self.find(&request.name, is_python);
            if found.is_empty() && is_python {
                let spellings = ["python-NAME", "NAME-python", "pyNAME", "py-NAME", "NAME-base"];
                let mut renamed =
                    spellings.iter().map(|it| self.find(&it.replace("NAME", &request.name), false));
                found = renamed.find(|it| !it.is_empty()).unwrap_or_default();
            }
            if !lock.budget.take_links(found.len()) {
                return;
            }
            let fits = |&at: &usize| may_admit(&request.range, &lock.entries[at]);
            if request.condition.is_empty() && !found.iter().any(fits) {
                lock.report_stale(path, request);
            }
            found.iter().for_each(|&to| lock.link(None, to, Scope::Unknown));
        }
    }
}

/// False only if the range pins the first numbers of a version, as `=1.2` and `1.2.*` do, and the entry has others.
fn may_admit(range: &str, entry: &LockEntry) -> bool {
    let numbers =
        |text: &str| text.split('.').map(|it| it.parse().ok()).collect::<Option<Vec<u64>>>();
    let pin = range.trim_start_matches(['=', ' ']).split(['=', ' ']).next().unwrap_or_default();
    let pinned = numbers(pin.trim_end_matches(".*"));
    pinned.zip(entry.version.as_deref().and_then(numbers)).is_none_or(|(pinned, locked)| {
        pinned.iter().zip(locked.iter().chain(std::iter::repeat(&0))).all(|(a, b)| a == b)
    })
}
