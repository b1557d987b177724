//! Spreads independent pieces of work over threads.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

/// So many cheap items are worth the start of a thread.
pub const STRETCH: usize = 1024;

/// Applies `work` to each item, with one `State` for each thread. The results keep the items' order.
pub fn map<Item: Sync, State: Default, Output: Send>(
    items: &[Item],
    jobs: usize,
    work: impl Fn(&mut State, &Item) -> Output + Sync,
) -> Vec<Output> {
    let next = AtomicUsize::new(0);
    let drain = || {
        let mut state = None;
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let taken = taken.map_while(|at| Some((at, items.get(at)?)));
        taken.map(|(at, item)| (at, work(state.get_or_insert_default(), item))).collect::<Vec<_>>()
    };
    let mut results = std::thread::scope(|scope| {
        let start = |_| std::thread::Builder::new().spawn_scoped(scope, drain).ok();
        let threads: Vec<_> = (1..jobs.min(items.len())).map_while(start).collect();
        let mut results = drain();
        for thread in threads {
            results.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|(at, _)| *at);
    results.into_iter().map(|(_, output)| output).collect()
}

/// Applies `work` to stretches of `0..length`, for items that are too cheap to hand out one by one.
/// There is always a stretch, and the results keep their order.
pub fn stretches<Output: Send>(
    length: usize,
    jobs: usize,
    work: impl Fn(Range<usize>) -> Output + Sync,
) -> Vec<Output> {
    let starts: Vec<_> = (0..length.max(1)).step_by(STRETCH).collect();
    map(&starts, jobs, |(), &start| work(start..length.min(start + STRETCH)))
}

/// What `pick` makes of each of many cheap items, in their order.
pub fn filter_map<'a, Item: Sync, Output: Send>(
    items: &'a [Item],
    jobs: usize,
    pick: impl Fn(usize, &'a Item) -> Option<Output> + Sync,
) -> Vec<Output> {
    let of_stretch =
        |stretch: Range<usize>| stretch.filter_map(|at| pick(at, &items[at])).collect::<Vec<_>>();
    joined(stretches(items.len(), jobs, of_stretch))
}

pub fn joined<Item>(parts: Vec<Vec<Item>>) -> Vec<Item> {
    let mut whole = Vec::with_capacity(parts.iter().map(Vec::len).sum());
    parts.into_iter().for_each(|part| whole.extend(part));
    whole
}
