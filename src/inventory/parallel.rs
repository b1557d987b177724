//! Spreads independent pieces of work over threads.

use std::sync::atomic::{AtomicUsize, Ordering};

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
