//! Shares out work whose items are too cheap to hand to the threads one by one.

use std::ops::Range;

use rayon::prelude::*;

/// So many cheap items are worth a thread's while.
pub const STRETCH: usize = 1024;

/// Applies `work` to stretches of `0..length`. There is always a stretch, and the results keep their order.
pub fn stretches<Output: Send>(
    length: usize,
    work: impl Fn(Range<usize>) -> Output + Sync,
) -> Vec<Output> {
    let starts = (0..length.max(1)).into_par_iter().step_by(STRETCH);
    starts.map(|start| work(start..length.min(start + STRETCH))).collect()
}

/// What `pick` makes of each item, in their order.
pub fn filter_map<'a, Item: Sync, Output: Send>(
    items: &'a [Item],
    pick: impl Fn(usize, &'a Item) -> Option<Output> + Sync,
) -> Vec<Output> {
    let items = items.par_iter().enumerate().with_min_len(STRETCH);
    items.filter_map(|(at, item)| pick(at, item)).collect()
}

pub fn joined<Item>(parts: Vec<Vec<Item>>) -> Vec<Item> {
    let mut whole = Vec::with_capacity(parts.iter().map(Vec::len).sum());
    parts.into_iter().for_each(|part| whole.extend(part));
    whole
}
