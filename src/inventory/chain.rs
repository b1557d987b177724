//! The shortest chain from a direct dependency to a package.

use super::Inventory;

/// A chain shows this many links at either end, so that a long one costs no more than a short one.
const END_LINKS: usize = 12;

impl Inventory {
    /// The package and those before it, from it upwards.
    pub fn upward(&self, package: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(package), |&at| self.packages[at].parent).take(2 * END_LINKS + 1)
    }

    /// The labels of the links, both ends included. `…` stands for the middle of a long chain.
    pub fn chain(&self, package: usize) -> Vec<String> {
        let label = |at: usize| self.packages[at].label();
        let mut links: Vec<_> = self.upward(package).map(label).collect();
        if links.len() > 2 * END_LINKS {
            let start = self.chain_starts.get_or_init(|| self.chain_starts())[package];
            links
                .splice(END_LINKS.., ["…".into()].into_iter().chain(self.upward(start).map(label)));
        }
        links.reverse();
        links
    }

    fn chain_starts(&self) -> Vec<usize> {
        let mut children = vec![Vec::new(); self.packages.len()];
        let mut pending = Vec::new();
        for (at, package) in self.packages.iter().enumerate() {
            match package.parent {
                Some(parent) => children[parent].push(at),
                None => pending.push((at, 1)),
            }
        }
        let mut starts: Vec<_> = (0..self.packages.len()).collect();
        while let Some((at, length)) = pending.pop() {
            for &child in &children[at] {
                starts[child] = if length < END_LINKS { child } else { starts[at] };
                pending.push((child, length + 1));
            }
        }
        starts
    }
}
